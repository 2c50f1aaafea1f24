//! The oracles of a run, and their verdicts on its mutants.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use super::closure::Closure;
use super::declared::{Kind, Oracle, is_name_character};
use super::failure::Failure;
use super::judge::{Judge, Source};
use super::trace::Trace;
use crate::book::{Case, Listed, OpenBook};
use crate::error::{Error, Result};
use crate::message::Message;
use crate::project::Project;
use crate::record::OracleVerdict;
use crate::results::Disagreement;
use crate::{discovery, parts};

/// A run's oracles. Nothing is read or started until a verdict is needed.
#[derive(Default)]
pub struct Oracles(Vec<Member>);

struct Member {
    name: String,
    source: Source,
    traces: OnceLock<Result<Vec<Trace>>>,
    /// The books in its scope, by their stems.
    books: BTreeMap<String, OnceLock<Result<Judge, Failure>>>,
}

impl Oracles {
    /// Those of `muro-mutants.toml` and those given, as far as they concern these books.
    pub fn new(project: &Project, given: Vec<Oracle>, books: &[Listed]) -> Result<Self> {
        let tables = project.config.oracles.iter().map(|table| {
            let source = Source::Table(Box::new(table.clone()));
            (table.name.get_ref().clone(), Some(table.books.clone()), source)
        });
        let given = given.into_iter().map(|it| (it.name, it.books, Source::Rust(it.kind)));
        let mut members: Vec<Member> = Vec::new();
        for (name, patterns, source) in tables.chain(given) {
            if name.is_empty() || !name.chars().all(is_name_character) {
                return Err(Error::new(format!("an oracle cannot be named `{name}`"))
                    .help("use letters, digits, `-` and `_`"));
            }
            if members.iter().any(|member| member.name == name) {
                return Err(Error::new(format!("two oracles are named `{name}`"))
                    .help("in Rust, `.named(\"…\")` gives one another name"));
            }
            let scope = match &patterns {
                Some(patterns) => in_scope(project, patterns, books).map_err(|error| {
                    error.help(format!("see the `books` of the oracle `{name}`"))
                })?,
                None => books.iter().collect(),
            };
            if scope.is_empty() && matches!(source, Source::Rust(_)) {
                return Err(Error::new(format!(
                    "the oracle `{name}` names none of the books that are run"
                )));
            }
            let books =
                scope.into_iter().map(|book| (book.stem.clone(), OnceLock::new())).collect();
            members.push(Member { name, source, traces: OnceLock::new(), books });
        }
        members.retain(|member| !member.books.is_empty());
        Ok(Self(members))
    }

    /// Their names.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|member| &*member.name)
    }

    /// Whether the oracle `name` judges the book with this stem.
    pub fn covers(&self, name: &str, stem: &str) -> bool {
        self.0.iter().any(|member| member.name == name && member.books.contains_key(stem))
    }

    /// Whether an unchanged book has the definition that the oracle `name` is held to, if any.
    pub fn applies_to(&self, name: &str, book: &OpenBook) -> bool {
        self.0.iter().any(|member| member.name == name && member.source.applies_to(book))
    }

    /// Runs the oracle `name` on an unchanged book in its scope, once, and gives its failure or
    /// what it has to say.
    ///
    /// It must not be called from a task of the thread pool, which a closure may use too.
    pub fn baseline(
        &self,
        project: &Project,
        name: &str,
        book: &'static OpenBook,
    ) -> Result<Option<Message>> {
        match self.judge(project, name, book) {
            Some(Ok(judge)) => Ok(judge.summary(name, &book.path)),
            Some(Err(failure)) => Err(failure.error(name, &book.path)),
            None => Ok(None),
        }
    }

    /// How the oracle `name` departs from an unchanged book, if that is why its baseline fails.
    pub fn disagreement(
        &self,
        project: &Project,
        name: &str,
        book: &'static OpenBook,
    ) -> Option<Disagreement> {
        self.judge(project, name, book)?.as_ref().err()?.disagreement(name, &book.path)
    }

    fn judge(
        &self,
        project: &Project,
        name: &str,
        book: &'static OpenBook,
    ) -> Option<&Result<Judge, Failure>> {
        let member = self.0.iter().find(|member| member.name == name)?;
        let prepare = || Judge::new(&member.source, member.traces(project)?, book, project);
        Some(member.books.get(&book.stem)?.get_or_init(prepare))
    }

    /// The verdicts on a viable mutant, from the oracles whose [`Self::baseline`] has passed.
    pub fn verdicts(&self, case: &Case, is_killed: bool) -> BTreeMap<String, OracleVerdict> {
        let verdict = |member: &Member| {
            let judge = member.books.get(&case.book.stem)?.get()?.as_ref().ok()?;
            let traces = member.traces.get()?.as_ref().ok()?;
            Some((member.name.clone(), judge.verdict(&member.source, traces, case, !is_killed)?))
        };
        self.0.iter().filter_map(verdict).collect()
    }

    /// Stands for their traces.
    pub fn digest(&self, project: &Project) -> String {
        parts::digest(Vec::from_iter(
            self.0.iter().map(|member| (&member.name, member.traces(project).ok())),
        ))
    }
}

/// The books that these paths, globs or names mean. Each must mean some book or file.
fn in_scope<'b>(
    project: &Project,
    patterns: &[String],
    books: &'b [Listed],
) -> Result<Vec<&'b Listed>> {
    let file = |book: &Listed| project.root.join(&book.source.file);
    // An embedded book need not be on the disk.
    let names = |book: &Listed, pattern: &String| {
        Path::new(&book.stem).ends_with(pattern) || file(book) == project.root.join(pattern)
    };
    let others: Vec<_> = patterns
        .iter()
        .filter(|pattern| !books.iter().any(|book| names(book, pattern)))
        .cloned()
        .collect();
    let found = if others.is_empty() && !patterns.is_empty() {
        Vec::new()
    } else {
        discovery::listed(&project.root, &others)?
    };
    let found: Vec<_> = found.iter().filter_map(|path| fs::canonicalize(path).ok()).collect();
    let is_found = |book| fs::canonicalize(file(book)).is_ok_and(|path| found.contains(&path));
    Ok(books
        .iter()
        .filter(|book| patterns.iter().any(|pattern| names(book, pattern)) || is_found(book))
        .collect())
}

impl Member {
    fn traces(&self, project: &Project) -> Result<&[Trace]> {
        let load = || match &self.source {
            Source::Table(table) => table.load(project),
            Source::Rust(Kind::Closure(Closure { folder: Some(folder), .. })) => {
                Trace::read_in_project(folder, &project.root)
            }
            Source::Rust(_) => Ok(Vec::new()),
        };
        self.traces.get_or_init(load).as_deref().map_err(Error::clone)
    }
}
