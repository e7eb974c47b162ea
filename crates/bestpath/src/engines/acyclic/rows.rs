//! The sweep by rows, with vectors. Only the steps along a row go cell by cell, since each waits for the last.

use bestpath_base::memory;
use bestpath_base::simd::widest;
use fearless_simd::Simd;

use super::order::{Order, RowPass};
use super::relax::{Row, RowEdge};
use super::window::RowWindow;
use super::{Acyclic, Swept};
use crate::graph::Sources;
use crate::graph::totals::{Total, Totals};
use crate::graph::vector::{VectorStep, WIDTH};
use crate::input::load::{Accumulator, Loader, ValueRange};
use crate::input::orientation::Orientation;
use crate::input::range::InputRange;
use crate::model::error::Error;
use crate::result::predecessors::{FIRST_EDGE, SOURCE};

/// The fast path of an accumulator type. `None` leaves the work to the scalar twin.
pub(crate) trait ByRows: Total {
    fn sweep(_: &Acyclic<Self>) -> Result<Option<Swept<Self>>, Error> {
        Ok(None)
    }
}

impl ByRows for i128 {}

impl ByRows for f64 {
    fn sweep(search: &Acyclic<Self>) -> Result<Option<Swept<Self>>, Error> {
        match search.order {
            // The windows of rows hold no heights.
            Order::Rows(orientation) if !search.isa.is_scalar() && !search.graph.stencil.has_rise() => {
                Sweep::new(search, orientation)?.run().map(Some)
            }
            _ => Ok(None),
        }
    }
}

struct Sweep<'a> {
    search: &'a Acyclic<'a, f64>,
    orientation: Orientation,
    cols: usize,
    gains: RowWindow,
    /// A plane for each heading.
    totals: RowWindow,
    /// A row for each heading, with a code as the bits of each float.
    codes: RowWindow,
    /// A row for each edge that waits for the cell before, with its gains.
    runs: RowWindow,
    spare: Vec<f64>,
    passes: Vec<RowPass>,
    /// For each heading, the edges from what is known before its pass.
    ready: Vec<Vec<RowEdge>>,
    /// For each pass, the edges that wait for the cell before.
    waiting: Vec<Vec<RowEdge>>,
}

impl<'a> Sweep<'a> {
    fn new(search: &'a Acyclic<'a, f64>, orientation: Orientation) -> Result<Self, Error> {
        let stencil = search.graph.stencil;
        let (cols, span, passes) = (
            orientation.axes(stencil.shape).1,
            orientation.axes(stencil.span()),
            RowPass::all(stencil, orientation),
        );
        let mut ready: Vec<Vec<RowEdge>> = stencil.edges.iter().map(|_| Vec::new()).collect();
        let mut waiting: Vec<Vec<RowEdge>> = passes.iter().map(|_| Vec::new()).collect();
        for (pass, waiting) in passes.iter().zip(&mut waiting) {
            for (&edge, code) in
                pass.headings.iter().flat_map(|&heading| stencil.edges[heading].iter().zip(FIRST_EDGE..))
            {
                let step = &stencil.steps[edge.step];
                let row_edge = RowEdge {
                    edge,
                    code,
                    offset: orientation.step(step.offset),
                    source: 0,
                    vector: VectorStep::new(step, |_, _| 0),
                };
                let waits = pass.waits(stencil, orientation, &edge);
                memory::push(if waits { &mut *waiting } else { &mut ready[edge.to] }, row_edge)?;
            }
        }
        Ok(Self {
            gains: RowWindow::new(stencil.planes.len(), cols, span)?,
            totals: RowWindow::new(stencil.headings(), cols, span)?,
            codes: RowWindow::new(stencil.headings(), cols, (0, 0))?,
            runs: RowWindow::new(waiting.iter().map(Vec::len).max().unwrap_or(0), cols, (0, 0))?,
            spare: memory::zeroed(cols)?,
            search,
            orientation,
            cols,
            passes,
            ready,
            waiting,
        })
    }

