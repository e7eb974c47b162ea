//! Lays out a picture: the caption, the heat map with its axes, and the legend.

use bestpath::{Grid, Number};

use super::axes::Axes;
use super::heatmap::{self, ColourScale, Heatmap, Rgb, WALL};
use super::route::{self, Marker};
use super::scene::{CHAR_WIDTH, INK, Pixels, Point, Scene, Shape, WHITE};
use super::{Picture, printable};

/// The most pixels along a side of the heatmap.
const MOST_PIXELS: usize = 1200;
/// The most rows or columns that are drawn as tiles with their values.
const MOST_TILES: usize = 24;
/// The most rows or columns that are drawn as a chessboard.
pub const MOST_SQUARES: usize = MOST_PIXELS / 8;
const CHESSBOARD: [(&str, Rgb); 2] = [("black", [112, 122, 138]), ("white", [236, 238, 242])];
pub const MARGIN: f32 = 20.0;
pub const FONT_SIZE: f32 = 13.0;

/// Where the grid is on the page.
pub struct Viewport {
    pub heatmap: Heatmap,
    pub at: Point,
    /// The size of a block, in whole pixels.
    pub cell_size: Point,
    /// The text of each cell, on a grid that is small enough to show it.
    pub labels: Option<Vec<Option<String>>>,
}

/// The length of the longest label.
pub(super) fn longest_label(labels: &[Option<String>]) -> usize {
    labels.iter().flatten().map(String::len).max().unwrap_or(1)
}

impl Viewport {
    fn new(Picture { grid, photo, .. }: &Picture, top: f32) -> Self {
        let (rows, cols) = grid.shape();
        let long = rows.max(cols);
        let labels = (long <= MOST_TILES && photo.is_none())
            .then(|| heatmap::labels(grid))
            .filter(|labels| labels.iter().flatten().all(|label| label.len() <= 9));
        // Cells stay square, unless that would leave a sliver of a map.
        let block = long.div_ceil(MOST_PIXELS);
        let limit = |side: usize| side.div_ceil(block).max(MOST_PIXELS / 8);
        let heatmap = Heatmap::new(grid, (limit(rows), limit(cols)));
        let square = match &labels {
            Some(labels) => {
                let longest = longest_label(labels);
                (MOST_PIXELS / long).min(64) + 7 * longest.saturating_sub(3)
            }
            None => (MOST_PIXELS * 3 / 4)
                .div_ceil(heatmap.shape.0.max(heatmap.shape.1))
                .min(MOST_PIXELS / long)
                .clamp(1, 64),
        };
        let cell_size =
            |blocks: usize| square.max(if labels.is_some() { 0 } else { MOST_PIXELS / 12 / blocks }) as f32;
        Self {
            cell_size: (cell_size(heatmap.shape.1), cell_size(heatmap.shape.0)),
            heatmap,
            at: (0.0, top),
            labels,
        }
    }

    pub fn size(&self) -> Point {
        (self.heatmap.shape.1 as f32 * self.cell_size.0, self.heatmap.shape.0 as f32 * self.cell_size.1)
    }

    /// The middle of a cell. A position off the grid is put just outside the heatmap.
    pub fn centre(&self, (row, col): (isize, isize)) -> Point {
        self.point([row as f32, col as f32])
    }

    /// As [`centre`](Self::centre), for a position that may lie between the centres of cells.
    pub fn point(&self, [row, col]: [f32; 2]) -> Point {
        let along = |index: f32, block: usize, cell_size: f32, size: f32| {
            ((index + 0.5) / block as f32 * cell_size).clamp(-10.0, size + 10.0)
        };
        let (x, y) = (
            along(col, self.heatmap.block.1, self.cell_size.0, self.size().0),
            along(row, self.heatmap.block.0, self.cell_size.1, self.size().1),
        );
        (self.at.0 + x, self.at.1 + y)
    }

    /// An image that covers the grid, from a pixel for each block.
    pub fn image(&self, pixels: Pixels) -> Shape {
        Shape::Image { at: self.at, size: self.size(), pixels }
    }

    /// The font size at which every label fits its tile.
    pub fn label_size(&self) -> f32 {
        let longest = longest_label(self.labels.as_deref().unwrap_or_default());
        (self.cell_size.0 * 0.5 / (CHAR_WIDTH * longest as f32)).min(self.cell_size.0 * 0.28)
    }

    fn paint(&self, picture: &Picture, shapes: &mut Vec<Shape>) {
        let (rows, cols) = self.heatmap.shape;
        let (indexes, palette) = if picture.chessboard {
            let colours = (0..rows * cols).map(|i| ((i / cols + i % cols) % 2) as u8);
            (colours.collect(), CHESSBOARD.map(|(_, colour)| colour).into())
        } else {
            (self.heatmap.indexes(), self.heatmap.scale.palette())
        };
        let Some(labels) = &self.labels else {
            let pixels = match &picture.photo {
                Some(photo) => Pixels::opaque(cols, self.heatmap.colours(photo), &[]),
                None => Pixels::opaque(cols, indexes, &palette),
            };
            return shapes.push(self.image(pixels));
        };
        let size = self.label_size();
        for (i, (label, index)) in labels.iter().zip(indexes).enumerate() {
            let (at, fill) =
                (self.centre(((i / cols) as isize, (i % cols) as isize)), palette[usize::from(index)]);
            shapes.push(Shape::centred(at, (self.cell_size.0 - 2.0, self.cell_size.1 - 2.0), 5.0, fill));
            let colour = if heatmap::is_light(fill) { INK } else { WHITE };
            shapes.extend(label.clone().map(|text| Shape::Text { at, size, colour, text }));
        }
    }
}

