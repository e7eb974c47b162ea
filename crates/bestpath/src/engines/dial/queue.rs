//! A queue for small integer keys that never fall. Equal keys stay in the order they came, which makes
//! the search breadth-first on flat ground, and its paths straight.

use bestpath_base::memory;

use crate::engines::radix_heap::take_bucket;
use crate::model::error::Error;

/// Dial's queue: one bucket for each key, in a queue that spans the dearest step.
pub(super) struct BucketQueue {
    buckets: Vec<Vec<u32>>,
    /// One bit for each bucket that holds something.
    filled: Vec<u64>,
    key: u64,
}

impl BucketQueue {
    /// The widest span that keeps the buckets in cache and the search for the next one short.
    pub const MAX_SPAN: usize = 4095;

    /// No key will be more than `span` above the last one taken.
    pub fn new(span: usize) -> Self {
        let len = (span + 1).next_power_of_two().max(64);
        Self { buckets: vec![Vec::new(); len], filled: vec![0; len / 64], key: 0 }
    }

    #[inline(always)]
    pub fn push(&mut self, key: u64, index: u32) -> Result<(), Error> {
        let slot = key as usize & (self.buckets.len() - 1);
        self.filled[slot / 64] |= 1 << (slot % 64);
        Ok(memory::push(&mut self.buckets[slot], index)?)
    }

    /// Replaces `batch` with the entries of the lowest key, and returns that key.
    #[inline(always)]
    pub fn pop(&mut self, batch: &mut Vec<u32>) -> Option<u64> {
        let mask = self.buckets.len() - 1;
        for _ in 0..=self.filled.len() {
            let ahead = self.filled[(self.key as usize & mask) / 64] >> (self.key % 64);
            if ahead != 0 {
                self.key += u64::from(ahead.trailing_zeros());
                let slot = self.key as usize & mask;
                self.filled[slot / 64] &= !(1 << (slot % 64));
                take_bucket(&mut self.buckets[slot], batch);
                return Some(self.key);
            }
            self.key = (self.key | 63) + 1;
        }
        None
    }
}
