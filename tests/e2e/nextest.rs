//! Runs under cargo-nextest, which starts a process for each test.

use muro_engine::results::Results;

use crate::support::{BOXES, Crate, Ran, STACK, SURVIVOR};

fn two_books(name: &str) -> Crate {
    let user = Crate::new(name, r#"[muro_book!("boxes.muro"), muro_book!("stack.muro")]"#);
    user.write("boxes.muro", BOXES);
    user.write("stack.muro", STACK);
    user
}

fn nextest(user: &Crate, variables: &[(&str, &str)], flags: &[&str]) -> Ran {
    let run =
        ["nextest", "run", "--no-fail-fast", "--status-level=all", "--final-status-level=none"];
    Ran::of(user.cargo().envs(variables.iter().copied()).args(run).args(flags))
}

/// The tests whose line in nextest's output begins with `status`, sorted.
fn with<'a>(ran: &'a Ran, status: &str) -> Vec<&'a str> {
    let lines =
        ran.stderr.lines().filter(|line| line.trim_start().starts_with(&format!("{status} [")));
    let mut names: Vec<_> = lines.map(|line| line.rsplit(' ').next().unwrap()).collect();
    names.sort_unstable();
    names.dedup();
    names
}

#[test]
#[ignore = "needs cargo-nextest"]
fn the_verdicts_are_those_of_cargo_test() {
    let user = two_books("nextest-verdicts");
    let plain = user.test(&[]);
    let ran = nextest(&user, &[("MURO_JSON", "report.json")], &[]).fails().says("survived");
    for (status, verdict) in [("PASS", "ok"), ("FAIL", "FAILED"), ("SKIP", "ignored")] {
        assert_eq!(with(&ran, status), plain.with(verdict));
    }

    let files = std::fs::read_dir(user.root.join("report.json.d")).unwrap();
    let reports: Vec<_> = files.flat_map(|file| user.json_lines(file.unwrap().path())).collect();
    let count = |outcome| reports.iter().filter(|report| report["summary"][outcome] == 1).count();
    assert_eq!((count("killed"), count("surviving")), (plain.with("ok").len() - 2, 1));
}

#[test]
#[ignore = "needs cargo-nextest"]
fn partitions_hold_every_mutant_once_and_their_results_join() {
    let user = two_books("nextest-partitions");
    let plain = user.test(&["--out", "whole"]);
    let mut expected = [plain.with("ok"), plain.with("FAILED")].concat();
    expected.sort_unstable();
    let load = |folder: &str| Results::load(&user.root.join(folder)).unwrap();

    for kind in ["hash", "count"] {
        let shard =
            |n| nextest(&user, &[("MURO_OUT", kind)], &["--partition", &format!("{kind}:{n}/3")]);
        let shards = [1, 2, 3].map(shard);
        let mut seen: Vec<_> =
            shards.iter().flat_map(|ran| [with(ran, "PASS"), with(ran, "FAIL")].concat()).collect();
        seen.sort_unstable();
        assert_eq!(seen, expected);
        assert_eq!(load(kind), load("whole"));
    }

    // After an edit, none of the earlier results may pass for the new book's.
    user.write("boxes.muro", format!("-- Edited.\n{BOXES}"));
    nextest(&user, &[("MURO_OUT", "hash")], &["stack::"]).passes();
    assert!(load("hash").records.iter().all(|record| record.local_id() != SURVIVOR));
    assert!(load("hash").books.iter().all(|book| book.partial));
}

#[test]
#[ignore = "needs cargo-nextest"]
fn the_ledger_and_lists_give_the_verdicts_of_cargo_test() {
    let user = two_books("nextest-ledger");
    user.shell("cargo muro accept 'boxes#10' --gap later").passes();
    let ledger = std::fs::read_to_string(user.root.join("muro-accepted.toml")).unwrap();
    let stale = ledger[ledger.find("[[").unwrap()..].replace("\"boxes\"", "\"gone\"");
    user.write("muro-accepted.toml", ledger + &stale);
    user.write("muro-mutants.toml", "[mutate]\nlists = [\"l.tsv\"]\n");
    user.write("l.tsv", "lost\tboxes.muro\tsuc(boxes rest)\tboxes rest\tfull-boxes\n");

    let (plain, ran) =
        (user.test(&[]), nextest(&user, &[], &[]).fails().says("stale ledger entry"));
    assert!(plain.with("ok").contains(&"l.tsv::lost"));
    assert!(plain.with("ignored").contains(&"boxes::boxes#10"));
    for (status, verdict) in [("PASS", "ok"), ("FAIL", "FAILED"), ("SKIP", "ignored")] {
        assert_eq!(with(&ran, status), plain.with(verdict));
    }
}
