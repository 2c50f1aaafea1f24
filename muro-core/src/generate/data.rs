//! Values of declared data types, whose indices decide which constructors fit.

use super::Style;
use super::builder::{Builder, Built, Guide, Stop};
use super::clash::{Unknowns, is_constructor};
use super::token::{Token, take};
use crate::book::EntryId;
use crate::kernel::machine::{Env, Thunk, Thunks, Value};
use crate::kernel::program::DataItem;
use crate::kernel::term::{Form, Term};
use crate::kernel::typing::Type;
use crate::order::OrderBy;

/// The depth from which a random value takes the constructors that end it soonest.
const DEEP_ENOUGH: u32 = 6;

/// Constructors whose smallest values are deeper than this are not told apart.
const HIGHEST: u32 = 8;

/// How the constructors of a data type recur.
pub(super) struct Constructors {
    /// Their positions, with those that end a recursion first.
    pub order: Vec<u16>,
    /// By position, how many fields mention the type itself.
    recursive_fields: Vec<u32>,
}

impl Constructors {
    pub fn of<'a>(id: EntryId, data: &DataItem<'a>) -> Self {
        let count = |at: u16, test: &dyn Fn(Form) -> bool| {
            let all = data.constructors[usize::from(at)].ty.leading(Form::Pi);
            all.filter(|field| field.parts[0].any(&mut |term, _| test(term.form))).count() as u32
        };
        let mut order: Vec<u16> = (0..data.constructors.len()).map(|at| at as u16).collect();
        let recursive_fields: Vec<_> =
            order.iter().map(|&at| count(at, &|form| form == Form::Data(id))).collect();
        let heights = if data.indices.is_empty() { Vec::new() } else { heights(id, data) };
        order.order_by(|&at| {
            let of_data = count(at, &|form| matches!(form, Form::Data(_)));
            let recursive = recursive_fields[usize::from(at)];
            (recursive > 0, heights.get(usize::from(at)), recursive, of_data, count(at, &|_| true))
        });
        Self { order, recursive_fields }
    }
}

/// For each constructor of an indexed type, how deep its smallest value is, as far as the heads of
/// the indices tell. Without this, the simplest `Expr bool` might be a `not` of a `not` without end.
fn heights<'a>(id: EntryId, data: &DataItem<'a>) -> Vec<u32> {
    let may_fit = |field: &'a Term<'a>, target: &'a Term<'a>| {
        field.spine().1.iter().zip(target.spine().1).all(|(wanted, own)| {
            let heads = [wanted, own].map(|index| index.spine().0.form);
            heads[0] == heads[1] || !heads.into_iter().all(is_constructor)
        })
    };
    let mut heights = vec![HIGHEST; data.constructors.len()];
    for height in 0..HIGHEST {
        let lower = data.constructors.iter().zip(&heights).filter(|(_, own)| **own < height);
        let targets = Vec::from_iter(lower.map(|(constructor, _)| constructor.ty.inside(Form::Pi)));
        for (constructor, own) in data.constructors.iter().zip(&mut heights) {
            let fields = constructor.ty.leading(Form::Pi).map(|pi| &pi.parts[0]);
            let mut recursive = fields.filter(|field| field.spine().0.form == Form::Data(id));
            if recursive.all(|field| targets.iter().any(|target| may_fit(field, target))) {
                *own = height.min(*own);
            }
        }
    }
    heights
}

/// A constructor at one instance of its data type.
pub(super) struct Fitted<'a> {
    /// Its type, under the parameters.
    pub ty: &'a Term<'a>,
    pub env: Env<'a>,
    /// The values of the fields that the indices dictate; empty if there are no indices.
    solved: Vec<Option<&'a Thunk<'a>>>,
}

impl<'a> Fitted<'a> {
    pub fn solved(&self, field: usize) -> Option<&'a Thunk<'a>> {
        self.solved.get(field).copied().flatten()
    }
}

