//! Why a file could not be read or written.

use std::io;
use std::path::{Path, PathBuf};

use crate::read::{Hint, Message};

/// Why a file could not be read or written. A reader's errors leave the file's name to the caller.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The system refused a read.
    #[error(transparent)]
    Read(#[from] io::Error),
    /// The system refused a write.
    #[error("cannot write {name}: {cause}")]
    Write { name: String, cause: io::Error },
    /// The content or the request is wrong.
    #[error("{0}")]
    Invalid(Message),
    /// A line of text is wrong. Lines are counted from 1.
    #[error("line {line}: {message}")]
    Line { line: u64, message: Message },
    /// The solver refused the grid, most often for its size.
    #[error(transparent)]
    Grid(#[from] bestpath::Error),
    /// Another error, with the name of the file that it is about.
    #[error("{}", self.spell(Hint::keyword))]
    In { file: PathBuf, cause: Box<Error> },
}

impl From<bestpath_base::OutOfMemory> for Error {
    fn from(error: bestpath_base::OutOfMemory) -> Self {
        Self::Grid(error.into())
    }
}

impl Error {
    pub fn invalid(message: impl Into<Message>) -> Self {
        Self::Invalid(message.into())
    }

    pub fn at(line: u64, message: impl Into<Message>) -> Self {
        Self::Line { line, message: message.into() }
    }

    #[must_use]
    pub fn in_file(self, file: &Path) -> Self {
        Self::In { file: file.into(), cause: Box::new(self) }
    }

    /// The message, with each option that it names as `spelling` writes it.
    pub fn spell(&self, spelling: fn(Hint) -> String) -> String {
        match self {
            Self::Invalid(message) => message.spell(spelling),
            Self::Line { line, message } => Self::at(*line, message.spell(spelling)).to_string(),
            Self::In { file, cause } => {
                let joint = if matches!(**cause, Self::Line { .. }) { ',' } else { ':' };
                format!("{}{joint} {}", file.display(), cause.spell(spelling))
            }
            _ => self.to_string(),
        }
    }
}

/// A user's text for a message: in quotes, cut short, and with control characters escaped.
pub fn quote(text: &str) -> String {
    const LONGEST: usize = 40;
    let short: String = text.chars().take(LONGEST).collect();
    format!("{short:?}{}", if short.len() < text.len() { "..." } else { "" })
}

/// A count with its noun: `1 wall`, `2 walls`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
