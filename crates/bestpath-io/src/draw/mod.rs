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

mod annotations;
mod axes;
mod beside;
mod fonts;
mod heatmap;
mod layout;
pub mod map;
mod marks;
mod page;
mod profile;
mod raster;
mod route;
mod scene;
mod svg;
mod terminal;

pub use annotations::Annotation;
pub use beside::render_beside;
use bestpath::{Cell, Grid, Offset, Path, Wrap};
use bestpath_base::memory;
pub use marks::RouteMarks;
pub use profile::ProfilePicture;
pub use terminal::Screen;

use crate::Error;

/// More sources than this would hide the grid, so none of them gets a marker.
const MOST_MARKERS: usize = 100;

/// What to draw.
#[derive(Clone, Copy, Debug)]
pub struct Picture<'a> {
    grid: Grid<'a>,
    route: DrawnPath<'a>,
    caption: &'a str,
    wrap: Wrap,
    /// The green and the blue of a photograph, whose red is the grid.
    photo: Option<[Grid<'a>; 2]>,
    /// The sources, if the grid holds the totals of a field.
    sources: Option<&'a [Cell]>,
    /// Only a path with state has these.
    annotations: Option<&'a [(Cell, Annotation)]>,
    marks: RouteMarks<'a>,
    chessboard: bool,
    /// What a terminal shows in place of the values.
    characters: Option<&'a [u8]>,
}

#[derive(Clone, Copy, Debug)]
enum DrawnPath<'a> {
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

    fn render(self, scene: &scene::Scene) -> Result<Vec<u8>, Error> {
        // Small pictures are doubled, to be sharp on dense screens.
        self.render_zoomed(scene, if scene.size.0.max(scene.size.1) <= 900 { 2 } else { 1 })
    }

    /// A PNG gets `zoom` pixels along each pixel of the scene.
    fn render_zoomed(self, scene: &scene::Scene, zoom: u32) -> Result<Vec<u8>, Error> {
        Ok(if self == Self::Svg { svg::render(scene) } else { raster::render(scene, zoom) }?)
    }
}

impl<'a> Picture<'a> {
    /// The grid alone. Its walls and infinities are drawn as walls.
    pub fn new(grid: Grid<'a>) -> Self {
        Self {
            grid,
            route: DrawnPath::Listed(&[]),
            caption: "",
            wrap: Wrap::None,
            photo: None,
            sources: None,
            annotations: None,
            marks: RouteMarks::default(),
            chessboard: false,
            characters: None,
        }
    }

    /// A colour photograph in place of a grid: red, green and blue for each cell, row after row.
    pub fn of_photo(samples: &'a [u8], shape: (usize, usize)) -> Result<Self, Error> {
        let [red, green, blue] =
            [0, 1, 2].map(|first| Grid::strided(samples, shape, first, (3 * shape.1 as isize, 3)));
        Ok(Self { photo: Some([green?, blue?]), ..Self::new(red?) })
    }

    /// Draws a step that wraps round the grid as leaving one side and entering the other.
    #[must_use]
    pub fn with_wrap(self, wrap: Wrap) -> Self {
        Self { wrap, ..self }
    }

    /// Says that the grid holds the totals of a field with these sources.
    #[must_use]
    pub fn with_sources(self, sources: &'a [Cell]) -> Self {
        Self { sources: Some(sources), ..self }
    }

    /// If the path has state, marks these cells, and those that the path visits again.
    #[must_use]
    pub fn with_annotations(self, annotations: Option<&'a [(Cell, Annotation)]>) -> Self {
        Self { annotations, ..self }
    }

    /// Adds a clearance, alternatives and straight lines.
    #[must_use]
    pub fn with_marks(self, marks: RouteMarks<'a>) -> Self {
        Self { marks, ..self }
    }

    /// Colours the cells as a chessboard whose first cell is black, if they are large enough to be seen.
    #[must_use]
    pub fn with_chessboard(self) -> Self {
        let (rows, cols) = self.grid.shape();
        Self { chessboard: rows.max(cols) <= layout::MOST_SQUARES, ..self }
    }

    /// Shows these ASCII characters, row after row, in place of the values. It changes only the text for a terminal.
    #[must_use]
    pub fn with_characters(self, characters: Option<&'a [u8]>) -> Self {
        Self { characters, ..self }
    }

    /// Adds a solution's path.
    #[must_use]
    pub fn with_path(self, path: &'a Path) -> Self {
        Self { route: DrawnPath::Solved(path), ..self }
    }

    /// Adds any list of cells, valid or not. It is drawn as far as its first step off the grid. Pass a
    /// negative index as `index as usize`.
    #[must_use]
    pub fn with_cells(self, cells: &'a [Cell]) -> Self {
        Self { route: DrawnPath::Listed(cells), ..self }
    }

    /// Adds a line of text above the grid.
    #[must_use]
    pub fn with_caption(self, caption: &'a str) -> Self {
        Self { caption, ..self }
    }

    /// The content of a picture file.
    pub fn render(&self, format: ImageFormat) -> Result<Vec<u8>, Error> {
        memory::check(layout::memory_for(&self.grid))?;
        format.render(&layout::compose(self))
    }

    /// Lines for a terminal: values with arrows between them, or an overview where those do not fit.
    pub fn to_text(&self, screen: Screen) -> String {
        terminal::render(self, screen)
    }

    /// The path as signed positions. It ends at its first cell off the grid, which is moved to just outside the edge.
    fn positions(&self) -> impl Iterator<Item = (isize, isize)> + use<'a> {
        let cells: Box<dyn Iterator<Item = Cell>> = match self.route {
            DrawnPath::Solved(path) => Box::new(path.cells()),
            DrawnPath::Listed(cells) => Box::new(cells.iter().copied()),
        };
        let (rows, cols) = self.grid.shape();
        cells.scan(true, move |on_grid, (row, col)| {
            std::mem::replace(on_grid, row < rows && col < cols)
                .then(|| ((row as isize).clamp(-1, rows as isize), (col as isize).clamp(-1, cols as isize)))
        })
    }

    /// The step between two positions. It differs from their difference where the path wraps round the grid.
    fn step(&self, from: (isize, isize), to: (isize, isize)) -> Offset {
        self.wrap.between(
            self.grid.shape(),
            (from.0 as usize, from.1 as usize),
            (to.0 as usize, to.1 as usize),
        )
    }

    /// If a step wraps round the grid, the positions off the grid where it leaves and where it comes back.
    fn wrap_ends(&self, from: (isize, isize), to: (isize, isize)) -> Option<[(isize, isize); 2]> {
        let (down, right) = self.step(from, to);
        Some([(from.0 + down, from.1 + right), (to.0 - down, to.1 - right)])
            .filter(|[beyond, _]| *beyond != to)
    }
}

/// Replaces the control characters in a user's text, which are unsafe in XML and in a terminal.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}
