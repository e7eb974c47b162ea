//! The best total of a grid that arrives a block of rows at a time.

use bestpath_base::simd::Isa;

use crate::engines::rows::{Pass, Recurrence};
use crate::input::endpoints::{Endpoints, check_shape, wall_error};
use crate::input::orientation::Orientation;
use crate::input::range::SumBounds;
use crate::model::error::Error;
use crate::model::features::Features;
use crate::model::grid::{Grid, MAX_SIDE};
use crate::model::number::Number;
use crate::model::place::Place;
use crate::model::route::RouteRules;
use crate::model::rules::Rules;
use crate::options::Options;

/// Stands for the number of rows until the last one has come.
const UNKNOWN: usize = isize::MAX as usize;

/// Finds the best total of a grid of any height, in the memory of a few rows.
///
/// ```
/// use bestpath::{Goal, Grid, Moves, Number, Rules, Stream};
///
/// let mut stream = Stream::new(&Rules::new(Goal::Max).with_moves(Moves::SEAM), 3)?;
/// stream.push(Grid::new(&[1, 2, 3, 4, 5, 6], 2, 3)?)?;
/// stream.push(Grid::new(&[4, 9, 0], 1, 3)?)?;
/// assert_eq!(stream.finish()?, Some(Number::Int(18)));
/// # Ok::<(), bestpath::Error>(())
/// ```
pub struct Stream {
    rules: Rules,
    cols: usize,
    pass: Pass,
    /// What is wrong if the latest block turns out to be the last: a bottom corner on a wall.
    if_last: Option<Error>,
    /// After a failed push the totals are incomplete, so every later call fails too.
    failure: Option<Error>,
}

impl Stream {
    /// Whether these rules can be streamed: no move goes up, and no start is on the bottom row,
    /// which is not known until it has gone by. The moves are unit ones under [`Cost::Cells`](crate::Cost::Cells)
    /// or [`Cost::Distance`](crate::Cost::Distance), with no weight, price, turn cost, spacing, wrapping,
    /// rule on the rise, rule with state or place by value, and none of the [options for routes](Rules::with_clearance).
    pub fn supports(rules: &Rules) -> bool {
        let on_bottom =
            |place: &Place| matches!(place, Place::Bottom | Place::BottomLeft | Place::BottomRight);
        Features::BASIC.contains(Features::of_rules(rules))
            && rules.route == RouteRules::default()
            && Orientation::of(rules.moves()) == Some(Orientation::UPRIGHT)
            && !rules.starts().iter().any(on_bottom)
            && !rules.starts().iter().chain(rules.ends()).any(|place| matches!(place, Place::Value(_)))
    }

    /// A stream of rows with `cols` columns.
    pub fn new(rules: &Rules, cols: usize) -> Result<Self, Error> {
        rules.check()?;
        if !Self::supports(rules) {
            return Err(Error::NotStreamable);
        } else if cols == 0 {
            return Err(Error::Shape("the grid needs at least one column".into()));
        } else if cols > MAX_SIDE {
            return Err(Error::TooLarge { limit: MAX_SIDE, unit: "columns" });
        }
        let [starts, ends] =
            [rules.starts(), rules.ends()].map(|places| Endpoints::new(places, (UNKNOWN, cols)));
        let pass = Pass::new(
            Recurrence::new(rules, rules.moves(), cols),
            Isa::current(),
            (None, cols),
            starts?,
            ends?,
        )?;
        Ok(Self { rules: rules.clone(), cols, pass, if_last: None, failure: None })
    }

    /// Adds the next rows. Blocks may differ in type and height. The total stays exact until a
    /// block of floats comes.
    pub fn push(&mut self, block: Grid) -> Result<(), Error> {
        if self.failure.is_none() {
            self.failure = self.advance(block).err();
        }
        self.failure.clone().map_or(Ok(()), Err)
    }

    fn advance(&mut self, block: Grid) -> Result<(), Error> {
        let first = self.pass.rows();
        if !Features::BASIC.contains(Features::of(&self.rules, &block)) {
            return Err(Error::NotStreamable);
        } else if block.cols != self.cols {
            let (has, needs) = (block.cols, self.cols);
            return Err(Error::Shape(format!("row {first} has {has} columns, but the grid has {needs}")));
        }
        if let Some(error) = wall_error(&self.rules, &block, first, UNKNOWN) {
            return Err(error);
        }
        self.if_last = wall_error(&self.rules, &block, first, first + block.rows - 1);
        if !self.rules.is_exact_on(&block) {
            self.pass.use_floats(true)?;
        }
        self.pass.push(block, &Options::new())
    }

    /// The best total, or `None` if no path exists.
    pub fn finish(self) -> Result<Option<Number>, Error> {
        Ok(self.finish_with_rounding()?.map(|(total, _)| total))
    }

    /// The best total, and its [rounding](crate::Solution::rounding).
    pub fn finish_with_rounding(mut self) -> Result<Option<(Number, f64)>, Error> {
        if let Some(error) = self.failure.or(self.if_last) {
            return Err(error);
        } else if self.pass.rows() == 0 {
            return Err(Error::Shape("the grid needs at least one row".into()));
        }
        let shape = (self.pass.rows(), self.cols);
        check_shape(&self.rules, shape)?;
        self.pass.end_in_last_row(Endpoints::new(self.rules.ends(), shape)?);
        let Some((gain, _)) = self.pass.best() else { return Ok(None) };
        let total = gain.negate_if(self.rules.minimises()).checked()?;
        Ok(Some((total, SumBounds::new(&self.rules, shape, self.pass.range().into(), 1.0).rounding(total))))
    }
}

impl std::fmt::Debug for Stream {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Stream")
            .field("rows", &self.pass.rows())
            .field("cols", &self.cols)
            .finish_non_exhaustive()
    }
}
