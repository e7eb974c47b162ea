//! Several pictures in one file.

use bestpath_base::memory;

use super::scene::{Point, Scene, Shape, WHITE};
use super::{ImageFormat, Picture, layout};
use crate::Error;

/// The content of a picture file that shows `pictures` from left to right.
pub fn render_beside(pictures: &[Picture], format: ImageFormat) -> Result<Vec<u8>, Error> {
    memory::check(pictures.iter().map(|picture| layout::memory_for(&picture.grid)).sum())?;
    let mut page = Scene { size: (0, 0), shapes: Vec::new() };
    for Scene { size, mut shapes } in pictures.iter().map(layout::compose) {
        shapes.iter_mut().flat_map(points).for_each(|point| point.0 += page.size.0 as f32);
        page.shapes.append(&mut shapes);
        page.size = (page.size.0 + size.0, page.size.1.max(size.1));
    }
    let size = (page.size.0 as f32, page.size.1 as f32);
    page.shapes.insert(0, Shape::Rect { at: (0.0, 0.0), size, radius: 0.0, colour: WHITE });
    format.render(&page)
}

fn points(shape: &mut Shape) -> Vec<&mut Point> {
    match shape {
        Shape::Rect { at, .. } | Shape::Image { at, .. } | Shape::Text { at, .. } => vec![at],
        Shape::Line { points, .. } => points.iter_mut().collect(),
        Shape::Triangle { points, .. } => points.iter_mut().collect(),
        Shape::Area { rings, .. } => rings.iter_mut().flatten().collect(),
    }
}
