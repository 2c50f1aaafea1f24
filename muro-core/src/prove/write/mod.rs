//! Theorems as Muro entries.

mod expr;
mod layout;
mod names;

pub use self::expr::Writer;
pub use self::names::{Names, head_word, known_shape};
use super::outcome::{Entry, Proof};
use super::search::Theorem;
use super::theory::{Head, Theory, subterms};
use crate::stack::deep;
use crate::syntax::Expr;

/// Writes the lemma with this index as a proof of a written type, after the lemmas that it uses.
pub fn proof<'a>(
    theory: &'a Theory<'a>,
    names: &mut Names<'a>,
    theorems: &[Option<Theorem<'a>>],
    (root, ty): (u32, &Expr),
) -> Proof {
    let mut order = Vec::new();
    add_in_order(theorems, root, &mut order);
    order.iter().for_each(|(index, theorem)| names.describe(*index, &theorem.statement));
    let (mut writer, mut entries, mut body) =
        (Writer::new(theory, names), Vec::new(), String::new());
    for (index, theorem) in order {
        let name = names.of_lemma(index);
        let heading = if index == root {
            layout::heading(name, ty)
        } else {
            layout::heading(name, &writer.statement(&theorem.statement))
        };
        body = layout::indented(&writer.proof(theorem.proof));
        entries.push(Entry { name: name.into(), text: format!("{heading}\n{body}") });
    }
    if writer.needs_identity && !names.has_identity {
        let comment = "-- Arguments of evidence do not count as uses, so this lets a proof use a variable again.";
        entries.insert(
            0,
            Entry {
                name: names.identity.into(),
                text: format!("{comment}\n{}", identity(names.identity)),
            },
        );
    }
    let theorem = entries.pop().expect("the root is a theorem");
    Proof { lemmas: entries, theorem, body }
}

/// Adds a theorem after all those that it calls.
fn add_in_order<'t, 'a>(
    theorems: &'t [Option<Theorem<'a>>],
    index: u32,
    order: &mut Vec<(u32, &'t Theorem<'a>)>,
) {
    let Some(theorem) = &theorems[index as usize] else { return };
    if order.iter().any(|&(known, _)| known == index) {
        return;
    }
    for part in subterms([theorem.proof]) {
        match part.head {
            Head::Lemma(used) if used != index => deep(|| add_in_order(theorems, used, order)),
            _ => {}
        }
    }
    order.push((index, theorem));
}

fn identity(name: &str) -> String {
    format!(
        "def {name} : evidence Π (-A : Type) → Π (x : A) → A :=\n  λ (-A : Type) → λ (x : A) → x"
    )
}

/// The first of `name`, `name1`, `name2` and so on that is free.
fn numbered(name: &str, is_free: &dyn Fn(&str) -> bool) -> String {
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let mut candidates =
        std::iter::once(name.to_owned()).chain((1..).map(|number| format!("{stem}{number}")));
    candidates.find(|name| is_free(name)).expect("only so many names are taken")
}
