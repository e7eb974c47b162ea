//! The sweep by rows, with vectors. Only steps along a row, which wait for each other, go cell by cell.

use fearless_simd::Simd;

use super::order::{Order, Stage};
use super::{Acyclic, Swept};
use crate::engines::strip::{Strip, Tap, WIDTH};
use crate::model::error::Error;
use crate::model::offsets::Offset;
use crate::result::links::{FIRST_ARC, SOURCE, UNREACHED};
use crate::sys::memory;
use crate::sys::simd::{prefetch_far, widest};
use crate::task::extent::Extent;
use crate::task::frame::Frame;
use crate::task::graph::Sources;
use crate::task::load::{Lane, Loader, Spread};
use crate::task::stencil::Arc;
use crate::task::totals::{Total, Totals};

/// The fast path of an accumulator type. `None` leaves the work to the plain twin.
pub(crate) trait ByRows: Total {
    fn sweep(_: &Acyclic<Self>) -> Result<Option<Swept<Self>>, Error> {
        Ok(None)
    }
}

impl ByRows for i128 {}

impl ByRows for f64 {
    fn sweep(job: &Acyclic<Self>) -> Result<Option<Swept<Self>>, Error> {
        match job.order {
            Order::Rows(frame) if !job.isa.is_plain() => Sweep::new(job, frame)?.run().map(Some),
            _ => Ok(None),
        }
    }
}

/// The last few rows of several planes, with margins that hold walls or the other side of the grid.
struct Ring {
    cells: Vec<f64>,
    shape: Shape,
}

#[derive(Clone, Copy)]
struct Shape {
    cols: usize,
    margin: usize,
    pitch: usize,
    /// A power of two.
    depth: usize,
    /// Makes the rows start on a cache line.
    skip: usize,
}

impl Shape {
    /// Where the cell is that lies at an offset from the first of a row. Rows above the grid are walls.
    #[inline(always)]
    fn place(self, plane: usize, row: usize, (down, right): Offset) -> usize {
        let line = plane * self.depth + (row.wrapping_add_signed(down) & (self.depth - 1));
        (self.skip + line * self.pitch + self.margin).wrapping_add_signed(right)
    }
}

impl Ring {
    fn new(planes: usize, cols: usize, span: (usize, usize)) -> Result<Self, Error> {
        let (margin, depth) = (span.1.next_multiple_of(8), (span.0 + 1).next_power_of_two());
        // An odd number of cache lines keeps the rows out of each other's sets.
        let pitch = (cols.next_multiple_of(WIDTH) + 2 * margin) | 8;
        let cells = memory::filled(8 + planes * depth * pitch, f64::NONE)?;
        let skip = cells.as_ptr().addr().wrapping_neg() % 64 / 8;
        Ok(Self { cells, shape: Shape { cols, margin, pitch, depth, skip } })
    }

    #[inline(always)]
    fn row(&mut self, plane: usize, row: usize) -> &mut [f64] {
        &mut self.cells[self.shape.place(plane, row, (0, 0))..][..self.shape.cols]
    }

    /// Sets what lies within `span` beside a row.
    #[inline(always)]
    fn close(&mut self, plane: usize, row: usize, span: usize, wraps: bool) {
        let first = self.shape.place(plane, row, (0, 0));
        let end = first + self.shape.cols;
        if wraps {
            self.cells.copy_within(first..first + span, end);
            self.cells.copy_within(end - span..end, first - span);
        } else {
            self.cells[end..end + span].fill(f64::NONE);
        }
    }
}

/// An arc, laid out on the rings for the row in hand.
struct Entry {
    arc: Arc,
    code: u16,
    offset: Offset,
    source: usize,
    tap: Tap,
}

