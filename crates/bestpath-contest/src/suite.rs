//! The inputs that the judge runs.

use crate::preset::{Preset, Size};
use crate::random::Random;
use crate::recipe::{Kind, Recipe};

const FULL: usize = usize::MAX;

/// The suite for a seed, smallest first. It stays within the contest's limits.
pub fn suite(preset: Preset, seed: u64) -> Vec<Recipe> {
    use Kind::*;
    let limits = preset.limits();
    let (rows, cols) = limits.largest;
    let mut cases: Vec<(Kind, Size)> = Vec::new();
    let mut add = |kinds: &[Kind], sizes: &[Size]| {
        // The limits can turn several sizes into one.
        let mut sizes: Vec<_> = sizes.iter().map(|&size| limits.clamp(size)).collect();
        sizes.sort_unstable();
        sizes.dedup();
        cases.extend(sizes.iter().flat_map(|&size| kinds.iter().map(move |&kind| (kind, size))));
    };

    let tiny: Vec<_> = (0..16).map(|i| (1 + i / 4, 1 + i % 4)).collect();
    add(&[Random, Random, Low], &tiny);
    add(&[Lowest, Highest, Equal, Ties, Extremes], &[(1, 1), (2, 2), (4, 4)]);
    add(&[Random, Extremes, Snake], &[(5, 5), (5, 6), (6, 5), (6, 6), (9, 8), (12, 12)]);
    add(&[Random, Ties], &[(30, 31), (100, 100)]);
    add(&[Random, Lowest, Highest], &[(1, FULL), (1000, 1)]);
    add(&[Random, Equal, Lowest, Highest, Snake], &[(FULL, FULL)]);
    match preset {
        Preset::Coaster => {
            add(&Kind::CHEAP, &[(2, 2), (2, 4), (4, 2), (4, 4), (6, 8), (10, 6)]);
            add(&[Random], &[(rows - 1, cols), (rows, cols - 1), (rows - 1, cols - 1)]);
            add(&[CheapBottom], &[(FULL, FULL)]);
        }
        Preset::Robot => add(&[Low], &[(7, 7), (rows - 1, cols)]),
        Preset::Descent => add(&[Random; 8], &[(2, 3), (3, 3), (7, 3)]),
    }

    cases.sort_by_key(|&(_, (rows, cols))| rows * cols);
    let mut seeds = self::Random::new(seed);
    // Short seeds are easier to copy from a report.
    cases.into_iter().map(|(kind, size)| Recipe { preset, kind, seed: seeds.next() >> 40, size }).collect()
}
