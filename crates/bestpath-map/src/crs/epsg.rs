//! The EPSG definitions, which the build packs.

use std::io::{BufRead, BufReader};

use flate2::bufread::DeflateDecoder;

pub struct Entry {
    pub proj: String,
    pub wkt: String,
}

fn lines() -> impl Iterator<Item = String> {
    let packed = &include_bytes!(concat!(env!("OUT_DIR"), "/epsg"))[..];
    BufReader::with_capacity(1 << 16, DeflateDecoder::new(packed)).lines().map_while(Result::ok)
}

pub fn find(code: u32) -> Option<Entry> {
    let start = format!("{code}|");
    let line = lines().find(|line| line.starts_with(&start))?;
    let (proj, wkt) = line[start.len()..].split_once('|')?;
    Some(Entry { proj: proj.into(), wkt: wkt.into() })
}

/// The PROJ string of the longitudes and latitudes on the datum that a WKT names. ESRI's form has
/// neither codes nor shifts, and spells `North_American_Datum_1927` as `D_North_American_1927`.
pub fn on_datum_of(wkt: &str) -> Option<String> {
    let datum = |wkt: &str| {
        let name = wkt.split_once("DATUM[\"")?.1.split('"').next()?;
        let name = name.strip_prefix("D_").unwrap_or(name).to_ascii_lowercase().replace("datum", "");
        Some(name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '+', ""))
    };
    let wanted = Some(datum(wkt)?);
    let line = lines().find(|line| line.contains("|GEOGCS[") && datum(line) == wanted)?;
    Some(line.split('|').nth(1)?.into())
}
