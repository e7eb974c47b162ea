//! Buffers the input so that it can be looked at ahead, and splits it at any kind of line ending.

use std::io::{ErrorKind, Read};

use super::quotes;
use crate::Error;
use crate::read::{Cause, Message, ReadOptions};

const READ_SIZE: usize = 1 << 16;
const LONGEST_LINE: usize = 1 << 30;

pub struct LineReader<'a> {
    input: Box<dyn Read + 'a>,
    options: ReadOptions,
    buffer: Vec<u8>,
    /// `buffer[at..end]` holds the bytes that are read but not yet used.
    at: usize,
    end: usize,
    /// Where the latest line began, and the number of the line before it.
    latest: (usize, u64),
    ended: bool,
    /// The number of the latest line, from 1.
    number: u64,
}

impl<'a> LineReader<'a> {
    pub fn new(input: Box<dyn Read + 'a>, options: &ReadOptions) -> Self {
        let (options, buffer) = (options.clone(), Vec::new());
        Self { input, options, buffer, at: 0, end: 0, latest: (0, 0), ended: false, number: 0 }
    }

    /// The next `count` bytes, or fewer only if the input ends. They stay unread.
    pub fn peek(&mut self, count: usize) -> Result<&[u8], Error> {
        while self.end - self.at < count && !self.ended {
            self.refill()?;
        }
        Ok(&self.buffer[self.at..self.end.min(self.at + count)])
    }

    pub fn skip(&mut self, count: usize) {
        self.at += count;
    }

    /// The next line without its ending, and its number.
    #[inline]
    pub fn next(&mut self) -> Result<Option<(&[u8], u64)>, Error> {
        let mut searched = 0;
        let (length, ending) = loop {
            let rest = &self.buffer[self.at..self.end];
            match line_end(&rest[searched..]) {
                // A CR may be the start of a longer ending.
                Some((at, ending)) if self.ended || searched + at + 2 < rest.len() => {
                    break (searched + at, ending);
                }
                Some((at, _)) => searched += at,
                None if self.ended && rest.is_empty() => return Ok(None),
                None if self.ended => break (rest.len(), 0),
                None => searched = rest.len(),
            }
            self.refill()?;
        };
        self.latest = (self.at, self.number);
        self.at += length + ending;
        self.number += 1;
        let line = &self.buffer[self.latest.0..][..length];
        self.options.afford_decoding(line)?;
        Ok(Some((line, self.number)))
    }

    /// Like [`next`](Self::next), but a line that ends within quotes is joined to the lines that follow.
    pub fn next_record(&mut self) -> Result<Option<(&[u8], u64)>, Error> {
        let Some((line, number)) = self.next()? else { return Ok(None) };
        let mut length = line.len();
        if line.contains(&b'"') && quotes::record_length(line).is_none() {
            self.put_back();
            let text = self.peek(length + quotes::LONGEST_QUOTED)?;
            length = quotes::record_length(text).ok_or_else(|| quotes::unclosed(number))?;
            let ending = line_end(&text[length..]).map_or(0, |(_, ending)| ending);
            let count = quotes::line_count(&text[..length]);
            self.latest = (self.at, self.number);
            (self.at, self.number) = (self.at + length + ending, self.number + count);
        }
        Ok(Some((&self.buffer[self.latest.0..][..length], number)))
    }

    /// Skips the first `count` lines. Returns a note unless they are all blank.
    pub fn skip_heading(&mut self, count: u64) -> Result<Option<Message>, Error> {
        let mut has_text = false;
        while self.number < count
            && let Some((line, _)) = self.next()?
        {
            has_text |= !line.trim_ascii().is_empty();
        }
        let note = format!("skipped the size or title above line {}", count + 1);
        Ok(has_text.then(|| Cause::SkippedLines { first: 1, last: count }.saying(note)))
    }

    /// Makes the next read return the latest line again.
    pub fn put_back(&mut self) {
        (self.at, self.number) = self.latest;
    }

    #[cold]
    fn refill(&mut self) -> Result<(), Error> {
        if self.at > 0 {
            self.buffer.copy_within(self.at..self.end, 0);
            (self.at, self.end) = (0, self.end - self.at);
        }
        if self.end >= LONGEST_LINE {
            return Err(Error::at(self.number + 1, "this line is longer than 1 GB"));
        } else if self.end == self.buffer.len() {
            self.options.grow(&mut self.buffer, self.end + READ_SIZE)?;
        }
        match self.input.read(&mut self.buffer[self.end..]) {
            Ok(0) => self.ended = true,
            Ok(count) => self.end += count,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }
}

/// Where the first line ends, and the length of its ending: LF, CR, CR LF, or the CR CR LF that
/// Python's csv module writes on Windows.
#[inline]
pub fn line_end(text: &[u8]) -> Option<(usize, usize)> {
    let at = memchr::memchr2(b'\n', b'\r', text)?;
    Some(match text[at..] {
        [b'\r', b'\n', ..] => (at, 2),
        [b'\r', b'\r', b'\n', ..] => (at, 3),
        _ => (at, 1),
    })
}
