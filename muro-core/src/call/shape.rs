//! What a type says of its plain values. Indices and erased fields are left out.

use super::Caller;
use crate::book::EntryId;
use crate::kernel::machine::{Machine, Thunk, Value};
use crate::kernel::term::Form;
use crate::kernel::{Quantity, Reduced};
use crate::primitive::Prim;

/// How deep a type is read, and what one node costs, so that a type that doubles stays small.
const MOST_LEVELS: usize = 200;
const STEPS_PER_NODE: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Shape {
    /// A type that a keyword names.
    Base(Prim),
    Opt(Box<Shape>),
    Pair(Box<[Shape; 2]>),
    /// A data type, with its parameters.
    Data(EntryId, Vec<Shape>),
    /// A parameter of the data type in which this is a field.
    Parameter(usize),
    /// A function, a stream, a proof, or a type that depends on a value.
    Opaque,
}

/// A field of a constructor, or a parameter of a function.
#[derive(Clone, Debug)]
pub(super) struct Slot {
    pub name: String,
    /// None if it is erased.
    pub shape: Option<Shape>,
}

/// The constructors of a data type.
pub(super) struct Layout {
    pub constructors: Vec<Constructor>,
    pub role: Role,
}

pub(super) struct Constructor {
    pub name: String,
    pub slots: Vec<Slot>,
}

/// What a data type stands for in Rust.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Bool,
    Option,
    /// The constructor at `cell` has an element and the rest; the other has no field.
    List {
        cell: usize,
    },
    Other,
}

impl Shape {
    /// The variables below the level `parameters` are those of a data type.
    pub fn of<'a>(machine: &mut Machine<'a>, ty: &'a Thunk<'a>, parameters: usize) -> Self {
        Self::read(machine, ty, parameters, MOST_LEVELS).unwrap_or(Self::Opaque)
    }

    /// The type of a field, once its data type has these parameters.
    pub fn with(&self, parameters: &[Self]) -> Self {
        match self {
            Self::Parameter(at) => parameters[*at].clone(),
            Self::Opt(payload) => Self::Opt(Box::new(payload.with(parameters))),
            Self::Pair(halves) => {
                Self::Pair(Box::new(halves.each_ref().map(|half| half.with(parameters))))
            }
            Self::Data(id, own) => {
                Self::Data(*id, own.iter().map(|it| it.with(parameters)).collect())
            }
            Self::Base(_) | Self::Opaque => self.clone(),
        }
    }

    /// The type of a tuple of these.
    pub fn product(parts: Vec<Self>) -> Self {
        let pair = |front, last| Self::Pair(Box::new([front, last]));
        parts.into_iter().reduce(pair).unwrap_or(Self::Base(Prim::Unit))
    }

    /// Whether it is, or is made from, a type that has no plain values.
    pub fn is_opaque(&self) -> bool {
        match self {
            Self::Opaque | Self::Base(Prim::Type | Prim::F32) => true,
            Self::Base(_) | Self::Parameter(_) => false,
            Self::Opt(payload) => payload.is_opaque(),
            Self::Pair(halves) => halves.iter().any(Self::is_opaque),
            Self::Data(_, parameters) => parameters.iter().any(Self::is_opaque),
        }
    }

    /// The type as it is written, but for its indices.
    pub fn shown(&self, caller: &Caller) -> String {
        let operand = |shape: &Self| match shape.shown(caller) {
            text if text.contains(' ') => format!("({text})"),
            text => text,
        };
        match self {
            Self::Base(prim) => prim.keyword().into(),
            Self::Opt(payload) => format!("Opt {}", operand(payload)),
            Self::Pair(halves) => format!("{} × {}", halves[0].shown(caller), operand(&halves[1])),
            Self::Data(id, parameters) => (parameters.iter().map(operand))
                .fold(caller.checked.program.name(*id).into(), |text, it| format!("{text} {it}")),
            Self::Parameter(_) | Self::Opaque => "_".into(),
        }
    }

    fn read<'a>(
        machine: &mut Machine<'a>,
        ty: &'a Thunk<'a>,
        parameters: usize,
        levels: usize,
    ) -> Reduced<Self> {
        let Some(levels) = levels.checked_sub(1) else { return Ok(Self::Opaque) };
        machine.spend(STEPS_PER_NODE)?;
        let (head, program) = (*machine.force(ty)?, machine.program);
        let mut part = |ty| Self::read(machine, ty, parameters, levels);
        Ok(match head {
            Value::Node(Form::Prim(Prim::Opt), &[payload]) => Self::Opt(Box::new(part(payload)?)),
            Value::Node(Form::Prim(prim), []) => Self::Base(prim),
            Value::Node(Form::Product, &[first, second]) => {
                Self::Pair(Box::new([part(first)?, part(second)?]))
            }
            Value::Node(Form::Data(id), arguments)
                if arguments.len() == program.data(id).arity() =>
            {
                let arguments = &arguments[..program.data(id).parameters];
                Self::Data(id, arguments.iter().copied().map(part).collect::<Reduced<_>>()?)
            }
            Value::Variable(level) if (level as usize) < parameters => {
                Self::Parameter(level as usize)
            }
            _ => Self::Opaque,
        })
    }
}

/// The domains of a function type, and what is left after them.
pub(super) fn slots<'a>(
    machine: &mut Machine<'a>,
    mut ty: &'a Thunk<'a>,
    parameters: usize,
) -> (Vec<Slot>, &'a Thunk<'a>) {
    let mut slots = Vec::new();
    while let Ok(&Value::Closure(pi, env)) = machine.force(ty)
        && pi.form == Form::Pi
    {
        let domain = machine.delay(&pi.parts[0], env);
        let shape =
            (pi.quantity() != Quantity::Erased).then(|| Shape::of(machine, domain, parameters));
        slots.push(Slot { name: pi.binder().name.to_owned(), shape });
        ty = machine.delay(&pi.parts[1], machine.bind(env, machine.variable(parameters)));
    }
    (slots, ty)
}

/// The slots that take a value, each with its name.
pub(super) fn visible(slots: &[Slot]) -> impl Iterator<Item = (&str, &Shape)> {
    slots.iter().filter_map(|slot| Some((&*slot.name, slot.shape.as_ref()?)))
}

impl Layout {
    pub fn of(machine: &mut Machine, id: EntryId) -> Self {
        let data = machine.program.data(id);
        let env = machine.extend(None, machine.variables(0, data.parameters));
        let constructors = data.constructors.iter().map(|written| Constructor {
            name: written.name.to_owned(),
            slots: slots(machine, machine.delay(written.ty, env), data.parameters).0,
        });
        let constructors: Vec<_> = constructors.collect();
        let itself = Shape::Data(id, (0..data.parameters).map(Shape::Parameter).collect());
        Self { role: role(&constructors, &itself), constructors }
    }
}

fn role(constructors: &[Constructor], itself: &Shape) -> Role {
    let [first, second] = constructors else { return Role::Other };
    let fields = |of: &'_ Constructor| {
        visible(&of.slots).map(|(_, shape)| shape == itself).collect::<Vec<_>>()
    };
    let in_order = |bare: &Constructor, other: &Constructor, cell| match (
        &*bare.name,
        &*other.name,
        &fields(other)[..],
    ) {
        _ if !fields(bare).is_empty() => None,
        ("true", "false", []) => Some(Role::Bool),
        ("nothing", "just", [_]) | ("none", "some", [_]) => Some(Role::Option),
        (_, _, [false, true]) => Some(Role::List { cell }),
        _ => None,
    };
    in_order(first, second, 1).or_else(|| in_order(second, first, 0)).unwrap_or(Role::Other)
}
