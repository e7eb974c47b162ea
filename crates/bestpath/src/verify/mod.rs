//! Walks a path by the definitions of the rules, and adds up its total.
//!
//! Every path that an engine finds comes through here before a caller sees it. The verifier shares only the model
//! with the engines, and no cost formula, so a fault in one of the two shows as a difference between them.

mod dense;
pub(crate) mod geometry;
pub(crate) mod line;
mod moves;
mod state;
mod total;
mod visited;

use bestpath_base::memory;
use moves::Move;
use state::{Memory, Taken};
use total::Total;
use visited::Visited;

use crate::input::range::SumBounds;
use crate::input::{CheckedProblem, Found};
use crate::model::element::{Element, with_slice};
use crate::model::error::Error;
use crate::model::features::Features;
use crate::model::grid::{Cell, Grid};
use crate::model::machine::STAY;
use crate::model::moves::Moves;
use crate::model::number::Number;
use crate::model::offsets::Offset;
use crate::model::place::Place;
use crate::model::rules::{Cost, Rules};
use crate::model::state::BROKEN_WALL;
use crate::model::walls::WallValues;
use crate::model::wrap::Wrap;
use crate::result::path::{Path, advance};
use crate::result::solution::History;
use crate::result::violation::{Violation, ViolationKind};

/// A step, and how many times in a row it is taken.
type Run = (Offset, usize);

/// A straight run of at least so many steps is checked as a whole.
const LONG_RUN: usize = 8;
const LENGTHS_ONLY: Features = Features::DISTANCE
    .union(Features::NO_CORNER_CUTTING)
    .union(Features::SPACING)
    .union(Features::LONG_MOVES);
/// The engines and the verifier compute exponentials and angles differently, and agree to this share.
const FORMULA_TOLERANCE: f64 = 1e-10;

pub(crate) struct Verifier<'a> {
    grid: &'a Grid<'a>,
    pub rules: &'a Rules,
    exact: bool,
    pub starts: &'a [Place],
    pub ends: &'a [Place],
    /// A total with which the path begins, in place of the value of its first cell.
    pub initial_total: Option<f64>,
}

impl<'a> Verifier<'a> {
    /// The rules must have been checked on the grid. Totals are integers if they are `exact`.
    pub fn new(grid: &'a Grid<'a>, rules: &'a Rules, exact: bool) -> Self {
        Self { grid, rules, exact, starts: rules.starts(), ends: rules.ends(), initial_total: None }
    }

    pub fn between(self, starts: &'a [Place], ends: &'a [Place]) -> Self {
        Self { starts, ends, ..self }
    }

    pub fn of(problem: &'a CheckedProblem<'a>) -> Self {
        Self::new(&problem.grid, problem.rules, problem.is_exact())
    }

    /// Checks an engine's path and the gain that it claims. The total that is returned is the verifier's, so
    /// its last digits do not depend on the engine.
    pub fn confirm(&self, found: &Found, bounds: SumBounds) -> Result<Number, Error> {
        let (path, claimed) = (&found.path, found.gain.negate_if(self.rules.minimises()).checked()?);
        if self.checks_revisits() {
            memory::check(Visited::bytes(self.grid.len(), path.cell_count()) as u128)?;
        }
        let total = match dense::total(self, path) {
            Some(total) => total,
            None => self.walk_found(path)?.total,
        };
        let cells = path.cell_count() as f64;
        let size = total.to_f64().abs() + self.initial_total.map_or(0.0, f64::abs);
        let mut tolerance = 4.0 * (SumBounds { cells, ..bounds }.rounding(size.into()) + f64::MIN_POSITIVE);
        if self.grid.slope_cost.is_some() || self.rules.turn_cost.to_f64() > 0.0 {
            tolerance += FORMULA_TOLERANCE * (size + cells * self.rules.turn_cost.to_f64());
        }
        if total != claimed && (self.exact || (total.to_f64() - claimed.to_f64()).abs() > tolerance) {
            return Err(Error::Internal(format!("the path's total is {total}, not {claimed}")));
        }
        total.checked()
    }

