//! A map: its rasters, its settings, and the rules and step lengths that they give.

use bestpath::{Grid, MapMetric, Rules, SlopeCost, Walk, Wrap};
use bestpath_io::Error;
use bestpath_io::read::{Hint, Message, Raster};

use crate::crs::{Conversion, Crs, height_unit};
use crate::geobox::GeoBox;
use crate::layers::Layer;
use crate::{Class, Classes, Effect, Route, Settings, distortion};

/// Notes and warnings for the user.
#[derive(Debug, Default)]
pub struct Diagnostics {
    pub notes: Vec<Message>,
    pub warnings: Vec<Message>,
}

impl Diagnostics {
    pub(crate) fn note(&mut self, note: impl Into<Message>) {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

pub struct Map {
    pub(crate) geobox: GeoBox,
    pub(crate) settings: Settings,
    /// The rules that all jobs share. Each job adds its start and its end.
    pub(crate) rules: Rules,
    pub(crate) metric: MapMetric,
    pub(crate) costs: Layer,
    /// The walls together with the cells that a clearance closes. It is empty without a clearance.
    pub(crate) cleared: Vec<bool>,
    pub(crate) heights: Option<Layer>,
    /// False if there are only elevations, so that `costs` is the same everywhere.
    pub(crate) has_costs: bool,
    /// From the raster's coordinates to the user's, and back. They differ only under `lonlat`.
    pub(crate) to_user: Conversion,
    pub(crate) from_user: Conversion,
}

impl Map {
    pub fn new(
        costs: Option<Raster>,
        elevation: Option<Raster>,
        mut settings: Settings,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self, Error> {
        settings.check(costs.is_some(), elevation.is_some())?;
        let geobox =
            common_geobox([&costs, &elevation].map(|raster| raster.as_ref().map(GeoBox::of)), &settings)?;
        let rules = settings.rules()?.with_or_nearest(false).with_straightening(false);
        let rules = if geobox.wraps() { rules.with_wrap(Wrap::Cols) } else { rules };
        let (metric, overlays) = (geobox.metric(&rules.offsets())?, std::mem::take(&mut settings.overlays));
        let (is_added, multiplies) = (
            matches!(settings.walk, Some(Walk::Langmuir(_))),
            overlays.iter().any(|overlay| matches!(overlay.effect, Effect::Times(_))),
        );
        if costs.is_none() && is_added && multiplies {
            diagnostics.warnings.push("Langmuir's rule adds the cost of a cell, which without a raster is 0, so multiplying it changes nothing".into());
        }
        let has_costs = costs.is_some() || !overlays.is_empty();
        let costs = match costs {
            Some(raster) => {
                Layer::new(raster, &settings.walls)?.into_costs(settings.classes.as_ref(), &geobox)?
            }
            None => Layer::uniform(geobox.shape, u8::from(!is_added))?,
        };
        let heights = elevation.map(|raster| heights(raster, &geobox, &settings, diagnostics)).transpose()?;
        let (to_user, mut from_user) = if settings.lonlat {
            let (own, lonlat) = (geobox.crs_for("longitude and latitude")?, &Crs::lonlat());
            (geobox.conversion(own, lonlat)?, geobox.conversion(lonlat, own)?)
        } else {
            (Conversion::NONE, Conversion::NONE)
        };
        // One caveat stands for both directions.
        from_user.caveat = None;
        diagnostics.notes.extend(to_user.caveat.clone());
        diagnostics.warnings.extend(distortion::warning(&geobox));
        let mut map = Self {
            geobox,
            settings,
            rules,
            metric,
            costs,
            cleared: Vec::new(),
            heights,
            has_costs,
            to_user,
            from_user,
        };
        map.apply(overlays, diagnostics)?;
        if let Some(heights) = &map.heights {
            map.costs.add_walls_of(heights)?;
        }
        if map.rules.clearance() > 0.0 {
            map.cleared = map.costs.grid()?.with_metric(&map.metric).walls_with_clearance(&map.rules)?;
            map.rules = map.rules.with_clearance(0.0);
        }
        Ok(map)
    }

    pub fn shape(&self) -> (usize, usize) {
        self.geobox.shape
    }

    /// From columns and rows to coordinates, in GDAL's order.
    pub fn transform(&self) -> [f64; 6] {
        self.geobox.transform()
    }

    /// `EPSG:N` or WKT.
    pub fn crs(&self) -> Option<String> {
        self.geobox.crs.as_ref()?.definition()
    }

    /// Whether lengths are metres, and not the raster's own units.
    pub fn has_metres(&self) -> bool {
        self.geobox.has_metres()
    }

    pub fn has_elevation(&self) -> bool {
        self.heights.is_some()
    }

    /// Whether totals are known to be seconds.
    pub fn has_seconds(&self) -> bool {
        self.settings.walk.as_ref().is_some_and(Walk::is_time)
    }

    pub(crate) fn or_nearest(&self) -> bool {
        self.settings.rules.or_nearest == Some(true)
    }

    pub(crate) fn straightens(&self) -> bool {
        self.settings.rules.straighten == Some(true)
    }

    /// The costs, with the walls of any clearance.
    pub(crate) fn cleared_grid(&self) -> Result<Grid<'_>, Error> {
        let grid = self.costs.grid()?;
        Ok(if self.cleared.is_empty() { grid } else { grid.with_wall_mask(&self.cleared)? })
    }

    /// Calls `run` with the grid as the solver takes it.
    pub(crate) fn with_grid<T>(&self, run: impl FnOnce(Grid) -> Result<T, Error>) -> Result<T, Error> {
        self.with_slope(Ways::One, self.settings.max_grade, run)
    }

    /// The same for the grid on which a route was found.
    pub(crate) fn with_route_grid<T>(
        &self,
        route: &Route,
        run: impl FnOnce(Grid) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.with_slope(route.ways, self.settings.max_grade, run)
    }

    pub(crate) fn with_slope<T>(
        &self,
        ways: Ways,
        max_grade: Option<f64>,
        run: impl FnOnce(Grid) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (grid, slope) = (self.cleared_grid()?.with_metric(&self.metric), self.slope(ways, max_grade)?);
        run(slope.as_ref().map_or(grid, |slope| grid.with_slope_cost(slope)))
    }

    /// The grade limit is in percent.
    pub(crate) fn slope(&self, ways: Ways, max_grade: Option<f64>) -> Result<Option<SlopeCost<'_>>, Error> {
        let Some(heights) = &self.heights else { return Ok(None) };
        let slope = SlopeCost::new(self.settings.walk.clone().unwrap_or(Walk::Level), heights.grid()?)
            .with_climb(self.settings.climb.unwrap_or_default())
            .with_max_grade(max_grade.map_or(f64::INFINITY, |percent| percent / 100.0));
        Ok(Some(if ways == Ways::Both { slope.symmetric() } else { slope }))
    }

    pub fn classes(&self) -> &[Class] {
        self.settings.classes.as_ref().map_or(&[], |classes| &classes.0)
    }

    /// Gives a map that was made from [`rasters`](Self::rasters) its classes back, which name its costs in pictures.
    pub fn name_costs(&mut self, classes: Classes) {
        self.settings.classes = Some(classes).filter(|classes| !classes.0.is_empty());
    }

    /// The costs and the elevations as they are used, from which [`new`](Self::new) makes the same map when it is
    /// given no classes, overlays, wall values or system. The first of the two has the position and the system.
    pub fn rasters(&self) -> Result<[Option<Raster>; 2], Error> {
        let layers = [Some(&self.costs).filter(|_| self.has_costs), self.heights.as_ref()];
        let [costs, heights] = layers.map(|layer| layer.map(Layer::to_raster).transpose());
        let mut rasters = [costs?, heights?];
        if let Some(first) = rasters.iter_mut().flatten().next() {
            first.about.georeference = self.geobox.georeference;
            first.about.system = self.geobox.crs.as_ref().map(|crs| crs.system.clone());
        }
        Ok(rasters)
    }
}

/// Which way a route is travelled. One that is travelled both ways costs the mean of the two.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ways {
    One,
    Both,
}

