//! A problem as a graph, for the engines that support every option.
//!
//! The rules are compiled into a [`Stencil`] of steps. A [`Graph`] evaluates those steps one at a time, and
//! `vector` evaluates them for sixteen cells at once, with the same bits as a result.

pub(crate) mod automaton;
pub(crate) mod line;
pub(crate) mod map_cost;
pub(crate) mod rise;
mod slope;
pub(crate) mod stencil;
pub(crate) mod step;
pub(crate) mod totals;
pub(crate) mod vector;

use crate::graph::map_cost::MapCost;
use crate::graph::stencil::{Edge, Plane, PlaneCell, Stencil, VALUES};
use crate::graph::step::Step;
use crate::graph::totals::{Total, Totals};
use crate::input::endpoints::Endpoints;
use crate::model::element::{Element, with_slice};
use crate::model::grid::{Cell, Grid};

/// Where a search begins. Walls are left out.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Sources<'a> {
    Places(&'a Endpoints),
    /// A total for each cell. A path may begin wherever that total is finite.
    Initial(&'a [f64]),
}

type Reader<'a, T> = Box<dyn Fn(Cell) -> T + Sync + 'a>;

pub(crate) struct Graph<'a, T> {
    pub stencil: &'a Stencil<'a>,
    pub sources: Sources<'a>,
    /// The source, if exactly one cell is named as such.
    pub only_source: Option<Cell>,
    /// A reader for each plane. Behind them, the engines need not be compiled for each type of grid.
    readers: Vec<Reader<'a, T>>,
    /// Heights and deadlines are read as floats, whatever the type of the totals.
    heights: Option<Reader<'a, f64>>,
    deadlines: Option<Reader<'a, f64>>,
}

fn reader<'a, S: Element, T: Total>(Plane { grid, negate }: Plane<'a>, values: &'a [S]) -> Reader<'a, T> {
    let walls = grid.walls::<S>(negate);
    Box::new(move |cell| match values[grid.layout.index(cell)] {
        value if walls.contains(value) || grid.is_masked(cell) => T::NONE,
        value if negate => T::from_sample(value).negated(),
        value => T::from_sample(value),
    })
}

impl<'a, T: Total> Graph<'a, T> {
    pub fn new(stencil: &'a Stencil<'a>, sources: Sources<'a>) -> Self {
        let mut readers: Vec<Reader<T>> = stencil
            .planes
            .iter()
            .map(|&plane| with_slice!(plane.grid.data, values => reader(plane, values)))
            .collect();
        if stencil.rules.breaks_walls() {
            let (read, broken) = (readers.remove(VALUES), T::from_sample(stencil.rules.broken_wall_gain()));
            readers.insert(
                VALUES,
                Box::new(move |cell| Some(read(cell)).filter(|gain| gain.is_real()).unwrap_or(broken)),
            );
        }
        let only_source = if let Sources::Places(places) = sources { places.single() } else { None };
        let floats =
            |grid: Grid<'a>| with_slice!(grid.data, values => reader(Plane { grid, negate: false }, values));
        let heights = stencil.has_rise().then(|| floats(*stencil.grid().heights()));
        let deadlines = stencil.grid().deadlines.map(|&grid| floats(grid));
        Self { stencil, sources, only_source, readers, heights, deadlines }
    }

    /// A cell's own gain, unless it is a wall.
    #[inline(always)]
    pub fn cell_gain(&self, cell: Cell) -> Option<T> {
        let (grid, rules) = (self.stencil.grid(), self.stencil.rules);
        // Where walls can be broken, the reader gives them a gain too.
        let is_broken = rules.breaks_walls() && grid.open_value(cell, rules.minimises()).is_none();
        Some(self.readers[VALUES](cell))
            .filter(|gain| gain.is_real() && !is_broken && !grid.lacks_height(cell))
    }

