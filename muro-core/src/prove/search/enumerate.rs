//! All small terms over some variables and functions, grouped by their values on samples.

use rustc_hash::FxHashMap;

use crate::book::EntryId;
use crate::primitive::Prim;
use crate::prove::theory::{Conjecture, Head, Statement, Term, Theory};
use crate::syntax::Mode;

const STEPS_FOR_ONE_VALUE: u64 = 400;

/// A function or a constructor, with its type arguments fixed.
#[derive(Clone, PartialEq)]
pub struct Operator<'a> {
    pub head: Head<'a>,
    pub types: Vec<Term<'a>>,
    pub operands: Vec<Term<'a>>,
    pub result: Term<'a>,
}

/// The smallest term with some values. A value that takes too long to compute is the hole.
#[derive(Clone, Copy)]
pub struct Class<'a> {
    pub term: Term<'a>,
    pub ty: Term<'a>,
    pub values: &'a [Term<'a>],
}

pub struct Enumeration<'a> {
    theory: &'a Theory<'a>,
    operators: Vec<Operator<'a>>,
    pub variables: Vec<Term<'a>>,
    /// For each sample, the value of each variable.
    pub samples: Vec<Vec<Term<'a>>>,
    /// The classes by the size of their terms; there are none of size zero.
    levels: Vec<Vec<Class<'a>>>,
    by_values: FxHashMap<(Term<'a>, &'a [Term<'a>]), Term<'a>>,
    /// The values that [`Self::find`] is looking for.
    target: Option<Class<'a>>,
    /// Each term that fell into an older class: its type, the term, and the term of that class.
    pub equations: Vec<[Term<'a>; 3]>,
}

impl<'a> Enumeration<'a> {
    /// Starts from some terms with their types, which count as size one. So many samples are drawn
    /// that meet the premises, and nothing comes of it if too few do.
    pub fn new(
        theory: &'a Theory<'a>,
        operators: Vec<Operator<'a>>,
        leaves: &[(Term<'a>, Term<'a>)],
        (premises, count): (&[Term<'a>], usize),
    ) -> Option<Self> {
        let mentions =
            theory.term(Head::Apply, &leaves.iter().map(|&(leaf, _)| leaf).collect::<Vec<_>>());
        let (statement, variables) =
            theory.quantify(&Conjecture { premises: premises.to_vec(), claim: mentions });
        let samples =
            theory.samples(&Statement { claim: theory.keyword(Prim::Unit), ..statement }, count);
        if 2 * samples.len() < count {
            return None;
        }
        let (levels, by_values) = (vec![Vec::new(), Vec::new()], FxHashMap::default());
        let mut terms = Self {
            theory,
            operators,
            variables,
            samples,
            levels,
            by_values,
            target: None,
            equations: Vec::new(),
        };
        for &(leaf, ty) in leaves {
            terms.add(leaf, ty, &terms.values(leaf));
        }
        terms.fill_level();
        Some(terms)
    }

    /// The smallest first.
    pub fn classes(&self) -> impl Iterator<Item = &Class<'a>> {
        self.levels.iter().flatten()
    }

    /// The size of the largest terms so far.
    pub fn size(&self) -> usize {
        self.levels.len() - 1
    }

    /// Adds the terms of the next size, for as long as the steps last.
    pub fn grow(&mut self) {
        self.levels.push(Vec::new());
        self.fill_level();
    }

    /// Gives `accept` the terms up to a size that agree with one on every sample, smallest first.
    ///
    /// Beyond the sizes that are kept, it only puts operators on kept terms, and drops each
    /// result at its first wrong value.
    pub fn find<T>(
        &mut self,
        (term, ty): (Term<'a>, Term<'a>),
        size: usize,
        accept: &dyn Fn(Term<'a>) -> Option<T>,
    ) -> Option<T> {
        const MOST_OFFERED: usize = 12;
        let (values, kept) = (self.values(term), self.equations.len());
        let class = self.class_with(ty, &values);
        let members = self.equations.iter().filter(|it| Some(it[2]) == class).map(|it| it[1]);
        let mut found = class.into_iter().chain(members).take(MOST_OFFERED).find_map(accept);
        self.target = Some(Class { term, ty, values: self.theory.arena.alloc_slice_copy(&values) });
        for size in self.size()..size {
            for operator in self.operators.clone().iter().filter(|it| it.result == ty) {
                if found.is_none() {
                    self.combine(operator, &mut Vec::new(), size);
                    found = self
                        .equations
                        .drain(kept..)
                        .take(MOST_OFFERED)
                        .find_map(|[_, other, _]| accept(other));
                }
            }
        }
        self.target = None;
        found
    }

    fn class_with(&self, ty: Term<'a>, values: &[Term<'a>]) -> Option<Term<'a>> {
        FxHashMap::<(Term<'a>, &[Term<'a>]), _>::get(&self.by_values, &(ty, values)).copied()
    }

    pub fn values(&self, term: Term<'a>) -> Vec<Term<'a>> {
        let template = self.theory.template(term, &self.variables);
        self.samples
            .iter()
            .map(|sample| self.bounded(|| self.theory.eval(template, sample)))
            .collect()
    }

    fn bounded(&self, evaluate: impl FnOnce() -> Term<'a>) -> Term<'a> {
        let theory = self.theory;
        let value = theory
            .within(STEPS_FOR_ONE_VALUE, || Some(evaluate()).filter(|_| !theory.is_exhausted()));
        value
            .filter(|it| !matches!(it.head, Head::Number(200..)) && !it.is_computation())
            .unwrap_or_else(|| theory.hole())
    }

    fn fill_level(&mut self) {
        for operator in self.operators.clone() {
            self.combine(&operator, &mut Vec::new(), self.size() - 1);
        }
    }

    /// Chooses the remaining operands in every way that has this total size.
    fn combine(&mut self, operator: &Operator<'a>, chosen: &mut Vec<Class<'a>>, size: usize) {
        let Some((&ty, later)) = operator.operands[chosen.len()..].split_first() else {
            return if size == 0 {
                self.apply(operator, chosen)
            };
        };
        let smallest = if later.is_empty() { size.max(1) } else { 1 };
        for own in smallest..=size.saturating_sub(later.len()).min(self.size()) {
            for at in 0..self.levels[own].len() {
                if self.levels[own][at].ty == ty && !self.theory.is_exhausted() {
                    chosen.push(self.levels[own][at]);
                    self.combine(operator, chosen, size - own);
                    chosen.pop();
                }
            }
        }
    }

    fn apply(&mut self, operator: &Operator<'a>, operands: &[Class<'a>]) {
        let theory = self.theory;
        let term = || {
            let args =
                operator.types.iter().copied().chain(operands.iter().map(|operand| operand.term));
            let term = theory.term(operator.head, &args.collect::<Vec<_>>());
            // A call that unfolds on a constructor is met again as what it unfolds to.
            let has_constructor = operands.iter().any(|operand| operand.term.head.is_constructor());
            (!has_constructor || theory.within(STEPS_FOR_ONE_VALUE, || theory.normal(term)) == term)
                .then_some(term)
        };
        if self.target.is_none() && term().is_none() {
            return;
        }
        let closed =
            |&ty: &Term<'a>| theory.eval(theory.template(ty, &self.variables), &self.samples[0]);
        let (mut args, hole): (Vec<_>, _) =
            (operator.types.iter().map(closed).collect(), theory.hole());
        let mut values = Vec::with_capacity(self.samples.len());
        for sample in 0..self.samples.len() {
            args.truncate(operator.types.len());
            args.extend(operands.iter().map(|operand| operand.values[sample]));
            let value = if args.contains(&hole) {
                hole
            } else {
                self.bounded(|| theory.reduce(operator.head, &args))
            };
            if self
                .target
                .is_some_and(|it| ![hole, value].contains(&it.values[sample]) && value != hole)
            {
                return;
            }
            values.push(value);
        }
        let unknown = values.iter().filter(|&&value| value == hole).count();
        // Terms that are unknown on all large samples would seem equal to too much.
        let allowed = self.target.map_or(values.len() / 4, |it| {
            1 + it.values.iter().filter(|&&value| value == hole).count()
        });
        match (term().filter(|_| unknown <= allowed), self.target) {
            (Some(term), Some(target)) => self.equations.push([target.ty, term, target.term]),
            (Some(term), None) => self.add(term, operator.result, &values),
            (None, _) => {}
        }
    }

    fn add(&mut self, term: Term<'a>, ty: Term<'a>, values: &[Term<'a>]) {
        if let Some(older) = self.class_with(ty, values) {
            return self.equations.push([ty, term, older]);
        }
        let values = &*self.theory.arena.alloc_slice_copy(values);
        self.by_values.insert((ty, values), term);
        self.levels.last_mut().expect("there is a level").push(Class { term, ty, values });
    }
}

/// The operators for some run definitions, and for the constructors of the types that they use.
/// Every type parameter is set to `element`.
pub fn operators<'a>(
    theory: &Theory<'a>,
    functions: &[EntryId],
    element: Term<'a>,
) -> Vec<Operator<'a>> {
    let runs = functions.iter().filter(|&&it| theory.checked.book().entry(it).mode() == Mode::Run);
    let calls: Vec<_> = runs.filter_map(|&entry| call_operator(theory, entry, element)).collect();
    let mut types = Vec::new();
    for &ty in calls.iter().flat_map(|call| call.operands.iter().chain([&call.result])) {
        if !types.contains(&ty) {
            types.push(ty);
        }
    }
    let functions = types.iter().filter(|ty| matches!(ty.head, Head::Arrow(_)));
    let applications = functions.map(|&ty| Operator {
        head: Head::Apply,
        types: Vec::new(),
        operands: vec![ty, ty.args[0]],
        result: ty.args[1],
    });
    let constructors = types.iter().copied().flat_map(|result| {
        theory.variants(result).unwrap_or_default().iter().map(move |variant| {
            let operands = variant.fields.iter().map(|field| field.ty).collect();
            Operator { head: variant.head, types: Vec::new(), operands, result }
        })
    });
    constructors.chain(calls).chain(applications).collect()
}

/// The operator for a definition whose parameters are types and then values.
pub fn call_operator<'a>(
    theory: &Theory<'a>,
    entry: EntryId,
    element: Term<'a>,
) -> Option<Operator<'a>> {
    let (mut rest, mut types, mut operands) = (theory.signature(entry)?, Vec::new(), Vec::new());
    for _ in 0..theory.arity(entry) {
        let ty = theory.normal(theory.domain(rest)?.ty);
        if ty.is(Prim::Type) && operands.is_empty() {
            types.push(element);
        } else if matches!(rest.head, Head::Arrow(_)) && !theory.is_proposition(ty) {
            operands.push(ty);
        } else {
            return None;
        }
        rest = theory.codomain(rest, element)?;
    }
    Some(Operator { head: Head::Call(entry), types, operands, result: theory.normal(rest) })
}
