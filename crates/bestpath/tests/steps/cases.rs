//! Single cases.

use bestpath::{
    Cost, Error, Goal, Grid, JumpPower, Moves, Offsets, Options, Place, Problem, Rules, Search, Stream,
    ViolationKind, Wrap,
};

fn moves(text: &str) -> Offsets {
    text.parse().unwrap()
}

#[test]
fn sets_of_moves_have_their_sizes_and_limits() {
    assert_eq!(
        ["16", "32", "knight", "dtw", "8, Knight", "R,0:1"].map(|text| moves(text).as_slice().len()),
        [16, 32, 8, 3, 16, 1]
    );
    assert_eq!((moves("8"), moves("1:2,r,-1:2").to_string()), (Moves::EIGHT.into(), "R,-1:2,1:2".into()));
    for text in ["0:0", "9:1", "1:", "", "1:2:3", "-9223372036854775808:0"] {
        assert!(text.parse::<Offsets>().is_err(), "{text}");
    }
    assert!(Offsets::new((1..=8).flat_map(|down| (-4..=4).map(move |right| (down, right)))).is_err());
}

#[test]
fn an_option_that_would_be_ignored_is_refused() {
    let (min, seam) = (|| Rules::new(Goal::Min), || Rules::new(Goal::Min).with_moves(Moves::SEAM));
    for (rules, words) in [
        (min().with_weight(Moves::DR, 2), "DR has a weight, but is not one of the moves U,D,L,R"),
        (min().with_price(Moves::D, -1), "the price of D is -1"),
        (min().with_turn_cost(f64::NAN), "the turn cost is NaN"),
        (min().with_spacing(2.0, 1.0), "a spacing needs"),
        (min().with_cost(Cost::Distance).with_spacing(0.0, 1.0), "above 0"),
        (min().with_cost(Cost::Bottleneck).with_turn_cost(1), "does not go with a turn cost"),
        (min().with_offsets(moves("16")).with_corner_cutting(false), "corner cutting"),
        (seam().with_reach(2).with_wrap(Wrap::Cols), "does not go with wrapping"),
        (seam().with_offsets(moves("1:-2,D,1:2")).with_reach(2), "needs a fan"),
    ] {
        assert!(rules.check().unwrap_err().to_string().contains(words), "{:?}", rules.check());
    }
    assert!(!Stream::supports(&seam().with_price(Moves::D, 1)));

    let grid = Grid::new(&[1, 2, 3, 4], 2, 2).unwrap();
    for (prices, words) in
        [(Grid::new(&[1, 2], 1, 2), "are 1 x 2"), (Grid::new(&[0, 0, -2, 0], 2, 2), "at 1,0 is -2")]
    {
        let prices = [(moves("D"), prices.unwrap())];
        for rules in [min(), seam()] {
            let error = Problem::new(grid.with_prices(&prices), &rules)
                .and_then(|problem| problem.solve())
                .unwrap_err();
            assert!(error.to_string().contains(words), "{error}");
        }
        assert_eq!(
            Stream::new(&seam(), 2).unwrap().push(grid.with_prices(&prices)),
            Err(Error::NotStreamable)
        );
    }
}

#[test]
fn the_verifier_names_what_a_long_or_priced_step_breaks() {
    let (values, barred) = ([1.0, f64::NAN, 1.0, 1.0, 1.0, 1.0], [0.0, 0.0, 0.0, f64::INFINITY, 0.0, 0.0]);
    let prices = [(moves("D"), Grid::new(&barred, 2, 3).unwrap())];
    let rules =
        Rules::new(Goal::Min).with_offsets(moves("16")).with_cost(Cost::Distance).with_corner_cutting(false);
    let problem = Problem::new(Grid::new(&values, 2, 3).unwrap().with_prices(&prices), &rules).unwrap();
    let faults = [(1, 2), (1, 1), (1, 0), (0, 2)].map(|to| problem.verify([(0, 0), to]).unwrap_err().kind);
    assert_eq!(
        faults,
        [ViolationKind::CrossWall, ViolationKind::CutCorner, ViolationKind::Barred, ViolationKind::BadMove]
    );
}

#[test]
fn a_count_can_be_huge() {
    let rules = Rules::new(Goal::Min);
    let count =
        Problem::new(Grid::new(&[1; 101 * 101], 101, 101).unwrap(), &rules).unwrap().count(&Options::new());
    // 200 choose 100.
    assert_eq!(count.unwrap().to_string(), "90548514656103281165404177077484163874504589675413336841320");
}

#[test]
fn a_fan_with_a_reach_has_a_field_and_a_count() {
    let mut rng = fastrand::Rng::with_seed(1);
    let values: Vec<i32> = (0..150 * 150).map(|_| rng.i32(-99..99)).collect();
    let grid = Grid::new(&values, 150, 150).unwrap();
    for (fan, reach, power) in [
        (Moves::SEAM, usize::MAX, JumpPower::Linear),
        (Moves::RIDGE, 9, JumpPower::Squared),
        (Moves::SEAM, 0, JumpPower::Linear),
    ] {
        let rules = Rules::new(Goal::Max).with_moves(fan).with_reach(reach).with_jump_cost(2, power);
        let (problem, options) = (Problem::new(grid, &rules).unwrap(), Options::new());
        let field = Search::from_starts(grid, &rules).run(&options).unwrap();
        assert!(field.totals() == problem.surface(&options).unwrap());
        let back =
            Search::to_ends(grid, &rules).run(&options).unwrap().path_among(rules.starts()).unwrap().unwrap();
        assert_eq!(problem.verify(back.path().cells()), Ok(problem.solve().unwrap().unwrap().total()));
    }
    let rules = Rules::new(Goal::Max).with_moves(Moves::SEAM).with_reach(usize::MAX);
    let count = Problem::new(Grid::new(&[7; 15], 3, 5).unwrap(), &rules).unwrap().count(&Options::new());
    assert_eq!(count.unwrap().to_u128(), Some(125));
}

#[test]
fn a_field_ignores_the_other_end_and_its_totals_are_a_fixed_point() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut values: Vec<f64> = (0..90 * 70).map(|_| rng.f64()).collect();
    values[90 * 70 - 1] = f64::NAN;
    let rules = Rules::new(Goal::Min).with_offsets(moves("16")).with_cost(Cost::Distance);
    let (grid, options) = (Grid::new(&values, 90, 70).unwrap(), Options::new());
    let field = Search::from_starts(grid, &rules).run(&options).unwrap();
    let again = Search::from_totals(grid, &rules, field.totals()).run(&options).unwrap();
    assert!(field.totals().iter().zip(again.totals()).all(|(a, b)| a.total_cmp(b).is_eq()));
    assert_eq!((field.path(Place::BottomRight), field.path((90, 0)).is_err()), (Ok(None), true));
    assert_eq!(
        Search::from_starts(grid, &Rules::new(Goal::Max)).run(&options).unwrap_err(),
        Error::NoSurface
    );
}
