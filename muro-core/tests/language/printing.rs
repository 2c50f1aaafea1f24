//! Printed terms read well, and parse back.

use fastrand::Rng;
use muro_core::Arena;
use muro_core::primitive::{Literal, Prim};
use muro_core::syntax::{
    Arm, Binder, Bound, Expr, Grade, Kind, Mark, Match, MatchSort, parse_term,
};

#[test]
fn plain_text_expands_sugar_and_the_alternate_keeps_it() {
    for (sugared, plain) in [
        ("f x :: (a :: []) :: r", "cons (f x) (cons (cons a nil) r)"),
        ("A ⊎ B × C ⊎ (D ⊎ E)", "Either (Either A (B × C)) (Either D E)"),
        ("(A → B) → C", "Π (_ : Π (_ : A) → B) → C"),
        ("(fst p) (head s)", "(let (a, b) = p in a) (let (a, b) = uncons s in a)"),
    ] {
        let arena = Arena::new();
        let term = parse_term(&arena, sugared).unwrap();
        assert_eq!((format!("{term:#}"), format!("{term}")), (sugared.into(), plain.into()));
    }
}

#[test]
fn only_needed_parentheses_are_printed() {
    for text in [
        "addi x (toU8 1)",
        "f suc(suc(0)) (a, b) {a ≡ b : T} (in)",
        "A × B × (C × D) ~ s",
        "λ (%1 x : A) → λ (y : ([1, ω], 0) B) → Π (-z : C) → g x y",
        "match e motive (λ k → P) | c x => λ (+y : A) → (match y motive (λ _ → P) | :a => x) | d => 007",
        r#"f "\u{9}é\"\n" b"'\t\xff\\""#,
        "100000000000000000000000000000",
    ] {
        assert_eq!(parse_term(&Arena::new(), text).unwrap().to_string(), text.replace("007", "7"));
    }
}

#[test]
fn printing_then_parsing_gives_the_same_term() {
    for seed in 0..3000 {
        let arena = Arena::new();
        let term = AnyTerms { arena: &arena, rng: Rng::with_seed(seed) }.term(seed % 5);
        let mut appended = String::new();
        term.print(&mut appended);
        assert_eq!(appended, term.to_string());

        let call = Expr::name("f").applied(&arena, &[term, Expr::name("x")]);
        let argument = format!("{call:#}");
        for (text, expected) in [(&appended, term), (&format!("{term:#}"), term), (&argument, call)]
        {
            let parsed = parse_term(&arena, arena.alloc_str(text));
            assert!(parsed.as_ref() == Ok(&expected), "seed {seed}: {text}\ngave {parsed:?}");
        }
    }
}

/// Makes terms of every form, with no regard for types, from names that sugar and entries also use.
struct AnyTerms<'a> {
    arena: &'a Arena,
    rng: Rng,
}

const NAMES: [&str; 14] = [
    "a", "b", "_", "x'-", "nil", "cons", "Either", "in", "motive", "def", "unboxed", "data",
    "omega", "axiom",
];

impl<'a> AnyTerms<'a> {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn name(&mut self) -> &'a str {
        self.pick(&NAMES)
    }

    fn term(&mut self, depth: u64) -> Expr<'a> {
        let arena = self.arena;
        let (kind, count) = match if depth == 0 { 0 } else { self.rng.u8(..16) } {
            0 => (self.leaf(), 0),
            1 | 2 => {
                let arguments: Vec<_> =
                    (0..self.rng.usize(1..3)).map(|_| self.term(depth - 1)).collect();
                return self.term(depth - 1).applied(arena, &arguments);
            }
            3 => {
                let operator = Expr::name(self.pick(&["cons", "Either"]));
                return operator.applied(arena, &[self.term(depth - 1), self.term(depth - 1)]);
            }
            4 => {
                let parts = [self.term(depth - 1), Expr::name(self.pick(&["a", "b"]))];
                return Expr::node(arena, Kind::Let(&["a", "b"]), &parts);
            }
            5 | 6 => {
                let any = self.pick(Prim::ALL);
                let prim = self.pick(&[any, any, Prim::Suc, Prim::Bisim, Prim::Uncons]);
                (Kind::Prim(prim), prim.arity())
            }
            7 => (Kind::Pair, 2),
            8 => (Kind::Product, 2),
            9 => (Kind::Equation, 3),
            10 => (Kind::Pi(self.binder()), 2),
            11 => (Kind::Lambda(self.binder()), 2),
            12 => (Kind::Let(arena.alloc([self.name(), self.name()])), 2),
            13 if self.rng.bool() => (Kind::Rewrite(self.name()), 3),
            13 => (Kind::MatchEmpty(self.name()), 2),
            _ => {
                let cases = arena.alloc(self.cases());
                (Kind::Match(cases), 2 + cases.arms.len())
            }
        };
        let parts: Vec<_> = (0..count).map(|_| self.term(depth - 1)).collect();
        Expr::node(arena, kind, &parts)
    }

    fn leaf(&mut self) -> Kind<'a> {
        let literal = match self.rng.u8(..12) {
            0 => return Kind::Zero,
            1 => return Kind::Hole,
            2 | 3 => Literal::Nat(self.pick(&[0, 1, u64::MAX])),
            4 => Literal::Big(self.arena.alloc([self.rng.u32(..), 0, self.rng.u32(1..)])),
            5 => Literal::Atom(self.name()),
            6 => {
                let text: String = (0..4).map(|_| self.rng.char(..='\u{a0}')).collect();
                Literal::String(self.arena.alloc_str(&text))
            }
            7 => Literal::Bytes(self.arena.alloc(self.rng.u32(..).to_le_bytes())),
            _ => return Kind::Name(self.name()),
        };
        Kind::Literal(self.arena.alloc(literal))
    }

    fn binder(&mut self) -> &'a Binder<'a> {
        const GRADES: [Grade; 2] =
            [Grade::Interval(Bound::Count(1), Bound::Omega), Grade::Point(Bound::Count(0))];
        let name = self.name();
        let mark = self.pick(&[
            Mark::Affine,
            Mark::Reusable,
            Mark::Erased,
            Mark::Linear,
            Mark::Graded(&GRADES),
        ]);
        self.arena
            .alloc(self.pick(&[Binder { name, mark }, Binder { name: "_", mark: Mark::Affine }]))
    }

    fn cases(&mut self) -> Match<'a> {
        let (arena, fields) = (self.arena, &*self.arena.alloc([self.name(), self.name()]));
        let arm = |label, count| Arm { label, fields: &fields[..count] };
        let (sort, arms) = match self.rng.u8(..5) {
            0 => (MatchSort::Nat, vec![arm("0", 0), arm("suc", 1)]),
            1 => (MatchSort::Atom, vec![arm(self.name(), 0), arm("match", 0)]),
            2 => (MatchSort::Bool, vec![arm("wtrue", 0), arm("wfalse", 0)]),
            3 => (MatchSort::Opt, vec![arm("wsome", 1), arm("wnone", 0)]),
            _ => (
                MatchSort::Data,
                (0..self.rng.usize(1..4)).map(|count| arm(self.name(), count)).collect(),
            ),
        };
        Match { sort, motive: self.name(), arms: arena.alloc_slice_copy(&arms) }
    }
}
