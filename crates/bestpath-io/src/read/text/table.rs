//! Reads the rows of a table, and makes the checks that need all of them.

use super::cells::Block;
use super::fields::{Fields, Separator, normalise};
use super::labels::is_total;
use super::layout::Layout;
use super::lines::LineReader;
use super::no_numbers;
use super::number::Value;
use super::row::{FieldCount, RowParser, RowText};
use crate::Error;
use crate::read::{About, Cause, Choice, Format, Hint, Message, ReadOptions};

pub struct Table {
    pub layout: Layout,
    /// The number of columns up to the last that has a name or has had a value. The columns after it are
    /// skipped if they stay empty.
    pub used_columns: usize,
    rows: u64,
    /// The length and the line number of the shortest row. That row may lack only columns that are skipped.
    shortest: (usize, u64),
    /// The number of rows of only separators, such as `,,`, since the last row with content. They become
    /// walls if another row follows.
    empty_rows: u64,
    /// Whether a row has followed the empty rows, which are now being appended as walls.
    is_emitting_walls: bool,
    blank_lines: u64,
    first_column_empty: bool,
    has_total_row: bool,
    /// The length of the rows, while they are all equally long strings of digits. It is 0 before the first
    /// row.
    digit_row_length: Option<usize>,
}

impl Table {
    /// Skips the lines above the first row.
    pub fn new(lines: &mut LineReader, mut layout: Layout, options: &ReadOptions) -> Result<Self, Error> {
        lines.skip_heading(layout.first_line - 1)?;
        if layout.separator == Separator::PerCharacter && options.format.is_none() {
            layout.notes.push(Cause::Digits.saying("read each character as a cell"));
        }
        let unlabelled = layout.label_columns == 0;
        let one_column = unlabelled && layout.width == 1 && layout.separator == Separator::Whitespace;
        Ok(Self {
            used_columns: layout.named_columns,
            rows: 0,
            shortest: (layout.width, 0),
            empty_rows: 0,
            is_emitting_walls: false,
            blank_lines: 0,
            has_total_row: false,
            first_column_empty: unlabelled && matches!(layout.separator, Separator::Delimiter(_)),
            digit_row_length: (one_column && options.format.is_none()).then_some(0),
            layout,
        })
    }

    /// Appends at most one row. Returns `false` at the end of the input.
    #[inline]
    pub fn step(
        &mut self,
        lines: &mut LineReader,
        parser: &mut RowParser,
        block: &mut Block,
    ) -> Result<bool, Error> {
        let (before, Layout { width, separator, label_columns, .. }) = (block.len(), &self.layout);
        if self.is_emitting_walls {
            (0..*width).try_for_each(|_| block.push(Value::Wall))?;
            (self.empty_rows, self.rows) = (self.empty_rows - 1, self.rows + 1);
            self.is_emitting_walls = self.empty_rows > 0;
            return Ok(true);
        }
        // Only a label can have a line break in it.
        let record = if *label_columns > 0 { lines.next_record()? } else { lines.next()? };
        let Some((line, number)) = record else { return Ok(false) };
        let whole_line = RowText { text: line, line: number, separator: *separator };
        let (row, has_label) = if *label_columns > 0 {
            let text = normalise(line);
            let mut fields = Fields::new(&text, *separator);
            let mut has_label = false;
            for label in fields.by_ref().take(*label_columns) {
                self.has_total_row |= is_total(label.text);
                has_label |= !label.text.is_empty();
            }
            let cells = fields
                .rest()
                .map(|rest| parser.append(RowText { text: rest.as_bytes(), ..whole_line }, block));
            (cells.transpose()?.unwrap_or_default(), has_label)
        } else {
            (parser.append(whole_line, block)?, false)
        };

        if row.filled == 0 && !has_label {
            block.truncate(before);
            // A line of tabs looks blank, but is a row of empty cells if it has enough of them.
            let is_row_of_tabs = *separator == Separator::Delimiter(b'\t') && row.count >= (*width).max(2);
            let is_blank = normalise(line).trim().is_empty() && !is_row_of_tabs;
            *if is_blank { &mut self.blank_lines } else { &mut self.empty_rows } += 1;
        } else if self.empty_rows > 0 {
            // The empty rows above this one are walls, and must go into the block before it.
            block.truncate(before);
            lines.put_back();
            self.is_emitting_walls = true;
        } else {
            if self.first_column_empty {
                self.first_column_empty =
                    Fields::new(&normalise(line), *separator).next().is_some_and(|f| f.text.is_empty());
            }
            self.track_digit_rows(line, number);
            self.fit_to_width(row, number, before, block)?;
        }
        Ok(true)
    }

