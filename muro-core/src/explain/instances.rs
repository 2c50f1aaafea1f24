//! Trying a general statement that is not in the book, on the book and on its mutants.

use super::Explainer;
use super::memory::with_arena;
use crate::Arena;
use crate::book::EntryId;
use crate::generate::{Builder, Claim, Input, Plan, Style};
use crate::kernel::machine::Machine;
use crate::kernel::term::{Form, Term};
use crate::mutate::Mutant;
use crate::order::OrderBy;
use crate::syntax::NodeId;

/// How many instances are made, and the styles that they take turns in.
const INSTANCES: u64 = 28;
const STYLES: [Style; 4] = [Style::Typical, Style::Random(3), Style::Typical, Style::Boundary];
/// The steps for one instance. A mutant that needs more is not killed by it.
const STEPS: i64 = 4000;

/// A statement, with instances that are not false of the book.
pub(crate) struct Instances<'s> {
    statement: &'s Term<'s>,
    near: EntryId,
    /// Each with the nodes that it reaches.
    inputs: Vec<(Input, Vec<NodeId>)>,
}

impl Instances<'_> {
    /// Whether any instance runs the code that a mutant changes.
    pub fn reach(&self, mutant: &Mutant) -> bool {
        self.inputs.iter().any(|(_, reach)| reach.binary_search(&mutant.site.id).is_ok())
    }
}

impl Explainer<'_> {
    /// Instances made from the constants around `near`, unless one of them is false.
    pub(crate) fn instances<'s>(
        &'s self,
        arena: &'s Arena,
        statement: &str,
        near: EntryId,
    ) -> Option<Instances<'s>> {
        let mut all =
            Instances { statement: self.read(arena, statement)?, near, inputs: Vec::new() };
        for (seed, &style) in (0..INSTANCES).zip(STYLES.iter().cycle()) {
            let plan = if seed == 0 { Plan::default() } else { Plan::random(style, seed) };
            let ((is_false, input), mut reach) = with_arena(|arena| {
                self.with_trace(|trace| {
                    let machine = self.machine(arena, None).with_trace(trace);
                    (self.try_instance(&all, machine, plan), trace.take())
                })
            });
            if is_false {
                return None;
            }
            reach.order_by(|&node| node);
            let is_new = |input: &Input| all.inputs.iter().all(|(known, _)| known != input);
            let input = input.filter(is_new);
            all.inputs.extend(input.map(|input| (input, reach)));
        }
        Some(all)
    }

    /// Whether the kernel computes one of the instances to be false of a mutant.
    pub(crate) fn is_false_of(&self, instances: &Instances, mutant: &Mutant) -> bool {
        self.with_variant(mutant, |variant| {
            instances.inputs.iter().any(|(input, reach)| {
                reach.binary_search(&mutant.site.id).is_ok()
                    && with_arena(|arena| {
                        let machine = self.machine(arena, Some(variant));
                        self.try_instance(instances, machine, Plan::replay(input)).0
                    })
            })
        })
    }

    /// Whether the instance that a plan gives is false, and its input if it could be computed.
    fn try_instance<'s>(
        &'s self,
        instances: &Instances<'s>,
        mut machine: Machine<'s>,
        plan: Plan,
    ) -> (bool, Option<Input>) {
        machine.refuel(STEPS);
        let claim = Claim::new(Term::leaf(Form::Hole), machine.delay(instances.statement, None));
        let mut builder = Builder::new(machine, &self.generator, instances.near, plan);
        // An instance that misses its hypothesis in the book may meet it under a mutant.
        builder.allows_unmet = true;
        match builder.falsify(claim) {
            Ok(found) => (found.is_some() && !builder.has_unmet, Some(builder.made)),
            Err(_) => (false, None),
        }
    }
}
