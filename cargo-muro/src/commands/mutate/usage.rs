//! Bad usage, in the reference's words and order.

use std::error::Error;
use std::num::{IntErrorKind, ParseIntError};

use clap::error::{ContextKind, ContextValue};
use muro_core::kernel::Fuel;
use muro_core::mutate::{Selection, UnknownOperator};

use super::{Args, Request, complain};
use crate::output::Exit;

/// Reads an integer of any size. One that is too large is as good as the largest.
pub fn integer(text: &str) -> Result<i64, ParseIntError> {
    text.parse().or_else(|error: ParseIntError| match error.kind() {
        IntErrorKind::PosOverflow => Ok(i64::MAX),
        IntErrorKind::NegOverflow => Ok(i64::MIN),
        _ => Err(error),
    })
}

/// Tells of a flag that is unknown, or whose value is missing or of the wrong sort.
pub fn refuse_option(error: &clap::Error) -> Exit {
    let flag = match error.get(ContextKind::InvalidArg) {
        Some(ContextValue::String(usage)) => usage.split(' ').next().unwrap_or_default(),
        _ => return complain(error.render().to_string().trim_end()),
    };
    match error.source().and_then(|cause| cause.downcast_ref::<UnknownOperator>()) {
        Some(cause) => complain(format_args!("unknown option: {flag}: {cause}")),
        None => complain(format_args!("unknown option: {flag}")),
    }
}

impl Args {
    pub(super) fn request(&self) -> Result<Request<'_>, String> {
        let [path] = &self.books[..] else { return Err("expected one path".into()) };
        let fuel = match self.fuel {
            None => Fuel::default(),
            Some(fuel @ 1..) => Fuel(fuel.try_into().unwrap_or(u32::MAX)),
            Some(_) => return Err("--fuel must be a positive integer".into()),
        };
        let cap = count("--max-mutants-per-def", self.max_mutants_per_def, Selection::DEFAULT_CAP)?;
        let max_survivors = count("--max-survivors", self.max_survivors, usize::MAX)?;
        let (only, operators) = (self.only.clone(), self.operators.unwrap_or_default());
        let selection = Selection { only, skip: Vec::new(), cap, operators };
        Ok(Request { path, selection, fuel, max_survivors })
    }
}

fn count(flag: &str, given: Option<i64>, default: usize) -> Result<usize, String> {
    match given {
        None => Ok(default),
        Some(count @ 0..) => Ok(count.try_into().unwrap_or(usize::MAX)),
        Some(_) => Err(format!("{flag} must be a non-negative integer")),
    }
}
