//! One oracle on one book: its baseline, and then its verdict on each mutant.

use muro_core::Arena;
use muro_core::call::differential::Agreement;
use muro_core::call::{Caller, Evaluator};

use super::declared::Kind;
use super::failure::Failure;
use super::mapping::Mapping;
use super::trace::Trace;
use super::{closure, comparison, replay};
use crate::book::{Case, OpenBook};
use crate::message::Message;
use crate::oracle_table::Table;
use crate::parts;
use crate::project::Project;
use crate::record::OracleVerdict;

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

/// Where an oracle is declared.
pub(super) enum Source {
    Table(Box<Table>),
    Rust(Kind),
}

/// An oracle that has passed on one book.
pub(super) struct Judge {
    caller: Caller<'static>,
    baseline: Baseline,
}

enum Baseline {
    Table(Box<replay::Baseline>),
    Closure(closure::Baseline),
    Comparison(Box<Agreement>),
}

impl Source {
    /// Whether a book has what it takes, as far as names tell.
    pub fn applies_to(&self, book: &OpenBook) -> bool {
        match self {
            Self::Rust(Kind::Comparison(target, _)) => target.is_in(&Caller::new(book.checked())),
            _ => true,
        }
    }
}

impl Judge {
    /// Runs an oracle on an unchanged book.
    pub fn new(
        source: &Source,
        traces: &[Trace],
        book: &'static OpenBook,
        project: &Project,
    ) -> Result<Self, Failure> {
        let caller = Caller::new(book.checked());
        let baseline = match source {
            Source::Table(table) => {
                let mapping = Mapping::new(table, &caller, traces, &project.root)?;
                Baseline::Table(Box::new(replay::Baseline::new(mapping, &caller, traces)?))
            }
            Source::Rust(Kind::Closure(closure)) => {
                let baseline = closure::Baseline::new(closure, &caller, traces)?;
                baseline.require_comparison(closure, &caller, book, traces)?;
                Baseline::Closure(baseline)
            }
            Source::Rust(Kind::Comparison(target, code)) => Baseline::Comparison(Box::new(
                Agreement::find(&caller, book.explainer(), target, code)?,
            )),
        };
        Ok(Self { caller, baseline })
    }

    /// What a baseline that generated its own inputs has to say of them.
    pub fn summary(&self, oracle: &str, book: &str) -> Option<Message> {
        let Baseline::Comparison(agreement) = &self.baseline else { return None };
        Some(comparison::summary(oracle, book, agreement.counts))
    }

    /// Its verdict, unless the mutant is in a definition that it is not about.
    pub fn verdict(
        &self,
        source: &Source,
        traces: &[Trace],
        case: &Case,
        wants_claim: bool,
    ) -> Option<OracleVerdict> {
        let (site, arena) = (case.mutant.site.id, Arena::new());
        let reached = match &self.baseline {
            Baseline::Table(baseline) => baseline.reaches(site),
            Baseline::Closure(baseline) => baseline.reaches(site),
            Baseline::Comparison(agreement) if agreement.concerns(case.mutant.def) => {
                agreement.reaches(site)
            }
            Baseline::Comparison(_) => return None,
        };
        let mutant =
            reached.then(|| Evaluator::armed(&self.caller, &case.mutant, &arena)).flatten();
        let (finding, cost) = match (mutant, &self.baseline, source) {
            (Some(mut mutant), Baseline::Table(baseline), _) => {
                (baseline.judge(&mut mutant, site, traces, wants_claim), mutant.steps())
            }
            (Some(mut mutant), Baseline::Comparison(agreement), _) => {
                (agreement.judge(&mut mutant, site, wants_claim).into(), mutant.steps())
            }
            (Some(mutant), Baseline::Closure(baseline), Source::Rust(Kind::Closure(closure))) => {
                let book = baseline.arm(&self.caller, mutant);
                (
                    baseline.judge(closure, &book, site, traces, wants_claim),
                    book.evaluator.into_inner().steps(),
                )
            }
            _ => {
                return Some(OracleVerdict {
                    reached,
                    undecided: reached,
                    ..OracleVerdict::default()
                });
            }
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
        Some(OracleVerdict {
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
        })
    }
}
