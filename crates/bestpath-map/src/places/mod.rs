//! Turns the places that a user gives into cells.

mod clip;
mod footprint;
mod locate;
mod site;
mod snap;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use bestpath_base::memory;
use bestpath_io::read::{Hint, Message, Raster};
use bestpath_io::{Error, quote};
pub use footprint::Footprint;
use footprint::Rasteriser;
pub(crate) use footprint::{Run, RunSet};
pub(crate) use locate::Locator;
pub use site::Site;

use crate::files::Dataset;
use crate::gdal::split_layer;
use crate::geobox::{GeoBox, format_point};
use crate::layers::Layer;
use crate::vector::{self, Attributes, VectorLayer};
use crate::{Diagnostics, Map, Point};

/// A place as a user gives it.
#[derive(Debug)]
pub enum PlaceInput {
    Point(Point),
    File(PathBuf),
    /// Each value other than 0 and no-data is a site.
    Raster(Box<Raster>),
    /// GeoJSON text. Unless it names a system, its coordinates are read as a bare point's are.
    Shapes(String),
    /// Several places that form one site with this name.
    Named(String, Vec<PlaceInput>),
}

impl PlaceInput {
    /// `X,Y`, or else the name of a file.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
        let pair = text.trim().trim_start_matches('(').trim_end_matches(')').split_once(',');
        match pair.and_then(|(x, y)| number(x).zip(number(y))) {
            Some(point) => Ok(Self::Point(point)),
            None if split_layer(Path::new(text)).0.exists() => Ok(Self::File(text.into())),
            None => Err(Error::invalid(format!(
                "{} is neither a point X,Y, such as 618000,3399000 or -71.06,42.36, nor a file that exists",
                quote(text)
            ))),
        }
    }
}

/// Collects the sites of one argument. Messages call each of them by its `role`, such as "start".
struct SiteCollector<'a> {
    map: &'a Map,
    role: &'a str,
    diagnostics: &'a mut Diagnostics,
    rasteriser: Rasteriser<'a>,
    sites: Vec<Site>,
    /// How many features are left out. They keep their numbers, so that labels match the file.
    skipped: usize,
    /// Why each of the sites that are off the map, on a wall or unreadable is so.
    invalid: Vec<Message>,
    allows_walls: bool,
}

