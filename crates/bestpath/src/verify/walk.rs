//! Takes a path one step at a time, under any rules.

use super::moves::Move;
use super::state::{Memory, Taken};
use super::total::Total;
use super::visited::Visited;
use super::{Run, Verifier, geometry, is_in};
use crate::model::element::with_slice;
use crate::model::features::Features;
use crate::model::grid::{Cell, Grid};
use crate::model::machine::STAY;
use crate::model::moves::Moves;
use crate::model::number::Number;
use crate::model::offsets::Offset;
use crate::model::rules::{Cost, Rules};
use crate::model::state::BROKEN_WALL;
use crate::model::wrap::Wrap;
use crate::result::solution::History;
use crate::result::violation::{Violation, ViolationKind};

/// With no other features than these, a total by distance is a sum of values times lengths.
const LENGTHS_ONLY: Features = Features::DISTANCE
    .union(Features::NO_CORNER_CUTTING)
    .union(Features::SPACING)
    .union(Features::LONG_MOVES);

pub(super) struct Walked {
    pub total: Number,
    pub history: Option<Box<History>>,
}

/// A walk in progress. After a fault, it stands on the cell that is at fault.
pub(super) struct Walk<'a> {
    pub grid: &'a Grid<'a>,
    pub rules: &'a Rules,
    /// The sides that the next step may cross.
    wrap: Wrap,
    /// Whether a move points in each direction, by the signs of its two parts.
    is_direction: [[bool; 3]; 3],
    pub visited: Option<Visited>,
    /// Only a path with state has one.
    memory: Option<Memory<'a>>,
    pub cell: Cell,
    /// The latest step that was not a stay, or else the heading at the start.
    heading: Option<Offset>,
    pub steps: usize,
    pub total: Total,
    /// The share of a total by which it may miss a deadline.
    grace: f64,
}

impl<'a> Walk<'a> {
    /// The path is known to have at least `least_cells` cells.
    pub fn new(verifier: &Verifier<'a>, start: Cell, grace: f64, least_cells: usize) -> Self {
        let Verifier { grid, rules, exact, .. } = *verifier;
        let mut is_direction = [[false; 3]; 3];
        for (down, right) in rules.moves().offsets() {
            is_direction[(down + 1) as usize][(right + 1) as usize] = true;
        }
        Self {
            grid,
            rules,
            wrap: rules.searched_wrap(),
            is_direction,
            visited: verifier.checks_revisits().then(|| Visited::for_path(grid.len(), least_cells)),
            memory: rules.has_state().then(|| Memory::new(grid, rules, exact)),
            cell: start,
            heading: rules.state.heading,
            steps: 0,
            total: Total::new(rules, exact),
            grace,
        }
    }

    /// Walks to the end of the path, or to its first fault.
    pub fn finish(
        mut self,
        verifier: &Verifier,
        runs: &mut dyn Iterator<Item = Run>,
    ) -> Result<Walked, Violation> {
        let history = self.all(verifier, runs).map_err(|kind| {
            let name = self.memory.as_ref().map_or(String::new(), |memory| memory.culprit.clone());
            Violation { step: self.steps, cell: self.cell, kind, name }
        })?;
        Ok(Walked { total: self.total.so_far(self.rules), history })
    }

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
    pub fn visit(&mut self) -> Result<(), ViolationKind> {
        let index = self.cell.0 * self.grid.cols + self.cell.1;
        let is_new = self.visited.as_mut().is_none_or(|visited| visited.insert(index));
        if is_new { Ok(()) } else { Err(ViolationKind::Revisit) }
    }

    /// Takes one step under any rules.
    pub fn step(&mut self, moves: &[Move], features: Features, step: Offset) -> Result<(), ViolationKind> {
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

    /// How far sideways a fan's step goes, or 0 for another unit move. It is `None` if the step is not allowed.
    #[inline(always)]
    pub fn jump_width(&self, (down, right): Offset) -> Option<usize> {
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
