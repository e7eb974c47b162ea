//! Grids in text: tables, nested lists, the ASCII rasters of ESRI and GRASS, mazes and triangles.
//!
//! [`open`] finds the kind of text. A format with a signature shows itself in the first 4 KB. Mazes,
//! triangles and tables have none, so they are told apart from a [`Sample`] of their first lines.
//! Tables, lists and ASCII rasters can then be streamed by a [`TextReader`]. The rest are read whole.

mod asc;
mod calls;
mod cells;
mod fields;
mod grass;
mod heading;
mod labels;
mod layout;
mod legend;
mod lines;
mod maze;
mod movingai;
mod nested;
mod not_a_grid;
mod number;
pub(super) mod quotes;
mod raster_header;
mod reader;
mod row;
mod sample;
mod table;
#[cfg(test)]
mod tests;
mod triangle;

use std::io::Read;

use layout::Layout;
pub use legend::Legend;
use lines::LineReader;
use nested::ListReader;
use number::NumberFormat;
pub(super) use number::is_value;
use raster_header::{Header, RasterBody};
use reader::RowSource;
pub use reader::TextReader;
use row::RowParser;
use sample::Sample;
pub(super) use sample::is_formula_error;
use table::Table;
use triangle::Triangle;

use super::sidecar::Sidecars;
use super::{About, Cause, Format, Opened, ReadOptions};
use crate::Error;

/// Finds the kind of text from its first lines, and starts to read it.
pub(super) fn open<'a>(input: Box<dyn Read + 'a>, sidecars: Sidecars) -> Result<Opened<'a>, Error> {
    let options = sidecars.options;
    let mut lines = LineReader::new(input, options);
    if lines.peek(3)? == "\u{feff}".as_bytes() {
        lines.skip(3);
    }
    let head = lines.peek(1 << 12)?;
    let list_start = nested::find_start(head);
    if options.format.is_none() && !options.implies_maze() {
        not_a_grid::check_head(head, list_start.is_some())?;
    }
    // The format that the user names overrules the one that is detected.
    let is = |format, detected: bool| options.format.map_or(detected, |asked| asked == format);
    let may_be_list = is(Format::Text, !options.implies_maze()) || is(Format::Triangle, false);
    if is(Format::Asc, asc::SYNTAX.matches(head)) {
        open_raster(lines, Format::Asc, sidecars)
    } else if is(Format::Grass, grass::SYNTAX.matches(head)) {
        open_raster(lines, Format::Grass, sidecars)
    } else if is(Format::MovingAi, movingai::SYNTAX.matches(head)) {
        options.check(Format::MovingAi)?;
        movingai::read(lines, options).map(Opened::whole)
    } else if let Some(start) = list_start.filter(|_| may_be_list) {
        let is_triangle = is(Format::Triangle, nested::row_lengths(head, start, options) == [1, 2]);
        open_list(lines, start, if is_triangle { Format::Triangle } else { Format::Text }, options)
    } else {
        open_rows(lines, options)
    }
}

fn open_raster<'a>(
    mut lines: LineReader<'a>,
    format: Format,
    sidecars: Sidecars,
) -> Result<Opened<'a>, Error> {
    let (options, is_grass) = (sidecars.options, format == Format::Grass);
    options.check(format)?;
    let mut about = About::new(format);
    let header = Header::read(if is_grass { &grass::SYNTAX } else { &asc::SYNTAX }, &mut lines, &mut about)?;
    let mut parser = RowParser::new(NumberFormat::given(options), 0);
    parser.null = if is_grass { grass::describe } else { asc::describe }(&header, &mut about)?;
    sidecars.amend(&mut about, 0, header.shape.0)?;
    let source = RowSource::Raster(RasterBody::new(header.shape));
    let reader = TextReader::new(lines, source, parser, about, options);
    match sidecars.mask_file() {
        Some(_) => super::add_no_data_and_mask(reader.read_all()?, sidecars),
        None => Ok(Opened::Text(Box::new(reader))),
    }
}

fn open_list<'a>(
    mut lines: LineReader<'a>,
    start: usize,
    format: Format,
    options: &ReadOptions,
) -> Result<Opened<'a>, Error> {
    options.check(format)?;
    options.refuse_table_options("a nested list")?;
    let (list, mut about) = (ListReader::new(&mut lines, start, options)?, About::new(format));
    if list.line > 1 {
        about.note(
            Cause::SkippedLines { first: 1, last: list.line.saturating_sub(1) }
                .saying(format!("skipped the text above line {}", list.line)),
        );
    }
    let parser = RowParser::new(NumberFormat::given(options), 0);
    if format == Format::Triangle {
        return triangle::read_nested(lines, list, parser, about, options).map(Opened::whole);
    }
    Ok(Opened::Text(Box::new(TextReader::new(lines, RowSource::List(list), parser, about, options))))
}

/// Opens a maze, a triangle or a table.
fn open_rows<'a>(mut lines: LineReader<'a>, options: &ReadOptions) -> Result<Opened<'a>, Error> {
    let sample = Sample::peek(&mut lines, options)?;
    if let Some(heading) = maze::find(&sample, options) {
        options.check(Format::Chars)?;
        return maze::read(lines, &heading, options).map(Opened::whole);
    } else if let Some(line) = sample.unclosed_quote {
        return Err(quotes::unclosed(line));
    } else if options.format.is_none() {
        not_a_grid::check_settings(&sample)?;
    }
    let separator = sample.separator(options);
    let first_lines = sample.split(separator);
    if let Some(triangle) = Triangle::find(&first_lines, separator, sample.exponent, options)? {
        options.check(Format::Triangle)?;
        return triangle.read(lines, options).map(Opened::whole);
    }
    options.check(Format::Text)?;
    let mut layout = Layout::of(&first_lines, separator, options)?;
    layout.notes.splice(..0, sample.declared_separator.map(|_| "skipped the sep= line".into()));
    let exponent = sample.exponent;
    Ok(Opened::Text(Box::new(table_reader(lines, layout, exponent, options)?)))
}

/// Reads a table that is known to have tabs between its fields.
#[cfg(feature = "xlsx")]
pub(super) fn read_tabbed(text: &[u8], options: &ReadOptions) -> Result<super::Raster, Error> {
    let (mut lines, tab) = (LineReader::new(Box::new(text), options), fields::Separator::Delimiter(b'\t'));
    let sample = Sample::peek(&mut lines, options)?;
    let (layout, exponent) = (Layout::of(&sample.split(tab), tab, options)?, sample.exponent);
    table_reader(lines, layout, exponent, options)?.read_all()
}

fn table_reader<'a>(
    mut lines: LineReader<'a>,
    layout: Layout,
    exponent: i32,
    options: &ReadOptions,
) -> Result<TextReader<'a>, Error> {
    let parser = RowParser::new(layout.number_format, exponent);
    let source = RowSource::Table(Table::new(&mut lines, layout, options)?);
    Ok(TextReader::new(lines, source, parser, About::new(Format::Text), options))
}

fn no_numbers() -> Error {
    Error::invalid(Cause::NoNumbers.saying("there are no numbers in it"))
}
