//! Whether a check leans on computation that the language's own checker does not do.

use std::fmt;

use crate::Arena;
use crate::book::EntryId;
use crate::kernel::machine::Machine;
use crate::kernel::term::Term;
use crate::kernel::typing::{Typer, settle_block};
use crate::kernel::{Checked, Extension, Fault};
use crate::syntax::Entry;

/// Why the reference would refuse something that checks here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leaning {
    /// A word operation gets a number that has to be computed under a `suc`.
    ComputedOperand,
    /// The computation goes deeper than the reference's fuel allows. This is an estimate.
    Depth,
}

impl Leaning {
    fn of(fault: Fault) -> Self {
        if fault == Fault::OutOfFuel { Self::Depth } else { Self::ComputedOperand }
    }
}

impl fmt::Display for Leaning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::ComputedOperand => {
                "Muro's own checker does not turn a computed `Nat` into a word or a shift count"
            }
            Self::Depth => "this computation is likely too deep for the fuel of Muro's own checker",
        })
    }
}

/// What an entry of a checked book leans on, if anything.
pub fn of_entry(checked: &Checked, entry: EntryId) -> Option<Leaning> {
    let (arena, block) = (Arena::new(), checked.program.graph.block(entry));
    let typed = |member| {
        let machine = checked.first_check_machine(&arena);
        Typer::new(machine.held_to_reference()).entry(member, block)
    };
    let mut fault = None;
    settle_block(checked.program.entries(), block, &[entry], typed, |_, failure| {
        fault = failure.map(|failure| failure.fault);
    });
    fault.map(Leaning::of)
}

/// What some definitions that [extend](Checked::extend) a book lean on, if they check at all.
pub fn of_extension(checked: &Checked, entries: &[Entry]) -> Option<Leaning> {
    let arena = Arena::new();
    of_added(checked.extend(&arena, entries).ok()?, entries)
}

/// The same, for the entries of which an extension has been made.
pub(crate) fn of_added(mut extension: Extension, entries: &[Entry]) -> Option<Leaning> {
    let (refusal, _) = extension.check(entries, |machine| machine.held_to_reference());
    refusal.map(|refusal| Leaning::of(refusal.kind))
}

/// What `refl` leans on, as the proof of a closed statement that it does prove.
pub(crate) fn of_refl<'a>(machine: Machine<'a>, statement: &'a Term<'a>) -> Option<Leaning> {
    Typer::new(machine.held_to_reference()).check_by_refl(statement).err().map(Leaning::of)
}
