//! Making the next round of an entry's inputs from the rounds before it.

use std::collections::VecDeque;
use std::sync::Arc;

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::schedule::{ROUND, Source, put_broadest_first, sources};
use super::seeds::Seeds;
use super::{Case, Outcome, Round};
use crate::explain::trial::{Question, Run, Trial};
use crate::generate::{Editor, Frontier, Input, Plan, Stop, Style, Token};

/// The steps that a source may take for each input that it may give.
const STEPS_PER_INPUT: i64 = 500;
/// The steps for a call that the book makes.
const STEPS_PER_CALL: i64 = 400_000;
/// The steps for the simplest input, unless the book's own evidence takes more.
const STEPS_FOR_SIMPLEST: i64 = 100_000;
/// The most inputs that are counted through to their end.
const MOST_COUNTED: usize = 2048;
/// The round from which very long texts are tried.
const LATE: usize = 24;
/// The most nodes that count as the width of a round.
const WIDEST: usize = 96;

#[derive(Default)]
pub(super) struct Growth {
    frontier: Frontier,
    /// How many usable inputs that has given.
    counted: usize,
    /// Whether there are inputs that it will never give.
    is_partial: bool,
    seen: FxHashSet<Arc<Input>>,
    seeds: Seeds,
    calls: Option<std::vec::IntoIter<Input>>,
    borrowed: Option<std::vec::IntoIter<Input>>,
    /// What one hint has led to, with the case that gave the hint.
    hinted: VecDeque<(Arc<Case>, Input)>,
    slow: Vec<Arc<Case>>,
    /// The steps of the simplest input, which every bound grows with.
    base_steps: Option<i64>,
    is_too_slow: bool,
}

impl Growth {
    fn is_complete(&self) -> bool {
        !self.is_partial && self.frontier.is_empty()
    }

    pub fn round(&mut self, number: usize, trial: &Trial) -> Option<Round> {
        if self.is_complete() {
            return None;
        }
        let (mut round, mut runs) = (Round::default(), Vec::new());
        let mut random = Rng::with_seed(number as u64);
        if number >= LATE {
            self.seeds.hints[1].extend(self.seeds.costly_hints.pop_front());
        }
        for (source, most) in sources(number, trial.question, self.is_partial) {
            let room = if source == Source::Smallest && most > ROUND { most } else { ROUND };
            let (most, start) = (most.min(room.saturating_sub(runs.len())), round.steps);
            for _ in 0..most {
                let per_input = match source {
                    Source::Calls => STEPS_PER_CALL / 2,
                    _ => {
                        STEPS_PER_INPUT * trial.constants().scale()
                            + self.base_steps.unwrap_or(0) / 8
                    }
                };
                if round.steps - start > per_input * most as i64 {
                    break;
                }
                let Some(run) = self.next(source, trial, &mut random) else { break };
                let Some(run) = run else { continue };
                round.steps += run.case.steps;
                if self.seen.insert(run.case.input.clone()) || source == Source::Slow {
                    runs.push((run, source));
                }
            }
            if self.is_complete() {
                break;
            }
        }
        if number == 0 && trial.question == Question::Result {
            put_broadest_first(&mut runs);
        }
        for (run, source) in runs {
            self.add(&mut round, run, source, trial);
        }
        round.is_too_slow = self.is_too_slow;
        round.may_complete = !self.is_partial;
        round.total = self.is_complete().then_some(self.counted);
        Some(round)
    }

    fn add(&mut self, round: &mut Round, mut run: Run, source: Source, trial: &Trial) {
        run.case.is_natural = matches!(
            source,
            Source::Typical | Source::Reachable | Source::MoreStates | Source::Calls
        );
        for &node in &run.reach {
            *round.reach.entry(node).or_default() |= 1 << round.cases.len();
        }
        round.widest = round.widest.max(run.reach.len().min(WIDEST));
        round.tried += usize::from(run.case.is_usable());
        let (case, has_new_feature) = self.seeds.add(run, trial.constants());
        round.has_progress |= has_new_feature;
        if case.outcome == Outcome::OutOfSteps {
            self.is_partial = true;
            self.slow.extend((source != Source::Slow).then(|| case.clone()));
        }
        round.cases.push(case);
    }

