//! Binders, with their marks and grades.

use super::{Parsed, Parser};
use crate::syntax::lexer::{Lexer, Token};
use crate::syntax::{Binder, Bound, Grade, Mark, Span, SyntaxError};

fn mark(token: Token) -> Option<Mark<'static>> {
    match token {
        Token::Plus => Some(Mark::Reusable),
        Token::Minus => Some(Mark::Erased),
        Token::Affine => Some(Mark::Affine),
        Token::Linear => Some(Mark::Linear),
        _ => None,
    }
}

impl Lexer<'_> {
    /// Whether `(name :` starts here, perhaps with a mark.
    pub(super) fn starts_binder(&self) -> bool {
        self.token == Token::Open && {
            let inside = self.next();
            let name = if mark(inside.token).is_some() { inside.next() } else { inside };
            name.is_word() && name.next().is_colon()
        }
    }

    /// Whether a whole pair of grades starts here, with a type after it. Otherwise it is a term.
    fn starts_grades(&self) -> bool {
        let after = |at: Self, token| (at.token == token).then(|| at.next());
        let point = |at: Self| {
            (matches!(at.token, Token::Number | Token::Omega) || at.word() == "omega")
                .then(|| at.next())
        };
        let grade = |at: Self| match after(at, Token::OpenBracket) {
            Some(low) => after(point(after(point(low)?, Token::Comma)?)?, Token::CloseBracket),
            None => point(at),
        };
        let pair = || after(grade(after(grade(self.next())?, Token::Comma)?)?, Token::Close);
        self.token == Token::Open && pair().is_some_and(|rest| rest.token != Token::Close)
    }
}

impl<'a> Parser<'a> {
    /// Reads `(x : A)`, and leaves `A` on the stack.
    pub(super) fn binder(&mut self) -> Parsed<&'a Binder<'a>> {
        let opening = self.at.start;
        self.expect(Token::Open, "a binder such as `(x : Nat)`")?;
        let written = mark(self.at.token).inspect(|_| self.at.advance());
        let mut mark = written.unwrap_or(Mark::Affine);
        let name = self.name("the name of a variable")?;
        self.colon("`:` and the type of the variable")?;
        if self.at.starts_grades() {
            let start = self.opening();
            let grades = [self.grade()?, self.grade()?];
            if mark != Mark::Affine {
                let message = "a binder with grades cannot also be marked `+`, `-` or `%1`";
                return Err(SyntaxError::new(self.span_from(start), message));
            }
            mark = Mark::Graded(self.arena.alloc(grades));
        }
        self.term()?;
        self.close(opening)?;
        Ok(self.arena.alloc(Binder { name, mark }))
    }

    /// Reads a grade whose shape is known to be right, and the comma or bracket after it.
    fn grade(&mut self) -> Parsed<Grade> {
        let start = self.at.start as u32;
        if !self.eat(Token::OpenBracket) {
            return Ok(Grade::Point(self.point()?));
        }
        let (low, high) = (self.point()?, self.point()?);
        if low > high {
            let span = Span { start, end: self.at.previous_end as u32 };
            return Err(SyntaxError::new(span, "this interval starts above its end"));
        }
        self.at.advance();
        Ok(Grade::Interval(low, high))
    }

    /// Reads a count or `ω`, and the comma or bracket after it.
    fn point(&mut self) -> Parsed<Bound> {
        let bound = if self.at.token == Token::Number {
            self.refuse_leading_zero()?;
            let too_large = || SyntaxError::new(self.at.span(), "a grade must be below 2^64");
            Bound::Count(self.small_numeral().ok_or_else(too_large)?)
        } else {
            Bound::Omega
        };
        self.at = self.at.next().next();
        Ok(bound)
    }

    pub(super) fn refuse_leading_zero(&self) -> Parsed {
        match self.at.bytes() {
            [b'0', _, ..] => Err(self.expected("a number without a leading zero")),
            _ => Ok(()),
        }
    }
}
