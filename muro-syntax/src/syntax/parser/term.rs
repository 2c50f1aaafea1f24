//! Terms.

use super::{Parsed, Parser};
use crate::primitive::{Literal, Prim};
use crate::syntax::lexer::{Token, Word};
use crate::syntax::{Binder, Kind, Mark};
use crate::text::counted;

/// What `A → B` binds.
pub(in crate::syntax) const ARROW: Binder = Binder { name: "_", mark: Mark::Affine };
/// What `fst` and `snd` bind.
pub(in crate::syntax) const HALVES: [&str; 2] = ["a", "b"];

/// How tightly an operator binds, and how tightly its right operand must.
fn binding(operator: Token) -> Option<(u8, u8)> {
    match operator {
        Token::Arrow => Some((0, 0)),
        Token::Tilde => Some((1, 2)),
        Token::Union => Some((2, 3)),
        Token::Times => Some((3, 4)),
        Token::Cons => Some((4, 4)),
        _ => None,
    }
}

impl<'a> Parser<'a> {
    pub(super) fn term(&mut self) -> Parsed {
        self.operators(0)
    }

    fn operators(&mut self, weakest: u8) -> Parsed {
        let start = self.at.start;
        self.application()?;
        while let Some((_, right)) = binding(self.at.token).filter(|&(own, _)| own >= weakest) {
            let (kind, count) = match self.at.token {
                Token::Arrow => (Kind::Pi(&ARROW), 2),
                Token::Tilde => (Kind::Prim(Prim::Bisim), 2),
                Token::Times => (Kind::Product, 2),
                operator => {
                    let name = if operator == Token::Cons { "cons" } else { "Either" };
                    self.push(Kind::Name(name), &[], self.at.span(), 1);
                    self.move_last_back(1);
                    (Kind::App, 3)
                }
            };
            self.at.advance();
            self.nested(|parser| parser.operators(right))?;
            self.reduce(kind, count, start)?;
        }
        Ok(())
    }

    /// Puts the last term before the `places` that precede it.
    fn move_last_back(&mut self, places: usize) {
        let last = self.terms.len() - 1;
        for at in (last - places..last).rev() {
            self.terms.swap(at, at + 1);
            self.heights.swap(at, at + 1);
        }
    }

    fn application(&mut self) -> Parsed {
        let (start, base) = (self.at.start, self.terms.len());
        self.atom()?;
        if !self.at.starts_argument() {
            return Ok(());
        }
        if self.terms[base].kind == Kind::App {
            self.reopen_spine();
        }
        loop {
            self.require_room(self.terms.len() - base)?;
            self.atom()?;
            if !self.at.starts_argument() {
                return self.reduce(Kind::App, self.terms.len() - base, start);
            }
        }
    }

    /// Turns the `(f a)` of `(f a) b` back into its parts.
    fn reopen_spine(&mut self) {
        let height = self.heights[self.heights.len() - 1] - 1;
        let parts = self.pop().parts;
        self.terms.extend(parts);
        self.heights.resize(self.terms.len(), height);
        // The copies count towards the limit, or a spine in many parentheses could fill the memory.
        self.nodes += parts.len() as u32;
    }

    fn atom(&mut self) -> Parsed {
        let kind = match self.at.token {
            Token::Word(Word::Name | Word::Stop) => Kind::Name(self.at.name),
            Token::Word(Word::Prim(prim)) if prim.arity() == 0 => Kind::Prim(prim),
            Token::Nil => Kind::Name("nil"),
            Token::Hole => Kind::Hole,
            Token::Number if self.at.bytes() == b"0" => Kind::Zero,
            Token::Number => Kind::Literal(self.arena.alloc(self.numeral()?)),
            Token::Atom => Kind::Literal(self.arena.alloc(Literal::Atom(self.at.name))),
            Token::Quote | Token::BytesQuote => Kind::Literal(self.arena.alloc(self.quoted()?)),
            _ => return self.nested(Self::compound),
        };
        self.leaf(kind);
        Ok(())
    }

    fn compound(&mut self) -> Parsed {
        match self.at.token {
            Token::Open => self.parenthesised(true),
            Token::OpenBrace => self.equation(),
            Token::Pi | Token::Word(Word::Pi) => self.abstraction(Kind::Pi),
            Token::Lambda | Token::Word(Word::Lambda) => self.abstraction(Kind::Lambda),
            Token::Word(Word::Prim(prim)) => self.primitive(prim),
            Token::Word(Word::Fst) => self.projection(0, false),
            Token::Word(Word::Snd) => self.projection(1, false),
            Token::Word(Word::Head) => self.projection(0, true),
            Token::Word(Word::Tail) => self.projection(1, true),
            Token::Word(Word::Let) => self.split(),
            Token::Word(Word::Rewrite) => self.rewrite(),
            Token::Word(Word::MatchEmpty) => self.match_empty(),
            Token::Word(Word::Match) => self.cases(),
            _ => Err(self.expected("a term")),
        }
    }

