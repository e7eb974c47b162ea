//! Text as people save and type it.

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
fn walls_are_kept() {
    expect([
        ("# 1 2\n3 nan NA\n", "", "# 1 2 / 3 # #"),
        ("# # #\n1 2 3\n###\n", "", "# # # / 1 2 3 / # # #"),
        ("# # #\n1,2,3\n# # #\n", "", "# # # / 1 2 3 / # # #"),
        ("# #\n# #\n", "", "# # / # #"),
        (",,\n1,,3\n,,\n,,\n,5,\n,,\n", "", "1 # 3 / # # # / # # # / # 5 #"),
        ("1\t\t3\n\t\t\n4\t5\t\n", "", "1 # 3 / # # # / 4 5 #"),
        ("a,b,c\n1,2,\n3,4,\n", "", "1 2 # / 3 4 #"),
        (",a,b\nx,,\ny,1,2\nz,,\n", "", "# # / 1 2 / # #"),
        (",1,2\n3,4,5\n", "", "# 1 2 / 3 4 5"),
        ("5\n\"\"\n7\n", "", "5 / # / 7"),
        ("[[1, null], [None, 2.5]]", "", "1 # / # 2.5"),
        ("1#3\n456\n", "", "1 # 3 / 4 5 6"),
        ("ncols 2\nnrows 1\nNODATA_value -3.4028234663852886e+38\n-3.402823e+38 1.5\n", "", "# 1.5"),
        ("ncols 2\nnrows 1\nNODATA_value -1e20\n-100000000000000000000 1\n", "", "# 1"),
    ]);
}

#[test]
fn an_ambiguous_file_names_the_option_that_settles_it() {
    expect([
        ("2 2\n1 2\n3 4\n", "", "!header="),
        ("2 2\n1 2\n3 4\n", "header=yes", "1 2 / 3 4"),
        ("My grid\n2 2\n1 2\n3 4\n", "header=yes", "1 2 / 3 4"),
        ("2 2\n1 2\n3 4\n", "header=no", "2 2 / 1 2 / 3 4"),
        ("2\n5\n7\n", "", "!header="),
        ("0,1,2\n3,1,4\n", "", "!header="),
        ("Title\n0,1,2\n3,1,4\n", "header=yes", "3 1 4"),
        ("0,1,2\n3,1,4\n", "header=no", "0 1 2 / 3 1 4"),
        (",10,20,30\n1,5,5,5\n2,6,6,6\n4,7,7,7\n", "", "!header="),
        (",10,20,30\n1,5,5,5\n2,6,6,6\n4,7,7,7\n", "header=yes", "5 5 5 / 6 6 6 / 7 7 7"),
        ("name,2020,2021\nx,1,2\ny,3,4\n", "", "!header="),
        ("id,a\n1,5\n2,6\n", "", "!labels="),
        ("id,a\n1,5\n2,6\n", "labels=yes", "5 / 6"),
        ("id,a\n1,5\n2,6\n", "labels=no", "1 5 / 2 6"),
        ("116\n138\n", "", "!format=\"digits\""),
        ("2\n116\n138\n", "", "!format=\"digits\""),
        ("2\n116\n138\n", "format=digits", "1 1 6 / 1 3 8"),
        ("2 3\n116\n138\n", "", "1 1 6 / 1 3 8"),
        ("116\n138\n", "format=text", "116 / 138"),
        ("1,234\t5\n6\t7\n", "", "!decimal="),
        ("1,234\t5\n6\t7\n", "decimal=point", "1234 5 / 6 7"),
        ("1,234\t5\n6\t7\n", "decimal=comma", "1.234 5 / 6 7"),
        ("1.234;5\n6;7\n", "", "!decimal="),
        ("1.234;5\n6;7\n", "decimal=comma", "1234 5 / 6 7"),
        ("\"1,234.5\",\"2,000\"\n", "", "1234.5 2000"),
        ("1.234,5;2.000;1\u{a0}000\n", "", "1234.5 2000 1000"),
        ("1,5\n2,5\n7\n", "decimal=comma", "1.5 / 2.5 / 7"),
    ]);
}

