//! The search where a step costs its length times the mean of its two cells.
//!
//! A cell can be improved after its first touch, so each has a tentative total.

use std::f64::consts::FRAC_1_SQRT_2;

use super::Watch;
use super::board::{Board, END, FLAGS, FRESH, OPEN, PAYLOAD};
use super::cells::Reached;
use super::queue::{Radix, Ring};
use crate::element::Sample;
use crate::grid::Layout;
use crate::simd::prefetch;
use crate::{Error, memory};

/// How many cells ahead in a batch to prefetch.
const AHEAD: usize = 4;
/// Of the nine cells around and at a cell, those one straight step away.
const STRAIGHT: u32 = 0b010_101_010;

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

pub(super) fn search<S: Sample>(
    board: &mut Board<u8>,
    values: &[S],
    mut queue: impl Queue,
    watch: &mut Watch,
) -> Result<Reached, Error> {
    let (steps, layout, width) = (board.steps::<8>(), board.task.grid.layout, board.width);
    // A wall's total is 0, which nothing improves.
    let mut totals = memory::zeroed::<f64>(board.words.len())?;
    for (total, &word) in totals.iter_mut().zip(&board.words) {
        *total = if u16::from(word) & OPEN == 0 { 0.0 } else { f64::INFINITY };
    }
    board.each_start(|_, index| {
        totals[index] = 0.0;
        queue.lower(index as u32, f64::INFINITY, 0.0)
    })?;
    // For each of the nine cells around and at a cell, the number of the move that leads there.
    let mut numbers = [0; 16];
    let mut movable = 0;
    for (i, (down, right)) in board.task.rules.moves.offsets().enumerate() {
        let place = (3 * down + right + 4) as usize;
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
                let (soon, there) = (soon as usize, layout.index(board.cell(soon as usize)));
                for down in [-1, 0, 1] {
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
            let costs = costs_around(values, layout, layout.index(board.cell(index)));
            let (mut offers, mut better) = ([0.0; 16], 0u32);
            for row in 0..3 {
                let known = &totals[index + row * width - width - 1..][..3];
                for (col, &known) in known.iter().enumerate() {
                    let (place, diagonal) = (3 * row + col, (row + col) % 2 == 0);
                    if place != 4 {
                        offers[place] =
                            total + if diagonal { FRAC_1_SQRT_2 } else { 0.5 } * (costs[4] + costs[place]);
                        better |= u32::from(offers[place] < known) << place;
                    }
                }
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
            watch.tick(1)?;
        }
        if let Some(end) = end {
            return Ok(Some((end, totals[end].into())));
        }
    }
    Ok(None)
}

/// The costs of the nine cells around and at `here`. Off the grid this reads some other cell or
/// nothing, but the border's total discards it.
#[inline(always)]
fn costs_around<S: Sample>(values: &[S], layout: Layout, here: usize) -> [f64; 9] {
    let mut costs = [0.0; 9];
    for (down, costs) in (-1..).zip(costs.as_chunks_mut::<3>().0) {
        let first = here.wrapping_add_signed(down * layout.row_stride - layout.col_stride);
        if layout.col_stride == 1
            && let Some([a, b, c]) = values.get(first..).and_then(|rest| rest.first_chunk())
        {
            *costs = [a.as_f64().abs(), b.as_f64().abs(), c.as_f64().abs()];
        } else {
            for (right, cost) in (0..).zip(costs) {
                *cost = values
                    .get(first.wrapping_add_signed(right * layout.col_stride))
                    .map_or(0.0, |value| value.as_f64().abs());
            }
        }
    }
    costs
}
