//! The last few rows of several planes, with margins that hold walls or the other side of the grid.

use bestpath_base::memory;

use crate::graph::vector::WIDTH;
use crate::input::load::Accumulator;
use crate::model::error::Error;
use crate::model::offsets::Offset;

pub(super) struct RowWindow {
    pub cells: Vec<f64>,
    pub shape: WindowLayout,
}

#[derive(Clone, Copy)]
pub(super) struct WindowLayout {
    pub cols: usize,
    margin: usize,
    pitch: usize,
    /// A power of two.
    depth: usize,
    /// Makes the rows start on a cache line.
    skip: usize,
}

impl WindowLayout {
    /// The index of the cell that lies at an offset from the first cell of a row. Rows above the grid are walls.
    #[inline(always)]
    pub fn place(self, plane: usize, row: usize, (down, right): Offset) -> usize {
        let line = plane * self.depth + (row.wrapping_add_signed(down) & (self.depth - 1));
        (self.skip + line * self.pitch + self.margin).wrapping_add_signed(right)
    }
}

impl RowWindow {
    pub fn new(planes: usize, cols: usize, span: (usize, usize)) -> Result<Self, Error> {
        let (margin, depth) = (span.1.next_multiple_of(8), (span.0 + 1).next_power_of_two());
        // An odd number of cache lines keeps the rows out of each other's sets.
        let pitch = (cols.next_multiple_of(WIDTH) + 2 * margin) | 8;
        let cells = memory::filled(8 + planes * depth * pitch, f64::NONE)?;
        let skip = cells.as_ptr().addr().wrapping_neg() % 64 / 8;
        Ok(Self { cells, shape: WindowLayout { cols, margin, pitch, depth, skip } })
    }

    #[inline(always)]
    pub fn row(&mut self, plane: usize, row: usize) -> &mut [f64] {
        &mut self.cells[self.shape.place(plane, row, (0, 0))..][..self.shape.cols]
    }

    /// Fills the `span` cells beside a row with walls or, if the grid `wraps`, with the cells of its other side.
    #[inline(always)]
    pub fn fill_margins(&mut self, plane: usize, row: usize, span: usize, wraps: bool) {
        let first = self.shape.place(plane, row, (0, 0));
        let end = first + self.shape.cols;
        if wraps {
            self.cells.copy_within(first..first + span, end);
            self.cells.copy_within(end - span..end, first - span);
        } else {
            self.cells[end..end + span].fill(f64::NONE);
        }
    }
}
