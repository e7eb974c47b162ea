//! The tiles against the scalar search: the same bits, paths and links on every instruction set and thread count.

use super::*;
use crate::graph::Sources;
use crate::graph::stencil::Stencil;
use crate::input::CheckedProblem;
use crate::samples::Sample;
use crate::{Climb, Cost, Goal, Grid, MapMetric, Neighbours, Offsets, Rules, SlopeCost, Walk, Wrap};

/// Returns how many of its runs the tiles finished.
fn compare(problem: &CheckedProblem, round: usize, rng: &mut fastrand::Rng) -> usize {
    let mut tiled = 0;
    let stencil = Stencil::new(problem, rng.u8(..4) == 0).unwrap();
    let graph = Graph::<f64>::new(&stencil, Sources::Places(&problem.starts));
    let range = InputRange::of(problem.grid, problem.rules).unwrap();
    let (ends, floor) = match rng.u8(..3) {
        0 => (Some(&problem.ends), f64::NEG_INFINITY),
        1 => (None, -8.0),
        _ => (None, f64::NEG_INFINITY),
    };
    let target = ends.and_then(Endpoints::single).filter(|_| !stencil.is_bottleneck() && rng.bool());
    // The tiles have to give up on a small budget.
    let budget = if round.is_multiple_of(11) { 0 } else { TILE_BUDGET };
    let mut run = |isa, threads| {
        let options = Options::new().with_threads(threads);
        let search = Dijkstra {
            graph: &graph,
            range,
            ends,
            floor,
            target,
            landmarks: None,
            budget,
            isa,
            options: &options,
        };
        let totals = <f64 as Tiled>::totals(&search).unwrap().inspect(|_| tiled += 1);
        let totals = totals.unwrap_or_else(|| search.run().unwrap().0);
        let at_ends =
            ends.iter().flat_map(|ends| ends.cells()).map(|cell| totals.get(stencil.state(cell, 0)));
        let best = at_ends.fold(floor, f64::max);
        let end = target.map(|cell| stencil.state(cell, 0)).filter(|_| best.is_finite());
        let path = end.map(|end| trace(&graph, &totals, end, &options).unwrap());
        let search = Dijkstra { floor: if target.is_some() { best.next_up() } else { best }, ..search };
        let needed = (0..totals.packed.len())
            .map(|state| Some(totals.get(state)).filter(|&total| total >= search.floor));
        (needed.collect::<Vec<_>>(), predecessors(&search, &totals).unwrap().codes, path)
    };
    let plain = run(Isa::Scalar, 1);
    for (isa, threads) in Isa::all().into_iter().skip(1).zip([3, 1, 2]) {
        assert!(run(isa, threads) == plain, "round {round}, {isa:?}, {:?}", problem.rules);
    }
    tiled
}

#[test]
fn tiles_of_a_volume_find_the_totals_and_predecessors_of_the_scalar_search() {
    let (mut rng, mut tiled) = (fastrand::Rng::with_seed(2), 0);
    for round in 0..200 {
        let longest = if round % 25 == 1 { 70 } else { 24 };
        let sides = [(); 3].map(|()| rng.usize(longest / 24..=longest));
        let (rows, cols, kind, walls) =
            (sides[0] * sides[1], sides[2], rng.u8(..4), rng.choice([0, 9, 60]).unwrap());
        let mut value = || match kind {
            _ if rng.u8(..100) < walls => f32::NAN,
            0 => rng.u8(..2).into(),
            1 => 10f32.powf(40.0 * rng.f32() - 20.0),
            _ => rng.f32(),
        };
        let [values, prices] = [(); 2].map(|()| (0..rows * cols).map(|_| value()).collect::<Vec<_>>());
        let (near, all) = (rng.choice([Neighbours::Six, Neighbours::TwentySix]).unwrap(), rng.bool());
        let moves: Vec<_> = near.into_iter().filter(|_| all || rng.u8(..4) > 0).collect();
        let Ok(offsets) = Offsets::in_volume(moves.clone()) else { continue };
        let cost = rng.choice([Cost::Cells, Cost::Distance, Cost::Distance, Cost::Bottleneck]).unwrap();
        let mut rules =
            Rules::new(Goal::Min).with_offsets(offsets).with_cost(cost).with_corner_cutting(rng.u8(..4) > 0);
        let (charged, mut priced) = (cost != Cost::Bottleneck && rng.bool(), Vec::new());
        for &parts in moves.iter().filter(|_| charged) {
            let one = Offsets::in_volume([parts]).unwrap();
            match rng.u8(..3) {
                0 => rules = rules.with_weight(one, rng.u8(..3)),
                1 => rules = rules.with_price(one, rng.u8(..3)),
                _ => priced.push(parts),
            }
        }
        let prices = Vec::from_iter(
            Offsets::in_volume(priced).map(|moves| (moves, Grid::new(&prices, rows, cols).unwrap())),
        );
        let grid = Grid::new(&values, rows, cols).unwrap().with_axes(&sides).unwrap().with_prices(&prices);
        let [start, end] = [(); 2].map(|()| (rng.usize(..rows), rng.usize(..cols)));
        let rules = rules.with_start(start).with_end(end);
        tiled += CheckedProblem::new(grid, &rules).map_or(0, |problem| compare(&problem, round, &mut rng));
    }
    assert!(tiled > 60, "{tiled}");
}