    /// Checks a path that an engine found under other costs, and gives its total under these.
    pub fn total(&self, path: &Path) -> Result<Number, Error> {
        self.walk_found(path)?.total.checked()
    }

    /// The states, the spending and the broken walls of an engine's path, if the rules have state.
    pub fn history(&self, path: &Path) -> Result<Option<Box<History>>, Error> {
        if self.rules.has_state() { Ok(self.walk_found(path)?.history) } else { Ok(None) }
    }

    fn walk_found(&self, path: &Path) -> Result<Walked, Error> {
        // An engine rounds its sums differently, so it may see a total just in time that is just too late here.
        let grace = if self.exact { 0.0 } else { FORMULA_TOLERANCE };
        self.walk(path.start(), &mut path.runs(), grace, path.cell_count())
            .map_err(|fault| Error::Internal(fault.to_string()))
    }

    /// The total of a list of cells, or the first rule that it breaks.
    pub fn walk_cells(&self, cells: &mut dyn Iterator<Item = Cell>) -> Result<Number, Violation> {
        let empty = Violation { step: 0, cell: (0, 0), kind: ViolationKind::Empty, name: String::new() };
        let (start, wrap) = (cells.next().ok_or(empty)?, self.rules.searched_wrap());
        let step =
            |from: &mut Cell, to| Some((wrap.between(self.grid.shape(), std::mem::replace(from, to), to), 1));
        Ok(self.walk(start, &mut cells.scan(start, step), 0.0, 0)?.total)
    }

    fn walk(
        &self,
        start: Cell,
        runs: &mut dyn Iterator<Item = Run>,
        grace: f64,
        least_cells: usize,
    ) -> Result<Walked, Violation> {
        let Self { grid, rules, exact, .. } = *self;
        let mut is_direction = [[false; 3]; 3];
        rules
            .moves()
            .offsets()
            .for_each(|(down, right)| is_direction[(down + 1) as usize][(right + 1) as usize] = true);
        let (visited, total) = (
            self.checks_revisits().then(|| Visited::for_path(grid.len(), least_cells)),
            Total::new(rules, exact),
        );
        let (memory, heading) =
            (rules.has_state().then(|| Memory::new(grid, rules, exact)), rules.state.heading);
        let mut walk = Walk {
            grid,
            rules,
            wrap: rules.searched_wrap(),
            is_direction,
            visited,
            memory,
            cell: start,
            heading,
            steps: 0,
            total,
            grace,
        };
        let history = walk.all(self, runs).map_err(|kind| {
            let name = walk.memory.as_ref().map_or(String::new(), |memory| memory.culprit.clone());
            Violation { step: walk.steps, cell: walk.cell, kind, name }
        })?;
        Ok(Walked { total: walk.total.so_far(rules), history })
    }

    /// A fan advances with every step, and a path with state may come back.
    fn checks_revisits(&self) -> bool {
        let only_advances = self.rules.is_fan() || self.rules.offsets.iter().flatten().all(|&part| part >= 0);
        (!only_advances || self.rules.wrap != Wrap::None) && !self.rules.has_state()
    }
}

struct Walked {
    total: Number,
    history: Option<Box<History>>,
}

/// A walk in progress. After a fault, it stands on the cell that is at fault.
struct Walk<'a> {
    grid: &'a Grid<'a>,
    rules: &'a Rules,
    /// The sides that the next step may cross.
    wrap: Wrap,
    /// Whether a move points in each direction, by the signs of its two parts.
    is_direction: [[bool; 3]; 3],
    visited: Option<Visited>,
    /// Only a path with state has one.
    memory: Option<Memory<'a>>,
    cell: Cell,
    /// The latest step that was not a stay, or else the heading at the start.
    heading: Option<Offset>,
    steps: usize,
    total: Total,
    /// The share of a total by which it may miss a deadline.
    grace: f64,
}

