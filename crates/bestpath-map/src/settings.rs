//! A map's options, and the checks that they go together.

use bestpath::{Climb, Cost, Goal, Moves, Number, Rules, Walk};
use bestpath_io::Error;
use bestpath_io::read::{Hint, Message};
use bestpath_io::rules::{NoArrays, RuleSpec};

use crate::crs::Crs;
use crate::{Classes, Overlay};

#[derive(Debug, Default)]
pub struct Settings {
    /// The goal and the cost model are the map's own, and there are 8 moves by default.
    pub rules: RuleSpec,
    /// The stored values that are walls, in the costs and in the elevations.
    pub walls: Vec<Number>,
    pub classes: Option<Classes>,
    pub overlays: Vec<Overlay>,
    pub walk: Option<Walk>,
    pub climb: Option<Climb>,
    /// In percent.
    pub max_grade: Option<f64>,
    pub crs: Option<String>,
    /// Whether bare coordinates, and the lines that are written, are longitude and latitude.
    pub lonlat: bool,
    /// How far a point on a wall may be moved.
    pub snap: Option<f64>,
    /// Whether a site that is off the map or on a wall is left out, and is no error.
    pub skip_invalid: bool,
    /// The attribute that names the sites.
    pub name_field: Option<String>,
}

impl Settings {
    /// Checks the settings before any raster is read. The arguments say which rasters there will be.
    pub fn check(&self, costs: bool, elevation: bool) -> Result<(), Error> {
        let fault = if !costs && !elevation {
            Message::from("a map needs a raster of costs, or ") + Hint::Elevation + " and " + Hint::Walk
        } else if !elevation && self.walk.is_some() {
            Message::from("walking needs ") + Hint::Elevation
        } else if !elevation && self.climb.is_some() {
            Message::from("a way to climb needs ") + Hint::Elevation
        } else if !elevation && self.max_grade.is_some() {
            Message::from("a grade limit needs ") + Hint::Elevation
        } else if elevation && self.walk.is_none() && self.max_grade.is_none() {
            Message::from("elevations need a way of walking, such as ")
                + Hint::Walk
                + ", or a slope table, or a grade limit"
        } else if self.max_grade.is_some_and(|grade| grade.is_nan() || grade < 0.0) {
            "a grade limit must be 0 percent or more".into()
        } else if self.max_grade.is_some() && self.climb == Some(Climb::Ends) {
            "a grade limit holds for every part of a step, so it does not go with climbing by its ends".into()
        } else if !costs && self.classes.is_some() {
            "a table of classes needs a raster of them".into()
        } else if self.snap.is_some_and(|snap| snap.is_nan() || snap < 0.0) {
            Message::from(Hint::Snap) + " must be 0 or more"
        } else {
            self.crs.as_deref().map(Crs::parse).transpose()?;
            self.overlays.iter().try_for_each(Overlay::check)?;
            return self.rules().map(drop);
        };
        Err(Error::invalid(fault))
    }

    pub(crate) fn rules(&self) -> Result<Rules, Error> {
        let (goal, cost, moves) = (Some(Goal::Min), Some(Cost::Distance), Some(Moves::EIGHT.into()));
        let defaults = RuleSpec { goal, cost, moves, ..RuleSpec::default() };
        self.rules.clone().or(defaults).rules(&NoArrays).map_err(|error| error.cause)
    }
}
