//! The lines of a picture, with their colours and their entries in the legend.

use bestpath_io::draw::map::{MapLines, ROUTE_COLOURS};

use super::window::Seam;
use super::{Subject, words};
use crate::{Map, Point, Route};

const WIDTH: f32 = 3.0;

/// Whether the later routes are alternatives to the first.
pub fn are_alternatives(routes: &[&Route]) -> bool {
    routes.last().is_some_and(|route| route.is_alternative)
}

pub fn lines<'a>(map: &'a Map, subject: &'a Subject, seam: Seam) -> Vec<MapLines<'a>> {
    let wraps = map.geobox.wraps();
    let group = |name: String, rank: usize, width: f32, routes: &'a [&'a Route]| {
        let steps = routes.iter().flat_map(|route| route.vertices().windows(2));
        let segments =
            steps.flat_map(move |pair| cut([pair[0], pair[1]].map(|cell| seam.centre(cell)), seam, wraps));
        MapLines { name, colour: ROUTE_COLOURS[rank], width, segments: Box::new(segments) }
    };
    let entry = |name: &str, route: &Route| {
        format!(
            "{name}: {}, {}",
            words::total(map, words::drawn_total(route)),
            words::length(map, route.length)
        )
    };
    match (subject, subject.routes()) {
        (&Subject::Score { positions, total, .. }, best) => {
            let steps = positions.windows(2).map(move |pair| [pair[0], pair[1]].map(|at| seam.position(at)));
            let existing = MapLines {
                name: format!(
                    "existing: {}",
                    total.map_or("invalid".into(), |total| words::total(map, total))
                ),
                colour: ROUTE_COLOURS[1],
                // It shows on both sides of the best route where the two run together.
                width: WIDTH + 2.0,
                segments: Box::new(steps.flat_map(move |segment| cut(segment, seam, wraps))),
            };
            let name = |route: &&Route| format!("best: {}", words::total(map, words::drawn_total(route)));
            best.first()
                .map(|route| group(name(route), 0, WIDTH - 0.5, best))
                .into_iter()
                .chain([existing])
                .collect()
        }
        (_, []) => Vec::new(),
        (_, one @ [_]) => vec![group("route".into(), 0, WIDTH, one)],
        (_, all) if are_alternatives(all) => {
            let (named, rest) = all.split_at(all.len().min(ROUTE_COLOURS.len() - 1));
            let own = named.chunks(1).enumerate().map(|(rank, one)| {
                let name = if rank == 0 { "best".into() } else { format!("route {}", rank + 1) };
                group(entry(&name, one[0]), rank, WIDTH, one)
            });
            own.chain((!rest.is_empty()).then(|| group("later routes".into(), named.len(), 2.0, rest)))
                .collect()
        }
        (_, all) => vec![group("routes".into(), 0, if all.len() <= 30 { 2.5 } else { 1.5 }, all)],
    }
}

/// A segment itself or, if its short way round crosses the seam, its two parts.
fn cut([from, to]: [Point; 2], seam: Seam, wraps: bool) -> impl Iterator<Item = [Point; 2]> {
    let (first, cols) = (seam.col as f64, seam.cols as f64);
    if !wraps || (to.0 - from.0).abs() <= cols / 2.0 {
        return [Some([from, to]), None].into_iter().flatten();
    }
    let (leaves, returns) = if from.0 > to.0 { (first + cols, first) } else { (first, first + cols) };
    let (before, after) = ((leaves - from.0).abs(), (to.0 - returns).abs());
    let row = from.1 + (to.1 - from.1) * before / (before + after).max(f64::MIN_POSITIVE);
    [Some([from, (leaves, row)]), Some([(returns, row), to])].into_iter().flatten()
}
