//! Telling the errors that may only follow from another.

use rustc_hash::FxHashMap;

use crate::Arena;
use crate::book::Book;
use crate::kernel::Refusal;
use crate::kernel::program::Program;
use crate::syntax::Mode;

/// Notes on each refused piece of evidence a refused program or type that it rests on.
pub(super) fn note_cascading_errors(book: &Book, refusals: &mut [Refusal]) {
    let arena = Arena::new();
    let program = Program::new(&arena, book.clone());
    let is_evidence = |entry| program.book.entry(entry).mode() == Mode::Evidence;
    let broken = refusals.iter().map(|refusal| refusal.entry).filter(|&entry| !is_evidence(entry));
    let mut causes = FxHashMap::default();
    for cause in broken {
        let mut pending = vec![cause];
        while let Some(entry) = pending.pop() {
            for &user in program.graph.users(entry) {
                causes.entry(user).or_insert_with(|| {
                    pending.push(user);
                    cause
                });
            }
        }
    }
    for refusal in refusals.iter_mut().filter(|refusal| is_evidence(refusal.entry)) {
        if let Some(&cause) = causes.get(&refusal.entry) {
            let cause = program.name(cause);
            refusal.notes.push(format!("it rests on `{cause}`, which fails too: mend that first"));
        }
    }
}
