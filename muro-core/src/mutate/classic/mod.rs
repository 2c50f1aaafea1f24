//! The reference's six operators. The order of this walk is the numbering of their mutants.

mod fit;
mod replace_call;
mod replace_ctor;
mod replace_rec_arm;
mod replace_var;
mod scope;
mod swap_args;
mod swap_arms;

use self::scope::Scope;
use super::index::Index;
use super::mutant::{Ancestor, Candidate, Flow};
use super::terms::{self, keyword, operation, parameters};
use super::{Operator, Selection};
use crate::Arena;
use crate::book::EntryId;
use crate::primitive::{Literal, Prim};
use crate::stack::deep;
use crate::syntax::{Arm, Expr, Kind, Match, MatchSort};

/// A node, and what the walk knows of its place.
#[derive(Clone, Copy)]
struct Site<'a> {
    node: &'a Expr<'a>,
    parent: Option<&'a Ancestor<'a>>,
    /// Whether its value is that of the definition, or of an arm.
    result: bool,
    /// The type that a result must have, where the text says so.
    expected: Option<&'a Expr<'a>>,
    /// Whether it is being applied.
    head: bool,
}

/// Takes a way to build what an operator would put for a node, and may call the search off.
type Offer<'o, 'a> = &'o mut dyn FnMut(&dyn Replacement<'a>) -> Flow;

/// A way to build what an operator would put for a node.
trait Replacement<'a> {
    fn build(&self) -> Expr<'a>;

    /// The labels of the arms that exchange their bodies, if that is the change.
    fn swapped_labels(&self) -> Option<[&'a str; 2]> {
        None
    }
}

impl<'a, F: Fn() -> Expr<'a>> Replacement<'a> for F {
    fn build(&self) -> Expr<'a> {
        self()
    }
}

/// A candidate that is not built yet. Most are only counted, and one may copy a whole match.
pub struct Draft<'d, 'a> {
    /// How many come before it.
    pub position: usize,
    pub operator: Operator,
    pub site: &'a Expr<'a>,
    parent: Option<&'a Ancestor<'a>>,
    replacement: &'d dyn Replacement<'a>,
}

impl<'a> Draft<'_, 'a> {
    pub fn build(&self) -> Candidate<'a> {
        let Self { operator, site, parent, .. } = *self;
        Candidate { operator, site, parent, replacement: self.replacement.build() }
    }

    pub fn swapped_labels(&self) -> Option<[&'a str; 2]> {
        self.replacement.swapped_labels()
    }
}

/// Past [`Selection::MAX_CAP`] candidates, an operator makes only this many of a node, so that
/// the walk ends and still comes to every node.
const LATE_CANDIDATES: usize = 16;

type Operate = for<'a> fn(&mut Scope<'_, 'a>, &Site<'a>, Offer<'_, 'a>) -> Flow;

const REPLACE_VAR: (Operator, Operate) = (Operator::ReplaceVar, replace_var::offer);
const REPLACE_CTOR: (Operator, Operate) = (Operator::ReplaceCtor, replace_ctor::offer);
const REPLACE_CALL: (Operator, Operate) = (Operator::ReplaceCall, replace_call::offer);
const SWAP_ARGS: (Operator, Operate) = (Operator::SwapArgs, swap_args::offer);
const SWAP_ARMS: (Operator, Operate) = (Operator::SwapArms, swap_arms::offer);
const REPLACE_REC_ARM: (Operator, Operate) = (Operator::ReplaceRecArm, replace_rec_arm::offer);

/// Hands over the candidates of a definition in order, for as long as they are wanted.
pub fn walk<'a>(
    index: &Index<'a>,
    arena: &'a Arena,
    def: EntryId,
    take: &mut dyn FnMut(Draft<'_, 'a>) -> Flow,
) -> Flow {
    let Some(definition) = index.checked.book().definition(def) else { return Flow::Continue(()) };
    let (node, expected) = (&definition.body, Some(&definition.ty));
    let root = Site { node, parent: None, result: true, expected, head: false };
    Walk { scope: Scope::new(index, arena, def), take, count: 0 }.visit(root)
}

struct Walk<'w, 'a> {
    scope: Scope<'w, 'a>,
    take: &'w mut dyn FnMut(Draft<'_, 'a>) -> Flow,
    count: usize,
}