#[test]
fn clean_grids_are_not_in_doubt() {
    expect([
        ("42", "", "42"),
        ("    a\n0  5\n1  7\n", "", "5 / 7"),
        ("    0\n0  5\n1  7\n", "", "5 / 7"),
        (" \"\"\n5\n6\n", "", "5 / 6"),
        (" \"\"\n5\n", "labels=no", "5"),
        ("1 2", "", "1 2"),
        ("0,1,2", "", "0 1 2"),
        ("0 1 2\n3 4 5\n", "", "0 1 2 / 3 4 5"),
        ("1,2,3\n4,5,6\n", "", "1 2 3 / 4 5 6"),
        ("2 2\n1 2\n", "", "2 2 / 1 2"),
        ("100,200\n300,400\n", "", "100 200 / 300 400"),
        ("1.234 5\n6 7\n", "", "1.234 5 / 6 7"),
        ("1.234;5.678\n", "", "1.234 5.678"),
        ("1,234;5\n", "", "1.234 5"),
        ("5\n10\n20\n", "", "5 / 10 / 20"),
        ("a,1,2\nb,3,4\n", "", "1 2 / 3 4"),
        ("1 100000000000000000000 0.5", "", "1 1e20 0.5"),
    ]);
}

#[test]
fn a_mistake_is_never_taken_for_a_title_or_a_label() {
    expect([
        ("", "", "!no numbers"),
        ("2 2\n", "header=yes", "!no rows below"),
        ("hello\n", "", "!line 1: \"hello\""),
        ("1 2 x\n4 5 6\n", "", "!line 1: \"x\""),
        ("l 2 3\n4 5 6\n7 8 9\n", "", "!line 1: \"l\""),
        ("1 2 3\nx 5 6\n", "", "!line 2: \"x\""),
        ("a,b,c\n1,2,x\n3,4,y\n", "", "!line 2: \"x\""),
        ("x 5 6\n", "", "!labels=\"yes\""),
        ("$1 2\n$3 4\n", "", "!\"$1\""),
        ("1,2,3\n4 5 6\n7 8 9\n", "", "!line"),
        ("1 2 3\n4 5 6\n7 8 9\ntotal 12 15 18\n", "", "!line 4"),
        ("1 2 3\n4 5 6 7\n", "", "!line 2: this row has 4 values"),
        ("1,2,\n3,4\n5,6,7\n", "", "!line 2: this row has 2 values"),
        ("3 3\n1 2 3\n4 5 6\n", "", "!asks for 3 rows, but there are 2"),
        ("1000000000 1000000000\n1 2 3\n", "", "!line 2"),
        ("1 9223372036854775808\n", "", "!overflow"),
        ("1.5 2\n1 1e999\n", "", "!line 2: overflow"),
        ("1.5;2\n1,5;3\n", "", "!line 2"),
        ("[[1 2 ... 8 9]\n [1 2 ... 8 9]]", "", "!left out"),
        ("[[1, 2],\n [3]]", "", "!line 2"),
        ("[[1, 2], [3, 4]", "", "!ends inside"),
        ("[[[1, 2]]]", "", "!nested"),
        ("[[1, 2], 3]", "", "!outside"),
        ("[[1, 2]]\n[[3, 4]]", "", "!second list"),
        ("[1 2\n3 4]", "", "!one row or several"),
        ("ncols 2000000000\nnrows 2000000000\n1 2 3\n", "", "!but there are 3"),
        ("PK\x03\x04xl/workbook", "", "!.xlsx"),
        ("1 2\n", "format=npy", "!not npy"),
    ]);
}