impl Walk<'_> {
    fn all(
        &mut self,
        verifier: &Verifier,
        runs: &mut dyn Iterator<Item = Run>,
    ) -> Result<Option<Box<History>>, ViolationKind> {
        let (start, value) = (self.cell, self.value(self.cell)?);
        if !is_in(verifier.starts, self.grid, self.rules, self.cell) {
            return Err(ViolationKind::BadStart);
        }
        self.visit()?;
        self.memory.iter_mut().for_each(|memory| memory.touch(self.cell));
        match (self.rules.cost, verifier.initial_total) {
            (Cost::Bottleneck, initial) => self.total.pass(initial.map_or(value, Number::Float)),
            (Cost::Steepest, initial) => self.total.pass(initial.map_or(Number::Int(0), Number::Float)),
            (_, Some(initial)) => self.total.add(initial.into()),
            // The closing step of a closed path enters the first cell, and counts it then.
            (Cost::Cells, None) if !self.rules.is_closed() => self.total.add(value),
            (Cost::Cells | Cost::Distance | Cost::Entered | Cost::Steps, None) => {}
        }
        self.check_deadline()?;
        let features = Features::of(self.rules, self.grid);
        if Features::JUMPS.contains(features) {
            with_slice!(self.grid.data, values => self.sum_cells(values, runs))?;
        } else if LENGTHS_ONLY.contains(features)
            && features.contains(Features::DISTANCE)
            && !self.rules.is_closed()
        {
            with_slice!(self.grid.data, values => self.sum_lengths(values, features, runs))?;
        } else {
            let moves = Move::all(self.rules, self.grid);
            for (step, count) in runs {
                (0..count).try_for_each(|_| self.step(&moves, features, step))?;
            }
        }
        if !is_in(verifier.ends, self.grid, self.rules, self.cell) || self.value(self.cell).is_err() {
            return Err(ViolationKind::BadEnd);
        } else if self.rules.is_closed() {
            self.close(start, features)?;
        }
        self.rules.state.end_heading.into_iter().for_each(|heading| self.turn_to(heading));
        let Some(memory) = &mut self.memory else { return Ok(None) };
        let (prices, history) = memory.finish()?;
        self.total.charge(prices);
        Ok(Some(Box::new(history)))
    }

    /// Takes the step from the last cell of a fan's path to its first, as if the last line lay before the first.
    fn close(&mut self, start: Cell, features: Features) -> Result<(), ViolationKind> {
        let (grid, from, ahead) = (self.grid, self.cell, self.rules.fan_direction());
        let (down, right) = self.wrap.between(grid.shape(), from, start);
        let (lines, step) =
            if ahead.0 == 0 { (grid.cols, (down, ahead.1)) } else { (grid.rows, (ahead.0, right)) };
        let width =
            self.jump_width(step).filter(|_| self.steps + 1 == lines).ok_or(ViolationKind::NotClosed)?;
        (self.cell, self.steps, self.wrap) = (start, self.steps + 1, Wrap::Both);
        if !Features::JUMPS.contains(features) {
            return self.pay_for_move(&Move::all(self.rules, grid), features, from, step);
        }
        self.total.jump(width);
        self.total.add(self.value(start)?);
        Ok(())
    }

    fn value(&self, cell: Cell) -> Result<Number, ViolationKind> {
        let fault = if self.grid.contains(cell) { ViolationKind::Wall } else { ViolationKind::OffGrid };
        self.grid.open_value(cell, self.rules.minimises()).ok_or(fault)
    }

    #[inline(always)]
    fn visit(&mut self) -> Result<(), ViolationKind> {
        let index = self.cell.0 * self.grid.cols + self.cell.1;
        let is_new = self.visited.as_mut().is_none_or(|visited| visited.insert(index));
        if is_new { Ok(()) } else { Err(ViolationKind::Revisit) }
    }

    /// Takes one step under any rules.
    fn step(&mut self, moves: &[Move], features: Features, step: Offset) -> Result<(), ViolationKind> {
        let (from, heading) = (self.cell, self.heading);
        // A run that is too short is the fault of its own last step.
        self.memory.as_ref().map_or(Ok(()), |memory| memory.check_run_before(step))?;
        (self.cell, self.steps) = (self.wrap.step(self.grid.shape(), from, step), self.steps + 1);
        if step != STAY || !features.contains(Features::MACHINE) {
            self.pay_for_move(moves, features, from, step)?;
        }
        if let Some(memory) = &mut self.memory {
            memory.take(Taken { heading, step, from, to: self.cell })?;
        }
        self.check_deadline()?;
        self.visit()
    }

    /// The value of a cell that the path has stepped into. That cell may be a wall that it breaks.
    fn entered_value(&self, cell: Cell, features: Features) -> Result<Number, ViolationKind> {
        let has_height = || self.grid.heights.is_some() && !self.grid.lacks_height(cell);
        match self.value(cell) {
            Err(ViolationKind::Wall)
                if features.contains(Features::BREAKS)
                    && (!features.intersects(Features::RISE) || has_height()) =>
            {
                Ok(BROKEN_WALL)
            }
            value => value,
        }
    }

    /// Adds the cost of the step that has led to the cell in hand.
    fn pay_for_move(
        &mut self,
        moves: &[Move],
        features: Features,
        from: Cell,
        step: Offset,
    ) -> Result<(), ViolationKind> {
        let (grid, rules) = (self.grid, self.rules);
        let value = self.entered_value(self.cell, features)?;
        let taken = moves
            .iter()
            .find(|known| known.joins(grid, step, from, self.cell))
            .ok_or(ViolationKind::BadMove)?;
        if features.contains(Features::JUMPS) {
            self.total.jump(self.jump_width(step).ok_or(ViolationKind::BadMove)?);
        }
        let mut integral = 0.0;
        for &(offset, length) in &taken.line {
            let fault = if length > 0.0 { ViolationKind::CrossWall } else { ViolationKind::CutCorner };
            integral += length
                * self
                    .entered_value(self.wrap.step(grid.shape(), from, offset), features)
                    .map_err(|_| fault)?
                    .to_f64();
        }
        if features.contains(Features::MAP) {
            integral =
                geometry::cost_on_map(grid, rules, from, step, integral).ok_or(ViolationKind::Barred)?;
        }
        let rise = if features.intersects(Features::RISE) { self.rise(from)? } else { Number::Int(0) };
        let (size, rate) = if rise.to_f64() < 0.0 {
            (rise.negate_if(true), rules.rise_cost.1)
        } else {
            (rise, rules.rise_cost.0)
        };
        if rate.to_f64() > 0.0 {
            self.total.add_times(size, if rules.minimises() { rate.to_f64() } else { -rate.to_f64() });
        }
        match rules.cost {
            Cost::Steps => self.total.add_times(1.into(), taken.weight),
            Cost::Steepest => self.total.pass(size),
            Cost::Cells | Cost::Entered => self.total.add_times(value, taken.weight),
            Cost::Distance => self.total.add_times(integral.into(), taken.weight),
            Cost::Bottleneck => self.total.pass(value),
        }
        if taken.price > 0.0 {
            self.total.charge(taken.price.into());
        }
        if let Some(prices) = taken.prices {
            self.total.charge(prices.open_value(self.cell, true).ok_or(ViolationKind::Barred)?);
        }
        self.turn_to(step);
        Ok(())
    }

    #[inline]
    fn turn_to(&mut self, heading: Offset) {
        let cost = self.rules.turn_cost.to_f64();
        if let Some(last) = self.heading.replace(heading).filter(|&last| last != heading && cost > 0.0) {
            self.total.charge((cost * geometry::right_angles(self.grid, self.rules, last, heading)).into());
        }
    }

    /// The height of the cell in hand less that of the cell before, if the limits allow it.
    fn rise(&self, from: Cell) -> Result<Number, ViolationKind> {
        let [left, entered] =
            [from, self.cell].map(|cell| self.grid.heights().get(cell).ok_or(ViolationKind::OffGrid));
        let rise = match (left?, entered?) {
            (Number::Int(left), Number::Int(entered)) => Number::Int(entered - left),
            (left, entered) => Number::Float(entered.to_f64() - left.to_f64()),
        };
        if (self.rules.rise.0..=self.rules.rise.1).contains(&rise.to_f64()) {
            Ok(rise)
        } else {
            Err(ViolationKind::Rise)
        }
    }

    fn check_deadline(&mut self) -> Result<(), ViolationKind> {
        let Some(deadline) = self.grid.deadlines.and_then(|deadlines| deadlines.open_value(self.cell, false))
        else {
            return Ok(());
        };
        let (total, grace) = (self.total.so_far(self.rules).to_f64(), self.grace);
        let is_in_time = |prices: f64| total + prices - grace * (total + prices).abs() < deadline.to_f64();
        let is_in_time =
            self.memory.as_mut().map_or_else(|| is_in_time(0.0), |memory| memory.keep_choices(is_in_time));
        if is_in_time { Ok(()) } else { Err(ViolationKind::Late) }
    }

    /// Takes all the steps where the total is just the sum of the cells and the jump costs. Such paths can
    /// cover the whole grid, so this is compiled for each type of value.
    fn sum_cells<S: Element>(
        &mut self,
        values: &[S],
        runs: &mut dyn Iterator<Item = Run>,
    ) -> Result<(), ViolationKind> {
        let (grid, walls) = (self.grid, self.grid.walls::<S>(self.rules.minimises()));
        for (step, count) in runs {
            if count >= LONG_RUN && self.sum_run(values, &walls, step, count) {
                continue;
            }
            let width = self.jump_width(step);
            for _ in 0..count {
                (self.cell, self.steps) = (advance(self.cell, step, 1), self.steps + 1);
                if !grid.contains(self.cell) {
                    return Err(ViolationKind::OffGrid);
                }
                let value = values[grid.layout.index(self.cell)];
                if walls.contains(value) || grid.is_masked(self.cell) {
                    return Err(ViolationKind::Wall);
                }
                self.total.jump(width.ok_or(ViolationKind::BadMove)?);
                self.total.add(value.into());
                self.visit()?;
            }
        }
        Ok(())
    }

    /// Takes the steps where a path only adds up values times lengths. It does what [`step`](Self::step) does, in the same
    /// order, but looks up each run's move once. A step that may break a rule is left to that function.
    fn sum_lengths<S: Element>(
        &mut self,
        values: &[S],
        features: Features,
        runs: &mut dyn Iterator<Item = Run>,
    ) -> Result<(), ViolationKind> {
        let (grid, walls) = (self.grid, self.grid.walls::<S>(self.rules.minimises()));
        let moves = Move::all(self.rules, grid);
        for (step, count) in runs {
            let (taken, mut done) = (moves.iter().find(|known| known.offset == step), 0);
            // A move's line stays within the box between its ends, so the whole run is on the grid if its last cell is.
            if let Some(taken) = taken.filter(|_| grid.contains(advance(self.cell, step, count))) {
                let (mut cell, mut sum) = (self.cell, self.total.floats);
                'run: while done < count {
                    let mut integral = 0.0;
                    for &(offset, length) in &taken.line {
                        let at = advance(cell, offset, 1);
                        let value = values[grid.layout.index(at)];
                        if walls.contains(value) || grid.is_masked(at) {
                            break 'run;
                        }
                        integral += length * value.as_f64();
                    }
                    let next = advance(cell, step, 1);
                    if self
                        .visited
                        .as_mut()
                        .is_some_and(|visited| !visited.insert(next.0 * grid.cols + next.1))
                    {
                        break;
                    }
                    sum += integral;
                    (cell, done) = (next, done + 1);
                }
                (self.cell, self.steps, self.total.floats) = (cell, self.steps + done, sum);
            }
            (done..count).try_for_each(|_| self.step(&moves, features, step))?;
        }
        Ok(())
    }

    /// Takes a whole run at once, if it goes along a row that is consecutive in memory and breaks no rule.
    /// Otherwise this changes nothing and returns `false`.
    fn sum_run<S: Element>(
        &mut self,
        values: &[S],
        walls: &WallValues<S>,
        step: Offset,
        count: usize,
    ) -> bool {
        let (grid, (row, col)) = (self.grid, self.cell);
        let last = col.wrapping_add_signed(step.1.wrapping_mul(count as isize));
        let is_consecutive = step.0 == 0 && grid.layout.col_stride == 1 && last < grid.cols;
        if !is_consecutive || grid.mask.is_some() || self.jump_width(step).is_none() {
            return false;
        }
        let first = last.min(col + 1);
        let values = &values[grid.layout.index((row, first))..][..count];
        let meets = |wall| values.iter().fold(false, |any, &value| any | WallValues::is(Some(wall), value));
        if walls.values().any(meets)
            || self
                .visited
                .as_mut()
                .is_some_and(|visited| !visited.insert_all(row * grid.cols + first, count))
        {
            return false;
        }
        self.total.add_all(values, step.1 < 0);
        (self.cell, self.steps) = ((row, last), self.steps + count);
        true
    }

    /// How far sideways a fan's step goes, or 0 for another unit move. It is `None` if the step is not allowed.
    #[inline(always)]
    fn jump_width(&self, (down, right): Offset) -> Option<usize> {
        let (rows, cols) = (down.unsigned_abs(), right.unsigned_abs());
        let (ahead, aside) = match self.rules.moves() {
            Moves::SEAM | Moves::UPWARD => (rows, cols),
            Moves::RIDGE | Moves::LEFTWARD => (cols, rows),
            _ => (rows.max(cols), 0),
        };
        let is_move = self.is_direction[(down.signum() + 1) as usize][(right.signum() + 1) as usize];
        (is_move && ahead == 1 && aside <= self.rules.reach).then_some(aside)
    }
}

