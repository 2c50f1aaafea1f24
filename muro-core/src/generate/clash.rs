//! What values show when they are laid side by side. Failing to convert shows nothing.

use std::ptr;

use crate::kernel::Reduced;
use crate::kernel::machine::{Machine, Thunk, Thunks, Value};
use crate::kernel::term::Form;
use crate::primitive::Prim;

/// Whether values with this head differ from all values of their type with another.
pub(super) fn is_constructor(form: Form) -> bool {
    use Prim::{Refl, Suc, Tt, WFalse, WNone, WSome, WTrue};
    matches!(
        form,
        Form::Constructor(..)
            | Form::Pair
            | Form::Prim(Suc | Tt | Refl | WTrue | WFalse | WSome | WNone)
    )
}

/// The outermost layers of two values.
enum Heads<'a> {
    Clash,
    /// One constructor, with these fields on either side.
    Agree(Thunks<'a>, Thunks<'a>),
    Unknown,
}

fn heads<'a>(machine: &mut Machine<'a>, left: &Value<'a>, right: &Value<'a>) -> Heads<'a> {
    match (*left, *right) {
        (Value::Literal(left), Value::Literal(right)) if left == right => Heads::Agree(&[], &[]),
        (Value::Literal(left), Value::Literal(right)) if left.ty() == right.ty() => Heads::Clash,
        (Value::Node(form, left), Value::Node(other, right))
            if is_constructor(form) && is_constructor(other) =>
        {
            if form == other {
                Heads::Agree(left, right)
            } else {
                Heads::Clash
            }
        }
        (Value::Literal(number), successor) | (successor, Value::Literal(number))
            if number.ty() == Prim::Nat && successor.is(Prim::Suc) =>
        {
            let less = machine.predecessor(left).zip(machine.predecessor(right));
            less.map_or(Heads::Clash, |(left, right)| Heads::Agree(left, right))
        }
        _ => Heads::Unknown,
    }
}

/// Variables of a pattern, with what each must be for the pattern to fit.
#[derive(Default)]
pub(super) struct Unknowns<'a> {
    pub variables: Vec<&'a Thunk<'a>>,
    pub values: Vec<Option<&'a Thunk<'a>>>,
}

impl<'a> Unknowns<'a> {
    /// A new variable, which belongs to no scope.
    pub fn add(&mut self, machine: &Machine<'a>) -> &'a Thunk<'a> {
        let variable = machine.variable(1 << 30);
        self.variables.push(variable);
        self.values.push(None);
        variable
    }

    /// Whether a pattern clashes with a value, whatever its variables are. If not, they are solved
    /// as far as the constructors go.
    pub fn clashes(
        &mut self,
        machine: &mut Machine<'a>,
        pattern: &'a Thunk<'a>,
        value: &'a Thunk<'a>,
    ) -> Reduced<bool> {
        any_clash(pattern, value, |pattern, value| {
            machine.spend(1)?;
            let shape = machine.force(pattern)?;
            let is_shape =
                |variable: &&Thunk<'a>| variable.only_value().is_some_and(|v| ptr::eq(v, shape));
            if let Some(at) = self.variables.iter().position(is_shape) {
                let earlier = *self.values[at].get_or_insert(value);
                if ptr::eq(earlier, value) {
                    return Ok(Heads::Unknown);
                }
                return Ok(Heads::Agree(
                    machine.arena.alloc([earlier]),
                    machine.arena.alloc([value]),
                ));
            }
            let value = machine.force(value)?;
            Ok(heads(machine, shape, value))
        })
    }
}

/// Whether two terms have different constructors or literals in one place.
pub(crate) fn clash<'a>(
    machine: &mut Machine<'a>,
    left: &'a Thunk<'a>,
    right: &'a Thunk<'a>,
) -> Reduced<bool> {
    Unknowns::default().clashes(machine, left, right)
}

fn any_clash<'a>(
    left: &'a Thunk<'a>,
    right: &'a Thunk<'a>,
    mut heads: impl FnMut(&'a Thunk<'a>, &'a Thunk<'a>) -> Reduced<Heads<'a>>,
) -> Reduced<bool> {
    let (mut next, mut later) = (Some((left, right)), Vec::new());
    while let Some((left, right)) = next.take().or_else(|| later.pop()) {
        match heads(left, right)? {
            Heads::Clash => return Ok(true),
            Heads::Agree(left, right) => {
                let mut fields = left.iter().copied().zip(right.iter().copied());
                next = fields.next();
                later.extend(fields.rev());
            }
            Heads::Unknown => {}
        }
    }
    Ok(false)
}
