//! The names of mutants.

use std::fmt;

/// `half#12` for a classic mutant, `half#x1` for an extra one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MutantId<'a> {
    /// The name of the mutated definition.
    pub def: &'a str,
    /// Whether it is numbered among the extra operators' mutants.
    pub extra: bool,
    /// Its number, from 1.
    pub number: u32,
}

/// Text that is not a mutant's id.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadId(String);

impl<'a> MutantId<'a> {
    /// Reads an id, spelled exactly as it is printed.
    pub fn parse(text: &'a str) -> Result<Self, BadId> {
        let read = || {
            let (def, number) = text.split_once('#').filter(|(def, _)| !def.is_empty())?;
            let digits = number.strip_prefix('x').unwrap_or(number);
            let extra = digits.len() < number.len();
            let number = digits.parse().ok().filter(|_| !digits.starts_with(['0', '+']))?;
            Some(Self { def, extra, number })
        };
        read().ok_or_else(|| BadId(text.to_owned()))
    }
}

impl fmt::Display for MutantId<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.def)?;
        out.write_str(if self.extra { "#x" } else { "#" })?;
        write!(out, "{}", self.number)
    }
}

impl fmt::Display for BadId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "`{}` is not a mutant's id, such as `half#12` or `half#x1`", self.0)
    }
}

impl std::error::Error for BadId {}
