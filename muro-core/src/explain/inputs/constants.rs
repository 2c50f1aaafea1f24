//! The values that the book itself suggests as inputs to an entry.

use std::hash::Hash;
use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use crate::Arena;
use crate::book::{EntryId, Origin};
use crate::kernel::Fuel;
use crate::kernel::machine::Machine;
use crate::kernel::program::Program;
use crate::kernel::term::{Form, Term};
use crate::primitive::{Literal, Prim};
use crate::syntax::Mode;

/// How many entries are read below an entry, and how many above it.
const NEIGHBOURS: usize = 32;
/// How many nodes of one type or body are read.
const NODES: usize = 4096;
/// How many things of one kind are kept.
pub(super) const KEPT: usize = 48;
/// The largest numeral that unary code is given the steps for.
const COUNTABLE: u64 = 4096;
/// The longest literal that is used as an input.
const LONGEST_LITERAL: usize = 4096;
/// The longest text that is made up or edited.
pub(super) const LONGEST: usize = 300;

/// What is written in an entry, in those that it uses, and in those that use it, nearest first.
#[derive(Default)]
pub(crate) struct Constants<'a> {
    pub(super) naturals: Vec<u64>,
    pub(super) words: Vec<u64>,
    pub(super) texts: Vec<Vec<u8>>,
    /// Closed terms whose values are still to be added to those.
    computed: Vec<&'a Term<'a>>,
    /// Closed terms that a constructor heads, with their data types.
    pub data: Vec<(EntryId, &'a Term<'a>)>,
    /// The definitions that take arguments.
    pub functions: Vec<EntryId>,
    /// The closed arguments to which the entry is applied.
    pub calls: Vec<&'a [Term<'a>]>,
    /// Whether the entry's own code, or what it uses, has an operation on words or texts, a large
    /// numeral, or a function or stream as an argument.
    pub is_sharp: bool,
    largest_numeral: u64,
    /// For `Nat`, and then for each width.
    pub(super) numbers: [OnceLock<Vec<u64>>; 5],
    pub(super) pieces: OnceLock<Vec<Vec<u8>>>,
}

impl<'a> Constants<'a> {
    pub fn around(program: &'a Program<'a>, entry: EntryId) -> Self {
        let graph = &program.graph;
        let mut entries = nearest(entry, |id| graph.names(id));
        let below = entries.len();
        entries.extend(nearest(entry, |id| graph.users(id)).into_iter().skip(1));
        let mut constants = Self::default();
        for (at, id) in distinct(entries).into_iter().enumerate() {
            let Some(definition) = program.book.definition(id) else { continue };
            let body = &program.bodies[id.0 as usize];
            if body.arity > 0 && id != entry && definition.mode != Mode::Evidence {
                constants.functions.push(id);
            }
            if program.book.file_of(id).origin == Origin::Prelude {
                continue;
            }
            // What a proof says is in its type.
            let is_proof = definition.mode == Mode::Evidence;
            if body.arity == 0 && !is_proof {
                constants.computed.push(body.term);
            }
            let is_sharp = constants.read(program.item(id).ty, entry)
                | (!is_proof && constants.read(body.term, entry));
            constants.is_sharp |= is_sharp && at < below;
        }
        constants.compute(program);
        constants.naturals = distinct(constants.naturals);
        let countable = constants.naturals.iter().copied().filter(|&number| number <= COUNTABLE);
        constants.largest_numeral = countable.max().unwrap_or(0);
        constants.words = distinct(constants.words);
        constants.texts = distinct(constants.texts);
        constants.calls.truncate(KEPT);
        constants.data.truncate(4 * KEPT);
        constants
    }

    pub fn largest_numeral(&self) -> i64 {
        self.largest_numeral as i64
    }

    /// Adds the values of closed definitions and operations, such as a bound that is worked out.
    fn compute(&mut self, program: &Program<'a>) {
        let arena = Arena::new();
        for term in std::mem::take(&mut self.computed).into_iter().take(KEPT) {
            let mut machine = Machine::new(&arena, program, Fuel(2));
            if let Ok(Some(literal)) =
                machine.eval(term, None).and_then(|to| machine.as_literal(to))
            {
                self.add(literal);
            }
        }
    }

    fn add(&mut self, literal: Literal) {
        match literal {
            Literal::Nat(number) => self.naturals.push(number),
            Literal::Word(_, bits) => self.words.push(bits),
            _ if literal.size() > LONGEST_LITERAL => {}
            Literal::String(text) => self.texts.push(text.into()),
            Literal::Bytes(octets) => self.texts.push(octets.into()),
            Literal::Big(_) | Literal::Atom(_) => {}
        }
    }

    /// Keeps what a term offers, and says whether it is sharp.
    fn read(&mut self, term: &'a Term<'a>, entry: EntryId) -> bool {
        let mut any_sharp = false;
        // Each term comes with whether it lies inside a closed term that is already kept.
        let mut pending = vec![(term, false)];
        for _ in 0..NODES {
            let Some((term, mut kept)) = pending.pop() else { break };
            let (head, arguments) = term.spine();
            any_sharp |= is_sharp(term);
            match (head.form, head.parts) {
                (Form::Literal, _) => self.add(term.literal()),
                (Form::Prim(Prim::ToU8 | Prim::ToU32 | Prim::ToU64 | Prim::ToI64), [number])
                    if number.form == Form::Literal =>
                {
                    if let Literal::Nat(bits) = number.literal() {
                        self.words.push(bits);
                    }
                    continue;
                }
                (Form::Prim(prim), _) if prim.is_operation() && self.computed.len() < KEPT => {
                    self.computed.extend(is_closed(term).then_some(term));
                }
                (Form::Constructor(_, data), _) if !kept && !arguments.is_empty() => {
                    kept = is_closed(term);
                    self.data.extend(kept.then_some((data, term)));
                }
                (Form::Definition(id), _) if id == entry && !arguments.is_empty() => {
                    self.calls.extend(is_closed(term).then_some(arguments));
                }
                _ => {}
            }
            pending.extend(term.parts.iter().take(NODES).rev().map(|part| (part, kept)));
        }
        any_sharp
    }
}

/// An entry, and the first few that can be reached from it.
fn nearest<'g>(entry: EntryId, next: impl Fn(EntryId) -> &'g [EntryId]) -> Vec<EntryId> {
    let (mut found, mut at) = (vec![entry], 0);
    while at < found.len() && found.len() < NEIGHBOURS {
        for id in next(found[at]).iter().take(NEIGHBOURS) {
            if !found.contains(id) {
                found.push(*id);
            }
        }
        at += 1;
    }
    found
}

fn is_sharp(term: &Term) -> bool {
    match (term.form, term.parts) {
        (Form::Prim(prim), _) => prim.is_operation(),
        (Form::Literal, _) => matches!(term.literal(), Literal::Nat(4..)),
        (Form::Lambda, [domain, _]) => matches!(domain.form, Form::Pi | Form::Prim(Prim::Stream)),
        _ => false,
    }
}

/// Whether a term has no free variable, and is small enough to be worth a look.
fn is_closed<'a>(term: &'a Term<'a>) -> bool {
    let mut nodes = 0;
    !term.any(&mut |term, bound| {
        nodes += 1;
        nodes > LONGEST || matches!(term.form, Form::Local(index) if index >= bound)
    })
}

pub(super) fn distinct<T: Clone + Eq + Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = FxHashSet::default();
    items.into_iter().filter(|item| seen.insert(item.clone())).collect()
}
