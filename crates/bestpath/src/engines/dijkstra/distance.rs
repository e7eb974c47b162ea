//! The search where a step costs its length times the mean of its two cells.
//!
//! A cell can be improved after its first touch, so each has a tentative total.

use super::Watch;
use super::board::{Board, END, FLAGS, FRESH, OPEN, PAYLOAD};
use super::cells::Reached;
use super::queue::{Radix, Ring};
use crate::element::Sample;
use crate::simd::prefetch;
use crate::{Error, memory};

/// How many cells ahead in a batch to prefetch.
const AHEAD: usize = 4;

/// Hands out batches of cells whose totals are final.
pub(super) trait Queue {
    /// Queues a cell whose total fell from `before` to `total`.
    fn lower(&mut self, index: u32, before: f64, total: f64) -> Result<(), Error>;
    fn next(&mut self, batch: &mut Vec<u32>, totals: &[f64], words: &[u8]) -> Result<bool, Error>;
}

/// Buckets a little narrower than the cheapest step: no cell in one can improve another.
pub(super) struct Bands {
    ring: Ring,
    per_unit: f64,
}

impl Bands {
    /// `None` if the costs span too many buckets.
    pub fn new(cheapest: f64, dearest: f64) -> Option<Self> {
        let per_unit = 1.0 / (0.99 * cheapest);
        let span = dearest * std::f64::consts::SQRT_2 * per_unit + 2.0;
        (cheapest > 0.0 && span < Ring::MAX_SPAN as f64)
            .then(|| Self { ring: Ring::new(span as usize), per_unit })
    }
}

impl Queue for Bands {
    #[inline(always)]
    fn lower(&mut self, index: u32, _: f64, total: f64) -> Result<(), Error> {
        self.ring.push((total * self.per_unit) as i64 as u64, index)
    }

    #[inline(always)]
    fn next(&mut self, batch: &mut Vec<u32>, _: &[f64], _: &[u8]) -> Result<bool, Error> {
        Ok(self.ring.pop(batch).is_some())
    }
}

/// The entries hold no key, which keeps a wide frontier small.
impl Queue for Radix<u32> {
    #[inline(always)]
    fn lower(&mut self, index: u32, before: f64, total: f64) -> Result<(), Error> {
        let waits_there = before.is_finite() && self.slot(before.to_bits()) == self.slot(total.to_bits());
        if waits_there { Ok(()) } else { self.push(total.to_bits(), index) }
    }

    #[inline(always)]
    fn next(&mut self, batch: &mut Vec<u32>, totals: &[f64], words: &[u8]) -> Result<bool, Error> {
        let key = |index: u32| {
            (u16::from(words[index as usize]) & FRESH != 0).then(|| totals[index as usize].to_bits())
        };
        Ok(self.pop(batch, key)?.is_some())
    }
}

pub(super) fn search<S: Sample, const N: usize>(
    board: &mut Board<u8>,
    values: &[S],
    mut queue: impl Queue,
    watch: &mut Watch,
) -> Result<Reached, Error> {
    let (steps, layout, width) = (board.steps::<N>(), board.task.grid.layout, board.width);
    // A wall's total is 0, which nothing improves.
    let mut totals = memory::zeroed::<f64>(board.words.len())?;
    for (total, &word) in totals.iter_mut().zip(&board.words) {
        *total = if u16::from(word) & OPEN == 0 { 0.0 } else { f64::INFINITY };
    }
    board.each_start(|_, index| {
        totals[index] = 0.0;
        queue.lower(index as u32, f64::INFINITY, 0.0)
    })?;
    // Off the grid this reads some other cell or nothing, but the border's total discards it.
    let cost = |at: usize| values.get(at).map_or(0.0, |value| value.as_f64().abs());

    let mut batch = Vec::new();
    while queue.next(&mut batch, &totals, &board.words)? {
        let mut end: Option<usize> = None;
        for (position, &index) in batch.iter().enumerate() {
            if let Some(&soon) = batch.get(position + AHEAD) {
                let (soon, there) = (soon as usize, layout.index(board.cell(soon as usize)));
                prefetch(&board.words, soon);
                for down in [-1, 0, 1] {
                    prefetch(&totals, soon.wrapping_add_signed(down * width as isize));
                    prefetch(values, there.wrapping_add_signed(down * layout.row_stride));
                }
            }
            let index = index as usize;
            let (word, total) = (board.get(index), totals[index]);
            if word & FRESH == 0 {
                continue;
            }
            board.set(index, |word| word & !FRESH);
            if watch.settle(board, index, total)
                && word & END != 0
                && end.is_none_or(|end| total < totals[end])
            {
                end = Some(index);
            }
            let here = layout.index(board.cell(index));
            let own = cost(here);
            let (mut offers, mut moves) = ([0.0; N], 0);
            for i in 0..N {
                offers[i] =
                    total + steps.half_length[i] * (own + cost(here.wrapping_add_signed(steps.on_grid[i])));
                moves |= u32::from(offers[i] < totals[index.wrapping_add_signed(steps.on_board[i])]) << i;
            }
            moves &= steps.allowed(&board.words, index);
            while moves != 0 {
                let i = moves.trailing_zeros() as usize % N;
                moves &= moves - 1;
                let next = index.wrapping_add_signed(steps.on_board[i]);
                queue.lower(next as u32, std::mem::replace(&mut totals[next], offers[i]), offers[i])?;
                board.set(next, |word| (word & FLAGS) | (i as u16) << PAYLOAD);
            }
            watch.tick(1)?;
        }
        if let Some(end) = end {
            return Ok(Some((end, totals[end].into())));
        }
    }
    Ok(None)
}
