//! `cargo muro init`. The `tests` member also builds a crate that it has set up.

use std::fs;

use crate::support::{Ran, Sandbox};

const PACKAGE: &str = "[package]\nname = \"user\"\nversion = \"0.1.0\"\nedition = \"2024\"\n";
const BOOK: &str = "def one : run Nat := 1\n";
const FROM_GIT: [&str; 3] = ["init", "--git", "file:///muro"];
const ADDED: &str = r#"
[dev-dependencies]
muro-harness = { git = "file:///muro" }

[[test]]
name = "mutants"
harness = false
"#;
const PROFILE: &str = r#"
[profile.dev]
lto = "off"

[profile.dev.package]
muro-core = { opt-level = 2, codegen-units = 3, overflow-checks = false, debug = false, debug-assertions = false, incremental = false }
muro-engine = { debug = false, debug-assertions = false, incremental = false }
muro-harness = { debug = false, debug-assertions = false, incremental = false }
muro-syntax = { debug = false, debug-assertions = false, incremental = false }
"#;

fn crate_with(manifest: &str, files: &[(&str, &str)]) -> Sandbox {
    Sandbox::with(&[&[("Cargo.toml", manifest), ("src/lib.rs", "")], files].concat())
}

#[test]
fn sets_a_new_crate_up_with_a_book_that_has_no_findings() {
    let sandbox = crate_with(PACKAGE, &[]);
    sandbox.run(&FROM_GIT).exits(0);
    assert_eq!(sandbox.read("Cargo.toml"), [PACKAGE, ADDED, PROFILE].concat());
    assert!(sandbox.read("tests/mutants.rs").contains(r#"run([muro_book!("specs/double.muro")])"#));
    sandbox.run(&["report", "--out=out"]).exits(0);
    assert!(!sandbox.path().join("muro.toml").exists());
}

#[test]
fn a_second_run_changes_nothing() {
    let sandbox = crate_with(PACKAGE, &[]);
    let files =
        || ["Cargo.toml", "muro-mutants.toml", "tests/mutants.rs"].map(|name| sandbox.read(name));
    sandbox.run(&FROM_GIT).exits(0);
    let first = files();
    assert!(sandbox.run(&["init"]).exits(0).stdout.starts_with("Nothing to do"));
    assert_eq!(files(), first);

    sandbox.write("specs/new.muro", "def one : run Nat := 1");
    let warning = sandbox.run(&["init"]).exits(0).stderr;
    assert!(warning.contains("add `muro_book!(\"specs/new.muro\")`"), "{warning}");
    assert!(!warning.contains("double.muro"), "{warning}");
}

#[test]
fn keeps_comments_layout_line_ends_and_the_byte_order_mark() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let manifest = format!("# Ours.\n{PACKAGE}\n[dependencies]   # none yet\n");
    let sandbox = crate_with(&windows(&manifest), &[]);
    sandbox.run(&FROM_GIT).exits(0);
    assert_eq!(sandbox.read("Cargo.toml"), windows(&[&manifest, ADDED, PROFILE].concat()));
}

#[test]
fn adds_to_tables_that_are_written_inline() {
    let inline = "dev-dependencies = {}\ntest = [{ name = \"other\" }]\nprofile = { dev = {} }\n";
    let sandbox = crate_with(&[inline, PACKAGE].concat(), &[("tests/other.rs", "")]);
    sandbox.run(&FROM_GIT).exits(0);
    let manifest: toml_edit::DocumentMut = sandbox.read("Cargo.toml").parse().unwrap();
    assert_eq!(manifest["test"][1]["harness"].as_bool(), Some(false));
    assert!(manifest["dev-dependencies"]["muro-harness"]["git"].is_str());
    assert!(manifest["profile"]["dev"]["package"]["muro-core"]["opt-level"].is_integer());
}

#[test]
fn leaves_lto_alone_where_the_user_optimises_or_has_chosen() {
    for (profile, lto) in [
        ("[profile.dev]\nopt-level = 1\n", None),
        ("[profile.test.package.\"*\"]\nopt-level = 3\n", None),
        ("[profile.dev]\nlto = \"thin\"\n", Some("thin")),
        ("[profile.dev.package.muro-core]\ndebug = true\n", Some("off")),
        ("[profile.release]\nopt-level = 2\n", Some("off")),
        ("[profile.fast]\ninherits = \"dev\"\nopt-level = 3\n", None),
        ("[profile.small]\ninherits = \"release\"\nopt-level = \"s\"\n", Some("off")),
    ] {
        let sandbox = crate_with(&[PACKAGE, profile].concat(), &[]);
        sandbox.run(&FROM_GIT).exits(0);
        let manifest: toml_edit::DocumentMut = sandbox.read("Cargo.toml").parse().unwrap();
        let dev = &manifest["profile"]["dev"];
        assert_eq!(dev.get("lto").and_then(|it| it.as_str()), lto, "{profile}");
        assert_eq!(dev["package"]["muro-core"]["opt-level"].as_integer(), Some(2));
        assert_eq!(dev["package"]["muro-core"]["debug"].as_bool(), Some(profile.contains("debug")));
    }
}

#[test]
fn adds_to_an_override_that_names_a_version() {
    let own = "[profile.dev.package.\"muro-core@0.1.0\"]\ndebug = true\n";
    let sandbox = crate_with(&[PACKAGE, own].concat(), &[]);
    sandbox.run(&FROM_GIT).exits(0);
    let manifest: toml_edit::DocumentMut = sandbox.read("Cargo.toml").parse().unwrap();
    let packages = &manifest["profile"]["dev"]["package"];
    assert_eq!(packages["muro-core@0.1.0"]["opt-level"].as_integer(), Some(2));
    assert!(packages.get("muro-core").is_none());
    assert!(sandbox.run(&["init"]).exits(0).stdout.starts_with("Nothing to do"));
}

#[test]
fn the_manual_shows_the_profile_that_is_written() {
    let manual = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/harness.md"));
    assert!(manual.unwrap().contains(PROFILE));
}

#[test]
fn takes_the_books_that_no_other_imports() {
    let books =
        [("a \"é\".muro", "import \"lib/c.muro\"\n"), ("b.muro", BOOK), ("lib/c.muro", BOOK)];
    let sandbox = crate_with(PACKAGE, &books);
    sandbox.run(&FROM_GIT).exits(0);
    let test = sandbox.read("tests/mutants.rs");
    let calls: Vec<_> =
        test.lines().map(str::trim).filter(|line| line.starts_with("muro_book!")).collect();
    assert_eq!(calls, [r#"muro_book!("a \"é\".muro"),"#, r#"muro_book!("b.muro"),"#]);
    assert!(!sandbox.path().join("specs").exists());
}

#[test]
fn in_a_workspace_the_profile_goes_to_the_root() {
    let root =
        "[workspace]\nmembers = [\"user\"]\n\n[workspace.dependencies]\nmuro-harness = \"0.1\"\n";
    let files = [("Cargo.toml", root), ("user/Cargo.toml", PACKAGE), ("user/src/lib.rs", "")];
    let sandbox = Sandbox::with(&files);
    assert!(sandbox.run(&["init"]).exits(2).stderr.contains("one of its members"));
    Ran::of(sandbox.command(&["init"]).current_dir(sandbox.path().join("user/src"))).exits(0);
    assert_eq!(sandbox.read("Cargo.toml"), [root, PROFILE].concat());
    let shared = ADDED.replace(r#"git = "file:///muro""#, "workspace = true");
    assert_eq!(sandbox.read("user/Cargo.toml"), [PACKAGE, &shared].concat());
}

#[test]
fn a_path_is_checked_and_written_from_the_crate() {
    let harness = PACKAGE.replace("user", "muro-harness");
    let sandbox = crate_with(PACKAGE, &[("vendor/muro/muro-harness/Cargo.toml", &harness)]);
    assert!(sandbox.run(&["init", "--path", "src"]).exits(2).stderr.contains("checkout of muro"));
    let mut init = sandbox.command(&["init", "--path", "../vendor/muro"]);
    Ran::of(init.current_dir(sandbox.path().join("src"))).exits(0);
    assert!(sandbox.read("Cargo.toml").contains(r#"{ path = "vendor/muro/muro-harness" }"#));
}

#[test]
fn writes_nothing_if_another_test_has_the_name() {
    let sandbox = crate_with(PACKAGE, &[("tests/mutants.rs", "#[test] fn ours() {}\n")]);
    assert!(sandbox.run(&FROM_GIT).exits(2).stderr.contains("tests/mutants.rs"));
    assert_eq!(sandbox.read("Cargo.toml"), PACKAGE);
    assert_eq!(fs::read_dir(sandbox.path()).unwrap().count(), 3);
}

#[test]
fn hides_nothing_that_an_old_manifest_had() {
    let old = "[package]\nname = \"user\"\n\n[dev_dependencies]\nfnv = \"1\"\n";
    let sandbox = crate_with(old, &[("tests/other.rs", "")]);
    sandbox.run(&FROM_GIT).exits(0);
    let metadata = muro_engine::cargo::metadata(sandbox.path()).unwrap().to_string();
    for name in ["fnv", "muro-harness", "other", "mutants"] {
        assert!(metadata.contains(&format!("\"name\":\"{name}\"")), "{name}");
    }
    assert!(sandbox.read("tests/mutants.rs").starts_with("extern crate muro_harness;"));
}

#[test]
fn leaves_the_languages_manifest_alone_and_puts_a_first_book_where_that_has_them() {
    let manifest = "muro = \"0.22.52\"\nmodules = []\n";
    let sandbox = crate_with(PACKAGE, &[("muro.toml", manifest), ("muro/.gitkeep", "")]);
    sandbox.run(&FROM_GIT).exits(0);
    assert_eq!(sandbox.read("muro.toml"), manifest);
    assert!(sandbox.read("tests/mutants.rs").contains("muro/double.muro"));
}
