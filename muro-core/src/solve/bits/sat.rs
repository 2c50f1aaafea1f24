//! Asking the SAT solver whether bits can all be set.

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};

use super::circuit::Gate;
use super::{Bit, Circuit};

/// A conflict counts once more for each so many gates, since it takes longer among many.
const GATES_PER_CONFLICT: u64 = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Satisfiable,
    Unsatisfiable,
    OutOfConflicts,
}

/// Counts conflicts, each of which teaches one clause.
struct Budget {
    left: u64,
    price: u64,
}

impl Callbacks for Budget {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        if kind == ClauseKind::Learnt {
            self.left = self.left.saturating_sub(self.price);
        }
    }

    fn stop(&self) -> bool {
        self.left == 0
    }
}

/// Answers questions about one growing circuit. It is given only the gates that they depend on.
pub struct Sat {
    solver: Solver<Budget>,
    literals: Vec<Option<Lit>>,
    clause: Vec<Lit>,
}

impl Sat {
    /// A solver with so many conflicts for all its questions.
    pub fn new(conflicts: u64) -> Self {
        let solver = Solver::new(SolverOpts::default(), Budget { left: conflicts, price: 1 });
        Self { solver, literals: Vec::new(), clause: Vec::new() }
    }

    pub fn is_exhausted(&self) -> bool {
        self.solver.cb().stop()
    }

    pub fn solve(&mut self, circuit: &Circuit, wanted: &[Bit]) -> Answer {
        if self.is_exhausted() {
            return Answer::OutOfConflicts;
        }
        self.load(circuit, wanted);
        self.solver.cb_mut().price = 1 + u64::from(self.solver.num_vars()) / GATES_PER_CONFLICT;
        let assumptions: Vec<_> = wanted.iter().filter_map(|&bit| self.literal(bit)).collect();
        match self.solver.solve_limited(&assumptions) {
            answer if answer == lbool::TRUE => Answer::Satisfiable,
            answer if answer == lbool::FALSE => Answer::Unsatisfiable,
            _ => Answer::OutOfConflicts,
        }
    }

    /// The value of every bit of the circuit in the last solution. Open inputs and later gates are 0.
    pub fn model(&self, circuit: &Circuit) -> impl Fn(Bit) -> bool + use<> {
        let read = |values: &[bool], bit: Bit| {
            values.get(bit.gate()).is_some_and(|&value| value != bit.is_negated())
        };
        let mut values = Vec::with_capacity(circuit.gates.len());
        for (at, gate) in circuit.gates.iter().enumerate() {
            let literal = self.literals.get(at).copied().flatten();
            values.push(match *gate {
                Gate::False => false,
                Gate::Input => literal.is_some_and(|it| self.solver.value_lit(it) == lbool::TRUE),
                Gate::And(a, b) => read(&values, a) && read(&values, b),
                Gate::Select(c, yes, no) => read(&values, if read(&values, c) { yes } else { no }),
            });
        }
        move |bit| read(&values, bit)
    }

    fn literal(&self, bit: Bit) -> Option<Lit> {
        self.literals[bit.gate()].map(|literal| if bit.is_negated() { !literal } else { literal })
    }

    /// Adds the clauses of each gate below these bits (the Tseitin encoding).
    fn load(&mut self, circuit: &Circuit, roots: &[Bit]) {
        self.literals.resize(circuit.gates.len(), None);
        let (mut pending, mut new) = (roots.to_vec(), Vec::new());
        while let Some(bit) = pending.pop() {
            if self.literals[bit.gate()].is_none() {
                self.literals[bit.gate()] = Some(Lit::new(self.solver.new_var_default(), true));
                new.push(if bit.is_negated() { !bit } else { bit });
                match circuit.gates[bit.gate()] {
                    Gate::False | Gate::Input => {}
                    Gate::And(a, b) => pending.extend([a, b]),
                    Gate::Select(condition, yes, no) => pending.extend([condition, yes, no]),
                }
            }
        }
        for out in new {
            let clauses: &[&[Bit]] = match circuit.gates[out.gate()] {
                Gate::Input => &[],
                Gate::False => &[&[!out]],
                Gate::And(a, b) => &[&[!out, a], &[!out, b], &[out, !a, !b]],
                Gate::Select(c, yes, no) => {
                    &[&[!c, !yes, out], &[!c, yes, !out], &[c, !no, out], &[c, no, !out]]
                }
            };
            clauses.iter().for_each(|clause| self.add(clause));
        }
    }

    fn add(&mut self, bits: &[Bit]) {
        let mut clause = std::mem::take(&mut self.clause);
        clause.clear();
        clause.extend(bits.iter().map(|&bit| self.literal(bit).expect("its gate is loaded")));
        self.solver.add_clause_reuse(&mut clause);
        self.clause = clause;
    }
}
