//! The files that GDAL and ArcGIS keep beside a raster: .aux.xml, .msk, a world file and .prj.

use std::fs::File;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{About, Format, Georeference, Raster, ReadOptions, System, no_data, read_text_file};
use crate::Error;

/// The metadata item that gives a value for each band. A pixel that has them all is missing.
pub const JOINT_NO_DATA: &str = "NODATA_VALUES";

/// The largest sidecars that are read. An .aux.xml file may hold a long table of attributes.
const MOST_XML_BYTES: u64 = 256 << 20;
const MOST_TEXT_BYTES: u64 = 1 << 20;

/// The sidecars of a file. Standard input has none.
#[derive(Clone, Copy)]
pub struct Sidecars<'a> {
    pub path: Option<&'a Path>,
    pub options: &'a ReadOptions,
}

#[derive(Deserialize)]
struct Auxiliary {
    #[serde(rename = "SRS")]
    system: Option<String>,
    #[serde(rename = "GeoTransform")]
    transform: Option<String>,
    #[serde(rename = "Metadata", default)]
    metadata: Vec<Metadata>,
    #[serde(rename = "PAMRasterBand", default)]
    bands: Vec<Band>,
}

#[derive(Deserialize)]
struct Metadata {
    #[serde(rename = "MDI", default)]
    items: Vec<Item>,
}

#[derive(Deserialize)]
struct Item {
    #[serde(rename = "@key", default)]
    key: String,
    #[serde(rename = "$text", default)]
    text: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Band {
    #[serde(rename = "@band")]
    number: usize,
    no_data_value: Option<String>,
    scale: Option<f64>,
    offset: Option<f64>,
    unit_type: Option<String>,
}

impl Sidecars<'_> {
    /// Adds what the sidecars say of the chosen band of a PNG, JPEG or Netpbm image of `rows` rows.
    pub fn amend_image(&self, about: &mut About, rows: usize) -> Result<(), Error> {
        if self.amend(about, self.options.band.map_or(0, |band| band - 1), rows)?.is_some() {
            about.warn("the NODATA_VALUES of the sidecar are not applied; convert the file to TIFF");
        }
        Ok(())
    }

    /// Adds what the sidecars say of a band, counted from 0, of a raster of `rows` rows. Returns their
    /// [`JOINT_NO_DATA`]. As in GDAL, .aux.xml overrides an image's tags, and the others only fill gaps.
    pub fn amend(&self, about: &mut About, band: usize, rows: usize) -> Result<Option<String>, Error> {
        let is_image = !matches!(about.format, Format::Asc | Format::Grass);
        let mut joint = None;
        if let Some(file) = self.with_suffix("aux.xml") {
            joint = self
                .auxiliary(&file, about, band, rows, is_image)
                .map_err(|error| sidecar_error(&file, error))?;
        }
        // A GeoTIFF names its own system, so a .prj beside it belongs to another file.
        let placed_by_tags = is_image && about.georeference.is_some();
        if let Some(file) = self.world_file().filter(|_| is_image && !placed_by_tags) {
            about.georeference = parse_world_file(
                &self.text(&file, MOST_TEXT_BYTES).map_err(|error| sidecar_error(&file, error))?,
                rows,
            );
            match about.georeference {
                Some(_) => note(about, "position", &file),
                None => {
                    about.warnings.push(format!("skipped {}, which is not a world file", name(&file)).into())
                }
            }
        }
        if let Some(file) = self.with_extension("prj").filter(|_| !placed_by_tags && about.system.is_none()) {
            let text = self.text(&file, MOST_TEXT_BYTES).map_err(|error| sidecar_error(&file, error))?;
            if about.georeference.is_some() && !text.trim().is_empty() {
                about.system = Some(System::from_text(&text));
                note(about, "coordinate system", &file);
            }
        }
        Ok(joint)
    }

    fn auxiliary(
        &self,
        file: &Path,
        about: &mut About,
        band: usize,
        rows: usize,
        overrides: bool,
    ) -> Result<Option<String>, Error> {
        let Some(auxiliary) = parse_xml::<Auxiliary>(&self.text(file, MOST_XML_BYTES)?, self.options)? else {
            return Ok(None);
        };
        if let Some(band) = auxiliary.bands.iter().find(|entry| entry.number == band + 1) {
            let no_data = band.no_data_value.as_deref().map(no_data::parse).transpose()?.flatten();
            if no_data.is_some() && (overrides || about.no_data.is_none()) {
                about.no_data = no_data;
                note(about, "no-data value", file);
            }
            about.scale = band.scale.unwrap_or(about.scale);
            about.offset = band.offset.unwrap_or(about.offset);
            if let Some(unit) = band.unit_type.as_deref().filter(|unit| !unit.trim().is_empty()) {
                about.unit = unit.trim().into();
            }
        }
        let transform = auxiliary.transform.as_deref().and_then(|text| six_numbers(text.split(',')));
        if let Some(place) =
            transform.and_then(|transform| Georeference::new(transform, rows)).filter(|_| overrides)
        {
            about.georeference = Some(place);
            note(about, "position", file);
        }
        if let Some(text) = auxiliary.system.filter(|text| !text.trim().is_empty()) {
            about.system = Some(System::from_text(&text));
            note(about, "coordinate system", file);
        }
        let mut items = auxiliary.metadata.into_iter().flat_map(|metadata| metadata.items);
        Ok(items.find(|item| item.key == JOINT_NO_DATA).map(|item| item.text))
    }