#[test]
fn no_data_is_found_however_it_is_written() {
    let asc = |declared, cells| format!("ncols 3\nnrows 1\nNODATA_value {declared}\n{cells}\n");
    let grass =
        |null, cells| format!("north: 1\nsouth: 0\neast: 3\nwest: 0\nrows: 1\ncols: 3\n{null}\n{cells}\n");
    let cases = [
        (asc("-9999.8999999999996", "-9999.900390625 -9999.8 1"), "# -9999.8 1"),
        (asc("-3.4e38", "-3.4028234663852886e38 3.4e38 1"), "# 3.4e38 1"),
        (asc("-1.79769313486232e+308", "-1.7976931348623157e308 -1e300 1"), "# -1e300 1"),
        (asc("0", "0.0 1e-300 1"), "# 1e-300 1"),
        (asc("2147483647", "2147483647 2147483646 1"), "# 2147483646 1"),
        (asc("-1.#INF", "-1.#INF 2 1"), "# 2 1"),
        (asc("1.#QNAN0", "1.#QNAN0 2 1"), "# 2 1"),
        (asc("x", "1 2 3"), "!\"x\" is not a number"),
        (asc("null", "1 2 3\n4 x"), "!\"x\""),
        (asc("null", "1 2\nremarks"), "!\"remarks\""),
        (grass("", "* 2 *"), "# 2 #"),
        (grass("null: -1", "-1 2 *"), "# 2 #"),
        (grass("null: ND", "ND 2 1"), "# 2 1"),
    ];
    expect(cases.iter().map(|(text, expected)| (text.as_str(), "", *expected)));
}

#[test]
fn a_row_of_marks_is_never_a_title() {
    expect([
        ("* * *\n1 2 3\n", "", "!line 1: \"*\""),
        ("a,b\n?,?\n1,2\n", "", "!line 2: \"?\""),
        ("-- -- --\n1 2 3\n", "", "!line 1"),
        ("NoData;NoData\n1;2\n", "", "!line 1"),
        ("% % %\n1 2 3\n", "", "!line 1"),
        ("*\n1\n20\n", "", "!line 1"),
        (",a,b\nx,-,-\ny,1,2\nz,3,4\n", "", "!line 2"),
        ("~T~\n1#3\n456\n", "", "!format=\"chars\""),
        ("#~~\n1#3\n456\n", "", "!line 1"),
        ("x x\n1 2\n", "header=yes", "1 2"),
    ]);
}

#[test]
fn the_labels_of_pandas_are_never_data() {
    expect([
        (",1,2,3\n7,5,2,7\n3,4,9,6\n", "", "!header="),
        (",1,2,3\n7,5,2,7\n3,4,9,6\n", "header=yes", "5 2 7 / 4 9 6"),
        (",8,3\n0,5,2\n1,4,9\n2,1,1\n", "", "!header="),
        (",0.5,1.5\n10,5,2\n11,4,9\n", "", "!header="),
        (",5,8\n1,5,2\n7,4,9\n", "", "# 5 8 / 1 5 2 / 7 4 9"),
        ("    a  b\n12  5  2\n10  4  9\n", "", "!labels="),
        ("    a  b\n12  5  2\n10  4  9\n", "labels=yes", "5 2 / 4 9"),
        ("    7  8  9\n12  5  2  1\n10  4  9  1\n", "header=yes", "!labels="),
        ("    a  b\ny       \n10  5  2\n20  4  9\n", "", "!labels="),
        ("    a  b\ny       \n10  5  2\n20  4  9\n", "labels=yes", "5 2 / 4 9"),
        ("y,a\n10,5\n11,4\n12,8\n13,6\n", "", "!labels="),
        ("y,100,200\n10,5,2\n20,4,9\n", "", "!labels=\"yes\""),
        ("y,100,200\n10,5,2\n20,4,9\n", "header=yes", "!labels="),
        ("y,100,200\n10,5,2\n20,4,9\n", "header=yes labels=yes", "5 2 / 4 9"),
        ("A =\n 1.0e-03 *\n 0.1234 0\n 2.5000 NaN\n", "header=yes", "0.0001234 0 / 0.0025 #"),
    ]);
}

