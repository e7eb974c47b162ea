//! The first lines of a text, from which its separator and its number format are detected.

use super::fields::{Field, Fields, Separator, normalise};
use super::lines::{LineReader, line_end};
use super::number::{self, NumberFormat, is_value};
use super::quotes;
use crate::Error;
use crate::read::{DecimalMark, Format, Message, ReadOptions};

/// A sample has at most `MOST_ROWS` lines of numbers. More input is read while it has under `FEWEST_ROWS`.
const MOST_ROWS: usize = 100;
const FEWEST_ROWS: usize = 6;
const MOST_LINES: u64 = 100_000;

/// A line of the sample, split into fields.
pub struct Line<'a> {
    pub number: u64,
    pub text: &'a str,
    pub separator: Separator,
    /// The number of fields.
    pub count: usize,
    /// The number of fields without the empty ones at the end.
    pub filled: usize,
    /// The number of values, which are numbers and wall marks.
    pub values: usize,
    /// The number of words, which are the fields that are neither values nor empty.
    pub words: usize,
    pub first: Field<'a>,
}

impl<'a> Line<'a> {
    pub fn new(number: u64, text: &'a str, separator: Separator) -> Self {
        let separator = separator.for_line(text);
        let first = Fields::new(text, separator).next().unwrap_or(Field { text: "", quoted: false });
        let mut line = Self { number, text, separator, count: 0, filled: 0, values: 0, words: 0, first };
        for field in line.fields() {
            line.count += 1;
            if !field.text.is_empty() {
                line.filled = line.count;
                *if is_value(field.text) { &mut line.values } else { &mut line.words } += 1;
            }
        }
        line
    }

    pub fn fields(&self) -> Fields<'a> {
        Fields::new(self.text, self.separator)
    }

    pub fn starts_with_value(&self) -> bool {
        is_value(self.first.text)
    }

    /// Whether the line has values and no words.
    pub fn is_plain_row(&self) -> bool {
        self.values > 0 && self.words == 0
    }

    /// Whether the line is one word followed by values.
    pub fn is_labelled_row(&self) -> bool {
        self.values > 0
            && self.words == 1
            && !self.first.text.is_empty()
            && !self.starts_with_value()
            && !self.is_comment()
    }

    pub fn is_row(&self) -> bool {
        self.is_plain_row() || self.is_labelled_row()
    }

    pub fn is_comment(&self) -> bool {
        // In a CSV file, "#" may be the name of a column of row numbers.
        let is_cell = (self.first.text == "#" && matches!(self.separator, Separator::Delimiter(_)))
            || is_formula_error(self.first.text);
        self.words > 0
            && !is_cell
            && ["#", "//", "%"].iter().any(|mark| self.text.trim_start().starts_with(mark))
    }

    /// Whether the line is padded with spaces to the length of `row`, as pandas prints a table.
    pub fn is_aligned_with(&self, row: &Line) -> bool {
        self.separator == Separator::Whitespace && self.text.chars().count() == row.text.chars().count()
    }

    /// The numbers of a line that has only one or two whole numbers, and so could give a grid's size.
    pub fn sizes(&self) -> Option<(u64, Option<u64>)> {
        let mut words = self.text.split([' ', '\t', ',', ';', '"']).filter(|word| !word.is_empty());
        let size = |word: &str| word.parse().ok().filter(|_| !word.starts_with('+'));
        let (first, second) = (size(words.next()?)?, words.next().map(size));
        (second != Some(None) && words.next().is_none() && !self.first.text.is_empty())
            .then_some((first, second.flatten()))
    }

    pub fn error(&self, message: impl Into<Message>) -> Error {
        Error::at(self.number, message)
    }

    /// The error for a line that is not a row. The first field may be a label, so other words come first.
    pub fn parse_error(&self, advice: impl Into<Message>) -> Error {
        let is_word = |text: &&str| !text.is_empty() && !is_value(text);
        let word = self.fields().skip(usize::from(self.values > 0)).map(|field| field.text).find(is_word);
        let problem = NumberFormat::default().read(word.unwrap_or(self.first.text)).err();
        self.error(problem.unwrap_or_default() + advice)
    }
}

#[derive(Default)]
pub struct Sample {
    /// Each line that is not blank, after its number.
    pub texts: Vec<(u64, String)>,
    /// The separator that a first line such as `sep=;` names, as it does for Excel.
    pub declared_separator: Option<u8>,
    /// The exponent in a line such as `1.0e+03 *`. MATLAB prints that factor above a scaled matrix.
    pub exponent: i32,
    /// The first line that opens a quote that is never closed. In a maze, that is no error.
    pub unclosed_quote: Option<u64>,
}

