//! `check` and `mutate`.

use anyhow::Result;

use crate::site::Site;
use crate::table::{heading, memory, ratio, row, time};
use crate::verdicts::{Verdicts, same_on_any_threads};

pub fn print(site: &Site) -> Result<()> {
    let columns = [
        "Book",
        "Lines",
        "`check`",
        "Mutants",
        "`mutate`",
        "Memory",
        "`--jobs 1`",
        "Gain of `--jobs 2`",
        "Mutants, all operators",
        "`--operators all`",
    ];
    heading("`check` and `mutate`", &columns);
    for book in &site.books {
        let file = book.file();
        let mutate = |flags: &[&str]| site.muro(&["mutate", &file]).args(flags);
        let cost = |flags: &[&str]| mutate(flags).cost(site.clock);
        let everything = same_on_any_threads("`mutate`", |threads| {
            mutate(&["--json", "--operators", "all", "--jobs", threads]).output()
        })?;
        let (plain, one, two) = (cost(&[])?, cost(&["--jobs", "1"])?, cost(&["--jobs", "2"])?);
        let cells = [
            book.text.lines().count().to_string(),
            site.time(site.muro(&["check", &file]))?,
            Verdicts::of(site, book, &[])?.count().to_string(),
            time(plain.seconds),
            memory(plain.megabytes),
            time(one.seconds),
            ratio(one.seconds / two.seconds),
            Verdicts::read(&everything)?.count().to_string(),
            site.time(mutate(&["--operators", "all"]))?,
        ];
        row(book.name, &cells);
    }
    Ok(())
}
