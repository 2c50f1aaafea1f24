//! The free names of a term, and the types that their places demand.
//!
//! This only proposes types. The kernel then checks the term with them.

use crate::kernel::Reduced;
use crate::kernel::machine::{Env, Machine, Thunk, Value, lookup};
use crate::kernel::term::{Form, Term};
use crate::primitive::{Prim, Rule, Sort};
use crate::stack::deep;
use crate::syntax::{Expr, Kind, MatchSort, Span};

type Type<'a> = &'a Thunk<'a>;

/// The names that no binder of the term binds, each once, with the place of its first use.
pub(super) fn free_names<'a>(term: &Expr<'a>) -> Vec<(&'a str, Span)> {
    fn visit<'a>(term: &Expr<'a>, bound: &mut Vec<&'a str>, free: &mut Vec<(&'a str, Span)>) {
        if let Kind::Name(name) = term.kind
            && !bound.contains(&name)
            && !free.iter().any(|(known, _)| *known == name)
        {
            free.push((name, term.span));
        }
        for (at, part) in term.parts.iter().enumerate() {
            let outside = bound.len();
            bound.extend(term.binders(at));
            deep(|| visit(part, bound, free));
            bound.truncate(outside);
        }
    }
    let mut free = Vec::new();
    visit(term, &mut Vec::new(), &mut free);
    free
}

/// For each of the `count` variables in scope, the first closed type that is expected of it.
pub(super) fn expected_types<'a>(
    machine: &mut Machine<'a>,
    term: &'a Term<'a>,
    count: usize,
    expected: Option<Type<'a>>,
) -> Vec<Option<Expr<'a>>> {
    let env = machine.extend(None, machine.variables(0, count));
    let mut search = Search { machine, types: vec![None; count] };
    // What is not found before the fuel runs out has to be declared.
    let _ = search.visit(term, env, expected);
    search.types
}

/// A type as it would be written, if it mentions no variable.
pub(super) fn closed<'a>(machine: &mut Machine<'a>, ty: Type<'a>) -> Option<Expr<'a>> {
    let written = &*machine.arena.alloc(machine.reify(ty, 0).ok()?);
    let is_open = written.any(&mut |part, _| part.form == Form::Hole);
    (!is_open).then(|| machine.named(written, &mut Vec::new()))
}

struct Search<'a, 'm> {
    machine: &'m mut Machine<'a>,
    types: Vec<Option<Expr<'a>>>,
}

impl<'a> Search<'a, '_> {
    fn visit(
        &mut self,
        term: &'a Term<'a>,
        env: Env<'a>,
        expected: Option<Type<'a>>,
    ) -> Reduced<()> {
        if let (Form::Local(index), Some(ty)) = (term.form, expected)
            && let Some(&Value::Variable(level)) = lookup(env, index).only_value()
            && let Some(unknown @ None) = self.types.get_mut(level as usize)
        {
            *unknown = closed(self.machine, ty);
        }
        let mut types = self.of_parts(term, env, expected)?.into_iter();
        for part in term.parts {
            let bound = self.machine.variables(self.types.len(), part.binds as usize);
            let env = self.machine.extend(env, bound);
            deep(|| self.visit(part, env, types.next().flatten()))?;
        }
        Ok(())
    }

    /// What is expected of the first few parts of a term.
    fn of_parts(
        &mut self,
        term: &'a Term<'a>,
        env: Env<'a>,
        expected: Option<Type<'a>>,
    ) -> Reduced<Vec<Option<Type<'a>>>> {
        let operands = match expected.map(|ty| self.machine.force(ty)).transpose()? {
            Some(&Value::Node(_, operands)) => operands,
            _ => &[],
        };
        let (machine, program) = (&*self.machine, self.machine.program);
        let function = match (term.form, term.spine().0.form) {
            (Form::App, Form::Definition(id)) => machine.delay(program.item(id).ty, None),
            (Form::App, Form::Constructor(position, id)) => {
                let data = program.data(id);
                let Some(parameters) = operands.get(..data.parameters) else {
                    return Ok(Vec::new());
                };
                machine.delay(
                    data.constructors[usize::from(position)].ty,
                    machine.extend(None, parameters),
                )
            }
            (Form::Pair | Form::Prim(Prim::WSome), _) => {
                return Ok(operands.iter().copied().map(Some).collect());
            }
            (Form::Prim(Prim::Suc), _) => return Ok(vec![Some(machine.keyword(Prim::Nat))]),
            (Form::Prim(prim), _) => {
                let Rule::Operation(sorts, ..) = prim.rule() else { return Ok(Vec::new()) };
                let plain = |sort: &Sort| {
                    if let Sort::Plain(ty) = *sort { Some(machine.keyword(ty)) } else { None }
                };
                return Ok(sorts.iter().map(plain).collect());
            }
            (Form::Match(sort), _) => {
                let scrutinee = match sort {
                    MatchSort::Nat => Some(machine.keyword(Prim::Nat)),
                    MatchSort::Atom => Some(machine.keyword(Prim::Atom)),
                    MatchSort::Bool => Some(machine.keyword(Prim::WBool)),
                    _ => term.arms().first().and_then(|arm| plain_data(machine, arm.label)),
                };
                return Ok([scrutinee, None]
                    .into_iter()
                    .chain(term.arms().iter().map(|_| expected))
                    .collect());
            }
            _ => return Ok(Vec::new()),
        };
        self.domains(function, term.spine().1, env)
    }

    /// Nothing for the head of an application, and then the domain of each argument.
    fn domains(
        &mut self,
        mut ty: Type<'a>,
        arguments: &'a [Term<'a>],
        env: Env<'a>,
    ) -> Reduced<Vec<Option<Type<'a>>>> {
        let mut domains = vec![None];
        for argument in arguments {
            let &Value::Closure(pi, inner) = self.machine.force(ty)? else { break };
            let (Form::Pi, [domain, codomain]) = (pi.form, pi.parts) else { break };
            domains.push(Some(self.machine.delay(domain, inner)));
            ty = self
                .machine
                .delay(codomain, self.machine.bind(inner, self.machine.delay(argument, env)));
        }
        Ok(domains)
    }
}

/// The type of a constructor's values, if that has neither parameters nor indices.
pub(super) fn plain_data<'a>(machine: &Machine<'a>, constructor: &str) -> Option<Type<'a>> {
    let crate::book::Global::Constructor(id, _) = machine.program.book.global(constructor)? else {
        return None;
    };
    (machine.program.data(id).arity() == 0).then(|| machine.build(Form::Data(id), &[]))
}
