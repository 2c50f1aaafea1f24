//! Whether a mutant fails the run. [`rule`] alone decides that, and its answer is stored.

use serde::{Deserialize, Serialize};

use crate::record::{Accepted, Record, Search, Standing, Status};

/// The settings that bear on whether a mutant fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rules {
    /// Whether a known gap fails.
    pub strict: bool,
    /// Whether a broken proof fails, unless the mutant agrees with the original wherever the two
    /// were compared.
    pub require_counterexample: bool,
    /// Whether an oracle's kill is as good as the evidence's.
    pub oracles_count: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self { strict: false, require_counterexample: true, oracles_count: false }
    }
}

/// What is known of a mutant.
#[derive(Clone, Copy, Debug)]
pub struct Facts {
    /// What the checker and the searches found.
    pub status: Status,
    /// Whether it differs from the original on a known call.
    pub has_witness: bool,
    /// Whether inputs that reach the change gave values to compare, and none differed.
    pub has_agreed: bool,
    /// Whether an oracle kills it.
    pub oracle_kills: bool,
    /// What the ledger says of it.
    pub accepted: Option<Accepted>,
}

/// What follows from the facts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ruling {
    /// Where the mutant stands.
    pub standing: Standing,
    /// Whether it fails the run.
    pub finding: bool,
    /// What the ledger says of it, unless that is refuted.
    pub accepted: Option<Accepted>,
}

/// Where a mutant stands, and whether it fails the run.
pub fn rule(facts: Facts, rules: Rules) -> Ruling {
    let differs = facts.has_witness || facts.oracle_kills;
    let accepted = facts.accepted.filter(|&claim| claim == Accepted::Gap || !differs);
    let unless_excused = |standing| match accepted {
        Some(Accepted::Same) => (Standing::AcceptedSame, false),
        Some(Accepted::Gap) => (Standing::KnownGap, rules.strict),
        None if facts.oracle_kills && rules.oracles_count => (Standing::KilledByOracle, false),
        None => (standing, true),
    };
    let (standing, finding) = match facts.status {
        Status::Survived => unless_excused(Standing::Survived),
        Status::NoCoverage => unless_excused(Standing::NoCoverage),
        Status::OutOfFuel => unless_excused(Standing::OutOfFuel),
        Status::KilledByError if !facts.has_agreed && rules.require_counterexample => {
            unless_excused(Standing::BrokenProof)
        }
        Status::KilledByError => (Standing::KilledByError, false),
        Status::Killed => (Standing::Killed, false),
        Status::Equivalent => (Standing::Equivalent, false),
        Status::Discarded => (Standing::Discarded, false),
    };
    Ruling { standing, finding, accepted }
}

/// Rules on a stored record again, under other rules.
pub fn rule_again(record: &mut Record, rules: Rules) {
    let facts = Facts {
        status: record.status,
        has_witness: record.witness.is_some(),
        has_agreed: record.search.is_some_and(Search::has_compared),
        oracle_kills: record.oracles.values().any(|verdict| verdict.killed),
        accepted: record.accepted,
    };
    Ruling { standing: record.standing, finding: record.finding, .. } = rule(facts, rules);
    for verdict in record.oracles.values_mut() {
        verdict.counts = verdict.killed && rules.oracles_count;
    }
}

/// The rules under which a record without a ruling was made. Version 0.1 stored none, and there a
/// broken proof was a kill.
pub fn rules_of_old(record: &Record) -> Rules {
    let oracles_count = record.oracles.values().any(|verdict| verdict.counts);
    Rules { strict: false, require_counterexample: false, oracles_count }
}
