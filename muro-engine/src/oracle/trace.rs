//! Traces, and the folders that hold them.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use muro_core::book::relative_path;
use muro_core::call::{CallError, FromValue, Value};

use super::itf::{self, Fields, State};
use crate::error::{Error, Result};
use crate::text::{abbreviate, listed};
use crate::{files, json};

/// The largest trace file, and the most that one oracle's traces may come to.
const TRACE_BYTES: u64 = 32 << 20;
const FOLDER_BYTES: u64 = 128 << 20;

pub(super) const EXTENSION: &str = ".itf.json";
/// Where `quint run --mbt` records how each state was reached.
const ACTION: &str = "mbt::actionTaken";
const PICKS: &str = "mbt::nondetPicks";
/// How much of a value stands in a message.
const VALUE_WIDTH: usize = 300;

/// One run of a model.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Trace {
    /// The path of its file.
    pub name: String,
    /// The initial state, and then one step for each action. It is never empty.
    pub steps: Vec<Step>,
}

/// A state of a model, with the action that led to it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    action: Option<String>,
    picks: Fields,
    variables: Fields,
    /// The trace's `params`.
    constants: Arc<Fields>,
}

impl Trace {
    /// Decodes the text of an ITF file, which errors call `name`.
    ///
    /// ```
    /// # use muro_engine as muro_harness;
    /// use muro_harness::oracle::Trace;
    ///
    /// let text = r#"{"vars": ["balance"], "states": [{"balance": 0}, {"balance": 5}]}"#;
    /// let trace = Trace::parse("deposit.itf.json", text).unwrap();
    /// assert_eq!(trace.steps[1].get("balance"), Ok(5_u64));
    /// ```
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let file: itf::File = serde_json::from_str(text).map_err(|fault| {
            let (line, column, cause) = (fault.line(), fault.column(), json::cause(&fault));
            Error::new(format!("{name}:{line}:{column}: not an ITF trace: {cause}"))
        })?;
        if file.states.is_empty() {
            return Err(Error::new(format!("{name}: the trace has no states")));
        }
        let last = file.states.len() - 1;
        if let Some(start) = file.loop_start.filter(|&start| start > last) {
            return Err(Error::new(format!(
                "{name}: `loop` is {start}, but the last state is {last}"
            )));
        }
        let first = file.states[0].0.iter();
        let constants =
            Arc::new(first.filter(|(name, _)| file.params.contains(name)).cloned().collect());
        let mut declared = file.vars;
        declared.sort_unstable();
        declared.dedup();
        let step = |(at, State(variables)): (usize, State)| {
            let missing = declared.iter().find(|name| itf::field(&variables, name).is_none());
            let step = missing.map_or_else(
                || Step::new(variables, &constants),
                |name| Err(format!("`{name}` has no value")),
            );
            step.map_err(|cause| Error::new(format!("{name}, step {at}: {cause}")))
        };
        let steps = file.states.into_iter().enumerate().map(step).collect::<Result<_>>()?;
        Ok(Self { name: name.to_owned(), steps })
    }

    /// Decodes every `*.itf.json` of a folder, `trace2` before `trace10`, each named by its path
    /// from the project's folder. None is an error.
    pub(super) fn read_in_project(folder: &Path, root: &Path) -> Result<Vec<Self>> {
        let read =
            |file: &PathBuf| Self::parse(&relative_path(file, root), &files::read_text(file)?);
        trace_files(&root.join(folder))?.iter().map(read).collect()
    }

    /// Takes each step's action from a variable: a name, or a variant whose record has the picks.
    pub(super) fn take_actions_from(&mut self, variable: &str) -> Result<()> {
        for (at, step) in self.steps.iter_mut().enumerate() {
            let fault = |cause| Error::new(format!("{}, step {at}: {cause}", self.name));
            let (action, picks) =
                match step.variable(variable).map_err(|cause| fault(cause.to_string()))? {
                    Value::String(action) => (action, None),
                    Value::Constructor(action, payload) => (action, payload.first()),
                    other => return Err(fault(format!("`{}` names no action", shown(other)))),
                };
            let picks = match picks {
                Some(Value::Record(picks)) => picks.clone(),
                Some(only) => vec![("value".into(), only.clone())],
                None => step.picks.clone(),
            };
            (step.action, step.picks) = (Some(action.clone()), picks);
        }
        Ok(())
    }
}

