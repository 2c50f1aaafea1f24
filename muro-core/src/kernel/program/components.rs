//! Strongly connected components.

use crate::book::EntryId;
use crate::stack::deep;

/// For each node, a number below `count` that it shares with its strongly connected component.
pub(crate) fn components<'e>(count: usize, edges: impl Fn(u32) -> &'e [EntryId]) -> Vec<u32> {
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
