//! `cargo muro report` and `matrix`. `tests/web` opens the formats in the programs they are for.

use serde_json::Value;

use crate::support::{Ran, Sandbox};

const CLOCK: &str = include_str!("../books/clock.muro");
const HOSTILE: &str = include_str!("../books/hostile.muro");
const REPORT: [&str; 2] = ["report", "--out=out"];

fn clock() -> Sandbox {
    Sandbox::with(&[("clock.muro", CLOCK)])
}

fn report(sandbox: &Sandbox, flags: &[&str]) -> Ran {
    sandbox.run(&[&REPORT, flags].concat())
}

fn ids(sandbox: &Sandbox, chosen: impl Fn(&Value) -> bool) -> Vec<String> {
    let records = sandbox.records("out/results.jsonl").into_iter().filter(chosen);
    records.map(|record| record["id"].as_str().unwrap().to_owned()).collect()
}

fn survivors(sandbox: &Sandbox) -> Vec<String> {
    ids(sandbox, |record| record["finding"] == true)
}

#[test]
fn findings_come_first_and_then_a_score_for_each_definition() {
    let sandbox = clock();
    for flags in [&[][..], &["--details=1"], &["--details=0"]] {
        let summary = report(&sandbox, flags).exits(1).stdout;
        let (findings, scores) = summary.split_once("\nDefinition ").unwrap();
        let all = survivors(&sandbox);
        assert!(all.iter().all(|id| findings.contains(id)), "{findings}");
        let tick = scores.lines().find(|line| line.starts_with("tick ")).unwrap();
        let killed =
            ids(&sandbox, |record| record["def"] == "tick" && record["outcome"] == "killed");
        assert_eq!(tick.split_whitespace().nth(1).unwrap(), killed.len().to_string());
    }
}

#[test]
fn a_finding_shows_its_diff() {
    let summary = report(&clock(), &[]).exits(1).stdout;
    let lines: Vec<_> = summary.lines().map(str::trim).collect();
    let diff = ["-    | ringing => ringing", "+    | ringing => ticking 0"];
    assert!(lines.windows(2).any(|pair| pair == diff), "{summary}");
}

#[test]
fn tells_of_the_cap_and_of_definitions_without_a_viable_mutant() {
    let book = format!("{CLOCK}def seven : run Nat := 7\n");
    let ran = report(
        &Sandbox::with(&[("clock.muro", &book)]),
        &["--max-mutants-per-def=1", "--operators=classic"],
    );
    assert!(ran.stdout.contains("the cap left out mutants of `tick`"), "{}", ran.stdout);
    assert!(ran.stdout.lines().any(|line| line.contains("no viable") && line.contains("`seven`")));
}

#[test]
fn limits_tolerate_survivors_up_to_them() {
    let sandbox = clock();
    report(&sandbox, &[]).exits(1);
    let count = survivors(&sandbox).len();
    report(&sandbox, &[&format!("--max-survivors={count}")]).exits(0);
    let over = report(&sandbox, &[&format!("--max-survivors={}", count - 1)]).exits(1);
    assert!(over.stderr.contains("the maximum is"), "{}", over.stderr);

    let killed = ids(&sandbox, |record| record["outcome"] == "killed").len();
    let score = 100 * killed / (killed + count);
    sandbox.write("muro-mutants.toml", format!("[mutate]\nmin-score = {score}\n"));
    report(&sandbox, &[]).exits(0);
    let under = report(&sandbox, &[&format!("--min-score={}", score + 1)]).exits(1);
    assert!(under.stderr.contains("the minimum is"), "{}", under.stderr);
    report(&sandbox, &["--min-score=101"]).exits(2);
}

#[test]
fn no_limit_tolerates_a_mutant_that_was_not_judged() {
    let sandbox = clock();
    report(&sandbox, &[]).exits(1);
    let stored = sandbox.read("out/results.jsonl");
    sandbox.write("out/results.jsonl", stored.replacen("\"SURVIVED\"", "\"OUT_OF_FUEL\"", 1));
    let ran = report(&sandbox, &["--stored", "--min-score=0", "--format=junit"]).exits(1);
    assert!(ran.stderr.contains("1 mutant ran out of fuel"), "{}", ran.stderr);
    assert!(sandbox.read("out/junit.xml").contains("errors=\"1\""));
}

