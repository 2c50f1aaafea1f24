//! Evaluating formulas, in memory that is reused from one call to the next.

use super::fit::Fitter;
use super::read::Reader;
use super::shape::Shape;
use super::{CallError, Caller, Formula, Value};
use crate::Arena;
use crate::kernel::Fault;
use crate::kernel::machine::{Machine, Thunk, Trace};
use crate::kernel::typing::Typer;
use crate::mutate::Mutant;
use crate::recheck::{Change, Workspace};
use crate::syntax::{Expr, NodeId, parse_term};
use crate::text::counted;

/// The longest equation that is offered as evidence, in bytes.
const LONGEST_CLAIM: usize = 2000;

/// Evaluates calls on one thread, in the book or in one mutant of it.
pub struct Evaluator<'a> {
    caller: &'a Caller<'a>,
    change: Option<Change<'a>>,
    trace: Option<Trace>,
    scratch: Arena,
    steps: u64,
}

impl<'a> Evaluator<'a> {
    /// An evaluator of the book as it is, which records the nodes that its calls reach.
    pub fn original(caller: &'a Caller<'a>) -> Self {
        let trace = Some(Trace::new(caller.checked.book().node_count()));
        Self { caller, change: None, trace, scratch: Arena::new(), steps: 0 }
    }

    /// An evaluator with the mutant in force, unless the changed definition does not check.
    pub fn armed(caller: &'a Caller<'a>, mutant: &'a Mutant<'a>, arena: &'a Arena) -> Option<Self> {
        let (edit, scratch) = ((mutant.site, &mutant.replacement), Arena::new());
        let change =
            Change::new(caller.checked, mutant.def, edit, arena, &mut Workspace::default()).ok()?;
        Some(Self { caller, change: Some(change), trace: None, scratch, steps: 0 })
    }

    /// The value of a formula, given one value for each of its inputs. Each call has full fuel.
    pub fn call(&mut self, formula: &Formula, inputs: &[&Value]) -> Result<Value, CallError> {
        self.call_within(formula, inputs, u64::MAX)
    }

    /// Like [`Self::call`], in no more than so many steps.
    pub(super) fn call_within(
        &mut self,
        formula: &Formula,
        inputs: &[&Value],
        steps: u64,
    ) -> Result<Value, CallError> {
        self.scratch.reset();
        let mut machine = self.caller.machine(&self.scratch);
        if let Some(change) = &self.change {
            machine = machine.with_variant(&change.variant);
        }
        if let Some(trace) = &mut self.trace {
            machine = machine.with_trace(trace);
        }
        let fuel = machine.steps_left().min(steps.try_into().unwrap_or(i64::MAX));
        machine.refuel(fuel);
        let call = self.caller.instance(&machine, formula, inputs)?;
        let value = Reader { caller: self.caller, machine: &mut machine }.value(call, 0);
        self.steps += fuel.abs_diff(machine.steps_left().max(0));
        value
    }

    /// The result that a value stands for, as [`Self::call`] would give it for this formula.
    pub fn as_result(&mut self, formula: &Formula, value: &Value) -> Result<Value, CallError> {
        self.as_type(&formula.result, value)
    }

    pub(super) fn as_type(&mut self, shape: &Shape, value: &Value) -> Result<Value, CallError> {
        self.scratch.reset();
        let (caller, arena) = (self.caller, &self.scratch);
        let term = Fitter::new(caller, arena).fit(shape, value)?;
        let machine = &mut caller.machine(arena);
        let thunk = machine.delay(caller.resolve(arena, &[], term), None);
        Reader { caller, machine }.value(thunk, 0)
    }

    /// The nodes that the calls have reached since this was last asked, sorted. A mutant of any
    /// other node gives those calls the same values.
    pub fn take_reach(&mut self) -> Vec<NodeId> {
        let mut nodes = self.trace.as_mut().map(Trace::take).unwrap_or_default();
        nodes.sort_unstable();
        nodes
    }

    /// The steps that all the calls have taken.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The equation between a call and its value in the book, if the kernel accepts `refl` for it
    /// there and refuses it in the mutant.
    pub fn killing_claim(&self, formula: &Formula, inputs: &[&Value]) -> Option<String> {
        let (caller, arena) = (self.caller, &Arena::new());
        let machine = &mut caller.machine(arena);
        let call = caller.instance(machine, formula, inputs).ok()?;
        let written = machine.reify(call, 0).ok()?;
        let written = machine.named(&written, &mut Vec::new());
        let value = Reader { caller, machine }.value(call, 0).ok()?;
        let value = Fitter::new(caller, arena).fit(&formula.result, &value).ok()?;
        let claim = format!("{{{written:#} ≡ {value:#} : {}}}", formula.result_type()?);
        if claim.len() > LONGEST_CLAIM {
            return None;
        }
        let statement =
            caller.resolve(arena, &[], parse_term(arena, arena.alloc_str(&claim)).ok()?);
        let by_refl = |machine| Typer::new(machine).check_by_refl(statement);
        let mutant = caller.machine(arena).with_variant(&self.change.as_ref()?.variant);
        (by_refl(caller.machine(arena)).is_ok() && by_refl(mutant) == Err(Fault::Type))
            .then_some(claim)
    }
}

impl<'a> Caller<'a> {
    /// A formula with its inputs in place, unevaluated.
    fn instance(
        &'a self,
        machine: &Machine<'a>,
        formula: &'a Formula,
        inputs: &[&Value],
    ) -> Result<&'a Thunk<'a>, CallError> {
        let (arena, wanted) = (machine.arena, formula.inputs().count());
        if inputs.len() != wanted {
            let (wanted, given) = (counted(wanted, "argument"), inputs.len());
            return Err(CallError::Type(format!("it takes {wanted}, not {given}")));
        }
        let terms = Fitter::new(self, arena).all(&formula.inputs, None, inputs.iter().copied())?;
        let delay = |term: Expr<'a>| machine.delay(self.resolve(arena, &[], term), None);
        let thunks = &*arena.alloc_slice_fill_iter(terms.into_iter().map(delay));
        let (variables, arguments) = thunks.split_at(formula.variable_count);
        let scope: Vec<_> = formula.inputs().take(variables.len()).collect();
        // Parsing again costs little beside a call, and frees a formula of any arena.
        let body = parse_term(arena, &formula.text).map_err(super::TextError::from)?;
        let body =
            machine.delay(self.resolve(arena, &scope, body), machine.extend(None, variables));
        Ok(machine.applied(body, arguments))
    }
}
