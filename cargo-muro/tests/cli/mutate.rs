//! `cargo muro mutate`

use std::process::Stdio;

use expect_test::expect_file;

use crate::support::{Ran, Sandbox};

const HALVES: &str = "\
def half : run Nat → Nat :=
  λ (n : Nat) →
    match n motive (λ _ → Nat)
    | 0 => 0
    | suc m => (match m motive (λ _ → Nat) | 0 => 0 | suc k => suc(half k))

def quoted : run String → String := λ (s : String) → strCat s \"\\\"\t\"

def half-4 : evidence {half 4 ≡ 2 : Nat} := refl
";

fn halves() -> Sandbox {
    Sandbox::with(&[("halves.muro", HALVES)])
}

fn mutate(sandbox: &Sandbox, flags: &str) -> Ran {
    sandbox.run(&["muro", "mutate"].into_iter().chain(flags.split_whitespace()).collect::<Vec<_>>())
}

fn unversioned(report: &str) -> String {
    report.replacen(env!("CARGO_PKG_VERSION"), "VERSION", 1)
}

#[test]
fn the_text_report_follows_a_line_for_each_mutant_on_standard_error() {
    let ran = mutate(&halves(), "halves.muro").exits(0);
    expect_file!["expected/mutate.txt"].assert_eq(&(ran.stderr + &unversioned(&ran.stdout)));
}

#[test]
fn the_json_report_is_one_line_with_the_references_keys() {
    let sandbox = halves();
    let ran =
        mutate(&sandbox, "--json halves.muro --operators all --max-mutants-per-def 3").exits(0);
    expect_file!["expected/mutate.json"].assert_eq(&unversioned(&ran.stdout));
    let report: serde_json::Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(report["mutants"].as_array().unwrap().len(), ran.stderr.lines().count());

    let none = mutate(&sandbox, "--json halves.muro --max-mutants-per-def=0").exits(0);
    assert!(none.stdout.ends_with("\"discarded\":0},\"mutants\":[]}\n"));
}

#[test]
fn only_keeps_the_named_definitions() {
    let ran = mutate(&halves(), "halves.muro --only quoted --operators swap_operands").exits(0);
    assert_eq!(ran.stderr, "quoted#x1 swap_operands surviving\n");
    assert!(
        ran.stdout
            .contains("\nhalves.muro\nquoted: re-checked 0 of 5 evidence definitions\nkilled")
    );
}

#[test]
fn bad_usage_exits_with_1_and_the_first_complaint() {
    let sandbox = halves();
    for (flags, complaint) in [
        ("--fuel 0 --frob", "unknown option: --frob"),
        ("halves.muro --fuel much", "unknown option: --fuel"),
        ("halves.muro --only", "unknown option: --only"),
        ("halves.muro --jobs 0", "unknown option: --jobs"),
        ("--fuel 0", "expected one path"),
        ("halves.muro halves.muro", "expected one path"),
        ("missing.muro --max-survivors -1 --fuel -3", "--fuel must be a positive integer"),
        (
            "missing.muro --max-survivors -1 --max-mutants-per-def -1",
            "--max-mutants-per-def must be a non-negative integer",
        ),
        ("missing.muro --max-survivors -1", "--max-survivors must be a non-negative integer"),
        (
            "halves.muro --only half --only plus --only half-4",
            "--only plus is not a run definition",
        ),
    ] {
        let expected = Ran { code: 1, stdout: String::new(), stderr: format!("{complaint}\n") };
        assert_eq!(mutate(&sandbox, flags), expected, "{flags}");
    }
    let ran = mutate(&sandbox, "halves.muro --operators swap").exits(1);
    assert!(ran.stderr.contains("unknown operator `swap`") && ran.stderr.contains("swap_arms"));
}

#[test]
fn a_book_that_does_not_check_is_refused_before_only_is_read() {
    let sandbox = Sandbox::with(&[("bad.muro", "def n : run Nat := tt")]);
    for book in ["bad.muro", "missing.muro"] {
        let ran = mutate(&sandbox, &format!("{book} --json --only nothing")).exits(2);
        assert_eq!(unversioned(&ran.stdout), "Muro vVERSION\n");
        assert!(ran.stderr.contains(book));
        assert!(ran.stderr.ends_with("\nrefusing to mutate a book that does not check\n"));
    }
}

#[test]
fn a_book_with_nothing_to_mutate_gets_a_warning() {
    let ran = mutate(&Sandbox::with(&[("empty.muro", "")]), "empty.muro").exits(0);
    assert_eq!(ran.stderr, "warning: the book has no run definition to mutate\n");
}

#[test]
fn too_many_survivors_fail_after_the_report() {
    let sandbox = halves();
    let free = mutate(&sandbox, "halves.muro --max-survivors 99999999999999999999").exits(0);
    let survivors = free.stderr.matches(" surviving\n").count();
    assert_eq!(mutate(&sandbox, &format!("halves.muro --max-survivors {survivors}")), free);

    let limit = survivors - 1;
    let over = mutate(&sandbox, &format!("halves.muro --max-survivors {limit}")).exits(1);
    assert_eq!(over.stdout, free.stdout);
    assert_eq!(
        over.stderr,
        format!("{}{survivors} survivors exceed --max-survivors {limit}\n", free.stderr)
    );
}

#[test]
fn a_closed_pipe_changes_neither_the_exit_code_nor_the_messages() {
    let (sandbox, words) = (halves(), ["mutate", "halves.muro", "--max-survivors", "0"]);
    let (_, closed) = std::io::pipe().unwrap();
    let ran = Ran::of(sandbox.command(&words).stdout(Stdio::from(closed))).exits(1);
    assert_eq!(ran.stderr, sandbox.run(&words).stderr);
}

#[test]
fn the_output_is_the_same_on_any_number_of_threads() {
    let copy =
        |at| HALVES.replace("half", &format!("half{at}")).replace("quoted", &format!("quoted{at}"));
    let sandbox = Sandbox::with(&[("copies.muro", &(0..12).map(copy).collect::<String>())]);
    for flags in ["copies.muro --operators all", "copies.muro --json"] {
        let alone = mutate(&sandbox, &format!("{flags} --jobs 1")).exits(0);
        assert!(alone.stderr.lines().count() > 256);
        assert_eq!(mutate(&sandbox, &format!("{flags} --jobs 5")), alone);
        assert_eq!(mutate(&sandbox, flags), alone);
    }
    let json = mutate(&sandbox, "copies.muro --json").stdout;
    assert!(serde_json::from_str::<serde_json::Value>(&json).is_ok());
}

#[test]
fn the_projects_settings_are_not_read() {
    let sandbox = halves();
    let plain = mutate(&sandbox, "halves.muro");
    sandbox.write("muro.toml", "not TOML");
    assert_eq!(
        Ran::of(sandbox.command(&["mutate", "halves.muro"]).env("MURO_ONLY", "quoted")),
        plain
    );
}
