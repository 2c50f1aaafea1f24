//! libtest's flags.

use std::io;

use serde_json::Value;

use crate::support::{Crate, Ran, STACK, SURVIVOR};

#[test]
fn filters_select_tests() {
    let user = Crate::with_boxes("filters");
    let all = user.test(&[]).names().len();
    assert_eq!(user.test(&["checks", "#2"]).names(), ["boxes#2", "boxes::checks"]);
    user.test(&["checks", "#2"]).says(&format!("{} filtered out", all - 2));
    assert_eq!(user.test(&["--exact", "boxes#1", SURVIVOR]).fails().names(), ["boxes#1", SURVIVOR]);
    assert_eq!(
        user.test(&["--skip", SURVIVOR, "--skip", "checks"]).passes().names().len(),
        all - 2
    );
    for nothing in [
        &["unit_test"][..],
        &["--exact", "boxes"],
        &["--exact", "boxes#999"],
        &["--exact", "boxes#x99"],
    ] {
        assert!(user.test(nothing).passes().names().is_empty());
    }
}

#[test]
fn a_listing_knows_which_tests_are_ignored() {
    let user = Crate::with_boxes("listing");
    let ran = user.test(&[]);
    let ignored = ran.with("ignored");
    assert!(!ignored.is_empty());
    assert_eq!(user.test(&["--list", "--format", "terse"]).passes().listed(), ran.names());
    assert_eq!(user.test(&["--list", "--format", "terse", "--ignored"]).passes().listed(), ignored);
    assert_eq!(user.test(&["--ignored"]).passes().with("ok"), ignored);
    assert!(user.test(&["--include-ignored"]).fails().with("ignored").is_empty());
}

#[test]
fn the_output_is_the_same_on_any_number_of_threads() {
    let user = Crate::with_boxes("threads");
    let output = |variables, flags| {
        let stdout = user.test_with(variables, flags).fails().says("1 failed").stdout;
        stdout.lines().filter(|line| !line.contains("finished in")).collect::<Vec<_>>().join("\n")
    };
    let one = output(&[], &["--test-threads", "1", "--nocapture"]);
    assert_eq!(one, output(&[], &["--test-threads=7", "--no-capture"]));
    assert_eq!(one, output(&[("RUST_TEST_THREADS", "3")], &["--show-output"]));
    user.test_with(&[("RUST_TEST_THREADS", "0")], &[]).fails().says("--test-threads");
}

#[test]
fn other_formats_hold_the_same_verdicts() {
    let user = Crate::with_boxes("formats");
    let plain = user.test(&[]);
    let json = user
        .test(&["-Z", "unstable-options", "--format", "json", "--report-time", "--color", "always"])
        .fails();
    let events: Vec<Value> =
        json.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let ended = |how: &str| {
        events.iter().filter(|event| event["type"] == "test" && event["event"] == how).count()
    };
    let terse = user.test(&["--format", "terse"]).fails();
    let marks = terse.stdout.lines().nth(2).unwrap();
    for (verdict, event, mark) in
        [("ok", "ok", '.'), ("FAILED", "failed", 'F'), ("ignored", "ignored", 'i')]
    {
        let count = plain.with(verdict).len();
        assert_eq!((ended(event), marks.matches(mark).count()), (count, count));
    }
    let ignored = events.iter().find(|event| event["event"] == "ignored").unwrap();
    assert!(plain.stdout.contains(&format!("ignored ({})", ignored["message"].as_str().unwrap())));
    let junit = user.test(&["-Zunstable-options", "--format=junit"]).fails().stdout;
    let count = |tag| junit.matches(tag).count();
    assert_eq!((count("<testcase "), count("<failure "), count("\n")), (plain.names().len(), 1, 1));
    assert!(!plain.stdout.contains('\x1b'));
    user.test(&["--color", "always"]).says("\x1b[");
}

#[test]
fn a_filtered_run_stores_only_what_it_judged() {
    let user = Crate::with_boxes("filtered-store");
    user.write("specs/boxes.muro", STACK);
    user.test(&["pop#", "--out", "out"]).passes();
    assert!(user.json_lines("out/results.jsonl").iter().all(|record| record["def"] == "pop"));
    let definitions = &user.json_lines("out/books.jsonl")[0]["definitions"];
    assert_eq!(definitions.as_array().unwrap().len(), 1);
}

#[test]
fn the_json_report_holds_the_selected_mutants() {
    let user = Crate::with_boxes("json");
    let ran = user.test_with(&[("MURO_JSON", "new/folder/all.json")], &[]);
    let summary = &user.json_lines("new/folder/all.json")[0]["summary"];
    assert_eq!(summary["killed"], ran.with("ok").len() - 1);
    assert_eq!(summary["discarded"], ran.with("ignored").len());

    user.test(&["--exact", SURVIVOR, "--json", "one.json"]);
    let mutants = &user.json_lines("one.json")[0]["mutants"];
    assert_eq!(mutants.as_array().unwrap().len(), 1);
    assert_eq!(
        (&mutants[0]["id"], &mutants[0]["outcome"]),
        (&SURVIVOR.into(), &"surviving".into())
    );

    user.test(&["checks", "--json", "Cargo.toml/report.json"])
        .fails()
        .says("cannot write Cargo.toml/report.json");
}

#[test]
fn every_flag_of_libtest_is_taken() {
    let user = Crate::with_boxes("all-flags");
    user.write("src/lib.rs", "");
    let help = Ran::of(user.cargo().args(["test", "--lib", "--", "--help"])).passes().stdout;
    let options = help.lines().take_while(|line| !line.starts_with("The FILTER"));
    let options =
        options.filter(|line| line.starts_with("        --") || line.starts_with("    -"));
    let mut flags = vec!["--test"];
    for flag in options.filter_map(|line| line.split(' ').find(|word| word.starts_with("--"))) {
        flags.extend(match flag {
            "--help" => vec![],
            "--color" => vec![flag, "never"],
            "--format" => vec![flag, "terse"],
            "--logfile" | "--skip" | "--test-threads" | "--shuffle-seed" => vec![flag, "4"],
            _ => vec![flag],
        });
    }
    assert!(flags.contains(&"--shuffle-seed"));
    Ran::of(user.cargo().args(["test", "--test=mutants", "--"]).args(flags)).passes();
}

#[test]
fn a_run_can_stop_early_keep_a_log_and_lose_its_reader() {
    let user = Crate::with_boxes("conventions");
    let ran = user.test(&["--fail-fast", "--logfile=log"]).fails();
    let log = std::fs::read_to_string(user.root.join("log")).unwrap();
    assert!(log.ends_with(&format!("failed {SURVIVOR}\n")));
    assert_eq!(log.lines().count(), ran.names().len());
    assert!(user.test(&["--bench"]).passes().with("ok").is_empty());

    let empty = ["MURO_IN_DIFF", "MURO_FUEL", "MURO_ONLY", "MURO_OUT", "RUST_TEST_THREADS"];
    assert_eq!(user.test_with(&empty.map(|name| (name, "")), &[]).with("FAILED"), [SURVIVOR]);
    for flag in ["--list", "checks"] {
        let (_, closed) = io::pipe().unwrap();
        Ran::of(user.cargo().args(["test", "--", flag]).stdout(closed)).passes();
    }
}
