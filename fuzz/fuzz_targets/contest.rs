//! The vector scanner against the standard library's parser, and the contest reader above it.
#![no_main]

use bestpath_io::ints::{ContestReader, Header, Ints, scan};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let tokens = text.split(|byte| matches!(byte, b' ' | b'\t'..=b'\r')).filter(|token| !token.is_empty());
    let parse = |token: &[u8]| std::str::from_utf8(token).ok().filter(|t| !t.starts_with('+'))?.parse().ok();
    let mut ints = Ints::default();
    scan(text, &mut ints);
    assert_eq!(ints.to_vec(), tokens.map_while(parse).collect::<Vec<i64>>());

    for header in [Header::RowsAndCols, Header::Rows { cols: 3 }] {
        if let Ok(mut reader) = ContestReader::new(text, header) {
            let mut rows = 0;
            while let Ok(block) = reader.next_block() {
                let Some(block) = block else {
                    assert_eq!(rows, reader.shape().0);
                    break;
                };
                rows += block.shape().0;
            }
        }
    }
});
