//! Oracles that are closures, and call the book themselves.

use std::path::PathBuf;

use muro_core::Arena;
use muro_core::call::{Caller, Evaluator};
use muro_core::mutate::{Operators, Selection};
use muro_core::syntax::NodeId;

use super::armed::{Armed, Functions, Log};
use super::declared::Outcome;
use super::failure::{Failure, Place, Side};
use super::judge::{Finding, MOST_UNDECIDED};
use super::quiet;
use super::trace::{Trace, shown};
use crate::book::OpenBook;
use crate::error::{Error, Result};
use crate::message::Message;
use crate::text::counted;

type Test = dyn Fn(&Armed, Option<&Trace>) -> Outcome + Send + Sync;

/// A test that calls the book, once or for each trace of a folder.
pub(super) struct Closure {
    pub folder: Option<PathBuf>,
    pub test: Box<Test>,
}

impl Closure {
    /// What it is run on: each trace, or nothing, once.
    fn inputs<'t>(&self, traces: &'t [Trace]) -> impl Iterator<Item = Option<&'t Trace>> {
        traces.iter().map(Some).chain(self.folder.is_none().then_some(None))
    }

    /// Runs the closure, and gives its calls and its failure.
    fn run(&self, book: &Armed, trace: Option<&Trace>) -> (Log, Option<String>) {
        let outcome = quiet::catch(|| (self.test)(book, trace).map_err(|error| error.to_string()));
        (book.log.take(), outcome.unwrap_or_else(|panic| Err(format!("it {panic}"))).err())
    }
}

/// What a closure did with the unchanged book.
pub(super) struct Baseline {
    functions: Functions,
    runs: Vec<Run>,
}

struct Run {
    /// The nodes that it reached, sorted.
    reach: Vec<NodeId>,
    answers: u64,
}

impl Baseline {
    pub fn new(closure: &Closure, caller: &Caller, traces: &[Trace]) -> Result<Self, Failure> {
        let (functions, mut runs, mut calls) = (Functions::default(), Vec::new(), 0);
        let book = Armed::new(caller, &functions, Evaluator::original(caller));
        for trace in closure.inputs(traces) {
            let (log, failure) = closure.run(&book, trace);
            if let Some(cause) = log.undecided.as_ref().map(ToString::to_string).or(failure) {
                let place = trace.map(|trace| format!("{}: ", trace.name)).unwrap_or_default();
                let message = Message::error(place + &cause);
                let detail = last_call(&log).into_iter().fold(message, Message::note).into();
                if log.calls == 0 || log.undecided.is_some() || log.has_misfit {
                    return Err(Failure::Unusable(detail));
                }
                let place = Place { trace: trace.map(|trace| trace.name.clone()), step: None };
                return Err(Failure::Differs {
                    side: Side::Rust,
                    place,
                    steps: Vec::new(),
                    detail,
                });
            }
            calls += log.calls;
            runs.push(Run {
                reach: book.evaluator.borrow_mut().take_reach(),
                answers: log.answers,
            });
        }
        drop(book);
        if calls == 0 {
            return Err(Error::new("it never calls the book").into());
        }
        Ok(Self { functions, runs })
    }

    /// Refuses a closure that passes on every mutant that gives it other answers.
    pub fn require_comparison(
        &self,
        closure: &Closure,
        caller: &Caller,
        book: &OpenBook,
        traces: &[Trace],
    ) -> Result<()> {
        let (arena, mutator) = (crate::book::lasting_arena(), book.mutator());
        let selection = Selection { operators: Operators::ALL, ..Selection::default() };
        let mutants = mutator
            .targets()
            .into_iter()
            .flat_map(|def| mutator.mutants(arena, def, &selection).list);
        let mut unnoticed = 0;
        for mutant in mutants.filter(|mutant| self.reaches(mutant.site.id)) {
            let scratch = Arena::new();
            let Some(armed) = Evaluator::armed(caller, &mutant, &scratch) else { continue };
            let (armed, mut differs) = (self.arm(caller, armed), false);
            for (trace, run) in closure.inputs(traces).zip(&self.runs) {
                match closure.run(&armed, trace) {
                    (Log { undecided: Some(_), .. }, _) => break,
                    // A result that the Rust type cannot hold fails a closure that compares nothing too.
                    (Log { has_misfit: true, .. }, Some(_)) => {}
                    (_, Some(_)) => return Ok(()),
                    (log, None) => differs |= log.answers != run.answers,
                }
            }
            unnoticed += usize::from(differs);
        }
        if unnoticed == 0 {
            return Ok(());
        }
        let cause = format!(
            "it never compares anything: it gets other answers from {}, and passes all the same",
            counted(unnoticed, "mutant")
        );
        Err(Error::new(cause).help("assert what each call should give, or use `Oracle::function`"))
    }

    /// Whether any run reaches a node.
    pub fn reaches(&self, site: NodeId) -> bool {
        self.runs.iter().any(|run| run.reach.binary_search(&site).is_ok())
    }

    /// The book with a mutant in force.
    pub fn arm<'a>(&'a self, caller: &'a Caller, mutant: Evaluator<'a>) -> Armed<'a> {
        Armed::new(caller, &self.functions, mutant)
    }

    /// Finds the run that fails in the fewest calls on a mutant of the node `site`.
    pub fn judge(
        &self,
        closure: &Closure,
        mutant: &Armed,
        site: NodeId,
        traces: &[Trace],
        wants_claim: bool,
    ) -> Finding {
        let mut finding = Finding::default();
        let mut shortest: Option<(Log, String, Option<&Trace>)> = None;
        for (trace, run) in closure.inputs(traces).zip(&self.runs) {
            if finding.undecided == MOST_UNDECIDED || run.reach.binary_search(&site).is_err() {
                continue;
            }
            finding.replays += 1;
            match closure.run(mutant, trace) {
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
