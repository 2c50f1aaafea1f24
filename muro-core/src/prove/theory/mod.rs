//! A book as the prover sees it: terms, their types, their normal forms and sample values.

mod build;
mod closed;
mod counterexample;
mod eval;
mod sample;
mod statement;
mod table;
mod term;
mod translate;
mod types;

use std::cell::{Cell, RefCell};
use std::hash::Hash;

use rustc_hash::FxHashMap;
pub use sample::Tested;
pub use statement::{Binder, Conjecture, Statement};
use table::Table;
pub use term::{Head, Term, subterms, variables};
use term::{Node, Variable, with_terms};
pub use types::Variant;

use crate::Arena;
use crate::book::EntryId;
use crate::kernel::{Checked, Quantity};
use crate::primitive::Prim;

/// A result that is worked out once for each key.
type Memo<K, V> = RefCell<FxHashMap<K, V>>;

/// Makes and evaluates terms. It reads a definition of the book when it first meets it.
pub struct Theory<'a> {
    pub checked: &'a Checked<'a>,
    pub arena: &'a Arena,
    terms: RefCell<Table<'a>>,
    variable_count: Cell<u32>,
    bodies: Memo<EntryId, Option<translate::Body<'a>>>,
    signatures: Memo<EntryId, Option<Term<'a>>>,
    variants: Memo<Term<'a>, Option<&'a [Variant<'a>]>>,
    pools: Memo<Term<'a>, &'a [Term<'a>]>,
    /// For a statement's key and a number of tests, how many of them it passed.
    passed: Memo<(Term<'a>, usize), usize>,
    /// The names that the user gave to the variables of each template.
    binder_names: Memo<Term<'a>, Vec<&'a str>>,
    /// The names that the user first gave to each constructor's fields.
    field_names: Memo<Head<'a>, &'a [&'a str]>,
    /// The literals that the definitions and statements mention.
    literals: RefCell<Vec<Term<'a>>>,
    steps: Cell<u64>,
    limit: Cell<u64>,
    depth: Cell<u32>,
}

impl<'a> Theory<'a> {
    pub fn new(arena: &'a Arena, checked: &'a Checked<'a>) -> Self {
        Self {
            checked,
            arena,
            terms: RefCell::default(),
            variable_count: Cell::new(0),
            bodies: Memo::default(),
            signatures: Memo::default(),
            variants: Memo::default(),
            pools: Memo::default(),
            passed: Memo::default(),
            binder_names: Memo::default(),
            field_names: Memo::default(),
            literals: RefCell::default(),
            steps: Cell::new(0),
            limit: Cell::new(u64::MAX),
            depth: Cell::new(0),
        }
    }

    pub fn spend(&self, steps: usize) {
        self.steps.set(self.steps.get() + steps as u64);
    }

    pub fn steps_left(&self) -> u64 {
        self.limit.get().saturating_sub(self.steps.get())
    }

    /// Whether the steps have run out. Evaluation then leaves calls as they are.
    pub fn is_exhausted(&self) -> bool {
        self.steps.get() >= self.limit.get()
    }

    /// Does some work with at most `steps` of the steps that are left.
    pub fn within<T>(&self, steps: u64, work: impl FnOnce() -> T) -> T {
        let outer = self.limit.get();
        self.limit.set(outer.min(self.steps.get().saturating_add(steps)));
        let result = work();
        self.limit.set(outer);
        result
    }

    /// The one term with this head and these arguments. Making it is a step.
    pub fn term(&self, head: Head<'a>, args: &[Term<'a>]) -> Term<'a> {
        self.spend(1);
        if let (Head::Prim(Prim::Suc), [arg]) = (head, args)
            && let Head::Number(number) = arg.head
            && number < u64::MAX
        {
            return self.leaf(Head::Number(number + 1));
        }
        let hash = table::hash(head, args);
        let known = self.terms.borrow().find(hash, head, args);
        known.unwrap_or_else(|| self.new_term(hash, head, args))
    }

    #[inline(never)]
    fn new_term(&self, hash: u32, head: Head<'a>, args: &[Term<'a>]) -> Term<'a> {
        let mut terms = self.terms.borrow_mut();
        // Once the table has outgrown the processor's cache, a new term takes twice as long.
        self.spend(usize::from(terms.len() > 100_000));
        let args = &*self.arena.alloc_slice_copy(args);
        let mut node = Node {
            head,
            args,
            id: terms.len() as u32,
            size: 1,
            has_variables: matches!(head, Head::Variable(_)),
            has_params: matches!(head, Head::Param(_)),
            is_value: head.is_constructor(),
            hash,
            next: Cell::new(None),
            normal: Cell::new(None),
            unfolded: Cell::new(None),
        };
        for arg in args {
            node.size = node.size.saturating_add(arg.size);
            node.has_variables |= arg.has_variables;
            node.has_params |= arg.has_params;
            node.is_value &= arg.is_value;
        }
        let term = Term(self.arena.alloc(node));
        terms.insert(term);
        term
    }

    /// A variable that differs from all others.
    pub fn variable(&self, name: &'a str, ty: Term<'a>, quantity: Quantity) -> Term<'a> {
        let id = self.variable_count.replace(self.variable_count.get() + 1);
        self.leaf(Head::Variable(self.arena.alloc(Variable { id, name, ty, quantity })))
    }

    /// Rebuilds a term from the top. Where `change` gives a term, that is taken and not entered.
    pub fn map(
        &self,
        term: Term<'a>,
        change: &mut dyn FnMut(Term<'a>) -> Option<Term<'a>>,
    ) -> Term<'a> {
        if let Some(changed) = change(term) {
            return changed;
        }
        if term.args.is_empty() {
            return term;
        }
        with_terms(
            term.args,
            |arg| arg.visit(|| self.map(arg, change)),
            |args| if args == term.args { term } else { self.term(term.head, args) },
        )
    }

    pub fn replace(&self, term: Term<'a>, old: Term<'a>, new: Term<'a>) -> Term<'a> {
        self.map(term, &mut |part| {
            if part == old { Some(new) } else { (part.id < old.id).then_some(part) }
        })
    }

    /// Puts a param for each of these variables.
    pub fn template(&self, term: Term<'a>, variables: &[Term<'a>]) -> Term<'a> {
        self.map(term, &mut |part| match part.head {
            Head::Variable(_) => {
                variables.iter().position(|&it| it == part).map(|at| self.param(at))
            }
            _ => (!part.has_variables).then_some(part),
        })
    }

    /// Puts these terms for the params, and computes nothing.
    pub fn instantiate(&self, template: Term<'a>, args: &[Term<'a>]) -> Term<'a> {
        self.map(template, &mut |part| match part.head {
            Head::Param(at) => args.get(at as usize).copied(),
            _ => (!part.has_params).then_some(part),
        })
    }

    pub fn name(&self, entry: EntryId) -> &'a str {
        self.checked.book().entry(entry).name
    }
}

/// A computation that comes to need its own result, as a dependent type may make it, gets the default.
fn memoised<K: Copy + Eq + Hash, V: Copy + Default>(
    memo: &Memo<K, V>,
    key: K,
    compute: impl FnOnce() -> V,
) -> V {
    if let Some(&known) = memo.borrow().get(&key) {
        return known;
    }
    memo.borrow_mut().insert(key, V::default());
    let value = compute();
    memo.borrow_mut().insert(key, value);
    value
}
