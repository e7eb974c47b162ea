//! What a given line costs, segment by segment.

use crate::model::error::Error;
use crate::model::grid::{Cell, Grid};
use crate::model::rules::{Cost, Rules};
use crate::model::slope::SlopeCost;
use crate::verify::geometry::{right_angles, stretch_cost};
use crate::verify::line::segment_total;

impl Grid<'_> {
    /// The cost of each straight segment between the centres of these cells, with that of the turn before it. It is `None`
    /// for a segment that meets a wall, or that a slope bars.
    ///
    /// A segment need not be a move. The rules must have the distance cost, and count only with their spacing, their
    /// wrapping, their corners and their turn cost.
    pub fn segment_costs(&self, rules: &Rules, vertices: &[Cell]) -> Result<Vec<Option<f64>>, Error> {
        rules.check_on(self)?;
        if rules.cost != Cost::Distance
            || !rules.minimises()
            || self.axes() > 2
            || !vertices.iter().all(|&cell| self.contains(cell))
        {
            return Err(Error::Rules(
                "a line needs the goal min, the cost model \"distance\", and vertices on a grid of two axes"
                    .into(),
            ));
        }
        let mut heading = None;
        let cost = |pair: &[Cell]| match rules.wrap.between(self.shape(), pair[0], pair[1]) {
            (0, 0) => self.open_value(pair[0], true).map(|_| 0.0),
            step => {
                let turn =
                    heading.replace(step).map_or(0.0, |before| right_angles(self, rules, before, step));
                Some(segment_total(self, rules, pair[0], step)? + turn * rules.turn_cost.to_f64())
            }
        };
        Ok(bestpath_base::memory::collect(vertices.windows(2).map(cost))?)
    }
}

impl SlopeCost<'_> {
    /// The cost of a stretch of one slope, where the grid has this `value`. It is `None` if the slope is barred.
    pub fn cost(&self, value: f64, metres: f64, rise: f64) -> Option<f64> {
        self.rule.check().ok().and_then(|()| stretch_cost(&self.rule, value, metres, rise))
    }
}
