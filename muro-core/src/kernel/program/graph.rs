//! Which entries name which: recursive blocks, re-check sets and axiom dependencies.

use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::book::{Book, EntryId};
use crate::stack::deep;
use crate::syntax::EntryKind;

/// One list of entries for each index, all in one allocation.
#[derive(Default)]
pub(crate) struct Lists {
    ends: Vec<u32>,
    items: Vec<EntryId>,
}

impl Lists {
    fn push_sorted(&mut self, list: impl Iterator<Item = EntryId>, scratch: &mut Vec<EntryId>) {
        scratch.extend(list);
        scratch.sort_unstable();
        scratch.dedup();
        self.items.append(scratch);
        self.ends.push(self.items.len() as u32);
    }

    /// Groups the entries by index, keeping their order.
    pub fn grouped(count: usize, pairs: impl Iterator<Item = (u32, EntryId)> + Clone) -> Self {
        let mut ends = vec![0; count];
        pairs.clone().for_each(|(index, _)| ends[index as usize] += 1);
        let mut total = 0;
        for end in &mut ends {
            total += std::mem::replace(end, total);
        }
        let mut items = vec![EntryId(0); total as usize];
        pairs.for_each(|(index, entry)| {
            items[ends[index as usize] as usize] = entry;
            ends[index as usize] += 1;
        });
        Self { ends, items }
    }

    pub fn get(&self, index: u32) -> &[EntryId] {
        let Some(&end) = self.ends.get(index as usize) else { return &[] };
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.items[start as usize..end as usize]
    }
}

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

    /// The blocks that differ or may differ once the body of `changed` calls `callees` instead.
    pub fn blocks_after(&self, changed: EntryId, callees: &[EntryId]) -> Vec<Vec<EntryId>> {
        let dependents = self.dependents(changed);
        let calls = |id: EntryId| if id == changed { callees } else { self.calls.get(id.0) };
        // Only an entry that leads back to the changed one can share a block with it.
        let mut nodes = self.block(changed).to_vec();
        let mut places: FxHashMap<_, _> = nodes.iter().copied().zip(0..).collect();
        let (mut edges, mut scratch) = (Lists::default(), Vec::new());
        while let Some(&caller) = nodes.get(edges.ends.len()) {
            let inside = |id: &&EntryId| **id == changed || dependents.binary_search(id).is_ok();
            let targets = calls(caller).iter().filter(inside).map(|&callee| {
                EntryId(*places.entry(callee).or_insert_with(|| {
                    nodes.push(callee);
                    nodes.len() as u32 - 1
                }))
            });
            edges.push_sorted(targets, &mut scratch);
        }
        let component = components(nodes.len(), |node| edges.get(node));
        let mut blocks = vec![Vec::new(); nodes.len()];
        nodes.iter().zip(component).for_each(|(&id, block)| blocks[block as usize].push(id));
        let old = self.block(changed);
        blocks.retain(|block| block.iter().any(|id| old.binary_search(id).is_ok()));
        blocks.iter_mut().for_each(|block| block.sort_unstable());
        blocks
    }
}

/// For each node, a number below `count` that it shares with its strongly connected component.
fn components<'e>(count: usize, edges: impl Fn(u32) -> &'e [EntryId]) -> Vec<u32> {
    const UNSEEN: u32 = u32::MAX;
    struct Search {
        /// Where each open node stands on the stack.
        height: Vec<u32>,
        stack: Vec<u32>,
        component: Vec<u32>,
    }
    fn visit<'e>(node: u32, search: &mut Search, edges: &impl Fn(u32) -> &'e [EntryId]) -> u32 {
        if search.component[node as usize] != UNSEEN {
            return UNSEEN;
        }
        if search.height[node as usize] != UNSEEN {
            return search.height[node as usize];
        }
        let height = search.stack.len() as u32;
        search.height[node as usize] = height;
        search.stack.push(node);
        let reached = edges(node).iter().map(|next| deep(|| visit(next.0, search, edges)));
        let lowest = reached.fold(height, u32::min);
        if lowest == height {
            for member in search.stack.drain(height as usize..) {
                search.component[member as usize] = node;
            }
        }
        lowest
    }
    let unseen = vec![UNSEEN; count];
    let mut search = Search { height: unseen.clone(), stack: Vec::new(), component: unseen };
    for node in 0..count as u32 {
        visit(node, &mut search, &edges);
    }
    search.component
}