impl<'a> Builder<'a, '_> {
    /// The constructor at a position, unless its indices clash with those among `arguments`.
    pub(super) fn fit(
        &mut self,
        id: EntryId,
        at: u16,
        arguments: Thunks<'a>,
    ) -> Built<Option<Fitted<'a>>> {
        let machine = self.machine();
        let data = machine.program.data(id);
        let (parameters, indices) =
            arguments.split_at_checked(data.parameters).ok_or(Stop::Unknown)?;
        let (ty, env) = (data.constructors[usize::from(at)].ty, machine.extend(None, parameters));
        let mut fields = Unknowns::default();
        if !indices.is_empty() {
            let inner =
                ty.leading(Form::Pi).fold(env, |env, _| machine.bind(env, fields.add(machine)));
            let Value::Node(_, target) = *machine.eval(ty.inside(Form::Pi), inner)? else {
                return Err(Stop::Unknown);
            };
            for (own, wanted) in target.iter().skip(data.parameters).zip(indices) {
                if fields.clashes(machine, own, wanted)? {
                    return Ok(None);
                }
            }
        }
        Ok(Some(Fitted { ty, env, solved: fields.values }))
    }

    pub(super) fn data(
        &mut self,
        ty: Type<'a>,
        id: EntryId,
        arguments: Thunks<'a>,
        guide: Guide,
    ) -> Built<Term<'a>> {
        let (at, fitted, mut guides) = if let [Token::Node(Form::Constructor(at, of), _), rest @ ..] =
            guide
            && *of == id
            && let Some(fitted) = self.fit(id, *at, arguments)?
        {
            (*at, fitted, rest)
        } else {
            let at = self.constructor(id, arguments)?;
            (at, self.fit(id, at, arguments)?.ok_or(Stop::Impossible)?, &[][..])
        };
        let count = fitted.ty.leading(Form::Pi).count();
        self.record(Token::Node(Form::Constructor(at, id), count as u32));
        let (arena, room) = (self.machine().arena, self.room);
        let (mut env, mut fields) = (fitted.env, bumpalo::collections::Vec::new_in(arena));
        for (field, pi) in fitted.ty.leading(Form::Pi).enumerate() {
            let guide = if field + 1 == count { guides } else { take(&mut guides) };
            let term = if let Some(value) = fitted.solved(field) {
                self.record(Token::Any);
                self.normal_form(value)?
            } else {
                self.room = self.room_for(&pi.parts[0], (id, at), room);
                let domain = self.machine().delay(&pi.parts[0], env);
                self.term(domain, guide)?
            };
            env = self.typer.machine.bind(env, self.delay(term));
            fields.push(term);
        }
        self.room = room;
        let target = self.machine().delay(fitted.ty.inside(Form::Pi), env);
        if !arguments.is_empty() && !self.machine().convertible(target, ty)? {
            return Err(Stop::Unknown);
        }
        Ok(self.applied(Term::leaf(Form::Constructor(at, id)), &fields))
    }

    /// The share of a constructor's room that goes to a field with this type.
    fn room_for(&mut self, field: &'a Term<'a>, (id, at): (EntryId, u16), room: u32) -> u32 {
        let recursive = self.generator.constructors(id).recursive_fields[usize::from(at)];
        if room == 0 {
            0
        } else if recursive == 0 {
            self.random.u32(room / 2..room)
        } else if field.any(&mut |term, _| term.form == Form::Data(id)) {
            (room - 1 + self.random.u32(..recursive)) / recursive
        } else {
            self.random.u32(..room.min(4))
        }
    }

    /// Chooses among the constructors that fit.
    fn constructor(&mut self, id: EntryId, arguments: Thunks<'a>) -> Built<u16> {
        let constructors = self.generator.constructors(id);
        let mut order = &constructors.order[..];
        if !self.machine().program.data(id).indices.is_empty() {
            let mut fitting = bumpalo::collections::Vec::new_in(self.machine().arena);
            for &at in order {
                fitting.extend(self.fit(id, at, arguments)?.map(|_| at));
            }
            order = fitting.into_bump_slice();
        }
        if self.style != Style::Simplest {
            let leaves =
                order.partition_point(|&at| constructors.recursive_fields[usize::from(at)] == 0);
            order = match self.room {
                0 if self.depth >= DEEP_ENOUGH || leaves == 0 => &order[..order.len().min(1)],
                0 => &order[..leaves],
                _ if leaves < order.len() => &order[leaves..],
                _ => order,
            };
        }
        order.get(self.choose(order.len())).copied().ok_or(Stop::Impossible)
    }
}
