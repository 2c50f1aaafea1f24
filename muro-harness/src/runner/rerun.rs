//! The command that runs one test alone.

use std::env;
use std::path::Path;

use muro_engine::settings::Settings;
use muro_engine::text;

/// The words before and after a test's name.
pub(super) struct Rerun([String; 2]);

impl Rerun {
    /// `given` holds the flags and the environment of this run, which the next one needs as well.
    pub fn new(test_file: &str, given: &Settings) -> Self {
        let mut before = vec!["cargo".to_owned(), "test".into()];
        before.extend(
            env::var("CARGO_PKG_NAME").into_iter().flat_map(|package| ["-p".into(), package]),
        );
        before.extend(target(test_file).into_iter().flat_map(|target| ["--test".into(), target]));
        before.extend(["--", "--exact"].map(String::from));
        let after = [given.mutation_flags(), given.rule_flags()].concat();
        Self([before, after].map(|words| text::command(words.iter().map(String::as_str))))
    }

    pub fn command(&self, test: &str) -> String {
        let Self([before, after]) = self;
        let gap = if after.is_empty() { "" } else { " " };
        format!("{before} {}{gap}{after}", text::command([test]))
    }
}

/// The name of this test target. The binary is `NAME-HASH`, but with `_` for each `-` of the name,
/// so the spelling is taken from the target's file or folder where that fits.
fn target(test_file: &str) -> Option<String> {
    let binary = env::current_exe().ok()?;
    let (name, _) = binary.file_stem()?.to_str()?.rsplit_once('-')?;
    let mut spellings =
        Path::new(test_file).ancestors().filter_map(|path| path.file_stem()?.to_str());
    Some(spellings.find(|spelling| spelling.replace('-', "_") == name).unwrap_or(name).to_owned())
}
