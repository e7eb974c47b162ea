//! Costs that depend on the slope.

use std::str::FromStr;
use std::sync::Arc;

use crate::model::error::{Error, not_a};
use crate::model::grid::Grid;

/// Tobler's exponent at a slope of about 100 to 1. A steeper step is barred, which keeps totals finite.
pub(crate) const STEEPEST_EXPONENT: f64 = 350.0;
/// The polynomials bar a steeper grade, for the same reason.
pub(crate) const STEEPEST_GRADE: f64 = 100.0;
/// Langmuir's rule takes a descent for steep below this grade, which is 12 degrees.
pub(crate) const STEEP_DESCENT: f64 = -0.2125;
/// Minetti's measurements end at this grade, and soon below it his polynomial turns negative.
pub(crate) const MINETTI_LOWEST: f64 = -0.45;

/// Makes the cost of a step depend on its slope; see [`Grid::with_slope_cost`].
///
/// Heights and lengths are in metres. A *grade* is a rise divided by its horizontal length, and is negative downhill.
/// A step that needs a missing height is barred.
///
/// ```
/// use bestpath::{Cost, Goal, Grid, Problem, Rules, SlopeCost, Walk};
///
/// // 10 m on the level take 7.2 s, and each metre of ascent takes 6 s more.
/// let slope = SlopeCost::new(Walk::LANGMUIR, Grid::new(&[100, 100, 102], 1, 3)?);
/// let grid = Grid::new(&[0; 3], 1, 3)?.with_slope_cost(&slope);
/// let rules = Rules::new(Goal::Min).with_cost(Cost::Distance).with_spacing(10.0, 10.0);
/// let best = Problem::new(grid, &rules)?.solve()?.expect("there are no walls");
/// assert!((best.total().to_f64() - 26.4).abs() < 1e-9);
/// # Ok::<(), bestpath::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SlopeCost<'a> {
    pub(crate) rule: SlopeRule,
    pub(crate) heights: Grid<'a>,
}

/// All of a slope cost but its heights.
#[derive(Clone, Debug)]
pub(crate) struct SlopeRule {
    pub walk: Walk,
    pub climb: Climb,
    pub max_grade: f64,
    pub is_symmetric: bool,
}

/// What a horizontal metre costs at each grade. Except under Langmuir's rule, that is multiplied by the grid's value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Walk {
    /// 1 at every grade.
    Level,
    /// Seconds by Tobler's hiking function (1993).
    Tobler,
    /// The same at three fifths of the speed.
    ToblerOffPath,
    /// Seconds by Naismith's rule (1892): 5 km an hour, and an hour for each 600 m of ascent.
    Naismith,
    /// Seconds by Naismith's rule with Langmuir's corrections, plus the grid's value. The numbers are those of r.walk in
    /// GRASS: the seconds for a horizontal metre, and for a rise of one metre uphill, gently downhill and steeply downhill.
    Langmuir([f64; 4]),
    /// Joules for each kilogram, by Herzog's polynomial (2013).
    Herzog,
    /// Kilojoules, by the polynomial of Llobera and Sluckin (2007).
    LloberaSluckin,
    /// Joules for each kilogram, by the polynomial of Minetti and others (2002). Below a grade of −0.45 the cost is in
    /// proportion to the drop.
    Minetti,
    /// 1 + (grade / critical)² for a wheeled vehicle, which is best off zigzagging where it is steeper than this critical grade.
    Wheeled(f64),
    /// Grades in rising order, each with its cost. The cost is linear between two rows. A grade is barred outside them, or
    /// between two rows of which one has an infinite cost.
    Table(Arc<[[f64; 2]]>),
}

/// Which heights a long move takes into account.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Climb {
    /// The move is cut into one equal piece for each row or column that it spans, whichever are more, and
    /// each piece is charged by its own slope. A height between two centres is interpolated linearly.
    #[default]
    Along,
    /// Only the heights of its two ends count, as in r.walk of GRASS. A move can then jump a gorge.
    Ends,
}

impl<'a> SlopeCost<'a> {
    /// `heights` has the shape of the grid that is solved.
    pub fn new(walk: Walk, heights: Grid<'a>) -> Self {
        Self {
            rule: SlopeRule { walk, climb: Climb::Along, max_grade: f64::INFINITY, is_symmetric: false },
            heights,
        }
    }

