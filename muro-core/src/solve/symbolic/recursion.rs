//! The size of a definition and the argument on which it recurses.
//!
//! These only decide when a call is unfolded, so a wrong guess costs a proof and no more.

use super::Evaluator;
use crate::book::EntryId;
use crate::kernel::term::{Form, Term};
use crate::primitive::Rule;
use crate::stack::deep;

/// The most nodes that a small definition has, with all that it calls.
const SMALL: usize = 120;

#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub arity: usize,
    /// Whether it has few nodes, no fold and no recursion.
    pub is_small: bool,
    /// The parameter of which the calls within its block take a part.
    pub descends_on: Option<usize>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn shape(&mut self, id: EntryId) -> Shape {
        if let Some(&shape) = self.shapes.get(&id) {
            return shape;
        }
        let body = self.body(id);
        let arity = body.leading(Form::Lambda).count();
        let mut descents = vec![0; arity];
        if self.program.graph.is_recursive(id) {
            let mut scope = (0..arity).map(|parameter| Some((parameter, false))).collect();
            let block = self.program.graph.block(id);
            count_descents(body.inside(Form::Lambda), block, &mut scope, &mut descents);
        }
        let most = descents.iter().copied().max().filter(|&most| most > 0);
        let descends_on = descents.iter().position(|&count| Some(count) == most);
        let shape = Shape { arity, is_small: self.is_small(id), descends_on };
        self.shapes.insert(id, shape);
        shape
    }

    fn is_small(&self, id: EntryId) -> bool {
        let mut pending = vec![self.body(id)];
        for _ in 0..SMALL {
            let Some(term) = pending.pop() else { return true };
            match term.form {
                Form::Definition(callee) => pending.push(self.body(callee)),
                Form::Prim(prim) if matches!(prim.rule(), Rule::Fold(_)) => return false,
                Form::Lambda => pending.push(term.body()),
                Form::Match(_) => {
                    pending.extend(term.arm_bodies().iter().chain([term.scrutinee()]))
                }
                _ => pending.extend(term.parts),
            }
        }
        false
    }
}

/// Counts, for each parameter, the recursive calls that are given a part of it.
///
/// `scope` has the parameter from which each variable comes, and whether it is only a part.
fn count_descents(
    term: &Term,
    block: &[EntryId],
    scope: &mut Vec<Option<(usize, bool)>>,
    descents: &mut [usize],
) {
    let origin = |term: &Term| match term.form {
        Form::Local(index) => *scope.iter().nth_back(index as usize)?,
        _ => None,
    };
    if term.form == Form::App && term.parts[0].is_member(block) {
        let mut parts: Vec<_> = term.parts.iter().filter_map(origin).filter(|it| it.1).collect();
        parts.dedup();
        parts.into_iter().for_each(|(parameter, _)| descents[parameter] += 1);
    }
    let scrutinee = matches!(term.form, Form::Match(_)).then(|| origin(term.scrutinee())).flatten();
    for part in term.parts {
        let outside = scope.len();
        scope.resize(outside + part.binds as usize, scrutinee.map(|(whole, _)| (whole, true)));
        deep(|| count_descents(part, block, scope, descents));
        scope.truncate(outside);
    }
}
