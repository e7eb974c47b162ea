//! A grid reduced to blocks, and the colours and labels of their values.

use bestpath::{Cell, Grid, Number};

pub type Rgb = [u8; 3];

/// The palette index of a wall. Values take the indexes below it.
pub const WALL: u8 = u8::MAX;

/// The mean of each block of a grid, on a colour scale.
pub struct Heatmap {
    /// How many blocks there are down and across.
    pub shape: (usize, usize),
    /// How many cells a block has down and across.
    pub block: (usize, usize),
    /// NaN where a block is mostly walls.
    means: Vec<f64>,
    pub scale: ColourScale,
}

impl Heatmap {
    /// Uses the smallest blocks that give at most `limit` of them down and across.
    pub fn new(grid: &Grid, limit: (usize, usize)) -> Self {
        let (rows, cols) = grid.shape();
        let block = (rows.div_ceil(limit.0.max(1)), cols.div_ceil(limit.1.max(1)));
        let shape = (rows.div_ceil(block.0), cols.div_ceil(block.1));
        let means: Vec<_> = (0..shape.0 * shape.1)
            .map(|i| block_mean(grid, (i / shape.1 * block.0, i % shape.1 * block.1), block))
            .collect();
        Self { shape, block, scale: ColourScale::fit(&means), means }
    }

    /// The palette index of each block, row after row.
    pub fn indexes(&self) -> Vec<u8> {
        self.means.iter().map(|&mean| self.scale.index(mean)).collect()
    }

    /// The red, green and blue of each block, given that this heatmap holds the red.
    pub fn colours(&self, green_and_blue: &[Grid; 2]) -> Vec<u8> {
        let colour = |(i, &red): (usize, &f64)| {
            let corner = (i / self.shape.1 * self.block.0, i % self.shape.1 * self.block.1);
            let [green, blue] = green_and_blue.map(|grid| block_mean(&grid, corner, self.block));
            [red, green, blue].map(|mean| mean.round() as u8)
        };
        self.means.iter().enumerate().flat_map(colour).collect()
    }

    /// The block nearest to a position, and whether the position is on the grid.
    pub fn locate(&self, grid: &Grid, (row, col): (isize, isize)) -> (Cell, bool) {
        let (rows, cols) = grid.shape();
        let cell = ((row.max(0) as usize).min(rows - 1), (col.max(0) as usize).min(cols - 1));
        ((cell.0 / self.block.0, cell.1 / self.block.1), cell == (row as usize, col as usize))
    }
}

/// A cell's value, unless it is drawn as a wall.
pub fn open_value(grid: &Grid, cell: Cell) -> Option<Number> {
    grid.get(cell).filter(|value| value.to_f64().is_finite() && !grid.is_wall(cell))
}

/// A large block is sampled, which bounds the time that any picture takes.
fn block_mean(grid: &Grid, corner: Cell, block: (usize, usize)) -> f64 {
    const SAMPLES: usize = 5;
    let along = |start: usize, len: usize, side: usize| {
        // An odd stride samples both colours of a chessboard pattern.
        (start..side.min(start + len)).step_by(len.div_ceil(SAMPLES) | 1)
    };
    let (rows, cols) = grid.shape();
    let (mut mean, mut open, mut all) = (0.0, 0, 0);
    for row in along(corner.0, block.0, rows) {
        for col in along(corner.1, block.1, cols) {
            all += 1;
            if let Some(value) = open_value(grid, (row, col)) {
                open += 1;
                // A running mean, as a sum could overflow.
                mean += value.to_f64() / f64::from(open) - mean / f64::from(open);
            }
        }
    }
    if open * 2 >= all { mean } else { f64::NAN }
}

/// Viridis, or blue through white to red about zero where values have both signs.
pub struct ColourScale {
    pub low: f64,
    pub high: f64,
    /// Whether outliers lie below `low`, and above `high`.
    pub clipped: (bool, bool),
}

impl ColourScale {
    pub fn fit(values: &[f64]) -> Self {
        let mut open: Vec<_> = values.iter().copied().filter(|value| !value.is_nan()).collect();
        let Some(last) = open.len().checked_sub(1) else {
            return Self { low: 0.0, high: 0.0, clipped: (false, false) };
        };
        let [least, low, high, most] = [0, last / 100, last - last / 100, last]
            .map(|n| *open.select_nth_unstable_by(n, f64::total_cmp).1);
        // A few far outliers would leave one colour for everything else.
        let far = |gap: f64| high > low && gap > 4.0 * (high - low);
        let clipped = (far(low - least), far(most - high));
        Self { low: if clipped.0 { low } else { least }, high: if clipped.1 { high } else { most }, clipped }
    }

    pub fn is_diverging(&self) -> bool {
        self.low < 0.0 && self.high > 0.0
    }

    /// Where a value lies from `low` (0) to `high` (1).
    pub fn share(&self, value: f64) -> f64 {
        let span = self.high / 2.0 - self.low / 2.0;
        if span > 0.0 { ((value / 2.0 - self.low / 2.0) / span).clamp(0.0, 1.0) } else { 0.5 }
    }

    pub fn index(&self, value: f64) -> u8 {
        if value.is_nan() { WALL } else { (self.share(value) * f64::from(WALL - 1)).round() as u8 }
    }

    /// The colour of each index.
    pub fn palette(&self) -> Vec<Rgb> {
        let colour = |index: u8| {
            let share = f64::from(index) / f64::from(WALL - 1);
            if self.is_diverging() {
                let value = self.low * (1.0 - share) + self.high * share;
                colorous::RED_BLUE.eval_continuous(0.5 - 0.42 * (value / self.high.max(-self.low)))
            } else {
                colorous::VIRIDIS.eval_continuous(share)
            }
        };
        // Each wall colour is one that its scale never comes near.
        let wall = if self.is_diverging() { [72, 76, 84] } else { [205, 208, 214] };
        (0..WALL).map(|index| colour(index).into_array()).chain([wall]).collect()
    }
}

/// Whether black reads better than white on this colour.
pub fn is_light([red, green, blue]: Rgb) -> bool {
    299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue) > 135_000
}

/// A value in a few characters: integers in full, the rest to about four digits.
pub fn label(value: Number) -> String {
    let Number::Float(x) = value else { return value.to_string() };
    if x != 0.0 && !(1e-3..1e7).contains(&x.abs()) {
        return format!("{x:.2e}").replace(".00e", "e");
    }
    let decimals = (3.0 - x.abs().log10().floor()).clamp(0.0, 4.0) as usize;
    let text = format!("{:.decimals$}", x + 0.0);
    if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.').to_owned() } else { text }
}

/// The label of every cell, row after row; `None` for a wall.
pub fn labels(grid: &Grid) -> Vec<Option<String>> {
    let (rows, cols) = grid.shape();
    (0..rows * cols).map(|i| open_value(grid, (i / cols, i % cols)).map(label)).collect()
}
