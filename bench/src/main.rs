//! The benchmark. `docs/performance.md` gives its method and its current figures.

mod books;
mod sections;
mod site;
mod stopwatch;
mod table;
mod user_crate;
mod verdicts;

use std::ffi::OsString;

use anyhow::Result;
use clap::{Parser, ValueEnum};

use crate::sections::Section;
use crate::site::Site;
use crate::stopwatch::Clock;

/// Times each interface of muro and prints Markdown tables.
///
/// It fails if two interfaces disagree on a verdict, or if the output depends on the number of
/// threads. No time makes it fail.
#[derive(Parser)]
#[command(after_help = "Example:\n  cargo run --release -p bench -- mutate tests --book link")]
struct Args {
    /// The tables to print [default: all]
    sections: Vec<Section>,
    /// Give a row only to this book (can be repeated)
    #[arg(long = "book", value_name = "NAME")]
    books: Vec<String>,
    /// Which time to give for a process
    #[arg(long, default_value = "wall")]
    clock: Clock,
    /// Be the stopwatch of this one command
    #[arg(long, hide = true, num_args = 1.., allow_hyphen_values = true)]
    watch: Vec<OsString>,
}

fn main() -> Result<()> {
    let Args { sections, books, clock, watch } = Args::parse();
    if let [program, arguments @ ..] = &watch[..] {
        return stopwatch::watch(program, arguments);
    }
    let site = Site::prepare(&books, clock)?;
    for section in Section::value_variants() {
        if sections.is_empty() || sections.contains(section) {
            section.print(&site)?;
        }
    }
    Ok(())
}
