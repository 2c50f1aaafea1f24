//! What becomes of a book's mutants under `cargo test`.

use std::process::Command;

use crate::support::{BOXES, Crate, ONE_ITEM, Ran, SURVIVOR};

#[test]
fn a_survivor_fails_until_its_suggestion_is_added() {
    let user = Crate::with_boxes("survivor");
    let ran = user.test(&[]).fails().says("--> specs/boxes.muro:9:18").says("`suc(0)` became `0`");
    assert_eq!(ran.with("FAILED"), [SURVIVOR]);
    assert!(ran.with("ok").contains(&"boxes::checks"));
    let ran = ran
        .says("`boxes 3` is `2` in your book, but `1` in the mutant")
        .says("re-checked: `full-boxes`");
    let closing = ran.stdout.lines().last().unwrap();
    assert!(closing.starts_with(&format!("{} mutants: ", ran.names().len() - 1)), "{closing}");

    let alone =
        ran.stdout.lines().find_map(|line| line.split_once("to run it alone: cargo ")).unwrap().1;
    let words = alone.split(' ').map(|word| word.trim_matches('\''));
    assert_eq!(Ran::of(user.cargo().args(words)).fails().names(), [SURVIVOR]);

    let suggestion =
        ran.stdout.lines().map(str::trim).find(|line| line.starts_with("def ")).unwrap();
    user.write("specs/boxes.muro", format!("{BOXES}\n{suggestion}\n"));
    assert_eq!(user.test(&[]).passes().verdicts()[SURVIVOR], "ok");
}

#[test]
fn a_type_error_fails_the_books_own_test() {
    let user = Crate::with_boxes("type-error");
    user.write(
        "specs/boxes.muro",
        format!("{BOXES}def wrong : evidence {{boxes 1 ≡ 2 : Nat}} := refl\n"),
    );
    assert_eq!(user.test(&[]).fails().says("--> specs/boxes.muro:25:").names(), ["boxes::checks"]);
    assert_eq!(user.test(&["--exact", SURVIVOR]).fails().names(), ["boxes::checks"]);
    user.test(&["a_unit_test"]).passes().says("specs/boxes.muro does not check");
}

#[test]
fn a_run_with_nothing_to_mutate_fails() {
    let user = Crate::new(
        "nothing",
        r#"[muro_book!(name = "types", source = "def N : spec Type := Nat")]"#,
    );
    assert_eq!(user.test(&[]).fails().says("nothing to mutate").with("FAILED"), ["setup"]);
    user.test(&["--exact", "setup"]).fails().says("nothing to mutate");
    assert!(user.test(&["--list"]).passes().listed().contains(&"setup"));
}

#[test]
fn the_run_says_what_it_left_untested() {
    let user = Crate::with_boxes("blind-spots");
    user.write("specs/boxes.muro", format!("{BOXES}def seven : run Nat := 7\n"));
    user.test(&["--max-mutants-per-def", "2", "--operators", "classic"])
        .says("; only a sample was judged of `boxes`")
        .says("the cap left out mutants of `boxes`")
        .says("no viable mutant tests the evidence for ")
        .says("`seven`");
}

