//! Matches on the built-in types, whose motive is substituted into.

use super::descent::Origin;
use super::uses::Uses;
use super::{Checking, Inferred, Place, Type, Typer, Variable};
use crate::kernel::machine::{Env, Thunk};
use crate::kernel::term::{Form, Quantity, Term};
use crate::primitive::{Literal, Prim};
use crate::syntax::MatchSort;

impl<'a> Typer<'a> {
    pub(super) fn infer_builtin_match(&mut self, term: &'a Term<'a>, place: Place) -> Inferred<'a> {
        let (scrutinee, motive, bodies) = (term.scrutinee(), term.motive(), term.arm_bodies());
        let keyword = match term.form {
            Form::Match(MatchSort::Nat) => Some(Prim::Nat),
            Form::Match(MatchSort::Bool) => Some(Prim::WBool),
            Form::Match(MatchSort::Atom) => Some(Prim::Atom),
            Form::MatchEmpty => Some(Prim::Empty),
            _ => None,
        };
        let (ty, field_type, scrutinee_uses) = if let Some(keyword) = keyword {
            let ty = self.machine.keyword(keyword);
            (ty, ty, self.check(scrutinee, ty, place.inner())?)
        } else {
            let (ty, uses) = self.infer(scrutinee, place.inner())?;
            (ty, self.option_payload(scrutinee, ty)?, uses)
        };
        self.motive(term, ty)?;
        self.require_arms(term)?;

        let mut uses = Uses::default();
        for (at, (arm, body)) in term.arms().iter().zip(bodies).enumerate() {
            let field = arm.fields.first().map(|name| self.field_of(term, name, field_type));
            let arm_uses = if let Some(field) = field {
                let outside = self.env;
                let constructor = if keyword.is_some() { Prim::Suc } else { Prim::WSome };
                let variable = self.declare(field);
                let goal = self.goal(motive, outside, |typer| {
                    typer.machine.build(Form::Prim(constructor), &[variable])
                });
                let uses = self.check(body, goal, place.inner())?;
                self.close(body, place.mode, uses)?
            } else {
                let goal = self.goal(motive, self.env, |typer| typer.constant_pattern(term, at));
                self.check(body, goal, place)?
            };
            uses = self.join(uses, arm_uses);
        }
        let uses = self.add(term, scrutinee_uses, uses)?;
        Ok((self.goal(motive, self.env, |typer| typer.here(scrutinee)), uses))
    }

    /// The motive at a pattern, which is only built if the motive can mention it.
    #[inline]
    fn goal(
        &self,
        motive: &'a Term<'a>,
        env: Env<'a>,
        pattern: impl FnOnce(&Self) -> &'a Thunk<'a>,
    ) -> Type<'a> {
        let env = if self.is_plainly_small(motive) {
            None
        } else {
            self.machine.bind(env, pattern(self))
        };
        self.machine.delay(motive, env)
    }

    fn constant_pattern(&self, term: &Term<'a>, at: usize) -> &'a Thunk<'a> {
        match term.form {
            Form::Match(MatchSort::Nat) => self.machine.literal(Literal::Nat(0)),
            Form::Match(MatchSort::Atom) => {
                self.machine.literal(Literal::Atom(term.arms()[at].label))
            }
            Form::Match(MatchSort::Bool) => self.machine.keyword([Prim::WTrue, Prim::WFalse][at]),
            _ => self.machine.keyword(Prim::WNone),
        }
    }

    /// A predecessor or a payload may be used as often as a variable that it is taken from.
    fn field_of(&self, term: &Term<'a>, name: &'a str, ty: Type<'a>) -> Variable<'a> {
        let whole = self.variable(term.scrutinee()).map(|(_, whole)| whole);
        let quantity = match whole.map(|whole| whole.quantity) {
            Some(quantity @ (Quantity::Reusable | Quantity::Linear)) => quantity,
            _ => Quantity::Affine,
        };
        let smaller = whole.filter(|_| term.form == Form::Match(MatchSort::Nat));
        Variable {
            name,
            ty,
            quantity,
            origin: smaller.map_or(Origin::None, |whole| whole.origin.below()),
        }
    }

    fn require_arms(&mut self, term: &'a Term<'a>) -> Checking<()> {
        let (patterns, wording) = match term.form {
            Form::Match(MatchSort::Bool) => {
                ([("wtrue", 0), ("wfalse", 0)], "`wtrue`, then `wfalse`")
            }
            Form::Match(MatchSort::Opt) => {
                ([("wsome", 1), ("wnone", 0)], "`wsome x`, then `wnone`")
            }
            Form::Match(MatchSort::Atom) => return self.require_all_atoms(term),
            _ => return Ok(()),
        };
        if term.arms().iter().map(|arm| (arm.label, arm.fields.len())).eq(patterns) {
            return Ok(());
        }
        let fault = self.refuse(term, format_args!("the arms of this match must be {wording}"));
        self.hint_at_nesting(term, patterns.len());
        Err(fault)
    }

    fn require_all_atoms(&mut self, term: &'a Term<'a>) -> Checking<()> {
        let mut labels: Vec<_> = term.arms().iter().map(|arm| arm.label).collect();
        labels.sort_unstable();
        if let Some(twice) = labels.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(
                self.refuse(term, format_args!("this match has two arms for `:{}`", twice[0]))
            );
        }
        let mut atoms = self.machine.program.atoms.iter();
        let Some(missing) = atoms.find(|atom| labels.binary_search(atom).is_err()) else {
            return Ok(());
        };
        let fault = self.refuse(term, format_args!("this match has no arm for `:{missing}`"));
        self.note("a match on atoms needs an arm for every atom in the book, imports included");
        Err(fault)
    }
}
