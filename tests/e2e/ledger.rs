//! The ledger, as `cargo test` sees it.

use crate::support::{BOXES, Crate, ONE_ITEM, STACK, SURVIVOR};

#[test]
fn the_command_in_a_failure_turns_the_next_run_green() {
    let user = Crate::with_boxes("first-accept");
    let red = user.test(&[]).fails();
    user.shell(red.after("to leave the gap: ")).passes();

    assert_eq!(user.test(&[]).passes().verdicts()[SURVIVOR], "ignored");
    assert!(user.test(&["--list", "--ignored"]).listed().contains(&SURVIVOR));
    assert_eq!(user.test(&["--ignored"]).fails().says("REASON").with("FAILED"), [SURVIVOR]);
    assert_eq!(user.test(&["--strict"]).fails().says("known gap").with("FAILED"), [SURVIVOR]);
    assert!(!user.test(&["--strict", "--list", "--ignored"]).listed().contains(&SURVIVOR));
    user.test(&["--max-mutants-per-def", "9"]).passes();
}

#[test]
fn a_same_function_is_ignored_in_strict_mode_and_passes_when_run() {
    let user = Crate::new("same", r#"[muro_book!("up.muro", strict = true, operators = classic)]"#);
    // There is no key, so every mutant is the same function. Neither search nor proof shows that.
    let book = "data Key : Type where
        key : Π (-proof : Π (n : U32) → {xori n n ≡ toU32 1 : U32}) → Key
        def up : run Key → Nat → Nat := λ (k : Key) → λ (n : Nat) → n";
    user.write("up.muro", book);
    user.shell(user.test(&[]).fails().after("if it is the same function: ")).passes();
    assert_eq!(user.test(&[]).passes().with("ignored"), ["up#1"]);
    assert_eq!(user.test(&["--ignored"]).passes().with("ok"), ["up#1"]);
}

#[test]
fn a_stale_entry_is_a_failing_test_of_the_target_that_has_its_book() {
    let user = Crate::with_boxes("stale");
    user.shell("cargo muro accept 'boxes#10' --gap later").passes();
    user.write("specs/boxes.muro", format!("{BOXES}{ONE_ITEM}"));
    let red = user.test(&["--out", "out"]).fails().says("`boxes#10` is now killed");
    let [stale] = red.with("FAILED")[..] else { panic!("one test fails") };
    assert!(
        stale.starts_with("ledger::boxes@") && user.test(&["--list"]).listed().contains(&stale)
    );
    assert_eq!(user.test(&["--exact", stale]).fails().names(), [stale]);
    user.test(&["boxes#"]).passes();
    user.shell("cargo muro report --stored --out out").fails().says("1 stale entry");

    user.write("stack.muro", STACK);
    user.set_books(r#"[muro_book!("stack.muro")]"#);
    user.test(&[]).passes();
    user.shell(red.after("to remove it: ")).passes();
    user.shell("cargo muro report").passes();

    user.write("muro-accepted.toml", "schema = 2\n");
    user.test(&[]).fails().says("schema 2 is newer");
}
