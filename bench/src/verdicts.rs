//! Confirms that the interfaces give the same answers.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::books::Book;
use crate::site::Site;

/// The flags that give `mutate` the defaults of the other commands, short of sampling.
pub const DEFAULTS: &[&str] = &["--operators", "all", "--max-mutants-per-def", "100000"];

/// Each mutant's outcome, by id.
pub struct Verdicts(pub BTreeMap<String, String>);

impl Verdicts {
    /// Those of `mutate`, with which the others are compared.
    pub fn of(site: &Site, book: &Book, flags: &[&str]) -> Result<Self> {
        Self::read(&site.muro(&["mutate", &book.file(), "--json"]).args(flags).output()?)
    }

    /// The same, for the mutants that the tests and the other commands have by default.
    pub fn by_default(site: &Site, book: &Book) -> Result<Self> {
        Self::of(site, book, DEFAULTS)
    }

    /// Reads lines of JSON, each a record or a report with a list of `mutants`.
    pub fn read(lines: &str) -> Result<Self> {
        let mut verdicts = BTreeMap::new();
        for line in lines.lines() {
            let line: Value = serde_json::from_str(line)?;
            let mutants = line["mutants"].as_array().map_or(std::slice::from_ref(&line), |all| all);
            for mutant in mutants {
                let field = |key| mutant[key].as_str().with_context(|| format!("no `{key}`"));
                verdicts.insert(field("id")?.to_owned(), field("outcome")?.to_owned());
            }
        }
        ensure!(!verdicts.is_empty(), "no mutant was judged");
        Ok(Self(verdicts))
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The ids of the mutants that have this outcome.
    pub fn with<'a>(&'a self, outcome: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |(_, has)| *has == outcome).map(|(id, _)| id.as_str())
    }

    /// Fails unless another interface judged the same mutants alike.
    pub fn confirm(&self, other: &Self, interface: &str) -> Result<()> {
        for id in self.0.keys().chain(other.0.keys()) {
            let (ours, theirs) = (self.0.get(id), other.0.get(id));
            if ours != theirs {
                bail!("`{id}` is {ours:?} for `mutate`, but {theirs:?} for {interface}");
            }
        }
        Ok(())
    }
}

/// Fails unless the output is the same on one thread and on many. Gives that output.
pub fn same_on_any_threads(what: &str, output: impl Fn(&str) -> Result<String>) -> Result<String> {
    let on_one = output("1")?;
    ensure!(on_one == output("5")?, "{what} gives other bytes on five threads than on one");
    Ok(on_one)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_changed_or_missing_verdict_is_a_disagreement() {
        let (a, b) = (r#"{"id":"f#1","outcome":"killed"}"#, r#"{"id":"f#2","outcome":"killed"}"#);
        let report = Verdicts::read(&format!(r#"{{"mutants":[{a},{b}]}}"#)).unwrap();
        let agrees = |lines: &str| report.confirm(&Verdicts::read(lines).unwrap(), "it").is_ok();
        assert!(agrees(&format!("{b}\n{a}")));
        assert!(!agrees(a));
        assert!(!agrees(&format!("{a}\n{}", b.replace("killed", "surviving"))));
    }
}