    /// What a step into `cell` gains, unless it is barred.
    #[inline(always)]
    pub fn step_gain(&self, step: &Step, cell: Cell) -> Option<T> {
        if !step.can_enter(cell.0) {
            return None;
        }
        let mut sum = T::zeroed();
        for pair in &step.pairs {
            let read = &self.readers[pair.plane];
            let far = read(self.stencil.at(cell, pair.cells[1])?);
            let near = if pair.cells[0] == pair.cells[1] {
                far
            } else {
                read(self.stencil.at(cell, pair.cells[0])?)
            };
            if !(near.is_real() & far.is_real()) {
                return None;
            }
            sum = sum + T::of_pair(near, far, pair.factor);
        }
        if let Some(map_cost) = &step.map_cost {
            sum = self.on_map(map_cost, cell, sum)?;
        }
        if let Some((rise, heights)) = step.rise.as_ref().zip(self.heights.as_ref()) {
            let read =
                |PlaneCell { cell: offset, .. }| self.stencil.at(cell, offset).map_or(f64::NAN, heights);
            let gain =
                Some(rise.gain(|limit| limit, read)).filter(|gain| gain.is_finite() && sum.is_real())?;
            sum = sum + T::from_sample(gain);
        }
        Some(sum - T::from_sample(step.price))
    }

    /// Whether a path may be in a cell with this total.
    #[inline(always)]
    fn is_in_time(&self, cell: Cell, total: T) -> bool {
        let Some(deadlines) = &self.deadlines else { return true };
        let deadline = deadlines(cell);
        deadline == f64::NEG_INFINITY || -total.to_f64() < deadline
    }

    #[inline(never)]
    fn on_map(&self, map_cost: &MapCost<PlaneCell>, cell: Cell, mean: T) -> Option<T> {
        let read = |PlaneCell { plane, cell: offset }| {
            self.stencil.at(cell, offset).map_or(f64::NAN, |cell| self.readers[plane](cell).to_f64())
        };
        Some(T::from_sample(map_cost.gain(mean.to_f64(), |length| length, read)))
            .filter(|gain| gain.is_real())
    }

    /// The total on entering `cell` by an edge, from a state that has `total`. Every engine computes it
    /// with exactly these operations, so all get the same bits.
    #[inline(always)]
    pub fn offer(&self, total: T, edge: &Edge, cell: Cell) -> Option<T> {
        self.sum(total, edge.turn, self.step_gain(&self.stencil.steps[edge.step], cell)?, cell)
    }

    /// The total in a cell after a `turn` cost and a step's `gain`, unless it misses the cell's deadline.
    #[inline(always)]
    pub fn sum(&self, total: T, turn: f64, gain: T, cell: Cell) -> Option<T> {
        let offer = match self.stencil.is_bottleneck() {
            true if gain < total => gain,
            true => total,
            false => total - T::from_sample(turn) + gain,
        };
        self.is_in_time(cell, offer).then_some(offer)
    }

    /// The cell from which an edge leads to `cell`.
    #[inline(always)]
    pub fn before(&self, cell: Cell, edge: &Edge) -> Option<Cell> {
        let (down, right) = self.stencil.steps[edge.step].offset;
        self.stencil.at(cell, (-down, -right))
    }

    /// The state from which an edge leads to `cell`, if the edge is *tight*: the total before it plus its
    /// gain equals the total after it. A best path takes only tight edges.
    #[inline(always)]
    pub fn tight(&self, totals: &Totals<T>, cell: Cell, edge: &Edge) -> Option<usize> {
        self.usable_tail(totals, cell, edge, true)
    }

    /// The reached state from which an edge leads to `cell`, unless the edge is barred, or is not tight and must be.
    #[inline(always)]
    pub fn usable_tail(
        &self,
        totals: &Totals<T>,
        cell: Cell,
        edge: &Edge,
        only_tight: bool,
    ) -> Option<usize> {
        let before = self.stencil.state(self.before(cell, edge)?, edge.from);
        let offer = self.offer(Some(totals.get(before)).filter(|total| total.is_real())?, edge, cell)?;
        (!only_tight || offer == totals.get(self.stencil.state(cell, edge.to))).then_some(before)
    }

