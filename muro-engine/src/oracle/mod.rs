//! Oracles: a second verdict on each mutant, from a model's traces or from Rust.

mod armed;
mod closure;
mod figures;
mod itf;
mod mapping;
mod panel;
mod quiet;
mod quint;
mod replay;
mod table;
mod trace;

pub use muro_core::call::{Arguments, BigInt, CallError, FromValue, Value};

pub use self::armed::Armed;
pub use self::closure::{Oracle, Outcome};
pub use self::figures::{Figures, figures};
pub use self::panel::Oracles;
pub use self::trace::{Step, Trace};
