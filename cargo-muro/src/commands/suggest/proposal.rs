//! Choosing the evidence to suggest.

use std::slice;

use muro_engine::error::Result;
use muro_engine::finding;
use muro_engine::message::Message;
use muro_engine::pipeline::{OpenBook, Run};
use muro_engine::record::Record;

/// The mutants that no statement is false of yet, and evidence against them.
pub struct Proposal {
    pub open: Vec<Record>,
    pub lines: Vec<Line>,
}

/// One piece of evidence.
pub struct Line {
    /// The whole `def`.
    pub text: String,
    /// The positions of the open mutants that it kills.
    pub kills: Vec<usize>,
    /// Why the language's own checker would refuse it. Such a line is never written.
    pub warning: Option<String>,
}

impl Proposal {
    /// Few lines that between them kill every mutant that has a suggestion.
    pub fn against_all(run: &Run, book: &OpenBook) -> Result<Self> {
        let judged = run.judge(&run.plan()?.cases);
        let open: Vec<_> = judged.iter().filter(|it| it.status.is_open()).collect();
        let records = run.describe(&open);
        let killable: Vec<_> =
            (0..open.len()).filter(|&at| records[at].suggestion.is_some()).collect();
        let mutants: Vec<_> = killable.iter().map(|&at| open[at].case.mutant).collect();
        let lines = book.explainer().cover(&mutants).into_iter().map(|(suggestion, kills)| Line {
            warning: book.warning_about(&suggestion.text),
            text: suggestion.text,
            kills: kills.into_iter().map(|at| killable[at]).collect(),
        });
        let mut proposal = Self { open: records, lines: lines.collect() };
        proposal.add_own_suggestions();
        Ok(proposal)
    }

    /// The line that the mutant's failure shows.
    pub fn against_one(run: &Run, id: &str) -> Result<Self> {
        let mut open = run.records(slice::from_ref(&run.find(id)?));
        if let Some(settled) = open.pop_if(|record| !record.status.is_open()) {
            Message::notice(finding::title(&settled)).eprint();
        }
        let mut proposal = Self { open, lines: Vec::new() };
        proposal.add_own_suggestions();
        Ok(proposal)
    }

    /// For each open mutant, whether one of the lines that `counts` picks kills it.
    pub fn killed_by(&self, counts: impl Fn(&Line) -> bool) -> Vec<bool> {
        let mut is_killed = vec![false; self.open.len()];
        let kills = self.lines.iter().filter(|line| counts(line)).flat_map(|line| &line.kills);
        kills.for_each(|&at| is_killed[at] = true);
        is_killed
    }

    /// Gives a mutant its own suggestion where that does better than the lines so far, and drops
    /// the lines with a warning that this makes needless.
    fn add_own_suggestions(&mut self) {
        let (at_all, safely) = (self.killed_by(|_| true), self.killed_by(Line::is_safe));
        for (at, record) in self.open.iter().enumerate() {
            let warning = record.suggestion_warning.clone();
            let is_covered = if warning.is_some() { at_all[at] } else { safely[at] };
            let Some(text) = record.suggestion.clone().filter(|_| !is_covered) else { continue };
            match self.lines.iter_mut().find(|line| line.text == text) {
                Some(line) => line.kills.push(at),
                None => self.lines.push(Line { text, kills: vec![at], warning }),
            }
        }
        let safely = self.killed_by(Line::is_safe);
        self.lines.retain(|line| line.is_safe() || line.kills.iter().any(|&at| !safely[at]));
    }
}

impl Line {
    pub fn is_safe(&self) -> bool {
        self.warning.is_none()
    }

    pub fn name(&self) -> &str {
        self.text.split_whitespace().nth(1).unwrap_or_default()
    }

    pub fn rename(&mut self, name: &str) {
        self.text = self.text.replacen(&format!("def {}", self.name()), &format!("def {name}"), 1);
    }
}
