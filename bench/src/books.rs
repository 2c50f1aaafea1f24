//! The books that are measured: written ones, and larger ones that are generated.

use std::collections::HashSet;

use regex_lite::{Captures, Regex};

const BANK: &str = include_str!("../books/bank.muro");

/// Each book of a pair has ten times the definitions of the other.
pub const TENFOLD: [(&str, &str); 2] = [("bank10", "bank100"), ("chain30", "chain300")];

pub struct Book {
    pub name: &'static str,
    pub text: String,
}

impl Book {
    pub fn file(&self) -> String {
        format!("{}.muro", self.name)
    }
}

pub fn all() -> Vec<Book> {
    let written = [
        ("bank", BANK),
        ("link", include_str!("../books/link.muro")),
        ("compiler", include_str!("../books/compiler.muro")),
        ("ring", include_str!("../books/ring.muro")),
        ("regex", include_str!("../books/regex.muro")),
        ("query", include_str!("../books/query.muro")),
        ("http", include_str!("../books/http.muro")),
        ("dns", include_str!("../books/dns.muro")),
    ];
    let generated = [
        ("bank10", copies(BANK, 10)),
        ("bank100", copies(BANK, 100)),
        ("chain30", chain(30)),
        ("chain300", chain(300)),
    ];
    let written = written.map(|(name, text)| (name, text.to_owned()));
    written.into_iter().chain(generated).map(|(name, text)| Book { name, text }).collect()
}

/// A wide book: copies of another, in each of which the declared names end in its number.
fn copies(text: &str, count: usize) -> String {
    let declaration = Regex::new(r"(?m)^(?:def|data| ) ([\w'-]+) +:").expect("a valid pattern");
    let name = Regex::new(r"[\w'-]+").expect("a valid pattern");
    let declared: HashSet<_> = declaration.captures_iter(text).map(|c| c[1].to_owned()).collect();
    let copy = |number| {
        name.replace_all(text, |found: &Captures| match &found[0] {
            name if declared.contains(name) => format!("{name}-{number}"),
            name => name.to_owned(),
        })
    };
    (0..count).map(copy).collect()
}

/// A deep book: each version of a record is read through all the versions before it.
fn chain(length: usize) -> String {
    let version = |this: usize| {
        let last = this - 1;
        format!(
            "
data V{this} : Type where
  new{this} : Π (+a : Nat) → Π (+b : Nat) → V{this}
  old{this} : Π (+v : V{last}) → V{this}
def read{this} : run Π (v : V{this}) → Nat :=
  λ (v : V{this}) → match v motive (λ _ → Nat)
    | new{this} a b => plus a (pred b)
    | old{this} w => suc(read{last} w)
def reads-new{this} : evidence {{read{this} (new{this} 0 3) ≡ 2 : Nat}} := refl
def reads-old{this} : evidence {{read{this} (old{this} (new{last} 1 1)) ≡ 2 : Nat}} := refl
"
        )
    };
    let first = "\
data V0 : Type where
  new0 : Π (+a : Nat) → Π (+b : Nat) → V0
def read0 : run Π (v : V0) → Nat := λ (v : V0) → match v motive (λ _ → Nat) | new0 a b => a
";
    first.to_owned() + &(1..length).map(version).collect::<String>()
}

#[cfg(test)]
mod tests {
    use muro_core::Arena;
    use muro_core::mutate::Mutator;

    use super::*;
    use crate::sections::library::open;

    /// Fails unless the book checks.
    fn definitions(book: &Book) -> usize {
        let arena = Arena::new();
        Mutator::new(&open(&arena, book).unwrap()).targets().len()
    }

    #[test]
    fn every_book_checks_and_the_pairs_differ_tenfold() {
        let counts: std::collections::HashMap<_, _> =
            all().iter().map(|book| (book.name, definitions(book))).collect();
        for (small, large) in TENFOLD {
            assert_eq!(counts[small] * 10, counts[large], "{large}");
        }
    }
}
