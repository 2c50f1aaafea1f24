//! How each oracle compares with the evidence, from stored results alone.

use std::collections::BTreeSet;

use crate::record::{OracleVerdict, Record, Status};
use crate::results::Results;
use crate::text::{abbreviate, counted};

/// How much of a failure stands beside a mutant that has no trace.
const FAILURE_WIDTH: usize = 100;

/// What a report says of one oracle.
#[derive(Clone, Debug, PartialEq)]
pub struct Figures {
    /// The oracle's name.
    pub name: String,
    /// Labels with their values, over the viable mutants in its scope.
    pub figures: Vec<(&'static str, String)>,
    /// The records that it kills and the evidence does not, by index, each with where it fails.
    pub gaps: Vec<(usize, String)>,
    /// The records that the evidence kills and it does not, by index.
    pub blind_spots: Vec<usize>,
}

/// The figures of each oracle that gave a verdict, by name.
pub fn figures(results: &Results) -> Vec<Figures> {
    let names: BTreeSet<_> =
        results.records.iter().flat_map(|record| record.oracles.keys()).collect();
    names.into_iter().map(|name| of_oracle(name, &results.records)).collect()
}

fn of_oracle(name: &str, records: &[Record]) -> Figures {
    let judged = records
        .iter()
        .enumerate()
        .filter_map(|(at, record)| Some((at, record, record.oracles.get(name)?)));
    let judged: Vec<_> = judged.collect();
    let count = |test: fn(&Record, &OracleVerdict) -> bool| {
        judged.iter().filter(|(_, record, verdict)| test(record, verdict)).count()
    };
    let share =
        |part: usize| format!("{part} of {} ({}%)", judged.len(), 100 * part / judged.len());

    let gaps =
        judged.iter().filter(|(_, record, verdict)| verdict.killed && !record.status.is_killed());
    let place = |verdict: &OracleVerdict| {
        verdict.place().unwrap_or_else(|| {
            abbreviate(verdict.failure.as_deref().unwrap_or_default(), FAILURE_WIDTH)
        })
    };
    let gaps: Vec<_> = gaps.map(|&(at, _, verdict)| (at, place(verdict))).collect();
    // A mutant that only breaks a proof may be the same function, which no oracle could kill.
    let is_refuted = |record: &Record| {
        record.status == Status::Killed || record.status.is_killed() && record.witness.is_some()
    };
    let blind_spots =
        judged.iter().filter(|(_, record, verdict)| is_refuted(record) && !verdict.killed);
    let blind_spots = blind_spots.map(|&(at, ..)| at).collect();
    let replays: u64 = judged.iter().map(|(.., verdict)| u64::from(verdict.replays)).sum();
    let cost: u64 = judged.iter().map(|(.., verdict)| verdict.cost).sum();

    let mut figures = vec![
        ("spec-kill share", share(count(|_, verdict| verdict.killed))),
        ("test-spec gap", share(gaps.len())),
        (
            "spec escapes",
            share(count(|record, verdict| !verdict.killed && !record.status.is_killed())),
        ),
        ("mapping coverage", share(count(|_, verdict| verdict.reached))),
        ("cost per replay", counted(cost.div_ceil(replays.max(1)) as usize, "kernel step")),
    ];
    let undecided = count(|_, verdict| verdict.undecided);
    figures.extend((undecided > 0).then(|| ("undecided", share(undecided))));
    Figures { name: name.to_owned(), figures, gaps, blind_spots }
}
