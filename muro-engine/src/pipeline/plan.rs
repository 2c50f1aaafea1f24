//! Which mutants a run has, and what they are called.

use std::collections::HashSet;
use std::slice;

use muro_core::book::EntryId;
use muro_core::mutate::{Mutant, MutantId, Operator, Selection};

use super::{Run, diff, stems};
use crate::book::{Case, Listed, OpenBook, lasting_arena};
use crate::config::CONFIG_FILE;
use crate::error::{Error, Result};
use crate::message::Message;
use crate::record::split_name;
use crate::results::BookInfo;
use crate::{discovery, files, text};

/// Mutants that are yet to be judged.
#[derive(Default)]
pub struct Plan {
    /// By book, then in id order.
    pub cases: Vec<Case>,
    /// Their books.
    pub books: Vec<BookInfo>,
}

impl Run {
    /// Every mutant that the settings select. It is an error if the books have none.
    pub fn plan(&self) -> Result<Plan> {
        Ok(Self::plan_all(slice::from_ref(self))?.remove(0))
    }

    /// The same for each run of one report, where only some need have mutants.
    pub fn plan_all(runs: &[Self]) -> Result<Vec<Plan>> {
        let books: Vec<_> = runs.iter().flat_map(Self::books).collect();
        // A book that does not check says so itself, and may hold what seems to be missing.
        let all_check = books.len() == runs.iter().map(|run| run.listed.len()).sum::<usize>();
        let mut plans = Vec::new();
        for run in runs {
            if all_check {
                run.check_only_names(&books)?;
                run.check_skipped_names()?;
            }
            let mut plan = Plan::default();
            run.books().for_each(|book| run.add(&mut plan, book, book.mutator().targets()));
            plans.push(plan);
        }
        let are_empty = |plans: &[Plan]| plans.iter().all(|plan| plan.cases.is_empty());
        if all_check && are_empty(&plans) && !runs.iter().any(|run| run.has_lists) {
            return Err(nothing_to_mutate(&plans));
        }
        for (run, plan) in runs.iter().zip(&mut plans) {
            if let Some(diff) = &run.settings.in_diff {
                run.narrow(plan, diff)?;
            }
            diff::require_room(&plan.cases)?;
        }
        if are_empty(&plans) && runs.iter().any(|run| run.settings.in_diff.is_some()) {
            Message::notice("the diff bears on no mutant").eprint();
        }
        Ok(plans)
    }

    /// The part of the plan that would hold the tests of these names. No other book is opened,
    /// and no other definition is mutated.
    pub fn plan_around(&self, tests: &[String]) -> Plan {
        let mut plan = Plan::default();
        for listed in &self.listed {
            let prefix = self.prefix(&listed.stem);
            let ids =
                tests.iter().filter_map(|test| MutantId::parse(test.strip_prefix(&prefix)?).ok());
            let names: HashSet<_> = ids.map(|id| id.def).collect();
            if let Some(book) = (!names.is_empty()).then(|| listed.open().ok()).flatten() {
                let mut defs: Vec<_> =
                    names.iter().filter_map(|name| book.mutator().target(name)).collect();
                defs.sort_unstable();
                self.add(&mut plan, book, defs);
            }
        }
        plan
    }

    fn add(&self, plan: &mut Plan, book: &'static OpenBook, mut defs: Vec<EntryId>) {
        let (arena, selection) = (lasting_arena(), book.settings.selection());
        defs.retain(|&def| selection.includes(book.name(def)));
        let mut definitions = Vec::with_capacity(defs.len());
        for def in defs {
            let mutants = book.mutants(arena, def);
            definitions.push((def, mutants.capped));
            plan.cases.extend(mutants.list.into_iter().map(|mutant| self.case(book, mutant)));
        }
        plan.books.push(book.info(&definitions));
    }

