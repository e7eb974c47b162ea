//! Number triangles: row i has i + 1 values, and the rest of the square is walls.

use super::cells::{Block, Whole};
use super::fields::Separator;
use super::lines::Lines;
use super::row::RowReader;
use super::sample::{self, Line, Sample};
use super::table::miscounted;
use crate::read::{About, Choice, Format, Raster, ReadOptions};
use crate::{Error, with_values};

pub struct Triangle {
    /// How many lines stand above the top.
    heading: u64,
    /// The line that gives the number of rows, and that number.
    count: Option<(u64, u64)>,
    separator: Separator,
    reader: RowReader,
}

impl Triangle {
    /// The triangle, if the text is one or is said to be one. `lines` are the sample's.
    pub fn find(
        sample: &Sample,
        lines: &[Line],
        separator: Separator,
        options: &ReadOptions,
    ) -> Result<Option<Self>, Error> {
        let asked = options.format == Some(Format::Triangle);
        let rows = &lines[lines.iter().take_while(|line| !line.is_plain_row()).count()..];
        let count = match rows {
            [count, top, ..] if count.filled == 1 && top.filled == 1 && options.header != Choice::No => {
                count.sizes().map(|(rows, _)| (count.number, rows))
            }
            _ => None,
        };
        let rows = &rows[usize::from(count.is_some())..];
        let grows = rows
            .iter()
            .zip(1..=3)
            .all(|(row, length)| (row.count, row.filled) == (length, length) && row.is_plain_row());
        let found = match rows {
            [] | [_] => false,
            // A size above its one row, and one cell as pandas prints it.
            [top, row] if count.is_none() => {
                grows && !matches!((top.first.text, row.first.text), ("1", _) | ("0", "0"))
            }
            _ => grows,
        };
        if !(asked || found && options.format.is_none() && separator != Separator::Nothing) {
            return Ok(None);
        }
        let top = rows.first().ok_or_else(|| Error::invalid("there are no numbers in it"))?;
        if options.header == Choice::Yes && top.number == lines[0].number {
            return Err(top.fault("this is the top of a triangle, not a header"));
        }
        let mut reader = RowReader::default();
        (reader.notation, reader.power) = (sample::notation(rows, 0, options)?, sample.power);
        Ok(Some(Self { heading: top.number - 1, count, separator, reader }))
    }

    pub fn read(mut self, mut lines: Lines, options: &ReadOptions) -> Result<Raster, Error> {
        let mut about = About::new(Format::Triangle);
        about.notes.extend(lines.skip_heading(self.heading)?);
        let (mut whole, mut block, mut side) = (Whole::new(options), Block::default(), 0);
        while let Some((line, number)) = lines.next()? {
            block.truncate(0);
            let has = self.reader.append(line, number, self.separator, &mut block)?.filled;
            if has == side + 1 {
                block.truncate(has);
                whole.append(&block)?;
                side += 1;
            } else if has > 0 {
                let needs = side + 1;
                return Err(Error::at(
                    number,
                    format!("row {needs} of a triangle needs {needs} values, but has {has}"),
                ));
            }
        }
        if let Some((line, rows)) = self.count.filter(|&(_, rows)| rows != side as u64) {
            return Err(miscounted(line, rows, side as u64));
        }
        self.reader.finish(&mut about)?;
        about
            .notes
            .push("read a triangle, whose rows begin at the left; the cells to their right are walls".into());
        let (mut values, mask) = whole.finish(1, 1)?;
        with_values!(&mut values, values => spread(values, side, Default::default(), options))?;
        let mut mask = mask.unwrap_or_default();
        spread(&mut mask, side, true, options)?;
        Ok(Raster { mask: Some(mask), ..Raster::new(values, (side, side), about) })
    }
}

/// Moves the rows, which lie end to end, to their places in a square.
fn spread<T: Copy + Default>(
    cells: &mut Vec<T>,
    side: usize,
    filler: T,
    options: &ReadOptions,
) -> Result<(), Error> {
    options.reserve(cells, side.saturating_mul(side) - cells.len())?;
    cells.resize(side * side, T::default());
    for row in (0..side).rev() {
        let start = row * (row + 1) / 2;
        cells.copy_within(start..=start + row, row * side);
        cells[row * side..][row + 1..side].fill(filler);
    }
    Ok(())
}
