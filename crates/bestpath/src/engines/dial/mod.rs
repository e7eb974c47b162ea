//! Best path when no cell gains and the costs are small integers: Dial's algorithm.
//!
//! This is Dijkstra's algorithm with one bucket for each total. Every step into a cell costs the same, so the
//! first neighbour to touch a cell is its best predecessor, and no array of totals is needed.
//!
//! Applies to: unit moves, and sums of cells that cost up to [`DEAREST`]. Time: O(cells). Memory: 2 bytes a
//! cell, and the frontier.

mod board;
mod queue;

use bestpath_base::simd::prefetch;
use board::{Board, END, FLAGS, PAYLOAD, UNTOUCHED};
use queue::BucketQueue;

use crate::input::load::ValueRange;
use crate::input::{CheckedProblem, Found};
use crate::model::error::Error;
use crate::model::number::Number;
use crate::options::Options;

const DEAREST: f64 = BucketQueue::MAX_SPAN as f64;
/// The tiles are faster once both sides are this long, if there is no wall and every step costs something.
const TILES_FROM: usize = 512;

/// Whether every cost is a small whole number. That depends on the values and not on their type, so equal
/// grids of different types get the same path.
pub(crate) fn applies(problem: &CheckedProblem, range: ValueRange) -> bool {
    let is_whole = |gain: Number| f64::from(gain.to_f64() as i32) == gain.to_f64();
    range.highest <= 0.0
        && range.magnitude() <= DEAREST
        && (problem.is_exact() || problem.grid.cells().filter_map(|cell| problem.gain(cell)).all(is_whole))
}

/// Whether it is likely to beat the tiles, which are slow among walls, on plateaus and on small grids.
pub(crate) fn is_fast(problem: &CheckedProblem, range: ValueRange) -> bool {
    range.walls || range.highest == 0.0 || problem.grid.rows.min(problem.grid.cols) < TILES_FROM
}

pub(crate) fn solve(
    problem: &CheckedProblem,
    range: ValueRange,
    options: &Options,
) -> Result<Option<Found>, Error> {
    let mut board = Board::new(problem)?;
    let search = if problem.rules.moves().offsets().count() <= 4 { search::<4> } else { search::<8> };
    let Some((end, cost)) = search(&mut board, range.magnitude() as usize, options)? else {
        return Ok(None);
    };
    Ok(Some(Found { path: board.path_to(end)?, gain: Number::from(cost).negate_if(true) }))
}

/// The first end that is reached, and its cost.
fn search<const N: usize>(
    board: &mut Board,
    dearest: usize,
    options: &Options,
) -> Result<Option<(usize, u64)>, Error> {
    let steps = board.steps::<N>();
    let mut queue = BucketQueue::new(dearest);
    board.each_start(|board, index| {
        board.set(index, |word| word & !UNTOUCHED);
        queue.push(u64::from(board.get(index) >> PAYLOAD), index as u32)
    })?;
    let (mut batch, mut meter) = (Vec::new(), options.meter(board.words.len(), 1 << 16));
    // Touched cells with their costs. Writing each one down and counting only the untouched ones leaves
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
                if board.get(index) & END != 0 {
                    return Ok(Some((index, total)));
                }
                let allowed = steps.allowed(&board.words, index);
                for i in 0..N {
                    let next = index.wrapping_add_signed(steps.on_board[i]);
                    let word = board.words[next];
                    let untouched = (word / UNTOUCHED) & (allowed >> i) as u16 & 1;
                    let reached = (word & (FLAGS - UNTOUCHED)) | (i as u16) << PAYLOAD;
                    board.words[next] = std::hint::select_unpredictable(untouched == 1, reached, word);
                    touched[count % 256] = (next as u32, word >> PAYLOAD);
                    count += usize::from(untouched);
                }
            }
            for &(next, cost) in &touched[..count] {
                queue.push(total + u64::from(cost), next)?;
            }
            meter.tick(part.len())?;
        }
    }
    Ok(None)
}