#[test]
fn an_index_that_pandas_saved_again_is_skipped() {
    let spellings = [
        ",Unnamed: 0,p,q\n0,0,7,1\n1,1,2,8\n",
        ",Unnamed: 0,0,1\n0,0,7,1\n1,1,2,8\n",
        ",UNNAMED: 0,P,Q\n0,0,7,1\n1,1,2,8\n",
        "Unnamed: 0,0,1\n0,7,1\n1,2,8\n",
        ",Unnamed: 0.1,Unnamed: 0,p,q\n0,0,5,7,1\n1,1,3,2,8\n",
        "Unnamed: 0,Unnamed: 0.1,Unnamed: 0.1.1,p,q\n0,0,0,7,1\n1,1,1,2,8\n",
        ",Unnamed: 0,p,q\n0,x,7,1\n1,y,2,8\n",
        "Survey\n\"\";\"Unnamed: 0\";\"p\";\"q\"\n0;0;7;1\n1;1;2;8\n",
        "\tUnnamed: 0\tp\tq\n0\t0\t7\t1\n1\t1\t2\t8\n",
        "   Unnamed: 0  p  q\n0           0  7  1\n1           1  2  8\n",
    ];
    for flags in ["", "header=yes", "labels=yes"] {
        expect(spellings.map(|text| (text, flags, "7 1 / 2 8")));
    }
    expect([
        (",Unnamed: 0,p\n0,4,7\n1,5,2\n", "labels=no", "0 4 7 / 1 5 2"),
        (",Unnamed: 0,p,q\n0,0,7,\n1,1,2,\n", "", "7 # / 2 #"),
        ("p,Unnamed: 0,q\n7,0,1\n2,1,8\n", "", "!column 2, \"Unnamed: 0\", is an index"),
        ("id,Unnamed: 0,q\n7,0,1\n2,1,8\n", "labels=yes", "1 / 8"),
        (",Unnamed: 0\n0,0\n1,1\n", "", "!no values"),
    ]);
}

#[test]
fn values_that_may_not_be_costs_get_a_warning() {
    for (text, words) in [
        (",,p\n0,0,7\n0,1,2\n", "another index"),
        (",Unnamed: 0,Unnamed: 1,p\n0,0,0,7\n1,0,1,2\n", "column 3 looks like another index"),
        (",index,p\n0,0,7\n1,1,2\n", "another index"),
        ("\"\",\"X\",\"p\"\n\"1\",1,7\n\"2\",2,9\n", "another index"),
        ("import sys\nreturn 0\n", "may not be a grid"),
        ("name,lon,lat\nA,1.5,2\nB,3,4\n", "list of points"),
        ("X,Y,Z\n5,9,3\n7,9,4\n5,8,5\n7,8,6\n", "list of points"),
    ] {
        let warnings = read(text, "").unwrap().about.warnings;
        assert!(matches!(&warnings[..], [one] if one.to_string().contains(words)), "{text:?}: {warnings:?}");
    }
    for text in [",X,Y\na,5,7\nb,3,2\n", ",Unnamed: 0,Unnamed: 1,Unnamed: 2\n0,0,5,7\n1,1,3,2\n"] {
        assert_eq!(read(text, "").unwrap().about.warnings, [], "{text:?}");
    }
}

