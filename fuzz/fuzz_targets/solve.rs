//! Problems with extreme values under every option. Each instruction set must agree with the scalar twins, and the
//! library checks each path with its verifier, so an engine's fault shows as an internal error.
#![no_main]

use std::time::Duration;

use bestpath::{
    Cost, Error, Goal, Grid, JumpPower, Number, Offsets, Options, Place, Problem, Router, Rules, Search,
    Transition, Wrap,
};
use bestpath_base::simd::Isa;
use libfuzzer_sys::arbitrary::{self, Arbitrary};

const EXTREMES: [f64; 8] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -1e30, 1e300, 5e-324, -0.0, 1e-300];
const MOVE_SETS: [&str; 10] = ["4", "8", "16", "32", "knight", "dtw", "seam", "ridge", "sweep", "monotone"];
const SIDES: [Place; 5] = [Place::Any, Place::Top, Place::Bottom, Place::Left, Place::Right];

#[derive(Arbitrary, Debug)]
struct Case {
    sides: [u8; 2],
    kind: u8,
    column_major: bool,
    max: bool,
    /// Whether no cell gains, which keeps a problem from being NP-hard.
    only_loses: bool,
    moves: Result<u8, [(i8, i8); 4]>,
    cost: u8,
    cut_corners: bool,
    starts: (Option<u16>, Option<u16>),
    ends: (Option<u16>, Option<u16>),
    steps: Option<Steps>,
    state: Option<State>,
    route: Option<Route>,
    jump: Option<(u8, u8, bool)>,
    limit: Option<i16>,
    shift: u8,
    seed: u8,
    /// The grid starts with these, and is filled up by drawing from them.
    cells: Vec<i8>,
}

#[derive(Arbitrary, Debug)]
struct Steps {
    weight: Option<(u8, u8)>,
    price: Option<(u8, u8)>,
    grid_of_prices: Option<u8>,
    turn_cost: Option<u8>,
    spacing: Option<(u8, u8)>,
    wrap: Option<u8>,
    rise: Option<(u8, u8)>,
    rise_cost: Option<u8>,
    deadlines: bool,
}

#[derive(Arbitrary, Debug)]
struct Route {
    clearance: Option<u8>,
    or_nearest: bool,
    closed: bool,
    straighten: bool,
    /// How far apart the alternatives lie.
    apart: Option<u8>,
}

#[derive(Arbitrary, Debug)]
struct State {
    headings: Option<(u8, u8)>,
    max_turn: Option<u8>,
    run: Option<(u8, u8)>,
    /// The budget, and a value and a move that spend it.
    budget: Option<(u8, i8, u8)>,
    breaks: Option<u8>,
    /// The values of a key, of its door and of a place to visit.
    key: Option<(i8, i8, Option<i8>)>,
    /// The price of a stay, and the value that the path must then step onto.
    wait: Option<(u8, i8)>,
}

impl State {
    fn add_to(&self, mut rules: Rules) -> Rules {
        let (moves, holders) = (rules.offsets(), |value: i8| Place::Value(value.into()));
        if let Some((first, last)) = self.headings {
            rules = rules
                .with_heading(pick(moves.as_slice(), first))
                .with_end_heading(pick(moves.as_slice(), last));
        }
        rules = self.max_turn.map(f64::from).into_iter().fold(rules, Rules::with_max_turn);
        if let Some((shortest, longest)) = self.run {
            rules = rules.with_run(usize::from(shortest % 3), usize::from(longest % 4));
        }
        if let Some((budget, value, step)) = self.budget {
            let step = one_move(&rules, step);
            rules =
                rules.with_budget((budget % 20).into()).with_value_spend(value, 3).with_move_spend(step, 2);
        }
        rules = self.breaks.map(|breaks| (breaks % 3).into()).into_iter().fold(rules, Rules::with_breaks);
        if let Some((key, door, visit)) = self.key {
            rules = visit
                .map(holders)
                .into_iter()
                .fold(rules.with_key(holders(key), holders(door)), Rules::with_visit);
        }
        let Some((price, value)) = self.wait else { return rules };
        rules
            .with_transition(Transition::new("a").with_price(1))
            .with_transition(Transition::new("a").to("b").staying().with_price(amount(price)))
            .with_transition(Transition::new("b").to("a").onto([value]))
    }
}

fn pick<T: Clone>(among: &[T], byte: u8) -> T {
    among[usize::from(byte) % among.len()].clone()
}

fn amount(byte: u8) -> f64 {
    match byte {
        0..200 => f64::from(byte % 16) / if byte < 128 { 1.0 } else { 3.0 },
        200..248 => 2f64.powi(i32::from(byte) - 190),
        _ => pick(&EXTREMES, byte),
    }
}

fn one_move(rules: &Rules, byte: u8) -> Offsets {
    Offsets::new([pick(rules.offsets().as_slice(), byte)]).unwrap()
}

