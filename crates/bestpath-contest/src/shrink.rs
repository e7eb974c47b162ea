//! Makes a failing input small and plain, within the contest's limits.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

use crate::recipe::{Kind, Recipe};
use crate::spec::{Size, Spec};
use crate::table::Table;

/// Up to this many cells, it is affordable to try every pair of lines.
const FEW_CELLS: usize = 100;
/// Fresh inputs are tried at the sizes with up to this many cells, and so many at each.
const TINY_CELLS: usize = 16;
const FRESH_TRIES: u64 = 40;

/// Offers `fails` ever simpler inputs, each made from the last that failed, until none is left or
/// it returns an error, as it does when time is up.
pub fn shrink<E>(spec: &Spec, input: Table, fails: impl FnMut(&Table) -> Result<bool, E>) -> Result<(), E> {
    let mut shrinker =
        Shrinker { spec, best: input, fails, tried: HashSet::new(), hasher: RandomState::new() };
    loop {
        let before = shrinker.best.clone();
        while shrinker.drop_runs()? || shrinker.drop_pairs()? || shrinker.start_afresh()? {}
        shrinker.flatten_values()?;
        shrinker.lower_values()?;
        if shrinker.best == before {
            return Ok(());
        }
    }
}

struct Shrinker<'a, F> {
    spec: &'a Spec,
    best: Table,
    fails: F,
    tried: HashSet<u64>,
    hasher: RandomState,
}

/// A row or a column.
#[derive(Clone, Copy, PartialEq)]
enum Line {
    Row(usize),
    Col(usize),
}