    /// Steps over the token that opens a form, and gives its position.
    pub(super) fn opening(&mut self) -> usize {
        let start = self.at.start;
        self.at.advance();
        start
    }

    fn parenthesised(&mut self, may_be_pair: bool) -> Parsed {
        let start = self.opening();
        self.term()?;
        let is_pair = may_be_pair && self.eat(Token::Comma);
        if is_pair {
            self.term()?;
        }
        match self.at.token {
            Token::Comma if is_pair => {
                return Err(self.expected("`)`").or_help("a pair has two parts: `((a, b), c)`"));
            }
            Token::Colon => {
                return Err(self.expected("`)`").or_help("a binder needs `Π` or `λ` before it"));
            }
            _ => self.close(start)?,
        }
        if is_pair { self.reduce(Kind::Pair, 2, start) } else { Ok(()) }
    }

    fn equation(&mut self) -> Parsed {
        let start = self.opening();
        self.term()?;
        self.expect(Token::Equivalent, "`≡`")?;
        self.term()?;
        self.expect(Token::Colon, "`:` and the type of the equation").map_err(|error| {
            error.or_help("write `{a ≡ b : T}`, with a space after the colon: `:T` is an atom")
        })?;
        self.term()?;
        self.close(start)?;
        self.move_last_back(2);
        self.reduce(Kind::Equation, 3, start)
    }

    fn abstraction(&mut self, kind: fn(&'a Binder<'a>) -> Kind<'a>) -> Parsed {
        let start = self.opening();
        let binder = self.binder()?;
        if self.at.token == Token::Open {
            return Err(self.expected("`→`").or_help("each binder needs a `λ` or `Π` of its own"));
        }
        self.expect(Token::Arrow, "`→`")?;
        self.term()?;
        self.reduce(kind(binder), 2, start)
    }

    fn primitive(&mut self, prim: Prim) -> Parsed {
        let start = self.opening();
        if prim == Prim::Suc && self.at.token == Token::Open {
            self.parenthesised(false)?;
        } else {
            self.operands(prim.keyword(), prim.arity())?;
        }
        self.reduce(Kind::Prim(prim), prim.arity(), start)
    }

    fn operands(&mut self, keyword: &str, arity: usize) -> Parsed {
        for _ in 0..arity {
            let start = self.at.start;
            self.atom().map_err(|error| {
                if self.at.start != start {
                    return error;
                }

                error.or_help(format!("`{keyword}` always takes {}", counted(arity, "operand")))
            })?;
        }
        Ok(())
    }

    fn projection(&mut self, half: usize, of_stream: bool) -> Parsed {
        let (keyword, span) = (self.at.name, self.at.span());
        let start = self.opening();
        self.operands(keyword, 1)?;
        if of_stream {
            self.reduce(Kind::Prim(Prim::Uncons), 1, start)?;
        }
        self.push(Kind::Name(HALVES[half]), &[], span, 1);
        self.reduce(Kind::Let(&HALVES), 2, start)
    }

    fn split(&mut self) -> Parsed {
        let start = self.opening();
        let opening = self.at.start;
        self.expect(Token::Open, "`(`")
            .map_err(|error| error.or_help("`let` takes a pair apart: `let (a, b) = p in …`"))?;
        let first = self.name("a name")?;
        self.expect(Token::Comma, "`,`")?;
        let second = self.name("a name")?;
        self.close(opening)?;
        self.expect(Token::Equals, "`=`")?;
        self.term()?;
        self.expect_word("in")?;
        self.term()?;
        self.reduce(Kind::Let(self.arena.alloc([first, second])), 2, start)
    }

    fn rewrite(&mut self) -> Parsed {
        let start = self.opening();
        let motive = self.subject_and_motive(false)?;
        self.expect_word("in")?;
        self.term()?;
        self.reduce(Kind::Rewrite(motive), 3, start)
    }

    fn match_empty(&mut self) -> Parsed {
        let start = self.opening();
        let motive = self.subject_and_motive(false)?;
        self.reduce(Kind::MatchEmpty(motive), 2, start)
    }
}
