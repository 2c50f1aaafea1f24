//! Evidence that records what a call gives today, and so kills the mutants that give otherwise.

use super::compare::clash;
use super::{Explainer, Witness};
use crate::Arena;
use crate::kernel::Fault;
use crate::kernel::program::Resolver;
use crate::kernel::term::{Form, Term};
use crate::kernel::typing::Typer;
use crate::mutate::Mutant;
use crate::recheck::Variant;
use crate::syntax::parse_term;

/// The longest that the arguments may be in a name.
const LONGEST_NAME: usize = 24;
/// A longer definition is broken into lines.
const WIDTH: usize = 100;

/// A definition to add to the book.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Suggestion {
    /// Its name, which the book does not have. It follows from the call alone.
    pub name: String,
    /// The whole `def`, with no line end after it.
    pub text: String,
}

impl Explainer<'_> {
    /// The evidence that states a witness, if the kernel finds that it checks in the book and is
    /// false of the mutant.
    pub fn suggestion(&self, mutant: &Mutant, witness: &Witness) -> Option<Suggestion> {
        let statement = witness.statement();
        let confirmed = self.with_variant(mutant, |variant, scratch| {
            self.holds(&statement, scratch)
                && self.read(scratch, &statement).is_some_and(|ty| self.kills(ty, variant, scratch))
        });
        confirmed.then(|| self.evidence(witness))
    }

    pub(super) fn evidence(&self, witness: &Witness) -> Suggestion {
        let (name, statement) = (self.name_for(&witness.call), witness.statement());
        let mut text = format!("def {name} : evidence {statement} := refl");
        if text.chars().count() > WIDTH {
            text = format!("def {name} : evidence\n  {statement} := refl");
        }
        Suggestion { name, text }
    }

    /// A statement as the book would read it from this text, unless it would bring in an atom.
    pub(super) fn read<'s>(&'s self, arena: &'s Arena, statement: &str) -> Option<&'s Term<'s>> {
        let program = &self.checked.program;
        let written = arena.alloc(parse_term(arena, arena.alloc_str(statement)).ok()?);
        let mut resolver = Resolver::new(arena, &program.book);
        let ty = resolver.resolve(written);
        let is_known = |atom| program.atoms.binary_search(atom).is_ok();
        resolver.found.atoms.iter().all(is_known).then_some(ty)
    }

    /// Whether `refl` proves this statement in the book.
    pub(super) fn holds(&self, statement: &str, scratch: &mut Arena) -> bool {
        scratch.reset();
        self.read(scratch, statement)
            .is_some_and(|ty| Typer::new(self.machine(scratch, None)).check_by_refl(ty).is_ok())
    }

    /// Whether the sides of an equation clash under a mutant, and its proof then fails.
    pub(super) fn kills<'s>(
        &'s self,
        ty: &'s Term<'s>,
        variant: &'s Variant,
        arena: &'s Arena,
    ) -> bool {
        let (Form::Equation, [_, left, right]) = (ty.form, ty.parts) else { return false };
        let mut machine = self.machine(arena, Some(variant));
        let [left, right] = [left, right].map(|side| machine.delay(side, None));
        clash(&mut machine, left, right) == Ok(true)
            && Typer::new(self.machine(arena, Some(variant))).check_by_refl(ty) == Err(Fault::Type)
    }

    /// The words of the call, joined by `-`. Where those could also be the words of another call,
    /// or are too many, a digest of the call tells them apart.
    fn name_for(&self, call: &str) -> String {
        let book = self.checked.book();
        let spelled = call.replace("[]", "nil").replace("\"\"", "\"empty\"");
        let is_noise = |word: &&str| {
            matches!(*word, "" | "::" | "match" | "toU8" | "toU32" | "toU64" | "toI64")
        };
        let mut words = spelled.split([' ', '(', ')', ',']).filter(|word| !is_noise(word));
        let mut name = words.next().unwrap_or("call").to_owned();
        let longest = name.len() + LONGEST_NAME;
        // Without `::`, a list that begins with an empty list reads like the end of one.
        let mut exact = !call.contains("[] ::") && !call.contains("([],");
        for word in words {
            let is_function = matches!(word, "λ" | "unfold" | "motive");
            exact &= word.bytes().all(|byte| byte.is_ascii_alphanumeric());
            let word = word.strip_prefix("b\"").unwrap_or(word);
            let word: String = word.chars().filter(char::is_ascii_alphanumeric).collect();
            if is_function || name.len() + word.len() >= longest {
                exact = false;
                break;
            }
            if !word.is_empty() {
                name = format!("{name}-{word}");
                exact &= book.global(&name).is_none();
            }
        }
        if !call.contains(' ') {
            name.push_str("-value");
        }
        let digested = (0..).map(|salt| format!("{name}-{:05x}", digest(call, salt) >> 44));
        let mut names = exact.then(|| name.clone()).into_iter().chain(digested);
        names.find(|name| book.global(name).is_none()).expect("a book has finitely many names")
    }
}

/// A hash that no platform or release changes, since it ends up in users' books.
fn digest(text: &str, salt: u64) -> u64 {
    let mix = |state: u64| (state ^ (state >> 29)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mix(text.bytes().fold(salt, |state, byte| mix(state ^ u64::from(byte))))
}
