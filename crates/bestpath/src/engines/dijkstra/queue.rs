//! Priority queues for keys that never fall. Both keep equal keys in the order they came, which
//! makes the search breadth-first on flat ground, and its paths straight.

use crate::{Error, memory};

/// A bucket larger than this gives its memory back once it is emptied.
pub(super) const KEEP: usize = 1 << 12;

#[inline(always)]
fn append<E>(bucket: &mut Vec<E>, entry: E) -> Result<(), Error> {
    memory::reserve(bucket, 1)?;
    bucket.push(entry);
    Ok(())
}

/// Moves a bucket's entries into `batch`, and leaves it the batch's memory unless that is large.
#[inline(always)]
fn take<E>(bucket: &mut Vec<E>, batch: &mut Vec<E>) {
    batch.clear();
    if batch.capacity() > KEEP {
        *batch = Vec::new();
    }
    std::mem::swap(bucket, batch);
}

/// Dial's queue: one bucket for each key, in a ring that spans the dearest step.
pub(super) struct Ring {
    buckets: Vec<Vec<u32>>,
    /// One bit for each bucket that holds something.
    filled: Vec<u64>,
    key: u64,
}

impl Ring {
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
        append(&mut self.buckets[slot], index)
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
                take(&mut self.buckets[slot], batch);
                return Some(self.key);
            }
            self.key = (self.key | 63) + 1;
        }
        None
    }
}

const DIGIT: u32 = 6;
const LEVELS: usize = 64usize.div_ceil(DIGIT as usize);

/// A radix heap in base 64, for keys of any range. An entry waits at the highest digit in which its
/// key differs from the last one taken, and moves down as that key comes nearer.
pub(super) struct Radix<E> {
    buckets: Vec<Vec<E>>,
    filled: [u64; LEVELS],
    /// One bit for each level that holds something.
    levels: u32,
    key: u64,
    moving: Vec<E>,
}

impl<E: Copy> Radix<E> {
    pub fn new() -> Self {
        Self {
            buckets: vec![Vec::new(); LEVELS * 64],
            filled: [0; LEVELS],
            levels: 0,
            key: 0,
            moving: Vec::new(),
        }
    }

    /// The bucket where an entry with this key waits.
    #[inline(always)]
    pub fn slot(&self, key: u64) -> usize {
        let level = ((key ^ self.key) | 1).ilog2() / DIGIT;
        level as usize * 64 + (key >> (level * DIGIT)) as usize % 64
    }

    #[inline(always)]
    pub fn push(&mut self, key: u64, entry: E) -> Result<(), Error> {
        let slot = self.slot(key);
        self.filled[slot / 64] |= 1 << (slot % 64);
        self.levels |= 1 << (slot / 64);
        append(&mut self.buckets[slot], entry)
    }

    /// Drops the entries that are no longer wanted or whose key has moved on, and frees their memory.
    pub fn purge(&mut self, key_of: impl Fn(E) -> Option<u64>) {
        for slot in 0..self.buckets.len() {
            let mut bucket = std::mem::take(&mut self.buckets[slot]);
            if bucket.len() > KEEP {
                bucket.retain(|&entry| key_of(entry).is_some_and(|key| self.slot(key) == slot));
                bucket.shrink_to_fit();
            }
            self.buckets[slot] = bucket;
        }
    }

    /// Replaces `batch` with the entries of the lowest key, and returns that key. `key_of` gives
    /// `None` for an entry that is no longer wanted.
    #[inline(always)]
    pub fn pop(
        &mut self,
        batch: &mut Vec<E>,
        key_of: impl Fn(E) -> Option<u64>,
    ) -> Result<Option<u64>, Error> {
        while self.levels != 0 {
            let level = self.levels.trailing_zeros() as usize;
            let digit = self.filled[level].trailing_zeros() as usize;
            self.filled[level] &= self.filled[level] - 1;
            self.levels &= !(u32::from(self.filled[level] == 0) << level);
            take(&mut self.buckets[level * 64 + digit], batch);
            let Some(lowest) = batch.iter().filter_map(|&entry| key_of(entry)).min() else { continue };
            self.key = lowest;
            if level > 0 && batch.len() > 1 {
                let moving = std::mem::replace(batch, std::mem::take(&mut self.moving));
                batch.clear();
                for &entry in &moving {
                    match key_of(entry) {
                        Some(key) if key == lowest => append(batch, entry)?,
                        Some(key) => self.push(key, entry)?,
                        None => {}
                    }
                }
                self.moving = if moving.capacity() > KEEP { Vec::new() } else { moving };
            }
            return Ok(Some(lowest));
        }
        Ok(None)
    }
}
