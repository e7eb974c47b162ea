//! Hillshade: the light and the shadow of a sun that stands 45° high at the top left.

use bestpath::Grid;

use super::Position;
use super::view::View;
use crate::draw::heatmap::open_value;
use crate::draw::scene::{Pixels, WHITE};

/// How many shades there are on each side of that of level ground.
const SHADES: u8 = 40;
/// Slopes are scaled toward this root mean square, so that a plain shows its relief and a cliff is not all black.
const USUAL_SLOPE: f32 = 0.35;

pub fn paint(heights: &Grid, view: &View) -> Pixels {
    let ground: Vec<f32> = view.positions().map(|at| height(heights, view, at) as f32).collect();
    // A difference across a whole cell changes smoothly, where one between two pixels would show the cells as facets.
    let spans = view.cells_per_pixel();
    let reach = ((0.5 / spans.0.min(spans.1)).round() as usize).clamp(1, view.width);
    let run = view.pixel_length() as f32;
    let slope_along = |index: usize, at: usize, side: usize, stride: usize| {
        let known = |by: usize, other: usize| if ground[other].is_nan() { (0, index) } else { (by, other) };
        let (back, ahead) = (reach.min(at), reach.min(side - 1 - at));
        let (from, to) = (known(back, index - back * stride), known(ahead, index + ahead * stride));
        let slope = (ground[to.1] - ground[from.1]) / ((from.0 + to.0) as f32 * run);
        if slope.is_finite() { slope } else { 0.0 }
    };
    let slope = |i: usize| {
        (
            slope_along(i, i % view.width, view.width, 1),
            slope_along(i, i / view.width, view.height, view.width),
        )
    };
    let squares: f64 = (0..ground.len()).map(slope).map(|(x, y)| f64::from(x * x + y * y)).sum();
    let known = ground.iter().filter(|height| !height.is_nan()).count();
    let scale = (USUAL_SLOPE / (squares / known.max(1) as f64).sqrt() as f32).min(20.0);
    let shade = |(right, down): (f32, f32)| {
        let (right, down) = (right * scale, down * scale);
        // This is Lambert's law, relative to level ground.
        let light = (1.0 + (right + down) / 2f32.sqrt()) / (1.0 + right * right + down * down).sqrt();
        (light.clamp(0.0, 2.0) * f32::from(SHADES)).round() as u8
    };
    let tone = |index: u8| match index.checked_sub(SHADES) {
        Some(lighter) => (WHITE, lighter * 4),
        None => ([24, 28, 48], (SHADES - index) * 4),
    };
    let samples = (0..ground.len()).map(slope).map(shade).collect();
    Pixels { width: view.width, samples, palette: (0..=2 * SHADES).map(tone).collect() }
}

/// Interpolates between those of the four centres around a position that have a height. It is NaN if none has.
fn height(heights: &Grid, view: &View, (col, row): Position) -> f64 {
    let sides = |at: f64| {
        let (first, share) = ((at - 0.5).floor(), (at - 0.5) - (at - 0.5).floor());
        [(first, 1.0 - share), (first + 1.0, share)]
    };
    let (mut sum, mut weights) = (0.0, 0.0);
    for (row, down) in sides(row) {
        for (col, across) in sides(col) {
            if let Some(height) = view.cell((col, row)).and_then(|cell| open_value(heights, cell)) {
                (sum, weights) = (sum + down * across * height.to_f64(), weights + down * across);
            }
        }
    }
    sum / weights
}
