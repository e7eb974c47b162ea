//! How the best path came to each cell.

use bestpath_base::memory;

use crate::model::error::Error;
use crate::model::grid::Cell;
use crate::model::offsets::Offset;
use crate::model::wrap::Wrap;
use crate::result::path::Path;

/// The code of a state that no path reaches.
pub(crate) const UNREACHED: u16 = 0;
/// The code of a state where its best path begins.
pub(crate) const SOURCE: u16 = 1;
/// The code of the first edge into a heading. The other edges follow in order.
pub(crate) const FIRST_EDGE: u16 = 2;

/// For each [state](crate::graph::stencil), the edge by which its best path enters it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Predecessors {
    pub shape: (usize, usize),
    pub wrap: Wrap,
    /// For each heading, the edges into it: the step, and the heading before that step.
    pub edges: Vec<Vec<(Offset, usize)>>,
    /// A code for each state.
    pub codes: Vec<u16>,
}

impl Predecessors {
    fn cell(&self, state: usize) -> Cell {
        let index = state / self.edges.len();
        (index / self.shape.1, index % self.shape.1)
    }

    /// The step into a state in `cell`, with the state and the cell before that step. A source has none.
    #[inline]
    fn before(&self, state: usize, cell: Cell) -> Option<(Offset, usize, Cell)> {
        let headings = self.edges.len();
        let edges = if headings == 1 { &self.edges[0] } else { &self.edges[state % headings] };
        let (step, heading) = edges[usize::from(self.codes[state].checked_sub(FIRST_EDGE)?)];
        let (row, col) = self.wrap.step(self.shape, cell, (-step.0, -step.1));
        Some((step, (row * self.shape.1 + col) * headings + heading, (row, col)))
    }

    /// The step into a state in `cell`, unless its path begins there or no path leads there.
    #[inline]
    pub(crate) fn step_into(&self, state: usize, cell: Cell) -> Option<Offset> {
        self.before(state, cell).map(|(step, ..)| step)
    }

    /// The best path to a state, from there back to its source.
    pub(crate) fn walk_back(&self, mut state: usize) -> Result<Path, Error> {
        let mut path = Path::wrapping(self.cell(state), self.wrap, self.shape);
        while let Some(((down, right), before, _)) = self.before(state, path.end()) {
            path.go((-down, -right), 1)?;
            state = before;
            self.check_length(path.cell_count())?;
        }
        Ok(path)
    }

    /// A path with more cells than there are states goes round in a circle, which only a damaged table allows.
    #[inline]
    fn check_length(&self, cells: usize) -> Result<(), Error> {
        if cells > self.codes.len() {
            return Err(Error::Shape("the stored field is damaged: a path goes round in a circle".into()));
        }
        Ok(())
    }

    /// Whether every code names an edge that comes from a state on the grid, as a stored table must.
    pub(crate) fn is_consistent(&self) -> bool {
        let ((rows, cols), headings) = (self.shape, self.edges.len());
        let is_valid = |(state, code): (usize, &u16)| {
            let Some(edge) = code.checked_sub(FIRST_EDGE) else { return true };
            self.edges[state % headings].get(usize::from(edge)).is_some_and(|&((down, right), heading)| {
                let (row, col) =
                    self.wrap.step(self.shape, self.cell(state), (down.wrapping_neg(), right.wrapping_neg()));
                heading < headings && row < rows && col < cols
            })
        };
        !self.codes.is_empty()
            && rows.checked_mul(cols).and_then(|cells| cells.checked_mul(headings)) == Some(self.codes.len())
            && self.codes.iter().enumerate().all(is_valid)
    }

    /// Gives each reached state the label of its source. The sources have their labels already, and all
    /// other labels are -1.
    pub(crate) fn label_by_source(&self, labels: &mut [isize]) -> Result<(), Error> {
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
                self.check_length(chain.len())?;
                (state, cell) = (before, there);
            }
            chain.drain(..).for_each(|passed| labels[passed] = labels[state]);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_table_that_goes_round_in_a_circle_is_an_error() {
        let (edges, codes) = (vec![vec![((0, 1), 0), ((0, -1), 0)]], vec![FIRST_EDGE + 1, FIRST_EDGE]);
        let table = Predecessors { shape: (1, 2), wrap: Wrap::None, edges, codes };
        assert!(table.walk_back(0).is_err() && table.label_by_source(&mut [-1; 2]).is_err());
    }
}