#[test]
fn an_unclosed_quote_is_an_error_on_its_line() {
    // The long tables go past the lines from which the layout is found.
    for (rows, separator, ending) in [(3, ",", "\n"), (3, ";", "\r\n"), (3, "\t", "\r"), (9000, ",", "\n")] {
        for (header, row) in [("a b", "1 2"), ("name a b", "x 1 2"), ("\"name\" a b", "\"x\" 1 2")] {
            let lines = [vec![header], vec![row; rows]].concat();
            for (line, field) in [0, 1, 2, rows].into_iter().flat_map(|line| [(line, 0), (line, 1)]) {
                let mut fields: Vec<_> = lines[line].split(' ').map(String::from).collect();
                fields[field] = format!("\"{}", fields[field].trim_matches('"'));
                let (faulty, mut lines) = (fields.join(" "), lines.clone());
                lines[line] = &faulty;
                let error = shown(lines.join(ending).replace(' ', separator), "");
                let expected = format!("error: line {}: a quote", line + 1);
                assert!(error.starts_with(&expected), "{faulty:?} in {rows} of {row:?}: {error:.100}");
            }
        }
    }
    expect([("\"5\n6\n7\n", "", "!line 1: a quote"), ("\"Title\na,b\n1,2\n", "", "!line 1: a quote")]);
    let rules = bestpath::Rules::new(bestpath::Goal::Min);
    let error = parse_path("row,col\n0,0\n\"0,1\n", &rules, (2, 2), None).unwrap_err();
    assert!(error.to_string().starts_with("line 3: a quote"), "{error}");
}

#[test]
fn a_quote_that_is_closed_or_is_part_of_a_word_is_no_error() {
    let spellings = [
        "5\" pipes\na,b\n1,2\n3,4\n",
        "# say,\"hi\na,b\n1,2\n3,4\n",
        "\"a\n\n\"\"b\"\"\nc\",d\n1,2\n3,4\n",
        ",a,b\n\"x\r\ny\",1,2\n5\" z,3,4\n",
    ];
    expect(spellings.map(|text| (text, "", "1 2 / 3 4")));
    let long = format!(",a\n{}\"y\nz\",2\n", "x,1\n".repeat(9000));
    assert_eq!(read(&long, "").unwrap().shape, (9001, 1));
    assert!(shown(long + "w,oops\n", "").contains("line 9004"));
    expect([("\"..\n.#.\n", "legend=\"=5", "5 1 1 / 1 # 1")]);
}

