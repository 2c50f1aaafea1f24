//! Reach against kills, for each piece of evidence.

use std::cmp::Reverse;

use anstyle::{AnsiColor, Style};
use muro_engine::json::to_line;
use muro_engine::message::Message;
use muro_engine::record::Record;
use muro_engine::results::Results;
use muro_engine::tally::Tally;
use muro_engine::text::{counted, listed};
use serde::Serialize;

use muro_core::order::OrderBy;

use super::entries;
use super::scores::percent;
use super::table::table;

/// How many definitions a row names.
const MOST_DEFINITIONS: usize = 4;

/// The evidence of a run, with the indices of the records that each piece reaches and kills.
pub struct Matrix<'a> {
    records: &'a [Record],
    rows: Vec<Row<usize>>,
}

#[derive(Serialize)]
struct Row<Mutant> {
    name: String,
    reaches: Vec<Mutant>,
    kills: Vec<Mutant>,
}

impl<'a> Matrix<'a> {
    pub fn new(results: &'a Results) -> Self {
        let (entries, judges) = entries::number(results);
        // Evidence is numbered first.
        let evidence = entries.into_iter().take_while(|entry| entry.is_evidence);
        let rows = evidence.map(|entry| Row { name: entry.name, reaches: vec![], kills: vec![] });
        let mut rows: Vec<_> = rows.collect();
        let count = rows.len();
        for (record, judges) in judges.into_iter().enumerate() {
            let among_rows = |entries: Vec<usize>| entries.into_iter().filter(|&row| row < count);
            among_rows(judges.reachers).for_each(|row| rows[row].reaches.push(record));
            among_rows(judges.killers).for_each(|row| rows[row].kills.push(record));
        }
        Self { records: &results.records, rows }
    }

    /// One line of JSON, in which mutants that are not viable are listed too.
    pub fn json(&self) -> String {
        let ids = |records: &[usize]| records.iter().map(|&at| &*self.records[at].id).collect();
        let rows = self.rows.iter().map(|Row { name, reaches, kills }| Row::<&str> {
            name: name.clone(),
            reaches: ids(reaches),
            kills: ids(kills),
        });
        format!("{{\"evidence\":{}}}\n", to_line(&rows.collect::<Vec<_>>()))
    }

    /// A table of the mutants that count towards the score, with colours.
    pub fn text(&self) -> String {
        let scored = |records: &[usize]| -> Vec<_> {
            records
                .iter()
                .map(|&at| &self.records[at])
                .filter(|it| it.standing.is_scored())
                .collect()
        };
        let mut idle = Vec::new();
        let rows = self.rows.iter().map(|row| {
            let (reaches, kills) = (scored(&row.reaches), scored(&row.kills));
            let mut style = Style::new();
            if kills.is_empty() && !reaches.is_empty() {
                idle.push((reaches.len(), &*row.name));
                style = AnsiColor::Yellow.on_default();
            }
            let alone = kills.iter().filter(|record| record.killers().len() == 1).count();
            let [reached, killed, alone] =
                [reaches.len(), kills.len(), alone].map(|n| n.to_string());
            (style, row.name.clone(), [reached, killed, alone, by_definition(&reaches, &kills)])
        });
        let mut rows: Vec<_> = rows.collect();
        // The last column is text, so it is padded to stand on the left.
        let width = rows.iter().map(|(.., cells)| cells[3].chars().count()).max().unwrap_or(0);
        let last = format!("{:width$}", "Kills/reaches by definition");
        rows.iter_mut().for_each(|(.., cells)| cells[3] = format!("{:1$}", cells[3], last.len()));
        let mut text = table("Evidence", ["Reaches", "Kills", "Only killer", &last], rows) + "\n\n";
        if !idle.is_empty() {
            idle.order_by(|&(reach, _)| Reverse(reach));
            let names: Vec<_> = idle.iter().map(|&(_, name)| name).collect();
            let notice = format!("evidence that reaches mutants and kills none: {}", listed(names));
            text += &(Message::notice(notice).styled() + "\n");
        }
        let viable =
            self.records.iter().filter(|it| it.standing.is_scored() && it.duplicate_of.is_none());
        let viable: Vec<_> = viable.collect();
        let reached =
            viable.iter().filter(|it| it.tests_run > 0 || !it.killers().is_empty()).count();
        let reach = (!viable.is_empty()).then(|| 100.0 * reached as f64 / viable.len() as f64);
        let (reach, score) = (percent(reach), percent(Tally::of(self.records).score()));
        text + &format!(
            "{}: reach {reach}, score {score}\n",
            counted(viable.len(), "viable mutant")
        )
    }
}

/// The definitions in which evidence reaches the most, each with its kills and its reach.
fn by_definition(reaches: &[&Record], kills: &[&Record]) -> String {
    let mut definitions: Vec<_> = reaches.chunk_by(|a, b| a.def == b.def).collect();
    definitions.order_by(|reached| Reverse(reached.len()));
    let named = definitions.iter().take(MOST_DEFINITIONS).map(|reached| {
        let def = &reached[0].def;
        format!("{def} {}/{}", kills.iter().filter(|it| it.def == *def).count(), reached.len())
    });
    let more = definitions.len().saturating_sub(MOST_DEFINITIONS);
    named.chain((more > 0).then(|| format!("{more} more"))).collect::<Vec<_>>().join(", ")
}
