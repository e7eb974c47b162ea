//! The rules, compiled into steps and the arcs that join them.
//!
//! What a step must know of the one before is its *heading*. A turn cost needs one for each move, and
//! runs both ways along a row need three. All else has one.

use crate::model::error::Error;
use crate::model::grid::{Cell, Grid};
use crate::model::offsets::Offset;
use crate::model::rules::{Cost, Rules};
use crate::model::wrap::Wrap;
use crate::result::links::Links;
use crate::sys::memory;
use crate::task::Task;
use crate::task::frame::Frame;
use crate::task::relief;
use crate::task::step::{Step, steps};

/// A step from one heading to another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arc {
    pub step: usize,
    pub from: usize,
    pub to: usize,
    pub turn: f64,
    /// What it adds to the number of a state, unless it leads round the grid.
    pub stride: usize,
}

/// A grid of gains: its values, negated or not.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plane<'a> {
    pub grid: Grid<'a>,
    pub negate: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Stencil<'a> {
    pub rules: &'a Rules,
    pub shape: (usize, usize),
    /// The grid, those of prices, and then the ground's.
    pub planes: Vec<Plane<'a>>,
    /// Without the moves that are too long for the grid.
    pub steps: Vec<Step>,
    /// The arcs into each heading. A path begins with heading 0.
    pub arcs: Vec<Vec<Arc>>,
    /// Whether the search runs against the moves.
    pub backward: bool,
    span: (usize, usize),
}

impl<'a> Stencil<'a> {
    pub fn new(task: &Task<'a>, backward: bool) -> Result<Self, Error> {
        let (rules, grid) = (task.rules, task.grid);
        let mut planes = vec![Plane { grid, negate: rules.minimises() }];
        planes.extend(grid.prices.iter().map(|&(_, grid)| Plane { grid, negate: true }));
        if let Some(ground) = grid.ground {
            planes.extend(
                relief::grids(ground, grid.shape())?.into_iter().map(|grid| Plane { grid, negate: false }),
            );
        }
        let steps = steps(rules, &grid, backward)?;
        let spans = steps.iter().map(|step| (step.offset.0.unsigned_abs(), step.offset.1.unsigned_abs()));
        let span = spans.fold((0, 0), |most, (rows, cols)| (rows.max(most.0), cols.max(most.1)));
        let mut stencil =
            Self { rules, shape: grid.shape(), planes, steps, arcs: Vec::new(), backward, span };
        if rules.turn_cost.to_f64() > 0.0 {
            stencil.connect(&(1..=stencil.steps.len()).collect::<Vec<_>>());
        } else {
            stencil.connect(&vec![0; stencil.steps.len()]);
        }
        Ok(stencil)
    }

    /// Keeps a path from turning back along a row of the frame, if it could.
    pub fn keep_runs_apart(&mut self, frame: Frame) {
        let heading = |step: &Step| match frame.step(step.offset) {
            (0, 1) => 1,
            (0, -1) => 2,
            _ => 0,
        };
        let headings: Vec<usize> = self.steps.iter().map(heading).collect();
        if self.headings() == 1 && headings.contains(&1) && headings.contains(&2) {
            self.connect(&headings);
        }
    }

    /// Makes the arcs, given the heading that each step leads to. Every heading but 0 has one step.
    fn connect(&mut self, headings: &[usize]) {
        let count = headings.iter().max().map_or(1, |last| last + 1);
        self.arcs = vec![Vec::new(); count];
        for from in 0..count {
            let last =
                headings.iter().position(|&to| to == from && from > 0).map(|step| self.steps[step].offset);
            for (step, (&to, &Step { offset, .. })) in headings.iter().zip(&self.steps).enumerate() {
                if last != Some((-offset.0, -offset.1)) {
                    let turn = last.map_or(0.0, |last| self.rules.turn(last, offset));
                    let cells = offset.0.wrapping_mul(self.shape.1 as isize).wrapping_add(offset.1) as usize;
                    let stride = cells.wrapping_mul(count).wrapping_add(to).wrapping_sub(from);
                    self.arcs[to].push(Arc { step, from, to, turn, stride });
                }
            }
        }
    }

    pub fn headings(&self) -> usize {
        self.arcs.len()
    }

