//! A table of the cost of a metre by its grade, and totals that are given as times.

use std::path::Path;
use std::str::FromStr;

use bestpath::Walk;
use bestpath_io::read::read_text_file;
use bestpath_io::{Error, quote};

use crate::Map;
use crate::classes::{COST, MOST_BYTES, wall};
use crate::table::Table;

/// Reads a CSV of `grade,cost`, with the grades in percent.
pub fn read_slope_table(file: &Path) -> Result<Walk, Error> {
    let read = || {
        let text = read_text_file(file, MOST_BYTES)?;
        let found = Table::with_columns(&text, [&["grade", "slope", "percent"], COST])?;
        let (table, columns @ [_, cost]) =
            found.ok_or_else(|| Error::invalid("a slope table needs the columns grade and cost"))?;
        if let Some(row) = table.rows.iter().find(|row| row.get(cost).ends_with('%')) {
            return Err(Error::at(row.line, "a cost is a plain number, so write 150% as 1.5"));
        }
        let percent =
            |text: &str| wall(text).or(text.strip_suffix('%').and_then(|number| number.trim().parse().ok()));
        slope_table(table.numbers(columns, percent)?)
    };
    read().map_err(|error| error.in_file(file))
}

/// Each row has a grade in percent and its cost, in any order.
pub fn slope_table(mut rows: Vec<[f64; 2]>) -> Result<Walk, Error> {
    rows.sort_by(|a, b| a[0].total_cmp(&b[0]));
    rows.dedup();
    if let Some([[grade, one], [_, other]]) = rows.windows(2).find(|pair| pair[0][0] == pair[1][0]) {
        return Err(Error::invalid(format!("the grade {grade} has two costs, {one} and {other}; keep one")));
    } else if rows.first().is_some_and(|&[lowest, _]| lowest >= 0.0) {
        return Err(Error::invalid(
            "the table has no grade below 0, which would bar every step downhill; add rows with negative grades",
        ));
    }
    let walk = Walk::Table(rows.into_iter().map(|[percent, cost]| [percent / 100.0, cost]).collect());
    walk.check()?;
    Ok(walk)
}

/// A total as a user gives it: a number, or a time such as `90s`, `30min`, `2h` or `1h30min`.
#[derive(Clone, Debug)]
pub struct Amount {
    value: f64,
    is_time: bool,
    pub(crate) text: String,
}

impl FromStr for Amount {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        if let Ok(value) = text.parse() {
            return Ok(Self { value, is_time: false, text: text.into() });
        }
        let (mut rest, mut value) = (text, 0.0);
        for (unit, seconds) in [("h", 3600.0), ("min", 60.0), ("s", 1.0)] {
            if let Some((Ok(number @ 0.0..), later)) =
                rest.split_once(unit).map(|(number, later)| (number.trim().parse::<f64>(), later))
            {
                (rest, value) = (later, value + number * seconds);
            }
        }
        if !rest.is_empty() || text.is_empty() {
            return Err(Error::invalid(format!(
                "{} is not a total; use a number, or a time such as 90s, 30min or 1.5h",
                quote(text)
            )));
        }
        Ok(Self { value, is_time: true, text: text.into() })
    }
}

impl Map {
    /// An amount in the units of this map's totals.
    pub fn total_of(&self, Amount { value, is_time, text }: &Amount) -> Result<f64, Error> {
        if *is_time && !self.has_seconds() {
            return Err(Error::invalid(format!(
                "{text} is a time, but this map's totals are not known to be seconds; give a plain number"
            )));
        }
        Ok(*value)
    }
}
