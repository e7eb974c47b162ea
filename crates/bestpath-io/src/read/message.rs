//! Messages that name options, which the command writes as flags and Python as keywords.

use std::fmt;
use std::ops::Add;

use super::{Choice, DecimalMark, Format};

/// An option and a value that a message suggests. It is one of the [`ReadOptions`](super::ReadOptions), or an
/// option of a map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hint {
    Format(Option<Format>),
    Header(Choice),
    Labels(Choice),
    Decimal(DecimalMark),
    Band,
    Sheet,
    /// A legend entry for this character.
    Legend(char),
    Crs(&'static str),
    Snap,
    SkipInvalid,
    Lonlat,
    Wall,
    Elevation,
    Walk,
}

/// The value that a hint gives its option. Capitals are a placeholder for the user to fill in.
pub enum Setting {
    Text(String),
    Number(&'static str),
    On,
}

impl Hint {
    /// The option's name, as [`ReadOptions::set`](super::ReadOptions::set) takes it, and its value.
    pub fn parts(self) -> (&'static str, Setting) {
        let text = |value: &dyn fmt::Display| Setting::Text(value.to_string());
        match self {
            Self::Format(Some(format)) => ("format", text(&format)),
            Self::Format(None) => ("format", text(&Choice::Auto)),
            Self::Header(choice) => ("header", text(&choice)),
            Self::Labels(choice) => ("labels", text(&choice)),
            Self::Decimal(mark) => ("decimal", text(&mark)),
            Self::Band => ("band", Setting::Number("N")),
            Self::Sheet => ("sheet", text(&"NAME")),
            Self::Legend(letter) => ("legend", text(&format_args!("{letter}=VALUE"))),
            Self::Crs(code) => ("crs", text(&format_args!("EPSG:{code}"))),
            Self::Snap => ("snap", Setting::Number("METRES")),
            Self::SkipInvalid => ("skip_invalid", Setting::On),
            Self::Lonlat => ("lonlat", Setting::On),
            Self::Wall => ("wall", Setting::Number("V")),
            Self::Elevation => ("elevation", Setting::Number("DEM")),
            Self::Walk => ("walk", text(&"tobler")),
        }
    }

    /// The hint as a keyword argument, such as `header="yes"`.
    pub fn keyword(self) -> String {
        match self.parts() {
            (name, Setting::Text(text)) => format!("{name}={text:?}"),
            (name, Setting::Number(number)) => format!("{name}={number}"),
            (name, Setting::On) => format!("{name}=True"),
        }
    }
}

/// What the common messages are about, for a front end that has its own words for them.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Cause {
    /// The file has two readings, and there is a hint for each.
    Ambiguous,
    RaggedRow {
        has: usize,
        needs: usize,
    },
    /// The word is in quotes.
    NotANumber {
        word: String,
    },
    NoNumbers,
    UnknownCharacter {
        character: char,
    },
    SeveralBands,
    SkippedLines {
        first: u64,
        last: u64,
    },
    SkippedLabels,
    SkippedBlanks,
    SkippedImages,
    DecimalCommas,
    Luma,
    Digits,
    Triangle,
    MazeMark {
        letter: char,
        count: usize,
    },
    MazeGap,
    EmptyFirstColumn,
    Totals,
    TurnedPhoto,
    ScaleNotApplied,
}

impl Cause {
    /// A message with this cause.
    pub(super) fn saying(self, text: impl Into<Message>) -> Message {
        Message { cause: Some(Box::new(self)), ..text.into() }
    }
}

/// Text with hints in it, which is built with `+`. `Display` writes the hints as keyword arguments.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Message {
    text: String,
    /// Each hint, with the offset in `text` at which it goes.
    hints: Vec<(usize, Hint)>,
    /// It is boxed to keep the readers' results small.
    cause: Option<Box<Cause>>,
}

impl Message {
    /// A message that describes two readings of a file, and names the option for each.
    pub(super) fn ambiguous(readings: impl Into<Self>, [one, other]: [Hint; 2]) -> Self {
        Cause::Ambiguous.saying(readings) + "; say which with " + one + " or " + other
    }

    pub fn cause(&self) -> Option<&Cause> {
        self.cause.as_deref()
    }

    pub fn hints(&self) -> impl Iterator<Item = Hint> {
        self.hints.iter().map(|&(_, hint)| hint)
    }

    /// The text, with each hint as `spelling` writes it.
    pub fn spell(&self, spelling: fn(Hint) -> String) -> String {
        let mut text = self.text.clone();
        self.hints.iter().rev().for_each(|&(at, hint)| text.insert_str(at, &spelling(hint)));
        text
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spell(Hint::keyword))
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Hint> for Message {
    fn from(hint: Hint) -> Self {
        Self { hints: vec![(0, hint)], ..Self::default() }
    }
}

impl<T: Into<Self>> Add<T> for Message {
    type Output = Self;

    fn add(mut self, more: T) -> Self {
        let (more, length) = (more.into(), self.text.len());
        self.hints.extend(more.hints.into_iter().map(|(at, hint)| (length + at, hint)));
        self.text.push_str(&more.text);
        self
    }
}
