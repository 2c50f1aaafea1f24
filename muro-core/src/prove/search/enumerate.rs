//! All small terms over some variables and functions, grouped by their values on samples.

use rustc_hash::FxHashMap;

use crate::book::EntryId;
use crate::primitive::Prim;
use crate::prove::theory::{Head, Term, Theory};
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
    values: &'a [Term<'a>],
}

pub struct Enumeration<'a> {
    theory: &'a Theory<'a>,
    operators: Vec<Operator<'a>>,
    variables: Vec<Term<'a>>,
    /// For each sample, the value of each variable.
    samples: Vec<Vec<Term<'a>>>,
    /// The classes by the size of their terms; there are none of size zero.
    levels: Vec<Vec<Class<'a>>>,
    by_values: FxHashMap<(Term<'a>, &'a [Term<'a>]), Term<'a>>,
    /// Each term that fell into an older class: its type, the term, and the term of that class.
    pub equations: Vec<[Term<'a>; 3]>,
}

impl<'a> Enumeration<'a> {
    /// Starts from some terms over the variables, which count as size one.
    pub fn new(
        theory: &'a Theory<'a>,
        operators: Vec<Operator<'a>>,
        (variables, samples): (Vec<Term<'a>>, Vec<Vec<Term<'a>>>),
        leaves: &[(Term<'a>, Term<'a>)],
    ) -> Self {
        let (levels, by_values) = (vec![Vec::new(), Vec::new()], FxHashMap::default());
        let mut terms = Self {
            theory,
            operators,
            variables,
            samples,
            levels,
            by_values,
            equations: Vec::new(),
        };
        for &(leaf, ty) in leaves {
            terms.add(leaf, ty, &terms.values(leaf));
        }
        terms.fill_level();
        terms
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

    /// The smallest term that agrees with this one on every sample.
    pub fn equal_to(&self, term: Term<'a>, ty: Term<'a>) -> Option<Term<'a>> {
        self.class_with(ty, &self.values(term))
    }

    fn class_with(&self, ty: Term<'a>, values: &[Term<'a>]) -> Option<Term<'a>> {
        FxHashMap::<(Term<'a>, &[Term<'a>]), _>::get(&self.by_values, &(ty, values)).copied()
    }

    fn values(&self, term: Term<'a>) -> Vec<Term<'a>> {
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
        for own in smallest..=size.saturating_sub(later.len()) {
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
        let (theory, first) = (self.theory, operator.types.len());
        let mut args = operator.types.clone();
        args.extend(operands.iter().map(|operand| operand.term));
        let term = theory.term(operator.head, &args);
        // A call that unfolds on a constructor is met again as what it unfolds to.
        let has_constructor = operands.iter().any(|operand| operand.term.head.is_constructor());
        if has_constructor && theory.within(STEPS_FOR_ONE_VALUE, || theory.normal(term)) != term {
            return;
        }
        let (hole, mut values) = (theory.hole(), Vec::with_capacity(self.samples.len()));
        for ty in &mut args[..first] {
            *ty = theory.eval(theory.template(*ty, &self.variables), &self.samples[0]);
        }
        for sample in 0..self.samples.len() {
            args[first..].iter_mut().zip(operands).for_each(|(arg, it)| *arg = it.values[sample]);
            values.push(if args.contains(&hole) {
                hole
            } else {
                self.bounded(|| theory.reduce(operator.head, &args))
            });
        }
        if 3 * values.iter().filter(|&&value| value == hole).count() <= values.len() {
            self.add(term, operator.result, &values);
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
    let calls: Vec<_> =
        functions.iter().filter_map(|&entry| call_operator(theory, entry, element)).collect();
    let mut types = Vec::new();
    for &ty in calls.iter().flat_map(|call| call.operands.iter().chain([&call.result])) {
        if !types.contains(&ty) {
            types.push(ty);
        }
    }
    let constructors = types.into_iter().flat_map(|result| {
        theory.variants(result).unwrap_or_default().iter().map(move |variant| {
            let operands = variant.fields.iter().map(|field| field.ty).collect();
            Operator { head: variant.head, types: Vec::new(), operands, result }
        })
    });
    constructors.chain(calls).collect()
}

fn call_operator<'a>(
    theory: &Theory<'a>,
    entry: EntryId,
    element: Term<'a>,
) -> Option<Operator<'a>> {
    theory.checked.book().definition(entry).filter(|definition| definition.mode == Mode::Run)?;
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
