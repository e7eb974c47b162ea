//! Reads a path in any of the formats that `solve` prints it in.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use bestpath::{Cell, Problem};
use bestpath_io::read::read_text;
use bestpath_io::write::parse_moves;
use serde_json::value::RawValue;

use crate::input::{self, Source};

pub fn read(path: &Path) -> Result<String> {
    read_text(Source::open(path)?.0).with_context(|| input::name(path))
}

pub fn parse(text: &str, problem: &Problem) -> Result<Vec<Cell>> {
    let text = text.trim();
    let mut lines = text.lines().filter(|line| !line.trim().is_empty());
    let first = lines.next().unwrap_or_default();
    if text.starts_with(['{', '[']) {
        parse_json(text)
    } else if is_header(first)
        || (cell(first).is_some() && lines.next().is_none_or(|second| cell(second).is_some()))
    {
        let rows = (1..)
            .zip(text.lines())
            .skip(usize::from(is_header(first)))
            .filter(|(_, line)| !line.trim().is_empty());
        rows.map(|(number, line)| {
            cell(line).ok_or_else(|| anyhow!("line {number} does not begin with ROW,COL"))
        })
        .collect()
    } else {
        ensure!(
            !text.starts_with("total "),
            "this is a summary; write the path with --format moves, csv or json"
        );
        Ok(parse_moves(text, problem.rules().moves(), problem.sole_start())?)
    }
}

fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split([',', ';', '\t']).map(|field| field.trim().trim_matches('"'))
}

fn is_header(line: &str) -> bool {
    fields(line).take(2).map(str::to_ascii_lowercase).eq(["row", "col"])
}

/// The first two fields. The value after them is not needed.
fn cell(line: &str) -> Option<Cell> {
    let mut indexes = fields(line).map(|field| field.parse().ok());
    Some(wrapped((indexes.next()??, indexes.next()??)))
}

fn parse_json(text: &str) -> Result<Vec<Cell>> {
    const EXPECTED: &str = "the JSON must have a \"path\" that is a list of [row, col] pairs";
    let list = match text.starts_with('{') {
        true => serde_json::from_str::<HashMap<String, &RawValue>>(text)
            .context(EXPECTED)?
            .get("path")
            .context(EXPECTED)?
            .get(),
        false => text,
    };
    let cells: Option<Vec<(isize, isize)>> = serde_json::from_str(list).context(EXPECTED)?;
    Ok(cells.unwrap_or_default().into_iter().map(wrapped).collect())
}

/// A negative index becomes one that is far off any grid.
fn wrapped((row, col): (isize, isize)) -> Cell {
    (row as usize, col as usize)
}
