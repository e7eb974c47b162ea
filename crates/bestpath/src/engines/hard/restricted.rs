//! Paths from narrower problems, which are valid here too and far quicker to find.

use std::time::Duration;

use super::record::{Clock, Record};
use super::terrain::{END, START, Terrain};
use crate::engines::rows::RowEngine;
use crate::model::error::Error;
use crate::model::grid::{Cell, Grid};
use crate::model::moves::Moves;
use crate::model::place::Place;
use crate::model::rules::{Goal, Rules};
use crate::result::solution::Method;
use crate::sys::{memory, threads};
use crate::task::frame::Frame;
use crate::task::options::Options;
use crate::task::{Found, Task};

/// On fewer cells, the local methods get further than any of this within moments.
pub(super) const MANY_CELLS: usize = 100_000;
/// The rows of a band, and the most cells that get so many: each row more takes about twice the time.
const BANDS: [(usize, usize); 3] = [(6, 1_500_000), (5, 6_000_000), (4, usize::MAX)];
/// The share of the time after which no further way is tried.
const OTHER_WAYS_SHARE: f64 = 0.5;
/// The share of the time that four moves get where there are more.
const FOUR_MOVES_SHARE: f64 = 0.7;
/// By then they have little more to give.
const SECONDS_A_CELL: f64 = 1e-5;

/// The best path that never goes one of the four ways. Once there is one, the other ways are tried only in time.
pub(super) fn never_one_way(task: &Task, clock: Clock) -> Result<Option<Found>, Error> {
    let mut best: Option<Found> = None;
    for way in [(-1, 0), (0, -1), (1, 0), (0, 1)] {
        let moves =
            task.rules.moves.map(|step| if step.0 * way.0 + step.1 * way.1 > 0 { (0, 0) } else { step });
        if moves.offsets().next().is_none() || best.is_some() && clock.used() >= OTHER_WAYS_SHARE {
            continue;
        }
        let options = if best.is_none() { clock.options.without_progress() } else { clock.until_expired() };
        match scan(task, moves, &options) {
            Ok(Some(found)) if best.as_ref().is_none_or(|best| found.gain > best.gain) => best = Some(found),
            other => super::carry_on(other.map(drop))?,
        }
    }
    Ok(best)
}

/// The best path under some of a task's moves, if they never go one of the four ways.
fn scan(task: &Task, moves: Moves, options: &Options) -> Result<Option<Found>, Error> {
    let Some(frame) = Frame::of(moves) else { return Ok(None) };
    Ok(RowEngine::new(task, moves, frame)?.solve(options)?.map(|(found, _)| found))
}

/// On a large grid, offers what four moves find: in bands, or by their own methods if there are more moves.
pub(super) fn four_moves(task: &Task, terrain: &Terrain, record: &mut Record) -> Result<(), Error> {
    if task.grid.len() < MANY_CELLS || !task.rules.moves.contains(Moves::FOUR) || !record.goes_on(1.0) {
        return Ok(());
    } else if task.rules.moves == Moves::FOUR {
        return bands(task, terrain, record);
    }
    let (rules, options) = (task.rules.clone().with_moves(Moves::FOUR), record.clock.options);
    let seconds = options.time_limit.as_secs_f64() * (FOUR_MOVES_SHARE - record.clock.used());
    let seconds = seconds.clamp(0.0, SECONDS_A_CELL * task.grid.len() as f64);
    let options = options.without_progress().with_time_limit(Duration::from_secs_f64(seconds));
    if let Some(outcome) = super::solve(&task.like(task.grid, &rules), &[Method::Windows], &options)? {
        record.offer(terrain, with_diagonals(terrain, &indexes(terrain, outcome.found.path.cells())?)?);
    }
    Ok(())
}

/// A path after one pass that cuts the corners which lose, and takes in the free cells beside it which gain.
pub(super) fn with_diagonals(terrain: &Terrain, path: &[u32]) -> Result<Vec<u32>, Error> {
    let gain = |from: usize, to: usize| {
        let way =
            (0..terrain.directions).find(|&way| terrain.step(from, way) == to && terrain.has_arc(from, way));
        way.map_or(f64::NEG_INFINITY, |way| terrain.rough_step_gain(from, way))
    };
    let (mut taken, mut better) = (memory::zeroed::<bool>(terrain.len())?, vec![path[0]]);
    path.iter().for_each(|&index| taken[index as usize] = true);
    for (place, to) in path.iter().map(|&index| index as usize).enumerate().skip(1) {
        let from = better[better.len() - 1] as usize;
        if path
            .get(place + 1)
            .is_some_and(|&next| gain(from, next as usize) > gain(from, to) + gain(to, next as usize))
        {
            continue;
        }
        let mut beside = (0..terrain.directions).map(|way| terrain.step(from, way));
        if let Some(free) = beside.find(|&free| {
            !taken[free] && terrain.gains[free] > 0.0 && gain(from, free) + gain(free, to) > gain(from, to)
        }) {
            taken[free] = true;
            memory::push(&mut better, free as u32)?;
        }
        memory::push(&mut better, to as u32)?;
    }
    Ok(better)
}

/// Snakes from the top-left to the bottom-right corner through bands of a few rows, each solved exactly.
fn bands(task: &Task, terrain: &Terrain, record: &mut Record) -> Result<(), Error> {
    let (rows, cols) = task.grid.shape();
    let corners = [((0, 0), START), ((rows - 1, cols - 1), END)];
    let height = BANDS.iter().find(|band| task.grid.len() <= band.1).map_or(4, |band| band.0);
    let has_corners = corners.iter().all(|&(cell, flag)| terrain.has(terrain.index(cell), flag));
    // Where no cell loses, the detours fill the grid sooner.
    let some_lose = terrain.gains.iter().any(|&gain| gain < 0.0);
    if !has_corners || !some_lose || rows.min(cols) < 8 * height || terrain.open < rows * cols {
        return Ok(());
    }
    // An odd number of bands ends on the right.
    let (count, clock) = ((rows / height) | 1, record.clock);
    let band = |number: usize| {
        let (top, bottom) = (number * rows / count, (number + 1) * rows / count);
        let (first, strides) = (terrain.index((top, 0)), (terrain.width as isize, 1));
        let grid = Grid::strided(&terrain.gains, (bottom - top, cols), first, strides)?;
        let [start, end] =
            [[Place::TopLeft, Place::BottomRight], [Place::TopRight, Place::BottomLeft]][number % 2].clone();
        let rules = Rules::new(Goal::Max).with_start(start).with_end(end);
        let task = Task::new(grid, &rules)?;
        let options = Options::new().with_threads(1);
        // Once time is short, a band gets a scan, which is nearly free.
        let found = if clock.used() < 0.8 {
            super::solve(&task, &[Method::Frontier], &options)?.map(|outcome| outcome.found)
        } else {
            scan(&task, Moves::U | Moves::D | [Moves::R, Moves::L][number % 2], &options)?
        };
        indexes(terrain, found.ok_or(Error::Cancelled)?.path.cells().map(|(row, col)| (top + row, col)))
    };
    let bands = threads::try_map(clock.options.threads(), count, band)?;
    record.offer(terrain, memory::collect(bands.into_iter().flatten())?);
    Ok(())
}

pub(super) fn indexes(terrain: &Terrain, cells: impl Iterator<Item = Cell>) -> Result<Vec<u32>, Error> {
    memory::collect(cells.map(|cell| terrain.index(cell) as u32))
}
