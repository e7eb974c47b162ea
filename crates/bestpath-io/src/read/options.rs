//! The options for reading a file, and the memory checks that follow from them.

use std::fmt;
use std::str::FromStr;

use bestpath_base::memory;
use bytemuck::Zeroable;

use super::{Cause, Hint, Legend, Message};
use crate::Error;
use crate::error::quote;

/// How to read a file. The default finds everything from the content.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub format: Option<Format>,
    /// Whether text has a first line of sizes or labels.
    pub header: Choice,
    /// Whether text has a first column of labels.
    pub labels: Choice,
    pub decimal: Option<DecimalMark>,
    /// The band to read, counted from 1.
    pub band: Option<usize>,
    /// The name of a workbook's sheet.
    pub sheet: Option<String>,
    /// More characters for a maze. Giving a legend also says that the text is a maze.
    pub legend: Option<Legend>,
    /// Characters whose cells in a maze are wanted. One that has no value gets the value 1.
    pub named: Vec<char>,
    /// The most bytes that one array may take. Free memory is a limit in any case.
    pub memory_cap: Option<usize>,
    /// How many threads, besides the caller's, may decode a large TIFF.
    pub helpers: usize,
    /// This is called often during a read, which ends with an error once it returns `true`.
    pub is_cancelled: Option<fn() -> bool>,
}

