//! A plain, strict interpreter for generated books. It shares nothing with the kernel.

use std::fmt;

use muro_core::book::{Book, Global};
use muro_core::primitive::Literal;
use muro_core::syntax::{Expr, Kind};

const STEPS: u32 = 2000;
const DEPTH: u32 = 150;

type Scope<'a> = Vec<(&'a str, Value<'a>)>;

#[derive(Clone)]
enum Value<'a> {
    Number(u64),
    Word(u8),
    Pair(Vec<Self>),
    Constructor(&'a str, Vec<Self>),
    Closure(Scope<'a>, &'a str, &'a Expr<'a>),
}

/// The value of a closed term as Muro text, unless finding it takes too long.
pub fn evaluate<'a>(book: &Book<'a>, term: &Expr<'a>) -> Option<String> {
    Some(Interpreter { book, steps: STEPS }.value(&Vec::new(), term, DEPTH)?.to_string())
}

struct Interpreter<'b, 'a> {
    book: &'b Book<'a>,
    steps: u32,
}

impl<'a> Interpreter<'_, 'a> {
    fn value(&mut self, scope: &Scope<'a>, term: &Expr<'a>, depth: u32) -> Option<Value<'a>> {
        self.steps = self.steps.checked_sub(1)?;
        let (depth, parts) = (depth.checked_sub(1)?, term.parts);
        let strict = match term.kind {
            Kind::App | Kind::Pair | Kind::Prim(_) => parts,
            Kind::Let(_) | Kind::Match(_) => &parts[..1],
            _ => &[],
        };
        let mut values: Vec<_> =
            strict.iter().map(|part| self.value(scope, part, depth)).collect::<Option<_>>()?;
        match term.kind {
            Kind::Zero => Some(Value::Number(0)),
            Kind::Literal(&Literal::Nat(number)) => Some(Value::Number(number)),
            Kind::Pair => Some(Value::Pair(values)),
            Kind::Prim(prim) => Some(operate(prim.keyword(), values)),
            Kind::Lambda(binder) => Some(Value::Closure(scope.clone(), binder.name, &parts[1])),
            Kind::Name(name) => {
                match (scope.iter().rfind(|local| local.0 == name), self.book.global(name)) {
                    (Some((_, value)), _) => Some(value.clone()),
                    (_, Some(Global::Entry(id))) => {
                        self.value(&Vec::new(), &self.book.definition(id).unwrap().body, depth)
                    }
                    _ => Some(Value::Constructor(name, Vec::new())),
                }
            }
            Kind::App => {
                let head = values.remove(0);
                values
                    .into_iter()
                    .try_fold(head, |head, argument| self.apply(head, argument, depth))
            }
            Kind::Let(_) | Kind::Match(_) => {
                let (label, fields) = take_apart(values.remove(0));
                let part = match term.kind {
                    Kind::Match(cases) => {
                        2 + cases.arms.iter().position(|arm| arm.label == label).unwrap()
                    }
                    _ => 1,
                };
                let inner =
                    scope.iter().cloned().chain(term.binders(part).iter().copied().zip(fields));
                self.value(&inner.collect(), &parts[part], depth)
            }
            _ => panic!("`{term}` is never generated"),
        }
    }

    fn apply(&mut self, head: Value<'a>, argument: Value<'a>, depth: u32) -> Option<Value<'a>> {
        match head {
            Value::Closure(mut scope, name, body) => {
                scope.push((name, argument));
                self.value(&scope, body, depth)
            }
            Value::Constructor(name, fields) => {
                Some(Value::Constructor(name, [fields, vec![argument]].concat()))
            }
            _ => panic!("{head} is no function"),
        }
    }
}

fn take_apart(value: Value<'_>) -> (&str, Vec<Value<'_>>) {
    match value {
        Value::Number(0) => ("0", Vec::new()),
        Value::Number(number) => ("suc", vec![Value::Number(number - 1)]),
        Value::Pair(halves) => (",", halves),
        Value::Constructor(name, fields) => (name, fields),
        _ => panic!("{value} has no parts"),
    }
}

fn operate<'a>(keyword: &'a str, operands: Vec<Value<'a>>) -> Value<'a> {
    use Value::{Constructor, Number, Word};
    let truth = |holds| Constructor(if holds { "wtrue" } else { "wfalse" }, Vec::new());
    let option = |word: Option<u8>| match word {
        Some(word) => Constructor("wsome", vec![Word(word)]),
        None => Constructor("wnone", Vec::new()),
    };
    match (keyword, &operands[..]) {
        ("suc", &[Number(number)]) => Number(number + 1),
        ("toU8", &[Number(number)]) => Word(number as u8),
        ("addi", &[Word(a), Word(b)]) => Word(a.wrapping_add(b)),
        ("subi", &[Word(a), Word(b)]) => Word(a.wrapping_sub(b)),
        ("muli", &[Word(a), Word(b)]) => Word(a.wrapping_mul(b)),
        ("xori", &[Word(a), Word(b)]) => Word(a ^ b),
        ("eqi", &[Word(a), Word(b)]) => truth(a == b),
        ("lti", &[Word(a), Word(b)]) => truth(a < b),
        ("addc", &[Word(a), Word(b)]) => option(a.checked_add(b)),
        ("divi", &[Word(a), Word(b)]) => option(a.checked_div(b)),
        _ => Constructor(keyword, operands),
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(out, "{number}"),
            Self::Word(word) => write!(out, "(toU8 {word})"),
            Self::Pair(halves) => write!(out, "({}, {})", halves[0], halves[1]),
            Self::Constructor(name, fields) if fields.is_empty() => write!(out, "{name}"),
            Self::Constructor(name, fields) => {
                write!(out, "({name}")?;
                fields.iter().try_for_each(|field| write!(out, " {field}"))?;
                write!(out, ")")
            }
            Self::Closure(..) => write!(out, "a function"),
        }
    }
}
