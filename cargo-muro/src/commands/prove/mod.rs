//! `cargo muro prove`

mod holes;
mod unproved;

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::slice;

use muro_core::Arena;
use muro_core::book::{self, Disk, EntryId, Overlay};
use muro_core::explain::Explainer;
use muro_core::kernel::{Checked, Fuel};
use muro_core::prove::{Budget, Outcome, Proof, Prover, Workspace};
use muro_core::syntax::EntryKind;
use muro_engine::error::{Error, Result};
use muro_engine::files;
use muro_engine::message::{Excerpt, Message};
use muro_engine::project::Project;
use muro_engine::settings::Settings;
use muro_engine::text::{counted, listed, nearest};

use self::holes::{Hole, holes, with_axioms};
use crate::book_edit::BookEdit;
use crate::output::{self, Exit};
use crate::workspace::Packages;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cargo muro prove specs/sort.muro
  cargo muro prove specs/sort.muro --only sort-idempotent --write")]
pub struct Args {
    /// The book, in which each law to prove is an `evidence` whose body is `?`
    book: PathBuf,

    /// Prove only the evidence with this name; may be repeated
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,

    /// Put the proofs and their lemmas into the book
    #[arg(long)]
    write: bool,

    #[command(flatten)]
    packages: Packages,

    /// How many times the usual number of steps each search may take
    #[arg(long, value_name = "N", default_value = "1")]
    effort: NonZeroU32,

    /// How much work one comparison may take [default: 2000]
    #[arg(long, value_name = "N", env = "MURO_FUEL")]
    fuel: Option<NonZeroU32>,
}

/// A book's text, with the proofs that have been found so far.
struct Draft<'d> {
    args: &'d Args,
    disk: &'d Disk,
    fuel: Fuel,
    /// The names that new lemmas must avoid.
    reserved: Vec<&'d str>,
    text: Vec<u8>,
    proofs: Vec<Proof>,
}

impl Args {
    pub fn run(self) -> anyhow::Result<Exit> {
        let project =
            self.packages.one(slice::from_ref(&self.book), &[], &Settings::default())?.project;
        if self.write && self.book.is_file() {
            return files::exclusively(&self.book, || self.prove(&project));
        }
        self.prove(&project)
    }

    fn prove(&self, project: &Project) -> anyhow::Result<Exit> {
        let (arena, disk) = (Arena::new(), Disk::new(files::working_directory()?));
        let fuel = project.settings(&Settings { fuel: self.fuel, ..Settings::default() }).fuel();
        let book =
            book::load(&arena, &disk, &self.book).map_err(|error| Error::from(vec![error]))?;
        let (file, edit) = (&book.files()[0], BookEdit::new(project, &book, fuel)?);
        let (reserved, text) = (edit.taken().collect(), file.text.to_vec());
        let mut draft = Draft { args: self, disk: &disk, fuel, reserved, text, proofs: Vec::new() };

        let wanted = self.wanted(holes(&book))?;
        if wanted.is_empty() {
            muro_core::open(&arena, &disk, &self.book, fuel).map_err(Error::from)?;
            let nothing = Message::notice(format!("{} has nothing to prove", file.shown));
            nothing.help("state a law as `def name : evidence … := ?`").eprint();
            return Ok(Exit::Fine);
        }
        let left = draft.prove_all(&wanted)?;
        for ((hole, _), message) in left.iter().zip(draft.explain(&left)?) {
            message.at(Excerpt::new(&file.shown, file.text, hole.body.clone())).eprint();
        }
        if !draft.proofs.is_empty() {
            if self.write {
                edit.replace(&draft.text)?;
            } else {
                output::print(
                    draft
                        .proofs
                        .iter()
                        .map(|proof| proof.text() + "\n")
                        .collect::<Vec<_>>()
                        .join("\n"),
                )?;
            }
            self.summary(&draft.proofs, &file.shown).eprint();
        }
        Ok(if left.is_empty() { Exit::Fine } else { Exit::Findings })
    }

    fn wanted(&self, mut holes: Vec<Hole>) -> Result<Vec<Hole>> {
        if let Some(unknown) =
            self.only.iter().find(|name| holes.iter().all(|hole| hole.name != **name))
        {
            let error = Error::new(format!(
                "{} has no evidence `{unknown}` whose body is `?`",
                files::shown(&self.book)
            ));
            return Err(match nearest(unknown, holes.iter().map(|hole| hole.name.as_str())) {
                Some(name) => error.help(format!("did you mean `{name}`?")),
                None => error,
            });
        }
        holes.retain(|hole| self.only.is_empty() || self.only.contains(&hole.name));
        Ok(holes)
    }