impl Sample {
    /// Looks at the start of the input, and leaves it unread.
    pub fn peek(lines: &mut LineReader, options: &ReadOptions) -> Result<Self, Error> {
        let mut size = 1 << 14;
        loop {
            let head = lines.peek(size)?;
            let line_ends = memchr::memchr2_iter(b'\n', b'\r', head).take(2 * MOST_LINES as usize).count();
            options.afford((2 * head.len() + 4 * line_ends * size_of::<Line>()) as u128)?;
            options.afford_decoding(head)?;
            if let Some(sample) = Self::parse(head, head.len() < size) {
                return Ok(sample);
            }
            size *= 2;
        }
    }

    /// Returns `None` if `head` has too few rows and is not the whole input.
    fn parse(mut head: &[u8], is_whole_input: bool) -> Option<Self> {
        let (mut sample, mut lines, mut rows) = (Self::default(), 0, 0);
        while !head.is_empty() && rows < MOST_ROWS && lines < MOST_LINES {
            let line_length = line_end(head).map_or(head.len(), |(length, _)| length);
            let reach = line_length + quotes::LONGEST_QUOTED;
            let record_length = match head[..line_length].trim_ascii_start() {
                // A comment may have any quotes in it.
                [b'#', b' ', ..] | [b'/', b'/', ..] | [b'%', ..] => Some(line_length),
                _ => quotes::record_length(&head[..reach.min(head.len())]),
            };
            let length = record_length.unwrap_or(line_length);
            let may_close_later =
                record_length.is_none() && head.len() < reach && sample.unclosed_quote.is_none();
            if !is_whole_input && (length == head.len() || may_close_later) {
                break;
            }
            let (text, number) = (normalise(&head[..length]), lines + 1);
            if record_length.is_none() {
                sample.unclosed_quote.get_or_insert(number);
            }
            lines += quotes::line_count(&head[..length]);
            head = &head[length + line_end(&head[length..]).map_or(0, |(_, ending)| ending)..];
            if let Some(separator) = declared_separator(&text).filter(|_| sample.texts.is_empty()) {
                sample.declared_separator = Some(separator);
            } else if let Some(exponent) = matlab_exponent(&text) {
                sample.exponent = exponent;
            } else if !text.trim().is_empty() {
                rows += usize::from(may_be_row(&text));
                sample.texts.push((number, text.into_owned()));
            }
        }
        (is_whole_input || rows >= FEWEST_ROWS || lines >= MOST_LINES).then_some(sample)
    }

    pub fn split(&self, separator: Separator) -> Vec<Line<'_>> {
        self.texts.iter().map(|(number, text)| Line::new(*number, text, separator)).collect()
    }

    /// The separator that puts the most values in rows of numbers.
    pub fn separator(&self, options: &ReadOptions) -> Separator {
        if options.format.map_or_else(|| self.is_digit_map(), |format| format == Format::Digits) {
            return Separator::PerCharacter;
        } else if let Some(byte) = self.declared_separator {
            return if byte == b' ' { Separator::Whitespace } else { Separator::Delimiter(byte) };
        }
        let occurs = |byte: u8| self.texts.iter().any(|(_, text)| text.as_bytes().contains(&byte));
        let is_possible = |&byte: &u8| match byte {
            // A table with a border of bars would get a first column of walls.
            b'|' => !self.texts.iter().any(|(_, text)| text.trim_start().starts_with('|')),
            b',' => options.decimal != Some(DecimalMark::Comma) || occurs(b'"'),
            _ => true,
        };
        // Of separators with equal scores, the one that comes later here is chosen.
        let delimiters = b"|,;\t".iter().copied().filter(|&byte| occurs(byte)).filter(is_possible);
        let candidates: Vec<_> =
            [Separator::Whitespace].into_iter().chain(delimiters.map(Separator::Delimiter)).collect();
        if let [only] = candidates[..] {
            return only;
        }
        candidates.into_iter().max_by_key(|&separator| self.score(separator)).unwrap_or(Separator::Whitespace)
    }

    /// The number of values that `separator` puts in rows, and a second number that breaks ties.
    fn score(&self, separator: Separator) -> (usize, usize) {
        let lines = self.split(separator);
        let rows = || lines.iter().filter(|line| line.is_row() && line.separator == separator);
        // White space gains a value from a label such as "row 1", so a delimiter is credited with it too.
        let in_label = |line: &Line| match separator {
            Separator::Delimiter(b'\t' | b';') if line.first.text.contains(char::is_alphabetic) => {
                line.first.text.split(' ').count() - 1
            }
            _ => 0,
        };
        let splits_rows = separator == Separator::Whitespace || rows().any(|line| line.count > 1);
        match rows().map(|line| line.values + in_label(line)).sum() {
            // If no line is a row, the separator that finds the most values gives the clearest error.
            0 => (0, lines.iter().map(|line| line.values).sum()),
            in_rows => (in_rows, usize::from(splits_rows)),
        }
    }

    /// Whether the rows are strings of digits that cannot be one column of numbers.
    fn is_digit_map(&self) -> bool {
        let is_map_row = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'#');
        let texts: Vec<_> = self.texts.iter().map(|(_, text)| text.trim()).collect();
        let Some(width) = texts.last().map(|text| text.len()).filter(|&width| width > 1) else {
            return false;
        };
        let rows = texts.iter().rev().take_while(|text| text.len() == width && is_map_row(text)).count();
        let (above, rows) = texts.split_at(texts.len() - rows);
        let sizes = above.last().and_then(|text| Line::new(0, text, Separator::Whitespace).sizes());
        let has_walls_and_digits =
            rows.iter().any(|text| text.contains('#')) && rows.iter().any(|text| text.contains(|c| c != '#'));
        // The width may come first, but "2 1" is the size of a column of two numbers.
        let has_width =
            |(first, second)| second == Some(width as u64) || first == width as u64 && second > Some(1);
        let overflows_i64 = rows.len() > 1 && width > 19;
        has_walls_and_digits || overflows_i64 || (!rows.is_empty() && sizes.is_some_and(has_width))
    }
}

