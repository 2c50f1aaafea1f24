//! Strict positivity of a data type, wherever its declaration can lead back to it.

use rustc_hash::FxHashSet;

use super::{Checking, Type, Typer};
use crate::book::EntryId;
use crate::kernel::fuel::Reduced;
use crate::kernel::machine::{Env, Machine, Thunks, Value};
use crate::kernel::program::DataItem;
use crate::kernel::refusal::Fault;
use crate::kernel::term::{Form, Term};
use crate::primitive::Prim;

const NEGATIVE: &str =
    "the type may not stand left of an arrow, or inside another type's arguments";

impl<'a> Typer<'a> {
    pub(super) fn require_positive(
        &mut self,
        data: EntryId,
        fields: &[(&'a Term<'a>, Type<'a>)],
    ) -> Checking<()> {
        fields.iter().try_for_each(|&(field, ty)| {
            let wording = ["this field is not strictly positive in", NEGATIVE];
            self.require(data, field, wording, &|test| test.holds(Need::Positive, ty))
        })
    }

    /// A match turns an index that is a type into the constructor's, so those act as fields do.
    pub(super) fn require_positive_indices(
        &mut self,
        data: EntryId,
        target: &'a Term<'a>,
        indices: Thunks<'a>,
    ) -> Checking<()> {
        let declared = self.machine.program.data(data);
        let wording = ["an index of this constructor is not strictly positive in", NEGATIVE];
        self.require(data, target, wording, &|test| test.indices(Need::Positive, declared, indices))
    }

    pub(super) fn require_absent(&mut self, data: EntryId, index: &'a Term<'a>) -> Checking<()> {
        if !self.machine.program.may_name(index, data) {
            return Ok(());
        }
        let wording = ["the type of this index leads back to", "a type cannot index itself"];
        let ty = self.here(index);
        self.require(data, index, wording, &|test| test.holds(Need::Absent, ty))
    }

    fn require(
        &mut self,
        data: EntryId,
        at: &'a Term<'a>,
        [message, reason]: [&str; 2],
        test: &dyn Fn(&mut Positivity<'_, 'a>) -> Reduced<bool>,
    ) -> Checking<()> {
        self.at = at;
        let passed = FxHashSet::default();
        let why = match test(&mut Positivity { machine: &mut self.machine, data, passed }) {
            Ok(true) => return Ok(()),
            Ok(false) => reason,
            Err(_) if self.machine.found_endless() => {
                "a recursive call that is stuck on a variable unfolds without end"
            }
            Err(exhausted) => return Err(exhausted.into()),
        };
        let name = self.machine.program.name(data);
        let fault = self.refuse_as(Fault::Termination, at, format_args!("{message} `{name}`"));
        self.note(why);
        Err(fault)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Need {
    Positive,
    Absent,
}

struct Positivity<'m, 'a> {
    machine: &'m mut Machine<'a>,
    data: EntryId,
    /// The other data types that have been looked into, or are being. A type that was seen where
    /// `data` may occur has to be seen again where it may not.
    passed: FxHashSet<(Need, EntryId)>,
}

impl<'a> AsMut<Machine<'a>> for Positivity<'_, 'a> {
    fn as_mut(&mut self) -> &mut Machine<'a> {
        self.machine
    }
}

impl<'a> Positivity<'_, 'a> {
    fn holds(&mut self, need: Need, ty: Type<'a>) -> Reduced<bool> {
        self.machine.spend(1)?;
        Machine::nested(self, |test| match *test.machine.force(ty)? {
            Value::Node(Form::Data(id), arguments) => Ok(test.all(Need::Absent, arguments)?
                && if id == test.data {
                    need == Need::Positive
                } else {
                    test.fields(need, id, arguments)?
                }),
            Value::Node(form, operands) => {
                test.all(if form == Form::Product { need } else { Need::Absent }, operands)
            }
            Value::Closure(pi, env) if pi.form == Form::Pi => {
                Ok(test.parts(Need::Absent, &pi.parts[..1], env)?
                    && test.parts(need, &pi.parts[1..], env)?)
            }
            Value::Closure(term, env) => test.parts(Need::Absent, term.parts, env),
            Value::Stuck(term, env, scrutinee) => {
                let depth = test.machine.stuck_depth();
                if !test.holds(Need::Absent, test.machine.computed(scrutinee))? {
                    return Ok(false);
                }
                test.machine.enter_stuck([(term, env); 2])?;
                let absent = test.parts(Need::Absent, &term.parts[1..], env)?;
                test.machine.leave_stuck(depth);
                Ok(absent)
            }
            Value::Literal(_) | Value::Variable(_) => Ok(true),
        })
    }

    fn all(&mut self, need: Need, types: Thunks<'a>) -> Reduced<bool> {
        types.iter().try_fold(true, |so_far, ty| Ok(so_far && self.holds(need, ty)?))
    }

    fn parts(&mut self, need: Need, parts: &'a [Term<'a>], env: Env<'a>) -> Reduced<bool> {
        parts.iter().try_fold(true, |so_far, part| {
            let env = self.machine.extend(env, self.machine.variables(0, part.binds as usize));
            Ok(so_far && self.holds(need, self.machine.delay(part, env))?)
        })
    }

    /// Tests the indices that are types. One that is a value can give no type that its own
    /// declared type does not show.
    fn indices(&mut self, need: Need, of: &DataItem<'a>, indices: Thunks<'a>) -> Reduced<bool> {
        let is_kind = |ty: &'a Term<'a>| ty.inside(Form::Pi).form == Form::Prim(Prim::Type);
        let mut types = of.indices.iter().zip(indices).filter(|(ty, _)| is_kind(ty));
        types.try_fold(true, |so_far, (_, index)| Ok(so_far && self.holds(need, index)?))
    }

    /// Looks into the constructors of another data type.
    fn fields(&mut self, need: Need, other: EntryId, arguments: Thunks<'a>) -> Reduced<bool> {
        if !self.passed.insert((need, other)) {
            return Ok(true);
        }
        let data = self.machine.program.data(other);
        let parameters = arguments
            .get(..data.parameters)
            .unwrap_or_else(|| self.machine.variables(0, data.parameters));
        for constructor in data.constructors {
            let mut env = self.machine.extend(None, parameters);
            for pi in constructor.ty.leading(Form::Pi) {
                if !self.holds(need, self.machine.delay(pi.domain(), env))? {
                    return Ok(false);
                }
                env = self.machine.bind(env, self.machine.variable(0));
            }
            if data.indices.is_empty() {
                continue;
            }
            // Any other target fails the declaration of `other`.
            if let Value::Node(_, all) = *self.machine.eval(constructor.ty.inside(Form::Pi), env)?
                && let Some(indices) = all.get(data.parameters..)
                && !self.indices(need, data, indices)?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
