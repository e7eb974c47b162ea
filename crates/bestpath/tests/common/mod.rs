//! Random problems, and a brute force that shares nothing with the library.
#![allow(dead_code, reason = "each test file uses its own part")]

use bestpath::{Cell, Cost, Error, Goal, Grid, JumpPower, Moves, Number, Place, Problem, Rules, Solution};
use fastrand::Rng;

pub const DIRECTIONS: [Moves; 8] =
    [Moves::U, Moves::D, Moves::L, Moves::R, Moves::UL, Moves::UR, Moves::DL, Moves::DR];

pub fn all_move_sets() -> impl Iterator<Item = Moves> {
    (1..=255u8).map(|bits| {
        (0..8).filter(|i| bits >> i & 1 == 1).map(|i| DIRECTIONS[i]).reduce(|a, b| a | b).unwrap()
    })
}

#[derive(Clone, Debug)]
pub struct Case {
    pub rows: usize,
    pub cols: usize,
    pub values: Vec<i64>,
    pub walls: Vec<bool>,
    pub goal: Goal,
    pub moves: Moves,
    pub starts: Vec<Place>,
    pub ends: Vec<Place>,
    pub cost: Cost,
    pub cut_corners: bool,
    pub reach: usize,
    pub jump_cost: f64,
    pub power: JumpPower,
}

impl Case {
    /// Corner to corner, without walls.
    pub fn plain(rng: &mut Rng, (rows, cols): Cell, values: (i64, i64), goal: Goal, moves: Moves) -> Self {
        Self {
            rows,
            cols,
            values: (0..rows * cols).map(|_| rng.i64(values.0..=values.1)).collect(),
            walls: vec![false; rows * cols],
            goal,
            moves,
            starts: vec![Place::TopLeft],
            ends: vec![Place::BottomRight],
            cost: Cost::Cells,
            cut_corners: true,
            reach: 1,
            jump_cost: 0.0,
            power: JumpPower::Linear,
        }
    }

    /// Every option at random. Named cells are open.
    pub fn random(rng: &mut Rng, shape: Cell, moves: Moves) -> Self {
        let values = rng
            .choice([(0, 9), (-9, 0), (-9, 9), (1, 99), (0, 1), (-2, 9), (0, 90_000), (-90_000, 0)])
            .unwrap();
        let goal = if rng.bool() { Goal::Max } else { Goal::Min };
        let mut case = Self::plain(rng, shape, values, goal, moves);
        case.add_walls(rng.choice([0.0, 0.0, 0.1, 0.3]).unwrap(), rng);
        case.starts = (0..rng.usize(1..=4).div_ceil(3)).map(|_| case.random_place(rng)).collect();
        case.ends = (0..rng.usize(1..=4).div_ceil(3)).map(|_| case.random_place(rng)).collect();
        case.open_named_cells();
        case.cost = if rng.u8(..3) == 0 { Cost::Distance } else { Cost::Cells };
        case.cut_corners = rng.u8(..3) > 0;
        if moves.is_fan() {
            case.jump_cost = rng.choice([0.0, 1.0, 3.0, 0.25]).unwrap();
            case.power = if rng.bool() { JumpPower::Linear } else { JumpPower::Squared };
            let far = case.cost == Cost::Cells && case.cut_corners;
            case.reach = if far { rng.choice([0, 1, 1, 2, 3, 15, usize::MAX]).unwrap() } else { 1 };
        }
        case
    }

    pub fn add_walls(&mut self, share: f64, rng: &mut Rng) {
        self.walls.fill_with(|| rng.f64() < share);
        self.open_named_cells();
    }

    pub fn open_named_cells(&mut self) {
        for place in self.starts.iter().chain(&self.ends) {
            if let Some((row, col)) = self.named(place) {
                self.walls[row * self.cols + col] = false;
            }
        }
    }

