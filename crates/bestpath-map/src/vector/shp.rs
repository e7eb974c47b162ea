//! A Shapefile, with the files beside it.

use std::fmt::Display;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use bestpath_io::Error;
use bestpath_io::read::{System, read_text_file};
use geo_types::Geometry;
use serde_json::{Value, json};
use shapefile::Shape;
use shapefile::dbase::encoding::DynEncoding;
use shapefile::dbase::{self, FieldIndex, FieldValue};

use super::{Attributes, DeclaredCrs, Feature, VectorLayer};
use crate::crs::Crs;

/// The offset of a .dbf file's code page byte, and its value for Windows-1252, which the library does not know.
const WINDOWS_1252: (usize, u8) = (29, 0x57);

fn damaged(cause: impl Display) -> Error {
    Error::invalid(format!("the Shapefile is damaged: {cause}"))
}

fn sidecar(file: &Path, extension: &str) -> Option<PathBuf> {
    [extension.into(), extension.to_uppercase()]
        .map(|end| file.with_extension(end))
        .into_iter()
        .find(|file| file.is_file())
}

/// The text of a .prj or a .cpg file.
fn short_text(file: &Path) -> Result<String, Error> {
    read_text_file(file, 1 << 20).map_err(|error| error.in_file(file))
}

pub fn read(file: &Path) -> Result<VectorLayer, Error> {
    let open = |file: &Path| File::open(file).map(BufReader::new);
    let reader = match sidecar(file, "shx") {
        Some(index) => shapefile::ShapeReader::with_shx(open(file)?, open(&index)?),
        None => shapefile::ShapeReader::new(open(file)?),
    };
    let shapes = reader.and_then(shapefile::ShapeReader::read).map_err(damaged)?;
    let rows = sidecar(file, "dbf")
        .map_or(Ok(vec![Some(Attributes::new()); shapes.len()]), |table| attributes(&table))?;
    if rows.len() != shapes.len() {
        return Err(damaged(format_args!(
            "it has {} shapes, but its .dbf has {} rows",
            shapes.len(),
            rows.len()
        )));
    }
    let feature = |(shape, attributes)| {
        let geometry = (!matches!(shape, Shape::NullShape)).then(|| Geometry::try_from(shape));
        Ok(Feature::new(attributes, geometry.transpose().map_err(damaged)?))
    };
    let kept = shapes.into_iter().zip(rows).filter_map(|(shape, row)| Some((shape, row?)));
    let declared = match sidecar(file, "prj") {
        Some(file) => DeclaredCrs::System(Box::new(Crs::of(System::from_text(&short_text(&file)?)))),
        None => DeclaredCrs::Nothing,
    };
    Ok(VectorLayer { features: kept.map(feature).collect::<Result<_, Error>>()?, declared })
}

/// Each row's attributes, or `None` if the row is marked as deleted.
fn attributes(table: &Path) -> Result<Vec<Option<Attributes>>, Error> {
    let bytes = std::fs::read(table)?;
    let declared = sidecar(table, "cpg").map(|file| short_text(&file)).transpose()?;
    let label = declared.or((bytes.get(WINDOWS_1252.0) == Some(&WINDOWS_1252.1)).then(|| "1252".into()));
    let source = std::io::Cursor::new(bytes);
    let mut table = match label.and_then(|label| DynEncoding::from_name(label.trim())) {
        Some(encoding) => dbase::File::open_with_encoding(source, encoding),
        None => dbase::File::open(source),
    }
    .map_err(damaged)?;
    let keys = Vec::from_iter(table.fields().iter().map(|field| field.name().to_owned()));
    let (mut rows, mut all) = (table.records(), Vec::new());
    while let Some(mut row) = rows.next() {
        let is_deleted = row.is_deleted().map_err(damaged)?;
        // The library fails on some valid fields, such as an empty date, which then count as empty.
        let attribute = |(index, key): (usize, &String)| {
            (key.clone(), row.read_field(FieldIndex(index)).map_or(Value::Null, value_of))
        };
        all.push((!is_deleted).then(|| keys.iter().enumerate().map(attribute).collect()));
    }
    Ok(all)
}

fn value_of(field: FieldValue) -> Value {
    match field {
        FieldValue::Character(text) => json!(text),
        FieldValue::Memo(text) => json!(text),
        FieldValue::Numeric(Some(number)) if number.fract() == 0.0 && number.abs() < 1e15 => {
            json!(number as i64)
        }
        FieldValue::Numeric(number) => json!(number),
        FieldValue::Float(number) => json!(number),
        FieldValue::Integer(number) => json!(number),
        FieldValue::Double(number) | FieldValue::Currency(number) => json!(number),
        FieldValue::Logical(flag) => json!(flag),
        FieldValue::Date(Some(date)) => {
            json!(format!("{:04}-{:02}-{:02}", date.year(), date.month(), date.day()))
        }
        FieldValue::Date(None) | FieldValue::DateTime(_) => Value::Null,
    }
}
