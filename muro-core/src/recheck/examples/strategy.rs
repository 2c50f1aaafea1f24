//! How the calls of a definition are best made. No answer depends on it.

use crate::book::EntryId;
use crate::kernel::program::{Body, Program};
use crate::kernel::term::{Form, Term};
use crate::primitive::{Prim, Rule};
use crate::stack::deep;

/// A body of at most this many nodes costs less to run than to look up.
const TINY: usize = 12;
/// Unless its calls nest this deep.
const NESTED: u32 = 4;

#[derive(Clone, Copy, Default)]
pub(super) struct Strategy {
    /// Whether its calls are recorded. If not, it runs as a part of its caller.
    pub is_recorded: bool,
    /// Whether its body may be compiled in the place of a call.
    pub is_inlined: bool,
    /// Whether it calls itself at most once. To record each round would cost more than it saves.
    pub is_loop: bool,
    /// The parameters whose arguments wait until they are needed, one bit each.
    pub lazy: u64,
    /// If it is inlined, the parameters that occur more than once.
    pub repeated: u64,
    /// Whether a call may end with an argument unevaluated.
    pub skips_arguments: bool,
}

impl Strategy {
    pub fn of(program: &Program, id: EntryId) -> Self {
        let body = &program.bodies[id.0 as usize];
        if body.recursive {
            let is_loop = calls_on_a_path(body.inner, Form::Definition(id)) == 1;
            return Self { is_recorded: true, is_loop, ..Self::default() };
        }
        let (mut nodes, mut has_lambda, mut seen, mut repeated) = (0, false, 0, 0);
        let is_costly = body.inner.any(&mut |node, bound| {
            nodes += 1;
            match node.form {
                Form::Prim(prim) if matches!(prim.rule(), Rule::Fold(_)) => return true,
                Form::Definition(_) if body.arity == 0 => return true,
                Form::Lambda => has_lambda = true,
                Form::Local(index) if index >= bound => {
                    let parameter = 1u64.checked_shl(body.arity + bound - 1 - index).unwrap_or(0);
                    (seen, repeated) = (seen | parameter, repeated | seen & parameter);
                }
                _ => {}
            }
            nodes > TINY
        });
        let lazy = chosen_parameters(body);
        let is_recorded = lazy == 0 && (is_costly || calls_nest(program, id, NESTED));
        let is_inlined = !(is_recorded || is_costly || has_lambda)
            && body.arity <= u64::BITS
            && lazy & repeated == 0;
        let is_evaluated =
            |at: u32| repeated >> at & 1 == 1 || needs(program, body.inner, body.arity - 1 - at);
        let skips_arguments = lazy != 0 || is_inlined && !(0..body.arity).all(is_evaluated);
        Self { is_recorded, is_inlined, is_loop: false, lazy, repeated, skips_arguments }
    }
}

/// Whether the code of a tiny term is sure to read a variable.
fn needs(program: &Program, term: &Term, index: u32) -> bool {
    let evaluated = match (term.form, term.spine().0.form) {
        (Form::Local(found), _) => return found == index,
        (Form::Match(_) | Form::Let, _) => &term.parts[..1],
        (Form::App, Form::Definition(id)) if !program.bodies[id.0 as usize].recursive => &[],
        (Form::App | Form::Pair | Form::Prim(Prim::Suc | Prim::WSome), _) => term.parts,
        (Form::Prim(prim), _) if prim.is_operation() => term.parts,
        _ => &[],
    };
    evaluated.iter().any(|part| needs(program, part, index))
}

fn calls_nest(program: &Program, id: EntryId, depth: u32) -> bool {
    depth == 0 || program.graph.calls(id).iter().any(|&it| calls_nest(program, it, depth - 1))
}

/// The parameters that are a whole arm of the match that a body begins with, as the branches of
/// an `if` are. To evaluate their arguments at once would do work that the kernel never does.
fn chosen_parameters(body: &Body) -> u64 {
    let arms =
        if matches!(body.inner.form, Form::Match(_)) { body.inner.arm_bodies() } else { &[] };
    let parameter = |arm: &Term| match arm.form {
        Form::Local(index) => (body.arity + arm.binds).checked_sub(index + 1),
        _ => None,
    };
    let chosen = arms.iter().filter_map(parameter);
    let chosen = chosen.filter(|&it| it < body.arity.min(u64::BITS) && Some(it) != body.matched);
    chosen.fold(0, |set, parameter| set | 1 << parameter)
}

/// The most calls of a function along one path through a term.
fn calls_on_a_path(term: &Term, function: Form) -> usize {
    let mut counts = term.parts.iter().map(|part| deep(|| calls_on_a_path(part, function)));
    match term.form {
        Form::Match(_) => counts.by_ref().take(2).sum::<usize>() + counts.max().unwrap_or(0),
        form => usize::from(form == function) + counts.sum::<usize>(),
    }
}
