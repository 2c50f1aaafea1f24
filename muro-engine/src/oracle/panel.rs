//! The oracles of a run, and their verdicts on its mutants.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use muro_core::Arena;
use muro_core::call::{Caller, Evaluator};

use super::mapping::Mapping;
use super::table::Table;
use super::trace::Trace;
use super::{Oracle, closure, replay};
use crate::book::{Case, Listed, OpenBook};
use crate::error::{Error, Result};
use crate::message::Message;
use crate::project::Project;
use crate::record::OracleVerdict;
use crate::{discovery, parts};

/// After this many replays of one mutant have given no answer, no more are tried: each may have
/// spent all of its fuel.
pub(super) const MOST_UNDECIDED: u32 = 3;

/// What the replays of one mutant found.
#[derive(Default)]
pub(super) struct Finding {
    pub replays: u32,
    pub undecided: u32,
    /// The shortest failure, and where it is.
    pub failure: Option<String>,
    pub trace: Option<String>,
    pub step: Option<usize>,
    /// An equation that holds in the book and not in the mutant.
    pub claim: Option<String>,
}

/// A run's oracles. Nothing is read or started until a verdict is needed.
#[derive(Default)]
pub struct Oracles(Vec<Member>);

struct Member {
    name: String,
    source: Source,
    traces: OnceLock<Result<Vec<Trace>>>,
    /// The books in its scope, by their stems.
    books: BTreeMap<String, OnceLock<Result<Prepared>>>,
}

enum Source {
    Table(Box<Table>),
    Rust(Oracle),
}

/// An oracle that has passed on one book.
struct Prepared {
    caller: Caller<'static>,
    baseline: Baseline,
}

enum Baseline {
    Table(Box<replay::Baseline>),
    Rust(closure::Baseline),
}

impl Oracles {
    /// Those of `muro-mutants.toml` and those given, as far as they concern these books.
    pub fn new(project: &Project, given: Vec<Oracle>, books: &[Listed]) -> Result<Self> {
        let tables =
            project.config.oracles.iter().map(|table| Source::Table(Box::new(table.clone())));
        let mut members: Vec<Member> = Vec::new();
        for source in tables.chain(given.into_iter().map(Source::Rust)) {
            let (name, patterns) = match &source {
                Source::Table(table) => (table.name.get_ref(), Some(&table.books)),
                Source::Rust(oracle) => (&oracle.name, oracle.books.as_ref()),
            };
            // The name stands in the names of a test and of a folder.
            if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) {
                return Err(Error::new(format!("an oracle cannot be named `{name}`"))
                    .help("use letters, digits, `-` and `_`"));
            }
            if members.iter().any(|member| member.name == *name) {
                return Err(Error::new(format!("two oracles are named `{name}`")));
            }
            let scope = match patterns {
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
            members.push(Member { name: name.clone(), source, traces: OnceLock::new(), books });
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

    /// Replays the oracle `name` on an unchanged book in its scope, once, and gives its failure.
    ///
    /// It must not be called from a task of the thread pool, which a closure may use too.
    pub fn baseline(&self, project: &Project, name: &str, book: &'static OpenBook) -> Result<()> {
        let member = self.0.iter().find(|member| member.name == name);
        let Some((member, slot)) =
            member.and_then(|member| Some((member, member.books.get(&book.stem)?)))
        else {
            return Ok(());
        };
        slot.get_or_init(|| member.prepare(project, book)).as_ref().map(drop).map_err(|cause| {
            let title = format!(
                "the oracle `{name}` kills nothing: it fails on the unchanged {}",
                book.path
            );
            Error([Message::error(title)].into_iter().chain(cause.0.iter().cloned()).collect())
        })
    }

    /// The verdicts on a viable mutant, from the oracles whose [`Self::baseline`] has passed.
    pub fn verdicts(&self, case: &Case, is_killed: bool) -> BTreeMap<String, OracleVerdict> {
        let verdict = |member: &Member| {
            let prepared = member.books.get(&case.book.stem)?.get()?.as_ref().ok()?;
            let traces = member.traces.get()?.as_ref().ok()?;
            Some((member.name.clone(), prepared.verdict(&member.source, traces, case, !is_killed)))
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
            Source::Rust(Oracle { folder: Some(folder), .. }) => {
                Trace::read_in_project(folder, &project.root)
            }
            Source::Rust(_) => Ok(Vec::new()),
        };
        self.traces.get_or_init(load).as_deref().map_err(Error::clone)
    }

    fn prepare(&self, project: &Project, book: &'static OpenBook) -> Result<Prepared> {
        let (caller, traces) = (Caller::new(book.checked()), self.traces(project)?);
        let baseline = match &self.source {
            Source::Table(table) => {
                let mapping = Mapping::new(table, &caller, traces, &project.root)?;
                Baseline::Table(Box::new(replay::Baseline::new(mapping, &caller, traces)?))
            }
            Source::Rust(oracle) => {
                Baseline::Rust(closure::Baseline::new(oracle, &caller, traces)?)
            }
        };
        Ok(Prepared { caller, baseline })
    }
}

impl Prepared {
    fn verdict(
        &self,
        source: &Source,
        traces: &[Trace],
        case: &Case,
        wants_claim: bool,
    ) -> OracleVerdict {
        let (site, arena) = (case.mutant.site.id, Arena::new());
        let reached = match &self.baseline {
            Baseline::Table(baseline) => baseline.reaches(site),
            Baseline::Rust(baseline) => baseline.reaches(site),
        };
        let mutant =
            reached.then(|| Evaluator::armed(&self.caller, &case.mutant, &arena)).flatten();
        let (finding, cost) = match (mutant, &self.baseline, source) {
            (Some(mut mutant), Baseline::Table(baseline), _) => {
                (baseline.judge(&mut mutant, site, traces, wants_claim), mutant.steps())
            }
            (Some(mutant), Baseline::Rust(baseline), Source::Rust(oracle)) => {
                let book = baseline.arm(&self.caller, mutant);
                (
                    baseline.judge(oracle, &book, site, traces, wants_claim),
                    book.evaluator.into_inner().steps(),
                )
            }
            _ => return OracleVerdict { reached, undecided: reached, ..OracleVerdict::default() },
        };
        let killed = finding.failure.is_some();
        // The same equation gets the same name, and another equation another.
        let evidence = |claim| {
            format!(
                "def {}-{} : evidence {claim} := refl",
                case.mutant.id.def,
                &parts::digest(&claim)[..6]
            )
        };
        OracleVerdict {
            reached,
            killed,
            trace: finding.trace,
            step: finding.step,
            failure: finding.failure,
            suggestion: finding.claim.map(evidence),
            undecided: !killed && finding.undecided > 0,
            counts: killed && case.book.settings.lets_oracles_count(),
            replays: finding.replays,
            cost,
        }
    }
}
