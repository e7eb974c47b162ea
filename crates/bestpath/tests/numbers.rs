//! Extreme values, and the errors for what cannot be solved.

mod common;

use bestpath::{
    Cost, Error, Goal, Grid, JumpPower, Moves, Number, Place, Problem, Rules, Stream, ViolationKind,
};
use common::{Case, total_of};
use fastrand::Rng;

const EXACT: [Moves; 4] = [Moves::SEAM, Moves::SWEEP, Moves::MONOTONE, Moves::FOUR];

#[test]
fn totals_stay_exact_up_to_the_promised_limit() {
    let mut rng = Rng::with_seed(1);
    for moves in EXACT {
        for (goal, shape) in [(Goal::Max, (3000, 3)), (Goal::Min, (60, 50)), (Goal::Max, (2, 2))] {
            let mut case =
                Case::plain(&mut rng, shape, (if moves == Moves::FOUR { 1 } else { -9 }, 9), goal, moves);
            case.add_walls(if moves == Moves::SEAM { 0.002 } else { 0.0 }, &mut rng);
            let Some(small) = case.total() else { continue };
            let most = ((1 << 62) - 1) / (9 * case.values.len() as i64);
            for factor in [1 << 12, 1 << 20, 1 << 27, 1 << 40, most] {
                let scaled =
                    Case { values: case.values.iter().map(|value| value * factor).collect(), ..case.clone() };
                assert_eq!(scaled.solve().unwrap().unwrap().total(), Number::from(small as i64 * factor));
            }
        }
    }
}

#[test]
fn the_extremes_of_each_type_neither_wrap_nor_turn_into_walls() {
    for moves in EXACT {
        let rules = |goal| Rules::new(goal).with_moves(moves).with_start((0, 0)).with_end((1, 0));
        for goal in [Goal::Max, Goal::Min] {
            let total = |grid| total_of(grid, &rules(goal));
            assert_eq!(total(Grid::new(&[i8::MIN; 2], 2, 1).unwrap()), Ok(Some((-256).into())));
            assert_eq!(
                total(Grid::new(&[i32::MIN, -1 << 30], 2, 1).unwrap()),
                Ok(Some((-3i64 << 30).into()))
            );
            assert_eq!(total(Grid::new(&[u32::MAX, 1], 2, 1).unwrap()), Ok(Some((1i64 << 32).into())));
            assert_eq!(total(Grid::new(&[i64::MIN, i64::MAX], 2, 1).unwrap()), Ok(Some((-1).into())));
            assert_eq!(total(Grid::new(&[u64::MAX, 0], 2, 1).unwrap()), Err(Error::Overflow));
            assert_eq!(total(Grid::new(&[f64::MIN; 2], 2, 1).unwrap()), Err(Error::Overflow));
        }
    }
    for goal in [Goal::Max, Goal::Min] {
        assert_eq!(
            total_of(Grid::new(&[u64::MAX; 4], 2, 2).unwrap(), &Rules::new(goal)),
            Err(Error::Overflow)
        );
    }
}

#[test]
fn a_huge_float_beside_the_path_costs_no_precision() {
    let mut rng = Rng::with_seed(2);
    for (moves, reach) in
        [(Moves::SWEEP, 1), (Moves::SEAM, 1), (Moves::SEAM, 5), (Moves::SEAM, 25), (Moves::EIGHT, 1)]
    {
        for power in [JumpPower::Linear, JumpPower::Squared] {
            let mut case = Case::plain(&mut rng, (70, 40), (-99, 0), Goal::Max, moves);
            (case.reach, case.power, case.jump_cost) = (reach, power, if reach > 1 { 0.5 } else { 0.0 });
            case.add_walls(0.05, &mut rng);
            let values: Vec<f32> = (case.values.iter().zip(&case.walls))
                .map(|(&v, &wall)| if wall { -1e30 } else { v as f32 })
                .collect();
            let total = total_of(Grid::new(&values, 70, 40).unwrap(), &case.rules()).unwrap();
            assert_eq!(total, Some(case.total().unwrap().into()));
        }
    }
}

#[test]
fn walls_by_value_compare_in_the_grids_own_type() {
    let rules = Rules::new(Goal::Min).with_moves(Moves::MONOTONE);
    let total = |grid: Grid, wall: Number| {
        total_of(grid.with_wall_values(&[wall]), &rules).unwrap().unwrap().to_f64()
    };
    assert_eq!(total(Grid::new(&[1.0, 0.1f32, 5.0, 1.0], 2, 2).unwrap(), 0.1f64.into()), 7.0);
    assert_eq!(total(Grid::new(&[1, 0, 5, 1], 2, 2).unwrap(), 0.5.into()), 2.0);
    assert_eq!(total(Grid::new(&[1, 0u8, 5, 1], 2, 2).unwrap(), 256.into()), 2.0);
    assert_eq!(total(Grid::new(&[1, u64::MAX, 5, 1], 2, 2).unwrap(), u64::MAX.into()), 7.0);
    assert_eq!(
        total(Grid::new(&[1.0, f64::NEG_INFINITY, 5.0, 1.0], 2, 2).unwrap(), f64::NEG_INFINITY.into()),
        7.0
    );
}

