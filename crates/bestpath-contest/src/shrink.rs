//! Shrinks a failing input to a small one with simple values, within the contest's limits and guarantees.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

use crate::input::{Case, Input};
use crate::language::Language;
use crate::recipe::{Kind, Recipe};
use crate::spec::{Size, Spec};

/// Up to this many cells, it is affordable to try every pair of lines.
const FEW_CELLS: usize = 150;
/// New random inputs are tried at each size with up to this many cells.
const TINY_CELLS: usize = 16;
const TINY_SEEDS: u64 = 40;

/// Calls `fails` on ever simpler inputs, each made from the last one that failed. The search ends when no simpler
/// input fails, or when `fails` returns an error, as it does when time is up.
pub async fn shrink<E>(
    spec: &Spec,
    input: Input,
    fails: impl AsyncFnMut(&Input) -> Result<bool, E>,
) -> Result<(), E> {
    let mut shrinker = Shrinker {
        spec,
        smallest: input,
        focus: 0,
        fails,
        tried: HashSet::new(),
        hasher: RandomState::new(),
    };
    loop {
        let before = shrinker.smallest.clone();
        shrinker.drop_cases().await?;
        for focus in 0..shrinker.smallest.cases.len() {
            shrinker.focus = focus;
            while shrinker.drop_runs().await?
                || shrinker.drop_pairs().await?
                || shrinker.try_tiny_inputs().await?
            {}
            shrinker.reduce_fields().await?;
            shrinker.zero_runs().await?;
            shrinker.reduce_values().await?;
            shrinker.move_marks().await?;
        }
        if shrinker.smallest == before {
            return Ok(());
        }
    }
}

struct Shrinker<'a, F> {
    spec: &'a Spec,
    smallest: Input,
    /// The index of the case that is being shrunk.
    focus: usize,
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

