//! From names to indices.

use crate::Arena;
use crate::book::{Book, EntryId, Global};
use crate::kernel::term::{Form, Term};
use crate::primitive::{Literal, Prim};
use crate::stack::deep;
use crate::syntax::{Binder, EntryKind, Expr, Kind, Mark, MatchSort, NodeId};

/// What the resolved terms hold, as far as it decides which checks they need.
#[derive(Default)]
pub(crate) struct Found<'a> {
    /// Definitions, axioms and data types, with repeats.
    pub entries: Vec<EntryId>,
    pub atoms: Vec<&'a str>,
    pub grades: bool,
    pub unfolds: bool,
    /// Whether reduction may read an argument unreduced: as the step of an unfold, or in an arm of
    /// a stuck match on atoms.
    pub reads_arguments: bool,
    /// Whether some name is not the standard library's: it is the user's, or nobody's.
    pub outside_library: bool,
}

pub(crate) struct Resolver<'a, 'b> {
    arena: &'a Arena,
    book: &'b Book<'a>,
    /// The names of the definitions that follow the book's own entries.
    pub added: &'b [&'a str],
    /// The names in scope, outermost first.
    pub scope: Vec<&'a str>,
    /// Whether the terms keep their node ids, so that their reach is recorded.
    pub traced: bool,
    /// Whether an unfold with the seed `tt` is taken for a family's.
    pub proving: bool,
    pub found: Found<'a>,
}

impl<'a, 'b> Resolver<'a, 'b> {
    pub fn new(arena: &'a Arena, book: &'b Book<'a>) -> Self {
        let (scope, found) = (Vec::with_capacity(16), Found::default());
        Self { arena, book, added: &[], scope, traced: false, proving: false, found }
    }

    pub fn resolve(&mut self, expr: &'a Expr<'a>) -> &'a Term<'a> {
        self.arena.alloc(self.term(expr))
    }

    pub fn term(&mut self, source: &'a Expr<'a>) -> Term<'a> {
        let node = if self.traced { source.id } else { NodeId::BUILT };
        if source.kind == Kind::Prim(Prim::Always) {
            return Term { node, ..self.term(self.arena.alloc(always(self.arena, source))) };
        }
        let form = self.form(source);
        let parts = if source.parts.is_empty() { &[] } else { deep(|| self.parts(source)) };
        Term { form, binds: 0, node, parts, source }
    }

    fn parts(&mut self, source: &'a Expr<'a>) -> &'a [Term<'a>] {
        self.arena.alloc_slice_fill_with(source.parts.len(), |at| {
            let (outside, binders) = (self.scope.len(), source.binders(at));
            self.scope.extend(binders);
            let part = self.term(&source.parts[at]);
            self.scope.truncate(outside);
            part.under(binders.len() as u32)
        })
    }

    fn form(&mut self, source: &'a Expr<'a>) -> Form {
        match source.kind {
            Kind::Name(name) => self.name(name),
            Kind::Zero => Form::Literal,
            Kind::Literal(literal) => {
                if let Literal::Atom(atom) = literal {
                    self.found.atoms.push(atom);
                }
                Form::Literal
            }
            Kind::Hole => Form::Hole,
            Kind::Prim(Prim::Unfold) => {
                self.found.unfolds = true;
                let step = &source.parts[1];
                self.found.reads_arguments |=
                    !matches!(step.kind, Kind::Lambda(_)) || step.parts[1].kind != Kind::Pair;
                Form::Unfold {
                    family: self.proving && source.parts[0].kind == Kind::Prim(Prim::Tt),
                }
            }
            Kind::Prim(prim) => Form::Prim(prim),
            Kind::App => Form::App,
            Kind::Pair => Form::Pair,
            Kind::Product => Form::Product,
            Kind::Equation => Form::Equation,
            Kind::Pi(binder) | Kind::Lambda(binder) => {
                self.found.grades |= matches!(binder.mark, Mark::Graded(_));
                if matches!(source.kind, Kind::Pi(_)) { Form::Pi } else { Form::Lambda }
            }
            Kind::Let(_) => Form::Let,
            Kind::Rewrite(_) => Form::Rewrite,
            Kind::MatchEmpty(_) => Form::MatchEmpty,
            Kind::Match(cases) => {
                if cases.sort == MatchSort::Atom {
                    self.found.reads_arguments = true;
                    self.found.atoms.extend(cases.arms.iter().map(|arm| arm.label));
                }
                Form::Match(cases.sort)
            }
            Kind::Nu(_) => Form::Nu,
        }
    }

    fn name(&mut self, name: &str) -> Form {
        // Most names in scope differ in their first byte, which spares a call of memcmp.
        let first = name.as_bytes().first();
        let same = |bound: &&str| bound.as_bytes().first() == first && *bound == name;
        if let Some(index) = self.scope.iter().rev().position(same) {
            return Form::Local(index as u32);
        }
        let global = self.book.global(name);
        self.found.outside_library = self.found.outside_library
            || !global.is_some_and(|it| self.book.file_of(it.entry()).origin.is_built_in());
        match global {
            Some(Global::Constructor(data, position)) => u16::try_from(position)
                .map_or(Form::Unknown, |position| Form::Constructor(position, data)),
            Some(Global::Entry(id)) => {
                let form = match self.book.entry(id).kind {
                    EntryKind::Definition(_) => Form::Definition(id),
                    EntryKind::Axiom(..) | EntryKind::Param(..) => Form::Axiom(id),
                    EntryKind::Data(_) => Form::Data(id),
                    EntryKind::Protocol(_) => return Form::Unknown,
                };
                self.found.entries.push(id);
                form
            }
            None => {
                let Some(at) = self.added.iter().position(|added| *added == name) else {
                    return Form::Unknown;
                };
                let id = EntryId((self.book.ids().len() + at) as u32);
                self.found.entries.push(id);
                Form::Definition(id)
            }
        }
    }
}

/// `Always A P s` is `(ν X. λ (s : Stream A) → P (head s) × X (tail s)) s`.
fn always<'a>(arena: &'a Arena, source: &Expr<'a>) -> Expr<'a> {
    // No book can write these names, so they capture nothing.
    const FAMILY: &str = "X′";
    const STREAM: &Binder = &Binder { name: "s′", mark: Mark::Affine };
    let node =
        |kind, parts: &[Expr<'a>]| Expr { span: source.span, ..Expr::node(arena, kind, parts) };
    let opened = node(Kind::Prim(Prim::Uncons), &[Expr::name(STREAM.name)]);
    let component = |name| node(Kind::Let(&["a", "b"]), &[opened, Expr::name(name)]);
    let now = Expr { span: source.span, ..source.parts[1].applied(arena, &[component("a")]) };
    let later = node(Kind::App, &[Expr::name(FAMILY), component("b")]);
    let domain = node(Kind::Prim(Prim::Stream), &source.parts[..1]);
    let layer = node(Kind::Lambda(STREAM), &[domain, node(Kind::Product, &[now, later])]);
    node(Kind::App, &[node(Kind::Nu(FAMILY), &[layer]), source.parts[2]])
}
