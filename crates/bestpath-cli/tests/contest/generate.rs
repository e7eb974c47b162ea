use std::fs;

use crate::{PROBLEMS, ok, rows, run};

/// Each kind, with a hash of what it gives. These never change: users keep seeds in place of files.
const KINDS: [(&str, u64); 32] = [
    ("random", 0x4423eb0015968dbe),
    ("smallest", 0xa34f18982d65cbb0),
    ("largest", 0x1cb1fb6875409e20),
    ("one-row", 0x203cac5cf05195c6),
    ("one-column", 0x77e00abe2319fd7f),
    ("odd-odd", 0x26bad29ecd420848),
    ("odd-even", 0x8f24d565c8d4ec04),
    ("even-odd", 0xe5040f1de4752b02),
    ("even-even", 0x4423eb0015968dbe),
    ("equal", 0x7c1589ac542c9c4e),
    ("lowest", 0x0d7f3af40418456a),
    ("highest", 0x9e3c0fce0721af60),
    ("low", 0xdc53b22e9e0fa1c1),
    ("extremes", 0x061f77457295e357),
    ("ties", 0xc85305670f630083),
    ("snake", 0x09506f173a6ed59b),
    ("cheap-black", 0xf7bd087932890fdf),
    ("cheap-white", 0xcc0d2698522a82a9),
    ("cheap-top", 0x704de0b2135f5a5f),
    ("cheap-bottom", 0xbd8e2f65c273ba3d),
    ("cheap-left", 0x793d9c27c49bbc45),
    ("cheap-right", 0xe6323ec37bf00687),
    ("zeros", 0x9dda2e139ba13957),
    ("units", 0x0cd5193b12be9fd8),
    ("sentinel-first", 0x1cc28093df9b85ad),
    ("sentinel-last", 0x8378fa9f2081e895),
    ("near-highest", 0x631a577955bb2137),
    ("near-lowest", 0xd040553a2a648f80),
    ("one-below", 0x9ed3152801b99048),
    ("one-above", 0xd1c42daa51641c6a),
    ("walls", 0x4423eb0015968dbe),
    ("blocked", 0x4423eb0015968dbe),
];

fn generate(problem: &str, kind: &str, more: &[&str]) -> String {
    ok(&[&["gen", problem, "--kind", kind], more].concat(), "")
}

fn assert_within_limits(problem: &str, input: &str) {
    let (heights, widths, values) = match problem {
        "coaster" => (2..=1000, 2..=1000, 1..=999),
        "robot" => (1..=1000, 1..=1000, -100..=100),
        _ => (1..=100_000, 3..=3, 0..=9),
    };
    let grid = rows(input);
    let (height, width) = (grid.len(), grid[0].len());
    let header = if problem == "descent" { format!("{height}\n") } else { format!("{height} {width}\n") };
    assert!(input.starts_with(&header) && heights.contains(&height) && widths.contains(&width));
    assert!(grid.iter().all(|row| row.len() == width && row.iter().all(|value| values.contains(value))));
}

#[test]
fn the_bytes_never_change() {
    let hashes = KINDS.map(|(kind, _)| {
        let mut text = String::new();
        for problem in PROBLEMS {
            text += &generate(problem, kind, &["--seed", "1"]);
            text += &generate(problem, kind, &["--seed", "18446744073709551615", "--size", "9x3"]);
        }
        // FNV-1a.
        (
            kind,
            text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
                (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
            }),
        )
    });
    assert_eq!(hashes, KINDS);
    let walls = |kind| generate("../../examples/problems/streets.toml", kind, &["--size", "3x8"]);
    assert_eq!(walls("random"), "3 8\n0 0 0 0 0 0 0 0\n0 0 0 0 0 0 0 0\n0 0 0 0 0 0 0 0\n");
    assert_eq!(walls("walls"), "3 8\n0 0 0 0 0 0 0 0\n0 0 0 0 0 0 0 1\n0 0 0 0 1 1 0 0\n");
    assert_eq!(walls("winding"), "3 8\n0 0 1 1 1 1 1 1\n1 0 1 1 1 1 1 1\n1 0 0 0 0 0 0 0\n");
    assert_eq!(walls("blocked"), "3 8\n0 0 0 0 1 0 0 0\n1 1 1 1 1 1 1 1\n0 0 0 0 1 0 0 0\n");
}