impl<E, F: AsyncFnMut(&Input) -> Result<bool, E>> Shrinker<'_, F> {
    fn case(&self) -> &Case {
        &self.smallest.cases[self.focus]
    }

    async fn try_input(&mut self, candidate: Input) -> Result<bool, E> {
        let is_kept = candidate != self.smallest
            && self.tried.insert(self.hasher.hash_one(&candidate))
            && candidate.check(self.spec, Language::En).is_ok()
            && (self.fails)(&candidate).await?;
        if is_kept {
            self.smallest = candidate;
        }
        Ok(is_kept)
    }

    async fn try_case(&mut self, mut case: Case) -> Result<bool, E> {
        if self.spec.limits.clamp(case.size) != case.size {
            return Ok(false);
        }
        case.restore_fixed_cells(self.spec);
        let (before, after) = (&self.smallest.cases[..self.focus], &self.smallest.cases[self.focus + 1..]);
        self.try_input(Input {
            cases: before.iter().cloned().chain([case]).chain(after.iter().cloned()).collect(),
        })
        .await
    }

    /// Drops runs of cases, long ones first.
    async fn drop_cases(&mut self) -> Result<(), E> {
        for length in powers_of_two_below(self.smallest.cases.len()) {
            let mut end = self.smallest.cases.len();
            while end >= length {
                let cases = &self.smallest.cases;
                self.try_input(Input { cases: [&cases[..end - length], &cases[end..]].concat() }).await?;
                end -= length;
            }
        }
        Ok(())
    }

    /// An endpoint or a mark that the case needs moves from a dropped line to the next line that is kept.
    async fn try_without(&mut self, dropped: impl Fn(Line) -> bool) -> Result<bool, E> {
        let old = self.case();
        let rows: Vec<_> = (0..old.size.0).filter(|&row| !dropped(Line::Row(row))).collect();
        let cols: Vec<_> = (0..old.size.1).filter(|&col| !dropped(Line::Col(col))).collect();
        if self.spec.limits.clamp((rows.len(), cols.len())) != (rows.len(), cols.len()) {
            return Ok(false);
        }
        let codes =
            rows.iter().flat_map(|&row| cols.iter().map(move |&col| old.codes[old.index((row, col))]));
        let mut case =
            Case { size: (rows.len(), cols.len()), codes: codes.collect(), given: old.given.clone() };
        let nearest = |kept: &[usize], line| kept.partition_point(|&other| other < line).min(kept.len() - 1);
        let moved = |(row, col)| (nearest(&rows, row), nearest(&cols, col));
        case.given.cells = old.given.cells.map(|cell| cell.map(moved));
        for mark in &self.spec.cells.marks {
            let missing = mark
                .count
                .start()
                .saturating_sub(case.codes.iter().filter(|&&code| code == mark.code).count());
            let cells = (0..old.codes.len())
                .filter(|&index| old.codes[index] == mark.code)
                .map(|index| old.cell(index));
            for cell in
                cells.filter(|&(row, col)| dropped(Line::Row(row)) || dropped(Line::Col(col))).take(missing)
            {
                let index = case.index(moved(cell));
                case.codes[index] = mark.code;
            }
        }
        for cell in case.open_endpoints(self.spec) {
            let index = case.index(cell);
            if Some(case.codes[index]) == self.spec.cells.wall {
                case.codes[index] = self.spec.cells.simplest();
            }
        }
        self.try_case(case).await
    }

    /// Drops runs of rows and of columns, long ones first. The lengths are powers of two, to keep the parity.
    async fn drop_runs(&mut self) -> Result<bool, E> {
        // If a mistake needs a large size, no run can be dropped. So a large grid gets only a few tries per length.
        const MAX_MISSES: usize = 8;
        let (before, is_square) = (self.case().size, self.spec.limits.is_square);
        for length in powers_of_two_below(before.0.max(before.1)) {
            for axis in 0..if is_square { 1 } else { 2 } {
                let side = |case: &Case| <[usize; 2]>::from(case.size)[axis];
                let (mut end, mut misses) = (side(self.case()), 0);
                while end >= length && (misses < MAX_MISSES || side(self.case()) <= FEW_CELLS) {
                    let run = end - length..end;
                    let dropped = |line| match line {
                        Line::Row(at) => axis == 0 && run.contains(&at),
                        Line::Col(at) => (axis == 1 || is_square) && run.contains(&at),
                    };
                    misses += usize::from(!self.try_without(dropped).await?);
                    end -= length;
                }
            }
        }
        Ok(self.case().size != before)
    }

    /// Drops any two lines at once, for mistakes that need a parity or a square grid.
    async fn drop_pairs(&mut self) -> Result<bool, E> {
        let (rows, cols) = self.case().size;
        if rows * cols > FEW_CELLS {
            return Ok(false);
        }
        let lines: Vec<_> = (0..rows).map(Line::Row).chain((0..cols).map(Line::Col)).collect();
        for (i, first) in lines.iter().enumerate() {
            for second in &lines[..i] {
                if self.try_without(|line| line == *first || line == *second).await? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Tries new cases of smaller sizes: a tiny failing case need not be a part of this one.
    async fn try_tiny_inputs(&mut self) -> Result<bool, E> {
        let (spec, cells) = (self.spec, self.case().codes.len());
        let kinds = match spec.cells.wall {
            Some(_) => [Kind::Walls, Kind::Extremes, Kind::Dense, Kind::Walls, Kind::Dense],
            None => [Kind::Random, Kind::Extremes, Kind::Random, Kind::Low, Kind::Ties],
        };
        if cells > FEW_CELLS {
            return Ok(false);
        }
        let most = TINY_CELLS.min(cells - 1);
        let sizes = (1..=most).flat_map(|rows| (1..=most / rows).map(move |cols| (rows, cols)));
        let sizes: Vec<Size> =
            sizes.filter(|&size| size.0.max(size.1) <= 6 && spec.limits.clamp(size) == size).collect();
        for seed in 0..TINY_SEEDS {
            for &size in &sizes {
                let draft = Recipe::sized(spec, kinds[seed as usize % kinds.len()], seed, size).draft();
                if let Some(case) = draft
                    && self.try_case(case).await?
                {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Brings each field nearer to its least value.
    async fn reduce_fields(&mut self) -> Result<(), E> {
        for (index, field) in self.spec.format.fields.iter().enumerate() {
            let least = *field.range.start();
            for step in (0..62).rev().map(|power| 1 << power) {
                if self.case().given.fields[index] - least >= step {
                    let mut case = self.case().clone();
                    case.given.fields[index] -= step;
                    self.try_case(case).await?;
                }
            }
        }
        Ok(())
    }

    /// Sets some cells to one code. A run of several cells keeps the marks that the case needs.
    async fn try_code(&mut self, cells: Range<usize>, code: i64) -> Result<bool, E> {
        let is_needed =
            |old| cells.len() > 1 && self.spec.cells.count_of(old).is_some_and(|count| *count.start() > 0);
        if self.case().codes[cells.clone()].iter().all(|&old| old == code) {
            return Ok(false);
        }
        let mut case = self.case().clone();
        case.codes[cells.clone()].iter_mut().filter(|old| !is_needed(**old)).for_each(|old| *old = code);
        self.try_case(case).await
    }

    /// Sets runs of cells to the simplest value, long runs first.
    async fn zero_runs(&mut self) -> Result<(), E> {
        let cells = self.case().codes.len();
        // Short runs are skipped on a large grid, which nobody will read cell by cell.
        for length in powers_of_two_below(2 * cells).take_while(|length| length * FEW_CELLS >= cells) {
            for start in (0..cells).step_by(length) {
                self.try_code(start..cells.min(start + length), self.spec.cells.simplest()).await?;
            }
        }
        Ok(())
    }

    /// Brings each ordinary value nearer to the simplest one.
    async fn reduce_values(&mut self) -> Result<(), E> {
        let (cells, mut case) = (&self.spec.cells, self.case().clone());
        let (simplest, count) = (cells.simplest(), case.codes.len());
        if count > FEW_CELLS {
            return Ok(());
        }
        // Many mistakes depend only on the order of the values, so each is first replaced by its rank.
        let ordinary = case.codes.iter().filter(|&&code| cells.is_ordinary(code));
        let mut sizes: Vec<_> = ordinary.map(|code| code.abs()).chain([simplest.abs()]).collect();
        sizes.sort_unstable();
        sizes.dedup();
        for code in case.codes.iter_mut().filter(|code| cells.is_ordinary(**code)) {
            *code =
                code.signum() * (simplest.abs() + sizes.partition_point(|&size| size < code.abs()) as i64);
        }
        self.try_case(case).await?;

        for cell in 0..count {
            let distance = self.case().codes[cell].abs_diff(simplest);
            for step in (0..distance.checked_ilog2().map_or(0, |power| power.min(61) + 1))
                .rev()
                .map(|power| 1 << power)
            {
                let code = self.case().codes[cell];
                if cells.is_ordinary(code) && step < (code - simplest).abs() {
                    self.try_code(cell..cell + 1, code - (code - simplest).signum() * step).await?;
                }
            }
        }
        Ok(())
    }

    /// Moves each mark and each given endpoint toward the middle, so that the lines behind it can be dropped.
    async fn move_marks(&mut self) -> Result<(), E> {
        let ((rows, cols), count) = (self.case().size, self.case().codes.len());
        let inward =
            |line: usize, side: usize| line + usize::from(2 * line + 2 < side) - usize::from(2 * line > side);
        let steps = |(row, col)| [(inward(row, rows), col), (row, inward(col, cols))];
        for index in (0..count).take_while(|_| count <= FEW_CELLS) {
            let cell = self.case().cell(index);
            for next in steps(cell).into_iter().filter(|&next| next != cell) {
                let (mut case, cells) = (self.case().clone(), &self.spec.cells);
                let other = case.index(next);
                if cells.count_of(case.codes[index]).is_some() && cells.is_ordinary(case.codes[other]) {
                    case.codes.swap(index, other);
                }
                case.given.cells =
                    case.given.cells.map(|given| given.map(|given| if given == cell { next } else { given }));
                self.try_case(case).await?;
            }
        }
        Ok(())
    }
}

/// The powers of two below `limit`, largest first.
fn powers_of_two_below(limit: usize) -> impl Iterator<Item = usize> {
    (0..limit.next_power_of_two().ilog2()).rev().map(|power| 1 << power)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::preset::Preset;

    fn shrunk(preset: Preset, size: Size, fails: impl Fn(&Case) -> bool) -> Case {
        let spec = &preset.spec();
        let mut last = Recipe::sized(spec, Kind::Random, 1, size).input().unwrap();
        assert!(fails(&last.cases[0]));
        let Ok(()) =
            pollster::block_on(shrink::<std::convert::Infallible>(spec, last.clone(), async |input| {
                let case = &input.cases[0];
                assert_eq!(spec.limits.clamp(case.size), case.size);
                assert!(case.codes.iter().all(|code| spec.cells.ordinary.contains(code)));
                Ok(fails(case).then(|| last = input.clone()).is_some())
            }));
        last.cases.remove(0)
    }

    #[test]
    fn one_value_is_found_and_lowered() {
        let case = shrunk(Preset::Robot, (300, 200), |case| case.codes.iter().any(|&value| value < -41));
        assert_eq!((case.size, case.codes), ((1, 1), vec![-42]));
    }

    #[test]
    fn a_parity_and_a_square_survive() {
        let even = |case: &Case| case.size.0.is_multiple_of(2) && case.size.0 > 4 && case.size.1 % 2 == 1;
        let case = shrunk(Preset::Coaster, (100, 51), even);
        assert_eq!((case.size, case.codes), ((6, 3), vec![1; 18]));
        let square = |case: &Case| case.size.0 == case.size.1 && case.size.0 > 4;
        assert_eq!(shrunk(Preset::Coaster, (9, 9), square).size, (5, 5));
    }

    #[test]
    fn a_threshold_of_size_is_found_exactly() {
        assert_eq!(shrunk(Preset::Descent, (5000, 3), |case| case.size.0 > 1234).size, (1235, 3));
    }

    #[test]
    fn a_tiny_input_is_found_where_no_deletion_leads() {
        assert_eq!(shrunk(Preset::Robot, (7, 7), |case| matches!(case.size, (7, 7) | (2, 3))).size, (2, 3));
    }
}