    fn random_place(&self, rng: &mut Rng) -> Place {
        use Place::*;
        match rng.usize(..16) {
            i @ 0..9 => {
                [Top, Bottom, Left, Right, TopLeft, TopRight, BottomLeft, BottomRight, Any][i].clone()
            }
            9 => Place::mask(
                &self.walls.iter().map(|_| rng.u8(..4) == 0).collect::<Vec<_>>(),
                self.rows,
                self.cols,
            )
            .unwrap(),
            _ => (rng.usize(..self.rows), rng.usize(..self.cols)).into(),
        }
    }

    fn named(&self, place: &Place) -> Option<Cell> {
        match *place {
            Place::Cell(row, col) => Some((row as usize, col as usize)),
            Place::TopLeft => Some((0, 0)),
            Place::TopRight => Some((0, self.cols - 1)),
            Place::BottomLeft => Some((self.rows - 1, 0)),
            Place::BottomRight => Some((self.rows - 1, self.cols - 1)),
            _ => None,
        }
    }

    pub fn holds(&self, places: &[Place], (row, col): Cell) -> bool {
        places.iter().any(|place| match place {
            Place::Top => row == 0,
            Place::Bottom => row == self.rows - 1,
            Place::Left => col == 0,
            Place::Right => col == self.cols - 1,
            Place::Any => true,
            Place::Mask { cells, .. } => cells.contains(&(row, col)),
            _ => self.named(place) == Some((row, col)),
        })
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let cols = self.cols;
        (0..self.rows * cols).map(move |i| (i / cols, i % cols))
    }

