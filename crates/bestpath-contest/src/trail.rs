//! A random way from a start to an end, which wanders and has no shortcut.

use bestpath::{Cell, Place};

use crate::random::Random;
use crate::spec::{Size, Spec, cell_of};

/// Which cells lie on it, row after row. None does if no way exists.
pub fn trail(spec: &Spec, size @ (rows, cols): Size, seed: u64) -> Vec<bool> {
    const FREE: usize = usize::MAX;
    let (rules, mut random) = (&spec.rules[0], Random::new(seed.rotate_left(16)));
    let is_in = |places: &[Place], index: usize| {
        places.iter().any(|place| holds(place, (index / cols, index % cols), size))
    };
    let (mut parents, mut on_trail, moves) =
        (vec![FREE; rows * cols], vec![false; rows * cols], rules.offsets());
    let mut stack: Vec<_> = (0..rows * cols).filter(|&index| is_in(rules.starts(), index)).collect();
    stack.iter().for_each(|&start| parents[start] = start);
    // A cell belongs to the first that can step to it, so no step leads from the trail to a later part of it.
    let mut fresh = 0;
    loop {
        for last in (fresh + 1..stack.len()).rev() {
            stack.swap(last, fresh + random.below(last + 1 - fresh));
        }
        let Some(mut index) = stack.pop() else { return on_trail };
        if is_in(rules.ends(), index) {
            while !std::mem::replace(&mut on_trail[index], true) {
                index = parents[index];
            }
            return on_trail;
        }
        fresh = stack.len();
        for &step in moves.as_slice() {
            let (row, col) = rules.wrap().step(size, (index / cols, index % cols), step);
            if row < rows && col < cols && parents[row * cols + col] == FREE {
                parents[row * cols + col] = index;
                stack.push(row * cols + col);
            }
        }
    }
}

fn holds(place: &Place, cell @ (row, col): Cell, size: Size) -> bool {
    match place {
        Place::Top => row == 0,
        Place::Bottom => row + 1 == size.0,
        Place::Left => col == 0,
        Place::Right => col + 1 == size.1,
        _ => cell_of(place, size).is_none_or(|named| named == cell),
    }
}
