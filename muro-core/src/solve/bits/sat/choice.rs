//! Making choices that justify the values of gates, and taking them back.

use super::{Bit, Gate, Level, Reason, Solver};

impl Solver<'_> {
    /// The two ways to go on, if a gate has a value that its operands do not yet give it.
    #[cfg_attr(optimised, inline(always))]
    fn options(&self, gate: usize) -> Option<[Bit; 2]> {
        let out = Bit::of(gate);
        match self.circuit.gates[gate] {
            Gate::And(a, b) if self.is(!out) && !self.is(!a) && !self.is(!b) => Some([!a, !b]),
            Gate::Select(c, yes, no) if self.has_value(out) && !self.has_value(c) => {
                let gives_it = |arm: Bit| self.is(arm.negated_if(self.is(!out)));
                (!gives_it(yes) || !gives_it(no)).then_some([c, !c])
            }
            _ => None,
        }
    }

    /// Queues a gate that needs a choice, or brings its priority up to date. Says whether it does.
    pub(super) fn enqueue(&mut self, gate: usize) -> bool {
        let Some([a, b]) = self.options(gate) else { return false };
        let activity = self.variables[a.gate()].activity.max(self.variables[b.gate()].activity);
        // Numbers that are not negative are ordered as their bits are.
        let priority = (activity.to_bits() >> u32::BITS) as u32 + 1;
        if std::mem::replace(&mut self.variables[gate].priority, priority) != priority {
            self.steps += 4;
            self.queue.push((priority, gate as u32));
        }
        true
    }

    /// Makes a choice for the first gate that needs one, and says whether there was any.
    pub(super) fn choose(&mut self) -> bool {
        while let Some((priority, entry)) = self.queue.pop() {
            let gate = entry as usize;
            if self.variables[gate].priority != priority {
                continue;
            }
            self.variables[gate].priority = 0;
            if let Some([a, b]) = self.options(gate) {
                let bit = if self.promise(gate, a) >= self.promise(gate, b) { a } else { b };
                self.levels
                    .push(Level { trail: self.trail.len(), justified: self.justified.len() });
                self.justified.push(entry);
                self.set(bit, Reason::None);
                return true;
            }
            if self.has_value(Bit::of(gate)) {
                self.justified.push(entry);
            }
        }
        false
    }

    /// The better option is the more active, then the one that was set last, and then the one that
    /// gives the gate its value on more samples.
    fn promise(&self, gate: usize, option: Bit) -> (u64, u8, u32) {
        let (variable, mut samples) =
            (&self.variables[option.gate()], self.circuit.samples(option));
        if let Gate::Select(condition, yes, no) = self.circuit.gates[gate] {
            let arm =
                if option == condition { yes } else { no }.negated_if(self.is(!Bit::of(gate)));
            samples = if self.is(arm) { u64::MAX } else { samples & self.circuit.samples(arm) };
        }
        let habit = variable.phase.map_or(1, |phase| 2 * u8::from(phase != option.is_negated()));
        (variable.activity.to_bits(), habit, samples.count_ones())
    }

    /// Keeps only so many choices, with what they force.
    pub(super) fn undo(&mut self, level: usize) {
        let Some(&Level { trail, justified }) = self.levels.get(level) else { return };
        self.levels.truncate(level);
        for bit in self.trail.drain(trail..) {
            self.is_set[bit.index()] = false;
        }
        self.propagated = trail;
        for gate in self.justified.split_off(justified) {
            self.steps += 1;
            if !self.enqueue(gate as usize) && self.has_value(Bit::of(gate as usize)) {
                self.justified.push(gate);
            }
        }
    }
}
