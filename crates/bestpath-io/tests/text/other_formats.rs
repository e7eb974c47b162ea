//! Rasters, triangles, mazes and Netpbm images.

use super::*;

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