impl Case {
    fn rules(&self, (rows, cols): (usize, usize)) -> Option<Rules> {
        let offsets = match self.moves {
            Ok(set) => pick(&MOVE_SETS, set).parse().unwrap(),
            Err(steps) => {
                let steps = steps.map(|(down, right)| (isize::from(down % 4), isize::from(right % 4)));
                Offsets::new(steps.into_iter().filter(|&step| step != (0, 0))).ok()?
            }
        };
        let mut rules = Rules::new(if self.max { Goal::Max } else { Goal::Min })
            .with_offsets(offsets)
            .with_cost(pick(
                &[Cost::Cells, Cost::Entered, Cost::Distance, Cost::Bottleneck, Cost::Steps, Cost::Steepest],
                self.cost,
            ))
            .with_corner_cutting(self.cut_corners);
        let places = |(one, other): (Option<u16>, Option<u16>)| {
            let place = |i: usize| SIDES.get(i % 16).cloned().unwrap_or((i / cols % rows, i % cols).into());
            one.into_iter().chain(other).map(usize::from).map(place)
        };
        rules = places(self.starts).fold(rules, Rules::with_start);
        rules = places(self.ends).fold(rules, Rules::with_end);
        if let Some((reach, cost, squared)) = self.jump.filter(|_| rules.moves().is_fan()) {
            let power = if squared { JumpPower::Squared } else { JumpPower::Linear };
            rules = rules.with_reach(reach.into()).with_jump_cost(amount(cost), power);
        }
        rules = self.state.iter().fold(rules, |rules, state| state.add_to(rules));
        if let Some(route) = &self.route {
            rules = route.clearance.map(amount).into_iter().fold(rules, Rules::with_clearance);
            rules = rules
                .with_or_nearest(route.or_nearest)
                .with_closed(route.closed)
                .with_straightening(route.straighten);
        }
        let Some(steps) = &self.steps else { return Some(rules) };
        if let Some((step, weight)) = steps.weight {
            rules = rules.clone().with_weight(one_move(&rules, step), amount(weight));
        }
        if let Some((step, price)) = steps.price {
            rules = rules.clone().with_price(one_move(&rules, step), amount(price));
        }
        if let Some((height, width)) = steps.spacing.filter(|_| rules.cost() == Cost::Distance) {
            rules = rules.with_spacing(amount(height), amount(width));
        }
        if let Some((lowest, highest)) = steps.rise {
            rules = rules.with_rise(1.0 - amount(lowest), amount(highest));
        }
        rules = steps.rise_cost.iter().fold(rules, |rules, &cost| rules.with_rise_cost(amount(cost), 1));
        let wrap = steps.wrap.map_or(Wrap::None, |wrap| pick(&[Wrap::Rows, Wrap::Cols, Wrap::Both], wrap));
        Some(rules.with_wrap(wrap).with_turn_cost(steps.turn_cost.map_or(0.0, amount)))
    }
}

/// The best total, every cell's total, and the number of best paths.
type Results = (Result<Option<Number>, Error>, Result<Vec<f64>, Error>, Result<String, Error>);

fn results(problem: &Problem, limit: Option<i16>) -> Results {
    let options = Options::new().with_time_limit(Duration::from_millis(2)).with_threads(1);
    let solved = problem.solve_with(&options);
    if let Ok(Some(found)) = &solved {
        let (total, bound) = (found.total(), found.bound());
        assert!(if problem.rules().goal() == Goal::Max { total <= bound } else { total >= bound });
    }
    let search = Search::from_starts(problem.grid(), problem.rules());
    let field = limit.map_or(search, |limit| search.with_limit(f64::from(limit) + 0.123)).run(&options);
    let walked = field.as_ref().ok().map(|field| field.path_among(problem.rules().ends()));
    let count = problem.count(&options);
    let walked = walked.as_ref().and_then(|walked| walked.as_ref().err());
    for error in [solved.as_ref().err(), field.as_ref().err(), count.as_ref().err(), walked] {
        assert!(!matches!(error, Some(Error::Internal(_))), "{error:?}");
    }
    (
        solved.map(|found| found.map(|found| found.total())),
        field.map(|field| field.totals().to_vec()),
        count.map(|count| count.to_string()),
    )
}

fn choose(isa: Isa) {
    #[cfg(fuzzing)]
    bestpath_base::simd::CHOSEN.set(Some(isa));
    #[cfg(not(fuzzing))]
    panic!("only a build by cargo-fuzz can choose {isa:?}");
}

