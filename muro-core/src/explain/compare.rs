//! What values show when they are laid side by side. Failing to convert shows nothing.

use std::hash::{Hash, Hasher};
use std::ptr;

use crate::kernel::Reduced;
use crate::kernel::machine::{Machine, Thunk, Thunks, Value};
use crate::kernel::term::Form;
use crate::primitive::Prim;

/// Whether values with this head differ from all values of their type with another.
fn is_constructor(form: Form) -> bool {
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
pub(super) fn clash<'a>(
    machine: &mut Machine<'a>,
    left: &'a Thunk<'a>,
    right: &'a Thunk<'a>,
) -> Reduced<bool> {
    Unknowns::default().clashes(machine, left, right)
}

/// The same for two terms that are each evaluated by a machine of their own.
pub(super) fn clash_between<'a>(
    (first, left): (&mut Machine<'a>, &'a Thunk<'a>),
    (second, right): (&mut Machine<'a>, &'a Thunk<'a>),
) -> Reduced<bool> {
    any_clash(left, right, |left, right| {
        first.spend(1)?;
        let (left, right) = (first.force(left)?, second.force(right)?);
        Ok(heads(first, left, right))
    })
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

/// The constructors and literals of a value, written out so that they outlive its machine.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Outline {
    bytes: Vec<u8>,
    /// Whether it also holds a function, a stream or a stuck term.
    pub has_gaps: bool,
}

impl Outline {
    pub fn of<'a>(machine: &mut Machine<'a>, thunk: &'a Thunk<'a>) -> Reduced<Self> {
        let (mut outline, mut next, mut later) = (Self::default(), Some(thunk), Vec::new());
        while let Some(thunk) = next.take().or_else(|| later.pop()) {
            machine.spend(1)?;
            let value = machine.force(thunk)?;
            match (machine.as_literal(value)?, *value) {
                (Some(literal), _) => {
                    machine.spend(literal.size() / 32)?;
                    (0u8, literal).hash(&mut outline);
                }
                (_, Value::Node(form, fields)) if is_constructor(form) => {
                    (1u8, form).hash(&mut outline);
                    next = fields.first().copied();
                    later.extend(fields.iter().skip(1).rev());
                }
                _ => {
                    outline.has_gaps = true;
                    2u8.hash(&mut outline);
                }
            }
        }
        Ok(outline)
    }
}

/// Keeps every byte, so that equal outlines mean equal values.
impl Hasher for Outline {
    fn write(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        self.bytes.len() as u64
    }
}
