//! Makes the TIFF decoder hand over samples as they are stored.
//!
//! It inverts "white is zero" images, drops extra bands and refuses palettes. So it is shown a file
//! in which every page says that it is plain grey.

use std::io::{self, Read, Seek, SeekFrom};

const MOST_PAGES: usize = 1000;
const SUBFILE_TYPE: u64 = 254;
const PHOTOMETRIC: u64 = 262;
const BLACK_IS_ZERO: u64 = 1;
const YCBCR: u64 = 6;

#[derive(Clone, Copy, Default)]
pub struct Page {
    /// Bit 0 marks a reduced copy of another page, and bit 2 a mask.
    pub subfile_type: u64,
    /// How the file says that its samples make colours.
    pub photometric: u64,
}

/// A file with a few bytes replaced.
pub struct AsGrey<R> {
    file: R,
    position: u64,
    patches: Vec<(u64, u8)>,
}

impl<R: Read + Seek> AsGrey<R> {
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
        let mut page = Page::default();
        self.file.seek(SeekFrom::Start(offset))?;
        for _ in 0..self.number(if self.big_tiff { 8 } else { 2 })?.min(u16::MAX.into()) {
            let (tag, kind, _count) = (self.number(2)?, self.number(2)?, self.number(self.word())?);
            // The two tags are 16-bit (type 3) or 32-bit numbers, held in the entry itself.
            let size = if kind == 3 { 2 } else { 4 };
            let value = self.number(size)?;
            if tag == SUBFILE_TYPE {
                page.subfile_type = value;
            } else if tag == PHOTOMETRIC && page.photometric == 0 {
                page.photometric = value;
                // YCbCr may be subsampled, which only the decoder can tell.
                if value != YCBCR {
                    let end = self.file.stream_position()?;
                    let low_byte = end - if self.little { size as u64 } else { 1 };
                    self.patches.retain(|&(at, _)| at != low_byte);
                    self.patches.push((low_byte, BLACK_IS_ZERO as u8));
                }
            }
            self.number(self.word() - size)?;
        }
        Ok(page)
    }
}

impl<R: Read> Read for AsGrey<R> {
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

impl<R: Seek> Seek for AsGrey<R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = self.file.seek(to)?;
        Ok(self.position)
    }
}
