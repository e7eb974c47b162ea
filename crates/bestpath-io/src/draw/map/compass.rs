//! The scale bar and the north arrow. They stand below the frame, where they hide nothing.

use bestpath::Number;

use super::view::View;
use crate::draw::axes::GREY;
use crate::draw::heatmap::label;
use crate::draw::layout::{FONT_SIZE, round_step, text_width};
use crate::draw::page::Page;
use crate::draw::scene::{INK, Point, Shape, WHITE};

/// The scale bar has at least this many pixels, and less than 2.5 times as many.
const LEAST_BAR: f64 = 90.0;

pub struct Compass {
    /// The direction of north in the middle of the window, in radians clockwise from up. A pole has none.
    pub north: Option<f64>,
    /// Whether the lengths of the window are metres, and not the raster's own units.
    pub has_metres: bool,
    /// Where the scale holds, if it does not hold everywhere. It may be empty.
    pub proviso: String,
}

impl Compass {
    pub(super) fn paint(&self, view: &View, page: &mut Page) {
        let (left, y) = (page.at.0, page.at.1 + page.size.1 + 52.0);
        if let Some(north) = self.north {
            paint_arrow((left + 14.0, y), north as f32, page);
        }
        let length = round_step(LEAST_BAR * view.pixel_length());
        let width = (length / view.pixel_length()) as f32;
        // The window of an absurd transform has no scale.
        if !width.is_normal() {
            return;
        }
        let (amount, unit) = match self.has_metres {
            true if length >= 1000.0 => (length / 1000.0, "km"),
            true => (length, "m"),
            false => (length, "map units"),
        };
        let x = left + 76.0;
        page.shapes.push(Shape::Rect { at: (x, y - 3.5), size: (width, 7.0), radius: 0.0, colour: INK });
        let (at, size) = ((x + width / 2.0, y - 2.5), (width / 2.0 - 1.0, 5.0));
        page.shapes.push(Shape::Rect { at, size, radius: 0.0, colour: WHITE });
        let text = format!("{} {unit}", label(Number::Float(amount)));
        let after = x + width + 16.0 + text_width(&text);
        page.write((x - 8.0 - text_width("0"), y), FONT_SIZE, INK, "0".into());
        page.write((x + width + 8.0, y), FONT_SIZE, INK, text);
        if !self.proviso.is_empty() {
            page.write((after, y), FONT_SIZE, GREY, self.proviso.clone());
        }
    }
}

fn paint_arrow((x, y): Point, north: f32, page: &mut Page) {
    let (sin, cos) = north.sin_cos();
    let point = |ahead: f32, aside: f32| (x + ahead * sin + aside * cos, y - ahead * cos + aside * sin);
    let [tip, notch, left, right] =
        [point(8.0, 0.0), point(-11.0, 0.0), point(-17.0, -8.0), point(-17.0, 8.0)];
    page.shapes.push(Shape::Triangle { points: [tip, notch, left], colour: INK });
    page.shapes.push(Shape::Line { points: vec![tip, left, notch, right, tip], width: 1.0, colour: INK });
    page.shapes.push(Shape::Text { at: point(17.0, 0.0), size: FONT_SIZE, colour: INK, text: "N".into() });
    page.include((x + 20.0, y + 16.0));
}
