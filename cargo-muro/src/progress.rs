//! A progress bar that appears on a terminal once a run has taken half a second.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use muro_engine::error::{Error, Result};
use muro_engine::pipeline::{Case, Judged, Plan, Run};
use muro_engine::results::Results;
use muro_engine::text::counted;

const PATIENCE: Duration = Duration::from_millis(500);

/// Judges and explains every selected mutant of the books.
pub fn judge(runs: Vec<Run>) -> Result<Results> {
    let (plans, mut all) = (Run::plan_all(&runs)?, Results::default());
    for (run, plan) in runs.into_iter().zip(plans) {
        let Results { books, records } = judge_one(run, plan)?;
        all.books.extend(books);
        // The first run's records are moved, since a copy would double the most memory in use.
        if all.records.is_empty() { all.records = records } else { all.records.extend(records) }
    }
    all.mark_duplicates();
    Ok(all)
}

fn judge_one(mut run: Run, Plan { cases, mut books }: Plan) -> Result<Results> {
    run.note_axioms(&mut books);
    run.note_stale_entries(&mut books);
    run.note_failed_oracles(&mut books).iter().for_each(Error::eprint);
    let records = show(judging(&cases), 2 * cases.len(), |tick| {
        run.progress = tick;
        run.records(&cases)
    });
    Ok(Results { books, records })
}

/// Judges some mutants, without putting them into words.
pub fn judged(run: &mut Run, cases: &[Case]) -> Vec<Judged> {
    show(judging(cases), 2 * cases.len(), |tick| {
        run.progress = tick;
        run.judge(cases)
    })
}

/// The title of a bar on which each of these mutants ticks twice.
fn judging(cases: &[Case]) -> String {
    format!("Judging {}", counted(cases.len(), "mutant"))
}

/// Does `work`, which calls its argument up to `ticks` times, from any thread.
pub fn show<T>(
    title: String,
    ticks: usize,
    work: impl FnOnce(Option<Box<dyn Fn() + Sync>>) -> T,
) -> T {
    if !io::stderr().is_terminal() {
        return work(None);
    }
    let style = ProgressStyle::with_template("{msg} [{bar:30}] {percent}%, {elapsed}");
    let bar = ProgressBar::with_draw_target(Some(ticks as u64), ProgressDrawTarget::hidden())
        .with_message(title)
        .with_style(style.expect("the template is valid").progress_chars("=> "));
    let counter = bar.clone();
    let (running, ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            if ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                bar.enable_steady_tick(Duration::from_millis(100));
                let _ = ended.recv();
                bar.finish_and_clear();
            }
        });
        let _running = running;
        work(Some(Box::new(move || counter.inc(1))))
    })
}