#[test]
fn a_theorem_that_holds_of_every_program_kills_nothing() {
    let user = Crate::new("broken-proof", r#"[muro_book!("fee.muro")]"#);
    user.write(
        "fee.muro",
        "def fee : run Nat → Nat := λ (n : Nat) → suc(n)\n\
         def step : evidence Π (+n : Nat) → {suc(n) ≡ suc(n) : Nat} := λ (+n : Nat) → refl\n\
         def vacuous : evidence Π (+n : Nat) → {fee n ≡ fee n : Nat} := λ (+n : Nat) → step n\n",
    );
    let ran = user.test(&[]).fails().says("only broke a proof: no statement was found false");
    let ran = ran.says("`fee 1` is `2` in your book, but `0` in the mutant");
    assert_eq!(ran.with("ok"), ["fee::checks"]);
    user.test(&["--require-counterexample=false"]).passes().says("killed by error");

    let way_out = "cargo muro suggest 'fee#1' --book fee.muro --write";
    let ran = user.test(&["--exact", "fee#1"]).fails();
    assert!(ran.stdout.lines().rfind(|line| line.contains("= help:")).unwrap().ends_with(way_out));
    user.shell(way_out).passes();
    user.test(&["--exact", "fee#1"]).passes();
}

#[test]
fn a_mutant_that_is_shown_to_be_the_same_function_is_ignored_with_the_reason() {
    let user = Crate::new(
        "shown-same",
        r#"[muro_book!("both.muro", only = either, operators = swap_args)]"#,
    );
    user.write(
        "both.muro",
        "def or : run WBool → WBool → WBool := λ (a : WBool) → λ (b : WBool) →\n\
         match a motive (λ _ → WBool) | wtrue => wtrue | wfalse => b\n\
         def either : run WBool → WBool → WBool := λ (a : WBool) → λ (b : WBool) → or a b\n",
    );
    let ran = user.test(&[]).passes().says("ignored (the same function: ");
    assert_eq!(ran.with("ignored"), ["either#1"]);
    assert_eq!(user.test(&["--list", "--ignored"]).listed(), ["either#1"]);
    user.test(&["--json", "out.json"]).passes();
    assert_eq!(user.json_lines("out.json")[0]["mutants"][0]["outcome"], "surviving");
}

#[test]
fn each_axiom_is_a_test_and_kills_the_mutants_of_which_it_is_false() {
    let user = Crate::new("axioms", r#"[muro_book!("up.muro")]"#);
    user.write(
        "up.muro",
        "def up : run Nat → Nat := λ (n : Nat) → suc(n)\n\
         axiom adds-one : evidence Π (+n : Nat) → {up n ≡ plus n 1 : Nat}\n\
         axiom one : evidence Π (+n : Nat) → {up n ≡ 1 : Nat}\n",
    );
    let ran = user.test(&[]).fails().says("the axiom `one` is false").says("`one 1` claims");
    assert_eq!(ran.with("FAILED"), ["up::axiom::one"]);
    assert!(ran.with("ok").contains(&"up::axiom::adds-one") && ran.with("ok").contains(&"up#1"));
    assert!(user.test(&["--list"]).listed().contains(&"up::axiom::one"));
    user.test(&["--exact", "up::axiom::one"]).fails();
}

#[test]
fn stored_diffs_apply_however_the_book_was_saved() {
    let user = Crate::new("diffs", r#"[muro_book!("a \"b\"/é é.muro"), muro_book!("c d.muro")]"#);
    let last_line = "def up : run Nat → Nat := λ (n : Nat) → suc(n)";
    user.write("a \"b\"/é é.muro", format!("\u{feff}{BOXES}{ONE_ITEM}").replace('\n', "\r\n"));
    user.write("c d.muro", last_line);
    user.test(&["--out", "out"]).fails();
    Ran::of(Command::new("git").args(["init", "-q"]).current_dir(&user.root)).passes();

    let records = user.json_lines("out/results.jsonl");
    assert!(records.len() > 10);
    for record in records {
        let text = |field: &str| record[field].as_str().unwrap();
        let file = user.root.join(text("file"));
        let old = std::fs::read_to_string(&file).unwrap();
        let start = record["span"]["start"].as_u64().unwrap() as usize;
        let new =
            old[..start].to_owned() + &old[start..].replacen(text("original"), text("mutated"), 1);
        user.write("change.diff", text("diff"));
        Ran::of(Command::new("git").args(["apply", "change.diff"]).current_dir(&user.root))
            .passes();
        assert_eq!(std::fs::read_to_string(&file).unwrap(), new);
        user.write(text("file"), old);
    }
}

#[test]
fn a_run_ends_with_the_edits_that_close_its_findings() {
    let user = Crate::with_example("next-edits");
    let ran = user.test(&[]).fails();
    let (failures, edits) =
        ran.stdout.split_once("\nnext edits:\n 1. add this evidence to ").unwrap();
    let line = edits.lines().nth(1).unwrap().trim();
    let kills = edits.lines().find_map(|line| line.strip_prefix("    kills ")).unwrap();
    let kills: Vec<_> = kills.split('`').skip(1).step_by(2).collect();
    assert!(failures.contains(line) && kills.iter().all(|id| ran.with("FAILED").contains(id)));
    assert!(!user.test(&["--exact", kills[0]]).fails().stdout.contains("next edits"));
}