impl<'a> Walk<'_, 'a> {
    fn visit(&mut self, site: Site<'a>) -> Flow {
        let operators: &[_] = match site.node.kind {
            Kind::Name(_) if site.head => &[REPLACE_VAR],
            Kind::Name(_) => &[REPLACE_VAR, REPLACE_CTOR, REPLACE_CALL],
            Kind::App if !site.head => &[REPLACE_CTOR, REPLACE_CALL, SWAP_ARGS],
            Kind::Zero | Kind::Prim(Prim::Suc) => &[REPLACE_CTOR],
            Kind::Match(_) => &[SWAP_ARMS, REPLACE_REC_ARM],
            _ => &[],
        };
        for &(operator, offer) in operators {
            let (end, mut flow) =
                (Selection::MAX_CAP.max(self.count + LATE_CANDIDATES), Flow::Continue(()));
            let _ = offer(&mut self.scope, &site, &mut |replacement| {
                let (position, Site { node, parent, .. }) = (self.count, site);
                self.count += 1;
                flow = (self.take)(Draft { position, operator, site: node, parent, replacement });
                if self.count == end { Flow::Break(()) } else { flow }
            });
            flow?;
        }
        if site.node.parts.is_empty() { Flow::Continue(()) } else { deep(|| self.enter(site)) }
    }

    fn enter(&mut self, site: Site<'a>) -> Flow {
        let (node, parts) = (site.node, site.node.parts);
        let parent = Some(&*self.scope.arena.alloc(Ancestor { node, parent: site.parent }));
        let plain = |node| Site { node, parent, result: false, expected: None, head: false };
        let tail = |node| Site { node, parent, head: false, ..site };
        match node.kind {
            Kind::Lambda(binder) => {
                let expected =
                    site.expected.and_then(|ty| parameters(ty).next()).map(|pi| pi.codomain);
                let body = Site { expected, head: site.head, ..tail(&parts[1]) };
                self.visit_under([(binder.name, Some(&parts[0]))], body)
            }
            Kind::App => {
                self.visit(Site { head: true, ..plain(&parts[0]) })?;
                parts[1..].iter().try_for_each(|argument| self.visit(plain(argument)))
            }
            Kind::Match(cases) => {
                self.visit(plain(&parts[0]))?;
                cases.arms.iter().zip(&parts[2..]).try_for_each(|(arm, body)| {
                    let expected = Some(goal(self.scope.arena, cases, &parts[1], arm));
                    let types = self.field_types(cases.sort, &parts[0], arm);
                    let fields =
                        arm.fields.iter().enumerate().map(|(at, &name)| (name, types.get(at)));
                    self.visit_under(fields, Site { result: true, expected, ..plain(body) })
                })
            }
            Kind::MatchEmpty(_) => self.visit(plain(&parts[0])),
            Kind::Rewrite(_) => {
                self.visit(plain(&parts[0]))?;
                self.visit(tail(&parts[2]))
            }
            Kind::Let(names) => {
                self.visit(plain(&parts[0]))?;
                self.visit_under(names.map(|name| (name, None)), tail(&parts[1]))
            }
            Kind::Equation => parts[1..].iter().try_for_each(|side| self.visit(plain(side))),
            Kind::Pi(_) | Kind::Product | Kind::Nu(_) | Kind::Prim(Prim::Stream) => {
                Flow::Continue(())
            }
            _ => parts.iter().try_for_each(|operand| self.visit(plain(operand))),
        }
    }

    fn visit_under(
        &mut self,
        binders: impl IntoIterator<Item = (&'a str, Option<&'a Expr<'a>>)>,
        site: Site<'a>,
    ) -> Flow {
        let outside = self.scope.depth();
        binders.into_iter().for_each(|(name, ty)| self.scope.bind(name, ty));
        self.visit(site)?;
        self.scope.unbind_to(outside);
        Flow::Continue(())
    }

    /// The types of an arm's variables, or none if the text does not tell them.
    fn field_types(&self, sort: MatchSort, scrutinee: &Expr<'a>, arm: &Arm<'a>) -> &'a [Expr<'a>] {
        let declared = || {
            let Kind::Name(name) = scrutinee.kind else { return None };
            let ty = self.scope.local(name)?.ty?;
            let (constructor, _) = terms::constructor(self.scope.book(), arm.label)?;
            let types = fit::Fit::of(constructor, ty)?.field_types(self.scope.arena, constructor);
            (types.len() == arm.fields.len()).then_some(types)
        };
        match sort {
            MatchSort::Nat => const { &[keyword(Prim::Nat)] },
            MatchSort::Data if !arm.fields.is_empty() => declared().unwrap_or_default(),
            _ => &[],
        }
    }
}

/// The motive at an arm's pattern.
fn goal<'a>(
    arena: &'a Arena,
    cases: &Match<'a>,
    motive: &'a Expr<'a>,
    arm: &Arm<'a>,
) -> &'a Expr<'a> {
    if !terms::mentions(motive, cases.motive) {
        return motive;
    }
    let fields: Vec<_> = arm.fields.iter().map(|name| Expr::name(name)).collect();
    let pattern = match (cases.sort, Prim::from_keyword(arm.label)) {
        (MatchSort::Nat, None) => Expr::leaf(Kind::Zero),
        (MatchSort::Atom, _) => Expr::literal(arena, Literal::Atom(arm.label)),
        (MatchSort::Nat | MatchSort::Bool | MatchSort::Opt, Some(prim))
            if prim.arity() == fields.len() =>
        {
            operation(arena, prim, &fields)
        }
        _ => Expr::name(arm.label).applied(arena, &fields),
    };
    arena.alloc(terms::substitute(arena, motive, &[(cases.motive, pattern)]))
}
