//! Output files, the text of a path, reports and surfaces.

mod file;
pub mod json;
mod moves;
pub mod report;
pub mod score;
#[cfg(unix)]
mod signals;
mod surface;
#[cfg(feature = "tiff")]
mod tiff;

use std::path::Path;

pub use file::{Batch, OutputFile, Sink};
pub use moves::{STAY, is_spaced, write_moves};
pub use surface::{Surface, SurfaceFormat};

use crate::Error;

/// The format that a file's extension names. A device has none, and gets the first.
pub fn by_extension<F: Copy>(file: &Path, formats: &[(&str, F)]) -> Result<F, Error> {
    let found = match file.extension() {
        Some(extension) => formats.iter().find(|(name, _)| extension.eq_ignore_ascii_case(name)),
        None => formats.first().filter(|_| file.starts_with("/dev")),
    };
    found.map(|&(_, format)| format).ok_or_else(|| {
        let names: Vec<_> = formats.iter().map(|(name, _)| format!(".{name}")).collect();
        let (file, names) = (file.display(), names.join(" or "));
        Error::invalid(format!("cannot tell which format {file} should have; end its name in {names}"))
    })
}

/// A name that a spreadsheet would take for a formula gets an apostrophe. A negative number or X,Y is harmless.
pub fn escape_formula(name: &str) -> String {
    let is_formula = name.trim_start().starts_with(['=', '+', '-', '@']) || name.starts_with(['\t', '\r']);
    let is_numeric =
        name.starts_with('-') && name.split(',').all(|part| part.parse().is_ok_and(f64::is_finite));
    format!("{}{name}", if is_formula && !is_numeric { "'" } else { "" })
}
