//! `report`, its formats, and `matrix`.

use std::fs;

use anyhow::Result;

use crate::site::Site;
use crate::table::{heading, memory, row, time};
use crate::verdicts::{Verdicts, same_on_any_threads};

const FORMATS: [&str; 5] = ["html", "markdown", "junit", "stryker", "github"];

pub fn print(site: &Site) -> Result<()> {
    let columns = ["Book", "`report`", "Memory", "`matrix`", "`--stored`"];
    heading("Reports", &[&columns[..], &FORMATS].concat());
    for book in site.books_to_explain() {
        let file = book.file();
        let report = || site.muro(&["report", &file, "--out", "out"]);
        let results = || fs::read_to_string(site.project.join("out/results.jsonl"));
        let plain = report().cost(site.clock)?;
        same_on_any_threads("`report`", |threads| {
            Ok(report().env("RAYON_NUM_THREADS", threads).output()? + &results()?)
        })?;
        Verdicts::by_default(site, book)?.confirm(&Verdicts::read(&results()?)?, "`report`")?;

        let stored = || site.muro(&["report", "--stored", "--out", "out"]);
        let mut cells = vec![
            time(plain.seconds),
            memory(plain.megabytes),
            site.time(site.muro(&["matrix", &file]))?,
            site.time(stored())?,
        ];
        for format in FORMATS {
            cells.push(site.time(stored().args(&["--format", format]))?);
        }
        row(book.name, &cells);
    }
    Ok(())
}
