//! Applications of functions and of constructors.

use super::classes::Class;
use super::uses::Uses;
use super::{Checking, Inferred, Place, Type, Typer};
use crate::kernel::machine::{Env, Value};
use crate::kernel::term::{Form, Quantity, Term};
use crate::syntax::Mode;

impl<'a> Typer<'a> {
    pub(super) fn infer_application(&mut self, term: &'a Term<'a>, place: Place) -> Inferred<'a> {
        let (head, arguments) = term.spine();
        let (mut ty, mut uses, lemma) = match head.form {
            Form::Definition(id) | Form::Axiom(id) => {
                let ty = self.global_type(head, id, place.mode)?;
                self.report_type(head, ty, place, true);
                let proves = self.machine.item(id).mode == Mode::Evidence;
                (ty, &[][..], proves && place.mode == Mode::Evidence)
            }
            _ => {
                let (ty, uses) = self.infer(head, place)?;
                (ty, uses, false)
            }
        };
        for argument in arguments {
            self.at = argument;
            let Some(pi) = self.as_pi(ty)? else {
                return Err(self.unexpected(argument, "a function before this argument", ty));
            };
            let (rest, more) = self.argument(argument, pi, place)?;
            ty = rest;
            // A lemma is never run, so passing it a variable costs nothing.
            if !lemma {
                uses = self.add(argument, uses, more)?;
            }
        }
        if self.must_descend(head, place) {
            self.log_call(term);
        }
        Ok((ty, uses))
    }

    /// Checks an argument at a Π, and gives the codomain with the argument's uses.
    #[inline]
    fn argument(
        &mut self,
        term: &'a Term<'a>,
        (pi, env): (&'a Term<'a>, Env<'a>),
        place: Place,
    ) -> Inferred<'a> {
        let domain = self.machine.delay(pi.domain(), env);
        let quantity = pi.quantity();
        let place = if quantity == Quantity::Erased { Place::SPEC } else { place };
        let mut uses = self.check(term, domain, place)?;
        if quantity == Quantity::Reusable && !self.is_in(Class::Data, domain)? {
            self.require_copyable(term, domain)?;
            uses = self.scale(uses);
        }
        Ok((self.machine.delay(pi.codomain(), self.machine.bind(env, self.here(term))), uses))
    }

    pub(super) fn check_constructor(
        &mut self,
        term: &'a Term<'a>,
        goal: Type<'a>,
        place: Place,
    ) -> Checking<Uses<'a>> {
        let (head, arguments) = term.spine();
        let Form::Constructor(position, id) = head.form else {
            return Err(self.hole(term, Some(goal)));
        };
        let data = self.machine.program.data(id);
        let constructor = &data.constructors[usize::from(position)];
        let name = constructor.name;
        let parameters = match self.whnf(goal)? {
            Value::Node(form, all) if form == Form::Data(id) && all.len() == data.arity() => {
                &all[..data.parameters]
            }
            _ => {
                let found =
                    format_args!("`{name}`, a constructor of `{}`", self.machine.program.name(id));
                return Err(self.misplaced(term, found, goal));
            }
        };
        let mut ty = self.machine.delay(constructor.ty, self.machine.extend(None, parameters));
        let mut uses = Uses::default();
        for argument in arguments {
            let Some(pi) = self.as_pi(ty)? else {
                return Err(self.refuse(
                    argument,
                    format_args!("too many arguments for constructor `{name}`"),
                ));
            };
            let (rest, more) = self.argument(argument, pi, place)?;
            (ty, uses) = (rest, self.add(argument, uses, more)?);
        }
        if ty.term.form != Form::Data(id) && self.as_pi(ty)?.is_some() {
            return Err(
                self.refuse(term, format_args!("too few arguments for constructor `{name}`"))
            );
        }
        self.convert(term, ty, goal)?;
        Ok(uses)
    }
}
