//! The options that work around the search: a clearance, the nearest end, closed paths and straight lines.

use crate::model::error::Error;
use crate::model::features::Features;
use crate::model::grid::Grid;
use crate::model::moves::Moves;
use crate::model::offsets::Offset;
use crate::model::rules::{Cost, Rules};
use crate::model::wrap::Wrap;

pub(crate) const OR_NEAREST: &str = "ending at the nearest cell";
pub(crate) const CLOSED: &str = "a closed path";
pub(crate) const STRAIGHTEN: &str = "straightening";

/// No engine reads these options. Each entry point must apply them or refuse them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct RouteRules {
    pub clearance: Option<f64>,
    pub or_nearest: bool,
    pub closed: bool,
    pub straighten: bool,
}

impl RouteRules {
    /// The name of an option that is set, and that only a search for one path can honour.
    pub fn single_path_option(&self) -> Option<&'static str> {
        let options = [(self.or_nearest, OR_NEAREST), (self.closed, CLOSED), (self.straighten, STRAIGHTEN)];
        options.into_iter().find_map(|(is_set, name)| is_set.then_some(name))
    }
}

/// The options that make a path fit for use. Their distances are straight lines between the centres of cells. They
/// are measured with the spacing or the grid's [metric](crate::Grid::with_metric), and round any sides that wrap.
///
/// ```
/// use bestpath::{Cost, Goal, Grid, Moves, Number, Problem, Rules};
///
/// // A robot keeps more than one cell away from the pillar at 0,3.
/// let (mut floor, walls) = ([1; 3 * 7], [Number::Int(0)]);
/// floor[3] = 0;
/// let rules = Rules::new(Goal::Min).with_moves(Moves::EIGHT).with_cost(Cost::Distance);
/// let rules = rules.with_end((0, 6)).with_clearance(1.0).with_straightening(true);
/// let grid = Grid::new(&floor, 3, 7)?.with_wall_values(&walls);
/// let route = Problem::new(grid, &rules)?.solve()?.expect("the last row is clear");
/// assert!(route.path().cells().any(|cell| cell == (2, 3)));
/// assert!(route.line_total() <= Some(route.total().to_f64()));
/// # Ok::<(), bestpath::Error>(())
/// ```
impl Rules {
    /// Makes a wall of every cell whose centre is at most `radius` from the centre of a wall. A spacing is then allowed
    /// under any cost model.
    #[must_use]
    pub fn with_clearance(mut self, radius: f64) -> Self {
        self.route.clearance = Some(radius);
        self
    }

    /// With `true`, an end may be a wall. If no end can be reached, the path ends in the reachable cell that is nearest
    /// to one, and of several in the cell with the best total. [`Solution::reached`](crate::Solution::reached) tells.
    #[must_use]
    pub fn with_or_nearest(mut self, or_nearest: bool) -> Self {
        self.route.or_nearest = or_nearest;
        self
    }

    /// With `true`, a fan's path has a cell in every line, and one more step must lead from its last cell to its first, as
    /// if the last line lay before the first. That step counts like any other, and the first cell counts only through it.
    #[must_use]
    pub fn with_closed(mut self, closed: bool) -> Self {
        self.route.closed = closed;
        self
    }

    /// With `true`, a solution also has a [line](crate::Solution::line) of few straight segments. It needs the goal min
    /// and [`Cost::Distance`].
    #[must_use]
    pub fn with_straightening(mut self, straighten: bool) -> Self {
        self.route.straighten = straighten;
        self
    }

    /// The clearance, which is 0 unless one was set.
    pub fn clearance(&self) -> f64 {
        self.route.clearance.unwrap_or(0.0)
    }

    /// Whether a path may end [near an end](Self::with_or_nearest) that it cannot reach.
    pub fn or_nearest(&self) -> bool {
        self.route.or_nearest
    }

    /// Whether a path must be [closed](Self::with_closed).
    pub fn is_closed(&self) -> bool {
        self.route.closed
    }

    /// Whether a solution has a [straight line](Self::with_straightening).
    pub fn straightens(&self) -> bool {
        self.route.straighten
    }

    /// Whether the moves are a fan, and the grid wraps in the direction in which that fan advances. This alone does not
    /// [close](Self::with_closed) a path.
    pub fn wraps_along_fan(&self) -> bool {
        self.is_fan() && if self.fan_direction().0 == 0 { self.wrap.cols() } else { self.wrap.rows() }
    }

