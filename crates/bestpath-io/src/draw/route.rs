//! Paints a path as arrows between values, as a line, or as tinted cells where a line would cover the grid.

use bestpath::Offset;

use super::annotations::{self, Annotation};
use super::heatmap::{ColourScale, Rgb};
use super::layout::{Viewport, longest_label};
use super::scene::{CHAR_WIDTH, INK, Pixels, Point, Shape, WHITE};
use super::{MOST_MARKERS, Picture, marks};

pub(super) const START: Rgb = [26, 137, 60];
pub(super) const END: Rgb = [200, 30, 110];
/// A line with more corners than this makes too large a file.
const MOST_CORNERS: usize = 60_000;

/// A symbol in the picture, which gets an entry in the legend.
#[derive(Clone, Copy)]
pub enum Marker {
    Start,
    End,
    Source,
    Line,
    Tint,
    Annotation(Annotation),
}

impl Marker {
    pub fn name(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::End => "end",
            Self::Source => "source",
            Self::Line => "path",
            Self::Tint => "visited",
            Self::Annotation(annotation) => annotation.name(),
        }
    }

    pub fn paint(self, at: Point, scale: &ColourScale, shapes: &mut Vec<Shape>) {
        match self {
            Self::Start => badge(at, (15.0, 15.0), 7.5, START, shapes),
            Self::Annotation(annotation) => annotation.paint(at, shapes),
            Self::Source => badge(at, (9.0, 9.0), 4.5, INK, shapes),
            Self::End => badge(at, (14.0, 14.0), 2.0, END, shapes),
            Self::Line => shapes.push(Shape::centred(at, (16.0, 4.0), 2.0, path_colour(scale))),
            Self::Tint => shapes.push(Shape::centred(at, (16.0, 16.0), 3.0, path_colour(scale))),
        }
    }
}

/// A colour that the scale does not have.
fn path_colour(scale: &ColourScale) -> Rgb {
    if scale.is_diverging() { INK } else { [255, 75, 43] }
}

pub fn paint(picture: &Picture, view: &Viewport, shapes: &mut Vec<Shape>) -> Vec<Marker> {
    // Many sources would hide the map, and on a tile a mark would hide its value.
    let sources = picture.sources.filter(|sources| (1..=MOST_MARKERS).contains(&sources.len()));
    let aside = if view.labels.is_some() { 0.34 * view.cell_size.0 } else { 0.0 };
    for &(row, col) in sources.unwrap_or_default() {
        let (x, y) = view.centre((row as isize, col as isize));
        Marker::Source.paint((x - aside, y - aside), &view.heatmap.scale, shapes);
    }
    let clearance = marks::paint_clearance(picture, view, shapes).then_some(Annotation::Clearance);
    marks::paint_lines(picture, view, shapes);
    let alternatives = marks::paint_alternatives(picture, view, shapes);
    let markers = sources.map(|_| Marker::Source).into_iter().chain(paint_path(picture, view, shapes));
    let line = (!picture.marks.lines.is_empty()).then_some(Annotation::Vertex);
    let markers =
        markers.chain(alternatives.into_iter().chain(line).chain(clearance).map(Marker::Annotation));
    markers.chain(annotations::paint(picture, view, shapes).map(Marker::Annotation)).collect()
}

/// How often the path visits each block.
fn count_visits(picture: &Picture, view: &Viewport) -> Vec<u32> {
    let (rows, cols) = view.heatmap.shape;
    let mut visits = vec![0u32; rows * cols];
    for ((row, col), _) in picture.positions().map(|at| view.heatmap.locate(&picture.grid, at)) {
        visits[row * cols + col] = visits[row * cols + col].saturating_add(1);
    }
    visits
}

/// The corners of the path's line, up to just past [`MOST_CORNERS`]. The line is split where it wraps round the grid.
pub(super) fn trace(picture: &Picture, view: &Viewport) -> Vec<Vec<Point>> {
    let Some(mut last) = picture.positions().next() else { return Vec::new() };
    let (mut lines, mut corners, mut earlier) = (Vec::new(), vec![view.centre(last)], 0);
    for position in picture.positions() {
        if earlier + corners.len() > MOST_CORNERS {
            break;
        } else if let Some([beyond, before]) = picture.wrap_ends(last, position) {
            let gaps = match picture.step(last, position) {
                // A short step sticks out a little, so that it can be seen.
                (-1..=1, -1..=1) => vec![[beyond, before].map(|outside| view.centre(outside))],
                step => {
                    let crossings = edge_crossings(picture.grid.shape(), last, step);
                    crossings.into_iter().map(|gap| gap.map(|at| view.point(at))).collect()
                }
            };
            for [leaves, returns] in gaps {
                corners.push(leaves);
                earlier += corners.len();
                lines.push(std::mem::replace(&mut corners, vec![returns]));
            }
        }
        extend(&mut corners, view.centre(position));
        last = position;
    }
    lines.push(corners);
    lines
}

