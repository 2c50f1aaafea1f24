//! From a plain value to the term that it stands for at some type.

use std::borrow::Cow;
use std::slice;

use super::shape::{Constructor, Layout, Role, Shape, Slot, visible};
use super::value::spread;
use super::{CallError, Caller, FromValue, Value};
use crate::Arena;
use crate::book::EntryId;
use crate::primitive::{Literal, Prim, Width};
use crate::stack::deep;
use crate::syntax::{Expr, Kind};

type Fitted<T> = Result<T, CallError>;

/// Builds terms in one arena.
#[derive(Clone, Copy)]
pub(super) struct Fitter<'a, 's> {
    caller: &'a Caller<'a>,
    arena: &'a Arena,
    /// The parameters of the data type whose fields are being fitted, and where those were named.
    parameters: Option<(&'s [Shape], &'s Fitter<'a, 's>)>,
}

impl<'a> Fitter<'a, '_> {
    pub fn new(caller: &'a Caller<'a>, arena: &'a Arena) -> Self {
        Self { caller, arena, parameters: None }
    }

    /// A term for each slot, from a value for each that is not erased. An erased one gets `?`.
    pub fn all<'v>(
        &self,
        slots: &[Slot],
        values: impl IntoIterator<Item = &'v Value>,
    ) -> Fitted<Vec<Expr<'a>>> {
        let mut values = values.into_iter();
        let term = |slot: &Slot| match slot
            .shape
            .as_ref()
            .and_then(|shape| Some((shape, values.next()?)))
        {
            None => Ok(Expr::leaf(Kind::Hole)),
            Some((shape, value)) => self.fit(shape, value).map_err(|error| match self.parameters {
                None if slot.name != "_" => error.within(format_args!("`{}`", slot.name)),
                _ => error,
            }),
        };
        slots.iter().map(term).collect()
    }

    pub fn fit(&self, shape: &Shape, value: &Value) -> Fitted<Expr<'a>> {
        let node = |kind, parts: &[Expr<'a>]| Ok(Expr::node(self.arena, kind, parts));
        deep(|| {
            match (shape, value, self.parameters) {
            (Shape::Base(prim), ..) => {
                let term = self.base(*prim, value);
                term.ok_or_else(|| CallError::expected(format_args!("`{}`", prim.keyword()), value))
            }
            (Shape::Opt(_), Value::Option(None), _) => node(Kind::Prim(Prim::WNone), &[]),
            (Shape::Opt(shape), Value::Option(Some(payload)), _) => {
                node(Kind::Prim(Prim::WSome), &[self.fit(shape, payload)?])
            }
            (Shape::Opt(_), ..) => Err(CallError::expected("an `Opt`", value)),
            (Shape::Pair(shapes), ..) => {
                let parts = parts(value, 2).ok_or_else(|| CallError::expected("a pair", value))?;
                node(Kind::Pair, &[self.fit(&shapes[0], &parts[0])?, self.fit(&shapes[1], &parts[1])?])
            }
            (Shape::Data(id, parameters), ..) => {
                Fitter { parameters: Some((parameters, self)), ..*self }.data(*id, value)
            }
            (Shape::Parameter(at), _, Some((shapes, outer))) => outer.fit(&shapes[*at], value),
            _ => Err(CallError::Type(
                "its type has no plain values; a type or a function is written in the call, as in `length Nat`".into(),
            )),
        }
        })
    }

    fn base(&self, ty: Prim, value: &Value) -> Option<Expr<'a>> {
        let keyword = |prim| Some(Expr::leaf(Kind::Prim(prim)));
        let literal = match (ty, value) {
            (Prim::Unit, Value::Tuple(parts)) if parts.is_empty() => return keyword(Prim::Tt),
            (Prim::WBool, Value::Bool(holds)) => {
                return keyword(if *holds { Prim::WTrue } else { Prim::WFalse });
            }
            (Prim::Nat, Value::Int(number)) => Literal::natural(self.arena, &number.to_biguint()?),
            (Prim::String, Value::String(text)) => Literal::String(self.arena.alloc_str(text)),
            (Prim::Atom, Value::String(name)) => {
                // A match has arms for the book's atoms only.
                let atoms = &self.caller.checked.program.atoms;
                Literal::Atom(atoms[find(atoms.iter().copied(), name)?])
            }
            (Prim::Bytes | Prim::Slice, Value::Bytes(octets)) => {
                Literal::Bytes(self.arena.alloc_slice_copy(octets))
            }
            (Prim::Bytes | Prim::Slice, _) => {
                return self.base(ty, &Value::Bytes(value.to().ok()?));
            }
            _ => {
                let width = Width::of(ty)?;
                Literal::Word(width, width.fit(i128::from_value(value).ok()?)?)
            }
        };
        Some(Expr::literal(self.arena, literal))
    }

    fn data(&self, id: EntryId, value: &Value) -> Fitted<Expr<'a>> {
        let layout = self.caller.layout(id);
        if let (Role::List { cell }, Some(elements)) = (layout.role, value.elements()) {
            let (end, cell) = (&layout.constructors[1 - cell], &layout.constructors[cell]);
            let rest_at =
                cell.slots.iter().rposition(|slot| slot.shape.is_some()).unwrap_or_default();
            let end = self.applied(end, &self.all(&end.slots, [])?);
            return elements.iter().try_rfold(end, |rest, element| {
                let mut fields = self.all(&cell.slots, [element])?;
                fields[rest_at] = rest;
                Ok(self.applied(cell, &fields))
            });
        }
        let name = self.caller.checked.program.name(id);
        let (constructor, given) = constructor(layout, value).ok_or_else(|| {
            let names: Vec<_> =
                layout.constructors.iter().take(8).map(|known| &*known.name).collect();
            CallError::expected(format_args!("`{name}` ({})", names.join(", ")), value)
        })?;
        let fields = fields(constructor, given).ok_or_else(|| {
            let names: Vec<_> = visible(&constructor.slots).map(|(name, _)| name).collect();
            CallError::expected(
                format_args!("`{}` with the fields ({})", constructor.name, names.join(", ")),
                value,
            )
        })?;
        Ok(self.applied(constructor, &self.all(&constructor.slots, &*fields)?))
    }

    fn applied(&self, constructor: &'a Constructor, fields: &[Expr<'a>]) -> Expr<'a> {
        Expr::name(&constructor.name).applied(self.arena, fields)
    }
}

