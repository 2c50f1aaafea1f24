//! Finding one change in each of the books that import its file.
//!
//! Such a file is specified by all of them together, so they share the work and the kills.

use std::collections::HashMap;
use std::path::Path;
use std::ptr;

use muro_core::book::EntryId;
use muro_core::mutate::{Mutant, Operator, Selection};
use muro_core::parallel;
use muro_core::syntax::Kind;

use super::Run;
use crate::book::{Case, Listed, OpenBook, lasting_arena};

/// Another importer offers a definition other names, and so may have many more mutants of it.
const MOST_CANDIDATES: usize = 10 * Selection::SAMPLE;

/// A change as a mutant of one book.
#[derive(Clone, Copy)]
pub(super) struct Twin {
    pub book: &'static OpenBook,
    pub mutant: Mutant<'static>,
    /// Its position among the cases that are being judged, if it is one.
    pub case: Option<usize>,
    /// Whether it is the same program as the cases, so that it can be decided in their place.
    pub stands_in: bool,
}

/// What a change is, whichever book it is made in.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    file: &'static Path,
    site: (u32, u32),
    operator: Operator,
    replacement: String,
    /// The files that define the names in it, since two importers may use one name differently.
    homes: Vec<&'static Path>,
}

impl Key {
    fn of(book: &OpenBook, mutant: &Mutant) -> Self {
        let (book, span) = (book.flat(), mutant.site.span);
        let homes = mutant.replacement.descendants().filter_map(|term| match term.kind {
            Kind::Name(name) => Some(&*book.file_of(book.global(name)?.entry()).path),
            _ => None,
        });
        Self {
            file: &book.file_of(mutant.def).path,
            site: (span.start, span.end),
            operator: mutant.operator,
            replacement: mutant.replacement.to_string(),
            homes: homes.collect(),
        }
    }
}

/// Finds twins, and remembers what it has looked up.
pub(super) struct Twins<'r> {
    run: &'r Run,
    cases: &'r [Case],
    /// The books that hold each file.
    holders: HashMap<&'static Path, Vec<&'static OpenBook>>,
    /// What one operator makes of a definition in a book, for the twins that are no cases.
    mutants: HashMap<(*const OpenBook, EntryId, Operator), HashMap<Key, Mutant<'static>>>,
}

impl<'r> Twins<'r> {
    pub fn new(run: &'r Run, cases: &'r [Case]) -> Self {
        Self { run, cases, holders: HashMap::new(), mutants: HashMap::new() }
    }

    /// The positions of the cases, grouped by their change.
    pub fn changes(&self) -> Vec<Vec<usize>> {
        let cases = self.cases;
        let mut importers = HashMap::<_, Vec<*const OpenBook>>::new();
        for case in cases.chunk_by(|a, b| ptr::eq(a.book, b.book) && a.mutant.def == b.mutant.def) {
            importers.entry(file_of(&case[0])).or_default().push(case[0].book);
        }
        let shared = importers.into_iter().filter(|(_, all)| all.iter().any(|&it| it != all[0]));
        let shared: Vec<_> = shared.map(|(file, _)| file).collect();
        if shared.is_empty() {
            return (0..cases.len()).map(|at| vec![at]).collect();
        }
        let key = |case| shared.contains(&file_of(case)).then(|| Key::of(case.book, &case.mutant));
        let keys = parallel::map(cases.len(), &|at| key(&cases[at]));
        let (mut groups, mut numbers) = (Vec::<Vec<usize>>::new(), HashMap::new());
        for (at, key) in keys.into_iter().enumerate() {
            let number =
                key.map_or(groups.len(), |key| *numbers.entry(key).or_insert(groups.len()));
            match groups.get_mut(number) {
                // Two operators' offers in one book can be alike, and stay two mutants.
                Some(group) if !ptr::eq(cases[group[group.len() - 1]].book, cases[at].book) => {
                    group.push(at)
                }
                _ => groups.push(vec![at]),
            }
        }
        groups
    }

    /// The same groups, with each case apart whose book may give the change another meaning.
    pub fn sharing_work(&self, changes: &[Vec<usize>]) -> Vec<Vec<usize>> {
        let mut groups = Vec::with_capacity(changes.len());
        for change in changes {
            let shares = |&at: &usize| change.len() == 1 || self.cases[at].book.is_shareable();
            let (together, apart): (Vec<_>, Vec<_>) = change.iter().copied().partition(shares);
            groups.extend(apart.into_iter().map(|at| vec![at]));
            groups.extend((!together.is_empty()).then_some(together));
        }
        groups
    }

    /// A group's change in each book of the run that has it, in the order of the run. No filter or
    /// selection leaves a book out.
    pub fn of(&mut self, group: &[usize]) -> Vec<Twin> {
        let (run, cases) = (self.run, self.cases);
        let first = &cases[group[0]];
        let twin_of_case = |at: usize| Twin {
            book: cases[at].book,
            mutant: cases[at].mutant,
            case: Some(at),
            stands_in: true,
        };
        let holders = self.holders.entry(file_of(first)).or_insert_with(|| holders(run, first));
        if holders
            .iter()
            .map(|&book| ptr::from_ref(book))
            .eq(group.iter().map(|&at| ptr::from_ref(cases[at].book)))
        {
            return group.iter().copied().map(twin_of_case).collect();
        }
        let (key, operator) = (Key::of(first.book, &first.mutant), first.mutant.operator);
        let twin = |&book: &&'static OpenBook| {
            if let Some(&at) = group.iter().find(|&&at| ptr::eq(cases[at].book, book)) {
                return Some(twin_of_case(at));
            }
            let def = book.mutator().target(first.mutant.id.def)?;
            let known = self.mutants.entry((book, def, operator)).or_insert_with(|| {
                let all =
                    book.mutator().sample(lasting_arena(), def, operator.into(), MOST_CANDIDATES);
                all.list.into_iter().rev().map(|mutant| (Key::of(book, &mutant), mutant)).collect()
            });
            let stands_in = book.is_shareable() && first.book.is_shareable();
            Some(Twin { book, mutant: *known.get(&key)?, case: None, stands_in })
        };
        holders.iter().filter_map(twin).collect()
    }
}

fn file_of(case: &Case) -> &'static Path {
    &case.book.flat().file_of(case.mutant.def).path
}

/// The books that check and hold the case's file. Only those that may are opened.
fn holders(run: &Run, case: &Case) -> Vec<&'static OpenBook> {
    let file = case.book.flat().file_of(case.mutant.def);
    let open = |listed: &Listed| listed.may_hold(file).then(|| listed.open().ok())?;
    let holds = |book: &&OpenBook| book.flat().files().iter().any(|it| it.path == file.path);
    run.listed.iter().filter_map(open).filter(holds).collect()
}
