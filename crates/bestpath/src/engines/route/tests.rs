//! The tiles against the plain search: the same bits, paths and links on every instruction set and thread count.

use super::*;
use crate::engines::samples::Sample;
use crate::model::fold::{Charge, Fold};
use crate::model::ground::{Ground, Lengths, Walk, on_ground};
use crate::model::rules::folded;
use crate::task::Task;
use crate::task::graph::Sources;
use crate::task::stencil::Stencil;
use crate::{Cost, Goal, Grid, Neighbours, Rules, Wrap};

/// Returns how many of its runs the tiles finished.
fn compare(task: &Task, round: usize, rng: &mut fastrand::Rng) -> usize {
    let mut tiled = 0;
    let stencil = Stencil::new(task, rng.u8(..4) == 0).unwrap();
    let graph = Graph::<f64>::new(&stencil, Sources::Places(&task.starts));
    let extent = Extent::of(task.grid, task.rules).unwrap();
    let (ends, floor) = match rng.u8(..3) {
        0 => (Some(&task.ends), f64::NEG_INFINITY),
        1 => (None, -8.0),
        _ => (None, f64::NEG_INFINITY),
    };
    let aim = ends.and_then(Endpoints::single).filter(|_| !stencil.takes_worst() && rng.bool());
    // The tiles have to give up on a small budget.
    let budget = if round.is_multiple_of(11) { 0 } else { BUDGET };
    let mut run = |isa, threads| {
        let options = Options::new().with_threads(threads);
        let route = Route { graph: &graph, extent, ends, floor, aim, budget, isa, options: &options };
        let totals = <f64 as Tiled>::totals(&route).unwrap().inspect(|_| tiled += 1);
        let totals = totals.unwrap_or_else(|| route.totals().unwrap());
        let at_ends =
            ends.iter().flat_map(|ends| ends.cells()).map(|cell| totals.get(stencil.state(cell, 0)));
        let best = at_ends.fold(floor, f64::max);
        let end = aim.map(|cell| stencil.state(cell, 0)).filter(|_| best.is_finite());
        let path = end.map(|end| trace(&graph, &totals, end, &options).unwrap());
        let route = Route { floor: if aim.is_some() { best.next_up() } else { best }, ..route };
        let needed = (0..totals.packed.len())
            .map(|state| Some(totals.get(state)).filter(|&total| total >= route.floor));
        (needed.collect::<Vec<_>>(), links(&route, &totals).unwrap().codes, path)
    };
    let plain = run(Isa::Plain, 1);
    for (isa, threads) in Isa::all().into_iter().skip(1).zip([3, 1, 2]) {
        assert!(run(isa, threads) == plain, "round {round}, {isa:?}, {:?}", task.rules);
    }
    tiled
}

#[test]
fn bricks_find_the_totals_and_links_of_the_plain_search() {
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
        let moves: Vec<_> = near.into_iter().filter(|_| all || rng.u8(..4) > 0).map(Vec::from).collect();
        let cost = rng.choice([Cost::Cells, Cost::Distance, Cost::Distance, Cost::Bottleneck]).unwrap();
        let (mut fold, charged) =
            (Fold::new(&sides, moves.clone()).unwrap(), cost != Cost::Bottleneck && rng.bool());
        for parts in moves.iter().filter(|_| charged) {
            let amount = rng.u8(..3).into();
            fold.charge(
                parts,
                rng.choice([Charge::Weight(amount), Charge::Price(amount), Charge::Prices(0)]).unwrap(),
            )
            .unwrap();
        }
        let prices = [(crate::Moves::FOUR.into(), Grid::new(&prices, rows, cols).unwrap())];
        let grid = Grid::new(&values, rows, cols).unwrap().with_prices(&prices[..charged.into()]);
        let [start, end] = [(); 2].map(|()| (rng.usize(..rows), rng.usize(..cols)));
        let rules = Rules::new(Goal::Min).with_cost(cost).with_corner_cutting(rng.u8(..4) > 0);
        let rules = folded(rules.with_start(start).with_end(end), fold);
        tiled += Task::new(grid, &rules).map_or(0, |task| compare(&task, round, &mut rng));
    }
    assert!(tiled > 60, "{tiled}");
}

#[test]
fn tiles_find_the_totals_and_links_of_the_plain_search() {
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
        let heights: Vec<f32> =
            (0..rows * cols).map(|_| if rng.u8(..50) == 0 { 900.0 } else { rng.f32() }).collect();
        let moves = sample.rules.offsets();
        let spans = moves.as_slice().iter().map(|step| (step.0.unsigned_abs(), step.1.unsigned_abs()));
        let lengths = match rng.bool() {
            true => Lengths::ByRow(
                spans.map(|span| (span, (0..rows).map(|_| 1.0 + rng.f64()).collect())).collect(),
            ),
            false => Lengths::Flat([[0.5, -2.0], [3.0, 0.25]]),
        };
        let walk = rng.choice([None, Some(Walk::Tobler), Some(Walk::Langmuir)]).unwrap();
        let ground = Ground { lengths: &lengths, walk: walk.zip(Grid::new(&heights, rows, cols).ok()) };
        let grid =
            if sample.rules.cost == Cost::Distance && rng.bool() { on_ground(grid, &ground) } else { grid };
        let Ok(task) = Task::new(grid, &sample.rules) else { continue };
        tiled += compare(&task, round, &mut rng);
    }
    assert!(tiled > 300, "{tiled}");
}

#[test]
fn near_ends_leave_most_of_a_plateau_alone() {
    let rules = Rules::new(Goal::Min).with_cost(Cost::Distance).with_start((200, 200)).with_end((180, 170));
    let (zeros, options) = (vec![0f32; 400 * 400], Options::new());
    let task = Task::new(Grid::new(&zeros, 400, 400).unwrap(), &rules).unwrap();
    let (stencil, extent) = (Stencil::new(&task, false).unwrap(), Extent::of(task.grid, &rules).unwrap());
    let graph = &Graph::<f64>::new(&stencil, Sources::Places(&task.starts));
    for isa in Isa::all() {
        let (ends, aim, floor) = (Some(&task.ends), task.ends.single(), f64::NEG_INFINITY);
        let totals = Route { graph, extent, ends, floor, aim, budget: BUDGET, isa, options: &options }
            .totals()
            .unwrap();
        let reached = (0..zeros.len()).filter(|&state| totals.get(state) == 0.0).count();
        assert!((51..6000).contains(&reached), "{isa:?}: {reached}");
    }
}
