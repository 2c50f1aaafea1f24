//! The stored results of several members, joined into one and taken apart again.

use std::collections::{BTreeMap, HashMap};
use std::mem;
use std::path::{Path, PathBuf};

use muro_core::book::relative_path;
use muro_engine::error::Result;
use muro_engine::record::{Killer, split_name};
use muro_engine::results::{BookInfo, Results};
use muro_engine::{files, out_folder};

use super::{Packages, Workspace};

/// The results in `out`, with those that other members' tests stored beside them. If it has none,
/// those that each selected member has under the same relative path.
pub fn load_stored(packages: &Packages, out: &Path, home: &Path) -> Result<Results> {
    let mut parts = out_folder::packages(out);
    if parts.is_empty() && out.is_relative() && Results::load(out).is_err() {
        let folders = packages.folders(home)?.into_iter().filter(|folder| folder != home);
        parts = folders.flat_map(|folder| out_folder::packages(&folder.join(out))).collect();
    }
    let is_elsewhere = |package: &str| folder_of(package, home).is_some_and(|it| it != home);
    match &parts[..] {
        [] => return Results::load(out),
        [(package, folder)] if !is_elsewhere(package) => return Results::load(folder),
        _ => {}
    }
    if packages.are_given() {
        let selected = packages.folders(home)?;
        parts.retain(|(package, _)| {
            folder_of(package, home).is_some_and(|it| selected.contains(&it))
        });
    }
    let (mut all, here) = (Results::default(), files::working_directory()?);
    for (package, folder) in parts {
        let mut results = Results::load(&folder)?;
        let root = folder_of(&package, home).unwrap_or(home.join(&package));
        show_from(&mut results, &package, &|path| relative_path(&root.join(path), &here));
        all.books.append(&mut results.books);
        all.records.append(&mut results.records);
    }
    all.mark_duplicates();
    Ok(all)
}

/// Where a member of the workspace around `home` is.
pub fn folder_of(package: &str, home: &Path) -> Option<PathBuf> {
    Some(Workspace::around(home).ok()?.member_named(package)?.folder().to_owned())
}

/// Rewrites what a member's tests stored, whose paths start at its own folder, for a joint report.
fn show_from(results: &mut Results, package: &str, moved: &dyn Fn(&str) -> String) {
    let shift = |path: &mut String| *path = moved(path);
    let shift_all =
        |killers: &mut [Killer]| killers.iter_mut().for_each(|it| shift(&mut it.location));
    let stem = |book: &str| book.trim_start_matches("../").trim_end_matches(".muro").to_owned();
    for book in &mut results.books {
        shift(&mut book.path);
        book.stem = stem(&book.path);
        let sources = mem::take(&mut book.sources).into_iter();
        book.sources = sources.map(|(path, text)| (moved(&path), text)).collect();
        book.definitions.iter_mut().for_each(|it| shift(&mut it.location));
        book.evidence.iter_mut().for_each(|it| shift(&mut it.location));
        book.axioms.iter_mut().for_each(|it| shift(&mut it.location));
        for stale in &mut book.stale {
            shift(&mut stale.location);
            let commands = stale.carry.iter_mut().chain([&mut stale.command]);
            commands.for_each(|command| *command += &format!(" -p {package}"));
        }
        let ledgers = book.flags.chunks_mut(2).filter(|flag| flag[0] == "--ledger");
        ledgers.flat_map(<[_]>::last_mut).for_each(shift);
        book.flags.extend(["-p".into(), package.into()]);
    }
    for record in &mut results.records {
        [&mut record.book, &mut record.file, &mut record.location].into_iter().for_each(shift);
        record.id = format!("{}::{}", stem(&record.book), split_name(&record.id).1);
        shift_all(&mut record.killed_by);
        if let Some(other) = &mut record.killed_elsewhere {
            shift(&mut other.book);
            shift_all(&mut other.killed_by);
        }
        let axiom = record.counterexample.as_mut().and_then(|it| it.axiom.as_mut());
        axiom.into_iter().for_each(|axiom| shift(&mut axiom.location));
    }
}

/// The results by member, unless all are of the project in which the command was run, which has
/// no name here.
pub fn by_member(results: &Results) -> Option<BTreeMap<Option<&str>, Results>> {
    fn package(book: &BookInfo) -> Option<&str> {
        book.flags.chunks(2).find(|flag| flag[0] == "-p")?.get(1).map(String::as_str)
    }

    results.books.iter().find_map(package)?;
    let (mut parts, mut owners) = (BTreeMap::<_, Results>::new(), HashMap::new());
    for book in &results.books {
        owners.insert(&book.path, package(book));
        parts.entry(package(book)).or_default().books.push(book.clone());
    }
    for record in &results.records {
        let owner = owners.get(&record.book).copied().flatten();
        parts.entry(owner).or_default().records.push(record.clone());
    }
    parts.values_mut().for_each(Results::mark_duplicates);
    Some(parts)
}
