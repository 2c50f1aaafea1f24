//! The terms that laws are about: a call or a call of a call, on variables and at most one pattern.

use super::vocabulary::Vocabulary;
use super::{inner_call, is_call, operands};
use crate::book::Origin;
use crate::order::OrderBy;
use crate::primitive::Prim;
use crate::prove::search::Operator;
use crate::prove::theory::{Head, Term, variables};

/// How many subjects one call, or one call of a call, may give.
const MOST_FILLINGS: usize = 160;

pub struct Subject<'a> {
    pub term: Term<'a>,
    pub ty: Term<'a>,
    /// Whether it has a constant or a constructor in place of a variable.
    pub has_pattern: bool,
    /// How many of its variables are repetitions.
    pub repeats: usize,
}

/// A call, perhaps with another as one operand, while its other operands are chosen.
struct Frame<'f, 'a> {
    outer: &'f Operator<'a>,
    inner: Option<(usize, &'f Operator<'a>)>,
    /// The types to fill: the inner call's, then the outer one's.
    slots: Vec<Term<'a>>,
    chosen: Vec<Term<'a>>,
    found: Vec<Subject<'a>>,
}

impl<'a> Vocabulary<'a> {
    /// All subjects, up to the names of variables. Each comes before those that are its instances.
    pub fn subjects(&self) -> Vec<Subject<'a>> {
        let is_function =
            |it: &&Operator| matches!(it.head, Head::Call(_)) && !it.operands.is_empty();
        let (calls, mut all) =
            (Vec::from_iter(self.operators.iter().filter(is_function)), Vec::new());
        // Also those that are no targets, since their laws tell which larger subjects are needless.
        calls.iter().for_each(|outer| all.extend(self.fillings(outer, None)));
        for outer in calls.iter().filter(|outer| self.may_observe(outer)) {
            for inner in &calls {
                let is_wanted = self.is_target(outer.head) || self.is_target(inner.head);
                for at in (0..outer.operands.len()).filter(|&at| outer.operands[at] == inner.result)
                {
                    all.extend(
                        is_wanted
                            .then(|| self.fillings(outer, Some((at, inner))))
                            .into_iter()
                            .flatten(),
                    );
                }
            }
        }
        calls.iter().for_each(|step| all.extend(self.iterations(step)));
        all.order_by(|subject| {
            let is_nested = inner_call(subject.term).is_some();
            (is_nested, subject.has_pattern, subject.repeats, self.cost_of_subject(subject.term))
        });
        all
    }

    /// Three and four steps of a function from a finite type to itself, which may come full circle.
    fn iterations(&self, step: &Operator<'a>) -> Vec<Subject<'a>> {
        let ty = step.result;
        let may_cycle =
            self.is_target(step.head) && step.operands == [ty] && !self.theory.is_recursive(ty);
        let start = self.unused(ty, &[]).filter(|_| may_cycle);
        let terms = std::iter::successors(start, |&term| Some(self.apply(step, &[term])));
        terms
            .take(5)
            .skip(3)
            .map(|term| Subject { term, ty, has_pattern: false, repeats: 0 })
            .collect()
    }

    /// Whether a law could begin with an operator. None begins with `plus` or `not`.
    fn may_observe(&self, operator: &Operator<'a>) -> bool {
        let (theory, book) = (self.theory, self.theory.checked.book());
        let is_own = |entry| book.file_of(entry).origin == Origin::User;
        matches!(operator.head, Head::Call(entry) if is_own(entry))
            || operator.result.is(Prim::Type)
            || operator.operands.iter().any(|&ty| !ty.is(Prim::Nat) && theory.is_recursive(ty))
    }

    fn fillings(
        &self,
        outer: &Operator<'a>,
        inner: Option<(usize, &Operator<'a>)>,
    ) -> Vec<Subject<'a>> {
        let mut slots = outer.operands.clone();
        if let Some((at, inner)) = inner {
            slots.remove(at);
            slots.splice(..0, inner.operands.iter().copied());
        }
        let mut frame = Frame { outer, inner, slots, chosen: Vec::new(), found: Vec::new() };
        self.fill(&mut frame, false, 0);
        self.fill(&mut frame, true, 0);
        frame.found
    }

    /// Fills the remaining slots with variables, and one of them with a pattern if that is owed.
    fn fill(&self, frame: &mut Frame<'_, 'a>, owes_pattern: bool, repeats: usize) {
        self.theory.spend(4);
        if frame.found.len() >= MOST_FILLINGS || self.theory.is_exhausted() {
            return;
        }
        let at = frame.chosen.len();
        let Some(&ty) = frame.slots.get(at) else {
            let subject = (!owes_pattern).then(|| self.subject(frame, repeats));
            return frame.found.extend(subject.flatten());
        };
        let used = variables(frame.chosen.iter().copied());
        let mut options =
            Vec::from_iter(self.unused(ty, &used).map(|it| (it, owes_pattern, repeats)));
        // Within a call of a call, only the two calls share variables.
        let shared = frame.inner.map_or(at, |(_, inner)| inner.operands.len());
        if at >= shared && (frame.inner.is_some() || repeats == 0) {
            let again = frame.chosen[..shared].iter().copied().filter(|it| {
                it.variable().is_some_and(|it| it.ty == ty) && !frame.chosen[shared..].contains(it)
            });
            options.extend(again.map(|it| (it, owes_pattern, repeats + 1)));
        }
        if owes_pattern {
            options.extend(self.patterns(ty, &used).into_iter().map(|it| (it, false, repeats)));
        }
        for (operand, owes_pattern, repeats) in options {
            frame.chosen.push(operand);
            self.fill(frame, owes_pattern, repeats);
            frame.chosen.pop();
        }
    }

    fn unused(&self, ty: Term<'a>, used: &[Term<'a>]) -> Option<Term<'a>> {
        self.variables_of(ty).into_iter().find(|variable| !used.contains(variable))
    }

    /// The constants of a type, and its constructors on new variables.
    fn patterns(&self, ty: Term<'a>, used: &[Term<'a>]) -> Vec<Term<'a>> {
        let mut patterns = self.constants(ty);
        patterns.extend(ty.is(Prim::Nat).then(|| self.theory.leaf(Head::Number(1))));
        for variant in self.theory.variants(ty).unwrap_or_default() {
            let mut all = used.to_vec();
            let mut field = |ty| self.unused(ty, &all).inspect(|&variable| all.push(variable));
            let fields: Option<Vec<_>> = variant.fields.iter().map(|it| field(it.ty)).collect();
            let fields = fields.filter(|fields| !fields.is_empty());
            patterns.extend(fields.map(|fields| self.theory.term(variant.head, &fields)));
        }
        patterns
    }

    fn subject(&self, frame: &Frame<'_, 'a>, repeats: usize) -> Option<Subject<'a>> {
        let mut own = frame.chosen.clone();
        if let Some((at, inner)) = frame.inner {
            let call = self.apply(inner, &Vec::from_iter(own.drain(..inner.operands.len())));
            own.insert(at, call);
        }
        let term = self.apply(frame.outer, &own);
        let has_pattern = frame.chosen.iter().any(|operand| operand.variable().is_none());
        let calls = [Some(term), inner_call(term).map(|it| it.1)];
        let is_idle =
            !term.has_variables || calls.into_iter().flatten().any(|it| self.takes_an_arm(it));
        (!is_idle).then_some(Subject { term, ty: frame.outer.result, has_pattern, repeats })
    }

    /// Whether a call only picks an arm of its definition. Its laws are then those of that arm.
    fn takes_an_arm(&self, call: Term<'a>) -> bool {
        let (theory, Head::Call(entry)) = (self.theory, call.head) else { return false };
        let is_pattern = |it: &Term<'a>| it.variable().is_none() && !is_call(*it);
        let matches =
            theory.body(entry).is_some_and(|it| theory.stuck_match(it.template).is_some());
        matches && operands(call).iter().any(is_pattern) && theory.normal(call).head != call.head
            || !call.has_variables
    }
}
