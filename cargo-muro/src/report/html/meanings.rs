//! What the page's terms mean, for a reader who has not got the manual open.

use muro_engine::record::Standing;

pub fn of_standing(standing: Standing) -> &'static str {
    match standing {
        Standing::Survived => "evidence runs the changed term, and still checks",
        Standing::NoCoverage => "no evidence runs the changed term",
        Standing::BrokenProof => {
            "a proof breaks, but no statement is false of it, and it differs or cannot be compared"
        }
        Standing::OutOfFuel => "checking it took more steps than allowed, so it has no verdict",
        Standing::KnownGap => "the ledger accepts it; it passes, but counts against the score",
        Standing::KilledByOracle => "only an oracle notices it, and the settings let that count",
        Standing::KilledByError => "a proof breaks, and that counts as a kill",
        Standing::Killed => "a statement of the book is false of it",
        Standing::AcceptedSame => {
            "the ledger says that it is the same function, so it is left out of the score"
        }
        Standing::Equivalent => {
            "it is the same function, so no evidence could kill it; it is left out of the score"
        }
        Standing::Discarded => {
            "the change makes no valid program, so it tests no evidence and is left out of the score"
        }
    }
}

/// The meaning of one of an oracle's figures, by its label.
pub fn of_figure(label: &str) -> &'static str {
    match label {
        "spec-kill share" => "The mutants that the oracle kills.",
        "test-spec gap" => "The oracle kills these and the evidence does not: evidence to add.",
        "spec escapes" => "Neither the oracle nor the evidence kills these.",
        "mapping coverage" => "The mutants whose changed term the oracle runs.",
        "cost per replay" => "The mean work of running the oracle once on a mutant.",
        "undecided" => "Not killed, but a run of the oracle gave no answer.",
        _ => "",
    }
}
