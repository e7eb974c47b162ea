//! Tables, digit maps, nested lists and ESRI grids. The first byte picks the options.
#![no_main]

use bestpath_io::read::{Choice, DecimalMark, Format, ReadOptions, read_bytes};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&picks, file)) = data.split_first() else { return };
    let choice = |bits: u8| [Choice::Auto, Choice::Auto, Choice::Yes, Choice::No][usize::from(bits % 4)];
    let options = ReadOptions {
        format: [None, Some(Format::Text), Some(Format::Digits), Some(Format::Asc)][usize::from(picks % 4)],
        header: choice(picks >> 2),
        labels: choice(picks >> 4),
        decimal: [None, None, Some(DecimalMark::Point), Some(DecimalMark::Comma)][usize::from(picks >> 6)],
        band: None,
        memory_cap: Some(1 << 24),
    };
    if let Ok(raster) = read_bytes(file, &options) {
        assert_eq!(raster.grid().unwrap().shape(), raster.shape);
    }
});
