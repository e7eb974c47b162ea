//! Text as people save and type it.

mod labels;
mod not_a_grid;
mod other_formats;
mod quotes;
mod tables;

use bestpath_io::read::{Raster, ReadOptions, parse_path, read_bytes};

/// `flags` is like `header=yes format=text`.
fn read(text: impl AsRef<[u8]>, flags: &str) -> Result<Raster, String> {
    let mut options = ReadOptions::default();
    for (name, value) in flags.split(' ').filter_map(|flag| flag.split_once('=')) {
        match name {
            "cap" => options.memory_cap = Some(value.parse().unwrap()),
            _ => options.set(name, value).unwrap(),
        }
    }
    read_bytes(text.as_ref(), &options).map_err(|error| error.to_string())
}

/// The grid as `1 2 / 3 #`, or the error.
fn shown(text: impl AsRef<[u8]>, flags: &str) -> String {
    let show = |raster: Raster| {
        let (grid, (rows, cols)) = (raster.grid().unwrap(), raster.shape);
        let cell = |cell| if grid.is_wall(cell) { "#".into() } else { grid.get(cell).unwrap().to_string() };
        let row = |row| (0..cols).map(|col| cell((row, col))).collect::<Vec<_>>().join(" ");
        (0..rows).map(row).collect::<Vec<_>>().join(" / ")
    };
    read(text, flags).map_or_else(|error| format!("error: {error}"), show)
}

