//! The record of which nodes one check looks at.

use crate::syntax::NodeId;

pub(crate) struct Trace {
    seen: Vec<bool>,
    nodes: Vec<NodeId>,
}

impl Trace {
    pub fn new(node_count: usize) -> Self {
        let mut seen = vec![false; node_count.max(1)];
        // Nodes that are not traced all have this id, and are never listed.
        seen[NodeId::BUILT.0 as usize] = true;
        Self { seen, nodes: Vec::new() }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn has(&self, node: NodeId) -> bool {
        self.seen[node.0 as usize]
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn add(&mut self, node: NodeId) {
        if !self.has(node) {
            self.add_new(node);
        }
    }

    #[cold]
    fn add_new(&mut self, node: NodeId) {
        self.seen[node.0 as usize] = true;
        self.nodes.push(node);
    }

    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    /// The nodes seen so far; the trace starts anew.
    pub fn take(&mut self) -> Vec<NodeId> {
        self.nodes.iter().for_each(|node| self.seen[node.0 as usize] = false);
        self.nodes.drain(..).collect()
    }
}
