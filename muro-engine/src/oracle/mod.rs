//! Oracles: a second verdict on each mutant, from a model's traces or from Rust.

mod armed;
mod closure;
mod comparison;
mod declared;
mod failure;
mod figures;
mod itf;
mod judge;
mod mapping;
mod panel;
mod quiet;
mod quint;
mod replay;
mod rust;
mod table;
mod trace;

pub use muro_core::call::{Arguments, BigInt, CallError, FromValue, Value};

pub use self::armed::Armed;
pub use self::declared::{Oracle, Outcome};
pub use self::figures::{Figures, figures};
pub use self::panel::Oracles;
pub use self::rust::Function;
pub use self::trace::{Step, Trace};
