//! Short ways to make common terms, and to open and close binders.

use super::{Head, Term, Theory};
use crate::kernel::Quantity;
use crate::primitive::Prim;

impl<'a> Theory<'a> {
    pub fn leaf(&self, head: Head<'a>) -> Term<'a> {
        self.term(head, &[])
    }

    pub fn keyword(&self, prim: Prim) -> Term<'a> {
        self.leaf(Head::Prim(prim))
    }

    pub fn param(&self, position: usize) -> Term<'a> {
        self.leaf(Head::Param(position as u32))
    }

    pub fn hole(&self) -> Term<'a> {
        self.leaf(Head::Hole)
    }

    /// Puts a term in the hole of a motive.
    pub fn fill(&self, motive: Term<'a>, term: Term<'a>) -> Term<'a> {
        self.replace(motive, self.hole(), term)
    }

    pub fn equation(&self, ty: Term<'a>, left: Term<'a>, right: Term<'a>) -> Term<'a> {
        self.term(Head::Equation, &[ty, left, right])
    }

    pub fn arrow(&self, domain: Term<'a>, codomain: Term<'a>) -> Term<'a> {
        self.term(Head::Arrow(Quantity::Affine), &[domain, codomain])
    }

    /// A function with more arguments, as one spine. Nothing is computed.
    pub fn applied(&self, function: Term<'a>, args: &[Term<'a>]) -> Term<'a> {
        let has_room = |entry| function.args.len() + args.len() <= self.arity(entry);
        let extended = || self.term(function.head, &[function.args, args].concat());
        match function.head {
            _ if args.is_empty() => function,
            Head::Apply | Head::Data(_) | Head::Constructor(..) | Head::Lemma(_) => extended(),
            Head::Call(entry) if has_room(entry) => extended(),
            Head::Call(entry) if function.args.len() < self.arity(entry) => {
                let (own, rest) = args.split_at(self.arity(entry) - function.args.len());
                self.applied(self.applied(function, own), rest)
            }
            _ => self.term(Head::Apply, &[&[function], args].concat()),
        }
    }

    /// A λ that binds this variable, in the open form that proofs have.
    pub fn lambda(&self, variable: Term<'a>, body: Term<'a>) -> Term<'a> {
        let bound = variable.variable().expect("a λ binds a variable");
        self.term(Head::Lambda(bound.quantity), &[variable, bound.ty, body])
    }

    /// A match in the open form that proofs have, from the pattern and the body of each arm.
    pub fn cases(&self, scrutinee: Term<'a>, motive: Term<'a>, arms: &[[Term<'a>; 2]]) -> Term<'a> {
        self.term(Head::Match, &[&[scrutinee, motive], arms.as_flattened()].concat())
    }

    /// Makes a closure of an open λ, Π or match, in whose parts all binders are closures already.
    pub fn close(&self, open: Term<'a>) -> Term<'a> {
        let is_match = open.head == Head::Match;
        let mut parts = open.args.to_vec();
        let mut params = Vec::new();
        if is_match {
            // A variable of its own keeps the scrutinee apart from its occurrences in the arms.
            parts[0] = self.variable("_", self.hole(), Quantity::Affine);
        }
        let groups = bound_groups(open);
        let mut seen = super::subterms(parts.iter().copied().filter(|part| part.has_variables));
        seen.retain(|part| part.variable().is_some());
        params.extend(seen.iter().filter(|it| !groups.iter().any(|group| group.contains(it))));
        let mut args = params.clone();
        for (at, part) in parts.iter_mut().enumerate() {
            let group = if is_match { (at / 2).checked_sub(1) } else { Some(0) };
            params.extend(group.map_or(&[][..], |group| groups[group]));
            *part = self.template(*part, &params);
            params.truncate(args.len());
        }
        let template = self.term(open.head, &parts);
        let names = groups.concat().into_iter().filter_map(|it| Some(it.variable()?.name));
        self.binder_names.borrow_mut().entry(template).or_insert_with(|| names.collect());
        if is_match {
            args[0] = open.args[0];
        }
        self.term(Head::Closure(template), &args)
    }

    /// The open form of a closure, with new variables.
    pub fn open(&self, template: Term<'a>, captured: &[Term<'a>]) -> Term<'a> {
        let names = self.binder_names.borrow().get(&template).cloned().unwrap_or_default();
        let mut names = names.into_iter();
        let mut fresh = |ty, quantity| self.variable(names.next().unwrap_or("x"), ty, quantity);
        let under = |part, bound: &[Term<'a>]| self.instantiate(part, &[captured, bound].concat());
        if let Head::Lambda(quantity) | Head::Pi(quantity) = template.head {
            let domain = under(template.args[1], &[]);
            let variable = fresh(domain, quantity);
            return self
                .term(template.head, &[variable, domain, under(template.args[2], &[variable])]);
        }
        let variants = self.variants_of(captured[0]).unwrap_or_default();
        let mut arms = Vec::new();
        for (position, arm) in template.args[2..].chunks(2).enumerate() {
            let field = |at: usize| match variants.get(position).and_then(|it| it.fields.get(at)) {
                Some(field) => fresh(field.ty, field.quantity),
                None => fresh(self.hole(), Quantity::Reusable),
            };
            let fields: Vec<_> = (0..arm[0].args.len()).map(field).collect();
            arms.push([under(arm[0], &fields), under(arm[1], &fields)]);
        }
        self.cases(captured[0], under(template.args[1], &[]), &arms)
    }
}

/// The variables that an open form binds: those of each arm, or the one of a λ or Π.
fn bound_groups<'a>(open: Term<'a>) -> Vec<&'a [Term<'a>]> {
    match open.head {
        Head::Match => open.args[2..].chunks(2).map(|arm| arm[0].args).collect(),
        _ => vec![&open.args[..1]],
    }
}
