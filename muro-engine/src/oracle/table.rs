//! An `[[oracle]]` table of `muro.toml`.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use super::quint;
use super::trace::Trace;
use crate::config::CONFIG_FILE;
use crate::error::{Error, Result};
use crate::files;
use crate::message::{Excerpt, Message};
use crate::project::Project;

/// Muro text, with its place in `muro.toml`.
pub(super) type Text = Spanned<String>;

/// An oracle that replays traces. `docs/oracles.md` describes the keys.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case", expecting = "a table")]
pub struct Table {
    pub(super) name: Spanned<String>,
    backend: Spanned<Backend>,
    pub(super) books: Vec<String>,

    folder: Option<PathBuf>,

    model: Option<PathBuf>,
    pub(super) command: Option<Words>,
    pub(super) args: Option<Vec<String>>,
    pub(super) traces: Option<NonZeroU32>,
    pub(super) max_steps: Option<NonZeroU32>,
    pub(super) seed: Option<u64>,

    action_variable: Option<String>,
    pub(super) init: Text,
    pub(super) actions: BTreeMap<String, Text>,
    pub(super) state: Option<Text>,
    #[serde(default)]
    pub(super) views: BTreeMap<String, Text>,
    #[serde(default)]
    pub(super) types: BTreeMap<String, Text>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Backend {
    Itf,
    Quint,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected a program, or a list of a program and its arguments")]
pub(super) enum Words {
    One(String),
    Many(Vec<String>),
}

impl Table {
    /// Reads the traces, or has Quint make them.
    pub(super) fn load(&self, project: &Project) -> Result<Vec<Trace>> {
        let wrong = |cause: &str| locate(&project.root, Message::error(cause), self.backend.span());
        let quint_keys = [
            ("model", self.model.is_some()),
            ("command", self.command.is_some()),
            ("args", self.args.is_some()),
            ("traces", self.traces.is_some()),
            ("max-steps", self.max_steps.is_some()),
            ("seed", self.seed.is_some()),
        ];
        let mut traces = match (self.backend.get_ref(), &self.folder, &self.model) {
            (Backend::Itf, None, _) => Err(wrong("this back end needs the `folder` of its traces")),
            (Backend::Itf, Some(folder), _) => {
                match quint_keys.iter().find(|(_, is_set)| *is_set) {
                    Some((key, _)) => {
                        Err(wrong(&format!("`{key}` is a key of the back end \"quint\"")))
                    }
                    None => Trace::read_in_project(folder, &project.root),
                }
            }
            (Backend::Quint, _, None) => Err(wrong("this back end needs a `model`")),
            (Backend::Quint, Some(_), _) => Err(wrong("`folder` is a key of the back end \"itf\"")),
            (Backend::Quint, None, Some(model)) => quint::traces(self, model, project),
        }?;
        if let Some(variable) = &self.action_variable {
            traces.iter_mut().try_for_each(|trace| trace.take_actions_from(variable))?;
        }
        Ok(traces)
    }
}

/// The message, shown at these bytes of the project's `muro.toml`.
pub(super) fn locate(root: &Path, message: Message, span: Range<usize>) -> Error {
    locate_with(root, message, |_| span)
}

/// The message, shown at some bytes of a string's value, or at all of it if it has escapes.
pub(super) fn locate_inside(
    root: &Path,
    message: Message,
    text: &Text,
    inside: Range<usize>,
) -> Error {
    locate_with(root, message, |source| {
        let offset = source.get(text.span()).and_then(|written| written.find(text.get_ref()));
        let start = offset.map(|offset| text.span().start + offset);
        start.map_or(text.span(), |start| start + inside.start..start + inside.end)
    })
}

fn locate_with(root: &Path, message: Message, span: impl FnOnce(&str) -> Range<usize>) -> Error {
    let path = root.join(CONFIG_FILE);
    let Ok(source) = files::read_text(&path) else { return message.into() };
    message.at(Excerpt::new(&files::shown(&path), source.as_bytes(), span(&source))).into()
}
