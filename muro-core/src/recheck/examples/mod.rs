//! Closed examples, evaluated incrementally.
//!
//! Most evidence in real books is `{call ≡ value : T} := refl`, and most of that call does not
//! depend on the changed node. So each example is run once with every call recorded. Under a
//! mutant, a call is run again only if it ran the arm that holds the change, or if a call that it
//! made now gives another result.
//!
//! There is an answer only if both sides come out as plain data, in far fewer steps than the kernel
//! has. It is the kernel's answer, unless that spends its fuel on an argument that neither side needs.
//! A recorded call is charged the steps that it took, so the record saves time and changes nothing else.

mod calls;
mod code;
mod code_values;
mod compile;
mod evaluate;
mod instruction;
mod reach;
mod strategy;
mod values;

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use self::calls::Calls;
use self::code::Code;
use self::code_values::CodeValues;
use self::evaluate::Evaluator;
use self::values::{Store, Value};
use super::Variant;
use crate::Arena;
use crate::book::EntryId;
use crate::kernel::Checked;
use crate::kernel::term::{Form, Term};
use crate::primitive::Prim;

/// Examples that take the kernel fewer steps than this, all together, are left to it.
const WORTH_STEPS: i64 = 150;
/// All is forgotten once the store holds this many bytes.
const MOST_BYTES: usize = 16 << 20;

/// What one thread has recorded of one book.
#[derive(Default)]
pub(super) struct Examples {
    code: Code,
    store: Store,
    calls: Calls,
    stack: Vec<Value>,
    callees: Vec<u32>,
    text: Arena,
    code_values: OnceCell<CodeValues>,
    /// Each example that has been run; none if it is left to the kernel.
    recorded: FxHashMap<EntryId, Option<Example>>,
}

#[derive(Clone, Copy)]
struct Example {
    /// The calls that give its two sides.
    sides: [u32; 2],
    /// Past this, evaluating arguments at once is doing far more than the kernel would.
    most_steps: u64,
    entry: EntryId,
}

/// What the examples show of a change.
#[derive(Default)]
pub(super) struct Decided {
    /// Those that are false.
    pub refuted: Vec<EntryId>,
    /// Whether some call gives other data than it did, so that the change is no equivalent one.
    pub differs: bool,
}

/// The two sides of an entry that is an equation, proved by `refl`.
fn sides_of<'a>(checked: &Checked<'a>, entry: EntryId) -> Option<&'a [Term<'a>]> {
    let (ty, body) = (checked.program.item(entry).ty, &checked.program.bodies[entry.0 as usize]);
    let is_example = ty.form == Form::Equation && body.term.form == Form::Prim(Prim::Refl);
    (is_example && !body.unfolds).then(|| &ty.parts[1..])
}

impl Examples {
    /// Takes out of `entries` the examples that it can decide.
    pub fn decide(
        &mut self,
        checked: &Checked,
        variant: &Variant,
        entries: &mut Vec<EntryId>,
        is_well_formed: &dyn Fn(EntryId) -> bool,
    ) -> Decided {
        let is_example = |entry: &EntryId| sides_of(checked, *entry).is_some();
        let steps = entries.iter().filter(|it| is_example(it)).map(|&it| checked.steps_of(it));
        let old = &checked.program.bodies[variant.definition.0 as usize];
        if steps.sum::<i64>() < WORTH_STEPS || old.arity != variant.body.arity {
            return Decided::default();
        }
        if self.store.bytes() + self.calls.bytes() > MOST_BYTES {
            *self = Self::default();
        }
        let recorded = |&entry: &EntryId| self.record(checked, entry);
        let examples: Vec<_> = entries.iter().map(recorded).collect();

        let patch = self.code.patch(&checked.program, &mut self.store, variant);
        self.calls.begin_change(patch.changed);
        let (mut examples, mut refuted) = (examples.into_iter(), Vec::new());
        let new_body = Some(variant.body.inner);
        entries.retain(|&entry| {
            let example = examples.next().flatten().filter(|_| is_well_formed(entry));
            let holds = example.and_then(|example| self.holds(checked, example, new_body));
            refuted.extend((holds == Some(false)).then_some(entry));
            holds.is_none()
        });
        self.calls.end_change();
        self.store.forget_closures();
        self.code.restore(patch);
        Decided { refuted, differs: self.calls.differs }
    }

    /// Runs an example in the unchanged book, unless that has been done.
    fn record(&mut self, checked: &Checked, entry: EntryId) -> Option<Example> {
        let terms = sides_of(checked, entry)?;
        if let Some(&known) = self.recorded.get(&entry) {
            return known;
        }
        self.calls.reserve();
        let [left, right] =
            [0, 1].map(|at| self.code.closed(&checked.program, &mut self.store, &terms[at]));
        // The kernel takes several steps for each of ours, and must not run out where we answer.
        let bound = checked.fuel().steps() as u64 / 32;
        let allowance = |steps: u64| (8 * steps + 2000).min(bound);
        let most_steps = allowance(checked.steps_of(entry) as u64);
        let mut evaluator = Evaluator::new(self, &checked.program, most_steps);
        let sides = evaluator.record(left).and_then(|left| Some([left, evaluator.record(right)?]));
        let most_steps = allowance(evaluator.steps());
        let example = sides.map(|sides| Example { sides, most_steps, entry });
        let example = example.filter(|&example| self.holds(checked, example, None) == Some(true));
        self.recorded.insert(entry, example);
        example
    }

    fn holds(
        &mut self,
        checked: &Checked,
        example: Example,
        new_body: Option<&Term>,
    ) -> Option<bool> {
        let program = &checked.program;
        let mut evaluator = Evaluator::new(self, program, example.most_steps);
        let [left, right] = example.sides.map(|side| evaluator.outcome(side));
        let is_exhausted = evaluator.is_exhausted();
        // The kernel first compares the arguments of two calls of one definition. If code that we
        // have not run makes a function, that may never end.
        let may_not_end = left.ran.shares(&right.ran, &self.code.leaves_code) && {
            let code_values = self.code_values.get_or_init(|| CodeValues::new(program));
            let mut terms = sides_of(checked, example.entry)?.iter().chain(new_body);
            terms.any(|term| code_values.may_arise_in(program, term))
        };
        let is_certain = !is_exhausted && !may_not_end;
        (is_certain && left.value.is_plain() && right.value.is_plain())
            .then_some(left.value == right.value)
    }
}
