//! Prints a result in each `--format`.

use std::collections::HashSet;
use std::io::{self, Write};

use anyhow::Result;
use bestpath::{Count, Problem, Solution};
use bestpath_io::counted;
use bestpath_io::write::report::write_solution;
use bestpath_io::write::write_moves;

use super::{NO_PATH, routes};
use crate::output::{self, entry};
use crate::search;

/// A summary spells out a path of up to this many cells.
const SHORT_PATH: usize = 100;
/// It lists up to this many broken walls.
const SHORT_LIST: usize = 10;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Summary,
    Total,
    Moves,
    Csv,
    Json,
}

/// The first of the routes that were `found` is the best. `describe_grid` writes the last lines of a summary.
pub fn print(
    format: Format,
    problem: &Problem,
    (found, as_alternatives): (&[Solution], bool),
    count: Option<&Count>,
    describe_grid: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let solution = found.first();
    // The bare formats have no place for the status or the count.
    match solution {
        _ if matches!(format, Format::Summary | Format::Json) => {}
        None => output::tell(NO_PATH),
        Some(solution) if !solution.is_optimal() => {
            output::tell(format_args!("note: {}", search::bounded(solution.total(), solution.bound())));
        }
        Some(_) => {}
    }
    if !matches!(format, Format::Summary | Format::Json) {
        routes::tell(found);
    }
    if let Some(count) = count.filter(|_| !matches!(format, Format::Summary | Format::Json)) {
        output::tell(format_args!("count: {count}"));
    }
    output::print(|out| match (format, solution) {
        (Format::Summary, _) => write_summary(out, problem, found, count).and_then(|()| describe_grid(out)),
        (Format::Json, _) => write_solution(out, problem, (found, as_alternatives), count),
        (_, None) => Ok(()),
        (Format::Total, _) => found.iter().try_for_each(|route| writeln!(out, "{}", route.total())),
        (Format::Moves, _) => found.iter().try_for_each(|route| {
            write_moves(out, route.path(), &problem.rules().offsets(), problem.sole_start().is_none())
        }),
        (Format::Csv, _) => {
            writeln!(out, "row,col,value{}", if as_alternatives { ",route" } else { "" })?;
            (1..).zip(found).try_for_each(|(number, route)| {
                write_cells(
                    out,
                    problem,
                    route,
                    &if as_alternatives { format!(",{number}") } else { String::new() },
                )
            })
        }
    })
}

/// Writes a line of CSV for each cell, with a `suffix`.
fn write_cells(out: &mut dyn Write, problem: &Problem, route: &Solution, suffix: &str) -> io::Result<()> {
    let broken: HashSet<_> = route.broken().unwrap_or_default().iter().collect();
    let value = |cell| if broken.contains(&cell) { Some(1.into()) } else { problem.grid().get(cell) };
    let mut cells = route.path().cells().filter_map(|cell| Some((cell, value(cell)?)));
    cells.try_for_each(|((row, col), value)| writeln!(out, "{row},{col},{value}{suffix}"))
}

fn write_summary(
    out: &mut dyn Write,
    problem: &Problem,
    found: &[Solution],
    count: Option<&Count>,
) -> io::Result<()> {
    let (plan, solution) = (problem.plan(), found.first());
    if let Some(solution) = solution {
        let (total, path) = (solution.total(), solution.path());
        entry(out, "total", total)?;
        match solution.is_optimal() {
            true => entry(out, "status", "optimal")?,
            false => entry(out, "status", search::bounded(total, solution.bound()))?,
        }
        let (cells, start, end) = (counted(path.cell_count(), "cell"), path.start(), path.end());
        entry(out, "path", format_args!("{cells} from {},{} to {},{}", start.0, start.1, end.0, end.1))?;
        if !solution.reached() {
            entry(out, "reached", format_args!("no: {}", routes::NOT_REACHED))?;
        }
        if (2..=SHORT_PATH).contains(&path.cell_count()) {
            let mut moves = Vec::new();
            write_moves(&mut moves, path, &problem.rules().offsets(), false)?;
            entry(out, "moves", String::from_utf8_lossy(&moves).trim_end())?;
            solution.states().map_or(Ok(()), |states| entry(out, "states", states.join(" ")))?;
        }
        solution.spent().map_or(Ok(()), |spent| entry(out, "spent", spent))?;
        if let Some(broken) = solution.broken() {
            let listed = broken
                .iter()
                .filter(|_| broken.len() <= SHORT_LIST)
                .map(|(row, col)| format!(" {row},{col}"));
            let listed: String = listed.collect();
            entry(
                out,
                "broken",
                format_args!(
                    "{}{}{listed}",
                    counted(broken.len(), "wall"),
                    if listed.is_empty() { "" } else { ":" }
                ),
            )?;
        }
    } else {
        entry(out, "status", NO_PATH)?;
    }
    routes::write_summary(out, found)?;
    count.map_or(Ok(()), |count| entry(out, "count", count))?;
    match solution.map(Solution::method).filter(|&method| method != plan.method()) {
        // The plan's reason is for the method that ran first.
        Some(method) => entry(out, "method", method),
        None => entry(out, "method", format_args!("{} ({})", plan.method(), plan.reason())),
    }
}