    /// The next run of a source; nothing inside if this turn gave none, and nothing if it is spent.
    fn next(&mut self, source: Source, trial: &Trial, random: &mut Rng) -> Option<Option<Run>> {
        let steps = trial.steps() + 4 * self.base_steps.unwrap_or(0);
        let typical = Plan::random(Style::Typical, random.u64(..));
        let (parent, guide) = match source {
            Source::Smallest => return self.next_smallest(trial, steps).map(Some),
            Source::Typical => return Some(Some(trial.run(typical, steps))),
            Source::Reachable | Source::MoreStates => {
                let guide = trial.generator().reachable_arguments(trial.entry, random);
                if guide.is_none() && source == Source::MoreStates {
                    return None;
                }
                return Some(Some(trial.run(Plan { guide: guide.as_ref(), ..typical }, steps)));
            }
            Source::Random => {
                let style =
                    [Style::Boundary, Style::Random(6), Style::Random(24)][random.usize(..3)];
                return Some(Some(trial.run(Plan { style, ..typical }, steps)));
            }
            Source::Calls | Source::Borrowed if trial.question == Question::Statement => {
                return None;
            }
            Source::Calls => {
                let calls = || trial.generator().calls_in_evidence(trial.entry).into_iter();
                let guide = self.calls.get_or_insert_with(calls).next()?;
                let plan = Plan { guide: Some(&guide), ..typical };
                return Some(Some(trial.run(plan, steps.max(STEPS_PER_CALL))));
            }
            Source::Borrowed => {
                let calls = || trial.generator().calls_of_callees(trial.entry).into_iter();
                let donor = self.borrowed.get_or_insert_with(calls).next()?;
                let seed = self.seeds.first()?.clone();
                let guide = Editor::transplant(&seed.input, &donor);
                (seed, guide)
            }
            Source::Slow => {
                let at = (0..self.slow.len()).min_by_key(|&at| self.slow[at].input.size())?;
                let case = self.slow.swap_remove(at);
                let is_proved = trial.explainer.checked.book().definition(trial.entry).is_some()
                    && trial.question == Question::Statement;
                // A mutant has few steps for a proved statement, and could not use a slower instance.
                let steps =
                    if is_proved { 4 } else { 32 } * steps.max(largest_numeral(&case.input));
                return Some(Some(trial.run(Plan::replay(&case.input), steps)));
            }
            Source::Hints => self.next_hinted(trial)?,
            Source::Sweeps => self.next_swept(trial)?,
            Source::Edits => {
                let (seed, donor) = (self.seeds.pick(random)?, self.seeds.pick(random)?);
                (seed.clone(), trial.edit(seed, &donor.input, random))
            }
        };
        Some((!self.seen.contains(&guide)).then(|| trial.run_near(&parent, &guide, random)))
    }

    fn next_smallest(&mut self, trial: &Trial, steps: i64) -> Option<Run> {
        let choices = self.frontier.pop()?;
        let steps = if choices.is_empty() { steps.max(steps_for_simplest(trial)) } else { steps };
        let run = trial.run(Plan { choices: &choices, ..Plan::default() }, steps);
        self.frontier.extend(choices.len(), &run.choices);
        let ends = run.case.outcome != Outcome::OutOfSteps;
        self.is_too_slow |= choices.is_empty() && !ends;
        self.base_steps.get_or_insert(if ends {
            run.case.steps.min(STEPS_PER_CALL / 4)
        } else {
            0
        });
        self.counted += usize::from(run.case.is_usable());
        let inputs = run.choices.iter().fold(1, |all: usize, it| all.saturating_mul(it.of.into()));
        self.is_partial |= run.is_partial
            || inputs.max(self.counted) > MOST_COUNTED
            || matches!(run.case.outcome, Outcome::Failed(Stop::Unknown) | Outcome::OutOfSteps);
        Some(run)
    }

    fn next_hinted(&mut self, trial: &Trial) -> Option<(Arc<Case>, Input)> {
        while self.hinted.is_empty() {
            let (seed, hint) = self.seeds.hints.iter_mut().find_map(VecDeque::pop_front)?;
            let inputs = hint.follow(&seed.input, trial.constants()).into_iter();
            let new = inputs.filter(|input| !self.seen.contains(input));
            self.hinted.extend(new.map(|input| (seed.clone(), input)));
        }
        self.hinted.pop_front()
    }

    fn next_swept(&mut self, trial: &Trial) -> Option<(Arc<Case>, Input)> {
        loop {
            let (seed, input) = self.seeds.next_swept(trial.editor())?;
            if !self.seen.contains(&input) {
                return Some((seed, input));
            }
        }
    }
}

/// Every mutant pays for the simplest input again, so a definition that blows up is given up here.
fn steps_for_simplest(trial: &Trial) -> i64 {
    let checked = trial.explainer.checked;
    if trial.question == Question::Statement
        || checked.program.bodies[trial.entry.0 as usize].arity == 0
    {
        return i64::MAX;
    }
    let users = checked.dependents(trial.entry).iter().map(|&user| checked.steps_of(user));
    (4 * users.max().unwrap_or(0)).max(STEPS_FOR_SIMPLEST)
}

fn largest_numeral(input: &Input) -> i64 {
    let numerals = input.arguments.iter().filter_map(|token| match *token {
        Token::Number(None, number) => u32::try_from(number).ok(),
        _ => None,
    });
    numerals.max().unwrap_or(0).into()
}