/// The constructor that a value stands for, and what the value gives for its fields.
fn constructor<'l, 'v>(
    layout: &'l Layout,
    value: &'v Value,
) -> Option<(&'l Constructor, &'v [Value])> {
    let (names, given): (&[&str], &[Value]) = match value {
        Value::Constructor(name, fields) => (&[name], fields),
        Value::String(name) => (&[name], &[]),
        Value::Bool(holds) => (&[if *holds { "true" } else { "false" }], &[]),
        Value::Option(None) => (&["nothing", "none"], &[]),
        Value::Option(Some(payload)) => (&["just", "some"], slice::from_ref(payload)),
        Value::Record(_) | Value::Tuple(_) if layout.constructors.len() == 1 => {
            return Some((&layout.constructors[0], slice::from_ref(value)));
        }
        _ => return None,
    };
    let known = layout.constructors.iter().map(|constructor| &*constructor.name);
    Some((&layout.constructors[names.iter().find_map(|name| find(known.clone(), name))?], given))
}

/// A value for each field. A model's variant has one payload, which may be a tuple or a record.
fn fields<'v>(constructor: &Constructor, given: &'v [Value]) -> Option<Cow<'v, [Value]>> {
    let count = visible(&constructor.slots).count();
    match given {
        [Value::Record(record)] => {
            let names = record.iter().map(|(name, _)| &**name);
            let field = |(name, _)| Some(record[find(names.clone(), name)?].1.clone());
            let by_name = visible(&constructor.slots).map(field).collect::<Option<Vec<_>>>();
            let by_name = by_name.filter(|fields| fields.len() == record.len());
            by_name.map(Cow::from).or((count == 1).then_some(given.into()))
        }
        _ if given.len() == count => Some(given.into()),
        [payload] => parts(payload, count),
        _ => None,
    }
}

fn parts(value: &Value, count: usize) -> Option<Cow<'_, [Value]>> {
    // TLA+ has one type for tuples and sequences.
    if let Value::Tuple(parts) | Value::List(parts) = value { spread(parts, count) } else { None }
}

/// The place of a name, or else of the only one that differs just in case, `-` and `_`.
fn find<'n>(names: impl Iterator<Item = &'n str> + Clone, wanted: &str) -> Option<usize> {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|c| !b"-_".contains(c)).map(|c| c.to_ascii_lowercase())
    }
    names.clone().position(|name| name == wanted).or_else(|| {
        let mut alike = names.enumerate().filter(|(_, name)| letters(name).eq(letters(wanted)));
        alike.next().filter(|_| alike.next().is_none()).map(|(at, _)| at)
    })
}
