//! The shape of the workspace, read from its source.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

/// For each top-level module of a crate, the others that it names.
type Imports = BTreeMap<String, BTreeSet<String>>;

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The `src` folder of each crate.
fn crates() -> Vec<PathBuf> {
    let manifests = files(repository(), "*/Cargo.toml");
    manifests.iter().map(|manifest| manifest.with_file_name("src")).collect()
}

fn files(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    let pattern = format!("{}/{pattern}", glob::Pattern::escape(folder.to_str().unwrap()));
    glob::glob(&pattern).unwrap().map(Result::unwrap).collect()
}

/// The first segment of each path that starts with `root`, such as `crate::`.
fn named_under(root: &str, code: &str) -> Vec<String> {
    let token = Regex::new(r"\w+|[{},]").unwrap();
    let mut names = Vec::new();
    for (at, _) in code.match_indices(root) {
        let (mut depth, mut is_first) = (0, true);
        for token in token.find_iter(&code[at + root.len()..]) {
            match token.as_str() {
                "{" => depth += 1,
                "}" => depth -= 1,
                "," => is_first |= depth == 1,
                name if std::mem::take(&mut is_first) => names.push(name.to_owned()),
                _ => {}
            }
            if depth == 0 {
                break;
            }
        }
    }
    names
}

fn imports(src: &Path) -> Imports {
    let (mut imports, comment) = (Imports::new(), Regex::new("//.*").unwrap());
    for file in files(src, "**/*.rs") {
        let path = file.strip_prefix(src).unwrap().with_extension("");
        let segments: Vec<_> = path.iter().map(|it| it.to_str().unwrap()).collect();
        if segments.contains(&"tests") {
            continue;
        }
        let text = fs::read_to_string(&file).unwrap();
        let code = comment.replace_all(text.split("#[cfg(test)]").next().unwrap(), "");
        let up_to_root = "super::".repeat(segments.iter().filter(|&&it| it != "mod").count());
        let named = [named_under("crate::", &code), named_under(&up_to_root, &code)].concat();
        let others = named.into_iter().filter(|name| name != segments[0]);
        imports.entry(segments[0].to_owned()).or_default().extend(others);
    }
    imports
}

/// Every module that `module` depends on, directly or not.
fn dependencies<'a>(imports: &'a Imports, module: &'a str) -> BTreeSet<&'a str> {
    let (mut found, mut pending) = (BTreeSet::new(), vec![module]);
    while let Some(next) = pending.pop() {
        let named = imports.get(next).into_iter().flatten().map(String::as_str);
        pending.extend(named.filter(|&name| found.insert(name)));
    }
    found
}

#[test]
fn paths_are_read_through_braces() {
    let code = "use crate::{a::{b, c}, d}; use crate::e::{f, g}; crate::h(i, j)";
    assert_eq!(named_under("crate::", code), ["a", "d", "e", "h"]);
}

#[test]
fn no_modules_depend_on_each_other_in_a_circle() {
    assert!(crates().len() >= 7);
    for src in crates() {
        let imports = imports(&src);
        let is_circular = |module: &&String| dependencies(&imports, module).contains(&***module);
        let circular: Vec<_> = imports.keys().filter(is_circular).collect();
        assert!(circular.is_empty(), "{}: {circular:?} in {imports:#?}", src.display());
    }
}

#[test]
fn the_engine_is_in_layers() {
    let layers: [&[&str]; 5] = [
        &["record"],
        &["policy"],
        &["settings", "config", "project"],
        &["ledger", "oracle", "in_diff"],
        &["pipeline"],
    ];
    let imports = imports(&repository().join("muro-engine/src"));
    for (level, layer) in layers.iter().enumerate() {
        for &module in *layer {
            assert!(imports.contains_key(module), "there is no module `{module}`");
            let used = dependencies(&imports, module);
            let above = layers[level + 1..].concat().into_iter().find(|it| used.contains(it));
            assert_eq!(above, None, "`{module}` depends on a layer above it");
        }
    }
}

#[test]
fn only_what_macros_expand_to_is_hidden() {
    let hidden = Regex::new(r"#\[doc\(hidden\)\]\s*(?:#.*\s*)*[^(;{]*\b(\w+)\s*[(;{]").unwrap();
    let mut names = BTreeSet::new();
    for file in crates().iter().flat_map(|src| files(src, "**/*.rs")) {
        let text = fs::read_to_string(file).unwrap();
        names.extend(hidden.captures_iter(&text).map(|found| found[1].to_owned()));
    }
    assert_eq!(
        Vec::from_iter(names),
        ["MacroOptions", "embed_book", "embedded", "rest_of", "unmatched"]
    );
}

#[test]
fn the_kernel_stands_alone() {
    let core = repository().join("muro-core/src");
    let imports = imports(&core);
    // The other names that it uses are those of `muro-syntax`.
    assert_eq!(imports["kernel"].iter().find(|name| imports.contains_key(*name)), None);
    let foreign = Regex::new("(?i)mutant|rayon").unwrap();
    let mentions = |file: PathBuf| foreign.find_iter(&fs::read_to_string(file).unwrap()).count();
    // The one is in the module's comment.
    assert_eq!(files(&core, "kernel/**/*.rs").into_iter().map(mentions).sum::<usize>(), 1);
}

#[test]
fn the_core_has_no_clock_and_no_files() {
    let outside = Regex::new(r"std::(fs|env|io|time|process)\b|println!").unwrap();
    let is_test = |file: &PathBuf| file.parent().unwrap().ends_with("tests");
    for file in files(repository(), "muro-core/src/**/*.rs").iter().filter(|it| !is_test(it)) {
        assert!(!outside.is_match(&fs::read_to_string(file).unwrap()), "{}", file.display());
    }
}
