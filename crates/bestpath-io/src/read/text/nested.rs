//! Splits a list of lists, as JSON, Python, NumPy, C and MATLAB write it, into the text of its rows.

use super::calls::{ends_in_arithmetic, is_conversion};
use super::fields::{Fields, Separator, normalise};
use super::lines::LineReader;
use super::number::is_value;
use super::row::RowText;
use crate::Error;
use crate::read::ReadOptions;

/// A line break within a row is stored as a vertical tab, which is white space that can be recognised.
const LINE_BREAK: u8 = 0x0b;
const CALCULATED: &str = "this list is part of a calculation; save the result instead";

/// Where a list of rows begins in `head`. Only titles, and a name such as `a = array(`, may come before it.
pub fn find_start(head: &[u8]) -> Option<usize> {
    let mut offset = 0;
    for line in head.split_inclusive(|byte| matches!(byte, b'\n' | b'\r')) {
        let text = normalise(line);
        let first = text.split([' ', '\t', ',', ';', '\r', '\n']).find(|word| !word.is_empty());
        let comment = text.trim_start().starts_with(['#', '/', '%']);
        if first.is_some_and(is_value) && !comment || text.trim_start().starts_with("[,") {
            return None;
        }
        if let Some(at) = (0..line.len().min(200))
            .filter(|&at| !comment && is_opener(line[at]))
            .find(|&at| opens_list(&line[..at], &head[offset + at..]))
        {
            return Some(offset + at);
        }
        offset += line.len();
    }
    None
}

/// Whether the bracket that `rest` begins with opens a list of rows. `before` is its line up to there.
fn opens_list(before: &[u8], rest: &[u8]) -> bool {
    let is_call_or_index = before.last().is_some_and(u8::is_ascii_alphanumeric);
    let lead =
        rest.iter().take(200).take_while(|&&byte| is_opener(byte) || byte.is_ascii_whitespace()).count();
    let depth = rest[..lead].iter().filter(|&&byte| is_opener(byte)).count();
    let word = rest[lead..].split(|byte| b" \t\r\n,;])}".contains(byte)).next().unwrap_or_default();
    let word = normalise(&word[..word.len().min(100)]);
    let has_value =
        is_value(word.trim_matches(['"', '\''])) || word.starts_with("np.") || word.starts_with("float(");
    let stands_alone = normalise(before).trim().is_empty() || before.ends_with(b"(");
    // MATLAB writes `A = [1 2; 3 4]`. Without a semicolon, it may be a title such as `size = [2, 2]`.
    let end = rest.iter().position(|&byte| byte == b']').map_or(rest.len(), |end| rest.len().min(end + 2));
    let is_matlab = before.trim_ascii_end().ends_with(b"=") && rest[..end].contains(&b';');
    let is_flat_list = rest[0] == b'[' && (stands_alone || is_matlab);
    !is_call_or_index && (has_value && (depth >= 2 || is_flat_list) || depth > 2)
}

/// The lengths of the first two rows of the list that begins at `start`. A row that cannot be read has 0.
pub fn row_lengths(head: &[u8], start: usize, options: &ReadOptions) -> [usize; 2] {
    let mut lines = LineReader::new(Box::new(head), options);
    let Ok(mut nested) = ListReader::new(&mut lines, start, options) else { return [0; 2] };
    [(); 2].map(|()| match nested.next(&mut lines) {
        Ok(Some(row)) => Fields::new(&normalise(row.text), row.separator).count(),
        _ => 0,
    })
}

fn is_opener(byte: u8) -> bool {
    matches!(byte, b'[' | b'(' | b'{')
}

/// A state machine that takes the input a byte at a time, since a list may all be on one line.
#[derive(Default)]
pub struct ListReader {
    options: ReadOptions,
    /// The line that is being read.
    pub line: u64,
    /// The line on which the latest row began.
    row_line: u64,
    previous: u8,
    depth: usize,
    /// How deep the rows are: 1 for lists one after another, 2 for a list of lists.
    row_depth: Option<usize>,
    /// Whether the latest bracket was an opening one, so that the text since then may be a row.
    in_row: bool,
    /// Whether the reader is inside the brackets of a call such as `np.float64(1.5)`.
    in_call: bool,
    /// Whether the outermost list has ended on this line.
    after_list: bool,
    after_semicolon: bool,
    /// The text since the latest bracket.
    text: Vec<u8>,
}

impl ListReader {
    /// Starts to read at `start` bytes into `lines`, where the list begins.
    pub fn new(lines: &mut LineReader, start: usize, options: &ReadOptions) -> Result<Self, Error> {
        let mut nested = Self { options: options.clone(), line: 1, row_line: 1, ..Self::default() };
        let before = lines.peek(start)?;
        before.iter().for_each(|&byte| nested.count_line(byte));
        if ends_in_arithmetic(before) {
            return Err(nested.error(CALCULATED));
        }
        lines.skip(start);
        Ok(nested)
    }

