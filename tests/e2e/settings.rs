//! Where settings come from.

use crate::support::{BOXES, Crate, Ran, STACK};

fn mutants(ran: &Ran) -> usize {
    ran.names().iter().filter(|name| name.contains('#')).count()
}

#[test]
fn a_flag_outranks_the_environment_then_the_macro_then_the_file() {
    let user = Crate::with_boxes("precedence");
    user.write(
        "muro-mutants.toml",
        "\u{feff}# Ours.\r\n\r\n[mutate]\r\noperators = \"classic\"\r\nmax-mutants-per-def = 1\r\n",
    );
    assert_eq!(mutants(&user.test(&[])), 1);
    user.set_books(r#"[muro_book!("specs/boxes.muro", max_mutants_per_def = 2)]"#);
    assert_eq!(mutants(&user.test(&[])), 2);
    let variable = [("MURO_MAX_MUTANTS_PER_DEF", "3")];
    assert_eq!(mutants(&user.test_with(&variable, &[])), 3);
    assert_eq!(mutants(&user.test_with(&variable, &["--max-mutants-per-def", "4"])), 4);
}

#[test]
fn macro_options_belong_to_their_book() {
    let user = Crate::new(
        "options",
        r#"[muro_book!("stack.muro", only = [top, "pop"], skip = [pop], operators = [swap_arms], fuel = 4000),
            muro_book!("boxes.muro", operators = all,)]"#,
    );
    user.write("stack.muro", STACK);
    user.write("boxes.muro", BOXES);
    assert_eq!(user.test(&["stack::"]).passes().names(), ["stack::checks", "stack::top#1"]);
    assert!(user.test(&["--list"]).listed().iter().any(|name| name.starts_with("boxes::boxes#x")));
    user.test(&["boxes::", "--fuel=3000", "--ledger", "our ledger.toml"])
        .says("suggest 'boxes#10' --book boxes.muro --fuel 3000 --ledger 'our ledger.toml'")
        .says("--book boxes.muro --fuel 3000 --ledger 'our ledger.toml' --gap");
    // A name from a flag need only be in one of the books.
    let ran = user.test(&["--only", "depth", "#"]).passes();
    assert_eq!(ran.names(), ["stack::depth#1"]);
}

#[test]
fn a_mistaken_setting_fails_with_the_reason() {
    let user = Crate::with_boxes("mistakes");
    user.test(&["--only", "boxs"])
        .fails()
        .says("`boxs` is not a run definition")
        .says("did you mean `boxes`?");
    user.test(&["--only", "twice", "boxes#"]).fails().says("`twice` is not a run definition");
    user.test(&["--operators", "swap"]).fails().says("unknown operator `swap`");
    user.test(&["--max-mutants-per-def", "0"]).fails().says("nothing to mutate");
    for (table, reason) in [
        ("feul = 10", "did you mean `fuel`?"),
        ("fuel = 0", "expected a nonzero"),
        ("operators = [\"swap\"]", "unknown operator `swap`"),
        ("min-score = 101", "from 0 to 100"),
        ("fuel = ", "muro-mutants.toml:2:"),
    ] {
        user.write("muro-mutants.toml", format!("[mutate]\n{table}\n"));
        user.test(&[]).fails().says("muro-mutants.toml:2:").says(reason);
    }
    user.write("muro-mutants.toml", b"\xff\xfe[\0m\0");
    user.test(&[]).fails().says("cannot read muro-mutants.toml: line 1 is not UTF-8");
}

#[test]
fn a_binary_that_has_lost_its_crate_says_so() {
    let user = Crate::with_boxes("moved");
    let built = Ran::of(user.cargo().args(["test", "--no-run"])).passes().stderr;
    let binary = built.trim_end().rsplit_once(" (").unwrap().1.trim_end_matches(')');
    let mut moved = std::process::Command::new(user.root.join(binary));
    std::fs::remove_dir_all(&user.root).unwrap();
    Ran::of(moved.env("CARGO_MANIFEST_DIR", "")).says("its settings and its ledger are not read");
}
