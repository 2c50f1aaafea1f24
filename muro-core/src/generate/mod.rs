//! The one generator of values: well-typed terms for any type, from the smallest on or at random.
//!
//! A [`Builder`] makes a term for a type. It follows a [`Plan`], and records what it made as an
//! [`Input`], which outlives the terms and can be built again, edited and shrunk. All that is random
//! is seeded, so the same request gives the same values.

mod builder;
mod calls;
mod choices;
mod clash;
mod constants;
mod data;
mod edit;
mod falsify;
mod functions;
mod hints;
mod input;
mod inputs;
mod literals;
mod observe;
mod plain;
mod plan;
mod pools;
mod shrink;
mod states;
mod token;
mod values;

use std::sync::OnceLock;

pub(crate) use builder::{Builder, Built, Stop};
pub(crate) use choices::{Choice, Frontier};
pub(crate) use clash::clash;
pub(crate) use constants::Constants;
pub(crate) use edit::Editor;
pub(crate) use falsify::Claim;
pub(crate) use hints::Hint;
pub(crate) use input::Input;
pub(crate) use inputs::{Inputs, Instance, Size};
pub(crate) use plan::{Plan, Style};
pub(crate) use shrink::shrink;
pub(crate) use token::{Comparison, Token, compare};

use self::data::Constructors;
use crate::book::{EntryId, Origin};
use crate::kernel::Checked;
use crate::kernel::term::Form;
use crate::syntax::{MatchSort, Mode};

/// Makes values for one book. Threads share it, and with it what it has read from the book.
pub(crate) struct Generator<'a> {
    checked: &'a Checked<'a>,
    entries: Vec<OnceLock<Box<Facts>>>,
    atoms: OnceLock<Vec<String>>,
}

/// What has been worked out for one entry.
#[derive(Default)]
struct Facts {
    constants: OnceLock<Constants>,
    /// For evidence, the calls that computing its statement makes.
    calls_made: OnceLock<Vec<(EntryId, Input)>>,
    /// For a data type.
    constructors: OnceLock<Constructors>,
    states: OnceLock<Vec<Vec<Token>>>,
}

impl<'a> Generator<'a> {
    pub fn new(checked: &'a Checked<'a>) -> Self {
        let entries = checked.book().ids().map(|_| OnceLock::new()).collect();
        Self { checked, entries, atoms: OnceLock::new() }
    }

    fn facts(&self, entry: EntryId) -> &Facts {
        self.entries[entry.0 as usize].get_or_init(Box::default)
    }

    /// The values that are written in and around an entry.
    pub fn constants(&self, entry: EntryId) -> &Constants {
        self.facts(entry).constants.get_or_init(|| Constants::around(self.checked, entry))
    }

    fn constructors(&self, data: EntryId) -> &Constructors {
        let order = || Constructors::of(data, self.checked.program.data(data));
        self.facts(data).constructors.get_or_init(order)
    }

    /// The atoms that stand for all. A match on atoms must list every atom, so a book that has one
    /// admits no others. Without one nothing can look at an atom, and any two are enough.
    fn atoms(&self) -> &[String] {
        self.atoms.get_or_init(|| {
            let program = &self.checked.program;
            let mut atoms: Vec<_> = program.atoms.iter().map(|&atom| atom.to_owned()).collect();
            let has_match = program.book.ids().any(|id| {
                [program.item(id).ty, program.bodies[id.0 as usize].term]
                    .iter()
                    .any(|term| term.any(&mut |term, _| term.form == Form::Match(MatchSort::Atom)))
            });
            for fresh in ["a", "b"] {
                if !has_match && atoms.len() < 2 && !atoms.iter().any(|atom| atom == fresh) {
                    atoms.push(fresh.to_owned());
                }
            }
            atoms
        })
    }

    /// Whether an atom may stand in a value.
    pub fn admits_atom(&self, atom: &str) -> bool {
        self.atoms().iter().any(|known| known == atom)
    }

    /// Whether an entry is a program of the user's that is meant to be called from outside: it is
    /// not `internal`, and either evidence speaks of it or no other program uses it.
    pub fn is_entry_point(&self, id: EntryId) -> bool {
        let (program, graph) = (&self.checked.program, &self.checked.program.graph);
        let is_public = program
            .book
            .definition(id)
            .is_some_and(|definition| definition.mode == Mode::Run && !definition.internal);
        let has_user = |mode| {
            let mut users = graph.users(id).iter().filter(|&&user| program.item(user).mode == mode);
            users.any(|user| graph.block(id).binary_search(user).is_err())
        };
        is_public
            && program.book.file_of(id).origin == Origin::User
            && (has_user(Mode::Evidence) || !has_user(Mode::Run))
    }
}