/// Where a step that wraps leaves the grid, and where it comes back. Near a corner it does so twice.
fn edge_crossings(shape: (usize, usize), from: (isize, isize), step: Offset) -> Vec<[[f32; 2]; 2]> {
    let sides = [shape.0, shape.1].map(|side| side as f32);
    let [mut from, step] = [from, step].map(|(row, col)| [row as f32, col as f32]);
    // The share of the step that lies before the edge on each axis.
    let mut shares = [0, 1].map(|axis| {
        let room = if step[axis] > 0.0 { sides[axis] - 0.5 - from[axis] } else { from[axis] + 0.5 };
        (room / step[axis].abs(), axis)
    });
    shares.sort_by(|a, b| a.0.total_cmp(&b.0));
    let cross = |(share, axis): (f32, usize)| {
        let along = |from: [f32; 2]| [0, 1].map(|axis| from[axis] + share * step[axis]);
        let leaves = along(from);
        from[axis] -= sides[axis].copysign(step[axis]);
        [leaves, along(from)]
    };
    shares.into_iter().filter(|&(share, _)| share < 1.0).map(cross).collect()
}

fn paint_path(picture: &Picture, view: &Viewport, shapes: &mut Vec<Shape>) -> Vec<Marker> {
    let Some(start) = picture.positions().next() else { return Vec::new() };
    if let Some(labels) = &view.labels {
        paint_arrows(picture, view, labels, shapes);
        return vec![Marker::Start, Marker::End, Marker::Line];
    }
    let (heatmap, colour) = (&view.heatmap, path_colour(&view.heatmap.scale));
    let (lines, end) = (trace(picture, view), picture.positions().last().unwrap_or(start));
    let too_many = lines.iter().map(Vec::len).sum::<usize>() > MOST_CORNERS;
    let cell_size = view.cell_size.0.min(view.cell_size.1);
    let area = view.size().0 * view.size().1;
    let length: f32 =
        lines.iter().flat_map(|line| line.windows(2)).map(|pair| distance(pair[0], pair[1])).sum();
    // The share of the map that a line of the usual width would hide.
    let hidden = length * 5.0 / area;
    let mark = if too_many || (hidden > 0.3 && cell_size < 4.0) {
        shapes.push(view.image(tint(view, &count_visits(picture, view), colour)));
        Marker::Tint
    } else {
        let width =
            if hidden > 0.1 { (cell_size * 0.22).clamp(1.2, 5.0) } else { (cell_size * 0.3).clamp(2.5, 6.0) };
        if hidden <= 0.1 || cell_size >= 16.0 {
            shapes.extend(lines.iter().map(|line| Shape::Line {
                points: line.clone(),
                width: width + 2.4,
                colour: WHITE,
            }));
        }
        shapes.extend(lines.into_iter().map(|points| Shape::Line { points, width, colour }));
        Marker::Line
    };
    marks::paint_vertices(picture, view, shapes);
    Marker::End.paint(view.centre(end), &heatmap.scale, shapes);
    Marker::Start.paint(view.centre(start), &heatmap.scale, shapes);
    vec![Marker::Start, Marker::End, mark]
}

/// Adds a point to a line, unless it is within a pixel of the last or only lengthens a straight piece.
fn extend(corners: &mut Vec<Point>, point: Point) {
    match corners[..] {
        [.., last] if distance(last, point) < 0.9 => {}
        [.., a, ref mut b] if direction(a, *b) == direction(*b, point) => *b = point,
        _ => corners.push(point),
    }
}

/// An image of the visited blocks in the path's colour. If over a quarter are visited, the values must show
/// through. Single cells are then translucent, and larger blocks get hatching that darkens with their visits.
fn tint(view: &Viewport, visits: &[u32], colour: Rgb) -> Pixels {
    const LEVELS: u64 = 5;
    let crowded = visits.iter().filter(|&&count| count > 0).count() * 4 > visits.len();
    let (width, cells) = (view.heatmap.shape.1, (view.heatmap.block.0 * view.heatmap.block.1) as u64);
    let level = |(i, &count): (usize, &u32)| match count {
        0 => 0,
        _ if !crowded => LEVELS,
        _ if cells == 1 => 2,
        _ if (i / width + i % width) % 14 < 2 => (u64::from(count) * LEVELS).div_ceil(cells).min(LEVELS),
        _ => 0,
    } as u8;
    let palette = (0..=LEVELS).map(|level| (colour, (level * 255 / LEVELS) as u8)).collect();
    Pixels { width, samples: visits.iter().enumerate().map(level).collect(), palette }
}