    /// How many cells with a heading there are.
    pub fn states(&self) -> Result<usize, Error> {
        let states = self.shape.0 as u128 * self.shape.1 as u128 * self.headings() as u128;
        usize::try_from(states).map_err(|_| Error::OutOfMemory { bytes: states })
    }

    #[inline(always)]
    pub fn state(&self, (row, col): Cell, heading: usize) -> usize {
        (row * self.shape.1 + col) * self.headings() + heading
    }

    /// A state's cell and heading.
    #[inline(always)]
    pub fn locate(&self, state: usize) -> (Cell, usize) {
        let (index, heading) = if self.headings() == 1 {
            (state, 0)
        } else {
            (state / self.headings(), state % self.headings())
        };
        ((index / self.shape.1, index % self.shape.1), heading)
    }

    /// The cell at an offset from another, if there is one.
    #[inline(always)]
    pub fn at(&self, cell: Cell, offset: Offset) -> Option<Cell> {
        let inside = |&(row, col): &Cell| (row < self.shape.0) & (col < self.shape.1);
        match Wrap::None.step(self.shape, cell, offset) {
            to if inside(&to) => Some(to),
            _ if self.rules.wrap == Wrap::None => None,
            _ => Some(self.round(cell, offset)).filter(inside),
        }
    }

    #[cold]
    fn round(&self, cell: Cell, offset: Offset) -> Cell {
        self.rules.wrap.step(self.shape, cell, offset)
    }

    /// Whether a path's total is its worst cell, and not a sum.
    pub fn takes_worst(&self) -> bool {
        self.rules.cost == Cost::Bottleneck
    }

    /// Whether the search has to count a source's own cell.
    pub fn counts_source(&self) -> bool {
        self.takes_worst() || (self.rules.cost == Cost::Cells && !self.backward)
    }

    /// Whether a total still lacks its own cell, which begins the path of a backward search.
    pub fn lacks_own_cell(&self) -> bool {
        self.rules.cost == Cost::Cells && self.backward
    }

    /// The most rows, and the most columns, that a step spans.
    pub fn span(&self) -> (usize, usize) {
        self.span
    }

    /// How far apart two cells are, squared.
    #[inline]
    pub fn squared_distance(&self, a: Cell, b: Cell) -> u64 {
        let squared = |a: usize, b: usize| (a.abs_diff(b) as u64).pow(2);
        match &self.rules.fold {
            Some(fold) => fold.backwards(a).zip(fold.backwards(b)).map(|(a, b)| squared(a, b)).sum(),
            None => squared(a.0, b.0) + squared(a.1, b.1),
        }
    }

    /// Whether every step from a cell, and every step to it, stays clear of the grid's edge.
    #[inline(always)]
    pub fn is_inner(&self, (row, col): Cell) -> bool {
        let within =
            |at: usize, span: usize, side: usize| at.wrapping_sub(span) < side.saturating_sub(2 * span);
        within(row, self.span.0, self.shape.0) & within(col, self.span.1, self.shape.1)
    }

    /// The state from which an arc leads to this one, which is in `cell`. `inner` is [`is_inner`](Self::is_inner) of that.
    #[inline(always)]
    pub fn source(&self, state: usize, cell: Cell, inner: bool, arc: &Arc) -> Option<usize> {
        if inner {
            return Some(state.wrapping_sub(arc.stride));
        }
        let (down, right) = self.steps[arc.step].offset;
        self.at(cell, (-down, -right)).map(|before| self.state(before, arc.from))
    }

    /// Likewise, the state to which an arc leads from this one.
    #[inline(always)]
    pub fn target(&self, state: usize, cell: Cell, inner: bool, arc: &Arc) -> Option<usize> {
        if inner {
            Some(state.wrapping_add(arc.stride))
        } else {
            self.at(cell, self.steps[arc.step].offset).map(|to| self.state(to, arc.to))
        }
    }

    /// Links in which no state is reached yet.
    pub fn links(&self) -> Result<Links, Error> {
        let arcs = |arcs: &Vec<Arc>| arcs.iter().map(|arc| (self.steps[arc.step].offset, arc.from)).collect();
        let (arcs, codes) = (self.arcs.iter().map(arcs).collect(), memory::zeroed(self.states()?)?);
        Ok(Links { shape: self.shape, wrap: self.rules.wrap, arcs, codes })
    }
}
