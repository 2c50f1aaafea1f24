//! What a user waits for before the tests start.

use std::fs;

use anyhow::Result;

use crate::site::{self, Site};
use crate::table::{heading, row, time};
use crate::user_crate::UserCrate;

pub fn print(site: &Site) -> Result<()> {
    heading("Building", &["`cargo test --no-run`", "With the profile lines", "Without"]);
    let crates = UserCrate::both(site)?;
    let measure = |name: &str, seconds: &dyn Fn(&UserCrate) -> Result<f64>| -> Result<()> {
        row(name, &[time(seconds(&crates[0])?), time(seconds(&crates[1])?)]);
        Ok(())
    };
    measure("From an empty target folder", &|user| {
        site::cargo(&user.folder, &[0]).args(&["fetch"]).output()?;
        site::clear(&user.target())?;
        Ok(user.build(site.books[0].name).once(site.clock)?.seconds)
    })?;

    let mut by_size: Vec<_> = site.books.iter().collect();
    by_size.sort_by_key(|book| book.text.len());
    let mut edited = [0, by_size.len() / 2, by_size.len() - 1].map(|at| by_size[at]).to_vec();
    edited.dedup_by_key(|book| book.name);
    for book in edited {
        measure(&format!("After an edit to {}", book.name), &|user| {
            user.build(book.name).output()?;
            fs::write(user.folder.join(book.file()), book.text.clone() + "-- An edit.\n")?;
            Ok(user.build(book.name).once(site.clock)?.seconds)
        })?;
    }
    Ok(())
}
