//! The book as a Rust oracle sees it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, PoisonError};

use fnv::FnvBuildHasher;
use muro_core::call::{
    Arguments, CallError, Caller, Decoder, Evaluator, Formula, FromValue, Value,
};

/// How many distinct texts are remembered. One beyond these is checked at each call.
const MOST_FUNCTIONS: usize = 10_000;

/// The texts that have been called, each checked once for the book and all its mutants.
#[derive(Default)]
pub(super) struct Functions(Mutex<HashMap<String, Arc<Formula>>>);

/// A book to call: as it is in the baseline test, and after that with one mutant in force.
pub struct Armed<'a> {
    caller: &'a Caller<'a>,
    functions: &'a Functions,
    pub(super) evaluator: RefCell<Evaluator<'a>>,
    pub(super) log: RefCell<Log>,
}

/// The calls of one run of a closure.
#[derive(Default)]
pub(super) struct Log {
    pub calls: usize,
    pub last: Option<(Arc<Formula>, Vec<Value>)>,
    /// Why a call gave no answer. Whatever the closure makes of that says nothing of the book.
    pub undecided: Option<CallError>,
    /// Whether a text, an argument or a result did not have the type that was needed.
    pub has_misfit: bool,
    /// A hash of the results.
    pub answers: u64,
}

impl Functions {
    fn get(&self, caller: &Caller, text: &str) -> Result<Arc<Formula>, CallError> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(function) = known.get(text) {
            return Ok(Arc::clone(function));
        }
        let function = Arc::new(caller.function(text)?);
        if known.len() < MOST_FUNCTIONS {
            known.insert(text.to_owned(), Arc::clone(&function));
        }
        Ok(function)
    }
}

impl<'a> Armed<'a> {
    pub(super) fn new(
        caller: &'a Caller<'a>,
        functions: &'a Functions,
        evaluator: Evaluator<'a>,
    ) -> Self {
        Self { caller, functions, evaluator: evaluator.into(), log: RefCell::default() }
    }

    /// Calls a definition with a tuple of arguments, and reads its result as a `T`. Both go
    /// through serde.
    ///
    /// `function` is Muro text, so it can supply types and functions: `"length Nat"`. Other erased
    /// arguments are left out. If the call runs out of fuel, this run of the oracle is no kill.
    pub fn call<T: FromValue>(
        &self,
        function: &str,
        arguments: impl Arguments,
    ) -> Result<T, CallError> {
        let result = self.evaluate(function, arguments.into_values()).and_then(T::from_typed);
        self.log.borrow_mut().has_misfit |= result.as_ref().is_err_and(CallError::is_misfit);
        result.map_err(|fault| fault.within(format_args!("calling `{function}`")))
    }

    fn evaluate(&self, text: &str, arguments: Vec<Value>) -> Result<Decoder<'a>, CallError> {
        let function = self.functions.get(self.caller, text)?;
        let result = self.evaluator.borrow_mut().call(&function, &Vec::from_iter(&arguments));
        let mut log = self.log.borrow_mut();
        (log.calls, log.last) = (log.calls + 1, Some((Arc::clone(&function), arguments)));
        log.answers = FnvBuildHasher::default().hash_one((log.answers, result.as_ref().ok()));
        if let Err(fault) = &result
            && !fault.is_misfit()
        {
            log.undecided.get_or_insert_with(|| fault.clone());
        }
        Ok(self.caller.typed_result(&function, result?))
    }
}