impl<E, F: FnMut(&Table) -> Result<bool, E>> Shrinker<'_, F> {
    fn offer(&mut self, candidate: Table) -> Result<bool, E> {
        let taken = candidate != self.best
            && candidate.check(self.spec).is_ok()
            && self.tried.insert(self.hasher.hash_one(&candidate))
            && (self.fails)(&candidate)?;
        if taken {
            self.best = candidate;
        }
        Ok(taken)
    }

    fn offer_without(&mut self, dropped: impl Fn(Line) -> bool) -> Result<bool, E> {
        let Table { size: (rows, cols), values } = &self.best;
        let kept_rows: Vec<_> = (0..*rows).filter(|&row| !dropped(Line::Row(row))).collect();
        let kept_cols: Vec<_> = (0..*cols).filter(|&col| !dropped(Line::Col(col))).collect();
        let values =
            kept_rows.iter().flat_map(|row| kept_cols.iter().map(move |col| values[row * cols + col]));
        self.offer(Table { size: (kept_rows.len(), kept_cols.len()), values: values.collect() })
    }

    /// Drops runs of rows and of columns, long ones first. Every length but 1 keeps the parity.
    fn drop_runs(&mut self) -> Result<bool, E> {
        // A mistake that needs a large size refuses every run, so on a large grid a few stand for all.
        const MOST_REFUSALS: usize = 8;
        let before = self.best.size;
        for length in halves(before.0.max(before.1)) {
            for (line, axis) in [(Line::Row as fn(usize) -> Line, 0), (Line::Col, 1)] {
                let side = |table: &Table| <[usize; 2]>::from(table.size)[axis];
                let (mut end, mut refusals) = (side(&self.best), 0);
                while end >= length && (refusals < MOST_REFUSALS || side(&self.best) <= FEW_CELLS) {
                    let run = end - length..end;
                    let dropped =
                        |other @ (Line::Row(at) | Line::Col(at))| other == line(at) && run.contains(&at);
                    refusals += usize::from(!self.offer_without(dropped)?);
                    end -= length;
                }
            }
        }
        Ok(self.best.size != before)
    }

    /// Drops any two lines at once, for mistakes that need a parity or a square grid.
    fn drop_pairs(&mut self) -> Result<bool, E> {
        let (rows, cols) = self.best.size;
        if rows * cols > FEW_CELLS {
            return Ok(false);
        }
        let lines: Vec<_> = (0..rows).map(Line::Row).chain((0..cols).map(Line::Col)).collect();
        for (i, first) in lines.iter().enumerate() {
            for second in &lines[..i] {
                if self.offer_without(|line| line == *first || line == *second)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Tries new inputs of smaller sizes: a tiny failing input need not be a part of this one.
    fn start_afresh(&mut self) -> Result<bool, E> {
        const KINDS: [Kind; 5] = [Kind::Random, Kind::Extremes, Kind::Random, Kind::Low, Kind::Ties];
        if self.best.values.len() > FEW_CELLS {
            return Ok(false);
        }
        let most = TINY_CELLS.min(self.best.values.len() - 1);
        let sizes: Vec<Size> =
            (1..=most).flat_map(|rows| (1..=most / rows).map(move |cols| (rows, cols))).collect();
        for seed in 0..FRESH_TRIES {
            for &size in sizes.iter().filter(|(rows, cols)| rows.max(cols) <= &6) {
                let kind = KINDS[seed as usize % KINDS.len()];
                if self.offer(Recipe { spec: self.spec, kind, seed, size }.table())? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// The allowed value nearest to 0.
    fn plainest(&self) -> i64 {
        self.spec.open_value(0)
    }

    fn offer_with(&mut self, cells: Range<usize>, value: i64) -> Result<bool, E> {
        if self.best.values[cells.clone()].iter().all(|&old| old == value) {
            return Ok(false);
        }
        let mut candidate = self.best.clone();
        candidate.values[cells].fill(value);
        self.offer(candidate)
    }

    /// Sets stretches of cells to the plainest value, long ones first.
    fn flatten_values(&mut self) -> Result<(), E> {
        let cells = self.best.values.len();
        // Nobody reads a large grid cell by cell.
        for length in halves(2 * cells).take_while(|length| length * FEW_CELLS >= cells) {
            for start in (0..cells).step_by(length) {
                self.offer_with(start..cells.min(start + length), self.plainest())?;
            }
        }
        Ok(())
    }

    /// Brings each value nearer to the plainest.
    fn lower_values(&mut self) -> Result<(), E> {
        let (plainest, cells) = (self.plainest(), self.best.values.len());
        if cells > FEW_CELLS {
            return Ok(());
        }
        // Many mistakes depend on the order of the values alone.
        let mut sizes: Vec<_> =
            self.best.values.iter().map(|value| value.saturating_abs()).chain([plainest.abs()]).collect();
        sizes.sort_unstable();
        sizes.dedup();
        let rank = |value: &i64| {
            value.signum()
                * (plainest.abs() + sizes.partition_point(|&size| size < value.saturating_abs()) as i64)
        };
        self.offer(Table { size: self.best.size, values: self.best.values.iter().map(rank).collect() })?;

        for cell in 0..cells {
            let distance = self.best.values[cell].abs_diff(plainest);
            for step in (0..distance.checked_ilog2().map_or(0, |power| power.min(61) + 1))
                .rev()
                .map(|power| 1 << power)
            {
                let excess = self.best.values[cell].saturating_sub(plainest);
                if step < excess.saturating_abs() {
                    self.offer_with(cell..cell + 1, plainest + excess - excess.signum() * step)?;
                }
            }
        }
        Ok(())
    }
}

/// The powers of two below `limit`, largest first.
fn halves(limit: usize) -> impl Iterator<Item = usize> {
    (0..limit.next_power_of_two().ilog2()).rev().map(|power| 1 << power)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::preset::Preset;

    fn shrunk(preset: Preset, size: Size, fails: impl Fn(&Table) -> bool) -> Table {
        let spec = &preset.spec();
        let mut last = Recipe { spec, kind: Kind::Random, seed: 1, size }.table();
        assert!(fails(&last));
        let limits = &spec.limits;
        let Ok(()) = shrink::<std::convert::Infallible>(spec, last.clone(), |table| {
            assert_eq!(limits.clamp(table.size), table.size);
            assert!(table.values.iter().all(|value| limits.values.contains(value)));
            Ok(fails(table).then(|| last = table.clone()).is_some())
        });
        last
    }

    #[test]
    fn one_value_is_found_and_lowered() {
        let table = shrunk(Preset::Robot, (300, 200), |table| table.values.iter().any(|&value| value < -41));
        assert_eq!(table, Table { size: (1, 1), values: vec![-42] });
    }

    #[test]
    fn a_parity_and_a_square_survive() {
        let even =
            |table: &Table| table.size.0.is_multiple_of(2) && table.size.0 > 4 && table.size.1 % 2 == 1;
        assert_eq!(shrunk(Preset::Coaster, (100, 51), even), Table { size: (6, 3), values: vec![1; 18] });
        let square = |table: &Table| table.size.0 == table.size.1 && table.size.0 > 4;
        assert_eq!(shrunk(Preset::Coaster, (9, 9), square).size, (5, 5));
    }

    #[test]
    fn a_threshold_of_size_is_found_exactly() {
        assert_eq!(shrunk(Preset::Descent, (5000, 3), |table| table.size.0 > 1234).size, (1235, 3));
    }

    #[test]
    fn a_tiny_input_is_found_where_no_deletion_leads() {
        assert_eq!(shrunk(Preset::Robot, (7, 7), |table| matches!(table.size, (7, 7) | (2, 3))).size, (2, 3));
    }
}
