//! Re-walks a path and adds up its total. It shares no code with an engine.

mod moves;
mod total;
mod visited;

use moves::Move;
use total::Total;
use visited::Visited;

use crate::model::element::{Element, with_slice};
use crate::model::grid::{Cell, Grid};
use crate::model::ground::Ground;
use crate::model::moves::Moves;
use crate::model::number::Number;
use crate::model::offsets::Offset;
use crate::model::place::Place;
use crate::model::rules::{Cost, Rules};
use crate::model::walls::Walls;
use crate::model::wrap::Wrap;
use crate::result::violation::{Violation, ViolationKind};
use crate::task::Task;

/// A step, and how many times in a row it is taken.
type Run = (Offset, usize);

/// Runs along a row from this length on are checked as a whole.
const LONG_RUN: usize = 8;

/// Walks a list of cells.
pub(crate) fn verify_cells(task: &Task, cells: &mut dyn Iterator<Item = Cell>) -> Result<Number, Violation> {
    let start = cells.next().ok_or(Violation { step: 0, cell: (0, 0), kind: ViolationKind::Empty })?;
    let mut runs = cells.scan(start, |from, to| {
        Some((task.rules.wrap.between(task.grid.shape(), std::mem::replace(from, to), to), 1))
    });
    verify(task, start, &mut runs)
}

pub(crate) fn verify(
    task: &Task,
    start: Cell,
    runs: &mut dyn Iterator<Item = Run>,
) -> Result<Number, Violation> {
    with_slice!(task.grid.data, values => {
        let mut walk = Walk::new(task, values, start);
        walk.all(runs).map_err(|kind| Violation { step: walk.steps, cell: walk.cell, kind })?;
        Ok(walk.total.finish(task))
    })
}

/// The bytes that walking a path of so many `cells` takes.
pub(crate) fn memory_for(grid: &Grid, rules: &Rules, cells: usize) -> u128 {
    if cannot_return(rules) { 0 } else { Visited::bytes(grid.len(), cells) as u128 }
}

/// A fan advances with every step.
fn cannot_return(rules: &Rules) -> bool {
    rules.is_fan() && rules.wrap == Wrap::None
}

struct Walk<'a, S> {
    grid: &'a Grid<'a>,
    rules: &'a Rules,
    values: &'a [S],
    walls: Walls<'a, S>,
    /// Whether a step has nothing to it but the cell that it enters, and perhaps a jump.
    simple: bool,
    /// Whether each direction is a move, by the signs of its row and column step.
    allowed: [[bool; 3]; 3],
    /// Unless steps are simple.
    moves: Vec<Move<'a>>,
    visited: Option<Visited>,
    cell: Cell,
    steps: usize,
    total: Total,
}

impl<'a, S: Element> Walk<'a, S> {
    fn new(task: &'a Task<'a>, values: &'a [S], cell: Cell) -> Self {
        let (grid, rules) = (&task.grid, task.rules);
        let simple = task.is_plain() && rules.cost == Cost::Cells && rules.cut_corners;
        let mut allowed = [[false; 3]; 3];
        rules
            .moves
            .offsets()
            .for_each(|(down, right)| allowed[(down + 1) as usize][(right + 1) as usize] = true);
        let moves = if simple { Vec::new() } else { Move::all(rules, grid) };
        let visited = (!cannot_return(rules)).then(|| Visited::new(grid.len()));
        let (walls, total) = (grid.walls(rules.minimises()), Total::new(task));
        Self { grid, rules, values, walls, simple, allowed, moves, visited, cell, steps: 0, total }
    }

