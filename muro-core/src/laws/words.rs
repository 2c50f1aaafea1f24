//! Choosing the definitions that laws may mention.

use crate::book::{EntryId, Origin};
use crate::explain::Explainer;
use crate::kernel::Checked;
use crate::kernel::term::Form;
use crate::mutate::Mutant;
use crate::order::OrderBy;
use crate::prove::Word;
use crate::syntax::Mode;

/// Subjects grow with the square of these numbers.
const MOST_TARGETS: usize = 24;
const MOST_WORDS: usize = 40;
/// The library's definitions that serve to state laws even where the book does not use them.
const CONNECTIVES: [&str; 5] = ["Le", "plus", "and", "or", "not"];

/// The definitions that have mutants and those that call them, then their nearest neighbours.
pub fn around(checked: &Checked, explainer: &Explainer, mutants: &[Mutant]) -> Vec<Word> {
    let (book, graph) = (checked.book(), &checked.program.graph);
    let mode = |id| book.definition(id).map(|definition| definition.mode);
    let is_own = |id| book.file_of(id).origin == Origin::User;
    let is_program = |id: &EntryId| mode(*id) == Some(Mode::Run) && is_own(*id);

    let mut mutated = Vec::from_iter(mutants.iter().map(|mutant| mutant.def));
    mutated.dedup();
    let count = |id: EntryId| mutants.iter().filter(|mutant| mutant.def == id).count();
    mutated.order_by(|&id| std::cmp::Reverse(count(id)));
    let callers = mutated.iter().flat_map(|&id| graph.dependents(id)).copied().filter(is_program);
    let mut entries = Vec::new();
    add(&mut entries, &mut mutated.iter().copied().chain(callers), MOST_TARGETS);
    let targets = entries.len();

    let connectives = CONNECTIVES.iter().filter_map(|name| Some(book.global(name)?.entry()));
    add(&mut entries, &mut connectives.filter(|&id| mode(id).is_some()), MOST_WORDS);
    // What shares a data type with a target may observe it.
    let named = Vec::from_iter(entries[..targets].iter().flat_map(|&id| graph.names(id)).copied());
    let types = named.iter().filter(|&&id| mode(id).is_none());
    let sharing = types.flat_map(|&id| graph.users(id)).copied();
    let is_function = |id| checked.program.item(id).ty.form == Form::Pi;
    let observers = sharing.clone().filter(|&id| mode(id) == Some(Mode::Run) && is_function(id));
    let sharing = sharing.filter(|&id| is_own(id));
    let own = || book.ids().filter(|&id| is_own(id));
    let in_laws = own().flat_map(|id| graph.names(id)).copied();
    let rest = named.iter().copied().chain(sharing).chain(own()).chain(in_laws).chain(observers);
    add(
        &mut entries,
        &mut rest.filter(|&id| mode(id).is_some_and(|it| it != Mode::Evidence)),
        MOST_WORDS,
    );

    let word = |(at, entry): (usize, EntryId)| {
        let is_internal = book.definition(entry).is_some_and(|it| it.internal);
        let is_helper = is_program(&entry) && !explainer.generator().is_entry_point(entry);
        let penalty = if is_internal && is_own(entry) { 3 } else { u32::from(is_helper) };
        Word { entry, is_target: at < targets, penalty }
    };
    entries.into_iter().enumerate().map(word).collect()
}

fn add(entries: &mut Vec<EntryId>, more: &mut dyn Iterator<Item = EntryId>, most: usize) {
    for entry in more {
        if entries.len() < most && !entries.contains(&entry) {
            entries.push(entry);
        }
    }
}
