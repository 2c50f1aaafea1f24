//! An oracle as a test file declares it.

use std::path::PathBuf;

use muro_core::call::differential::Target;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::armed::Armed;
use super::closure::Closure;
use super::rust::{Code, Function};
use super::trace::Trace;

/// What an oracle's closure returns. An `Err` fails it, as a panic does.
pub type Outcome = Result<(), Box<dyn std::error::Error>>;

/// Rust code that judges a book.
///
/// It must agree with the book as it is, which the test `NAME::baseline` checks, and it kills each
/// mutant with which it disagrees. It must give the same results whenever it gets the same inputs.
pub struct Oracle {
    pub(super) name: String,
    pub(super) books: Option<Vec<String>>,
    pub(super) kind: Kind,
}

pub(super) enum Kind {
    Closure(Closure),
    Comparison(Target, Code),
}

impl Oracle {
    /// Holds a Rust function to the definition of this name, on inputs that are generated.
    ///
    /// The arguments and the result go through serde. `definition` is Muro text, so it can supply a
    /// type or a function: `"length Nat"`. It judges those books that have the definition.
    pub fn function<A>(definition: &str, function: impl Function<A, Output: Serialize>) -> Self {
        Self::comparison(Target::Function(definition.into()), Code::function(function))
    }

    /// Holds a Rust type to the definitions `init` and `step`, on sequences that are generated.
    ///
    /// `new` takes the arguments of `init`. `apply` takes those of `step` but the state, as a tuple
    /// if there are several, and returns what `step` gives beside the next state. If `step` gives
    /// only that, `apply` returns it. The oracle has the name of `step`.
    pub fn state_machine<A, State: 'static, Operation: DeserializeOwned, Output: Serialize>(
        init: &str,
        step: &str,
        new: impl Function<A, Output = State>,
        apply: impl Fn(&mut State, Operation) -> Output + Send + Sync + 'static,
    ) -> Self {
        let target = Target::Machine { init: init.into(), step: step.into() };
        Self::comparison(target, Code::machine(new, apply))
    }

    /// A closure that calls the book itself. It is run for each mutant, on several threads at once.
    pub fn new(name: &str, test: impl Fn(&Armed) -> Outcome + Send + Sync + 'static) -> Self {
        let test = Box::new(move |book: &Armed, _: Option<&Trace>| test(book));
        Self { name: name.into(), books: None, kind: Kind::Closure(Closure { folder: None, test }) }
    }

    /// A closure that is run on each `*.itf.json` of a folder, given from the crate's folder.
    pub fn over_traces(
        name: &str,
        folder: impl Into<PathBuf>,
        test: impl Fn(&Armed, &Trace) -> Outcome + Send + Sync + 'static,
    ) -> Self {
        let test = Box::new(move |book: &Armed, trace: Option<&Trace>| {
            trace.map_or(Ok(()), |trace| test(book, trace))
        });
        let closure = Closure { folder: Some(folder.into()), test };
        Self { name: name.into(), books: None, kind: Kind::Closure(closure) }
    }

    /// Limits it to the books with these paths, globs or names. Otherwise it judges them all.
    #[must_use]
    pub fn books(self, books: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { books: Some(books.into_iter().map(Into::into).collect()), ..self }
    }

    /// Gives it another name, as is needed where two oracles are held to one definition.
    #[must_use]
    pub fn named(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    fn comparison(target: Target, code: Code) -> Self {
        let words = target.name().split(|c| !is_name_character(c)).filter(|word| !word.is_empty());
        let name = Vec::from_iter(words).join("-");
        Self { name, books: None, kind: Kind::Comparison(target, code) }
    }
}

/// An oracle's name stands in the names of a test and of a folder.
pub(super) fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || "-_".contains(c)
}