    pub fn grid(&self) -> Grid<'_> {
        let grid = Grid::new(&self.values, self.rows, self.cols).unwrap();
        if self.walls.contains(&true) { grid.with_wall_mask(&self.walls).unwrap() } else { grid }
    }

    pub fn rules(&self) -> Rules {
        let rules = Rules::new(self.goal).with_moves(self.moves).with_cost(self.cost);
        let rules = rules.with_corner_cutting(self.cut_corners).with_reach(self.reach);
        let rules = self
            .starts
            .iter()
            .cloned()
            .fold(rules.with_jump_cost(self.jump_cost, self.power), Rules::with_start);
        self.ends.iter().cloned().fold(rules, Rules::with_end)
    }

    pub fn is_hard(&self) -> bool {
        Problem::new(self.grid(), &self.rules()).unwrap().plan().is_hard()
    }

    pub fn solve(&self) -> Result<Option<Solution>, Error> {
        Problem::new(self.grid(), &self.rules())?
            .solve_with(&bestpath::Options::new().with_time_limit(std::time::Duration::MAX))
    }

    pub fn total(&self) -> Option<f64> {
        self.solve()
            .unwrap_or_else(|error| panic!("{error}: {self:?}"))
            .map(|solution| solution.total().to_f64())
    }

    /// The steps out of a cell, with what each adds to the total.
    pub fn steps(&self, (row, col): Cell) -> Vec<(Cell, f64)> {
        let open = |r: usize, c: usize| r < self.rows && c < self.cols && !self.walls[r * self.cols + c];
        let vertical = self.moves.offsets().all(|(down, _)| down != 0);
        let mut steps = Vec::new();
        for (down, right) in self.moves.offsets() {
            let sideways = self.moves.is_fan() && down != 0 && right != 0;
            for width in 1..=if sideways { self.reach.min(self.rows + self.cols) as isize } else { 1 } {
                let (down, right) = if vertical { (down, right * width) } else { (down * width, right) };
                let (r, c) = (row.wrapping_add_signed(down), col.wrapping_add_signed(right));
                if !open(r, c) || !(self.cut_corners || (open(row, c) && open(r, col))) {
                    continue;
                }
                let (here, there) =
                    (self.values[row * self.cols + col] as f64, self.values[r * self.cols + c] as f64);
                let length = (down as f64).hypot(right as f64);
                let base = if self.cost == Cost::Cells { there } else { length * (here + there) / 2.0 };
                let width = if self.power == JumpPower::Linear { width } else { width * width };
                let jump = if sideways { self.jump_cost * width as f64 } else { 0.0 };
                steps.push(((r, c), if self.goal == Goal::Min { base + jump } else { base - jump }));
            }
        }
        steps
    }

    pub fn better(&self, a: Option<f64>, b: f64) -> Option<f64> {
        Some(a.map_or(b, |a| if self.goal == Goal::Max { a.max(b) } else { a.min(b) }))
    }

    pub fn start_total(&self, cell: Cell) -> Option<f64> {
        let index = cell.0 * self.cols + cell.1;
        let total = if self.cost == Cost::Cells { self.values[index] as f64 } else { 0.0 };
        (self.holds(&self.starts, cell) && !self.walls[index]).then_some(total)
    }

    /// The best total at every cell, by trying every path.
    pub fn brute_surface(&self) -> Vec<Option<f64>> {
        fn walk(
            case: &Case,
            steps: &[Vec<(Cell, f64)>],
            at: usize,
            total: f64,
            seen: u64,
            best: &mut [Option<f64>],
        ) {
            best[at] = case.better(best[at], total);
            for &((row, col), more) in &steps[at] {
                let next = row * case.cols + col;
                if seen >> next & 1 == 0 {
                    walk(case, steps, next, total + more, seen | 1 << next, best);
                }
            }
        }
        let steps: Vec<_> = self.cells().map(|cell| self.steps(cell)).collect();
        let mut best = vec![None; self.values.len()];
        for (at, cell) in self.cells().enumerate() {
            if let Some(total) = self.start_total(cell) {
                walk(self, &steps, at, total, 1 << at, &mut best);
            }
        }
        best
    }

    pub fn best_end(&self, surface: &[Option<f64>]) -> Option<f64> {
        let at_ends = self.cells().zip(surface).filter(|&(cell, _)| self.holds(&self.ends, cell));
        at_ends.filter_map(|(_, &total)| total).fold(None, |best, total| self.better(best, total))
    }

    pub fn brute(&self) -> Option<f64> {
        self.best_end(&self.brute_surface())
    }

    /// The same problem transposed (0), upside down (1) or mirrored (2).
    pub fn reflected(&self, how: u8) -> Self {
        let (rows, cols) = if how == 0 { (self.cols, self.rows) } else { (self.rows, self.cols) };
        let source = |i: usize| {
            let (row, col) = (i / cols, i % cols);
            [(col, row), (rows - 1 - row, col), (row, cols - 1 - col)][how as usize]
        };
        let index = |i: usize| source(i).0 * self.cols + source(i).1;
        let places = |places: &[Place]| {
            let flags: Vec<bool> = (0..rows * cols).map(|i| self.holds(places, source(i))).collect();
            vec![Place::mask(&flags, rows, cols).unwrap()]
        };
        let turn =
            |(down, right): (isize, isize)| [(right, down), (-down, right), (down, -right)][how as usize];
        Self {
            rows,
            cols,
            values: (0..rows * cols).map(|i| self.values[index(i)]).collect(),
            walls: (0..rows * cols).map(|i| self.walls[index(i)]).collect(),
            moves: self
                .moves
                .offsets()
                .map(|offset| Moves::toward(turn(offset)).unwrap())
                .reduce(|a, b| a | b)
                .unwrap(),
            starts: places(&self.starts),
            ends: places(&self.ends),
            ..*self
        }
    }
}

pub fn close(a: Option<f64>, b: Option<f64>) -> bool {
    match (a, b) {
        (Some(a), Some(b)) => (a - b).abs() <= 1e-7 + 1e-12 * a.abs(),
        _ => a == b,
    }
}

pub fn total_of(grid: Grid, rules: &Rules) -> Result<Option<Number>, Error> {
    Ok(Problem::new(grid, rules)?.solve()?.map(|solution| solution.total()))
}
