//! Routes and matrices as CSV.

use std::io::{self, Write};

use bestpath::Number;
use bestpath_io::write::escape_formula;

use crate::{Map, Matrix, ProfilePoint, Route};

impl Map {
    pub(super) fn write_csv(&self, out: &mut dyn Write, routes: &[&Route]) -> io::Result<()> {
        let mut table = csv::Writer::from_writer(out);
        let [x, y] = if self.settings.lonlat { ["lon", "lat"] } else { ["x", "y"] };
        table.write_record([x, y, "route", "from", "to", "distance", "height", "total"]).map_err(cause)?;
        for (number, route) in (1..).zip(routes) {
            let (number, from, to) =
                (u64::to_string(&number), escape_formula(&route.from), escape_formula(&route.to));
            let (points, profile) = (
                self.coordinates(route).map_err(io::Error::other)?,
                self.profile(route).map_err(io::Error::other)?,
            );
            for ((x, y), ProfilePoint { distance, height, total }) in points.into_iter().zip(profile) {
                let [x, y, distance, total] = [x, y, distance, total].map(|number| number.to_string());
                let height = height.map_or(String::new(), |height| height.to_string());
                table
                    .write_record([&x, &y, &number, &from, &to, &distance, &height, &total])
                    .map_err(cause)?;
            }
        }
        table.flush()
    }
}

impl Matrix {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let (mut table, names) =
            (csv::Writer::from_writer(out), || self.names.iter().map(|name| escape_formula(name)));
        table.write_record(["from".into()].into_iter().chain(names())).map_err(cause)?;
        for (name, row) in names().zip(self.totals.chunks(self.names.len().max(1))) {
            let totals = row
                .iter()
                .map(|&total| if total.is_nan() { String::new() } else { Number::Float(total).to_string() });
            table.write_record([name].into_iter().chain(totals)).map_err(cause)?;
        }
        table.flush()
    }
}

/// Unwraps an I/O error, so that callers can still recognise a closed pipe.
fn cause(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(cause) => cause,
        kind => io::Error::other(format!("{kind:?}")),
    }
}
