//! Routes as lines, or as tinted pixels where lines would make too large a file.

use std::collections::HashSet;

use super::Position;
use super::legend::{Key, Legend};
use super::view::View;
use crate::draw::heatmap::Rgb;
use crate::draw::scene::{Pixels, Point, Shape, WHITE};

/// The best route has the first colour.
pub const ROUTE_COLOURS: [Rgb; 7] = [
    [222, 45, 38],
    [24, 84, 200],
    [150, 40, 170],
    [24, 24, 28],
    [240, 130, 0],
    [0, 140, 140],
    [120, 120, 120],
];
/// All the lines of a picture may have this many corners.
const MOST_CORNERS: usize = 48_000;
/// Starting a line takes as much room in a file as this many corners.
const CORNERS_PER_LINE: usize = 6;
/// Remembering more segments than this would take too much memory.
const MOST_SEGMENTS: usize = 400_000;

/// The routes that share a colour and an entry in the legend.
pub struct MapLines<'a> {
    pub name: String,
    pub colour: Rgb,
    pub width: f32,
    pub segments: Box<dyn Iterator<Item = [Position; 2]> + 'a>,
}

/// Marks the pixels that the routes pass as `drawn`.
pub fn paint(
    all: Vec<MapLines>,
    view: &View,
    drawn: &mut [bool],
    shapes: &mut Vec<Shape>,
    legend: &mut Legend,
) {
    legend.routes.extend(all.iter().map(|lines| (Key::Line(lines.colour), lines.name.clone())));
    let most_corners = MOST_CORNERS / all.len().max(1);
    // Every casing lies under every line, so that two routes side by side do not hide each other.
    let mut cores = Vec::new();
    for MapLines { colour, width, segments, .. } in all.into_iter().rev() {
        let (mut passed, mut tracer) = (vec![0; drawn.len()], Some(Tracer::default()));
        for segment in segments {
            let [from, to] = segment.map(|position| view.point(position));
            for pixel in view.pixels_between(from, to) {
                (passed[pixel], drawn[pixel]) = (1, true);
            }
            tracer.iter_mut().for_each(|tracer| tracer.add(view, from, to));
            tracer.take_if(|tracer| tracer.corners > most_corners || tracer.seen.len() > MOST_SEGMENTS);
        }
        let Some(Tracer { lines, .. }) = tracer else {
            let palette = vec![(colour, 0), (colour, 200)];
            cores.push(view.image(Pixels { width: view.width, samples: passed, palette }));
            continue;
        };
        for points in lines {
            shapes.push(Shape::Line { points: points.clone(), width: width + 2.0, colour: WHITE });
            cores.push(Shape::Line { points, width, colour });
        }
    }
    shapes.append(&mut cores);
}

/// Joins segments into lines. Routes tend to share most of their segments, and each is kept once.
#[derive(Default)]
struct Tracer {
    lines: Vec<Vec<Point>>,
    corners: usize,
    /// The pixels at the ends of each segment.
    seen: HashSet<(u32, u32)>,
}

impl Tracer {
    fn add(&mut self, view: &View, from: Point, to: Point) {
        let (first, last) = (view.pixel(from) as u32, view.pixel(to) as u32);
        if first == last || !self.seen.insert((first.min(last), first.max(last))) {
            return;
        }
        let goes_on =
            |line: &&mut Vec<Point>| line.last().is_some_and(|&end| view.pixel(end) as u32 == first);
        let Some(line) = self.lines.last_mut().filter(goes_on) else {
            self.lines.push(vec![from, to]);
            self.corners += 2 + CORNERS_PER_LINE;
            return;
        };
        match &mut line[..] {
            [.., before, end] if is_straight(*before, *end, to) => *end = to,
            _ => {
                line.push(to);
                self.corners += 1;
            }
        }
    }
}

/// Whether the direction from `a` to `b` is that from `b` to `c`, but for rounding.
fn is_straight(a: Point, b: Point, c: Point) -> bool {
    let (one, other) = ((b.0 - a.0, b.1 - a.1), (c.0 - b.0, c.1 - b.1));
    (one.0 * other.1 - one.1 * other.0).abs() < 1e-3 * (one.0 * other.0 + one.1 * other.1)
}
