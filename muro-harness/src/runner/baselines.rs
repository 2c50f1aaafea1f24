//! The test of each oracle on the unchanged books.

use muro_engine::error::{Error, Result};
use muro_engine::message::Message;

use super::invocation::Invocation;
use super::suite::Suite;

impl Invocation<'_> {
    /// Adds `NAME::baseline` for each oracle. One that is not to be run reads and starts nothing.
    pub(super) fn add_baselines(&self, suite: &mut Suite) {
        for oracle in self.run.oracles.names() {
            let (name, flags) = (format!("{oracle}::baseline"), &self.args.libtest);
            let runs = self.args.selects(&name) && !flags.list && !flags.ignored;
            let outcome = if runs { self.baseline(oracle) } else { Ok(()) };
            suite.add(&name, move || outcome);
        }
    }

    fn baseline(&self, oracle: &str) -> Result<()> {
        let run = &self.run;
        run.listed.iter().filter(|book| run.oracles.covers(oracle, &book.stem)).try_for_each(
            |book| {
                let unchecked = |_| {
                    Error::new(format!("{} does not check, so no oracle can call it", book.path()))
                };
                let summary = run.baseline(oracle, book.open().map_err(unchecked)?)?;
                summary.iter().for_each(Message::eprint);
                Ok(())
            },
        )
    }
}
