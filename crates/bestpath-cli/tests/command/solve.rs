//! The formats, errors and exit codes of `solve` and `info`.

use std::path::Path;

use crate::{finish, run, start};

const GRID: &str = "3 1 4\n1 5 9\n2 6 5\n";

#[test]
fn each_format() {
    let out = |args: &str| run(&format!("solve {args}"), GRID).out;
    assert_eq!(out("--max --moves monotone --format total"), "23\n");
    assert_eq!(out("--max --moves sweep --format moves"), "RRDLLDRR\n");
    assert_eq!(out("--min --moves seam --format moves"), "0,1 DL D\n");
    assert_eq!(out("--min --moves seam --start 0,2 --reach all --format moves"), "DL2 D\n");
    assert_eq!(out("--min --moves seam --format csv"), "row,col,value\n0,1,1\n1,0,1\n2,0,2\n");
    let json = r#"{"status": "optimal", "total": 4, "bound": 4, "method": "rows", "shape": [3, 3], "path": [[0, 1], [1, 0], [2, 0]]}"#;
    assert_eq!(out("--min --moves seam --format json").trim_end(), json);
    let summary = out("--min --moves seam --show --wall 9");
    assert!(
        summary.starts_with(" 3  (1)  4\n   ↙\n 1   5   #\n ↓\n[2]  6   5\n\ntotal    4\nstatus   optimal\n"),
        "{summary}"
    );
    assert!(summary.contains("3 x 3, 1 wall"));
}

#[test]
fn notes_and_pictures_stay_out_of_a_program_s_way() {
    let result = run("solve --max --format json --show", format!("Survey\n{GRID}"));
    assert_eq!(result.json()["total"], 36);
    assert!(result.err.contains("skipped line 1") && result.err.contains('→'));
    assert!(run("solve --max", format!("Survey\n{GRID}")).out.contains("skipped line 1"));
}

#[test]
fn no_path_is_a_result() {
    for format in ["total", "moves", "csv"] {
        let result = run(&format!("solve --min --format {format}"), "1 # 1");
        assert_eq!((result.code, result.out.as_str(), result.err.contains("no path")), (1, "", true));
    }
    let json = run("solve --min --format json", "1 # 1").json();
    assert!(json["status"] == "no-path" && ["total", "bound", "path"].iter().all(|&key| json[key].is_null()));
}

#[test]
fn errors_say_what_to_do() {
    for (args, words) in [
        ("", "--max"),
        ("--max --min", "--min"),
        ("--max --moves Q", "not a move"),
        ("--max --start -1,0", "choose another with --start ROW,COL"),
        ("--max --wall 5", "the end 2,2 is a wall (value 5); choose another with --end ROW,COL"),
        ("--max --reach 2", "needs a fan"),
        ("--max --moves seam --jump-power 2", "needs --reach"),
        ("--max --moves seam --jump-cost -1", "0 or more"),
        ("--max --time-limit nan", "seconds"),
        ("--max --band 2", "one band"),
        ("--max missing.txt", "cannot read missing.txt"),
    ] {
        run(&format!("solve {args}"), GRID).assert_refused(words);
    }
    run("solve --max", "1 inf 1").assert_refused("--wall=inf");
    run("solve --max", "1 2 3\n4 5").assert_refused("standard input, line 2: this row has 2 values");
}

#[test]
fn a_closed_pipe_keeps_the_exit_code() {
    for (grid, code) in [(GRID, 0), ("1 # 1", 1)] {
        let mut child = start(Path::new("."), "solve --min --show");
        drop(child.stdout.take());
        let result = finish(child, grid.as_bytes());
        assert_eq!((result.code, result.err.as_str()), (code, ""));
    }
}

/// Too large to solve exactly, and with a stray negative value in some cells.
fn hard_grid() -> String {
    let mut rng = fastrand::Rng::with_seed(9);
    let mut cell = |i: usize| if i % 97 == 50 { "-900 ".into() } else { format!("{} ", rng.u8(..200)) };
    (0..60).map(|row| (0..60).map(|col| cell(row * 60 + col)).collect::<String>() + "\n").collect()
}

#[test]
fn a_search_that_runs_out_of_time_is_bounded() {
    let result = run("solve --min --moves 8 --time-limit 0.05 --format json", hard_grid());
    assert_eq!((result.code, &result.json()["status"]), (3, &"bounded".into()));
    assert!(result.json()["bound"].as_i64().unwrap() < result.json()["total"].as_i64().unwrap());
    assert!(result.err.contains("at 0,50") && result.err.contains("--wall=-900"), "{result:?}");
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_the_best_path_so_far() {
    use std::io::{BufRead, BufReader, Write};
    let mut child = start(Path::new("."), "solve --min --moves 8 --time-limit inf --format json");
    child.stdin.take().unwrap().write_all(hard_grid().as_bytes()).unwrap();
    // The note about the stray value comes once Ctrl-C is listened for.
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    std::process::Command::new("sh").arg("-c").arg(format!("kill -INT {}", child.id())).status().unwrap();
    let result = finish(child, b"");
    assert_eq!((result.code, &result.json()["status"]), (3, &"bounded".into()));
}

#[test]
fn info_counts_and_sums() {
    let info =
        run("info --format json --wall -1", "a,b,c\n9223372036854775807,#,-1\n9223372036854775807,9,5\n");
    let start = r#"{"format": "text", "shape": [2, 3], "type": "int64", "walls": 2, "infinite": 0, "min": 5, "max": 9223372036854775807, "sum": 18446744073709551628,"#;
    assert!(info.out.starts_with(start), "{info:?}");
    assert_eq!(info.json()["notes"][0], "skipped line 1: column labels");
    assert!(run("info --format json", "# inf").json()["min"].is_null());
}
