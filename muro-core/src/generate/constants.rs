//! The values that the book itself suggests as inputs to an entry.

use std::hash::Hash;
use std::iter;
use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::Input;
use super::token::Token;
use crate::Arena;
use crate::book::{EntryId, Origin};
use crate::kernel::Checked;
use crate::kernel::term::{Form, Term};
use crate::primitive::{Literal, Prim, Width};
use crate::syntax::Mode;

/// How many entries are read below an entry, and how many above it.
const NEIGHBOURS: usize = 48;
/// How many users of one callee are looked at, and how many users of each of those.
const SIBLINGS: usize = 8;
/// How many nodes of a neighbour are read. The entry itself is read whole.
const NODES: usize = 4096;
/// How many closed terms are computed, and the steps for each.
const COMPUTED: usize = 64;
const STEPS: i64 = 4000;
/// The largest numeral that unary code is given the steps for at the first try.
const COUNTABLE: u64 = 4096;
/// From this depth of calls on, the depth is itself a number to try.
const DEEP: u64 = 16;
/// The longest text that is used as an input, or made.
pub(super) const LONGEST_TEXT: usize = 1 << 17;

/// What is written in an entry, in those that it uses, and in those that use it, nearest first.
#[derive(Default)]
pub(crate) struct Constants {
    /// Numerals and words.
    pub(super) literals: Vec<(Option<Width>, u64)>,
    is_literal: FxHashSet<u64>,
    pub(super) texts: Vec<Vec<u8>>,
    /// Closed values of data types.
    pub(super) data: Vec<Vec<Token>>,
    /// The definitions that take arguments.
    pub(super) functions: Vec<EntryId>,
    /// Whether the entry's code, or what it uses, may single out one input among many: it has an
    /// operation on words or texts, a large numeral, or a function or stream as an argument.
    pub has_narrow_tests: bool,
    /// Whether it has such an operation.
    pub has_operations: bool,
    /// How many of the texts stand in the entry itself.
    pub(super) own_texts: usize,
    pub largest_numeral: u64,
    /// For `Nat`, and then for each width.
    pub(super) numbers: [OnceLock<Vec<u64>>; 5],
    pub(super) octets: OnceLock<Vec<u8>>,
    pub(super) pieces: OnceLock<Vec<Vec<u8>>>,
}

impl Constants {
    pub(super) fn around(checked: &Checked, entry: EntryId) -> Self {
        let (program, graph) = (&checked.program, &checked.program.graph);
        let mut entries = nearest(entry, |id| graph.names(id));
        let below = entries.len();
        entries.extend(nearest(entry, |id| graph.users(id)).into_iter().skip(1));
        // The evidence about a sibling may hold the input that a shared helper needs.
        let callees = graph.names(entry).iter().filter(|&&id| is_users_function(checked, id));
        let siblings = callees.flat_map(|&id| graph.users(id).iter().take(SIBLINGS));
        let evidence = siblings.flat_map(|&id| {
            iter::once(&id).chain(graph.users(id)).copied().take(SIBLINGS).collect::<Vec<_>>()
        });
        entries.extend(
            evidence.filter(|&id| program.item(id).mode == Mode::Evidence).take(NEIGHBOURS / 2),
        );
        let (mut constants, mut closed) = (Self::default(), Vec::new());
        for (at, id) in distinct(entries).into_iter().enumerate() {
            let (item, body) = (program.item(id), &program.bodies[id.0 as usize]);
            // What a proof says is in its type.
            let has_code = item.mode != Mode::Evidence && program.book.definition(id).is_some();
            constants.functions.extend((has_code && body.arity > 0 && id != entry).then_some(id));
            if program.book.file_of(id).origin == Origin::Prelude || item.data.is_some() {
                continue;
            }
            closed.extend((has_code && body.arity == 0).then_some(body.term));
            let nodes = if id == entry { usize::MAX } else { NODES };
            let (had_operations, texts) = (constants.has_operations, constants.texts.len());
            let is_narrow = constants.read(item.ty, nodes, &mut closed)
                | (has_code && constants.read(body.term, nodes, &mut closed));
            constants.has_narrow_tests |= is_narrow && at < below;
            constants.has_operations &= had_operations || at < below;
            constants.own_texts += if id == entry { constants.texts.len() - texts } else { 0 };
        }
        constants.compute(checked, &closed[..closed.len().min(COMPUTED)]);
        // Each definition of a long chain may take one off a number, and only a larger one gets through.
        let depth = call_depth(checked, entry);
        constants.literals.extend((depth >= DEEP).then_some((None, depth + 1)));
        constants.literals = distinct(constants.literals);
        constants.is_literal = constants.literals.iter().map(|&(_, number)| number).collect();
        let countable = constants.written(None).filter(|&number| number <= COUNTABLE);
        constants.largest_numeral = countable.max().unwrap_or(0);
        constants.texts = distinct(constants.texts);
        constants
    }

