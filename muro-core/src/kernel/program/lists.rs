//! Many short lists of entries, as the edges of a graph are.

use crate::book::EntryId;

/// One list of entries for each index, all in one allocation.
#[derive(Default)]
pub(crate) struct Lists {
    ends: Vec<u32>,
    items: Vec<EntryId>,
}

impl Lists {
    /// How many lists there are.
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    pub fn push_sorted(&mut self, list: impl Iterator<Item = EntryId>, scratch: &mut Vec<EntryId>) {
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
