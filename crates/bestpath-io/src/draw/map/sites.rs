//! Sites as symbols or as outlines, with their names.

use super::Position;
use super::legend::{Key, Legend};
use super::view::View;
use crate::draw::heatmap::Rgb;
use crate::draw::layout::{FONT_SIZE, small_text, text_width};
use crate::draw::page::shortened;
use crate::draw::route::{END, START, badge};
use crate::draw::scene::{INK, Point, Shape, WHITE};

const AREA: Rgb = [92, 40, 130];
const LABEL_HEIGHT: f32 = FONT_SIZE + 4.0;

#[derive(Default)]
pub struct MapSites<'a> {
    /// The first get the best places for their names.
    pub points: Vec<MapSite<'a>>,
    /// The rings of each site that covers several cells. No ring repeats its first corner.
    pub areas: Vec<Vec<Vec<Position>>>,
}

pub struct MapSite<'a> {
    pub at: Position,
    /// It is `None` for an area, which gets only its name.
    pub symbol: Option<Symbol>,
    /// It is empty if the site has no label.
    pub name: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Symbol {
    Start,
    End,
    Place,
    /// One of so many places that larger symbols would hide the map.
    Dot,
}

impl Symbol {
    pub(super) fn paint(self, at: Point, shapes: &mut Vec<Shape>) {
        match self {
            Self::Start => badge(at, (13.0, 13.0), 6.5, START, shapes),
            Self::End => badge(at, (12.0, 12.0), 2.0, END, shapes),
            Self::Place => badge(at, (8.0, 8.0), 4.0, INK, shapes),
            Self::Dot => shapes.push(Shape::centred(at, (2.6, 2.6), 1.3, INK)),
        }
    }
}

/// Marks the pixels that the outlines pass as `drawn`.
pub fn paint_areas(
    sites: &MapSites,
    view: &View,
    drawn: &mut [bool],
    shapes: &mut Vec<Shape>,
    legend: &mut Legend,
) {
    for rings in &sites.areas {
        let rings: Vec<Vec<Point>> =
            rings.iter().map(|ring| ring.iter().map(|&at| view.point(at)).collect()).collect();
        for (&from, &to) in rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1))) {
            view.pixels_between(from, to).for_each(|pixel| drawn[pixel] = true);
        }
        paint_rings(rings, shapes);
    }
    if !sites.areas.is_empty() {
        legend.places.push((Key::Area, "place".into()));
    }
}

pub fn paint_rings(rings: Vec<Vec<Point>>, shapes: &mut Vec<Shape>) {
    shapes.push(Shape::Area { rings: rings.clone(), colour: AREA, opacity: 80 });
    for mut points in rings {
        points.extend(points.first().copied());
        shapes.push(Shape::Line { points, width: 1.5, colour: AREA });
    }
}

/// Paints the symbols and the names. A name covers as few of the `drawn` pixels as it can.
pub fn paint_points(
    sites: &MapSites,
    view: &View,
    drawn: &[bool],
    shapes: &mut Vec<Shape>,
    legend: &mut Legend,
) {
    let symbols = || sites.points.iter().filter_map(|site| Some((site.symbol?, view.point(site.at))));
    symbols().rev().for_each(|(symbol, at)| symbol.paint(at, shapes));
    let names =
        [(Symbol::Start, "start"), (Symbol::End, "end"), (Symbol::Place, "place"), (Symbol::Dot, "place")];
    let shown = names.into_iter().filter(|&(symbol, _)| symbols().any(|(own, _)| own == symbol));
    legend.places.extend(shown.map(|(symbol, name)| (Key::Symbol(symbol), name.into())));

    let mut taken: Vec<_> = symbols().map(|(_, at)| LabelBox { at, half: (6.0, 6.0) }).collect();
    for site in sites.points.iter().filter(|site| !site.name.trim().is_empty()) {
        let (name, (x, y)) = (shortened(site.name, 24), view.point(site.at));
        let half = (text_width(&name) / 2.0 + 3.0, LABEL_HEIGHT / 2.0);
        let sides = [(0, 0), (1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1)];
        let beside = |gap: f32, (right, down): (i8, i8)| LabelBox {
            at: (x + f32::from(right) * (half.0 + gap), y + f32::from(down) * (half.1 + gap)),
            half,
        };
        // The name of a small area stands outside it.
        let gaps: &[f32] = if site.symbol.is_some() { &[11.0] } else { &[11.0, 20.0, 28.0] };
        let is_free =
            |patch: &LabelBox| patch.is_within(view) && !taken.iter().any(|other| other.overlaps(patch));
        let free = gaps.iter().flat_map(|&gap| sides.map(|side| beside(gap, side))).filter(is_free);
        // A name that has no room is left out, since two on top of each other cannot be read.
        if let Some(patch) = free.min_by_key(|patch| patch.pixels(view).filter(|&pixel| drawn[pixel]).count())
        {
            shapes.push(Shape::centred(patch.at, (2.0 * half.0, LABEL_HEIGHT), 3.0, WHITE));
            shapes.push(small_text(patch.at, name, INK));
            taken.push(patch);
        }
    }
}

/// A rectangle about a centre, with half its width and half its height.
struct LabelBox {
    at: Point,
    half: Point,
}

impl LabelBox {
    fn overlaps(&self, other: &Self) -> bool {
        (self.at.0 - other.at.0).abs() < self.half.0 + other.half.0
            && (self.at.1 - other.at.1).abs() < self.half.1 + other.half.1
    }

    fn is_within(&self, view: &View) -> bool {
        let (x, y) = (self.at.0 - view.at.0, self.at.1 - view.at.1);
        (self.half.0..=view.size().0 - self.half.0).contains(&x)
            && (self.half.1..=view.size().1 - self.half.1).contains(&y)
    }

    fn pixels(&self, view: &View) -> impl Iterator<Item = usize> {
        let along =
            |middle: f32, half: f32| (0..(2.0 * half) as usize).map(move |by| middle - half + by as f32);
        along(self.at.1, self.half.1)
            .flat_map(move |y| along(self.at.0, self.half.0).map(move |x| view.pixel((x, y))))
    }
}