#[test]
fn a_file_that_is_not_a_grid_is_named() {
    let files = [
        (
            "image: room.pgm\nresolution: 0.05\norigin: [-1.0, -1.0, 0.0]\nnegate: 0\n",
            "ROS map, not a grid; give the image that it names, \"room.pgm\"",
        ),
        (
            "---\r\nfree_thresh: 0.2\r\nimage: 'a.png'\r\norigin:\r\n- 0\r\n- 0\r\nresolution: 1\r\n",
            "\"a.png\"",
        ),
        (
            "version 1\n0\tarena.map\t49\t49\t1\t11\t1\t12\t1\n",
            "scenario (.scen), not a grid; give the map that it names, \"arena.map\"",
        ),
        ("<?xml version=\"1.0\"?>\n<map tilewidth=\"8\">\n<data>\n1,2,\n3,4\n</data></map>", ".tmx"),
        ("{ \"height\":2,\n \"infinite\":false,\n \"layers\":[\n{\"data\":[1, 2,\n3, 4]}]}", ".tmj"),
        ("{\"type\": \"LineString\", \"coordinates\": [[1, 2], [3, 4]]}", "GeoJSON"),
        ("{\"status\": \"optimal\", \"total\": 4, \"path\": [[0, 1], [1, 0]]}", "a result of bestpath"),
        ("row,col,value\n0,0,3\n0,1,1\n", "a path"),
        ("[\n {\n \"a\": 1,\n \"b\": 2\n }\n]", "JSON without a list of rows"),
        ("rate: 10 # 5 or more\ndepth: 3\n", "settings"),
        ("[robot]\nrate = 10\nname = \"a, b\"\n", "settings"),
        ("<html><pre>\n1 2\n3 4\n</pre></html>", "HTML"),
        ("<gpx version=\"1.1\">", "GPX"),
        ("<PAMDataset>\n</PAMDataset>", ".aux.xml"),
        ("GEOGCS[\"WGS 84\"]", ".prj"),
        ("%%MatrixMarket matrix coordinate real general\n3 3 2\n1 1 5\n2 3 7\n", "Matrix Market"),
        ("ply\nformat ascii 1.0\nend_header\n1 2 3\n4 5 6\n", "PLY"),
        ("# .PCD v0.7\nDATA ascii\n1 2 3\n4 5 6\n", "PCD"),
        ("v 1 2 3\nv 4 5 6\nv 7 8 9\nf 1 2 3\n", "OBJ"),
        ("p sp 3 2\na 1 2 5\na 2 3 7\n", "DIMACS"),
        ("voxel 3 3 3\n0 1 2\n1 1 1\n", ".3dmap"),
        ("NROWS 2\nNCOLS 3\nNBITS 16\n", ".hdr"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n", "Git LFS"),
    ];
    for flags in ["", "header=yes", "header=yes labels=yes"] {
        for (text, words) in files {
            let error = shown(text, flags);
            assert!(error.contains("not a grid") && error.contains(words), "{text:?} {flags}: {error}");
        }
    }
    let lookalikes = [
        "<Table 1>\n5 2\n3 4\n",
        "a: 5 2\nb: 3 4\n",
        "image: lake.png\nunit: m\n5 2\n3 4\n",
        "version 1\n5,2\n3,4\n",
        "{\"type\": \"costs\", \"data\": [[5, 2], [3, 4]]}",
        "P1 P2\n5 2\n3 4\n",
        "P1 5 2\nP2 3 4\n",
    ];
    expect(lookalikes.map(|text| (text, "", "5 2 / 3 4")));
    expect([("a: 5\nb: 7\n", "format=text", "5 / 7"), ("P1\n5\n7\n", "format=text", "5 / 7")]);
}

#[test]
fn no_option_is_advised_where_it_would_not_give_the_grid() {
    for text in [
        "1,2,x\n4,y,6\n7,8,9\n",
        "Hello there.\nChapter 1\nmore words\nChapter 2\n",
        ",a,b\nx,5,about 2\ny,3,4\nz,7,1\n",
        ",a,b\nx,#DIV/0!,#REF!\ny,3,4\nz,7,1\n",
        "#DIV/0!,2,3\n4,5,6\n7,8,9\n",
        "x 1 2\ny 3 z\n$ 5 6\n",
        "Level one\n3 3\nS.#\n..E\n",
        "ncols 3\nnrows 2\nbyteorder LSBFIRST\n",
    ] {
        let error = shown(text, "");
        assert!(error.starts_with("error") && !error.contains("=\"yes\""), "{text:?}: {error}");
    }
    let titles = "Width 3 cells 1\nHeight 2 cells 1\n1 2 3 4\n5 6 7 8\n";
    expect([(titles, "", "!if lines 1 to 2 are all headers"), (titles, "header=yes", "1 2 3 4 / 5 6 7 8")]);
}

#[test]
fn triangles() {
    let spellings = [
        "7\n3 8\n8 1 0",
        "3\n7\n3 8\n8 1 0\n",
        "Problem 18\n\n    07\r\n\r\n  03  08\r\n08  01  00\r\n",
        "7\n3,8\n8,1,0\n",
        "3\n7\n3\t8\n8\t1\t0\n",
        "[[7],[3,8],[8,1,0]]",
        "triangle = [\n     [7],\n    [3, 8],\n   [8, 1, 0],\n]\n",
        "[7]\n[3, 8]\n[8, 1, 0]\n",
        "{{7}, {3, 8}, {8, 1, 0}}",
    ];
    expect(spellings.map(|text| (text, "", "7 # # / 3 8 # / 8 1 0")));
    expect([
        ("1\n7 3\n", "", "7 3"),
        ("1\n7 3\n", "format=triangle", "1 # / 7 3"),
        ("5\n7 3\n", "", "5 # / 7 3"),
        ("1\n7 3\n# 1.5 2\n", "", "1 # # / 7 3 # / # 1.5 2"),
        ("1\n5\n", "format=triangle", "5"),
        ("   0\n0  5\n", "", "5"),
        ("6\n2,\n", "header=no", "6 / 2"),
        ("4\n7\n3 8\n8 1 0\n", "", "!asks for 4 rows, but there are 3"),
        ("7\n3 8\n8 1 0\n1 2 3\n", "", "!line 4: row 4 of a triangle needs 4 values, but has 3"),
        ("7\n3 8\n8 1 9223372036854775808\n", "", "!overflow"),
        ("7\n3 8\n8 1 0\n", "format=text", "!line"),
        ("[[1], [null, 2.5]]", "", "1 # / # 2.5"),
        ("[[1], [2]]", "", "1 / 2"),
        ("[[1]]", "format=triangle", "1"),
        ("[[1], [2, 3],\n[4, 5]]", "", "!line 2: row 3 of a triangle needs 3 values, but has 2"),
        ("[[1], [2, 3], []]", "", "!empty"),
        ("[[1], [2, 3]", "", "!ends inside"),
        ("[[1], [2, 3]]", "format=text", "!this row has 2 values"),
        ("7\n3 8\n8 1 0\n", "labels=yes", "!for tables"),
    ]);
}

#[test]
fn mazes() {
    let spellings = [
        "S.#\n5.E",
        "2 3\r\nS.#\r\n5.E\r\n",
        "3 2\nS.#\n5.E\n",
        "2\n3\nS.#\n5.E\n",
        "Level one\n2\n  S.#  \n  5.E\n\n",
        "..#\n5..\n",
    ];
    expect(spellings.map(|text| (text, "", "1 1 # / 5 1 1")));
    expect([
        ("S..\n123\n4#6\n", "", "1 1 1 / 1 2 3 / 4 # 6"),
        ("S12\n34E\n", "", "1 1 2 / 3 4 1"),
        ("S . #\n. . E\n", "", "1 1 # / 1 1 1"),
        ("~~~\nS.#\n..E\n", "", "!line 1: \"~\" has no value"),
        ("#####\n#S E#\n#####\n", "", "!line 2: \" \" has no value"),
        ("~T,\nS.=\n", "legend=~=2.5,T=wall,,=7,==-1,.=0", "2.5 # 7 / 1 0 -1"),
        ("S.\nS.#\n..E\n", "", "!line 2"),
        ("3 3\nS.#\n..E\n", "", "!the map is 2 x 3"),
        ("2 3 9\nS.#\n..E\n", "header=yes", "1 1 # / 1 1 1"),
        ("1.5\n2.5\n", "", "1.5 / 2.5"),
        ("1.5\n2.5\n", "format=chars", "1 1 5 / 2 1 5"),
        ("1E5\n#\n2.5\n", "", "100000 / # / 2.5"),
        ("S10\n1.5\n2.5\n", "", "1.5 / 2.5"),
        ("SE\n5\n#\n10\n", "", "5 / # / 10"),
        ("SE\n36\n", "", "36"),
        ("...\n475\n-48\n", "", "475 / -48"),
        ("1.5\n...\n2.5\n", "", "!left out"),
        ("1 . 3\n# 5 6\n", "", "!line 1"),
        ("4 2\n0001\n1000\n", "", "0 0 0 1 / 1 0 0 0"),
        ("1 2\n", "format=text legend=a=1", "!a legend is for"),
        ("1 2\n", "sheet=a", "!not xlsx"),
        ("type octile\nheight 2\nwidth 4\nmap\n@OTW\n.GS.\n", "", "# # # # / 1 1 1 1"),
        ("type octile\nheight 1\nwidth 2\nmap\nWS\n", "legend=W=5", "5 1"),
        ("type octile\nheight 2\nwidth 2\nmap\n..\n", "", "!2 rows of 2, but there are 1 of 2"),
    ]);
    let marks = |text| read(text, "").map(|raster| (raster.about.starts, raster.about.ends)).unwrap();
    assert_eq!(marks("#E.\nS.S\n"), (vec![(1, 0), (1, 2)], vec![(0, 1)]));
    assert_eq!(marks("type octile\nheight 1\nwidth 2\nmap\n.S\n"), (vec![], vec![]));
    for legend in ["", "ab=1", "a=", "a=1,", "a=x"] {
        assert!(ReadOptions::default().set("legend", legend).is_err(), "{legend}");
    }
}

#[test]
fn netpbm_images() {
    let grey: [&[u8]; 8] = [
        b"P2\n3 2\n255\n10 32 35\n0 13 9\n",
        b"P2 3 2 40 10 32 35 0 13 9",
        b"P2\r\n# made by hand\r\n3#wide\r\n2\r\n65535\r\n10 32 # a comment\r\n35 0\r\n13 009\r\n",
        // These samples are the bytes of a line feed, a space and a `#`.
        b"P5\n# a room\n3 2\n255\n\n #\0\r\t",
        b"P5 3 2 35 \n #\0\r\t\n",
        b"P5\r\n3 2\r\n255\r\n\n #\0\r\t",
        b"P5\r3 2\r255\r\n #\0\r\t",
        b"P5\n3 2\n255# last\n\n #\0\r\tP5\n1 1\n255\n\0",
    ];
    for file in grey {
        assert_eq!(shown(file, ""), "10 32 35 / 0 13 9", "{}", file.escape_ascii());
    }
    assert_eq!(shown(b"P5\n2 1\n65535\n\x01\x02\xff\xff", ""), "258 65535");
    assert_eq!(shown(b"P4\n3 2\n\xbf\x40", ""), "1 0 1 / 0 1 0");
    assert_eq!(shown(b"P6\n1 1\n256\n\0\x01\x01\0\0\x03", "band=2"), "256");
    expect([
        ("P1\n3 2\n101\n0 1 0\n", "", "1 0 1 / 0 1 0"),
        ("P3\n2 1\n255\n100 0 0  7 7 7\n", "", "29.9 7"),
        ("P3\n2 1\n255\n100 0 0  7 8 9\n", "band=3", "0 9"),
        ("P2\n2 1\n9\n1\n", "", "!too few numbers"),
        ("P2\n2 1\n9\n1 2 3\n", "", "!goes on after"),
        ("P2\n2 1\n9\n1 10\n", "", "!above its maximum"),
        ("P2\n2 1\n9\n1 2.5\n", "", "!\"2.5\" is not a whole number"),
        ("P2\n1 1\n65536\n1\n", "", "!from 1 to 65535"),
        ("P5\n2 2\n255\nabc", "", "!need 4 bytes, but it has 3"),
        ("P5\n0 2\n255\n", "", "!at least one cell"),
        ("P5\n4000000000 4000000000\n255\n", "", "!memory"),
        ("P7\nWIDTH 1\n", "", "!PAM"),
        ("Pf\n1 1\n-1.0\n", "", "!PFM"),
    ]);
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
fn what_was_skipped_is_noted() {
    let notes = read("Survey,,,,\n,a,b,c,\nx,3,1,4,\n\ny,1,5,9,\n,,,,\n", "").unwrap().about.notes;
    let expected = [
        "skipped line 1: a title or comment",
        "skipped line 2: column labels",
        "skipped the first column: labels",
        "skipped 1 empty column at the right",
        "skipped 1 row of bare separators at the end",
        "skipped 1 blank line",
    ];
    assert_eq!(notes.iter().map(ToString::to_string).collect::<Vec<_>>(), expected);
    assert_eq!(read(",a,Sum\nx,1,1\nTotal,1,1\n", "").unwrap().about.warnings.len(), 2);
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
