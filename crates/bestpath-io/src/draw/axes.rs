//! The numbers along the top and the left: columns and rows.

use super::Picture;
use super::heatmap::Rgb;
use super::layout::{Viewport, round_step, small_text, text_width};
use super::scene::{Point, Shape};

pub const GREY: Rgb = [101, 109, 118];

/// Each number, after its distance from the top-left corner in pixels.
type Ticks = Vec<(f32, String)>;

pub struct Axes {
    top: Ticks,
    left: Ticks,
    /// The pixels that the left axis needs.
    pub width: f32,
}

impl Axes {
    pub fn new(picture: &Picture, view: &Viewport) -> Self {
        let (rows, cols) = picture.grid.shape();
        let cell =
            (view.cell_size.0 / view.heatmap.block.1 as f32, view.cell_size.1 / view.heatmap.block.0 as f32);
        let ticks = |side: usize, cell: f32, pixels: f32, room: f32| {
            let least = if view.labels.is_some() { 1.0 } else { side as f64 * f64::from(room / pixels) };
            let indexes = (0..side).step_by(round_step(least).max(1.0) as usize);
            indexes.map(|index| ((index as f32 + 0.5) * cell, index.to_string())).collect()
        };
        Self {
            top: ticks(cols, cell.0, view.size().0, text_width(&cols.to_string()) + 50.0),
            left: ticks(rows, cell.1, view.size().1, 66.0),
            width: text_width(&(rows - 1).to_string()).ceil() + 8.0,
        }
    }

    pub fn paint(self, (x, y): Point, shapes: &mut Vec<Shape>) {
        for (along, text) in self.top {
            shapes.push(small_text((x + along, y - 12.0), text, GREY));
        }
        for (along, text) in self.left {
            shapes.push(small_text((x - 8.0 - text_width(&text) / 2.0, y + along), text, GREY));
        }
    }
}