/// The elevations in metres, on the map's grid.
fn heights(
    raster: Raster,
    geobox: &GeoBox,
    settings: &Settings,
    diagnostics: &mut Diagnostics,
) -> Result<Layer, Error> {
    let own = GeoBox::of(&raster);
    let given = geobox.crs.as_ref().filter(|_| settings.crs.is_some()).map(|crs| &crs.system);
    let (unit, difference) = (height_unit(&raster.about, given)?, geobox.difference(&own));
    let source = if difference.is_some() { &own } else { geobox };
    if let Some(crs) =
        source.crs.as_ref().filter(|crs| unit.is_none() && crs.unit.is_some_and(|unit| unit != 1.0))
    {
        diagnostics.warnings.push(
            format!(
                "{crs} is not in metres, but elevations are taken as metres; convert them if they are feet"
            )
            .into(),
        );
    }
    let layer = Layer::new(raster, &settings.walls)?.into_heights(unit.unwrap_or(1.0), source)?;
    let Some(how) = difference else { return Ok(layer) };
    let layer = layer.warped([&own, geobox], "bilinear", ("the elevation raster", &how), diagnostics)?;
    let (mut missing, cells) = (0, geobox.shape.0 * geobox.shape.1);
    layer.for_each(|_, height| missing += usize::from(height.is_nan()));
    if missing == cells {
        return Err(Error::invalid(format!(
            "the elevation raster misses the map: {}; check its coordinate system",
            own.describe()
        )));
    } else if missing > 0 {
        diagnostics
            .warnings
            .push(format!("{missing} of the map's {cells} cells have no elevation, and are walls").into());
    }
    Ok(layer)
}

/// The grid of the costs. If the elevations share it, either of them may supply its position and its system.
fn common_geobox(geoboxes: [Option<GeoBox>; 2], settings: &Settings) -> Result<GeoBox, Error> {
    let mut geobox = match geoboxes {
        [Some(costs), Some(heights)] if costs.difference(&heights).is_none() => GeoBox {
            georeference: costs.georeference.or(heights.georeference),
            crs: costs.crs.or(heights.crs),
            ..costs
        },
        [costs, heights] => costs.or(heights).ok_or_else(|| Error::invalid("a map needs a raster"))?,
    };
    if let Some(given) = settings.crs.as_deref().map(Crs::parse).transpose()? {
        let named = GeoBox { crs: Some(given.clone()), ..geobox.clone() };
        if geobox.georeference.is_none() {
            return Err(Error::invalid(format!(
                "the raster has no position, so it cannot lie in {given}; give it a transform or a world file"
            )));
        } else if let Some(own) =
            geobox.crs.as_ref().filter(|_| geobox.has_metres() && geobox.difference(&named).is_some())
        {
            let clash = format!(
                "the raster says that its system is {own}, not {given}; correct the file, or leave out "
            );
            return Err(Error::invalid(Message::from(clash) + Hint::Crs("N")));
        }
        geobox = named;
    }
    match geobox.crs.as_ref().filter(|crs| crs.has_other_angles()) {
        Some(crs) => Err(Error::invalid(format!(
            "the angles of {crs} are not degrees; reproject the raster with gdalwarp"
        ))),
        None => Ok(geobox),
    }
}