#[test]
fn tiles_find_the_totals_and_predecessors_of_the_scalar_search() {
    let (mut rng, mut tiled) = (fastrand::Rng::with_seed(1), 0);
    let sets = ["4", "8", "8", "16", "knight", "32", "R,DL,U", "8:-7,-5:8,U,0:-3", "sweep"];
    for round in 0..700 {
        // The large ones go on long enough for a second thread.
        let mut sample =
            Sample::new(&mut rng, sets[round % sets.len()], if round % 28 == 0 { 330 } else { 60 }, false);
        sample.rules.wrap =
            rng.choice([Wrap::None, Wrap::None, Wrap::None, Wrap::Rows, Wrap::Cols, Wrap::Both]).unwrap();
        let prices = sample.prices();
        let (grid, (rows, cols)) = (sample.grid(&prices), sample.grid(&[]).shape());
        let mut height = || [900.0, f32::NAN, -1.0].get(rng.usize(..150)).copied().unwrap_or(rng.f32());
        let (heights, no_data) = ((0..rows * cols).map(|_| height()).collect::<Vec<_>>(), [(-1).into()]);
        let heights = Grid::new(&heights, rows, cols).unwrap().with_wall_values(&no_data);
        let length = |row, (down, right)| 1.0 + ((7 * row + 3 * down + right) % 11) as f64 / 9.0;
        let metric = match rng.bool() {
            true => MapMetric::by_row(&sample.rules.offsets(), rows, length).unwrap(),
            false => MapMetric::affine([0.5, -2.0], [3.0, 0.25]),
        };
        let names = [
            "tobler",
            "tobler-offpath",
            "naismith",
            "langmuir",
            "herzog",
            "llobera-sluckin",
            "minetti",
            "wheeled:8",
        ];
        let others =
            [Walk::Level, Walk::Table([[-0.5, 2.0], [0.0, 0.0], [0.3, 5.0], [0.4, f64::INFINITY]].into())];
        let walks: Vec<Walk> = names.iter().map(|name| name.parse().unwrap()).chain(others).collect();
        let slope = SlopeCost::new(rng.choice(walks).unwrap(), heights)
            .with_climb(rng.choice([Climb::Along, Climb::Along, Climb::Ends]).unwrap())
            .with_max_grade(rng.choice([0.3, f64::INFINITY]).unwrap());
        let slope = if rng.bool() { slope.symmetric() } else { slope };
        let is_map = sample.rules.cost == Cost::Distance && sample.rules.weights.is_empty();
        let grid = if is_map && sample.rules.spacing.is_empty() && rng.bool() {
            grid.with_metric(&metric)
        } else {
            grid
        };
        let grid = if is_map && rng.u8(..4) > 0 { grid.with_slope_cost(&slope) } else { grid };
        let Ok(problem) = CheckedProblem::new(grid, &sample.rules) else { continue };
        tiled += compare(&problem, round, &mut rng);
    }
    assert!(tiled > 300, "{tiled}");
}

#[test]
fn near_ends_leave_most_of_a_plateau_alone() {
    let rules = Rules::new(Goal::Min).with_cost(Cost::Distance).with_start((200, 200)).with_end((180, 170));
    let (zeros, options) = (vec![0f32; 400 * 400], Options::new());
    let problem = CheckedProblem::new(Grid::new(&zeros, 400, 400).unwrap(), &rules).unwrap();
    let (stencil, range) =
        (Stencil::new(&problem, false).unwrap(), InputRange::of(problem.grid, &rules).unwrap());
    let graph = &Graph::<f64>::new(&stencil, Sources::Places(&problem.starts));
    for isa in Isa::all() {
        let (ends, target, floor) = (Some(&problem.ends), problem.ends.single(), f64::NEG_INFINITY);
        let totals = Dijkstra {
            graph,
            range,
            ends,
            floor,
            target,
            landmarks: None,
            budget: TILE_BUDGET,
            isa,
            options: &options,
        }
        .run()
        .unwrap()
        .0;
        let reached = (0..zeros.len()).filter(|&state| totals.get(state) == 0.0).count();
        assert!((51..6000).contains(&reached), "{isa:?}: {reached}");
    }
}
