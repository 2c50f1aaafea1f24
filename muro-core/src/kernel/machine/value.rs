//! What evaluation builds. All of it lives in the arena of one check.

use std::cell::Cell;
use std::ptr;

use crate::kernel::term::{Form, Term};
use crate::primitive::{Literal, Prim};

/// A term with the meaning of its variables. It keeps the term even once it has a value, since
/// conversion and several typing rules read terms unreduced.
pub(crate) struct Thunk<'a> {
    pub term: &'a Term<'a>,
    pub env: Env<'a>,
    pub value: Cell<Option<&'a Value<'a>>>,
}

pub(crate) type Thunks<'a> = &'a [&'a Thunk<'a>];

/// A weak head normal form.
#[derive(Clone, Copy)]
pub(crate) enum Value<'a> {
    /// A head that binds nothing, with its operands. Those of `App` begin with the stuck function.
    Node(Form, Thunks<'a>),
    /// A λ, Π, ν or rewrite, or an unknown name.
    Closure(&'a Term<'a>, Env<'a>),
    /// A match or a let, with the scrutinee on which it does not fire.
    Stuck(&'a Term<'a>, Env<'a>, &'a Value<'a>),
    Literal(Literal<'a>),
    /// Equal only to itself, by address. The number is its place in the typing context.
    Variable(u32),
}

impl Value<'_> {
    pub fn is(&self, prim: Prim) -> bool {
        matches!(*self, Self::Node(form, _) if form == Form::Prim(prim))
    }
}

/// Variables that were bound together, outermost first, so that a call or an arm adds one link.
pub(crate) struct Frame<'a> {
    pub parent: Env<'a>,
    pub slots: Thunks<'a>,
}

pub(crate) type Env<'a> = Option<&'a Frame<'a>>;

#[cfg_attr(optimised, inline(always))]
pub(crate) fn lookup<'a>(mut env: Env<'a>, index: u32) -> &'a Thunk<'a> {
    let mut index = index as usize;
    loop {
        let frame = env.expect("a term is only evaluated in the scope that resolved it");
        let count = frame.slots.len();
        if let Some(slot) = frame.slots.get(count.wrapping_sub(index + 1)) {
            return slot;
        }
        (env, index) = (frame.parent, index - count);
    }
}

#[cfg_attr(optimised, inline(always))]
pub(crate) fn address(env: Env) -> usize {
    env.map_or(0, |frame| ptr::from_ref(frame).addr())
}

pub(crate) fn variable_count(env: Env) -> usize {
    std::iter::successors(env, |frame| frame.parent).map(|frame| frame.slots.len()).sum()
}
