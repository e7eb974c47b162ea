//! The cost of each class of land.

use std::path::Path;

use bestpath_io::Error;
use bestpath_io::read::read_text_file;

use crate::table::Table;

/// Enough for a million classes.
pub(crate) const MOST_BYTES: u64 = 32 << 20;
const VALUE: &[&str] = &["value", "class", "code", "id"];
const LOWEST: &[&str] = &["from", "min", "low"];
const HIGHEST: &[&str] = &["to", "max", "high"];
pub(crate) const COST: &[&str] = &["cost", "friction", "resistance"];
const NAME: &[&str] = &["name", "label", "description", "cover"];

/// The values from `low` to `high`, both included. Where two classes meet, the value belongs to the one that begins there.
#[derive(Clone, Debug, PartialEq)]
pub struct Class {
    pub low: f64,
    pub high: f64,
    /// It is infinite for a wall.
    pub cost: f64,
    /// It may be empty.
    pub name: String,
}

/// The classes in the order of their values.
#[derive(Clone, Debug)]
pub struct Classes(pub(crate) Vec<Class>);

impl Class {
    pub(crate) fn values(&self) -> String {
        if self.low == self.high { self.low.to_string() } else { format!("{} to {}", self.low, self.high) }
    }
}

/// The cost that a word for a wall stands for.
pub(crate) fn wall(text: &str) -> Option<f64> {
    ["wall", "inf", "infinity"].contains(&&*text.to_lowercase()).then_some(f64::INFINITY)
}

impl Classes {
    pub fn new(mut classes: Vec<Class>) -> Result<Self, Error> {
        for class @ Class { low, high, cost, .. } in &classes {
            if !(low < high || low == high && low.is_finite()) {
                return Err(Error::invalid(format!(
                    "the class {} has no value; put the lower end first",
                    class.values()
                )));
            } else if cost.is_nan() || *cost < 0.0 {
                return Err(Error::invalid(format!(
                    "the class {} has the cost {cost}; use 0 or more, or wall",
                    class.values()
                )));
            }
        }
        classes.sort_by(|a, b| a.low.total_cmp(&b.low));
        classes.dedup_by(|a, b| (a.low, a.high, a.cost) == (b.low, b.high, b.cost));
        match classes.windows(2).find(|pair| pair[1].low < pair[0].high || pair[1].low == pair[0].low) {
            Some([one, other]) if one.values() == other.values() => Err(Error::invalid(format!(
                "the class {} has two costs, {} and {}; keep one",
                one.values(),
                one.cost,
                other.cost
            ))),
            Some([one, other]) => Err(Error::invalid(format!(
                "the classes {} and {} overlap; give each value one cost",
                one.values(),
                other.values()
            ))),
            _ => Ok(Self(classes)),
        }
    }

    pub fn read(file: &Path) -> Result<Self, Error> {
        read_text_file(file, MOST_BYTES)
            .and_then(|text| Self::parse(&text))
            .map_err(|error| error.in_file(file))
    }

    pub fn parse(text: &str) -> Result<Self, Error> {
        let ranges = Table::with_columns(text, [LOWEST, HIGHEST, COST])?;
        let (table, columns) = match (ranges, Table::with_columns(text, [VALUE, COST])?) {
            (Some(found), _) if found.0.has_header => found,
            (_, Some((table, [value, cost]))) => (table, [value, value, cost]),
            (found, None) => found.ok_or_else(|| {
                Error::invalid("a table of classes needs the columns value and cost, or from, to and cost")
            })?,
        };
        let word =
            |text: &str| text.strip_prefix('-').map_or(wall(text), |rest| wall(rest).map(|size| -size));
        let (numbers, name) = (table.numbers(columns, word)?, table.column(NAME));
        let class = |([low, high, cost], row): ([f64; 3], &crate::table::Row)| Class {
            low,
            high,
            cost,
            name: name.map_or("", |name| row.get(name)).into(),
        };
        Self::new(numbers.into_iter().zip(&table.rows).map(class).collect())
    }
}
