//! Why a request was refused, as data. The page words each kind itself, and offers the ways to fix it.

use bestpath::{Cell, Error};
use bestpath_io::read::{Cause, Hint, Message, Setting};
use bestpath_io::rules::RuleError;
use serde::Serialize;

#[derive(Debug, Serialize, thiserror::Error)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[error("{self:?}")]
pub enum Fault {
    /// The option with this key does not go with the other rules.
    Clash {
        key: &'static str,
    },
    /// Some step gains and a path can loop, which is not solved under these rules.
    DetourPays,
    OnWall {
        role: String,
        cell: Cell,
    },
    WithinClearance {
        role: String,
    },
    Infinite {
        cell: Cell,
    },
    Overflow,
    OutOfMemory,
    TooManyCells {
        rows: usize,
        cols: usize,
    },
    /// The page's numbers cannot hold this cell's integer.
    Inexact {
        cell: Cell,
    },
    Unreadable(Remark),
    /// A contest input is wrong. The text is in the language that was asked for.
    Input {
        text: String,
    },
    /// The text is in English.
    Other {
        text: String,
    },
}

/// A reader's error, warning or note.
#[derive(Debug, Serialize)]
pub struct Remark {
    line: Option<u64>,
    /// Only the common messages have one.
    cause: Option<Cause>,
    /// The reading options that may help, each as a name and a value.
    hints: Vec<(&'static str, String)>,
    /// The reader's own words, in English.
    text: String,
}

impl Remark {
    pub fn new(line: Option<u64>, message: &Message) -> Self {
        let hints = message.hints().flat_map(settings).collect();
        Self { line, cause: message.cause().cloned(), hints, text: message.spell(spell) }
    }
}

impl Fault {
    pub fn of(error: anyhow::Error) -> Self {
        let error = match error.downcast() {
            Ok(fault) => return fault,
            Err(error) => error,
        };
        if let Some(error) = error.downcast_ref() {
            Self::of_solver(error)
        } else if let Some(RuleError { key, rival, .. }) = error.downcast_ref() {
            // Straight lines exclude many other options, so the page explains that under their own key.
            Self::Clash { key: rival.filter(|&rival| rival == "straighten").unwrap_or(key) }
        } else if let Some(bestpath_io::Error::Grid(error)) = error.downcast_ref() {
            Self::of_solver(error)
        } else if error.is::<bestpath_base::OutOfMemory>() {
            Self::OutOfMemory
        } else {
            Self::Other { text: format!("{error:#}") }
        }
    }

    fn of_solver(error: &Error) -> Self {
        match *error {
            Error::OnWall { role, cell, .. } => Self::OnWall { role: role.to_string(), cell },
            Error::WithinClearance { role, .. } => Self::WithinClearance { role: role.to_string() },
            Error::Infinite { cell, .. } => Self::Infinite { cell },
            Error::Overflow => Self::Overflow,
            Error::OutOfMemory { .. } | Error::TooManyStates(_) | Error::TooLarge { .. } => Self::OutOfMemory,
            _ => Self::Other { text: error.to_string() },
        }
    }

    pub fn of_reader(error: bestpath_io::Error) -> Self {
        let (line, message) = match error {
            bestpath_io::Error::Grid(error) => return Self::of_solver(&error),
            bestpath_io::Error::Line { line, message } => (Some(line), message),
            bestpath_io::Error::Invalid(message) => (None, message),
            other => (None, Message::from(other.to_string())),
        };
        Self::Unreadable(Remark::new(line, &message))
    }
}

/// The ways to follow a hint. Where the command leaves a value for the user to fill in, these are the usual ones.
fn settings(hint: Hint) -> Vec<(&'static str, String)> {
    match (hint, hint.parts()) {
        (Hint::Legend(letter), (name, _)) => {
            vec![(name, format!("{letter}=wall")), (name, format!("{letter}=1"))]
        }
        (Hint::Band, (name, _)) => vec![(name, "1".into())],
        (
            Hint::Format(_) | Hint::Header(_) | Hint::Labels(_) | Hint::Decimal(_),
            (name, Setting::Text(value)),
        ) => {
            vec![(name, value)]
        }
        _ => Vec::new(),
    }
}

/// A hint as the page's reading options show it.
fn spell(hint: Hint) -> String {
    match hint.parts() {
        (name, Setting::Text(value)) => format!("“{name}: {value}”"),
        (name, _) => format!("“{name}”"),
    }
}