fn trace_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let unreadable = |cause| Error::io("read the traces in", folder, cause);
    let (mut files, mut total) = (Vec::new(), 0);
    for entry in fs::read_dir(folder).map_err(unreadable)? {
        let entry = entry.map_err(unreadable)?;
        let (name, file) = (entry.file_name().into_encoded_bytes(), entry.path());
        if name.starts_with(b".") || !name.ends_with(EXTENSION.as_bytes()) {
            continue;
        }
        let about = fs::metadata(&file).map_err(|cause| Error::io("read", &file, cause))?;
        if !about.is_file() {
            return Err(Error::io("read", &file, "it is not a file"));
        }
        if about.len() > TRACE_BYTES {
            return Err(Error::io(
                "read",
                &file,
                format!("a trace may have {} MiB at most", TRACE_BYTES >> 20),
            ));
        }
        total += about.len();
        files.push(file);
    }
    if total > FOLDER_BYTES {
        let cause = format!("an oracle's traces may have {} MiB at most", FOLDER_BYTES >> 20);
        return Err(Error::io("read the traces in", folder, cause));
    }
    if files.is_empty() {
        return Err(Error::new(format!(
            "there are no traces: {} has no `*{EXTENSION}`",
            files::shown(folder)
        )));
    }
    files.sort_by(|a, b| (a.as_os_str().len(), a).cmp(&(b.as_os_str().len(), b)));
    Ok(files)
}

impl Step {
    fn new(mut variables: Fields, constants: &Arc<Fields>) -> Result<Self, String> {
        let mut take =
            |name| Some(variables.remove(variables.iter().position(|(known, _)| known == name)?).1);
        let action = match take(ACTION) {
            Some(Value::String(action)) => Some(action),
            Some(_) => return Err(format!("`{ACTION}` is not a string")),
            None => None,
        };
        let made = |(name, pick)| match pick {
            Value::Option(pick) => Some((name, *pick?)),
            bare => Some((name, bare)),
        };
        let picks = match take(PICKS) {
            Some(Value::Record(picks)) => picks.into_iter().filter_map(made).collect(),
            Some(none) if none.is_unit() => Fields::new(),
            Some(_) => return Err(format!("`{PICKS}` is not a record")),
            None => Fields::new(),
        };
        Ok(Self { action, picks, variables, constants: Arc::clone(constants) })
    }

    /// The action that was taken, if the trace records it.
    pub fn action(&self) -> Option<&str> {
        self.action.as_deref()
    }

    /// The value that the action chose for a `nondet` name.
    pub fn pick<T: FromValue>(&self, name: &str) -> Result<T, CallError> {
        self.picked(name)?.to().map_err(|fault| fault.within(format_args!("`{name}`")))
    }

    /// The value of a variable or a constant. Its module's name may be left out.
    pub fn get<T: FromValue>(&self, name: &str) -> Result<T, CallError> {
        self.variable(name)?.to().map_err(|fault| fault.within(format_args!("`{name}`")))
    }

    /// Every variable of the model with its value, by name.
    pub fn variables(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.variables.iter().map(|(name, value)| (&**name, value))
    }

    pub(super) fn has_pick(&self, name: &str) -> bool {
        itf::field(&self.picks, name).is_some()
    }

    pub(super) fn picked(&self, name: &str) -> Result<&Value, CallError> {
        itf::field(&self.picks, name).ok_or_else(|| missing("pick", name, &self.picks))
    }

    pub(super) fn variable(&self, name: &str) -> Result<&Value, CallError> {
        let is_qualified = |(known, _): &&(String, _)| {
            known.strip_suffix(name).is_some_and(|module| module.ends_with("::"))
        };
        let mut qualified = (self.variables.iter().filter(is_qualified)).chain(
            self.constants
                .iter()
                .filter(is_qualified)
                .filter(|(name, _)| itf::field(&self.variables, name).is_none()),
        );
        let only =
            || qualified.next().filter(|_| qualified.next().is_none()).map(|(_, value)| value);
        itf::field(&self.variables, name)
            .or_else(|| itf::field(&self.constants, name))
            .or_else(only)
            .ok_or_else(|| missing("variable", name, &self.variables))
    }

    /// The action with its picks, such as `pay` with amount = 3, fee = 1.
    pub(super) fn describe(&self) -> String {
        let mut text = self.action().map_or("no action".into(), |action| format!("`{action}`"));
        for (at, (name, pick)) in self.picks.iter().enumerate() {
            let _ =
                write!(text, "{} {name} = {}", if at == 0 { " with" } else { "," }, shown(pick));
        }
        text
    }
}

fn missing(kind: &str, name: &str, known: &Fields) -> CallError {
    let known =
        if known.is_empty() { "none".into() } else { listed(known.iter().map(|(name, _)| name)) };
    CallError::Type(format!("the step has no {kind} `{name}`; it has {known}"))
}

/// A value as it stands in a message.
pub(super) fn shown(value: &Value) -> String {
    abbreviate(&value.to_string(), VALUE_WIDTH)
}
