//! The few shapes that a picture is made of. SVG and PNG paint the same list.

use std::io;

use super::heatmap::Rgb;

/// `(x, y)` in pixels from the top left.
pub type Point = (f32, f32);

pub const WHITE: Rgb = [255; 3];
pub const INK: Rgb = [31, 35, 40];

/// A letter's width in a monospace font of size 1.
pub const CHAR_WIDTH: f32 = 0.602;

/// The width of some text in a font of that size. A wide letter, as in Korean, is a square.
pub fn width(text: &str, size: f32) -> f32 {
    let count = |columns| {
        text.chars().filter(|&letter| unicode_width::UnicodeWidthChar::width(letter) == Some(columns)).count()
    };
    (count(1) as f32 * CHAR_WIDTH + count(2) as f32) * size
}

pub struct Scene {
    pub size: (u32, u32),
    pub shapes: Vec<Shape>,
}

pub enum Shape {
    Rect {
        at: Point,
        size: Point,
        radius: f32,
        colour: Rgb,
    },
    /// Stretched to `size` without smoothing.
    Image {
        at: Point,
        size: Point,
        pixels: Pixels,
    },
    /// With round joins and ends.
    Line {
        points: Vec<Point>,
        width: f32,
        colour: Rgb,
    },
    Triangle {
        points: [Point; 3],
        colour: Rgb,
    },
    /// Filled by the even-odd rule, so a ring within another is a hole.
    Area {
        rings: Vec<Vec<Point>>,
        colour: Rgb,
        opacity: u8,
    },
    /// One line, centred on `at`.
    Text {
        at: Point,
        size: f32,
        colour: Rgb,
        text: String,
    },
}

impl Shape {
    /// A rectangle about a centre.
    pub fn centred((x, y): Point, size: Point, radius: f32, colour: Rgb) -> Self {
        Self::Rect { at: (x - size.0 / 2.0, y - size.1 / 2.0), size, radius, colour }
    }
}

/// How far below the middle of a line of digits its baseline is.
pub fn baseline(size: f32) -> f32 {
    0.36 * size
}

/// An image. With a palette it takes a byte a pixel, even where it is noise.
pub struct Pixels {
    pub width: usize,
    /// For each pixel its index or, without a palette, its red, green and blue.
    pub samples: Vec<u8>,
    /// Colour and opacity.
    pub palette: Vec<(Rgb, u8)>,
}

impl Pixels {
    pub fn opaque(width: usize, samples: Vec<u8>, palette: &[Rgb]) -> Self {
        Self { width, samples, palette: palette.iter().map(|&colour| (colour, u8::MAX)).collect() }
    }

    /// Each pixel's samples at another size, by nearest neighbour.
    pub fn stretched(&self, (width, height): (usize, usize)) -> impl Iterator<Item = &[u8]> {
        let depth = if self.palette.is_empty() { 3 } else { 1 };
        let own_height = self.samples.len() / depth / self.width;
        (0..height).flat_map(move |y| {
            let row = &self.samples[y * own_height / height * self.width * depth..];
            (0..width).map(move |x| &row[x * self.width / width * depth..][..depth])
        })
    }

    /// The colour and opacity of a pixel's samples.
    pub fn colour(&self, samples: &[u8]) -> (Rgb, u8) {
        samples.try_into().map_or_else(|_| self.palette[usize::from(samples[0])], |colour| (colour, u8::MAX))
    }
}

/// A PNG file of 8-bit samples, whose colour type `describe` sets.
pub fn encode_png(
    (width, height): (u32, u32),
    samples: &[u8],
    describe: impl FnOnce(&mut png::Encoder<&mut Vec<u8>>),
) -> io::Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    describe(&mut encoder);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(samples)?;
    writer.finish()?;
    Ok(file)
}
