//! A small CSV file with named columns, as spreadsheets save it.

use std::fs::File;
use std::path::Path;

use bestpath_io::read::read_text;
use bestpath_io::{Error, quote};

/// How far down a header is looked for.
const MOST_TITLES: usize = 20;

pub struct Table {
    /// In lower case.
    header: Vec<String>,
    pub rows: Vec<Row>,
    delimiter: u8,
}

pub struct Row {
    pub line: u64,
    fields: Vec<String>,
}

impl Row {
    pub fn get(&self, column: usize) -> &str {
        self.fields.get(column).map_or("", String::as_str)
    }
}

pub fn text_of(file: &Path) -> Result<String, Error> {
    read_text(File::open(file)?)
}

/// The rows that are not blank.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    // Text that is split at ASCII bytes, in rows of any length, gives the reader no cause to fail.
    builder.from_reader(text.as_bytes()).into_records().flatten().filter_map(|record| {
        let mut fields: Vec<String> = record.iter().map(str::to_owned).collect();
        fields.truncate(fields.iter().rposition(|field| !field.is_empty())? + 1);
        Some(Row { line: record.position()?.line(), fields })
    })
}

impl Table {
    /// The table below the first line that `is_header` accepts.
    pub fn find(text: &str, is_header: impl Fn(&Self) -> bool) -> Option<Self> {
        b",;\t|".iter().find_map(|&delimiter| {
            let mut rows = rows(text, delimiter);
            let as_header = |row: Row| {
                let header = row.fields.iter().map(|name| name.to_lowercase()).collect();
                Self { header, rows: Vec::new(), delimiter }
            };
            let table = rows.by_ref().take(MOST_TITLES).map(as_header).find(&is_header)?;
            Some(Self { rows: rows.collect(), ..table })
        })
    }

    /// Puts a header that is a row of data back among the rows.
    pub fn without_header(text: &str, table: Self) -> Self {
        let mut rows: Vec<_> = rows(text, table.delimiter).collect();
        rows.drain(..rows.len() - table.rows.len() - 1);
        Self { rows, ..table }
    }

    pub fn header(&self) -> &[String] {
        &self.header
    }

    /// The column that has the earliest of these names.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.header.iter().position(|own| own == name))
    }

    /// The numbers in some columns, row by row. `word` gives the number that a word stands for.
    pub fn numbers<const N: usize>(
        &self,
        columns: [usize; N],
        word: fn(&str) -> Option<f64>,
    ) -> Result<Vec<[f64; N]>, Error> {
        let texts = || self.rows.iter().flat_map(|row| columns.map(|column| row.get(column)));
        let (commas, points) =
            (texts().any(|text| text.contains(',')), texts().any(|text| text.contains('.')));
        // Where a semicolon parts the fields, or a comma cannot be grouping thousands, it is the decimal mark.
        let is_fraction = |text: &str| {
            text.split_once(',')
                .is_some_and(|(whole, rest)| rest.len() != 3 || whole.len() > 4 || whole == "0")
        };
        let decimal_comma = commas && !points && (self.delimiter == b';' || texts().any(is_fraction));
        let read = |row: &Row| {
            if row.fields.len() > self.header.len() {
                let (count, wanted) = (row.fields.len(), self.header.len());
                return Err(Error::at(
                    row.line,
                    format!(
                        "this row has {count} fields, but the first has {wanted}; put quotes round a field that holds the separator"
                    ),
                ));
            }
            let mut numbers = [0.0; N];
            for (number, text) in numbers.iter_mut().zip(columns.map(|column| row.get(column))) {
                let plain = text.replace('\u{2212}', "-").replace(',', if decimal_comma { "." } else { "," });
                *number = word(text)
                    .or(plain.parse().ok().filter(|number: &f64| number.is_finite()))
                    .ok_or_else(|| {
                        let fault = match text {
                            "" => "a number is missing".into(),
                            _ => format!("{} is not a plain number; write it like 1234.5", quote(text)),
                        };
                        Error::at(row.line, fault)
                    })?;
            }
            Ok(numbers)
        };
        self.rows.iter().map(read).collect()
    }
}
