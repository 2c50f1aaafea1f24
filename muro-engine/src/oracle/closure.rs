//! Oracles that are written in Rust.

use std::path::PathBuf;

use muro_core::call::{Caller, Evaluator};
use muro_core::syntax::NodeId;

use super::armed::{Armed, Functions, Log};
use super::panel::{Finding, MOST_UNDECIDED};
use super::quiet;
use super::trace::{Trace, shown};
use crate::error::{Error, Result};
use crate::message::Message;

/// What an oracle's closure returns. An `Err` fails it, as a panic does.
pub type Outcome = Result<(), Box<dyn std::error::Error>>;

type Test = dyn Fn(&Armed, Option<&Trace>) -> Outcome + Send + Sync;

/// A named closure that judges a book by calling it.
///
/// It must pass on the book as it is, and it kills each mutant on which it fails. It is called on
/// several threads at once, and must make the same calls whenever it gets the same answers.
pub struct Oracle {
    pub(super) name: String,
    pub(super) books: Option<Vec<String>>,
    pub(super) folder: Option<PathBuf>,
    test: Box<Test>,
}

impl Oracle {
    /// An oracle that is run once for each mutant.
    pub fn new(name: &str, test: impl Fn(&Armed) -> Outcome + Send + Sync + 'static) -> Self {
        Self {
            name: name.to_owned(),
            books: None,
            folder: None,
            test: Box::new(move |book, _| test(book)),
        }
    }

    /// An oracle that is run on each `*.itf.json` of a folder, given from the crate's folder.
    pub fn over_traces(
        name: &str,
        folder: impl Into<PathBuf>,
        test: impl Fn(&Armed, &Trace) -> Outcome + Send + Sync + 'static,
    ) -> Self {
        let test = move |book: &Armed, trace: Option<&Trace>| {
            trace.map_or(Ok(()), |trace| test(book, trace))
        };
        Self {
            name: name.to_owned(),
            books: None,
            folder: Some(folder.into()),
            test: Box::new(test),
        }
    }

    /// Limits it to the books with these paths, globs or names. Otherwise it judges them all.
    #[must_use]
    pub fn books(self, books: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { books: Some(books.into_iter().map(Into::into).collect()), ..self }
    }

    /// What it is run on: each trace, or nothing, once.
    fn inputs<'t>(&self, traces: &'t [Trace]) -> impl Iterator<Item = Option<&'t Trace>> {
        traces.iter().map(Some).chain(self.folder.is_none().then_some(None))
    }

    /// Runs the closure, and gives its calls and its failure.
    fn run(&self, book: &Armed, trace: Option<&Trace>) -> (Log, Option<String>) {
        let outcome = quiet::catch(|| (self.test)(book, trace).map_err(|error| error.to_string()));
        (book.log.take(), outcome.unwrap_or_else(Err).err())
    }
}

/// What a closure did with the unchanged book.
pub(super) struct Baseline {
    functions: Functions,
    /// For each of its runs, the nodes that it reached, sorted.
    reaches: Vec<Vec<NodeId>>,
}

impl Baseline {
    pub fn new(oracle: &Oracle, caller: &Caller, traces: &[Trace]) -> Result<Self> {
        let (functions, mut reaches, mut calls) = (Functions::default(), Vec::new(), 0);
        let book = Armed::new(caller, &functions, Evaluator::original(caller));
        for trace in oracle.inputs(traces) {
            let (log, failure) = oracle.run(&book, trace);
            if let Some(cause) = log.undecided.as_ref().map(ToString::to_string).or(failure) {
                let place = trace.map(|trace| format!("{}: ", trace.name)).unwrap_or_default();
                let message = Message::error(place + &cause);
                return Err(last_call(&log).into_iter().fold(message, Message::note).into());
            }
            calls += log.calls;
            reaches.push(book.evaluator.borrow_mut().take_reach());
        }
        drop(book);
        if calls == 0 {
            return Err(Error::new("it never calls the book"));
        }
        Ok(Self { functions, reaches })
    }

    /// Whether any run reaches a node.
    pub fn reaches(&self, site: NodeId) -> bool {
        self.reaches.iter().any(|nodes| nodes.binary_search(&site).is_ok())
    }

    /// The book with a mutant in force.
    pub fn arm<'a>(&'a self, caller: &'a Caller, mutant: Evaluator<'a>) -> Armed<'a> {
        Armed::new(caller, &self.functions, mutant)
    }

    /// Finds the run that fails in the fewest calls on a mutant of the node `site`.
    pub fn judge(
        &self,
        oracle: &Oracle,
        mutant: &Armed,
        site: NodeId,
        traces: &[Trace],
        wants_claim: bool,
    ) -> Finding {
        let mut finding = Finding::default();
        let mut shortest: Option<(Log, String, Option<&Trace>)> = None;
        for (trace, nodes) in oracle.inputs(traces).zip(&self.reaches) {
            if finding.undecided == MOST_UNDECIDED || nodes.binary_search(&site).is_err() {
                continue;
            }
            finding.replays += 1;
            match oracle.run(mutant, trace) {
                (Log { undecided: Some(_), .. }, _) => finding.undecided += 1,
                (log, Some(cause))
                    if shortest.as_ref().is_none_or(|(best, ..)| log.calls < best.calls) =>
                {
                    shortest = Some((log, cause, trace));
                }
                _ => {}
            }
        }
        if let Some((log, cause, trace)) = shortest {
            finding.failure = Some(
                last_call(&log).into_iter().fold(cause, |cause, call| format!("{cause}\n{call}")),
            );
            finding.trace = trace.map(|trace| trace.name.clone());
            finding.claim = log.last.filter(|_| wants_claim).and_then(|(function, arguments)| {
                mutant.evaluator.borrow().killing_claim(&function, &Vec::from_iter(&arguments))
            });
        }
        finding
    }
}

fn last_call(log: &Log) -> Option<String> {
    let (function, arguments) = log.last.as_ref()?;
    let arguments: Vec<_> = arguments.iter().map(shown).collect();
    Some(format!(
        "its last call, number {}, was `{}` with ({})",
        log.calls,
        function.text(),
        arguments.join(", ")
    ))
}
