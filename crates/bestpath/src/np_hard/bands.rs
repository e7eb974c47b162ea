//! A good path on a large open grid, from thin bands that are each solved exactly.
//!
//! The grid is cut into a chain of bands. The path enters each band at one end and leaves it at the other,
//! so the bands do not depend on each other.
//!
//! Applies to: four moves, no walls, and any endpoints. Time: O(cells), on all threads.

use std::ops::Range;

use bestpath_base::{memory, threads};

use super::grid_graph::{END, GridGraph, START};
use super::incumbent::Incumbent;
use super::restricted::best_path;
use crate::input::CheckedProblem;
use crate::model::error::Error;
use crate::model::grid::Grid;
use crate::model::moves::Moves;
use crate::model::rules::{Goal, Rules};
use crate::options::Options;
use crate::result::solution::Method;

/// Each thickness of a band, with the largest grid that uses it. One more row of thickness doubles the time.
const THICKNESS: [(usize, usize); 3] = [(6, 1_500_000), (5, 6_000_000), (4, usize::MAX)];
/// After this share of the time, a band gets only a path that never turns back, which is nearly free.
const EXACT_SHARE: f64 = 0.8;

/// A row and a column, as an array so that code can be written once for both axes.
type Point = [usize; 2];

/// A rectangle, with the cells at which the path enters and leaves it.
#[derive(Clone, Debug)]
struct Rectangle {
    sides: [Range<usize>; 2],
    ends: [Point; 2],
}

pub(super) fn solve(graph: &GridGraph, incumbent: &mut Incumbent) -> Result<(), Error> {
    let (rows, cols) = (graph.rows, graph.cols);
    let thickness = THICKNESS.iter().find(|entry| rows * cols <= entry.1).map_or(4, |entry| entry.0);
    // If no cell loses, `detours` fills the grid sooner.
    let some_lose = graph.gains.iter().any(|&gain| gain < 0.0);
    if !some_lose || rows.min(cols) < 8 * thickness || graph.open < rows * cols {
        return Ok(());
    }
    let Some(ends) = distinct_ends(graph) else { return Ok(()) };
    let mut bands = Vec::new();
    Rectangle { sides: [0..rows, 0..cols], ends }.cut_into_bands(thickness, &mut bands)?;
    let clock = incumbent.clock;
    let solve = |number: usize| bands[number].solve(graph, clock.used() < EXACT_SHARE);
    let paths = threads::try_map(clock.options.threads(), bands.len(), solve)?;
    incumbent.offer(graph, memory::collect(paths.into_iter().flatten())?);
    Ok(())
}

/// A start and an end that differ. The bands cover the whole grid whichever they are.
fn distinct_ends(graph: &GridGraph) -> Option<[Point; 2]> {
    let last_ends = || graph.inner().rev().filter(|&index| graph.has(index, END));
    let pair =
        graph.cells_with(START).find_map(|start| Some([start, last_ends().find(|&end| end != start)?]))?;
    Some(pair.map(|index| graph.cell(index).into()))
}

impl Rectangle {
    /// Appends the bands that make up this rectangle, in the order in which the path goes through them.
    fn cut_into_bands(self, thickness: usize, bands: &mut Vec<Self>) -> Result<(), Error> {
        if self.sides.iter().any(|side| side.len() <= thickness) {
            return Ok(memory::push(bands, self)?);
        }
        let [entry, exit] = self.ends;
        let is_corner = |point: Point| (0..2).all(|axis| self.limits(axis).contains(&point[axis]));
        if is_corner(entry) && is_corner(exit) {
            return self.snake(thickness, bands);
        }
        // A cut right beside an end puts that end on an edge, and a second such cut puts it in a corner.
        let axis = usize::from(entry[1].abs_diff(exit[1]) > entry[0].abs_diff(exit[0]));
        let onward = if entry[axis] < exit[axis] { 1 } else { -1 };
        let last_before_cut =
            if is_corner(entry) { exit[axis].wrapping_add_signed(-onward) } else { entry[axis] };
        let room = |&along: &usize| {
            let distance = |end: Point| end[axis].abs_diff(last_before_cut) + end[1 - axis].abs_diff(along);
            distance(entry).min(distance(exit))
        };
        let crossing = self.limits(1 - axis).into_iter().max_by_key(room).unwrap_or_default();
        self.cut(axis, last_before_cut, crossing)
            .into_iter()
            .try_for_each(|part| part.cut_into_bands(thickness, bands))
    }

