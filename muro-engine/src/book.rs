//! One book of a run, before and after it is checked.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use muro_core::Arena;
use muro_core::book::{Book, EntryId, File, FileId, Origin, Sources, relative_path};
use muro_core::explain::Explainer;
use muro_core::kernel::Checked;
use muro_core::mutate::{Mutant, Mutants, Mutator, Selection};
use muro_core::syntax::Mode;

use crate::error::Result;
use crate::project::Project;
use crate::record::SCHEMA;
use crate::results::{Access, BookInfo, DefinitionInfo, EvidenceInfo};
use crate::settings::Settings;
use crate::{files, text};

/// Where a book is read from.
pub struct BookSource {
    /// Where its files are.
    pub sources: &'static (dyn Sources + Sync),
    /// Its path in `sources`.
    pub file: PathBuf,
    /// How a command can name it.
    pub access: Access,
    /// The macro's options.
    pub options: Settings,
}

/// A book of the run. It is opened when first needed, since one test needs only one book.
pub struct Listed {
    /// Where it is read from.
    pub source: BookSource,
    /// What its tests' names begin with.
    pub stem: String,
    /// Its settings, from all the sources.
    pub settings: Settings,
    /// What a command must be told to meet the same mutants, since no file says it.
    flags: Vec<String>,
    open: OnceLock<Result<&'static OpenBook>>,
}

/// A book that checks.
pub struct OpenBook {
    /// What its tests' names begin with.
    pub stem: String,
    /// Its path as messages show it.
    pub path: String,
    /// Its settings, from all the sources.
    pub settings: Settings,
    sources: &'static (dyn Sources + Sync),
    checked: &'static Checked<'static>,
    mutator: Mutator<'static>,
    explainer: Explainer<'static>,
    pub(crate) access: Access,
    flags: Vec<String>,
    texts: Vec<OnceLock<Cow<'static, str>>>,
    diff_paths: Vec<OnceLock<String>>,
    is_shareable: OnceLock<bool>,
    /// By the text of suggested evidence, which many mutants share.
    warnings: Mutex<HashMap<String, Option<String>>>,
}

/// One mutant of one book.
#[derive(Clone)]
pub struct Case {
    /// Its name as a test.
    pub name: String,
    /// The book in which it is judged.
    pub book: &'static OpenBook,
    /// The change.
    pub mutant: Mutant<'static>,
}

/// An arena that lasts as long as the process.
pub(crate) fn lasting_arena() -> &'static Arena {
    Box::leak(Box::new(Arena::new()))
}

impl Listed {
    /// A book that is not yet read.
    pub fn new(source: BookSource, stem: String, given: &Settings, project: &Project) -> Self {
        let overrides = given.or(&source.options);
        Self {
            source,
            stem,
            settings: project.settings(&overrides),
            flags: [overrides.mutation_flags(), project.flags()].concat(),
            open: OnceLock::new(),
        }
    }

    /// Its path as messages show it.
    pub fn path(&self) -> String {
        self.source.sources.show(&self.source.file)
    }

    /// Loads and checks it, once.
    pub fn open(&self) -> Result<&'static OpenBook> {
        self.open.get_or_init(|| self.check()).clone()
    }

    /// The book, if it has been opened and checks.
    pub fn opened(&self) -> Option<&'static OpenBook> {
        self.open.get()?.as_ref().ok().copied()
    }

    /// False if the book surely does not hold this file. It opens nothing.
    pub fn may_hold(&self, file: &File) -> bool {
        // Each embedded book has sources of its own, which hold only its files.
        self.opened().is_some() || self.source.sources.read(&Arena::new(), &file.path).is_ok()
    }

    fn check(&self) -> Result<&'static OpenBook> {
        let fuel = self.settings.fuel();
        let checked =
            muro_core::open(lasting_arena(), self.source.sources, &self.source.file, fuel)?;
        let checked: &'static Checked = Box::leak(Box::new(checked));
        Ok(Box::leak(Box::new(OpenBook {
            stem: self.stem.clone(),
            path: self.path(),
            settings: self.settings.clone(),
            sources: self.source.sources,
            checked,
            mutator: Mutator::new(checked),
            explainer: Explainer::new(checked),
            access: self.source.access,
            flags: self.flags.clone(),
            texts: checked.book().files().iter().map(|_| OnceLock::new()).collect(),
            is_shareable: OnceLock::new(),
            warnings: Mutex::default(),
            diff_paths: checked.book().files().iter().map(|_| OnceLock::new()).collect(),
        })))
    }
}

impl OpenBook {
    /// The book, checked.
    pub fn checked(&self) -> &'static Checked<'static> {
        self.checked
    }

    /// Its entries and files.
    pub fn flat(&self) -> &'static Book<'static> {
        self.checked.book()
    }

