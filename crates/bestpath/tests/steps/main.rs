//! The step options, counts and fields: random mixes against brute force, and the cases that random ones miss.

mod cases;
mod oracle;

use std::collections::BTreeSet;

use bestpath::{Cell, Cost, Error, Field, Goal, Grid, Number, Options, Place, Problem, Rules, Search};
use fastrand::Rng;
use oracle::{Best, Mix};

/// `BESTPATH_MIXES` asks for a longer run.
fn mixes(seed: u64) -> impl Iterator<Item = Mix> {
    let count = std::env::var("BESTPATH_MIXES").map_or(6000, |count| count.parse().unwrap());
    let mut rng = Rng::with_seed(seed);
    std::iter::repeat_with(move || Mix::random(&mut rng)).take(count)
}

fn agree(a: Option<f64>, b: Option<f64>) -> bool {
    a.zip(b).map_or(a == b, |(a, b)| (a - b).abs() < 1e-9)
}

fn best_between(mix: &Mix, starts: &[Cell], ends: &[Cell]) -> Option<Best> {
    let tables = BTreeSet::from_iter(starts).into_iter().map(|&start| mix.from(start, None));
    let each =
        tables.flat_map(|table| BTreeSet::from_iter(ends).into_iter().map(move |&end| table[mix.index(end)]));
    each.fold(None, |known, new| mix.merge(known, new))
}

#[test]
fn every_mix_is_solved_and_counted_as_brute_force_does_or_refused_with_reason() {
    let (mut solved, mut counted, mut refused) = (0, 0, 0);
    for mix in mixes(1) {
        let rules = mix.rules();
        mix.with_grid(|grid| {
            let problem = match Problem::new(grid, &rules) {
                Err(Error::Rules(why)) if mix.is_too_small_to_wrap() => {
                    return assert!(why.contains("wrapping needs"));
                }
                Err(Error::Rules(why)) if !mix.must_be_solved() && why.contains("NP-hard") => {
                    return refused += 1;
                }
                problem => problem.unwrap_or_else(|error| panic!("{error}: {mix:?}")),
            };
            assert!(!mix.is_too_small_to_wrap(), "{mix:?}");
            assert!(!problem.plan().is_hard() || !mix.must_be_solved(), "{mix:?}");
            let best = best_between(&mix, &mix.starts, &mix.ends);
            let found = problem.solve().unwrap_or_else(|error| panic!("{error}: {mix:?}"));
            assert!(
                agree(found.as_ref().map(|found| found.total().to_f64()), best.map(|best| best.total)),
                "{found:?}, {best:?}, {mix:?}"
            );
            if let (Some(found), Some(best)) = (found, best) {
                assert!(found.is_optimal());
                assert_eq!(matches!(found.total(), Number::Int(_)), mix.is_exact(), "{mix:?}");
                assert_eq!(problem.verify(found.path().cells()), Ok(found.total()), "{mix:?}");
                assert!(
                    mix.cost != Cost::Bottleneck || found.path().cell_count() == best.fewest_cells,
                    "{mix:?}"
                );
                solved += 1;
            }
            let countable = mix.is_exact()
                && mix.cost != Cost::Bottleneck
                && (mix.cannot_circle() || mix.shares().all(|share| mix.beats(0.0, share)));
            match problem.count(&Options::new()) {
                Ok(count) => {
                    assert_eq!(count.to_u128(), Some(best.map_or(0, |best| best.count)), "{mix:?}");
                    counted += usize::from(count.to_u128() > Some(1));
                }
                Err(error) => assert!(!countable && matches!(error, Error::Rules(_)), "{error}: {mix:?}"),
            }
        });
    }
    assert!(solved > 2000 && counted > 100 && refused > 100, "{solved}, {counted}, {refused}");
}

/// Each cell's total, and that its path is valid, has that total, and joins it to its nearest source.
fn check_field(
    mix: &Mix,
    grid: Grid,
    field: &Field,
    expected: &[Option<f64>],
    backward: bool,
    shift: impl Fn(Cell) -> Option<f64>,
) {
    let is_from_places = field.sources().iter().all(|&source| shift(source) == Some(0.0));
    let anywhere = mix.rules().with_start(Place::Any).with_end(Place::Any);
    let (judge, nearest) = (Problem::new(grid, &anywhere).unwrap(), field.nearest().unwrap());
    for (index, cell) in mix.cells().enumerate() {
        let total = Some(field.totals()[index]).filter(|total| !total.is_nan());
        assert!(agree(total, expected[index]), "{cell:?} has {total:?}, not {:?}: {mix:?}", expected[index]);
        let found = field.path(cell).unwrap();
        let path_total = found.as_ref().map(|found| found.total().to_f64());
        assert!(agree(path_total, total) && (nearest[index] >= 0) == total.is_some(), "{mix:?}");
        let Some(path) = found.as_ref().map(|found| found.path()) else { continue };
        let (source, own) = if backward { (path.end(), path.start()) } else { (path.start(), path.end()) };
        assert_eq!((source, own), (field.sources()[nearest[index] as usize], cell), "{mix:?}");
        let walked = judge.verify(path.cells()).unwrap_or_else(|fault| panic!("{fault}: {mix:?}")).to_f64();
        assert!(shift(source).is_none_or(|shift| agree(Some(walked + shift), total)), "{mix:?}");
        // A solve of the same path gives the verifier's total, so a field must too, to the last digit.
        assert!(!is_from_places || path_total == Some(walked), "{mix:?}");
    }
}

