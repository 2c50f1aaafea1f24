//! Lookahead for the start of an entry. Entries have no separators, so this is what ends a term.

use crate::syntax::Mode;
use crate::syntax::lexer::{Lexer, Token, Word};

/// The opening words of a protocol or host entry.
pub(super) struct ProtocolHead<'a> {
    /// The name that it declares, if any.
    pub name: &'a str,
    pub mode: Option<Mode>,
    /// The last of the words.
    pub last: Lexer<'a>,
}

impl<'a> Lexer<'a> {
    /// Whether this token, coming after a complete term, begins one more argument.
    #[inline]
    pub(super) fn starts_argument(&self) -> bool {
        match self.token {
            Token::Word(Word::Stop) => false,
            Token::Word(_) if self.starts_line => !self.next().is_colon() && !self.is_boundary(),
            Token::Word(_) => self.name != "unboxed" || !self.is_boundary(),
            Token::Number | Token::Atom | Token::Quote | Token::BytesQuote | Token::Hole => true,
            Token::Open | Token::OpenBrace | Token::OpenBracket | Token::Nil => true,
            _ => false,
        }
    }

    /// Whether enough of an entry starts here to end a term, or a list of constructors.
    pub(super) fn is_boundary(&self) -> bool {
        match self.word() {
            "def" | "data" | "param" | "import" | "axiom" | "session" | "conform" | "prefix"
            | "where" | "nu" => true,
            "unboxed" => self.next().word() == "data",
            "read" => self.next().is_crossing(),
            "choreography" => self.next().is_word(),
            "" => self.token == Token::Nu,
            _ => self.protocol_head().is_some(),
        }
    }

    /// Whether the whole head of an entry, of any sort, starts here.
    pub(super) fn starts_entry(&self) -> bool {
        let after_name = || Some(self.next()).filter(Self::is_word).map(Self::next);
        match self.word() {
            "def" | "axiom" | "param" => after_name().is_some_and(|at| at.is_colon()),
            "data" => after_name().is_some_and(|at| at.is_colon() || at.token == Token::Open),
            "unboxed" => self.next().word() == "data" && self.next().starts_entry(),
            "import" => self.next().token == Token::Quote,
            _ if self.is_nu() => after_name().is_some_and(|at| at.token == Token::Open),
            _ => self.protocol_head().is_some(),
        }
    }

    /// Whether `WORD name : tag` starts here, as in a misspelt `def` or a newer sort of entry.
    pub(super) fn looks_like_entry(&self) -> bool {
        let mut colon = self.next().next();
        if !(self.is_word() && self.next().is_word() && colon.is_colon()) {
            return false;
        }
        // The tag may be glued to the colon.
        colon.resume_at(colon.start + 1);
        matches!(colon.word(), "run" | "spec" | "evidence")
    }

    pub(super) fn is_nu(&self) -> bool {
        self.token == Token::Nu || self.word() == "nu"
    }

    fn is_crossing(&self) -> bool {
        matches!(self.word(), "stay" | "cross")
    }

    pub(super) fn protocol_head(&self) -> Option<ProtocolHead<'a>> {
        use Mode::{Evidence, Spec};
        let defines: fn(Self) -> bool = |at| at.token == Token::Defines;
        let colon: fn(Self) -> bool = |at| at.is_colon();
        // The name that follows `before`, if what follows the name passes `then`.
        let named = |before: Self, then: fn(Self) -> bool, mode: Option<Mode>| {
            let last = before.next();
            let name = if mode.is_some() { last.name } else { "" };
            (last.is_word() && then(last.next())).then_some(ProtocolHead { name, mode, last })
        };
        match self.word() {
            "session" => {
                let marked = matches!(self.next().token, Token::Affine | Token::Linear);
                let before = if marked { self.next() } else { *self };
                named(before, |at| matches!(at.token, Token::Defines | Token::Open), Some(Spec))
            }
            "place" | "scheme" | "endpoint" | "talk" => named(*self, defines, Some(Spec)),
            "family" | "seat" => named(*self, colon, Some(Spec)),
            "choreography" => named(*self, |at| at.word() == "roles", Some(Spec)),
            "conform" | "prefix" | "meet" | "temporal" | "link" => {
                named(*self, colon, Some(Evidence))
            }
            "read" if self.next().is_crossing() => named(self.next(), |_| true, Some(Evidence)),
            "move" if self.next().is_crossing() => {
                Some(ProtocolHead { name: "", mode: Some(Evidence), last: self.next() })
            }
            "def" => {
                let is_endpoint =
                    |at: Self| at.token == Token::Colon && at.next().token == Token::Open;
                named(*self, is_endpoint, Some(Evidence))
            }
            "repr" => named(*self, defines, None),
            "contract" => named(*self, colon, None),
            _ => None,
        }
    }
}