fn is_in(places: &[Place], grid: &Grid, rules: &Rules, (row, col): Cell) -> bool {
    let last = (grid.rows - 1, grid.cols - 1);
    places.iter().any(|place| match place {
        Place::Top => row == 0,
        Place::Bottom => row == last.0,
        Place::Left => col == 0,
        Place::Right => col == last.1,
        Place::Any => true,
        Place::Value(value) => {
            grid.open_value((row, col), rules.minimises()).is_some() && grid.stores((row, col), *value)
        }
        Place::Mask { cells, .. } => cells.binary_search(&(row, col)).is_ok(),
        _ => place.named_cell(last) == Some((row as i64, col as i64)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::rules::Goal;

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
            let verifier = Verifier::new(&grid, &rules, true);
            let by_runs = verifier.walk(path.start(), &mut path.runs(), 0.0, 0).map(|walked| walked.total);
            assert_eq!(by_runs, verifier.walk_cells(&mut path.cells()));
            valid += usize::from(by_runs.is_ok());
        }
        assert!((1000..4000).contains(&valid), "{valid}");
    }

    #[test]
    fn summing_lengths_by_runs_agrees_with_single_steps() {
        let (mut rng, mut valid) = (fastrand::Rng::with_seed(2), 0);
        for _ in 0..3000 {
            let values: Vec<f64> =
                (0..400).map(|_| if rng.u8(..20) == 0 { f64::NAN } else { rng.f64() }).collect();
            let grid = Grid::new(&values, 20, 20).unwrap();
            let fast = Rules::new(crate::Goal::Min)
                .with_offsets(["4", "8", "16"][rng.usize(..3)].parse().unwrap())
                .with_cost(Cost::Distance);
            let fast = fast
                .with_corner_cutting(rng.bool())
                .with_spacing(1.0, 1.5)
                .with_start(Place::Any)
                .with_end(Place::Any);
            // This limit bars no step, but leads to the general code.
            let slow = fast.clone().with_rise(-2.0, 2.0);
            let mut path = Path::new((10, 10));
            (0..3).for_each(|_| path.go((rng.isize(-1..=1), rng.isize(-1..=2)), rng.usize(..6)).unwrap());
            let [fast, slow] = [fast, slow].map(|rules| {
                Verifier::new(&grid, &rules, false)
                    .walk(path.start(), &mut path.runs(), 0.0, 0)
                    .map(|walked| walked.total)
            });
            assert_eq!(fast, slow);
            valid += usize::from(fast.is_ok());
        }
        assert!((300..2700).contains(&valid), "{valid}");
    }
}