impl Map {
    pub fn sites(
        &self,
        role: &str,
        places: Vec<PlaceInput>,
        cancel: Option<&AtomicBool>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<Site>, Error> {
        let sites = SiteCollector::new(self, role, self.rasteriser(cancel), diagnostics).collect(places)?;
        diagnostics.notes.extend(self.note_on_covered(role, &sites, cancel)?.map(Message::from));
        Ok(sites)
    }

    /// The sites at which a route ends. They may be on walls if it need only come near.
    pub fn ends(
        &self,
        places: Vec<PlaceInput>,
        cancel: Option<&AtomicBool>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Vec<Site>, Error> {
        match self.or_nearest() {
            true => SiteCollector {
                allows_walls: true,
                ..SiteCollector::new(self, "end", self.rasteriser(cancel), diagnostics)
            }
            .collect(places),
            false => self.sites("end", places, cancel, diagnostics),
        }
    }
}

impl<'a> SiteCollector<'a> {
    fn new(
        map: &'a Map,
        role: &'a str,
        rasteriser: Rasteriser<'a>,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        Self {
            map,
            role,
            diagnostics,
            rasteriser,
            sites: Vec::new(),
            skipped: 0,
            invalid: Vec::new(),
            allows_walls: false,
        }
    }

    fn collect(mut self, places: Vec<PlaceInput>) -> Result<Vec<Site>, Error> {
        places.into_iter().try_for_each(|place| self.add(place))?;
        let (count, all) = (self.invalid.len(), self.invalid.len() + self.sites.len());
        let list = |heading: Message| {
            self.invalid.iter().fold(heading + ":", |list, fault| list + "\n  " + fault.clone())
        };
        let heading = Message::from(format!("{count} of the {all} places for the {}", self.role))
            + if count == 1 { " is invalid" } else { " are invalid" };
        match &self.invalid[..] {
            [] if self.sites.is_empty() => return Err(Error::invalid(format!("no {} is given", self.role))),
            [] => {}
            [only] if self.sites.is_empty() => return Err(Error::invalid(only.clone())),
            _ if self.sites.is_empty() => return Err(Error::invalid(list(heading))),
            _ if self.map.settings.skip_invalid => {
                self.diagnostics.warnings.push(list(heading + ", and left out"))
            }
            _ => {
                return Err(Error::invalid(list(
                    heading + "; correct what is listed, or leave it out with " + Hint::SkipInvalid,
                )));
            }
        }
        Ok(self.sites)
    }

    fn add(&mut self, place: PlaceInput) -> Result<(), Error> {
        match place {
            PlaceInput::Point(point) => {
                let known = self.sites.len();
                self.add_vectors(VectorLayer::at(point), None)?;
                self.sites[known..]
                    .iter_mut()
                    .for_each(|site| (site.name, site.typed) = (format_point(point), true));
                Ok(())
            }
            PlaceInput::File(file) => self.add_file(&file).map_err(|error| error.in_file(&file)),
            PlaceInput::Raster(raster) => self.add_raster(*raster),
            PlaceInput::Shapes(text) => {
                self.add_vectors(vector::geojson(&text)?.with_bare_coordinates(), None)
            }
            PlaceInput::Named(name, places) => {
                let role = format!("{} {}", self.role, quote(&name));
                let parts = SiteCollector {
                    allows_walls: self.allows_walls,
                    ..SiteCollector::new(self.map, &role, self.rasteriser.clone(), self.diagnostics)
                };
                let footprint = parts
                    .collect(places)
                    .and_then(|parts| Ok(Footprint::union(parts.into_iter().map(|part| part.footprint))?));
                self.push_located(Some(name), Attributes::new(), footprint, None)
            }
        }
    }

    fn push(
        &mut self,
        name: Option<String>,
        label: Option<f64>,
        footprint: Footprint,
        attributes: Attributes,
    ) -> Result<(), Error> {
        let label = label.unwrap_or((self.sites.len() + self.skipped + 1) as f64);
        let name = name.unwrap_or_else(|| label.to_string());
        Ok(memory::push(&mut self.sites, Site { name, typed: false, label, footprint, attributes })?)
    }

    /// Adds a site, or notes why it is invalid.
    fn push_located(
        &mut self,
        name: Option<String>,
        attributes: Attributes,
        footprint: Result<Footprint, Error>,
        file: Option<&Path>,
    ) -> Result<(), Error> {
        match footprint {
            Ok(footprint) => return self.push(name, None, footprint, attributes),
            Err(Error::Invalid(fault)) => self.invalid.push(
                Message::from(file.map_or(String::new(), |file| format!("{}: ", file.display()))) + fault,
            ),
            Err(error) => return Err(error),
        }
        self.skipped += 1;
        Ok(())
    }

    fn add_file(&mut self, file: &Path) -> Result<(), Error> {
        match self.map.read_dataset(file, self.diagnostics)? {
            Dataset::Vectors(vectors) => self.add_vectors(vectors, Some(file)),
            Dataset::Raster(raster) => self.add_raster(*raster),
        }
    }

    fn add_raster(&mut self, raster: Raster) -> Result<(), Error> {
        let (role, cols, is_open) = (self.role, raster.shape.1, self.map.is_open()?);
        if let Some(how) = self.map.geobox.difference(&GeoBox::of(&raster)) {
            return Err(Error::invalid(format!(
                "the raster of the {role} does not line up with the map: {how}; put both on one grid with gdalwarp"
            )));
        }
        let (mut groups, mut numbers, mut stored) = (Vec::<(f64, Vec<Run>)>::new(), HashMap::new(), Ok(()));
        Layer::new(raster, &[])?.for_each(|index, value| {
            if index % (1 << 16) == 0 && stored.is_ok() {
                stored = self.rasteriser.check_cancel();
            }
            if value != 0.0 && !value.is_nan() && stored.is_ok() {
                let (cell, number) =
                    ((index / cols, index % cols), *numbers.entry(value.to_bits()).or_insert(groups.len()));
                if number == groups.len() {
                    stored = memory::taken(256)
                        .and_then(|()| memory::push(&mut groups, (value, Vec::new())))
                        .map_err(Into::into);
                }
                if stored.is_ok() && (is_open(cell) || self.allows_walls) {
                    match groups[number].1.last_mut() {
                        Some(run) if run.end == index => run.end += 1,
                        _ => {
                            stored = memory::push(&mut groups[number].1, index..index + 1).map_err(Into::into)
                        }
                    }
                }
            }
        });
        stored?;
        groups.sort_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((value, _)) = groups.iter().find(|(_, runs)| runs.is_empty()) {
            self.diagnostics.warnings.push(
                format!("any {role} that lies wholly on walls is left out, such as that of value {value}")
                    .into(),
            );
        }
        groups.retain(|(_, runs)| !runs.is_empty());
        if groups.is_empty() {
            return Err(Error::invalid(format!(
                "the raster of the {role} has nothing but 0 and no-data on the map's open cells"
            )));
        }
        groups.into_iter().try_for_each(|(value, runs)| {
            self.push(None, Some(value), Footprint { runs, ..Footprint::default() }, Attributes::new())
        })
    }

    fn add_vectors(&mut self, vectors: VectorLayer, file: Option<&Path>) -> Result<(), Error> {
        if vectors.features.iter().all(|feature| feature.first_point().is_none() && feature.fault.is_none()) {
            return Err(Error::invalid(format!("there is no feature with a geometry for the {}", self.role)));
        }
        let field = self.map.settings.name_field.as_deref();
        let keys = BTreeSet::from_iter(
            vectors.features.iter().flat_map(|feature| feature.attributes.keys().map(String::as_str)),
        );
        if let Some(field) =
            field.filter(|field| !keys.is_empty() && !keys.iter().any(|key| key.eq_ignore_ascii_case(field)))
        {
            let keys = Vec::from_iter(keys.into_iter().map(quote)).join(", ");
            self.diagnostics.warnings.push(
                format!("no {} has the attribute {} for its name; there are {keys}", self.role, quote(field))
                    .into(),
            );
        }
        let mut locator = Locator::new(self.map, self.rasteriser.clone(), &vectors, file, self.diagnostics)?;
        locator.check_edges(&vectors, self.diagnostics);
        locator.allows_walls = self.allows_walls;
        let mut empty = Vec::new();
        let several = vectors.features.len() > 1;
        for (number, feature) in (1..).zip(vectors.features) {
            let name = feature.name(field);
            let subject = match &name {
                Some(name) => format!("the {} {}", self.role, quote(name)),
                None if several => format!("the {} number {number}", self.role),
                None => format!("the {}", self.role),
            };
            let footprint = match (&feature.fault, feature.first_point()) {
                (Some(fault), _) => Err(Error::invalid(format!("{fault} ({subject})"))),
                (None, Some(first)) => locator.footprint(&feature, first, &subject, self.diagnostics),
                (None, None) => {
                    empty.push(subject);
                    self.skipped += 1;
                    continue;
                }
            };
            self.push_located(name, feature.attributes, footprint, file)?;
        }
        if let [subject, others @ ..] = &empty[..] {
            let others =
                if others.is_empty() { String::new() } else { format!(", with {} more", others.len()) };
            self.diagnostics
                .warnings
                .push(format!("{subject} has no geometry and is left out{others}").into());
        }
        Ok(())
    }
}
