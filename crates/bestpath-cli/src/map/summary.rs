//! How the map commands print their results, notes and warnings.

use std::io::{self, Write};

use anyhow::Result;
use bestpath::Number;
use bestpath_io::write::json;
use bestpath_io::{Error, counted, quote};
use bestpath_map::{Climbing, Diagnostics, Map, Route};

use crate::output::{brief, entry};
use crate::{input, output};

pub fn total(map: &Map, total: f64) -> String {
    let (number, minutes) = (brief(Number::Float(total)), (total / 60.0).round());
    match map.has_seconds() {
        true if (60.0..1e7).contains(&minutes) => {
            format!("{number} s ({} h {} min)", (minutes / 60.0).floor(), minutes % 60.0)
        }
        true if (1.0..60.0).contains(&minutes) => format!("{number} s ({minutes} min)"),
        true => format!("{number} s"),
        false => number.to_string(),
    }
}

pub fn length(map: &Map, length: f64) -> String {
    format!("{}{}", brief(Number::Float(length)), if map.has_metres() { " m" } else { "" })
}

/// Escapes a name's control characters, which a terminal would act on.
pub fn shown(name: &str) -> String {
    if name.contains(char::is_control) { quote(name) } else { name.into() }
}

/// A route in one line.
pub fn in_brief(map: &Map, route: &Route) -> String {
    let line = route.line.as_ref().map_or(String::new(), |line| {
        format!(", {} as {}", total(map, line.total), counted(line.vertices.len() - 1, "segment"))
    });
    format!("total {}{line}, length {}", total(map, route.total), length(map, route.length))
}

pub fn write_climbing(out: &mut dyn Write, climbing: Climbing) -> io::Result<()> {
    let Climbing { ascent: Some(ascent), descent: Some(descent), max_grade: Some(grade) } = climbing else {
        return Ok(());
    };
    entry(out, "climb", format_args!("{ascent:.0} m up, {descent:.0} m down, at most {grade:.1}% steep"))
}

pub fn write_route(out: &mut dyn Write, map: &Map, route: &Route) -> io::Result<()> {
    entry(out, "total", total(map, route.total))?;
    let parts = match &route.line {
        Some(line) => {
            entry(out, "line", format_args!("total {}", total(map, line.total)))?;
            counted(line.vertices.len() - 1, "segment")
        }
        None => counted(route.cells.len(), "cell"),
    };
    entry(out, "length", format_args!("{}, {parts}", length(map, route.length)))?;
    write_climbing(out, map.climbing(route).map_err(io::Error::other)?)?;
    entry(out, "from", shown(&route.from))?;
    if !route.visits.is_empty() {
        entry(out, "visits", Vec::from_iter(route.visits.iter().map(|name| shown(name))).join(", "))?;
    }
    entry(out, "to", shown(&route.to))?;
    if !route.reached {
        entry(out, "reached", "no: the route stops at the reachable cell that is nearest to its end")?;
    }
    entry(out, "status", if route.is_optimal { "optimal" } else { "good, but its order is not proven best" })
}

pub fn print_json(report: &serde_json::Value) -> Result<()> {
    output::print(|out| json::write(out, report).and_then(|()| writeln!(out)))
}

pub fn tell_slip(map: &Map, routes: &[&Route]) {
    if let Some(note) = map.slip_note(routes.iter().copied(), "--no-corner-cutting") {
        output::tell(format_args!("note: {note}"));
    }
}

/// Runs `step` and prints its notes and warnings, even if it fails.
pub fn printing_diagnostics<T>(step: impl FnOnce(&mut Diagnostics) -> Result<T, Error>) -> Result<T> {
    let mut diagnostics = Diagnostics::default();
    let outcome = step(&mut diagnostics);
    input::tell_all("note", &diagnostics.notes);
    input::tell_all("warning", &diagnostics.warnings);
    Ok(outcome?)
}
