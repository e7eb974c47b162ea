//! Best path when no cell gains and the costs are small integers: Dial's algorithm.
//!
//! Every way into a cell costs the same, so the first neighbour to touch it is the best one, and no array
//! of totals is needed. That beats the tiles wherever they would be visited often or half empty.
//!
//! Applies to: plain problems that sum cells of up to [`DEAREST`]. Time: O(cells). Memory: 2 bytes a
//! cell, and the frontier.

mod board;
mod ring;

use board::{Board, END, FLAGS, FRESH, PAYLOAD};
use ring::Ring;

use crate::model::error::Error;
use crate::model::number::Number;
use crate::model::rules::Cost;
use crate::sys::simd::prefetch;
use crate::task::load::Spread;
use crate::task::options::Options;
use crate::task::{Found, Task};

const DEAREST: f64 = Ring::MAX_SPAN as f64;
/// Tiles pay from this side on, on open ground where every step costs something.
const TILES_FROM: usize = 512;

/// Whether it applies, and is the better choice. That depends on the values and not on their type, as the
/// path does.
pub(crate) fn suits(task: &Task, spread: Spread) -> bool {
    let applies = task.is_plain()
        && task.rules.cost == Cost::Cells
        && spread.highest <= 0.0
        && spread.magnitude() <= DEAREST;
    let is_whole = |gain: Number| f64::from(gain.to_f64() as i32) == gain.to_f64();
    applies
        && (spread.walls || spread.highest == 0.0 || task.grid.rows.min(task.grid.cols) < TILES_FROM)
        && (task.is_exact() || task.grid.cells().filter_map(|cell| task.gain(cell)).all(is_whole))
}

pub(crate) fn solve(task: &Task, spread: Spread, options: &Options) -> Result<Option<Found>, Error> {
    let mut board = Board::new(task)?;
    let search = if task.rules.moves.offsets().count() <= 4 { search::<4> } else { search::<8> };
    let Some((end, cost)) = search(&mut board, spread.magnitude() as usize, options)? else {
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
    let mut queue = Ring::new(dearest);
    board.each_start(|board, index| {
        board.set(index, |word| word & !FRESH);
        queue.push(u64::from(board.get(index) >> PAYLOAD), index as u32)
    })?;
    let (mut batch, mut pace) = (Vec::new(), options.pace(board.words.len(), 1 << 16));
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
                if board.get(index) & END != 0 {
                    return Ok(Some((index, total)));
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
            pace.tick(part.len())?;
        }
    }
    Ok(None)
}
