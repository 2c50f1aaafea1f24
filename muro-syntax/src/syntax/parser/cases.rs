//! Motives and matches.

use bumpalo::collections::Vec as ArenaVec;

use super::{Parsed, Parser};
use crate::syntax::lexer::{Token, Word};
use crate::syntax::{Arm, Kind, Match, MatchSort};

impl<'a> Parser<'a> {
    /// Reads `e motive (λ x → P)`, and gives the name of `x`.
    pub(super) fn subject_and_motive(&mut self, may_be_typed: bool) -> Parsed<&'a str> {
        self.term()?;
        self.expect_word("motive")
            .map_err(|error| error.or_help("give the type of the result: `motive (λ _ → T)`"))?;
        let opening = self.at.start;
        self.expect(Token::Open, "`(`")?;
        if matches!(self.at.token, Token::Lambda | Token::Word(Word::Lambda)) {
            self.at.advance();
        }
        let name = if self.at.token != Token::Open {
            self.name("the name that the motive binds")?
        } else if may_be_typed {
            let binder = self.binder()?;
            self.pop();
            binder.name
        } else {
            return Err(self.expected("a name").or_help("only `match` lets it have a type"));
        };
        self.expect(Token::Arrow, "`→`")?;
        self.term()?;
        self.close(opening)?;
        Ok(name)
    }

    pub(super) fn cases(&mut self) -> Parsed {
        let start = self.opening();
        let motive = self.subject_and_motive(true)?;
        self.expect(Token::Bar, "`|` and the first arm")?;
        let sort = match (self.at.token, self.at.word()) {
            (Token::Number, _) => MatchSort::Nat,
            (Token::Atom, _) => MatchSort::Atom,
            (_, "wtrue" | "wfalse") => MatchSort::Bool,
            (_, "wsome" | "wnone") => MatchSort::Opt,
            _ => MatchSort::Data,
        };
        let mut arms = ArenaVec::with_capacity_in(2, self.arena);
        loop {
            self.require_room(arms.len())?;
            arms.push(self.pattern(sort, arms.len())?);
            self.expect(Token::FatArrow, "`=>`")?;
            self.term()?;
            match (sort, arms.len()) {
                (MatchSort::Nat, 1) => self.expect(Token::Bar, "`|` and the `suc` arm")?,
                (MatchSort::Nat, _) => break,
                _ if self.eat(Token::Bar) => {}
                _ => break,
            }
        }
        let arms = arms.into_bump_slice();
        let cases = self.arena.alloc(Match { sort, motive, arms });
        self.reduce(Kind::Match(cases), 2 + arms.len(), start)
    }

    fn pattern(&mut self, sort: MatchSort, position: usize) -> Parsed<Arm<'a>> {
        const ORDER: &str = "a match on a number has the arms `0` and `suc n`, in that order";
        let label = match (sort, self.at.token) {
            (MatchSort::Nat, _) if position > 0 => {
                self.expect_word("suc").map_err(|error| error.or_help(ORDER))?;
                let field = self.name("a name for the predecessor")?;
                return Ok(Arm { label: "suc", fields: self.arena.alloc([field]) });
            }
            (MatchSort::Nat, _) if self.at.bytes() == b"0" => "0",
            (MatchSort::Nat, _) => return Err(self.expected("`0`").or_help(ORDER)),
            (MatchSort::Atom, Token::Atom) => self.at.name,
            (MatchSort::Atom, _) => return Err(self.expected("an atom")),
            (_, Token::Number) => return Err(self.expected("a constructor").or_help(ORDER)),
            _ => return self.constructor_pattern(),
        };
        self.at.advance();
        Ok(Arm { label, fields: &[] })
    }

    fn constructor_pattern(&mut self) -> Parsed<Arm<'a>> {
        let label = self.name("a constructor")?;
        let mut fields = ArenaVec::new_in(self.arena);
        while self.at.is_word() {
            self.require_room(fields.len())?;
            fields.push(self.name("a name")?);
        }
        if matches!(self.at.token, Token::Open | Token::Cons | Token::Number) {
            let help = "a pattern is a constructor and names; match again to look inside a field";
            return Err(self.expected("a name or `=>`").or_help(help));
        }
        Ok(Arm { label, fields: fields.into_bump_slice() })
    }
}
