//! The state of every cell in a search, with a border of walls so that no step needs a range check.

use crate::model::error::Error;
use crate::result::path::Path;
use crate::sys::memory;
use crate::sys::simd::{Isa, vectorized};
use crate::task::Task;
use crate::task::load::{Lane, Loader};
use crate::task::padding::Padding;

/// Not a wall.
pub(super) const OPEN: u16 = 1;
/// Its total is not final yet.
pub(super) const FRESH: u16 = 2;
pub(super) const END: u16 = 4;
pub(super) const START: u16 = 8;
/// Above the flags is the move that reached the cell. Before that, a 16-bit word has its cost there.
pub(super) const PAYLOAD: u16 = 4;
pub(super) const FLAGS: u16 = (1 << PAYLOAD) - 1;

/// A cell's state: a byte, or two where its cost is kept there too.
pub(super) trait Word: bytemuck::Pod + Into<u16> {
    fn narrow(word: u16) -> Self;
}

impl Word for u8 {
    #[inline(always)]
    fn narrow(word: u16) -> Self {
        word as u8
    }
}

impl Word for u16 {
    #[inline(always)]
    fn narrow(word: u16) -> Self {
        word
    }
}

/// The moves as offsets. The unused ones stay in place, which never reaches a cell anew.
#[derive(Clone, Copy)]
pub(super) struct Steps<const N: usize> {
    pub on_board: [isize; N],
    pub on_grid: [isize; N],
    /// The two cells beside each step. For a straight step they are its own two cells.
    beside: [[isize; 2]; N],
    cut_corners: bool,
}

impl<const N: usize> Steps<N> {
    /// One bit for each move that cuts no corner from `index`, or all of them if corners may be cut.
    #[inline(always)]
    pub fn allowed<W: Word>(&self, words: &[W], index: usize) -> u32 {
        if self.cut_corners {
            return u32::MAX;
        }
        let open = |offset| u32::from(words[index.wrapping_add_signed(offset)].into() & OPEN);
        (0..N).map(|i| (open(self.beside[i][0]) & open(self.beside[i][1])) << i).sum()
    }
}

pub(super) struct Board<'a, W> {
    pub task: &'a Task<'a>,
    pub padding: Padding,
    pub words: Vec<W>,
}

impl<'a, W: Word> Board<'a, W> {
    pub fn new(task: &'a Task<'a>) -> Result<Self, Error> {
        let padding = Padding::new(task.grid.shape(), u32::MAX)?;
        let mut board = Self { task, padding, words: memory::zeroed(padding.len())? };
        // Only grids of small integers use the cost, so a large one may wrap.
        match (task.grid.is_integer(), size_of::<W>()) {
            (true, 2) => board.fill::<i32>(|gain| gain.wrapping_neg() as u16)?,
            _ => board.fill::<f64>(|_| 0)?,
        }
        for cell in task.ends.cells() {
            board.set(board.padding.index(cell), |word| if word == 0 { 0 } else { word | END });
        }
        Ok(board)
    }

    fn fill<T: Lane>(&mut self, cost: impl Fn(T) -> u16) -> Result<(), Error> {
        let (grid, isa) = (self.task.grid, Isa::current());
        Loader::new(grid, self.task.rules.minimises(), isa).each_block::<T>(|first, gains, _| {
            for (row, gains) in (first..).zip(gains.chunks_exact(grid.cols)) {
                let start = self.padding.index((row, 0));
                vectorized!(isa, _ => for (word, &gain) in self.words[start..].iter_mut().zip(gains) {
                    *word = W::narrow(if gain.is_real() { cost(gain) << PAYLOAD | OPEN | FRESH } else { 0 });
                });
            }
            Ok(())
        })
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> u16 {
        self.words[index].into()
    }

    #[inline(always)]
    pub fn set(&mut self, index: usize, change: impl Fn(u16) -> u16) {
        self.words[index] = W::narrow(change(self.get(index)));
    }

    /// Marks the open starts, and visits each of them once.
    pub fn each_start(
        &mut self,
        mut visit: impl FnMut(&mut Self, usize) -> Result<(), Error>,
    ) -> Result<(), Error> {
        for cell in self.task.starts.cells() {
            let index = self.padding.index(cell);
            if self.get(index) & (OPEN | START) == OPEN {
                self.set(index, |word| word | START);
                visit(self, index)?;
            }
        }
        Ok(())
    }

    /// The task's moves, of which there are at most `N`.
    pub fn steps<const N: usize>(&self) -> Steps<N> {
        let mut offsets = self.task.rules.moves.offsets();
        let offsets: [_; N] = std::array::from_fn(|_| offsets.next().unwrap_or((0, 0)));
        let (padding, layout) = (self.padding, self.task.grid.layout);
        Steps {
            on_board: offsets.map(|step| padding.offset(step)),
            on_grid: offsets.map(|(down, right)| down * layout.row_stride + right * layout.col_stride),
            beside: offsets.map(|(down, right)| [padding.offset((down, 0)), right]),
            cut_corners: self.task.rules.cut_corners,
        }
    }

    /// The path that the search took to `index`.
    pub fn path_to(&self, mut index: usize) -> Result<Path, Error> {
        let offsets: Vec<_> = self.task.rules.moves.offsets().collect();
        let mut path = Path::new(self.padding.cell(index));
        while self.get(index) & START == 0 {
            let (down, right) = offsets[usize::from(self.get(index) >> PAYLOAD)];
            path.go((-down, -right), 1)?;
            index = self.padding.index(path.end());
        }
        Ok(path.reversed())
    }
}