    /// The mutant named `STEM::ID`, or `ID` if only one book has it, whatever the settings select.
    pub fn find(&self, name: &str) -> Result<Case> {
        let (stem, id) = split_name(name);
        let id = MutantId::parse(id).map_err(|bad| Error::new(bad.to_string()))?;
        let books = self.books_called(stem)?;
        let in_book = |&book: &&'static OpenBook| {
            Some(self.case(book, book.mutator().find(lasting_arena(), id)?))
        };
        let mut found: Vec<_> = books.iter().filter_map(in_book).collect();
        if found.len() > 1 {
            let choices = text::listed(found.iter().map(|case| &case.name));
            return Err(Error::new(format!("`{name}` is in several books"))
                .help(format!("write one of {choices}")));
        }
        found.pop().ok_or_else(|| match unknown_definition(id.def, &books) {
            Some(unknown) => unknown,
            None => Error::new(format!("there is no mutant `{name}`"))
                .help("an edit to a book can renumber its mutants"),
        })
    }

    /// The mutants that the settings select of the definition `STEM::NAME`, or `NAME` in any book.
    pub fn cases_of(&self, name: &str) -> Result<Vec<Case>> {
        let (stem, name) = split_name(name);
        let books = self.books_called(stem)?;
        if let Some(unknown) = unknown_definition(name, &books) {
            return Err(unknown);
        }
        let mut cases = Vec::new();
        for book in books {
            let Some(def) = book.mutator().target(name) else { continue };
            let mutants = book.mutants(lasting_arena(), def);
            cases.extend(mutants.list.into_iter().map(|mutant| self.case(book, mutant)));
        }
        Ok(cases)
    }

    /// With no stem, all of the books.
    fn books_called(&self, stem: Option<&str>) -> Result<Vec<&'static OpenBook>> {
        let books =
            stem.map_or_else(|| Ok(self.listed.iter().collect()), |stem| self.called(stem))?;
        books.into_iter().map(Listed::open).collect()
    }

    /// The books that have this stem in this run, or else would have it in another.
    fn called(&self, stem: &str) -> Result<Vec<&Listed>> {
        if let Some(book) = self.listed.iter().find(|book| book.stem == stem) {
            return Ok(vec![book]);
        }
        let may_be =
            |book: &&Listed| stems::endings(&book.source.file).iter().any(|ending| ending == stem);
        let books: Vec<_> = self.listed.iter().filter(may_be).collect();
        if books.is_empty() {
            let known = text::listed(self.listed.iter().map(|book| &book.stem));
            return Err(Error::new(format!("no book is called `{stem}`; there is {known}"))
                .help("name another with `--book`"));
        }
        Ok(books)
    }

    /// A mutant of one of the run's books, under its name as a test.
    pub fn case(&self, book: &'static OpenBook, mutant: Mutant<'static>) -> Case {
        Case { name: format!("{}{}", self.prefix(&book.stem), mutant.id), book, mutant }
    }

    /// All that one operator makes of a definition, whatever the settings select.
    pub fn every_case(
        &self,
        book: &'static OpenBook,
        def: EntryId,
        operator: Operator,
    ) -> Vec<Case> {
        let (cap, operators) = (Selection::MAX_CAP, operator.into());
        let selection = Selection { cap, operators, ..Selection::default() };
        let mutants = book.mutator().mutants(lasting_arena(), def, &selection).list;
        mutants.into_iter().map(|mutant| self.case(book, mutant)).collect()
    }

    /// What the names of a book's mutants begin with.
    pub fn prefix(&self, stem: &str) -> String {
        if self.names_books { format!("{stem}::") } else { String::new() }
    }

    /// A macro's `only` must name definitions of its book; the run's, those of any book.
    fn check_only_names(&self, of_report: &[&OpenBook]) -> Result<()> {
        let all: Vec<_> = self.books().collect();
        let shared = self.settings.only.iter().map(|name| (name, of_report));
        let own = self.listed.iter().zip(all.chunks(1)).flat_map(|(listed, book)| {
            listed.source.options.only.iter().map(move |name| (name, book))
        });
        shared
            .chain(own)
            .find_map(|(name, books)| unknown_definition(name, books))
            .map_or(Ok(()), Err)
    }

    /// `skip` in the settings is for the whole project, so a name may be of a book that is not run.
    fn check_skipped_names(&self) -> Result<()> {
        let (root, books): (_, Vec<_>) = (&self.project.root, self.books().collect());
        let skipped = self.project.config.settings(root).skip_def;
        let unknown = skipped.iter().find_map(|name| {
            unknown_definition(name, &books).filter(|_| !discovery::defines(root, name))
        });
        let help = || format!("see `skip` in {}", files::shown(&root.join(CONFIG_FILE)));
        unknown.map_or(Ok(()), |error| Err(error.help(help())))
    }
}

fn unknown_definition(name: &str, books: &[&OpenBook]) -> Option<Error> {
    if books.iter().any(|book| book.mutator().target(name).is_some()) {
        return None;
    }
    let place = if let [book] = books { &book.path } else { "these books" };
    let unknown = Error::new(format!("`{name}` is not a run definition of {place}"));
    let targets = books
        .iter()
        .flat_map(|book| book.mutator().targets().into_iter().map(|def| book.name(def)));
    Some(match text::nearest(name, targets) {
        Some(nearest) => unknown.help(format!("did you mean `{nearest}`?")),
        None => unknown,
    })
}

fn nothing_to_mutate(plans: &[Plan]) -> Error {
    let books = plans.iter().flat_map(|plan| &plan.books);
    let mut definitions = books.flat_map(|book| &book.definitions).peekable();
    let (cause, help) = if definitions.peek().is_none() {
        (
            "no `run` definition is selected",
            "only the `run` definitions of your own files are mutated",
        )
    } else if definitions.any(|definition| definition.capped) {
        ("the cap leaves out every mutant", "raise `max-mutants-per-def`, or leave it unset")
    } else {
        (
            "no operator applies to the selected definitions",
            "`operators = all`, the default, has those for literals and words",
        )
    };
    Error::new(format!("nothing to mutate: {cause}")).help(help)
}
