//! The grid as a directed graph, in flat arrays with a border of walls. An *arc* is an allowed step from a cell to
//! its neighbour, and an *edge* joins two cells that have an arc in either direction.

use bestpath_base::memory;
use bestpath_base::simd::Isa;

use crate::input::CheckedProblem;
use crate::input::load::{Accumulator, Loader};
use crate::input::padding::Padding;
use crate::model::error::Error;
use crate::model::grid::Cell;
use crate::model::moves::Moves;
use crate::model::number::Number;
use crate::model::rules::Cost;

pub(super) const OPEN: u8 = 1;
pub(super) const START: u8 = 2;
pub(super) const END: u8 = 4;
/// Every path from a start to an end visits this cell.
pub(super) const FORCED: u8 = 8;
/// The flags of a path's two terminals. A `role` is an index into this array.
pub(super) const TERMINALS: [u8; 2] = [START, END];

/// The opposite of direction `d` is `d ^ 1`, and the odd ones lead to a higher index.
pub(super) const DIRECTIONS: [(isize, isize); 8] =
    [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, 1), (-1, 1), (1, -1)];
pub(super) const UP: usize = 0;
pub(super) const DOWN: usize = 1;
pub(super) const LEFT: usize = 2;
pub(super) const RIGHT: usize = 3;

pub(super) struct GridGraph {
    padding: Padding,
    pub flags: Vec<u8>,
    /// How many cells are open.
    pub open: usize,
    /// One bit for each direction in which a path may leave the cell.
    pub arcs: Vec<u8>,
    /// The gain of each cell, or 0 at a wall. Huge integers are rounded here, so a proof must use
    /// [`gain`](Self::gain) or allow for the rounding.
    pub gains: Vec<f64>,
    /// The gains of an integer problem; empty otherwise.
    pub exact: Vec<i64>,
    pub distance: bool,
    /// 4, or 8 if there are diagonal moves.
    pub directions: usize,
    offsets: [isize; 8],
}

impl std::ops::Deref for GridGraph {
    type Target = Padding;

    #[inline]
    fn deref(&self) -> &Padding {
        &self.padding
    }
}

impl GridGraph {
    pub fn new(problem: &CheckedProblem) -> Result<Self, Error> {
        let padding = Padding::new(problem.grid.shape(), i32::MAX as u32)?;
        let len = padding.len();
        let mut graph = Self {
            padding,
            flags: memory::zeroed(len)?,
            open: 0,
            arcs: memory::zeroed(len)?,
            gains: memory::zeroed(len)?,
            exact: memory::zeroed(if problem.is_exact() { len } else { 0 })?,
            distance: problem.rules.cost == Cost::Distance,
            directions: if Moves::FOUR.contains(problem.rules.moves()) { 4 } else { 8 },
            offsets: DIRECTIONS.map(|step| padding.offset(step)),
        };
        if problem.is_exact() {
            graph.load::<i64>(problem)?
        } else {
            graph.load::<f64>(problem)?
        }
        for (set, flag) in [(&problem.starts, START), (&problem.ends, END)] {
            for index in set.cells().map(|cell| padding.index(cell)) {
                graph.flags[index] |= flag * (graph.flags[index] & OPEN);
            }
        }
        for (direction, &(down, right)) in DIRECTIONS.iter().enumerate() {
            if Moves::toward((down, right)).is_some_and(|one| problem.rules.moves().contains(one)) {
                let beside =
                    if problem.rules.cut_corners { [0, 0] } else { [padding.offset((down, 0)), right] };
                graph.add_arcs(direction, beside);
            }
        }
        Ok(graph)
    }

    fn load<T: Accumulator>(&mut self, problem: &CheckedProblem) -> Result<(), Error> {
        Loader::new(problem.grid, problem.rules.minimises(), Isa::current()).each_block::<T>(
            |first, gains, _| {
                for (row, gains) in (first..).zip(gains.chunks_exact(self.cols)) {
                    for (index, &gain) in
                        (self.index((row, 0))..).zip(gains).filter(|(_, gain)| gain.is_real())
                    {
                        (self.flags[index], self.gains[index]) = (OPEN, gain.to_f64());
                        self.open += 1;
                        if let Number::Int(exact) = gain.into() {
                            self.exact[index] = exact as i64;
                        }
                    }
                }
                Ok(())
            },
        )
    }

    fn add_arcs(&mut self, direction: usize, beside: [isize; 2]) {
        let inner = self.inner();
        let [own, to, first, second] = [0, self.offsets[direction], beside[0], beside[1]]
            .map(|offset| &self.flags[inner.start.wrapping_add_signed(offset)..][..inner.len()]);
        for (i, arcs) in self.arcs[inner].iter_mut().enumerate() {
            *arcs |= (own[i] & to[i] & first[i] & second[i] & OPEN) << direction;
        }
    }

