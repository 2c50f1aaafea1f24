//! Which conjecture to work on next.
//!
//! An attempt at one conjecture proves the lemmas that come at once, and leaves the others here.
//! The smallest is taken up first, so a chain of ever larger conjectures cannot starve the rest.

use std::collections::VecDeque;

use super::Search;
use super::explore::Exploration;

use super::solve::Reach;
use crate::prove::theory::{Conjecture, Statement, Term, subterms};

const STEPS_FOR_A_QUICK_PROOF: u64 = 8_000;
const STEPS_WITHOUT_NEW_LEMMAS: u64 = 40_000;
const STEPS_FOR_AN_ATTEMPT: u64 = 120_000;
const STEPS_FOR_A_PATTERN: u64 = 40_000;
/// What a step counts for in attempts, in equations for patterns, and in the enumeration of all terms.
const COSTS: [u64; 3] = [1, 2, 6];
/// The last two start out as if they had had this many steps.
const STEPS_BEFORE_GUESSING: u64 = 8_000;
const LARGEST_EXPLORED: usize = 8;

/// A statement that has passed its tests, and how far its proof has come.
pub struct Task<'a> {
    statement: Statement<'a>,
    size: u32,
    lemma: Option<Term<'a>>,
    attempts: u32,
    /// How many lemmas there were at the last quick try, and at the last attempt.
    tried_with: Option<usize>,
    attempted_with: usize,
    /// The tasks that the last attempt called for.
    wants: Vec<usize>,
    /// The goal at which it got stuck.
    pub left: Option<Conjecture<'a>>,
}

impl<'a> Search<'a> {
    /// The position of a statement among the tasks.
    pub(super) fn task(&mut self, statement: Statement<'a>) -> usize {
        *self.task_of.entry(self.theory.key(&statement)).or_insert_with(|| {
            let size =
                statement.claim.size + statement.premises().map(|(_, it)| it.size - 1).sum::<u32>();
            self.tasks.push(Task {
                statement,
                size,
                lemma: None,
                attempts: 0,
                tried_with: None,
                attempted_with: 0,
                wants: Vec::new(),
                left: None,
            });
            self.tasks.len() - 1
        })
    }

