//! The traces of an `[[oracle]]` table, and errors shown at its keys.

use std::ops::Range;
use std::path::Path;

use super::quint;
use super::trace::Trace;
use crate::config::CONFIG_FILE;
use crate::error::{Error, Result};
use crate::files;
use crate::message::{Excerpt, Message};
use crate::oracle_table::Backend;
pub(super) use crate::oracle_table::{Table, Text, Words};
use crate::project::Project;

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

/// The message, shown at these bytes of the project's `muro-mutants.toml`.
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
