//! A generated input, held in memory.

use std::io::{self, Write};

use bestpath::Grid;

use crate::preset::{Preset, Size};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Table {
    pub size: Size,
    /// Row after row.
    pub values: Vec<i16>,
}

impl Table {
    pub fn grid(&self) -> Result<Grid<'_>, bestpath::Error> {
        Grid::new(&self.values, self.size.0, self.size.1)
    }

    pub fn write(&self, preset: Preset, out: &mut dyn Write) -> io::Result<()> {
        write_input(preset, self.size, self.values.iter().copied(), out)
    }
}

/// Writes an input in the contest's format, as the values come.
pub fn write_input(
    preset: Preset,
    (rows, cols): Size,
    values: impl Iterator<Item = i16>,
    out: &mut dyn Write,
) -> io::Result<()> {
    const CHUNK: usize = 1 << 16;
    let header =
        if preset == Preset::Descent && cols == 3 { format!("{rows}\n") } else { format!("{rows} {cols}\n") };
    let (mut text, mut digits) = (header.into_bytes(), itoa::Buffer::new());
    for (value, col) in values.zip((1..=cols).cycle()) {
        text.extend_from_slice(digits.format(value).as_bytes());
        text.push(if col == cols { b'\n' } else { b' ' });
        if text.len() >= CHUNK {
            out.write_all(&text)?;
            text.clear();
        }
    }
    out.write_all(&text)
}
