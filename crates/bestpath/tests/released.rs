//! A program that uses every public item of release 0.1.0. If it stops compiling or
//! passing, the library has broken a promise: mend the library, and only ever add to this file.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::BitOr;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use bestpath::{
    Cell, Cost, Element, Error, Goal, Grid, JumpPower, Method, Moves, Number, Options, Path, Place, Plan,
    Problem, Progress, Role, Rules, Solution, Stream, Violation, ViolationKind,
};

type Shape = (usize, usize);
type Offset = (isize, isize);
type Solved = Result<Option<Solution>, Error>;

/// Compiles only if each type has all the traits.
macro_rules! have {
    ([$($traits:tt)*] $($type:ty),*) => {{
        fn check<T: $($traits)*>() {}
        $(check::<$type>();)*
    }};
}

#[test]
fn types_keep_their_traits() {
    have!([Send + Sync + Unpin + Debug] Options<'_>, Stream);
    have!([UnwindSafe + RefUnwindSafe] Stream);
    have!([Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe]
        Cost, Error, Goal, Grid<'_>, JumpPower, Method, Moves, Number, Path, Place, Plan, Problem<'_>, Progress,
        Role, Rules, Solution, Violation, ViolationKind);
    have!([Copy] Cost, Goal, Grid<'_>, JumpPower, Method, Moves, Number, Options<'_>, Plan, Progress, Role, ViolationKind);
    have!([PartialEq + 'static] Error, Number, Progress, Rules, Solution);
    have!([Eq] Path, Place, Role, Violation, ViolationKind);
    have!([Eq + Hash] Cost, Goal, JumpPower, Method, Moves);
    have!([Default] Cost, JumpPower, Options<'_>);
    have!([Display] Method, Moves, Number, Role);
    have!([std::error::Error] Error, Violation);
    have!([FromStr<Err = Error>] Cost, Goal, Moves, Number, Place);
    have!([PartialOrd] Number);
    have!([BitOr<Output = Moves>] Moves);
    have!([From<Cell>] Place);
    have!([Element] i8, i16, i32, i64, u8, u16, u32, u64, f32, f64);
    have!([Into<Number>] i128);

    fn implied<T: Element>() {
        have!([Copy + PartialOrd + Into<Number> + Send + Sync + 'static] T);
    }
    implied::<u8>();
}

#[test]
#[allow(clippy::type_complexity, reason = "the signatures are spelled out in order to pin them")]
fn functions_keep_their_signatures() {
    fn borrowing<'a>(_: &'a ()) {
        let _: fn(&'a [u8], usize, usize) -> Result<Grid<'a>, Error> = Grid::new::<u8>;
        let _: fn(&'a [f32], usize, usize) -> Result<Grid<'a>, Error> = Grid::column_major::<f32>;
        let _: fn(&'a [i64], Shape, usize, Offset) -> Result<Grid<'a>, Error> = Grid::strided::<i64>;
        let _: fn(Grid<'a>, &'a [bool]) -> Result<Grid<'a>, Error> = Grid::with_wall_mask;
        let _: fn(Grid<'a>, &'a [Number]) -> Grid<'a> = Grid::with_wall_values;
        let _: fn(&Grid<'a>) -> Shape = Grid::shape;
        let _: fn(&Grid<'a>) -> bool = Grid::is_integer;
        let _: fn(&Grid<'a>, Cell) -> Option<Number> = Grid::get;
        let _: fn(&Grid<'a>, Cell) -> bool = Grid::is_wall;

        let _: fn() -> Options<'a> = Options::new;
        let _: fn(Options<'a>, Duration) -> Options<'a> = Options::with_time_limit;
        let _: fn(Options<'a>, usize) -> Options<'a> = Options::with_threads;
        let _: fn(Options<'a>, &'a AtomicBool) -> Options<'a> = Options::with_cancel;
        let _: fn(Options<'a>, &'a (dyn Fn(Progress) + Sync)) -> Options<'a> = Options::with_progress;

        let _: fn(Grid<'a>, &'a Rules) -> Result<Problem<'a>, Error> = Problem::new;
        let _: fn(&Problem<'a>) -> Grid<'a> = Problem::grid;
        let _: fn(&Problem<'a>) -> &'a Rules = Problem::rules;
        let _: fn(&Problem<'a>) -> Plan = Problem::plan;
        let _: fn(&Problem<'a>) -> Option<Cell> = Problem::sole_start;
        let _: fn(&Problem<'a>) -> Solved = Problem::solve;
        let _: fn(&Problem<'a>, &Options) -> Solved = Problem::solve_with;
        let _: fn(&Problem<'a>, &Options) -> Result<Vec<f64>, Error> = Problem::surface;
        let _: fn(&Problem<'a>, Vec<Cell>) -> Result<Number, Violation> = Problem::verify;
    }
    borrowing(&());
    // A longer borrow serves where a shorter one is asked for.
    fn _covariant<'long: 'short, 'short>(
        all: (Grid<'long>, Problem<'long>, Options<'long>),
    ) -> (Grid<'short>, Problem<'short>, Options<'short>) {
        all
    }

    let _: fn(Moves, Moves) -> bool = Moves::contains;
    let _: fn(Moves) -> bool = Moves::is_fan;
    let _: fn(Offset) -> Option<Moves> = Moves::toward;
    let _: fn(Number) -> f64 = Number::to_f64;
    let _: fn(Number) -> Option<i64> = Number::as_i64;
    let _: fn(&[bool], usize, usize) -> Result<Place, Error> = Place::mask;
    let _: [fn(&Path) -> Cell; 2] = [Path::start, Path::end];
    let _: fn(&Path) -> usize = Path::cell_count;

    let _: fn(&Plan) -> Method = Plan::method;
    let _: fn(&Plan) -> &'static str = Plan::reason;
    let _: [fn(&Plan) -> bool; 2] = [Plan::is_hard, Plan::has_surface];
    let _: fn(&Plan) -> Option<Cell> = Plan::stray;

    let _: fn(Goal) -> Rules = Rules::new;
    let _: fn(Rules, Moves) -> Rules = Rules::with_moves;
    let _: [fn(Rules, Place) -> Rules; 2] = [Rules::with_start, Rules::with_end];
    let _: [fn(Rules, Cell) -> Rules; 2] = [Rules::with_start, Rules::with_end];
    let _: fn(Rules, Cost) -> Rules = Rules::with_cost;
    let _: fn(Rules, bool) -> Rules = Rules::with_corner_cutting;
    let _: fn(Rules, usize) -> Rules = Rules::with_reach;
    let _: fn(Rules, f32, JumpPower) -> Rules = Rules::with_jump_cost;
    let _: fn(&Rules) -> Goal = Rules::goal;
    let _: fn(&Rules) -> Moves = Rules::moves;
    let _: fn(&Rules) -> Cost = Rules::cost;
    let _: [fn(&Rules) -> &[Place]; 2] = [Rules::starts, Rules::ends];
    let _: fn(&Rules) -> Result<(), Error> = Rules::check;

    let _: fn(&Solution) -> &Path = Solution::path;
    let _: [fn(&Solution) -> Number; 2] = [Solution::total, Solution::bound];
    let _: fn(&Solution) -> bool = Solution::is_optimal;
    let _: fn(&Solution) -> Method = Solution::method;

    let _: fn(&Rules) -> bool = Stream::supports;
    let _: fn(&Rules, usize) -> Result<Stream, Error> = Stream::new;
    let _: fn(&mut Stream, Grid) -> Result<(), Error> = Stream::push;
    let _: fn(Stream) -> Result<Option<Number>, Error> = Stream::finish;
}

#[test]
fn enums_keep_their_variants_and_closed_ones_gain_none() {
    let _ = |goal| match goal {
        Goal::Max | Goal::Min => {}
    };
    let _ = |role| match role {
        Role::Start | Role::End => {}
    };
    let _ = |number| match number {
        Number::Int(n) => drop::<Box<i128>>(n.into()),
        Number::Float(x) => drop::<Box<f64>>(x.into()),
    };
    let _ = |Progress { fraction, total, bound, .. }| -> (f64, [Option<Number>; 2]) {
        (fraction, [total, bound])
    };
    let _ = |Violation { step, cell, kind, .. }| -> (usize, Cell, ViolationKind) { (step, cell, kind) };
    let _ = |error| {
        let _: (Role, [i64; 2], Cell, Option<Number>, f64, u128, usize, &'static str) = match error {
            Error::OffGrid { role, row, col, last, .. } => (role, [row, col], last, None, 0.0, 0, 0, ""),
            Error::OnWall { role, cell, value, .. } => (role, [0; 2], cell, value, 0.0, 0, 0, ""),
            Error::Infinite { cell, value, .. } => (Role::End, [0; 2], cell, None, value, 0, 0, ""),
            Error::OutOfMemory { bytes, .. } => (Role::End, [0; 2], (0, 0), None, 0.0, bytes, 0, ""),
            Error::TooLarge { limit, unit, .. } => (Role::End, [0; 2], (0, 0), None, 0.0, 0, limit, unit),
            _ => return,
        };
    };
    let _: [fn(String) -> Error; 3] = [Error::Shape, Error::Rules, Error::Internal];
    let _ = [Error::Overflow, Error::NoSurface, Error::NotStreamable, Error::Cancelled];
    let _: fn(i64, i64) -> Place = Place::Cell;

    // A cast pins each variant's number too.
    use Method::*;
    use ViolationKind::*;
    assert_eq!(
        [Rows, Scans, Dijkstra, Parity, Frontier, Windows, Search].map(|m| m as u8),
        [0, 1, 2, 3, 4, 5, 6]
    );
    let kinds = [Empty, BadStart, BadEnd, OffGrid, Wall, Revisit, BadMove, CutCorner];
    assert_eq!(kinds.map(|kind| kind as u8), [0, 1, 2, 3, 4, 5, 6, 7]);
    assert_eq!([Cost::Cells as u8, Cost::Distance as u8], [0, 1]);
    assert_eq!([JumpPower::Linear as u8, JumpPower::Squared as u8], [0, 1]);
}

#[test]
fn words_keep_their_meaning() {
    use Place::*;
    let directions = [Moves::U, Moves::D, Moves::L, Moves::R, Moves::UL, Moves::UR, Moves::DL, Moves::DR];
    let sets = [Moves::FOUR, Moves::EIGHT, Moves::SEAM, Moves::RIDGE, Moves::SWEEP, Moves::MONOTONE];
    assert_eq!(
        ["U", "D", "L", "R", "UL", "UR", "DL", "dr"].map(|word| word.parse::<Moves>().unwrap()),
        directions
    );
    assert_eq!(
        ["4", "8", "seam", "ridge", "sweep", "monotone"].map(|word| word.parse::<Moves>().unwrap()),
        sets
    );
    assert_eq!(Moves::SEAM.offsets().collect::<Vec<Offset>>(), [(1, 0), (1, -1), (1, 1)]);
    assert_eq!(Moves::SWEEP.to_string(), "D,L,R");
    assert!(matches!(Moves::L | Moves::R | Moves::D, Moves::SWEEP));

    let words = "2,3 top bottom left right top-left top-right bottom-left bottom-right any".split(' ');
    let places = [Cell(2, 3), Top, Bottom, Left, Right, TopLeft, TopRight, BottomLeft, BottomRight, Any];
    assert_eq!(words.map(|word| word.parse().unwrap()).collect::<Vec<Place>>(), places);
    let Ok(Mask { shape, cells, .. }) = Place::mask(&[false, true], 1, 2) else { panic!("no mask") };
    assert_eq!((shape, cells), ((1usize, 2usize), Arc::<[(usize, usize)]>::from([(0, 1)])));

    assert_eq!(["max".parse(), "min".parse()], [Ok(Goal::Max), Ok(Goal::Min)]);
    assert_eq!(["cells".parse(), "distance".parse()], [Ok(Cost::default()), Ok(Cost::Distance)]);
    assert_eq!(["7".parse(), "0.5".parse()], [Ok(Number::Int(7)), Ok(Number::Float(0.5))]);
}

#[test]
fn a_solve_keeps_its_result() -> Result<(), Box<dyn std::error::Error>> {
    let grid = Grid::new(&[3, 1, 4, 1, 5, 9, 2, 6, 5], 3, 3)?;
    let rules = Rules::new(Goal::Min).with_moves("seam".parse()?).with_jump_cost(1, JumpPower::default());
    let problem = Problem::new(grid, &rules)?;
    let seam = problem.solve()?.ok_or("no path")?;
    let (cells, runs): (Vec<Cell>, Vec<(Offset, usize)>) =
        (seam.path().cells().collect(), seam.path().runs().collect());
    assert_eq!((cells, runs), (vec![(0, 1), (1, 0), (2, 0)], vec![((1, -1), 1), ((1, 0), 1)]));
    assert_eq!((seam.total(), problem.verify(seam.path().cells())?), (5.into(), 5.into()));
    assert_eq!(problem.surface(&Options::default())?, [3.0, 1.0, 4.0, 3.0, 6.0, 11.0, 5.0, 10.0, 12.0]);

    let mut stream = Stream::new(&rules, 3)?;
    stream.push(grid)?;
    assert_eq!(stream.finish()?, Some(seam.total()));
    Ok(())
}

#[test]
#[allow(clippy::type_complexity, reason = "the signatures are spelled out in order to pin them")]
fn steps_fields_and_volumes_keep_their_types() {
    use bestpath::{
        Count, Field, Neighbours, Offsets, Origin, Search, Volume, VolumeField, VolumePath, VolumeRules,
        Voxel, Wrap,
    };
    type Done<T> = Result<T, Error>;
    type Step = [isize; 3];

    have!([Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe]
        Count, Field, Neighbours, Offsets, Origin<'_>, Search<'_>, Volume<'_>, VolumeField, VolumePath, VolumeRules, Wrap);
    have!([Copy] Neighbours, Origin<'_>, Search<'_>, Volume<'_>, Wrap);
    have!([Eq + Hash] Count, Neighbours, Offsets, Wrap);
    have!([Ord + Default + Display] Count);
    have!([Display + From<Moves> + FromStr<Err = Error>] Offsets);
    have!([Default + FromStr<Err = Error>] Wrap);
    have!([IntoIterator<Item = Step>] Neighbours);
    have!([PartialEq] VolumePath);

    fn borrowing<'a>(_: &'a ()) {
        let _: fn(Grid<'a>, &'a [(Offsets, Grid<'a>)]) -> Grid<'a> = Grid::with_prices;
        let _: fn(&Problem<'a>, &Options) -> Done<Count> = Problem::count;
        let _: fn(&Problem<'a>, &Options) -> Done<(Option<Solution>, Vec<f64>)> = Problem::solve_with_surface;

        let _: [fn(Grid<'a>, &'a Rules) -> Search<'a>; 2] = [Search::from_starts, Search::to_ends];
        let _: fn(Grid<'a>, &'a Rules, &'a [f64]) -> Search<'a> = Search::from_totals;
        let _: fn(Search<'a>, f64) -> Search<'a> = Search::with_limit;
        let _: fn(&Search<'a>, &Options) -> Done<Field> = Search::run;
        let _: fn(&Search<'a>, &Options) -> Done<Vec<f64>> = Search::totals;

        let _: fn(&'a [u8], [usize; 3]) -> Done<Volume<'a>> = Volume::new::<u8>;
        let _: fn(Volume<'a>, &'a [bool]) -> Done<Volume<'a>> = Volume::with_wall_mask;
        let _: fn(Volume<'a>, &'a [Number]) -> Volume<'a> = Volume::with_wall_values;
        let _: fn(Volume<'a>, &'a [(Step, Volume<'a>)]) -> Volume<'a> = Volume::with_prices;
        let _: fn(&Volume<'a>, &VolumeRules, &Options) -> Done<Option<VolumePath>> = Volume::solve;
        let _: fn(&Volume<'a>, &VolumeRules, Origin, Option<f64>, &Options) -> Done<VolumeField> =
            Volume::field;
    }
    borrowing(&());

    let _: fn(Vec<bestpath::Offset>) -> Done<Offsets> = Offsets::new;
    let _: fn(&Offsets) -> &[Offset] = Offsets::as_slice;
    let _: fn(Rules, Offsets) -> Rules = Rules::with_offsets;
    let _: [fn(Rules, Moves, f64) -> Rules; 2] = [Rules::with_weight, Rules::with_price];
    let _: fn(Rules, i32) -> Rules = Rules::with_turn_cost;
    let _: fn(Rules, f64, f64) -> Rules = Rules::with_spacing;
    let _: fn(Rules, Wrap) -> Rules = Rules::with_wrap;
    let _: fn(&Rules) -> Offsets = Rules::offsets;
    let _: fn(&Rules) -> (f64, f64) = Rules::spacing;
    let _: fn(&Rules) -> Wrap = Rules::wrap;
    let _: fn(&Solution) -> f64 = Solution::rounding;
    let _: fn(Stream) -> Done<Option<(Number, f64)>> = Stream::finish_with_rounding;
    let _: fn(&Count) -> Option<u128> = Count::to_u128;
    let _: fn(&Count) -> Vec<u8> = Count::to_le_bytes;

    let _: fn(&Field) -> Shape = Field::shape;
    let _: fn(&Field) -> &[f64] = Field::totals;
    let _: fn(&Field) -> &[Cell] = Field::sources;
    let _: fn(&Field) -> Done<Vec<isize>> = Field::nearest;
    let _: fn(&Field, Cell) -> Solved = Field::path;
    let _: fn(&Field, &[Place]) -> Solved = Field::path_among;

    let _: fn(Goal, Neighbours) -> VolumeRules = VolumeRules::new;
    let _: [fn(VolumeRules, Voxel) -> VolumeRules; 2] = [VolumeRules::with_start, VolumeRules::with_end];
    let _: fn(VolumeRules, Cost) -> VolumeRules = VolumeRules::with_cost;
    let _: fn(VolumeRules, [f64; 3]) -> VolumeRules = VolumeRules::with_spacing;
    let _: fn(VolumeRules, bool) -> VolumeRules = VolumeRules::with_corner_cutting;
    let _: [fn(VolumeRules, Step, f64) -> VolumeRules; 2] =
        [VolumeRules::with_weight, VolumeRules::with_price];
    let _: fn(&VolumePath) -> &[[usize; 3]] = VolumePath::voxels;
    let _: fn(&VolumePath) -> Number = VolumePath::total;
    let _: fn(&VolumeField) -> &[f64] = VolumeField::totals;
    let _: fn(&VolumeField) -> Vec<Voxel> = |field| field.sources().collect();
    let _: fn(&VolumeField) -> Done<Vec<isize>> = VolumeField::nearest;
    let _: fn(&VolumeField, Voxel) -> Done<Option<VolumePath>> = VolumeField::path;

    let _ = |neighbours| match neighbours {
        Neighbours::Six | Neighbours::Eighteen | Neighbours::TwentySix => {}
    };
    let _ = ([Origin::Starts, Origin::Ends, Origin::Totals(&[])], Moves::DTW);
    let methods = [Method::Cover, Method::Acyclic, Method::Junctions, Method::Walks];
    assert_eq!(methods.map(|method| method as u8), [7, 8, 9, 10]);
    assert_eq!([ViolationKind::CrossWall as u8, ViolationKind::Barred as u8], [8, 9]);
    assert_eq!([Cost::Entered as u8, Cost::Bottleneck as u8], [2, 3]);
    assert_eq!([Wrap::None, Wrap::Rows, Wrap::Cols, Wrap::Both].map(|wrap| wrap as u8), [0, 1, 2, 3]);
}

#[test]
fn generic_arguments_take_what_they_took() -> Result<(), Error> {
    use bestpath::{Neighbours, Offsets, Search, VolumeRules, Wrap};

    fn rules<M: Into<Offsets>, N: Into<Number>, P: Into<Place>>(
        moves: [M; 2],
        numbers: [N; 4],
        ends: [P; 2],
    ) {
        let ([weighted, priced], [weight, price, turn, jump], [start, end]) = (moves, numbers, ends);
        let rules = Rules::new(Goal::Min).with_weight(weighted, weight).with_price(priced, price);
        let _ = rules
            .with_turn_cost(turn)
            .with_jump_cost(jump, JumpPower::Linear)
            .with_start(start)
            .with_end(end);
    }
    fn volume<N: Into<Number>>(moves: impl IntoIterator<Item = [isize; 3]>, [weight, price]: [N; 2]) {
        let _ =
            VolumeRules::new(Goal::Min, moves).with_weight([0, 0, 1], weight).with_price([0, 0, 1], price);
    }
    fn iterators(
        problem: &Problem,
        cells: impl IntoIterator<Item = Cell>,
        all: impl IntoIterator<Item = Offset>,
    ) {
        assert!(problem.verify(cells).is_ok() && Offsets::new(all).is_ok());
    }
    fn target(field: &bestpath::Field, place: impl Into<Place>) {
        assert!(matches!(field.path(place), Ok(Some(_))));
    }
    rules([Moves::R; 2], [1u8; 4], [(0, 0); 2]);
    volume([[0, 0, 1]], [0.5; 2]);
    let (grid, plain) = (Grid::new(&[1], 1, 1)?, Rules::new(Goal::Min));
    iterators(&Problem::new(grid, &plain)?, [(0, 0)], [(0, 1)]);
    target(&Search::from_starts(grid, &plain).run(&Options::new())?, Place::Any);

    fn from_each<N>()
    where
        N: From<i8> + From<i16> + From<i32> + From<i64> + From<i128> + From<f32> + From<f64>,
        N: From<u8> + From<u16> + From<u32> + From<u64>,
    {
    }
    from_each::<Number>();
    // Callers can send these iterators to another thread, although their types have no name.
    fn _sendable(path: &Path, field: &bestpath::VolumeField) {
        fn check(_: impl Send + Sync + Unpin) {}
        check((path.cells(), path.runs(), Moves::FOUR.offsets(), field.sources()));
    }

    let neighbours = [Neighbours::Six, Neighbours::Eighteen, Neighbours::TwentySix];
    have!([IntoIterator<IntoIter = std::vec::IntoIter<[isize; 3]>>] Neighbours);
    let counts = neighbours.map(|moves| (moves as u8, moves.into_iter().len()));
    assert_eq!(counts, [(1, 6), (2, 18), (3, 26)]);
    assert_eq!([Goal::Max as u8, Goal::Min as u8, Role::Start as u8, Role::End as u8], [0, 1, 0, 1]);
    assert_eq!(["rows", "cols", "both"].map(str::parse), [Wrap::Rows, Wrap::Cols, Wrap::Both].map(Ok));
    assert_eq!(["entered", "bottleneck"].map(str::parse), [Cost::Entered, Cost::Bottleneck].map(Ok));
    assert_eq!("dtw".parse(), Ok(Moves::DTW));
    for (name, count) in [("16", 16), ("32", 32), ("knight", 8), ("seam", 3), ("R,1:-2", 2)] {
        let offsets: Offsets = name.parse()?;
        assert_eq!((offsets.as_slice().len(), offsets.to_string().parse()), (count, Ok(offsets)));
    }
    assert_eq!(
        [Role::Start.to_string(), Role::End.to_string(), Number::Int(-7).to_string()],
        ["start", "end", "-7"]
    );
    Ok(())
}

const VALUES: [i32; 9] = [3, 1, 4, 1, 5, 9, 2, 6, 5];

#[test]
fn rules_keep_their_defaults_and_their_effects() -> Result<(), Error> {
    use bestpath::{Offsets, Wrap};

    let min = || Rules::new(Goal::Min);
    let (plain, seam) = (min(), min().with_moves(Moves::SEAM));
    assert_eq!((plain.goal(), plain.moves(), plain.offsets()), (Goal::Min, Moves::FOUR, Moves::FOUR.into()));
    assert_eq!((plain.cost(), plain.spacing(), plain.wrap()), (Cost::Cells, (1.0, 1.0), Wrap::None));
    assert_eq!([plain.starts(), plain.ends()], [[Place::TopLeft], [Place::BottomRight]]);
    assert_eq!([seam.starts(), seam.ends()], [[Place::Top], [Place::Bottom]]);
    let long = min().with_offsets(Offsets::new([(1, 2), (1, 0)])?);
    assert_eq!(long.moves(), Moves::D | Moves::DR);
    assert!(Moves::RIDGE.is_fan() && !Moves::DTW.is_fan() && Moves::EIGHT.contains(Moves::DTW));
    assert_eq!([(-1, 1), (0, 0)].map(Moves::toward), [Some(Moves::UR), None]);
    assert!(matches!(min().with_reach(2).check(), Err(Error::Rules(_))));

    let grid = Grid::new(&VALUES, 3, 3)?;
    let (mask, ones) = (VALUES.map(|value| value == 2), [Number::Int(1)]);
    let prices = [(Offsets::from(Moves::D), grid)];
    let diagonal = || min().with_moves(Moves::EIGHT);
    let across = || seam.clone().with_start((0, 2)).with_end((1, 0)).with_reach(2);
    for (index, (grid, rules, total)) in [
        (grid, min(), Some(Number::Int(17))),
        (grid, long, Some(9.into())),
        (grid, min().with_cost(Cost::Entered), Some(14.into())),
        (grid, min().with_cost(Cost::Bottleneck), Some(6.into())),
        (grid, min().with_cost(Cost::Distance).with_spacing(2.0, 1.0), Some(16.5.into())),
        (grid, min().with_weight(Moves::D, 3), Some(23.into())),
        (grid, min().with_price(Moves::R, 0.5), Some(18.0.into())),
        (grid, min().with_turn_cost(2), Some(19.into())),
        (grid, min().with_wrap(Wrap::Both), Some(10.into())),
        (grid, across().with_jump_cost(3, JumpPower::Linear), Some(11.into())),
        (grid, across().with_jump_cost(3, JumpPower::Squared), Some(17.into())),
        (grid.with_prices(&prices), min(), Some(20.into())),
        (grid.with_wall_mask(&mask)?, min(), Some(20.into())),
        (grid.with_wall_values(&ones), diagonal(), Some(13.into())),
        (grid.with_wall_values(&ones), diagonal().with_corner_cutting(false), None),
        (Grid::column_major(&VALUES, 3, 3)?, min().with_end((0, 2)), Some(6.into())),
        (Grid::strided(&VALUES, (2, 2), 8, (-3, -1))?, min(), Some(16.into())),
    ]
    .into_iter()
    .enumerate()
    {
        assert_eq!(Problem::new(grid, &rules)?.solve()?.map(|best| best.total()), total, "case {index}");
    }
    Ok(())
}

#[test]
fn errors_and_violations_keep_their_causes() -> Result<(), Error> {
    use ViolationKind::*;

    let (grid, min) = (Grid::new(&VALUES, 3, 3)?, Rules::new(Goal::Min));
    let solve = |grid, rules: &Rules| Problem::new(grid, rules)?.solve();
    let (three, five) = ([Number::Int(3)], [Number::Int(5)]);
    assert!(matches!(Grid::new(&VALUES, 2, 2), Err(Error::Shape(_))));
    assert!(matches!("sideways".parse::<Moves>(), Err(Error::Rules(_))));
    assert!(matches!(
        solve(grid, &min.clone().with_end(Place::Cell(-1, 7))),
        Err(Error::OffGrid { role: Role::End, row: -1, col: 7, last: (2, 2), .. })
    ));
    assert!(matches!(
        solve(grid.with_wall_values(&three), &min),
        Err(Error::OnWall { role: Role::Start, cell: (0, 0), value: Some(Number::Int(3)), .. })
    ));
    let infinite = Grid::new(&[1.0, f64::NEG_INFINITY, 1.0], 1, 3)?;
    assert!(matches!(solve(infinite, &min), Err(Error::Infinite { cell: (0, 1), .. })));
    assert_eq!(solve(Grid::new(&[i64::MAX; 2], 1, 2)?, &min), Err(Error::Overflow));
    assert!(!Stream::supports(&min) && matches!(Stream::new(&min, 3), Err(Error::NotStreamable)));

    let (max, signed) = (Rules::new(Goal::Max), VALUES.map(|value| value - 4));
    let hard = Problem::new(Grid::new(&signed, 3, 3)?, &max)?;
    assert!(hard.plan().is_hard() && !hard.plan().has_surface());
    assert_eq!(hard.surface(&Options::new()), Err(Error::NoSurface));
    let (large, cancel) = (vec![1; 1 << 20], AtomicBool::new(true));
    let cancelled = Problem::new(Grid::new(&large, 1024, 1024)?, &min)?;
    assert_eq!(cancelled.solve_with(&Options::new().with_cancel(&cancel)), Err(Error::Cancelled));

    let rules = min.with_moves(Moves::EIGHT).with_corner_cutting(false).with_end((0, 2));
    let problem = Problem::new(grid.with_wall_values(&five), &rules)?;
    for (path, step, kind) in [
        (&[][..], 0, Empty),
        (&[(0, 1)], 0, BadStart),
        (&[(0, 0), (0, 1)], 1, BadEnd),
        (&[(0, 0), (0, 1), (0, 2), (0, 3)], 3, OffGrid),
        (&[(0, 0), (0, 1), (1, 1)], 2, Wall),
        (&[(0, 0), (0, 1), (0, 0)], 2, Revisit),
        (&[(0, 0), (0, 2)], 1, BadMove),
        (&[(0, 0), (0, 1), (1, 2)], 2, CutCorner),
    ] {
        let violation = problem.verify(path.iter().copied()).unwrap_err();
        assert_eq!((violation.step, violation.kind), (step, kind));
    }
    Ok(())
}

#[test]
fn counts_fields_and_volumes_keep_their_results() -> Result<(), Error> {
    use bestpath::{Neighbours, Origin, Search, Volume, VolumeRules};

    let (options, min) = (Options::new().with_threads(1), Rules::new(Goal::Min));
    let count = Problem::new(Grid::new(&[1; 9], 3, 3)?, &min)?.count(&options)?;
    assert_eq!((count.to_u128(), count.to_le_bytes(), count.to_string()), (Some(6), vec![6], "6".into()));

    let (grid, rules) = (Grid::new(&VALUES[..3], 1, 3)?, min.with_start((0, 2)).with_start((0, 0)));
    let field = Search::from_starts(grid, &rules).run(&options)?;
    assert_eq!((field.shape(), field.totals()), ((1, 3), &[3.0, 4.0, 4.0][..]));
    assert_eq!((field.sources(), field.nearest()?), (&[(0, 2), (0, 0)][..], vec![1, 1, 0]));
    let best = field.path_among(&[Place::Right, Place::Left])?.expect("both have totals");
    assert_eq!((best.total(), best.bound(), best.rounding()), (3.into(), 3.into(), 0.0));
    assert_eq!((best.is_optimal(), best.path().cell_count(), best.path().end()), (true, 1, (0, 0)));
    let limited = Search::to_ends(grid, &rules).with_limit(5.0).totals(&options)?;
    assert!(limited[0].is_nan() && limited[1..] == [5.0, 4.0]);
    let initial = [f64::NAN, 10.0, f64::NAN];
    assert_eq!(Search::from_totals(grid, &rules, &initial).totals(&options)?, [13.0, 10.0, 14.0]);

    let volume = Volume::new(&VALUES[..8], [2, 2, 2])?;
    let (six, all) =
        (|| VolumeRules::new(Goal::Min, Neighbours::Six), VolumeRules::new(Goal::Min, Neighbours::TwentySix));
    let (mask, prices, ones) = (VALUES.map(|value| value == 1), [([1, 0, 0], volume)], [Number::Int(1)]);
    for (index, (volume, rules, total)) in [
        (volume, six(), Number::Int(11)),
        (volume, six().with_start([0, 0, 1]).with_end([0, 1, 0]), 6.into()),
        (volume, six().with_weight([1, 0, 0], 2).with_price([0, 0, 1], 10), 27.into()),
        (volume, six().with_cost(Cost::Distance).with_spacing([2.0, 1.0, 1.0]), 10.0.into()),
        (volume.with_prices(&prices), six(), 17.into()),
        (volume.with_wall_mask(&mask[..8])?, all.clone(), 9.into()),
        (volume.with_wall_values(&ones), all.with_corner_cutting(false), 11.into()),
    ]
    .into_iter()
    .enumerate()
    {
        assert_eq!(volume.solve(&rules, &options)?.map(|path| path.total()), Some(total), "case {index}");
    }
    let field = volume.field(&six(), Origin::Ends, Some(8.0), &options)?;
    assert_eq!(
        (field.sources().collect(), field.nearest()?),
        (vec![[1, 1, 1]], vec![-1, 0, -1, 0, -1, -1, 0, 0])
    );
    let path = field.path([0, 0, 1])?.expect("it is within the limit");
    assert_eq!((path.voxels(), field.totals()[1]), (&[[0, 0, 1], [0, 1, 1], [1, 1, 1]][..], 8.0));
    Ok(())
}
