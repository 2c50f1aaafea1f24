//! Muro text and its trees.

mod entry;
mod expr;

pub use entry::{Constructor, Data, Definition, Entry, EntryKind, Mode, Telescope};
pub use expr::{Arm, Binder, Bound, Expr, Grade, Kind, Mark, Match, MatchSort, NodeId, Span};
