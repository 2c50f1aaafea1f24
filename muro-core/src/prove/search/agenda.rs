//! Which conjecture to work on next.
//!
//! An attempt at one conjecture proves the lemmas that come at once, and leaves the others here.
//! The smallest is taken up first, so a chain of ever larger conjectures cannot starve the rest.

use std::collections::VecDeque;

use super::Search;
use super::explore::Exploration;
use super::rewriter::Rewriter;
use super::rule::{Effect, Rules};
use super::solve::Reach;
use crate::prove::theory::{Conjecture, Statement, Term};

const STEPS_FOR_A_QUICK_PROOF: u64 = 20_000;
const STEPS_FOR_AN_ATTEMPT: u64 = 120_000;
/// The search gets this many steps before the first enumeration of terms.
const STEPS_BEFORE_EXPLORING: u64 = 25_000;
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
    pub(super) fn work_towards(&mut self, root: usize, whole: &Conjecture<'a>) -> Option<Term<'a>> {
        let (theory, mut explored) = (self.theory, Vec::new());
        let (mut exploration, mut pause) = (None, STEPS_BEFORE_EXPLORING);
        let mut since = theory.steps_left();
        while self.tasks[root].lemma.is_none() && !theory.is_exhausted() {
            let next = self.next_task(root, &explored);
            let size = exploration.as_ref().map_or(0, |it: &Option<Exploration>| {
                it.as_ref().map_or(LARGEST_EXPLORED, |it| it.terms.size())
            });
            if size < LARGEST_EXPLORED && (next.is_none() || since - theory.steps_left() > pause) {
                let before = theory.steps_left();
                let exploration = exploration
                    .get_or_insert_with(|| Exploration::new(theory, self.operators_of(whole)));
                let found =
                    theory.within(before / 3, || exploration.as_mut().map(Exploration::next_size));
                explored.extend(found.into_iter().flatten().map(|statement| self.task(statement)));
                theory.within(theory.steps_left() / 3, || self.learn(&mut explored));
                self.quick_lemma(root);
                since = theory.steps_left();
                pause = 3 * (before - since);
            } else {
                self.attempt(&next?);
            }
        }
        self.tasks[root].lemma
    }

    /// Proves those of the tasks that come at once, and drops those that the lemmas already give.
    fn learn(&mut self, tasks: &mut Vec<usize>) {
        for _ in 0..2 {
            tasks.retain(|&at| {
                self.theory.is_exhausted() || !self.follows(at) && self.quick_lemma(at).is_none()
            });
        }
    }

    fn follows(&self, at: usize) -> bool {
        let (theory, statement) = (self.theory, self.tasks[at].statement);
        let claim = theory.eval(statement.claim, &theory.variables_for(&statement));
        let prove = || Rewriter::new(self, &[], &Rules::default(), Effect::Reorders).prove(claim);
        theory.within(STEPS_FOR_A_QUICK_PROOF, prove).is_some()
    }

    /// The task that is most worth an attempt, and then the tasks on its way to the root.
    fn next_task(&self, root: usize, explored: &[usize]) -> Option<Vec<usize>> {
        let mut parents = vec![None; self.tasks.len()];
        let mut pending: VecDeque<_> = [(root, root, 0)].into();
        let mut best: Option<(u32, usize)> = None;
        let mut explored = explored.iter().map(|&at| (at, root, 4));
        while let Some((at, parent, distance)) = pending.pop_front().or_else(|| explored.next()) {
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
        if self.quick_lemma(at).is_none() {
            let Task { statement, attempts, .. } = self.tasks[at];
            let reach = if attempts == 0 { Reach::Generalised } else { Reach::Speculated };
            let (steps, attempted_with) =
                (STEPS_FOR_AN_ATTEMPT << attempts.min(2), self.lemmas.all.len());
            let lemma = self.theory.within(steps, || self.lemma(statement, reach));
            let mut wants = std::mem::take(&mut self.wanted);
            wants.retain(|&wanted| self.tasks[wanted].lemma.is_none());
            self.tasks[at] =
                Task { lemma, attempts: attempts + 1, attempted_with, wants, ..self.tasks[at] };
        }
        self.open.clear();
    }
}
