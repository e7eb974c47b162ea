//! The one description of a problem's rules that every front end fills in.
//!
//! Flags, Python's keywords, rules files, problem files, map settings and the page's requests all become a
//! [`RuleSpec`]. It owns the names of the options, how their values are read, and the messages about them. An
//! option that is not given keeps the default of [`Rules::new`].

mod options;
mod state;
mod toml_file;
mod value;

use std::fmt;

use bestpath::{Cost, Goal, Grid, JumpPower, Number, Offsets, Place, Rules, Transition, Wrap};
pub use options::{ArrayName, ByMove, Endpoint, Price, Reach, RiseCost, RiseLimits, Spacing};
use serde::Deserialize;
pub use state::{Amount, Heading, KeyAndDoor, Places, RunLimits, Spend};
pub use toml_file::TomlFile;
pub use value::{FromValue, Value};

use crate::Error;

/// Declares each option once, as a field whose name is the option's key.
macro_rules! rule_spec {
    ($($(#[$doc:meta])* $key:ident: $type:ty,)*) => {
        /// The rules as a user has stated them. They are not checked against each other until [`Self::rules`].
        #[derive(Clone, Debug, Default, Deserialize)]
        #[serde(try_from = "Value")]
        pub struct RuleSpec {
            $($(#[$doc])* pub $key: Option<$type>,)*
        }

        impl RuleSpec {
            /// Of two options that clash, the later one in this list is blamed.
            pub const KEYS: &[&str] = &[$(stringify!($key)),*];

            pub fn set(&mut self, key: &str, value: &Value) -> Result<(), Error> {
                match key {
                    $(stringify!($key) => self.$key = Some(FromValue::from_value(value)?),)*
                    _ => return Err(unknown_key(key, Self::KEYS)),
                }
                Ok(())
            }

            /// These options, and those of `defaults` where these have none.
            #[must_use]
            pub fn or(self, defaults: Self) -> Self {
                Self { $($key: self.$key.or(defaults.$key)),* }
            }

            pub fn has(&self, key: &str) -> bool {
                $((key == stringify!($key) && self.$key.is_some()))||*
            }

            /// Only the options with these keys.
            fn only(&self, keys: &[&str]) -> Self {
                Self { $($key: self.$key.clone().filter(|_| keys.contains(&stringify!($key)))),* }
            }
        }
    };
}

rule_spec! {
    goal: Goal,
    moves: Offsets,
    start: Vec<Endpoint>,
    end: Vec<Endpoint>,
    cost: Cost,
    clearance: Number,
    or_nearest: bool,
    closed: bool,
    straighten: bool,
    /// Its cells that are not 0 are walls.
    walls: ArrayName,
    jump_walls: bool,
    cut_corners: bool,
    reach: Reach,
    jump_power: JumpPower,
    jump_cost: Number,
    spacing: Spacing,
    weights: Vec<ByMove<Number>>,
    prices: Vec<ByMove<Price>>,
    turn_cost: Number,
    wrap: Wrap,
    rise: RiseLimits,
    rise_cost: RiseCost,
    heights: ArrayName,
    deadline: ArrayName,
    heading: Heading,
    end_heading: Heading,
    max_turn: Number,
    run: RunLimits,
    budget: Amount,
    spend: Vec<Spend>,
    breaks: Amount,
    keys: Vec<KeyAndDoor>,
    visit: Vec<Places>,
    transitions: Vec<Transition>,
    end_states: Vec<String>,
}

/// The grids that a front end has loaded for the rules.
#[derive(Debug)]
pub struct ExtraGrids<'a> {
    pub prices: Vec<(Offsets, Grid<'a>)>,
    pub heights: Option<Grid<'a>>,
    pub deadlines: Option<Grid<'a>>,
    pub spends: Option<Grid<'a>>,
}

impl ExtraGrids<'_> {
    pub fn attach_to<'a>(&'a self, grid: Grid<'a>) -> Grid<'a> {
        let grid = grid.with_prices(&self.prices);
        let grid = self.heights.as_ref().map_or(grid, |heights| grid.with_heights(heights));
        let grid = self.spends.as_ref().map_or(grid, |spends| grid.with_spends(spends));
        self.deadlines.as_ref().map_or(grid, |deadlines| grid.with_deadlines(deadlines))
    }
}

/// What differs between the front ends.
pub trait FrontEnd {
    /// How a message asks for an option.
    fn spell(&self, key: &str) -> String {
        format!("a {}", key.replace('_', " "))
    }

    /// The cells of an array that are not 0.
    fn mask(&self, _: &ArrayName) -> Result<Place, Error> {
        Err(Error::invalid("a place is a name such as \"top\", or [row, col] from 0"))
    }

    /// The cells that hold a value or, in a maze, a character.
    fn holders(&self, word: &str) -> Result<Place, Error> {
        holders_of_number(word)
    }
}

pub fn holders_of_number(word: &str) -> Result<Place, Error> {
    Ok(format!("value:{word}").parse()?)
}

/// A front end that has no arrays.
pub struct NoArrays;

impl FrontEnd for NoArrays {}

/// What is wrong with the rules, and the option that is to blame.
#[derive(Debug)]
pub struct RuleError {
    pub key: &'static str,
    /// An earlier option for routes with which it clashes.
    pub rival: Option<&'static str>,
    pub cause: Error,
}

impl fmt::Display for RuleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cause.fmt(f)
    }
}

impl std::error::Error for RuleError {}

impl RuleSpec {
    /// The solver's rules, checked. The arrays of `walls`, `prices`, `heights`, `deadline` and `spend` go with the grid,
    /// so the front end must attach them to it.
    pub fn rules(&self, front_end: &dyn FrontEnd) -> Result<Rules, RuleError> {
        self.build(front_end).map_err(|cause| {
            // The option to blame is the first that fails together with those before it.
            let fails = |last: usize| {
                let keys = &Self::KEYS[..=last];
                let cause = self.only(keys).build(front_end).err()?;
                let rival = self.route_keys().filter(|&rival| rival != keys[last]).find(|&rival| {
                    let others: Vec<_> = keys.iter().copied().filter(|&key| key != rival).collect();
                    self.only(&others).build(front_end).is_ok()
                });
                Some(RuleError { key: keys[last], rival, cause })
            };
            (0..Self::KEYS.len()).find_map(fails).unwrap_or(RuleError {
                key: Self::KEYS[0],
                rival: None,
                cause,
            })
        })
    }

    fn build(&self, front_end: &dyn FrontEnd) -> Result<Rules, Error> {
        // Every field is named, so that the compiler asks where a new one belongs.
        let Self {
            goal,
            moves,
            start,
            end,
            cost,
            clearance,
            or_nearest,
            closed,
            straighten,
            walls: _,
            cut_corners,
            reach,
            jump_power,
            jump_cost,
            spacing,
            weights,
            prices,
            turn_cost,
            wrap,
            jump_walls,
            rise,
            rise_cost,
            heights: _,
            deadline: _,
            heading,
            end_heading,
            max_turn,
            run,
            budget,
            spend,
            breaks,
            keys,
            visit,
            transitions,
            end_states,
        } = self;
        let mut rules =
            Rules::new(goal.ok_or_else(|| Error::invalid("the goal is missing; it is max or min"))?);
        rules = apply(rules, moves.clone(), Rules::with_offsets);
        for place in start.iter().flatten() {
            rules = rules.with_start(place.resolve(front_end)?);
        }
        for place in end.iter().flatten() {
            rules = rules.with_end(place.resolve(front_end)?);
        }
        rules = apply(rules, *cost, Rules::with_cost);
        rules = apply(rules, clearance.map(Number::to_f64), Rules::with_clearance);
        rules = apply(rules, *or_nearest, Rules::with_or_nearest);
        rules = apply(rules, *closed, Rules::with_closed);
        rules = apply(rules, *straighten, Rules::with_straightening);
        rules = apply(rules, *cut_corners, Rules::with_corner_cutting);
        rules = apply(rules, reach.map(|reach| reach.0), Rules::with_reach);
        if *jump_power == Some(JumpPower::Squared) && reach.is_none() {
            let reach = front_end.spell("reach");
            return Err(Error::invalid(format!(
                "a jump power of 2 needs {reach}: a number of cells, or all"
            )));
        }
        rules = rules.with_jump_cost(jump_cost.unwrap_or(0.into()), jump_power.unwrap_or_default());
        if let Some(spacing) = spacing {
            let axes = moves.as_ref().map_or(2, Offsets::axes);
            rules = match spacing.along(axes)?[..] {
                [height, width] => rules.with_spacing(height, width),
                ref sides => rules.with_axis_spacing(sides.into()),
            };
        }
        for ByMove(moves, weight) in weights.iter().flatten() {
            rules = rules.with_weight(moves.clone(), *weight);
        }
        for ByMove(moves, price) in prices.iter().flatten() {
            if let Price::Fixed(price) = price {
                rules = rules.with_price(moves.clone(), *price);
            }
        }
        rules = apply(rules, *turn_cost, Rules::with_turn_cost);
        rules = apply(rules, *wrap, Rules::with_wrap);
        rules = apply(rules, *jump_walls, Rules::with_wall_jumping);
        rules = apply(rules, *rise, |rules, RiseLimits(lowest, highest)| rules.with_rise(lowest, highest));
        rules = apply(rules, *rise_cost, |rules, RiseCost(up, down)| rules.with_rise_cost(up, down));
        rules = apply(rules, heading.map(|heading| heading.0), Rules::with_heading);
        rules = apply(rules, end_heading.map(|heading| heading.0), Rules::with_end_heading);
        rules = apply(rules, max_turn.map(Number::to_f64), Rules::with_max_turn);
        rules = apply(rules, *run, |rules, RunLimits(shortest, longest)| rules.with_run(shortest, longest));
        rules = apply(rules, budget.map(|budget| budget.0), Rules::with_budget);
        if spend.is_some() && budget.is_none() {
            return Err(Error::invalid(format!(
                "{} needs {}",
                front_end.spell("spend"),
                front_end.spell("budget")
            )));
        } else if self.spend_arrays().count() > 1 {
            return Err(Error::invalid("there are several arrays of amounts to spend; add them up into one"));
        }
        rules = spend.iter().flatten().fold(rules, |rules, spend| spend.add_to(rules));
        rules = apply(rules, breaks.map(|breaks| breaks.0), Rules::with_breaks);
        for KeyAndDoor(key, door) in keys.iter().flatten() {
            rules = rules.with_key(key.resolve(front_end)?, door.resolve(front_end)?);
        }
        for places in visit.iter().flatten() {
            rules = rules.with_visit(places.resolve(front_end)?);
        }
        rules = transitions.iter().flatten().cloned().fold(rules, Rules::with_transition);
        rules = end_states.iter().flatten().fold(rules, Rules::with_end_state);
        rules.check()?;
        Ok(rules)
    }

    /// The moves that have an array of prices.
    pub fn price_arrays(&self) -> impl Iterator<Item = (&Offsets, &ArrayName)> {
        self.prices.iter().flatten().filter_map(|ByMove(moves, price)| match price {
            Price::Array(name) => Some((moves, name)),
            Price::Fixed(_) => None,
        })
    }

    /// The array of the amounts to spend. Checked rules have at most one.
    pub fn spend_arrays(&self) -> impl Iterator<Item = &ArrayName> {
        self.spend
            .iter()
            .flatten()
            .filter_map(|spend| if let Spend::Array(name) = spend { Some(name) } else { None })
    }

    /// The keys that are set and give a path a state.
    pub fn state_keys(&self) -> impl Iterator<Item = &'static str> {
        Self::KEYS.iter().copied().skip_while(|&key| key != "heading").filter(|key| self.has(key))
    }

    /// The keys that are set and work around the search.
    pub fn route_keys(&self) -> impl Iterator<Item = &'static str> {
        ["clearance", "or_nearest", "closed", "straighten"].into_iter().filter(|key| self.has(key))
    }

    /// What the places of the kind `value:V` name.
    pub fn named_values(&self) -> impl Iterator<Item = &str> {
        let locks = self.keys.iter().flatten().flat_map(|KeyAndDoor(key, door)| [key, door]);
        let regions = locks.chain(self.visit.iter().flatten()).map(|places| &places.0);
        let places = self.start.iter().chain(&self.end).chain(regions).flatten();
        places.filter_map(|place| if let Endpoint::Value(word) = place { Some(word.as_str()) } else { None })
    }

    /// The names of all the arrays that the rules refer to.
    pub fn array_names(&mut self) -> impl Iterator<Item = &mut ArrayName> {
        let locks = self.keys.iter_mut().flatten().flat_map(|KeyAndDoor(key, door)| [key, door]);
        let regions = locks.chain(self.visit.iter_mut().flatten()).map(|places| &mut places.0);
        let masks =
            self.start.iter_mut().chain(&mut self.end).chain(regions).flatten().filter_map(
                |place| match place {
                    Endpoint::Mask(name) => Some(name),
                    Endpoint::Place(_) | Endpoint::Value(_) => None,
                },
            );
        let prices = self.prices.iter_mut().flatten().filter_map(|ByMove(_, price)| match price {
            Price::Array(name) => Some(name),
            Price::Fixed(_) => None,
        });
        let spends = self
            .spend
            .iter_mut()
            .flatten()
            .filter_map(|spend| if let Spend::Array(name) = spend { Some(name) } else { None });
        masks
            .chain(prices)
            .chain(spends)
            .chain(&mut self.walls)
            .chain(&mut self.heights)
            .chain(&mut self.deadline)
    }
}

