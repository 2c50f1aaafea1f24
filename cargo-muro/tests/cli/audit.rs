//! `audit`

use crate::support::{Ran, Sandbox};

const CHECKSUM: &str = include_str!("../books/checksum.muro");
const LIST: &str = include_str!("../books/checksum.mutants.tsv");
const VERDICTS: &str = include_str!("../books/checksum.expected.tsv");

const LIBRARY: &str = r#"def up : run Nat → Nat := λ (n : Nat) → plus n 7
def quote : run String := "a\n"
def hidden : run internal Nat := plus (plus 1 1) 1
"#;
const LAWS: &str = r#"def up-1 : evidence {up 1 ≡ 8 : Nat} := refl
def quoted : evidence {quote ≡ "a\n" : String} := refl
"#;

/// Each line without its detail.
fn verdicts(ran: &Ran) -> String {
    ran.stdout.lines().map(|line| line.rsplit_once('\t').unwrap().0.to_owned() + "\n").collect()
}

/// Audits a list whose cells are parted by `⇥`, against the library with its laws.
fn audit(list: &str, flags: &[&str]) -> Ran {
    let (book, list) = (format!("{LIBRARY}{LAWS}"), list.replace('⇥', "\t"));
    let project = Sandbox::with(&[("b.muro", &book), ("list.tsv", &list)]);
    project.run(&[&["audit", "list.tsv"], flags].concat())
}

#[test]
fn each_row_gets_the_first_verdict_that_applies_however_the_files_were_saved() {
    let padded = |line: &str| format!("{line}{}\n", "\t".repeat(7 - line.split('\t').count()));
    let quoted = LIST.replace("one-octet,three-octets", "\"one-octet, three-octets\"");
    for (book, list) in [
        (CHECKSUM.to_owned(), LIST.to_owned()),
        (CHECKSUM.to_owned(), LIST.replace('\n', "\r")),
        (CHECKSUM.replace('\n', "\r\n"), LIST.to_owned()),
        (format!("\u{feff}{CHECKSUM}"), format!("\u{feff}{}", LIST.replace('\n', "\r\n"))),
        (CHECKSUM.to_owned(), format!("\t\t\n{}", quoted.lines().map(padded).collect::<String>())),
        (
            CHECKSUM.to_owned(),
            format!("Name\tFile\tOld\tNew\tProofs\n\"# a, b\"\n{}", LIST.trim_end()),
        ),
        (CHECKSUM.to_owned(), LIST.replace("\tchecksum", "\t..\\my specs\\checksum")),
    ] {
        let project =
            Sandbox::with(&[("my specs/checksum.muro", &book), ("my specs/list.tsv", &list)]);
        assert_eq!(verdicts(&project.run(&["audit", "my specs/list.tsv"]).exits(1)), VERDICTS);
        assert_eq!(project.read("my specs/checksum.muro"), book);
    }
}

#[test]
fn the_edit_must_lie_in_one_run_body_whatever_else_old_holds() {
    for (old, new, verdict) in [
        ("Nat := λ (n : Nat) → plus n 7\\ndef", "Nat := λ (n : Nat) → plus n 6\\ndef", "KILLED"),
        ("plus n 7", "", "BAD MUTANT"),
        ("plus n 7", "plus n 6\\ndef extra : run Nat := 0", "BAD MUTANT"),
        ("up : run Nat → Nat", "up : run Π (m : Nat) → Nat", "BAD MUTANT"),
        ("def up :", "-- a comment\\ndef up :", "BAD MUTANT"),
        ("8 : Nat} := refl", "8 : Nat} := (refl)", "BAD MUTANT"),
        ("plus n 7", "up n", "BAD MUTANT"),
        (" 1", " 2", "NOT APPLIED"),
    ] {
        let ran = audit(&format!("row⇥b.muro⇥{old}⇥{new}⇥up-1"), &[]);
        assert_eq!(verdicts(&ran), format!("{verdict}\trow\n"), "{new}");
    }
}