    /// The number of the first tight edge into a cell that comes from a strictly better cell. `total` is
    /// the total of the cell that is entered. The stencil must have no headings.
    #[inline]
    pub fn edge_from_better(&self, totals: &Totals<T>, cell: Cell, total: T) -> Option<usize> {
        let (state, inner) = (self.stencil.state(cell, 0), self.stencil.is_inner(cell));
        for (number, edge) in self.stencil.edges[0].iter().enumerate() {
            let before =
                self.stencil.tail(state, cell, inner, edge).map_or(T::NONE, |before| totals.get(before));
            if before > total && self.offer(before, edge, cell) == Some(total) {
                return Some(number);
            }
        }
        None
    }

    /// The total with which a path begins in a cell, if one may.
    #[inline]
    pub fn start(&self, cell: Cell) -> Option<T> {
        match self.sources {
            Sources::Places(places)
                if !self.only_source.map_or_else(|| places.contains(cell), |only| only == cell) =>
            {
                None
            }
            _ => self.listed_start(cell),
        }
    }

    /// As [`start`](Self::start), for a cell that is known to be among the places.
    #[inline]
    fn listed_start(&self, cell: Cell) -> Option<T> {
        let total = match self.sources {
            Sources::Places(_) => {
                self.cell_gain(cell).map(|gain| if self.stencil.counts_source() { gain } else { T::zeroed() })
            }
            Sources::Initial(totals) => {
                let total =
                    Some(totals[cell.0 * self.stencil.shape.1 + cell.1]).filter(|total| total.is_finite())?;
                self.cell_gain(cell)
                    .map(|_| T::from_sample(if self.stencil.rules.minimises() { -total } else { total }))
            }
        };
        total.filter(|&total| self.is_in_time(cell, total))
    }

    /// Every source with its total. A source may come twice.
    pub fn starts(&self) -> impl Iterator<Item = (Cell, T)> {
        let cells: Box<dyn Iterator<Item = Cell>> = match self.sources {
            Sources::Places(places) => Box::new(places.cells()),
            Sources::Initial(totals) => {
                let (given, cols) =
                    (totals.iter().enumerate().filter(|(_, total)| total.is_finite()), self.stencil.shape.1);
                Box::new(given.map(move |(index, _)| (index / cols, index % cols)))
            }
        };
        cells.filter_map(|cell| Some((cell, self.listed_start(cell)?)))
    }

    /// Whether the gain of any step passes `test`, after the least price that a state machine adds to it.
    pub fn any_step(&self, test: impl Fn(T) -> bool) -> bool {
        let stencil = self.stencil;
        let priced = stencil.steps.iter().enumerate().filter_map(|(index, step)| {
            Some((step, T::from_sample(stencil.rules.least_transition_price(stencil.move_of(index))?)))
        });
        let priced: Vec<(&Step, T)> = priced.collect();
        let leaves = |cell, &(step, price): &(&Step, T)| {
            stencil
                .at(cell, step.offset)
                .and_then(|to| self.step_gain(step, to))
                .is_some_and(|gain| test(gain - price))
        };
        let can_be_entered = |&cell: &Cell| stencil.rules.breaks_walls() || self.cell_gain(cell).is_some();
        stencil.grid().cells().filter(can_be_entered).any(|cell| priced.iter().any(|step| leaves(cell, step)))
    }

    /// Whether an end, given as its total and its state, is better than the `best` so far. A tie goes to the
    /// end that is nearest to the source, and then to the first on the grid.
    #[inline]
    pub fn ends_better(&self, (total, state): (T, usize), best: Option<(T, usize)>) -> bool {
        let remoteness = |state| {
            (
                self.only_source
                    .map(|source| self.stencil.squared_distance(self.stencil.locate(state).0, source)),
                state,
            )
        };
        total.is_real()
            && best.is_none_or(|(known, other)| {
                total > known || (total == known && remoteness(state) < remoteness(other))
            })
    }
}
