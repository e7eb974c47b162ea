//! Adds to the library's errors the option that would help.

use anyhow::anyhow;
use bestpath::Error;

pub fn hinted(error: Error) -> anyhow::Error {
    match &error {
        Error::OffGrid { role, .. } | Error::OnWall { role, .. } => {
            anyhow!("{error}; choose another with --{role} ROW,COL")
        }
        Error::Infinite { value, .. } => anyhow!("{error} with --wall={value}"),
        Error::Overflow => anyhow!("{error} with --wall V"),
        Error::NoSurface => anyhow!("{error}; leave out --surface"),
        _ => error.into(),
    }
}
