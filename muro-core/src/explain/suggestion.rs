//! Evidence that records what a call gives today, and so kills the mutants that give otherwise.

use super::memory::{lock, with_arena};
use super::{Explainer, Witness, names};
use crate::generate::clash;
use crate::kernel::program::Resolver;
use crate::kernel::term::{Form, Term};
use crate::kernel::typing::Typer;
use crate::mutate::Mutant;
use crate::recheck::Variant;
use crate::syntax::parse_term;
use crate::{Arena, compatibility};

/// A longer definition is broken into lines.
const WIDTH: usize = 100;

/// A definition to add to the book.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Suggestion {
    /// Its name, which the book does not have. It is made of the words of the call.
    pub name: String,
    /// The whole `def`, with no line end after it.
    pub text: String,
}

/// A suggestion that checks in the book.
#[derive(Clone)]
pub(super) struct Evidence {
    suggestion: Suggestion,
    /// Whether the reference can compute it too.
    pub is_portable: bool,
}

impl Suggestion {
    pub(super) fn new(name: String, statement: &str) -> Self {
        let mut text = format!("def {name} : evidence {statement} := refl");
        if text.chars().count() > WIDTH {
            text = format!("def {name} : evidence\n  {statement} := refl");
        }
        Self { name, text }
    }
}

impl Witness {
    pub(super) fn parts(&self) -> [&str; 3] {
        [&self.call, &self.original, &self.ty]
    }
}

/// The equation that says what a call gives.
pub(super) fn statement([call, value, ty]: [&str; 3]) -> String {
    format!("{{{call} ≡ {value} : {ty}}}")
}

impl Explainer<'_> {
    /// The evidence that states a witness, if the kernel finds that it checks in the book and is
    /// false of the mutant.
    pub fn suggestion(&self, mutant: &Mutant, witness: &Witness) -> Option<Suggestion> {
        let evidence = self.evidence(witness.parts())?;
        let kills = self.with_variant(mutant, |variant| {
            with_arena(|arena| {
                let equation = self.read(arena, &statement(witness.parts()));
                equation.is_some_and(|equation| self.kills(equation, variant, arena))
            })
        });
        kills.then_some(evidence.suggestion)
    }

    /// The evidence that says what a call gives, if its text reads back and `refl` proves it.
    pub(super) fn evidence(&self, parts @ [call, ..]: [&str; 3]) -> Option<Evidence> {
        let statement = statement(parts);
        if let Some(known) = lock(&self.evidence).get(&statement) {
            return known.clone();
        }
        let evidence = with_arena(|arena| {
            let equation = self.read(arena, &statement)?;
            Typer::new(self.machine(arena, None)).check_by_refl(equation).ok()?;
            let is_portable = compatibility::of_refl(self.machine(arena, None), equation).is_none();
            let name = names::name_for(call, &|name| self.checked.book().global(name).is_some());
            Some(Evidence { suggestion: Suggestion::new(name, &statement), is_portable })
        });
        lock(&self.evidence).insert(statement, evidence.clone());
        evidence
    }

    /// A statement as the book would read it from this text, unless a match on atoms would then
    /// lack an arm.
    pub(super) fn read<'s>(&'s self, arena: &'s Arena, statement: &str) -> Option<&'s Term<'s>> {
        let program = &self.checked.program;
        let written = arena.alloc(parse_term(arena, arena.alloc_str(statement)).ok()?);
        let mut resolver = Resolver::new(arena, &program.book);
        let ty = resolver.resolve(written);
        resolver.found.atoms.iter().all(|atom| self.generator.admits_atom(atom)).then_some(ty)
    }

    /// Whether an equation kills a mutant: its sides clash, and comparing them as its check does
    /// ends in a mismatch, not at a bound.
    pub(super) fn kills<'s>(
        &'s self,
        equation: &'s Term<'s>,
        variant: &'s Variant,
        arena: &'s Arena,
    ) -> bool {
        let (Form::Equation, [_, left, right]) = (equation.form, equation.parts) else {
            return false;
        };
        let mut machine = self.machine(arena, Some(variant));
        let [left, right] = [left, right].map(|side| machine.delay(side, None));
        machine.convertible(left, right) == Ok(false)
            && clash(&mut machine, left, right) == Ok(true)
    }
}
