//! Random paths and mazes, found by depth-first search.

use bestpath::{Offsets, Place};

use crate::random::Random;
use crate::spec::{Size, Spec, contains};

const UNREACHED: usize = usize::MAX;

/// The ground that a corridor is laid on. A cell is an index in row-major order.
pub struct CorridorGrid<'a> {
    pub spec: &'a Spec,
    pub size: Size,
    pub starts: Vec<Place>,
    pub ends: Vec<Place>,
}

impl CorridorGrid<'_> {
    fn is_in(&self, places: &[Place], index: usize) -> bool {
        places.iter().any(|place| contains(place, (index / self.size.1, index % self.size.1), self.size))
    }

    /// Whether a cell exists, and is not promised to be a wall.
    fn is_usable(&self, index: usize) -> bool {
        let (spec, cell) = (self.spec, (index / self.size.1, index % self.size.1));
        let is_wall =
            spec.guarantees.fixed_code(cell, self.size).is_some_and(|code| Some(code) == spec.cells.wall);
        !is_wall && !spec.format.lacks(cell)
    }

    fn usable_starts(&self) -> impl Iterator<Item = usize> {
        (0..self.size.0 * self.size.1)
            .filter(|&index| self.is_in(&self.starts, index) && self.is_usable(index))
    }

    fn neighbours<'a>(&'a self, index: usize, moves: &'a Offsets) -> impl Iterator<Item = usize> + 'a {
        let ((rows, cols), wrap) = (self.size, self.spec.rules[0].wrap());
        let cells = moves
            .as_slice()
            .iter()
            .map(move |&step| wrap.step(self.size, (index / cols, index % cols), step));
        cells
            .filter(move |&(row, col)| row < rows && col < cols)
            .map(move |(row, col)| row * cols + col)
            .filter(|&next| self.is_usable(next))
    }

    /// A winding path from a start to an end that has no shortcut. It is empty if there is no path.
    pub fn corridor(&self, seed: u64) -> Vec<usize> {
        let (moves, mut random) = (self.spec.rules[0].offsets(), Random::new(seed.rotate_left(16)));
        let (mut predecessors, mut stack) =
            (vec![UNREACHED; self.size.0 * self.size.1], self.usable_starts().collect::<Vec<_>>());
        stack.iter().for_each(|&start| predecessors[start] = start);
        // A cell's predecessor is the first cell that could step to it, so the path has no shortcut.
        let mut first_new = 0;
        loop {
            // This shuffles the cells that were just pushed.
            for last in (first_new + 1..stack.len()).rev() {
                stack.swap(last, first_new + random.below(last + 1 - first_new));
            }
            let Some(index) = stack.pop() else { return Vec::new() };
            if self.is_in(&self.ends, index) {
                return path_to(index, &predecessors);
            }
            first_new = stack.len();
            for next in self.neighbours(index, &moves) {
                if predecessors[next] == UNREACHED {
                    predecessors[next] = index;
                    stack.push(next);
                }
            }
        }
    }

    /// A path from a start to an end through most of the cells. By Warnsdorff's rule, it steps to the neighbour that
    /// has the fewest ways on.
    pub fn long_corridor(&self, seed: u64) -> Vec<usize> {
        let (moves, mut random) = (self.spec.rules[0].offsets(), Random::new(seed.rotate_left(16)));
        let Some(start) = self.usable_starts().next() else { return Vec::new() };
        let (mut predecessors, mut stack) = (vec![UNREACHED; self.size.0 * self.size.1], vec![start]);
        predecessors[start] = start;
        let ends_anywhere = self.ends.contains(&Place::Any);
        // The deepest cell from which a step leads to an end: its depth, itself and that end.
        let mut deepest = None;
        while let Some(&index) = stack.last() {
            let is_new = |next: &usize| predecessors[*next] == UNREACHED;
            if let Some(end) =
                self.neighbours(index, &moves).filter(is_new).find(|&next| self.is_in(&self.ends, next))
            {
                deepest = deepest.max(Some((stack.len(), index, end)));
            }
            let choices = self
                .neighbours(index, &moves)
                .filter(is_new)
                .filter(|&next| ends_anywhere || !self.is_in(&self.ends, next));
            match choices
                .min_by_key(|&next| (self.neighbours(next, &moves).filter(is_new).count(), random.next()))
            {
                Some(next) => {
                    predecessors[next] = index;
                    stack.push(next);
                }
                None => drop(stack.pop()),
            }
        }
        deepest.map_or(Vec::new(), |(_, last, end)| {
            path_to(last, &predecessors).into_iter().chain([end]).collect()
        })
    }
}

fn path_to(last: usize, predecessors: &[usize]) -> Vec<usize> {
    let earlier = |&index: &usize| Some(predecessors[index]).filter(|&before| before != index);
    let mut path: Vec<_> = std::iter::successors(Some(last), earlier).collect();
    path.reverse();
    path
}

/// The passages of a maze: a random tree, with a few more cells opened to make loops.
pub fn maze((rows, cols): Size, seed: u64) -> Vec<bool> {
    let (mut random, mut is_open, mut stack) =
        (Random::new(seed.rotate_left(16)), vec![false; rows * cols], vec![(0usize, 0usize)]);
    is_open[0] = true;
    while let Some(&(row, col)) = stack.last() {
        let rooms = [(row.wrapping_sub(2), col), (row + 2, col), (row, col.wrapping_sub(2)), (row, col + 2)];
        let closed =
            rooms.into_iter().filter(|&(row, col)| row < rows && col < cols && !is_open[row * cols + col]);
        let Some(next) = closed.min_by_key(|_| random.next()) else {
            stack.pop();
            continue;
        };
        is_open[next.0 * cols + next.1] = true;
        is_open[(row + next.0) / 2 * cols + (col + next.1) / 2] = true;
        stack.push(next);
    }
    for (index, is_open) in is_open.iter_mut().enumerate() {
        // With an even side, the last line has no rooms, so much of it is opened.
        let is_spare = index / cols + 1 == rows && rows % 2 == 0 || index % cols + 1 == cols && cols % 2 == 0;
        *is_open |= random.below(20) < if is_spare { 14 } else { 1 };
    }
    is_open
}
