//! Copying a guide that is plain data. Most inputs are replayed many times, and most of their
//! types need no computing, so this spares the builder its walk through them.

use super::Style;
use super::builder::{Builder, Built};
use super::constants::is_closed;
use super::token::{Token, first, terms};
use crate::kernel::machine::Machine;
use crate::kernel::term::{Form, Term};
use crate::primitive::{Prim, Width};
use crate::stack::deep;

/// What the builder would spend on a token.
const STEPS_PER_TOKEN: usize = 5;

impl<'a> Builder<'a, '_> {
    /// The next value of the guide, if it is whole and has this type as it is written.
    pub(super) fn plain_value(&mut self, ty: &'a Term<'a>) -> Built<Option<Term<'a>>> {
        let (value, machine) = (first(self.guide.0), &mut self.typer.machine);
        let is_replay = self.style == Style::Simplest && !self.in_recipe;
        if !is_replay || after_value(machine, ty, Scope::default(), value).is_none() {
            return Ok(None);
        }
        let Some(&[term]) = terms(machine.arena, value).as_deref() else { return Ok(None) };
        let octets: usize = value.iter().filter_map(Token::text).map(<[u8]>::len).sum();
        machine.spend(STEPS_PER_TOKEN * value.len() + octets / 32)?;
        self.made.arguments.extend_from_slice(value);
        (self.guide.0, self.partial) = (&self.guide.0[value.len()..], true);
        Ok(Some(term))
    }
}

/// The variables of a field's type: its data type's parameters, and then so many earlier fields.
#[derive(Clone, Copy, Default)]
struct Scope<'a> {
    parameters: &'a [&'a Term<'a>],
    fields: u32,
}

impl<'a> Scope<'a> {
    fn parameter(self, index: u32) -> Option<&'a Term<'a>> {
        self.parameters.iter().nth_back(index.checked_sub(self.fields)? as usize).copied()
    }
}

/// The tokens that follow a value of a type, if they begin with one.
fn after_value<'a, 't>(
    machine: &Machine<'a>,
    ty: &'a Term<'a>,
    scope: Scope<'a>,
    tokens: &'t [Token],
) -> Option<&'t [Token]> {
    let ((head, arguments), (token, mut rest)) = (ty.spine(), tokens.split_first()?);
    let after = |ty, scope, tokens| after_value(machine, ty, scope, tokens);
    match (head.form, token) {
        (Form::Local(index), _) if arguments.is_empty() => {
            after(scope.parameter(index)?, Scope::default(), tokens)
        }
        (Form::Prim(Prim::Nat), Token::Number(None, _))
        | (Form::Prim(Prim::Slice), Token::Text(Prim::Bytes, _)) => Some(rest),
        (Form::Prim(prim), &Token::Number(Some(width), bits)) => {
            (Width::of(prim) == Some(width) && width.wrap(bits) == bits).then_some(rest)
        }
        (Form::Prim(prim), Token::Text(own, _)) => (prim == *own).then_some(rest),
        (Form::Product, Token::Node(Form::Pair, 2)) => {
            deep(|| head.parts.iter().try_fold(rest, |rest, half| after(half, scope, rest)))
        }
        (Form::Data(id), &Token::Node(Form::Constructor(at, of), count)) if id == of => {
            let data = machine.program.data(id);
            let constructor = &data.constructors[usize::from(at)];
            if !data.indices.is_empty() || constructor.fields != count as usize {
                return None;
            }
            let parameters = machine.arena.alloc_slice_fill_copy(arguments.len(), ty);
            for (parameter, argument) in parameters.iter_mut().zip(arguments) {
                *parameter = match argument.form {
                    Form::Local(index) => scope.parameter(index)?,
                    _ => Some(argument).filter(|it| is_closed(it))?,
                };
            }
            let (parameters, mut pi) = (&*parameters, constructor.ty);
            for fields in 0..count {
                let (field, scope) = (pi.domain(), Scope { parameters, fields });
                rest = match rest.first()? {
                    Token::Node(_, 1..) => deep(|| after(field, scope, rest)),
                    _ => after(field, scope, rest),
                }?;
                pi = pi.codomain();
            }
            Some(rest)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use crate::book::Embedded;
    use crate::generate::{Generator, Size};
    use crate::kernel::Fuel;
    use crate::{Arena, open};

    const BOOK: &str = "
        data Row (A : Type) : Type where
          end : Row A
          cell : A → Row A → Row A
        data Tag : Type where
          tag : U8 → Slice → Row (Nat × U32) → Tag
          nest : Tag → Tag → Tag
        def Tags : spec Type := Row Tag
        def Count : spec Type := Nat
        def plain : run Row Tag → Nat → Nat := λ (_ : Row Tag) → λ (n : Nat) → n
        def hidden : run Tags → Count → Nat := λ (_ : Tags) → λ (n : Count) → n";

    /// An alias is not looked into, so the builder walks through `hidden`'s types.
    #[test]
    fn a_copy_is_what_the_builder_makes_also_of_a_guide_that_does_not_fit() {
        let (arena, files) = (Arena::new(), [("book.muro", BOOK.as_bytes())]);
        let checked = open(&arena, &Embedded::new(&files), "book.muro", Fuel::default());
        let checked = checked.unwrap_or_else(|errors| panic!("{}", errors[0]));
        let generator = Generator::new(&checked);
        let ids = ["plain", "hidden"].map(|name| checked.book().global(name).unwrap().entry());
        let inputs = ids.map(|id| generator.inputs(ids[0], checked.program.item(id).ty));
        let (all, mut random) = (inputs[0].random(&arena, 200, 0, Size::Small), Rng::with_seed(0));
        assert_eq!(all.len(), 200);
        for pair in all.windows(2) {
            let edited = generator.editor(ids[0]).edit(&pair[0].input, &pair[1].input, &mut random);
            for guide in [&pair[0].input, &edited] {
                let [copied, built] =
                    inputs.map(|it| it.instance(&arena, guide).map(|it| it.input));
                assert_eq!(copied, built);
            }
        }
    }
}
