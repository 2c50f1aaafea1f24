//! Reads and parses a file and all that it imports, each once.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::flatten::flatten;
use super::{Book, File, FileId, Origin, Sources, library, paths};
use crate::syntax::{Module, Span, SyntaxError, parse_file};
use crate::{Arena, Diagnostic, limits};

/// Loads the book of a root file, without checking it.
pub fn load<'a>(
    arena: &'a Arena,
    sources: &dyn Sources,
    path: impl AsRef<Path>,
) -> Result<Book<'a>, Diagnostic> {
    Loader::new(arena, sources, path.as_ref()).book()
}

struct Loader<'a, 's> {
    arena: &'a Arena,
    sources: &'s dyn Sources,
    root: PathBuf,
    /// In book order: each file before its imports.
    files: Vec<File<'a>>,
    known: FxHashMap<PathBuf, FileId>,
    /// The files whose imports are being loaded, from the root on.
    chain: Vec<FileId>,
    bytes: usize,
    next_node: u32,
}

impl<'a, 's> Loader<'a, 's> {
    fn new(arena: &'a Arena, sources: &'s dyn Sources, path: &Path) -> Self {
        let (files, known, chain) = Default::default();
        Self {
            arena,
            sources,
            root: sources.root(path),
            files,
            known,
            chain,
            bytes: 0,
            next_node: 1,
        }
    }

    fn book(mut self) -> Result<Book<'a>, Diagnostic> {
        let root = self.read(self.root.clone())?;
        let root = self.add(root)?;
        self.add(built_in("prelude".into(), Origin::Prelude, library::PRELUDE))?;
        flatten(self.files.into(), root, self.next_node)
    }

    fn read(&mut self, path: PathBuf) -> Result<File<'a>, Diagnostic> {
        let (shown, origin) = match paths::in_package(&path, &self.root) {
            Some(inside) => (paths::with_slashes(&inside), Origin::Package),
            None => (self.sources.show(&path), Origin::User),
        };
        let text = self.sources.read(self.arena, &path).map_err(|error| match error.kind() {
            ErrorKind::NotFound => Diagnostic {
                help: path
                    .extension()
                    .is_none()
                    .then(|| "write the name in full, with its `.muro`".into()),
                ..Diagnostic::new(format!("missing file {shown}"))
            },
            _ => Diagnostic::new(format!("cannot read {shown}: {error}")),
        })?;
        self.bytes += text.len();
        let (what, limit) = if text.len() > limits::FILE_BYTES {
            ("a file", limits::FILE_BYTES)
        } else if self.bytes > limits::BOOK_BYTES {
            ("a book with its imports", limits::BOOK_BYTES)
        } else {
            return Ok(File::new(shown, path, origin, text));
        };
        let message = format!("cannot read {shown}: the limit for {what} is {} MiB", limit >> 20);
        Err(Diagnostic::new(message))
    }

    /// Parses a file, and loads its imports.
    fn add(&mut self, mut file: File<'a>) -> Result<FileId, Diagnostic> {
        let Module { entries, imports } = parse_file(self.arena, file.text, &mut self.next_node)
            .map_err(|SyntaxError { span, message, help }| Diagnostic {
                help,
                ..Diagnostic::new(message).at(file.place(span))
            })?;
        file.entries = self.arena.alloc_slice_copy(&entries);
        let id = FileId(self.files.len() as u32);
        self.known.insert(file.path.clone(), id);
        self.files.push(file);
        self.chain.push(id);
        for (written, span) in imports {
            let imported =
                self.import(id, written).map_err(|error| self.placed(error, id, span))?;
            self.files[id.0 as usize].imports.push((written, imported));
        }
        self.chain.pop();
        Ok(id)
    }

    /// Blames the import for an error that is in no file's text.
    fn placed(&self, error: Diagnostic, importer: FileId, span: Span) -> Diagnostic {
        if error.place.is_some() { error } else { error.at(self.file(importer).place(span)) }
    }

    fn file(&self, id: FileId) -> &File<'a> {
        &self.files[id.0 as usize]
    }

    fn import(&mut self, importer: FileId, written: &str) -> Result<FileId, Diagnostic> {
        let standard = written.strip_prefix("std:").map(standard_book).transpose()?;
        let path = match &standard {
            Some(file) => file.path.clone(),
            None => self.locate(self.file(importer), written)?,
        };
        if let Some(&known) = self.known.get(&path) {
            return if self.chain.contains(&known) { Err(self.cycle(known)) } else { Ok(known) };
        }
        if self.chain.len() > limits::IMPORT_DEPTH {
            let limit = limits::IMPORT_DEPTH;
            return Err(Diagnostic::new(format!(
                "imports are nested deeper than the limit of {limit}"
            )));
        }
        let file = standard.map_or_else(|| self.read(path), Ok)?;
        crate::stack::deep(|| self.add(file))
    }

    fn locate(&self, importer: &File, written: &str) -> Result<PathBuf, Diagnostic> {
        let refuse = |why: &str| Diagnostic::new(format!("cannot import \"{written}\": {why}"));
        let package_file = written.strip_prefix("pkg:");
        if package_file.is_some_and(|file| !paths::is_package_file(file)) {
            return Err(refuse("it does not have the form `pkg:package/path/book.muro`")
                .help("a package's name is in lower case, and its path has no `.` or `..`"));
        }
        let path =
            self.sources.import(&self.root, &importer.path, written).map_err(|why| refuse(&why))?;
        let package = |path| {
            paths::in_package(path, &self.root)
                .map(|inside| inside.iter().take(2).collect::<PathBuf>())
        };
        if importer.origin == Origin::Package
            && package_file.is_none()
            && package(&path) != package(&importer.path)
        {
            return Err(refuse("it leaves its package"));
        }
        Ok(path)
    }

    fn cycle(&self, again: FileId) -> Diagnostic {
        let chain: Vec<_> =
            self.chain.iter().chain([&again]).map(|&id| &*self.file(id).shown).collect();
        Diagnostic::new("import cycle").note(chain.join(" imports "))
    }
}

fn built_in(shown: String, origin: Origin, text: &str) -> File<'_> {
    // No file of any sources has a path with a NUL in it.
    let path = format!("\0{shown}").into();
    File::new(shown, path, origin, text.as_bytes())
}

/// The book named by the text after `std:`.
fn standard_book(written: &str) -> Result<File<'static>, Diagnostic> {
    let mut segments = written.split('/').filter(|segment| !matches!(*segment, "" | "."));
    let name = segments.next().filter(|_| segments.next().is_none() && !written.starts_with('/'));
    match name.zip(name.and_then(library::text)) {
        Some((name, text)) => Ok(built_in(format!("std:{name}"), Origin::Std, text)),
        None => {
            let names = library::BOOKS.map(|(name, _)| format!("std:{name}")).join(", ");
            let error = Diagnostic::new(format!("there is no standard book \"std:{written}\""));
            Err(error.help(match name {
                Some("binary.muro") => "binary numbers are in \"std:suc_bin.muro\"".into(),
                _ => format!("the standard books are {names}"),
            }))
        }
    }
}
