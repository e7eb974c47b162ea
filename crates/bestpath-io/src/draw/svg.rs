//! A scene as SVG.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::heatmap::Rgb;
use super::scene::{Pixels, Point, Scene, Shape, baseline, encode_png};

pub fn render(scene: &Scene) -> io::Result<Vec<u8>> {
    let mut out = Vec::new();
    let (width, height) = scene.size;
    writeln!(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" \
         width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" text-anchor=\"middle\" \
         font-family=\"Hack, 'DejaVu Sans Mono', Menlo, Consolas, monospace\" \
         stroke-linejoin=\"round\" stroke-linecap=\"round\">"
    )?;
    for shape in &scene.shapes {
        writeln!(out, "{}", element(shape)?)?;
    }
    writeln!(out, "</svg>")?;
    Ok(out)
}

fn element(shape: &Shape) -> io::Result<String> {
    Ok(match shape {
        Shape::Rect { at, size, radius, colour } => {
            format!(r#"<rect {} rx="{}" fill="{}"/>"#, area(*at, *size), short(*radius), hex(*colour))
        }
        Shape::Image { at, size, pixels } => format!(
            "<image {} preserveAspectRatio=\"none\" image-rendering=\"optimizeSpeed\" \
             style=\"image-rendering:pixelated\" xlink:href=\"data:image/png;base64,{}\"/>",
            area(*at, *size),
            BASE64_STANDARD.encode(embedded(pixels, *size)?)
        ),
        Shape::Line { points, width, colour } => format!(
            r#"<polyline points="{}" fill="none" stroke="{}" stroke-width="{}"/>"#,
            list(points),
            hex(*colour),
            short(*width)
        ),
        Shape::Triangle { points, colour } => {
            format!(r#"<polygon points="{}" fill="{}"/>"#, list(points), hex(*colour))
        }
        Shape::Area { rings, colour, opacity } => format!(
            r#"<path d="{}" fill="{}" fill-opacity="{:.2}" fill-rule="evenodd"/>"#,
            rings.iter().map(|ring| format!("M{}Z", list(ring))).collect::<String>(),
            hex(*colour),
            f32::from(*opacity) / 255.0
        ),
        Shape::Text { at, size, colour, text } => format!(
            r#"<text x="{}" y="{}" font-size="{}" fill="{}">{}</text>"#,
            short(at.0),
            short(at.1 + baseline(*size)),
            short(*size),
            hex(*colour),
            quick_xml::escape::partial_escape(text.as_str())
        ),
    })
}

/// The image at the size it is shown, because some viewers blur one that they have to enlarge.
fn embedded(pixels: &Pixels, size: Point) -> io::Result<Vec<u8>> {
    let samples: Vec<_> = pixels.stretched((size.0 as usize, size.1 as usize)).flatten().copied().collect();
    encode_png((size.0 as u32, size.1 as u32), &samples, |png| {
        if pixels.palette.is_empty() {
            return png.set_color(png::ColorType::Rgb);
        }
        png.set_color(png::ColorType::Indexed);
        png.set_palette(pixels.palette.iter().flat_map(|&(colour, _)| colour).collect::<Vec<_>>());
        png.set_trns(pixels.palette.iter().map(|&(_, opacity)| opacity).collect::<Vec<_>>());
    })
}

fn area(at: Point, size: Point) -> String {
    let [x, y, width, height] = [at.0, at.1, size.0, size.1].map(short);
    format!(r#"x="{x}" y="{y}" width="{width}" height="{height}""#)
}

fn list(points: &[Point]) -> String {
    points.iter().map(|&(x, y)| format!("{},{}", short(x), short(y))).collect::<Vec<_>>().join(" ")
}

fn short(length: f32) -> f32 {
    (length * 10.0).round() / 10.0
}

fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
