//! Which of two equal terms is the simpler: the lexicographic path order.
//!
//! A definition outranks those that it is built on, calls outrank constructors, and variables come last.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::book::EntryId;
use crate::kernel::Checked;
use crate::prove::theory::{Head, Term};
use crate::stack::deep;

pub struct Order<'a> {
    checked: &'a Checked<'a>,
    heights: RefCell<FxHashMap<EntryId, u32>>,
}

impl<'a> Order<'a> {
    pub fn new(checked: &'a Checked<'a>) -> Self {
        Self { checked, heights: RefCell::default() }
    }

    /// Whether `left` is greater, whatever the params stand for.
    pub fn is_greater(&self, left: Term<'a>, right: Term<'a>) -> bool {
        if left == right || matches!(left.head, Head::Param(_)) || right.contains(left) {
            return false;
        }
        if left.contains(right) {
            return true;
        }
        if matches!(right.head, Head::Param(_)) {
            return false;
        }
        deep(|| {
            let is_above = |rest: &[Term<'a>]| rest.iter().all(|&arg| self.is_greater(left, arg));
            let has_greater =
                |rest: &[Term<'a>]| rest.iter().any(|&arg| self.is_greater(arg, right));
            if left.head != right.head {
                let outranks = self.rank(left) > self.rank(right);
                return if outranks { is_above(right.args) } else { has_greater(left.args) };
            }
            match left.args.iter().zip(right.args).position(|(left, right)| left != right) {
                Some(at) if self.is_greater(left.args[at], right.args[at]) => {
                    is_above(&right.args[at + 1..])
                }
                Some(at) => has_greater(&left.args[at + 1..]),
                None => left.args.len() > right.args.len(),
            }
        })
    }

    fn rank(&self, term: Term<'a>) -> (u32, u64) {
        match term.head {
            _ if term.is_value => (0, term.id.into()),
            Head::Variable(_) => (1, term.id.into()),
            Head::Constructor(_, position) => (2, position.into()),
            head if head.is_constructor() => (2, 0),
            Head::Prim(prim) => (3, prim as u64),
            Head::Call(entry) => (5 + self.height(entry), entry.0.into()),
            Head::Closure(template) => (u32::MAX, template.id.into()),
            _ => (4, 0),
        }
    }

    /// The longest chain of definitions below this one.
    fn height(&self, entry: EntryId) -> u32 {
        if let Some(&height) = self.heights.borrow().get(&entry) {
            return height;
        }
        self.heights.borrow_mut().insert(entry, 0);
        let named = self.checked.program.graph.names(entry).iter();
        let below = named
            .filter(|&&other| other != entry && self.checked.book().definition(other).is_some());
        let height = deep(|| below.map(|&other| 1 + self.height(other)).max()).unwrap_or(0);
        self.heights.borrow_mut().insert(entry, height);
        height
    }
}
