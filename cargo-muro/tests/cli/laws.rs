//! `suggest --laws`

use crate::support::Sandbox;

const LIST: &str = r#"import "std:le.muro"
data List : Type where
  nil  : List
  cons : Π (+x : Nat) → Π (+xs : List) → List

def size : run Π (xs : List) → Nat :=
  λ (xs : List) → match xs motive (λ _ → Nat) | nil => 0 | cons x t => suc (size t)

def front : run Π (n : Nat) → Π (xs : List) → List :=
  λ (n : Nat) → λ (xs : List) → match n motive (λ _ → List)
    | 0 => []
    | suc k => match xs motive (λ _ → List) | nil => [] | cons x t => x :: front k t
"#;

const TOGGLE: &str = r#"import "std:bool.muro"
data Lamp : Type where
  lamp : Π (+lit : Bool) → Π (+watts : Nat) → Lamp

def toggle : run Π (l : Lamp) → Lamp :=
  λ (l : Lamp) → match l motive (λ _ → Lamp) | lamp lit watts => lamp (not lit) watts
"#;

const CODEC: &str =
    "def seal : run Π (+x : U32) → U32 := λ (+x : U32) → addi (xori x (toU32 90)) (toU32 7)
def open : run Π (+y : U32) → U32 := λ (+y : U32) → xori (subi y (toU32 7)) (toU32 90)
";

/// The ids in the comments of a preview.
fn named(preview: &str) -> Vec<&str> {
    preview.split_whitespace().filter(|word| word.contains('#')).collect()
}

fn assert_killed(project: &Sandbox, ids: &[&str]) {
    project.run(&["report", "book.muro", "--out", "out"]);
    let records = project.records("out/results.jsonl");
    assert!(!ids.is_empty());
    for id in ids {
        let record = records.iter().find(|record| record["id"] == *id).expect("it is a mutant");
        assert_eq!(record["status"], "KILLED", "{id}");
    }
}

#[test]
fn written_laws_check_and_are_false_of_the_mutants_that_the_preview_names() {
    let project = Sandbox::with(&[("book.muro", LIST)]);
    let preview = project.run(&["suggest", "book.muro", "--laws"]);
    assert_eq!(project.read("book.muro"), LIST);
    assert!(preview.stderr.contains("front (size xs) xs ≡ xs"), "{}", preview.stderr);

    project.run(&["suggest", "book.muro", "--laws", "--write"]);
    let written = project.read("book.muro");
    assert!(written.starts_with(LIST) && !written.contains('#') && !written.contains("axiom"));
    assert!(!project.run(&["check", "book.muro"]).exits(0).stderr.contains("warning"));
    assert_killed(&project, &named(&preview.stdout));

    project.run(&["suggest", "book.muro", "--laws", "--write"]);
    assert_eq!(project.read("book.muro"), written);
}

#[test]
fn the_laws_are_the_same_on_any_number_of_threads() {
    let project = Sandbox::with(&[("book.muro", LIST)]);
    let on = |threads| {
        let mut command = project.command(&["suggest", "book.muro", "--laws"]);
        command.env("RAYON_NUM_THREADS", threads).output().unwrap()
    };
    assert_eq!(on("1"), on("3"));
}

#[test]
fn a_law_is_named_for_its_meaning_and_avoids_an_importers_names() {
    let user = "import \"book.muro\"\ndef toggle-involutive : run Nat := 0\n";
    let project = Sandbox::with(&[("book.muro", &TOGGLE.replace('\n', "\r\n"))]);
    let preview = project.run(&["suggest", "book.muro", "--laws"]).stdout;
    assert!(preview.contains("def toggle-involutive : evidence"), "{preview}");

    project.write("user.muro", user);
    project.run(&["suggest", "book.muro", "--laws", "--write"]);
    let written = project.read("book.muro");
    assert!(written.contains("{toggle (toggle l) ≡ l : Lamp}"), "{written}");
    assert_eq!(written.matches('\n').count(), written.matches("\r\n").count());
    project.run(&["check", "user.muro"]).exits(0);
}

#[test]
fn a_step_that_comes_full_circle_has_a_law() {
    let book = "data Light : Type where\n  red : Light\n  green : Light\n  amber : Light
def next : run Light → Light :=
  λ (l : Light) → match l motive (λ _ → Light) | red => green | green => amber | amber => red\n";
    let ran = Sandbox::with(&[("book.muro", book)]).run(&["suggest", "book.muro", "--laws"]);
    let law = "def next-cycles : evidence Π (+l : Light) → {next (next (next l)) ≡ l : Light}";
    assert!(ran.stdout.contains(law), "{}", ran.stdout);
}

#[test]
fn a_law_without_a_proof_is_printed_as_an_axiom_and_never_written() {
    let project = Sandbox::with(&[("book.muro", CODEC)]);
    let ran = project.run(&["suggest", "book.muro", "--laws", "--write"]).exits(1);
    assert_eq!(project.read("book.muro"), CODEC);
    assert!(ran.stdout.contains("axiom ") && ran.stdout.contains("-undoes-"), "{}", ran.stdout);

    project.write("book.muro", format!("{CODEC}{}", ran.stdout));
    assert_killed(&project, &named(&ran.stdout));
}

#[test]
fn what_fails_on_one_rare_word_is_not_offered() {
    let book = "def seal : run Π (+x : U32) → U32 := λ (+x : U32) → addi x (toU32 7)
def open : run Π (+y : U32) → U32 := λ (+y : U32) →
  match eqi (xori (shri y 3) y) (toU32 305419896) motive (λ _ → U32)
    | wtrue => y
    | wfalse => subi y (toU32 7)
";
    let project = Sandbox::with(&[("book.muro", book)]);
    let ran = project.run(&["suggest", "book.muro", "--laws"]).exits(1);
    assert!(!ran.stdout.contains("-undoes-"), "{}", ran.stdout);
}

#[test]
fn what_only_repeats_a_definition_is_no_law() {
    let book = "def first : run Nat → Nat → Nat := λ (m : Nat) → λ (n : Nat) → m\n";
    let project = Sandbox::with(&[("book.muro", book)]);
    let ran = project.run(&["suggest", "book.muro", "--laws", "--write"]).exits(1);
    assert!(ran.stderr.contains("there is no law to suggest"), "{}", ran.stderr);
    assert_eq!((ran.stdout.as_str(), project.read("book.muro").as_str()), ("", book));
}

/// Each `muro` block is added to the book, and each command shows the lines below it.
#[test]
fn the_manuals_page_can_be_followed() {
    let project = Sandbox::with(&[("stack.muro", "")]);
    for block in include_str!("../../../docs/laws.md").split("```").skip(1).step_by(2) {
        if let Some(entries) = block.strip_prefix("muro") {
            project.write("stack.muro", project.read("stack.muro") + entries);
            continue;
        }
        let mut lines = block.lines().skip(1);
        let command = lines.next().and_then(|it| it.strip_prefix("$ cargo muro ")).unwrap();
        let ran = project.run(&Vec::from_iter(command.split(' ')));
        let shown = ran.stdout + &ran.stderr;
        lines.for_each(|line| assert!(shown.contains(line), "`{line}` is not in:\n{shown}"));
    }
    project.run(&["check", "stack.muro"]).exits(0);
}