fn apply<T>(rules: Rules, option: Option<T>, set: impl FnOnce(Rules, T) -> Rules) -> Rules {
    match option {
        Some(value) => set(rules, value),
        None => rules,
    }
}

impl TryFrom<Value> for RuleSpec {
    type Error = Error;

    fn try_from(value: Value) -> Result<Self, Error> {
        let (Value::Table(entries), mut spec) = (value, Self::default()) else {
            return Err(Error::invalid("the rules should be a table of options"));
        };
        for (key, value) in entries {
            spec.set(&key, &value).map_err(|error| Error::invalid(format!("{key}: {error}")))?;
        }
        Ok(spec)
    }
}

/// The error for a key that is not among the `known` ones.
pub fn unknown_key(key: &str, known: &[&str]) -> Error {
    const MOST_LISTED: usize = 50;
    let advice = match misspelled(key, known.iter().copied()) {
        Some(near) => format!("did you mean {near}?"),
        None if known.len() > MOST_LISTED => "the manual lists the keys".into(),
        None => format!("the keys are {}", known.join(", ")),
    };
    Error::invalid(format!("there is no such key; {advice}"))
}

/// The known word that a slip or two of the fingers would have turned into this one.
pub fn misspelled<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase().chars().take(100).collect::<String>();
    let slips = |known: &str| strsim::damerau_levenshtein(&known.to_lowercase(), &word);
    known.min_by_key(|known| slips(known)).filter(|known| slips(known) <= 1 + usize::from(known.len() > 7))
}
