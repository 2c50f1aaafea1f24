//! How a law reads: what it costs a reader, and what its variables are called.

use super::vocabulary::Vocabulary;
use super::{Found, inner_call, is_call, operands};
use crate::order::OrderBy;
use crate::primitive::Prim;
use crate::prove::theory::{Head, Statement, Term, subterms, variables};
use crate::syntax::Kind;

const LAW: u32 = 4;
const CALL: u32 = 2;
const CONSTRUCTOR: u32 = 1;
const PREMISE: u32 = 2;
/// For what makes a law about a call of a call a special case.
const PATTERN: u32 = 2;
const CONSTANT: u32 = 5;
const NUMERAL: u32 = 6;
/// For a variable that stands for two things, such as a key and a capacity, and for one that may.
const PUN: u32 = 5;
const RENAMED: u32 = 1;
/// The names for a variable whose own is taken.
const SERIES: [&[&str]; 4] =
    [&["x", "y", "z"], &["xs", "ys", "zs"], &["m", "n", "k"], &["a", "b", "c"]];

/// A place where a variable stands: the call, and that function's name for the parameter.
struct Role<'a> {
    variable: Term<'a>,
    call: Term<'a>,
    name: &'a str,
}

impl<'a> Vocabulary<'a> {
    pub fn cost(&self, Found { subject, law }: &Found<'a>) -> u32 {
        let premises: u32 = law.premises.iter().map(|&it| self.cost_of_premise(it)).sum();
        let puns = self.puns(&[&[*subject], &law.premises[..]].concat());
        let repeats = |side: Term<'a>| {
            let all = operands(side);
            side != *subject && (0..all.len()).any(|at| all[..at].contains(&all[at]))
        };
        let puns = puns + PUN * u32::from(law.claim.equation().is_some_and(|it| repeats(it[2])));
        LAW + self.cost_of_term(law.claim) + premises + cost_of_pattern(*subject) + puns
    }

    pub fn cost_of_subject(&self, subject: Term<'a>) -> u32 {
        self.cost_of_term(subject) + self.puns(&[subject])
    }

    pub fn cost_of_premise(&self, premise: Term<'a>) -> u32 {
        PREMISE + self.cost_of_term(premise)
    }

    fn cost_of_term(&self, term: Term<'a>) -> u32 {
        let parts = term.equation().map_or(operands(term), |_| &term.args[1..]);
        let own = match self.word(term.head) {
            Some(word) if is_call(term) => CALL + word.penalty,
            _ => u32::from(term.head.is_constructor() && !parts.is_empty()) * CONSTRUCTOR,
        };
        own + parts.iter().map(|&part| self.cost_of_term(part)).sum::<u32>()
    }

    /// The names of a constructor's fields, or of a call's parameters that are no types.
    fn parameters(&self, call: Term<'a>) -> Vec<&'a str> {
        if let Head::Constructor(data, at) = call.head {
            let fields = std::iter::successors(
                Some(&self.theory.data(data).constructors[at as usize].ty),
                |pi| pi.parts.get(1),
            );
            return fields
                .map_while(
                    |it| if let Kind::Pi(binder) = it.kind { Some(binder.name) } else { None },
                )
                .collect();
        }
        let Head::Call(entry) = call.head else { return Vec::new() };
        let body = self.theory.checked.book().definition(entry).map(|definition| &definition.body);
        let lambdas = std::iter::successors(body, |lambda| lambda.parts.get(1));
        let names = lambdas.map_while(|it| {
            if let Kind::Lambda(binder) = it.kind { Some(binder.name) } else { None }
        });
        names.skip(call.args.len() - operands(call).len()).collect()
    }

    /// The roles in some terms, inner calls first.
    fn roles(&self, terms: &[Term<'a>]) -> Vec<Role<'a>> {
        let mut roles = Vec::new();
        for call in subterms(terms.iter().copied()) {
            let places = operands(call).iter().zip(self.parameters(call));
            // In `suc n`, the variable takes the role of the whole.
            let places =
                places.map(|(it, name)| (if it.is(Prim::Suc) { &it.args[0] } else { it }, name));
            let variables =
                places.filter(|(it, name)| it.variable().is_some() && !name.starts_with('_'));
            roles.extend(variables.map(|(&variable, name)| Role { variable, call, name }));
        }
        roles
    }

    /// The cost of the variables that fill parameters of different names.
    fn puns(&self, terms: &[Term<'a>]) -> u32 {
        let roles = self.roles(terms);
        let cost = |one: &Role<'a>, other: &Role<'a>| {
            let (names, others) = (self.parameters(one.call), self.parameters(other.call));
            // The names of a function of one or two operands, such as `m` and `n`, mean little.
            if one.variable != other.variable
                || one.name == other.name
                || names.len().max(others.len()) <= 2
            {
                0
            } else if names.contains(&other.name) {
                PUN
            } else {
                u32::from(terms[0].contains(one.call) && terms[0].contains(other.call)) * RENAMED
            }
        };
        let of_variable = |variable| {
            let own = roles.iter().filter(|role| role.variable == variable);
            own.flat_map(|one| roles.iter().map(move |other| cost(one, other))).max().unwrap_or(0)
        };
        variables(terms.iter().copied()).into_iter().map(of_variable).sum()
    }

    /// The closed statement of a law, with its variables named after the parameters that they fill.
    pub fn statement(&self, found: &Found<'a>) -> Statement<'a> {
        let (statement, variables) = self.theory.quantify(&found.law);
        let mut roles = self.roles(&Vec::from_iter(found.law.parts()));
        let is_aside = |call: Term<'a>| self.word(call.head).is_some_and(|word| !word.is_target);
        roles.order_by(|role| (is_aside(role.call), !found.subject.contains(role.call)));
        let binders = self.theory.arena.alloc_slice_copy(statement.binders);
        for (at, variable) in variables.iter().enumerate() {
            let mut own =
                roles.iter().filter(|role| role.variable == *variable).map(|role| role.name);
            let wanted = own.next().unwrap_or(binders[at].name);
            let series = SERIES.iter().filter(|series| series.contains(&wanted)).copied().flatten();
            let mut names = [wanted].into_iter().chain(series.copied());
            binders[at].name = names
                .find(|&name| binders[..at].iter().all(|it| it.name != name))
                .unwrap_or(wanted);
        }
        Statement { binders, ..statement }
    }
}

fn cost_of_pattern(subject: Term) -> u32 {
    let inner = inner_call(subject).map(|(_, inner)| operands(inner));
    let mut all = operands(subject).iter().chain(inner.unwrap_or_default());
    let pattern = all.find(|it| it.variable().is_none() && !is_call(**it));
    match (pattern.map(|it| it.head), inner) {
        (None, _) => 0,
        (Some(Head::Number(_)), Some(_)) => NUMERAL,
        (Some(_), Some(_)) if pattern.is_some_and(|it| !it.has_variables) => CONSTANT,
        (Some(Head::Number(1)), None) | (Some(_), Some(_)) => PATTERN,
        (Some(_), None) => CONSTRUCTOR,
    }
}