fn compare(case: &Case, problem: &Problem, largest: f64) {
    let mut each = Isa::all().into_iter().map(|isa| {
        choose(isa);
        results(problem, case.limit)
    });
    let scalar = each.next().unwrap();
    // Adding floats in another order changes the rounding, by an amount that scales with the largest term.
    let near =
        |a: f64, b: f64| a == b || (a.is_nan() && b.is_nan()) || (a - b).abs() <= 1e-9 * a.abs().max(largest);
    for fast in each.filter(|_| !problem.plan().is_hard()) {
        match (&scalar.0, &fast.0) {
            (Ok(Some(Number::Float(a))), Ok(Some(Number::Float(b)))) => assert!(near(*a, *b), "{a}, {b}"),
            (a, b) => assert_eq!(a, b),
        }
        match (&scalar.1, &fast.1) {
            (Ok(a), Ok(b)) => assert_eq!(a.iter().zip(b).find(|(a, b)| !near(**a, **b)), None),
            (a, b) => assert_eq!(a, b),
        }
        assert_eq!(scalar.2, fast.2);
    }
}

/// Alternatives begin with the best path, and a router finds the total that a search does.
fn try_other_entry_points(case: &Case, problem: &Problem) {
    let options = Options::new().with_threads(1);
    let Some(Ok(Some(best))) = (!problem.plan().is_hard()).then(|| problem.solve_with(&options)) else {
        return;
    };
    let is_best = |total: Number| (total.to_f64() - best.total().to_f64()).abs() <= 2.0 * best.rounding();
    if let Some(apart) = case.route.as_ref().and_then(|route| route.apart) {
        match problem.alternatives(3, amount(apart), &options) {
            Ok(routes) => assert!(is_best(routes[0].total())),
            Err(error) => assert!(!matches!(error, Error::Internal(_)), "{error}"),
        }
    }
    let router = Router::new(problem.grid(), problem.rules(), &options);
    match router.and_then(|router| router.route(best.path().start(), best.path().end(), &options)) {
        Ok(route) => assert!(is_best(route.unwrap().total())),
        Err(error) => assert!(!matches!(error, Error::Internal(_)), "{error}"),
    }
}

libfuzzer_sys::fuzz_target!(|case: Case| {
    // Mostly small, for speed, but at times across several tiles.
    let [rows, cols] =
        case.sides.map(|side| usize::from(if side < 224 { side % 20 + 1 } else { side - 100 }));
    let Some(rules) = case.rules((rows, cols)).filter(|_| !case.cells.is_empty()) else { return };
    let mut random = fastrand::Rng::with_seed(case.seed.into());
    let drawn = std::iter::repeat_with(|| case.cells[random.usize(..case.cells.len())]);
    let bytes: Vec<i8> = case.cells.iter().copied().chain(drawn).take(rows * cols).collect();
    let signed = |x: f64| if case.only_loses { x.abs() * if case.max { -1.0 } else { 1.0 } } else { x };
    let float = |n: i8| EXTREMES.get(n.wrapping_sub(120) as usize).map_or(f64::from(n) / 7.0, |&x| x);
    let whole = |n: i8| (signed(n.into()) as i64) << if n % 5 == 0 { case.shift % 57 } else { 0 };
    let doubles: Vec<f64> = bytes.iter().map(|&n| signed(float(n))).collect();
    let singles: Vec<f32> = doubles.iter().map(|&x| x as f32).collect();
    let longs: Vec<i64> = bytes.iter().map(|&n| whole(n)).collect();
    let shorts: Vec<i16> = longs.iter().map(|&n| n as i16).collect();
    let prices: Vec<u8> = bytes.iter().rev().map(|&n| n as u8 % 16).collect();

    let (walls, strides) =
        ([7.into()], if case.column_major { (1, rows as isize) } else { (cols as isize, 1) });
    let grid = match case.kind % 4 {
        0 => Grid::strided(&doubles, (rows, cols), 0, strides),
        1 => Grid::strided(&singles, (rows, cols), 0, strides),
        2 => Grid::strided(&longs, (rows, cols), 0, strides),
        _ => Grid::strided(&shorts, (rows, cols), 0, strides),
    };
    let priced = case.steps.as_ref().and_then(|steps| steps.grid_of_prices);
    let prices = Grid::new(&prices, rows, cols).unwrap().with_wall_values(&walls);
    let deadlines = case.steps.as_ref().filter(|steps| steps.deadlines).map(|_| prices);
    let prices = Vec::from_iter(priced.map(|step| (one_move(&rules, step), prices)));
    let grid = grid.unwrap().with_wall_values(&walls).with_prices(&prices);
    let grid = deadlines.iter().fold(grid, Grid::with_deadlines);
    let sizes = (0..rows * cols).map(|i| grid.get((i / cols, i % cols)).unwrap().to_f64().abs());
    let largest = sizes.filter(|size| size.is_finite() && !case.only_loses).fold(0.0, f64::max);
    match Problem::new(grid, &rules) {
        Ok(problem) => {
            compare(&case, &problem, largest);
            try_other_entry_points(&case, &problem);
        }
        Err(error) => assert!(!matches!(error, Error::Internal(_)), "{error}"),
    }
});
