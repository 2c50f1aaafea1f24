//! The record of which nodes one check looks at.

use crate::syntax::NodeId;

pub(crate) struct Trace {
    seen: Vec<bool>,
    nodes: Vec<NodeId>,
}

impl Trace {
    pub fn new(node_count: usize) -> Self {
        Self { seen: vec![false; node_count], nodes: Vec::new() }
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn has(&self, node: NodeId) -> bool {
        node == NodeId::BUILT || self.seen[node.0 as usize]
    }

    #[inline(never)]
    pub fn add(&mut self, node: NodeId) {
        if !self.has(node) {
            self.seen[node.0 as usize] = true;
            self.nodes.push(node);
        }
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