    /// The next row, or `None` at the end of the input.
    pub fn next(&mut self, lines: &mut LineReader) -> Result<Option<RowText<'_>>, Error> {
        self.text.clear();
        loop {
            let piece = lines.peek(1 << 12)?;
            if piece.is_empty() {
                self.end_outside_text()?;
                return if self.depth == 0 {
                    Ok(None)
                } else {
                    Err(self.error("the text ends inside a list"))
                };
            }
            self.options.reserve(&mut self.text, piece.len())?;
            let (mut used, mut complete) = (0, false);
            while used < piece.len() && !complete {
                complete = self.take(piece[used])?;
                self.count_line(piece[used]);
                used += 1;
            }
            lines.skip(used);
            if complete {
                self.options.afford_decoding(&self.text)?;
                let padding = self.text.iter().rev().take_while(|byte| b" \t\x0b".contains(byte)).count();
                let row = self.text[..self.text.len() - padding].trim_ascii();
                let separator =
                    if row.contains(&b',') { Separator::Delimiter(b',') } else { Separator::Whitespace };
                if self.row_depth == Some(1)
                    && separator == Separator::Whitespace
                    && row.contains(&LINE_BREAK)
                {
                    return Err(
                        self.error("this list may be one row or several; put each row in its own brackets")
                    );
                }
                let text = row.strip_suffix(b",").unwrap_or(row);
                return Ok(Some(RowText { text, line: self.row_line, separator }));
            }
        }
    }

    #[inline]
    fn count_line(&mut self, byte: u8) {
        self.line += u64::from(byte == b'\r' || (byte == b'\n' && self.previous != b'\r'));
        self.previous = byte;
    }

    /// Takes a byte, and returns whether it completes a row.
    #[inline]
    fn take(&mut self, byte: u8) -> Result<bool, Error> {
        match byte {
            b'(' if self.previous.is_ascii_alphanumeric() && self.depth > 0 => {
                let name =
                    self.text.iter().rev().take_while(|&&b| b.is_ascii_alphanumeric() || b == b'.').count();
                let start = self.text.len() - name;
                if !is_conversion(&self.text[start..]) {
                    return Err(self.error("a list may hold only numbers and walls"));
                }
                self.text.truncate(start);
                self.in_call = true;
            }
            b')' if self.in_call => self.in_call = false,
            b'[' | b'(' | b'{' => self.open()?,
            b']' | b')' | b'}' if self.depth > 0 => return self.close(),
            // MATLAB ends a row with a semicolon.
            b';' if self.in_row && self.depth == 1 => {
                self.after_semicolon = true;
                return Ok(self.row_depth.replace(1) != Some(2));
            }
            b'\n' | b'\r' if self.depth == 0 => self.end_outside_text()?,
            b'\n' | b'\r' if !self.text.is_empty() => {
                self.text.push(if self.in_row { LINE_BREAK } else { b' ' })
            }
            b' ' | b'\n' | b'\r' if self.text.is_empty() => {}
            _ => self.text.push(byte),
        }
        Ok(false)
    }

    fn open(&mut self) -> Result<(), Error> {
        self.expect_no_values()?;
        if self.depth == 2 {
            return Err(self.error("lists are nested more than 2 deep; give one list of rows"));
        } else if self.depth == 0 && self.row_depth == Some(2) {
            return Err(self.error("a second list begins here; give one list of rows"));
        }
        (self.depth, self.in_row, self.row_line) = (self.depth + 1, true, self.line);
        Ok(())
    }

    fn close(&mut self) -> Result<bool, Error> {
        // MATLAB allows a semicolon after the last row too.
        let is_row =
            std::mem::take(&mut self.in_row) && !(self.after_semicolon && self.text.trim_ascii().is_empty());
        if !is_row {
            self.expect_no_values()?;
        } else if self.row_depth.replace(self.depth).is_some_and(|depth| depth != self.depth) {
            return Err(self.error("this row is not nested as deep as those above"));
        }
        self.depth -= 1;
        self.after_list = self.depth == 0;
        Ok(is_row)
    }

    /// Checks the text outside the lists. An ending such as `, dtype=int8)` is dropped, but numbers are an
    /// error.
    fn end_outside_text(&mut self) -> Result<(), Error> {
        self.options.afford_decoding(&self.text)?;
        let text = normalise(&self.text);
        let code = text.split(['#', '%']).next().unwrap_or_default().trim_end_matches([' ', '\t', ';', ')']);
        let is_transposed = self.after_semicolon && code.trim_start_matches('.').starts_with('\'')
            || code.ends_with(".T")
            || code.contains(".transpose(");
        if self.after_list && is_transposed {
            return Err(self.error("this list is transposed; save the result instead"));
        }
        if self.after_list && [" * ", " / "].iter().any(|sign| code.trim_start_matches(')').starts_with(sign))
        {
            return Err(self.error(CALCULATED));
        }
        let closing = self.after_list && !text.contains(|c: char| c.is_ascii_digit());
        if closing || text.contains("dtype=") || text.trim() == "}" {
            self.text.clear();
        }
        self.after_list = false;
        if self.depth == 0 { self.expect_no_values() } else { Ok(()) }
    }

    fn expect_no_values(&mut self) -> Result<(), Error> {
        self.options.afford_decoding(&self.text)?;
        let text = normalise(&self.text);
        let stray = text.trim_matches(|c: char| c.is_whitespace() || c == ',');
        if stray == "..." {
            return Err(self.error(
                "\"...\" stands for rows that were left out in printing; save the array to a file instead",
            ));
        } else if !stray.is_empty() {
            return Err(self.error(&format!("{} is outside the list's rows", crate::error::quote(stray))));
        }
        self.text.clear();
        Ok(())
    }

    fn error(&self, message: &str) -> Error {
        Error::at(self.line, message)
    }
}