    /// How many times the usual steps a search gets. Code on words and texts takes many.
    pub fn scale(&self) -> i64 {
        if self.has_operations { 5 } else { 1 }
    }

    /// Whether a numeral or a word with this value is among them.
    pub fn has(&self, number: u64) -> bool {
        self.is_literal.contains(&number)
    }

    /// Adds the values of closed terms, such as a bound that is worked out.
    fn compute<'a>(&mut self, checked: &'a Checked<'a>, closed: &[&'a Term<'a>]) {
        let arena = Arena::new();
        for &term in closed {
            let mut machine = checked.machine(&arena);
            machine.refuel(STEPS);
            let Ok(value) = Input::of_terms(&mut machine, std::slice::from_ref(term)) else {
                continue;
            };
            value.arguments.iter().for_each(|token| self.add(token));
            if value.arguments[0].data().is_some() {
                self.data.push(value.arguments);
            }
        }
    }

    fn add(&mut self, token: &Token) {
        if let Token::Number(width, number) = *token {
            self.literals.push((width, number));
        }
        self.texts.extend(token.text().filter(|text| text.len() <= LONGEST_TEXT).map(Vec::from));
    }

    /// Keeps the literals of a term and lists its closed operations and data. Says whether it has
    /// a narrow test.
    fn read<'a>(
        &mut self,
        term: &'a Term<'a>,
        nodes: usize,
        closed: &mut Vec<&'a Term<'a>>,
    ) -> bool {
        let mut is_narrow = false;
        // Each term comes with whether it lies inside a closed term that is already listed.
        let mut pending = vec![(term, false)];
        for _ in 0..nodes {
            let Some((term, mut is_listed)) = pending.pop() else { break };
            is_narrow |= is_narrow_test(term);
            self.has_operations |= matches!(term.form, Form::Prim(prim) if prim.is_operation());
            let is_worth_computing = match (term.form, term.parts) {
                (Form::Literal, _) => {
                    self.add(&Token::of_literal(term.literal()));
                    false
                }
                (Form::Prim(prim), [number]) if number.form == Form::Literal => {
                    let width = Width::ALL.into_iter().find(|width| width.from_nat() == prim);
                    if let (Some(width), Literal::Nat(bits)) = (width, number.literal()) {
                        self.literals.push((Some(width), width.wrap(bits)));
                        continue;
                    }
                    prim.is_operation()
                }
                (Form::Prim(prim), _) => prim.is_operation(),
                (Form::App, [head, ..]) => matches!(head.form, Form::Constructor(..)),
                _ => false,
            };
            if is_worth_computing && !is_listed && closed.len() < COMPUTED && is_closed(term) {
                is_listed = true;
                closed.push(term);
            }
            pending.extend(term.parts.iter().take(nodes).rev().map(|part| (part, is_listed)));
        }
        is_narrow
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

/// How many calls it takes to reach the farthest definition that an entry uses.
fn call_depth(checked: &Checked, entry: EntryId) -> u64 {
    let (mut seen, mut level, mut depth) = (FxHashSet::from_iter([entry]), vec![entry], 0);
    while seen.len() < COUNTABLE as usize {
        let callees = level.iter().flat_map(|&id| checked.program.graph.calls(id));
        level = callees.copied().filter(|&id| seen.insert(id)).collect();
        if level.is_empty() {
            break;
        }
        depth += 1;
    }
    depth
}

/// Whether an entry is a program of the user's that takes arguments.
pub(super) fn is_users_function(checked: &Checked, id: EntryId) -> bool {
    let program = &checked.program;
    program.item(id).mode == Mode::Run
        && program.bodies[id.0 as usize].arity > 0
        && program.book.file_of(id).origin == Origin::User
}

fn is_narrow_test(term: &Term) -> bool {
    match (term.form, term.parts) {
        (Form::Prim(prim), _) => prim.is_operation(),
        (Form::Literal, _) => matches!(term.literal(), Literal::Nat(4..)),
        (Form::Lambda, [domain, _]) => matches!(domain.form, Form::Pi | Form::Prim(Prim::Stream)),
        _ => false,
    }
}

/// Whether a term has no free variable, and is small enough to be worth a look.
pub(super) fn is_closed<'a>(term: &'a Term<'a>) -> bool {
    let mut nodes = 0;
    !term.any(&mut |term, bound| {
        nodes += 1;
        nodes > NODES || matches!(term.form, Form::Local(index) if index >= bound)
    })
}

pub(super) fn distinct<T: Clone + Eq + Hash>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = FxHashSet::default();
    items.into_iter().filter(|item| seen.insert(item.clone())).collect()
}
