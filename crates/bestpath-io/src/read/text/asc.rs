//! The header of an ESRI ASCII grid.

use std::collections::HashMap;

use bestpath::Number;

use super::fields::normalise;
use super::lines::Lines;
use crate::Error;
use crate::error::quote;
use crate::read::{About, Georeference};

const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];

/// The key that a line begins with, and the rest of the line.
fn entry(line: &[u8]) -> Option<(&'static str, String)> {
    let text = normalise(&line[..line.len().min(200)]);
    let (word, rest) = text.trim().split_once([' ', '\t'])?;
    Some((KEYS.iter().find(|key| key.eq_ignore_ascii_case(word))?, rest.trim().to_owned()))
}

pub fn begins(head: &[u8]) -> bool {
    let lines = head.split(|byte| matches!(byte, b'\n' | b'\r')).filter(|line| !line.trim_ascii().is_empty());
    let keys: Vec<_> = lines.take(KEYS.len()).filter_map(entry).map(|(key, _)| key).collect();
    keys.contains(&"ncols") && keys.contains(&"nrows")
}

/// Reads as far as the values, and returns the number of rows and columns.
pub fn read_header(lines: &mut Lines, about: &mut About) -> Result<(usize, usize), Error> {
    let mut header = HashMap::new();
    while let Some((text, line)) = lines.next()? {
        if let Some((key, value)) = entry(text) {
            let fault = |_| Error::at(line, format!("{key} is {}, which is not a number", quote(&value)));
            header.insert(key, value.replace(',', ".").parse::<Number>().map_err(fault)?);
        } else if !normalise(text).trim().is_empty() {
            lines.put_back();
            break;
        }
    }
    let side = |key: &str| {
        let side = header.get(key).and_then(|side| side.as_i64()).filter(|side| (1..1 << 31).contains(side));
        let wrong =
            || Error::invalid(format!("an ESRI ASCII grid must begin with {key}, from 1 to 2147483647"));
        side.map(|side| side as usize).ok_or_else(wrong)
    };
    let get = |key: &str| header.get(key).map(|value| value.to_f64());
    about.no_data = header.get("nodata_value").copied();
    about.georeference =
        get("cellsize").map(|size| (size, size)).or(get("dx").zip(get("dy"))).map(|cell_size| {
            let x = get("xllcorner").or(get("xllcenter").map(|x| x - cell_size.0 / 2.0));
            let y = get("yllcorner").or(get("yllcenter").map(|y| y - cell_size.1 / 2.0));
            Georeference { corner: x.zip(y), cell_size }
        });
    Ok((side("nrows")?, side("ncols")?))
}

/// Makes walls of a no-data value at the end of the `f32` range, which programs write with one number
/// of digits in the header and another in the cells.
pub fn match_rounded_no_data(values: &mut [f64], no_data: f64) {
    let is_extreme = |value: f64| (value / f64::from(f32::MAX).copysign(no_data) - 1.0).abs() < 1e-3;
    if is_extreme(no_data) {
        values.iter_mut().filter(|value| is_extreme(**value)).for_each(|value| *value = f64::NAN);
    }
}
