//! What `run` prints.

use std::collections::BTreeMap;

use muro_engine::json::to_line;
use muro_engine::record::{Record, Status};
use muro_engine::text::printable;
use serde::Serialize;

/// A mutant's earlier verdict, and how the new one compares.
#[derive(Serialize)]
pub struct Reinject {
    status: Option<Status>,
    survival_reason: Option<String>,
    transition: String,
    #[serde(skip)]
    is_caught: bool,
}

impl Reinject {
    pub fn new(before: Option<&Record>, now: &Record) -> Self {
        let token = |record: &Record| match record.status {
            Status::Killed => record.killreason.clone().unwrap_or_default(),
            status => status.as_str().to_lowercase(),
        };
        Self {
            status: before.map(|record| record.status),
            survival_reason: before.and_then(|record| record.survival_reason.clone()),
            transition: format!("{}->{}", before.map_or("unknown".into(), token), token(now)),
            is_caught: now.status == Status::Killed,
        }
    }
}

/// The status, the id, the reason and any transition, with tabs between them.
pub fn verdict(record: &Record, reinject: Option<&Reinject>) -> String {
    let killreason = record.killreason.as_deref().unwrap_or("none");
    let mut cells = vec![record.status.to_string(), printable(&record.id).into()];
    cells.push(format!("killreason={killreason}"));
    cells.extend(record.survival_reason.iter().map(|reason| format!("survival_reason={reason}")));
    cells.extend(reinject.map(|reinject| reinject.transition.clone()));
    cells.join("\t") + "\n"
}

/// The record, as a line of JSON.
pub fn trace(record: &Record, reinject: Option<&Reinject>) -> String {
    #[derive(Serialize)]
    struct Trace<'a> {
        #[serde(flatten)]
        record: &'a Record,
        #[serde(skip_serializing_if = "Option::is_none")]
        reinject: Option<&'a Reinject>,
    }

    to_line(&Trace { record, reinject }) + "\n"
}

/// How many mutants made each transition.
pub fn tally<'a>(compared: impl Iterator<Item = &'a Reinject>, moved: usize) -> String {
    let (mut counts, mut judged, mut caught) = (BTreeMap::new(), 0, 0);
    for Reinject { transition, is_caught, .. } in compared {
        *counts.entry(transition).or_insert(0) += 1;
        judged += 1;
        caught += usize::from(*is_caught);
    }
    let counts: String = counts.iter().map(|(token, count)| format!(" {token}={count}")).collect();
    format!("judged={judged} caught={caught} moved={moved}{counts}\n")
}