    /// The straight step of a fan.
    pub(crate) fn fan_direction(&self) -> Offset {
        match self.moves() {
            Moves::SEAM => (1, 0),
            Moves::UPWARD => (-1, 0),
            Moves::RIDGE => (0, 1),
            _ => (0, -1),
        }
    }

    /// Whether some move has the direction of this step.
    pub(crate) fn has_move_along(&self, (down, right): Offset) -> bool {
        self.offsets.as_slice().iter().any(|&(rows, cols)| {
            (rows.signum(), cols.signum()) == (down.signum(), right.signum())
                && rows as i64 * right as i64 == cols as i64 * down as i64
        })
    }

    /// The sides that a search may cross. A closed path goes from its last line to its first by its closing step alone.
    pub(crate) fn searched_wrap(&self) -> Wrap {
        match self.wrap {
            wrap if !(self.route.closed && self.wraps_along_fan()) => wrap,
            Wrap::Both if self.fan_direction().0 == 0 => Wrap::Rows,
            Wrap::Both => Wrap::Cols,
            _ => Wrap::None,
        }
    }

    /// These rules for a search on a grid to which the clearance has been applied already. The clearance of 0 closes no
    /// cell, but it still allows a spacing.
    pub(crate) fn without_route(&self) -> Self {
        let route = RouteRules { clearance: Some(0.0), ..RouteRules::default() };
        Self { route, wrap: self.searched_wrap(), ..self.clone() }
    }

    /// Whether an option measures distances, so that a spacing has a use under any cost model.
    pub(crate) fn measures_distances(&self) -> bool {
        self.route.clearance.is_some() || self.route.or_nearest
    }

    pub(crate) fn check_route(&self, features: Features) -> Result<(), Error> {
        let RouteRules { clearance, or_nearest, closed, straighten } = self.route;
        clearance.map_or(Ok(()), |radius| check_distance("the clearance", radius))?;
        let among = |refused: Features| (features & refused).step_option();
        // A line has no moves to charge, and no steps to count or to compare.
        let by_step = Features::STATE.difference(Features::HEADING | Features::MAX_TURN)
            | (Features::VOLUME | Features::WEIGHTS | Features::PRICES | Features::RISE | Features::DEADLINE);
        let fault = if closed && !self.is_fan() {
            format!("{CLOSED} needs a fan of moves: seam, ridge, UL,U,UR or UL,L,DL")
        } else if closed
            && let Some(other) = among(Features::LAYERS | Features::DEADLINE | Features::MAP)
                .or(or_nearest.then_some(OR_NEAREST))
                .or(straighten.then_some(STRAIGHTEN))
        {
            return Err(clash(CLOSED, other));
        } else if straighten && !(self.minimises() && self.cost == Cost::Distance) {
            format!("{STRAIGHTEN} needs the goal min and the cost model \"distance\"")
        } else if straighten
            && let Some(other) = among(by_step).or((self.jump_cost.to_f64() > 0.0).then_some("a jump cost"))
        {
            return Err(clash(STRAIGHTEN, other));
        } else {
            return Ok(());
        };
        Err(Error::Rules(fault))
    }

    /// Fails if a closed path cannot begin or end in a cell that is named for that.
    pub(crate) fn check_closed_places(&self, grid: &Grid) -> Result<(), Error> {
        let (last, (down, right)) = ((grid.rows - 1, grid.cols - 1), self.fan_direction());
        let (line, last_line) = if down == 0 { ("column", last.1) } else { ("row", last.0) };
        let [first, final_line] = if down + right > 0 { [0, last_line] } else { [last_line, 0] };
        for (role, places, needed) in [("start", self.starts(), first), ("end", self.ends(), final_line)] {
            let mut named = places.iter().filter_map(|place| place.named_cell(last));
            if let Some((row, col)) =
                named.find(|cell| if down == 0 { cell.1 } else { cell.0 } != needed as i64)
            {
                return Err(Error::Rules(format!(
                    "{CLOSED} has a cell in every {line}, so its {role} must be in {line} {needed}, and not at {row},{col}"
                )));
            }
        }
        Ok(())
    }
}

pub(crate) fn clash(option: &str, other: &str) -> Error {
    Error::Rules(format!("{option} does not go with {other}; leave out one of them"))
}

pub(crate) fn check_distance(what: &str, distance: f64) -> Result<(), Error> {
    if (0.0..=1e100).contains(&distance) {
        return Ok(());
    }
    Err(Error::Rules(format!("{what} is {distance}, but it must be a distance of 0 or more, up to 1e100")))
}
