//! The keys of an `[[oracle]]` table in the settings file.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::PathBuf;

use serde::Deserialize;
use toml::Spanned;

/// Muro text, with its place in `muro-mutants.toml`.
pub(crate) type Text = Spanned<String>;

/// An oracle that replays traces. `docs/oracles.md` describes the keys.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case", expecting = "a table")]
pub struct Table {
    pub(crate) name: Spanned<String>,
    pub(crate) backend: Spanned<Backend>,
    pub(crate) books: Vec<String>,

    pub(crate) folder: Option<PathBuf>,

    pub(crate) model: Option<PathBuf>,
    pub(crate) command: Option<Words>,
    pub(crate) args: Option<Vec<String>>,
    pub(crate) traces: Option<NonZeroU32>,
    pub(crate) max_steps: Option<NonZeroU32>,
    pub(crate) seed: Option<u64>,

    pub(crate) action_variable: Option<String>,
    pub(crate) init: Text,
    pub(crate) actions: BTreeMap<String, Text>,
    pub(crate) state: Option<Text>,
    #[serde(default)]
    pub(crate) views: BTreeMap<String, Text>,
    #[serde(default)]
    pub(crate) types: BTreeMap<String, Text>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Backend {
    Itf,
    Quint,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected a program, or a list of a program and its arguments")]
pub(crate) enum Words {
    One(String),
    Many(Vec<String>),
}
