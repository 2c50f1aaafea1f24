//! Files that are written for the user, and read again.

use std::path::{Path, PathBuf};
use std::{fs, thread};

use muro_engine::files::write_atomic;
use muro_engine::results::Results;

use crate::support::SURVIVOR;

/// The results of `examples/boxes` as the first release stored them. Never refresh them: every
/// later release must read them.
fn sample() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("stored/schema-1")
}

/// Loads the sample after a change to the text of its records.
fn load_edited(edit: impl Fn(String) -> String) -> Result<Results, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(sample().join("books.jsonl"), folder.path().join("books.jsonl")).unwrap();
    let records = fs::read_to_string(sample().join("results.jsonl")).unwrap();
    fs::write(folder.path().join("results.jsonl"), edit(records)).unwrap();
    Results::load(folder.path()).map_err(|error| error.to_string())
}

#[test]
fn the_first_schema_is_read_however_it_was_saved() {
    let results = Results::load(&sample()).unwrap();
    let findings: Vec<_> = results.records.iter().filter(|record| record.finding).collect();
    assert_eq!(findings.len(), 1);
    assert_eq!(
        (&*findings[0].id, &*findings[0].witness.as_ref().unwrap().call),
        (SURVIVOR, "boxes 1")
    );
    assert_eq!(
        load_edited(|text| format!("\u{feff}{}", text.replace('\n', "\r\n\r\n"))),
        Ok(results)
    );
}

#[test]
fn a_newer_schema_and_a_cut_line_are_refused_by_line() {
    let newer = load_edited(|text| text + "{\"schema\":2,\"id\":[]}\n").unwrap_err();
    assert!(newer.contains("results.jsonl:16: schema 2 is newer"), "{newer}");
    let cut = load_edited(|text| text[..text.find("\"def\"").unwrap()].to_owned()).unwrap_err();
    assert!(cut.contains("results.jsonl:1:") && cut.contains("EOF"), "{cut}");
}

#[test]
fn a_reader_never_sees_half_of_a_file_that_two_runs_write() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/results.jsonl");
    let versions = [vec![b'a'; 300_000], vec![b'b'; 200_000]];
    thread::scope(|scope| {
        for version in &versions {
            scope.spawn(|| {
                for _ in 0..10 {
                    write_atomic(&path, &version[..]).unwrap();
                    assert!(versions.contains(&fs::read(&path).unwrap()));
                }
            });
        }
    });
    assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_write_keeps_a_link_and_the_permissions_and_spares_a_read_only_file() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [file, link] = ["book.muro", "link.muro"].map(|name| folder.path().join(name));
    fs::write(&file, "old").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    write_atomic(&link, "new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);

    fs::set_permissions(&file, fs::Permissions::from_mode(0o440)).unwrap();
    // The superuser may write to any file.
    let may_write = fs::File::options().append(true).open(&file).is_ok();
    let refusal = write_atomic(&link, "newer").err();
    assert_eq!(refusal.is_some_and(|it| it.to_string().contains("read-only")), !may_write);
    assert_eq!(fs::read_to_string(&file).unwrap(), if may_write { "newer" } else { "new" });
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o440);
}
