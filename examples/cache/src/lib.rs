//! A cache that forgets what was least recently used, as `specs/cache.muro` specifies it.

use std::collections::{BTreeMap, HashMap};

/// Values by key, of which only so many are kept.
pub struct Cache {
    capacity: usize,
    /// Each value, with the time of its last use.
    entries: HashMap<u32, (u32, u64)>,
    /// The keys by that time.
    uses: BTreeMap<u64, u32>,
    clock: u64,
}

impl Cache {
    /// An empty cache.
    pub fn new(capacity: usize) -> Self {
        Self { capacity, entries: HashMap::new(), uses: BTreeMap::new(), clock: 0 }
    }

    /// How many keys it holds.
    pub fn size(&self) -> usize {
        self.entries.len()
    }

    /// The value of a key, which then counts as just used.
    pub fn get(&mut self, key: u32) -> Option<u32> {
        let value = self.remove(key)?;
        self.insert(key, value);
        Some(value)
    }

    /// Stores a value, and gives the one that it replaces.
    pub fn put(&mut self, key: u32, value: u32) -> Option<u32> {
        let old = self.remove(key);
        self.insert(key, value);
        if self.size() > self.capacity {
            self.evict();
        }
        old
    }

    /// Forgets a key, and gives its value.
    pub fn remove(&mut self, key: u32) -> Option<u32> {
        let (value, time) = self.entries.remove(&key)?;
        self.uses.remove(&time);
        Some(value)
    }

    fn insert(&mut self, key: u32, value: u32) {
        self.clock += 1;
        self.entries.insert(key, (value, self.clock));
        self.uses.insert(self.clock, key);
    }

    fn evict(&mut self) {
        if let Some((_, key)) = self.uses.pop_first() {
            self.entries.remove(&key);
        }
    }
}
