//! Turning a conflict into a clause that rules its cause out.

use std::mem;

use super::{Bit, Clause, Reason, Solver};

/// How much more each conflict counts than the one before.
const BUMP_GROWTH: f64 = 1.05;

impl Solver<'_> {
    /// The clear bits that forced a gate's value, unless it was chosen.
    fn causes(&self, gate: usize) -> Option<&[Bit]> {
        match &self.variables[gate].reason {
            Reason::None => None,
            Reason::Gate(bits) => Some(bits),
            &Reason::Clause(at) => {
                let Clause { start, end, .. } = self.clauses[at as usize];
                Some(&self.bits[start as usize + 1..end as usize])
            }
        }
    }

    /// Learns a clause, goes back to the level at which it forces a bit, and sets that.
    pub(super) fn learn(&mut self) {
        let (mut clause, involved) = self.analyse();
        let level = |bit: &Bit| self.variables[bit.gate()].level;
        let second = (1..clause.len()).max_by_key(|&at| level(&clause[at]));
        self.undo(second.map_or(0, |at| level(&clause[at]) as usize));
        let mut reason = Reason::None;
        if let Some(second) = second {
            clause.swap(1, second);
            let (id, start) = (self.clauses.len() as u32, self.bits.len() as u32);
            let next = [0, 1].map(|at| mem::replace(&mut self.watches[clause[at].index()], id));
            self.bits.extend_from_slice(&clause);
            self.clauses.push(Clause { start, end: self.bits.len() as u32, next });
            reason = Reason::Clause(id);
        }
        self.set(clause[0], reason);
        involved.into_iter().for_each(|gate| self.note_conflict(gate));
        self.bump *= BUMP_GROWTH;
        if self.bump > 1e200 {
            self.variables.iter_mut().for_each(|variable| variable.activity /= self.bump);
            self.bump = 1.0;
        }
    }

    /// Puts their causes for the bits of the conflict until one of the last level is left (the first
    /// unique implication point). Gives the clause, with that bit first, and the gates on the way.
    fn analyse(&mut self) -> (Vec<Bit>, Vec<usize>) {
        let (mut clause, mut involved) = (vec![Bit::FALSE], Vec::new());
        let (level, mut pending, mut at) = (self.levels.len() as u32, 0, self.trail.len());
        let mut causes = mem::take(&mut self.conflict);
        loop {
            for bit in causes.drain(..) {
                self.steps += 1;
                let variable = &mut self.variables[bit.gate()];
                if variable.level > 0 && !mem::replace(&mut variable.is_seen, true) {
                    involved.push(bit.gate());
                    if variable.level == level { pending += 1 } else { clause.push(bit) }
                }
            }
            let is_seen = |bit: &Bit| self.variables[bit.gate()].is_seen;
            at = self.trail[..at].iter().rposition(is_seen).expect("a new bit led to the conflict");
            pending -= 1;
            if pending == 0 {
                break;
            }
            causes.extend_from_slice(self.causes(self.trail[at].gate()).unwrap_or_default());
        }
        self.conflict = causes;
        // A bit whose causes are all in the clause adds nothing to it.
        let is_covered = |bit: &Bit| {
            let variable = &self.variables[bit.gate()];
            variable.is_seen || variable.level == 0
        };
        clause.retain(|&bit| {
            bit == Bit::FALSE || self.causes(bit.gate()).is_none_or(|it| !it.iter().all(is_covered))
        });
        clause[0] = !self.trail[at];
        involved.iter().for_each(|&gate| self.variables[gate].is_seen = false);
        (clause, involved)
    }

    /// Brings the choices about a gate forward.
    fn note_conflict(&mut self, gate: usize) {
        self.variables[gate].activity += self.bump;
        let mut link = self.variables[gate].users;
        while link != 0 {
            let (user, next) = self.users[link as usize];
            if self.variables[user as usize].priority != 0 {
                self.enqueue(user as usize);
            }
            (link, self.steps) = (next, self.steps + 1);
        }
    }
}
