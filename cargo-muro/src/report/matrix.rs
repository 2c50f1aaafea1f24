//! Reach against kills, for each piece of evidence.

use anstyle::{AnsiColor, Style};
use muro_engine::json::to_line;
use muro_engine::message::Message;
use muro_engine::record::Record;
use muro_engine::results::Results;
use muro_engine::tally::Tally;
use muro_engine::text::{counted, listed};
use serde::Serialize;

use super::entries;
use super::scores::percent;
use super::table::table;

/// The width of the picture of one row. With more mutants than this, neighbours share a column.
const MOST_COLUMNS: usize = 60;
const KEY: &str = "# kills, - reaches";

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

    /// A table of the viable mutants, with colours.
    pub fn text(&self) -> String {
        let viable = (0..self.records.len()).filter(|&at| self.records[at].status.is_viable());
        let viable: Vec<_> = viable.collect();
        let columns = |records: &[usize]| -> Vec<usize> {
            records.iter().filter_map(|record| viable.binary_search(record).ok()).collect()
        };
        let mut idle = Vec::new();
        let rows = self.rows.iter().map(|row| {
            let (reaches, kills) = (columns(&row.reaches), columns(&row.kills));
            let mut style = Style::new();
            if kills.is_empty() && !reaches.is_empty() {
                idle.push((reaches.len(), &*row.name));
                style = AnsiColor::Yellow.on_default();
            }
            let picture = picture(&reaches, &kills, viable.len());
            (style, &*row.name, [reaches.len().to_string(), kills.len().to_string(), picture])
        });
        let key = format!("{KEY:0$}", viable.len().min(MOST_COLUMNS));
        let mut text = table("Evidence", ["Reaches", "Kills", &key], rows.collect()) + "\n\n";
        if !idle.is_empty() {
            idle.sort_by_key(|&(reach, _)| std::cmp::Reverse(reach));
            let names: Vec<_> = idle.iter().map(|&(_, name)| name).collect();
            let notice = format!("evidence that reaches mutants and kills none: {}", listed(names));
            text += &(Message::notice(notice).styled() + "\n");
        }
        let reached = viable.iter().filter(|&&at| self.records[at].tests_run > 0).count();
        let reach = (!viable.is_empty()).then(|| 100.0 * reached as f64 / viable.len() as f64);
        let (reach, score) = (percent(reach), percent(Tally::of(self.records).score()));
        text + &format!(
            "{}: reach {reach}, score {score}\n",
            counted(viable.len(), "viable mutant")
        )
    }
}

/// A sign for each of `total` mutants, in book order.
fn picture(reaches: &[usize], kills: &[usize], total: usize) -> String {
    let width = total.min(MOST_COLUMNS);
    let mut signs = vec![' '; width.max(KEY.len())];
    for (mutants, sign) in [(reaches, '-'), (kills, '#')] {
        mutants.iter().for_each(|mutant| signs[mutant * width / total] = sign);
    }
    signs.into_iter().collect()
}