#[test]
fn one_infinity_is_a_wall_and_the_other_an_error() {
    let values = [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, -f64::NAN, f64::INFINITY, 1.0];
    let grid = Grid::new(&values, 3, 3).unwrap();
    for moves in [Moves::RIDGE, Moves::SWEEP, Moves::FOUR] {
        assert!(total_of(grid, &Rules::new(Goal::Min).with_moves(moves)).unwrap().unwrap().to_f64() <= 5.0);
        let error = total_of(grid, &Rules::new(Goal::Max).with_moves(moves)).unwrap_err();
        assert!(matches!(error, Error::Infinite { cell: (2, 1), .. }), "{error}");
    }
}

#[test]
fn bad_problems_are_refused_with_the_cause() {
    let grid = Grid::new(&[f32::NAN, 1.0, 2.0, 3.0], 2, 2).unwrap();
    let seam = || Rules::new(Goal::Min).with_moves(Moves::SEAM);
    for (rules, message) in [
        (Rules::new(Goal::Min), "the start 0,0 is a wall"),
        (seam().with_end(Place::Cell(-1, 0)), "the end -1,0 is off the grid"),
        (seam().with_start(Place::mask(&[true], 1, 1).unwrap()), "the start mask is 1 x 1"),
        (seam().with_jump_cost(f64::NAN, JumpPower::Linear), "the jump cost"),
        (seam().with_reach(2).with_cost(Cost::Distance), "a reach above 1"),
        (seam().with_reach(2).with_corner_cutting(false), "a reach above 1"),
        (Rules::new(Goal::Min).with_reach(2), "a reach or a jump cost needs a fan"),
    ] {
        let error = total_of(grid, &rules).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
    assert!(Grid::new(&[1], usize::MAX, usize::MAX).is_err());
    assert!(Grid::new::<u8>(&[], 0, 3).is_err());
    assert!(Grid::strided(&[1, 2], (2, 2), 0, (isize::MIN, 1)).is_err());

    let vast = Grid::strided(&[1], (1 << 30, 1 << 30), 0, (0, 0)).unwrap();
    assert!(matches!(total_of(vast, &seam()), Err(Error::OutOfMemory { .. })));
}

#[test]
fn a_stream_turns_to_floats_and_reports_late_errors() {
    let rules = Rules::new(Goal::Max).with_moves(Moves::SWEEP);
    let finish = |rules: &Rules, last: &[f64]| {
        let mut stream = Stream::new(rules, 2)?;
        stream.push(Grid::new(&[1i64 << 40, 1], 1, 2)?)?;
        let _ignored = stream.push(Grid::new(last, 1, last.len())?);
        stream.finish()
    };
    assert_eq!(finish(&rules, &[0.5, 0.25]), Ok(Some(((1i64 << 40) as f64 + 1.25).into())));
    assert!(matches!(finish(&rules, &[0.5, f64::NAN]), Err(Error::OnWall { cell: (1, 1), .. })));
    assert!(matches!(finish(&rules, &[f64::INFINITY, 0.0]), Err(Error::Infinite { cell: (1, 0), .. })));
    assert!(matches!(finish(&rules, &[0.5]), Err(Error::Shape(_))));
    assert!(matches!(finish(&rules.with_end((2, 0)), &[0.5, 0.5]), Err(Error::OffGrid { .. })));
    assert_eq!(finish(&Rules::new(Goal::Max), &[0.5, 0.5]), Err(Error::NotStreamable));
}

#[test]
fn the_verifier_names_the_first_fault() {
    use ViolationKind::*;
    let rules = Rules::new(Goal::Min).with_moves(Moves::FOUR | Moves::DR).with_corner_cutting(false);
    let problem = Problem::new(Grid::new(&[1.0, 2.0, f64::NAN, 4.0], 2, 2).unwrap(), &rules).unwrap();
    for (path, kind, step) in [
        (&[][..], Empty, 0),
        (&[(0, 1), (1, 1)], BadStart, 0),
        (&[(0, 0), (0, 1)], BadEnd, 1),
        (&[(0, 0), (usize::MAX, 0)], OffGrid, 1),
        (&[(0, 0), (1, 0), (1, 1)], Wall, 1),
        (&[(0, 0), (0, 1), (0, 0)], Revisit, 2),
        (&[(0, 0), (0, 1), (1, 1), (0, 0)], BadMove, 3),
        (&[(0, 0), (1, 1)], CutCorner, 1),
    ] {
        let violation = problem.verify(path.iter().copied()).unwrap_err();
        assert_eq!((violation.kind, violation.step), (kind, step));
    }
}
