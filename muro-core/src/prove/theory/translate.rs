//! From the book's terms to the prover's. Streams, indexed matches and `rewrite` have no translation.

use super::{Head, Term, Theory, memoised};
use crate::book::{EntryId, Global};
use crate::kernel::Quantity;
use crate::primitive::{Literal, Prim};
use crate::stack::deep;
use crate::syntax::{EntryKind, Expr, Kind, Match, MatchSort, Mode};

/// A definition without its leading λs, whose variables are params.
#[derive(Clone, Copy)]
pub struct Body<'a> {
    pub arity: usize,
    pub template: Term<'a>,
}

/// What the local names mean, outermost first.
type Scope<'a> = Vec<(&'a str, Term<'a>)>;

impl<'a> Theory<'a> {
    /// Translates a term in which only global names are free.
    pub fn translate(&self, expr: &Expr<'a>) -> Option<Term<'a>> {
        self.translate_in(expr, &mut Vec::new())
    }

    /// The declared type of an entry.
    pub fn signature(&self, entry: EntryId) -> Option<Term<'a>> {
        memoised(&self.signatures, entry, || match self.checked.book().entry(entry).kind {
            EntryKind::Definition(definition) => self.translate(&definition.ty),
            _ => None,
        })
    }

    /// The body of a definition that computes. Proofs are never unfolded.
    pub fn body(&self, entry: EntryId) -> Option<Body<'a>> {
        memoised(&self.bodies, entry, || {
            let definition = self.checked.book().definition(entry)?;
            if definition.mode == Mode::Evidence && self.is_proposition(self.signature(entry)?) {
                return None;
            }
            let (variables, body) = self.translate_function(&definition.body)?;
            Some(Body { arity: variables.len(), template: self.template(body, &variables) })
        })
    }

    /// How many λs lead a definition's body.
    pub fn arity(&self, entry: EntryId) -> usize {
        let body = self.checked.book().definition(entry).map(|definition| &definition.body);
        std::iter::successors(body, |lambda| lambda.parts.get(1))
            .take_while(|lambda| matches!(lambda.kind, Kind::Lambda(_)))
            .count()
    }

    /// The variables of the leading λs, and what lies under them.
    pub fn translate_function(&self, mut expr: &Expr<'a>) -> Option<(Vec<Term<'a>>, Term<'a>)> {
        let mut scope = Scope::new();
        while let (Kind::Lambda(binder), [domain, body]) = (expr.kind, expr.parts) {
            let domain = self.translate_in(domain, &mut scope)?;
            scope
                .push((binder.name, self.variable(binder.name, domain, Quantity::of(binder.mark))));
            expr = body;
        }
        let body = self.translate_in(expr, &mut scope)?;
        Some((scope.into_iter().map(|(_, variable)| variable).collect(), body))
    }

    pub fn translate_in(&self, expr: &Expr<'a>, scope: &mut Scope<'a>) -> Option<Term<'a>> {
        let head = match expr.kind {
            Kind::Name(name) => return self.translate_name(name, scope),
            Kind::Zero => Head::Number(0),
            Kind::Literal(literal) => return Some(self.noted(self.literal(*literal))),
            Kind::Prim(Prim::Always | Prim::Unfold | Prim::Uncons | Prim::Bisim) => return None,
            Kind::Prim(prim) => Head::Prim(prim),
            Kind::App => Head::Apply,
            Kind::Pair => Head::Pair,
            Kind::Product => Head::Product,
            Kind::Equation => Head::Equation,
            Kind::Hole | Kind::Nu(_) | Kind::Rewrite(_) => return None,
            _ => return deep(|| self.translate_binder(expr, scope)),
        };
        let parts = expr.parts.iter().map(|part| self.translate_in(part, scope));
        let parts: Vec<_> = deep(|| parts.collect::<Option<_>>())?;
        Some(match head {
            Head::Apply => self.applied(parts[0], &parts[1..]),
            Head::Prim(prim) => match self.compute(prim, &parts) {
                Some(word) if matches!(word.head, Head::Literal(_)) => self.noted(word),
                _ => self.term(head, &parts),
            },
            _ => self.term(head, &parts),
        })
    }

    fn translate_name(&self, name: &str, scope: &Scope<'a>) -> Option<Term<'a>> {
        if let Some(&(_, local)) = scope.iter().rfind(|(bound, _)| *bound == name) {
            return Some(local);
        }
        let book = self.checked.book();
        Some(self.leaf(match book.global(name)? {
            Global::Constructor(data, position) => Head::Constructor(data, position),
            Global::Entry(id) if matches!(book.entry(id).kind, EntryKind::Data(_)) => {
                Head::Data(id)
            }
            Global::Entry(id) => Head::Call(id),
        }))
    }

    /// Translates one part of a node, under the variables that the node binds there.
    fn translate_part(
        &self,
        (expr, part): (&Expr<'a>, usize),
        bound: &[Term<'a>],
        scope: &mut Scope<'a>,
    ) -> Option<Term<'a>> {
        let outside = scope.len();
        scope.extend(expr.binders(part).iter().copied().zip(bound.iter().copied()));
        let term = self.translate_in(&expr.parts[part], scope);
        scope.truncate(outside);
        term
    }

    fn translate_binder(&self, expr: &Expr<'a>, scope: &mut Scope<'a>) -> Option<Term<'a>> {
        let first = self.translate_in(&expr.parts[0], scope)?;
        let open = match expr.kind {
            Kind::Pi(binder) | Kind::Lambda(binder) => {
                let quantity = Quantity::of(binder.mark);
                let variable = self.variable(binder.name, first, quantity);
                let body = self.translate_part((expr, 1), &[variable], scope)?;
                match expr.kind {
                    Kind::Lambda(_) => self.lambda(variable, body),
                    _ if body.contains(variable) => {
                        self.term(Head::Pi(quantity), &[variable, first, body])
                    }
                    _ => return Some(self.term(Head::Arrow(quantity), &[first, body])),
                }
            }
            Kind::Let(names) => {
                let product = self.type_of(first).filter(|ty| ty.head == Head::Product);
                let types = product.map_or([self.hole(); 2], |ty| [ty.args[0], ty.args[1]]);
                let halves = [0, 1].map(|at| self.variable(names[at], types[at], Quantity::Affine));
                let body = self.translate_part((expr, 1), &halves, scope)?;
                let ty = self.type_of(body).unwrap_or(self.hole());
                self.cases(first, ty, &[[self.term(Head::Pair, &halves), body]])
            }
            _ => {
                let bound = self.variable("_", self.hole(), Quantity::Affine);
                let motive = self.translate_part((expr, 1), &[bound], scope)?;
                let arms = match expr.kind {
                    Kind::Match(cases) => self.translate_arms(expr, cases, first, scope)?,
                    _ => Vec::new(),
                };
                self.cases(first, self.replace(motive, bound, self.hole()), &arms)
            }
        };
        Some(self.close(open))
    }

    fn translate_arms(
        &self,
        expr: &Expr<'a>,
        cases: &Match<'a>,
        scrutinee: Term<'a>,
        scope: &mut Scope<'a>,
    ) -> Option<Vec<[Term<'a>; 2]>> {
        let variants = self.variants_of(scrutinee).unwrap_or_default();
        let mut arms = Vec::new();
        for (position, arm) in cases.arms.iter().enumerate() {
            let head = match cases.sort {
                MatchSort::Atom => self.literal(Literal::Atom(arm.label)).head,
                MatchSort::Data => self.translate_name(arm.label, &Vec::new())?.head,
                _ => Prim::from_keyword(arm.label).map_or(Head::Number(0), Head::Prim),
            };
            if let Head::Constructor(data, _) = head
                && !self.data(data).indices.is_empty()
            {
                return None;
            }
            if !arm.fields.iter().any(|name| name.starts_with('_')) {
                self.field_names.borrow_mut().entry(head).or_insert(arm.fields);
            }
            let field = |(at, &name): (usize, &&'a str)| {
                let field = variants.get(position).and_then(|variant| variant.fields.get(at));
                self.variable(name, field.map_or(self.hole(), |it| it.ty), Quantity::Affine)
            };
            let fields: Vec<_> = arm.fields.iter().enumerate().map(field).collect();
            let body = self.translate_part((expr, 2 + position), &fields, scope)?;
            arms.push([self.term(head, &fields), body]);
        }
        Some(arms)
    }

    pub fn literal(&self, literal: Literal<'a>) -> Term<'a> {
        self.leaf(match literal {
            Literal::Nat(number) => Head::Number(number),
            _ => Head::Literal(self.arena.alloc(literal)),
        })
    }

    /// Keeps a literal that the user wrote, as a value worth testing with.
    fn noted(&self, literal: Term<'a>) -> Term<'a> {
        const MOST: usize = 64;
        let mut literals = self.literals.borrow_mut();
        if literals.len() < MOST && !literals.contains(&literal) {
            literals.push(literal);
        }
        literal
    }
}
