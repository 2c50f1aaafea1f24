//! muro-core's own steps, by the wall clock and with no process to start.

use std::hint::black_box;
use std::time::Instant;

use anyhow::{Result, anyhow};
use muro_core::Arena;
use muro_core::book::Embedded;
use muro_core::explain::Explainer;
use muro_core::kernel::{Checked, Fuel};
use muro_core::mutate::{Mutator, Operators, Selection, Verdict, classify_all};
use muro_engine::record::Outcome;

use crate::books::Book;
use crate::site::Site;
use crate::stopwatch::median;
use crate::table::{heading, row, time};
use crate::verdicts::Verdicts;

pub fn print(site: &Site) -> Result<()> {
    let columns = ["Book", "`open`", "`mutants`", "`classify_all`", "`refutation`", "`decide`"];
    heading("The library", &columns);
    for book in site.books_to_explain() {
        let (seconds, verdicts) = median(|| steps(book), |(seconds, _)| seconds.iter().sum())?;
        Verdicts::by_default(site, book)?.confirm(&verdicts, "the library")?;
        row(book.name, &seconds.map(time));
    }
    Ok(())
}

pub fn open<'a>(arena: &'a Arena, book: &Book) -> Result<Checked<'a>> {
    let file = book.file();
    let files = [(file.as_str(), book.text.as_bytes())];
    muro_core::open(arena, &Embedded::new(&files), &file, Fuel::default())
        .map_err(|errors| anyhow!("{file} does not check: {errors:?}"))
}

/// The seconds of each step, and the verdicts. Only `classify_all` uses several threads.
fn steps(book: &Book) -> Result<([f64; 5], Verdicts)> {
    let (arena, mut start) = (Arena::new(), Instant::now());
    let mut lap = || std::mem::replace(&mut start, Instant::now()).elapsed().as_secs_f64();

    let checked = open(&arena, book)?;
    let opening = lap();

    let selection =
        Selection { operators: Operators::ALL, cap: Selection::MAX_CAP, ..Selection::default() };
    let mutator = Mutator::new(&checked);
    let mutants_of = |def| mutator.mutants(&arena, def, &selection).list;
    let mutants: Vec<_> = mutator.targets().into_iter().flat_map(mutants_of).collect();
    let listing = lap();

    let verdicts = classify_all(&checked, &mutants);
    let judging = lap();

    let explainer = Explainer::new(&checked);
    let judged = || mutants.iter().zip(&verdicts);
    for (mutant, verdict) in judged() {
        if let Verdict::Killed(killers) = verdict {
            black_box(explainer.refutation(mutant, killers));
        }
    }
    let refuting = lap();

    for (mutant, _) in judged().filter(|(_, verdict)| **verdict == Verdict::Surviving) {
        black_box(explainer.decide(mutant));
    }
    let seconds = [opening, listing, judging, refuting, lap()];

    let outcomes = judged()
        .map(|(mutant, verdict)| (mutant.id.to_string(), Outcome::from(verdict).to_string()));
    Ok((seconds, Verdicts(outcomes.collect())))
}
