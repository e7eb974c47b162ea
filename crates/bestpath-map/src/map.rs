//! Costs on the ground, with the rules for crossing it.

use bestpath::internal::{Ground, Lengths, Walk, on_ground};
use bestpath::{Cost, Goal, Grid, Number, Offsets, Rules, Wrap};
use bestpath_io::Error;
use bestpath_io::read::{Hint, Message, Raster};

use crate::Classes;
use crate::crs::{Conversion, Crs, height_unit};
use crate::frame::{Frame, geodesic};
use crate::layers::Layer;

/// A projection whose lengths are further than this from the ground's gets a warning.
const DISTORTION: f64 = 0.05;

/// All that a user says of a map, beside its rasters.
#[derive(Clone, Debug)]
pub struct Settings {
    /// 4, 8, 16 or 32.
    pub moves: String,
    pub cut_corners: bool,
    pub turn_cost: f64,
    /// The stored values that are walls, in the costs and in the elevations.
    pub walls: Vec<Number>,
    pub classes: Option<Classes>,
    pub walk: Option<Walk>,
    pub crs: Option<String>,
    /// Whether bare coordinates, and the lines that are written, are longitude and latitude.
    pub lonlat: bool,
    /// How far a point on a wall may be moved.
    pub snap: Option<f64>,
}

/// What a user should be told on the way.
#[derive(Debug, Default)]
pub struct Remarks {
    pub notes: Vec<Message>,
    pub warnings: Vec<Message>,
}

impl Remarks {
    pub(crate) fn note(&mut self, note: impl Into<Message>) {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}

#[derive(Debug)]
pub struct Map {
    pub(crate) frame: Frame,
    pub(crate) settings: Settings,
    /// With no start or end.
    pub(crate) rules: Rules,
    pub(crate) lengths: Lengths,
    pub(crate) costs: Layer,
    pub(crate) heights: Option<Layer>,
    /// Whether the costs are the user's.
    pub(crate) has_costs: bool,
}

impl Settings {
    /// Checks what needs no raster, given which of the two there will be.
    pub fn check(&self, costs: bool, elevation: bool) -> Result<(), Error> {
        let fault = if !["4", "8", "16", "32"].contains(&self.moves.as_str()) {
            format!("a map takes 4, 8, 16 or 32 moves, not {}", bestpath_io::quote(&self.moves)).into()
        } else if !costs && !elevation {
            Message::from("a map needs a raster of costs, or ") + Hint::Elevation + " and " + Hint::Walk
        } else if elevation && self.walk.is_none() {
            Message::from("elevations need a way of walking: ") + Hint::Walk + ", or langmuir"
        } else if !elevation && self.walk.is_some() {
            Message::from("walking needs ") + Hint::Elevation
        } else if !costs && self.classes.is_some() {
            "a table of classes needs a raster of them".into()
        } else if self.snap.is_some_and(|snap| snap.is_nan() || snap < 0.0) {
            Message::from(Hint::Snap) + " must be 0 or more"
        } else {
            self.crs.as_deref().map(Crs::parse).transpose()?;
            return Ok(self.rules()?.check()?);
        };
        Err(Error::invalid(fault))
    }

    fn rules(&self) -> Result<Rules, Error> {
        let rules =
            Rules::new(Goal::Min).with_cost(Cost::Distance).with_offsets(self.moves.parse::<Offsets>()?);
        Ok(rules.with_corner_cutting(self.cut_corners).with_turn_cost(self.turn_cost))
    }
}

impl Map {
    pub fn new(
        costs: Option<Raster>,
        elevation: Option<Raster>,
        settings: Settings,
        remarks: &mut Remarks,
    ) -> Result<Self, Error> {
        settings.check(costs.is_some(), elevation.is_some())?;
        let frame =
            common_frame([&costs, &elevation].map(|raster| raster.as_ref().map(Frame::of)), &settings)?;
        let rules = settings.rules()?;
        let lengths = frame.lengths(&rules.offsets())?;
        let has_costs = costs.is_some();
        let mut costs = match costs {
            Some(raster) => {
                Layer::new(raster, &settings.walls)?.into_costs(settings.classes.as_ref(), &frame)?
            }
            None => Layer::level(frame.shape, u8::from(settings.walk == Some(Walk::Tobler)))?,
        };
        let heights =
            elevation.map(|raster| Layer::new(raster, &settings.walls)?.into_heights(&mut costs, &frame));
        let rules = if frame.wraps() { rules.with_wrap(Wrap::Cols) } else { rules };
        let map = Self { frame, settings, rules, lengths, costs, heights: heights.transpose()?, has_costs };
        remarks.notes.extend(map.to_shown()?.caveat);
        remarks.warnings.extend(map.doubt_about_lengths());
        Ok(map)
    }

    pub fn shape(&self) -> (usize, usize) {
        self.frame.shape
    }

    /// From columns and rows to coordinates, in GDAL's order.
    pub fn transform(&self) -> [f64; 6] {
        self.frame.transform()
    }

    /// `EPSG:N` or WKT.
    pub fn crs(&self) -> Option<String> {
        let crs = self.frame.crs.as_ref()?;
        crs.system.epsg.map(|code| format!("EPSG:{code}")).or_else(|| crs.wkt.clone())
    }