    fn run(mut self) -> Result<Swept<f64>, Error> {
        let (&Acyclic { graph, ends, keeps_totals, last_row, isa, options, .. }, orientation) =
            (self.search, self.orientation);
        let (stencil, rows) = (graph.stencil, orientation.axes(graph.stencil.shape).0);
        let (span, wraps) = (
            orientation.axes(stencil.span()).1,
            orientation.axes((stencil.rules.wrap.rows(), stencil.rules.wrap.cols())).1,
        );
        let mut loaders: Vec<_> = stencil
            .planes
            .iter()
            .map(|plane| Loader::new(orientation.grid(plane.grid), plane.negate, isa))
            .collect();
        let starts = if let Sources::Places(places) = graph.sources {
            Some(orientation.endpoints(places)?)
        } else {
            None
        };
        let ends = ends.map(|ends| orientation.endpoints(ends)).transpose()?;
        let totals = Totals::new(if keeps_totals { stencil.states()? } else { 0 })?;
        let mut swept = Swept {
            totals,
            predecessors: stencil.predecessors()?,
            last: Vec::new(),
            end: None,
            range: ValueRange::EMPTY.into(),
        };
        let work = self.cols * stencil.edges.iter().map(Vec::len).sum::<usize>().max(1);
        let (mut meter, mut begins) = (options.meter(rows.saturating_mul(work), 1 << 21), Vec::new());
        let mut upcoming = Vec::new();

        for row in 0..last_row.map_or(rows, |last| last + 1) {
            for (plane, loader) in loaders.iter_mut().enumerate() {
                let InputRange { values, prices, .. } = &mut swept.range;
                let range = if plane == 0 { values } else { prices };
                *range = range.joined(loader.load(row..row + 1, self.gains.row(plane, row))?);
                self.gains.fill_margins(plane, row, span, wraps);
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
                    .start(orientation.original(rows, (row, col)))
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
                        stencil.state(orientation.original(rows, (row, col)), heading),
                    );
                    swept.end = if graph.ends_better(end, swept.end) { Some(end) } else { swept.end };
                }
            }
            meter.tick(work)?;
        }
        swept.last = memory::copied(last_row.map_or(&[], |row| self.totals.row(0, row)))?;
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
        let Self { search, orientation, gains, totals, codes, runs, spare, .. } = self;
        for row_edge in self.ready.iter_mut().chain(&mut self.waiting).flatten() {
            row_edge.source =
                totals.shape.place(row_edge.edge.from, row, (-row_edge.offset.0, -row_edge.offset.1));
            row_edge.vector.relocate(&search.graph.stencil.steps[row_edge.edge.step], |plane, cell| {
                gains.shape.place(plane, row, orientation.step(cell))
            });
        }
        for (pass, waiting) in self.passes.iter().zip(&self.waiting) {
            for &heading in &pass.headings {
                let (own, own_codes) =
                    (totals.shape.place(heading, row, (0, 0)), codes.shape.place(heading, 0, (0, 0)));
                let (cols, gains, own_row) = (self.cols, &gains.cells[..], &mut codes.cells[own_codes..]);
                let upcoming = if heading == 0 { upcoming } else { &[] };
                Row { cols, gains, totals: &mut totals.cells, own, codes: own_row }.relax(
                    simd,
                    &self.ready[heading],
                    upcoming,
                );
                for &(col, total) in if heading == 0 { begins } else { &[] } {
                    if total >= totals.cells[own + col] {
                        (totals.cells[own + col], codes.cells[own_codes + col]) =
                            (total, f64::from_bits(SOURCE.into()));
                    }
                }
                totals.fill_margins(heading, row, span, wraps);
            }
            for (index, row_edge) in waiting.iter().enumerate() {
                let first = runs.shape.place(index, 0, (0, 0));
                for col in (0..self.cols).step_by(WIDTH) {
                    row_edge.vector.gain(simd, &gains.cells, col).store(&mut runs.cells, first + col);
                }
            }
            run_along(waiting, pass.leftward, row, runs, totals, codes, spare);
        }
    }

    /// Copies a row's predecessors out, and its totals if they are kept.
    #[inline(always)]
    fn record(&mut self, rows: usize, row: usize, swept: &mut Swept<f64>) {
        let stencil = self.search.graph.stencil;
        let state = |col, heading| stencil.state(self.orientation.original(rows, (row, col)), heading);
        for heading in 0..stencil.headings() {
            let (first, stride) = (state(0, heading), (state(1, heading) - state(0, heading)));
            scatter(self.codes.row(heading, 0), &mut swept.predecessors.codes[first..], stride, |code| {
                code.to_bits() as u16
            });
            if self.search.keeps_totals {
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

/// Takes the edges that wait for the cell before.
#[inline(always)]
fn run_along(
    waiting: &[RowEdge],
    leftward: bool,
    row: usize,
    runs: &mut RowWindow,
    totals: &mut RowWindow,
    codes: &mut RowWindow,
    spare: &mut [f64],
) {
    use std::hint::select_unpredictable as select;
    let cols = totals.shape.cols;
    match waiting {
        [] => {}
        // This is the usual case, with one unit step. It has no turn cost, since it goes straight on.
        [RowEdge { edge, code, offset: (_, -1 | 1), .. }] => {
            let (entered, run) = (totals.row(edge.to, row), runs.row(0, 0));
            if leftward {
                entered.reverse();
                run.reverse();
            }
            scan(entered, run, spare);
            if leftward {
                entered.reverse();
                spare.reverse();
            }
            for ((total, stored_code), &best) in entered.iter_mut().zip(codes.row(edge.to, 0)).zip(&*spare) {
                *stored_code = f64::from_bits(select(best > *total, (*code).into(), stored_code.to_bits()));
                *total = best;
            }
        }
        _ => {
            for col in (0..cols).map(|col| if leftward { cols - 1 - col } else { col }) {
                for (index, RowEdge { edge, code, source, .. }) in waiting.iter().enumerate() {
                    let offer = totals.cells[source + col] - edge.turn + runs.row(index, 0)[col];
                    if offer > totals.row(edge.to, row)[col] {
                        (totals.row(edge.to, row)[col], codes.row(edge.to, 0)[col]) =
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
