//! Relates the pixels of a map's frame to its coordinates and its cells.

use bestpath::Cell;

use super::Position;
use crate::draw::page::{Ticks, ticks};
use crate::draw::scene::{Pixels, Point, Shape};

/// No more cells than this are searched on each side of a pixel's middle, which bounds the time.
const MOST_REACH: f64 = 32.0;

/// The part of a map that is shown.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    /// From positions to coordinates, in GDAL's order.
    pub transform: [f64; 6],
    /// The coordinates of the top-left corner and of the bottom-right one.
    pub corners: [(f64, f64); 2],
    /// The length on the ground of one unit of x, and of one unit of y.
    pub unit: (f64, f64),
    /// Whether the last column lies beside the first.
    pub wraps: bool,
}

impl Window {
    /// The largest frame, in pixels.
    pub const MOST_PIXELS: (f64, f64) = (800.0, 680.0);
}

pub struct View {
    window: Window,
    shape: (usize, usize),
    /// The top-left corner of the frame on the page.
    pub at: Point,
    pub width: usize,
    pub height: usize,
}

impl View {
    pub fn new(window: Window, shape: (usize, usize)) -> Self {
        let ([first, last], most) = (window.corners, Window::MOST_PIXELS);
        let ground = (((last.0 - first.0) * window.unit.0).abs(), ((last.1 - first.1) * window.unit.1).abs());
        let scale = (most.0 / ground.0).min(most.1 / ground.1);
        let pixels = |length: f64, most: f64| ((length * scale).round() as usize).clamp(1, most as usize);
        Self {
            window,
            shape,
            at: (0.0, 0.0),
            width: pixels(ground.0, most.0),
            height: pixels(ground.1, most.1),
        }
    }

    pub fn placed_at(self, at: Point) -> Self {
        Self { at, ..self }
    }

    pub fn size(&self) -> Point {
        (self.width as f32, self.height as f32)
    }

    pub fn ticks(&self) -> [Ticks; 2] {
        let ([first, last], size) = (self.window.corners, self.size());
        [ticks(first.0, last.0, size.0, 95.0), ticks(first.1, last.1, size.1, 60.0)]
    }

    /// How much x and y change from one pixel to the next.
    fn step(&self) -> (f64, f64) {
        let [first, last] = self.window.corners;
        ((last.0 - first.0) / self.width as f64, (last.1 - first.1) / self.height as f64)
    }

    /// The width of a pixel on the ground.
    pub fn pixel_length(&self) -> f64 {
        (self.step().0 * self.window.unit.0).abs()
    }

    /// How many columns, and how many rows, a pixel spans.
    pub fn cells_per_pixel(&self) -> (f64, f64) {
        let [corner, right, below] = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0)].map(|pixel| self.position(pixel));
        ((right.0 - corner.0).hypot(below.0 - corner.0), (right.1 - corner.1).hypot(below.1 - corner.1))
    }

    /// The offsets from a pixel's middle to the other cells of a cross that spans it. A line of cells that misses the
    /// middles of two neighbouring pixels must pass between them, so it meets one of their crosses.
    pub fn cross(&self) -> Vec<Position> {
        let spans = self.cells_per_pixel();
        let arm = |span: f64| {
            let reach = if span > 1.0 { (span / 2.0).ceil().min(MOST_REACH) as i32 } else { 0 };
            (1..=reach).flat_map(|by| [by, -by]).map(f64::from)
        };
        arm(spans.0).map(|by| (by, 0.0)).chain(arm(spans.1).map(|by| (0.0, by))).collect()
    }

    /// The pixels along a segment.
    pub fn pixels_between(&self, from: Point, to: Point) -> impl Iterator<Item = usize> {
        let steps = (to.0 - from.0).abs().max((to.1 - from.1).abs()).ceil().max(1.0);
        let shares = (0..=steps as usize).map(move |step| step as f32 / steps);
        shares.map(move |share| {
            self.pixel((from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share))
        })
    }

    /// Where a position lies on the page. One outside the frame is put on its edge.
    pub fn point(&self, (col, row): Position) -> Point {
        let (t, first, step) = (self.window.transform, self.window.corners[0], self.step());
        let (x, y) = (t[0] - first.0 + t[1] * col + t[2] * row, t[3] - first.1 + t[4] * col + t[5] * row);
        let within = |pixels: f64, side: usize| pixels.max(0.0).min(side as f64) as f32;
        (self.at.0 + within(x / step.0, self.width), self.at.1 + within(y / step.1, self.height))
    }

    /// The index of the pixel under a point of the page, or of the nearest pixel.
    pub fn pixel(&self, (x, y): Point) -> usize {
        ((y - self.at.1) as usize).min(self.height - 1) * self.width
            + ((x - self.at.0) as usize).min(self.width - 1)
    }

    fn position(&self, (across, down): (f64, f64)) -> Position {
        let (t, first, step) = (self.window.transform, self.window.corners[0], self.step());
        let (x, y) = (first.0 - t[0] + across * step.0, first.1 - t[3] + down * step.1);
        let area = t[1] * t[5] - t[2] * t[4];
        ((x * t[5] - y * t[2]) / area, (y * t[1] - x * t[4]) / area)
    }

    /// The position of the middle of each pixel, row after row.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        // At the exact middle, a pixel on the border of two cells would depend on the order in which they are stored.
        const MIDDLE: f64 = 0.5001;
        (0..self.width * self.height)
            .map(|i| self.position(((i % self.width) as f64 + MIDDLE, (i / self.width) as f64 + MIDDLE)))
    }

    /// The cell that holds a position.
    pub fn cell(&self, (col, row): Position) -> Option<Cell> {
        let col = if self.window.wraps { col.rem_euclid(self.shape.1 as f64) } else { col };
        Some((row as usize, col as usize))
            .filter(|cell| row >= 0.0 && col >= 0.0 && cell.0 < self.shape.0 && cell.1 < self.shape.1)
    }

    /// An image that covers the frame, from a palette index for each pixel.
    pub fn image(&self, pixels: Pixels) -> Shape {
        Shape::Image { at: self.at, size: self.size(), pixels }
    }
}
