//! Matching a constructor's result against a type, both as written.

use crate::Arena;
use crate::mutate::terms::{parameters, substitute};
use crate::stack::deep;
use crate::syntax::{Constructor, Expr, Kind};

/// What the names in a constructor's result stand for in the type.
pub struct Fit<'a>(Vec<(&'a str, Expr<'a>)>);

impl<'a> Fit<'a> {
    pub fn of(constructor: &Constructor<'a>, ty: &Expr<'a>) -> Option<Self> {
        let result = parameters(&constructor.ty).last().map_or(&constructor.ty, |pi| pi.codomain);
        let mut fit = Self(Vec::new());
        fit.spines(result, ty).then_some(fit)
    }

    /// The types of the fields of this constructor, or of another of its data type.
    pub fn field_types(&self, arena: &'a Arena, constructor: &Constructor<'a>) -> &'a [Expr<'a>] {
        let types = parameters(&constructor.ty).map(|pi| substitute(arena, pi.domain, &self.0));
        bumpalo::collections::Vec::from_iter_in(types, arena).into_bump_slice()
    }

    fn spines(&mut self, pattern: &Expr<'a>, ty: &Expr<'a>) -> bool {
        let ((head, patterns), (other_head, arguments)) = (pattern.spine(), ty.spine());
        head == other_head
            && patterns.len() == arguments.len()
            && patterns.iter().zip(arguments).all(|(pattern, term)| self.argument(pattern, term))
    }

    fn argument(&mut self, pattern: &Expr<'a>, term: &Expr<'a>) -> bool {
        match pattern.kind {
            Kind::Name(name) => match self.0.iter().find(|(bound, _)| *bound == name) {
                Some((_, earlier)) => earlier == term,
                None => {
                    self.0.push((name, *term));
                    true
                }
            },
            _ if pattern == term => true,
            Kind::App => deep(|| self.spines(pattern, term)),
            _ => false,
        }
    }
}