    /// Whether lengths are metres, and not the raster's own units.
    pub fn has_metres(&self) -> bool {
        self.frame.has_metres()
    }

    /// Whether totals are seconds.
    pub fn is_walked(&self) -> bool {
        self.heights.is_some()
    }

    /// Hands `work` the grid that the solver takes.
    pub(crate) fn with_grid<T>(&self, work: impl FnOnce(Grid) -> Result<T, Error>) -> Result<T, Error> {
        let heights = self.heights.as_ref().map(Layer::grid).transpose()?;
        let ground = Ground { lengths: &self.lengths, walk: self.settings.walk.zip(heights) };
        work(on_ground(self.costs.grid()?, &ground))
    }

    /// The raster's system, which converting `what` needs.
    pub(crate) fn crs_for(&self, what: impl Into<Message>) -> Result<&Crs, Error> {
        let missing = || {
            what.into()
                + " cannot be converted, as the raster's coordinate system is unknown; name it with "
                + Hint::Crs("N")
        };
        self.frame.crs.as_ref().ok_or_else(|| Error::invalid(missing()))
    }

    /// From the raster's coordinates to those that the user sees.
    pub(crate) fn to_shown(&self) -> Result<Conversion, Error> {
        if !self.settings.lonlat {
            return Ok(Conversion::NONE);
        }
        Conversion::between(self.crs_for("longitude and latitude")?, &Crs::lonlat())
    }

    fn doubt_about_lengths(&self) -> Option<Message> {
        let (frame, [low, high]) = (&self.frame, self.frame.extent());
        let Some(crs) = &frame.crs else {
            let small = frame.place?.cell_size().0 < 0.1
                && low.0 >= -180.5
                && high.0 <= 360.5
                && low.1.abs().max(high.1.abs()) <= 90.5;
            let text = "the raster names no coordinate system, so lengths are in its own units; if it has longitude and latitude, use ";
            return small.then(|| Message::from(text) + Hint::Crs("4326"));
        };
        if !frame.has_metres() {
            let text = format!(
                "the unit of {crs} is not known here, so lengths are in the raster's own units; name the system with "
            );
            return Some(Message::from(text) + Hint::Crs("N"));
        } else if crs.is_degrees() {
            let overlaps = !frame.wraps() && high.0 - low.0 > 360.0;
            return overlaps.then(|| "the raster spans more than 360°, so no route crosses its edge; to let them, crop it to exactly 360°".into());
        } else if crs.unit? != 1.0
            && self.heights.as_ref().is_some_and(|heights| height_unit(&heights.raster.about).is_none())
        {
            return Some(format!("{crs} is not in metres, but elevations are taken as metres; convert them if they are feet").into());
        }
        let ((rows, cols), to_lonlat) = (frame.shape, Conversion::between(crs, &Crs::lonlat()).ok()?);
        let stretch = |other| {
            let (from, to) = (frame.centre((rows / 2, cols / 2)), frame.centre(other));
            Some(frame.distance(from, to) / geodesic(to_lonlat.apply(from)?, to_lonlat.apply(to)?))
        };
        let (down, right) = (stretch((rows / 2 + 1, cols / 2))?, stretch((rows / 2, cols / 2 + 1))?);
        let worst = if (down - 1.0).abs() > (right - 1.0).abs() { down } else { right };
        let name = if crs.is_web_mercator() { "Web Mercator".into() } else { crs.to_string() };
        (crs.is_web_mercator() || (worst - 1.0).abs() > DISTORTION).then(|| {
            format!(
                "the metres of {name} are not the ground's: in the middle of this map, lengths come out {worst:.2} times \
                 as long as they are; for true ones, reproject it with gdalwarp -t_srs EPSG:4326"
            )
            .into()
        })
    }
}

/// The frame that the costs and the elevations share, with what either knows.
fn common_frame(frames: [Option<Frame>; 2], settings: &Settings) -> Result<Frame, Error> {
    let mut frame = match frames {
        [Some(costs), Some(heights)] => match costs.difference(&heights) {
            Some(how) => {
                return Err(Error::invalid(format!(
                    "the elevation raster does not line up with the costs: {how}; put both on one grid with gdalwarp"
                )));
            }
            None => Frame { place: costs.place.or(heights.place), crs: costs.crs.or(heights.crs), ..costs },
        },
        [costs, heights] => costs.or(heights).ok_or_else(|| Error::invalid("a map needs a raster"))?,
    };
    if let Some(given) = settings.crs.as_deref().map(Crs::parse).transpose()? {
        let named = Frame { crs: Some(given.clone()), ..frame.clone() };
        if frame.place.is_none() {
            return Err(Error::invalid(format!(
                "the raster has no position, so it cannot lie in {given}; give it a transform or a world file"
            )));
        } else if let Some(own) =
            frame.crs.as_ref().filter(|_| frame.has_metres() && frame.difference(&named).is_some())
        {
            let clash = format!(
                "the raster says that its system is {own}, not {given}; correct the file, or leave out "
            );
            return Err(Error::invalid(Message::from(clash) + Hint::Crs("N")));
        }
        frame = named;
    }
    match frame.crs.as_ref().filter(|crs| crs.has_odd_angles()) {
        Some(crs) => Err(Error::invalid(format!(
            "the angles of {crs} are not degrees; reproject the raster with gdalwarp"
        ))),
        None => Ok(frame),
    }
}