    /// Turns a cell into a wall.
    pub fn close(&mut self, index: usize) {
        self.open -= usize::from(self.has(index, OPEN));
        (self.flags[index], self.arcs[index], self.gains[index]) = (0, 0, 0.0);
        if let Some(exact) = self.exact.get_mut(index) {
            *exact = 0;
        }
        for direction in 0..self.directions {
            let next = self.step(index, direction);
            self.arcs[next] &= !(1 << (direction ^ 1));
        }
    }

    /// The cells that have `flag`.
    pub fn cells_with(&self, flag: u8) -> impl Iterator<Item = usize> + '_ {
        self.inner().filter(move |&index| self.has(index, flag))
    }

    #[inline]
    pub fn has(&self, index: usize, flag: u8) -> bool {
        self.flags[index] & flag != 0
    }

    #[inline]
    pub fn step(&self, index: usize, direction: usize) -> usize {
        index.wrapping_add_signed(self.offsets[direction])
    }

    /// The direction from a cell to its neighbour. An edge must join the two.
    #[inline]
    pub fn direction(&self, from: usize, to: usize) -> usize {
        (0..self.directions).find(|&direction| self.step(from, direction) == to).unwrap_or(0)
    }

    #[inline]
    pub fn has_arc(&self, index: usize, direction: usize) -> bool {
        self.arcs[index] >> direction & 1 == 1
    }

    /// The directions in which a path may leave a cell.
    #[inline]
    pub fn arcs_from(&self, index: usize) -> impl Iterator<Item = usize> + '_ {
        (0..self.directions).filter(move |&direction| self.has_arc(index, direction))
    }

    /// Whether an arc joins a cell to its neighbour, either way.
    #[inline]
    pub fn has_edge(&self, index: usize, direction: usize) -> bool {
        self.has_arc(index, direction) || self.has_arc(self.step(index, direction), direction ^ 1)
    }

    #[inline]
    pub fn gain(&self, index: usize) -> Number {
        self.exact.get(index).map_or(self.gains[index].into(), |&exact| exact.into())
    }

    /// What a cell adds by being visited. This and [`side_gain`](Self::side_gain) express both cost models.
    #[inline]
    pub fn visit_gain(&self, index: usize) -> f64 {
        if self.distance { 0.0 } else { self.gains[index] }
    }

    /// What a cell adds for each step that enters or leaves it in this direction.
    #[inline]
    pub fn side_gain(&self, index: usize, direction: usize) -> f64 {
        let half = if direction < 4 { 0.5 } else { std::f64::consts::FRAC_1_SQRT_2 };
        if self.distance { half * self.gains[index] } else { 0.0 }
    }

    /// The gain of a path of one cell.
    pub fn start_gain(&self, index: usize) -> Number {
        if self.distance { Number::Float(0.0) } else { self.gain(index) }
    }

    /// What a step adds to a path.
    #[inline]
    pub fn step_gain(&self, from: usize, direction: usize) -> Number {
        if self.distance {
            self.step_gain_f64(from, direction).into()
        } else {
            self.gain(self.step(from, direction))
        }
    }

    /// What a step adds to a path, rounded to a float.
    #[inline]
    pub fn step_gain_f64(&self, from: usize, direction: usize) -> f64 {
        let to = self.step(from, direction);
        self.visit_gain(to) + self.side_gain(from, direction) + self.side_gain(to, direction)
    }

    /// The float gain of the step from a cell to its neighbour.
    #[inline]
    pub fn gain_between(&self, from: usize, to: usize) -> f64 {
        self.step_gain_f64(from, self.direction(from, to))
    }

    /// The median size of a sample of the nonzero gains. Temperatures and noise are multiples of this typical gain.
    pub fn scale(&self) -> f64 {
        let stride = (self.len() / 4096) | 1;
        let nonzero =
            |stride| self.gains.iter().step_by(stride).map(|gain| gain.abs()).filter(|&size| size > 0.0);
        let mut sample: Vec<f64> = nonzero(stride).chain(nonzero(1).take(1)).collect();
        sample.sort_unstable_by(f64::total_cmp);
        sample.get(sample.len() / 2).map_or(1.0, |&median| median.max(1e-300))
    }

    pub fn indexes(&self, cells: impl Iterator<Item = Cell>) -> Result<Vec<u32>, Error> {
        Ok(memory::collect(cells.map(|cell| self.index(cell) as u32))?)
    }
}

/// The indexes of the set bits, lowest first.
#[inline]
pub(super) fn bits(mut set: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}