#[test]
fn every_field_is_that_of_brute_force() {
    let mut rng = Rng::with_seed(2);
    for mix in mixes(2).filter(|mix| !mix.is_too_small_to_wrap() && mix.must_be_solved()) {
        let (rules, kind) = (mix.rules(), rng.u8(..3));
        let limit = rng
            .bool()
            .then(|| f64::from(rng.i8(-2..12)) * if mix.goal == Goal::Min { 1.0 } else { -1.0 } + 0.123);
        let initial: Vec<f64> =
            mix.cells().map(|_| if rng.u8(..4) == 0 { rng.i8(-9..9).into() } else { f64::NAN }).collect();
        let tables: Vec<_> = match kind {
            0 => mix.starts.iter().map(|&start| mix.from(start, None)).collect(),
            1 => Vec::new(),
            _ => mix
                .cells()
                .zip(&initial)
                .filter(|(_, total)| !total.is_nan())
                .map(|(cell, &total)| mix.from(cell, Some(total)))
                .collect(),
        };
        let best = |cell| match kind {
            1 => best_between(&mix, &[cell], &mix.ends),
            _ => tables.iter().fold(None, |known, table| mix.merge(known, table[mix.index(cell)])),
        };
        let kept = |total: &f64| limit.is_none_or(|limit| !mix.beats(limit, *total));
        let expected: Vec<_> =
            mix.cells().map(|cell| best(cell).map(|best| best.total).filter(kept)).collect();
        mix.with_grid(|grid| {
            let searches = [
                Search::from_starts(grid, &rules),
                Search::to_ends(grid, &rules),
                Search::from_totals(grid, &rules, &initial),
            ];
            let search = searches[usize::from(kind)];
            let field = limit.map_or(search, |limit| search.with_limit(limit)).run(&Options::new()).unwrap();
            assert!(kind == 2 || field.sources() == [&mix.starts, &mix.ends][usize::from(kind)]);
            let shift = |source| match (kind, mix.cost) {
                (0 | 1, _) => Some(0.0),
                (_, Cost::Bottleneck) => None,
                (_, Cost::Cells) => Some(initial[mix.index(source)] - mix.values[mix.index(source)] as f64),
                _ => Some(initial[mix.index(source)]),
            };
            check_field(&mix, grid, &field, &expected, kind == 1, shift);
        });
    }
}

#[test]
fn integers_past_the_reach_of_floats_stay_exact() {
    const LARGE: i64 = 1 << 54;
    let mut compared = 0;
    for mut mix in mixes(3)
        .take(2000)
        .filter(|mix| !mix.is_too_small_to_wrap() && mix.must_be_solved() && mix.is_exact())
    {
        // Scaling the values by a power of two, and adding the charges unscaled, is ordered as it is with a small factor.
        let totals = |mix: &Mix, rules: &Rules| {
            let solved = mix.with_grid(|grid| Problem::new(grid, rules).and_then(|problem| problem.solve()));
            let field = mix.with_grid(|grid| Search::to_ends(grid, rules).run(&Options::new()));
            let (solved, field) = (solved.unwrap(), field.unwrap().path_among(rules.starts()).unwrap());
            assert_eq!(
                solved.as_ref().map(|found| found.total()),
                field.map(|found| found.total()),
                "{mix:?}"
            );
            solved?.total().as_i64()
        };
        let (rules, small) = (mix.rules(), mix.values.clone());
        let mut scaled = |factor: i64| {
            mix.values =
                small.iter().map(|&value| if value == i64::MIN { value } else { value * factor }).collect();
            // Larger values can outweigh their prices, and make the problem NP-hard.
            mix.must_be_solved().then(|| totals(&mix, &rules))?
        };
        let expected = scaled(1000)
            .map(|total| ((total + 500).div_euclid(1000), total))
            .map(|(large, total)| large * LARGE + total - large * 1000);
        assert_eq!(scaled(LARGE), expected, "{mix:?}");
        compared += usize::from(expected.is_some());
    }
    assert!(compared > 100, "{compared}");
}
