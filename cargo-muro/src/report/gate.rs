//! Whether a run is good enough.

use muro_engine::config::MutateTable;
use muro_engine::record::{Record, Status};
use muro_engine::text::counted;

use super::scores::percent;
use super::{Report, faults};

/// The limits within which survivors are tolerated. Without one, none is.
#[derive(Clone, Copy, clap::Args)]
#[command(about = None, long_about = None)]
pub struct Gate {
    /// Tolerate survivors while the score is at least this
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    min_score: Option<f64>,

    /// Tolerate this many survivors
    #[arg(long, value_name = "N")]
    pub max_survivors: Option<usize>,
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    let number = text.strip_suffix('%').unwrap_or(text).parse().ok();
    number.filter(|score| (0.0..=100.0).contains(score)).ok_or("expected a number from 0 to 100")
}

impl Gate {
    /// These limits, with what they leave out taken from the settings.
    pub fn or(self, table: &MutateTable) -> Self {
        Self {
            min_score: self.min_score.or(table.min_score),
            max_survivors: self.max_survivors.or(table.max_survivors),
        }
    }

    /// Each reason for which the run fails.
    pub fn objections(self, report: &Report) -> Vec<String> {
        let count = |counts: fn(&Record) -> bool| {
            report.failures().filter(|mutant| counts(mutant.record)).count()
        };
        let mut objections = Vec::new();
        // To the limits, a broken proof is a survivor: it differs, and no statement says so.
        let survivors = count(|record| record.status != Status::OutOfFuel);
        let broken = count(|record| record.status == Status::KilledByError);
        let survived = match (counted(survivors, "mutant"), broken) {
            (mutants, 0) => format!("{mutants} survived"),
            (mutants, _) if broken == survivors => format!("{mutants} only broke a proof"),
            (mutants, _) => format!("{mutants} survived or only broke a proof"),
        };
        match self.max_survivors {
            Some(most) if survivors > most => {
                objections.push(format!("{survived}, and the maximum is {most}"));
            }
            None if survivors > 0 && self.min_score.is_none() => objections.push(survived),
            _ => {}
        }
        if let (Some(score), Some(least)) = (report.tally.score(), self.min_score)
            && score < least
        {
            let score = percent(Some(score));
            objections.push(format!("the score is {score}, and the minimum is {least}%"));
        }
        let others = [
            (
                count(|it| it.status == Status::OutOfFuel && !it.endless),
                "ran out of fuel; raise `--fuel`",
            ),
            (count(|it| it.endless), "could not be judged with any fuel"),
        ];
        let others = others.into_iter().filter(|(count, _)| *count > 0);
        objections
            .extend(others.map(|(count, what)| format!("{} {what}", counted(count, "mutant"))));
        objections.extend(faults::objections(report.results));
        objections
    }
}
