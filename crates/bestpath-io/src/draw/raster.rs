//! A scene as PNG.

use std::io;

use tiny_skia::{
    ColorU8, FillRule, LineCap, LineJoin, Paint, PathBuilder, Pixmap, PixmapPaint, Stroke, Transform,
};

use super::fonts::Fonts;
use super::heatmap::Rgb;
use super::scene::{Point, Scene, Shape, baseline, encode_png, width};

pub fn render(scene: &Scene, zoom: u32) -> io::Result<Vec<u8>> {
    let size = (scene.size.0 * zoom, scene.size.1 * zoom);
    let mut canvas = Canvas {
        pixmap: Pixmap::new(size.0, size.1).ok_or_else(|| io::Error::other("the picture is empty"))?,
        zoom: Transform::from_scale(zoom as f32, zoom as f32),
        fonts: Fonts::new()?,
    };
    for shape in &scene.shapes {
        canvas.paint(shape);
    }
    let samples: Vec<_> =
        canvas.pixmap.pixels().iter().flat_map(|p| [p.red(), p.green(), p.blue()]).collect();
    encode_png(size, &samples, |png| png.set_color(png::ColorType::Rgb))
}

struct Canvas {
    pixmap: Pixmap,
    zoom: Transform,
    fonts: Fonts,
}

impl Canvas {
    /// `None` means that the shape covers nothing.
    fn paint(&mut self, shape: &Shape) -> Option<()> {
        match shape {
            Shape::Rect { at, size, radius, colour } => {
                self.fill(rounded(*at, *size, *radius), *colour, self.zoom)
            }
            Shape::Triangle { points, colour } => self.fill(through(points), *colour, self.zoom),
            Shape::Area { rings, colour, opacity } => {
                let mut outline = PathBuilder::new();
                rings
                    .iter()
                    .filter_map(|ring| through(ring).finish())
                    .for_each(|ring| outline.push_path(&ring));
                let mut paint = Paint::default();
                paint.set_color_rgba8(colour[0], colour[1], colour[2], *opacity);
                self.pixmap.fill_path(&outline.finish()?, &paint, FillRule::EvenOdd, self.zoom, None);
            }
            Shape::Line { points, width, colour } => {
                let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
                let stroke = Stroke { width: *width, line_cap, line_join, ..Stroke::default() };
                // Filling an outline takes time that grows faster than its length.
                for start in (0..points.len()).step_by(64) {
                    if let Some(piece) = through(&points[start..points.len().min(start + 65)]).finish() {
                        self.pixmap.stroke_path(&piece, &solid(*colour), &stroke, self.zoom, None);
                    }
                }
            }
            Shape::Image { at, size, pixels } => {
                let [x, y, width, height] = [at.0, at.1, size.0, size.1].map(|length| length * self.zoom.sx);
                let mut image = Pixmap::new(width as u32, height as u32)?;
                let stretched = pixels.stretched((width as usize, height as usize));
                for (pixel, samples) in image.pixels_mut().iter_mut().zip(stretched) {
                    let ([red, green, blue], opacity) = pixels.colour(samples);
                    *pixel = ColorU8::from_rgba(red, green, blue, opacity).premultiply();
                }
                let paint = PixmapPaint::default();
                self.pixmap.draw_pixmap(
                    x as i32,
                    y as i32,
                    image.as_ref(),
                    &paint,
                    Transform::identity(),
                    None,
                );
            }
            Shape::Text { at, size, colour, text } => {
                let (mut x, y) = (at.0 - width(text, *size) / 2.0, at.1 + baseline(*size));
                for letter in text.chars() {
                    if let Some(outline) = self.fonts.outline(letter) {
                        let place = self.zoom.pre_translate(x, y).pre_scale(*size, *size);
                        self.pixmap.fill_path(&outline, &solid(*colour), FillRule::Winding, place, None);
                    }
                    x += width(letter.encode_utf8(&mut [0; 4]), *size);
                }
            }
        }
        Some(())
    }

    fn fill(&mut self, outline: PathBuilder, colour: Rgb, transform: Transform) {
        if let Some(outline) = outline.finish() {
            self.pixmap.fill_path(&outline, &solid(colour), FillRule::Winding, transform, None);
        }
    }
}

fn solid([red, green, blue]: Rgb) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, u8::MAX);
    paint
}

fn through(points: &[Point]) -> PathBuilder {
    let mut path = PathBuilder::new();
    for (i, &(x, y)) in points.iter().enumerate() {
        if i == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
    }
    path
}

fn rounded((left, top): Point, size: Point, radius: f32) -> PathBuilder {
    let (right, bottom) = (left + size.0, top + size.1);
    // How far from the corner a cubic's control points lie when it stands in for a quarter circle.
    let pull = radius * 0.448;
    let mut path = PathBuilder::new();
    path.move_to(left + radius, top);
    path.line_to(right - radius, top);
    path.cubic_to(right - pull, top, right, top + pull, right, top + radius);
    path.line_to(right, bottom - radius);
    path.cubic_to(right, bottom - pull, right - pull, bottom, right - radius, bottom);
    path.line_to(left + radius, bottom);
    path.cubic_to(left + pull, bottom, left, bottom - pull, left, bottom - radius);
    path.line_to(left, top + radius);
    path.cubic_to(left, top + pull, left + pull, top, left + radius, top);
    path
}
