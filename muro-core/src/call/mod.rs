//! Calling a book's definitions with plain values, as it is or with a mutant armed.
//!
//! Evaluation is untyped, so all that goes in is checked here: a [`Formula`] once, by the kernel,
//! and each [`Value`] against the shape of its type. A mutant changes no declared type, so what
//! was checked for the book holds for all of its mutants.

mod convert;
mod decode;
mod deserialize;
pub mod differential;
mod error;
mod evaluator;
mod fit;
mod formula;
mod names;
mod read;
mod serialize;
mod shape;
mod transit;
mod typed;
mod value;
mod variables;

use std::sync::OnceLock;

pub use convert::{Arguments, FromValue};
pub use error::{CallError, TextError};
pub use evaluator::Evaluator;
pub use formula::{Formula, Names};
pub use num_bigint::BigInt;
pub use typed::Decoder;
pub use value::Value;

use self::shape::Layout;
use crate::Arena;
use crate::book::EntryId;
use crate::kernel::Checked;
use crate::kernel::machine::Machine;
use crate::kernel::program::Resolver;
use crate::kernel::term::Term;
use crate::syntax::Expr;

/// Prepares calls into one book. Threads share it, and each has its own [`Evaluator`].
pub struct Caller<'a> {
    checked: &'a Checked<'a>,
    /// By entry; set for the data types that have been met.
    layouts: Vec<OnceLock<Box<Layout>>>,
}

impl<'a> Caller<'a> {
    /// A caller for this book.
    pub fn new(checked: &'a Checked<'a>) -> Self {
        Self { checked, layouts: checked.book().ids().map(|_| OnceLock::new()).collect() }
    }

    fn layout(&self, data: EntryId) -> &Layout {
        let describe = || Box::new(Layout::of(&mut self.machine(&Arena::new()), data));
        self.layouts[data.0 as usize].get_or_init(describe)
    }

    fn machine<'s>(&'s self, arena: &'s Arena) -> Machine<'s> {
        self.checked.machine(arena)
    }

    /// Resolves a term in which these names are bound, outermost first.
    fn resolve<'s>(&'s self, arena: &'s Arena, scope: &[&'s str], term: Expr<'s>) -> &'s Term<'s> {
        let mut resolver = Resolver::new(arena, self.checked.book());
        resolver.scope.extend(scope);
        resolver.resolve(arena.alloc(term))
    }
}
