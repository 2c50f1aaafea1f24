//! Hand-picked rows as tests.

use crate::support::Crate;

/// No classic operator applies to it.
const LIBRARY: &str = "def port : run U32 := toU32 80\ndef limit : run U32 := toU32 9\n";
const LAWS: &str = "import \"lib.muro\"\ndef http : evidence {port ≡ toU32 80 : U32} := refl\n";
const KILLED: &str = "other-port\tlib.muro\t80\t81\thttp\n";
const GAP: &str = "other-limit\tlib.muro\t32 9\t32 8\t\tgap:nothing states it\n";

fn user(name: &str, options: &str) -> Crate {
    let user = Crate::new(
        name,
        &format!(r#"[muro_book!("specs/laws.muro", operators = classic, {options})]"#),
    );
    user.write("specs/lib.muro", LIBRARY);
    user.write("specs/laws.muro", LAWS);
    user.write("specs/l.tsv", [KILLED, GAP].concat());
    user
}

#[test]
fn a_macros_rows_are_judged_in_its_book_and_read_at_run_time() {
    let user = user("list-macro", r#"lists = ["specs/l.tsv"]"#);
    let names = ["laws::checks", "specs/l.tsv::other-limit", "specs/l.tsv::other-port"];
    assert_eq!(user.test(&[]).passes().with("ok"), names);
    assert_eq!(user.test(&["--list"]).listed(), names);
    assert!(user.test(&["--list", "--ignored"]).listed().is_empty());

    let strict = user.test(&["--strict"]).fails().says("add a row for each of `limit`\n");
    assert_eq!(strict.with("FAILED"), ["lists::cover-every-definition", names[1]]);

    user.write("specs/l.tsv", [&KILLED.replace("http", "https"), GAP].concat());
    let red = user.test(&[]).fails().says("specs/l.tsv:1: `other-port` is WRONG PLACE");
    assert_eq!(user.shell(red.after("to run it alone: ")).fails().names(), [names[2]]);
    user.write("specs/l.tsv", "other-port,lib.muro");
    user.test(&[]).fails().says("specs/l.tsv:1: this row has 1 cell");
}

#[test]
fn the_rows_of_the_settings_file_find_their_book() {
    let user = user("list-settings", "");
    user.write("muro-mutants.toml", "[mutate]\nlists = [\"specs/l.tsv\"]\n");
    user.write("specs/own.muro", LAWS.replace("import \"lib.muro\"\n", LIBRARY));
    let others = "own\town.muro\t:= toU32 80\t:= toU32 8\thttp\nlost\tnone.muro\ta\tb\thttp\n";
    user.write("specs/l.tsv", [KILLED, others].concat());
    let ran = user.test(&["l.tsv"]).fails().says("specs/none.muro does not exist");
    assert_eq!(ran.with("ok"), ["specs/l.tsv::other-port", "specs/l.tsv::own"]);
    assert_eq!(ran.with("FAILED"), ["specs/l.tsv::lost"]);
}