/// Declares an enum whose variants are parsed from and displayed as keywords.
macro_rules! keyword_enum {
    ($(#[$meta:meta])* $name:ident { $($(#[$inner:meta])* $variant:ident = $word:literal),* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($(#[$inner])* $variant),* }

        impl $name {
            /// The word for each variant.
            pub const WORDS: &[&str] = &[$($word),*];
        }

        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self, Error> {
                match text {
                    $($word => Ok(Self::$variant),)*
                    _ => Err(Error::invalid(format!("{} is not one of {}", quote(text), Self::WORDS.join(", ")))),
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(Self::WORDS[*self as usize])
            }
        }
    };
}

keyword_enum! {
    /// A kind of file.
    Format {
        Text = "text", Digits = "digits", Npy = "npy", Png = "png", Tiff = "tiff", Asc = "asc",
        Grass = "grass", Triangle = "triangle", Chars = "chars", MovingAi = "movingai", Xlsx = "xlsx",
        Jpeg = "jpeg", Pnm = "pnm"
    }
}
keyword_enum! {
    /// Yes, no, or whatever the reader detects.
    #[derive(Default)]
    Choice { #[default] Auto = "auto", Yes = "yes", No = "no" }
}
keyword_enum! {
    /// The mark before a number's fraction. The other mark may group thousands.
    DecimalMark { Point = "point", Comma = "comma" }
}

impl Format {
    /// Whether the format stores binary samples of one type, in bands. The other formats hold numbers as
    /// text.
    pub fn has_own_type(self) -> bool {
        matches!(self, Self::Npy | Self::Png | Self::Tiff | Self::Jpeg | Self::Pnm)
    }
}

impl ReadOptions {
    /// Sets an option by its name, for a front end that has them as text.
    pub fn set(&mut self, name: &str, text: &str) -> Result<(), Error> {
        let given = Some(text).filter(|&text| text != "auto");
        match name {
            "format" => self.format = given.map(str::parse).transpose()?,
            "header" => self.header = text.parse()?,
            "labels" => self.labels = text.parse()?,
            "decimal" => self.decimal = given.map(str::parse).transpose()?,
            "band" => {
                let wrong = |_| Error::invalid(format!("{} is not a band's number", quote(text)));
                self.band = Some(text.parse().map_err(wrong)?);
            }
            "sheet" => self.sheet = Some(text.into()),
            "legend" => self.legend = Some(text.parse()?),
            _ => return Err(Error::invalid(format!("{} is not a reading option", quote(name)))),
        }
        Ok(())
    }

    /// Whether the options make sense only for a maze.
    pub(super) fn implies_maze(&self) -> bool {
        self.legend.is_some() || self.named.iter().any(|letter| !letter.is_ascii_digit())
    }

    /// Fails if an option is set that does not apply to the format.
    pub(super) fn check(&self, format: Format) -> Result<(), Error> {
        if !format.has_own_type() {
            self.pick_band(1)?;
        }
        if self.sheet.is_some() && format != Format::Xlsx {
            return Err(Error::invalid(format!(
                "a sheet is named, but this file's format is {format}, not xlsx"
            )));
        } else if self.legend.is_some() && !matches!(format, Format::Chars | Format::MovingAi) {
            return Err(Error::invalid(format!(
                "a legend is for maps of characters, not for the {format} format"
            )));
        }
        match format {
            Format::Text | Format::Digits | Format::Xlsx => Ok(()),
            Format::Grass | Format::Triangle | Format::Chars | Format::MovingAi
                if self.labels != Choice::Yes =>
            {
                Ok(())
            }
            _ => self.refuse_table_options(&format!("the {format} format")),
        }
    }

    pub(super) fn refuse_table_options(&self, what: &str) -> Result<(), Error> {
        if self.header == Choice::Yes || self.labels == Choice::Yes {
            let both = Message::from(Hint::Header(Choice::Yes)) + " and " + Hint::Labels(Choice::Yes);
            return Err(Error::invalid(both + format!(" are for tables, not for {what}")));
        }
        Ok(())
    }

    /// The band to read, counted from 0.
    pub(super) fn pick_band(&self, bands: usize) -> Result<usize, Error> {
        let has = if bands == 1 { "one band".into() } else { format!("{bands} bands") };
        let problem = match self.band {
            None if bands == 1 => return Ok(0),
            Some(band) if (1..=bands).contains(&band) => return Ok(band - 1),
            None => format!("this file has {has}"),
            Some(band) => format!("there is no band {band}: this file has {has}"),
        };
        Err(Error::invalid(
            Cause::SeveralBands.saying(problem) + "; choose one with " + Hint::Band + ", from 1",
        ))
    }

    /// Fails unless `bytes` more can be allocated. Call it before code that would abort if memory ran out.
    pub(super) fn afford(&self, bytes: u128) -> Result<(), Error> {
        self.check_cap(bytes)?;
        // Every checked allocation leaves enough free memory for a small unchecked one.
        if bytes < 1 << 16 { Ok(()) } else { Ok(memory::check(bytes)?) }
    }

    /// Fails unless there is memory to decode a text and to copy it twice. Each byte may decode to three.
    pub(super) fn afford_decoding(&self, text: &[u8]) -> Result<(), Error> {
        if text.len() > 1 << 12 && !text.is_ascii() { self.afford(9 * text.len() as u128) } else { Ok(()) }
    }

    /// A vector of zeros, or an error if it exceeds the cap or the free memory.
    pub(super) fn zeroed<T: Zeroable>(&self, len: usize) -> Result<Vec<T>, Error> {
        self.check_cap(len as u128 * size_of::<T>() as u128)?;
        Ok(memory::zeroed(len)?)
    }

    pub(super) fn reserve<T>(&self, vector: &mut Vec<T>, more: usize) -> Result<(), Error> {
        self.check_cap((vector.len() as u128 + more as u128) * size_of::<T>() as u128)?;
        Ok(memory::reserve(vector, more)?)
    }

    /// Lengthens a vector to `len` with default values.
    pub(super) fn grow<T: Clone + Default>(&self, vector: &mut Vec<T>, len: usize) -> Result<(), Error> {
        self.reserve(vector, len - vector.len()).map(|()| vector.resize(len, T::default()))
    }

    fn check_cap(&self, bytes: u128) -> Result<(), Error> {
        match self.memory_cap {
            Some(cap) if bytes > cap as u128 => {
                Err(Error::invalid(format!("this needs {bytes} bytes of memory, and the cap is {cap}")))
            }
            _ => Ok(()),
        }
    }
}
