//! What the operators look up in the whole book. Each table is built on first use, so that the
//! cost of a mutant does not grow with the book.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::terms::{self, keyword};
use crate::Arena;
use crate::book::{Book, EntryId, Origin};
use crate::kernel::Checked;
use crate::order::OrderBy;
use crate::primitive::Prim;
use crate::syntax::{Constructor, Expr, Kind};

/// The tables borrow nothing, so that mutants may live in an arena that dies before the book's.
pub struct Index<'a> {
    pub checked: &'a Checked<'a>,
    constants: OnceLock<Constants>,
    functions: OnceLock<Functions>,
}

/// A term without parts that fills a type.
#[derive(Clone, Copy)]
pub enum Constant {
    Zero,
    Tt,
    /// A constructor without fields, by its data type and its position there.
    Declared(EntryId, usize),
}

/// The constants in the order in which they fill a type, by the hash of their type as read
/// where no global is shadowed.
#[derive(Default)]
pub struct Constants {
    pub all: Vec<(Constant, u64)>,
    pub by_hash: FxHashMap<u64, Vec<Constant>>,
}

/// The run definitions, in groups whose declared types convert.
#[derive(Default)]
struct Functions {
    groups: Vec<Vec<EntryId>>,
    group_of: FxHashMap<EntryId, usize>,
}

impl<'a> Index<'a> {
    pub fn new(checked: &'a Checked<'a>) -> Self {
        Self { checked, constants: OnceLock::new(), functions: OnceLock::new() }
    }

    /// Whether two types convert. Identical ones need no kernel.
    pub fn converts(&self, scratch: &Arena, scope: &[&str], a: &Expr, b: &Expr) -> bool {
        a == b || self.checked.converts(scratch, scope, a, b)
    }

    pub fn constants(&self) -> &Constants {
        self.constants.get_or_init(|| Constants::new(self.checked))
    }

    /// The run definitions whose type converts with this one's: the prelude's, then in book order.
    pub fn same_typed(&self, def: EntryId) -> &[EntryId] {
        let functions = self.functions.get_or_init(|| self.group_functions());
        functions.group_of.get(&def).map_or(&[], |&group| &functions.groups[group])
    }

    /// The atoms of the book, sorted.
    pub fn atoms(&self) -> &'a [&'a str] {
        &self.checked.program.atoms
    }

    fn group_functions(&self) -> Functions {
        let book = self.checked.book();
        let mut definitions: Vec<_> = terms::run_definitions(book).collect();
        definitions.order_by(|&(id, _)| book.file_of(id).origin != Origin::Prelude);
        let mut functions = Functions::default();
        let mut known: FxHashMap<u64, Vec<(&Expr, usize)>> = FxHashMap::default();
        let mut scratch = Arena::new();
        for (id, ty) in definitions {
            let bucket = known.entry(self.checked.head_hash(&scratch, &[], ty)).or_default();
            let found = bucket.iter().find(|(other, _)| self.converts(&scratch, &[], ty, other));
            let group = found.map_or(functions.groups.len(), |&(_, group)| group);
            if group == functions.groups.len() {
                bucket.push((ty, group));
                functions.groups.push(Vec::new());
            }
            functions.groups[group].push(id);
            functions.group_of.insert(id, group);
            scratch.reset();
        }
        functions
    }
}

impl Constant {
    /// The term, and its type as written.
    pub fn typed<'a>(self, book: &Book<'a>) -> (Expr<'a>, &'a Expr<'a>) {
        match self {
            Self::Zero => (Expr::leaf(Kind::Zero), const { &keyword(Prim::Nat) }),
            Self::Tt => (keyword(Prim::Tt), const { &keyword(Prim::Unit) }),
            Self::Declared(id, position) => {
                let constructor = &constructors(book, id)[position];
                (Expr::name(constructor.name), &constructor.ty)
            }
        }
    }
}

impl Constants {
    fn new(checked: &Checked) -> Self {
        let book = checked.book();
        let declared = book.ids().flat_map(|id| {
            (0..constructors(book, id).len()).map(move |position| Constant::Declared(id, position))
        });
        let (mut constants, mut scratch, mut last) = (Self::default(), Arena::new(), None);
        for constant in [Constant::Zero, Constant::Tt].into_iter().chain(declared) {
            let (_, ty) = constant.typed(book);
            let hash = match last {
                _ if matches!(ty.kind, Kind::Pi(_)) => continue,
                Some((sibling, hash)) if sibling == ty => hash,
                _ => checked.head_hash(&scratch, &[], ty),
            };
            last = Some((ty, hash));
            constants.by_hash.entry(hash).or_default().push(constant);
            constants.all.push((constant, hash));
            scratch.reset();
        }
        constants
    }
}

fn constructors<'a>(book: &Book<'a>, id: EntryId) -> &'a [Constructor<'a>] {
    terms::data(book, id).map_or(&[], |data| data.constructors)
}
