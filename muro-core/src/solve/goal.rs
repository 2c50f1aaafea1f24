//! Following two bodies down to the place at which they differ.

use super::bits::Bit;
use super::symbolic::{Env, Evaluator, Id, Tried};
use crate::kernel::term::{Form, Term};

/// Two terms in one place, whose equality makes the bodies equal.
#[derive(Clone, Copy)]
pub(super) struct Goal<'a> {
    pub old: &'a Term<'a>,
    pub new: &'a Term<'a>,
    pub env: Env<'a>,
    /// Whether the arms above it are taken.
    pub reached: Bit,
    /// Whether it is the body of a λ, a let or an arm. Its parent then adds nothing to it.
    pub is_body: bool,
}

impl<'a> Goal<'a> {
    pub fn whole(old: &'a Term<'a>, new: &'a Term<'a>) -> Self {
        Self { old, new, env: Env::default(), reached: Bit::TRUE, is_body: true }
    }

    /// The goal for the one part in which two terms differ, if they differ in no other way.
    /// A λ takes the next of the arguments, or else any value.
    pub fn narrow(
        self,
        evaluator: &mut Evaluator<'a>,
        arguments: &mut &[Id],
    ) -> Tried<Option<Self>> {
        let Goal { old, new, env, mut reached, .. } = self;
        let mut changed = (0..old.parts.len()).filter(|&at| !old.parts[at].shares(&new.parts[at]));
        let Some(at) = old.same_head(new).then(|| changed.next()).flatten() else {
            return Ok(None);
        };
        if changed.next().is_some() {
            return Ok(None);
        }
        let (bound, is_body) = match (old.form, at) {
            (Form::Lambda, 1) => match arguments.split_off_first() {
                Some(&argument) => (vec![argument], true),
                None => {
                    let ty = evaluator.eval(old.domain(), env)?;
                    (vec![evaluator.any(ty)?], true)
                }
            },
            (Form::Match(_), 2..) | (Form::Let, 1) => {
                let scrutinee = evaluator.eval(old.scrutinee(), env)?;
                let mut taken = None;
                for case in evaluator.cases(scrutinee)? {
                    if Evaluator::arm(old, case)? == Some(at) {
                        taken = Some(case);
                    }
                }
                reached =
                    evaluator.circuit.and(reached, taken.map_or(Bit::FALSE, |case| case.guard));
                (taken.map_or(Vec::new(), |case| case.fields.to_vec()), true)
            }
            (Form::Rewrite, 2) => (Vec::new(), true),
            (Form::Match(_) | Form::Let, 0)
            | (Form::App | Form::Pair | Form::Prim(_) | Form::Unfold { .. }, _) => {
                (Vec::new(), false)
            }
            _ => return Ok(None),
        };
        let (old, new, env) = (&old.parts[at], &new.parts[at], evaluator.bind(env, &bound));
        Ok(Some(Goal { old, new, env, reached, is_body }))
    }
}
