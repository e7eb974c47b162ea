//! Finds where a table's numbers are: below its titles and its header, and right of its row labels.
//!
//! A line that could be a row of the grid is never skipped on a guess. If the sample allows two
//! readings, the error names the option that chooses between them.

use super::fields::Separator;
use super::heading::{Heading, SizeLine};
use super::labels::{self, SavedIndex};
use super::no_numbers;
use super::number::NumberFormat;
use super::sample::{self, Line};
use crate::Error;
use crate::read::Choice::{Auto, No, Yes};
use crate::read::{Cause, Hint, Message, ReadOptions};

pub struct Layout {
    /// The line number of the first row.
    pub first_line: u64,
    pub separator: Separator,
    pub number_format: NumberFormat,
    /// How many columns at the left hold labels.
    pub label_columns: usize,
    /// The number of fields in a row after its labels.
    pub width: usize,
    /// How many of those fields have a name in the header.
    pub named_columns: usize,
    pub size: Option<SizeLine>,
    pub notes: Vec<Message>,
    pub warnings: Vec<Message>,
}

impl Layout {
    /// `lines` are those of a sample, split at `separator`.
    pub fn of(lines: &[Line], separator: Separator, options: &ReadOptions) -> Result<Self, Error> {
        let index = if options.header == No { None } else { SavedIndex::find(lines, options.labels)? };
        let heading =
            index.as_ref().map_or_else(|| Heading::find(lines, options), |index| Ok(index.heading))?;
        let (above, body) = lines.split_at(heading.first_row);
        let header = heading.header.map(|i| &lines[i]);
        let rows: Vec<_> = body.iter().filter(|line| line.filled > 0).collect();
        let first = *rows.first().ok_or_else(no_numbers)?;
        let size_line = heading.size.map(|size| size.line);
        if options.header != Yes {
            refuse_mistyped_rows(above, size_line, &rows)?;
        }

        let label_columns = match (&index, options.labels) {
            (Some(index), _) => index.label_columns,
            (None, Auto) => {
                let header = header.filter(|_| options.header != No);
                labels::has_row_labels(above.last(), header, &rows, heading.has_word_labels)?.into()
            }
            (None, choice) => (choice == Yes).into(),
        };
        if first.count <= label_columns {
            return Err(
                first.error(Message::from("there are no values after the label; use ") + Hint::Labels(No))
            );
        }
        let width = first.count - label_columns;
        let named_columns = match (&index, header) {
            (Some(index), _) => index.named_columns - label_columns,
            (_, Some(header)) if label_columns > 0 && header.count < first.count => header.filled,
            (_, Some(header)) if separator != Separator::Whitespace => {
                header.filled.saturating_sub(label_columns)
            }
            _ => 0,
        };

        let mut notes = describe_skipped(above, header, size_line);
        match label_columns {
            0 => {}
            1 => notes.push(Cause::SkippedLabels.saying("skipped the first column: labels")),
            count => {
                notes.push(format!("skipped the first {count} columns: indexes that pandas saved").into())
            }
        }
        let warnings =
            header.map(|header| labels::warnings(header, &rows, label_columns, heading.has_word_labels));
        Ok(Self {
            first_line: first.number,
            separator,
            number_format: sample::number_format(body, label_columns, options)?,
            label_columns,
            width,
            named_columns: named_columns.min(width),
            size: heading.size,
            notes,
            warnings: warnings.unwrap_or_default(),
        })
    }
}

/// Fails if a line above the first row is more likely a row with a mistake in it than a title.
fn refuse_mistyped_rows(above: &[Line], size_line: Option<u64>, rows: &[&Line]) -> Result<(), Error> {
    let first = rows[0];
    let candidates = || {
        above.iter().filter(|line| {
            line.words > 0 && size_line != Some(line.number) && !labels::mentions_index(line.text)
        })
    };
    // A full line is certainly a row if it has a number below the column labels, or a failed formula.
    let has_all_fields = |line: &Line| {
        line.count == first.count && matches!(line.separator, Separator::Delimiter(_)) && !line.is_comment()
    };
    let header = above.iter().find(|line| has_all_fields(line) && line.values == 0 && line.words > 1);
    let is_certain_row = |line: &&Line| {
        let is_below_header = header.is_some_and(|header| header.number < line.number);
        has_all_fields(line)
            && line.filled == first.filled
            && (is_below_header && line.values > 0 && !line.is_row()
                || line.fields().any(|field| sample::is_formula_error(field.text)))
    };
    if let Some(line) = candidates().find(is_certain_row) {
        return Err(line.parse_error(""));
    }
    let suspects: Vec<_> = candidates().filter(|line| looks_like_row(line, first)).collect();
    suspects.first().map_or(Ok(()), |line| {
        Err(line.parse_error(line.separator.advice() + header_advice(&suspects, rows)))
    })
}

