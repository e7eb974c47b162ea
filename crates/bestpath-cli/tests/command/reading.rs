//! Files that other programs write, and what the command makes of their marks and their places.

use std::fs;

use crate::{Run, run, run_in};

const FILES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/files");

/// Runs `info`, and while it asks, again with the first option that it advises.
fn follow_advice(mut args: String) -> Run {
    for _ in 0..3 {
        let info = run_in(FILES, &format!("info {args} --format json"), "");
        let Some((_, advice)) = info.err.split_once(" --").filter(|_| info.code == 2) else { return info };
        args += &format!(" --{}", Vec::from_iter(advice.split([' ', ',', '\n']).take(2)).join(" "));
    }
    panic!("the advice leads nowhere: {args}");
}

#[test]
fn files_that_are_easy_to_misread() {
    let expected = fs::read_to_string(format!("{FILES}/expected.tsv")).unwrap();
    assert!(expected.lines().count() > 20);
    for line in expected.lines().skip(1) {
        let [file, args, shape, walls, sum, may_ask, _] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}");
        };
        let args = format!("{file} {}", if args == "-" { "" } else { args });
        let info = match may_ask {
            "yes" => follow_advice(args).json(),
            _ => run_in(FILES, &format!("info {args} --format json"), "").json(),
        };
        assert_eq!(format!("{}x{}", info["shape"][0], info["shape"][1]), shape, "{line}");
        assert_eq!(
            [info["walls"].as_f64(), info["sum"].as_f64()],
            [walls, sum].map(|n| n.parse().ok()),
            "{line}"
        );
    }
    let total = |args| run_in(FILES, &format!("solve {args} --format total"), "").out;
    assert_eq!(total("triangle.txt --max --moves D,DR --end bottom"), "26\n");
    assert_eq!(total("maze.txt --min"), "9\n");
    let world = run_in(FILES, "info sidecar-world.tif --format json", "").json();
    assert_eq!(world["transform"], serde_json::json!([500.0, 30.0, 0.0, 9000.0, 0.0, -10.0]));
}

#[test]
fn a_maze_gives_the_default_start_and_end() {
    const MAZE: &str = "9S7\n.2#\nE.5\n";
    // These moves and this format would stream a table.
    let total = |args| run(&format!("solve --min --moves sweep --format total {args}"), MAZE).out;
    assert_eq!([total(""), total("--start top-left"), total("--end 2,2")], ["5\n", "11\n", "9\n"]);
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("maze"), MAZE).unwrap();
    assert_eq!(run_in(&folder, "score maze --min --format json", "DDL").json()["optimal"], true);
    let hint = if cfg!(windows) { "--legend \"~=VALUE\"" } else { "--legend '~=VALUE'" };
    run("info", "S.~\n#.E\n").assert_refused(hint);
}

#[test]
fn a_stream_heeds_the_sidecars() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.asc"), "ncols 3\nnrows 3\n1 1 1\n9 0 1\n9 1 1\n").unwrap();
    let total = || run_in(&folder, "solve a.asc --min --moves monotone --format total", "");
    let sidecar = |name: &str, content: &[u8]| fs::write(folder.path().join(name), content).unwrap();
    assert_eq!(total().out, "4\n");
    sidecar("a.asc.msk", &fs::read(format!("{FILES}/sidecar-mask.tif.msk")).unwrap());
    assert_eq!(total().out, "5\n");
    fs::remove_file(folder.path().join("a.asc.msk")).unwrap();
    let xml = "<PAMDataset><PAMRasterBand band='1'><NoDataValue>0</NoDataValue></PAMRasterBand></PAMDataset>";
    sidecar("a.asc.aux.xml", xml.as_bytes());
    assert_eq!(total().out, "5\n");
    for damaged in [&xml[..60], &"<a>".repeat(100_000)] {
        sidecar("a.asc.aux.xml", damaged.as_bytes());
        total().assert_refused("a.asc.aux.xml");
    }
}

#[test]
fn the_advice_on_cell_sizes_is_true() {
    let advice = |header: &str| run("solve --min --cost distance", format!("{header}\n1 2\n")).err;
    let asc = |size| advice(&format!("ncols 2\nnrows 1\n{size}"));
    assert!(
        asc("dx 25.00000001\ndy 25.00000009")
            .contains("--spacing 25,25 for map units, or multiply the total by 25 ")
    );
    assert!(asc("dx 25\ndy 25.1").contains("--spacing 25.1,25"));
    assert_eq!(asc("cellsize 1.00000000001"), "");
    let degrees = advice("north: 0:15N\nsouth: 0\neast: 0:15E\nwest: 0:15W\nrows: 1\ncols: 2");
    assert!(degrees.contains("0.25 x 0.25 degrees") && !degrees.contains("multiply"), "{degrees}");
}

#[test]
#[ignore = "needs BESTPATH_CASES; ./test.sh runs it when that is set"]
fn a_moving_ai_map_gives_its_benchmark_lengths() {
    let cases = std::env::var_os("BESTPATH_CASES").expect("BESTPATH_CASES is not set");
    let folder = std::path::Path::new(&cases).join("movingai");
    for line in fs::read_to_string(folder.join("arena.map.scen")).unwrap().lines().skip(1).step_by(10) {
        let [.., x, y, to_x, to_y, length] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let rules = "--min --moves 8 --cost distance --no-corner-cutting --format total";
        let total =
            run_in(&folder, &format!("solve arena.map {rules} --start {y},{x} --end {to_y},{to_x}"), "");
        assert!((total.json().as_f64().unwrap() - length.parse::<f64>().unwrap()).abs() < 1e-3, "{line}");
    }
}
