use bestpath::{MapMetric, Offset, SlopeCost, Walk};

use super::*;

/// The integral along a segment, by clipping it to each cell's square. It is `None` if a wall is in the way.
pub fn integral(ground: &Ground, rules: &Rules, from: Cell, to: Cell) -> Option<f64> {
    let (down, right) = rules.wrap().between(ground.shape, from, to);
    let clip = |centre: isize, far: isize| {
        let [a, b] = [-0.5, 0.5].map(|side| (centre as f64 + side) / far as f64);
        (a.min(b).max(0.0), a.max(b).min(1.0))
    };
    let mut sum = 0.0;
    for (row, col) in
        (down.min(0)..=down.max(0)).flat_map(|row| (right.min(0)..=right.max(0)).map(move |col| (row, col)))
    {
        let (rows, cols) = (clip(row, down), clip(col, right));
        let (share, cell) =
            (rows.1.min(cols.1) - rows.0.max(cols.0), rules.wrap().step(ground.shape, from, (row, col)));
        if ground.grid().is_wall(cell) && share > if rules.cuts_corners() { 1e-12 } else { -1e-12 } {
            return None;
        }
        sum += share.max(0.0) * ground.grid().get(cell)?.to_f64();
    }
    Some(sum * ground.distance(rules, from, to))
}

#[track_caller]
pub fn check_line(ground: &Ground, rules: &Rules, found: &Solution) {
    let (line, line_total) = (found.line().unwrap(), found.line_total().unwrap());
    assert_eq!((line[0], line[line.len() - 1]), (found.path().start(), found.path().end()));
    let sum = line.windows(2).map(|pair| integral(ground, rules, pair[0], pair[1])).sum();
    assert_same(sum, Some(line_total), (rules, ground));
    assert!(line_total <= total(found));
}

fn straightened(start: Cell, end: Cell) -> Rules {
    let rules = Rules::new(Goal::Min).with_moves(Moves::EIGHT).with_cost(Cost::Distance);
    rules.with_start(start).with_end(end).with_straightening(true)
}

#[test]
fn a_line_has_its_integral_and_obeys_the_rules() {
    let (mut rng, mut shorter) = (Rng::with_seed(1), 0);
    for _ in 0..2500 {
        let (shape, share) = ((rng.usize(5..20), rng.usize(5..20)), pick(&mut rng, &[0, 10, 25]));
        let mut ground = Ground::random(&mut rng, shape, share);
        let (coarseness, name) =
            (pick(&mut rng, &[1, 5, 10]), pick(&mut rng, &["4", "8", "16", "knight", "dtw"]));
        let rules = straightened(ground.opened_cell(&mut rng), ground.opened_cell(&mut rng))
            .with_offsets(moves(name))
            .with_wrap(pick(&mut rng, &[Wrap::None, Wrap::None, Wrap::Cols, Wrap::Both]))
            .with_spacing(pick(&mut rng, &[1.0, 0.3]), pick(&mut rng, &[1.0, 2.0]))
            .with_corner_cutting(rng.bool())
            .with_turn_cost(pick(&mut rng, &[0, 0, 3]))
            .with_or_nearest(true);
        let lowest = rng.i32(if name == "dtw" && rules.wrap() == Wrap::None { -3..2 } else { 0..2 });
        ground
            .values
            .iter_mut()
            .filter(|value| **value != 99)
            .for_each(|value| *value = *value / coarseness + lowest);
        let limit = pick(&mut rng, &[None, None, Some(50.0), Some(90.0)]);
        let rules = limit.iter().fold(rules, |rules, &limit| rules.with_max_turn(limit).with_heading((0, 1)));
        let found = solve(ground.grid(), &rules)
            .unwrap_or_else(|error| panic!("{error} {rules:?} {ground:?}"))
            .unwrap();
        check_line(&ground, &rules, &found);

        let steps =
            found.line().unwrap().windows(2).map(|pair| rules.wrap().between(shape, pair[0], pair[1]));
        let bearing =
            |(down, right): Offset| (down as f64 * rules.spacing().0).atan2(right as f64 * rules.spacing().1);
        let bearings: Vec<_> = [(0, 1)].into_iter().chain(steps).map(bearing).collect();
        let turn = |pair: &[f64]| (pair[0] - pair[1]).cos().acos().to_degrees();
        assert!(bearings.windows(2).all(|pair| turn(pair) <= limit.unwrap_or(180.0) + 0.011));
        shorter += usize::from(found.line_total() < Some(total(&found) - 1e-6));
    }
    assert!(shorter > 800, "{shorter}");
}

