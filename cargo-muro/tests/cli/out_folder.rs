//! What a report leaves in its folder.

use std::fs;

use crate::support::{Ran, Sandbox};

const BOOK: &str = "def up : run Nat → Nat := λ (n : Nat) → suc(n)
def up-1 : evidence {up 1 ≡ 2 : Nat} := refl
";
const ALL: &str = "--format=html,stryker,junit,markdown,github";

fn files_in(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(sandbox.path().join(folder)).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn a_failed_run_leaves_nothing_of_an_earlier_one() {
    for (file, text) in [("up.muro", "def"), ("muro-mutants.toml", "["), ("muro.toml", "[mutate]")]
    {
        let sandbox = Sandbox::with(&[("up.muro", BOOK), ("out/notes.md", "The user's.")]);
        sandbox.run(&["report", "--out=out", ALL]).exits(0);
        sandbox.write(file, text);
        sandbox.run(&["report", "--out=out", "--format=junit"]).exits(2);
        assert_eq!(files_in(&sandbox, "out"), ["notes.md"]);
    }
}

#[test]
fn a_report_lasts_as_long_as_its_results_and_a_users_file_longer() {
    let sandbox = Sandbox::with(&[("up.muro", BOOK), ("report.md", "The user's.")]);
    let exists = |name: &str| sandbox.path().join(name).exists();
    sandbox.run(&["report", "--out=.", "--format=junit"]).exits(0);
    sandbox.run(&["report", "--out=.", "--stored", "--format=html"]).exits(0);
    assert!(exists("junit.xml") && exists("report.html"));
    sandbox.run(&["report", "--out=."]).exits(0);
    assert!(exists("junit.xml") && exists("report.html"));
    sandbox.write("up.muro", BOOK.replace("up-1", "up-one"));
    sandbox.run(&["report", "--out=."]).exits(0);
    assert!(!exists("junit.xml") && !exists("report.html") && exists("report.md"));
}

#[test]
fn no_report_holds_an_absolute_path() {
    let top = "import \"../../shared/up.muro\"\ndef one : run Nat := suc(0)\n";
    let sandbox = Sandbox::with(&[("shared/up.muro", BOOK), ("p/v1.2/top.muro", top)]);
    ["p/muro.toml", "p/src/lib.rs", ".git/HEAD"].iter().for_each(|name| sandbox.write(name, ""));
    let here = sandbox.path().canonicalize().unwrap().display().to_string();
    let (out, ledger) = (format!("--out={here}/out"), format!("--ledger={here}/ledger.toml"));
    let run = |folder: &str, words: &[&str]| {
        Ran::of(sandbox.command(words).current_dir(sandbox.path().join(folder)))
    };
    // The entry goes stale, so the report names the ledger.
    run("p", &["accept", "one#1", "--gap=later", &ledger]).exits(0);
    sandbox.write("p/v1.2/top.muro", top.replace("one", "two"));
    for folder in ["p", "p/src"] {
        let printed = run(folder, &["report", &out, &ledger, ALL]).exits(1).stdout;
        assert!(!printed.contains(&here) && printed.contains("file=p/v1.2/top.muro"), "{printed}");
        for name in files_in(&sandbox, "out") {
            assert!(!sandbox.read(&format!("out/{name}")).contains(&here), "{name}");
        }
        assert!(sandbox.read("out/junit.xml").contains("classname=\"v1_2.top\""));
    }
}