#[test]
fn quotes_are_text_and_a_spreadsheets_quoting_is_pointed_out() {
    audit(r#"row⇥b.muro⇥:= "a\\n"⇥:= "b"⇥quoted"#, &[]).exits(0);
    let ran = audit(r#"row⇥b.muro⇥":= ""a\\n"""⇥":= ""b"""⇥quoted"#, &[]).exits(1);
    assert!(ran.stdout.starts_with("NOT APPLIED\trow\t") && ran.stdout.contains("spreadsheet"));
    let ran = audit(r#"row⇥b.muro⇥plus n 7⇥"fst (n, 7)"⇥up-1"#, &[]).exits(1);
    assert!(ran.stdout.starts_with("BAD MUTANT\trow\t") && ran.stdout.contains("spreadsheet"));
}

#[test]
fn running_out_of_fuel_is_no_error_and_does_not_pass() {
    let book = "def spin : run Nat → Nat := λ (n : Nat) → match n motive (λ _ → Nat) | 0 => 0 | suc p => spin p
def zero : run Nat := spin 1\ndef is-zero : evidence {zero ≡ 0 : Nat} := refl\n";
    let list = "slow\tb.muro\tspin 1\tspin 1000000000\tis-zero\tsame:it is 0 as well\n";
    let project = Sandbox::with(&[("b.muro", book), ("list.tsv", list)]);
    let ran = project.run(&["audit", "list.tsv", "--fuel", "20"]).exits(1);
    assert_eq!(ran.stdout, "NO ERROR\tslow\tthe fuel ran out in `is-zero`\n");
}

#[test]
fn strict_mode_wants_no_gap_and_a_killed_row_for_each_definition() {
    let up = "up⇥b.muro⇥n 7⇥n 6⇥up-1\n";
    let quote = "quote⇥b.muro⇥:= \"a⇥:= \"b⇥quoted\n";
    let gap = "gap⇥b.muro⇥plus 1 1⇥1⇥⇥gap:nothing uses it\n";
    audit(&[up, quote].concat(), &["--strict"]).exits(0);
    audit(&[up, quote, gap].concat(), &[]).exits(0);
    audit(&[up, quote, gap].concat(), &["--strict"]).exits(1);
    assert!(audit(up, &["--strict"]).exits(1).stderr.contains("add a row for each of `quote`\n"));
    let ran = audit(&[up, quote, gap].concat(), &["--strict", "--only", "^u.$"]).exits(0);
    assert_eq!(verdicts(&ran), "KILLED\tup\n");
    assert!(audit(up, &["--only", "none"]).exits(0).stderr.contains("nothing was judged"));
}

#[test]
fn rows_are_judged_in_the_importer_that_is_named() {
    let project = Sandbox::with(&[
        ("lib/b.muro", LIBRARY),
        ("lib/list.tsv", "up\tb.muro\tn 7\tn 6\tup-1\n"),
        ("laws.muro", &format!("import \"lib/b.muro\"\n{LAWS}")),
        ("other.muro", LIBRARY),
        ("muro-mutants.toml", "[mutate]\nlists = [\"lib/list.tsv\"]\n"),
    ]);
    let alone = project.run(&["audit", "lib/list.tsv"]).exits(1);
    assert_eq!(verdicts(&alone), "SURVIVED\tup\n");
    assert!(alone.stdout.contains("lib/b.muro has no `up-1`"), "{}", alone.stdout);
    project.run(&["audit", "lib/list.tsv", "--book", "laws.muro"]).exits(0);
    project.run(&["audit"]).exits(0);
    let ran = project.run(&["audit", "--book", "other.muro"]).exits(2);
    assert!(ran.stderr.contains("lib/list.tsv:1: lib/b.muro is not imported by `other.muro`"));

    project.write("lib/b.muro", LIBRARY.replace("n 7", "n 7 7"));
    assert_eq!(project.run(&["audit", "lib/list.tsv"]).exits(2).stdout, "");
}

#[test]
fn a_malformed_list_names_the_line_and_the_cause() {
    for (list, cause) in [
        ("# nothing\n\n", "list.tsv has no rows"),
        ("\na,b.muro,n 7,n 6,up-1", "list.tsv:2: this row has 1 cell"),
        ("a⇥b.muro⇥⇥n 6⇥up-1", "list.tsv:1: OLD is empty"),
        ("a⇥b.muro⇥n 7⇥n 6⇥up-1⇥gap:", "neither `same:REASON` nor `gap:REASON`"),
        ("a⇥b.muro⇥n 7⇥n 6⇥up-1⇥gap:x⇥more", "`more` is past the sixth"),
        (
            "a⇥b.muro⇥n 7⇥n 6⇥up-1\na⇥b.muro⇥n 7⇥n 5⇥up-1",
            "list.tsv:2: line 1 already has the name `a`",
        ),
        ("a⇥c.muro⇥n 7⇥n 6⇥up-1", "list.tsv:1: c.muro does not exist"),
    ] {
        let told = audit(list, &[]).exits(2).stderr;
        assert!(told.contains(cause), "{told}");
    }
}
