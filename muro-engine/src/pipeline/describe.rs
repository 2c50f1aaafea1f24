//! From a judged mutant to its record.

use std::collections::BTreeMap;
use std::ptr;
use std::sync::{Arc, OnceLock};

use muro_core::book::EntryId;
use muro_core::explain::{self, Decision, Refutation};
use muro_core::mutate::{Judge, Verdict};
use muro_core::parallel;

use super::judge::Judged;
use super::search::{Kill, Wording};
use super::{Run, diff};
use crate::book::{Case, OpenBook};
use crate::ledger::Outline;
use crate::record::{
    Counterexample, DecidedIn, Elsewhere, Identity, Killer, OracleVerdict, Record, SCHEMA, Same,
    Search, Status, Witness,
};

/// What the records of one definition have in common.
#[derive(Default)]
struct OfDefinition {
    outline: OnceLock<Outline<'static>>,
    rechecked: OnceLock<Arc<[String]>>,
}

/// The same for one node: the evidence that reaches it, and the nearest.
type OfSite = OnceLock<(Arc<[String]>, Option<EntryId>)>;

/// A value for each mutant, which it shares with its neighbours that are alike.
fn shared<T: Default>(judged: &[&Judged], alike: &dyn Fn(&Judged, &Judged) -> bool) -> Vec<Arc<T>> {
    let mut values = Vec::with_capacity(judged.len());
    for run in judged.chunk_by(|a, b| alike(a, b)) {
        values.resize(values.len() + run.len(), Arc::default());
    }
    values
}

impl Run {
    /// Judges the cases in parallel, and gives their records in the same order.
    pub fn records(&self, cases: &[Case]) -> Vec<Record> {
        self.describe(&Vec::from_iter(&self.judge_with(cases, Wording::AtOnce)))
    }

    /// The records of mutants that are judged already.
    pub fn describe(&self, judged: &[&Judged]) -> Vec<Record> {
        self.describe_with(judged, true)
    }

    /// The same without `diff` and `identity`, which cost the most and which no message shows.
    pub fn describe_for_messages(&self, judged: &[&Judged]) -> Vec<Record> {
        self.describe_with(judged, false)
    }

    fn describe_with(&self, judged: &[&Judged], is_whole: bool) -> Vec<Record> {
        let killed = judged.iter().filter(|judged| judged.status == Status::Killed);
        self.ready_oracles(killed.map(|judged| &judged.case));
        let definition = |it: &Judged| (ptr::from_ref(it.case.book), it.case.mutant.def);
        let definitions = shared(judged, &|a, b| definition(a) == definition(b));
        let sites = shared(judged, &|a, b| {
            ptr::eq(a.case.mutant.site, b.case.mutant.site) && definition(a) == definition(b)
        });
        parallel::map(judged.len(), &|at| {
            self.record(judged[at], (&definitions[at], &sites[at]), is_whole)
        })
    }