struct Sweep<'a> {
    job: &'a Acyclic<'a, f64>,
    frame: Frame,
    cols: usize,
    gains: Ring,
    /// A plane for each heading.
    totals: Ring,
    /// A row for each heading, with a code as the bits of each float.
    codes: Ring,
    /// The gains of each arc that waits.
    runs: Ring,
    spare: Vec<f64>,
    stages: Vec<Stage>,
    /// For each heading, the arcs from what is known before its stage.
    ready: Vec<Vec<Entry>>,
    /// For each stage, the arcs that wait for the cell before.
    waiting: Vec<Vec<Entry>>,
}

impl<'a> Sweep<'a> {
    fn new(job: &'a Acyclic<'a, f64>, frame: Frame) -> Result<Self, Error> {
        let stencil = job.graph.stencil;
        let (cols, span, stages) =
            (frame.axes(stencil.shape).1, frame.axes(stencil.span()), Stage::all(stencil, frame));
        let mut ready: Vec<Vec<Entry>> = stencil.arcs.iter().map(|_| Vec::new()).collect();
        let mut waiting: Vec<Vec<Entry>> = stages.iter().map(|_| Vec::new()).collect();
        for (stage, waiting) in stages.iter().zip(&mut waiting) {
            for (&arc, code) in
                stage.headings.iter().flat_map(|&heading| stencil.arcs[heading].iter().zip(FIRST_ARC..))
            {
                let step = &stencil.steps[arc.step];
                let entry = Entry {
                    arc,
                    code,
                    offset: frame.step(step.offset),
                    source: 0,
                    tap: Tap::new(step, |_, _| 0),
                };
                let waits = stage.waits(stencil, frame, &arc);
                memory::push(if waits { &mut *waiting } else { &mut ready[arc.to] }, entry)?;
            }
        }
        Ok(Self {
            gains: Ring::new(stencil.planes.len(), cols, span)?,
            totals: Ring::new(stencil.headings(), cols, span)?,
            codes: Ring::new(stencil.headings(), cols, (0, 0))?,
            runs: Ring::new(waiting.iter().map(Vec::len).max().unwrap_or(0), cols, (0, 0))?,
            spare: memory::zeroed(cols)?,
            job,
            frame,
            cols,
            stages,
            ready,
            waiting,
        })
    }

    fn run(mut self) -> Result<Swept<f64>, Error> {
        let (&Acyclic { graph, ends, keep, until, isa, options, .. }, frame) = (self.job, self.frame);
        let (stencil, rows) = (graph.stencil, frame.axes(graph.stencil.shape).0);
        let (span, wraps) = (
            frame.axes(stencil.span()).1,
            frame.axes((stencil.rules.wrap.rows(), stencil.rules.wrap.cols())).1,
        );
        let mut loaders: Vec<_> = stencil
            .planes
            .iter()
            .map(|plane| Loader::new(frame.grid(plane.grid), plane.negate, isa))
            .collect();
        let starts =
            if let Sources::Places(places) = graph.sources { Some(frame.endpoints(places)?) } else { None };
        let ends = ends.map(|ends| frame.endpoints(ends)).transpose()?;
        let totals = Totals::new(if keep { stencil.states()? } else { 0 })?;
        let mut swept = Swept {
            totals,
            links: stencil.links()?,
            last: Vec::new(),
            end: None,
            extent: Spread::EMPTY.into(),
        };
        let work = self.cols * stencil.arcs.iter().map(Vec::len).sum::<usize>().max(1);
        let (mut pace, mut begins) = (options.pace(rows.saturating_mul(work), 1 << 21), Vec::new());
        let mut upcoming = Vec::new();

        for row in 0..until.map_or(rows, |last| last + 1) {
            for (plane, loader) in loaders.iter_mut().enumerate() {
                let Extent { values, prices, .. } = &mut swept.extent;
                let spread = if plane == 0 { values } else { prices };
                *spread = spread.joined(loader.load(row..row + 1, self.gains.row(plane, row))?);
                self.gains.close(plane, row, span, wraps);
            }
            upcoming.clear();
            upcoming.extend(
                loaders
                    .iter()
                    .map(|loader| loader.upcoming(&(row..row + 1)))
                    .filter(|bytes| !bytes.is_empty()),
            );
            begins.clear();
            let mut begin = |col| {
                graph
                    .start(frame.original(rows, (row, col)))
                    .map_or(Ok(()), |total| memory::push(&mut begins, (col, total)))
            };
            match &starts {
                Some(starts) => starts.in_row(row).try_for_each(begin)?,
                None => (0..self.cols).try_for_each(&mut begin)?,
            }
            widest!(isa, simd => {
                self.advance(simd, row, &begins, &upcoming, (span, wraps));
                self.record(rows, row, &mut swept);
            });
            for col in ends.iter().flat_map(|ends| ends.in_row(row)) {
                for heading in 0..stencil.headings() {
                    let end = (
                        self.totals.row(heading, row)[col],
                        stencil.state(frame.original(rows, (row, col)), heading),
                    );
                    swept.end = if graph.ends_better(end, swept.end) { Some(end) } else { swept.end };
                }
            }
            pace.tick(work)?;
        }
        swept.last = memory::copied(until.map_or(&[], |row| self.totals.row(0, row)))?;
        Ok(swept)
    }