/// Puts each visited value on a badge, with an arrow to the next.
fn paint_arrows(picture: &Picture, view: &Viewport, labels: &[Option<String>], shapes: &mut Vec<Shape>) {
    // Without state, a valid path is no longer than this, and an invalid one has shown its fault by then.
    let most_cells = if picture.annotations.is_some() { MOST_CORNERS / 8 } else { 2 * labels.len() };
    let path: Vec<_> = picture.positions().take(most_cells).collect();
    let (cell_size, size, colour) = (view.cell_size.0, view.label_size(), path_colour(&view.heatmap.scale));
    let longest = longest_label(labels);
    let height = (size * 1.75).max(cell_size * 0.36);
    let extent = (height.max(longest as f32 * CHAR_WIDTH * size + cell_size * 0.11), height);
    let (width, head) = (cell_size.min(64.0) * 0.06, cell_size.min(64.0) * 0.17);
    let strokes = |pair: &[(isize, isize)]| match picture.wrap_ends(pair[0], pair[1]) {
        Some([beyond, before]) => vec![[pair[0], beyond], [before, pair[1]]],
        None => vec![[pair[0], pair[1]]],
    };
    for pair in path.windows(2).filter(|pair| pair[0] != pair[1]).flat_map(strokes) {
        let (from, to) = (view.centre(pair[0]), view.centre(pair[1]));
        let (x, y) = direction(from, to);
        let on_grid = view.heatmap.locate(&picture.grid, pair[1]).1;
        let gap = if on_grid { (extent.0 - height) / 2.0 * x.abs() + height / 2.0 + 2.5 } else { 0.0 };
        let point = |back: f32, aside: f32| (to.0 - x * back - y * aside, to.1 - y * back + x * aside);
        let [tip, left, right] =
            [point(gap, 0.0), point(gap + head, head * 0.6), point(gap + head, -head * 0.6)];
        let shaft = vec![from, point(gap + head, 0.0)];
        shapes.push(Shape::Line { points: shaft.clone(), width: width + 3.0, colour: WHITE });
        shapes.push(Shape::Line { points: vec![tip, left, right, tip], width: 3.0, colour: WHITE });
        shapes.push(Shape::Line { points: shaft, width, colour });
        shapes.push(Shape::Triangle { points: [tip, left, right], colour });
    }
    for (i, &position) in path.iter().enumerate() {
        let ((row, col), true) = view.heatmap.locate(&picture.grid, position) else { continue };
        let (fill, radius, colour) = match i {
            _ if position == path[0] => (START, height / 2.0, WHITE),
            _ if i + 1 == path.len() => (END, 4.0, WHITE),
            _ => (WHITE, height / 2.0, INK),
        };
        let at = view.centre(position);
        badge(at, extent, radius, fill, shapes);
        let text = labels[row * view.heatmap.shape.1 + col].clone().unwrap_or_else(|| "#".into());
        shapes.push(Shape::Text { at, size, colour, text });
    }
}

/// A rounded rectangle with a rim that sets it off from any background.
pub(super) fn badge(at: Point, size: Point, radius: f32, fill: Rgb, shapes: &mut Vec<Shape>) {
    let (rim, colour) = if fill == WHITE { (1.0, INK) } else { (2.0, WHITE) };
    shapes.push(Shape::centred(at, (size.0 + 2.0 * rim, size.1 + 2.0 * rim), radius + rim, colour));
    shapes.push(Shape::centred(at, size, radius, fill));
}

fn distance(a: Point, b: Point) -> f32 {
    (b.0 - a.0).hypot(b.1 - a.1)
}

fn direction(a: Point, b: Point) -> Point {
    let length = distance(a, b);
    ((b.0 - a.0) / length, (b.1 - a.1) / length)
}

#[cfg(test)]
mod tests {
    use super::edge_crossings;

    #[test]
    fn a_long_step_that_wraps_keeps_its_slope() {
        assert_eq!(edge_crossings((20, 20), (5, 18), (2, 8)), [[[5.375, 19.5], [5.375, -0.5]]]);
        assert_eq!(
            edge_crossings((20, 20), (1, 3), (-8, -8)),
            [[[-0.5, 1.5], [19.5, 1.5]], [[17.5, -0.5], [17.5, 19.5]]]
        );
    }
}
