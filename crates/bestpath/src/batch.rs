//! Many small problems under the same rules.

use bestpath_base::{memory, threads};

use crate::engines::lanes::{self, LANES, Lanes};
use crate::graph::totals::SAFELY_EXACT;
use crate::input::Found;
use crate::input::range::SumBounds;
use crate::model::error::Error;
use crate::model::grid::{Cell, Grid};
use crate::model::place::Place;
use crate::model::route::RouteRules;
use crate::model::rules::Rules;
use crate::options::Options;
use crate::problem::Problem;
use crate::result::solution::{Method, Solution};
use crate::solve::Answer;
use crate::verify::Verifier;

/// One grid of a batch. A start or an end that it has takes the place of those of the rules.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BatchItem<'a> {
    /// The grid.
    pub grid: Grid<'a>,
    /// Its own start.
    pub start: Option<Cell>,
    /// Its own end.
    pub end: Option<Cell>,
}

impl<'a> BatchItem<'a> {
    /// A grid with its own start and end, or with `None` for those of the rules.
    pub fn new(grid: Grid<'a>, start: Option<Cell>, end: Option<Cell>) -> Self {
        Self { grid, start, end }
    }

    /// Its start and its end, if each is one cell on the grid.
    fn cells(&self, rules: &Rules) -> Option<[Cell; 2]> {
        let last = (self.grid.rows - 1, self.grid.cols - 1);
        let cell = |own: Option<Cell>, places: &[Place]| {
            let named = || {
                if let [place] = places {
                    place.named_cell(last).map(|(row, col)| (row as usize, col as usize))
                } else {
                    None
                }
            };
            own.or_else(named).filter(|&cell| self.grid.contains(cell))
        };
        Some([cell(self.start, rules.starts())?, cell(self.end, rules.ends())?])
    }
}

/// Solves each grid, on all the threads. A grid has `None` if it has no path, or if its start or its end is a wall.
///
/// Alignments, whose moves are among R, D and DR, are solved several at a time with vectors. An error names the index of
/// its grid.
///
/// ```
/// use bestpath::{BatchItem, Goal, Grid, Moves, Number, Options, Rules, solve_batch};
///
/// let grid = Grid::new(&[1, 5, 2, 1], 2, 2)?;
/// let items = [BatchItem::new(grid, None, None), BatchItem::new(grid, None, Some((0, 1)))];
/// let found = solve_batch(&items, &Rules::new(Goal::Min).with_moves(Moves::DTW), &Options::new())?;
/// let totals: Vec<_> = found.iter().flatten().map(|best| best.total()).collect();
/// assert_eq!(totals, [Number::Int(2), Number::Int(6)]);
/// # Ok::<(), bestpath::Error>(())
/// ```
pub fn solve_batch(
    items: &[BatchItem],
    rules: &Rules,
    options: &Options,
) -> Result<Vec<Option<Solution>>, Error> {
    rules.check()?;
    let (mut solutions, one_thread) =
        (memory::filled(items.len(), None)?, options.without_progress().with_threads(1));
    let count = options.threads().min(items.len().div_ceil(LANES)).max(1);
    let mut workers: Vec<_> = (0..count).map(|_| Lanes::default()).collect();
    threads::chunks(&mut workers, &mut solutions, LANES, |lanes, group, solutions| {
        let items = &items[group * LANES..][..solutions.len()];
        let in_lanes = solve_in_lanes(lanes, items, rules)?;
        for (index, ((solution, item), known)) in
            (group * LANES..).zip(solutions.iter_mut().zip(items).zip(in_lanes))
        {
            *solution =
                known.map_or_else(|| solve_alone(item, rules, &one_thread), Ok).map_err(
                    |error| match error {
                        Error::Cancelled
                        | Error::OutOfMemory { .. }
                        | Error::Internal(_)
                        | Error::TooManyStates(_) => error,
                        error => Error::Rules(format!("grid {index}: {error}")),
                    },
                )?;
        }
        if options.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    })?;
    Ok(solutions)
}

fn solve_alone(item: &BatchItem, rules: &Rules, options: &Options) -> Result<Option<Solution>, Error> {
    let own =
        |cell: Option<Cell>, places: &[Place]| cell.map_or(places.into(), |cell| vec![Place::signed(cell)]);
    let rules =
        Rules { starts: own(item.start, &rules.starts), ends: own(item.end, &rules.ends), ..rules.clone() };
    match Problem::new(item.grid, &rules) {
        Err(Error::OnWall { .. } | Error::WithinClearance { .. }) => Ok(None),
        problem => problem?.solve_with(options),
    }
}

/// For each item its result, or `None` if it must be solved alone.
fn solve_in_lanes(
    lanes: &mut Lanes,
    items: &[BatchItem],
    rules: &Rules,
) -> Result<[Option<Option<Solution>>; LANES], Error> {
    let mut results = [const { None }; LANES];
    let fits = |item: &BatchItem| {
        rules.route == RouteRules::default()
            && item.grid.spends.is_none()
            && lanes::applies(&item.grid, rules)
    };
    let taken: Vec<_> = items
        .iter()
        .enumerate()
        .filter_map(|(index, item)| Some((index, item.grid, item.cells(rules).filter(|_| fits(item))?)))
        .collect();
    let Some(largest) =
        taken.iter().map(|(_, grid, _)| grid.shape()).reduce(|a, b| (a.0.max(b.0), a.1.max(b.1)))
    else {
        return Ok(results);
    };
    // A tall grid beside a wide one would make a table that is far larger than either.
    if largest.0 * largest.1 > 4 * taken.iter().map(|(_, grid, _)| grid.len()).sum::<usize>() {
        return Ok(results);
    }
    let ranges =
        lanes.fill(&taken.iter().map(|&(_, grid, [start, _])| (grid, start)).collect::<Vec<_>>(), rules)?;
    let (mut ends, mut checks) = ([None; LANES], [None; LANES]);
    for (lane, ((_, grid, cells), range)) in taken.iter().zip(ranges).enumerate() {
        let (is_exact, bounds) = (rules.is_exact_on(grid), SumBounds::of(rules, grid, range.into()));
        // Huge values need wider totals or an error, which the other engines provide.
        if bounds.magnitude() < if is_exact { SAFELY_EXACT } else { 1e300 } {
            checks[lane] = Some((is_exact, bounds));
            ends[lane] = Some(*cells)
                .filter(|cells| cells.iter().all(|&cell| grid.open_value(cell, rules.minimises()).is_some()));
        }
    }
    for (((index, grid, [start, end]), found), check) in taken.iter().zip(lanes.trace(ends)?).zip(checks) {
        let Some((is_exact, bounds)) = check else { continue };
        let (starts, ends) = ([Place::from(*start)], [Place::from(*end)]);
        let verify = |Found { path, gain }| {
            let answer = Answer::summed(path, gain, is_exact, Method::Acyclic, bounds);
            answer.verified_by(&Verifier::new(grid, rules, is_exact).between(&starts, &ends))
        };
        results[*index] = Some(found.map(verify).transpose()?);
    }
    Ok(results)
}
