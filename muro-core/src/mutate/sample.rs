//! Choosing among more candidates than can be judged.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Whether to keep each item, given its group. Every group keeps as many as fit within `bound`
/// in all, evenly spread, and at least one.
pub(super) fn by_group(groups: &[impl Copy + Eq + Hash], bound: usize) -> Vec<bool> {
    if groups.len() <= bound {
        return vec![true; groups.len()];
    }
    let mut members: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (at, &group) in groups.iter().enumerate() {
        members.entry(group).or_default().push(at);
    }
    let total = |quota: usize| members.values().map(|all| all.len().min(quota)).sum::<usize>();
    let quota = (2..).take_while(|&quota| total(quota) <= bound).last().unwrap_or(1);
    let mut kept = vec![false; groups.len()];
    for all in members.values() {
        spread(all.len(), quota).for_each(|at| kept[all[at]] = true);
    }
    kept
}

/// At most `cap` of the positions below `count`: the middle one of each of `cap` equal stretches.
pub(super) fn spread(count: usize, cap: usize) -> impl Iterator<Item = usize> {
    let kept = count.min(cap);
    (0..kept).map(move |at| ((2 * at as u64 + 1) * count as u64 / (2 * kept as u64)) as usize)
}
