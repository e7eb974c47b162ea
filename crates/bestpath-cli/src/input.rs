//! The options for reading a grid, and the reading itself.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use bestpath::{Cost, Number, Rules};
use bestpath_io::read::{
    self, About, Choice, DecimalMark, Format, Hint, Legend, Message, Opened, Raster, ReadOptions, Setting,
};
use bestpath_io::{Error, counted};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::output;
use crate::progress::Progress;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Reading")]
pub struct ReadArgs {
    /// Make a wall of each cell that equals V; repeatable
    #[arg(long, value_name = "V", allow_hyphen_values = true)]
    wall: Vec<Number>,
    /// The file's format; digits and chars are maps with one character for each cell
    #[arg(long, value_name = "FORMAT", default_value = "auto", value_parser = or_auto(Format::WORDS))]
    read: String,
    /// Whether the first line gives the size or labels the columns
    #[arg(long, value_name = "WHETHER", default_value = "auto", value_parser = choice())]
    header: Choice,
    /// Whether the first column labels the rows
    #[arg(long, value_name = "WHETHER", default_value = "auto", value_parser = choice())]
    labels: Choice,
    /// The decimal mark; the other one may group thousands
    #[arg(long, value_name = "MARK", default_value = "auto", value_parser = or_auto(DecimalMark::WORDS))]
    decimal: String,
    /// The band of an image or a 3-D array, counted from 1
    #[arg(long, value_name = "N")]
    pub band: Option<usize>,
    /// The sheet of a workbook [default: the first]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// Add or change the characters of a maze, as in '~=5,T=wall'
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    legend: Option<Legend>,
    /// The characters of a maze that the rules name.
    #[arg(skip)]
    pub named: Vec<char>,
}

fn or_auto(words: &'static [&'static str]) -> PossibleValuesParser {
    PossibleValuesParser::new(["auto"].iter().chain(words))
}

fn choice() -> impl TypedValueParser<Value = Choice> {
    PossibleValuesParser::new(Choice::WORDS).try_map(|word| word.parse::<Choice>())
}

impl ReadArgs {
    /// Opens a file, or standard input for `-`, and hands it to `take` under a progress bar.
    pub fn open<T>(&self, path: &Path, take: impl FnOnce(Opened) -> Result<T, Error>) -> Result<T> {
        self.open_on(1, path, take)
    }

    pub fn options(&self, threads: usize) -> ReadOptions {
        ReadOptions {
            format: self.read.parse().ok(),
            header: self.header,
            labels: self.labels,
            decimal: self.decimal.parse().ok(),
            band: self.band,
            sheet: self.sheet.clone(),
            legend: self.legend.clone(),
            named: self.named.clone(),
            helpers: bestpath_base::threads::count(threads) - 1,
            ..ReadOptions::default()
        }
    }

    /// Like [`open`](Self::open), on up to `threads` threads. 0 means one for each core.
    pub fn open_on<T>(
        &self,
        threads: usize,
        path: &Path,
        take: impl FnOnce(Opened) -> Result<T, Error>,
    ) -> Result<T> {
        let (source, size) = Source::open(path)?;
        let progress = if is_typed(path) {
            output::tell("reading the grid from standard input; end it with Ctrl-D (Ctrl-Z on Windows)");
            Progress::hidden()
        } else {
            Progress::bytes("reading", size)
        };
        read::open(
            progress.watch(source),
            Some(path).filter(|&path| path.as_os_str() != "-"),
            &self.options(threads),
        )
        .and_then(take)
        .map_err(|error| anyhow!(error.in_file(name(path).as_ref()).spell(flag)))
    }

    pub fn read(&self, path: &Path) -> Result<Raster> {
        self.open(path, |opened| opened.read_all())
    }

    /// The values that are walls: those given with `--wall`, and the file's no-data value.
    pub fn walls(&self, no_data: Option<Number>) -> Vec<Number> {
        self.wall.iter().copied().chain(no_data).collect()
    }
}

