//! Matches on declared data. Their type is the motive applied, and unreduced.

use bumpalo::collections::Vec as ArenaVec;
use rustc_hash::FxHashSet;

use super::descent::Origin;
use super::uses::Uses;
use super::{Checking, Inferred, Place, Type, Typer, Variable};
use crate::book::EntryId;
use crate::kernel::fuel::Reduced;
use crate::kernel::machine::{Env, Thunk, Thunks, Value};
use crate::kernel::program::DataItem;
use crate::kernel::refusal::Fault;
use crate::kernel::term::{Form, Term, UNNAMED};
use crate::primitive::{Literal, Prim};
use crate::text::counted;

const NO_WILDCARD: &str = "`_` is no wildcard here: each constructor needs an arm of its own";

/// What all the arms of one match share.
struct Family<'a> {
    id: EntryId,
    data: &'a DataItem<'a>,
    /// Holds the parameters of the scrutinee's type.
    parameters: Env<'a>,
    indices: Thunks<'a>,
    motive: Motive<'a>,
    /// The origin of the fields that are of the same type.
    below: Origin,
}

#[derive(Clone, Copy)]
enum Motive<'a> {
    /// A type that mentions nothing, which only the rule for let can tell from its redex.
    Constant(Type<'a>),
    Function(&'a Thunk<'a>),
}

impl<'a> Typer<'a> {
    pub(super) fn infer_data_match(&mut self, term: &'a Term<'a>, place: Place) -> Inferred<'a> {
        let scrutinee = term.scrutinee();
        let (ty, scrutinee_uses) = self.infer(scrutinee, place.inner())?;
        let program = self.machine.program;
        let (id, arguments) = match self.whnf(ty)? {
            Value::Node(Form::Data(id), arguments)
                if arguments.len() == program.data(id).arity() =>
            {
                (id, arguments)
            }
            other => {
                let fault = self.unexpected(scrutinee, "a value of a data type", ty);
                match other {
                    Value::Node(Form::Prim(Prim::WBool), _) => {
                        self.note("its arms are `wtrue`, then `wfalse`")
                    }
                    Value::Node(Form::Prim(Prim::Opt), _) => {
                        self.note("its arms are `wsome x`, then `wnone`")
                    }
                    Value::Node(Form::Prim(Prim::Nat), _) => {
                        self.note("its arms are `0`, then `suc n`")
                    }
                    _ => {}
                }
                return Err(fault);
            }
        };
        let data = program.data(id);
        let arms = term.arms().len();
        if arms != data.constructors.len() {
            return Err(self.miscounted_arms(term, id));
        }
        let (parameters, indices) = arguments.split_at(data.parameters);
        let parameters = self.machine.extend(None, parameters);
        let motive = self.data_motive(term, ty, data, parameters)?;
        let below =
            self.variable(scrutinee).map_or(Origin::None, |(_, whole)| whole.origin.below());
        let family = Family { id, data, parameters, indices, motive, below };

