//! Quoted fields.

use super::*;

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
