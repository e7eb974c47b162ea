//! The total of a text grid, in the memory of a few rows.

use bestpath::{Number, Rules, Stream};
use bestpath_io::Error;
use bestpath_io::read::{About, Raster, TextReader};

/// Each column that may yet be skipped costs one more stream. With more, the grid is read whole.
const MOST_STREAMS: usize = 16;

pub enum Outcome {
    Whole(Raster),
    Streamed { total: Result<Option<(Number, f64)>, bestpath::Error>, about: About },
}

/// Empty columns at the right are skipped only if they stay empty to the end. So one stream runs for
/// each width that the grid may turn out to have, which for nearly every file is one.
pub fn run(mut reader: TextReader, rules: &Rules, walls: &[Number]) -> Result<Outcome, Error> {
    // Such a wall value matches other cells once the grid turns out to be of floats.
    if walls.iter().any(|wall| (2f64.powi(53)..=2f64.powi(63)).contains(&wall.to_f64().abs())) {
        return reader.read_all().map(Outcome::Whole);
    }
    let mut streams = Vec::new();
    while reader.advance()? {
        let possible = reader.possible_cols();
        if streams.is_empty() {
            if possible.clone().count() > MOST_STREAMS {
                return reader.read_all().map(Outcome::Whole);
            }
            streams = possible
                .clone()
                .map(|cols| Ok((cols, Stream::new(rules, cols)?)))
                .collect::<Result<_, Error>>()?;
        }
        streams.retain(|(cols, _)| possible.contains(cols));
        for (cols, stream) in &mut streams {
            // A stream repeats its failure at the end. A fault in the file comes first, as in a whole read.
            let _ = stream.push(reader.block(*cols)?.with_wall_values(walls));
        }
    }
    let ((_, cols), about) = reader.finish()?;
    let total = match streams.into_iter().find(|&(width, _)| width == cols) {
        Some((_, stream)) => stream.finish_with_rounding(),
        None => Err(bestpath::Error::Internal(format!("no stream has the grid's {cols} columns"))),
    };
    Ok(Outcome::Streamed { total, about })
}
