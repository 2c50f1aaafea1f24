//! From a plain value to the term that it stands for at some type.

use std::borrow::Cow;
use std::slice;

use super::names::{find, pair_off};
use super::shape::{Constructor, Layout, Role, Shape, Slot, visible};
use super::value::spread;
use super::{CallError, Caller, Value};
use crate::Arena;
use crate::book::EntryId;
use crate::limits::VALUE_DEPTH;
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
    /// The constructors around the term.
    depth: usize,
}

impl<'a> Fitter<'a, '_> {
    pub fn new(caller: &'a Caller<'a>, arena: &'a Arena) -> Self {
        Self { caller, arena, parameters: None, depth: 0 }
    }

    /// A term for each slot, from a value for each that is not erased. An erased one gets `?`.
    pub fn all<'v>(
        &self,
        slots: &[Slot],
        owner: Option<&Constructor>,
        values: impl IntoIterator<Item = &'v Value>,
    ) -> Fitted<Vec<Expr<'a>>> {
        let mut values = values.into_iter().enumerate();
        let term = |slot: &Slot| {
            let Some((shape, (at, value))) =
                slot.shape.as_ref().and_then(|it| Some((it, values.next()?)))
            else {
                return Ok(Expr::leaf(Kind::Hole));
            };
            self.fit(shape, value).map_err(|error| match owner {
                Some(owner) => error.in_field(&slot.name, at, Some(&owner.name)),
                None if self.depth == 0 && slot.name != "_" => {
                    error.within(format_args!("`{}`", slot.name))
                }
                None => error,
            })
        };
        slots.iter().map(term).collect()
    }

    pub fn fit(&self, shape: &Shape, value: &Value) -> Fitted<Expr<'a>> {
        let node = |kind, parts: &[Expr<'a>]| Ok(Expr::node(self.arena, kind, parts));
        deep(|| {
            match (shape, value.bare(), self.parameters) {
            (Shape::Base(Prim::Bytes | Prim::Slice), Value::Tuple(_), _) if value.octets().is_some() => {
                self.fit(shape, &Value::Bytes(value.octets().unwrap_or_default()))
            }
            (Shape::Base(_) | Shape::Opt(_) | Shape::Pair(_), Value::Tuple(only), _) if only.len() == 1 => self.fit(shape, &only[0]),
            (Shape::Base(prim), ..) => {
                let term = self.base(*prim, value.bare());
                term.ok_or_else(|| self.mismatch(shape, value))
            }
            (Shape::Opt(_), Value::Option(None), _) => node(Kind::Prim(Prim::WNone), &[]),
            (Shape::Opt(shape), Value::Option(Some(payload)), _) => {
                node(Kind::Prim(Prim::WSome), &[self.fit(shape, payload)?])
            }
            (Shape::Opt(_), ..) => Err(self.mismatch(shape, value)),
            (Shape::Pair(shapes), ..) => {
                let parts = parts(value, 2).or_else(|| struct_fields(value)).ok_or_else(|| self.mismatch(shape, value))?;
                node(Kind::Pair, &[self.fit(&shapes[0], &parts[0])?, self.fit(&shapes[1], &parts[1])?])
            }
            (Shape::Data(..), ..) if self.depth > VALUE_DEPTH => Err(CallError::TooDeep),
            (Shape::Data(id, parameters), ..) => {
                Fitter { parameters: Some((parameters, self)), depth: self.depth + 1, ..*self }.data(*id, value)
            }
            (Shape::Parameter(at), _, Some((shapes, outer))) => outer.fit(&shapes[*at], value),
            _ => Err(CallError::Type(
                "its type has no plain values; a type or a function is written in the call, as in `length Nat`".into(),
            )),
        }
        })
    }

    fn mismatch(&self, shape: &Shape, value: &Value) -> CallError {
        let shape = self.parameters.map_or(shape.clone(), |(parameters, _)| shape.with(parameters));
        let error = CallError::expected(format_args!("`{}`", shape.shown(self.caller)), value);
        let is_number = |ty| ty == Prim::Nat || Width::of(ty).is_some();
        match (shape, value.bare()) {
            (Shape::Base(ty), Value::Int(_)) if is_number(ty) => error.out_of_range(),
            _ => error,
        }
    }

    fn base(&self, ty: Prim, value: &Value) -> Option<Expr<'a>> {
        let keyword = |prim| Some(Expr::leaf(Kind::Prim(prim)));
        let literal = match (ty, value) {
            (Prim::Unit, _) if value.is_unit() => return keyword(Prim::Tt),
            (Prim::WBool, Value::Bool(holds)) => {
                return keyword(if *holds { Prim::WTrue } else { Prim::WFalse });
            }
            (Prim::Nat, Value::Int(number)) => Literal::natural(self.arena, &number.to_biguint()?),
            (Prim::String, Value::String(text)) => Literal::String(self.arena.alloc_str(text)),
            (Prim::Atom, Value::Constructor(name, fields)) if fields.is_empty() => {
                return self.base(ty, &Value::String(name.clone()));
            }
            (Prim::Atom, Value::String(name)) => {
                // A match has arms for the book's atoms only.
                let atoms = &self.caller.checked.program.atoms;
                Literal::Atom(atoms[named(atoms.iter().copied(), name)?])
            }
            (Prim::Bytes | Prim::Slice, Value::String(text)) => {
                Literal::Bytes(self.arena.alloc_slice_copy(text.as_bytes()))
            }
            (Prim::Bytes | Prim::Slice, _) => {
                Literal::Bytes(self.arena.alloc_slice_copy(&value.octets()?))
            }
            _ => {
                let width = Width::of(ty)?;
                Literal::Word(width, width.fit(value.integer()?.try_into().ok()?)?)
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
            let end = self.applied(end, &self.all(&end.slots, None, [])?);
            return elements.iter().try_rfold(end, |rest, element| {
                let mut fields = self.all(&cell.slots, None, [element])?;
                fields[rest_at] = rest;
                Ok(self.applied(cell, &fields))
            });
        }
        let by_name = constructor(layout, value).map(|(it, given)| self.built(it, given, value));
        match (by_name, &layout.constructors[..]) {
            (Some(Ok(term)), _) => Ok(term),
            // The name of a type's only constructor may be left out.
            (by_name, [only]) if by_name.is_none() || is_tag_and_value(only) => {
                self.built(only, slice::from_ref(&*tag_alone(only, value)), value)
            }
            (Some(error), _) => error,
            (None, known) => {
                let names = Vec::from_iter(known.iter().take(8).map(|known| &*known.name));
                let name = self.caller.checked.program.name(id);
                Err(CallError::expected(format_args!("`{name}` ({})", names.join(", ")), value))
            }
        }
    }

    /// A constructor applied to what `value` gives for its fields.
    fn built(
        &self,
        constructor: &'a Constructor,
        given: &[Value],
        value: &Value,
    ) -> Fitted<Expr<'a>> {
        let fields = fields(constructor, given).ok_or_else(|| {
            let names: Vec<_> = visible(&constructor.slots).map(|(name, _)| name).collect();
            CallError::expected(
                format_args!("`{}` with the fields ({})", constructor.name, names.join(", ")),
                value,
            )
        })?;
        Ok(self.applied(constructor, &self.all(&constructor.slots, Some(constructor), &*fields)?))
    }

    fn applied(&self, constructor: &'a Constructor, fields: &[Expr<'a>]) -> Expr<'a> {
        Expr::name(&constructor.name).applied(self.arena, fields)
    }
}

