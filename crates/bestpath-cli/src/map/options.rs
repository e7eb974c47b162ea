//! What the map commands share: their options, opening the map, and running a job on it.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use bestpath::{Climb, Number, Offsets, Walk};
use bestpath_io::Error;
use bestpath_io::read::Hint;
use bestpath_io::rules::RuleSpec;
use bestpath_io::write::OutputFile;
use bestpath_map::{
    BAND_COMMAND, Classes, JobOptions, Map, PlaceInput, Settings, Site, VectorFile, read_foreign_raster,
    read_slope_table, split_layer,
};

use super::overlays::OverlayArgs;
use super::picture::PictureFile;
use super::summary::printing_diagnostics;
use crate::input::{self, ReadArgs};
use crate::progress::Progress;
use crate::rules::one_of;

#[derive(clap::Args)]
#[command(next_help_heading = "The map")]
#[command(group = clap::ArgGroup::new("pictures").arg("draw").multiple(true))]
pub struct MapArgs {
    /// The cost of a metre at each cell, or its class
    #[arg(help_heading = None)]
    pub raster: Option<PathBuf>,
    /// A CSV of value,cost or from,to,cost that turns the raster's classes into costs; a cost may be `wall`
    #[arg(long, value_name = "FILE")]
    classes: Option<PathBuf>,
    #[command(flatten)]
    overlays: OverlayArgs,
    /// A raster of heights in metres, for --walk, --slope-table or --max-grade
    #[arg(long, value_name = "DEM")]
    elevation: Option<PathBuf>,
    /// Seconds by tobler, tobler-offpath, naismith or langmuir[:A,B,C,D]; energy by herzog, llobera-sluckin or minetti; or wheeled:CRITICAL_PERCENT
    #[arg(long, value_name = "MODEL")]
    walk: Option<Walk>,
    /// A CSV of grade,cost: the cost of a metre by the grade in percent
    #[arg(long, value_name = "FILE", conflicts_with = "walk")]
    slope_table: Option<PathBuf>,
    /// No part of a step may be steeper, up or down
    #[arg(long, value_name = "PERCENT", value_parser = percent, allow_hyphen_values = true)]
    max_grade: Option<f64>,
    /// Whether a long move follows the ground, or only its two ends count, as in r.walk [default: along]
    #[arg(long, value_name = "HOW", value_parser = one_of::<Climb>(&["along", "ends"]))]
    climb: Option<Climb>,
    /// More moves give straighter routes, and take longer [default: 8]
    #[arg(long, value_parser = one_of::<Offsets>(&["4", "8", "16", "32"]))]
    moves: Option<Offsets>,
    /// Allow a diagonal step only where both cells beside it are open
    #[arg(long)]
    no_corner_cutting: bool,
    /// Charge P for each right angle that a route turns; not for a corridor or a network
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    turn_cost: Option<Number>,
    /// The sharpest turn between two steps
    #[arg(long, value_name = "DEGREES", allow_hyphen_values = true)]
    max_turn: Option<Number>,
    /// Keep the centre of each cell of a route more than this far from that of any wall
    #[arg(long, value_name = "METRES", allow_hyphen_values = true)]
    clearance: Option<Number>,
    /// X,Y and the lines that are written are WGS 84 longitude and latitude
    #[arg(long)]
    lonlat: bool,
    /// The raster's coordinate system, where its file does not say
    #[arg(long, value_name = "EPSG:N")]
    crs: Option<String>,
    /// Move a point that is on a wall to the nearest open cell, if that is this close
    #[arg(long, value_name = "METRES", allow_hyphen_values = true)]
    snap: Option<f64>,
    /// Leave out the sites that are off the map, on a wall or blank, and list them
    #[arg(long)]
    skip_invalid: bool,
    /// Name the sites by this attribute
    #[arg(long, value_name = "NAME")]
    name_field: Option<String>,
    /// Draw the result to FILE.svg or FILE.png
    #[arg(long, value_name = "FILE")]
    draw: Option<PathBuf>,
    /// The title of the picture
    #[arg(long, value_name = "TEXT", requires = "pictures")]
    title: Option<String>,
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
    #[command(flatten)]
    reading: ReadArgs,
}

#[derive(clap::Args)]
pub struct LineArgs {
    /// Turn each route into few straight segments
    #[arg(long, help_heading = None)]
    straighten: bool,
}

impl LineArgs {
    pub fn rules(&self) -> RuleSpec {
        RuleSpec { straighten: self.straighten.then_some(true), ..RuleSpec::default() }
    }
}

pub fn percent(text: &str) -> Result<f64, &'static str> {
    text.trim_end_matches('%').parse().map_err(|_| "use a number, such as 5")
}

/// Checks a place as it is typed, before any raster is read.
pub fn place(text: &str) -> Result<String, Error> {
    PlaceInput::parse(text).map(|_| text.into())
}