    fn summary(&self, proofs: &[Proof], book: &str) -> Message {
        let names = listed(proofs.iter().map(|proof| &proof.theorem.name));
        let lemmas = match proofs.iter().map(|proof| proof.lemmas.len()).sum() {
            0 => String::new(),
            count => format!(", with {}", counted(count, "lemma")),
        };
        if self.write {
            Message::notice(format!("proved {names}{lemmas}, in {book}"))
        } else {
            Message::notice(format!("proved {names}{lemmas}"))
                .help("`--write` puts that into the book")
        }
    }
}

impl Draft<'_> {
    /// Gives the holes that are left. One that is open is tried again once a later one is proved.
    fn prove_all<'h>(&mut self, wanted: &'h [Hole]) -> Result<Vec<(&'h Hole, Outcome)>> {
        let mut last: Vec<Option<(usize, Outcome)>> = vec![None; wanted.len()];
        loop {
            let is_due = |last: &Option<(usize, Outcome)>| {
                last.as_ref().is_none_or(|(proved, outcome)| {
                    matches!(outcome, Outcome::Open(_)) && *proved < self.proofs.len()
                })
            };
            let next =
                last.iter().position(Option::is_none).or_else(|| last.iter().position(is_due));
            let Some(at) = next else { break };
            last[at] = Some((self.proofs.len(), self.prove(&wanted[at].name)?));
        }
        let outcomes = wanted.iter().zip(last.into_iter().flatten().map(|(_, outcome)| outcome));
        Ok(outcomes.filter(|(_, outcome)| !matches!(outcome, Outcome::Proved(_))).collect())
    }

    fn prove(&mut self, name: &str) -> Result<Outcome> {
        let (arena, holes) = (Arena::new(), self.holes()?);
        let checked = self.assuming(&arena, &holes)?;
        let entry = checked.book().entry(assumed(&checked, name)).kind;
        let (EntryKind::Axiom(_, statement), Some(hole)) =
            (entry, holes.iter().find(|it| it.name == name))
        else {
            unreachable!("a hole stays until it is proved, and is assumed until then")
        };
        let workspace = Workspace::new(&arena, &checked);
        let budget = Budget(Budget::FULL.0 * u64::from(self.args.effort.get()));
        let outcome =
            Prover::new(&workspace, self.reserved.iter().copied()).prove(name, statement, budget);
        if let Outcome::Proved(proof) = &outcome {
            self.text = hole.filled(&self.text, proof);
            self.proofs.push(proof.clone());
        }
        Ok(outcome)
    }

    /// A message for each law that is left. Those that are open are tested, as axioms are.
    fn explain(&self, left: &[(&Hole, Outcome)]) -> Result<Vec<Message>> {
        if left.is_empty() {
            return Ok(Vec::new());
        }
        let arena = Arena::new();
        let checked = self.assuming(&arena, &self.holes()?)?;
        let explainer = Explainer::new(&checked);
        let explain = |(Hole { name, .. }, outcome): &(&Hole, Outcome)| {
            unproved::explain(name, outcome, || explainer.test_axiom(assumed(&checked, name)))
        };
        Ok(left.iter().map(explain).collect())
    }

    fn holes(&self) -> Result<Vec<Hole>> {
        let (arena, path) = (Arena::new(), &self.args.book);
        let loaded = book::load(&arena, &Overlay::new(self.disk, path, &self.text), path);
        Ok(holes(&loaded.map_err(|error| Error::from(vec![error]))?))
    }

    /// Checks the draft with its holes as axioms. Errors are shown in the user's own text.
    fn assuming<'a>(&self, arena: &'a Arena, holes: &[Hole]) -> Result<Checked<'a>> {
        let (path, text) = (&self.args.book, with_axioms(&self.text, holes));
        muro_core::open(arena, &Overlay::new(self.disk, path, &text), path, self.fuel).map_err(
            |errors| {
                let mut own =
                    muro_core::open(arena, self.disk, path, self.fuel).err().unwrap_or_default();
                own.retain(|own| errors.iter().any(|error| error.entry == own.entry));
                Error::from(if own.is_empty() { errors } else { own })
                    .help("all but the laws to prove must check first")
            },
        )
    }
}

/// The axiom that stands for a hole.
fn assumed(checked: &Checked, name: &str) -> EntryId {
    checked.book().global(name).expect("each hole is assumed under its own name").entry()
}
