//! The test binary, `cargo test` and nextest.

use std::fs;

use anyhow::{Context, Result};

use crate::books::Book;
use crate::site::{self, Site};
use crate::table::{heading, memory, ratio, row, time};
use crate::user_crate::{TESTS_RAN, UserCrate};
use crate::verdicts::{Verdicts, same_on_any_threads};

/// nextest starts a process for each mutant, so larger books would take minutes.
const MOST_MUTANTS_FOR_NEXTEST: usize = 1000;

pub fn print(site: &Site) -> Result<()> {
    let has_nextest = site.has_nextest();
    let columns = [
        "Book",
        "Test binary",
        "Over `report`'s time",
        "Memory",
        "Without the profile lines",
        "`cargo test`",
        "One mutant",
        "nextest",
    ];
    heading("Tests", &columns);
    let [user, plain] = UserCrate::both(site)?;
    for book in site.books_to_explain() {
        let (binary, unoptimised) = (user.binary(book.name)?, plain.binary(book.name)?);
        let verdicts = Verdicts::by_default(site, book)?;
        let json = || fs::read_to_string(user.folder.join("report.json"));
        same_on_any_threads("the test binary", |threads| {
            let flags = ["--json", "report.json", "--test-threads", threads];
            let printed = user.test(&binary).args(&flags).output()?;
            let (tests, _) = printed.rsplit_once("finished in").context("no test ran")?;
            Ok(json()? + tests)
        })?;
        verdicts.confirm(&Verdicts::read(&json()?)?, "the test binary")?;

        let killed = verdicts.with("killed").next().context("no mutant is killed")?;
        let report = site.muro(&["report", &book.file(), "--out", "out"]).cost(site.clock)?;
        let tests = user.test(&binary).cost(site.clock)?;
        let suits_nextest = has_nextest && verdicts.count() <= MOST_MUTANTS_FOR_NEXTEST;
        let cells = [
            time(tests.seconds),
            ratio(tests.seconds / report.seconds),
            memory(tests.megabytes),
            site.time(plain.test(&unoptimised))?,
            site.time(user.cargo(&["test"], book.name, TESTS_RAN))?,
            site.time(user.test(&binary).args(&["--exact", killed]))?,
            if suits_nextest { nextest(site, &user, book, verdicts)? } else { String::new() },
        ];
        row(book.name, &cells);
    }
    Ok(())
}

/// Times one run, in which each test also writes its verdict.
fn nextest(site: &Site, user: &UserCrate, book: &Book, mut verdicts: Verdicts) -> Result<String> {
    let parts = user.folder.join("nextest.json.d");
    site::clear(&parts)?;
    let run = user.cargo(&["nextest", "run", "--no-fail-fast"], book.name, TESTS_RAN);
    let cost = run.env("MURO_JSON", "nextest.json").once(site.clock)?;

    let lines = fs::read_dir(parts)?.map(|part| fs::read_to_string(part?.path()));
    let ran = Verdicts::read(&lines.collect::<Result<String, _>>()?)?;
    // Ignored tests are not run, and only the search knows which those are.
    verdicts.0.retain(|id, _| ran.0.contains_key(id));
    verdicts.confirm(&ran, "nextest")?;
    Ok(time(cost.seconds))
}
