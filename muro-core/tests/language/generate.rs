//! Seeded, well-typed books.

use std::fmt::Write;

use fastrand::Rng;
use muro_core::Arena;
use muro_core::syntax::parse_term;

use crate::evaluate::evaluate;
use crate::support::load_text;

const DATA: &str = "data Coin : Type where\n  heads : Coin\n  tails : Coin\n\
    data Row : Type where\n  end : Row\n  more : Nat → Row → Row\n";

/// Numbers are the most common, so that calls and variables often fit.
const TYPES: [&str; 9] =
    ["Nat", "Nat", "Nat", "Coin", "Row", "U8", "WBool", "Opt U8", "Nat × Coin"];

type Type = &'static str;

/// A closed term, its type, and its value by [`evaluate`].
pub struct Sample {
    pub term: String,
    pub ty: Type,
    pub value: String,
}

#[derive(Clone)]
struct Function {
    name: String,
    parameters: Vec<Type>,
    result: Type,
    /// Whether it recurs, or calls one that does.
    loops: bool,
}

/// A variable, or a recursive call that is allowed here.
struct Local {
    text: String,
    ty: Type,
    reusable: bool,
    spent: bool,
    /// The types of the arguments that it still needs.
    arguments: Vec<Type>,
}

/// Writes run definitions over numbers, words, pairs and two data types.
pub struct Generator {
    rng: Rng,
    functions: Vec<Function>,
    scope: Vec<Local>,
    names: usize,
    /// Loops within loops make numbers too large to test with.
    may_call_loops: bool,
    called_loop: bool,
    /// The book so far.
    pub text: String,
}

/// A book with a few definitions and some true evidence about them.
pub fn book(seed: u64) -> String {
    let mut generator = Generator::new(seed);
    for (position, function) in generator.functions.clone().iter().enumerate().skip(1) {
        for law in 0..generator.rng.usize(..3) {
            let call = generator.call(&function.name, &function.parameters, 1);
            if let Some(Sample { term, ty, value }) = generator.evaluated(call, function.result) {
                let name = format!("law-{position}-{law}");
                writeln!(
                    generator.text,
                    "def {name} : evidence {{{term} ≡ {value} : {ty}}} := refl"
                )
                .unwrap();
            }
        }
    }
    generator.text
}

impl Generator {
    /// Starts with the data types and five definitions.
    pub fn new(seed: u64) -> Self {
        let plus = Function {
            name: "plus".into(),
            parameters: vec!["Nat"; 2],
            result: "Nat",
            loops: true,
        };
        let (rng, functions, scope, text) =
            (Rng::with_seed(seed), vec![plus], Vec::new(), DATA.into());
        let mut generator = Self {
            rng,
            functions,
            scope,
            names: 0,
            may_call_loops: true,
            called_loop: false,
            text,
        };
        (0..5).for_each(|_| generator.define());
        generator
    }

    /// A closed term, unless the one that was drawn takes too long to evaluate.
    pub fn sample(&mut self) -> Option<Sample> {
        let ty = self.any_type();
        let term = self.term(ty, 4);
        self.evaluated(term, ty)
    }

    fn evaluated(&self, term: String, ty: Type) -> Option<Sample> {
        let arena = Arena::new();
        let book = load_text(&arena, &self.text).unwrap();
        let value = evaluate(&book, &parse_term(&arena, &term).unwrap())?;
        Some(Sample { term, ty, value })
    }

    fn any_type(&mut self) -> Type {
        TYPES[self.rng.usize(..TYPES.len())]
    }

    fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn bind(&mut self, ty: Type, reusable: bool) -> String {
        let text = self.fresh("x");
        self.scope.push(Local {
            text: text.clone(),
            ty,
            reusable,
            spent: false,
            arguments: vec![],
        });
        text
    }

    fn define(&mut self) {
        let (name, result, recurs) = (self.fresh("f"), self.any_type(), self.rng.bool());
        let mut parameters: Vec<_> = (0..self.rng.usize(1..4)).map(|_| self.any_type()).collect();
        if recurs {
            parameters[0] = if self.rng.bool() { "Nat" } else { "Row" };
        }
        let (mut ty, mut lambdas) = (String::new(), String::new());
        for &parameter in &parameters {
            let reusable = self.rng.bool();
            let binder = format!(
                "({}{} : {parameter})",
                if reusable { "+" } else { "" },
                self.bind(parameter, reusable)
            );
            ty += &format!("Π {binder} → ");
            lambdas += &format!("λ {binder} → ");
        }
        (self.may_call_loops, self.called_loop) = (!recurs, recurs);
        let body =
            if recurs { self.recursion(&name, &parameters, result) } else { self.term(result, 3) };
        writeln!(self.text, "def {name} : run {ty}{result} :=\n  {lambdas}{body}").unwrap();
        if self.rng.u8(..6) == 0 {
            let claim = format!("{{{name} ≡ {lambdas}{body} : {ty}{result}}}");
            writeln!(self.text, "def {name}-unfolds : evidence {claim} := refl").unwrap();
        }
        self.functions.push(Function { name, parameters, result, loops: self.called_loop });
        self.scope.clear();
        self.may_call_loops = true;
    }