/// Whether a line above the `first` row resembles a row, although it has words in it.
pub fn looks_like_row(line: &Line, first: &Line) -> bool {
    let same_width = line.filled == first.filled;
    let is_map_row = line.separator == Separator::PerCharacter && !line.text.trim().contains(' ');
    if same_width && (is_map_row || repeats_one_mark(line, first)) {
        return true;
    } else if line.is_comment() {
        // A row may begin with the wall `#`.
        let has_word = line.fields().any(|field| field.text.matches(char::is_alphabetic).count() > 1);
        return same_width
            && line.text.trim_start().starts_with('#')
            && line.values > line.words
            && !has_word;
    }
    let has_other_separator = [Separator::Whitespace, Separator::Delimiter(b','), Separator::Delimiter(b';')]
        .iter()
        .any(|&separator| Line::new(0, line.text, separator).is_plain_row());
    let starts_with_number = line.starts_with_value() && line.first.text != "#";
    let is_nearly_full = line.values >= 2 && line.values + 1 >= first.filled;
    line.filled > 0
        && (has_other_separator
            || (same_width && starts_with_number)
            || (line.values >= line.words && (same_width || starts_with_number || is_nearly_full)))
}

/// Whether every field is the same mark, such as `*`, which probably stands for missing data.
fn repeats_one_mark(line: &Line, first: &Line) -> bool {
    let mut marks =
        line.fields().take(line.filled).skip(usize::from(first.is_labelled_row())).map(|field| field.text);
    let Some(mark) = marks.next() else { return false };
    let is_underline = mark.len() > 2 && mark.chars().all(|letter| "-=_:".contains(letter));
    let names_only_column = marks.clone().next().is_none()
        && (mark.len() > 1 || mark == "%" || mark.contains(char::is_alphanumeric));
    !is_underline && !names_only_column && marks.all(|other| other == mark)
}

/// Offers to skip the lines that look like mistyped rows, if that would leave a plausible grid.
fn header_advice(suspects: &[&Line], rows: &[&Line]) -> Message {
    let first = rows[0];
    let is_one_cell = rows.len() == 1 && first.values == 1 && first.words > 0;
    let mistyped_rows =
        suspects.iter().filter(|line| line.filled == first.filled && line.starts_with_value());
    if is_one_cell || mistyped_rows.count() > 1 || !rows.iter().all(|row| row.is_row() || row.filled == 1) {
        return Message::default();
    }
    let condition = match suspects {
        [top, .., last] => {
            format!("; if lines {} to {} are all headers or titles, use ", top.number, last.number)
        }
        _ => "; if this line is a header or a title, use ".into(),
    };
    let advice = Message::from(condition) + Hint::Header(Yes);
    if suspects[0].filled == first.filled && labels::is_pivot_header(suspects[0]) && !first.is_labelled_row()
    {
        return advice + ", and if the first column holds labels, " + Hint::Labels(Yes);
    }
    advice
}

/// A note for each run of lines of one kind above the first row.
fn describe_skipped(above: &[Line], header: Option<&Line>, size_line: Option<u64>) -> Vec<Message> {
    let kind = |line: &Line| match header.filter(|header| header.number == line.number) {
        _ if size_line == Some(line.number) => "the grid's size",
        Some(header) if header.separator == Separator::Whitespace => "a title or column labels",
        Some(_) => "column labels",
        None if line.filled == 0 => "bare separators",
        None => "a title or comment",
    };
    let note = |run: &[Line]| match run {
        [first, .., last] => format!("skipped lines {} to {}: {}", first.number, last.number, kind(first)),
        _ => format!("skipped line {}: {}", run[0].number, kind(&run[0])),
    };
    let cause = |run: &[Line]| Cause::SkippedLines { first: run[0].number, last: run[run.len() - 1].number };
    above.chunk_by(|a, b| kind(a) == kind(b)).map(|run| cause(run).saying(note(run))).collect()
}
