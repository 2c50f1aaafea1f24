//! Whether some bits of a circuit can all be set: conflict-driven clause learning, on the gates.
//!
//! Most of a program's circuit lies in arms that an input does not take. So a gate takes part only
//! once it has a value, choices are made only to justify such values, and the search ends when all
//! are justified. The crates for SAT take clauses, and none in Rust lets its caller make the choices or
//! stop at a partial solution. They must load every gate and give it a value, which takes 3 to 10
//! times as long on these circuits. The tests hold this solver's answers to those of one.

mod choice;
mod learning;
mod propagation;
#[cfg(test)]
mod tests;

use std::collections::BinaryHeap;

use super::circuit::Gate;
use super::{Bit, Circuit};

/// How many steps of the solver cost as much as building a gate.
const STEPS_PER_WORK: u64 = 3;
/// The conflicts before the first restart. Each later one waits twice as long.
const FIRST_RESTART: u64 = 200;

pub enum Answer {
    Satisfiable(Model),
    Unsatisfiable,
    OverBudget,
}

/// The value of each gate in a solution.
pub struct Model(Vec<bool>);

impl Model {
    /// A gate that was built later counts as 0.
    pub fn is_set(&self, bit: Bit) -> bool {
        self.0.get(bit.gate()).is_some_and(|&value| value != bit.is_negated())
    }
}

/// Why a bit is set.
#[derive(Clone, Copy)]
enum Reason {
    /// It was wanted or chosen.
    None,
    /// A gate forces it, since these two bits are clear.
    Gate([Bit; 2]),
    /// It is the first bit of this clause, whose others are clear.
    Clause(u32),
}

/// What the solver knows of a gate.
#[derive(Clone, Copy)]
struct Variable {
    /// How many choices had been made when it got its value.
    level: u32,
    reason: Reason,
    /// The last value that it had.
    phase: Option<bool>,
    /// How much it has had to do with recent conflicts.
    activity: f64,
    /// Its priority in the queue, or 0.
    priority: u32,
    /// Its first link in `Solver::users`.
    users: u32,
    is_loaded: bool,
    is_seen: bool,
}

/// A range of `Solver::bits`, of which one must be set. The first two are watched.
struct Clause {
    start: u32,
    end: u32,
    /// For each watched bit, the next clause that watches it.
    next: [u32; 2],
}

/// Where the trail and the list of justified gates ended before a choice.
#[derive(Clone, Copy)]
struct Level {
    trail: usize,
    justified: usize,
}

/// In the linked lists, 0 is the end.
struct Solver<'c> {
    circuit: &'c Circuit<'c>,
    /// By bit. Neither bit of a gate with no value is set.
    is_set: Vec<bool>,
    variables: Vec<Variable>,
    /// Links of a loaded gate that has some other as an operand, and the next link.
    users: Vec<(u32, u32)>,
    /// By bit, the first clause that watches it.
    watches: Vec<u32>,
    clauses: Vec<Clause>,
    bits: Vec<Bit>,
    /// The bits that are set, in order, and how many of them have been propagated.
    trail: Vec<Bit>,
    propagated: usize,
    levels: Vec<Level>,
    /// The gates whose values may still need a choice, by priority.
    queue: BinaryHeap<(u32, u32)>,
    /// Those that have left the queue, and must return if what justifies them is undone.
    justified: Vec<u32>,
    /// The bits of a clause that are all clear.
    conflict: Vec<Bit>,
    /// What the next conflict adds to an activity.
    bump: f64,
    steps: u64,
}

impl Circuit<'_> {
    /// Adds its work to that of the circuit, and stops once that passes the budget.
    pub fn solve(&mut self, wanted: &[Bit], budget: u64) -> Answer {
        let mut solver = Solver::new(self);
        let answer = solver.search(wanted, STEPS_PER_WORK * budget.saturating_sub(self.work));
        self.work += solver.steps.div_ceil(STEPS_PER_WORK);
        answer
    }
}

impl<'c> Solver<'c> {
    fn new(circuit: &'c Circuit<'c>) -> Self {
        let count = circuit.gates.len();
        let variable = Variable {
            level: 0,
            reason: Reason::None,
            phase: None,
            activity: 0.0,
            priority: 0,
            users: 0,
            is_loaded: false,
            is_seen: false,
        };
        let mut is_set = vec![false; 2 * count];
        is_set[Bit::TRUE.index()] = true;
        Self {
            circuit,
            is_set,
            variables: vec![variable; count],
            users: vec![(0, 0)],
            watches: vec![0; 2 * count],
            clauses: vec![Clause { start: 0, end: 0, next: [0; 2] }],
            bits: Vec::new(),
            trail: Vec::new(),
            propagated: 0,
            levels: Vec::new(),
            queue: BinaryHeap::new(),
            justified: Vec::new(),
            conflict: Vec::new(),
            bump: 1.0,
            steps: count as u64 / 2,
        }
    }

    fn search(&mut self, wanted: &[Bit], most_steps: u64) -> Answer {
        if wanted.iter().any(|&bit| self.require(bit, [Bit::FALSE; 2]).is_err()) {
            return Answer::Unsatisfiable;
        }
        let (mut conflicts, mut restart) = (0, FIRST_RESTART);
        while self.steps <= most_steps {
            if self.propagate().is_err() {
                if self.levels.is_empty() {
                    return Answer::Unsatisfiable;
                }
                self.learn();
                conflicts += 1;
            } else if conflicts >= restart {
                (conflicts, restart) = (0, 2 * restart);
                self.undo(0);
            } else if !self.choose() {
                return Answer::Satisfiable(self.model());
            }
        }
        Answer::OverBudget
    }

    /// An input with no value does not matter, and stays as it is in the circuit's example.
    fn model(&self) -> Model {
        let mut model = Model(Vec::with_capacity(self.variables.len()));
        for (at, gate) in self.circuit.gates.iter().enumerate() {
            let out = Bit::of(at);
            model.0.push(match *gate {
                Gate::False => false,
                Gate::Input => self.is(out) || !self.is(!out) && self.circuit.in_example(out),
                Gate::And(a, b) => model.is_set(a) && model.is_set(b),
                Gate::Select(c, yes, no) => model.is_set(if model.is_set(c) { yes } else { no }),
            });
        }
        model
    }

    #[inline]
    fn is(&self, bit: Bit) -> bool {
        self.is_set[bit.index()]
    }

    #[inline]
    fn has_value(&self, bit: Bit) -> bool {
        self.is(bit) || self.is(!bit)
    }

    #[inline]
    fn set(&mut self, bit: Bit, reason: Reason) {
        self.is_set[bit.index()] = true;
        let variable = &mut self.variables[bit.gate()];
        (variable.level, variable.reason) = (self.levels.len() as u32, reason);
        variable.phase = Some(!bit.is_negated());
        self.trail.push(bit);
    }
}
