//! The rules with state, which depend on what the path has done so far.

use crate::model::error::Error;
use crate::model::features::Features;
use crate::model::machine::{Transition, check_machine};
use crate::model::metric::MapMetric;
use crate::model::number::Number;
use crate::model::offsets::{Offset, Offsets};
use crate::model::place::Region;
use crate::model::rules::Rules;

/// The keys and the visits share the bits of a `u16`.
const MOST_MARKS: usize = 16;
/// The largest budget, and the most breaks. Two amounts up to this can be added in 32 bits.
pub(crate) const LARGEST_BUDGET: u64 = 2_000_000_000;
/// A turn may be this many degrees above the limit, so that a rounded angle such as 26.56 will do.
pub(crate) const TURN_TOLERANCE: f64 = 0.01;
/// The value of a wall that a path breaks.
pub(crate) const BROKEN_WALL: Number = Number::Int(1);

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct StateRules {
    pub heading: Option<Offset>,
    pub end_heading: Option<Offset>,
    pub max_turn: Option<f64>,
    pub run: Option<(usize, usize)>,
    pub budget: Option<u64>,
    /// Where a value or a move is listed twice, the later amount counts.
    pub value_spends: Vec<(Number, u64)>,
    pub move_spends: Vec<(Offsets, u64)>,
    pub breaks: Option<u64>,
    /// Each key with its door.
    pub keys: Vec<(Region, Region)>,
    pub visits: Vec<Region>,
    pub transitions: Vec<Transition>,
    pub end_states: Vec<String>,
}

impl StateRules {
    /// Whether a rule may pick out cells by their values.
    pub fn looks_at_cells(&self) -> bool {
        !(self.value_spends.is_empty()
            && self.keys.is_empty()
            && self.visits.is_empty()
            && self.transitions.is_empty())
    }
}

/// The rules with state. With any of them a path may visit a cell again, and each visit counts.
///
/// They need a total that is a sum. They are solved exactly if no step gains or no path can loop, and are
/// refused otherwise.
///
/// ```
/// use bestpath::{Cost, Goal, Grid, Number, Place, Problem, Rules};
///
/// // The door at the 3 opens only after a trip to the key at the 2.
/// let rules = Rules::new(Goal::Min)
///     .with_cost(Cost::Steps)
///     .with_start((0, 1))
///     .with_key(Place::Value(2.into()), Place::Value(3.into()));
/// let escape = Problem::new(Grid::new(&[2, 0, 3, 0], 1, 4)?, &rules)?.solve()?.expect("the key is in reach");
/// assert_eq!(escape.total(), Number::Int(4));
/// # Ok::<(), bestpath::Error>(())
/// ```
impl Rules {
    /// The path begins as if it had arrived by this move, so its first step pays the turn cost and obeys the
    /// [largest turn](Self::with_max_turn). It need not be one of the moves.
    #[must_use]
    pub fn with_heading(mut self, heading: Offset) -> Self {
        self.state.heading = Some(heading);
        self
    }

    /// The path ends by turning to face this way. That turn pays the turn cost, and may have any angle.
    #[must_use]
    pub fn with_end_heading(mut self, heading: Offset) -> Self {
        self.state.end_heading = Some(heading);
        self
    }

    /// Limits the angle between one step and the next. Going straight back is a turn of 180 degrees.
    #[must_use]
    pub fn with_max_turn(mut self, degrees: f64) -> Self {
        self.state.max_turn = Some(degrees);
        self
    }

    /// Each run of steps by the same move, the last one too, has from `shortest` to `longest` steps.
    /// `usize::MAX` means no limit.
    #[must_use]
    pub fn with_run(mut self, shortest: usize, longest: usize) -> Self {
        self.state.run = Some((shortest, longest));
        self
    }

    /// Lets the path spend up to this much. A step spends for the [value](Self::with_value_spend) of the cell that
    /// it enters, for [that cell](crate::Grid::with_spends) itself, and for its [move](Self::with_move_spend).
    #[must_use]
    pub fn with_budget(mut self, budget: u64) -> Self {
        self.state.budget = Some(budget);
        self
    }

    /// Entering a cell that holds this value spends so much of the budget.
    #[must_use]
    pub fn with_value_spend(mut self, value: impl Into<Number>, amount: u64) -> Self {
        self.state.value_spends.push((value.into(), amount));
        self
    }

    /// Each step by these moves spends so much of the budget.
    #[must_use]
    pub fn with_move_spend(mut self, moves: impl Into<Offsets>, amount: u64) -> Self {
        self.state.move_spends.push((moves.into(), amount));
        self
    }

    /// Lets the path step into a wall up to so many times. Such a cell has the value 1. A start or an end is still
    /// never a wall, and where steps need heights, a wall with no height cannot be broken.
    #[must_use]
    pub fn with_breaks(mut self, breaks: u64) -> Self {
        self.state.breaks = Some(breaks);
        self
    }

    /// The cells of the `door` can be entered only after some cell of the `key` has been visited. The first cell of
    /// a path counts as visited, and needs no key.
    #[must_use]
    pub fn with_key(mut self, key: impl Into<Region>, door: impl Into<Region>) -> Self {
        self.state.keys.push((key.into(), door.into()));
        self
    }

