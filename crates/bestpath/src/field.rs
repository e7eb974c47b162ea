//! One search that answers many questions.

use std::ops::Range;

use bestpath_base::memory;
use bytemuck::{cast_slice, cast_slice_mut};

use crate::model::element::{Data, Element, with_slice};
use crate::model::error::Error;
use crate::model::grid::{Cell, Grid};
use crate::model::metric::MapMetric;
use crate::model::number::Number;
use crate::model::offsets::Offsets;
use crate::model::place::Place;
use crate::model::rules::Rules;
use crate::model::slope::{SlopeCost, SlopeRule};
use crate::result::solution::Solution;
use crate::tree::PathTree;

/// The best total between some sources and every cell, with the paths. A [`Search`](crate::Search) makes it.
///
/// It needs its grid no longer, since it keeps a copy of the rows that the search reached. Every path is
/// verified on that copy.
#[derive(Clone, Debug)]
pub struct Field {
    pub(crate) tree: PathTree,
    rules: Rules,
    values: GridCopy,
    sides: Vec<usize>,
    prices: Vec<(Offsets, GridCopy)>,
    heights: Option<GridCopy>,
    deadlines: Option<GridCopy>,
    spends: Option<GridCopy>,
    metric: Option<MapMetric>,
    slope_cost: Option<(SlopeRule, GridCopy)>,
}

impl Field {
    pub(crate) fn new(tree: PathTree, grid: &Grid, rules: &Rules) -> Result<Self, Error> {
        let rows = tree.reached_rows();
        let copy = |grid: &Grid| GridCopy::new(grid, rows.clone());
        let prices = grid.prices.iter().map(|(moves, prices)| Ok((moves.clone(), copy(prices)?)));
        let slope_cost =
            grid.slope_cost.map(|slope| copy(&slope.heights).map(|heights| (slope.rule.clone(), heights)));
        Ok(Self {
            rules: rules.clone(),
            values: copy(grid)?,
            sides: grid.sides(),
            prices: prices.collect::<Result<_, Error>>()?,
            heights: grid.heights.map(copy).transpose()?,
            deadlines: grid.deadlines.map(copy).transpose()?,
            spends: grid.spends.map(copy).transpose()?,
            metric: grid.metric.cloned(),
            slope_cost: slope_cost.transpose()?,
            tree,
        })
    }

    /// The number of rows and of columns.
    pub fn shape(&self) -> (usize, usize) {
        self.tree.shape()
    }

    /// The best total at every cell, row after row, with NaN where no path leads or past the limit.
    /// A [`path`](Self::path) has the more accurate total: here integers beyond 2⁵³ are rounded, and floats
    /// may be off in their last digits.
    pub fn totals(&self) -> &[f64] {
        self.tree.totals()
    }

    /// The open cells that the search began from, in the order of their places, and row after row
    /// within one.
    pub fn sources(&self) -> &[Cell] {
        self.tree.sources()
    }

    /// For every cell, the index among the [sources](Self::sources) of the one that its best path joins
    /// it to, or -1 where its total is NaN. Each call works it out anew.
    pub fn nearest(&self) -> Result<Vec<isize>, Error> {
        self.tree.nearest()
    }

    /// The best path between the sources and a place, or `None` if no cell of it has a total. From a
    /// cell, that takes time in proportion to the path's length.
    pub fn path(&self, place: impl Into<Place>) -> Result<Option<Solution>, Error> {
        self.path_among(&[place.into()])
    }

    /// The same for the union of some places. Of equally good cells it takes the first.
    pub fn path_among(&self, places: &[Place]) -> Result<Option<Solution>, Error> {
        let prices = self.prices.iter().map(|(moves, prices)| Ok((moves.clone(), prices.grid()?)));
        let prices = prices.collect::<Result<Vec<_>, Error>>()?;
        let slope_cost = match &self.slope_cost {
            Some((rule, heights)) => Some(SlopeCost { rule: rule.clone(), heights: heights.grid()? }),
            None => None,
        };
        let [heights, deadlines, spends] = [&self.heights, &self.deadlines, &self.spends]
            .map(|copy| copy.as_ref().map(GridCopy::grid).transpose());
        let (heights, deadlines, spends) = (heights?, deadlines?, spends?);
        let grid = self.values.grid()?.with_axes(&self.sides)?.with_prices(&prices);
        let grid = Grid {
            heights: heights.as_ref(),
            deadlines: deadlines.as_ref(),
            spends: spends.as_ref(),
            ..grid
        };
        self.tree.path(
            Grid { metric: self.metric.as_ref(), slope_cost: slope_cost.as_ref(), ..grid },
            &self.rules,
            places,
        )
    }
}

/// A grid's values and walls in some of its rows. The other rows are zeros that take no memory.
#[derive(Clone, Debug)]
struct GridCopy {
    shape: (usize, usize),
    /// The values, row after row in their own type.
    words: Vec<u64>,
    /// Gives the words their type back.
    view: fn(&[u64]) -> Data<'_>,
    mask: Option<Vec<bool>>,
    wall_values: Vec<Number>,
}

impl GridCopy {
    fn new(grid: &Grid, rows: Range<usize>) -> Result<Self, Error> {
        let mut copy = with_slice!(grid.data, values => Self::of_values(grid, values, rows.clone()))?;
        if let Some((mask, layout)) = grid.mask {
            layout.copy_rows(mask, rows, grid.cols, copy.mask.insert(memory::zeroed(grid.len())?));
        }
        Ok(copy)
    }

    fn of_values<T: Element>(grid: &Grid, values: &[T], rows: Range<usize>) -> Result<Self, Error> {
        let mut words = memory::zeroed(grid.len().div_ceil(8 / size_of::<T>()))?;
        grid.layout.copy_rows(values, rows, grid.cols, cast_slice_mut(&mut words));
        let view: fn(&[u64]) -> Data = |words| T::wrap(cast_slice(words));
        Ok(Self { shape: grid.shape(), words, view, mask: None, wall_values: grid.wall_values.into() })
    }

    fn grid(&self) -> Result<Grid<'_>, Error> {
        let strides = (self.shape.1 as isize, 1);
        let grid =
            with_slice!((self.view)(&self.words), values => Grid::strided(values, self.shape, 0, strides))?;
        let grid = grid.with_wall_values(&self.wall_values);
        self.mask.as_ref().map_or(Ok(grid), |mask| grid.with_wall_mask(mask))
    }
}
