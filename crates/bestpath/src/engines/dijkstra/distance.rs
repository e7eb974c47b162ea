//! The search where a step costs its length times the mean of its two cells.
//!
//! A cell can be improved after its first touch, so each has a tentative total.

use std::f64::consts::FRAC_1_SQRT_2;

use fearless_simd::f64x4;
use fearless_simd::prelude::*;

use super::Watch;
use super::board::{Board, END, FLAGS, FRESH, OPEN, PAYLOAD};
use super::cells::Reached;
use super::queue::{Radix, Ring};
use crate::model::element::Sample;
use crate::model::error::Error;
use crate::model::grid::Layout;
use crate::sys::memory;
use crate::sys::simd::prefetch;

/// How many cells ahead in a batch to prefetch.
const AHEAD: usize = 4;
/// The cells around a cell are three rows of four lanes, of which the last is spare. These lanes
/// are one straight step away.
const STRAIGHT: u32 = 0b0010_0101_0010;
const HALF_LENGTHS: [[f64; 4]; 3] = {
    let beside = [FRAC_1_SQRT_2, 0.5, FRAC_1_SQRT_2, 0.0];
    [beside, [0.5, 0.0, 0.5, 0.0], beside]
};

/// Hands out batches of cells whose totals are final.
pub(super) enum Queue {
    /// Buckets a little narrower than the cheapest step, so that no cell in one can improve another.
    Bands { ring: Ring, per_unit: f64 },
    /// Its entries hold no key, which keeps a wide frontier small.
    Heap(Radix<u32>),
}

impl Queue {
    pub fn new(cheapest: f64, dearest: f64) -> Self {
        let per_unit = 1.0 / (0.99 * cheapest);
        let span = dearest * std::f64::consts::SQRT_2 * per_unit + 2.0;
        if cheapest > 0.0 && span < Ring::MAX_SPAN as f64 {
            Self::Bands { ring: Ring::new(span as usize), per_unit }
        } else {
            Self::Heap(Radix::new())
        }
    }

    /// Queues a cell whose total fell from `before` to `total`.
    #[inline(always)]
    fn lower(&mut self, index: u32, before: f64, total: f64) -> Result<(), Error> {
        match self {
            Self::Bands { ring, per_unit } => ring.push((total * *per_unit) as i64 as u64, index),
            Self::Heap(heap)
                if before.is_finite() && heap.slot(before.to_bits()) == heap.slot(total.to_bits()) =>
            {
                Ok(())
            }
            Self::Heap(heap) => heap.push(total.to_bits(), index),
        }
    }

    fn next(&mut self, batch: &mut Vec<u32>, totals: &[f64], words: &[u8]) -> Result<bool, Error> {
        let key = |index: u32| {
            (u16::from(words[index as usize]) & FRESH != 0).then(|| totals[index as usize].to_bits())
        };
        Ok(match self {
            Self::Bands { ring, .. } => ring.pop(batch).is_some(),
            Self::Heap(heap) => heap.pop(batch, key)?.is_some(),
        })
    }
}

