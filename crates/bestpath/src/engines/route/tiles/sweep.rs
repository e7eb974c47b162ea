//! One sweep down or up the rows of a tile.
//!
//! A step belongs to the sweep that it mostly points along, and a sweep redoes only the rows that have
//! news before them.

use fearless_simd::Simd;

use super::super::Route;
use super::super::links::LEVEL;
use super::sheet::{ALL, PITCH, SHEET, SIDE, place};
use crate::engines::strip::{SimpleTap, Strip, Tap};
use crate::model::offsets::Offset;
use crate::result::links::{FIRST_ARC, UNREACHED};
use crate::task::stencil::Stencil;
use crate::task::step::Step;

/// A step, as one of the two views has it.
pub(super) struct Move {
    pub offset: Offset,
    /// From the place that it enters to the one that it leaves.
    pub source: usize,
    pub tap: Tap,
}

impl Move {
    fn new(step: &Step, transposed: bool) -> Self {
        let view = |(down, right): Offset| if transposed { (right, down) } else { (down, right) };
        let delta = |(down, right): Offset| (down * PITCH as isize + right) as usize;
        Self { offset: view(step.offset), ..Self::laid(step, SHEET, |cell| delta(view(cell))) }
    }

    /// On sheets of this size, in which an offset is a `delta`.
    pub fn laid(step: &Step, sheet: usize, delta: impl Fn(Offset) -> usize) -> Self {
        let tap = Tap::new(step, |plane, cell| delta(cell).wrapping_add(plane * sheet));
        Self { offset: step.offset, source: delta(step.offset).wrapping_neg(), tap }
    }

    #[inline(always)]
    pub fn offer<S: Simd>(&self, simd: S, totals: &[f64], gains: &[f64], at: usize, worst: bool) -> Strip<S> {
        Strip::load(simd, totals, at.wrapping_add(self.source)).after(self.tap.gain(simd, gains, at), worst)
    }
}

/// The links of the strip `at` a place, given all the moves in the stencil's order.
#[inline(always)]
pub(super) fn link<S: Simd>(
    simd: S,
    route: &Route<f64>,
    moves: &[Move],
    totals: &[f64],
    gains: &[f64],
    at: usize,
) -> [u16; SIDE] {
    let own = Strip::load(simd, totals, at);
    let (mut codes, mut lanes) = (Strip::code(simd, LEVEL), [0.0; SIDE]);
    for (number, step) in moves.iter().enumerate().rev() {
        let uphill = Strip::load(simd, totals, at.wrapping_add(step.source)).above(own);
        let tight = step.offer(simd, totals, gains, at, route.graph.stencil.takes_worst()).equals(own);
        codes = uphill.and(tight).pick(Strip::code(simd, FIRST_ARC + number as u16), codes);
    }
    let needless = Strip::splat(simd, route.floor.max(f64::MIN)).above(own);
    needless.pick(Strip::code(simd, UNREACHED), codes).store(&mut lanes, 0);
    lanes.map(|code| code.to_bits() as u16)
}

/// The moves that go down, or up, in one view.
pub(super) struct Way {
    pub moves: Vec<Move>,
    /// So many of the first are this sweep's own. The rest count only where they come from another tile.
    own: usize,
    /// Their taps, if they are the straight unit move, alone or with both diagonal ones, and simple.
    usual: Vec<SimpleTap>,
}

/// A stencil, laid out on the sheets.
pub(super) struct Taps {
    /// By view, and then down and up.
    pub ways: [[Way; 2]; 2],
    /// Upright, in the stencil's order.
    pub all: Vec<Move>,
    /// How far the surroundings go.
    pub halo: usize,
    worst: bool,
}

impl Taps {
    pub fn new(stencil: &Stencil) -> Self {
        let moves = |transposed| stencil.steps.iter().map(move |step| Move::new(step, transposed));
        let way = |transposed, sign| {
            let mut moves: Vec<Move> =
                moves(transposed).filter(|step| step.offset.0.signum() == sign).collect();
            let is_own = |step: &Move| step.offset.0.abs() >= step.offset.1.abs();
            moves.sort_by_key(|step| (!is_own(step), step.offset.1.abs(), step.offset.1));
            let unit = |step: &Move, right| step.offset == (sign, right);
            let usual = moves.len() % 2 == 1
                && moves.len() <= 3
                && moves.iter().zip([0, -1, 1]).all(|(step, right)| unit(step, right));
            let taps: Option<_> = moves.iter().map(|step| step.tap.simple().filter(|_| usual)).collect();
            Way { own: moves.partition_point(is_own), usual: taps.unwrap_or_default(), moves }
        };
        let ways = [false, true].map(|transposed| [1, -1].map(|sign| way(transposed, sign)));
        Self {
            ways,
            all: moves(false).collect(),
            halo: stencil.span().0.max(stencil.span().1).max(1),
            worst: stencil.takes_worst(),
        }
    }