#[test]
fn a_stale_ledger_entry_shows_in_the_files_too() {
    let sandbox = clock();
    sandbox.run(&["accept", "tick#10", "--gap", "later"]).exits(0);
    sandbox.run(&["suggest", "clock.muro", "--write"]);
    report(&sandbox, &["--only=tick", "--format=html,junit,markdown"]).exits(1);
    assert!(sandbox.read("out/junit.xml").contains(r#"name="muro" tests="1" failures="1""#));
    for name in ["out/junit.xml", "out/report.html", "out/report.md"] {
        assert!(sandbox.read(name).contains("is now killed"), "{name}");
    }
}

#[test]
fn stored_results_give_the_same_reports_and_notice_an_edit() {
    let sandbox = clock();
    let formats = "--format=html,stryker,junit,markdown";
    let names =
        ["report.html", "stryker.json", "junit.xml", "report.md"].map(|name| format!("out/{name}"));
    let judged = report(&sandbox, &[formats]).exits(1);
    let files = names.each_ref().map(|name| sandbox.read(name));
    names.iter().for_each(|name| sandbox.write(name, ""));
    assert_eq!(report(&sandbox, &["--stored", formats]).exits(1).stdout, judged.stdout);
    assert_eq!(names.each_ref().map(|name| sandbox.read(name)), files);

    assert!(report(&sandbox, &["--stored", "--only=tick"]).stderr.contains("do not change stored"));

    sandbox.write("clock.muro", "no longer a book");
    let later = report(&sandbox, &["--stored", formats]).exits(1);
    for text in [later.stdout, sandbox.read("out/report.html"), sandbox.read("out/report.md")] {
        assert!(text.contains("clock.muro has changed since it was judged"));
    }
}

#[test]
fn stored_results_that_are_missing_or_mismatched_are_refused() {
    let sandbox = clock();
    assert!(report(&sandbox, &["--stored"]).exits(2).stderr.contains("holds no results"));
    report(&sandbox, &[]).exits(1);
    let mut book = sandbox.records("out/books.jsonl").remove(0);
    book["sources"]["clock.muro"] = "λ".into();
    sandbox.write("out/books.jsonl", book.to_string());
    assert!(report(&sandbox, &["--stored"]).exits(2).stderr.contains("judge the books again"));
    std::fs::remove_file(sandbox.path().join("out/books.jsonl")).unwrap();
    assert!(report(&sandbox, &["--stored"]).exits(2).stderr.contains("books.jsonl is missing"));
}

#[test]
fn a_run_without_a_viable_mutant_says_that_it_tested_nothing() {
    let book = "data V : Nat → Type where\n  z : V 0\n  s : V 1\ndef v : run V 0 := z\n";
    let ran = report(&Sandbox::with(&[("book.muro", book)]), &[]).exits(0);
    assert!(ran.stderr.contains("warning: no mutant is viable"), "{}", ran.stderr);
}

#[test]
fn an_annotation_counts_characters_from_the_repository_and_escapes_the_book() {
    let sandbox = Sandbox::with(&[
        (".git/HEAD", ""),
        ("sub/muro-mutants.toml", ""),
        ("sub/a,%0A.muro", HOSTILE),
    ]);
    let mut command =
        sandbox.command(&["report", "--out=out", "--format=github", "--operators=classic"]);
    let printed = Ran::of(command.current_dir(sandbox.path().join("sub"))).exits(1).stdout;
    let word = printed.lines().next().unwrap().strip_prefix("::stop-commands::").unwrap();
    let (_, commands) = printed.split_once(&format!("\n::{word}::\n")).unwrap();
    assert!(commands.lines().all(|line| line.starts_with("::warning ")), "{commands}");

    let (before, _) = HOSTILE.lines().nth(1).unwrap().split_once("a) --").unwrap();
    let column = before.chars().count() + 1;
    let place = format!("file=sub/a%2C%250A.muro,line=2,endLine=2,col={column},endColumn={column}");
    assert!(commands.contains(&format!("::warning {place},title=tag#1 ")), "{commands}");
    assert!(commands.contains("]]>%250A"), "{commands}");
    assert!(!printed.contains(['\x01', '\x1b', '\r']));
}

#[test]
fn the_matrix_shows_evidence_that_reaches_and_kills_nothing() {
    let sandbox = Sandbox::with(&[("clock.muro", CLOCK)]);
    report(&sandbox, &[]).exits(1);
    let matrix: Value =
        serde_json::from_str(&sandbox.run(&["matrix", "--json"]).exits(0).stdout).unwrap();
    let rows = matrix["evidence"].as_array().unwrap();
    assert_eq!(rows.len(), 4);
    for row in rows {
        let killers = |record: &Value| record["killed_by"].as_array().unwrap().clone();
        let kills =
            ids(&sandbox, |record| killers(record).iter().any(|by| by["name"] == row["name"]));
        assert_eq!(row["kills"], Value::from(kills));
    }
    assert!(sandbox.run(&["matrix"]).exits(0).stdout.contains("kills none: `smoke`"));
    let text = sandbox.run(&["matrix"]).stdout;
    let row = |name| text.lines().find(|line| line.starts_with(name)).unwrap();
    assert!(row("Evidence").ends_with("Reaches  Kills  Only killer  Kills/reaches by definition"));
    let cells: Vec<_> = row("smoke").split_whitespace().collect();
    assert_eq!(cells[2..], ["0", "0", "snooze", &format!("0/{}", cells[1])]);
}
