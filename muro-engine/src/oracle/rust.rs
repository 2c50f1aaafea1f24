//! Rust functions and state machines, as a comparison with the book calls them.
//!
//! The generic code here is built once for each of a user's oracles, so it only converts and calls.

use std::sync::Arc;
use std::vec;

use muro_core::call::differential::{Answer, Implementation, Session};
use muro_core::call::{CallError, Decoder, FromValue, Value};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::quiet;

/// A function or a closure of up to eight arguments, each of which serde can read.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a function that an oracle can call",
    note = "it takes up to eight arguments that own their data and implement `Deserialize`",
    note = "wrap one that borrows, as in `|bytes: Vec<u8>| decode(&bytes)`"
)]
pub trait Function<Arguments>: Send + Sync + 'static {
    /// Its result.
    type Output;

    /// How many arguments it takes.
    const ARITY: usize;

    /// Reads the arguments, and calls it.
    fn call_with(&self, arguments: Given) -> Result<Self::Output, CallError>;
}

/// The arguments of one call, yet to be read.
pub struct Given<'a> {
    arguments: vec::IntoIter<Decoder<'a>>,
    read: usize,
}

impl Given<'_> {
    fn next<T: DeserializeOwned>(&mut self) -> Result<T, CallError> {
        self.read += 1;
        let argument = self.arguments.next().expect("the count of arguments was checked");
        T::from_typed(argument).map_err(|error| error.within(format!("argument {}", self.read)))
    }
}

macro_rules! functions {
    ($($arity:literal: ($($argument:ident),*))*) => {$(
        impl<Code, Output, $($argument: DeserializeOwned),*> Function<($($argument,)*)> for Code
        where
            Code: Fn($($argument),*) -> Output + Send + Sync + 'static,
        {
            type Output = Output;
            const ARITY: usize = $arity;

            fn call_with(&self, mut _given: Given) -> Result<Output, CallError> {
                Ok(self($(_given.next::<$argument>()?),*))
            }
        }
    )*};
}

functions! {
    0: ()
    1: (A)
    2: (A, B)
    3: (A, B, C)
    4: (A, B, C, D)
    5: (A, B, C, D, E)
    6: (A, B, C, D, E, F)
    7: (A, B, C, D, E, F, G)
    8: (A, B, C, D, E, F, G, H)
}

/// One run of the code, whose calls may panic.
type Calls = Box<dyn FnMut(Given) -> Result<Value, CallError>>;

/// Rust code with its types erased.
pub(super) struct Code {
    arity: usize,
    start: Box<dyn Fn() -> Calls + Send + Sync>,
}

impl Code {
    pub fn function<A, F: Function<A, Output: Serialize>>(function: F) -> Self {
        let function = Arc::new(function);
        let start = move || -> Calls {
            let function = Arc::clone(&function);
            Box::new(move |given| Value::from_rust(&function.call_with(given)?))
        };
        Self { arity: F::ARITY, start: Box::new(start) }
    }

    pub fn machine<
        A,
        F: Function<A, Output: 'static>,
        Operation: DeserializeOwned,
        Output: Serialize,
    >(
        init: F,
        step: impl Fn(&mut F::Output, Operation) -> Output + Send + Sync + 'static,
    ) -> Self {
        let functions = Arc::new((init, step));
        let start = move || -> Calls {
            let (functions, mut state) = (Arc::clone(&functions), None);
            Box::new(move |mut given| match &mut state {
                Some(state) => Value::from_rust(&functions.1(state, given.next()?)),
                None => {
                    state = Some(functions.0.call_with(given)?);
                    Ok(().into())
                }
            })
        };
        Self { arity: F::ARITY, start: Box::new(start) }
    }
}

impl Implementation for Code {
    fn arity(&self) -> usize {
        self.arity
    }

    fn start(&self) -> Session<'_> {
        let mut calls = (self.start)();
        Box::new(move |arguments| {
            match quiet::catch(|| calls(Given { arguments: arguments.into_iter(), read: 0 })) {
                Ok(Ok(value)) => Answer::Returned(value),
                Ok(Err(error)) => Answer::Unconverted(error),
                Err(panic) => Answer::Panicked(panic),
            }
        })
    }
}
