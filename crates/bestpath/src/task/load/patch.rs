//! Loads a small rectangle, for an engine that jumps about.

use std::ops::Range;

use crate::model::element::{Element, with_slice};
use crate::model::grid::Grid;
use crate::model::walls::Walls;
use crate::sys::simd::inlined;
use crate::task::load::Lane;

/// Puts the gains of some cells of the grid into the rows of `out`, which are `pitch` apart. Unless the
/// grid may have `walls`, none is looked for.
#[inline(always)]
pub(crate) fn load_patch(
    grid: &Grid,
    negate: bool,
    walls: bool,
    cells: (Range<usize>, Range<usize>),
    out: &mut [f64],
    pitch: usize,
) {
    with_slice!(grid.data, values => load(grid, values, negate, walls, cells, out, pitch));
}

#[inline(always)]
fn load<S: Element>(
    grid: &Grid,
    values: &[S],
    negate: bool,
    walls: bool,
    (rows, cols): (Range<usize>, Range<usize>),
    out: &mut [f64],
    pitch: usize,
) {
    const PIECE: usize = 8;
    let (sign, listed, width) = (if negate { -1.0 } else { 1.0 }, grid.walls::<S>(negate), cols.len());
    if grid.layout.col_stride == 0 && !walls {
        for (row, out) in rows.clone().zip(out.chunks_mut(pitch)) {
            out[..width].fill(sign * values[grid.layout.index((row, 0))].as_f64());
        }
    } else if grid.layout.col_stride != 1 || width < PIECE {
        for (row, out) in rows.clone().zip(out.chunks_mut(pitch)) {
            for (col, gain) in cols.clone().zip(out) {
                let value = values[grid.layout.index((row, col))];
                *gain = if walls && listed.holds(value) { f64::NONE } else { sign * value.as_f64() };
            }
        }
    } else {
        // Pieces of a fixed length become vectors. The last may overlap the one before.
        let mut each_piece = inlined(
            #[inline(always)]
            |wall: Option<S>| {
                for (row, out) in rows.clone().zip(out.chunks_mut(pitch)) {
                    let line = &values[grid.layout.index((row, cols.start))..][..width];
                    for first in (0..width.div_ceil(PIECE)).map(|piece| (piece * PIECE).min(width - PIECE)) {
                        let (from, to) = (&line[first..first + PIECE], &mut out[first..first + PIECE]);
                        let gains: [f64; PIECE] = match wall {
                            None => std::array::from_fn(|i| sign * from[i].as_f64()),
                            Some(_) => std::array::from_fn(|i| {
                                std::hint::select_unpredictable(Walls::is(wall, from[i]), f64::NONE, to[i])
                            }),
                        };
                        to.copy_from_slice(&gains);
                    }
                }
            },
        );
        each_piece(None);
        for wall in listed.values().filter(|_| walls) {
            each_piece(Some(wall));
        }
    }
    if let Some((mask, layout)) = grid.mask.filter(|_| walls) {
        for (row, out) in rows.zip(out.chunks_mut(pitch)) {
            for (col, gain) in cols.clone().zip(out) {
                *gain = std::hint::select_unpredictable(mask[layout.index((row, col))], f64::NONE, *gain);
            }
        }
    }
}
