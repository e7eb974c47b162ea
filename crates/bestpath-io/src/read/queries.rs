//! Reads pairs of a start and an end: a Moving AI scenario file, or a table of `row,col,row,col`.

use bestpath::Cell;
use bestpath_base::memory;

use super::text::is_formula_error;
use crate::Error;
use crate::error::quote;

const SEPARATORS: [char; 3] = [',', ';', '\t'];

fn is_gap(c: char) -> bool {
    c.is_whitespace() || c == '"' || SEPARATORS.contains(&c)
}

/// Parses the queries for a grid of this `shape`, without checking that their cells are on it.
pub fn parse_queries(text: &str, shape: (usize, usize)) -> Result<Vec<(Cell, Cell)>, Error> {
    let (is_blank, at) = (
        |line: &str| line.chars().all(is_gap),
        |number: usize, cause: &str| Error::invalid(format!("line {number}: {cause}")),
    );
    let text = &text.replace("\r\n", "\n").replace('\r', "\n");
    // A cell that a formula failed to fill looks like the start of a comment.
    let firsts = text.lines().map(|line| line.split(is_gap).next().unwrap_or_default());
    if let Some((number, error)) =
        (1..).zip(firsts).find(|&(_, first)| first == "#N/A" || is_formula_error(first))
    {
        return Err(at(number, &format!("{error} is a spreadsheet's error, not a whole number")));
    }
    // Spreadsheets add empty rows at the end. One that comes earlier is a missing query, which would shift the later totals.
    let mut lines = (1..)
        .zip(text.trim_end_matches(is_gap).lines())
        .filter(|(_, line)| {
            !line.trim().is_empty() && !["#", "sep=", "```"].iter().any(|mark| line.starts_with(mark))
        })
        .peekable();
    while lines.next_if(|(_, line)| is_blank(line)).is_some() {}
    let is_scenario = lines.next_if(|(_, line)| line.starts_with("version")).is_some();
    let has_labels = |line: &str| {
        line.contains(char::is_alphabetic) && line.split(is_gap).all(|word| word.parse::<f64>().is_err())
    };
    if let Some((_, line)) = lines.next_if(|(_, line)| !is_scenario && has_labels(line)) {
        check_labels(&labels(line))?;
    } else if let Some(&(number, first)) = lines.peek().filter(|_| !is_scenario) {
        // NumPy saves its labels as a comment. Any other comment is unlikely to name four axes.
        let comments = text.lines().take(number).filter_map(|line| line.strip_prefix('#')).map(labels);
        match comments.filter(|labels| labels.iter().filter_map(|label| axis(label)).count() == 4).last() {
            Some(labels) => check_labels(&labels)?,
            None if number == 1 && first == "0,1,2,3" && lines.clone().count() > 1 => {
                return Err(at(
                    number,
                    "0,1,2,3 may be column numbers from pandas, or a query; remove it, or put the line row,col,row,col above it",
                ));
            }
            None => {}
        }
    }
    let mut queries = Vec::new();
    for (number, line) in lines {
        let words: Vec<&str> = line.split(is_gap).filter(|word| !word.is_empty()).collect();
        let query = if is_scenario { scenario(&words, shape) } else { row(&words) };
        memory::push(&mut queries, query.map_err(|cause| at(number, &cause))?)?;
    }
    Ok(queries)
}

/// If only spaces separate the labels, a label may have several words, and the one that names its axis stands for it.
fn labels(line: &str) -> Vec<&str> {
    if line.contains(SEPARATORS) {
        return line.split(SEPARATORS).map(str::trim).collect();
    }
    let words = line.split_whitespace();
    let is_one_each = words.clone().count() == 4;
    words.filter(|word| is_one_each || axis(word).is_some()).collect()
}

/// It is 0 for a label that names a row, and 1 for one that names a column.
fn axis(label: &str) -> Option<usize> {
    let label = label.to_ascii_lowercase();
    let letters = label.trim_matches(|c: char| !c.is_ascii_alphabetic());
    [("row", 'y'), ("col", 'x')].into_iter().position(|(word, letter)| {
        letters.contains(word)
            || letters == &word[..1]
            || letters.starts_with(letter)
            || letters.ends_with(letter)
    })
}

/// Labels that name another order would give totals for the wrong cells.
fn check_labels(labels: &[&str]) -> Result<(), Error> {
    let is_misplaced = |&(index, label): &(usize, &&str)| {
        axis(label).is_some_and(|axis| axis != index % 2)
            || index >= 2 && label.to_ascii_lowercase().contains("start")
    };
    match labels.iter().take(4).enumerate().find(is_misplaced) {
        Some((index, label)) => Err(Error::invalid(format!(
            "column {} is labelled {}, but the columns must be the start's row and column, then the end's; reorder them",
            index + 1,
            quote(label)
        ))),
        None => Ok(()),
    }
}

fn indexes<const N: usize>(words: [&str; N]) -> Result<[usize; N], String> {
    let mut indexes = [0; N];
    for (index, word) in indexes.iter_mut().zip(words) {
        // NumPy writes whole numbers as floats. A negative index becomes one that is far off any grid.
        let whole = word.parse::<f64>().ok().filter(|number| number.fract() == 0.0);
        *index = whole.ok_or_else(|| format!("{} is not a whole number", quote(word)))? as isize as usize;
    }
    Ok(indexes)
}

fn row(words: &[&str]) -> Result<(Cell, Cell), String> {
    let wrong = |_| format!("it has {} fields, but a query is ROW,COL,ROW,COL", words.len());
    let [row, col, end_row, end_col] = indexes(words.try_into().map_err(wrong)?)?;
    Ok(((row, col), (end_row, end_col)))
}

/// The map's name may have spaces, so the fields are counted from the end.
fn scenario(words: &[&str], (rows, cols): (usize, usize)) -> Result<(Cell, Cell), String> {
    let &[_, _, .., width, height, x, y, end_x, end_y, _] = words else {
        return Err(format!("it has {} fields, but a scenario has 9", words.len()));
    };
    match indexes([width, height, x, y, end_x, end_y])? {
        [width, height, x, y, end_x, end_y] if (height, width) == (rows, cols) => {
            Ok(((y, x), (end_y, end_x)))
        }
        _ => Err(format!(
            "it is for a map of {height} rows and {width} columns, but the grid has {rows} and {cols}"
        )),
    }
}
