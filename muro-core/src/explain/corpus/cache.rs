//! The corpora that are in use. One that is dropped is made again just as it was.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::Corpus;
use crate::book::EntryId;
use crate::explain::memory::lock;
use crate::explain::trial::Question;
use crate::order::OrderBy;

/// About how many cases are kept.
const MOST_WEIGHT: usize = 40_000;
/// The weights are added up once for so many new corpora, and so many are always kept.
const BATCH: usize = 16;

#[derive(Default)]
pub(in crate::explain) struct Corpora(Mutex<Cache>);

#[derive(Default)]
struct Cache {
    /// Each with the time of its last use.
    kept: FxHashMap<(EntryId, Question), (Arc<Corpus>, u64)>,
    clock: u64,
}

impl Corpora {
    pub fn get(&self, entry: EntryId, question: Question) -> Arc<Corpus> {
        let Cache { kept, clock } = &mut *lock(&self.0);
        *clock += 1;
        let (corpus, last_use) = kept.entry((entry, question)).or_default();
        let (corpus, is_new) = (corpus.clone(), std::mem::replace(last_use, *clock) == 0);
        let weight = |(corpus, _): &(Arc<Corpus>, _)| corpus.weight.load(Ordering::Relaxed);
        if is_new
            && kept.len() > BATCH
            && kept.len().is_multiple_of(BATCH)
            && kept.values().map(weight).sum::<usize>() > MOST_WEIGHT
        {
            let mut times: Vec<_> = kept.values().map(|&(_, time)| time).collect();
            times.order_by(|&time| time);
            let middle = times[kept.len() / 2];
            kept.retain(|_, (_, time)| *time >= middle);
        }
        corpus
    }
}
