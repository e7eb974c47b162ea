//! A grid and a path as a picture: SVG, PNG, or text for a terminal.
//!
//! ```
//! use bestpath_io::draw::{ImageFormat, Picture};
//!
//! let grid = bestpath::Grid::new(&[3, 1, 4, 1], 2, 2)?;
//! let picture = Picture::new(grid).with_cells(&[(0, 0), (0, 1), (1, 1)]).with_caption("total 5");
//! assert!(picture.render(ImageFormat::Svg)?.starts_with(b"<svg"));
//! # Ok::<(), bestpath_io::Error>(())
//! ```

mod beside;
mod heat;
mod layout;
mod raster;
mod route;
mod scene;
mod svg;
mod terminal;

use bestpath::internal::memory;
use bestpath::{Cell, Grid, Path};

use crate::Error;
use crate::write::OutputFile;

pub use beside::render_beside;
pub use terminal::Screen;

/// What to draw.
#[derive(Clone, Copy, Debug)]
pub struct Picture<'a> {
    grid: Grid<'a>,
    route: Route<'a>,
    caption: &'a str,
}

#[derive(Clone, Copy, Debug)]
enum Route<'a> {
    Solved(&'a Path),
    Listed(&'a [Cell]),
}

/// The kinds of picture file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageFormat {
    Svg,
    Png,
}

impl ImageFormat {
    /// The format that a file's name asks for. A device, such as `/dev/stdout`, gets SVG.
    pub fn of(file: &std::path::Path) -> Result<Self, Error> {
        crate::write::by_extension(file, &[("svg", Self::Svg), ("png", Self::Png)])
    }
}

impl<'a> Picture<'a> {
    /// The grid alone. Its walls and infinities are drawn as walls.
    pub fn new(grid: Grid<'a>) -> Self {
        Self { grid, route: Route::Listed(&[]), caption: "" }
    }

    /// Adds a solution's path.
    #[must_use]
    pub fn with_path(self, path: &'a Path) -> Self {
        Self { route: Route::Solved(path), ..self }
    }

    /// Adds any list of cells, valid or not. It is drawn as far as its first step off the grid; a
    /// negative index is given wrapped around.
    #[must_use]
    pub fn with_cells(self, cells: &'a [Cell]) -> Self {
        Self { route: Route::Listed(cells), ..self }
    }

    /// Adds a line of text above the grid.
    #[must_use]
    pub fn with_caption(self, caption: &'a str) -> Self {
        Self { caption, ..self }
    }

    /// The content of a picture file.
    pub fn render(&self, format: ImageFormat) -> Result<Vec<u8>, Error> {
        memory::check(layout::memory_for(&self.grid))?;
        let scene = layout::compose(self);
        Ok(match format {
            ImageFormat::Svg => svg::render(&scene)?,
            ImageFormat::Png => raster::render(&scene)?,
        })
    }

    /// Writes a picture file in the format that its name asks for.
    pub fn save(&self, file: &std::path::Path) -> Result<(), Error> {
        let format = ImageFormat::of(file)?;
        let output = OutputFile::create(file, &[])?;
        let content = self.render(format)?;
        output.commit(|out| out.write_all(&content))
    }

    /// Lines for a terminal: values with arrows between them, or an overview where those do not fit.
    pub fn to_text(&self, screen: Screen) -> String {
        terminal::render(self, screen)
    }

    /// The path as signed positions. The first one off the grid is pulled to its rim, and is the last.
    fn walk(&self) -> impl Iterator<Item = (isize, isize)> + 'a {
        let cells: Box<dyn Iterator<Item = Cell>> = match self.route {
            Route::Solved(path) => Box::new(path.cells()),
            Route::Listed(cells) => Box::new(cells.iter().copied()),
        };
        let (rows, cols) = self.grid.shape();
        cells.scan(true, move |on_grid, (row, col)| {
            std::mem::replace(on_grid, row < rows && col < cols)
                .then(|| ((row as isize).clamp(-1, rows as isize), (col as isize).clamp(-1, cols as isize)))
        })
    }

    /// The caption without control characters, which neither XML nor a terminal can be given.
    fn clean_caption(&self) -> String {
        self.caption.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
    }
}
