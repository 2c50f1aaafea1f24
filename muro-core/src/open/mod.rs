//! From a path to a checked book.

mod cascading;

use std::path::Path;

use crate::book::{Book, EntryId, FileId, Sources, load};
use crate::kernel::{self, CheckBlocks, Checked, Fuel, Outcome, Refusal};
use crate::stack::deep;
use crate::syntax::EntryKind;
use crate::{Arena, Diagnostic, parallel, spelling};

/// Loads a book and checks it.
///
/// A load that fails gives one diagnostic. Otherwise there is one for each refusal, in book order.
/// An import without open params must also check alone; the first that does not is all that is
/// reported.
///
/// ```
/// use muro_core::book::Embedded;
/// use muro_core::kernel::Fuel;
///
/// let sources = Embedded::new(&[("one.muro", b"def one : run Nat := tt")]);
/// let arena = muro_core::Arena::new();
/// let errors = muro_core::open(&arena, &sources, "one.muro", Fuel::default()).err().unwrap();
/// assert_eq!(errors[0].entry.as_deref(), Some("one"));
/// ```
pub fn open<'a>(
    arena: &'a Arena,
    sources: &dyn Sources,
    path: impl AsRef<Path>,
    fuel: Fuel,
) -> Result<Checked<'a>, Vec<Diagnostic>> {
    deep(|| {
        let book = load(arena, sources, path).map_err(|error| vec![error])?;
        check_with_imports(arena, &book, fuel)
    })
}

fn check_with_imports<'a>(
    arena: &'a Arena,
    book: &Book<'a>,
    fuel: Fuel,
) -> Result<Checked<'a>, Vec<Diagnostic>> {
    let outcome = check_with_params(arena, book, fuel);
    let failed = outcome.as_ref().err().map_or(&[][..], |refused| &refused.files);
    for import in book.doubtful_imports(failed) {
        let alone = book.alone(import).map_err(|error| vec![error])?;
        if let Err(refused) = check_with_params(arena, &alone, fuel) {
            let note = format!("{} is imported, and must check by itself", book.file(import).shown);
            return Err(refused.diagnostics.into_iter().map(|error| error.note(&note)).collect());
        }
    }
    outcome.map_err(|refused| refused.diagnostics)
}

struct Refused {
    diagnostics: Vec<Diagnostic>,
    /// The files of the entries that failed, in order.
    files: Vec<FileId>,
}

fn check_with_params<'a>(
    arena: &'a Arena,
    book: &Book<'a>,
    fuel: Fuel,
) -> Result<Checked<'a>, Refused> {
    let outcome = check(arena, book, fuel, EntryId(0));
    if let Some(extended) = book.with_param_checks(arena) {
        let checked_so_far = if outcome.is_ok() { book.ids().len() } else { 0 };
        check(arena, &extended, fuel, EntryId(checked_so_far as u32))?;
    }
    outcome
}

fn check<'a>(
    arena: &'a Arena,
    book: &Book<'a>,
    fuel: Fuel,
    first: EntryId,
) -> Result<Checked<'a>, Refused> {
    kernel::check_from(arena, book.clone(), fuel, first, in_parallel).map_err(|mut refusals| {
        refusals.iter_mut().for_each(|refusal| refusal.notes.extend(spelling_hint(book, refusal)));
        cascading::note_cascading_errors(book, &mut refusals);
        let mut files: Vec<_> =
            refusals.iter().map(|refusal| book.file_id(refusal.entry)).collect();
        files.sort_unstable();
        let diagnostics = refusals.into_iter().map(|refusal| diagnostic(book, refusal)).collect();
        Refused { diagnostics, files }
    })
}

fn in_parallel(blocks: &[&[EntryId]], check: CheckBlocks) -> Vec<Outcome> {
    /// Fewer blocks than this are checked sooner than threads are woken.
    const PARALLEL_FROM: usize = 32;
    // Starting rayon's global pool would cost more than most books take, so only a caller's is used.
    if blocks.len() < PARALLEL_FROM || rayon_core::current_thread_index().is_none() {
        return check(blocks);
    }
    let share = blocks.len().div_ceil(4 * rayon_core::current_num_threads());
    let shares = Vec::from_iter(blocks.chunks(share));
    parallel::map(shares.len(), &|at| check(shares[at])).into_iter().flatten().collect()
}

fn spelling_hint(book: &Book, refusal: &Refusal) -> Option<String> {
    let hint = |scope: &[_], term| spelling::hint(book, scope, term, refusal.span);
    match book.entry(refusal.entry).kind {
        EntryKind::Definition(def) => hint(&[], &def.ty).or_else(|| hint(&[], &def.body)),
        EntryKind::Axiom(_, ty) | EntryKind::Param(_, ty) => hint(&[], ty),
        EntryKind::Data(data) => {
            let parameters = Vec::from_iter(data.parameters.iter().map(|(binder, _)| binder.name));
            let mut in_kind = data.parameters.iter().chain(data.indices);
            let in_constructors =
                || data.constructors.iter().find_map(|it| hint(&parameters, &it.ty));
            in_kind.find_map(|(_, ty)| hint(&[], ty)).or_else(in_constructors)
        }
        EntryKind::Protocol(_) => None,
    }
}

fn diagnostic(book: &Book, refusal: Refusal) -> Diagnostic {
    let Refusal { entry, stage, span, message, notes, .. } = refusal;
    let (name, file) = (book.entry(entry).name, book.file_of(entry));
    let gap = if stage.is_empty() { "" } else { " " };
    let message = format!("{name}{gap}{stage}: {message}");
    let error = Diagnostic { entry: Some(name.into()), notes, ..Diagnostic::new(message) };
    let error = error.at(file.place(span));
    if file.origin.is_built_in() {
        return error
            .help("a definition of yours replaces one of the prelude that this entry needs");
    }
    error
}
