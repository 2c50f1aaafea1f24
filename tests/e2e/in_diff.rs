//! `--in-diff` in a test binary. The command's own tests cover the kinds of diff.

use crate::support::{BOXES, Crate, Ran};

const DIFF: &str = "--- a/specs/boxes.muro\n+++ b/specs/boxes.muro\n@@ -0,0 +1,2 @@\n";
const ADDED: [&str; 2] =
    ["def zero : run Nat := 0\n", "def is-zero : evidence {zero ≡ 0 : Nat} := refl\n"];

#[test]
fn only_the_mutants_that_a_diff_bears_on_are_tests() {
    let user = Crate::with_boxes("in-diff");
    user.write("specs/boxes.muro", ADDED.concat() + BOXES);
    user.write("change.diff", format!("{DIFF}+{}", ADDED.join("+")));
    let ran = user.test(&["--in-diff", "change.diff"]).passes();
    assert_eq!(ran.names(), ["boxes::checks", "zero#1"]);

    user.write("change.diff", "");
    let ran = user.test_with(&[("MURO_IN_DIFF", "change.diff")], &[]).passes();
    assert_eq!(ran.says("bears on no mutant").names(), ["boxes::checks"]);
    user.test(&["--in-diff", "missing.diff"]).fails().says("cannot read missing.diff");
}

#[test]
fn a_stream_that_other_processes_may_have_read_is_refused() {
    let user = Crate::with_boxes("diff-stream");
    user.test(&["--in-diff", "-"]).fails().says("another test binary");
}

#[test]
#[ignore = "needs cargo-nextest"]
fn nextest_takes_no_diff_from_a_stream() {
    let user = Crate::with_boxes("diff-stream-nextest");
    Ran::of(user.cargo().env("MURO_IN_DIFF", "-").args(["nextest", "run"]))
        .fails()
        .says("write the diff to a file");
}
