//! Searches where a path costs the sum of its cells.
//!
//! Every way into a cell then costs the same, so the first neighbour to touch it is the best one, and
//! no array of totals is needed.

use super::Watch;
use super::board::{Board, END, FLAGS, FRESH, PAYLOAD};
use super::queue::{Radix, Ring};
use crate::model::element::Sample;
use crate::model::error::Error;
use crate::model::number::Number;
use crate::sys::simd::prefetch;

/// The end that a search reached, and the cost of getting there.
pub(super) type Reached = Option<(usize, Number)>;

/// For integer costs up to [`Ring::MAX_SPAN`], which the board itself holds.
pub(super) fn small_integers<const N: usize>(
    board: &mut Board<u16>,
    dearest: usize,
    watch: &mut Watch,
) -> Result<Reached, Error> {
    let steps = board.steps::<N>();
    let mut queue = Ring::new(dearest);
    board.each_start(|board, index| {
        board.set(index, |word| word & !FRESH);
        queue.push(u64::from(board.get(index) >> PAYLOAD), index as u32)
    })?;
    let mut batch = Vec::new();
    // Touched cells with their costs. Writing each one down and counting only the fresh ones leaves
    // no branch to mispredict.
    let mut touched = [(0u32, 0u16); 256];
    while let Some(total) = queue.pop(&mut batch) {
        for part in batch.chunks(touched.len() / N) {
            for &index in part {
                prefetch(&board.words, index as usize - board.padding.width);
                prefetch(&board.words, index as usize);
                prefetch(&board.words, index as usize + board.padding.width);
            }
            let mut count = 0;
            for &index in part {
                let index = index as usize;
                if watch.settle(board, index, total as f64) && board.get(index) & END != 0 {
                    return Ok(Some((index, total.into())));
                }
                let allowed = steps.allowed(&board.words, index);
                for i in 0..N {
                    let next = index.wrapping_add_signed(steps.on_board[i]);
                    let word = board.words[next];
                    let fresh = (word / FRESH) & (allowed >> i) as u16 & 1;
                    let reached = (word & (FLAGS - FRESH)) | (i as u16) << PAYLOAD;
                    board.words[next] = std::hint::select_unpredictable(fresh == 1, reached, word);
                    touched[count % 256] = (next as u32, word >> PAYLOAD);
                    count += usize::from(fresh);
                }
            }
            for &(next, cost) in &touched[..count] {
                queue.push(total + u64::from(cost), next)?;
            }
            watch.pace.tick(part.len())?;
        }
    }
    Ok(None)
}

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Entry {
    /// The total, or the bits of a float, which sort the same way.
    key: u64,
    index: u32,
}

/// For any costs, read from the grid's own `values`.
pub(super) fn any_costs<S: Sample, const N: usize>(
    board: &mut Board<u8>,
    values: &[S],
    watch: &mut Watch,
) -> Result<Reached, Error> {
    let (steps, layout) = (board.steps::<N>(), board.task.grid.layout);
    // A total that saturates is far beyond 64 signed bits, so it ends as an overflow.
    let add = |key: u64, value: S| match S::FLOAT {
        true => (f64::from_bits(key) + value.as_f64().abs()).to_bits(),
        false => key.saturating_add(value.as_i128().unsigned_abs() as u64),
    };
    let mut queue = Radix::new();
    board.each_start(|board, index| {
        board.set(index, |word| word & !FRESH);
        let key = add(0, values[layout.index(board.padding.cell(index))]);
        queue.push(key, Entry { key, index: index as u32 })
    })?;
    let mut batch = Vec::new();
    while let Some(key) = queue.pop(&mut batch, |entry| Some(entry.key))? {
        let total: Number = if S::FLOAT { f64::from_bits(key).into() } else { key.into() };
        if !S::FLOAT && key > 1 << 63 {
            return Err(Error::Overflow);
        }
        for entry in &batch {
            let index = entry.index as usize;
            let cost = if S::FLOAT { f64::from_bits(key) } else { key as f64 };
            if watch.settle(board, index, cost) && board.get(index) & END != 0 {
                return Ok(Some((index, total)));
            }
            let here = layout.index(board.padding.cell(index));
            let fresh =
                |i: usize| u32::from((board.get(index.wrapping_add_signed(steps.on_board[i])) / FRESH) & 1);
            let mut moves = (0..N).map(|i| fresh(i) << i).sum::<u32>() & steps.allowed(&board.words, index);
            while moves != 0 {
                let i = moves.trailing_zeros() as usize % N;
                moves &= moves - 1;
                let next = index.wrapping_add_signed(steps.on_board[i]);
                board.set(next, |word| (word & (FLAGS - FRESH)) | (i as u16) << PAYLOAD);
                let there = here.wrapping_add_signed(steps.on_grid[i]);
                prefetch(values, there.wrapping_add_signed(steps.on_grid[i]));
                let key = add(key, values[there]);
                queue.push(key, Entry { key, index: next as u32 })?;
            }
            watch.pace.tick(1)?;
        }
    }
    Ok(None)
}
