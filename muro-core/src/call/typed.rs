//! A plain value together with its type in the book, and the parts of such a value.

use super::names::rust_type;
use super::shape::{Layout, Role, Shape, visible};
use super::value::spread;
use super::{CallError, Caller, Value};

/// A value on its way into a Rust type.
#[derive(Clone)]
pub struct Decoder<'a> {
    pub(super) value: Value,
    /// A trace's value has no book.
    caller: Option<&'a Caller<'a>>,
    shape: Shape,
    /// Whether Rust must hold all of it: a set then takes only a list in ascending order.
    pub(super) lossless: bool,
    /// Whether an enum's variant has been matched with this constructor, so that its fields remain.
    pub(super) is_variant: bool,
}

/// A part of a value, with its place there.
pub(super) struct Part<'a> {
    pub place: Place,
    pub decoder: Decoder<'a>,
}

/// The field in which a part stands, if any.
#[derive(Default)]
pub(super) struct Place(pub Option<Field>);

pub(super) struct Field {
    pub name: String,
    pub at: usize,
    pub constructor: Option<String>,
}

impl Place {
    pub fn blame(self, error: CallError) -> CallError {
        let Some(Field { name, at, constructor }) = self.0 else { return error };
        error.in_field(&name, at, constructor.as_deref())
    }
}

impl<'a> From<Decoder<'a>> for Part<'a> {
    fn from(decoder: Decoder<'a>) -> Self {
        Self { place: Place::default(), decoder }
    }
}

impl<'a> Decoder<'a> {
    pub(super) fn untyped(value: Value) -> Self {
        Self { value, caller: None, shape: Shape::Opaque, lossless: false, is_variant: false }
    }

    pub(super) fn new(caller: &'a Caller<'a>, shape: &Shape, value: Value) -> Self {
        Self { caller: Some(caller), shape: shape.clone(), ..Self::untyped(value) }
    }

    pub(super) fn lossless(self) -> Self {
        Self { lossless: true, ..self }
    }

    pub(super) fn into_value(self) -> Value {
        self.value
    }

    pub(super) fn part(&self, value: Value, shape: Shape) -> Self {
        Self { value, shape, is_variant: false, ..*self }
    }

    pub(super) fn has_type(&self) -> bool {
        self.caller.is_some()
    }

    pub(super) fn has_shape(&self, shape: &Shape) -> bool {
        self.shape == *shape
    }

    fn layout(&self) -> Option<(&'a Layout, &[Shape])> {
        let Shape::Data(id, parameters) = &self.shape else { return None };
        Some((self.caller?.layout(*id), parameters))
    }

    /// The type of what an option or a list holds.
    fn held(&self) -> Shape {
        if let Shape::Opt(payload) = &self.shape {
            return (**payload).clone();
        }
        let first_field = self.layout().and_then(|(layout, parameters)| {
            let (_, shape) = layout.constructors.iter().find_map(|it| visible(&it.slots).next())?;
            Some(shape.with(parameters))
        });
        first_field.unwrap_or(Shape::Opaque)
    }

    pub(super) fn payload(&self, value: &Value) -> Self {
        self.part(value.clone(), self.held())
    }

    pub(super) fn elements(&self) -> Option<Vec<Self>> {
        if self.has_type() && matches!(self.value, Value::Tuple(_)) {
            return None;
        }
        let shape = self.held();
        Some(self.value.elements()?.iter().map(|it| self.part(it.clone(), shape.clone())).collect())
    }

    /// The parts of a tuple, as just `count` of them.
    pub(super) fn components(&self, count: usize) -> Option<Vec<Self>> {
        let Value::Tuple(parts) = &self.value else { return None };
        let (mut front, mut parts) = (&self.shape, spread(parts, count)?.into_owned());
        let mut components = Vec::new();
        while let Some(value) = parts.pop() {
            let shape = match front {
                Shape::Pair(halves) if !parts.is_empty() => {
                    front = &halves[0];
                    &halves[1]
                }
                _ => front,
            };
            components.push(self.part(value, shape.clone()));
        }
        components.reverse();
        Some(components)
    }

