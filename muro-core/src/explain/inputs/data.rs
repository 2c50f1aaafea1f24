//! Values of declared data types, whose indices decide which constructors fit.

use super::{Builder, Built, Model, Stop};
use crate::book::EntryId;
use crate::explain::compare::Unknowns;
use crate::kernel::machine::{Env, Thunk, Thunks, Value};
use crate::kernel::program::DataItem;
use crate::kernel::term::{Form, Term};
use crate::kernel::typing::Type;

/// The positions of the constructors, with those that end a recursion first.
pub(in crate::explain) fn constructor_order<'a>(id: EntryId, data: &DataItem<'a>) -> Vec<u16> {
    let mut order: Vec<u16> = (0..data.constructors.len()).map(|at| at as u16).collect();
    order.sort_by_cached_key(|&at| {
        let fields = |test: &dyn Fn(Form) -> bool| {
            let all = data.constructors[usize::from(at)].ty.leading(Form::Pi);
            all.filter(|field| field.parts[0].any(&mut |term, _| test(term.form))).count()
        };
        let recursive = fields(&|form| form == Form::Data(id));
        (recursive, fields(&|form| matches!(form, Form::Data(_))), fields(&|_| true))
    });
    order
}

/// A constructor at one instance of its data type.
pub(in crate::explain) struct Fitted<'a> {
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

impl<'a> Builder<'a> {
    /// The constructor at a position, unless its indices clash with those among `arguments`.
    pub fn fit(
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
        model: Model<'a>,
    ) -> Built<Term<'a>> {
        let model = model.or_else(|| self.borrowed(id));
        let (at, models) = match model.map(|model| self.whnf(model)).transpose()? {
            Some(Value::Node(Form::Constructor(at, of), fields)) if of == id => (at, fields),
            _ => (self.constructor(id, arguments)?, &[][..]),
        };
        let fitted = self.fit(id, at, arguments)?.ok_or(Stop::Impossible)?;
        let arena = self.machine().arena;
        let (mut env, mut fields) = (fitted.env, bumpalo::collections::Vec::new_in(arena));
        for (field, pi) in fitted.ty.leading(Form::Pi).enumerate() {
            let term = match fitted.solved(field) {
                Some(value) => self.normal_form(value)?,
                None => {
                    let domain = self.machine().delay(&pi.parts[0], env);
                    self.term(domain, models.get(field).copied())?
                }
            };
            env = self.typer.machine.bind(env, self.delay(term));
            fields.push(term);
        }
        let target = self.machine().delay(fitted.ty.inside(Form::Pi), env);
        if !arguments.is_empty() && !self.machine().convertible(target, ty)? {
            return Err(Stop::Unknown);
        }
        Ok(self.applied(Term::leaf(Form::Constructor(at, id)), &fields))
    }

    /// Chooses among the constructors that fit.
    fn constructor(&mut self, id: EntryId, arguments: Thunks<'a>) -> Built<u16> {
        let mut order = self.study.constructor_order(id);
        if !self.machine().program.data(id).indices.is_empty() {
            let mut fitting = bumpalo::collections::Vec::new_in(self.machine().arena);
            for &at in order {
                fitting.extend(self.fit(id, at, arguments)?.map(|_| at));
            }
            order = fitting.into_bump_slice();
        }
        order.get(self.tape.choose(order.len())).copied().ok_or(Stop::Impossible)
    }

    /// Perhaps a value of this data type that is written in the book.
    fn borrowed(&mut self, id: EntryId) -> Model<'a> {
        if !self.borrows {
            return None;
        }
        let mut written = self.study.constants().data.iter().filter(|(of, _)| *of == id);
        let count = written.clone().count();
        if count == 0 || self.tape.choose(2) == 0 {
            return None;
        }
        let (_, term) = written.nth(self.tape.choose(count))?;
        Some(self.machine().delay(term, None))
    }
}
