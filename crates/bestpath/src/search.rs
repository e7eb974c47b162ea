//! Sets up the search for a field.

use bestpath_base::memory;

use crate::field::Field;
use crate::graph::Sources;
use crate::input::endpoints::Endpoints;
use crate::input::load::Accumulator;
use crate::input::{CheckedProblem, clearance};
use crate::model::error::Error;
use crate::model::features::Features;
use crate::model::grid::{Grid, check_length};
use crate::model::place::Place;
use crate::model::rules::Rules;
use crate::options::Options;
use crate::planner;
use crate::result::tree_links::TreeLinks;
use crate::solve::{self, FieldData};
use crate::tree::PathTree;

/// A search for a [`Field`]: from the starts of some rules, toward their ends, or on from known totals.
///
/// It needs moves that cannot go round in a circle, steps that never gain, or
/// [`Cost::Bottleneck`](crate::Cost::Bottleneck), and otherwise fails with [`Error::NoSurface`].
///
/// ```
/// use bestpath::{Goal, Grid, Number, Options, Rules, Search};
///
/// let rules = Rules::new(Goal::Min).with_start((0, 0)).with_start((1, 3));
/// let grid = Grid::new(&[1, 2, 9, 1,
///                        4, 1, 9, 1], 2, 4)?;
/// let field = Search::from_starts(grid, &rules).with_limit(5.0).run(&Options::new())?;
///
/// assert_eq!(field.nearest()?, [0, 0, -1, 1, 0, 0, -1, 1]);
/// assert_eq!(field.path((1, 1))?.map(|best| best.total()), Some(Number::Int(4)));
/// # Ok::<(), bestpath::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Search<'a> {
    grid: Grid<'a>,
    rules: &'a Rules,
    backward: bool,
    initial: Option<&'a [f64]>,
    limit: Option<f64>,
}

impl<'a> Search<'a> {
    /// The totals from the starts. The ends play no part.
    pub fn from_starts(grid: Grid<'a>, rules: &'a Rules) -> Self {
        Self { grid, rules, backward: false, initial: None, limit: None }
    }

    /// The totals to the ends. The starts play no part.
    pub fn to_ends(grid: Grid<'a>, rules: &'a Rules) -> Self {
        Self { backward: true, ..Self::from_starts(grid, rules) }
    }

    /// A path may begin in any open cell that has a total, which stands in for that cell's value.
    /// They go row after row. NaN and the infinity that is bad for the goal mean none.
    pub fn from_totals(grid: Grid<'a>, rules: &'a Rules, totals: &'a [f64]) -> Self {
        Self { initial: Some(totals), ..Self::from_starts(grid, rules) }
    }

    /// Keeps only the cells whose total is no worse than `limit`. Where no step gains, the search goes
    /// no further.
    #[must_use]
    pub fn with_limit(self, limit: f64) -> Self {
        Self { limit: Some(limit), ..self }
    }

    /// Runs the search.
    pub fn run(&self, options: &Options) -> Result<Field, Error> {
        Field::new(self.tree(options)?, &self.grid, self.rules)
    }

    /// Runs the search without keeping a copy of the grid, which saves memory.
    pub fn tree(&self, options: &Options) -> Result<PathTree, Error> {
        self.search(true, options)
    }

    /// Runs the search for its [totals](Field::totals) alone, which takes less time and memory.
    pub fn totals(&self, options: &Options) -> Result<Vec<f64>, Error> {
        Ok(self.search(false, options)?.surface.totals)
    }

    fn search(&self, with_paths: bool, options: &Options) -> Result<PathTree, Error> {
        let Self { grid, backward, initial, .. } = *self;
        let minimises = self.rules.minimises();
        let floor = self.limit.map_or(f64::NEG_INFINITY, |limit| if minimises { -limit } else { limit });
        if floor.is_nan() {
            return Err(Error::Rules("the limit must be a number".into()));
        }
        if backward && grid.deadlines.is_some() {
            return Err(Error::Rules(
                "a deadline counts from the start, so it does not go with a field to an end".into(),
            ));
        }
        if let Some(option) = self.rules.route.single_path_option() {
            return Err(Error::Rules(format!(
                "{option} does not go with a field; solve for one path instead"
            )));
        }
        // The places that play no part must not be refused for lying on a wall.
        let mut rules = self.rules.clone();
        if backward || initial.is_some() {
            rules.starts = vec![Place::Any];
        }
        if !backward {
            rules.ends = vec![Place::Any];
        }
        let given = CheckedProblem::new(grid, &rules)?;
        let walls = clearance::walls(&grid, &rules)?;
        let problem = given.cleared(&walls);
        let (places, endpoints) =
            if backward { (rules.ends(), &problem.ends) } else { (rules.starts(), &problem.starts) };
        initial.map_or(Ok(()), |totals| check_initial(totals, &grid, &rules))?;

        let wanted =
            if floor > f64::NEG_INFINITY { Features::FIELD | Features::LIMIT } else { Features::FIELD };
        let engine = planner::choose(&problem, wanted, backward)?;
        let sources = initial.map_or(Sources::Places(endpoints), Sources::Initial);
        let FieldData { surface, links, method, bounds, exact } =
            solve::field(&problem, engine, (sources, backward), floor, with_paths, options)?;

        let (mut sources, mut source_totals) = (Vec::new(), Vec::new());
        for place in places.iter().filter(|_| with_paths) {
            let (cells, mut last) = (Endpoints::on(std::slice::from_ref(place), &grid, minimises)?, None);
            for cell in cells.cells().filter(|&cell| last.replace(cell) != Some(cell)) {
                let total = initial.map(|totals| totals[cell.0 * grid.cols + cell.1]);
                if total.is_none_or(f64::is_finite) && problem.gain(cell).is_some() {
                    memory::push(&mut sources, cell)?;
                    total.map_or(Ok(()), |total| memory::push(&mut source_totals, total))?;
                }
            }
        }
        Ok(PathTree {
            surface,
            links: links.unwrap_or(TreeLinks::Table(Default::default())),
            sources,
            source_totals,
            backward,
            minimises,
            exact,
            method,
            bounds,
            walls,
        })
    }
}

fn check_initial(totals: &[f64], grid: &Grid, rules: &Rules) -> Result<(), Error> {
    check_length("initial totals", totals.len(), grid.rows, grid.cols)?;
    let none = if rules.minimises() { f64::INFINITY } else { f64::NEG_INFINITY };
    let Some(index) = totals.iter().position(|&total| total != none && total.abs() > f64::LIMIT) else {
        return Ok(());
    };
    Err(Error::Rules(format!(
        "the initial total at {} is {:e}, which is too large to add to; use NaN where no path begins",
        grid.cell_name((index / grid.cols, index % grid.cols)),
        totals[index]
    )))
}
