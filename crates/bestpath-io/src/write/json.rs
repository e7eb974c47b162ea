//! JSON output. It is written as it goes, because a path can have millions of cells.

use std::fmt::{self, Display};

use bestpath::Number;
use serde_json::Value;

/// A number, exact if it is an integer, or `null`.
pub fn number(number: impl Into<Option<Number>>) -> String {
    match number.into() {
        Some(Number::Int(n)) => n.to_string(),
        Some(Number::Float(x)) => Value::from(x).to_string(),
        None => "null".into(),
    }
}

pub fn string(text: impl Display) -> String {
    Value::from(text.to_string()).to_string()
}

pub fn strings(texts: &[String]) -> String {
    Value::from(texts).to_string()
}

pub fn pair<T: Display>((first, second): (T, T)) -> String {
    format!("[{first}, {second}]")
}

/// Keys, and values that are JSON already.
pub struct Object<'a>(pub &'a [(&'a str, &'a dyn Display)]);

impl Display for Object<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (i, (key, value)) in self.0.iter().enumerate() {
            write!(f, "{}\"{key}\": {value}", if i == 0 { "{" } else { ", " })?;
        }
        f.write_str("}")
    }
}

/// A path's cells, or `null`.
pub struct Cells<'a>(pub Option<&'a bestpath::Path>);

impl Display for Cells<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(path) = self.0 else { return f.write_str("null") };
        for (i, (row, col)) in path.cells().enumerate() {
            write!(f, "{}[{row}, {col}]", if i == 0 { "[" } else { ", " })?;
        }
        f.write_str("]")
    }
}

/// The x and y of some points.
pub struct Points<'a>(pub &'a [(f64, f64)]);

impl Display for Points<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("[")?;
        for (i, &(x, y)) in self.0.iter().enumerate() {
            write!(f, "{}[{}, {}]", if i == 0 { "" } else { ", " }, Value::from(x), Value::from(y))?;
        }
        f.write_str("]")
    }
}
