//! What laws are made of: operators, variables, and the small terms over them with their values.

use super::{Word, weight};
use crate::order::OrderBy;
use crate::primitive::Prim;
use crate::prove::search::{Enumeration, Operator, call_operator, operators};
use crate::prove::theory::{Head, Term, Theory, variables};

/// A set of samples or of variables, one bit for each.
pub type Set = u64;
pub const SAMPLES: usize = Set::BITS as usize;

/// The size up to which all terms are enumerated.
const SMALL: usize = 4;
/// How many ways of applying one operator to variables are kept.
const ARRANGEMENTS: usize = 120;
const STEPS_FOR_ONE_TRUTH: u64 = 400;

/// A term with its value on each sample.
#[derive(Clone)]
pub struct Sampled<'a> {
    pub term: Term<'a>,
    pub ty: Term<'a>,
    pub values: Vec<Term<'a>>,
    pub variables: Set,
}

pub struct Vocabulary<'a> {
    pub theory: &'a Theory<'a>,
    words: Vec<Word>,
    /// Constructors, functions, and the `spec` predicates, whose result is `Type`.
    pub operators: Vec<Operator<'a>>,

    terms: Enumeration<'a>,
    /// Each function and constructor applied to distinct variables.
    pub flat: Vec<Sampled<'a>>,
    /// Those, and one term for each small function of the variables. The smallest come first.
    pub small: Vec<Sampled<'a>>,
}

impl<'a> Vocabulary<'a> {
    pub fn new(theory: &'a Theory<'a>, words: &[Word]) -> Option<Self> {
        let (entries, nat) =
            (Vec::from_iter(words.iter().map(|it| it.entry)), theory.keyword(Prim::Nat));
        let mut functions = operators(theory, &entries, nat);
        functions.retain(|it| it.operands.iter().all(|&ty| has_samples(theory, ty)));
        let mut predicates: Vec<_> =
            entries.iter().filter_map(|&entry| call_operator(theory, entry, nat)).collect();
        predicates.retain(|it| it.result.is(Prim::Type) && !it.operands.is_empty());

        let leaves = typed_variables(theory, &functions);
        let mut terms = Enumeration::new(theory, functions.clone(), &leaves, (&[], SAMPLES))
            .filter(|terms| terms.samples.len() == SAMPLES)?;
        theory.within(theory.steps_left() / 2, || (1..SMALL).for_each(|_| terms.grow()));

        let (operators, words) = ([&functions[..], &predicates].concat(), words.to_vec());
        let (flat, small) = (Vec::new(), Vec::new());
        let mut it = Self { theory, words, operators, terms, flat, small };
        for operator in functions.iter().filter(|operator| !operator.operands.is_empty()) {
            let calls = it.on_variables(operator).into_iter();
            let calls = Vec::from_iter(calls.filter_map(|call| it.sampled(call, operator.result)));
            it.flat.extend(calls);
        }
        let classes =
            it.terms.classes().filter(|class| it.flat.iter().all(|it| it.term != class.term));
        let classes =
            classes.map(|class| it.with_values(class.term, class.ty, class.values.to_vec()));
        it.small = it.flat.iter().cloned().chain(classes).collect();
        it.small.order_by(|small| weight(small.term));
        Some(it)
    }

    pub fn word(&self, head: Head<'a>) -> Option<&Word> {
        self.words.iter().find(|word| head == Head::Call(word.entry))
    }

    pub fn is_target(&self, head: Head<'a>) -> bool {
        self.word(head).is_some_and(|word| word.is_target)
    }

