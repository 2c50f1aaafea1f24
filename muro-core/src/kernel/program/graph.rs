//! Which entries name which: recursive blocks, dependents and axiom dependencies.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Lists;
use super::components::components;
use crate::book::{Book, EntryId};
use crate::syntax::EntryKind;

#[derive(Default)]
pub(super) struct Builder {
    names: Lists,
    calls: Lists,
    scratch: Vec<EntryId>,
}

impl Builder {
    /// Adds the next entry, with what its type and its body name.
    pub fn add(&mut self, book: &Book, in_type: &[EntryId], in_body: &[EntryId]) {
        self.names.push_sorted(in_type.iter().chain(in_body).copied(), &mut self.scratch);
        let definitions = in_body.iter().copied().filter(|&id| book.definition(id).is_some());
        self.calls.push_sorted(definitions, &mut self.scratch);
    }

    pub fn finish(self, book: &Book) -> Graph {
        let Self { names, calls, .. } = self;
        let count = book.ids().len();
        let edges = (0..count as u32)
            .flat_map(|user| names.get(user).iter().map(move |used| (used.0, EntryId(user))));
        let users = Lists::grouped(count, edges);
        let component = components(count, |node| calls.get(node));
        let blocks = Lists::grouped(count, component.iter().copied().zip((0..).map(EntryId)));
        let dependents = (0..count).map(|_| OnceLock::new()).collect();
        let mut graph = Graph {
            names,
            calls,
            users,
            component,
            blocks,
            dependents,
            axioms: Default::default(),
        };
        for axiom in book.ids().filter(|&id| matches!(book.entry(id).kind, EntryKind::Axiom(..))) {
            let passes_on = |id| book.definition(id).is_some();
            for user in graph.users_through(axiom, passes_on).into_iter().chain([axiom]) {
                graph.axioms.entry(user).or_default().push(axiom);
            }
        }
        graph
    }
}

pub(crate) struct Graph {
    /// What each entry names anywhere.
    names: Lists,
    /// The definitions that each body names.
    calls: Lists,
    users: Lists,
    component: Vec<u32>,
    blocks: Lists,
    dependents: Vec<OnceLock<Vec<EntryId>>>,
    axioms: FxHashMap<EntryId, Vec<EntryId>>,
}

impl Graph {
    pub fn names(&self, id: EntryId) -> &[EntryId] {
        self.names.get(id.0)
    }

    /// The definitions that the body of an entry names, in book order.
    pub fn calls(&self, id: EntryId) -> &[EntryId] {
        self.calls.get(id.0)
    }

    /// The entries that name this one, in book order.
    pub fn users(&self, id: EntryId) -> &[EntryId] {
        self.users.get(id.0)
    }

    /// The entries that are mutually recursive with this one, itself included, in book order.
    pub fn block(&self, id: EntryId) -> &[EntryId] {
        self.blocks.get(self.component[id.0 as usize])
    }

    pub fn is_recursive(&self, id: EntryId) -> bool {
        self.block(id).len() > 1 || self.calls.get(id.0).contains(&id)
    }

    /// The other entries that name this one, directly or through each other, in book order.
    pub fn dependents(&self, id: EntryId) -> &[EntryId] {
        self.dependents[id.0 as usize].get_or_init(|| self.users_through(id, |_| true))
    }

    /// For each entry, whether it is one of these or a dependent of one.
    pub fn leads_to_any(&self, mut pending: Vec<EntryId>) -> Vec<bool> {
        let mut leads = vec![false; self.component.len()];
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut leads[id.0 as usize], true) {
                pending.extend(self.users(id));
            }
        }
        leads
    }

    /// The axioms that an entry depends on, in book order.
    pub fn axioms(&self, id: EntryId) -> &[EntryId] {
        self.axioms.get(&id).map_or(&[], Vec::as_slice)
    }

    fn users_through(&self, id: EntryId, counts: impl Fn(EntryId) -> bool) -> Vec<EntryId> {
        let mut seen = FxHashSet::from_iter([id]);
        let (mut found, mut next) = (vec![id], 0);
        while let Some(used) = found.get(next) {
            let users = self.users.get(used.0).iter();
            found.extend(users.filter(|&&user| counts(user) && seen.insert(user)));
            next += 1;
        }
        found.swap_remove(0);
        found.sort_unstable();
        found
    }
}
