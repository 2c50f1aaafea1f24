//! The README shows what the tool really prints.

use crate::support::Crate;

#[test]
fn the_failure_in_the_readme_is_the_real_one() {
    let readme = include_str!("../../README.md");
    let shown = readme.split("```").find(|block| block.contains("error: mutant")).unwrap();
    let ran = Crate::with_example("readme").test(&[]).fails();
    let printed = ran.stdout.replace("-p readme ", "-p example-boxes ");
    for line in shown.lines().skip(1).filter(|line| !line.starts_with('…')) {
        assert!(printed.contains(line), "the README has {line:?}");
    }
}
