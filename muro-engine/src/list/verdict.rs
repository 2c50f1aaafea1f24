//! What becomes of a row.

use muro_core::Arena;
use muro_core::book::{self, Book, EntryId, File, Overlay};
use muro_core::kernel::{self, Fault, Refusal};
use muro_core::syntax::Mode;
use serde::{Deserialize, Serialize};

use super::edit;
use super::read::{Row, unquoted};
use crate::book::OpenBook;
use crate::record::{Accepted, shown_as_stored};
use crate::text::listed;

/// The verdicts, of which a row gets the first that applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Verdict {
    /// OLD does not occur exactly once, or equals NEW.
    #[serde(rename = "NOT APPLIED")]
    NotApplied,
    /// The change does not give another program.
    #[serde(rename = "BAD MUTANT")]
    BadMutant,
    /// Nothing failed, but fuel ran out.
    #[serde(rename = "NO ERROR")]
    NoError,
    /// Everything checks, and the row is marked `same:`.
    #[serde(rename = "SAME ok")]
    Same,
    /// Everything checks, and the row is marked `gap:`.
    #[serde(rename = "GAP (known)")]
    Gap,
    /// Everything checks, and the row has no marker.
    #[serde(rename = "SURVIVED")]
    Survived,
    /// The row is marked `same:`, yet evidence fails.
    #[serde(rename = "UNEXPECTED")]
    Unexpected,
    /// The first evidence to fail is not in PROOFS.
    #[serde(rename = "WRONG PLACE")]
    WrongPlace,
    /// The row is killed as it should be, but is marked `gap:`.
    #[serde(rename = "KILLED (stale gap)")]
    StaleGap,
    /// The row is killed as it should be.
    #[serde(rename = "KILLED")]
    Killed,
}

shown_as_stored!(Verdict);

impl Verdict {
    /// Whether a row with this verdict passes.
    pub fn passes(self, strict: bool) -> bool {
        matches!(self, Self::Killed | Self::Same) || (self == Self::Gap && !strict)
    }
}

/// A verdict, with what led to it.
#[derive(Clone, Debug)]
pub struct Judgement {
    /// The verdict.
    pub verdict: Verdict,
    /// The cause, in a few words.
    pub detail: String,
    /// The definition that the row changes, if it got that far.
    pub(super) def: Option<&'static str>,
}

/// Judges a row in a book, of which `file` is the row's.
pub(super) fn judge(row: &Row, book: &OpenBook, file: &File) -> Judgement {
    let early = |verdict, detail| Judgement { verdict, detail, def: None };
    let text = match edit::apply(row, file.text) {
        Ok(text) => text,
        Err(cause) => return early(Verdict::NotApplied, cause),
    };
    let (arena, sources) = (Arena::new(), Overlay::new(book.sources(), &file.path, &text));
    let changed = match book::load(&arena, &sources, &book.flat().files()[0].path) {
        Ok(changed) => changed,
        Err(fault) => return early(Verdict::BadMutant, with_quoting_hint(fault.to_string(), row)),
    };
    let Some(def) = only_changed_body(book.flat(), &changed) else {
        let cause = "the edit does not lie in the body of one run definition".to_owned();
        return early(Verdict::BadMutant, cause);
    };
    let refusals = kernel::check(&arena, changed, book.checked().fuel()).err().unwrap_or_default();
    let (verdict, detail) = verdict(row, book, &refusals);
    Judgement { verdict, detail, def: Some(book.name(def)) }
}

/// The run definition in whose body the two books differ, if they differ nowhere else.
///
/// Entries are compared rather than places, since OLD may hold more than what changes, and NEW
/// may end the body and begin another entry.
fn only_changed_body(old: &Book, new: &Book) -> Option<EntryId> {
    fn text<'a>(book: &Book<'a>, id: EntryId) -> Option<&'a [u8]> {
        book.file_of(id).text.get(book.entry(id).span.range())
    }
    if old.ids().len() != new.ids().len() {
        return None;
    }
    let mut changed = old.ids().filter(|&id| text(old, id) != text(new, id));
    let id = changed.next().filter(|_| changed.next().is_none())?;
    let (before, after) = (old.definition(id)?, new.definition(id)?);
    let is_declared_alike = old.entry(id).name == new.entry(id).name
        && (before.mode, before.internal, before.ty) == (after.mode, after.internal, after.ty);
    (before.mode == Mode::Run && is_declared_alike).then_some(id)
}

/// The changed book has the entries of `book`, so their ids agree.
fn verdict(row: &Row, book: &OpenBook, refusals: &[Refusal]) -> (Verdict, String) {
    let name = |refusal: &Refusal| book.name(refusal.entry);
    let failures = refusals.iter().filter(|refusal| refusal.kind != Fault::OutOfFuel);
    let is_evidence = |refusal: &Refusal| book.flat().entry(refusal.entry).mode() == Mode::Evidence;
    if let Some(broken) = failures.clone().find(|refusal| !is_evidence(refusal)) {
        let cause = format!("`{}` no longer checks: {}", name(broken), broken.message);
        return (Verdict::BadMutant, with_quoting_hint(cause, row));
    }
    let unknown = row.proofs.iter().find(|proof| book.flat().global(proof).is_none());
    let Some(first) = failures.map(name).next() else {
        return match &row.marker {
            _ if !refusals.is_empty() => (
                Verdict::NoError,
                format!("the fuel ran out in {}", listed(refusals.iter().map(name))),
            ),
            Some((Accepted::Same, reason)) => (Verdict::Same, reason.clone()),
            Some((Accepted::Gap, reason)) => (Verdict::Gap, reason.clone()),
            None => {
                let absent = unknown.map(|proof| {
                    format!(
                        "; {} has no `{proof}`: is it in a book that imports this one?",
                        book.path
                    )
                });
                let cause = "the book still checks with this change".to_owned();
                (Verdict::Survived, cause + &absent.unwrap_or_default())
            }
        };
    };
    match &row.marker {
        Some((Accepted::Same, _)) => {
            (Verdict::Unexpected, format!("it is marked `same:`, but breaks `{first}`"))
        }
        _ if !row.proofs.iter().any(|proof| proof == first) => {
            let typo = unknown.map(|proof| format!("; the book has no `{proof}`"));
            let cause = format!("the first to fail is `{first}`, which is not in PROOFS");
            (Verdict::WrongPlace, cause + &typo.unwrap_or_default())
        }
        Some((Accepted::Gap, _)) => {
            (Verdict::StaleGap, format!("it breaks `{first}`, so remove its `gap:` marker"))
        }
        None => (Verdict::Killed, format!("it breaks `{first}`")),
    }
}

fn with_quoting_hint(cause: String, row: &Row) -> String {
    if unquoted(&row.new).is_some() && unquoted(&row.old).is_none() {
        return cause + "; did a spreadsheet put the quotes around NEW?";
    }
    cause
}