    /// The path must touch some cell of this region before it ends. There can be 16 keys and visits together.
    #[must_use]
    pub fn with_visit(mut self, region: impl Into<Region>) -> Self {
        self.state.visits.push(region.into());
        self
    }

    /// Adds a transition to a state machine. The path starts in the state of the first one, and each step needs a
    /// transition that matches it.
    #[must_use]
    pub fn with_transition(mut self, transition: Transition) -> Self {
        self.state.transitions.push(transition);
        self
    }

    /// Adds a state in which the path may end. The first call replaces the default, which is every state.
    #[must_use]
    pub fn with_end_state(mut self, name: impl Into<String>) -> Self {
        self.state.end_states.push(name.into());
        self
    }

    /// Each key with its door.
    pub fn keys(&self) -> &[(Region, Region)] {
        &self.state.keys
    }

    /// The regions that the path must visit.
    pub fn visits(&self) -> &[Region] {
        &self.state.visits
    }

    /// Whether any rule with state is set, so that a path may visit a cell again.
    pub fn has_state(&self) -> bool {
        self.state.features().intersects(Features::STATE)
    }

    /// The first two neighbouring directions between which the [largest turn](Self::with_max_turn) lets no path turn,
    /// and the angle between them in degrees. That is seldom meant. Angles on a map need its `metric`.
    pub fn barred_turn(&self, metric: Option<&MapMetric>) -> Option<([Offset; 2], f64)> {
        let (limit, mut moves) = (self.state.max_turn?, self.offsets.as_slice().to_vec());
        let bearing = |&(down, right): &Offset| (down as f64).atan2(right as f64);
        moves.sort_by(|a, b| bearing(a).total_cmp(&bearing(b)));
        let pairs = moves.iter().zip(moves.iter().cycle().skip(1));
        // Two directions that are half a circle or more apart are no neighbours.
        let neighbours = pairs.filter(|(first, next)| first.1 * next.0 > first.0 * next.1);
        neighbours
            .map(|(&first, &next)| ([first, next], 90.0 * self.right_angles(metric, first, next)))
            .find(|&(_, degrees)| degrees > limit + TURN_TOLERANCE)
    }

    pub(crate) fn breaks_walls(&self) -> bool {
        self.state.breaks.is_some_and(|breaks| breaks > 0)
    }

    pub(crate) fn broken_wall_gain(&self) -> f64 {
        BROKEN_WALL.negate_if(self.minimises()).to_f64()
    }

    pub(crate) fn check_state(&self) -> Result<(), Error> {
        let state = &self.state;
        if *state == StateRules::default() {
            return Ok(());
        }
        for heading in state.heading.iter().chain(&state.end_heading) {
            Offsets::new([*heading])?;
        }
        state.move_spends.iter().try_for_each(|(moves, _)| self.check_are_moves("spend", moves))?;
        let marks = state.keys.len() + state.visits.len();
        let fault = if self.offsets.axes() > 2 {
            "a volume takes no rule with state".into()
        } else if state.max_turn.is_some_and(|degrees| !(0.0..=180.0).contains(&degrees)) {
            "the largest turn must be from 0 to 180 degrees".into()
        } else if state.run.is_some_and(|(shortest, longest)| shortest > longest) {
            "the shortest run must not be above the longest; write the lower limit first".into()
        } else if state.run.is_some_and(|(_, longest)| longest == 0) {
            "a run has at least 1 step, so the longest run must be 1 or more".into()
        } else if state.budget.max(state.breaks) > Some(LARGEST_BUDGET) {
            format!("a budget or a number of breaks can be at most {LARGEST_BUDGET}; use a larger unit")
        } else if state.budget.is_none() && !(state.value_spends.is_empty() && state.move_spends.is_empty()) {
            NO_BUDGET.into()
        } else if state.breaks.is_some() && !self.cut_corners {
            "breaks need corner cutting to be allowed, since a broken wall has no corner".into()
        } else if state.breaks.is_some() && self.offsets.is_long() && !self.jumps_walls() {
            "breaks do not go with long moves that walls bar; use unit moves, or let the long ones jump"
                .into()
        } else if marks > MOST_MARKS {
            format!("there are {marks} keys and visits together; use at most {MOST_MARKS}")
        } else {
            return check_machine(self);
        };
        Err(Error::Rules(fault))
    }
}

pub(crate) const NO_BUDGET: &str = "there are amounts to spend, but no budget; add one";

impl StateRules {
    pub fn features(&self) -> Features {
        // Every field is named, so that the compiler asks where a new one belongs.
        let Self {
            heading,
            end_heading,
            max_turn,
            run,
            budget,
            value_spends: _,
            move_spends: _,
            breaks,
            keys,
            visits,
            transitions,
            end_states: _,
        } = self;
        Features::chosen([
            (Features::HEADING, heading.or(*end_heading).is_some()),
            (Features::MAX_TURN, max_turn.is_some()),
            (Features::RUN, run.is_some()),
            (Features::BUDGET, budget.is_some()),
            (Features::BREAKS, breaks.is_some()),
            (Features::KEYS, !keys.is_empty()),
            (Features::VISITS, !visits.is_empty()),
            (Features::MACHINE, !transitions.is_empty()),
        ])
    }
}
