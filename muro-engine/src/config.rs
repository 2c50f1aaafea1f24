//! `muro-mutants.toml`, the project's settings.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use muro_core::mutate::Operators;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use crate::error::{Error, Result};
use crate::manifest::MANIFEST_FILE;
use crate::record::refuse_newer;
use crate::settings::Settings;
pub use crate::toml_file::TABLES;
use crate::toml_file::parse_toml;
use crate::{files, oracle_table};

/// The name of the file, in the project's folder.
pub const CONFIG_FILE: &str = "muro-mutants.toml";

/// What the file says.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    /// The `[mutate]` table.
    #[serde(default)]
    pub mutate: MutateTable,
    /// The `[[oracle]]` tables.
    #[serde(default, rename = "oracle")]
    pub oracles: Vec<oracle_table::Table>,
}

/// The `[mutate]` table. Its paths are relative to the project's folder.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case", expecting = "a table")]
pub struct MutateTable {
    /// The paths or globs of the books that commands take by default.
    pub books: Option<Vec<String>>,
    /// The lists of hand-picked mutants.
    pub lists: Vec<PathBuf>,
    /// The lowest score, in percent, at which `report` succeeds.
    #[serde(deserialize_with = "percentage")]
    pub min_score: Option<f64>,
    /// The most survivors with which `report` succeeds.
    pub max_survivors: Option<usize>,
    #[serde(rename = "schema")]
    _schema: Option<u64>,
    only: Vec<String>,
    skip: Vec<String>,
    fuel: Option<NonZeroU32>,
    max_mutants_per_def: Option<usize>,
    #[serde(deserialize_with = "operators")]
    operators: Option<Operators>,
    ledger: Option<PathBuf>,
    strict: Option<bool>,
    require_counterexample: Option<bool>,
    oracles_count: Option<bool>,
}

impl Config {
    /// Reads the file in a project's folder. Without one, everything has its default.
    pub fn read(root: &Path) -> Result<Self> {
        refuse_old_settings(root)?;
        let path = root.join(CONFIG_FILE);
        let Some(text) = files::read_text_if_present(&path)? else { return Ok(Self::default()) };
        // The version comes first, since a later one may have keys that are unknown here.
        let name = files::shown(&path);
        let tables: toml::Table = parse_toml(&text, &name)?;
        let schema = tables.get("mutate").and_then(|table| table.get("schema")?.as_integer());
        refuse_newer(schema.unwrap_or_default().try_into().unwrap_or_default(), &name)?;
        parse_toml(&text, &name)
    }

    /// The settings that it gives, in the project whose folder is `root`.
    pub fn settings(&self, root: &Path) -> Settings {
        let table = self.mutate.clone();
        Settings {
            only: table.only,
            skip_def: table.skip,
            in_diff: None,
            fuel: table.fuel,
            max_mutants_per_def: table.max_mutants_per_def,
            operators: table.operators,
            ledger: table.ledger.map(|ledger| root.join(ledger)),
            strict: table.strict,
            require_counterexample: table.require_counterexample,
            lists: Vec::new(),
            oracles_count: table.oracles_count,
        }
    }
}

/// Settings that are still in `muro.toml`, where they once were, must not be passed over.
fn refuse_old_settings(root: &Path) -> Result<()> {
    let path = root.join(MANIFEST_FILE);
    let Some(text) = files::read_text_if_present(&path)? else { return Ok(()) };
    let name = files::shown(&path);
    let tables: toml::Table = parse_toml(&text, &name)?;
    if TABLES.iter().any(|table| tables.contains_key(*table)) {
        let cause = format!("{name} holds settings that belong in {CONFIG_FILE}");
        return Err(Error::new(format!("{cause}; `cargo muro init` moves them"))
            .help(format!("{MANIFEST_FILE} is the language's manifest, and `muro` refuses them")));
    }
    Ok(())
}

fn operators<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Operators>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected \"classic\", \"all\" or a list of operators")]
    enum Names {
        One(String),
        Many(Vec<String>),
    }

    let names = match Names::deserialize(input)? {
        Names::One(names) => names,
        Names::Many(names) => names.join(","),
    };
    names.parse().map(Some).map_err(D::Error::custom)
}

fn percentage<'de, D: Deserializer<'de>>(input: D) -> Result<Option<f64>, D::Error> {
    match f64::deserialize(input)? {
        score @ 0.0..=100.0 => Ok(Some(score)),
        _ => Err(D::Error::custom("expected a percentage, from 0 to 100")),
    }
}
