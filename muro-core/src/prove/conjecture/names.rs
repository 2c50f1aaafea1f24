//! Names that say what a law means, such as `sort-idempotent` and `reverse-keeps-length`.

use super::{Found, inner_call, is_call, operands};
use crate::prove::theory::{Head, Statement, Term, Theory, subterms};
use crate::prove::write::{head_word, known_shape};

pub fn of<'a>(theory: &Theory<'a>, found: &Found<'a>, statement: &Statement<'a>) -> String {
    if let Some((function, shape)) = inner_call(found.subject).and(known_shape(theory, statement)) {
        return format!("{function}-{}", shape.suffix());
    }
    let (subject, claim) = (found.subject, found.law.claim);
    let premise = found.law.premises.first().map(|&premise| sides(premise));
    let (left, right) = sides(claim);
    if let (Some((test, outcome)), Some((_, inner))) = (premise, inner_call(left))
        && (test.head, outcome) == (left.head, right)
    {
        return format!("{}-keeps-{}", word(theory, inner), word(theory, left));
    }
    let name = match right {
        _ if left != subject => bound(theory, subject, left),
        Some(right) => equation(theory, subject, right),
        None => match inner_call(subject) {
            Some((_, inner)) if word(theory, subject) == "Le" => bound(theory, inner, subject),
            _ => plain(theory, subject),
        },
    };
    match premise.map(|(test, outcome)| (word(theory, test), outcome.map(|it| word(theory, it)))) {
        None => name,
        Some((test, None | Some("true" | "wtrue"))) => format!("{name}-if-{test}"),
        Some((test, Some("false" | "wfalse"))) => format!("{name}-unless-{test}"),
        Some((test, Some(outcome))) => format!("{name}-if-{test}-{outcome}"),
    }
}

pub fn word<'a>(theory: &Theory<'a>, term: Term<'a>) -> &'a str {
    head_word(theory, term).unwrap_or("value")
}

/// The sides of an equation, or else the proposition alone.
fn sides<'a>(proposition: Term<'a>) -> (Term<'a>, Option<Term<'a>>) {
    proposition.equation().map_or((proposition, None), |[_, left, right]| (left, Some(right)))
}

fn bound<'a>(theory: &Theory<'a>, subject: Term<'a>, relation: Term<'a>) -> String {
    let side = if operands(relation)[0] == subject { "upper" } else { "lower" };
    format!("{}-{side}-bound", plain(theory, subject))
}

fn equation<'a>(theory: &Theory<'a>, subject: Term<'a>, right: Term<'a>) -> String {
    let outer = word(theory, subject);
    let Some((at, call)) = inner_call(subject) else {
        let is_reordering = right.head == subject.head
            && operands(subject).iter().all(|it| operands(right).contains(it));
        return match operands(subject) {
            _ if is_reordering => format!("{outer}-comm"),
            [first, second] if first == second && *first == right => format!("{outer}-idempotent"),
            all if all.contains(&right) && all.iter().all(|it| it.variable().is_some()) => {
                format!("{}-identity", plain(theory, subject))
            }
            _ if is_call(right) => format!("{}-is-{}", plain(theory, subject), word(theory, right)),
            _ => plain(theory, subject),
        };
    };
    let (inner, is_twice) = (word(theory, call), call.head == subject.head);
    let others =
        |term: Term<'a>| Vec::from_iter(operands(term).iter().enumerate().filter(|it| it.0 != at));
    let calls = |head: Head<'a>| subterms([right]).iter().filter(|it| it.head == head).count();
    let is_nested = inner_call(right).is_some();
    let is_special = operands(subject)
        .iter()
        .chain(operands(call))
        .any(|&it| it != call && it.variable().is_none());
    if inner_call(call).is_some() && right.variable().is_some() {
        format!("{outer}-cycles")
    } else if is_special {
        plain(theory, subject)
    } else if is_twice && right == call && others(call) == others(subject) {
        format!("{outer}-idempotent")
    } else if is_twice && right.variable().is_some() && operands(call) == [right] {
        format!("{outer}-involutive")
    } else if right == call && !is_twice {
        format!("{outer}-noop-after-{inner}")
    } else if is_twice {
        let is_swap = is_nested && right.head == call.head && calls(call.head) == 2;
        format!("{outer}-{}", if is_swap { "commutes" } else { "twice" })
    } else if operands(call).contains(&right) && !operands(subject).contains(&right) {
        format!("{outer}-undoes-{inner}")
    } else if right.head.is_constructor() && operands(call).iter().all(|&it| right.contains(it)) {
        format!("{inner}-{outer}-round-trip")
    } else if right.head == subject.head && !is_nested && others(right) == others(subject) {
        let is_observer = theory.type_of(subject) != theory.type_of(call);
        if is_observer {
            format!("{inner}-keeps-{outer}")
        } else {
            format!("{outer}-absorbs-{inner}")
        }
    } else if calls(subject.head) == 2
        && operands(right).iter().filter(|&&it| is_call(it)).count() == 2
    {
        format!("{outer}-distributes-over-{inner}")
    } else if right.head == call.head && calls(subject.head) == 1 {
        format!("{outer}-commutes-with-{inner}")
    } else {
        plain(theory, subject)
    }
}

/// The functions and the pattern of a subject, from the outside in.
fn plain<'a>(theory: &Theory<'a>, subject: Term<'a>) -> String {
    let own = operands(subject);
    let mut name = word(theory, subject).to_owned();
    for (at, &operand) in own.iter().enumerate() {
        if is_call(operand) {
            name += &format!("-of-{}", plain(theory, operand));
        } else if operand.variable().is_none() {
            name += &format!("-{}", word(theory, operand));
        } else if own[..at].contains(&operand) {
            name += "-self";
        }
    }
    name
}
