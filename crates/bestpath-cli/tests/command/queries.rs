//! `solve --queries`.

use std::fs;
use std::path::Path;

use crate::{Run, run_in};

fn ask(flags: &str, queries: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("maze.txt"), "S.#.\n..#E\n").unwrap();
    run_in(&folder, &format!("solve maze.txt --queries - {flags}"), queries)
}

#[test]
fn tables_as_users_save_them_give_one_total_a_line() {
    for queries in [
        "0,0,1,1\n0,0,0,3\n1,3,1,3\n",
        "\u{feff}row,col,row,col\r\n0,0,1,1\r\n0,0,0,3\r\n1,3,1,3\r\n,,,\r\n",
        "\"y1\";\"x1\";\"y2\";\"x2\"\n0;0;1;1\n\n0;0;0;3\n1;3;1;3",
        "# saved by NumPy\n0.0e+00 0.0e+00 1.0e+00 1.0e+00\n0 0 0 3\n1\t3\t1\t3\n",
        "start row  start col  end row  end col\n0 0 1 1\n0 0 0 3\n1 3 1 3\n",
        "# six easy ones\n# r0,c0,r1,c1\n0,0,1,1\n0,0,0,3\n1,3,1,3\n",
        "version 1\n0\tmy maze.map\t4\t2\t0\t0\t1\t1\t3\n0 m 4 2 0 0 3 0 0\n0 m 4 2 3 1 3 1 1\n",
    ] {
        let Run { code, out, .. } = ask("--min", queries);
        assert_eq!((code, out.as_str()), (0, "3\n\n1\n"), "{queries}");
    }
}

#[test]
fn a_bad_query_is_named() {
    ask("--min", "0,0,1,1\n0,0,0,2\n").assert_refused("query 1: the end 0,2 is a wall");
    ask("--min", "-1,0,1,1\n").assert_refused("query 0: the start -1,0 is off the grid");
    ask("--min", "0,0,1,1\n0,0,1\n").assert_refused("line 2: it has 3 fields");
    ask("--min", "0,0,1,0.5\n").assert_refused("is not a whole number");
    ask("--min", "start_x,start_y,end_x,end_y\n0,0,1,1\n").assert_refused("column 1 is labelled");
    ask("--min", "version 1\n0 m 2 4 0 0 1 1 3\n").assert_refused("a map of 4 rows and 2 columns");
}

#[test]
fn labels_in_another_order_are_refused() {
    for labels in ["x1 y1 x2 y2", "start x start y end x end y", "# x1,y1,x2,y2", "# x y x y", "c0,r0,c1,r1"]
    {
        ask("--min", &format!("{labels}\n0 0 1 1\n")).assert_refused("column 1 is labelled");
    }
    ask("--min", "end_row,end_col,start_row,start_col\n0,0,1,1\n").assert_refused("column 3 is labelled");
}

#[test]
fn no_query_is_silently_added_or_dropped() {
    ask("--min", "0,0,1,1\n#N/A,0,1,1\n").assert_refused("line 2: #N/A is a spreadsheet's error");
    assert_eq!(ask("--min", "sep=;\rr;c;r;c\r0;0;1;1\r0;0;1;1\r").out.lines().count(), 2);
    ask("--min", "0,1,2,3\n0,0,1,1\n").assert_refused("column numbers from pandas");
    ask("--min", "row,col,row,col\n0,1,2,3\n0,0,1,1\n").assert_refused("query 0: the end 2,3 is off");
    ask("--min", "0,0,1,1\n,,,\n0,0,1,1\n").assert_refused("line 2: it has 0 fields");
    ask("--min", "(0,0),(1,1)\n").assert_refused("is not a whole number");
}

#[test]
fn options_for_one_path_are_refused() {
    ask("--max", "0,0,1,1\n").assert_refused("the goal max does not go with many queries");
    ask("--min --start 0,0", "0,0,1,1\n").assert_refused("a start or an end");
    ask("--min --breaks 1", "0,0,1,1\n").assert_refused("does not go with many queries");
    ask("--min --format json", "0,0,1,1\n").assert_refused("prints only totals");
    ask("--min --count", "0,0,1,1\n").assert_refused("--count");
}

#[test]
#[ignore = "needs BESTPATH_CASES; ./test.sh runs it when that is set"]
fn moving_ai_scenarios_give_their_published_lengths() {
    let folder =
        Path::new(&std::env::var_os("BESTPATH_CASES").expect("BESTPATH_CASES is not set")).join("movingai");
    for name in ["arena", "16room_000", "Aftershock", "Berlin_0_1024", "maze512-8-0", "random512-20-0"] {
        let (map, rules) = (
            if name == "arena" { "map" } else { "map.gz" },
            "--min --moves 8 --cost distance --no-corner-cutting",
        );
        let found = run_in(&folder, &format!("solve {name}.{map} {rules} --queries {name}.map.scen"), "");
        let scenarios = fs::read_to_string(folder.join(format!("{name}.map.scen"))).unwrap();
        assert_eq!(found.out.lines().count(), scenarios.lines().count() - 1, "{found:?}");
        for (total, line) in found.out.lines().zip(scenarios.lines().skip(1)) {
            let [total, length] =
                [total, line.rsplit('\t').next().unwrap()].map(|text| text.parse::<f64>().unwrap());
            assert!((total - length).abs() <= 1e-5 * length, "{total} for {line}");
        }
    }
}
