//! Sorting by a key, with one copy of the sort.
//!
//! Each call of the standard library's sorts compiles some 10 kB of its own, and every user waits
//! for that. So this sorts positions, and then moves the items.

use std::cmp::Ordering;

/// A stable sort that computes each key once.
pub trait OrderBy<T> {
    /// Puts the items in the order of their keys.
    fn order_by<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> OrderBy<T> for [T] {
    fn order_by<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        if self.len() < 2 {
            return;
        }
        let mut keys = Vec::with_capacity(self.len());
        for item in &*self {
            keys.push(key(item));
        }
        sort(keys.len(), &|a, b| keys[a].cmp(&keys[b]), &mut |a, b| self.swap(a, b));
    }
}

#[inline(never)]
fn sort(
    count: usize,
    compare: &dyn Fn(usize, usize) -> Ordering,
    swap: &mut dyn FnMut(usize, usize),
) {
    if (1..count).all(|at| compare(at - 1, at).is_le()) {
        return;
    }
    let mut sources = Vec::from_iter(0..count);
    sources.sort_by(|&a, &b| compare(a, b));
    for start in 0..count {
        // Follows one cycle of the permutation, and marks each place as done.
        let mut at = start;
        loop {
            let source = std::mem::replace(&mut sources[at], at);
            if source == start || source == at {
                break;
            }
            swap(at, source);
            at = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::OrderBy;

    #[test]
    fn it_agrees_with_the_standard_stable_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in (0..60).cycle().take(600) {
            let mut items = Vec::from_iter((0..length).map(|at| (random.u8(..8), at)));
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            items.order_by(|item| item.0);
            assert_eq!(items, expected);
        }
    }
}
