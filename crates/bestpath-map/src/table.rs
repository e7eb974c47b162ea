//! A small CSV file with named columns, as spreadsheets save it.

use bestpath_io::{Error, quote};

/// The header must be among this many first rows.
const MOST_ROWS_TO_HEADER: usize = 20;
const DELIMITERS: &[u8] = b",;\t|";

pub struct Table {
    header: Vec<String>,
    /// False if the first row was data.
    pub has_header: bool,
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

/// Fails if a field opens a quote and does not close it, since the CSV reader would put the later rows in that
/// field without a word.
fn check_quotes(text: &str, delimiter: u8) -> Result<(), Error> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    let is_boundary = |byte: Option<&u8>| byte.is_none_or(|byte| [delimiter, b'\n', b'\r'].contains(byte));
    let next_quote = |from: usize| Some(from + text[from..].find('"')?);
    while let Some(open) = next_quote(at) {
        at = open + 1;
        if !is_boundary(bytes[..open].last()) {
            continue;
        }
        let mut close = next_quote(at);
        while let Some(doubled) = close.filter(|&close| bytes.get(close + 1) == Some(&b'"')) {
            close = next_quote(doubled + 2);
        }
        // A quote on a later line that does not end a field was meant to open another one.
        let closes = |&close: &usize| {
            !text[open..close].contains(['\n', '\r'])
                || is_boundary(bytes[close + 1..].iter().find(|&&byte| byte != b' '))
        };
        let Some(close) = close.filter(closes) else {
            let line = 1 + text[..open].matches('\n').count() as u64;
            return Err(Error::at(line, "a quote opens here and is not closed; close it, or remove it"));
        };
        at = close + 1;
    }
    Ok(())
}

/// The rows that are not blank.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    // The reader cannot fail, since the text is valid UTF-8 and rows may have any length.
    builder.from_reader(text.as_bytes()).into_records().flatten().filter_map(|record| {
        let mut fields: Vec<String> = record.iter().map(str::to_owned).collect();
        fields.truncate(fields.iter().rposition(|field| !field.is_empty())? + 1);
        Some(Row { line: record.position()?.line(), fields })
    })
}

impl Table {
    /// The table below the first line that `is_header` accepts.
    pub fn find(text: &str, is_header: impl Fn(&Self) -> bool) -> Result<Option<Self>, Error> {
        let found = DELIMITERS.iter().find_map(|&delimiter| {
            let mut rows = rows(text, delimiter);
            let as_header =
                |row: Row| Self { header: row.fields, has_header: true, rows: Vec::new(), delimiter };
            let table = rows.by_ref().take(MOST_ROWS_TO_HEADER).map(as_header).find(&is_header)?;
            Some(Self { rows: rows.collect(), ..table })
        });
        // Where no header is found, a quote may have swallowed it.
        let delimiters = found.as_ref().map_or(DELIMITERS, |table| std::slice::from_ref(&table.delimiter));
        delimiters.iter().try_for_each(|&delimiter| check_quotes(text, delimiter))?;
        Ok(found)
    }

    /// The table whose header has one of the names of each column, with the indexes of those columns. A table that has just so
    /// many columns needs no header.
    pub fn with_columns<const N: usize>(
        text: &str,
        names: [&[&str]; N],
    ) -> Result<Option<(Self, [usize; N])>, Error> {
        let is_named = |table: &Self| names.iter().all(|names| table.column(names).is_some());
        if let Some(table) = Self::find(text, is_named)? {
            let columns = names.map(|names| table.column(names).unwrap_or_default());
            return Ok(Some((table, columns)));
        }
        let is_first_row = |table: &Self| table.header.len() == N && table.header[0].parse::<f64>().is_ok();
        let Some(table) = Self::find(text, is_first_row)? else { return Ok(None) };
        let mut rows: Vec<_> = rows(text, table.delimiter).collect();
        // A row above it that has several fields and begins with a number is no title, so it is read or refused.
        let is_data = |row: &Row| {
            row.fields.len() > 1
                && row
                    .get(0)
                    .trim_start_matches(['-', '+', '\u{2212}', '.'])
                    .starts_with(|c: char| c.is_ascii_digit())
        };
        let above = rows.len() - table.rows.len() - 1;
        rows.drain(..rows[..above].iter().position(is_data).unwrap_or(above));
        Ok(Some((Self { rows, has_header: false, ..table }, std::array::from_fn(|index| index))))
    }

    pub fn header(&self) -> &[String] {
        &self.header
    }

    /// The column that has the earliest of these names.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.header.iter().position(|own| own.eq_ignore_ascii_case(name)))
    }

    /// The numbers in some columns, row by row. `word` gives the number that a word stands for.
    pub fn numbers<const N: usize>(
        &self,
        columns: [usize; N],
        word: fn(&str) -> Option<f64>,
    ) -> Result<Vec<[f64; N]>, Error> {
        self.numbers_by_row(columns, word).collect()
    }

    /// As [`numbers`](Self::numbers), with an error for each row that has one.
    pub fn numbers_by_row<const N: usize>(
        &self,
        columns: [usize; N],
        word: fn(&str) -> Option<f64>,
    ) -> impl Iterator<Item = Result<[f64; N], Error>> {
        let texts = || self.rows.iter().flat_map(|row| columns.map(|column| row.get(column)));
        let (commas, points) =
            (texts().any(|text| text.contains(',')), texts().any(|text| text.contains('.')));
        // A comma is the decimal mark if semicolons separate the fields, or if it cannot be grouping thousands.
        let is_fraction = |text: &str| {
            text.split_once(',')
                .is_some_and(|(whole, rest)| rest.len() != 3 || whole.len() > 4 || whole == "0")
        };
        let decimal_comma = commas && !points && (self.delimiter == b';' || texts().any(is_fraction));
        let read = move |row: &Row| {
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
        self.rows.iter().map(read)
    }
}
