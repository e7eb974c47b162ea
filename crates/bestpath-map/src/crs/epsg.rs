//! The EPSG definitions, which the build packs.

use std::io::{BufRead, BufReader};

use flate2::bufread::DeflateDecoder;

pub struct Entry {
    pub proj: String,
    pub wkt: String,
}

/// The lines of one of the blocks that `build.rs` describes.
fn lines(block: usize) -> impl Iterator<Item = String> {
    let mut rest = &include_bytes!(concat!(env!("OUT_DIR"), "/epsg"))[..];
    let mut blocks = std::iter::from_fn(|| {
        let (length, after) = rest.split_first_chunk()?;
        let packed;
        (packed, rest) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        Some(packed)
    });
    BufReader::new(DeflateDecoder::new(blocks.nth(block).unwrap_or_default())).lines().map_while(Result::ok)
}

pub fn find(code: u32) -> Option<Entry> {
    let start = format!("{code}|");
    let line = lines(1 + (code >> 8) as usize).find(|line| line.starts_with(&start))?;
    let (proj, wkt) = line[start.len()..].split_once('|')?;
    Some(Entry { proj: proj.into(), wkt: wkt.into() })
}

/// The PROJ string of the longitudes and latitudes on the datum that a WKT names. ESRI's form has
/// neither codes nor shifts. It spells `North_American_Datum_1927` as `D_North_American_1927`, and
/// `GGRS87` as `GCS_GGRS_1987`.
pub fn on_datum_of(wkt: &str) -> Option<String> {
    let name = |wkt: &str, node: &str| {
        let name = wkt.split_once(node)?.1.split('"').next()?.to_ascii_lowercase();
        let name =
            name.trim_start_matches("d_").trim_start_matches("gcs_").replace("datum", "").replace("19", "");
        Some(name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '+', ""))
    };
    let [datum, system] = ["DATUM[\"", "GEOGCS[\""].map(|node| (node, name(wkt, node)));
    let is_named =
        |line: &str, (node, wanted): &(&str, Option<_>)| wanted.is_some() && name(line, node) == *wanted;
    let line =
        lines(0).find(|line| is_named(line, &datum) || (is_named(line, &system) && same_axis(line, wkt)))?;
    Some(line.split('|').nth(1)?.into())
}

/// A system's name is only a label, so it counts only with the ellipsoid.
fn same_axis(one: &str, other: &str) -> bool {
    let axis =
        |wkt: &str| wkt.split_once("SPHEROID[")?.1.split_once("\",")?.1.split(',').next()?.parse().ok();
    axis(one).zip(axis(other)).is_some_and(|(one, other): (f64, f64)| (one - other).abs() < 0.01)
}
