//! The fast paths against the careful reader, and any cutting of the input against none.

use fastrand::Rng;

use super::*;
use crate::read::DecimalMark;

/// Hands over its bytes a few at a time.
struct Trickle<'a>(&'a [u8], Rng);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let count = buffer.len().min(self.1.usize(1..4));
        self.0.read(&mut buffer[..count])
    }
}

/// The result as text, in which NaN equals itself and -0 equals 0.
fn outcome<'a>(input: impl Read + 'a, options: &ReadOptions, careful_only: bool) -> Result<String, String> {
    let read = open(Box::new(input), Sidecars { path: None, options }).and_then(|mut opened| {
        if let Opened::Text(reader) = &mut opened {
            reader.reader.careful_only = careful_only;
        }
        opened.read_all()
    });
    read.map(|raster| format!("{raster:?}").replace("-0.0,", "0.0,").replace("-0.0]", "0.0]"))
        .map_err(|error| error.to_string())
}

fn random_table(rng: &mut Rng) -> String {
    const ODD: [&str; 36] = [
        "",
        "#",
        "##",
        "nan",
        "NaN",
        "-nan",
        "nanx",
        "NA",
        "NAN",
        "inf",
        "-Infinity",
        "infx",
        "+5",
        "-",
        "--1",
        "1e3",
        "1e",
        "1e999",
        ".5",
        "5.",
        ".",
        "1,5",
        "1,234",
        "1.234",
        "1,234.5",
        ",5",
        "5,",
        "\"7\"",
        "\u{2212}3",
        "1 2",
        "0x1",
        "007",
        "-0",
        "9223372036854775808",
        "-9223372036854775808",
        "1\u{b}",
    ];
    let separator = rng.choice([" ", "  ", "\t", ",", ", ", ";", " ; ", "|", ""]).unwrap();
    let (cols, style, oddness) = (rng.usize(1..40), rng.u8(..5), rng.choice([8, 60, 1000]).unwrap());
    let (ending, labelled) = (rng.choice(["\n", "\r\n", "\r", "\r\r\n"]).unwrap(), rng.u8(..8) == 0);
    let mut text = String::new();
    for _ in 0..rng.usize(1..8) {
        let mut cells: Vec<_> = (0..cols)
            .map(|_| match style {
                _ if rng.usize(..oddness) == 0 => rng.choice(ODD).unwrap().into(),
                0 => rng.u8(..10).to_string(),
                1 => (rng.i64(..) >> rng.u8(..64)).to_string(),
                2 => (rng.f64() * 10f64.powi(rng.i32(-5..9))).to_string(),
                3 => format!("{:.2}", rng.f64() * 200.0 - 100.0).replace('.', ","),
                _ => rng.i16(-999..9999).to_string(),
            })
            .collect();
        cells.splice(..0, labelled.then(|| "x".into()));
        text += &(cells.join(separator) + if rng.u8(..20) == 0 { separator } else { "" } + ending);
    }
    text
}

#[test]
fn the_fast_and_the_careful_reader_agree() {
    let (mut rng, mut grids) = (Rng::with_seed(1), 0);
    for _ in 0..6000 {
        let text = random_table(&mut rng);
        let decimal = rng.choice([None, None, Some(DecimalMark::Point), Some(DecimalMark::Comma)]).unwrap();
        let options = ReadOptions { decimal, ..ReadOptions::default() };
        let careful = outcome(text.as_bytes(), &options, true);
        assert_eq!(outcome(text.as_bytes(), &options, false), careful, "{text:?} {decimal:?}");
        grids += usize::from(careful.is_ok());
    }
    assert!((2000..5500).contains(&grids), "{grids} tables were grids");
}

#[test]
fn how_the_input_is_cut_into_reads_changes_nothing() {
    let (mut rng, options) = (Rng::with_seed(2), ReadOptions::default());
    // Long enough to go past the lines that are sampled at once.
    let long = ["1,2\r\n", "1 2\r\r\n", "3;4\r", "[1, 2],\r\n"].map(|row| row.repeat(5000) + "oops");
    for text in (0..300).map(|_| random_table(&mut rng)).chain(long) {
        let trickle = Trickle(text.as_bytes(), Rng::with_seed(3));
        assert_eq!(outcome(trickle, &options, false), outcome(text.as_bytes(), &options, false));
    }
}
