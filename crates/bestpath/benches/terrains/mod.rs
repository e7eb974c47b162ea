//! Grids for the benchmarks.
#![allow(dead_code, reason = "each benchmark uses its own part")]

use fastrand::Rng;

/// The value that stands for a wall.
pub const WALL: i32 = i32::MIN;

pub fn uniform(rng: &mut Rng, cells: usize, low: i32, high: i32) -> Vec<i32> {
    (0..cells).map(|_| rng.i32(low..=high)).collect()
}

/// Walls off a share of the cells, but not the corners where the path starts and ends.
pub fn with_walls(rng: &mut Rng, mut values: Vec<i32>, share: f64) -> Vec<i32> {
    let last = values.len() - 1;
    values[1..last].iter_mut().filter(|_| rng.f64() < share).for_each(|value| *value = WALL);
    values
}

/// A square maze of odd side with values 1..=999. With `openings` 0 there is one way between any two cells.
pub fn maze(rng: &mut Rng, side: usize, openings: f64) -> Vec<i32> {
    let mut values: Vec<i32> = vec![WALL; side * side];
    let mut stack = vec![(0usize, 0usize)];
    values[0] = 1;
    while let Some(&(row, col)) = stack.last() {
        let around = [(row.wrapping_sub(2), col), (row + 2, col), (row, col.wrapping_sub(2)), (row, col + 2)];
        let fresh: Vec<_> = around
            .into_iter()
            .filter(|&(r, c)| r < side && c < side && values[r * side + c] == WALL)
            .collect();
        if let Some((r, c)) = rng.choice(fresh) {
            values[r * side + c] = rng.i32(1..=999);
            values[(row + r) / 2 * side + (col + c) / 2] = rng.i32(1..=999);
            stack.push((r, c));
        } else {
            stack.pop();
        }
    }
    for value in values.iter_mut().skip(1).step_by(2).filter(|value| **value == WALL) {
        *value = if rng.f64() < openings { rng.i32(1..=999) } else { WALL };
    }
    values
}
