//! Re-walks a path and adds up its total. It shares no code with an engine.

mod visited;

use visited::Visited;

use crate::model::element::{Element, with_slice};
use crate::model::grid::{Cell, Grid};
use crate::model::moves::Moves;
use crate::model::number::Number;
use crate::model::place::Place;
use crate::model::rules::{Cost, JumpPower, Rules};
use crate::model::sum::Sum;
use crate::model::walls::Walls;
use crate::result::violation::{Violation, ViolationKind};

/// A step, and how many times in a row it is taken.
type Run = ((isize, isize), usize);

/// Runs along a row from this length on are checked as a whole.
const LONG_RUN: usize = 8;

/// Walks a list of cells.
pub(crate) fn verify_cells(
    grid: &Grid,
    rules: &Rules,
    cells: &mut dyn Iterator<Item = Cell>,
) -> Result<Number, Violation> {
    let start = cells.next().ok_or(Violation { step: 0, cell: (0, 0), kind: ViolationKind::Empty })?;
    let mut runs = cells.scan(start, |from, to| {
        let from = std::mem::replace(from, to);
        Some(((to.0.wrapping_sub(from.0) as isize, to.1.wrapping_sub(from.1) as isize), 1))
    });
    verify(grid, rules, start, &mut runs)
}

pub(crate) fn verify(
    grid: &Grid,
    rules: &Rules,
    start: Cell,
    runs: &mut dyn Iterator<Item = Run>,
) -> Result<Number, Violation> {
    with_slice!(grid.data, values => {
        let mut walk = Walk::new(grid, rules, values, start);
        walk.all(runs).map_err(|kind| Violation { step: walk.steps, cell: walk.cell, kind })?;
        Ok(walk.total.finish(grid, rules))
    })
}

/// The bytes that walking a path of so many `cells` takes.
pub(crate) fn memory_for(grid: &Grid, rules: &Rules, cells: usize) -> u128 {
    if rules.moves.is_fan() { 0 } else { Visited::bytes(grid.len(), cells) as u128 }
}

struct Walk<'a, S> {
    grid: &'a Grid<'a>,
    rules: &'a Rules,
    values: &'a [S],
    walls: Walls<'a, S>,
    /// Whether each direction is a move, by the signs of its row and column step.
    allowed: [[bool; 3]; 3],
    /// A fan advances with every step, so it cannot come back.
    visited: Option<Visited>,
    cell: Cell,
    steps: usize,
    total: Total,
}

impl<'a, S: Element> Walk<'a, S> {
    fn new(grid: &'a Grid<'a>, rules: &'a Rules, values: &'a [S], cell: Cell) -> Self {
        let walls = grid.walls(rules.minimises());
        let mut allowed = [[false; 3]; 3];
        rules
            .moves
            .offsets()
            .for_each(|(down, right)| allowed[(down + 1) as usize][(right + 1) as usize] = true);
        let visited = (!rules.moves.is_fan()).then(|| Visited::new(grid.len()));
        Self { grid, rules, values, walls, allowed, visited, cell, steps: 0, total: Total::default() }
    }

    /// Stops on the cell at fault.
    fn all(&mut self, runs: &mut dyn Iterator<Item = Run>) -> Result<(), ViolationKind> {
        let mut value = self.value(self.cell)?;
        if !is_in(self.rules.starts(), self.grid, self.cell) {
            return Err(ViolationKind::BadStart);
        }
        self.visit(value)?;
        for (step, count) in runs {
            if count >= LONG_RUN && step.0 == 0 && self.along_row(step.1, count) {
                continue;
            }
            for _ in 0..count {
                value = self.step(step, value)?;
            }
        }
        if is_in(self.rules.ends(), self.grid, self.cell) { Ok(()) } else { Err(ViolationKind::BadEnd) }
    }

    #[inline(always)]
    fn value(&self, cell: Cell) -> Result<S, ViolationKind> {
        if !self.grid.contains(cell) {
            return Err(ViolationKind::OffGrid);
        }
        let value = self.values[self.grid.layout.index(cell)];
        let wall = self.walls.holds(value) || self.grid.is_masked(cell);
        if wall { Err(ViolationKind::Wall) } else { Ok(value) }
    }

    #[inline(always)]
    fn visit(&mut self, value: S) -> Result<(), ViolationKind> {
        let index = self.cell.0 * self.grid.cols + self.cell.1;
        if self.visited.as_mut().is_some_and(|visited| !visited.insert(index)) {
            return Err(ViolationKind::Revisit);
        }
        if self.rules.cost == Cost::Cells {
            self.total.add(value.into());
        }
        Ok(())
    }

    #[inline(always)]
    fn step(&mut self, (down, right): (isize, isize), left_behind: S) -> Result<S, ViolationKind> {
        let (rules, from) = (self.rules, self.cell);
        (self.cell, self.steps) =
            ((from.0.wrapping_add_signed(down), from.1.wrapping_add_signed(right)), self.steps + 1);
        let value = self.value(self.cell)?;
        let width = self.jump_width(down, right).ok_or(ViolationKind::BadMove)? as i128;
        let diagonal = down != 0 && right != 0;
        if !rules.cut_corners
            && diagonal
            && self.value((from.0, self.cell.1)).and(self.value((self.cell.0, from.1))).is_err()
        {
            return Err(ViolationKind::CutCorner);
        }
        self.total.jumps += if rules.jump_power == JumpPower::Squared { width * width } else { width };
        if rules.cost == Cost::Distance {
            let half = if diagonal { std::f64::consts::FRAC_1_SQRT_2 } else { 0.5 };
            self.total.add(Number::Float(half * (left_behind.as_f64() + value.as_f64())));
        }
        self.visit(value).map(|()| value)
    }

