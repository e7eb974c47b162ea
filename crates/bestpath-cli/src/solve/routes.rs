//! What `solve` says about alternatives and straight lines.

use std::io::{self, Write};

use bestpath::{Cell, Number, Solution};
use bestpath_io::counted;

use crate::output::{self, entry};

/// A summary lists up to this many vertices.
const SHORT_LINE: usize = 12;

pub const NOT_REACHED: &str = "the path stops at the reachable cell that is nearest to an end";

#[derive(clap::Args)]
#[command(next_help_heading = "Routes")]
pub struct AlternativeArgs {
    /// Find up to K routes, the best first; the later ones are good, but not proven best
    #[arg(long, value_name = "K", requires = "apart", value_parser = at_least_one, allow_hyphen_values = true)]
    alternatives: Option<usize>,
    /// Keep at least half of each later route D or more from every earlier one, in units of the spacing
    #[arg(long, value_name = "D", requires = "alternatives", value_parser = distance, allow_hyphen_values = true)]
    apart: Option<f64>,
}

fn at_least_one(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|&count| count > 0).ok_or("use a whole number of routes, 1 or more")
}

fn distance(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&distance| distance >= 0.0).ok_or("use a distance of 0 or more")
}

impl AlternativeArgs {
    /// The number of routes and the distance between them, if alternatives are wanted.
    pub fn wanted(&self) -> Option<(usize, f64)> {
        self.alternatives.zip(self.apart)
    }
}

/// The lines of a summary about the best route's straight line, and about the later routes.
pub fn write_summary(out: &mut dyn Write, routes: &[Solution]) -> io::Result<()> {
    for (number, route) in (1..).zip(routes) {
        if number > 1 {
            let status = if route.is_optimal() { "as good as the best" } else { "good, but not proven best" };
            let (total, cells) = (route.total(), counted(route.path().cell_count(), "cell"));
            entry(out, &format!("route {number}"), format_args!("total {total}, {cells} ({status})"))?;
        }
        describe_line(route, SHORT_LINE).map_or(Ok(()), |line| entry(out, "line", line))?;
    }
    Ok(())
}

/// Tells what the bare formats have no place for.
pub fn tell(routes: &[Solution]) {
    if routes.iter().any(|route| !route.reached()) {
        output::tell(format_args!("note: no end can be reached, so {NOT_REACHED}"));
    }
    if routes.len() > 1 {
        output::tell("note: the routes after the first are good, but not proven best");
    }
    for line in routes.iter().filter_map(|route| describe_line(route, usize::MAX)) {
        output::tell(format_args!("line: {line}"));
    }
}

/// A line's total, with its vertices unless it has more than `most`.
fn describe_line(route: &Solution, most: usize) -> Option<String> {
    let (line, total) = route.line().zip(route.line_total())?;
    let listed: String =
        line.iter().filter(|_| line.len() <= most).map(|(row, col)| format!(" {row},{col}")).collect();
    let colon = if listed.is_empty() { "" } else { ":" };
    Some(format!("total {}, {}{colon}{listed}", Number::Float(total), counted(line.len() - 1, "segment")))
}

/// The cells of the later routes and the vertices of all the lines, for a picture.
pub fn drawn(routes: &[Solution]) -> [Vec<Vec<Cell>>; 2] {
    [
        routes.iter().skip(1).map(|route| route.path().cells().collect()).collect(),
        routes.iter().filter_map(Solution::line).map(Vec::from).collect(),
    ]
}
