//! The policy, as a table.

use muro_engine::policy::{Facts, Rules, rule};
use muro_engine::record::{Accepted, Standing, Status};

/// The status, what else is known and set, the standing, and whether it fails the run.
const TABLE: &[(Status, &str, Standing, bool)] = &[
    (Status::Killed, "", Standing::Killed, false),
    (Status::Killed, "gap strict", Standing::Killed, false),
    (Status::Survived, "", Standing::Survived, true),
    (Status::Survived, "agreed", Standing::Survived, true),
    (Status::Survived, "witness", Standing::Survived, true),
    (Status::Survived, "witness lenient", Standing::Survived, true),
    (Status::Survived, "witness gap", Standing::KnownGap, false),
    (Status::Survived, "gap strict", Standing::KnownGap, true),
    (Status::Survived, "same strict", Standing::AcceptedSame, false),
    (Status::Survived, "same witness", Standing::Survived, true),
    (Status::Survived, "oracle", Standing::Survived, true),
    (Status::Survived, "oracle counts", Standing::KilledByOracle, false),
    (Status::Survived, "counts", Standing::Survived, true),
    (Status::Survived, "oracle same", Standing::Survived, true),
    (Status::Survived, "oracle counts same", Standing::KilledByOracle, false),
    (Status::Survived, "oracle counts gap", Standing::KnownGap, false),
    (Status::NoCoverage, "", Standing::NoCoverage, true),
    (Status::NoCoverage, "gap", Standing::KnownGap, false),
    (Status::KilledByError, "", Standing::BrokenProof, true),
    (Status::KilledByError, "lenient", Standing::KilledByError, false),
    (Status::KilledByError, "gap", Standing::KnownGap, false),
    (Status::KilledByError, "same", Standing::AcceptedSame, false),
    (Status::KilledByError, "oracle counts", Standing::KilledByOracle, false),
    (Status::KilledByError, "agreed", Standing::KilledByError, false),
    (Status::KilledByError, "agreed gap strict", Standing::KilledByError, false),
    (Status::KilledByError, "witness", Standing::BrokenProof, true),
    (Status::KilledByError, "witness lenient", Standing::KilledByError, false),
    (Status::KilledByError, "witness gap", Standing::KnownGap, false),
    (Status::KilledByError, "witness gap strict", Standing::KnownGap, true),
    (Status::KilledByError, "witness same", Standing::BrokenProof, true),
    (Status::KilledByError, "witness oracle counts", Standing::KilledByOracle, false),
    (Status::OutOfFuel, "", Standing::OutOfFuel, true),
    (Status::OutOfFuel, "same", Standing::AcceptedSame, false),
    (Status::OutOfFuel, "witness gap", Standing::KnownGap, false),
    (Status::OutOfFuel, "oracle counts", Standing::KilledByOracle, false),
    (Status::Equivalent, "", Standing::Equivalent, false),
    (Status::Equivalent, "gap strict", Standing::Equivalent, false),
    (Status::Discarded, "gap strict", Standing::Discarded, false),
];

fn situation(status: Status, words: &str) -> (Facts, Rules) {
    let has = |word| words.split(' ').any(|it| it == word);
    let accepted = has("same").then_some(Accepted::Same).or(has("gap").then_some(Accepted::Gap));
    let facts = Facts {
        status,
        has_witness: has("witness"),
        has_agreed: has("agreed"),
        oracle_kills: has("oracle"),
        accepted,
    };
    let rules = Rules {
        strict: has("strict"),
        require_counterexample: !has("lenient"),
        oracles_count: has("counts"),
    };
    (facts, rules)
}

#[test]
fn each_row_has_its_ruling() {
    assert_eq!(situation(Status::Killed, "").1, Rules::default());
    for &(status, words, standing, finding) in TABLE {
        let (facts, rules) = situation(status, words);
        let ruling = rule(facts, rules);
        assert_eq!((ruling.standing, ruling.finding), (standing, finding), "{status} {words}");
    }
}

#[test]
fn the_ledger_can_excuse_every_finding() {
    for &(status, words, ..) in TABLE {
        let (facts, rules) = situation(status, words);
        let facts = Facts { accepted: Some(Accepted::Gap), ..facts };
        assert!(!rule(facts, Rules { strict: false, ..rules }).finding, "{status} {words}");
    }
}

#[test]
fn a_refuted_claim_of_sameness_is_dropped() {
    for (words, kept) in [("same", true), ("same witness", false), ("same oracle", false)] {
        let (facts, rules) = situation(Status::Survived, words);
        assert_eq!(rule(facts, rules).accepted.is_some(), kept, "{words}");
    }
}
