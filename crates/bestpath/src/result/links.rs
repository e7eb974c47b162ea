//! How the best path came to each cell.

use crate::model::error::Error;
use crate::model::grid::Cell;
use crate::model::offsets::Offset;
use crate::model::wrap::Wrap;
use crate::result::path::Path;
use crate::sys::memory;

/// The code of a state that no path reaches.
pub(crate) const UNREACHED: u16 = 0;
/// The code of a state where its best path begins.
pub(crate) const SOURCE: u16 = 1;
/// The code of the first of a heading's `arcs`. The others follow.
pub(crate) const FIRST_ARC: u16 = 2;

/// A forest of best paths. A *state* is a cell with a heading, which holds all that the next step
/// needs to know of the last. The states are numbered cell by cell, and most problems have one heading.
#[derive(Clone, Debug, Default)]
pub struct Links {
    /// The grid's shape.
    pub shape: (usize, usize),
    /// The sides that touch.
    pub wrap: Wrap,
    /// For each heading, the ways into it: the step, and the heading before that.
    pub arcs: Vec<Vec<(Offset, usize)>>,
    /// One for each state.
    pub codes: Vec<u16>,
}

impl Links {
    fn cell(&self, state: usize) -> Cell {
        let index = state / self.arcs.len();
        (index / self.shape.1, index % self.shape.1)
    }

    /// The step into a state and the state before it, unless its path begins there.
    #[inline]
    fn before(&self, state: usize, cell: Cell) -> Option<(Offset, usize, Cell)> {
        let headings = self.arcs.len();
        let arcs = if headings == 1 { &self.arcs[0] } else { &self.arcs[state % headings] };
        let (step, heading) = arcs[usize::from(self.codes[state].checked_sub(FIRST_ARC)?)];
        let (row, col) = self.wrap.step(self.shape, cell, (-step.0, -step.1));
        Some((step, (row * self.shape.1 + col) * headings + heading, (row, col)))
    }

    /// The step into a state, unless its path begins there or none leads there.
    pub(crate) fn step(&self, state: usize) -> Option<Offset> {
        self.before(state, self.cell(state)).map(|(step, ..)| step)
    }

    /// The best path to a state, from there back to its source.
    pub(crate) fn walk_back(&self, mut state: usize) -> Result<Path, Error> {
        let mut path = Path::wrapping(self.cell(state), self.wrap, self.shape);
        while let Some(((down, right), before, _)) = self.before(state, path.end()) {
            path.go((-down, -right), 1)?;
            state = before;
        }
        Ok(path)
    }

    /// Gives each reached state the label of its source. Those are set already, and the rest are -1.
    pub(crate) fn spread(&self, labels: &mut [isize]) -> Result<(), Error> {
        let mut chain = Vec::new();
        for first in 0..labels.len() {
            if labels[first] >= 0 || self.codes[first] == UNREACHED {
                continue;
            }
            let (mut state, mut cell) = (first, self.cell(first));
            while labels[state] < 0
                && let Some((_, before, there)) = self.before(state, cell)
            {
                memory::push(&mut chain, state)?;
                (state, cell) = (before, there);
            }
            chain.drain(..).for_each(|passed| labels[passed] = labels[state]);
        }
        Ok(())
    }
}
