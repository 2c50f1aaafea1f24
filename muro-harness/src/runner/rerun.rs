//! The command that runs one test alone.

use std::env;
use std::path::Path;

use muro_engine::settings::Settings;
use muro_engine::text;

/// `given` holds the flags and the environment of this run, which the next one needs as well.
pub(super) fn command(test: &str, test_file: &str, given: &Settings) -> String {
    let mut words = vec!["cargo".to_owned(), "test".into()];
    words.extend(env::var("CARGO_PKG_NAME").into_iter().flat_map(|package| ["-p".into(), package]));
    words.extend(target(test_file).into_iter().flat_map(|target| ["--test".into(), target]));
    words.extend(["--", "--exact", test].map(String::from));
    words.extend(given.mutation_flags());
    words.extend(given.rule_flags());
    text::command(words.iter().map(String::as_str))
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