    /// Where its files are read from.
    pub fn sources(&self) -> &'static (dyn Sources + Sync) {
        self.sources
    }

    /// What makes its mutants.
    pub fn mutator(&self) -> &Mutator<'static> {
        &self.mutator
    }

    /// The mutants of a definition that its settings ask for: up to their cap, or else a sample.
    pub fn mutants(&self, arena: &'static Arena, def: EntryId) -> Mutants<'static> {
        let selection = self.settings.selection();
        match self.settings.max_mutants_per_def {
            Some(_) => self.mutator.mutants(arena, def, &selection),
            None => self.mutator.sample(arena, def, selection.operators, Selection::SAMPLE),
        }
    }

    /// What explains its mutants.
    pub fn explainer(&self) -> &Explainer<'static> {
        &self.explainer
    }

    /// A warning if the language's own checker would refuse this evidence, which checks here.
    pub fn warning_about(&self, evidence: &str) -> Option<String> {
        let warnings = || self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = warnings().get(evidence) {
            return known.clone();
        }
        let warning = self.find_warning(evidence);
        warnings().insert(evidence.into(), warning.clone());
        warning
    }

    fn find_warning(&self, evidence: &str) -> Option<String> {
        let arena = Arena::new();
        let entries = muro_core::syntax::parse_entries(&arena, evidence).ok()?;
        let leaning = muro_core::compatibility::of_extension(self.checked, &entries)?;
        Some(format!("the suggested evidence may check only here: {leaning}"))
    }

    /// A file, and those that it imports, directly or not.
    pub(crate) fn files_seen_from(&self, file: FileId) -> Vec<FileId> {
        let (mut seen, mut next) = (vec![file], 0);
        while let Some(&file) = seen.get(next) {
            for &(_, import) in &self.flat().file(file).imports {
                if !seen.contains(&import) {
                    seen.push(import);
                }
            }
            next += 1;
        }
        seen
    }

    /// Whether each of its files means what it would in any other book. One with a `param` does
    /// not, since an importer supplies that.
    pub(crate) fn is_shareable(&self) -> bool {
        let book = self.flat();
        let is_self_contained = |entries: &[EntryId]| {
            let seen = self.files_seen_from(book.file_id(entries[0]));
            let mut named = entries.iter().flat_map(|&entry| self.checked.named_by(entry));
            named.all(|&it| {
                seen.contains(&book.file_id(it)) || book.file_of(it).origin == Origin::Prelude
            })
        };
        *self.is_shareable.get_or_init(|| {
            let entries = Vec::from_iter(book.ids());
            entries.chunk_by(|&a, &b| book.file_id(a) == book.file_id(b)).all(is_self_contained)
        })
    }

    /// The name of an entry.
    pub fn name(&self, entry: EntryId) -> &'static str {
        self.flat().entry(entry).name
    }

    /// The text of the file in which an entry is written.
    pub fn text_of(&self, entry: EntryId) -> &str {
        let file = self.flat().file_id(entry);
        self.texts[file.0 as usize].get_or_init(|| text::of_source(self.flat().file(file).text))
    }

    /// The path of that file in a diff from the project's folder. `git apply` follows no links.
    pub(crate) fn diff_path_of(&self, entry: EntryId, project: &Path) -> &str {
        let file = self.flat().file_id(entry);
        self.diff_paths[file.0 as usize].get_or_init(|| {
            let path = project.join(&self.flat().file(file).path);
            let real = files::real(&path);
            relative_path(real.strip_prefix(files::real(project)).unwrap_or(&path), project)
        })
    }

    /// Whether an entry is evidence that the kernel checks.
    pub fn is_evidence(&self, entry: EntryId) -> bool {
        self.flat().definition(entry).is_some_and(|definition| definition.mode == Mode::Evidence)
    }

    /// The book as reports see it, with these definitions, each marked if the cap cut it short.
    pub fn info(&self, definitions: &[(EntryId, bool)]) -> BookInfo {
        let book = self.flat();
        let location = |id| book.entry_location(id).to_string();
        let files = book.files().iter().filter(|file| file.origin == Origin::User);
        let evidence = book
            .ids()
            .filter(|&id| self.is_evidence(id) && book.file_of(id).origin == Origin::User);
        let definition = |&(id, capped)| DefinitionInfo {
            name: self.name(id).into(),
            location: location(id),
            capped,
        };
        BookInfo {
            schema: SCHEMA,
            path: self.path.clone(),
            stem: self.stem.clone(),
            sources: files
                .map(|file| (file.shown.clone(), text::of_source(file.text).into()))
                .collect(),
            definitions: definitions.iter().map(definition).collect(),
            evidence: evidence
                .map(|id| EvidenceInfo { name: self.name(id).into(), location: location(id) })
                .collect(),
            partial: false,
            access: self.access,
            flags: self.flags.clone(),
            stale: Vec::new(),
            failed_oracles: Vec::new(),
            disagreements: Vec::new(),
            axioms: Vec::new(),
            rules: Some(self.settings.rules()),
        }
    }
}