/// Whether a line ends with a value and is not a comment. This test does not need the separator.
fn may_be_row(text: &str) -> bool {
    let last =
        text.trim_end_matches([' ', '\t', ',', ';', '"']).rsplit([' ', '\t', ',', ';', '|', '"']).next();
    let is_comment = text.trim_start().starts_with(['#', '/', '%']) && text.contains(char::is_alphabetic);
    !is_comment
        && last.is_some_and(|last| is_value(last) || last.ends_with(|c: char| c.is_ascii_digit() || c == '#'))
}

fn declared_separator(text: &str) -> Option<u8> {
    let byte = text.trim_start_matches('"').strip_prefix("sep=")?.bytes().next()?;
    (byte.is_ascii_punctuation() && !b"#+-.\"'".contains(&byte) || b"\t ".contains(&byte)).then_some(byte)
}

fn matlab_exponent(text: &str) -> Option<i32> {
    let exponent =
        text.trim().strip_prefix("1.0")?.trim_start_matches('0').strip_prefix('e')?.strip_suffix('*')?;
    exponent.trim().parse().ok().filter(|exponent| (-320..=308).contains(exponent))
}

/// Whether a field is what a spreadsheet shows for a formula that failed.
pub fn is_formula_error(text: &str) -> bool {
    // The word depends on the language, as in #VALUE! and #WERT!, but its form does not.
    let is_word = !text.contains(|c: char| c.is_lowercase() || c == ' ');
    text.starts_with("#DIV/")
        || text.len() > 3 && text.starts_with('#') && text.ends_with(['!', '?']) && is_word
}

/// Detects how these rows write their numbers.
pub fn number_format(
    rows: &[Line],
    label_columns: usize,
    options: &ReadOptions,
) -> Result<NumberFormat, Error> {
    let mut format = NumberFormat::given(options);
    let fields = || {
        rows.iter().flat_map(|line| line.fields().skip(label_columns).map(move |field| (line, field.text)))
    };
    if options.decimal.is_none() {
        fields().filter(|(_, text)| text.contains(['.', ','])).for_each(|(_, text)| format.infer_from(text));
    }
    // Spreadsheets separate fields with semicolons in the countries that use a decimal comma.
    if format.decimal.is_none()
        && let Some((line, text)) = fields().find(|(_, text)| number::is_ambiguous(text))
        && line.separator == Separator::Delimiter(b';')
    {
        let is_small = |text: &str| text.parse::<i16>().is_ok_and(|n| (-999..=999).contains(&n));
        if text.contains(',') {
            format.decimal = Some(DecimalMark::Comma);
        } else if fields().any(|(_, text)| is_small(text)) {
            return Err(line.error(number::ambiguity(text)));
        }
    }
    Ok(format)
}
