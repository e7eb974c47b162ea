//! The cells that a site covers, kept in no more memory than the input that describes them.
//!
//! Cells are numbered row after row, and a run is a range of those numbers. The points of lines and polygons
//! are columns and rows from the top-left corner, and may lie far off the grid.

use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use bestpath::Error;
use bestpath_base::memory;

use crate::Point;

pub type Run = Range<usize>;

/// A footprint may be replaced by this many runs, however few points it has.
const FEW_RUNS: usize = 256;

/// The union of some runs, lines and polygons. It includes walls.
#[derive(Clone, Debug, Default)]
pub struct Footprint {
    /// In order, and apart from each other.
    pub runs: Vec<Run>,
    /// Each covers the cells that it touches.
    pub lines: Vec<Vec<Point>>,
    /// Each has closed rings, and covers the cells whose centres lie in it.
    pub polygons: Vec<Vec<Vec<Point>>>,
}

/// Turns footprints into runs.
#[derive(Clone)]
pub struct Rasteriser<'a> {
    /// The rows to rasterise.
    pub rows: Range<usize>,
    pub cols: usize,
    pub cancel: Option<&'a AtomicBool>,
}

/// Collects runs that may overlap. It merges them whenever their number has doubled, which bounds its memory.
#[derive(Default)]
pub struct RunSet {
    runs: Vec<Run>,
    merged: usize,
}

impl RunSet {
    pub fn add(&mut self, run: Run) -> Result<(), Error> {
        if self.runs.len() > 2 * self.merged + (1 << 16) {
            self.merge();
        }
        if run.is_empty() { Ok(()) } else { Ok(memory::push(&mut self.runs, run)?) }
    }

    fn merge(&mut self) {
        self.runs.sort_unstable_by_key(|run| run.start);
        self.runs.dedup_by(|next, run| {
            let touches = next.start <= run.end;
            if touches {
                run.end = run.end.max(next.end);
            }
            touches
        });
        self.merged = self.runs.len();
    }

    pub fn finish(mut self) -> Vec<Run> {
        self.merge();
        self.runs.shrink_to_fit();
        self.runs
    }
}

impl Footprint {
    pub fn union(parts: impl IntoIterator<Item = Self>) -> Result<Self, Error> {
        let (mut union, mut runs) = (Self::default(), RunSet::default());
        for mut part in parts {
            part.runs.into_iter().try_for_each(|run| runs.add(run))?;
            union.lines.append(&mut part.lines);
            union.polygons.append(&mut part.polygons);
        }
        Ok(Self { runs: runs.finish(), ..union })
    }

    /// Takes its own `runs` in place of its shapes, unless they would need more memory.
    pub(super) fn compact(self, runs: Vec<Run>) -> Self {
        let points: usize = self.lines.iter().chain(self.polygons.iter().flatten()).map(Vec::len).sum();
        if runs.len() <= FEW_RUNS + self.runs.len() + points {
            Self { runs, ..Self::default() }
        } else {
            self
        }
    }
}

