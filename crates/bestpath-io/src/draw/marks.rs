//! What a picture shows beside its path: the clearance, the alternatives and the straight lines.

use bestpath::{Cell, Grid};

use super::Picture;
use super::annotations::Annotation;
use super::heatmap::{self, Rgb};
use super::layout::Viewport;
use super::route::{badge, trace};
use super::scene::{INK, Pixels, Shape, WHITE};

pub(super) const CLEARANCE: Rgb = [244, 170, 160];
/// The legend's name, the letter in a terminal and the colour of each later route. The last entry serves all the rest.
pub(super) const ALTERNATIVES: [(&str, char, Rgb); 5] = [
    ("route 2", 'B', [255, 150, 0]),
    ("route 3", 'C', [240, 70, 220]),
    ("route 4", 'D', [0, 170, 255]),
    ("route 5", 'F', [150, 90, 40]),
    ("later routes", 'G', [120, 120, 120]),
];
/// A text picture has fewer blocks than this along a side, so it needs no more samples of the clearance.
const SAMPLES: usize = 400;
/// More dots than this would hide a line.
const MOST_DOTS: usize = 100;

/// What the options for routes add to a picture.
#[derive(Clone, Copy, Debug, Default)]
pub struct RouteMarks<'a> {
    /// The grid in which the cells that a clearance closes are walls too.
    pub searched: Option<Grid<'a>>,
    /// The routes after the first.
    pub alternatives: &'a [Vec<Cell>],
    /// The vertices of each straight line.
    pub lines: &'a [Vec<Cell>],
}

impl Picture<'_> {
    fn is_clearance(&self, cell: Cell) -> bool {
        self.marks.searched.is_some_and(|searched| searched.is_wall(cell))
            && heatmap::open_value(&self.grid, cell).is_some()
    }

    /// The marks as cells, for a picture in text.
    pub(super) fn marked_cells(&self) -> Vec<(Cell, Annotation)> {
        let (rows, cols) = self.marks.searched.map_or((0, 0), |searched| searched.shape());
        let samples = |side: usize| (0..side).step_by(side / SAMPLES + 1);
        let cells = samples(rows).flat_map(|row| samples(cols).map(move |col| (row, col)));
        let mut all: Vec<_> =
            cells.filter(|&cell| self.is_clearance(cell)).map(|cell| (cell, Annotation::Clearance)).collect();
        for (index, route) in self.marks.alternatives.iter().enumerate() {
            all.extend(route.iter().map(|&cell| (cell, alternative(index))));
        }
        all.extend(self.marks.lines.iter().flatten().map(|&cell| (cell, Annotation::Vertex)));
        all.sort_unstable_by_key(|&(cell, annotation)| (annotation, cell));
        all.dedup();
        all
    }
}

fn alternative(index: usize) -> Annotation {
    Annotation::Alternative(index.min(ALTERNATIVES.len() - 1) as u8)
}

/// Paints the later routes, and returns their entries in the legend.
pub(super) fn paint_alternatives(
    picture: &Picture,
    view: &Viewport,
    shapes: &mut Vec<Shape>,
) -> Vec<Annotation> {
    let mut kinds = Vec::new();
    for (index, route) in picture.marks.alternatives.iter().enumerate() {
        let colour = ALTERNATIVES[index.min(ALTERNATIVES.len() - 1)].2;
        stroke(&picture.with_cells(route), view, [(4.5, WHITE), (2.5, colour)], shapes);
        kinds.push(alternative(index));
    }
    kinds.dedup();
    kinds
}

/// Tints the cells that a clearance closes, and says whether there are any.
pub(super) fn paint_clearance(picture: &Picture, view: &Viewport, shapes: &mut Vec<Shape>) -> bool {
    let ((rows, cols), block, last) = (view.heatmap.shape, view.heatmap.block, picture.grid.shape());
    let middle = |i: usize| {
        (
            (i / cols * block.0 + block.0 / 2).min(last.0 - 1),
            (i % cols * block.1 + block.1 / 2).min(last.1 - 1),
        )
    };
    let blocks = 0..if picture.marks.searched.is_some() { rows * cols } else { 0 };
    let samples: Vec<u8> = blocks.map(|i| picture.is_clearance(middle(i)).into()).collect();
    let is_seen = samples.contains(&1);
    if is_seen {
        // The values of a small grid must show through.
        let opacity = if view.labels.is_some() { 170 } else { 230 };
        shapes.push(view.image(Pixels {
            width: cols,
            samples,
            palette: vec![(CLEARANCE, 0), (CLEARANCE, opacity)],
        }));
    }
    is_seen
}

/// Paints the straight lines. They lie under the routes, whose colours would otherwise be hidden.
pub(super) fn paint_lines(picture: &Picture, view: &Viewport, shapes: &mut Vec<Shape>) {
    for line in picture.marks.lines {
        stroke(&picture.with_cells(line), view, [(4.0, WHITE), (2.0, INK)], shapes);
    }
}

/// Paints a dot at each vertex of the straight lines.
pub(super) fn paint_vertices(picture: &Picture, view: &Viewport, shapes: &mut Vec<Shape>) {
    for &(row, col) in picture.marks.lines.iter().filter(|line| line.len() <= MOST_DOTS).flatten() {
        badge(view.centre((row as isize, col as isize)), (4.0, 4.0), 2.0, WHITE, shapes);
    }
}

fn stroke(picture: &Picture, view: &Viewport, layers: [(f32, Rgb); 2], shapes: &mut Vec<Shape>) {
    let pieces = trace(picture, view);
    for (width, colour) in layers {
        shapes.extend(pieces.iter().map(|points| Shape::Line { points: points.clone(), width, colour }));
    }
}
