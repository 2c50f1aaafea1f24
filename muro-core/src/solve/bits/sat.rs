//! Asking the SAT solver whether bits can all be set.

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, lbool};

use super::circuit::Gate;
use super::{Bit, Circuit};

/// What it costs to give the solver a gate, in gates built.
const WORK_PER_GATE: u64 = 16;
/// What a conflict costs, and how many gates in the solver add one to that.
const WORK_PER_CONFLICT: u64 = 100;
const GATES_PER_WORK: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Satisfiable,
    Unsatisfiable,
    OverBudget,
}

/// Charges for conflicts, each of which teaches one clause.
#[derive(Default)]
struct Meter {
    spent: u64,
    limit: u64,
    price: u64,
}

impl Callbacks for Meter {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        if kind == ClauseKind::Learnt {
            self.spent += self.price;
        }
    }

    fn stop(&self) -> bool {
        self.spent > self.limit
    }
}

/// Answers questions about one growing circuit. It is given only the gates that they depend on.
#[derive(Default)]
pub struct Sat {
    solver: Solver<Meter>,
    literals: Vec<Option<Lit>>,
    clause: Vec<Lit>,
}

impl Sat {
    /// Adds its work to that of the circuit, and stops once that passes the budget.
    pub fn solve(&mut self, circuit: &mut Circuit, wanted: &[Bit], budget: u64) -> Answer {
        let new = self.new_gates(circuit, wanted);
        let spent = circuit.work + WORK_PER_GATE * new.len() as u64;
        if spent > budget {
            circuit.work = circuit.work.max(budget + 1);
            return Answer::OverBudget;
        }
        self.load(circuit, &new);
        let price = WORK_PER_CONFLICT + u64::from(self.solver.num_vars()) / GATES_PER_WORK;
        *self.solver.cb_mut() = Meter { spent, limit: budget, price };
        let assumptions: Vec<_> = wanted.iter().map(|&bit| self.literal(bit)).collect();
        let answer = self.solver.solve_limited(&assumptions);
        circuit.work = self.solver.cb().spent + price;
        match answer {
            _ if answer == lbool::TRUE => Answer::Satisfiable,
            _ if answer == lbool::FALSE => Answer::Unsatisfiable,
            _ => Answer::OverBudget,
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

    fn literal(&self, bit: Bit) -> Lit {
        let literal = self.literals[bit.gate()].expect("its gate is loaded");
        if bit.is_negated() { !literal } else { literal }
    }

    /// The outputs of the gates below some bits that the solver does not have yet.
    fn new_gates(&mut self, circuit: &Circuit, roots: &[Bit]) -> Vec<Bit> {
        self.literals.resize(circuit.gates.len(), None);
        let mut seen: Vec<_> = self.literals.iter().map(Option::is_some).collect();
        let (mut pending, mut new) = (roots.to_vec(), Vec::new());
        while let Some(bit) = pending.pop() {
            if !std::mem::replace(&mut seen[bit.gate()], true) {
                new.push(if bit.is_negated() { !bit } else { bit });
                match circuit.gates[bit.gate()] {
                    Gate::False | Gate::Input => {}
                    Gate::And(a, b) => pending.extend([a, b]),
                    Gate::Select(condition, yes, no) => pending.extend([condition, yes, no]),
                }
            }
        }
        new
    }

    /// Adds a variable and clauses for each gate (the Tseitin encoding).
    fn load(&mut self, circuit: &Circuit, outputs: &[Bit]) {
        for out in outputs {
            self.literals[out.gate()] = Some(Lit::new(self.solver.new_var_default(), true));
        }
        for &out in outputs {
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
        clause.extend(bits.iter().map(|&bit| self.literal(bit)));
        self.solver.add_clause_reuse(&mut clause);
        self.clause = clause;
    }
}
