//! Expands `*` and `?` in the names of sources, since the shells of Windows leave that to the program.

use std::path::PathBuf;

use glob::MatchOptions;

/// A name that matches nothing stays as it is, so that reading it gives the error.
pub fn expand(name: PathBuf) -> Vec<PathBuf> {
    // Windows PowerShell passes a folder that it has completed, `'.\my class\'`, with a quote in place of the last backslash.
    let name = name.to_str().and_then(|text| text.strip_suffix('"')).map_or(name.clone(), PathBuf::from);
    let options =
        MatchOptions { case_sensitive: false, require_literal_leading_dot: true, ..MatchOptions::new() };
    // Brackets are ordinary characters in a name on Windows.
    let pattern = name.to_str().filter(|text| text.contains(['*', '?'])).map(|text| text.replace('[', "[[]"));
    let matches = pattern.and_then(|pattern| glob::glob_with(&pattern, options).ok());
    // A folder that cannot be read is kept, so that it gives an error and no student is left out unnoticed.
    let files: Vec<_> =
        matches.into_iter().flatten().map(|file| file.unwrap_or_else(|error| error.path().into())).collect();
    if files.is_empty() { vec![name] } else { files }
}
