//! `cargo muro suggest --laws`

use std::collections::HashSet;

use muro_core::explain::{AxiomTest, Explainer};
use muro_core::laws::{Law, Request};
use muro_engine::message::Message;
use muro_engine::pipeline::{Judged, OpenBook, Run};
use muro_engine::text::{counted, listed};

use super::comment;
use crate::book_edit::BookEdit;
use crate::output::{self, Exit};
use crate::progress;

const CAUTION: &str = "a law records what the code does today; keep it only if that is right";

/// Prints or appends laws against the open mutants of a run's one book, or against one of them.
pub fn suggest(mut run: Run, id: Option<&str>, write: bool) -> anyhow::Result<Exit> {
    let book = run.books().next().expect("the one book was opened");
    let cases = match id {
        Some(id) => vec![run.find(id)?],
        None => run.plan()?.cases,
    };
    let mut open = progress::judged(&mut run, &cases);
    open.retain(|it| it.status.is_open() && it.same().is_none());
    let edit = BookEdit::new(&run.project, book.flat(), book.checked().fuel())?;
    let laws = find(book, &open, &edit);

    let (proved, tested) = laws.split_at(laws.partition_point(|law| law.proof.is_some()));
    let shown = entries(if write { tested } else { &laws }, Some(&open));
    if !shown.is_empty() {
        output::print(edit.addition(&shown))?;
    }
    if write && !proved.is_empty() {
        edit.append(&entries(proved, None))?;
    }
    if laws.is_empty() {
        Message::notice(format!("there is no law to suggest for {}", book.path)).eprint();
    }
    if !proved.is_empty() {
        let (count, mutants) = (counted(proved.len(), "proved law"), killed(proved));
        let title = if write {
            format!("appended {count} to {}, against {mutants}", book.path)
        } else {
            format!("{count} against {mutants}; `--write` appends what is proved")
        };
        Message::notice(title).note(summary(proved)).note(CAUTION).eprint();
    }
    if !tested.is_empty() {
        let (count, mutants) = (counted(tested.len(), "law"), killed(tested));
        Message::notice(format!(
            "{count} against {mutants} passed every test, but no proof was found"
        ))
        .note(summary(tested))
        .help("no `axiom` is ever written; add those that you mean, and each run tests them")
        .eprint();
    }
    Ok(tell_what_is_left(&open, proved, tested))
}

fn find(book: &'static OpenBook, open: &[Judged], edit: &BookEdit) -> Vec<Law> {
    let passes_as_axiom = |name: &str, statement: &str| {
        let passes = edit.with_entries(&axiom(name, statement), |checked| {
            let (explainer, added) = (Explainer::new(checked), checked.book().global(name));
            added.is_some_and(|it| {
                matches!(explainer.test_axiom(it.entry()), AxiomTest::Tested { .. })
            })
        });
        passes == Some(true)
    };
    progress::show("Finding laws".into(), Request::TICKS, |tick| {
        let request = Request {
            checked: book.checked(),
            explainer: book.explainer(),
            mutants: &Vec::from_iter(open.iter().map(|it| it.case.mutant)),
            reserved: &Vec::from_iter(edit.taken()),
            passes_as_axiom: &passes_as_axiom,
            tick: &|| tick.iter().for_each(|tick| tick()),
        };
        request.laws()
    })
}

fn axiom(name: &str, statement: &str) -> String {
    format!("axiom {name} : evidence\n  {statement}")
}

/// The laws as entries, each after its lemmas. Ids go stale, so only a preview names the mutants.
fn entries(laws: &[Law], mutants: Option<&[Judged]>) -> String {
    let heading = |name: &str| {
        let (law, mutants) = laws.iter().find(|law| law.name == name).zip(mutants)?;
        Some(comment(law.kills.iter().map(|&at| &*mutants[at].case.name)) + "\n")
    };
    let (mut seen, mut pieces) = (HashSet::new(), Vec::new());
    let mut add = |name: &str, text: &str| {
        if seen.insert(name.to_owned()) {
            pieces.push(heading(name).unwrap_or_default() + text);
        }
    };
    for law in laws {
        match &law.proof {
            Some(proof) => {
                proof.lemmas.iter().chain([&proof.theorem]).for_each(|it| add(&it.name, &it.text))
            }
            None => add(&law.name, &axiom(&law.name, &law.statement)),
        }
    }
    pieces.join("\n\n")
}

/// A line for each law, to be read without its proof.
fn summary(laws: &[Law]) -> String {
    let line = |law: &Law| format!("{} kills {}: {}", law.name, law.kills.len(), law.gist);
    laws.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn killed(laws: &[Law]) -> String {
    counted(laws.iter().map(|law| law.kills.len()).sum(), "mutant")
}

/// A finding that only an axiom would kill stays one until the user adopts that.
fn tell_what_is_left(open: &[Judged], proved: &[Law], tested: &[Law]) -> Exit {
    let kills = |laws: &[Law], at| laws.iter().any(|law| law.kills.contains(&at));
    let left = Vec::from_iter((0..open.len()).filter(|&at| open[at].finding && !kills(proved, at)));
    let without = left.iter().filter(|&&at| !kills(tested, at)).map(|&at| &open[at].case.name);
    let without = Vec::from_iter(without);
    if !without.is_empty() {
        let count = counted(without.len(), "finding");
        Message::warning(format!("no law was found for {count}: {}", listed(without)))
            .help("without `--laws`, `cargo muro suggest` gives examples")
            .eprint();
    }
    if left.is_empty() { Exit::Fine } else { Exit::Findings }
}
