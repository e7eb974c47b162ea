//! The heights along a route, against its distance.

use super::ImageFormat;
use super::axes::GREY;
use super::layout::{FONT_SIZE, round_step, text_width};
use super::page::{Page, ticks};
use super::scene::{Point, Shape};
use crate::Error;

const SIZE: Point = (860.0, 280.0);
/// Without this least range in metres, nearly level ground would look like mountains.
const LEAST_RANGE: f64 = 10.0;

pub struct ProfilePicture<'a> {
    pub title: &'a str,
    pub caption: &'a str,
    /// The label of the horizontal axis, with the unit of the distances.
    pub distance_label: &'a str,
    /// Distances that rise from 0, each with its height in metres. A height that is NaN is left out.
    pub points: &'a [(f64, f64)],
}

impl ProfilePicture<'_> {
    /// The content of a picture file.
    pub fn render(&self, format: ImageFormat) -> Result<Vec<u8>, Error> {
        let length = self.points.last().map(|point| point.0).filter(|&length| length > 0.0).unwrap_or(1.0);
        let (low, high) = self.range();
        let (across, down) = (ticks(0.0, length, SIZE.0, 70.0), ticks(high, low, SIZE.1, 32.0));
        let levels: Vec<f32> = down.iter().map(|&(share, _)| share * SIZE.1).collect();
        let down = down.into_iter().map(|(share, text)| (share, format!("{text} m"))).collect();
        let mut page = Page::new(self.title, self.caption, SIZE, [across, down])?;
        let ((left, top), bottom) = (page.at, page.at.1 + SIZE.1);
        for y in levels {
            page.shapes.push(Shape::centred(
                (left + SIZE.0 / 2.0, top + y),
                (SIZE.0, 1.0),
                0.0,
                [226, 229, 233],
            ));
        }
        let pixels = self.points.iter().filter(|point| !point.1.is_nan()).map(|&(distance, height)| {
            (
                left + (distance / length) as f32 * SIZE.0,
                top + ((high - height) / (high - low)) as f32 * SIZE.1,
            )
        });
        let points = thinned(pixels);
        if let (Some(first), Some(last)) = (points.first(), points.last()) {
            let ring = [&points[..], &[(last.0, bottom), (first.0, bottom)]].concat();
            page.shapes.push(Shape::Area { rings: vec![ring], colour: [196, 160, 108], opacity: 110 });
        }
        page.shapes.push(Shape::Line { points, width: 2.2, colour: super::map::ROUTE_COLOURS[0] });
        page.paint_frame();
        let at = (left + (SIZE.0 - text_width(self.distance_label)) / 2.0, bottom + 36.0);
        page.write(at, FONT_SIZE, GREY, self.distance_label.into());
        page.render(format)
    }

    /// The round heights at the bottom and at the top of the frame.
    fn range(&self) -> (f64, f64) {
        let heights = || self.points.iter().map(|point| point.1).filter(|height| !height.is_nan());
        let [low, high] = [f64::min, f64::max].map(|pick| heights().reduce(pick).unwrap_or(0.0));
        let spare = ((LEAST_RANGE - (high - low)) / 2.0).max((high - low) / 20.0);
        let step = round_step((high - low + 2.0 * spare) / 12.0);
        (((low - spare) / step).floor() * step, ((high + spare) / step).ceil() * step)
    }
}

/// Keeps only the highest and the lowest point in each column of pixels, in their order.
fn thinned(points: impl Iterator<Item = Point>) -> Vec<Point> {
    let mut kept: Vec<Point> = Vec::new();
    for point in points {
        match &mut kept[..] {
            [.., a, b] if a.0.floor() == point.0.floor() => {
                if (point.1 - b.1) * (b.1 - a.1) >= 0.0 {
                    *b = point;
                } else if (point.1 - a.1) * (a.1 - b.1) > 0.0 {
                    (*a, *b) = (*b, point);
                }
            }
            _ => kept.push(point),
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::thinned;

    #[test]
    fn thinning_keeps_peaks_and_pits() {
        let points = [(0.0, 5.0), (0.1, 6.0), (0.2, 9.0), (0.3, 1.0), (0.4, 4.0), (1.0, 3.0)];
        assert_eq!(thinned(points.into_iter()), [(0.2, 9.0), (0.3, 1.0), (1.0, 3.0)]);
    }
}
