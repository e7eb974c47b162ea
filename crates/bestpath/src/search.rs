//! Sets up the search for a field.

use crate::engines::job::{Approach, Job};
use crate::field::{Field, Parts};
use crate::model::error::Error;
use crate::model::grid::{Grid, check_length};
use crate::model::place::Place;
use crate::model::rules::Rules;
use crate::plan::approach;
use crate::sys::memory;
use crate::task::Task;
use crate::task::endpoints::Endpoints;
use crate::task::graph::Sources;
use crate::task::load::Lane;
use crate::task::options::Options;
use crate::task::stencil::Stencil;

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
        self.search(true, options)
    }

    /// Runs the search for its [totals](Field::totals) alone, which takes less time and memory.
    pub fn totals(&self, options: &Options) -> Result<Vec<f64>, Error> {
        Ok(self.search(false, options)?.0.surface.totals)
    }

    fn search(&self, with_paths: bool, options: &Options) -> Result<Field, Error> {
        let Self { grid, backward, initial, .. } = *self;
        let minimises = self.rules.minimises();
        let floor = self.limit.map_or(f64::NEG_INFINITY, |limit| if minimises { -limit } else { limit });
        if floor.is_nan() {
            return Err(Error::Rules("the limit must be a number".into()));
        }
        // The places that play no part must not be refused for lying on a wall.
        let mut rules = self.rules.clone();
        if backward || initial.is_some() {
            rules.starts = vec![Place::Any];
        }
        if !backward {
            rules.ends = vec![Place::Any];
        }
        let task = Task::new(grid, &rules)?;
        let (places, endpoints) =
            if backward { (rules.ends(), &task.ends) } else { (rules.starts(), &task.starts) };
        initial.map_or(Ok(()), |totals| check_initial(totals, &grid, &rules))?;

        let stencil = Stencil::new(&task, backward)?;
        let approach = approach(&task, &stencil, floor > f64::NEG_INFINITY)?.map_err(|_| Error::NoSurface)?;
        let job = Job::new(
            &task,
            stencil,
            approach,
            initial.map_or(Sources::Places(endpoints), Sources::Initial),
            options,
        );
        let (surface, links, scale) = job.field(floor, with_paths)?;
        let links = links.unwrap_or_default();

        let mut sources = Vec::new();
        for place in places.iter().filter(|_| with_paths) {
            let (cells, mut last) = (Endpoints::new(std::slice::from_ref(place), grid.shape())?, None);
            for cell in cells.cells().filter(|&cell| last.replace(cell) != Some(cell)) {
                if initial.is_none_or(|totals| totals[cell.0 * grid.cols + cell.1].is_finite())
                    && task.gain(cell).is_some()
                {
                    memory::push(&mut sources, cell)?;
                }
            }
        }
        let acyclic = matches!(approach, Approach::Acyclic(_));
        Ok(Field(Parts {
            surface,
            links,
            sources,
            backward,
            minimises,
            exact: job.is_exact(),
            acyclic,
            scale,
        }))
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
        rules.spell((index / grid.cols, index % grid.cols)),
        totals[index]
    )))
}
