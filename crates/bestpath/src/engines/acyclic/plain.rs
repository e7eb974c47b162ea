//! One state at a time, in any order and type. It is the twin of the sweep by rows.

use super::order::{Order, Stage};
use super::{Acyclic, Swept};
use crate::model::error::Error;
use crate::model::grid::Cell;
use crate::result::links::{FIRST_ARC, SOURCE, UNREACHED};
use crate::sys::memory;
use crate::task::extent::{Extent, Scale};
use crate::task::totals::{Total, Totals};

pub(super) fn sweep<T: Total>(
    &Acyclic { graph, order, ends, until, options, .. }: &Acyclic<T>,
) -> Result<Swept<T>, Error> {
    let (stencil, (rows, cols)) = (graph.stencil, graph.stencil.shape);
    let extent = Extent::of(stencil.planes[0].grid, stencil.rules)?;
    Scale::new(stencil.rules, stencil.shape, extent).check(!T::FLOAT)?;
    let mut swept = Swept {
        totals: Totals::new(stencil.states()?)?,
        links: stencil.links()?,
        last: Vec::new(),
        end: None,
        extent,
    };
    let mut pace = options.pace(
        stencil.arcs.iter().map(|arcs| 1 + arcs.len()).sum::<usize>().saturating_mul(rows * cols),
        1 << 17,
    );
    let mut arcs: Vec<Vec<_>> =
        stencil.arcs.iter().map(|arcs| arcs.iter().zip(FIRST_ARC..).collect()).collect();
    if let Order::Rows(frame) = order {
        for stage in Stage::all(stencil, frame) {
            stage
                .headings
                .iter()
                .for_each(|&heading| arcs[heading].sort_by_key(|(arc, _)| stage.waits(stencil, frame, arc)));
        }
    }
    // A tie goes to beginning here, and then to the first arc.
    let mut settle = |cell: Cell, heading: usize| {
        let start = if heading == 0 { graph.start(cell) } else { None };
        let (mut best, mut code) = start.map_or((T::NONE, UNREACHED), |total| (total, SOURCE));
        for &(arc, number) in &arcs[heading] {
            let before =
                graph.before(cell, arc).map(|before| swept.totals.get(stencil.state(before, arc.from)));
            match before.filter(|total: &T| total.is_real()).and_then(|total| graph.offer(total, arc, cell)) {
                Some(offer) if offer > best => (best, code) = (offer, number),
                _ => {}
            }
        }
        let state = stencil.state(cell, heading);
        swept.totals.set(state, best);
        swept.links.codes[state] = code;
        if ends.is_some_and(|ends| ends.contains(cell)) && graph.ends_better((best, state), swept.end) {
            swept.end = Some((best, state));
        }
        pace.tick(1 + stencil.arcs[heading].len())
    };

    match order {
        Order::Rows(frame) => {
            let ((rows, cols), stages) = (frame.axes((rows, cols)), Stage::all(stencil, frame));
            for (row, stage) in (0..until.map_or(rows, |last| last + 1))
                .flat_map(|row| stages.iter().map(move |stage| (row, stage)))
            {
                for col in (0..cols).map(|col| if stage.leftward { cols - 1 - col } else { col }) {
                    stage
                        .headings
                        .iter()
                        .try_for_each(|&heading| settle(frame.original(rows, (row, col)), heading))?;
                }
            }
            let last = until.iter().flat_map(|&row| {
                (0..cols).map(move |col| stencil.state(frame.original(rows, (row, col)), 0))
            });
            swept.last = memory::collect(last.map(|state| swept.totals.get(state)))?;
        }
        Order::Slanted((down, right)) => {
            // With the axes mirrored so that both parts are positive.
            let mirrored = |at: usize, side: usize, part: isize| if part < 0 { side - 1 - at } else { at };
            let (per_row, per_col) = (down.unsigned_abs(), right.unsigned_abs());
            for level in 0..=(rows - 1) * per_row + (cols - 1) * per_col {
                let first = level.saturating_sub((cols - 1) * per_col).div_ceil(per_row);
                for row in (first..rows.min(level / per_row + 1))
                    .filter(|row| (level - row * per_row) % per_col == 0)
                {
                    let cell =
                        (mirrored(row, rows, down), mirrored((level - row * per_row) / per_col, cols, right));
                    (0..stencil.headings()).try_for_each(|heading| settle(cell, heading))?;
                }
            }
        }
    }
    Ok(swept)
}
