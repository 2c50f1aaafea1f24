//! Terms as one line of text, which parses back to the same term.

use std::fmt::{self, Display, Formatter, Write};

use super::lexer::Word;
use super::parser::{ARROW, HALVES};
use super::{Binder, Bound, Expr, Grade, Kind, Mark, Match, MatchSort};
use crate::primitive::{Literal, Prim};
use crate::stack::deep;

/// How tightly a form holds together, and so what a place can take without parentheses.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    /// A match, which would take any arm that follows it.
    Match,
    /// The other forms that run as far right as they can.
    Open,
    Bisim,
    Union,
    Product,
    Cons,
    Application,
    /// A name that would end an application if it stood bare as an argument.
    StopWord,
    Atom,
}

/// The notation that a node is printed in.
enum Form<'t, 'a> {
    Plain,
    Nil,
    /// The left operand and its place, the operator, the right operand and its place.
    Infix(&'t Expr<'a>, Level, &'static str, &'t Expr<'a>, Level),
    Projection(&'static str, &'t Expr<'a>),
}

struct Printer<'o, W> {
    out: &'o mut W,
    sugar: bool,
}

/// With `{}`, sugar is expanded. With `{:#}`, it is `a :: []`, `A ⊎ B`, `A → B`, `fst p` and so on.
impl Display for Expr<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        Printer { sugar: out.alternate(), out }.term(self, Level::Match)
    }
}

impl Expr<'_> {
    /// Appends what `{}` would print, faster.
    pub fn print(&self, out: &mut String) {
        let printed = Printer { out, sugar: false }.term(self, Level::Match);
        printed.expect("writing to a string does not fail");
    }
}