/// The most bytes that laying out and rendering a grid takes, the libraries' own included.
pub fn memory_for(grid: &Grid) -> u128 {
    let blocks = grid.shape().0.min(MOST_PIXELS) * grid.shape().1.min(MOST_PIXELS);
    (48 << 20) + 16 * blocks as u128
}

pub fn compose(picture: &Picture) -> Scene {
    const CAPTION: f32 = 16.0;
    let caption: String = printable(picture.caption).chars().take(160).collect();
    let mut view = Viewport::new(picture, MARGIN + if caption.is_empty() { 16.0 } else { 50.0 });
    let axes = Axes::new(picture, &view);
    view.at.0 = MARGIN + axes.width;
    let mut shapes = Vec::new();
    view.paint(picture, &mut shapes);
    axes.paint(view.at, &mut shapes);
    let markers = route::paint(picture, &view, &mut shapes);

    let corner = (view.at.0 + view.size().0, view.at.1 + view.size().1);
    let legend = paint_legend(picture, &view, &markers, (corner.0 + 24.0, view.at.1), &mut shapes);
    let caption_width = super::scene::width(&caption, CAPTION);
    if !caption.is_empty() {
        let at = (view.at.0 + caption_width / 2.0, MARGIN + 8.0);
        shapes.push(Shape::Text { at, size: CAPTION, colour: INK, text: caption });
    }
    let size =
        (legend.0.max(view.at.0 + caption_width).ceil() + MARGIN, legend.1.max(corner.1).ceil() + MARGIN);
    shapes.insert(0, Shape::Rect { at: (0.0, 0.0), size, radius: 0.0, colour: WHITE });
    Scene { size: (size.0 as u32, size.1 as u32), shapes }
}

/// Paints the colour bar and the key below it, and returns their bottom-right corner.
fn paint_legend(
    picture: &Picture,
    view: &Viewport,
    markers: &[Marker],
    at: Point,
    shapes: &mut Vec<Shape>,
) -> Point {
    const BAR: f32 = 16.0;
    let (scale, palette, indexes) =
        (&view.heatmap.scale, view.heatmap.scale.palette(), view.heatmap.indexes());
    let mut entries = Vec::new();
    let mut y = at.1;
    let coded = picture.photo.is_none() && !picture.chessboard;
    if coded && scale.low < scale.high {
        let height = (view.size().1 - 112.0).clamp(96.0, 360.0);
        let pixels = Pixels::opaque(1, (0..WALL).rev().collect(), &palette);
        shapes.push(Shape::Image { at, size: (BAR, height), pixels });
        for (value, text) in scale_ticks(scale, height, picture.grid.is_integer()) {
            entries.push((y + 4.0 + (height - 8.0) * (1.0 - scale.share(value) as f32), text));
        }
        y += height + 14.0;
    }
    let mut key = |text: &str| {
        entries.push((y + 12.0, text.to_owned()));
        y += 24.0;
        (at.0 + BAR / 2.0, y - 12.0)
    };
    let swatch = |at: Point, index: u8| Shape::centred(at, (BAR, BAR), 3.0, palette[usize::from(index)]);
    if let Some(&index) = indexes.iter().find(|&&index| coded && index != WALL && scale.low == scale.high) {
        shapes.push(swatch(key(&heatmap::label(Number::Float(scale.low))), index));
    }
    for (name, colour) in CHESSBOARD.into_iter().filter(|_| picture.chessboard) {
        shapes.push(Shape::centred(key(name), (BAR, BAR), 3.0, colour));
    }
    for mark in markers {
        mark.paint(key(mark.name()), scale, shapes);
    }
    if indexes.contains(&WALL) {
        shapes.push(swatch(key(if picture.sources.is_some() { "no total" } else { "wall" }), WALL));
    }
    let (left, mut right) = (at.0 + BAR + 8.0, at.0);
    for (y, text) in entries {
        right = right.max(left + text_width(&text));
        shapes.push(small_text((left + text_width(&text) / 2.0, y), text, INK));
    }
    (right, y)
}

/// The two ends of a scale, and the round values between them that there is room for.
pub fn scale_ticks(scale: &ColourScale, height: f32, whole: bool) -> Vec<(f64, String)> {
    let tick = |value: f64, sign: &str| (value, format!("{sign}{}", heatmap::label(Number::Float(value))));
    let (low, high) = (if scale.clipped.0 { "≤" } else { "" }, if scale.clipped.1 { "≥" } else { "" });
    let mut ticks = vec![tick(scale.low, low), tick(scale.high, high)];
    let room = f64::from(20.0 / height);
    let step = round_step((scale.high - scale.low) * room * 1.6).max(if whole { 1.0 } else { 0.0 });
    let inner = (0..20).map(|i| ((scale.low / step).ceil() + f64::from(i)) * step);
    let inner = inner.filter(|&value| value.is_finite() && (room..=1.0 - room).contains(&scale.share(value)));
    ticks.extend(inner.map(|value| tick(value, "")));
    ticks
}

/// The smallest of 1, 2, 5, 10, 20 and so on (or 0.5, 0.2, ...) that is at least `least`.
pub fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].map(|lead| lead * power).into_iter().find(|&step| step >= least).unwrap_or(10.0 * power)
}

pub fn small_text(at: Point, text: String, colour: Rgb) -> Shape {
    Shape::Text { at, size: FONT_SIZE, colour, text }
}

pub fn text_width(text: &str) -> f32 {
    super::scene::width(text, FONT_SIZE)
}