    /// The value as a constructor with its fields, though it be a Boolean, an option or a list.
    pub(super) fn as_constructor(&self) -> Option<Self> {
        let layout = self.layout().map(|(layout, _)| layout);
        let declared = |fields: Vec<Value>| {
            let mut constructors = layout?.constructors.iter();
            let found = constructors.find(|it| visible(&it.slots).count() == fields.len())?;
            Some(Value::Constructor(found.name.clone(), fields))
        };
        let value = match &self.value {
            Value::Constructor(..) => self.value.clone(),
            Value::String(name) => Value::Constructor(name.clone(), Vec::new()),
            Value::Bool(holds) => Value::Constructor(holds.to_string(), Vec::new()),
            Value::Option(payload) => {
                let name = if payload.is_some() { "some" } else { "none" };
                let fields = Vec::from_iter(payload.as_deref().cloned());
                declared(fields.clone()).unwrap_or(Value::Constructor(name.into(), fields))
            }
            Value::List(elements) if matches!(layout?.role, Role::List { .. }) => {
                let cell = |(first, rest): (&Value, &[Value])| {
                    vec![first.clone(), Value::List(rest.into())]
                };
                declared(elements.split_first().map(cell).unwrap_or_default())?
            }
            _ => return None,
        };
        Some(Self { is_variant: true, ..self.part(value, self.shape.clone()) })
    }

    /// The fields of a record, of a chosen variant, or of a type's only constructor.
    pub(super) fn fields(&self) -> Option<Vec<Part<'a>>> {
        let field = |at, name: &str, constructor: Option<&String>, value: &Value, shape| Part {
            place: Place(Some(Field { name: name.into(), at, constructor: constructor.cloned() })),
            decoder: self.part(value.clone(), shape),
        };
        match (&self.value, self.layout()) {
            (Value::Record(fields), _) => Some(Vec::from_iter(
                fields
                    .iter()
                    .enumerate()
                    .map(|(at, (name, value))| field(at, name, None, value, Shape::Opaque)),
            )),
            (Value::Constructor(name, values), Some((layout, parameters)))
                if self.is_variant || layout.constructors.len() == 1 =>
            {
                let slots = &layout.constructors.iter().find(|it| it.name == *name)?.slots;
                Some(Vec::from_iter(visible(slots).zip(values).enumerate().map(
                    |(at, ((slot, shape), value))| {
                        field(at, slot, Some(name), value, shape.with(parameters))
                    },
                )))
            }
            (Value::Constructor(name, values), None) if self.is_variant => Some(Vec::from_iter(
                values
                    .iter()
                    .enumerate()
                    .map(|(at, value)| field(at, "_", Some(name), value, self.held())),
            )),
            _ => None,
        }
    }

    /// The one field of a constructor that only wraps it.
    pub(super) fn wrapped(&self) -> Option<Part<'a>> {
        let mut fields = self.fields().filter(|_| matches!(self.value, Value::Constructor(..)))?;
        fields.pop().filter(|_| fields.is_empty())
    }

    /// What a variant with one payload holds: the one field, or else all of them.
    pub(super) fn into_payload(self) -> Part<'a> {
        self.wrapped().unwrap_or_else(|| self.into())
    }

    /// Says that the Rust type `rust` is not of this value's kind.
    pub(super) fn mismatch(&self, rust: &str, detail: &str) -> CallError {
        let wanted = format!("the Rust type `{}`{detail}", rust_type(rust));
        let error = CallError::expected(wanted, &self.value);
        match self.caller.filter(|_| self.shape != Shape::Opaque) {
            Some(caller) => {
                error.map(|cause| format!("{cause} of the type `{}`", self.shape.shown(caller)))
            }
            None => error,
        }
    }
}