impl<W: Write> Printer<'_, W> {
    fn text(&mut self, pieces: &[&str]) -> fmt::Result {
        pieces.iter().try_for_each(|piece| self.out.write_str(piece))
    }

    fn form<'t, 'a>(&self, term: &'t Expr<'a>, place: Level) -> (Form<'t, 'a>, Level) {
        use Level::{Application, Atom, Bisim, Cons, Open, Product, Union};
        let level = match (term.kind, term.parts) {
            (Kind::Name("nil"), _) if self.sugar => return (Form::Nil, Atom),
            (Kind::Product, [a, b]) => return (Form::Infix(a, Product, " × ", b, Cons), Product),
            (Kind::Prim(Prim::Bisim), [a, b]) => {
                return (Form::Infix(a, Bisim, " ~ ", b, Union), Bisim);
            }
            (Kind::App, [head, a, b]) if self.sugar => match head.kind {
                Kind::Name("cons") => return (Form::Infix(a, Application, " :: ", b, Cons), Cons),
                Kind::Name("Either") => return (Form::Infix(a, Union, " ⊎ ", b, Product), Union),
                _ => Application,
            },
            (Kind::Pi(&ARROW), [a, b]) if self.sugar => {
                return (Form::Infix(a, Bisim, " → ", b, tail_of(place)), Open);
            }
            (Kind::Let(&HALVES), [pair, body]) if self.sugar => match projection(pair, body) {
                Some(form) => return (form, Application),
                None => Open,
            },
            (Kind::Name(name), _) if place == Atom && Word::of(name) == Word::Stop => {
                Level::StopWord
            }
            (Kind::Match(_), _) => Level::Match,
            (Kind::Pi(_) | Kind::Lambda(_) | Kind::Let(_) | Kind::Rewrite(_), _) => Open,
            (Kind::MatchEmpty(_) | Kind::Nu(_), _) => Open,
            (Kind::Prim(Prim::Suc), _) => Atom,
            (Kind::App | Kind::Prim(_), [_, ..]) | (Kind::Literal(Literal::Word(..)), _) => {
                Application
            }
            _ => Atom,
        };
        (Form::Plain, level)
    }

    fn term(&mut self, term: &Expr, place: Level) -> fmt::Result {
        let (form, level) = self.form(term, place);
        if level < place {
            self.out.write_char('(')?;
            self.term(term, Level::Match)?;
            return self.out.write_char(')');
        }
        match form {
            Form::Nil => self.out.write_str("[]"),
            Form::Plain if term.parts.is_empty() => self.plain(term, place),
            Form::Plain => deep(|| self.plain(term, place)),
            Form::Infix(left, left_place, operator, right, right_place) => deep(|| {
                self.term(left, left_place)?;
                self.then(operator, right, right_place)
            }),
            Form::Projection(keyword, pair) => deep(|| self.then(keyword, pair, Level::Atom)),
        }
    }

    fn then(&mut self, text: &str, term: &Expr, place: Level) -> fmt::Result {
        self.out.write_str(text)?;
        self.term(term, place)
    }

    fn plain(&mut self, term: &Expr, place: Level) -> fmt::Result {
        const ANY: Level = Level::Match;
        let (parts, tail) = (term.parts, tail_of(place));
        match term.kind {
            Kind::Name(name) => self.out.write_str(name),
            Kind::Zero => self.out.write_char('0'),
            Kind::Hole => self.out.write_char('?'),
            Kind::Literal(literal) => write!(self.out, "{literal}"),
            Kind::Prim(Prim::Suc) if !parts.is_empty() => {
                self.then("suc(", &parts[0], ANY)?;
                self.out.write_char(')')
            }
            Kind::Prim(prim) => {
                self.out.write_str(prim.keyword())?;
                self.arguments(parts)
            }
            Kind::App | Kind::Product => {
                self.term(&parts[0], Level::StopWord)?;
                self.arguments(&parts[1..])
            }
            Kind::Pair => {
                self.then("(", &parts[0], ANY)?;
                self.then(", ", &parts[1], ANY)?;
                self.out.write_char(')')
            }
            Kind::Equation => {
                self.then("{", &parts[1], ANY)?;
                self.then(" ≡ ", &parts[2], ANY)?;
                self.then(" : ", &parts[0], ANY)?;
                self.out.write_char('}')
            }
            Kind::Pi(binder) => self.abstraction("Π (", binder, parts, tail),
            Kind::Lambda(binder) => self.abstraction("λ (", binder, parts, tail),
            Kind::Let([first, second]) => {
                self.text(&["let (", first, ", ", second])?;
                self.then(") = ", &parts[0], Level::Bisim)?;
                self.then(" in ", &parts[1], tail)
            }
            Kind::Rewrite(motive) => {
                self.eliminator("rewrite ", motive, parts)?;
                self.then(" in ", &parts[2], tail)
            }
            Kind::MatchEmpty(motive) => self.eliminator("matchEmpty ", motive, parts),
            Kind::Match(cases) => self.cases(cases, parts),
            Kind::Nu(name) => {
                self.text(&["ν ", name])?;
                self.then(". ", &parts[0], tail)
            }
        }
    }

    fn arguments(&mut self, arguments: &[Expr]) -> fmt::Result {
        arguments.iter().try_for_each(|argument| self.then(" ", argument, Level::Atom))
    }

    fn abstraction(
        &mut self,
        opening: &str,
        binder: &Binder,
        parts: &[Expr],
        tail: Level,
    ) -> fmt::Result {
        let mark = match binder.mark {
            Mark::Affine | Mark::Graded(_) => "",
            Mark::Reusable => "+",
            Mark::Erased => "-",
            Mark::Linear => "%1 ",
        };
        self.text(&[opening, mark, binder.name, " : "])?;
        if let Mark::Graded([computation, types]) = binder.mark {
            write!(self.out, "({computation}, {types}) ")?;
            self.term(&parts[0], Level::Match)?;
        } else if starts_like_grades(&parts[0]) {
            self.term(&parts[0], Level::Atom)?;
        } else {
            self.term(&parts[0], Level::Match)?;
        }
        self.then(") → ", &parts[1], tail)
    }

    fn eliminator(&mut self, keyword: &str, motive: &str, parts: &[Expr]) -> fmt::Result {
        self.then(keyword, &parts[0], Level::Bisim)?;
        self.text(&[" motive (λ ", motive])?;
        self.then(" → ", &parts[1], Level::Match)?;
        self.out.write_char(')')
    }

    fn cases(&mut self, cases: &Match, parts: &[Expr]) -> fmt::Result {
        self.eliminator("match ", cases.motive, parts)?;
        let bar = if cases.sort == MatchSort::Atom { " | :" } else { " | " };
        for (position, (arm, body)) in cases.arms.iter().zip(&parts[2..]).enumerate() {
            self.text(&[bar, arm.label])?;
            arm.fields.iter().try_for_each(|field| self.text(&[" ", field]))?;
            let is_last = position + 1 == cases.arms.len();
            self.then(" => ", body, if is_last { Level::Match } else { Level::Open })?;
        }
        Ok(())
    }
}

/// The place of the last part of an open form: an arm that follows the form follows that part.
fn tail_of(place: Level) -> Level {
    place.min(Level::Open)
}

fn projection<'t, 'a>(pair: &'t Expr<'a>, body: &Expr) -> Option<Form<'t, 'a>> {
    let half = HALVES.iter().position(|&half| body.kind == Kind::Name(half))?;
    Some(match (pair.kind, pair.parts) {
        (Kind::Prim(Prim::Uncons), [stream]) => Form::Projection(["head ", "tail "][half], stream),
        _ => Form::Projection(["fst ", "snd "][half], pair),
    })
}

/// Whether a binder's type might start with a pair, as `(1, 0) T` does, which would read as grades.
fn starts_like_grades(mut ty: &Expr) -> bool {
    if let (Kind::Pi(&ARROW), [domain, _]) = (ty.kind, ty.parts) {
        ty = domain;
    }
    loop {
        match (ty.kind, ty.parts) {
            (Kind::Pair, _) => return true,
            (Kind::App, [head, left, _]) if matches!(head.kind, Kind::Name("cons" | "Either")) => {
                ty = left;
            }
            (Kind::App | Kind::Product | Kind::Prim(Prim::Bisim), [first, ..]) => {
                ty = first;
            }
            _ => return false,
        }
    }
}

impl Display for Grade {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Point(point) => point.fmt(out),
            Self::Interval(low, high) => write!(out, "[{low}, {high}]"),
        }
    }
}

impl Display for Bound {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(count) => count.fmt(out),
            Self::Omega => out.write_str("ω"),
        }
    }
}
