//! Which terms may pass code on as a value. Only a comparison of such values can go on for ever.

use crate::book::EntryId;
use crate::kernel::program::Program;
use crate::kernel::term::{Form, Term};
use crate::primitive::Rule;
use crate::stack::deep;

/// For each entry, whether it or one that it names may make a function, a stream, a Π or a stuck term.
pub(super) struct CodeValues(Vec<bool>);

impl CodeValues {
    pub fn new(program: &Program) -> Self {
        let none = Self(vec![false; program.bodies.len()]);
        let makes_one =
            |id: &EntryId| none.may_arise_in(program, program.bodies[id.0 as usize].inner);
        Self(program.graph.leads_to_any(program.book.ids().filter(makes_one).collect()))
    }

    pub fn may_arise_in(&self, program: &Program, term: &Term) -> bool {
        let within = |part: &Term| deep(|| self.may_arise_in(program, part));
        let (head, arguments) = term.spine();
        let in_head = match head.form {
            Form::Lambda | Form::Pi | Form::Nu | Form::Unfold { .. } | Form::Axiom(_) => true,
            Form::Definition(id) => {
                let at = id.0 as usize;
                self.0[at] || arguments.len() < program.bodies[at].arity as usize
            }
            Form::Match(_) => within(head.scrutinee()) || head.arm_bodies().iter().any(within),
            // A fold only calls its step.
            Form::Prim(prim) if matches!(prim.rule(), Rule::Fold(_)) => {
                let [_, total, step, octets] = head.parts else { return true };
                let in_step = match step.form {
                    Form::Definition(id) => self.0[id.0 as usize],
                    _ => within(step.inside(Form::Lambda)),
                };
                in_step || within(total) || within(octets)
            }
            _ => head.parts.iter().any(within),
        };
        in_head || arguments.iter().any(within)
    }
}
