//! Excel workbooks. A sheet is written out as text with tabs, and read by the rules for tables.

use std::io::{Cursor, Write};
use std::ops::Range;

use bestpath::Number;
use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use super::{DecimalMark, Format, Hint, Message, Raster, ReadOptions, text};
use crate::Error;
use crate::error::quote;

type Book<'a> = Xlsx<Cursor<&'a [u8]>>;

pub fn read(bytes: &[u8], options: &ReadOptions) -> Result<Raster, Error> {
    let mut book = open(bytes, options)?;
    let (name, note) = pick_sheet(&book, options)?;
    let sheet = Sheet::read(&mut book, &name, options)?;
    drop(book);
    let mut raster = text::read_tabbed(&sheet.table(options)?, options)?;
    let margin = (sheet.cols.start > 0)
        .then(|| format!("skipped the empty columns left of {}", column(sheet.cols.start)).into());
    raster.about.notes.splice(..0, note.into_iter().chain(margin));
    raster.about.format = Format::Xlsx;
    Ok(raster)
}

fn open<'a>(bytes: &'a [u8], options: &ReadOptions) -> Result<Book<'a>, Error> {
    options.afford(8 * bytes.len() as u128)?;
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if archive.index_for_name("xl/workbook.xml").is_none() {
        return Err(Error::invalid(
            "this is a spreadsheet (.ods, .xlsb) or zip archive, which is not supported; \
             save it as .xlsx or CSV, or unpack it",
        ));
    }
    // Sheets are read as streams, but the strings and styles are unpacked and kept.
    let mut kept = 0;
    for index in 0..archive.len() {
        let part = archive.by_index_raw(index).map_err(damaged)?;
        kept += if part.name_raw().starts_with(b"xl/worksheets/") { 0 } else { u128::from(part.size()) };
    }
    options.afford(8 * kept + (1 << 18))?;
    Xlsx::new(Cursor::new(bytes)).map_err(damaged)
}

/// The sheet that is asked for, or else the first that Excel shows, with a note if there are others.
fn pick_sheet(book: &Book, options: &ReadOptions) -> Result<(String, Option<Message>), Error> {
    let sheets = || book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let names = || sheets().take(20).map(|sheet| quote(&sheet.name)).collect::<Vec<_>>().join(", ");
    let Some(asked) = &options.sheet else {
        let first = sheets().find(|sheet| sheet.visible == SheetVisible::Visible).or(sheets().next());
        let name = &first.ok_or_else(|| Error::invalid("this workbook has no sheet of cells"))?.name;
        let note = Message::from(format!("read the sheet {} of {}; ", quote(name), names()))
            + Hint::Sheet
            + " reads another";
        return Ok((name.clone(), sheets().nth(1).map(|_| note)));
    };
    // Excel ignores case in these names.
    match sheets().find(|sheet| sheet.name.to_lowercase() == asked.to_lowercase()) {
        Some(sheet) => Ok((sheet.name.clone(), None)),
        None => {
            Err(Error::invalid(format!("there is no sheet {}; this workbook has {}", quote(asked), names())))
        }
    }
}

/// The rows that have cells, each from its first cell to its last.
struct Sheet {
    text: Vec<u8>,
    /// Each row's index, the columns that it spans, and where its text begins.
    rows: Vec<(usize, Range<usize>, usize)>,
    cols: Range<usize>,
}

impl Sheet {
    fn read(book: &mut Book, name: &str, options: &ReadOptions) -> Result<Self, Error> {
        let (mut text, mut rows) = (Vec::new(), Vec::<(usize, Range<usize>, usize)>::new());
        let mut cells = book.worksheet_cells_reader(name).map_err(damaged)?;
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
            let (row, col) = (cell.pos.0 as usize, cell.pos.1 as usize);
            let Some(shown) = show(&cell.value, options) else {
                if cell.formula.is_some() {
                    return Err(Error::invalid(format!(
                        "the formula in {}{} has no stored result; open the workbook in a spreadsheet program and save it",
                        column(col),
                        row + 1
                    )));
                }
                continue;
            };
            if rows.last().is_none_or(|last| last.0 < row) {
                options.reserve(&mut rows, 1)?;
                rows.push((row, col..col, text.len()));
            }
            let last = rows.last_mut().filter(|last| last.0 == row && last.1.end <= col);
            let (_, span, _) = last.ok_or_else(|| damaged("its cells are out of order"))?;
            let tabs = if span.start == col { 0 } else { col + 1 - span.end };
            options.reserve(&mut text, tabs + shown.len())?;
            text.extend(std::iter::repeat_n(b'\t', tabs).chain(shown.bytes()));
            span.end = col + 1;
        }
        let cols = rows.iter().map(|row| row.1.clone()).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
        let empty = || {
            Error::invalid(
                Message::from(format!("the sheet {} is empty; choose another with ", quote(name)))
                    + Hint::Sheet,
            )
        };
        Ok(Self { text, rows, cols: cols.ok_or_else(empty)? })
    }

    /// The rectangle that holds all the cells. A line's number is that of its row.
    fn table(&self, options: &ReadOptions) -> Result<Vec<u8>, Error> {
        let (top, height) = (self.rows[0].0, self.rows[self.rows.len() - 1].0 + 1);
        let size = (height - top).saturating_mul(self.cols.len() + 2).saturating_add(top + self.text.len());
        let mut table = Vec::new();
        options.reserve(&mut table, size)?;
        let tabs = |table: &mut Vec<u8>, count| table.extend(std::iter::repeat_n(b'\t', count));
        table.resize(top, b'\n');
        let mut next = top;
        for (i, (row, span, start)) in self.rows.iter().enumerate() {
            for _ in next..*row {
                // The quotes keep an empty row of one column from being a blank line.
                table.write_all(b"\"\"")?;
                tabs(&mut table, self.cols.len() - 1);
                table.push(b'\n');
            }
            tabs(&mut table, span.start - self.cols.start);
            table.write_all(&self.text[*start..self.rows.get(i + 1).map_or(self.text.len(), |row| row.2)])?;
            tabs(&mut table, self.cols.end - span.end);
            table.push(b'\n');
            next = row + 1;
        }
        Ok(table)
    }
}

/// A cell as a field. A number has all its digits, whatever its format shows.
fn show(value: &DataRef, options: &ReadOptions) -> Option<String> {
    let plain = |text: &str| text.replace(['\t', '\n', '\r', '"'], " ");
    Some(match value {
        DataRef::Empty => return None,
        DataRef::Int(n) => n.to_string(),
        DataRef::Float(x) if options.decimal == Some(DecimalMark::Comma) => {
            Number::Float(*x).to_string().replace('.', ",")
        }
        DataRef::Float(x) => Number::Float(*x).to_string(),
        DataRef::String(text) => plain(text),
        DataRef::SharedString(text) => plain(text),
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        DataRef::DateTime(time) => format!("date or time {}", time.as_f64()),
        DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => format!("date or time {}", plain(text)),
        DataRef::Error(error) => error.to_string(),
    })
}

/// A column's letters.
fn column(index: usize) -> String {
    let before = if index < 26 { String::new() } else { column(index / 26 - 1) };
    format!("{before}{}", char::from(b'A' + (index % 26) as u8))
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format!("this .xlsx workbook or zip archive is damaged or truncated: {cause}"))
}
