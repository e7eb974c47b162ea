//! Takes a path a run at a time, where the rules are simple enough. The tests compare this with single steps.

use super::Run;
use super::moves::Move;
use super::walk::Walk;
use crate::model::element::Element;
use crate::model::features::Features;
use crate::model::offsets::Offset;
use crate::model::walls::WallValues;
use crate::result::path::advance;
use crate::result::violation::ViolationKind;

/// A straight run of at least so many steps is checked as a whole.
const LONG_RUN: usize = 8;

impl Walk<'_> {
    /// Takes all the steps where the total is just the sum of the cells and the jump costs. Such paths can
    /// cover the whole grid, so this is compiled for each type of value.
    pub fn sum_cells<S: Element>(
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
    pub fn sum_lengths<S: Element>(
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
}

#[cfg(test)]
mod tests {
    use crate::verify::Verifier;
    use crate::{Cost, Goal, Grid, Moves, Number, Path, Place, Rules};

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
            let fast = Rules::new(Goal::Min)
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
