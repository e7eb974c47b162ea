//! Re-walks a path and adds up its total. It shares no code with an engine.

use std::collections::HashSet;
use std::fmt;

use crate::{Cell, Cost, Grid, JumpPower, Moves, Number, Place, Rules};

/// The first rule that a path breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Violation {
    /// How many steps lead to the cell; 0 for the first cell.
    pub step: usize,
    /// The cell at fault.
    pub cell: Cell,
    /// What is wrong.
    pub kind: ViolationKind,
}

/// The ways in which a path can be invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ViolationKind {
    /// It has no cell.
    Empty,
    /// Its first cell is not a start.
    BadStart,
    /// Its last cell is not an end.
    BadEnd,
    /// It leaves the grid.
    OffGrid,
    /// It enters a wall.
    Wall,
    /// It visits a cell twice.
    Revisit,
    /// It takes a step that is not one of the moves.
    BadMove,
    /// It cuts the corner of a wall where that is not allowed.
    CutCorner,
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use ViolationKind::*;
        // A step off the top or the left wraps around, and reads best as a negative index.
        let cell = format!("{},{}", self.cell.0 as isize, self.cell.1 as isize);
        let step = self.step;
        match self.kind {
            Empty => write!(f, "the path has no cell"),
            BadStart => write!(f, "the path starts at {cell}, which is not a start"),
            BadEnd => write!(f, "the path stops at {cell}, which is not an end"),
            OffGrid if step == 0 => write!(f, "the path starts at {cell}, which is off the grid"),
            OffGrid => write!(f, "step {step} goes to {cell}, which is off the grid"),
            Wall if step == 0 => write!(f, "the path starts at {cell}, which is a wall"),
            Wall => write!(f, "step {step} goes to {cell}, which is a wall"),
            Revisit => write!(f, "step {step} goes to {cell}, which was visited before"),
            BadMove => write!(f, "step {step} goes to {cell} by a move that is not allowed"),
            CutCorner => write!(f, "step {step} cuts the corner of a wall on its way to {cell}"),
        }
    }
}

impl std::error::Error for Violation {}

pub(crate) fn verify(
    grid: &Grid,
    rules: &Rules,
    path: &mut dyn Iterator<Item = Cell>,
) -> Result<Number, Violation> {
    use ViolationKind::*;
    let mut visited = Visited::new(grid.len());
    let mut total = Total::default();
    let mut previous: Option<(usize, Cell, Number)> = None;
    for (step, cell) in path.enumerate() {
        let fault = |kind| Violation { step, cell, kind };
        if !grid.contains(cell) {
            return Err(fault(OffGrid));
        }
        let value = rules.open_value(grid, cell).ok_or(fault(Wall))?;
        if let Some((_, from, left_behind)) = previous {
            let (down, right) = (cell.0 as isize - from.0 as isize, cell.1 as isize - from.1 as isize);
            let width = jump_width(rules, down, right).ok_or(fault(BadMove))?;
            let diagonal = down != 0 && right != 0;
            let blocked = |side| rules.open_value(grid, side).is_none();
            if diagonal && !rules.cut_corners && (blocked((from.0, cell.1)) || blocked((cell.0, from.1))) {
                return Err(fault(CutCorner));
            }
            total.jumps += if rules.jump_power == JumpPower::Squared { width * width } else { width };
            if rules.cost == Cost::Distance {
                let half = if diagonal { std::f64::consts::FRAC_1_SQRT_2 } else { 0.5 };
                total.add(Number::Float(half * (left_behind.to_f64() + value.to_f64())));
            }
        } else if !is_in(rules.starts(), grid, cell) {
            return Err(fault(BadStart));
        }
        // A fan advances with every step, so it cannot come back.
        if !rules.moves.is_fan() && !visited.insert(cell.0 * grid.cols + cell.1) {
            return Err(fault(Revisit));
        }
        if rules.cost == Cost::Cells {
            total.add(value);
        }
        previous = Some((step, cell, value));
    }
    match previous {
        None => Err(Violation { step: 0, cell: (0, 0), kind: Empty }),
        Some((step, cell, _)) if !is_in(rules.ends(), grid, cell) => {
            Err(Violation { step, cell, kind: BadEnd })
        }
        Some(_) => Ok(total.finish(grid, rules)),
    }
}

/// How far sideways a fan's step goes (0 for other moves), or `None` if the step is not allowed.
fn jump_width(rules: &Rules, down: isize, right: isize) -> Option<i128> {
    let (ahead, aside, limit) = match rules.moves {
        Moves::SEAM | Moves::UPWARD => (down.abs(), right.abs(), rules.reach),
        Moves::RIDGE | Moves::LEFTWARD => (right.abs(), down.abs(), rules.reach),
        _ => (down.abs().max(right.abs()), 0, 0),
    };
    let allowed =
        rules.moves.contains(Moves::toward((down, right))?) && ahead == 1 && aside as usize <= limit;
    allowed.then_some(aside as i128)
}

fn is_in(places: &[Place], grid: &Grid, (row, col): Cell) -> bool {
    let last = (grid.rows - 1, grid.cols - 1);
    places.iter().any(|place| match place {
        Place::Top => row == 0,
        Place::Bottom => row == last.0,
        Place::Left => col == 0,
        Place::Right => col == last.1,
        Place::Any => true,
        Place::Mask { cells, .. } => cells.binary_search(&(row, col)).is_ok(),
        _ => place.named_cell(last) == Some((row as i64, col as i64)),
    })
}

#[derive(Default)]
struct Total {
    integers: i128,
    floats: f64,
    /// What rounding has dropped from `floats` (Neumaier's summation).
    dropped: f64,
    /// The jump widths, raised to their power.
    jumps: i128,
}

impl Total {
    fn add(&mut self, value: Number) {
        match value {
            Number::Int(n) => self.integers += n,
            Number::Float(x) => {
                let sum = self.floats + x;
                let (large, small) =
                    if self.floats.abs() >= x.abs() { (self.floats, x) } else { (x, self.floats) };
                self.dropped += (large - sum) + small;
                self.floats = sum;
            }
        }
    }

    fn finish(self, grid: &Grid, rules: &Rules) -> Number {
        let jumps = if rules.minimises() { self.jumps } else { -self.jumps };
        match rules.jump_cost.whole() {
            Some(cost) if rules.is_exact_on(grid) => {
                Number::Int(self.integers.saturating_add(cost.saturating_mul(jumps)))
            }
            _ => {
                let cells = self.integers as f64 + (self.floats + self.dropped);
                Number::Float(cells + rules.jump_cost.to_f64() * jumps as f64 + 0.0)
            }
        }
    }
}

/// A hash set while the path is short beside the grid, then a bit for each cell.
struct Visited {
    cells: usize,
    few: HashSet<usize>,
    bits: Vec<u64>,
}

impl Visited {
    fn new(cells: usize) -> Self {
        Self { cells, few: HashSet::new(), bits: Vec::new() }
    }

    fn insert(&mut self, index: usize) -> bool {
        if self.bits.is_empty() {
            if self.few.len() < self.cells / 4096 {
                return self.few.insert(index);
            }
            self.bits = vec![0; self.cells.div_ceil(64)];
            self.few.drain().for_each(|seen| self.bits[seen / 64] |= 1 << (seen % 64));
        }
        let (word, bit) = (&mut self.bits[index / 64], 1 << (index % 64));
        let new = *word & bit == 0;
        *word |= bit;
        new
    }
}
