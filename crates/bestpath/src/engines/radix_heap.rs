//! A priority queue for keys that never fall.

use bestpath_base::memory;

use crate::model::error::Error;

/// A bucket larger than this gives its memory back once it is emptied.
const KEEP: usize = 1 << 10;

/// Moves a bucket's entries into `batch`, and leaves it the batch's memory unless that is large.
#[inline(always)]
pub(crate) fn take_bucket<E>(bucket: &mut Vec<E>, batch: &mut Vec<E>) {
    batch.clear();
    if batch.capacity() > KEEP {
        *batch = Vec::new();
    }
    std::mem::swap(bucket, batch);
}

const DIGIT: u32 = 6;
const LEVELS: usize = 64usize.div_ceil(DIGIT as usize);

/// A radix heap in base 64, for keys of any range. An entry waits at the highest digit in which its
/// key differs from the last one taken, and moves down as that key comes nearer.
pub(crate) struct RadixHeap<E> {
    buckets: Vec<Vec<E>>,
    filled: [u64; LEVELS],
    /// One bit for each level that holds something.
    levels: u32,
    key: u64,
    moving: Vec<E>,
    /// The earlier entries of large buckets, in blocks that each name their bucket. The allocator can reuse
    /// blocks of one size, so a wide frontier takes less memory than with vectors that double.
    blocks: Vec<(usize, Vec<E>)>,
    /// One bit for each bucket that has such blocks.
    has_blocks: [u64; LEVELS],
}

impl<E: Copy> RadixHeap<E> {
    pub fn new() -> Self {
        Self {
            buckets: vec![Vec::new(); LEVELS * 64],
            filled: [0; LEVELS],
            levels: 0,
            key: 0,
            moving: Vec::new(),
            blocks: Vec::new(),
            has_blocks: [0; LEVELS],
        }
    }

    /// Lets the keys begin from 0 again. The heap must be empty.
    pub fn restart(&mut self) {
        self.key = 0;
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
        if self.buckets[slot].len() == KEEP {
            self.has_blocks[slot / 64] |= 1 << (slot % 64);
            memory::push(&mut self.blocks, (slot, std::mem::take(&mut self.buckets[slot])))?;
            memory::reserve(&mut self.buckets[slot], KEEP)?;
        }
        Ok(memory::push(&mut self.buckets[slot], entry)?)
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
            let slot = level * 64 + digit;
            take_bucket(&mut self.buckets[slot], batch);
            let mut earlier = Vec::new();
            if self.has_blocks[level] >> digit & 1 == 1 {
                self.has_blocks[level] &= !(1 << digit);
                earlier.extend(self.blocks.extract_if(.., |block| block.0 == slot).map(|block| block.1));
            }
            let lowest_of = |entries: &[E]| entries.iter().filter_map(|&entry| key_of(entry)).min();
            let Some(lowest) =
                earlier.iter().filter_map(|block| lowest_of(block)).chain(lowest_of(batch)).min()
            else {
                continue;
            };
            self.key = lowest;
            if !earlier.is_empty() || (level > 0 && batch.len() > 1) {
                let moving = std::mem::replace(batch, std::mem::take(&mut self.moving));
                batch.clear();
                for block in earlier {
                    self.move_down(&block, batch, &key_of)?;
                }
                self.move_down(&moving, batch, &key_of)?;
                self.moving = moving;
            }
            return Ok(Some(lowest));
        }
        Ok(None)
    }

    /// Puts the entries of the current key into `batch`, and the others into their new buckets.
    #[inline(always)]
    fn move_down(
        &mut self,
        entries: &[E],
        batch: &mut Vec<E>,
        key_of: impl Fn(E) -> Option<u64>,
    ) -> Result<(), Error> {
        for &entry in entries {
            match key_of(entry) {
                Some(key) if key == self.key => memory::push(batch, entry)?,
                Some(key) => self.push(key, entry)?,
                None => {}
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_heap_is_a_stable_sort_even_with_large_buckets() {
        let mut rng = fastrand::Rng::with_seed(1);
        for bits in [2, 14, 40, 64] {
            let mut entries: Vec<(u64, usize)> =
                (0..100_000).map(|i| (rng.u64(..) >> (64 - bits) >> rng.u32(..bits), i)).collect();
            let (mut heap, mut batch, mut popped) = (RadixHeap::new(), Vec::new(), Vec::new());
            entries.iter().for_each(|&entry| heap.push(entry.0, entry).unwrap());
            while heap.pop(&mut batch, |entry| Some(entry.0)).unwrap().is_some() {
                popped.extend_from_slice(&batch);
            }
            entries.sort_unstable();
            assert!(popped == entries, "{bits} bits");
        }
    }
}