        let mut uses = Uses::default();
        for position in 0..arms {
            let arm_uses = self.data_arm(term, &family, position, place)?;
            uses = self.join(uses, arm_uses);
        }
        let uses = self.add(term, scrutinee_uses, uses)?;
        Ok((self.at_pattern(motive, indices, |typer| typer.here(scrutinee)), uses))
    }

    #[cold]
    fn miscounted_arms(&mut self, term: &Term, id: EntryId) -> Fault {
        let program = self.machine.program;
        let (arms, constructors) = (term.arms(), &program.data(id).constructors);
        let message = format_args!(
            "`{}` has {}, but this match has {}",
            program.name(id),
            counted(constructors.len(), "constructor"),
            counted(arms.len(), "arm")
        );
        let fault = self.refuse(term, message);
        let labels: FxHashSet<_> = arms.iter().map(|arm| arm.label).collect();
        if let Some(missing) = constructors.iter().find(|it| !labels.contains(it.name)) {
            self.note(format_args!("there is no arm for `{}`", missing.name));
        }
        if labels.contains("_") {
            self.note(NO_WILDCARD);
        }
        self.hint_at_nesting(term, constructors.len());
        fault
    }

    fn data_motive(
        &mut self,
        term: &'a Term<'a>,
        over: Type<'a>,
        data: &'a DataItem<'a>,
        parameters: Env<'a>,
    ) -> Checking<Motive<'a>> {
        let body = term.motive();
        if let Some(first_index) = data.indices.first() {
            let index =
                self.assume(Self::bound_name(term, 1), self.machine.delay(first_index, None));
            let kind = self.machine.delay(data.motive_kind, self.machine.bind(parameters, index));
            self.check(body, kind, Place::SPEC)?;
            self.forget();
        } else if self.is_plainly_small(body) && !self.in_inferred_let {
            return Ok(Motive::Constant(self.machine.delay(body, None)));
        } else {
            self.motive(term, over)?;
        }
        let arena = self.machine.arena;
        let lambda = Term::lambda(arena, &UNNAMED, Term::leaf(Form::Hole), *body);
        Ok(Motive::Function(self.here(arena.alloc(lambda))))
    }

    #[inline]
    fn at_pattern(
        &self,
        motive: Motive<'a>,
        indices: Thunks<'a>,
        pattern: impl FnOnce(&Self) -> &'a Thunk<'a>,
    ) -> Type<'a> {
        match motive {
            Motive::Constant(ty) => ty,
            Motive::Function(function) => {
                self.machine.applied(function, self.machine.join(indices, &[pattern(self)]))
            }
        }
    }

    fn data_arm(
        &mut self,
        term: &'a Term<'a>,
        family: &Family<'a>,
        position: usize,
        place: Place,
    ) -> Checking<Uses<'a>> {
        let (arm, body) = (&term.arms()[position], &term.arm_bodies()[position]);
        let constructor = &family.data.constructors[position];
        let (name, count) = (constructor.name, constructor.fields);
        let mut fields = ArenaVec::with_capacity_in(count, self.machine.arena);
        let (mut rest, mut env) = (constructor.ty, family.parameters);
        while let (Form::Pi, [domain, codomain]) = (rest.form, rest.parts) {
            let ty = self.machine.delay(domain, env);
            let smaller =
                family.below != Origin::None && self.machine.head(ty) == Form::Data(family.id);
            let origin = if smaller { family.below } else { Origin::None };
            let name = arm.fields.get(fields.len()).unwrap_or(&"_");
            let field = self.declare(Variable { name, ty, quantity: rest.quantity(), origin });
            fields.push(field);
            (rest, env) = (codomain, self.machine.bind(env, field));
        }
        let mut indices: Thunks = &[];
        if !family.indices.is_empty() {
            indices = match self.whnf(self.machine.delay(rest, env))? {
                Value::Node(Form::Data(id), all)
                    if id == family.id && all.len() == family.data.arity() =>
                {
                    &all[family.data.parameters..]
                }
                _ => {
                    return Err(self.refuse(
                        term,
                        format_args!("constructor `{name}` does not end in its data type"),
                    ));
                }
            };
        }
        let mut impossible = false;
        for (have, want) in family.indices.iter().zip(indices) {
            impossible = impossible || self.clash(have, want)?;
        }
        if !impossible && arm.label != name {
            let fault = self.refuse(
                body,
                format_args!("expected an arm for `{name}`, found one for `{}`", arm.label),
            );
            self.note(if arm.label == "_" {
                NO_WILDCARD
            } else {
                "arms follow the order of the constructors"
            });
            return Err(fault);
        }
        if arm.fields.len() != count {
            let message = format_args!(
                "this arm binds {}, but `{name}` has {}",
                counted(arm.fields.len(), "variable"),
                counted(count, "field")
            );
            return Err(self.refuse(body, message));
        }
        if impossible {
            (0..count).for_each(|_| self.forget());
            return Ok(&[]);
        }
        let form = Form::Constructor(position as u16, family.id);
        let goal =
            self.at_pattern(family.motive, indices, |typer| typer.machine.build(form, &fields));
        let uses = self.check(body, goal, if count == 0 { place } else { place.inner() })?;
        (0..count).try_fold(uses, |uses, _| self.close(body, place.mode, uses))
    }

    /// Whether two indices are different numbers. Nothing else rules an arm out.
    fn clash(&mut self, mut left: &'a Thunk<'a>, mut right: &'a Thunk<'a>) -> Reduced<bool> {
        let is_number = |value: &Value| {
            value.is(Prim::Suc)
                || matches!(value, Value::Literal(Literal::Nat(_) | Literal::Big(_)))
        };
        loop {
            self.machine.spend(1)?;
            let (a, b) = (self.whnf(left)?, self.whnf(right)?);
            if !is_number(&a) || !is_number(&b) {
                return Ok(false);
            }
            if let (Value::Literal(a), Value::Literal(b)) = (a, b) {
                return Ok(a != b);
            }
            match (self.machine.predecessor(&a), self.machine.predecessor(&b)) {
                (Some(&[a]), Some(&[b])) => (left, right) = (a, b),
                _ => return Ok(true),
            }
        }
    }
}
