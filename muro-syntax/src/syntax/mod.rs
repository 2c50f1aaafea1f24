//! Muro text and its trees.

mod entry;
mod error;
mod expr;
mod lexer;
mod parser;
mod print;
mod print_literal;

pub use entry::{Constructor, Data, Definition, Entry, EntryKind, Mode, Telescope};
pub use error::SyntaxError;
pub use expr::{Arm, Binder, Bound, Expr, Grade, Kind, Mark, Match, MatchSort, NodeId, Span};
pub(crate) use lexer::BOM;
pub(crate) use parser::{Module, parse_file};
pub use parser::{can_rename, parse_entries, parse_term};
