//! Turns a path into a line of few straight segments.
//!
//! 1. A shortest-path pass picks the best shortcuts between nearby cells of the path. The pass is repeated on its own
//!    result, so segments grow to any length.
//! 2. Each vertex may then move to a neighbouring cell, and new ones may appear on the segments, for as long as that helps.
//!
//! Each vertex has a small price, so that a line has few. The line is good, but not proven to be the best.
//! Time: one pass over the grid, and then about linear in the path's length. Memory: 8 bytes a cell.

use bestpath_base::memory;

use super::polyline::{LineSearch, Polyline};
use crate::input::CheckedProblem;
use crate::input::distance::within;
use crate::model::error::Error;
use crate::model::grid::{Cell, Grid};
use crate::model::rules::Rules;
use crate::options::Options;
use crate::result::path::Path;
use crate::result::solution::Line;
use crate::verify::line::line_total;

/// A shortcut skips fewer than this many vertices in one pass.
const WINDOW: usize = 32;
/// A vertex must save this share of the cost of a mean step. The next price is tried while a line has half as many
/// vertices as its path has cells, or more.
const VERTEX_PRICES: [f64; 4] = [0.02, 0.05, 0.1, 0.2];
/// The most times that the vertices move.
const MOST_ROUNDS: usize = 24;
/// The vertices stop moving when that saves less than this share of the total.
const LEAST_SAVING: f64 = 1e-5;
/// The line and the path are summed differently, and agree to this share where they are the same.
const TOLERANCE: f64 = 1e-11;

/// The line of a path that has this total, which may be off by its rounding. With a `leeway`, it stays within that distance of the path.
pub(crate) fn line(
    problem: &CheckedProblem,
    path: &Path,
    (total, rounding): (f64, f64),
    leeway: Option<f64>,
    options: &Options,
) -> Result<Line, Error> {
    let CheckedProblem { grid, rules, .. } = *problem;
    let cells = memory::collect(path.cells())?;
    let walls = leeway.map(|leeway| walls_beyond(&grid, rules, path, leeway)).transpose()?;
    let allowed = walls.as_ref().map_or(Ok(grid), |walls| grid.with_wall_mask(walls))?;
    let mut search = LineSearch::new(allowed, rules, options)?;
    // Where values are below 0, a line that left the path could gain by wandering.
    let may_roam = search.lowest_value >= 0.0 && cells.len() > 2;

    let most = total + TOLERANCE * total.abs();
    // The vertices of the line at a price, unless that line is worse than the path.
    let mut at_price = |share: f64| {
        search.segment_price = (share * total.abs() / cells.len() as f64).max(f64::MIN_POSITIVE);
        let Some(line) = shortened(&search, &cells)? else { return Ok(None) };
        let line = if may_roam { relaxed(&search, &grid, rules, line)? } else { line };
        let prices = search.segment_price * (line.vertices.len() - 1) as f64;
        Ok::<_, Error>((line.score - prices <= most).then_some(line.vertices))
    };
    let mut best: Option<Vec<Cell>> = None;
    for share in VERTEX_PRICES {
        let Some(vertices) = at_price(share)? else { break };
        let is_few = 2 * vertices.len() < cells.len() || vertices.len() <= 2;
        best = Some(best.filter(|best| best.len() <= vertices.len()).unwrap_or(vertices));
        if is_few {
            break;
        }
    }
    // The last resort is a price that only breaks ties.
    let best = if best.is_some() { best } else { at_price(TOLERANCE)? };
    verified(problem, best.unwrap_or(cells), total, most + rounding)
}

fn verified(problem: &CheckedProblem, vertices: Vec<Cell>, total: f64, most: f64) -> Result<Line, Error> {
    match line_total(&problem.grid, problem.rules, &vertices) {
        Some(integral) if integral <= most + TOLERANCE * most.abs() => {
            Ok(Line { vertices, total: integral.min(total) })
        }
        Some(integral) => {
            Err(Error::Internal(format!("the line's total {integral} is above the path's {total}")))
        }
        None => Err(Error::Internal("the line meets a wall or turns too sharply".into())),
    }
}

/// The grid's mask, with every cell that is further than `leeway` from the path.
fn walls_beyond(grid: &Grid, rules: &Rules, path: &Path, leeway: f64) -> Result<Vec<bool>, Error> {
    let mut walls = within(grid, rules, path.cells(), leeway)?;
    walls.iter_mut().for_each(|is_near| *is_near = !*is_near);
    // The path's own steps must stay open, with the corners that they pass.
    for (from, to) in path.cells().zip(path.cells().skip(1)) {
        let (down, right) = rules.wrap.between(grid.shape(), from, to);
        for offset in (down.min(0)..=down.max(0))
            .flat_map(|row| (right.min(0)..=right.max(0)).map(move |col| (row, col)))
        {
            let (row, col) = rules.wrap.step(grid.shape(), from, offset);
            walls[row * grid.cols + col] = false;
        }
    }
    if grid.mask.is_some() {
        walls.iter_mut().zip(grid.cells()).for_each(|(wall, cell)| *wall |= grid.is_masked(cell));
    }
    Ok(walls)
}

/// Takes shortcuts between the cells until none is left.
fn shortened(search: &LineSearch, cells: &[Cell]) -> Result<Option<Polyline>, Error> {
    let Some(mut line) = search.through(cells, WINDOW)? else { return Ok(None) };
    while let Some(shorter) = search.through(&line.vertices, WINDOW)?
        && shorter.vertices.len() < line.vertices.len()
    {
        line = shorter;
    }
    Ok(Some(line))
}

/// Moves the vertices to neighbouring cells, drops them, or adds some on the segments, for as long as that helps.
fn relaxed(search: &LineSearch, grid: &Grid, rules: &Rules, mut line: Polyline) -> Result<Polyline, Error> {
    const AROUND: [(isize, isize); 9] =
        [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1)];
    for round in 0..MOST_ROUNDS {
        let mut cells = vec![line.vertices[0]];
        for (index, pair) in line.vertices.windows(2).enumerate() {
            let (down, right) = rules.wrap.between(grid.shape(), pair[0], pair[1]);
            // A new vertex is tried at another share of each segment in each round.
            let (part, whole) = [(1, 2), (1, 8), (7, 8), (1, 4), (3, 4)][round % 5];
            let [down, right] =
                [down, right].map(|side| (side as f64 * f64::from(part) / f64::from(whole)).round() as isize);
            let is_last = index + 2 == line.vertices.len();
            let inner = AROUND[..5].iter().map(|&(row, col)| (pair[0], (down + row, right + col)));
            let vertex = AROUND[..if is_last { 1 } else { 9 }].iter().map(|&offset| (pair[1], offset));
            let around =
                inner.chain(vertex).map(|(cell, offset)| rules.wrap.step(grid.shape(), cell, offset));
            around.filter(|&cell| grid.contains(cell)).try_for_each(|cell| memory::push(&mut cells, cell))?;
        }
        let Some(better) = search.through(&cells, WINDOW)?.filter(|better| better.score < line.score) else {
            break;
        };
        let saving = line.score - better.score;
        line = better;
        if saving < LEAST_SAVING * line.score {
            break;
        }
    }
    Ok(line)
}