/// A hint as the flag that a user would type in a shell.
pub fn flag(hint: Hint) -> String {
    let (name, setting) = hint.parts();
    let name = if name == "format" { "read".into() } else { name.replace('_', "-") };
    match setting {
        Setting::Text(text) if text.chars().all(|c| c.is_alphanumeric() || c == ':') => {
            format!("--{name} {text}")
        }
        Setting::Text(text) if text.contains(|c: char| c == '\'' || c.is_control()) => {
            format!("--{name} {text:?}")
        }
        // The command prompt of Windows takes single quotes as part of the text.
        Setting::Text(text) if cfg!(windows) && !text.contains(['"', '$', '`']) => {
            format!("--{name} \"{text}\"")
        }
        Setting::Text(text) => format!("--{name} '{text}'"),
        Setting::Number(number) => format!("--{name} {number}"),
        Setting::On => format!("--{name}"),
    }
}

/// A file's notes or warnings, with their options as flags.
pub fn spelled(messages: &[Message]) -> Vec<String> {
    messages.iter().map(|message| message.spell(flag)).collect()
}

/// Prints a file's notes or warnings on standard error.
pub fn tell_all(kind: &str, messages: &[Message]) {
    spelled(messages).iter().for_each(|message| output::tell(format_args!("{kind}: {message}")));
}

/// Whether the input is typed at a terminal.
pub fn is_typed(path: &Path) -> bool {
    path.as_os_str() == "-" && io::stdin().is_terminal()
}

/// An input's name in messages.
pub fn name(path: &Path) -> String {
    if path.as_os_str() == "-" { "standard input".into() } else { path.display().to_string() }
}

pub enum Source {
    File(File),
    Stdin(io::Stdin),
}

impl Source {
    /// Opens a file or standard input, and returns it with its size if that is known.
    pub fn open(path: &Path) -> Result<(Self, Option<u64>)> {
        if path.as_os_str() == "-" {
            return Ok((Self::Stdin(io::stdin()), None));
        }
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        let size = file.metadata().ok().filter(|about| about.is_file()).map(|about| about.len());
        Ok((Self::File(file), size))
    }
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::File(file) => file.read(buffer),
            Self::Stdin(stdin) => stdin.read(buffer),
        }
    }
}

impl Seek for Source {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        match self {
            Self::File(file) => file.seek(to),
            Self::Stdin(_) => Err(io::ErrorKind::NotSeekable.into()),
        }
    }
}

/// Prints the file's warnings on standard error, and its notes too unless the summary will show them.
pub fn tell_about(about: &About, rules: &Rules, in_summary: bool) {
    if !in_summary {
        tell_all("note", &about.notes);
    }
    tell_all("warning", &about.warnings_as_stored());
    let Some(place) =
        about.georeference.filter(|_| rules.cost() == Cost::Distance && rules.spacing() == (1.0, 1.0))
    else {
        return;
    };
    // Rounding to `f32` drops the noise that reprojection leaves in the last digits.
    let (width, height) = (place.cell_size().0 as f32, place.cell_size().1 as f32);
    let (unit, advice) = if about.system.as_ref().is_some_and(|system| system.degrees) {
        (
            " degrees",
            "a degree's length changes with latitude, so use `bestpath map` for true distances".into(),
        )
    } else if !place.is_square() {
        ("", format!("use --spacing {height},{width} for map units"))
    } else if width != 1.0 {
        (
            "",
            format!(
                "use --spacing {width},{width} for map units, or multiply the total by {width} if it has no other costs"
            ),
        )
    } else {
        return;
    };
    output::tell(format_args!(
        "warning: the file's cell size is {width} x {height}{unit}, but --cost distance takes cells as unit squares; {advice}"
    ));
}

/// The lines of a summary that describe the grid.
pub fn summarise(out: &mut dyn Write, raster: &Raster, walls: &[Number]) -> io::Result<()> {
    let ((rows, cols), walls) = (raster.shape, counted(raster.count_blocked(walls), "wall"));
    output::entry(out, "grid", format_args!("{rows} x {cols}, {walls}"))?;
    spelled(&raster.about.notes).iter().try_for_each(|note| output::entry(out, "note", note))
}
