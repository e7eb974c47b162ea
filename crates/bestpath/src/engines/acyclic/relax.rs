//! Relaxes the edges into a row whose sources are already known, sixteen cells at a time.

use std::ops::Range;

use bestpath_base::simd::prefetch_far;
use fearless_simd::Simd;

use crate::graph::stencil::Edge;
use crate::graph::vector::{F64x16, PricedStep, SmallStep, VectorStep, WIDTH};
use crate::input::load::Accumulator;
use crate::model::offsets::Offset;
use crate::result::predecessors::UNREACHED;

/// Each edge in turn is relaxed over so many columns, which stay in the nearest cache.
const PIECE: usize = 16 * WIDTH;

/// An edge, laid out on the windows for the row in hand.
pub(super) struct RowEdge {
    pub edge: Edge,
    pub code: u16,
    pub offset: Offset,
    pub source: usize,
    pub vector: VectorStep,
}

/// The row in hand, for one heading.
pub(super) struct Row<'a> {
    pub cols: usize,
    pub gains: &'a [f64],
    /// The window of totals, in which this row begins at `own`.
    pub totals: &'a mut [f64],
    pub own: usize,
    pub codes: &'a mut [f64],
}

impl Row<'_> {
    /// Gives each cell the best offer of these edges. The `upcoming` rows of the grids are prefetched meanwhile.
    #[inline(always)]
    pub fn relax<S: Simd>(&mut self, simd: S, edges: &[RowEdge], upcoming: &[&[u8]]) {
        if let [a, b, c] = edges
            && let [Some(first), Some(second), Some(third)] = [a, b, c].map(|edge| edge.vector.priced())
        {
            return self.relax_three(simd, [(a, first), (b, second), (c, third)], upcoming);
        }
        let gains = self.gains;
        for first in (0..self.cols).step_by(PIECE) {
            let cols = first..self.cols.next_multiple_of(WIDTH).min(first + PIECE);
            self.totals[self.own..][cols.clone()].fill(f64::NONE);
            self.codes[cols.clone()].fill(f64::from_bits(UNREACHED.into()));
            // The edges share the prefetching, which spreads it over the row's time.
            let mut shares = upcoming.chunks(upcoming.len().div_ceil(edges.len().max(1)).max(1));
            for edge in edges {
                let (cols, upcoming) = (cols.clone(), shares.next().unwrap_or_default());
                if let Some(step) = edge.vector.simple() {
                    self.relax_one(
                        simd,
                        edge,
                        cols,
                        upcoming,
                        #[inline(always)]
                        |col| step.gain(simd, gains, col),
                    );
                } else {
                    self.relax_one(
                        simd,
                        edge,
                        cols,
                        upcoming,
                        #[inline(always)]
                        |col| edge.vector.gain(simd, gains, col),
                    );
                }
            }
        }
    }

    #[inline(always)]
    fn relax_one<S: Simd>(
        &mut self,
        simd: S,
        edge: &RowEdge,
        cols: Range<usize>,
        upcoming: &[&[u8]],
        gain: impl Fn(usize) -> F64x16<S>,
    ) {
        let (source, turn, code) = (edge.source, edge.edge.turn, F64x16::code(simd, edge.code));
        for col in cols.step_by(WIDTH) {
            self.prefetch(upcoming, col);
            let offer = F64x16::load(simd, self.totals, source + col) - turn + gain(col);
            let best = F64x16::load(simd, self.totals, self.own + col);
            offer.above(best).pick(code, F64x16::load(simd, self.codes, col)).store(self.codes, col);
            best.or_better(offer).store(self.totals, self.own + col);
        }
    }

    /// The three edges of a seam are few enough for the best offer to stay in registers.
    #[inline(always)]
    fn relax_three<S: Simd>(&mut self, simd: S, edges: [(&RowEdge, PricedStep); 3], upcoming: &[&[u8]]) {
        let edges = edges.map(|(edge, step)| (edge.source, edge.edge.turn, edge.code, step));
        for col in (0..self.cols).step_by(WIDTH) {
            self.prefetch(upcoming, col);
            let (mut best, mut best_code) = (F64x16::none(simd), F64x16::code(simd, UNREACHED));
            for &(source, turn, code, step) in &edges {
                let offer =
                    F64x16::load(simd, self.totals, source + col) - turn + step.gain(simd, self.gains, col);
                // This is false for NaN.
                let is_better = offer.above(best);
                (best, best_code) =
                    (is_better.pick(offer, best), is_better.pick(F64x16::code(simd, code), best_code));
            }
            best.store(self.totals, self.own + col);
            best_code.store(self.codes, col);
        }
    }

    #[inline(always)]
    fn prefetch(&self, upcoming: &[&[u8]], col: usize) {
        for bytes in upcoming {
            if bytes.len() > 4 * self.cols {
                prefetch_far(bytes, 8 * col);
                prefetch_far(bytes, 8 * col + 64);
            } else {
                prefetch_far(bytes, 4 * col);
            }
        }
    }
}
