//! Files as earlier releases wrote them. Every release must open these, so never refresh them:
//! a new schema gets a new folder.

use std::fs;
use std::path::Path;

use crate::ledger::LEDGER;
use crate::support::Sandbox;

const FILES: [&str; 6] =
    ["sample.muro", "muro.toml", LEDGER, "sample.tsv", "out/results.jsonl", "out/books.jsonl"];

fn schema_1() -> Sandbox {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/schema-1");
    let project = Sandbox::with(&[]);
    FILES.iter().for_each(|name| project.write(name, fs::read(folder.join(name)).unwrap()));
    project.run(&["init"]).exits(0);
    project
}

#[test]
fn the_settings_and_every_entry_of_the_ledger_still_apply() {
    let project = schema_1();
    project.run(&["report", "--out", "new"]).exits(0);
    let records = project.records("new/results.jsonl");
    let accepted = records.iter().filter(|record| !record["accepted"].is_null());
    assert_eq!(accepted.count(), project.read(LEDGER).matches("[[mutant]]").count());
    project.run(&["audit"]).exits(0);
}

#[test]
fn stored_results_are_still_reported_exported_and_compared() {
    let project = schema_1();
    project.run(&["report", "--stored", "--out", "out", "--format", "html"]).exits(0);
    project.run(&["export", "--out", "out"]).exits(0);
    let ran = project.run(&["run", "--against", "out/survivors.jsonl"]).exits(1);
    assert_eq!(ran.stdout.lines().count(), project.records("out/survivors.jsonl").len());
    assert!(ran.stderr.contains("moved=0"));
}

#[test]
fn a_newer_schema_is_refused_by_name_whatever_else_it_holds() {
    let toml = ("schema = 1", "schema = 2\nunknown = true");
    let json = ("\"schema\":1", "\"schema\":2");
    for (file, (old, new), words) in [
        (LEDGER, toml, &["report"][..]),
        (LEDGER, toml, &["accept", "--prune"]),
        ("muro-mutants.toml", toml, &["report"]),
        ("out/results.jsonl", json, &["export", "--out", "out"]),
        ("out/results.jsonl", json, &["run", "--against", "out/results.jsonl"]),
        ("out/books.jsonl", json, &["report", "--stored", "--out", "out"]),
    ] {
        let project = schema_1();
        project.write(file, project.read(file).replace(old, new));
        let told = project.run(words).exits(2).stderr;
        assert!(told.contains(file) && told.contains("schema 2 is newer"), "{told}");
    }
}

#[test]
fn the_ledger_holds_under_todays_defaults_and_gains_its_fingerprints() {
    let project = schema_1();
    fs::remove_file(project.path().join("muro-mutants.toml")).unwrap();
    let (old, ids) = (project.read(LEDGER), crate::ledger::accepted(&project, &[]));
    assert_eq!(ids.len(), old.matches("[[mutant]]").count());
    project.run(&["accept", "--prune"]).exits(0);
    assert_eq!(project.read(LEDGER), old);

    project.run(&["accept", "--carry"]).exits(0);
    project.write("sample.muro", project.read("sample.muro").replace("items", "count"));
    assert_eq!(crate::ledger::accepted(&project, &[]), ids);
}
