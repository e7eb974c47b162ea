//! The legend at the right of a map. It lists only what is in view.

use super::sites::{self, Symbol};
use crate::draw::axes::GREY;
use crate::draw::heatmap::{ColourScale, Rgb, WALL};
use crate::draw::layout::{FONT_SIZE, scale_ticks};
use crate::draw::page::{Page, wrapped};
use crate::draw::scene::{INK, Pixels, Point, Shape};

const KEY_WIDTH: f32 = 20.0;
const BAR_HEIGHT: f32 = 180.0;
/// The most letters in a line.
const LETTERS: usize = 30;

/// The sample beside a name.
#[derive(Clone, Copy)]
pub enum Key {
    Fill(Rgb),
    Line(Rgb),
    Symbol(Symbol),
    Area,
}

#[derive(Default)]
pub struct Legend {
    pub routes: Vec<(Key, String)>,
    pub places: Vec<(Key, String)>,
    /// The unit of the values, if the heading does not give it.
    pub unit: Option<&'static str>,
    pub bar: Option<(ColourScale, Vec<Rgb>)>,
    pub fills: Vec<(Key, String)>,
}

impl Legend {
    /// The `heading` stands above the colours of the values.
    pub fn paint(self, heading: &str, page: &mut Page) {
        let (x, mut y) = (page.at.0 + page.size.0 + 24.0, page.at.1 + 8.0);
        for entries in [self.routes, self.places] {
            y = paint_entries(entries, (x, y), page);
        }
        y += if y > page.at.1 + 8.0 { 12.0 } else { 0.0 };
        page.write(
            (x, y),
            FONT_SIZE,
            INK,
            self.unit.map_or(heading.into(), |unit| format!("{heading} ({unit})")),
        );
        y += 24.0;
        if let Some((scale, palette)) = self.bar {
            let pixels = Pixels::opaque(1, (0..WALL).rev().collect(), &palette);
            page.shapes.push(Shape::Image { at: (x, y - 6.0), size: (KEY_WIDTH, BAR_HEIGHT), pixels });
            for (value, text) in scale_ticks(&scale, BAR_HEIGHT, false) {
                let down = BAR_HEIGHT * (1.0 - scale.share(value) as f32);
                page.write((x + KEY_WIDTH + 8.0, y - 6.0 + down), FONT_SIZE, INK, text);
            }
            y += BAR_HEIGHT + 20.0;
        }
        paint_entries(self.fills, (x, y), page);
    }
}

/// Returns the y of the entry that would come next.
fn paint_entries(entries: Vec<(Key, String)>, (x, mut y): Point, page: &mut Page) -> f32 {
    for (key, name) in entries {
        let (at, shapes) = ((x + KEY_WIDTH / 2.0, y), &mut page.shapes);
        match key {
            Key::Fill(colour) => shapes.extend([
                Shape::centred(at, (KEY_WIDTH, 15.0), 0.0, GREY),
                Shape::centred(at, (KEY_WIDTH - 1.0, 14.0), 0.0, colour),
            ]),
            Key::Line(colour) => shapes.push(Shape::centred(at, (KEY_WIDTH, 4.0), 2.0, colour)),
            Key::Symbol(symbol) => symbol.paint(at, shapes),
            Key::Area => {
                let ring = [(1.0, -6.5), (KEY_WIDTH - 1.0, -6.5), (KEY_WIDTH - 1.0, 6.5), (1.0, 6.5)];
                sites::paint_rings(vec![ring.map(|(right, down)| (x + right, y + down)).into()], shapes);
            }
        }
        for line in wrapped(&name, LETTERS) {
            page.write((x + KEY_WIDTH + 8.0, y), FONT_SIZE, INK, line);
            y += 16.0;
        }
        y += 6.0;
    }
    y
}