    /// The file that holds the raster's mask, if there is one.
    pub fn mask_file(&self) -> Option<PathBuf> {
        self.with_suffix("msk")
    }

    /// Adds the walls of the mask file.
    pub fn mask(&self, raster: &mut Raster) -> Result<(), Error> {
        let Some(file) = self.mask_file() else { return Ok(()) };
        #[cfg(feature = "tiff")]
        let added = File::open(&file)
            .map_err(Error::from)
            .and_then(|input| super::tiff::add_mask(input, raster, self.options));
        #[cfg(not(feature = "tiff"))]
        let added = Err(super::left_out(Format::Tiff));
        note(&mut raster.about, "mask", &file);
        added.map_err(|error| sidecar_error(&file, error))
    }

    /// `a.tfw`, `a.tifw` or `a.wld` for `a.tif`.
    fn world_file(&self) -> Option<PathBuf> {
        let extension = self.unzipped()?.extension()?.to_str()?.to_ascii_lowercase();
        let short = format!("{}{}w", extension.chars().next()?, extension.chars().next_back()?);
        [short, extension + "w", "wld".into()].iter().find_map(|extension| self.with_extension(extension))
    }

    fn unzipped(&self) -> Option<PathBuf> {
        let path = self.path?;
        Some(if path.extension().is_some_and(|last| last == "gz") {
            path.with_extension("")
        } else {
            path.into()
        })
    }

    fn with_extension(&self, extension: &str) -> Option<PathBuf> {
        let path = self.unzipped()?;
        in_either_case(extension, |extension| path.with_extension(extension))
    }

    fn with_suffix(&self, extension: &str) -> Option<PathBuf> {
        [self.path?.to_owned(), self.unzipped()?].into_iter().find_map(|path| {
            in_either_case(extension, |extension| {
                let mut name = path.clone().into_os_string();
                name.push(format!(".{extension}"));
                name.into()
            })
        })
    }

    fn text(&self, file: &Path, limit: u64) -> Result<String, Error> {
        let text = read_text_file(file, limit)?;
        self.options.afford(4 * text.len() as u128).map(|()| text)
    }
}

fn in_either_case(extension: &str, path: impl Fn(&str) -> PathBuf) -> Option<PathBuf> {
    [path(extension), path(&extension.to_ascii_uppercase())].into_iter().find(|path| path.is_file())
}

/// `None` for a text that is blank.
pub fn parse_xml<T: DeserializeOwned>(text: &str, options: &ReadOptions) -> Result<Option<T>, Error> {
    options.afford(32 * text.len() as u128)?;
    let parsed = (!text.trim().is_empty()).then(|| quick_xml::de::from_str(text));
    parsed.transpose().map_err(|error| Error::invalid(format!("the XML is damaged ({error})")))
}

/// A world file lists the steps right and down, and then the middle of the top-left cell.
fn parse_world_file(text: &str, rows: usize) -> Option<Georeference> {
    let [right_x, right_y, down_x, down_y, x, y] = six_numbers(text.replace(',', ".").split_whitespace())?;
    let (x, y) = (x - (right_x + down_x) / 2.0, y - (right_y + down_y) / 2.0);
    Georeference::new([x, right_x, down_x, y, right_y, down_y], rows)
}

fn six_numbers<'a>(texts: impl Iterator<Item = &'a str>) -> Option<[f64; 6]> {
    texts.take(6).map(|text| text.trim().parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn name(file: &Path) -> impl std::fmt::Display {
    file.file_name().unwrap_or_default().display()
}

fn note(about: &mut About, what: &str, file: &Path) {
    about.notes.push(format!("read the {what} from {}", name(file)).into());
}

/// A sidecar may hold walls, so one that cannot be read is an error and is never skipped.
fn sidecar_error(file: &Path, error: Error) -> Error {
    match error {
        Error::Grid(_) => error,
        _ => Error::invalid(format!(
            "{} beside it cannot be read: {error}; repair or remove that file",
            name(file)
        )),
    }
}
