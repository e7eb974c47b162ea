//! Number triangles: row i has i + 1 values, and the rest of the square is walls.

use super::cells::{Block, GridBuilder};
use super::fields::Separator;
use super::lines::LineReader;
use super::nested::ListReader;
use super::no_numbers;
use super::row::{RowParser, RowText};
use super::sample::{self, Line};
use super::table::wrong_row_count;
use crate::read::{About, Cause, Choice, Format, Raster, ReadOptions};
use crate::{Error, with_values};

pub struct Triangle {
    /// The number of lines above the first row.
    heading: u64,
    /// The line number of the line that gives the number of rows, and the number that it gives.
    count: Option<(u64, u64)>,
    separator: Separator,
    parser: RowParser,
}

impl Triangle {
    /// Detects a triangle from the lines of a sample, unless the user has named the format.
    pub fn find(
        lines: &[Line],
        separator: Separator,
        exponent: i32,
        options: &ReadOptions,
    ) -> Result<Option<Self>, Error> {
        let is_forced = options.format == Some(Format::Triangle);
        let rows = &lines[lines.iter().take_while(|line| !line.is_plain_row()).count()..];
        let count = match rows {
            [count, top, ..] if count.filled == 1 && top.filled == 1 && options.header != Choice::No => {
                count.sizes().map(|(rows, _)| (count.number, rows))
            }
            _ => None,
        };
        let rows = &rows[usize::from(count.is_some())..];
        let rows_grow_by_one = rows
            .iter()
            .zip(1..=3)
            .all(|(row, length)| (row.count, row.filled) == (length, length) && row.is_plain_row());
        let is_detected = match rows {
            [] | [_] => false,
            // `1` above two numbers is a size and one row. `0` above `0 5` is one cell as pandas prints it.
            [top, row] if count.is_none() => {
                rows_grow_by_one && !matches!((top.first.text, row.first.text), ("1", _) | ("0", "0"))
            }
            _ => rows_grow_by_one,
        };
        if !(is_forced || is_detected && options.format.is_none() && separator != Separator::PerCharacter) {
            return Ok(None);
        }
        let top = rows.first().ok_or_else(no_numbers)?;
        if options.header == Choice::Yes && top.number == lines[0].number {
            return Err(top.error("this is the top of a triangle, not a header"));
        }
        let parser = RowParser::new(sample::number_format(rows, 0, options)?, exponent);
        Ok(Some(Self { heading: top.number - 1, count, separator, parser }))
    }

    pub fn read(self, mut lines: LineReader, options: &ReadOptions) -> Result<Raster, Error> {
        let mut about = About::new(Format::Triangle);
        about.notes.extend(lines.skip_heading(self.heading)?);
        let mut builder = Builder::new(self.parser, options);
        while let Some((text, line)) = lines.next()? {
            builder.add_row(RowText { text, line, separator: self.separator })?;
        }
        match self.count {
            Some((line, rows)) if rows != builder.rows as u64 => {
                Err(wrong_row_count(line, rows, builder.rows as u64))
            }
            _ => builder.finish(about, options),
        }
    }
}

/// Reads a triangle that is written as a list of lists, such as `[[4], [2, 6]]`.
pub fn read_nested(
    mut lines: LineReader,
    mut list: ListReader,
    parser: RowParser,
    about: About,
    options: &ReadOptions,
) -> Result<Raster, Error> {
    let mut builder = Builder::new(parser, options);
    while let Some(row) = list.next(&mut lines)? {
        if !builder.add_row(row)? {
            return Err(Error::at(row.line, "this row is empty"));
        }
    }
    builder.finish(about, options)
}

/// Collects the rows of a triangle end to end.
struct Builder {
    parser: RowParser,
    row: Block,
    cells: GridBuilder,
    rows: usize,
}

impl Builder {
    fn new(parser: RowParser, options: &ReadOptions) -> Self {
        Self { parser, row: Block::default(), cells: GridBuilder::new(options), rows: 0 }
    }

    /// Returns `false` if the text has no values, and so is not a row.
    fn add_row(&mut self, row: RowText) -> Result<bool, Error> {
        self.row.truncate(0);
        let (has, needs) = (self.parser.append(row, &mut self.row)?.filled, self.rows + 1);
        if has == needs {
            self.row.truncate(has);
            self.cells.append(&self.row)?;
            self.rows += 1;
        } else if has > 0 {
            let problem = format!("row {needs} of a triangle needs {needs} values, but has {has}");
            return Err(Error::at(row.line, problem));
        }
        Ok(has > 0)
    }

    fn finish(self, mut about: About, options: &ReadOptions) -> Result<Raster, Error> {
        let side = self.rows;
        if side == 0 {
            return Err(no_numbers());
        }
        self.parser.finish(&mut about)?;
        about.note(
            Cause::Triangle
                .saying("read a triangle, whose rows begin at the left; the cells to their right are walls"),
        );
        let (mut values, mask) = self.cells.finish(1, 1)?;
        with_values!(&mut values, values => pad_to_square(values, side, Default::default(), options))?;
        let mut mask = mask.unwrap_or_default();
        pad_to_square(&mut mask, side, true, options)?;
        Ok(Raster { mask: Some(mask), ..Raster::new(values, (side, side), about) })
    }
}

/// Moves the rows, which lie end to end, to their places in a square.
fn pad_to_square<T: Copy + Default>(
    cells: &mut Vec<T>,
    side: usize,
    filler: T,
    options: &ReadOptions,
) -> Result<(), Error> {
    options.grow(cells, side.saturating_mul(side))?;
    for row in (0..side).rev() {
        let start = row * (row + 1) / 2;
        cells.copy_within(start..=start + row, row * side);
        cells[row * side..][row + 1..side].fill(filler);
    }
    Ok(())
}
