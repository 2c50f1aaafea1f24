//! Strict positivity of a data type in the fields of its constructors.

use rustc_hash::FxHashSet;

use super::{Checking, Type, Typer};
use crate::book::EntryId;
use crate::kernel::fuel::Reduced;
use crate::kernel::machine::{Env, Machine, Thunks, Value};
use crate::kernel::refusal::Fault;
use crate::kernel::term::{Form, Term};

impl<'a> Typer<'a> {
    pub(super) fn require_positive(
        &mut self,
        data: EntryId,
        fields: &[(&'a Term<'a>, Type<'a>)],
    ) -> Checking<()> {
        for &(field, ty) in fields {
            let mut test = Positivity {
                machine: &mut self.machine,
                data,
                inside: Vec::new(),
                passed: FxHashSet::default(),
            };
            let why = match test.holds(Need::Positive, ty) {
                Ok(true) => continue,
                Ok(false) => {
                    "the type may not stand left of an arrow, or inside another type's arguments"
                }
                Err(_) if self.machine.found_endless() => {
                    "a recursive call that is stuck on a variable unfolds without end"
                }
                Err(exhausted) => return Err(exhausted.into()),
            };
            let name = self.machine.program.name(data);
            let fault = self.refuse_as(
                Fault::Termination,
                field,
                format_args!("this field is not strictly positive in `{name}`"),
            );
            self.note(why);
            return Err(fault);
        }
        Ok(())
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
    /// The other data types whose fields are being visited.
    inside: Vec<EntryId>,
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

    /// Looks into the constructors of another data type.
    fn fields(&mut self, need: Need, other: EntryId, arguments: Thunks<'a>) -> Reduced<bool> {
        if self.inside.contains(&other) || !self.passed.insert((need, other)) {
            return Ok(true);
        }
        let data = self.machine.program.data(other);
        let parameters = arguments
            .get(..data.parameters)
            .unwrap_or_else(|| self.machine.variables(0, data.parameters));
        self.inside.push(other);
        for constructor in data.constructors {
            let mut env = self.machine.extend(None, parameters);
            for pi in constructor.ty.leading(Form::Pi) {
                if !self.holds(need, self.machine.delay(&pi.parts[0], env))? {
                    return Ok(false);
                }
                env = self.machine.bind(env, self.machine.variable(0));
            }
        }
        self.inside.pop();
        Ok(true)
    }
}
