//! A rectangle cut out of the current path: where the path crosses its edge, and how those crossings
//! are joined outside it.
//!
//! The end is thought of as joined to the start, so the path is one cycle and its terminals are
//! crossings like any other.

use super::super::links::Links;
use super::super::terrain::{DOWN, RIGHT, Terrain};
use crate::Cell;

/// Where a window lies. Its own columns run along its short side.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    pub corner: Cell,
    pub rows: usize,
    pub cols: usize,
}

/// The path leaves the window from the cell `index`, by `side`: a direction, or [`TERMINAL`] plus a role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Port {
    pub index: usize,
    pub side: usize,
}

pub(super) const TERMINAL: usize = 4;

impl Window {
    /// The number of cells across it, and the directions across and along it.
    pub fn axes(&self) -> (usize, [usize; 2]) {
        if self.cols <= self.rows { (self.cols, [RIGHT, DOWN]) } else { (self.rows, [DOWN, RIGHT]) }
    }

    /// Its cells, across first.
    pub fn cells(&self, terrain: &Terrain) -> Vec<usize> {
        let (width, [across, along]) = self.axes();
        let line = |first, direction| {
            std::iter::successors(Some(first), move |&index| Some(terrain.step(index, direction)))
        };
        let starts = line(terrain.index(self.corner), along).take(self.rows * self.cols / width);
        starts.flat_map(|first| line(first, across).take(width)).collect()
    }

    #[inline]
    pub fn contains(&self, terrain: &Terrain, index: usize) -> bool {
        let offset = index.wrapping_sub(terrain.index(self.corner));
        offset < self.rows * terrain.width && (offset as u32 % terrain.width as u32) < self.cols as u32
    }

    pub fn ports(&self, terrain: &Terrain, links: &Links, cells: &[usize]) -> Vec<Port> {
        let mut ports = Vec::new();
        for &index in cells {
            let leaves =
                |&side: &usize| links.has(index, side) && !self.contains(terrain, terrain.step(index, side));
            let terminals = (0..2).filter(|&role| links.terminals[role] == index).map(|role| TERMINAL + role);
            ports.extend((0..4).filter(leaves).chain(terminals).map(|side| Port { index, side }));
        }
        ports
    }

    /// For each port, the one at which the path comes back in.
    ///
    /// All ports are followed in turns, and the last two are joined unseen. They are nearly always
    /// the two ends of the one long way round, so the work does not grow with the path.
    pub fn pair_outside(&self, terrain: &Terrain, links: &Links, ports: &[Port]) -> Vec<u8> {
        const UNPAIRED: u8 = u8::MAX;
        let mut mates = vec![UNPAIRED; ports.len()];
        let mut walkers = ports.to_vec();
        let mut left = ports.len();
        while left > 2 {
            for i in 0..ports.len() {
                if mates[i] == UNPAIRED
                    && let Some(entry) = self.follow(terrain, links, &mut walkers[i])
                    && let Some(j) = ports.iter().position(|&port| port == entry)
                {
                    (mates[i], mates[j], left) = (j as u8, i as u8, left - 2);
                }
            }
        }
        if let [i, j] = (0..ports.len()).filter(|&i| mates[i] == UNPAIRED).collect::<Vec<_>>()[..] {
            (mates[i], mates[j]) = (j as u8, i as u8);
        }
        mates
    }

    /// Moves a walker, which is about to leave a cell, some steps on. Returns the port if it comes back in.
    fn follow(&self, terrain: &Terrain, links: &Links, walker: &mut Port) -> Option<Port> {
        for _ in 0..64 {
            let Port { index, side } = *walker;
            let next = if side >= TERMINAL {
                links.terminals[(side - TERMINAL) ^ 1]
            } else {
                terrain.step(index, side)
            };
            if self.contains(terrain, next) {
                return Some(Port { index: next, side: side ^ 1 });
            }
            let terminal = || TERMINAL + usize::from(links.terminals[1] == next);
            *walker = Port { index: next, side: links.onward(next, side).unwrap_or_else(terminal) };
        }
        None
    }
}
