//! What a mutant costs in a book with ten times the definitions.

use anyhow::Result;

use crate::books::{Book, TENFOLD};
use crate::site::Site;
use crate::table::{heading, ratio, row};
use crate::verdicts::{DEFAULTS, Verdicts};

pub fn print(site: &Site) -> Result<()> {
    heading("A mutant's cost at ten times the size", &["Books and command", "Time", "Memory"]);
    let book = |name| site.books.iter().find(|book| book.name == name);
    for (small, large) in TENFOLD.iter().filter_map(|&(a, b)| book(a).zip(book(b))) {
        let all = ["--operators", "all"];
        let commands: [(_, &[_]); 4] =
            [("check", &[]), ("mutate", &[]), ("mutate", &all), ("report", DEFAULTS)];
        for (command, flags) in commands {
            let per_mutant = |book: &Book| -> Result<[f64; 2]> {
                let mutants = Verdicts::of(site, book, flags)?.count() as f64;
                let cost = site.muro(&[command, &book.file()]).args(flags).cost(site.clock)?;
                Ok([cost.seconds / mutants, cost.megabytes / mutants])
            };
            let (before, after) = (per_mutant(small)?, per_mutant(large)?);
            let line = if command == "report" {
                command.into()
            } else {
                [&[command], flags].concat().join(" ")
            };
            row(
                &format!("{} to {}, `{line}`", small.name, large.name),
                &[0, 1].map(|at| ratio(after[at] / before[at])),
            );
        }
    }
    Ok(())
}