/// Runs every case before it fails, so that one run shows all that a change broke.
fn expect<'a>(cases: impl IntoIterator<Item = (&'a str, &'a str, &'a str)>) {
    let wrong = |&(text, flags, expected): &(&str, &str, &str)| match expected.strip_prefix('!') {
        Some(words) => !(shown(text, flags).starts_with("error") && shown(text, flags).contains(words)),
        None => shown(text, flags) != expected,
    };
    let describe =
        |(text, flags, expected)| format!("{text:?} {flags}: {}, not {expected}", shown(text, flags));
    let faults: Vec<_> = cases.into_iter().filter(wrong).map(describe).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_spelling_of_a_grid_is_that_grid() {
    let spellings = [
        "3 1 4\n1 -5 9",
        "\n  3   1  4 \r\n\r\n  1  -5  9\r\n\x1a",
        "3\t1\t4\r1\t-5\t9\r",
        "3\t1 4\n1 -5\t9\n",
        "3,1,4\r\r\n1,-5,9\r\r\n",
        "3, 1, 4,\n1, -5, 9\n",
        "3;1;4;;\n1;-5;9;;\n;;;;\n",
        "3|1|4\n1|-5|9\n",
        "\u{feff}sep=;\n3;1;4\n1;-5;9\n",
        "\"3\",\"1\",\"4\"\n\"1\",\"-5\",\"9\"\n",
        "+3 1e0 4.\n01 \u{2212}5 \u{ff19}\n",
        "3\u{a0}1\u{a0}4\n1\u{a0}\u{2013}5\u{a0}9\n",
        "3,0 1 4\n1 -5,00 9\n",
        "Survey 2024\n# seed 42\n// 1 2\n% note\n3 1 4\n1 -5 9\n",
        "Heights [m], east\n\n3,1,4\n1,-5,9\n",
        "My grid\n3 1 4\n1 -5 9\n",
        "2 3\n3 1 4\n1 -5 9\n",
        "3 2\n3 1 4\n1 -5 9\n",
        "2\n3 1 4\n1 -5 9\n",
        "A small grid\n2 3\n3 1 4\n1 -5 9\n",
        "2 3\n3,1,4\n1,-5,9\n",
        "2,3\n3,1,4\n1,-5,9\n",
        "a,b,c\n3,1,4\n1,-5,9\n",
        "\"1\",\"2\",\"3\"\n3,1,4\n1,-5,9\n",
        ",0,1,2\n0,3,1,4\n1,1,-5,9\n",
        ",a,\"b\nb\",c\n7,3,1,4\n9,1,-5,9\n",
        ",10,20,30\nx,3,1,4\ny,1,-5,9\n",
        "Year,2024,,\nname,a,b,c\n\"x, y\",3,1,4\nz,1,-5,9\n",
        "\tcol 1\tcol 2\tcol 3\nrow 1\t3\t1\t4\nrow 2\t1\t-5\t9\n",
        "row 1\t3\t1\t4\nrow 2\t1\t-5\t9\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",3,1,4\n\"2\",1,-5,9\n",
        "\"V1\" \"V2\" \"V3\"\n\"1\" 3 1 4\n\"2\" 1 -5 9\n",
        "     [,1] [,2] [,3]\n[1,]    3    1    4\n[2,]    1   -5    9\n",
        "   0  1  2\n0  3  1  4\n1  1 -5  9\n",
        "   a  b  c\n0  3  1  4\n1  1 -5  9\n",
        "```csv\n3,1,4\n1,-5,9\n```\n",
        "[[3,1,4],[1,-5,9]]",
        "{\n \"grid\": [\n  [\n   3,\n   1,\n   4\n  ],\n  [\n   1,\n   -5,\n   9\n  ]\n ]\n}\n",
        "[[ 3  1\n   4]\n [ 1 -5\n   9]]\n",
        "array([[ 3,  1,  4],\n       [ 1, -5,  9]], dtype=int16)\n",
        "grid = [(3, 1, 4,), (1, -5, 9),]",
        "[[np.int64(3), np.int64(1), np.int64(4)], [np.int64(1), np.int64(-5), np.int64(9)]]",
        "[3, 1, 4]\n[1, -5, 9]\n",
        "int a[2][3] = {{3, 1, 4}, {1, -5, 9}};",
        "[3 1 4; 1 -5 9]",
        "A = [3 1 4; 1 -5 9];",
        "A=[3, 1, 4;\r\n   1, -5, 9\r\n];",
        "% costs\nA = [\n  3 1 4;\n  1 -5 9;\n];\n",
        "size = [2, 3] (rows, columns)\n3 1 4\n1 -5 9\n",
        "A =\n\n   1.0e+03 *\n\n    0.0030    0.0010    0.0040\n    0.0010   -0.0050    0.0090\n",
        "aaa bbb ccc\n--- --- ---\n3 1 4\n1 -5 9\n",
        "ncols 3\nnrows 2\nbyteorder LSBFIRST\nNODATA_value\n3 1 4\n1 -5 9\n\n-----\nMade in 2024\n7 7\n",
        "north: 2\nsouth: 0\neast: 3\nwest: 0\nrows: 2\ncols: 3\n3 1\n4 1 -5 9\n",
        "NCOLS 3\nNROWS 2\nxllcenter 0\nyllcenter 0\ncellsize 1\n3 1\n4 1\n-5 9\n",
    ];
    expect(spellings.map(|text| (text, "", "3 1 4 / 1 -5 9")));
}

#[test]
fn encodings_and_gzip_are_found() {
    let text = "높이,b\n3,1\n1,\u{2212}5\n";
    let utf16 =
        |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
    let gzip = |bytes: &[u8]| {
        let mut out = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        std::io::Write::write_all(&mut out, bytes).unwrap();
        out.finish().unwrap()
    };
    let files = [
        utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
        utf16("3 1\n1 -5\n", u16::to_le_bytes),
        encoding_rs::EUC_KR.encode("높이,b\n3,1\n1,-5\n").0.into(),
        b"H\xf6he;b\n3;\xa01\n1;\x965\n".to_vec(),
        [gzip(b"3 1\n1 "), gzip(b"-5\n")].concat(),
    ];
    for file in &files {
        assert_eq!(shown(file, ""), "3 1 / 1 -5", "{file:?}");
    }
    assert!(shown(&gzip(b"3 1\n1 -5\n")[..20], "").contains("gzip data is damaged"));
}

#[test]
fn the_type_widens_as_late_rows_need() {
    let early = "1,#,\n".repeat(40_000);
    for (last, name) in [("7", "int16"), ("-32769", "int32"), ("2147483648", "int64"), ("0.5", "float64")] {
        let raster = read(format!("{early}2,3,{last}\n{early}"), "").unwrap();
        assert_eq!((raster.shape, raster.values.type_name()), ((80_001, 3), name));
        assert_eq!(raster.census(&[]).walls, 160_000);
        assert_eq!(raster.grid().unwrap().get((40_000, 2)).unwrap().to_string(), last);
    }
    assert!(shown(&early, "cap=100000").contains("the cap is 100000"));
}

#[test]
fn any_jumble_is_a_whole_grid_or_an_error() {
    let pieces = "1|0|2|23|1.5|-|#|a|é| | |\t|,|,|;|\n|\n|\n|\r|\"|'|[|]|[[|]]|(|)|\u{a0}|sep=|ncols 1\n|nrows 1\n|\
        nan|S|..|=|1.0e+03 *\n|18446744073709551615|Unnamed: 0|P2\n|<|:";
    let pieces: Vec<_> = pieces.split('|').collect();
    let flags = [
        "",
        "",
        "header=yes",
        "header=no",
        "labels=yes",
        "labels=no",
        "header=yes labels=yes",
        "format=digits",
        "format=asc",
        "format=chars",
        "format=triangle",
        "legend=a=1",
    ];
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..100_000 {
        let text: String = (0..rng.usize(..16)).map(|_| *rng.choice(&pieces).unwrap()).collect();
        let flags = rng.choice(flags).unwrap();
        let is_whole =
            std::panic::catch_unwind(|| read(&text, flags).map_or(true, |raster| raster.grid().is_ok()));
        assert!(is_whole.unwrap_or(false), "{text:?} {flags}");
    }
}

#[test]
fn a_list_that_is_worked_on_is_refused() {
    expect([
        ("[[1, np.float64(2.5)], [np.int8(3), 4]]", "", "1 2.5 / 3 4"),
        ("[[1, np.sqrt(4)]]", "", "!only numbers"),
        ("A = [1 2 3; 4 5 6]'", "", "!transposed"),
        ("np.array([[1, 2], [3, 4]], dtype=int).T", "", "!transposed"),
        ("a = -np.array([[1, 2, 3]])", "", "!calculation"),
        ("a = 10 * np.array([[1, 2, 3]])", "", "!calculation"),
        ("a = 10*[[1, 2, 3]]", "", "!calculation"),
        ("a = 1/np.array([[1, 2, 3]])", "", "!calculation"),
        ("np.transpose([[1, 2, 3]])", "", "!calculation"),
        ("np.array([[1, 2]]).T  # costs", "", "!transposed"),
        ("np.array([[1, 2]])  # same as b.T", "", "1 2"),
        ("Grids:\n  * [[1, 2], [3, 4]]", "", "1 2 / 3 4"),
        ("[np.asarray([1, 2]), np.asarray([3, 4])]", "", "1 2 / 3 4"),
        ("week-one = [[1, 2]]", "", "1 2"),
        ("'[[1, 2]]'", "", "1 2"),
    ]);
}

#[test]
fn a_call_around_a_list_is_refused_only_if_it_changes_the_values() {
    let keeping = [
        "console.log(minPathSum(LIST));",
        "console.log(LIST)",
        "print(round(min_cost(LIST)))",
        "torch.from_numpy(np.array(LIST))",
        "torch.nn.Parameter(torch.tensor(LIST))",
        "np.ma.masked_invalid(LIST)",
        "np.short(LIST)",
        "tf.constant(LIST)",
        "a = np.array( LIST )",
        "solution(LIST)",
        "a = torch.FloatTensor(LIST)",
        "np.matrix(LIST)",
        "np.float32(LIST)",
        "pd.DataFrame(LIST)",
    ];
    let changing = [
        "np.exp(LIST)",
        "np.exp( LIST )",
        "np.rint(LIST)",
        "print(np.flipud(np.array(LIST)))",
        "np.matrix_transpose(LIST)",
        "np.exp(-np.array(LIST))",
        "tf.square(LIST)",
        "sorted(LIST)",
        "list(reversed(LIST))",
        "list(zip(*LIST))",
        "np.array(LIST) * scale",
        "abs([-1 2; 3 4])",
        "ctranspose([1 2; 3 4])",
    ];
    for (calls, result) in [(&keeping[..], "1 2 / 3 4"), (&changing[..], "!calculation")] {
        for call in calls {
            expect([(call.replace("LIST", "[[1, 2], [3, 4]]").as_str(), "", result)]);
        }
    }
}

#[test]
fn a_formula_that_failed_is_never_a_comment() {
    for error in ["#CALC!", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#SPILL!", "#VALUE!", "#WERT!"] {
        assert!(read(format!("{error},2,3\n4,5,6"), "").is_err(), "{error}");
        assert!(
            bestpath_io::read::parse_queries(&format!("{error},0,1,1\n0,0,1,1"), (2, 2)).is_err(),
            "{error}"
        );
    }
}
