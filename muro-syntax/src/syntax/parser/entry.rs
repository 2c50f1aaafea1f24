//! Entries.

use bumpalo::collections::Vec as ArenaVec;

use super::head::ProtocolHead;
use super::{Module, Parsed, Parser};
use crate::limits;
use crate::primitive::Prim;
use crate::stack::deep;
use crate::syntax::lexer::{Token, Word};
use crate::syntax::{
    Binder, Constructor, Data, Definition, Entry, EntryKind, Expr, Kind, Mode, SyntaxError,
};

type Declared<'a> = Parsed<(&'a str, EntryKind<'a>)>;

impl<'a> Parser<'a> {
    pub(super) fn module(&mut self) -> Parsed<Module<'a>> {
        let mut module = Module::default();
        while self.at.token != Token::End {
            self.count_declaration()?;
            let start = self.at.start;
            let (name, kind) = match (self.at.protocol_head(), self.at.word()) {
                (Some(head), _) => self.pass_over(&head)?,
                (_, "def") => self.definition()?,
                (_, "axiom") => self.assumption(EntryKind::Axiom)?,
                (_, "param") => self.assumption(EntryKind::Param)?,
                (_, "data" | "unboxed") => self.data()?,
                (_, "import") => {
                    self.at.advance();
                    module.imports.push((self.path()?, self.span_from(start)));
                    continue;
                }
                _ if self.at.is_nu() && self.at.next().word() == "Stream" => {
                    self.built_in_stream()?;
                    continue;
                }
                _ if self.at.is_nu() => self.family()?,
                _ => return Err(self.no_entry()),
            };
            module.entries.push(Entry { name, span: self.span_from(start), kind });
        }
        Ok(module)
    }

    fn count_declaration(&mut self) -> Parsed {
        self.nodes += limits::NODES_PER_DECLARATION;
        self.require_room(0)
    }

    fn no_entry(&self) -> Box<SyntaxError> {
        self.expected("an entry such as `def`, `data` or `import`").or_help(match self.at.token {
            Token::Close | Token::CloseBrace => "this bracket closes nothing",
            Token::Bar => "no match takes this arm: one on a number ends after its `suc` arm",
            Token::Colon | Token::Defines => "start each entry and constructor on a new line",
            _ => "a definition reads `def name : run Type := body`",
        })
    }

    fn whole_term(&mut self) -> Parsed<Expr<'a>> {
        self.term()?;
        Ok(self.pop())
    }

    /// Reads `KEYWORD name : tag type`. The flag tells whether the tag is `run internal`.
    fn signature(&mut self) -> Parsed<(&'a str, Mode, bool, Expr<'a>)> {
        self.at.advance();
        let name = self.name("a name")?;
        self.colon("`:` and a type")?;
        let mode = match self.at.word() {
            "run" => Mode::Run,
            "spec" => Mode::Spec,
            "evidence" => Mode::Evidence,
            _ => return Err(self.expected("`run`, `spec` or `evidence` before the type")),
        };
        self.at.advance();
        let internal = mode == Mode::Run && self.eat_word("internal");
        Ok((name, mode, internal, self.whole_term()?))
    }

    fn definition(&mut self) -> Declared<'a> {
        let (name, mode, internal, ty) = self.signature()?;
        self.expect(Token::Defines, "`:=` and the body")?;
        if self.at.starts_line && self.at.token == Token::Word(Word::Stop) && self.at.starts_entry()
        {
            return Err(self.expected(&format!("the body of `{name}`")));
        }
        let definition = Definition { mode, internal, ty, body: self.whole_term()? };
        Ok((name, EntryKind::Definition(self.arena.alloc(definition))))
    }

    fn assumption(&mut self, kind: fn(Mode, &'a Expr<'a>) -> EntryKind<'a>) -> Declared<'a> {
        let (name, mode, _, ty) = self.signature()?;
        Ok((name, kind(mode, self.arena.alloc(ty))))
    }

    fn data(&mut self) -> Declared<'a> {
        // Only code generators heed it.
        self.eat_word("unboxed");
        self.expect_word("data")?;
        let name = self.name("the name of the type")?;
        let (mut parameters, nodes_before) = (ArenaVec::new_in(self.arena), self.nodes);
        while self.at.token == Token::Open {
            self.require_room(parameters.len())?;
            parameters.push((self.binder()?, self.pop()));
        }
        // The full type of each constructor repeats them.
        let parameter_nodes = self.nodes - nodes_before + parameters.len() as u32;
        self.colon("`: Type`")?;
        let mut sort = self.whole_term()?;
        let mut indices = ArenaVec::new_in(self.arena);
        while let (Kind::Pi(binder), [domain, rest]) = (sort.kind, sort.parts) {
            indices.push((binder, *domain));
            sort = *rest;
        }
        require_type(&sort, "the sort of a data type must end in `Type`")?;
        self.expect_word("where")?;
        let mut constructors = ArenaVec::new_in(self.arena);
        while self.at.is_word() && !self.at.is_boundary() {
            self.nodes += parameter_nodes;
            self.count_declaration()?;
            let name = self.name("a constructor")?;
            self.colon("`:` and the type of the constructor")?;
            self.constructor_type()?;
            constructors.push(Constructor { name, ty: self.pop() });
        }
        let data = Data {
            parameters: parameters.into_bump_slice(),
            indices: indices.into_bump_slice(),
            constructors: constructors.into_bump_slice(),
        };
        Ok((name, EntryKind::Data(self.arena.alloc(data))))
    }

    /// A term whose leading binders may lack their `Π` and may have a bound.
    fn constructor_type(&mut self) -> Parsed {
        let start = self.at.start;
        if matches!(self.at.token, Token::Pi | Token::Word(Word::Pi)) {
            self.at.advance();
        } else if !self.at.starts_binder() {
            return self.term();
        }
        let binder = self.binder()?;
        if self.at.token == Token::OpenBrace {
            self.field_bound(binder.name)?;
        }
        self.expect(Token::Arrow, "`→`")?;
        self.nested(Self::constructor_type)?;
        self.reduce(Kind::Pi(binder), 2, start)
    }

    /// Reads `{field ≤ 7}`, which only code generators use.
    fn field_bound(&mut self, field: &str) -> Parsed {
        if let Some(ty) = self.terms.last().filter(|ty| ty.kind != Kind::Prim(Prim::Nat)) {
            return Err(SyntaxError::new(ty.span, "only a field of type `Nat` can have a bound"));
        }
        let opening = self.opening();
        self.expect_word(field).map_err(|error| error.or_help("a bound names its own field"))?;
        self.expect(Token::AtMost, "`≤`")?;
        self.refuse_leading_zero()?;
        self.expect(Token::Number, "a number")?;
        self.close(opening)
    }

    /// Reads `: sort where uncons : type`.
    fn observation(&mut self) -> Parsed<[Expr<'a>; 2]> {
        self.colon("`: Type`")?;
        let sort = self.whole_term()?;
        self.expect_word("where")?;
        self.expect_word("uncons")?;
        self.colon("`:` and the type of `uncons`")?;
        Ok([sort, self.whole_term()?])
    }

    /// `Stream` is built in, so an entry that spells it out declares nothing.
    fn built_in_stream(&mut self) -> Parsed {
        self.at = self.at.next().next();
        self.binder()?;
        self.pop();
        self.observation().map(drop)
    }

    /// A `ν` entry, as the definition that it stands for.
    fn family(&mut self) -> Declared<'a> {
        let start = self.opening();
        let name = self.name("the name of the family")?;
        // The binders are read twice, so that the type and the body have nodes of their own.
        let first_binder = self.at;
        self.family_binders()?;
        self.at = first_binder;
        let binders = self.family_binders()?;
        let [sort, uncons] = self.observation()?;
        require_type(&sort, "the sort of a `ν` family must be `Type`")?;

        let arguments: Vec<_> = binders.iter().map(|binder| Expr::name(binder.name)).collect();
        let itself = Expr::name(name).applied(self.arena, &arguments);
        let step = match (uncons.kind, uncons.parts) {
            (Kind::Pi(_), [domain, step]) if *domain == itself => *step,
            _ => {
                let message = format!("the type of `uncons` must start with `{itself} →`");
                return Err(SyntaxError::new(uncons.span, message));
            }
        };
        self.bind_all(&binders, Kind::Lambda, step, start)?;
        self.reduce(Kind::Nu(name), 1, start)?;
        let body = self.pop();
        self.bind_all(&binders, Kind::Pi, sort, start)?;
        let definition = Definition { mode: Mode::Spec, internal: false, ty: self.pop(), body };
        Ok((name, EntryKind::Definition(self.arena.alloc(definition))))
    }

    fn family_binders(&mut self) -> Parsed<Vec<&'a Binder<'a>>> {
        let mut binders = vec![self.binder()?];
        while self.at.token == Token::Open {
            self.require_room(binders.len())?;
            binders.push(self.binder()?);
        }
        Ok(binders)
    }

    /// Wraps a term in binders whose types are on the stack.
    fn bind_all(
        &mut self,
        binders: &[&'a Binder<'a>],
        kind: fn(&'a Binder<'a>) -> Kind<'a>,
        inner: Expr<'a>,
        start: usize,
    ) -> Parsed {
        self.terms.push(inner);
        self.heights.push(height(&inner));
        binders.iter().rev().try_for_each(|binder| self.reduce(kind(binder), 2, start))
    }

    /// Skips to the next entry. Brackets must balance, or the skip could hide the rest of the file.
    fn pass_over(&mut self, head: &ProtocolHead<'a>) -> Declared<'a> {
        self.at = head.last.next();
        let mut open = Vec::new();
        let mut after_colon = false;
        loop {
            self.require_room(open.len())?;
            let token = self.at.token;
            let may_end = open.is_empty() && (self.at.starts_line || !after_colon);
            match token {
                Token::Close | Token::CloseBrace | Token::End => match open.pop() {
                    Some(opening) => self.close(opening)?,
                    None => break,
                },
                Token::Open | Token::OpenBrace => open.push(self.opening()),
                Token::Quote | Token::BytesQuote => self.path().map(drop)?,
                _ if may_end && self.at.starts_entry() => break,
                _ if open.is_empty() && self.at.starts_line && self.at.looks_like_entry() => {
                    return Err(self.no_entry());
                }
                _ => self.at.advance(),
            }
            after_colon = token == Token::Colon;
        }
        Ok((head.name, EntryKind::Protocol(head.mode)))
    }
}

fn require_type(sort: &Expr, message: &str) -> Parsed {
    match sort.kind {
        Kind::Prim(Prim::Type) => Ok(()),
        _ => Err(SyntaxError::new(sort.span, message)),
    }
}

fn height(term: &Expr) -> u32 {
    1 + deep(|| term.parts.iter().map(height).max().unwrap_or(0))
}