    /// Pads or cuts the row that begins at `start` in the block, if only trailing separators make its width
    /// wrong.
    #[inline]
    fn fit_to_width(
        &mut self,
        row: FieldCount,
        line: u64,
        start: usize,
        block: &mut Block,
    ) -> Result<(), Error> {
        let (width, used) = (self.layout.width, self.used_columns);
        if row.count != width {
            let is_too_short = row.count < width && (row.count < used.max(1) || row.filled < row.count);
            if row.filled > width || is_too_short {
                return Err(ragged_row(line, row.count, if row.count < used { used } else { width }));
            }
            self.shortest = self.shortest.min((row.count, line));
            block.truncate(start + width);
            (row.count..width).try_for_each(|_| block.push(Value::Wall))?;
        }
        (self.used_columns, self.rows) = (used.max(row.filled), self.rows + 1);
        Ok(())
    }

    #[inline]
    fn track_digit_rows(&mut self, line: &[u8], number: u64) {
        if let Some(length) = self.digit_row_length {
            let text = normalise(line);
            let text = text.trim();
            let continues = text.len() > 1
                && (length == 0 || text.len() == length)
                && text.bytes().all(|b| b.is_ascii_digit());
            // A line that may give the size need not be as long as the rows.
            let may_be_size = self.layout.size.is_some_and(|size| size.line == number) && text.len() == 1;
            self.digit_row_length = if may_be_size { Some(0) } else { continues.then_some(text.len()) };
        }
    }

    /// Makes the checks that had to wait for the end, and returns the number of columns.
    pub fn finish(&mut self, about: &mut About) -> Result<usize, Error> {
        let size = self.layout.size;
        let may_be_size = size.is_some_and(|size| size.is_ambiguous && size.rows == self.rows - 1);
        // A first line of one digit that is not a size is a short row, which a map cannot have.
        let has_short_row = size.is_some_and(|size| size.is_ambiguous && size.rows < 10) && !may_be_size;
        if self.digit_row_length.is_some_and(|length| length > 0) && self.rows > 1 && !has_short_row {
            let readings = "this may be a map with one digit for each cell, or one column of numbers";
            let formats = [Format::Digits, Format::Text].map(|format| Hint::Format(Some(format)));
            return Err(Error::invalid(Message::ambiguous(readings, formats)));
        } else if let Some(size) = size.filter(|_| may_be_size) {
            let choices = [Choice::Yes, Choice::No].map(Hint::Header);
            let message = Message::ambiguous("this may be the grid's size or its first row", choices);
            return Err(Error::at(size.line, message));
        } else if let Some(size) = size.filter(|size| !size.is_ambiguous && size.rows != self.rows) {
            return Err(wrong_row_count(size.line, size.rows, self.rows));
        }
        if self.shortest.0 < self.used_columns {
            return Err(ragged_row(self.shortest.1, self.shortest.0, self.used_columns));
        } else if self.used_columns == 0 || self.rows == 0 {
            return Err(no_numbers());
        }

        about.notes.append(&mut self.layout.notes);
        let skipped = [
            ((self.layout.width - self.used_columns) as u64, "empty column", " at the right"),
            (self.empty_rows, "row", " of bare separators at the end"),
            (self.blank_lines, "blank line", ""),
        ];
        for (count, what, place) in skipped.into_iter().filter(|&(count, ..)| count > 0) {
            let note = format!("skipped {count} {what}{}{place}", if count == 1 { "" } else { "s" });
            about.note(Cause::SkippedBlanks.saying(note));
        }
        if self.first_column_empty {
            let warning = Cause::EmptyFirstColumn.saying("the first column is empty, so it is all walls; ");
            about.warn(warning + Hint::Labels(Choice::Yes) + " skips it");
        }
        if self.has_total_row {
            about.warn(Cause::Totals.saying("a row is labelled as a total, but is read as part of the grid"));
        }
        about.warnings.append(&mut self.layout.warnings);
        if self.layout.separator == Separator::PerCharacter {
            about.format = Format::Digits;
        }
        Ok(self.used_columns)
    }
}

pub fn ragged_row(line: u64, has: usize, needs: usize) -> Error {
    let values = if has == 1 { "value" } else { "values" };
    let message = format!("this row has {has} {values}, but the other rows have {needs}");
    Error::at(line, Cause::RaggedRow { has, needs }.saying(message))
}

pub fn wrong_row_count(line: u64, asked: u64, rows: u64) -> Error {
    Error::at(line, format!("as a size, this line asks for {asked} rows, but there are {rows} below it"))
}