#[inline(always)]
pub(super) fn search<V: Simd, S: Sample>(
    simd: V,
    board: &mut Board<u8>,
    values: &[S],
    mut queue: Queue,
    watch: &mut Watch,
) -> Result<Reached, Error> {
    let (steps, layout, width) = (board.steps::<8>(), board.task.grid.layout, board.padding.width);
    // A wall's total is 0, which nothing improves.
    let mut totals = memory::zeroed::<f64>(board.words.len() + 1)?;
    for (total, &word) in totals.iter_mut().zip(&board.words) {
        *total = if u16::from(word) & OPEN == 0 { 0.0 } else { f64::INFINITY };
    }
    board.each_start(|_, index| {
        totals[index] = 0.0;
        queue.lower(index as u32, f64::INFINITY, 0.0)
    })?;
    // For each lane, the number of the move that leads there.
    let mut numbers = [0; 16];
    let mut movable = 0;
    for (i, (down, right)) in board.task.rules.moves.offsets().enumerate() {
        let place = (4 * down + right + 5) as usize;
        (numbers[place], movable) = (i, movable | 1 << place);
    }

    let mut batch = Vec::new();
    while queue.next(&mut batch, &totals, &board.words)? {
        // A cell that was improved is queued twice. Dropping the stale entries first takes no branch.
        let mut count = 0;
        for position in 0..batch.len() {
            let (index, word) = (batch[position], board.get(batch[position] as usize));
            board.set(index as usize, |word| word & !FRESH);
            batch[count] = index;
            count += usize::from(word & FRESH != 0);
        }
        let (batch, mut end) = (&batch[..count], None::<usize>);
        for (position, &index) in batch.iter().enumerate() {
            if let Some(&soon) = batch.get(position + AHEAD) {
                let (soon, there) = (soon as usize, layout.index(board.padding.cell(soon as usize)));
                for down in [-1, 0, 1] {
                    prefetch(&board.words, soon.wrapping_add_signed(down * width as isize));
                    prefetch(&totals, soon.wrapping_add_signed(down * width as isize));
                    prefetch(values, there.wrapping_add_signed(down * layout.row_stride));
                }
            }
            let index = index as usize;
            let total = totals[index];
            if watch.settle(board, index, total)
                && board.get(index) & END != 0
                && end.is_none_or(|end| total < totals[end])
            {
                end = Some(index);
            }
            let here = layout.index(board.padding.cell(index));
            let own = values[here].as_f64().abs();
            let (mut offers, mut better) = ([0.0; 16], 0u32);
            for row in 0..3 {
                let costs =
                    f64x4::simd_from(simd, costs_beside(values, layout, here, row as isize - 1)).abs();
                let offer = (costs + own) * f64x4::simd_from(simd, HALF_LENGTHS[row]) + total;
                let known = f64x4::from_slice(simd, &totals[index + row * width - width - 1..][..4]);
                offer.store_slice(&mut offers[4 * row..][..4]);
                better |= (offer.simd_lt(known).to_bitmask() as u32) << (4 * row);
            }
            // Straight moves go first.
            let (allowed, better) = (steps.allowed(&board.words, index), better & movable);
            let mut places = (better & STRAIGHT) | (better & !STRAIGHT) << 16;
            while places != 0 {
                let place = places.trailing_zeros() as usize % 16;
                places &= places - 1;
                let (i, offer) = (numbers[place] % 8, offers[place]);
                if allowed >> i & 1 == 1 {
                    let next = index.wrapping_add_signed(steps.on_board[i]);
                    queue.lower(next as u32, std::mem::replace(&mut totals[next], offer), offer)?;
                    board.set(next, |word| (word & FLAGS) | (i as u16) << PAYLOAD);
                }
            }
            watch.pace.tick(1)?;
        }
        if let Some(end) = end {
            return Ok(Some((end, totals[end].into())));
        }
    }
    Ok(None)
}

/// The values in the row `down` from `here`, from one column before it on. Off the grid this reads
/// some other cell or nothing, but the border's total discards it.
#[inline(always)]
fn costs_beside<S: Sample>(values: &[S], layout: Layout, here: usize, down: isize) -> [f64; 4] {
    let first = here.wrapping_add_signed(down * layout.row_stride - layout.col_stride);
    if layout.col_stride == 1
        && let Some([a, b, c, d]) = values.get(first..).and_then(|rest| rest.first_chunk())
    {
        return [a.as_f64(), b.as_f64(), c.as_f64(), d.as_f64()];
    }
    let at = |right: isize| {
        values.get(first.wrapping_add_signed(right * layout.col_stride)).map_or(0.0, |value| value.as_f64())
    };
    [at(0), at(1), at(2), 0.0]
}
