//! Whatever fails a run is annotated for GitHub.

use crate::support::Sandbox;

const ONE: &str = "def one : run Nat := 1\n";
const PIN: &str = "def pin : evidence {one ≡ 1 : Nat} := refl\n";
const WRONG: &str = "def wrong : evidence {one ≡ 2 : Nat} := refl\n";

/// The only error annotation of a run that ends with this code.
#[track_caller]
fn error(project: &Sandbox, flags: &[&str], code: i32) -> String {
    let words = [&["report", "--out=report", "--format=github,markdown"], flags].concat();
    let printed = project.run(&words).exits(code).stdout;
    let errors: Vec<_> = printed.lines().filter_map(|it| it.strip_prefix("::error ")).collect();
    assert_eq!(errors.len(), 1, "{printed}");
    errors[0].to_owned()
}

#[test]
fn a_false_axiom_is_annotated_and_heads_the_markdown() {
    let book = format!("{ONE}{PIN}axiom wrong : evidence {{one ≡ 2 : Nat}}\n");
    let project = Sandbox::with(&[("a.muro", &book)]);
    let told = error(&project, &[], 1);
    assert!(told.starts_with("file=a.muro,line=3,") && told.contains("`wrong` is false"), "{told}");
    let markdown = project.read("report/report.md");
    assert!(markdown.starts_with("## The run fails: 1 axiom found false\n"), "{markdown}");
}

#[test]
fn a_low_score_and_stale_entries_are_annotated() {
    let project = Sandbox::with(&[("a.muro", ONE)]);
    project.run(&["accept", "one", "--gap", "later"]).exits(0);
    let told = error(&project, &["--min-score=50"], 1);
    assert_eq!(told, "title=muro::the score is 0%25, and the minimum is 50%25");

    project.write("a.muro", format!("{ONE}{PIN}").replace("one", "unit"));
    let told = error(&project, &[], 1);
    assert!(told.starts_with("file=muro-accepted.toml,line=5,"), "{told}");
}

#[test]
fn a_book_that_does_not_check_or_load_is_annotated() {
    let project = Sandbox::with(&[("a.muro", &format!("{ONE}{WRONG}"))]);
    assert!(error(&project, &[], 2).starts_with("file=a.muro,line=2,"));
    assert!(error(&project, &["none.muro"], 2).starts_with("title=muro::"));
}

#[cfg(unix)]
#[test]
fn the_manuals_summary_step_passes_with_or_without_a_report() {
    let manual = include_str!("../../../docs/ci.md");
    let step = manual.lines().find(|line| line.contains("GITHUB_STEP_SUMMARY")).unwrap();
    let project = Sandbox::with(&[]);
    for (evidence, code) in [(PIN, 0), (WRONG, 2)] {
        project.write("a.muro", format!("{ONE}{evidence}"));
        project.write("summary", "");
        project.run(&["report", "--out=report", "--format=markdown"]).exits(code);
        let mut shell = std::process::Command::new("sh");
        shell.args(["-ec", step.split_once("run: ").unwrap().1]).current_dir(project.path());
        crate::support::Ran::of(shell.env("GITHUB_STEP_SUMMARY", "summary")).exits(0);
        assert_eq!(project.read("summary").contains("Mutation score"), code == 0);
    }
}
