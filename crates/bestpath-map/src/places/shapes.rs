//! A Shapefile, with the files beside it.

use std::fmt::Display;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use bestpath_io::Error;
use bestpath_io::read::System;
use geo_types::Geometry;
use shapefile::Shape;
use shapefile::dbase::encoding::DynEncoding;
use shapefile::dbase::{self, FieldValue};

use super::vector::{Feature, Stated, Vectors, name_among};
use crate::crs::Crs;
use crate::table::text_of;

/// Where a table says its code page, and the value for Windows' Western one, which the library lacks.
const WESTERN: (usize, u8) = (29, 0x57);

fn damaged(cause: impl Display) -> Error {
    Error::invalid(format!("the Shapefile is damaged: {cause}"))
}

fn beside(file: &Path, extension: &str) -> Option<PathBuf> {
    [extension.into(), extension.to_uppercase()]
        .map(|end| file.with_extension(end))
        .into_iter()
        .find(|file| file.is_file())
}

pub fn read(file: &Path) -> Result<Vectors, Error> {
    let open = |file: &Path| File::open(file).map(BufReader::new);
    let reader = match beside(file, "shx") {
        Some(index) => shapefile::ShapeReader::with_shx(open(file)?, open(&index)?),
        None => shapefile::ShapeReader::new(open(file)?),
    };
    let shapes = reader.and_then(shapefile::ShapeReader::read).map_err(damaged)?;
    let names = beside(file, "dbf").map_or(Ok(vec![Some(None); shapes.len()]), |table| names(&table))?;
    if names.len() != shapes.len() {
        return Err(damaged(format_args!(
            "it has {} shapes, but its .dbf has {} rows",
            shapes.len(),
            names.len()
        )));
    }
    let feature = |(shape, name)| {
        let geometry = (!matches!(shape, Shape::NullShape)).then(|| Geometry::try_from(shape));
        Ok(Feature::new(name, geometry.transpose().map_err(damaged)?))
    };
    let kept = shapes.into_iter().zip(names).filter_map(|(shape, name)| Some((shape, name?)));
    let stated = match beside(file, "prj") {
        Some(file) => Stated::System(Box::new(Crs::of(System::from_text(&text_of(&file)?)))),
        None => Stated::Nothing,
    };
    Ok(Vectors { features: kept.map(feature).collect::<Result<_, Error>>()?, stated })
}

/// For each row its name, if it has one; or `None` if the row is marked as deleted.
fn names(table: &Path) -> Result<Vec<Option<Option<String>>>, Error> {
    let bytes = std::fs::read(table)?;
    let stated = beside(table, "cpg").map(|file| text_of(&file)).transpose()?;
    let label = stated.or((bytes.get(WESTERN.0) == Some(&WESTERN.1)).then(|| "1252".into()));
    let source = std::io::Cursor::new(bytes);
    let mut table = match label.and_then(|label| DynEncoding::from_name(label.trim())) {
        Some(encoding) => dbase::File::open_with_encoding(source, encoding),
        None => dbase::File::open(source),
    }
    .map_err(damaged)?;
    let plain = |(key, value)| match value {
        FieldValue::Character(text) => Some((key, text?)),
        FieldValue::Numeric(number) => Some((key, number?.to_string())),
        FieldValue::Integer(number) => Some((key, number.to_string())),
        _ => None,
    };
    let (mut rows, mut names) = (table.records(), Vec::new());
    while let Some(mut row) = rows.next() {
        let record =
            (!row.is_deleted().map_err(damaged)?).then(|| row.read()).transpose().map_err(damaged)?;
        names.push(record.map(|record| name_among(record.into_iter().filter_map(plain))));
    }
    Ok(names)
}
