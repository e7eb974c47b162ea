//! Shows the TIFF decoder a file with two tags changed, so that it hands over samples as they are stored.
//!
//! It inverts "white is zero" images, drops extra bands and refuses palettes, so every page says that
//! it is plain grey. And it fails on some valid LZW tiles that overhang the right edge (issue 395 of
//! image-rs/image-tiff), so the width is rounded up to whole tiles.

use std::io::{self, Read, Seek, SeekFrom};

const MOST_PAGES: usize = 1000;
const SUBFILE_TYPE: u64 = 254;
const WIDTH: u64 = 256;
const PHOTOMETRIC: u64 = 262;
const TILE_WIDTH: u64 = 322;
const BLACK_IS_ZERO: u64 = 1;
const YCBCR: u64 = 6;
/// The types of a tag's value: 16, 32 and 64 bits.
const SHORT: u64 = 3;
const LONG: u64 = 4;
const LONG8: u64 = 16;

/// The subfile type of a page that masks the first.
pub const MASK: u64 = 4;

/// What a page's tags really say.
#[derive(Clone, Copy, Default)]
pub struct Page {
    /// Bit 0 marks a reduced copy of another page, and bit 2 a mask.
    pub subfile_type: u64,
    pub width: u64,
    /// How the samples make colours.
    pub photometric: u64,
}

/// A file with a few bytes replaced.
pub struct Patched<R> {
    file: R,
    position: u64,
    patches: Vec<(u64, u8)>,
}

impl<R: Read + Seek> Patched<R> {
    pub fn new(mut file: R) -> io::Result<(Self, Vec<Page>)> {
        let mut start = [0; 4];
        file.rewind()?;
        file.read_exact(&mut start)?;
        let mut walk =
            Walk { file, little: start[0] == b'I', big_tiff: start.contains(&b'+'), patches: Vec::new() };
        walk.file.seek(SeekFrom::Start(walk.word() as u64))?;
        let (mut pages, mut seen, mut next) = (Vec::new(), vec![0], walk.number(walk.word())?);
        while !seen.contains(&next) && pages.len() < MOST_PAGES {
            seen.push(next);
            pages.push(walk.page(next)?);
            next = walk.number(walk.word())?;
        }
        walk.file.rewind()?;
        Ok((Self { file: walk.file, position: 0, patches: walk.patches }, pages))
    }
}

struct Walk<R> {
    file: R,
    little: bool,
    big_tiff: bool,
    patches: Vec<(u64, u8)>,
}

impl<R: Read + Seek> Walk<R> {
    /// The size of an offset.
    fn word(&self) -> usize {
        if self.big_tiff { 8 } else { 4 }
    }

    fn number(&mut self, size: usize) -> io::Result<u64> {
        let mut bytes = [0; 8];
        self.file.read_exact(&mut bytes[..size])?;
        if !self.little {
            bytes[..size].reverse();
        }
        Ok(u64::from_le_bytes(bytes))
    }

    fn page(&mut self, offset: u64) -> io::Result<Page> {
        // Where each tag's entry is, and its value.
        let [mut subfile_type, mut width, mut photometric, mut tile_width] = [None; 4];
        self.file.seek(SeekFrom::Start(offset))?;
        for _ in 0..self.number(if self.big_tiff { 8 } else { 2 })?.min(u16::MAX.into()) {
            let at = self.file.stream_position()?;
            let (tag, kind, _count) = (self.number(2)?, self.number(2)?, self.number(self.word())?);
            let size = match kind {
                SHORT => 2,
                LONG8 => self.word(),
                _ => 4,
            };
            let entry = Some((at, self.number(size)?));
            self.number(self.word() - size)?;
            match tag {
                SUBFILE_TYPE => subfile_type = entry,
                WIDTH => width = entry,
                PHOTOMETRIC => photometric = entry,
                TILE_WIDTH => tile_width = entry,
                _ => {}
            }
        }
        let value = |entry: Option<(u64, u64)>| entry.map_or(0, |(_, value)| value);
        // Only the first page and its mask are ever decoded.
        if self.patches.is_empty() || value(subfile_type) == MASK {
            // YCbCr may be subsampled, which only the decoder can tell.
            if let Some((at, _)) = photometric.filter(|&(_, value)| value != YCBCR) {
                self.replace(at, BLACK_IS_ZERO);
            }
            if let (Some((at, width)), Some((_, tile))) = (width, tile_width) {
                self.replace(at, width.checked_next_multiple_of(tile).unwrap_or(width));
            }
        }
        Ok(Page { subfile_type: value(subfile_type), width: value(width), photometric: value(photometric) })
    }

    /// Gives the entry at an offset a 32-bit value.
    fn replace(&mut self, entry: u64, value: u64) {
        for (at, number, size) in
            [(entry + 2, LONG, 2), (entry + 4 + self.word() as u64, value.min(u32::MAX.into()), 4)]
        {
            let bytes =
                if self.little { &number.to_le_bytes()[..size] } else { &number.to_be_bytes()[8 - size..] };
            self.patches.extend((at..).zip(bytes.iter().copied()));
        }
    }
}

impl<R: Read> Read for Patched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        for &(at, byte) in &self.patches {
            if let Some(index) = at.checked_sub(self.position).filter(|&index| index < count as u64) {
                buffer[index as usize] = byte;
            }
        }
        self.position += count as u64;
        Ok(count)
    }
}

impl<R: Seek> Seek for Patched<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = self.file.seek(to)?;
        Ok(self.position)
    }
}
