//! Counting the uses of affine and linear variables. A reusable one can break no rule.

use bumpalo::collections::Vec as ArenaVec;

use super::{Checking, Typer};
use crate::kernel::term::{Quantity, Term};
use crate::syntax::Mode;

#[derive(Clone, Copy)]
pub(crate) struct Use {
    pub level: u32,
    pub many: bool,
}

/// The variables that a term uses, outermost first.
pub(crate) type Uses<'a> = &'a [Use];

impl<'a> Typer<'a> {
    pub(super) fn one_use(&self, level: usize) -> Uses<'a> {
        self.machine.arena.alloc([Use { level: level as u32, many: false }])
    }

    /// The uses of two terms that are both run.
    #[inline]
    pub(super) fn add(&mut self, at: &Term, left: Uses<'a>, right: Uses<'a>) -> Checking<Uses<'a>> {
        if left.is_empty() || right.is_empty() {
            return Ok(if left.is_empty() { right } else { left });
        }
        self.machine.spend((left.len() + right.len()) / 4)?;
        let (sum, twice) = self.merge(left, right);
        let Some(level) = twice else { return Ok(sum) };
        let name = self.variables[level as usize].name;
        let fault = self.refuse(at, format_args!("affine variable `{name}` is used twice"));
        self.note(format_args!(
            "a variable of a copyable type can be bound as `+{name}`, in the λ and in its Π"
        ));
        Err(fault)
    }

    /// The uses of two arms, of which one is run.
    #[inline]
    pub(super) fn join(&self, left: Uses<'a>, right: Uses<'a>) -> Uses<'a> {
        if left.is_empty() || right.is_empty() {
            return if left.is_empty() { right } else { left };
        }
        self.merge(left, right).0
    }

    /// The greater use of each variable, and one that both sides use once.
    fn merge(&self, mut left: Uses<'a>, mut right: Uses<'a>) -> (Uses<'a>, Option<u32>) {
        let mut merged = ArenaVec::with_capacity_in(left.len() + right.len(), self.machine.arena);
        let mut twice = None;
        while let ([a, after_a @ ..], [b, after_b @ ..]) = (left, right) {
            let level = a.level.min(b.level);
            let many = a.many && a.level == level || b.many && b.level == level;
            if a.level == b.level && !many {
                twice = Some(level);
            }
            merged.push(Use { level, many });
            left = if a.level == level { after_a } else { left };
            right = if b.level == level { after_b } else { right };
        }
        merged.extend(left.iter().chain(right));
        (merged.into_bump_slice(), twice)
    }

    /// The uses of a term that may be run many times.
    pub(super) fn scale(&self, uses: Uses<'a>) -> Uses<'a> {
        self.machine
            .arena
            .alloc_slice_fill_iter(uses.iter().map(|&once| Use { many: true, ..once }))
    }

    /// Takes the innermost variable out of scope, once its uses agree with its mark.
    pub(super) fn close(&mut self, at: &Term, mode: Mode, uses: Uses<'a>) -> Checking<Uses<'a>> {
        let level = self.variables.len() - 1;
        let (name, quantity) = (self.variables[level].name, self.variables[level].quantity);
        let rest = match uses.split_last() {
            Some((last, _)) if last.level as usize == level && last.many => {
                let message = format_args!("affine variable `{name}` is used as reusable");
                return Err(self.refuse(at, message));
            }
            Some((last, rest)) if last.level as usize == level => rest,
            _ if quantity == Quantity::Linear
                && mode != Mode::Spec
                && level >= self.partly_counted =>
            {
                return Err(self.refuse(at, format_args!("linear variable `{name}` is unused")));
            }
            _ => uses,
        };
        self.forget();
        Ok(rest)
    }
}
