//! The commands that close the loop.

use std::fs;
use std::ops::Range;

use anyhow::{Context, Result};
use muro_engine::record::{Outcome, Record};

use crate::books::Book;
use crate::site::Site;
use crate::table::{heading, row};
use crate::verdicts::Verdicts;

const LIST_ROWS: usize = 10;

pub fn print(site: &Site) -> Result<()> {
    let audit = format!("`audit`, {LIST_ROWS} rows");
    let columns =
        ["Book", "Survivors", "`suggest`", "`export`", "`run --against`", "`run ID`", &audit];
    heading("Closing the loop", &columns);
    for book in site.books_to_explain() {
        let (file, mut verdicts) = (book.file(), Verdicts::of(site, book, &[])?);
        site.muro(&["report", &file, "--out", "out"]).output()?;
        let results = fs::read_to_string(site.project.join("out/results.jsonl"))?;
        fs::write(site.project.join("list.tsv"), list(book, &results)?)?;

        let succeeding = || site.muro_in(&site.project, &[0]);
        let killed = verdicts.with("killed").next().context("no mutant is killed")?;
        let one = site.time(succeeding().args(&["run", killed, "--book", &file]))?;
        let export = site.time(succeeding().args(&["export", "--out", "out"]))?;

        verdicts.0.retain(|_, outcome| outcome == "surviving");
        let against = || site.muro(&["run", "--book", &file, "--against", "out/survivors.jsonl"]);
        let survivors = if verdicts.count() == 0 {
            String::new()
        } else {
            let again = against().args(&["--trace-json"]).output()?;
            verdicts.confirm(&Verdicts::read(&again)?, "`run`")?;
            site.time(against())?
        };
        let cells = [
            verdicts.count().to_string(),
            site.time(site.muro(&["suggest", &file]))?,
            export,
            survivors,
            one,
            // It succeeds only if each row is killed by the evidence that killed its mutant.
            site.time(succeeding().args(&["audit", "list.tsv"]))?,
        ];
        row(book.name, &cells);
    }
    Ok(())
}

/// The first killed mutants, written as a list of hand-picked ones.
fn list(book: &Book, results: &str) -> Result<String> {
    let records: Vec<Record> =
        results.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    let escape = |text: &str| text.replace('\\', r"\\").replace('\n', r"\n");
    let row = |record: &Record| {
        // The text to replace must occur once, as it does if it starts where the definition does.
        let Range { start, end } = record.span;
        let before = &book.text[book.text[..start].rfind("\ndef ")? + 1..start];
        let old = escape(&[before, &book.text[start..end]].concat());
        let new = escape(&[before, &record.mutated].concat());
        let proof = &record.killed_by.first()?.name;
        Some(format!("{}\t{}\t{old}\t{new}\t{proof}\n", record.id, book.file()))
    };
    let killed = records.iter().filter(|record| record.outcome == Outcome::Killed);
    Ok(killed.filter_map(row).take(LIST_ROWS).collect())
}