    /// The rows that a change in these rows is news to: below them, and above them.
    #[inline(always)]
    pub fn after(&self, rows: u32) -> [u32; 2] {
        let (mut below, mut above) = (rows << 1, rows >> 1);
        for _ in 1..self.halo {
            (below, above) = (below | below << 1, above | above >> 1);
        }
        [below & ALL, above]
    }

    /// The rows that steps from outside can enter: at the top, and at the bottom.
    #[inline(always)]
    pub fn rims(&self) -> [u32; 2] {
        [ALL >> (SIDE - self.halo), (ALL << (SIDE - self.halo)) & ALL]
    }
}

/// What a sweep did.
#[derive(Default)]
pub(super) struct Swept {
    /// The rows and the columns that it improved.
    pub rows: u32,
    pub cols: u32,
    /// How many moves it tried on a row.
    pub work: usize,
}

impl Way {
    /// Relaxes the rows in `todo`, and those after any that improve.
    #[inline(always)]
    pub fn sweep<S: Simd, const UP: bool>(
        &self,
        simd: S,
        taps: &Taps,
        totals: &mut [f64],
        gains: &[f64],
        mut todo: u32,
    ) -> Swept {
        match self.usual[..] {
            [straight] => {
                return usual::<S, UP, false>(simd, [straight; 3], taps.worst, totals, gains, todo);
            }
            [straight, left, right] => {
                return usual::<S, UP, true>(simd, [straight, left, right], taps.worst, totals, gains, todo);
            }
            _ => {}
        }
        let (mut swept, rim) = (Swept::default(), taps.rims()[usize::from(UP)]);
        while todo != 0 {
            let row = if UP { todo.ilog2() } else { todo.trailing_zeros() };
            let moves = if rim >> row & 1 == 1 { &self.moves } else { &self.moves[..self.own] };
            let at = place(row as isize, 0);
            let old = Strip::load(simd, totals, at);
            let mut best = old;
            for step in moves {
                // No step gains, so only a better total can improve another.
                if step.tap.is_slow()
                    && Strip::load(simd, totals, at.wrapping_add(step.source)).above(best).bits() == 0
                {
                    continue;
                }
                best = best.or_better(step.offer(simd, totals, gains, at, taps.worst));
            }
            (todo, swept.work) = (todo ^ 1 << row, swept.work + moves.len());
            let better = best.above(old).bits();
            if better != 0 {
                best.store(totals, at);
                todo |= taps.after(1 << row)[usize::from(UP)];
                (swept.rows, swept.cols) = (swept.rows | 1 << row, swept.cols | better);
            }
        }
        swept
    }
}

/// The same for a straight unit move, and perhaps the two `DIAGONAL` ones. The row before stays in
/// registers, since reading it back one cell aside would have to wait for its store.
#[inline(always)]
fn usual<S: Simd, const UP: bool, const DIAGONAL: bool>(
    simd: S,
    [straight, left, right]: [SimpleTap; 3],
    worst: bool,
    totals: &mut [f64],
    gains: &[f64],
    mut todo: u32,
) -> Swept {
    let mut swept = Swept::default();
    let onward = if UP { PITCH.wrapping_neg() } else { PITCH };
    while todo != 0 {
        let mut row = if UP { todo.ilog2() } else { todo.trailing_zeros() };
        let (mut bit, mut at) = (1 << row, place(row as isize, 0));
        let mut before = Strip::load(simd, totals, at.wrapping_sub(onward));
        loop {
            let old = Strip::load(simd, totals, at);
            let mut best = old.or_better(before.after(straight.gain(simd, gains, at), worst));
            if DIAGONAL {
                let [from_left, from_right] = before.aside(simd, totals, at.wrapping_sub(onward));
                let slanted = from_right.after(left.gain(simd, gains, at), worst);
                best = best.or_better(slanted.or_better(from_left.after(right.gain(simd, gains, at), worst)));
            }
            (todo, swept.work) = (todo & !bit, swept.work + if DIAGONAL { 3 } else { 1 });
            let better = best.above(old).bits();
            best.store(totals, at);
            (swept.rows, swept.cols) = (swept.rows | u32::from(better != 0) << row, swept.cols | better);
            (bit, row) = if UP { (bit >> 1, row.wrapping_sub(1)) } else { (bit << 1 & ALL, row + 1) };
            if bit == 0 || (better | todo & bit) == 0 {
                break;
            }
            (before, at) = (best, at.wrapping_add(onward));
        }
    }
    swept
}