    /// Sets which heights a long move takes into account.
    #[must_use]
    pub fn with_climb(mut self, climb: Climb) -> Self {
        self.rule.climb = climb;
        self
    }

    /// Bars a step of which any piece is steeper than this, up or down. 0.1 is 10%.
    #[must_use]
    pub fn with_max_grade(mut self, grade: f64) -> Self {
        self.rule.max_grade = grade;
        self
    }

    /// Charges each step the mean of its costs in the two directions.
    #[must_use]
    pub fn symmetric(mut self) -> Self {
        self.rule.is_symmetric = true;
        self
    }
}

impl SlopeRule {
    pub fn check(&self) -> Result<(), Error> {
        if self.max_grade >= 0.0 {
            self.walk.check()
        } else {
            Err(Error::Rules("the steepest grade must be 0 or more".into()))
        }
    }
}

impl Walk {
    /// Langmuir's rule with the usual numbers.
    pub const LANGMUIR: Self = Self::Langmuir([0.72, 6.0, 1.9998, -1.9998]);

    /// Whether its costs are seconds.
    pub fn is_time(&self) -> bool {
        matches!(self, Self::Tobler | Self::ToblerOffPath | Self::Naismith | Self::Langmuir(_))
    }

    /// Fails unless every grade that is allowed has a cost of 0 or more.
    pub fn check(&self) -> Result<(), Error> {
        const HUGE: f64 = 1e100;
        let fault = match self {
            &Self::Langmuir(all @ [flat, up, gentle, steep])
                if !(all.iter().all(|number| number.abs() < HUGE)
                    && flat.min(up).min(-steep).min(flat + gentle * STEEP_DESCENT) >= 0.0) =>
            {
                "these numbers let a step take less than no time; A and B must be 0 or more, C at most 4.7 A, and D 0 or less"
            }
            Self::Wheeled(critical) if !(1e-6..HUGE).contains(critical) => "a critical grade must be above 0",
            Self::Table(rows) if rows.len() < 2 => "a table of grades needs at least two rows",
            Self::Table(rows)
                if !rows
                    .windows(2)
                    .all(|pair| -HUGE < pair[0][0] && pair[0][0] < pair[1][0] && pair[1][0] < HUGE) =>
            {
                "the grades of a table must be finite, and each must come once, in rising order"
            }
            Self::Table(rows)
                if !rows.iter().all(|&[_, cost]| (0.0..HUGE).contains(&cost) || cost == f64::INFINITY) =>
            {
                "the costs in a table of grades must be from 0 to 1e100"
            }
            _ => return Ok(()),
        };
        Err(Error::Rules(fault.into()))
    }
}

/// A name, and for `langmuir:A,B,C,D` and `wheeled:PERCENT` its numbers.
impl FromStr for Walk {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (name, numbers) = text.split_once(':').unwrap_or((text, ""));
        let numbers: Result<Vec<f64>, _> =
            numbers.split_terminator(',').map(|word| word.trim().trim_end_matches('%').parse()).collect();
        let walk = match (name, numbers.as_deref()) {
            ("tobler", Ok([])) => Self::Tobler,
            ("tobler-offpath", Ok([])) => Self::ToblerOffPath,
            ("naismith", Ok([])) => Self::Naismith,
            ("langmuir", Ok([])) => Self::LANGMUIR,
            ("langmuir", Ok(&[a, b, c, d])) => Self::Langmuir([a, b, c, d]),
            ("herzog", Ok([])) => Self::Herzog,
            ("llobera-sluckin", Ok([])) => Self::LloberaSluckin,
            ("minetti", Ok([])) => Self::Minetti,
            ("wheeled", Ok([percent])) => Self::Wheeled(percent / 100.0),
            _ => {
                let names = "tobler, tobler-offpath, naismith, langmuir, langmuir:A,B,C,D, herzog, llobera-sluckin, minetti or wheeled:CRITICAL_PERCENT";
                return Err(not_a(text, &format!("way of walking; use {names}")));
            }
        };
        walk.check().map(|()| walk)
    }
}

impl FromStr for Climb {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text {
            "along" => Ok(Self::Along),
            "ends" => Ok(Self::Ends),
            _ => Err(not_a(text, "way to climb; use along or ends")),
        }
    }
}
