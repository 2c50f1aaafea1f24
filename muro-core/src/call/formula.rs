//! Muro text, checked once and evaluated many times.

use super::shape::{Shape, Slot, slots, visible};
use super::variables::{closed, expected_types, free_names, plain_data};
use super::{Caller, TextError};
use crate::Arena;
use crate::kernel::machine::{Thunk, Value};
use crate::kernel::term::UNNAMED;
use crate::kernel::typing::Typer;
use crate::syntax::{Binder, Expr, Kind, Mode, parse_term};

/// A well-typed term that waits for plain values: those of its variables, or its arguments.
#[derive(Clone, Debug)]
pub struct Formula {
    pub(super) text: String,
    /// The variables, and then the parameters.
    pub(super) inputs: Vec<Slot>,
    pub(super) variable_count: usize,
    pub(super) result: Shape,
    result_type: Option<String>,
}

/// What the free names of a text stand for, beyond the book's own.
#[derive(Clone, Copy)]
pub struct Names<'n> {
    /// Whether a name is a variable even if the book has it too. Any name that the book lacks is.
    pub is_variable: &'n dyn Fn(&str) -> bool,
    /// The declared type of a variable. Without one, it has the type that its place demands.
    pub declared: &'n dyn Fn(&str) -> Option<String>,
}

impl Formula {
    /// The text, as it was given.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The names of the values that it takes, in order.
    pub fn inputs(&self) -> impl Iterator<Item = &str> {
        visible(&self.inputs).map(|(name, _)| name)
    }

    /// The type of its result as Muro text, unless that depends on an input.
    pub fn result_type(&self) -> Option<&str> {
        self.result_type.as_deref()
    }
}

impl Caller<'_> {
    /// Checks that a text is a type.
    pub fn check_type(&self, text: &str) -> Result<(), TextError> {
        let arena = Arena::new();
        let ty = self.resolve(&arena, &[], parse_term(&arena, text)?);
        let checked = Typer::new(self.machine(&arena)).with_messages().check_type(ty);
        checked.map_err(|failure| TextError::refused(self.checked.book(), &[], text, failure))
    }

    /// A closed term, such as a definition's name, that takes all the arguments of its type.
    pub fn function(&self, text: &str) -> Result<Formula, TextError> {
        let arena = Arena::new();
        let term = self.resolve(&arena, &[], parse_term(&arena, text)?);
        let mut typer = Typer::new(self.machine(&arena)).with_messages();
        let ty = typer
            .infer_closed(term, Mode::Spec)
            .map_err(|failure| TextError::refused(self.checked.book(), &[], text, failure))?;
        let (inputs, result) = slots(&mut typer.machine, ty, 0);
        Ok(finish(&mut typer, text, inputs, 0, result))
    }

    /// A term over variables. `expected` and the declared types must pass [`Self::check_type`].
    pub fn formula(
        &self,
        text: &str,
        names: Names,
        expected: Option<&str>,
    ) -> Result<Formula, TextError> {
        let arena = &Arena::new();
        let mut typer = Typer::new(self.machine(arena)).with_messages();
        let body = parse_term(arena, text)?;
        let expected = match (expected, body.spine().0.kind) {
            (Some(ty), _) => Some(parse_term(arena, ty)?),
            // The kernel infers the type of no constructor.
            (None, Kind::Name(head)) if !(names.is_variable)(head) => {
                plain_data(&typer.machine, head).and_then(|ty| closed(&mut typer.machine, ty))
            }
            _ => None,
        };
        let variables = self.variables(arena, body, names, expected)?;
        let abstracted = |kind: fn(_) -> _, inside| {
            let term = variables.iter().rfold(inside, |inside, &(name, ty)| {
                Expr::node(arena, kind(&*arena.alloc(Binder { name, ..UNNAMED })), &[ty, inside])
            });
            self.resolve(arena, &[], term)
        };
        // As a spec term it may use a variable any number of times.
        let function = abstracted(Kind::Lambda, body);
        let checked = match expected.map(|ty| typer.machine.delay(abstracted(Kind::Pi, ty), None)) {
            Some(ty) => typer.check_closed(function, ty, Mode::Spec).map(|()| ty),
            None => typer.infer_closed(function, Mode::Spec),
        };
        let scope = Vec::from_iter(variables.iter().map(|&(name, _)| name));
        let mut ty = checked
            .map_err(|failure| TextError::refused(self.checked.book(), &scope, text, failure))?;

        let (machine, mut inputs) = (&mut typer.machine, Vec::new());
        for &(name, _) in &variables {
            let Ok(&Value::Closure(pi, env)) = machine.force(ty) else {
                return Err(TextError::new(0..text.len(), "its type takes too much fuel".into()));
            };
            let shape = Shape::of(machine, machine.delay(&pi.parts[0], env), 0);
            inputs.push(Slot { name: name.to_owned(), shape: Some(shape) });
            ty = machine.delay(&pi.parts[1], machine.bind(env, machine.variable(0)));
        }
        Ok(finish(&mut typer, text, inputs, variables.len(), ty))
    }

    /// The variables of a term, with their types.
    fn variables<'s>(
        &'s self,
        arena: &'s Arena,
        body: Expr<'s>,
        names: Names,
        expected: Option<Expr<'s>>,
    ) -> Result<Vec<(&'s str, Expr<'s>)>, TextError> {
        let mut free = free_names(&body);
        free.retain(|(name, _)| {
            (names.is_variable)(name) || self.checked.book().global(name).is_none()
        });
        let scope: Vec<_> = free.iter().map(|(name, _)| *name).collect();
        let mut machine = self.machine(arena);
        let expected = expected.map(|ty| machine.delay(self.resolve(arena, &[], ty), None));
        let demanded =
            expected_types(&mut machine, self.resolve(arena, &scope, body), scope.len(), expected);
        let typed = |((name, span), demanded): ((&'s str, crate::syntax::Span), Option<_>)| {
            let ty = match ((names.declared)(name), demanded) {
                (Some(declared), _) => parse_term(arena, arena.alloc_str(&declared))?,
                (None, Some(demanded)) => demanded,
                (None, None) if (names.is_variable)(name) => {
                    let unknown =
                        TextError::new(span.range(), format!("cannot tell the type of `{name}`"));
                    return Err(TextError { untyped: Some(name.to_owned()), ..unknown });
                }
                (None, None) => {
                    return Err(TextError::new(span.range(), format!("unknown name `{name}`")));
                }
            };
            Ok((name, ty))
        };
        free.into_iter().zip(demanded).map(typed).collect()
    }
}

fn finish<'a>(
    typer: &mut Typer<'a>,
    text: &str,
    inputs: Vec<Slot>,
    variable_count: usize,
    result: &'a Thunk<'a>,
) -> Formula {
    Formula {
        text: text.to_owned(),
        inputs,
        variable_count,
        result_type: closed(&mut typer.machine, result).map(|ty| format!("{ty:#}")),
        result: Shape::of(&mut typer.machine, result, 0),
    }
}
