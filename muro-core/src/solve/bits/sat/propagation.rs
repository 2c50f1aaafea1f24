//! Setting the bits that the gates and the learnt clauses force.

use std::mem;

use super::{Bit, Gate, Reason, Solver};

/// `Solver::conflict` has its bits.
pub(super) struct Conflict;

type Propagated = Result<(), Conflict>;

impl Solver<'_> {
    pub(super) fn propagate(&mut self) -> Propagated {
        let first = self.propagated;
        while let Some(&bit) = self.trail.get(self.propagated) {
            self.propagated += 1;
            self.load(bit.gate());
            self.examine(bit.gate())?;
            let mut link = self.variables[bit.gate()].users;
            while link != 0 {
                let (user, next) = self.users[link as usize];
                self.examine(user as usize)?;
                link = next;
            }
            self.examine_clauses(!bit)?;
        }
        for at in first..self.propagated {
            self.enqueue(self.trail[at].gate());
        }
        Ok(())
    }

    /// From now on the gate is examined whenever an operand gets a value.
    fn load(&mut self, gate: usize) {
        if mem::replace(&mut self.variables[gate].is_loaded, true) {
            return;
        }
        let operands: &[Bit] = match self.circuit.gates[gate] {
            Gate::False | Gate::Input => &[],
            Gate::And(a, b) => &[a, b],
            Gate::Select(condition, yes, no) => &[condition, yes, no],
        };
        for operand in operands {
            let first = &mut self.variables[operand.gate()].users;
            let next = mem::replace(first, self.users.len() as u32);
            self.users.push((gate as u32, next));
        }
    }

    /// Sets a bit that must be set because two others are clear.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn require(&mut self, bit: Bit, clear: [Bit; 2]) -> Propagated {
        if self.is(!bit) {
            self.conflict.extend_from_slice(&[bit, clear[0], clear[1]]);
            return Err(Conflict);
        }
        if !self.is(bit) {
            self.set(bit, Reason::Gate(clear));
        }
        Ok(())
    }

    /// Passes a value between two bits that are equal because a third is clear.
    #[cfg_attr(optimised, inline(always))]
    fn equate(&mut self, a: Bit, b: Bit, clear: Bit) -> Propagated {
        let (from, to) = if self.has_value(b) { (b, a) } else { (a, b) };
        let flip = self.is(!from);
        if !flip && !self.is(from) {
            return Ok(());
        }
        self.require(to.negated_if(flip), [!from.negated_if(flip), clear])
    }

    fn examine(&mut self, gate: usize) -> Propagated {
        self.steps += 1;
        let (out, none) = (Bit::of(gate), Bit::FALSE);
        match self.circuit.gates[gate] {
            Gate::And(a, _) if self.is(!a) => self.require(!out, [a, none]),
            Gate::And(_, b) if self.is(!b) => self.require(!out, [b, none]),
            Gate::And(a, b) if self.is(out) => {
                self.require(a, [!out, none])?;
                self.require(b, [!out, none])
            }
            Gate::And(a, b) if self.is(a) => self.equate(out, b, !a),
            Gate::And(a, b) if self.is(b) => self.equate(out, a, !b),
            Gate::Select(c, yes, _) if self.is(c) => self.equate(out, yes, !c),
            Gate::Select(c, _, no) if self.is(!c) => self.equate(out, no, c),
            Gate::Select(c, yes, no) => {
                self.examine_arms(c, out, yes, no)?;
                self.examine_arms(c, !out, !yes, !no)
            }
            _ => Ok(()),
        }
    }

    /// For a selection whose condition has no value yet.
    #[cfg_attr(optimised, inline(always))]
    fn examine_arms(&mut self, condition: Bit, out: Bit, yes: Bit, no: Bit) -> Propagated {
        if self.is(yes) && self.is(no) {
            self.require(out, [!yes, !no])
        } else if self.is(out) && self.is(!yes) {
            self.require(!condition, [!out, yes])
        } else if self.is(out) && self.is(!no) {
            self.require(condition, [!out, no])
        } else {
            Ok(())
        }
    }

    /// Has each clause that watches a bit, which is now clear, watch another or set its last one.
    fn examine_clauses(&mut self, clear: Bit) -> Propagated {
        let (mut at, mut result) = (mem::take(&mut self.watches[clear.index()]), Ok(()));
        while at != 0 {
            let clause = &mut self.clauses[at as usize];
            let bits = &mut self.bits[clause.start as usize..clause.end as usize];
            if bits[0] == clear {
                bits.swap(0, 1);
                clause.next.swap(0, 1);
            }
            let (first, mut is_forced) = (bits[0], false);
            self.steps += 1;
            // After a conflict, the remaining clauses are only put back into the list.
            if result.is_ok() && !self.is_set[first.index()] {
                self.steps += bits.len() as u64 / 16;
                match bits[2..].iter().position(|&bit| !self.is_set[(!bit).index()]) {
                    Some(other) => bits.swap(1, 2 + other),
                    None => is_forced = true,
                }
            }
            let watchers = mem::replace(&mut self.watches[bits[1].index()], at);
            let next = mem::replace(&mut clause.next[1], watchers);
            if is_forced && self.is_set[(!first).index()] {
                self.conflict.extend_from_slice(bits);
                result = Err(Conflict);
            } else if is_forced {
                self.set(first, Reason::Clause(at));
            }
            at = next;
        }
        result
    }
}