    pub fn variables_of(&self, ty: Term<'a>) -> Vec<Term<'a>> {
        let has_type = |it: &Term<'a>| it.variable().is_some_and(|variable| variable.ty == ty);
        self.terms.variables.iter().copied().filter(has_type).collect()
    }

    pub fn variable_set(&self, term: Term<'a>) -> Set {
        let free = variables([term]);
        set_of(&mut self.terms.variables.iter().map(|variable| free.contains(variable)))
    }

    pub fn apply(&self, operator: &Operator<'a>, operands: &[Term<'a>]) -> Term<'a> {
        self.theory.term(operator.head, &[&operator.types, operands].concat())
    }

    /// An operator applied to distinct variables, in every way.
    pub fn on_variables(&self, operator: &Operator<'a>) -> Vec<Term<'a>> {
        let mut lists = vec![Vec::new()];
        for &ty in &operator.operands {
            let (options, mut longer) = (self.variables_of(ty), Vec::new());
            for list in &lists {
                let unused = options.iter().filter(|option| !list.contains(*option));
                longer.extend(unused.map(|&option| [&list[..], &[option]].concat()));
            }
            longer.truncate(ARRANGEMENTS);
            lists = longer;
        }
        lists.iter().map(|operands| self.apply(operator, operands)).collect()
    }

    /// A term with its values, unless too many of them cannot be computed.
    pub fn sampled(&self, term: Term<'a>, ty: Term<'a>) -> Option<Sampled<'a>> {
        let (values, hole) = (self.terms.values(term), self.theory.hole());
        let unknown = values.iter().filter(|&&value| value == hole).count();
        (3 * unknown <= SAMPLES).then(|| self.with_values(term, ty, values))
    }

    fn with_values(&self, term: Term<'a>, ty: Term<'a>, values: Vec<Term<'a>>) -> Sampled<'a> {
        Sampled { term, ty, values, variables: self.variable_set(term) }
    }

    /// Whether a closed proposition holds, if that can be told.
    pub fn truth(&self, template: Term<'a>, values: &[Term<'a>]) -> Option<bool> {
        self.theory.within(STEPS_FOR_ONE_TRUTH, || self.theory.truth(template, values))
    }

    /// The samples on which a proposition is known to hold, or known not to.
    pub fn samples_where(&self, proposition: Term<'a>, holds: bool) -> Set {
        let template = self.theory.template(proposition, &self.terms.variables);
        set_of(
            &mut self
                .terms
                .samples
                .iter()
                .map(|sample| self.truth(template, sample) == Some(holds)),
        )
    }

    /// The constants of a type: its constructors without fields, and the book's own.
    pub fn constants(&self, ty: Term<'a>) -> Vec<Term<'a>> {
        let own = self.operators.iter().filter(|it| it.result == ty && it.operands.is_empty());
        own.map(|operator| self.apply(operator, &[])).collect()
    }

    /// The constructors of a type that has only two values, the one that says yes first.
    pub fn answers(&self, ty: Term<'a>) -> Option<[Term<'a>; 2]> {
        let variants =
            self.theory.variants(ty).filter(|all| all.iter().all(|it| it.fields.is_empty()))?;
        let [first, second] = variants else { return None };
        let [first, second] = [first, second].map(|variant| self.theory.leaf(variant.head));
        let is_reversed = super::names::word(self.theory, second) == "true";
        Some(if is_reversed { [second, first] } else { [first, second] })
    }
}

pub fn set_of(members: &mut dyn Iterator<Item = bool>) -> Set {
    members.zip(0..Set::BITS).fold(0, |set, (is_member, bit)| set | Set::from(is_member) << bit)
}

/// Enough variables of each type that any operator can take distinct ones.
fn typed_variables<'a>(
    theory: &Theory<'a>,
    operators: &[Operator<'a>],
) -> Vec<(Term<'a>, Term<'a>)> {
    let mut leaves: Vec<(Term<'a>, Term<'a>)> = Vec::new();
    for &ty in operators.iter().flat_map(|operator| &operator.operands) {
        let taken = |it: &Operator<'a>| it.operands.iter().filter(|&&other| other == ty).count();
        let most = operators.iter().map(taken).max().unwrap_or(0);
        let count = most.max((most + 1).min(4)).max(if most > 1 { 3 } else { 2 });
        if leaves.iter().all(|&(_, other)| other != ty)
            && leaves.len() + count <= Set::BITS as usize
        {
            leaves.extend(
                (0..count).map(|_| (theory.variable("x", ty, theory.quantity_for(ty)), ty)),
            );
        }
    }
    leaves
}

fn has_samples<'a>(theory: &'a Theory<'a>, ty: Term<'a>) -> bool {
    let variable = theory.variable("x", ty, theory.quantity_for(ty));
    Enumeration::new(theory, Vec::new(), &[(variable, ty)], (&[], 1)).is_some()
}
