//! Any text is either refused as a list, or gives rows that can be tests and can be applied.

#![no_main]

use std::collections::HashSet;
use std::path::Path;

use libfuzzer_sys::fuzz_target;
use muro_engine::list;

fuzz_target!(|text: &str| {
    match list::parse(text, Path::new("/project/list.tsv")) {
        Ok(rows) => {
            let names: HashSet<_> = rows.iter().map(|row| &row.name).collect();
            assert!(!rows.is_empty() && names.len() == rows.len());
            assert!(names.iter().all(|name| !name.is_empty() && !name.contains(char::is_control)));
            assert!(rows.iter().all(|row| !row.old.is_empty() && row.file.is_absolute()));
        }
        Err(error) => assert!(error.to_string().contains("list.tsv")),
    }
});