    /// Stops on the cell at fault.
    fn all(&mut self, runs: &mut dyn Iterator<Item = Run>) -> Result<(), ViolationKind> {
        let value = self.value(self.cell)?;
        if !is_in(self.rules.starts(), self.grid, self.cell) {
            return Err(ViolationKind::BadStart);
        }
        self.visit()?;
        match self.rules.cost {
            Cost::Cells => self.total.add(value.into()),
            Cost::Bottleneck => self.total.pass(value.into()),
            Cost::Distance | Cost::Entered => {}
        }
        let mut last = None;
        for (step, count) in runs {
            if !self.simple {
                (0..count).try_for_each(|_| self.any_step(step, last.replace(step)))?;
            } else if count < LONG_RUN || step.0 != 0 || !self.along_row(step.1, count) {
                for _ in 0..count {
                    self.simple_step(step)?;
                }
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
        if self.walls.holds(value) || self.grid.is_masked(cell) {
            Err(ViolationKind::Wall)
        } else {
            Ok(value)
        }
    }

    #[inline(always)]
    fn visit(&mut self) -> Result<(), ViolationKind> {
        let index = self.cell.0 * self.grid.cols + self.cell.1;
        if self.visited.as_mut().is_some_and(|visited| !visited.insert(index)) {
            Err(ViolationKind::Revisit)
        } else {
            Ok(())
        }
    }

    #[inline(always)]
    fn simple_step(&mut self, step: Offset) -> Result<(), ViolationKind> {
        (self.cell, self.steps) = (Wrap::None.step(self.grid.shape(), self.cell, step), self.steps + 1);
        let value = self.value(self.cell)?;
        self.total.jump(self.jump_width(step).ok_or(ViolationKind::BadMove)?);
        self.total.add(value.into());
        self.visit()
    }

    fn any_step(&mut self, step: Offset, last: Option<Offset>) -> Result<(), ViolationKind> {
        let (rules, from, shape) = (self.rules, self.cell, self.grid.shape());
        (self.cell, self.steps) = (rules.wrap.step(shape, from, step), self.steps + 1);
        let value = self.value(self.cell)?;
        let found = self
            .moves
            .iter()
            .find(|known| known.joins(rules, step, from, self.cell))
            .ok_or(ViolationKind::BadMove)?;
        if rules.long.is_none() && rules.fold.is_none() {
            self.total.jump(self.jump_width(step).ok_or(ViolationKind::BadMove)?);
        }
        let mut integral = 0.0;
        for &(offset, length) in &found.line {
            let fault = if length > 0.0 { ViolationKind::CrossWall } else { ViolationKind::CutCorner };
            integral +=
                length * self.value(rules.wrap.step(shape, from, offset)).map_err(|_| fault)?.as_f64();
        }
        if let Some(Ground { lengths, walk }) = self.grid.ground {
            let length = lengths.of(step, from.0);
            integral = walk.map_or(integral * length, |(walk, heights)| {
                let [before, after] =
                    [from, self.cell].map(|cell| heights.get(cell).map_or(f64::NAN, Number::to_f64));
                -walk.gain(-integral, length, after - before)
            });
            if !integral.is_finite() {
                return Err(ViolationKind::Barred);
            }
        }
        match rules.cost {
            Cost::Cells | Cost::Entered => self.total.add_times(value.into(), found.weight),
            Cost::Distance => self.total.add_times(integral.into(), found.weight),
            Cost::Bottleneck => self.total.pass(value.into()),
        }
        if found.price > 0.0 {
            self.total.charge(found.price.into());
        }
        if let Some(prices) = found.prices {
            self.total.charge(prices.open_value(self.cell, true).ok_or(ViolationKind::Barred)?);
        }
        if let Some(last) = last.filter(|&last| last != step && rules.turn_cost.to_f64() > 0.0) {
            self.total.charge(rules.turn(last, step).into());
        }
        self.visit()
    }

    /// How far sideways a fan's step goes (0 for other unit moves), or `None` if the step is not allowed.
    #[inline(always)]
    fn jump_width(&self, (down, right): Offset) -> Option<usize> {
        let (rows, cols) = (down.unsigned_abs(), right.unsigned_abs());
        let (ahead, aside) = match self.rules.moves {
            Moves::SEAM | Moves::UPWARD => (rows, cols),
            Moves::RIDGE | Moves::LEFTWARD => (cols, rows),
            _ => (rows.max(cols), 0),
        };
        let is_move = self.allowed[(down.signum() + 1) as usize][(right.signum() + 1) as usize];
        (is_move && ahead == 1 && aside <= self.rules.reach).then_some(aside)
    }

    /// Takes a whole run at once, if it is over a row of memory and breaks no rule. Otherwise it changes
    /// nothing, and the run is walked step by step.
    fn along_row(&mut self, right: isize, count: usize) -> bool {
        let (grid, (row, col)) = (self.grid, self.cell);
        let last = col.wrapping_add_signed(right * count as isize);
        if grid.mask.is_some()
            || grid.layout.col_stride != 1
            || last >= grid.cols
            || self.jump_width((0, right)).is_none()
        {
            return false;
        }
        let first = last.min(col + 1);
        let values = &self.values[grid.layout.index((row, first))..][..count];
        if self
            .walls
            .values()
            .any(|wall| values.iter().fold(false, |any, &value| any | Walls::is(Some(wall), value)))
            || self
                .visited
                .as_mut()
                .is_some_and(|visited| !visited.insert_all(row * grid.cols + first, count))
        {
            return false;
        }
        self.total.add_all(values, right < 0);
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
            let task = Task::new(grid, &rules).unwrap();
            let by_runs = verify(&task, path.start(), &mut path.runs());
            assert_eq!(by_runs, verify_cells(&task, &mut path.cells()));
            valid += usize::from(by_runs.is_ok());
        }
        assert!((1000..4000).contains(&valid), "{valid}");
    }
}
