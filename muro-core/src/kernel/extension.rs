//! Checking more definitions against a checked book, in time that does not grow with the book.

use super::checked::Checked;
use super::machine::Machine;
use super::program::{
    Body, Entries, FlippedUnfolds, Item, Lists, MOST_ROUNDS, Resolver, components, resolve_entry,
};
use super::refusal::{Fault, Refusal};
use super::typing::{Typer, settle_block};
use crate::Arena;
use crate::book::EntryId;
use crate::syntax::{Entry, EntryKind, Mode};

/// Definitions that check in a file that imports a book. Their ids follow the book's own.
pub struct Extension<'a> {
    checked: &'a Checked<'a>,
    added: Vec<(Item<'a>, Body<'a>)>,
    /// For each, the others that its body names.
    calls: Lists,
    flipped: FlippedUnfolds,
    rests_on_axiom: bool,
}

impl Checked<'_> {
    /// Checks definitions that may use the book, themselves and each other, and gives the first
    /// error that is met. They may bring no new atom, since the book's matches would lack it.
    ///
    /// ```
    /// use muro_core::{Arena, book::Embedded, kernel::Fuel, syntax::parse_entries};
    ///
    /// let (arena, sources) = (Arena::new(), Embedded::new(&[("empty.muro", b"")]));
    /// let book = muro_core::open(&arena, &sources, "empty.muro", Fuel::default()).unwrap();
    /// let law = "def plus-0 : evidence Π (n : Nat) → {plus n 0 ≡ n : Nat} :=
    ///   λ (n : Nat) → match n motive (λ k → {plus k 0 ≡ k : Nat})
    ///     | 0 => refl
    ///     | suc p => rewrite (plus-0 p) motive (λ z → {suc z ≡ suc p : Nat}) in refl";
    /// assert!(book.extend(&arena, &parse_entries(&arena, law).unwrap()).is_ok());
    /// ```
    pub fn extend<'s>(
        &'s self,
        arena: &'s Arena,
        entries: &[Entry<'s>],
    ) -> Result<Extension<'s>, Refusal> {
        let mut extension = Extension::resolve(self, arena, entries)?;
        for _ in 0..MOST_ROUNDS {
            let (refusal, wrong) = extension.check(entries, |machine| machine);
            if wrong.is_empty() {
                return refusal.map_or(Ok(extension), Err);
            }
            extension.flipped.flip(&wrong);
        }
        Err(refuse(extension.id(0), &entries[0], "the sorts of these unfolds depend on themselves"))
    }
}

impl<'a> Extension<'a> {
    /// Whether any of the definitions depends on an axiom of the book.
    pub fn rests_on_axiom(&self) -> bool {
        self.rests_on_axiom
    }

    fn id(&self, at: usize) -> EntryId {
        EntryId((self.checked.book().ids().len() + at) as u32)
    }

    fn resolve(
        checked: &'a Checked<'a>,
        arena: &'a Arena,
        entries: &[Entry<'a>],
    ) -> Result<Self, Refusal> {
        let program = &checked.program;
        let (added, calls, flipped) = (Vec::new(), Lists::default(), program.flipped.clone());
        let mut extension = Self { checked, added, calls, flipped, rests_on_axiom: false };
        let (first, names) = (extension.id(0), Vec::from_iter(entries.iter().map(|it| it.name)));
        let mut resolver = Resolver::new(arena, &program.book);
        resolver.added = &names;
        for (at, entry) in entries.iter().enumerate() {
            let id = extension.id(at);
            if !matches!(entry.kind, EntryKind::Definition(_)) {
                return Err(refuse(id, entry, "only a definition can be added to a checked book"));
            }
            if program.book.global(entry.name).is_some() || names[..at].contains(&entry.name) {
                return Err(refuse(id, entry, "this name is taken"));
            }
            let (item, body, in_type) = resolve_entry(arena, &mut resolver, (id, entry), false);
            if resolver.found.atoms.drain(..).any(|it| program.atoms.binary_search(&it).is_err()) {
                return Err(refuse(id, entry, "this has an atom that the book does not"));
            }
            let named = &resolver.found.entries;
            extension.rests_on_axiom |=
                named.iter().any(|&it| !program.graph.axioms(it).is_empty());
            let calls = named[in_type..].iter().filter_map(|it| it.0.checked_sub(first.0));
            extension.calls.push_sorted(calls.map(EntryId), &mut Vec::new());
            extension.added.push((item, Body { recursive: named.contains(&id), ..body }));
        }
        let run = entries.iter().position(|entry| entry.mode() == Mode::Run);
        if let Some(at) = run.filter(|_| extension.rests_on_axiom) {
            let message = "a run definition cannot be added with one that depends on an axiom";
            return Err(refuse(extension.id(at), &entries[at], message));
        }
        Ok(extension)
    }

    /// One round of checking, on machines that `adjust` may restrict.
    pub(crate) fn check(
        &mut self,
        entries: &[Entry],
        adjust: fn(Machine) -> Machine,
    ) -> (Option<Refusal>, FlippedUnfolds) {
        let count = self.added.len();
        let component = components(count, |at| self.calls.get(at));
        let ids = (0..count).map(|at| self.id(at));
        let blocks = Lists::grouped(count, component.iter().copied().zip(ids));
        for ((_, body), &block) in self.added.iter_mut().zip(&component) {
            body.recursive |= blocks.get(block).len() > 1;
        }
        let (program, fuel, first) = (&self.checked.program, self.checked.fuel(), self.id(0));
        let (mut arena, mut wrong, mut refusal) = (Arena::new(), FlippedUnfolds::default(), None);
        for block in (0..count as u32).map(|at| blocks.get(at)).filter(|block| !block.is_empty()) {
            let typed = |id| {
                arena.reset();
                let machine = Machine::new(&arena, program, fuel).with_added(&self.added);
                let machine =
                    machine.with_flipped(&self.flipped).with_more_deep_steps(fuel.steps());
                let mut typer = Typer::new(adjust(machine)).with_messages();
                let typed = typer.entry(id, block);
                wrong.merge(&typer.wrong_sorts);
                typed
            };
            let all = Entries { program, added: &self.added };
            settle_block(all, block, block, typed, |id, failure| {
                let span = entries[(id.0 - first.0) as usize].span;
                refusal = refusal.take().or_else(|| Some(failure?.into_refusal(id, span)));
            });
        }
        (refusal, wrong)
    }
}

fn refuse(id: EntryId, entry: &Entry, message: &str) -> Refusal {
    let (stage, message, notes) = (String::new(), message.into(), Vec::new());
    Refusal { entry: id, stage, span: entry.span, kind: Fault::Type, message, notes }
}