impl MapArgs {
    /// The files that the command may read. No output may replace one of them.
    pub fn inputs<'a>(&'a self, places: &[&'a [String]]) -> Vec<&'a Path> {
        let own = [&self.raster, &self.classes, &self.elevation, &self.slope_table]
            .into_iter()
            .filter_map(|file| file.as_deref());
        let named =
            places.iter().flat_map(|places| places.iter().map(String::as_str)).chain(self.overlays.files());
        own.chain(named.map(Path::new)).map(|name| split_layer(name).0).collect()
    }

    fn picture(&self, path: &Path, inputs: &[&Path]) -> Result<PictureFile> {
        PictureFile::create(path, self.title.as_deref(), inputs)
    }

    /// Prepares the file of `--profile`.
    pub fn profile(&self, path: &Path, inputs: &[&Path]) -> Result<PictureFile> {
        Map::check_profile(self.elevation.is_some())?;
        self.picture(path, inputs)
    }

    /// Prepares the file of `--draw`, and checks that it and the other `outputs` are all different files.
    pub fn drawing<'a>(
        &self,
        inputs: &[&Path],
        outputs: impl IntoIterator<Item = &'a OutputFile>,
    ) -> Result<Option<PictureFile>> {
        let drawing = self.draw.as_deref().map(|path| self.picture(path, inputs)).transpose()?;
        let mut all: Vec<&OutputFile> = outputs.into_iter().collect();
        all.extend(drawing.as_ref().map(|drawing| &drawing.file));
        for (index, file) in all.iter().enumerate() {
            if all[..index].iter().any(|earlier| earlier.collides_with(file)) {
                bail!("{} is named for two outputs; give each its own file", file.name().display());
            }
        }
        Ok(drawing)
    }

    /// `rules` are those of one command alone.
    pub fn open(&self, rules: RuleSpec) -> Result<Map> {
        let settings = Settings {
            rules: RuleSpec {
                moves: self.moves.clone(),
                cut_corners: self.no_corner_cutting.then_some(false),
                turn_cost: self.turn_cost,
                max_turn: self.max_turn,
                clearance: self.clearance,
                ..rules
            },
            walls: self.reading.walls(None),
            classes: self.classes.as_deref().map(Classes::read).transpose()?,
            overlays: self.overlays.overlays()?,
            walk: self.slope_table.as_deref().map(read_slope_table).transpose()?.or(self.walk.clone()),
            max_grade: self.max_grade,
            climb: self.climb,
            crs: self.crs.clone(),
            lonlat: self.lonlat,
            snap: self.snap,
            skip_invalid: self.skip_invalid,
            name_field: self.name_field.clone(),
        };
        settings.check(self.raster.is_some(), self.elevation.is_some())?;
        let read = |reading: &ReadArgs, file: &Path| {
            let raster =
                reading.open_on(self.threads(), file, |opened| opened.read_all()).or_else(|error| {
                    match read_foreign_raster(file, &reading.options(self.threads())) {
                        Some(foreign) => {
                            foreign.map_err(|error| anyhow!(error.in_file(file).spell(input::flag)))
                        }
                        None => Err(error),
                    }
                })?;
            input::tell_all(&format!("warning: {}", input::name(file)), &raster.about.warnings);
            input::tell_all(&format!("note: {}", input::name(file)), &raster.about.notes);
            anyhow::Ok(raster)
        };
        let costs = self.raster.as_deref().map(|file| read(&self.reading, file)).transpose()?;
        // --band belongs to RASTER. It is the DEM's only where that is the one raster.
        let elevation = self.elevation.as_deref().map(|file| {
            if costs.is_none() {
                return read(&self.reading, file);
            }
            let mut reading = self.reading.clone();
            reading.band = None;
            read(&reading, file).map_err(|error| {
                anyhow!(format!("{error:#}").replace(&input::flag(Hint::Band), BAND_COMMAND))
            })
        });
        let elevation = elevation.transpose()?;
        printing_diagnostics(|diagnostics| {
            let _progress = Progress::busy("preparing the map");
            Map::new(costs, elevation, settings, diagnostics)
        })
    }

    pub fn threads(&self) -> usize {
        self.threads.map_or(0, usize::from)
    }

    pub fn job<'a>(&self, progress: &'a (dyn Fn(f64) + Sync)) -> JobOptions<'a> {
        JobOptions { threads: self.threads(), cancel: None, progress }
    }

    /// Runs a job under a progress bar.
    pub fn search<T>(&self, job: impl FnOnce(JobOptions) -> Result<T, Error>) -> Result<T> {
        let bar = Progress::share("searching");
        Ok(job(self.job(&|share| bar.set(share)))?)
    }
}

pub fn sites(map: &Map, role: &str, places: &[String]) -> Result<Vec<Site>> {
    let places = places.iter().map(|text| PlaceInput::parse(text)).collect::<Result<_, _>>()?;
    printing_diagnostics(|diagnostics| map.sites(role, places, None, diagnostics))
}

pub fn ends(map: &Map, places: &[String]) -> Result<Vec<Site>> {
    let places = places.iter().map(|text| PlaceInput::parse(text)).collect::<Result<_, _>>()?;
    printing_diagnostics(|diagnostics| map.ends(places, None, diagnostics))
}

pub fn fit(file: Option<VectorFile>, map: &Map) -> Result<Option<VectorFile>> {
    printing_diagnostics(|diagnostics| file.map(|file| file.fit(map, diagnostics)).transpose())
}
