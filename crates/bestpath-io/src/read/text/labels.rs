//! Finds the columns of a table that are not costs: row labels, and indexes that pandas saved.

use super::fields::Separator;
use super::heading::Heading;
use super::sample::Line;
use crate::Error;
use crate::error::quote;
use crate::read::Choice::{self, No, Yes};
use crate::read::{Cause, Hint, Message};

/// Whether the first column holds labels. `previous` is the line before the first row.
pub fn has_row_labels(
    previous: Option<&Line>,
    header: Option<&Line>,
    rows: &[&Line],
    has_word_labels: bool,
) -> Result<bool, Error> {
    let first = rows[0];
    let ambiguous = || {
        let readings = "the first column may be row labels or values";
        Err(first.error(Message::ambiguous(readings, [Yes, No].map(Hint::Labels))))
    };
    // pandas prints the name of an index on a line of its own, padded to the table's width.
    let is_index_name =
        |line: &Line| line.filled == 1 && line.text.ends_with(' ') && line.is_aligned_with(first);
    if !has_word_labels && first.count > 1 && previous.is_some_and(is_index_name) {
        return ambiguous();
    }
    let Some(header) = header else {
        // Without a header, only words in every one of several rows rule out a mistyped number.
        let is_certain =
            rows.len() > 1 && first_column(rows).all(|label| label.contains(char::is_alphabetic));
        let Some(row) =
            rows.iter().find(|row| row.is_labelled_row()).filter(|_| has_word_labels && !is_certain)
        else {
            return Ok(has_word_labels);
        };
        // Skipping the first column helps only if there are no words in the other columns.
        return Err(match rows.iter().all(|row| row.words <= usize::from(!row.starts_with_value())) {
            true => {
                row.parse_error(Message::from("; if the first column holds labels, use ") + Hint::Labels(Yes))
            }
            false => row.parse_error(""),
        });
    };
    let (corner, first_index) = (header.first.text.to_lowercase(), counts_from(first_column(rows)));
    let (is_numbered, is_spaced) =
        (matches!(first_index, Some(0 | 1)), header.separator == Separator::Whitespace);
    let is_ambiguous = if has_word_labels || corner.is_empty() {
        return Ok(true);
    } else if header.count + 1 == first.count && header.filled != first.filled {
        // R and pandas print no name above the index. A title can have as many words as such a header,
        // but it is not quoted or indented.
        let is_generated =
            !is_spaced || header.first.quoted || header.text.starts_with(' ') || corner == "v1";
        if (first.first.quoted && header.first.quoted) || (is_numbered && is_generated) {
            return Ok(true);
        }
        !is_spaced || (is_numbered && rows.len() > 1) || (is_generated && header.is_aligned_with(first))
    } else {
        let has_index_name = ["#", "id", "idx", "index", "row", "no", "no."].contains(&corner.as_str());
        let counts_up = first_index.is_some() && rows.len() > if is_numbered { 2 } else { 3 };
        let is_title = is_spaced && header.count != first.count;
        !is_title && (has_index_name || counts_up || is_pivot_header(header))
    };
    if is_ambiguous { ambiguous() } else { Ok(false) }
}

/// A header that has one or more `Unnamed: 0` columns.
///
/// pandas writes its index as a first column without a name. Reading that file back names the column
/// `Unnamed: 0`, and saving it again puts a new index before it. A third round gives `Unnamed: 0.1`.
pub struct SavedIndex {
    pub heading: Heading,
    pub label_columns: usize,
    /// How many columns have a name, including the label columns.
    pub named_columns: usize,
}

impl SavedIndex {
    pub fn find(lines: &[Line], labels: Choice) -> Result<Option<Self>, Error> {
        let locate = || {
            let mut above_rows = lines.iter().take_while(|line| !line.is_plain_row());
            let header = above_rows.position(|line| !line.is_comment() && mentions_index(line.text))?;
            let first_row = (header + 1..lines.len()).find(|&i| lines[i].filled > 0)?;
            let names = column_names(&lines[header], &lines[first_row]);
            Some((header, first_row, names.iter().rposition(|name| mentions_index(name))?, names))
        };
        let Some((header, first_row, last, names)) = locate() else { return Ok(None) };
        // The first column may be a newer index with a name, if the user says that it holds labels.
        let before = &names[usize::from(labels == Yes).min(last)..last];
        if labels != No && !before.iter().all(|name| name.is_empty() || mentions_index(name)) {
            let problem =
                format!("column {}, {}, is an index that pandas saved", last + 1, quote(&names[last]));
            let advice = "; drop that column, or to read every column as values, use ";
            return Err(lines[header].error(Message::from(problem) + advice + Hint::Labels(No)));
        }
        Ok(Some(Self {
            heading: Heading { first_row, header: Some(header), size: None, has_word_labels: false },
            label_columns: if labels == No { 0 } else { last + 1 },
            named_columns: names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1),
        }))
    }
}

