//! Copies rows of any layout into consecutive memory.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u16x8, u32x8, u64x4};

use crate::model::element::Sample;
use crate::model::grid::Layout;
use crate::sys::simd::{Isa, prefetch, vectorized};

/// How many columns ahead to prefetch when reading across the memory order.
const AHEAD: usize = 16;

/// A rectangle to copy: `layout` starts at its first cell, and its rows land `pitch` apart.
#[derive(Clone, Copy)]
pub(super) struct Band {
    pub layout: Layout,
    pub rows: usize,
    pub cols: usize,
    pub pitch: usize,
}

pub(super) fn gather<S: Sample>(isa: Isa, values: &[S], band: Band, out: &mut [S]) {
    use bytemuck::{cast_slice, cast_slice_mut};
    let mut tiled = (0, 0);
    if band.layout.row_stride.abs() == 1 && !isa.is_plain() {
        tiled = vectorized!(isa, simd => match size_of::<S>() {
            1 => transpose::<_, u8x16<_>, 16>(simd, cast_slice(values), band, cast_slice_mut(out)),
            2 => transpose::<_, u16x8<_>, 8>(simd, cast_slice(values), band, cast_slice_mut(out)),
            4 => transpose::<_, u32x8<_>, 8>(simd, cast_slice(values), band, cast_slice_mut(out)),
            _ => transpose::<_, u64x4<_>, 4>(simd, cast_slice(values), band, cast_slice_mut(out)),
        });
    }
    for (row, out) in out.chunks_mut(band.pitch).take(band.rows).enumerate() {
        if band.layout.col_stride == 1 && band.cols >= 16 {
            out[..band.cols].copy_from_slice(&values[band.layout.index((row, 0))..][..band.cols]);
        } else {
            for col in if row < tiled.0 { tiled.1 } else { 0 }..band.cols {
                out[col] = values[band.layout.index((row, col))];
            }
        }
    }
}

/// Copies whole tiles of N by N cells whose columns are consecutive in memory, and returns how many
/// rows and columns that covered.
#[inline(always)]
fn transpose<S: Simd, V: SimdBase<S>, const N: usize>(
    simd: S,
    values: &[V::Element],
    Band { layout, rows, cols, pitch }: Band,
    out: &mut [V::Element],
) -> (usize, usize) {
    let (rows, cols) = (rows / N * N, cols / N * N);
    let upward = layout.row_stride < 0;
    let ahead = AHEAD as isize * layout.col_stride;
    for col in (0..cols).step_by(N) {
        for row in (0..rows).step_by(N) {
            let lowest = if upward { row + N - 1 } else { row };
            let mut tile = [V::splat(simd, Default::default()); N];
            let mut at = layout.index((lowest, col));
            for vector in &mut tile {
                *vector = V::from_slice(simd, &values[at..][..N]);
                prefetch(values, at.wrapping_add_signed(ahead));
                at = at.wrapping_add_signed(layout.col_stride);
            }
            // log2(N) perfect shuffles make a transposition.
            for _ in 0..N.ilog2() {
                let before = tile;
                for i in 0..N / 2 {
                    (tile[2 * i], tile[2 * i + 1]) = before[i].interleave(before[i + N / 2]);
                }
            }
            for (i, vector) in tile.iter().enumerate() {
                let to = if upward { lowest - i } else { lowest + i };
                vector.store_slice(&mut out[to * pitch + col..][..N]);
            }
        }
    }
    (rows, cols)
}