impl Rasteriser<'_> {
    /// The runs of the union of some footprints, in order.
    pub fn runs<'a>(&self, footprints: impl IntoIterator<Item = &'a Footprint>) -> Result<Vec<Run>, Error> {
        let (mut set, window) = (RunSet::default(), self.rows.start * self.cols..self.rows.end * self.cols);
        for Footprint { runs, lines, polygons } in footprints {
            self.check_cancel()?;
            let runs = runs[runs.partition_point(|run| run.end <= window.start)..].iter();
            for run in runs.take_while(|run| run.start < window.end) {
                set.add(run.start.max(window.start)..run.end.min(window.end))?;
            }
            lines.iter().try_for_each(|line| self.add_line(line, &mut set))?;
            for rings in polygons {
                self.add_polygon(rings, &mut set)?;
            }
        }
        Ok(set.finish())
    }

    pub fn check_cancel(&self) -> Result<(), Error> {
        if self.cancel.is_some_and(|flag| flag.load(Relaxed)) { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub fn add_line(&self, line: &[Point], set: &mut RunSet) -> Result<(), Error> {
        for (a, b) in segments(line) {
            self.check_cancel()?;
            for row in touched(a.1, b.1, &self.rows) {
                let (from, to) = if a.1 == b.1 {
                    (a.0, b.0)
                } else {
                    (x_at((a, b), row as f64), x_at((a, b), row as f64 + 1.0))
                };
                let cols = touched(from, to, &(0..self.cols));
                set.add(row * self.cols + cols.start..row * self.cols + cols.end)?;
            }
        }
        Ok(())
    }

    /// Adds the cells that a line touches, and where it goes exactly through a corner one more, so that each shares an edge
    /// with the next. No path can then slip through.
    pub fn add_chain(&self, line: &[Point], set: &mut RunSet) -> Result<(), Error> {
        let holding =
            |a: f64, b: f64, within: &Range<usize>| clamp(a.min(b).floor(), a.max(b).floor() + 1.0, within);
        for (a, b) in segments(line) {
            for row in holding(a.1, b.1, &self.rows) {
                // Two rows work out the same x for the border between them, and so share its column.
                let (top, bottom) = if a.1 < b.1 { (a, b) } else { (b, a) };
                let x = |y: f64| if y >= bottom.1 { bottom.0 } else { x_at((top, bottom), y) };
                let (from, to) = if a.1 == b.1 { (a.0, b.0) } else { (x(row as f64), x(row as f64 + 1.0)) };
                let cols = holding(from, to, &(0..self.cols));
                set.add(row * self.cols + cols.start..row * self.cols + cols.end)?;
            }
        }
        Ok(())
    }

    /// Adds the cells whose centres are within `radius` of a line. `axes` gives the vectors of a step down and of a step right near
    /// a point, in the unit of that radius.
    pub fn add_buffer(
        &self,
        line: &[Point],
        radius: f64,
        axes: impl Fn(Point) -> [[f64; 2]; 2],
        set: &mut RunSet,
    ) -> Result<(), Error> {
        let dot = |a: [f64; 2], b: [f64; 2]| a[0] * b[0] + a[1] * b[1];
        for &(x, y) in line {
            // The height and the width of a row, and how far right its cells lie of those above.
            let measure = |y: f64| {
                let [down, right] = axes((x, y));
                let width = dot(right, right).sqrt();
                (
                    (down[0] * right[1] - down[1] * right[0]).abs() / width,
                    width,
                    dot(down, right) / (width * width),
                )
            };
            let reach = radius / measure(y).0;
            for row in clamp((y - reach - 0.5).ceil(), (y + reach + 0.5).floor(), &self.rows) {
                let rows = row as f64 + 0.5 - y;
                let (height, width, skew) = measure(y + rows / 2.0);
                let middle = x - rows * skew;
                let half = (radius.powi(2) - (rows * height).powi(2)).max(0.0).sqrt() / width;
                let cols =
                    clamp((middle - half - 0.5).ceil(), (middle + half + 0.5).floor(), &(0..self.cols));
                set.add(row * self.cols + cols.start..row * self.cols + cols.end)?;
            }
        }
        for (a, b) in segments(line).filter(|(a, b)| a != b) {
            let aside = |at: Point, side: f64| {
                let [down, right] = axes(at);
                let along = [0, 1].map(|axis| (b.0 - a.0) * right[axis] + (b.1 - a.1) * down[axis]);
                let scale =
                    side * radius / (dot(along, along).sqrt() * (down[0] * right[1] - down[1] * right[0]));
                (at.0 + scale * dot(along, down), at.1 - scale * dot(along, right))
            };
            self.add_polygon(
                &[vec![aside(a, 1.0), aside(b, 1.0), aside(b, -1.0), aside(a, -1.0), aside(a, 1.0)]],
                set,
            )?;
        }
        Ok(())
    }

    /// Fills by the even-odd rule, and returns whether the polygon holds any centre.
    ///
    /// Each edge flips one bit in each row that it crosses: that of the first centre to its right. The bits that
    /// stay set are then the starts and the ends of the runs.
    pub fn add_polygon(&self, rings: &[Vec<Point>], set: &mut RunSet) -> Result<bool, Error> {
        let bounds = |coordinate: fn(&Point) -> f64, within: &Range<usize>| {
            let values = || rings.iter().flatten().map(coordinate);
            centres(
                values().fold(f64::INFINITY, f64::min),
                values().fold(f64::NEG_INFINITY, f64::max),
                within,
            )
        };
        let (rows, cols) = (bounds(|point| point.1, &self.rows), bounds(|point| point.0, &(0..self.cols)));
        if rows.is_empty() || cols.is_empty() {
            return Ok(false);
        }
        let words = cols.len() / 64 + 1;
        let mut flips: Vec<u64> = memory::zeroed(rows.len() * words)?;
        for (a, b) in rings.iter().flat_map(|ring| segments(ring)) {
            self.check_cancel()?;
            for row in centres(a.1.min(b.1), a.1.max(b.1), &rows) {
                let col = ((x_at((a, b), row as f64 + 0.5) - 0.5).ceil() as usize)
                    .clamp(cols.start, cols.end)
                    - cols.start;
                flips[(row - rows.start) * words + col / 64] ^= 1 << (col % 64);
            }
        }
        let mut any = false;
        for (row, words) in rows.zip(flips.chunks(words)) {
            let mut start = None;
            for (first, mut word) in (row * self.cols + cols.start..).step_by(64).zip(words.iter().copied()) {
                while word != 0 {
                    let at = first + word.trailing_zeros() as usize;
                    word &= word - 1;
                    match start.take() {
                        Some(start) => any = set.add(start..at).map(|()| true)?,
                        None => start = Some(at),
                    }
                }
            }
        }
        Ok(any)
    }
}

/// The indexes from `first` to before `end` that lie `within` a range.
fn clamp(first: f64, end: f64, within: &Range<usize>) -> Range<usize> {
    (first as usize).clamp(within.start, within.end)..(end as usize).clamp(within.start, within.end)
}

/// The indexes of the cells whose centres lie in an interval.
fn centres(low: f64, high: f64, within: &Range<usize>) -> Range<usize> {
    clamp((low - 0.5).ceil(), (high - 0.5).ceil(), within)
}

/// The indexes of the cells that an interval passes through. An interval of no length lies in one cell.
fn touched(a: f64, b: f64, within: &Range<usize>) -> Range<usize> {
    let first = a.min(b).floor();
    clamp(first, a.max(b).ceil().max(first + 1.0), within)
}

/// A line of one point has one segment, of no length.
fn segments(line: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    line.iter().copied().zip(line.iter().copied().skip(usize::from(line.len() > 1)))
}

fn x_at((a, b): (Point, Point), y: f64) -> f64 {
    a.0 + (b.0 - a.0) * ((y - a.1) / (b.1 - a.1)).clamp(0.0, 1.0)
}
