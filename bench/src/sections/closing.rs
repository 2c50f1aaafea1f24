//! The commands that close the loop.

use std::fs;
use std::ops::Range;

use anyhow::{Context, Result};
use muro_core::Arena;
use muro_core::book::Origin;
use muro_core::syntax::{Kind, Mode};
use muro_engine::record::{Outcome, Record};

use super::library::open;
use crate::books::Book;
use crate::site::Site;
use crate::table::{heading, row};
use crate::verdicts::Verdicts;

const LIST_ROWS: usize = 10;

pub fn print(site: &Site) -> Result<()> {
    let audit = format!("`audit`, {LIST_ROWS} rows");
    let columns = [
        "Book",
        "Findings",
        "`suggest`",
        "`--laws`",
        "`prove`",
        "`export`",
        "`run --against`",
        "`run ID`",
        &audit,
    ];
    heading("Closing the loop", &columns);
    for book in site.books_to_explain() {
        let (file, mut verdicts) = (book.file(), Verdicts::by_default(site, book)?);
        site.muro(&["report", &file, "--out", "out"]).output()?;
        let results = fs::read_to_string(site.project.join("out/results.jsonl"))?;
        fs::write(site.project.join("list.tsv"), list(book, &results)?)?;

        let succeeding = || site.muro_in(&site.project, &[0]);
        let killed = verdicts.with("killed").next().context("no mutant is killed")?;
        let one = site.time(succeeding().args(&["run", killed, "--book", &file]))?;
        let export = site.time(succeeding().args(&["export", "--out", "out"]))?;

        let exported = fs::read_to_string(site.project.join("out/survivors.jsonl"))?;
        verdicts.0.retain(|id, _| exported.contains(&format!("\"id\":\"{id}\"")));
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
            site.time(site.muro(&["suggest", &file, "--laws"]))?,
            prove(site, book)?,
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

/// Times proving all the general laws of a book again, if it has any.
fn prove(site: &Site, book: &Book) -> Result<String> {
    let arena = Arena::new();
    let checked = open(&arena, book)?;
    let (entries, mut text) = (checked.book(), book.text.clone());
    for id in entries.ids().rev().filter(|&id| entries.file_of(id).origin == Origin::User) {
        if let Some(law) = entries.definition(id)
            && law.mode == Mode::Evidence
            && matches!(law.body.kind, Kind::Lambda(_))
        {
            text.replace_range(
                law.body.span.start as usize..entries.entry(id).span.end as usize,
                "?",
            );
        }
    }
    if text == book.text {
        return Ok(String::new());
    }
    fs::write(site.folder.join("holes.muro"), text)?;
    site.time(site.muro_in(&site.folder, &[0, 1]).args(&["prove", "holes.muro"]))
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