    /// A match on the first parameter whose second arm may call the definition on a part of it.
    fn recursion(&mut self, name: &str, parameters: &[Type], result: Type) -> String {
        self.scope[0].spent = true;
        let (subject, base) = (self.scope[0].text.clone(), self.term(result, 1));
        let smaller = self.fresh("x");
        let (first, second) = match parameters[0] {
            "Nat" => ("0", "suc".into()),
            _ => ("end", format!("more {}", self.bind("Nat", false))),
        };
        let (text, arguments) = (format!("{name} {smaller}"), parameters[1..].into());
        self.scope.push(Local { text, ty: result, reusable: false, spent: false, arguments });
        let step = self.term(result, 2);
        format!(
            "match {subject} motive (λ _ → {result}) | {first} => {base} | {second} {smaller} => {step}"
        )
    }

    fn call(&mut self, head: &str, parameters: &[Type], depth: u8) -> String {
        if parameters.is_empty() && !head.contains(' ') {
            return head.into();
        }
        let arguments: String =
            parameters.iter().map(|ty| format!(" {}", self.term(ty, depth))).collect();
        format!("({head}{arguments})")
    }

    /// A term that checks against the type, and can stand as an argument.
    fn term(&mut self, ty: Type, depth: u8) -> String {
        let below = depth.saturating_sub(1);
        let chosen = match (depth, self.rng.u8(..10)) {
            (0, ..8) | (_, ..3) => self.local(ty, below),
            (1.., 3..6) => self.global(ty, below),
            (1.., 6..8) => Some(self.elimination(ty, below)),
            _ => None,
        };
        chosen.unwrap_or_else(|| self.introduction(ty, depth))
    }

    /// A term whose type is inferred, as that of a constructor is not.
    fn inferred(&mut self, ty: Type, depth: u8) -> String {
        self.local(ty, depth)
            .unwrap_or_else(|| format!("((λ (v : {ty}) → v) {})", self.term(ty, depth)))
    }

    fn local(&mut self, ty: Type, depth: u8) -> Option<String> {
        let fitting = self.scope.iter_mut().filter(|local| local.ty == ty && !local.spent);
        let local = self.rng.choice(fitting.collect::<Vec<_>>())?;
        local.spent = !local.reusable;
        let (text, arguments) = (local.text.clone(), local.arguments.clone());
        Some(self.call(&text, &arguments, depth))
    }

    fn global(&mut self, ty: Type, depth: u8) -> Option<String> {
        let fits = |function: &&Function| {
            function.result == ty && (self.may_call_loops || !function.loops)
        };
        let function =
            self.rng.choice(self.functions.iter().filter(fits).collect::<Vec<_>>())?.clone();
        self.called_loop |= function.loops;
        Some(self.call(&function.name, &function.parameters, depth))
    }

    fn introduction(&mut self, ty: Type, depth: u8) -> String {
        let (below, heads) = (depth.saturating_sub(1), self.rng.bool());
        let mut one_of = |words: &[&'static str]| words[self.rng.usize(..words.len())];
        let operation = match (ty, depth) {
            ("Coin", _) => return one_of(&["heads", "tails"]).into(),
            ("Nat × Coin", _) => {
                return format!("({}, {})", self.term("Nat", below), self.term("Coin", below));
            }
            ("Nat", 0) => return one_of(&["0", "0", "1", "3"]).into(),
            ("Row", 0) => return "end".into(),
            ("WBool", 0) => return one_of(&["wtrue", "wfalse"]).into(),
            ("Opt U8", 0) => return "wnone".into(),
            ("U8", 0) => return format!("(toU8 {})", one_of(&["0", "2", "200", "255"])),
            ("Nat", _) => return self.call("suc", &["Nat"], below),
            ("Row", _) => return self.call("more", &["Nat", "Row"], below),
            ("U8", _) if heads => return self.call("toU8", &["Nat"], below),
            ("Opt U8", _) if heads => return self.call("wsome", &["U8"], below),
            ("U8", _) => one_of(&["addi", "subi", "muli", "xori"]),
            ("WBool", _) => one_of(&["eqi", "lti"]),
            _ => one_of(&["addc", "divi"]),
        };
        format!("({operation} {} {})", self.inferred("U8", below), self.term("U8", below))
    }

    fn elimination(&mut self, ty: Type, depth: u8) -> String {
        let sort = self.any_type();
        let subject = self.inferred(sort, depth);
        let patterns: &[(&str, &[Type])] = match sort {
            "Nat" => &[("0", &[]), ("suc", &["Nat"])],
            "Coin" => &[("heads", &[]), ("tails", &[])],
            "Row" => &[("end", &[]), ("more", &["Nat", "Row"])],
            "WBool" => &[("wtrue", &[]), ("wfalse", &[])],
            "Opt U8" => &[("wsome", &["U8"]), ("wnone", &[])],
            "U8" => {
                let (names, body) = self.under(&["U8"], ty, depth);
                return format!("((λ ({} : U8) → (λ (v : {ty}) → v) {body}) {subject})", names[0]);
            }
            _ => {
                let (names, body) = self.under(&["Nat", "Coin"], ty, depth);
                return format!("(let ({}) = {subject} in {body})", names.join(", "));
            }
        };
        let mut text = format!("(match {subject} motive (λ _ → {ty})");
        for (label, fields) in patterns {
            let (names, body) = self.under(fields, ty, depth);
            text += &format!(" | {label} {} => {body}", names.join(" "));
        }
        text + ")"
    }

    /// New affine variables, and a term that may use them.
    fn under(&mut self, types: &[Type], ty: Type, depth: u8) -> (Vec<String>, String) {
        let outer = self.scope.len();
        let names = types.iter().map(|ty| self.bind(ty, false)).collect();
        let body = self.term(ty, depth);
        self.scope.truncate(outer);
        (names, body)
    }
}