#[test]
fn on_even_ground_a_line_is_nearly_that_of_a_visibility_graph() {
    let (mut rng, mut excess) = (Rng::with_seed(2), Vec::new());
    for _ in 0..150 {
        let share = pick(&mut rng, &[5, 15, 25]);
        let mut ground = Ground::random(&mut rng, (14, 18), share);
        let (start, end) = (ground.opened_cell(&mut rng), ground.opened_cell(&mut rng));
        ground.values.iter_mut().filter(|value| **value != 99).for_each(|value| *value = 1);
        let rules = straightened(start, end).with_corner_cutting(rng.bool());
        let Some(found) = solve(ground.grid(), &rules).unwrap().filter(|_| start != end) else { continue };

        let mut open: Vec<_> =
            ground.cells().map(|cell| (if cell == start { 0.0 } else { f64::INFINITY }, cell)).collect();
        let shortest = loop {
            open.sort_by(|a, b| b.0.total_cmp(&a.0));
            let (length, from) = open.pop().unwrap();
            if from == end {
                break length;
            }
            for (known, to) in &mut open {
                *known = integral(&ground, &rules, from, *to).map_or(*known, |more| known.min(length + more));
            }
        };
        excess.push(found.line_total().unwrap() / shortest - 1.0);
    }
    let mean = excess.iter().sum::<f64>() / excess.len() as f64;
    assert!(excess.len() > 100 && excess.iter().all(|&excess| excess > -1e-9) && mean < 0.01, "{mean}");
}

#[test]
fn a_line_slips_through_no_barrier_that_is_closed_to_the_moves() {
    let plain = Grid::new(&[1, 1, 1, 1, 99, 1, 1, 1, 99], 3, 3).unwrap().with_wall_values(&WALL);
    let metric = MapMetric::affine([0.0, 1.0], [1.0, 0.0]);
    let rules = straightened((2, 1), (1, 2));
    for grid in [plain, plain.with_metric(&metric)] {
        let vertices =
            |moves| solve(grid, &rules.clone().with_moves(moves)).unwrap().unwrap().line().unwrap().len();
        assert!(vertices(Moves::EIGHT) == 2 && vertices(Moves::FOUR) > 2);
    }
}

#[test]
fn on_open_ground_a_line_is_one_segment() {
    let mut rng = Rng::with_seed(3);
    for value in [0, 1, 7].repeat(10) {
        let ground = Ground { shape: (150, 1100), values: vec![value; 150 * 1100] };
        let (start, end) = (ground.any_cell(&mut rng), ground.any_cell(&mut rng));
        let rules = straightened(start, end).with_offsets(moves(pick(&mut rng, &["4", "8", "16"])));
        assert_eq!(solve(ground.grid(), &rules).unwrap().unwrap().line(), Some(&[start, end][..]));
    }
}

#[test]
fn on_a_map_a_line_is_measured_on_the_ground() {
    // A plane that rises by 1 m in each column of 10 m. The walk takes 1.72 s for each metre, and 6 s for each one climbed.
    let heights: Vec<_> = (0..20 * 50).map(|index| index % 50).collect();
    let slope = SlopeCost::new(Walk::LANGMUIR, Grid::new(&heights, 20, 50).unwrap());
    let rules = straightened((0, 0), (19, 49));
    let length = |_, (down, right): (usize, usize)| (30.0 * down as f64).hypot(10.0 * right as f64);
    for metric in [
        MapMetric::affine([18.0, 24.0], [8.0, -6.0]),
        MapMetric::by_row(&rules.offsets(), 20, length).unwrap(),
    ] {
        let grid = Grid::new(&[1; 20 * 50], 20, 50).unwrap().with_metric(&metric);
        let [level, uphill] =
            [grid, grid.with_slope_cost(&slope)].map(|grid| solve(grid, &rules).unwrap().unwrap());
        assert_eq!(uphill.line(), Some(&[(0, 0), (19, 49)][..]));
        assert_same(level.line_total(), Some(length(0, (19, 49))), &metric);
        assert_same(uphill.line_total(), Some(1.72 * length(0, (19, 49)) + 6.0 * 49.0), &metric);
    }

    let mut rng = Rng::with_seed(4);
    for _ in 0..200 {
        let [ground, heights] = [0, 5].map(|walls| Ground::random(&mut rng, (12, 12), walls));
        let rules = straightened((0, 0), (11, 11)).with_offsets(moves(pick(&mut rng, &["8", "16"])));
        let narrowing =
            |row, (down, right): (usize, usize)| (30.0 * down as f64).hypot((30 - row) as f64 * right as f64);
        let metric = MapMetric::by_row(&rules.offsets(), 12, narrowing).unwrap();
        let slope = SlopeCost::new(pick(&mut rng, &[Walk::Tobler, Walk::LANGMUIR]), heights.grid());
        let found = solve(ground.grid().with_metric(&metric).with_slope_cost(&slope), &rules).unwrap();
        assert!(found.is_none_or(|found| found.line_total().unwrap() <= total(&found)));
    }
}