    /// Works out one row, in which paths may begin at some columns with some totals. The `upcoming`
    /// rows of the grids are prefetched meanwhile.
    #[inline(always)]
    fn advance<S: Simd>(
        &mut self,
        simd: S,
        row: usize,
        begins: &[(usize, f64)],
        upcoming: &[&[u8]],
        (span, wraps): (usize, bool),
    ) {
        let Self { job, frame, gains, totals, codes, runs, spare, .. } = self;
        for entry in self.ready.iter_mut().chain(&mut self.waiting).flatten() {
            entry.source = totals.shape.place(entry.arc.from, row, (-entry.offset.0, -entry.offset.1));
            entry.tap.lay(&job.graph.stencil.steps[entry.arc.step], |plane, cell| {
                gains.shape.place(plane, row, frame.step(cell))
            });
        }
        for (stage, waiting) in self.stages.iter().zip(&self.waiting) {
            for &heading in &stage.headings {
                let (own, own_codes) =
                    (totals.shape.place(heading, row, (0, 0)), codes.shape.place(heading, 0, (0, 0)));
                for col in (0..self.cols).step_by(WIDTH) {
                    for bytes in if heading == 0 { upcoming } else { &[] } {
                        let size = if bytes.len() > 4 * self.cols { 8 } else { 4 };
                        prefetch_far(bytes, col * size);
                        prefetch_far(bytes, col * size + 8 * size);
                    }
                    let (mut best, mut code) = (Strip::none(simd), Strip::code(simd, UNREACHED));
                    for entry in &self.ready[heading] {
                        let before = Strip::load(simd, &totals.cells, entry.source + col) - entry.arc.turn;
                        let offer = before + entry.tap.gain(simd, &gains.cells, col);
                        code = offer.above(best).pick(Strip::code(simd, entry.code), code);
                        best = best.or_better(offer);
                    }
                    best.store(&mut totals.cells, own + col);
                    code.store(&mut codes.cells, own_codes + col);
                }
                for &(col, total) in if heading == 0 { begins } else { &[] } {
                    if total >= totals.cells[own + col] {
                        (totals.cells[own + col], codes.cells[own_codes + col]) =
                            (total, f64::from_bits(SOURCE.into()));
                    }
                }
                totals.close(heading, row, span, wraps);
            }
            for (index, entry) in waiting.iter().enumerate() {
                let first = runs.shape.place(index, 0, (0, 0));
                for col in (0..self.cols).step_by(WIDTH) {
                    entry.tap.gain(simd, &gains.cells, col).store(&mut runs.cells, first + col);
                }
            }
            run_along(waiting, stage.leftward, row, runs, totals, codes, spare);
        }
    }

