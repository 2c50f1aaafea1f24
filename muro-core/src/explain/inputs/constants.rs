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
use crate::primitive::{Literal, Prim, Rule, Width};
use crate::syntax::Mode;

/// How many entries are read below an entry, and how many above it.
const NEIGHBOURS: usize = 32;
/// How many nodes of one type or body are read.
const NODES: usize = 4096;
/// How many things of one kind are kept.
const KEPT: usize = 48;
/// The largest numeral that unary code is given the steps for.
const COUNTABLE: u64 = 4096;
/// The longest text that is made up or edited.
const LONGEST: usize = 300;

/// What is written in an entry, in those that it uses, and in those that use it, nearest first.
#[derive(Default)]
pub(crate) struct Constants<'a> {
    naturals: Vec<u64>,
    words: Vec<u64>,
    texts: Vec<Vec<u8>>,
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
    numbers: [OnceLock<Vec<u64>>; 5],
    pieces: OnceLock<Vec<Vec<u8>>>,
}

impl<'a> Constants<'a> {
    pub fn around(program: &'a Program<'a>, entry: EntryId) -> Self {
        let graph = &program.graph;
        let mut entries = nearest(entry, |id| graph.names(id));
        let below = entries.len();
        entries.extend(nearest(entry, |id| graph.users(id)).into_iter().skip(1));
        let (mut constants, arena) = (Self::default(), Arena::new());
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
                constants.compute(&mut Machine::new(&arena, program, Fuel(2)), id);
            }
            let is_sharp = constants.read(program.item(id).ty, entry)
                | (!is_proof && constants.read(body.term, entry));
            constants.is_sharp |= is_sharp && at < below;
        }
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

    /// Adds the value of a closed definition, such as a bound that is worked out.
    fn compute(&mut self, machine: &mut Machine, id: EntryId) {
        if let Ok(Some(literal)) = machine.definition(id).and_then(|to| machine.as_literal(to)) {
            self.add(literal);
        }
    }

    fn add(&mut self, literal: Literal) {
        match literal {
            Literal::Nat(number) => self.naturals.push(number),
            Literal::Word(_, bits) => self.words.push(bits),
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

    /// The numerals to try, or the bits of the words, the likeliest first.
    pub fn numbers(&self, width: Option<Width>) -> &[u64] {
        self.numbers[width.map_or(0, |width| 1 + width as usize)].get_or_init(|| match width {
            None => self.numerals(),
            Some(width) => self.bit_patterns(width),
        })
    }

    fn lengths(&self) -> impl Iterator<Item = u64> {
        self.texts.iter().map(|text| text.len() as u64)
    }

    fn numerals(&self) -> Vec<u64> {
        let others = self.words.iter().copied().chain(self.lengths()).filter(|&n| n <= 1 << 16);
        let known = with_neighbours(self.naturals.iter().copied().chain(others));
        let beyond_widths = [16, 33, 65, 257].into_iter().filter(|_| self.is_sharp);
        distinct((0..4).chain(known).chain(4..=9).chain(beyond_widths))
    }

    fn bit_patterns(&self, width: Width) -> Vec<u64> {
        let (top, is_octet) = (1 << (width.bits() - 1), width == Width::U8);
        let octets = self.texts.iter().flatten().filter(|_| is_octet).map(|&octet| octet.into());
        let written = self.words.iter().chain(&self.naturals).copied();
        let written = written.filter(|&bits| width.wrap(bits) == bits);
        let known = with_neighbours(written.clone().chain(octets).chain(self.lengths()));
        let extremes = [u64::MAX, 3, top, top - 1, 0x0123_4567_89ab_cdef, u64::MAX - 1, top + 1];
        let few = || written.clone().take(6);
        let combined =
            few().flat_map(|a| few().flat_map(move |b| [a.wrapping_add(b), a.wrapping_mul(b)]));
        let negated = known.iter().take(KEPT / 2).map(|bits| bits.wrapping_neg());
        let powers =
            [4, 7, 8, 15, 16, 24, 31, 32, 48].into_iter().flat_map(|n| [1 << n, (1 << n) - 1]);
        let rest = 4..if is_octet { 256 } else { 12 };
        let all = (0..3).chain(known.iter().copied()).chain(extremes).chain(negated);
        distinct(all.chain(combined).chain(powers).chain(rest).map(|bits| width.wrap(bits)))
    }

    /// What strings and bytes are put together from.
    pub fn pieces(&self) -> &[Vec<u8>] {
        self.pieces.get_or_init(|| {
            let texts = || self.texts.iter().take(KEPT / 2);
            let written = self.words.iter().filter_map(|&bits| u8::try_from(bits).ok());
            let marks = texts().flatten().copied().filter(|octet| !octet.is_ascii_alphanumeric());
            let octets = distinct(written.chain(marks));
            let near =
                octets.iter().flat_map(|octet| [octet.wrapping_sub(1), octet.wrapping_add(1)]);
            let short = || texts().filter(|text| text.len() <= LONGEST);
            let parts = short().flat_map(|text| text.split(|octet| !octet.is_ascii_alphanumeric()));
            let lengths = with_neighbours(self.words.iter().chain(&self.naturals).copied());
            let runs = lengths.iter().filter(|&&length| length <= LONGEST as u64).take(KEPT / 4);

            let mut pieces = vec![b"a".to_vec()];
            pieces.extend(octets.iter().map(|&octet| vec![octet]));
            pieces.extend(texts().cloned());
            pieces.extend(near.chain(*b"b0\0\xff").map(|octet| vec![octet]));
            pieces.extend(parts.take(KEPT).chain(["é".as_bytes()]).map(<[u8]>::to_vec));
            pieces
                .extend(runs.map(|&length| (b'a'..=b'z').cycle().take(length as usize).collect()));
            if octets.iter().any(u8::is_ascii_digit) {
                let large = lengths.iter().filter(|&&number| number > 9).take(KEPT / 2);
                pieces.extend(large.map(|number| number.to_string().into_bytes()));
            }
            pieces.retain(|piece| !piece.is_empty());
            distinct(pieces)
        })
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
        (Form::Prim(prim), _) => matches!(prim.rule(), Rule::Operation(..) | Rule::Fold(_)),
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

fn with_neighbours(numbers: impl Iterator<Item = u64>) -> Vec<u64> {
    let near = |&number: &u64| [number.saturating_sub(1), number.saturating_add(1)];
    let numbers = distinct(numbers);
    let kept = numbers.iter().take(KEPT);
    distinct(kept.clone().copied().chain(kept.flat_map(near)))
}

fn distinct<T: Clone + Eq + Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = FxHashSet::default();
    items.into_iter().filter(|item| seen.insert(item.clone())).collect()
}
