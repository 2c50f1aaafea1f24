//! Traces made by `quint run`.
//!
//! They are kept in the target folder until the model or the command changes: a message can then
//! name a file, and nextest's processes start Quint once between them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io};

use super::table::{Table, Words};
use super::trace::{EXTENSION, Trace};
use crate::error::{Error, Result};
use crate::message::Message;
use crate::project::Project;
use crate::{files, parts, text};

const DEFAULT_TRACES: u32 = 100;
const DEFAULT_MAX_STEPS: u32 = 20;
const DEFAULT_SEED: u64 = 1;
/// On Windows npm installs a batch file, which is not found without its extension.
const DEFAULT_PROGRAM: &str = if cfg!(windows) { "quint.cmd" } else { "quint" };
/// Written last, with the digest of all that the traces were made from.
const STAMP: &str = "made-from";

pub(super) fn traces(table: &Table, model: &Path, project: &Project) -> Result<Vec<Trace>> {
    let words = command(table, model);
    let digest = parts::digest((&words, sources(&project.root.join(model))?));
    // Projects of one workspace share a target folder.
    let owner = project.root.file_name().unwrap_or_default();
    let parent = project.target_folder().join("muro/quint").join(owner);
    let parent = std::path::absolute(&parent)
        .and_then(|parent| fs::create_dir_all(&parent).map(|()| parent))
        .map_err(|cause| Error::io("create", &parent, cause))?;
    let folder = parent.join(table.name.get_ref());
    files::exclusively(&folder, || {
        let stamp = folder.join(STAMP);
        if files::read_text_if_present(&stamp)?.as_ref() != Some(&digest) {
            let removed = if folder.exists() { fs::remove_dir_all(&folder) } else { Ok(()) };
            removed
                .and_then(|()| fs::create_dir(&folder))
                .map_err(|cause| Error::io("replace", &folder, cause))?;
            run(&words, &project.root, &folder)?;
            files::write_atomic(&stamp, &digest)?;
        }
        Trace::read_in_project(&folder, &project.root)
    })
}

/// The program and all of its arguments but the place of the output.
fn command(table: &Table, model: &Path) -> Vec<String> {
    let mut words = match &table.command {
        Some(Words::One(program)) => vec![program.clone()],
        Some(Words::Many(words)) if !words.is_empty() => words.clone(),
        _ => vec![DEFAULT_PROGRAM.to_owned()],
    };
    let traces = table.traces.map_or(DEFAULT_TRACES, u32::from).to_string();
    let flags = [
        // Quint's default back end is downloaded on first use.
        ("--backend", "typescript".to_owned()),
        ("--seed", table.seed.unwrap_or(DEFAULT_SEED).to_string()),
        ("--max-steps", table.max_steps.map_or(DEFAULT_MAX_STEPS, u32::from).to_string()),
        ("--max-samples", traces.clone()),
        ("--n-traces", traces),
        ("--verbosity", "1".to_owned()),
    ];
    let extra = table.args.as_deref().unwrap_or_default();
    let is_given = |flag| extra.iter().any(|word| word.split('=').next() == Some(flag));
    words.extend([
        "run".to_owned(),
        Path::new(".").join(model).display().to_string(),
        "--mbt".to_owned(),
    ]);
    words.extend(
        flags
            .into_iter()
            .filter(|(flag, _)| !is_given(*flag))
            .map(|(flag, value)| format!("{flag}={value}")),
    );
    words.extend_from_slice(extra);
    words
}

fn run(words: &[String], root: &Path, folder: &Path) -> Result<()> {
    let name = Path::new(&words[0]);
    let program = if name.components().count() > 1 { root.join(name) } else { name.to_owned() };
    let output = Command::new(program)
        .args(&words[1..])
        .arg(format!("--out-itf={}", folder.join(format!("trace{{seq}}{EXTENSION}")).display()))
        .current_dir(root)
        .stdin(Stdio::null())
        .output()
        .map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => {
                Error::new(format!("cannot start Quint: there is no program `{}`", words[0]))
                    .help("install it with `npm install --global @informalsystems/quint`")
                    .help(
                        "or name it with `command`, as in `command = \"node_modules/.bin/quint\"`",
                    )
            }
            _ => Error::io("start", name, cause),
        })?;
    if output.status.success() {
        return Ok(());
    }
    let said = [output.stderr, output.stdout].concat();
    let failure = Message::error(format!("Quint failed ({})", output.status))
        .note(format!("it said:\n{}", String::from_utf8_lossy(&said).trim()))
        .help(format!("to run it yourself: {}", text::command(words.iter().map(String::as_str))));
    Err(failure.into())
}

/// The texts of a model and of the files that it imports, directly or not.
fn sources(model: &Path) -> Result<Vec<String>> {
    let identity =
        |file: &Path| fs::canonicalize(file).map_err(|cause| Error::io("read", file, cause));
    let (mut texts, mut pending) = (BTreeMap::<PathBuf, String>::new(), vec![model.to_owned()]);
    while let Some(file) = pending.pop() {
        let identity = identity(&file)?;
        if texts.contains_key(&identity) {
            continue;
        }
        let text = files::read_text(&file)?;
        // An import is `from "path"`, without `.qnt`. Quint itself reports one that is missing.
        let paths = text
            .split("from")
            .skip(1)
            .filter_map(|rest| rest.trim_start().strip_prefix('"')?.split_once('"'));
        let folder = file.parent().unwrap_or(Path::new(""));
        pending.extend(
            paths.map(|(path, _)| folder.join(format!("{path}.qnt"))).filter(|file| file.is_file()),
        );
        texts.insert(identity, text);
    }
    Ok(texts.into_values().collect())
}