#[test]
fn every_kind_is_valid_and_is_what_its_name_says() {
    for problem in PROBLEMS {
        KINDS.iter().for_each(|(kind, _)| assert_within_limits(problem, &generate(problem, kind, &[])));
    }
    for seed in ["0", "1", "2", "3", "4", "5"] {
        let grid = |kind| rows(&generate("robot", kind, &["--seed", seed]));
        let size = |kind| Some(grid(kind)).map(|grid| (grid.len(), grid[0].len())).unwrap();
        assert_eq!((size("smallest"), size("one-row").0, size("one-column").1), ((1, 1), 1, 1));
        let parities =
            ["odd-odd", "odd-even", "even-odd", "even-even"].map(size).map(|(a, b)| (a % 2, b % 2));
        assert_eq!(parities, [(1, 1), (1, 0), (0, 1), (0, 0)]);
        assert!(grid("low").concat().iter().all(|&value| value < 0));
        for kind in KINDS.map(|(kind, _)| kind).into_iter().filter(|kind| kind.starts_with("cheap")) {
            let (values, (height, width)) = (grid(kind).concat(), size(kind));
            let lowest: Vec<_> = (0..values.len()).filter(|&i| values[i] == -100).collect();
            let (row, col) = (lowest[0] / width, lowest[0] % width);
            assert_eq!((lowest.len(), (row + col) % 2), (1, usize::from(kind != "cheap-black")), "{kind}");
            let edges = [
                ("top", row == 0),
                ("bottom", row == height - 1),
                ("left", col == 0),
                ("right", col == width - 1),
            ];
            assert!(edges.iter().all(|&(edge, on_it)| on_it || !kind.ends_with(edge)), "{kind}");
        }
    }
    assert_eq!(ok(&["answer", "robot"], generate("robot", "lowest", &[])), "-199900\n");
    assert_eq!(ok(&["answer", "descent"], generate("descent", "highest", &[])), "900000 900000\n");
    let snake = generate("robot", "snake", &["--size", "9x8"]);
    let corridor: i64 = rows(&snake).concat().into_iter().filter(|&value| value > 0).sum();
    assert_eq!(ok(&["answer", "robot"], snake), format!("{corridor}\n"));
}

#[test]
fn other_sizes_get_a_note_and_bad_ones_an_error() {
    let wide = run(&["gen", "descent", "--size", "2x5"], "");
    assert!(wide.out.starts_with("2 5\n") && wide.err.contains("outside the contest's sizes"));
    KINDS
        .iter()
        .for_each(|(kind, _)| assert_eq!(rows(&generate("descent", kind, &["--size", "1x1"])).len(), 1));
    for words in [
        "--size 0x3",
        "--size 3",
        "--size 9999999999x1",
        "--kind none",
        "--suite x --size 2x2",
        "--suite Cargo.toml",
    ] {
        let outcome = run(&["gen", "robot"].into_iter().chain(words.split(' ')).collect::<Vec<_>>(), "");
        assert_eq!((outcome.code, &*outcome.out), (2, ""), "{words}");
    }
}

#[test]
fn a_suite_holds_valid_inputs_smallest_first_with_their_answers() {
    for problem in PROBLEMS {
        let folder = tempfile::tempdir().unwrap();
        let suite = folder.path().join("new");
        ok(&["gen", problem, "--suite", suite.to_str().unwrap()], "");
        let mut files: Vec<_> = fs::read_dir(suite).unwrap().map(|file| file.unwrap().path()).collect();
        files.sort();
        let (mut sizes, mut inputs) = (Vec::new(), std::collections::HashSet::new());
        for pair in files.chunks(2) {
            let [answer, input] = [0, 1].map(|i| fs::read_to_string(&pair[i]).unwrap());
            assert_within_limits(problem, &input);
            assert_eq!(ok(&["answer", problem], &input), answer);
            sizes.push(input.bytes().filter(u8::is_ascii_whitespace).count());
            assert!(inputs.insert(input), "{:?} comes twice", pair[1]);
        }
        assert!(sizes.is_sorted() && sizes[0] < 10 && sizes[sizes.len() - 1] > 300_000);
    }
}
