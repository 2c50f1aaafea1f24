//! Follows `docs/loop.md` as a reader would.

use std::fs;

use crate::support::Crate;

const PAGE: &str = include_str!("../../docs/loop.md");

/// Whether a line has the pieces of a pattern in order. `…` stands for any text.
fn fits(line: &str, pattern: &str) -> bool {
    let after = |rest: &'_ str, piece| rest.find(piece).map(|at| at + str::len(piece));
    pattern
        .split('…')
        .try_fold(0, |from, piece| Some(from + after(&line[from..], piece)?))
        .is_some()
}

#[test]
fn each_command_prints_what_the_page_shows() {
    let user = Crate::with_example("walkthrough");
    let (page, mut commands) = (PAGE.replace("\r\n", "\n"), 0);
    let pieces: Vec<_> = page.split("```").collect();
    for pair in pieces.chunks_exact(2) {
        let (prose, (language, block)) = (pair[0], pair[1].split_once('\n').unwrap());
        if language != "console" {
            let file = prose.rsplit_once("Append to `").unwrap().1.split('`').next().unwrap();
            user.write(file, fs::read_to_string(user.root.join(file)).unwrap_or_default() + block);
            continue;
        }
        for step in block.split("$ ").skip(1) {
            let (command, shown) = step.split_once('\n').unwrap();
            let ran = user.shell(command);
            assert_eq!(ran.passed, !shown.contains("FAILED") && !shown.contains("error:"));
            for pattern in shown.lines() {
                let mut printed = ran.stdout.lines().chain(ran.stderr.lines());
                assert!(printed.any(|line| fits(line, pattern)), "the page has {pattern:?}");
            }
            commands += 1;
        }
    }
    assert_eq!(commands, page.matches("\n$ cargo ").count());
}
