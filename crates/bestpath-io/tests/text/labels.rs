//! The labels of rows and columns.

use super::*;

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
