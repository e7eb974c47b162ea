//! The sweep, one state at a time, in any order and type. It is the scalar twin of the sweep by rows.

use bestpath_base::memory;

use super::order::{Order, RowPass};
use super::{Acyclic, Swept};
use crate::graph::stencil::Edge;
use crate::graph::totals::{Total, Totals};
use crate::input::range::{InputRange, SumBounds};
use crate::model::error::Error;
use crate::model::grid::Cell;
use crate::result::predecessors::{FIRST_EDGE, SOURCE, UNREACHED};

pub(super) fn sweep<T: Total>(
    &Acyclic { graph, order, ends, last_row, options, .. }: &Acyclic<T>,
) -> Result<Swept<T>, Error> {
    let (stencil, (rows, cols)) = (graph.stencil, graph.stencil.shape);
    let range = InputRange::of(*stencil.grid(), stencil.rules)?;
    SumBounds::of(stencil.rules, stencil.grid(), range).check(!T::FLOAT)?;
    let mut swept = Swept {
        totals: Totals::new(stencil.states()?)?,
        predecessors: stencil.predecessors()?,
        last: Vec::new(),
        end: None,
        range,
    };
    let mut meter = options.meter(
        stencil.edges.iter().map(|edges| 1 + edges.len()).sum::<usize>().saturating_mul(rows * cols),
        1 << 17,
    );
    let mut edges: Vec<Vec<_>> =
        stencil.edges.iter().map(|edges| edges.iter().zip(FIRST_EDGE..).collect()).collect();
    if let Order::Rows(orientation) = order {
        for pass in RowPass::all(stencil, orientation) {
            pass.headings.iter().for_each(|&heading| {
                edges[heading].sort_by_key(|(edge, _)| pass.waits(stencil, orientation, edge))
            });
        }
    }
    // A tie goes to beginning here, and then to the first edge.
    let mut settle = |cell: Cell, heading: usize| {
        let start = if heading == 0 { graph.start(cell) } else { None };
        let (mut best, mut code) = start.map_or((T::NONE, UNREACHED), |total| (total, SOURCE));
        for &(edge, number) in &edges[heading] {
            let before =
                graph.before(cell, edge).map(|before| swept.totals.get(stencil.state(before, edge.from)));
            match before.filter(|total: &T| total.is_real()).and_then(|total| graph.offer(total, edge, cell))
            {
                Some(offer) if offer > best => (best, code) = (offer, number),
                _ => {}
            }
        }
        let state = stencil.state(cell, heading);
        swept.totals.set(state, best);
        swept.predecessors.codes[state] = code;
        if ends.is_some_and(|ends| ends.contains(cell)) && graph.ends_better((best, state), swept.end) {
            swept.end = Some((best, state));
        }
        meter.tick(1 + stencil.edges[heading].len())
    };

    match order {
        Order::Rows(orientation) => {
            let ((rows, cols), passes) = (orientation.axes((rows, cols)), RowPass::all(stencil, orientation));
            for (row, pass) in (0..last_row.map_or(rows, |last| last + 1))
                .flat_map(|row| passes.iter().map(move |pass| (row, pass)))
            {
                for col in (0..cols).map(|col| if pass.leftward { cols - 1 - col } else { col }) {
                    pass.headings
                        .iter()
                        .try_for_each(|&heading| settle(orientation.original(rows, (row, col)), heading))?;
                }
            }
            let last = last_row.iter().flat_map(|&row| {
                (0..cols).map(move |col| stencil.state(orientation.original(rows, (row, col)), 0))
            });
            swept.last = memory::collect(last.map(|state| swept.totals.get(state)))?;
        }
        Order::Slanted((down, right)) => {
            // The axes are mirrored so that both parts of the direction are positive.
            let mirrored = |at: usize, side: usize, part: isize| if part < 0 { side - 1 - at } else { at };
            let (per_row, per_col) = (down.unsigned_abs(), right.unsigned_abs());
            for level in 0..=(rows - 1) * per_row + (cols - 1) * per_col {
                let crossed = level.saturating_sub((cols - 1) * per_col).div_ceil(per_row)
                    ..rows.min(level / per_row + 1);
                for row in crossed.filter(|row| (level - row * per_row) % per_col == 0) {
                    let cell =
                        (mirrored(row, rows, down), mirrored((level - row * per_row) / per_col, cols, right));
                    (0..stencil.headings()).try_for_each(|heading| settle(cell, heading))?;
                }
            }
        }
        Order::DepthFirst { .. } => {
            let (mut is_settled, mut stack) = (memory::zeroed::<bool>(stencil.states()?)?, Vec::new());
            let roots = stencil
                .grid()
                .cells()
                .flat_map(|cell| (0..stencil.headings()).map(move |heading| (cell, heading)));
            for root in roots {
                let mut next =
                    Some(root).filter(|&(cell, heading)| !is_settled[stencil.state(cell, heading)]);
                while let Some((cell, heading)) = next {
                    let (state, inner) = (stencil.state(cell, heading), stencil.is_inner(cell));
                    let must_wait = |edge: &&Edge| {
                        stencil.tail(state, cell, inner, edge).is_some_and(|tail| !is_settled[tail])
                            && match &stencil.steps[edge.step] {
                                step if step.rise.is_some() => graph.step_gain(step, cell).is_some(),
                                step => step.can_enter(cell.0),
                            }
                    };
                    if let Some(edge) = stencil.edges[heading].iter().find(must_wait) {
                        memory::push(&mut stack, (cell, heading))?;
                        next = graph.before(cell, edge).map(|before| (before, edge.from));
                    } else {
                        settle(cell, heading)?;
                        (is_settled[state], next) = (true, stack.pop());
                    }
                }
            }
        }
    }
    Ok(swept)
}