    /// Copies a row's links out, and its totals if they are kept.
    #[inline(always)]
    fn record(&mut self, rows: usize, row: usize, swept: &mut Swept<f64>) {
        let stencil = self.job.graph.stencil;
        let state = |col, heading| stencil.state(self.frame.original(rows, (row, col)), heading);
        for heading in 0..stencil.headings() {
            let (first, stride) = (state(0, heading), (state(1, heading) - state(0, heading)));
            scatter(self.codes.row(heading, 0), &mut swept.links.codes[first..], stride, |code| {
                code.to_bits() as u16
            });
            if self.job.keep {
                scatter(
                    self.totals.row(heading, row),
                    &mut swept.totals.packed[first..],
                    stride,
                    Total::packed,
                );
            }
        }
    }
}

#[inline(always)]
fn scatter<T>(row: &[f64], out: &mut [T], stride: usize, convert: impl Fn(f64) -> T) {
    if stride == 1 {
        for (out, &value) in out.iter_mut().zip(row) {
            *out = convert(value);
        }
    } else {
        out.iter_mut().step_by(stride).zip(row).for_each(|(out, &value)| *out = convert(value));
    }
}

/// Takes the arcs that wait for the cell before.
#[inline(always)]
fn run_along(
    waiting: &[Entry],
    leftward: bool,
    row: usize,
    runs: &mut Ring,
    totals: &mut Ring,
    codes: &mut Ring,
    spare: &mut [f64],
) {
    use std::hint::select_unpredictable as select;
    let cols = totals.shape.cols;
    match waiting {
        [] => {}
        // The usual case. Going straight on is no turn.
        [Entry { arc, code, offset: (_, -1 | 1), .. }] => {
            let (entered, run) = (totals.row(arc.to, row), runs.row(0, 0));
            if leftward {
                entered.reverse();
                run.reverse();
            }
            scan(entered, run, spare);
            if leftward {
                entered.reverse();
                spare.reverse();
            }
            for ((total, link), &best) in entered.iter_mut().zip(codes.row(arc.to, 0)).zip(&*spare) {
                *link = f64::from_bits(select(best > *total, (*code).into(), link.to_bits()));
                *total = best;
            }
        }
        _ => {
            for col in (0..cols).map(|col| if leftward { cols - 1 - col } else { col }) {
                for (index, Entry { arc, code, source, .. }) in waiting.iter().enumerate() {
                    let offer = totals.cells[source + col] - arc.turn + runs.row(index, 0)[col];
                    if offer > totals.row(arc.to, row)[col] {
                        (totals.row(arc.to, row)[col], codes.row(arc.to, 0)[col]) =
                            (offer, f64::from_bits((*code).into()));
                    }
                }
            }
        }
    }
}

/// Makes each of `best` the better of entering there and of coming from the left with that cell's gain.
///
/// Each cell waits for the one before, so the row is cut into parts that run side by side. A path from
/// one part into the next is then followed for as long as it is the better, which is seldom far.
#[inline(always)]
fn scan(entered: &[f64], gains: &[f64], best: &mut [f64]) {
    const PARTS: usize = 4;
    let len = entered.len() / PARTS;
    let [entries, steps] =
        [entered, gains].map(|row| std::array::from_fn::<_, PARTS, _>(|part| &row[part * len..][..len]));
    let (first, rest) = best.split_at_mut(len);
    let (second, rest) = rest.split_at_mut(len);
    let (third, rest) = rest.split_at_mut(len);
    let (outs, mut last) = ([first, second, third, &mut rest[..len]], [f64::NONE; PARTS]);
    for col in 0..len {
        for part in 0..PARTS {
            last[part] = entries[part][col].larger(last[part] + steps[part][col]);
            outs[part][col] = last[part];
        }
    }
    best[PARTS * len..].copy_from_slice(&entered[PARTS * len..]);
    let mut col = 1;
    for cut in (1..PARTS).map(|part| part * len).chain(PARTS * len..entered.len()) {
        col = col.max(cut);
        while col < best.len() && best[col - 1] + gains[col] > best[col] {
            best[col] = best[col - 1] + gains[col];
            col += 1;
        }
    }
}