    fn record(
        &self,
        judged: &Judged,
        (definition, site): (&OfDefinition, &OfSite),
        is_whole: bool,
    ) -> Record {
        let Judged { case, verdict, decided, status, .. } = judged;
        let decision = judged.decision();
        let Case { book, mutant, .. } = case;
        let (file, source) = (book.flat().file_of(mutant.def), book.text_of(mutant.def));
        let edit = mutant.edit(book.flat());
        let (span, line) = (edit.span.range(), file.location(edit.span.start).line as usize);
        let diff = is_whole.then(|| {
            let path = book.diff_path_of(mutant.def, self.project.home());
            diff::unified(path, source, line, span.clone(), &edit.text)
        });
        let (reached_by, nearest) = site.get_or_init(|| {
            let coverage = book.explainer().coverage(mutant);
            (names(book, &coverage.reached_by).into(), coverage.nearest)
        });
        let witness = match decision {
            Some(Decision::Differs(witness)) => Some(witness),
            _ => None,
        };
        let suggestion = decided.as_ref().and_then(|decided| decided.suggestion());
        let entry = judged.accepted.and_then(|_| self.ledger.decision(case));
        Record {
            schema: SCHEMA,
            id: case.name.clone(),
            book: book.path.clone(),
            def: mutant.id.def.to_owned(),
            operator: mutant.operator.name().to_owned(),
            location: file.location(mutant.site.span.start).to_string(),
            file: file.shown.clone(),
            line,
            original: source[span.clone()].to_owned(),
            diff: diff.unwrap_or_default(),
            mutated: edit.text,
            span,

            outcome: verdict.into(),
            status: *status,
            standing: judged.standing,
            finding: judged.finding,
            killreason: status.kill_reason().map(str::to_owned),
            survival_reason: status.survival_reason(judged.accepted).map(str::to_owned),
            discard: match verdict {
                Verdict::Discarded(discard) => Some((*discard).into()),
                _ => None,
            },
            killed_by: match verdict {
                Verdict::Killed(broken) => killers(book, broken),
                _ => Vec::new(),
            },
            out_of_fuel: match verdict {
                Verdict::OutOfFuel(entries) => names(book, entries),
                _ => Vec::new(),
            },
            endless: matches!(verdict, Verdict::OutOfFuel(_))
                && !Judge::new(book.checked()).more_fuel_may_help(mutant),
            rechecked: match verdict {
                Verdict::Surviving => definition.rechecked.get_or_init(|| rechecked(case)).clone(),
                _ => Arc::default(),
            },
            nearest_test: nearest.map(|entry| book.name(entry).to_owned()),
            tests_run: reached_by.len(),
            reached_by: reached_by.clone(),

            counterexample: judged.kill.as_deref().and_then(Kill::counterexample),
            killed_elsewhere: judged.kill_elsewhere().map(Kill::summary),
            witness: witness.map(Witness::from),
            suggestion_warning: suggestion.and_then(|it| it.warning.clone()),
            suggestion: suggestion.map(|it| it.text.clone()),
            same: judged.same().map(Same::from),
            search: match decision {
                Some(Decision::Undecided(attempts)) => Some(attempts.into()),
                _ => None,
            },
            oracles: self.oracle_verdicts(judged),
            accepted: judged.accepted,
            accepted_reason: entry.map(|entry| entry.reason.clone()),
            identity: (is_whole && (status.is_open() || decision.is_some())).then(|| {
                Identity::of(
                    mutant,
                    definition.outline.get_or_init(|| Outline::of(book.flat(), mutant.def)),
                )
            }),
            duplicate_of: None,
            decided_in: decided
                .as_ref()
                .filter(|it| !ptr::eq(it.book, *book))
                .map(|it| DecidedIn { book: it.book.path.clone(), id: it.mutant.id.to_string() }),
        }
    }

    /// The ruling on a killed mutant needed none, so they are asked only now.
    fn oracle_verdicts(&self, judged: &Judged) -> BTreeMap<String, OracleVerdict> {
        match judged.status {
            Status::Killed => self.oracles.verdicts(&judged.case, true),
            _ => judged.oracles.clone(),
        }
    }
}

fn names(book: &OpenBook, entries: &[EntryId]) -> Vec<String> {
    entries.iter().map(|&entry| book.name(entry).to_owned()).collect()
}

fn killers(book: &OpenBook, entries: &[EntryId]) -> Vec<Killer> {
    entries.iter().map(|&entry| Killer::of(book.flat(), entry)).collect()
}

/// The evidence and the axioms that depend on the mutated definition.
fn rechecked(Case { book, mutant, .. }: &Case) -> Arc<[String]> {
    let dependents = book.checked().dependents(mutant.def).iter();
    let states =
        |entry: &&EntryId| book.is_evidence(**entry) || book.explainer().axioms().contains(entry);
    dependents.filter(states).map(|&it| book.name(it).into()).collect()
}

pub(super) fn counterexample(book: &OpenBook, found: &Refutation) -> Counterexample {
    let is_axiom = book.flat().definition(found.evidence).is_none();
    Counterexample {
        evidence: book.name(found.evidence).to_owned(),
        instance: found.instance.clone(),
        claim: found.claim.clone(),
        axiom: is_axiom.then(|| Killer::of(book.flat(), found.evidence)),
    }
}

impl Kill {
    fn counterexample(&self) -> Option<Counterexample> {
        self.refutation().map(|found| counterexample(self.book, found))
    }

    fn summary(&self) -> Elsewhere {
        Elsewhere { book: self.book.path.clone(), killed_by: killers(self.book, &self.broken) }
    }
}

impl From<&explain::Witness> for Witness {
    fn from(found: &explain::Witness) -> Self {
        let explain::Witness { call, original, mutant, .. } = found;
        Self { call: call.clone(), original: original.clone(), mutant: mutant.clone() }
    }
}

impl From<&explain::Same> for Same {
    fn from(same: &explain::Same) -> Self {
        Self { by: same.by.into(), reason: same.reason.clone(), proof: same.proof.clone() }
    }
}

impl From<&explain::Attempts> for Search {
    fn from(tried: &explain::Attempts) -> Self {
        Self {
            inputs: tried.inputs as u64,
            reaching: Some(tried.reaching as u64),
            compared: Some(tried.compared as u64),
            prover: tried.prover,
            solver: tried.solver,
            exhaustive: false,
        }
    }
}
