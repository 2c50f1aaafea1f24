//! Any text is either refused as a ledger, or gives entries that can be found and named.

#![no_main]

use libfuzzer_sys::fuzz_target;
use muro_engine::ledger;

fuzz_target!(|text: &str| {
    match ledger::parse(text, "ledger.toml") {
        Ok(entries) => {
            for entry in entries {
                assert!((1..=text.lines().count()).contains(&entry.line));
                assert!(!entry.key().contains(char::is_control) && !entry.reason.trim().is_empty());
            }
        }
        Err(error) => assert!(error.to_string().contains("ledger.toml")),
    }
});
