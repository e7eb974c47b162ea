//! Each exact engine at two sizes, beside one plain read of the same array.

mod terrains;

use std::hint::black_box;
use std::time::Duration;

use bestpath::{Cost, Element, Goal, Grid, JumpPower, Moves, Number, Problem, Rules};
use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use fastrand::Rng;
use terrains::{WALL, maze, uniform};

/// The second has ten times the cells of the first.
const SIDES: [usize; 2] = [1295, 4095];

fn bench<T: Element>(
    criterion: &mut Criterion,
    name: &str,
    rules: &Rules,
    shapes: &[(usize, usize)],
    make: impl Fn(&mut Rng, usize) -> Vec<T>,
) {
    let mut group = criterion.benchmark_group(name);
    group
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(600));
    group.sampling_mode(criterion::SamplingMode::Flat);
    for &(rows, cols) in shapes {
        // Made on first use, so that a filter skips the work.
        let values = std::cell::LazyCell::new(|| make(&mut Rng::with_seed(1), rows * cols));
        let (size, wall) = (format!("{rows}x{cols}"), [Number::from(WALL)]);
        group.throughput(Throughput::Elements((rows * cols) as u64));
        group.bench_function(BenchmarkId::new("read", &size), |bencher| {
            let bytes: &[u8] = bytemuck::cast_slice(&values);
            bencher.iter(|| black_box(bytes).iter().fold(0, |all, byte| all | byte));
        });
        group.bench_function(BenchmarkId::new("solve", &size), |bencher| {
            let grid = Grid::new(&values, rows, cols).unwrap().with_wall_values(&wall);
            let solve = || Problem::new(grid, rules).unwrap().solve().unwrap().unwrap();
            let solution = solve();
            assert_eq!(
                Problem::new(grid, rules).unwrap().verify(solution.path().cells()),
                Ok(solution.total())
            );
            bencher.iter(|| assert_eq!(solve().total(), solution.total()));
        });
    }
}

fn engines(c: &mut Criterion) {
    let squares = &SIDES.map(|side| (side, side));
    let max = |moves| Rules::new(Goal::Max).with_moves(moves);
    let min = |moves| Rules::new(Goal::Min).with_moves(moves);
    let signed = |rng: &mut Rng, cells| uniform(rng, cells, -100, 100);
    let floats = |rng: &mut Rng, cells| (0..cells).map(|_| 1.0 + 99.0 * rng.f32()).collect::<Vec<_>>();
    let wide_range =
        |rng: &mut Rng, cells| (0..cells).map(|_| 10f32.powf(12.0 * rng.f32() - 6.0)).collect::<Vec<_>>();
    let route = min(Moves::EIGHT).with_cost(Cost::Distance);

    bench(c, "seam i32", &max(Moves::SEAM), squares, signed);
    bench(c, "seam f32", &max(Moves::SEAM), squares, floats);
    bench(c, "seam 3 wide", &max(Moves::SEAM), &[(500_000, 3), (5_000_000, 3)], signed);
    bench(c, "ridge i32", &max(Moves::RIDGE), squares, signed);
    bench(c, "sweep i32", &max(Moves::SWEEP), squares, signed);
    bench(c, "sweep f32", &max(Moves::SWEEP), squares, floats);
    bench(c, "monotone i32", &max(Moves::MONOTONE), squares, signed);
    bench(c, "parity i32", &max(Moves::FOUR), &SIDES.map(|side| (side + 1, side + 1)), |rng, cells| {
        uniform(rng, cells, 1, 999)
    });
    bench(c, "dijkstra u8", &min(Moves::FOUR), squares, |rng, cells| {
        (0..cells).map(|_| rng.u8(1..)).collect()
    });
    bench(c, "dijkstra zeros", &min(Moves::FOUR), squares, |_, cells| vec![0u8; cells]);
    bench(c, "dijkstra maze", &min(Moves::FOUR), squares, |rng, cells| maze(rng, cells.isqrt(), 0.0));
    bench(c, "dijkstra f32", &min(Moves::FOUR), squares, floats);
    bench(c, "dijkstra 1e-6..1e6", &min(Moves::FOUR), squares, wide_range);
    bench(c, "distance f32", &route, squares, floats);
    bench(c, "distance zeros", &route, squares, |_, cells| vec![0f32; cells]);
    bench(c, "distance 1e-6..1e6", &route, squares, wide_range);
    for power in [JumpPower::Linear, JumpPower::Squared] {
        for (name, reach) in [("4", 4), ("64", 64), ("512", 512), ("all", usize::MAX)] {
            let rules = max(Moves::SEAM).with_reach(reach).with_jump_cost(1, power);
            bench(c, &format!("jumps {power:?} reach {name}"), &rules, &[(2048, 2048)], signed);
        }
    }
}

criterion_group!(benches, engines);
criterion_main!(benches);