    /// Cuts a rectangle whose ends are two of its corners into parallel bands.
    fn snake(self, thickness: usize, bands: &mut Vec<Self>) -> Result<(), Error> {
        let [entry, exit] = self.ends;
        let axis = usize::from(entry[0] == exit[0]);
        let (len, sides) = (self.sides[axis].len(), self.limits(1 - axis));
        // Each band leads to the other side, so the opposite corner needs an odd number of them.
        let fewest = len.div_ceil(thickness);
        let count = fewest + (fewest + usize::from(entry[1 - axis] != exit[1 - axis])) % 2;
        let mut rest = self;
        for band in 1..count {
            let lines = band * len / count - 1;
            let last = if entry[axis] < exit[axis] { entry[axis] + lines } else { entry[axis] - lines };
            let other_side = sides[usize::from(rest.ends[0][1 - axis] == sides[0])];
            let [first, second] = rest.cut(axis, last, other_side);
            memory::push(bands, first)?;
            rest = second;
        }
        Ok(memory::push(bands, rest)?)
    }

    /// The first and the last index along an axis.
    fn limits(&self, axis: usize) -> [usize; 2] {
        [self.sides[axis].start, self.sides[axis].end - 1]
    }

    /// Cuts the rectangle between its ends. The part with the entry reaches to the index `last` along the `axis`, and
    /// the path crosses the cut at the index `crossing` along the other axis.
    fn cut(&self, axis: usize, last: usize, crossing: usize) -> [Self; 2] {
        let Range { start, end } = self.sides[axis];
        let (sides, next) = match self.ends[0][axis] < self.ends[1][axis] {
            true => ([start..last + 1, last + 1..end], last + 1),
            false => ([last..end, start..last], last - 1),
        };
        let mut parts = [self.clone(), self.clone()];
        [parts[0].sides[axis], parts[1].sides[axis]] = sides;
        (parts[0].ends[1], parts[1].ends[0]) = ([crossing; 2], [crossing; 2]);
        (parts[0].ends[1][axis], parts[1].ends[0][axis]) = (last, next);
        parts
    }

    /// A path through a band: the best of all if `exactly`, and otherwise the best that never turns back.
    fn solve(&self, graph: &GridGraph, exactly: bool) -> Result<Vec<u32>, Error> {
        let [rows, cols] = &self.sides;
        let (origin, strides) = (graph.index((rows.start, cols.start)), (graph.width as isize, 1));
        let grid = Grid::strided(&graph.gains, (rows.len(), cols.len()), origin, strides)?;
        let [start, end] = self.ends.map(|[row, col]| (row - rows.start, col - cols.start));
        let moves = match rows.len() <= cols.len() {
            _ if exactly => Moves::FOUR,
            true => Moves::U | Moves::D | if start.1 < end.1 { Moves::R } else { Moves::L },
            false => Moves::L | Moves::R | if start.0 < end.0 { Moves::D } else { Moves::U },
        };
        let rules = Rules::new(Goal::Max).with_moves(moves).with_start(start).with_end(end);
        let (problem, options) = (CheckedProblem::new(grid, &rules)?, Options::new().with_threads(1));
        let found = match exactly {
            true => super::run(&problem, &[Method::Frontier], &options)?.map(|outcome| outcome.found),
            false => best_path(&problem, &options)?,
        };
        let path = found.ok_or(Error::Cancelled)?.path;
        graph.indexes(path.cells().map(|(row, col)| (rows.start + row, cols.start + col)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bands_form_one_chain_that_runs_through_nearly_all_cells() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let sides = [rng.usize(40..60), rng.usize(40..60)];
            let mut point =
                || sides.map(|side| [0, 1, side - 1, rng.usize(..side), rng.usize(..side)][rng.usize(..5)]);
            let (ends, mut bands) = ([point(), point()], Vec::new());
            if ends[0] == ends[1] {
                continue;
            }
            Rectangle { sides: sides.map(|side| 0..side), ends }.cut_into_bands(5, &mut bands).unwrap();
            assert_eq!([bands[0].ends[0], bands[bands.len() - 1].ends[1]], ends);
            let (mut area, mut passed) = (0, 0);
            for Rectangle { sides: [rows, cols], ends: [entry, exit] } in &bands {
                assert!(rows.len().min(cols.len()) <= 5);
                assert!([entry, exit].iter().all(|[row, col]| rows.contains(row) && cols.contains(col)));
                let along = usize::from(rows.len() <= cols.len());
                area += rows.len() * cols.len();
                passed += rows.len().min(cols.len()) * (entry[along].abs_diff(exit[along]) + 1);
            }
            let is_step = |pair: &[Rectangle]| {
                (0..2).map(|i| pair[0].ends[1][i].abs_diff(pair[1].ends[0][i])).sum::<usize>() == 1
            };
            assert!(bands.windows(2).all(is_step), "{bands:?}");
            assert!(
                area == sides[0] * sides[1] && area - passed <= 4 * 5 * 60,
                "{passed} of {area}: {bands:?}"
            );
        }
    }
}
