//! `cargo muro check`

use std::collections::HashSet;
use std::num::NonZeroU32;
use std::path::PathBuf;

use muro_core::book::Origin;
use muro_core::kernel::Fuel;
use muro_core::{Arena, Diagnostic, compatibility};
use muro_engine::error::Error;
use muro_engine::files::{self, RelativeDisk};
use muro_engine::message::Message;
use muro_engine::settings::Settings;
use muro_engine::text;
use serde::Serialize;

use crate::output::{self, Exit};
use crate::workspace::Packages;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo muro check
  cargo muro check specs/half.muro --json")]
pub struct Args {
    /// The books to check [default: the project's]
    #[arg(value_name = "BOOK")]
    books: Vec<PathBuf>,

    /// Print the errors as one line of JSON
    #[arg(long)]
    json: bool,

    /// How much work one comparison may take [default: 2000]
    #[arg(long, value_name = "N", env = "MURO_FUEL")]
    fuel: Option<NonZeroU32>,

    #[command(flatten)]
    packages: Packages,
}

/// A book to check.
struct Target {
    path: PathBuf,
    fuel: Fuel,
    /// Whether its manifest lets Muro's own checker go deeper than we can estimate.
    may_go_deep: bool,
}

#[derive(Serialize)]
struct Report {
    errors: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    name: Option<String>,
    location: Option<String>,
    message: String,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        let errors = match self.targets() {
            Ok(books) => self.check_all(&books)?,
            Err(error) if !self.json => return Err(error.into()),
            Err(error) => vec![Row { name: None, location: None, message: error.to_string() }],
        };
        let exit = if errors.is_empty() { Exit::Fine } else { Exit::NotJudged };
        if self.json {
            output::print(serde_json::to_string(&Report { errors })? + "\n")?;
        }
        Ok(exit)
    }

    fn targets(&self) -> Result<Vec<Target>, Error> {
        let (given, mut books) = (Settings { fuel: self.fuel, ..Settings::default() }, Vec::new());
        for member in self.packages.select(&self.books)? {
            let fuel = member.project.settings(&given).fuel();
            let may_go_deep = member.project.manifest.has_more_fuel();
            books.extend(member.books()?.into_iter().map(|path| Target {
                path,
                fuel,
                may_go_deep,
            }));
        }
        Ok(books)
    }

    fn check_all(&self, books: &[Target]) -> anyhow::Result<Vec<Row>> {
        let disk = RelativeDisk::new()?;
        let (mut errors, mut told) = (Vec::new(), HashSet::new());
        for target @ Target { path, .. } in books {
            let verdict = match check(&disk, target, &mut told) {
                Ok(entries) => format!("ok, {entries}"),
                Err(mut diagnostics) => {
                    let count = text::counted(diagnostics.len(), "error");
                    // An error in a file that several books import is told once.
                    diagnostics.retain(|one| told.insert(one.to_string()));
                    errors.extend(diagnostics.iter().map(Row::from));
                    if !self.json {
                        Error::from(diagnostics).eprint();
                    }
                    count
                }
            };
            if !self.json {
                output::print(format!("{}: {verdict}\n", text::printable(&files::relative(path))))?;
            }
        }
        Ok(errors)
    }
}

/// Checks one book, and says how many of the user's entries that covered. `told` holds what has
/// been said of other books.
fn check(
    disk: &RelativeDisk,
    target: &Target,
    told: &mut HashSet<String>,
) -> Result<String, Vec<Diagnostic>> {
    let arena = Arena::new();
    let checked = muro_core::open(&arena, disk, &target.path, target.fuel)?;
    let book = checked.book();
    Message::passed_over([book]).iter().for_each(Message::eprint);
    let own = |&id: &_| book.file_of(id).origin == Origin::User;
    for entry in book.ids().filter(own) {
        let Some(leaning) = compatibility::of_entry(&checked, entry) else { continue };
        if target.may_go_deep && matches!(leaning, compatibility::Leaning::Depth) {
            continue;
        }
        let (place, name) = (book.entry_location(entry), book.entry(entry).name);
        let title = format!("{place}: `{name}` may check only here");
        if told.insert(title.clone()) {
            Message::warning(title).note(leaning.to_string()).eprint();
        }
    }
    Ok(match book.ids().filter(own).count() - book.passed_over().filter(own).count() {
        0 => "but it has nothing to check".to_owned(),
        entries => text::counted(entries, "entry"),
    })
}

impl From<&Diagnostic> for Row {
    fn from(diagnostic: &Diagnostic) -> Self {
        let lines =
            [&diagnostic.message].into_iter().chain(&diagnostic.notes).chain(&diagnostic.help);
        Self {
            name: diagnostic.entry.clone(),
            location: diagnostic.location().map(|location| location.to_string()),
            message: lines.map(String::as_str).collect::<Vec<_>>().join("\n"),
        }
    }
}
