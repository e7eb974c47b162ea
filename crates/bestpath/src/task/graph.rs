//! A stencil on its grid, one step at a time. The plain engines are written on this.

use crate::model::element::{Element, with_slice};
use crate::model::grid::Cell;
use crate::model::offsets::Offset;
use crate::task::endpoints::Endpoints;
use crate::task::relief::Relief;
use crate::task::stencil::{Arc, Plane, Stencil};
use crate::task::step::Step;
use crate::task::totals::{Total, Totals};

/// Where a search begins. Walls are left out.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Sources<'a> {
    Places(&'a Endpoints),
    /// For each cell the total that a path begins with there, if that is finite.
    Initial(&'a [f64]),
}

type Reader<'a, T> = Box<dyn Fn(Cell) -> T + Sync + 'a>;

pub(crate) struct Graph<'a, T> {
    pub stencil: &'a Stencil<'a>,
    pub sources: Sources<'a>,
    /// The one source, if just one is named.
    pub anchor: Option<Cell>,
    /// One for each plane. Only these are compiled for each type of grid.
    readers: Vec<Reader<'a, T>>,
}

fn reader<'a, S: Element, T: Total>(Plane { grid, negate }: Plane<'a>, values: &'a [S]) -> Reader<'a, T> {
    let walls = grid.walls::<S>(negate);
    Box::new(move |cell| match values[grid.layout.index(cell)] {
        value if walls.holds(value) || grid.is_masked(cell) => T::NONE,
        value if negate => T::from_sample(value).negated(),
        value => T::from_sample(value),
    })
}

impl<'a, T: Total> Graph<'a, T> {
    pub fn new(stencil: &'a Stencil<'a>, sources: Sources<'a>) -> Self {
        let readers =
            stencil.planes.iter().map(|&plane| with_slice!(plane.grid.data, values => reader(plane, values)));
        let anchor = if let Sources::Places(places) = sources { places.single() } else { None };
        Self { stencil, sources, anchor, readers: readers.collect() }
    }

    /// A cell's own gain, unless it is a wall.
    #[inline(always)]
    pub fn cell_gain(&self, cell: Cell) -> Option<T> {
        Some(self.readers[0](cell)).filter(|gain| gain.is_real())
    }

    /// What a step into `cell` gains, unless it is barred.
    #[inline(always)]
    pub fn step_gain(&self, step: &Step, cell: Cell) -> Option<T> {
        if !step.gates.iter().all(|gate| gate.admits(cell.0)) {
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
        if let Some(relief) = &step.relief {
            sum = self.on_relief(relief, cell, sum)?;
        }
        Some(sum - T::from_sample(step.price))
    }

    #[inline(never)]
    fn on_relief(&self, relief: &Relief<(usize, Offset)>, cell: Cell, mean: T) -> Option<T> {
        let read = |(plane, offset): (usize, Offset)| {
            self.stencil.at(cell, offset).map_or(f64::NAN, |cell| self.readers[plane](cell).to_f64())
        };
        Some(T::from_sample(relief.gain(mean.to_f64(), |length| length, read))).filter(|gain| gain.is_real())
    }

    /// The total on entering `cell` by an arc, from a state that has `total`. Every engine computes it
    /// with these very operations, so all get the same bits.
    #[inline(always)]
    pub fn offer(&self, total: T, arc: &Arc, cell: Cell) -> Option<T> {
        let gain = self.step_gain(&self.stencil.steps[arc.step], cell)?;
        Some(match self.stencil.takes_worst() {
            true if gain < total => gain,
            true => total,
            false => total - T::from_sample(arc.turn) + gain,
        })
    }

    /// The cell from which an arc leads to `cell`.
    #[inline(always)]
    pub fn before(&self, cell: Cell, arc: &Arc) -> Option<Cell> {
        let (down, right) = self.stencil.steps[arc.step].offset;
        self.stencil.at(cell, (-down, -right))
    }

    /// The state before `cell` on an arc, if a best path to there can take the arc.
    #[inline(always)]
    pub fn tight(&self, totals: &Totals<T>, cell: Cell, arc: &Arc) -> Option<usize> {
        let before = self.stencil.state(self.before(cell, arc)?, arc.from);
        let offer = self.offer(Some(totals.get(before)).filter(|total| total.is_real())?, arc, cell)?;
        (offer == totals.get(self.stencil.state(cell, arc.to))).then_some(before)
    }

    /// The number of the first arc into a state that gives it this `total` from a better state.
    #[inline]
    pub fn uphill(&self, totals: &Totals<T>, (cell, heading): (Cell, usize), total: T) -> Option<usize> {
        let (state, inner) = (self.stencil.state(cell, heading), self.stencil.is_inner(cell));
        for (number, arc) in self.stencil.arcs[heading].iter().enumerate() {
            let before =
                self.stencil.source(state, cell, inner, arc).map_or(T::NONE, |before| totals.get(before));
            if before > total && self.offer(before, arc, cell) == Some(total) {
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
                if !self.anchor.map_or_else(|| places.contains(cell), |only| only == cell) =>
            {
                None
            }
            _ => self.listed_start(cell),
        }
    }

    /// The same for a cell that is known to be among the places.
    #[inline]
    fn listed_start(&self, cell: Cell) -> Option<T> {
        match self.sources {
            Sources::Places(_) => {
                self.cell_gain(cell).map(|gain| if self.stencil.counts_source() { gain } else { T::zeroed() })
            }
            Sources::Initial(totals) => {
                let total =
                    Some(totals[cell.0 * self.stencil.shape.1 + cell.1]).filter(|total| total.is_finite())?;
                self.cell_gain(cell)
                    .map(|_| T::from_sample(if self.stencil.rules.minimises() { -total } else { total }))
            }
        }
    }

    /// Whether a best path to a state begins there.
    pub fn begins_at(&self, totals: &Totals<T>, state: usize) -> bool {
        let (cell, heading) = self.stencil.locate(state);
        heading == 0 && self.start(cell) == Some(totals.get(state))
    }

    /// Every source with its total. One may come twice.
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

    /// Whether the gain of any step from an open cell passes `test`.
    pub fn any_step(&self, test: impl Fn(T) -> bool) -> bool {
        let leaves = |cell, step: &Step| {
            self.stencil.at(cell, step.offset).and_then(|to| self.step_gain(step, to)).is_some_and(&test)
        };
        let mut open = self.stencil.planes[0].grid.cells().filter(|&cell| self.cell_gain(cell).is_some());
        open.any(|cell| self.stencil.steps.iter().any(|step| leaves(cell, step)))
    }

    /// Whether an end with this total is better than the `best` so far. Of equals, the nearest to the
    /// source is, and then the first on the grid.
    #[inline]
    pub fn ends_better(&self, (total, state): (T, usize), best: Option<(T, usize)>) -> bool {
        let remoteness = |state| {
            (
                self.anchor.map(|anchor| self.stencil.squared_distance(self.stencil.locate(state).0, anchor)),
                state,
            )
        };
        total.is_real()
            && best.is_none_or(|(known, other)| {
                total > known || (total == known && remoteness(state) < remoteness(other))
            })
    }
}
