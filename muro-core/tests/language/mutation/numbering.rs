//! Ids, caps and selections.

use std::collections::HashSet;

use muro_core::mutate::{Mutant, MutantId, Operator, Operators, Selection, UnknownDefinition};

use super::{Subject, selection, subjects};

fn change(mutant: &Mutant) -> String {
    format!("{} {} {:?} {}", mutant.id, mutant.operator, mutant.site.span, mutant.replacement)
}

#[test]
fn an_id_names_one_change_under_every_selection() {
    for subject in subjects() {
        let all = subject.mutants(&selection(Operators::ALL, 1000));
        for operator in Operators::ALL.iter() {
            let alone = subject.mutants(&selection(operator.into(), 1000));
            let among_all = all.iter().filter(|mutant| mutant.operator == operator);
            assert!(alone.iter().map(change).eq(among_all.map(change)), "{operator}");
        }
        for mutant in subject.mutants(&selection(Operators::ALL, 3)) {
            assert!(all.iter().any(|other| change(other) == change(&mutant)));
            let found = subject.mutator.find(subject.arena, mutant.id).unwrap();
            assert_eq!(change(&found), change(&mutant));
        }
    }
}

#[test]
fn the_cap_bounds_the_work_on_twelve_fields_with_thirteen_fillers() {
    let binders = |word| (0..12).map(|at| format!("{word} (+x{at} : Nat) → ")).collect::<String>();
    let subject = Subject::written(&format!(
        "data D : Type where\n  none : D\n  many : {}D\ndef d : run {}D := {}none",
        "Nat → ".repeat(12),
        binders("Π"),
        binders("λ"),
    ));
    let def = subject.mutator.target("d").unwrap();
    let mutants = subject.mutator.mutants(subject.arena, def, &Selection::default());
    assert!(mutants.capped);
    assert_eq!(mutants.list.len(), 100);
    assert_eq!(mutants.list[99].replacement.to_string(), format!("many {}x7 x8", "x0 ".repeat(10)));
    assert!(
        subject.mutator.find(subject.arena, MutantId::parse("d#4000000000").unwrap()).is_none()
    );
}

#[test]
fn a_sample_has_every_operator_at_every_node_under_its_usual_id() {
    for subject in subjects() {
        for def in subject.mutator.targets() {
            let sample = |bound| subject.mutator.sample(subject.arena, def, Operators::ALL, bound);
            let places = |mutants: &[Mutant]| -> HashSet<_> {
                mutants.iter().map(|mutant| (mutant.site.id, mutant.operator)).collect()
            };
            let all = subject.mutator.mutants(subject.arena, def, &selection(Operators::ALL, 5000));
            let (whole, few) = (sample(all.list.len()), sample(1));
            assert!(!whole.capped && whole.list.iter().map(change).eq(all.list.iter().map(change)));
            assert_eq!(places(&few.list), places(&all.list));
            assert_eq!(few.list.len(), places(&all.list).len());
            assert_eq!(few.capped, few.list.len() < all.list.len());
            assert!(few.list.iter().all(|it| all.list.iter().any(|one| change(one) == change(it))));
        }
    }
}

#[test]
fn a_sample_reaches_the_nodes_after_one_with_billions_of_candidates() {
    let binders = |word| (0..12).map(|at| format!("{word} (+x{at} : Nat) → ")).collect::<String>();
    let subject = Subject::written(&format!(
        "data D : Type where\n  none : D\n  one : Nat → D\n  many : {}D\ndef d : run {}D := {}one x3",
        "Nat → ".repeat(12),
        binders("Π"),
        binders("λ"),
    ));
    let def = subject.mutator.target("d").unwrap();
    let sample = subject.mutator.sample(subject.arena, def, Operators::CLASSIC, 50);
    let last = sample.list.last().unwrap();
    assert!(sample.capped);
    assert_eq!((sample.list.len(), last.operator), (50, Operator::ReplaceVar));
    assert_eq!(change(&subject.mutator.find(subject.arena, last.id).unwrap()), change(last));
}

#[test]
fn a_definition_is_capped_only_if_a_mutant_is_left_out() {
    let subject = Subject::written("def f : run Nat → Nat := λ (n : Nat) → suc(n)");
    let def = subject.mutator.target("f").unwrap();
    let under = |cap| {
        let mutants =
            subject.mutator.mutants(subject.arena, def, &selection(Operators::CLASSIC, cap));
        (mutants.list.len(), mutants.capped)
    };
    assert_eq!([0, 1, 2, 3].map(under), [(0, true), (1, true), (2, false), (2, false)]);
}

#[test]
fn the_cap_of_the_extra_mutants_is_spread_over_the_body() {
    let cells: String = (0..100).map(|at| format!("{} ::\n", 10 * at + 10)).collect();
    let subject =
        Subject::written(&format!("import \"std:list.muro\" def xs : run List Nat := {cells}[]"));
    let mutants = subject.mutants(&selection(Operator::ChangeLiteral.into(), 4));
    let line = |mutant: &Mutant| subject.checked.book().location(mutant.def, mutant.site.span).line;
    assert_eq!(mutants.iter().map(line).collect::<Vec<_>>(), [13, 38, 63, 88]);
}

#[test]
fn only_the_run_definitions_of_the_users_files_are_selected() {
    let subject = Subject::written(
        "import \"std:bool.muro\" def b : run Nat := 0 def T : spec Type := Nat def a : run internal Nat := 0",
    );
    let select = |only: &[&str], skip: &[&str]| {
        let [only, skip] =
            [only, skip].map(|names| names.iter().map(ToString::to_string).collect());
        let targets = subject.mutator.select(&Selection { only, skip, ..Selection::default() })?;
        Ok(targets.iter().map(|&id| subject.checked.book().entry(id).name).collect::<Vec<_>>())
    };
    assert_eq!(select(&[], &[]), Ok(vec!["b", "a"]));
    assert_eq!(select(&["a", "b", "a"], &[]), Ok(vec!["b", "a"]));
    assert_eq!(select(&[], &["b"]), Ok(vec!["a"]));
    for name in ["T", "plus", "not", "missing"] {
        assert_eq!(select(&["a", name], &[]), Err(UnknownDefinition(name.into())));
    }
}

#[test]
fn ids_and_operators_are_read_as_they_are_printed() {
    for id in ["half#12", "is-even'#x1"] {
        assert_eq!(MutantId::parse(id).unwrap().to_string(), id);
    }
    for id in ["half", "#1", "half#", "half#0", "half#01", "half#+1", "half#x", "half#y1", "a#1#2"]
    {
        assert!(MutantId::parse(id).is_err(), "{id}");
    }
    for list in ["classic", "all", "swap_arms,flip_bool"] {
        assert_eq!(list.parse::<Operators>().unwrap().to_string(), list);
    }
    assert!("swap_arms,".parse::<Operators>().is_err());
}
