//! Printing terms under other names, so that they can be compared across a renaming.

use std::collections::BTreeMap;

use muro_core::Arena;
use muro_core::syntax::{Arm, Binder, Expr, Kind, Match};
use muro_syntax::stack::deep;

/// For each name that has changed, what it used to be.
pub type OldNames = BTreeMap<String, String>;

/// How names are printed.
#[derive(Clone, Copy)]
pub(super) struct Spelling<'s> {
    pub old_names: &'s OldNames,
    /// Whether a variable is printed as the number of binders outside its own.
    pub nameless: bool,
}

impl Spelling<'static> {
    pub const AS_WRITTEN: Self = Self { old_names: &OldNames::new(), nameless: false };
    pub const NAMELESS: Self = Self { nameless: true, ..Self::AS_WRITTEN };
}

impl Spelling<'_> {
    /// A term that stands under these variables, outermost first.
    pub fn show(self, term: &Expr, scope: &[&str]) -> String {
        if !self.nameless && self.old_names.is_empty() {
            return format!("{term:#}");
        }
        let arena = Arena::new();
        let mut renamer = Renamer { spelling: self, arena: &arena, scope: scope.to_vec() };
        format!("{:#}", renamer.term(term))
    }

    /// The variable that is bound under `level` others.
    pub fn variable(self, name: &str, level: usize) -> String {
        if self.nameless { format!("#{level}") } else { self.global(name).to_owned() }
    }

    pub fn global<'n>(&'n self, name: &'n str) -> &'n str {
        self.old_names.get(name).map_or(name, String::as_str)
    }
}

struct Renamer<'a> {
    spelling: Spelling<'a>,
    arena: &'a Arena,
    scope: Vec<&'a str>,
}

impl<'a> Renamer<'a> {
    fn term(&mut self, term: &Expr<'a>) -> Expr<'a> {
        let (kind, arena, outside) = (self.kind(term.kind), self.arena, self.scope.len());
        let parts = arena.alloc_slice_fill_with(term.parts.len(), |part| {
            self.scope.extend(term.binders(part));
            let renamed = deep(|| self.term(&term.parts[part]));
            self.scope.truncate(outside);
            renamed
        });
        Expr { kind, parts, ..*term }
    }

    fn kind(&self, kind: Kind<'a>) -> Kind<'a> {
        let (arena, depth) = (self.arena, self.scope.len());
        let variable = |name, level| &*arena.alloc_str(&self.spelling.variable(name, level));
        let global = |name| &*arena.alloc_str(self.spelling.global(name));
        let binder =
            |old: &Binder<'a>| &*arena.alloc(Binder { name: variable(old.name, depth), ..*old });
        let arm = |&Arm { label, fields }: &Arm<'a>| Arm {
            label: global(label),
            fields: arena
                .alloc_slice_fill_with(fields.len(), |at| variable(fields[at], depth + at)),
        };
        match kind {
            Kind::Name(name) => Kind::Name(match self.scope.iter().rposition(|it| *it == name) {
                Some(level) => variable(name, level),
                None => global(name),
            }),
            Kind::Pi(old) => Kind::Pi(binder(old)),
            Kind::Lambda(old) => Kind::Lambda(binder(old)),
            Kind::Let(&[first, second]) => {
                Kind::Let(arena.alloc([variable(first, depth), variable(second, depth + 1)]))
            }
            Kind::Rewrite(name) => Kind::Rewrite(variable(name, depth)),
            Kind::MatchEmpty(name) => Kind::MatchEmpty(variable(name, depth)),
            Kind::Nu(name) => Kind::Nu(variable(name, depth)),
            Kind::Match(cases) => Kind::Match(arena.alloc(Match {
                motive: variable(cases.motive, depth),
                arms: arena.alloc_slice_fill_iter(cases.arms.iter().map(arm)),
                ..*cases
            })),
            _ => kind,
        }
    }
}
