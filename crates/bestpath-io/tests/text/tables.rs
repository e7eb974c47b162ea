//! Walls, titles and mistakes in tables.

use super::*;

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
fn a_header_with_no_row_below_it_is_no_grid() {
    let text = b"\x85^^^unnamed: 0^^[\x9b[F\tunnqmed: \t\t\r\t\t```\t\t0$";
    assert!(shown(text, "").contains("no numbers"));
}
