//! What the picture of a map and that of a profile share: the heading, the frame with its numbers, and the paper.

use bestpath_base::memory;

use super::axes::GREY;
use super::heatmap::Rgb;
use super::layout::{FONT_SIZE, MARGIN, round_step, small_text, text_width};
use super::scene::{CHAR_WIDTH, INK, Point, Scene, Shape, WHITE};
use super::{ImageFormat, printable};
use crate::Error;

/// The most bytes that laying out and rendering a page takes, the libraries' own included.
const MOST_BYTES: u128 = 72 << 20;
/// A longer title is cut short.
const MOST_LINES: usize = 3;

/// Each number of an axis, after its place from 0 at the first end to 1 at the other.
pub type Ticks = Vec<(f32, String)>;

pub struct Page {
    pub shapes: Vec<Shape>,
    /// The top-left corner of the frame.
    pub at: Point,
    /// The size of the frame, in whole pixels.
    pub size: Point,
    /// The bottom-right corner of all that is on the page.
    corner: Point,
}

impl Page {
    /// Lays out a heading above a frame. `across` runs from left to right, and `down` from top to bottom.
    pub fn new(title: &str, caption: &str, size: Point, [across, down]: [Ticks; 2]) -> Result<Self, Error> {
        memory::check(MOST_BYTES)?;
        let left = MARGIN + down.iter().map(|(_, text)| text_width(text)).fold(24.0, f32::max).ceil() + 8.0;
        let mut page = Self { shapes: Vec::new(), at: (left, MARGIN), size, corner: (0.0, 0.0) };
        let caption_style = if title.is_empty() { (16.0, INK) } else { (14.0, GREY) };
        for (text, (font, colour)) in [(title, (20.0, INK)), (caption, caption_style)] {
            for line in wrapped(text, (size.0.max(640.0) / (CHAR_WIDTH * font)) as usize) {
                page.write((left, page.at.1 + font / 2.0), font, colour, line);
                page.at.1 += font + 8.0;
            }
        }
        page.at.1 += 6.0;
        let (top, bottom) = (page.at.1, page.at.1 + size.1);
        for (share, text) in across {
            let x = left + share * size.0;
            page.shapes.push(Shape::centred((x, bottom + 2.0), (1.0, 4.0), 0.0, GREY));
            page.write((x - text_width(&text) / 2.0, bottom + 14.0), FONT_SIZE, GREY, text);
        }
        for (share, text) in down {
            let y = top + share * size.1;
            page.shapes.push(Shape::centred((left - 2.0, y), (4.0, 1.0), 0.0, GREY));
            page.shapes.push(small_text((left - 8.0 - text_width(&text) / 2.0, y), text, GREY));
        }
        page.include((left + size.0, bottom));
        Ok(page)
    }

    /// Adds a line of text that begins at a point.
    pub fn write(&mut self, (x, y): Point, size: f32, colour: Rgb, text: String) {
        let width = super::scene::width(&text, size);
        self.include((x + width, y + size / 2.0));
        self.shapes.push(Shape::Text { at: (x + width / 2.0, y), size, colour, text });
    }

    /// Makes the paper large enough for a point.
    pub fn include(&mut self, (x, y): Point) {
        self.corner = (self.corner.0.max(x), self.corner.1.max(y));
    }

    pub fn paint_frame(&mut self) {
        let ((left, top), (right, bottom)) = (self.at, (self.at.0 + self.size.0, self.at.1 + self.size.1));
        let points = vec![(left, top), (right, top), (right, bottom), (left, bottom), (left, top)];
        self.shapes.push(Shape::Line { points, width: 1.0, colour: GREY });
    }

    pub fn render(mut self, format: ImageFormat) -> Result<Vec<u8>, Error> {
        let size = (self.corner.0.ceil() + MARGIN, self.corner.1.ceil() + MARGIN);
        self.shapes.insert(0, Shape::Rect { at: (0.0, 0.0), size, radius: 0.0, colour: WHITE });
        // Two pixels for one are sharp enough to print.
        format.render_zoomed(&Scene { size: (size.0 as u32, size.1 as u32), shapes: self.shapes }, 2)
    }
}

/// The round values from `first` to `last`, which are `pixels` apart. Two of them are at least `room` pixels apart.
pub fn ticks(first: f64, last: f64, pixels: f32, room: f32) -> Ticks {
    let step = round_step((last - first).abs() * f64::from(room / pixels));
    let decimals = (-step.log10().floor()).clamp(0.0, 12.0) as usize;
    let values = (0..64).map(|i| ((first.min(last) / step).ceil() + f64::from(i)) * step + 0.0);
    let within = values.filter(|&value| value <= first.max(last) && value.abs() < 1e15);
    within.map(|value| (((value - first) / (last - first)) as f32, format!("{value:.decimals$}"))).collect()
}

/// A user's text as a few lines of at most `width` letters. It is broken between words where it can be.
pub fn wrapped(text: &str, width: usize) -> Vec<String> {
    let text = printable(text);
    let (mut rest, mut lines) = (text.trim(), Vec::new());
    while !rest.is_empty() {
        let fitting = rest.char_indices().nth(width.max(1));
        let Some((end, next)) = fitting.filter(|_| lines.len() + 1 < MOST_LINES) else {
            lines.push(shortened(rest, width));
            break;
        };
        let end = if next == ' ' { end } else { rest[..end].rfind(' ').unwrap_or(end) };
        lines.push(rest[..end].trim_end().into());
        rest = rest[end..].trim_start();
    }
    lines
}

/// A user's text in at most `width` letters.
pub fn shortened(text: &str, width: usize) -> String {
    let text = printable(text);
    if text.chars().count() <= width {
        return text;
    }
    text.chars().take(width.saturating_sub(1)).chain(['…']).collect()
}

#[cfg(test)]
mod tests {
    use super::wrapped;

    #[test]
    fn text_is_broken_between_words_and_cut_short() {
        assert_eq!(wrapped(" über den\nBerg ", 8), ["über den", "Berg"]);
        assert_eq!(wrapped(&"é".repeat(20), 4), ["éééé", "éééé", "ééé…"]);
        assert!(wrapped(" ", 8).is_empty());
    }
}