pub fn mentions_index(text: &str) -> bool {
    text.to_ascii_lowercase().contains("unnamed: 0")
}

/// The name of each column of `row`. The first is empty if the header leaves it out.
fn column_names(header: &Line, row: &Line) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for field in header.fields() {
        match names.last_mut() {
            Some(last)
                if last.eq_ignore_ascii_case("Unnamed:") && header.separator == Separator::Whitespace =>
            {
                *last = format!("Unnamed: {}", field.text);
            }
            _ => names.push(field.text.into()),
        }
    }
    if names.len() + 1 == row.count && row.filled == row.count && !header.first.text.is_empty() {
        names.insert(0, String::new());
    }
    names
}

/// Warns of what the header suggests is not a cost, but is read as one.
pub fn warnings(header: &Line, rows: &[&Line], label_columns: usize, has_word_labels: bool) -> Vec<Message> {
    let (names, mut warnings) = (column_names(header, rows[0]), Vec::new());
    if header.fields().nth(header.filled - 1).is_some_and(|name| is_total(name.text)) {
        warnings
            .push(Cause::Totals.saying("a column is labelled as a total, but is read as part of the grid"));
    }
    // Prose or a program may end with a word and a number, as in `return 0`.
    let is_word_and_number =
        matches!(rows, [row] if row.count == 2 && row.separator == Separator::Whitespace);
    if has_word_labels && is_word_and_number && !header.is_aligned_with(rows[0]) {
        warnings.push("the only value is a number after the last word, so this may not be a grid".into());
    }
    let has =
        |wanted: &[&str]| names.iter().any(|name| wanted.iter().any(|word| word.eq_ignore_ascii_case(name)));
    if names.len() == label_columns + 3 && has(&["x"]) && has(&["y"]) && rows.len() > 3
        || has(&["lon", "lng", "long", "longitude"]) && has(&["lat", "latitude"])
        || has(&["row"]) && has(&["col", "column"])
    {
        warnings.push(
            "the column labels are those of a list of points, but its lines are read as the rows of a grid"
                .into(),
        );
    } else if let Some([name, later @ ..]) = names.get(label_columns..).filter(|_| label_columns > 0) {
        let is_unnamed = |name: &String| name.is_empty() || name.starts_with("Unnamed: ");
        let values = rows.iter().filter_map(|row| row.fields().nth(label_columns)).map(|field| field.text);
        // The first two names come from pandas's `reset_index`, and the others from R.
        let is_numbering = ["index", "level_0", "X", "X.1", "...1"].contains(&name.as_str())
            && rows.len() > 1
            && matches!(counts_from(values), Some(0 | 1));
        if is_numbering || is_unnamed(name) && !later.iter().all(is_unnamed) {
            let column = label_columns + 1;
            warnings.push(
                format!("column {column} looks like another index, but is read as part of the grid").into(),
            );
        }
    }
    warnings
}

/// Whether a header is one word and then numbers, as that of a pivot table is.
pub fn is_pivot_header(header: &Line) -> bool {
    header.is_labelled_row() && header.values > 1
}

/// Whether a label is one that spreadsheets give to a row or column of sums.
pub fn is_total(label: &str) -> bool {
    let label = label.trim_end_matches(':');
    ["total", "totals", "grand total", "sum", "합계"].iter().any(|word| word.eq_ignore_ascii_case(label))
}

pub fn first_column<'a>(rows: &[&Line<'a>]) -> impl Iterator<Item = &'a str> {
    rows.iter().map(|row| row.first.text)
}

/// The first number, if the texts are integers that count up by one.
pub fn counts_from<'a>(mut texts: impl Iterator<Item = &'a str>) -> Option<u64> {
    let first: u32 = texts.next()?.parse().ok()?;
    texts.zip(u64::from(first) + 1..).all(|(text, next)| text.parse() == Ok(next)).then_some(first.into())
}