    /// How far sideways a fan's step goes (0 for other moves), or `None` if the step is not allowed.
    #[inline(always)]
    fn jump_width(&self, down: isize, right: isize) -> Option<usize> {
        let (rows, cols) = (down.unsigned_abs(), right.unsigned_abs());
        let (ahead, aside) = match self.rules.moves {
            Moves::SEAM | Moves::UPWARD => (rows, cols),
            Moves::RIDGE | Moves::LEFTWARD => (cols, rows),
            _ => (rows.max(cols), 0),
        };
        let is_move = self.allowed[(down.signum() + 1) as usize][(right.signum() + 1) as usize];
        (is_move && ahead == 1 && aside <= self.rules.reach).then_some(aside)
    }

    /// Takes a whole run at once, if it is over integers in a row of memory and breaks no rule.
    /// Otherwise it changes nothing, and the run is walked step by step.
    fn along_row(&mut self, right: isize, count: usize) -> bool {
        let (grid, (row, col)) = (self.grid, self.cell);
        let plain =
            !S::FLOAT && self.rules.cost == Cost::Cells && grid.mask.is_none() && grid.layout.col_stride == 1;
        let last = col.wrapping_add_signed(right * count as isize);
        if !plain || last >= grid.cols || self.jump_width(0, right).is_none() {
            return false;
        }
        let first = last.min(col + 1);
        let values = &self.values[grid.layout.index((row, first))..][..count];
        if self.walls.values().any(|wall| values.contains(&wall))
            || self
                .visited
                .as_mut()
                .is_some_and(|visited| !visited.insert_all(row * grid.cols + first, count))
        {
            return false;
        }
        // Under 2^31 values of 32 bits fit in 64, where sums vectorise.
        self.total.integers += match size_of::<S>() {
            8 => values.iter().map(|value| value.as_i128()).sum(),
            _ => i128::from(values.iter().map(|value| value.as_i64()).sum::<i64>()),
        };
        (self.cell, self.steps) = ((row, last), self.steps + count);
        true
    }
}

fn is_in(places: &[Place], grid: &Grid, (row, col): Cell) -> bool {
    let last = (grid.rows - 1, grid.cols - 1);
    places.iter().any(|place| match place {
        Place::Top => row == 0,
        Place::Bottom => row == last.0,
        Place::Left => col == 0,
        Place::Right => col == last.1,
        Place::Any => true,
        Place::Mask { cells, .. } => cells.binary_search(&(row, col)).is_ok(),
        _ => place.named_cell(last) == Some((row as i64, col as i64)),
    })
}

#[derive(Default)]
struct Total {
    integers: i128,
    floats: Sum,
    /// The jump widths, raised to their power.
    jumps: i128,
}

impl Total {
    #[inline(always)]
    fn add(&mut self, value: Number) {
        match value {
            Number::Int(n) => self.integers += n,
            Number::Float(x) => self.floats += x,
        }
    }

    fn finish(self, grid: &Grid, rules: &Rules) -> Number {
        let jumps = if rules.minimises() { self.jumps } else { -self.jumps };
        match rules.jump_cost.whole() {
            Some(cost) if rules.is_exact_on(grid) => {
                Number::Int(self.integers.saturating_add(cost.saturating_mul(jumps)))
            }
            _ => {
                let cells = self.integers as f64 + self.floats.value();
                Number::Float(cells + rules.jump_cost.to_f64() * jumps as f64 + 0.0)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::rules::Goal;
    use crate::result::path::Path;

    #[test]
    fn whole_runs_get_the_verdict_of_single_steps() {
        let mut rng = fastrand::Rng::with_seed(1);
        let (walls, mut valid) = ([Number::Int(0)], 0);
        for _ in 0..5000 {
            let values: Vec<i16> = (0..6 * 200).map(|_| rng.i16(-200..200)).collect();
            let grid = Grid::new(&values, 6, 200).unwrap().with_wall_values(&walls);
            let moves = if rng.u8(..4) == 0 { Moves::MONOTONE } else { Moves::FOUR };
            let rules = Rules::new(Goal::Max).with_moves(moves).with_start(Place::Any).with_end(Place::Any);
            let mut path = Path::new((2, 100));
            for _ in 0..rng.usize(1..5) {
                path.go((0, if rng.bool() { 1 } else { -1 }), rng.usize(..90)).unwrap();
                path.go((if rng.bool() { 1 } else { -1 }, 0), 1).unwrap();
            }
            let by_runs = verify(&grid, &rules, path.start(), &mut path.runs());
            assert_eq!(by_runs, verify_cells(&grid, &rules, &mut path.cells()));
            valid += usize::from(by_runs.is_ok());
        }
        assert!((1000..4000).contains(&valid), "{valid}");
    }
}