    /// The lemma of a task, if it has one or can be proved with no new lemma.
    pub(super) fn quick_lemma(&mut self, at: usize) -> Option<Term<'a>> {
        let (known, task) = (Some(self.lemmas.all.len()), &mut self.tasks[at]);
        if task.lemma.is_none() && std::mem::replace(&mut task.tried_with, known) != known {
            let statement = task.statement;
            self.tasks[at].lemma =
                self.theory.within(STEPS_FOR_A_QUICK_PROOF, || self.lemma(statement, Reach::Known));
        }
        self.tasks[at].lemma
    }

    /// Works until the root is proved, the steps are spent, or nothing is left to try.
    ///
    /// Three sources of lemmas take turns: the one that has had the least of its share goes next.
    pub(super) fn work_towards(&mut self, root: usize, whole: &Conjecture<'a>) -> Option<Term<'a>> {
        let (theory, operators) = (self.theory, self.operators_of(whole));
        let (mut exploration, mut guesses, mut patterns_done) = (None, Vec::new(), 0);
        let mut spent = [0, STEPS_BEFORE_GUESSING, STEPS_BEFORE_GUESSING];
        while self.tasks[root].lemma.is_none() && !theory.is_exhausted() {
            let (next, before) = (self.next_task(root, &guesses), theory.steps_left());
            let can_explore = exploration.as_ref().is_none_or(|it: &Option<Exploration>| {
                it.as_ref().is_some_and(|it| it.terms.size() < LARGEST_EXPLORED)
            });
            let has_work = [next.is_some(), patterns_done < self.patterns.len(), can_explore];
            let source =
                (0..3).filter(|&at| has_work[at]).min_by_key(|&at| spent[at] * COSTS[at])?;
            let found = match source {
                0 => {
                    self.attempt(&next?);
                    Vec::new()
                }
                1 => {
                    patterns_done += 1;
                    Vec::from_iter(theory.within(STEPS_FOR_A_PATTERN, || {
                        self.equation_for(self.patterns[patterns_done - 1], &operators)
                    }))
                }
                _ => {
                    let exploration = exploration
                        .get_or_insert_with(|| Exploration::new(theory, operators.clone()));
                    let mut found = theory
                        .within(before / 4, || exploration.as_mut().map(Exploration::next_size))
                        .unwrap_or_default();
                    found.retain(|statement| self.is_relevant(statement));
                    found
                }
            };
            theory.within(before / 4, || self.learn(found, &mut guesses));
            spent[source] += before - theory.steps_left();
        }
        self.tasks[root].lemma
    }

    /// Proves those of some conjectures that come at once, and adds the rest to the guesses.
    fn learn(&mut self, conjectures: Vec<Statement<'a>>, guesses: &mut Vec<usize>) {
        for statement in conjectures {
            let task = self.task(statement);
            if !self.follows(&statement) && self.quick_lemma(task).is_none() {
                guesses.push(task);
            }
        }
    }

    /// Whether an equation is a law of one function, or has a side that occurs in an unproved task.
    fn is_relevant(&self, statement: &Statement<'a>) -> bool {
        let (unbound, sides) = (vec![None; statement.binders.len()], &statement.claim.args[1..]);
        let mut calls = subterms(sides.iter().copied());
        calls.retain(|it| it.is_computation());
        let is_small = statement.claim.size <= 7;
        let is_linear =
            (0..unbound.len()).all(|at| sides[0].occurrences(self.theory.param(at)) == 1);
        let parts = subterms(
            self.tasks.iter().filter(|it| it.lemma.is_none()).map(|it| it.statement.claim),
        );
        let occurs = |&side: &Term<'a>| {
            side.is_computation()
                && parts.iter().any(|&part| self.theory.matching(side, part, &unbound).is_some())
        };
        is_small
            || is_linear && calls.len() > 1 && calls.iter().all(|it| it.head == calls[0].head)
            || sides.iter().any(occurs)
    }

    /// The task that is most worth an attempt, and then the tasks on its way to the root.
    fn next_task(&self, root: usize, guesses: &[usize]) -> Option<Vec<usize>> {
        let mut parents = vec![None; self.tasks.len()];
        let mut pending: VecDeque<_> = [(root, root, 0)].into();
        let mut best: Option<(u32, usize)> = None;
        let mut guesses = guesses.iter().map(|&at| (at, root, 2));
        while let Some((at, parent, distance)) = pending.pop_front().or_else(|| guesses.next()) {
            let task = &self.tasks[at];
            if task.lemma.is_some() || parents[at].is_some() {
                continue;
            }
            parents[at] = Some(parent);
            pending.extend(task.wants.iter().map(|&wanted| (wanted, at, distance + 1)));
            let is_helped = task.wants.iter().any(|&wanted| self.tasks[wanted].lemma.is_some());
            let cost = if is_helped { 0 } else { task.size + 2 * distance + 7 * task.attempts };
            let is_due = task.attempts < 2 || task.attempted_with < self.lemmas.all.len();
            if is_due && best.is_none_or(|(least, _)| cost < least) {
                best = Some((cost, at));
            }
        }
        self.theory.spend(self.tasks.len() / 4);
        let path = std::iter::successors(Some(best?.1), |&at| parents[at].filter(|_| at != root));
        Some(path.collect())
    }

    /// Tries the first task of a path to the root.
    fn attempt(&mut self, path: &[usize]) {
        let (at, ancestors) = (path[0], &path[1..]);
        self.open = ancestors.iter().map(|&it| self.tasks[it].statement).collect();
        let Task { statement, attempts, .. } = self.tasks[at];
        self.tasks[at].lemma =
            self.theory.within(STEPS_WITHOUT_NEW_LEMMAS, || self.lemma(statement, Reach::Known));
        if self.tasks[at].lemma.is_none() {
            let reach = if attempts == 0 { Reach::Generalised } else { Reach::Speculated };
            let (steps, attempted_with) =
                (STEPS_FOR_AN_ATTEMPT << attempts.min(2), self.lemmas.all.len());
            self.left = None;
            let lemma = self.theory.within(steps, || self.lemma(statement, reach));
            let left = self.left.take().or(self.tasks[at].left.take());
            let mut wants = std::mem::take(&mut self.wanted);
            wants.retain(|&wanted| self.tasks[wanted].lemma.is_none());
            self.tasks[at] = Task {
                lemma,
                attempts: attempts + 1,
                attempted_with,
                wants,
                left,
                ..self.tasks[at]
            };
        }
        self.open.clear();
    }
}
