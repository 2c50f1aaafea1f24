//! The table in which each term is stored once. Nearly every step of a search looks into it, so the
//! terms themselves are the links of its buckets.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::{Head, Term};

/// How many buckets there are at first, and how many times as many after each growth.
const BUCKETS: usize = 512;
const GROWTH: usize = 8;

pub(super) struct Table<'a> {
    buckets: Vec<Option<Term<'a>>>,
    len: usize,
}

#[inline]
pub(super) fn hash(head: Head, args: &[Term]) -> u32 {
    let mut hasher = FxHasher::default();
    match head {
        Head::Number(number) => hasher.write_u64(number),
        Head::Call(entry) => hasher.write_u64(1 << 60 | u64::from(entry.0)),
        Head::Closure(template) => hasher.write_u64(2 << 60 | u64::from(template.id)),
        _ => head.hash(&mut hasher),
    }
    args.iter().for_each(|arg| hasher.write_u32(arg.id));
    hasher.finish() as u32
}

impl Default for Table<'_> {
    fn default() -> Self {
        Self { buckets: vec![None; BUCKETS], len: 0 }
    }
}

impl<'a> Table<'a> {
    pub fn len(&self) -> usize {
        self.len
    }

    fn bucket(&self, hash: u32) -> usize {
        hash as usize & (self.buckets.len() - 1)
    }

    #[inline]
    pub fn find(&self, hash: u32, head: Head<'a>, args: &[Term<'a>]) -> Option<Term<'a>> {
        let mut term = self.buckets[self.bucket(hash)]?;
        while !(term.hash == hash && term.args == args && term.head == head) {
            term = term.next.get()?;
        }
        Some(term)
    }

    pub fn insert(&mut self, term: Term<'a>) {
        self.len += 1;
        if 2 * self.len > self.buckets.len() {
            let larger = vec![None; GROWTH * self.buckets.len()];
            for mut next in std::mem::replace(&mut self.buckets, larger) {
                while let Some(older) = next {
                    next = older.next.get();
                    self.link(older);
                }
            }
        }
        self.link(term);
    }

    fn link(&mut self, term: Term<'a>) {
        let bucket = self.bucket(term.hash);
        term.next.set(self.buckets[bucket].replace(term));
    }
}