/// Whether a constructor's fields are those that a trace uses for a variant.
fn is_tag_and_value(constructor: &Constructor) -> bool {
    let names = Vec::from_iter(visible(&constructor.slots).map(|(name, _)| name));
    pair_off(&names, &["tag", "value"], false).is_some()
}

/// The record `{tag: …}`, if a constructor has just that field and a trace took it for a variant.
fn tag_alone<'v>(only: &Constructor, value: &'v Value) -> Cow<'v, Value> {
    match value {
        Value::Constructor(tag, payload)
            if payload.is_empty() && visible(&only.slots).map(|(name, _)| name).eq(["tag"]) =>
        {
            Cow::Owned(Value::Record(vec![("tag".into(), tag.as_str().into())]))
        }
        _ => Cow::Borrowed(value),
    }
}

/// The fields of a Rust struct in their order, as a pair.
fn struct_fields(value: &Value) -> Option<Cow<'static, [Value]>> {
    let (Value::Rust(..), Value::Record(fields)) = (value, value.bare()) else { return None };
    let fields = Vec::from_iter(fields.iter().map(|(_, field)| field.clone()));
    Some(spread(&fields, 2)?.into_owned().into())
}

/// The place of a constructor's or an atom's name.
fn named<'n>(names: impl Iterator<Item = &'n str> + Clone, name: &str) -> Option<usize> {
    // Apalache writes the value `c1` of an uninterpreted type `T` as `c1_OF_T`.
    find(names.clone(), name).or_else(|| find(names, name.rsplit_once("_OF_")?.0))
}

/// The constructor that a value names, and what the value gives for its fields.
fn constructor<'l, 'v>(
    layout: &'l Layout,
    value: &'v Value,
) -> Option<(&'l Constructor, &'v [Value])> {
    let (names, given): (&[&str], &[Value]) = match value.bare() {
        Value::Constructor(name, fields) => (&[name], fields),
        Value::String(name) => (&[name], &[]),
        Value::Bool(holds) => (&[if *holds { "true" } else { "false" }], &[]),
        Value::Option(None) => (&["nothing", "none"], &[]),
        Value::Option(Some(payload)) => (&["just", "some"], slice::from_ref(payload)),
        _ => return None,
    };
    let known = layout.constructors.iter().map(|constructor| &*constructor.name);
    Some((&layout.constructors[names.iter().find_map(|name| named(known.clone(), name))?], given))
}

/// A value for each field. A variant's one payload may be a tuple or a record of them.
fn fields<'v>(constructor: &Constructor, given: &'v [Value]) -> Option<Cow<'v, [Value]>> {
    let names = Vec::from_iter(visible(&constructor.slots).map(|(name, _)| name));
    let by_name = |payload: &Value| {
        let Value::Record(record) = payload.bare() else { return None };
        let keys = Vec::from_iter(record.iter().map(|(name, _)| &**name));
        let places = pair_off(&names, &keys, matches!(payload, Value::Rust(..)))?;
        Some(places.into_iter().map(|at| record[at].1.clone()).collect())
    };
    match (given, names.len()) {
        ([payload], 0) if payload.is_unit() => Some(Cow::from(&[])),
        ([payload], 1) => by_name(payload).or(Some(given.into())),
        ([payload], count) => (by_name(payload).or_else(|| by_name(&payload.variant_as_record()?)))
            .or_else(|| parts(payload, count)),
        // A trace's variant has lost a payload that is the unit.
        ([], 1) => Some(vec![Value::Tuple(Vec::new())].into()),
        (_, count) => (given.len() == count).then_some(given.into()),
    }
}

fn parts(value: &Value, count: usize) -> Option<Cow<'_, [Value]>> {
    match value.bare() {
        Value::Tuple(parts) => spread(parts, count),
        // TLA+ has one type for tuples and sequences.
        Value::List(parts) => spread(parts, count).filter(|_| !matches!(value, Value::Rust(..))),
        _ => None,
    }
}
