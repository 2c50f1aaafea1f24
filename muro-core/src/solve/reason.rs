//! Putting into words why the solver found a mutant to be the same function.

use crate::Arena;
use crate::kernel::term::{Form, Term};
use crate::primitive::Prim;
use crate::syntax::Expr;

/// A longer reason gives way to one that quotes less.
const LONGEST: usize = 80;

/// The reason for two terms that are equal in their place: the change itself, or a term around it.
pub(super) fn reason<'a>(old: &'a Term<'a>, new: &'a Term<'a>, is_the_change: bool) -> String {
    let [old_text, new_text] = [old, new].map(quoted);
    let always = |term: &Option<String>, unquoted, constant: &Option<String>| {
        let constant = constant.as_ref()?;
        let about = |term: &str| short(format!("{term} is always {constant} here"));
        term.as_deref().and_then(about).or_else(|| about(unquoted))
    };
    let reason = match (is_constant(old), is_constant(new)) {
        (false, true) => always(&old_text, "the old term", &new_text),
        (true, false) => always(&new_text, "the new term", &old_text),
        _ => {
            old_text.zip(new_text).and_then(|(old, new)| short(format!("{old} equals {new} here")))
        }
    };
    reason.unwrap_or_else(|| {
        if is_the_change {
            "the old and the new term are always equal here".into()
        } else {
            "the change never alters the value of the term around it".into()
        }
    })
}

fn short(reason: String) -> Option<String> {
    (reason.chars().count() <= LONGEST).then_some(reason)
}

fn is_constant(term: &Term) -> bool {
    use Prim::{ToI64, ToU8, ToU32, ToU64, Tt, WFalse, WNone, WTrue};
    match term.form {
        Form::Literal | Form::Constructor(..) | Form::Prim(Tt | WTrue | WFalse | WNone) => true,
        Form::Prim(ToU8 | ToU32 | ToU64 | ToI64) => term.parts[0].form == Form::Literal,
        _ => false,
    }
}

/// The term in backticks, unless it has too many nodes for any reason.
fn quoted<'a>(term: &'a Term<'a>) -> Option<String> {
    let mut nodes = 0;
    let is_large = term.any(&mut |_, _| {
        nodes += 1;
        nodes > LONGEST
    });
    (!is_large).then(|| format!("`{:#}`", written(&Arena::new(), term)))
}

/// The source of a term above the change still has the old parts, so each node is made anew.
fn written<'a>(arena: &'a Arena, term: &Term<'a>) -> Expr<'a> {
    let parts: Vec<_> = term.parts.iter().map(|part| written(arena, part)).collect();
    Expr::node(arena, term.source.kind, &parts)
}
