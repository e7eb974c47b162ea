//! `score`.

use serde_json::json;

use crate::{Run, run_in};

fn with_grid(args: &str, input: impl AsRef<[u8]>) -> Run {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("grid"), "3 1 4\n1 5 9\n2 6 5\n").unwrap();
    run_in(&folder, args, input)
}

#[test]
fn what_solve_prints_scores_as_optimal() {
    for rules in [
        "--max",
        "--min --moves 8 --cost distance",
        "--max --moves ridge --reach all --jump-cost 0.1",
        "--min --start any --end any",
        "--min --end 0,0",
    ] {
        for format in ["moves", "csv", "json"] {
            let path = with_grid(&format!("solve grid {rules} --format {format}"), "").out;
            let score = with_grid(&format!("score grid - {rules} --format json"), &path);
            assert_eq!((score.code, &score.json()["optimal"]), (0, &json!(true)), "{rules}: {path}");
        }
    }
}

#[test]
fn a_worse_path_is_valid_and_its_shortfall_is_given() {
    let score = with_grid("score grid - --max", "RRDD\n");
    assert!(score.code == 0 && score.out.contains("valid, but 14 worse"), "{score:?}");
    let utf16: Vec<_> = "\u{feff}RRDD\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let expected = json!({"valid": true, "optimal": false, "total": 22, "best": 36, "bound": 36, "fault": null, "step": null});
    assert_eq!(with_grid("score grid - --max --format json", utf16).json(), expected);
}

#[test]
fn an_invalid_path_has_its_first_fault_named() {
    for (path, fault) in [
        ("RLR", "step 2 goes to 0,0, which was visited before"),
        ("U", "step 1 goes to -1,0, which is off the grid"),
        ("RR", "stops at 0,2"),
        ("row,col\n0,0\n1,1\n", "not allowed"),
        ("[[0, 1]]", "not a start"),
        ("{\"path\": null}", "no cell"),
    ] {
        let score = with_grid("score grid - --max --show", path);
        assert!(score.code == 1 && score.out.contains(fault), "{path}: {score:?}");
    }
}

#[test]
fn an_unreadable_path_is_bad_input() {
    with_grid("score grid - --max", "RRXD").assert_refused("step 3 is \"X\"");
    with_grid("score grid - --max", "0,0\n0,1\nx\n").assert_refused("line 3");
    with_grid("score grid - --max", "{\"path\": [[0.5, 1]]}").assert_refused("[row, col]");
    with_grid("score grid - --max --moves seam", "D D").assert_refused("first cell");
    with_grid("score - - --max", "").assert_refused("both");
}

#[test]
fn a_cell_beyond_a_side_that_wraps_is_off_the_grid() {
    let args = "score grid - --min --wrap cols --start 0,2 --end 1,0 --format json";
    assert_eq!(with_grid(args, "[[0, 2], [0, 0], [1, 0]]").json()["valid"], true);
    let report = with_grid(args, "[[0, 2], [0, 3], [1, 3]]").json();
    assert_eq!((&report["valid"], &report["step"]), (&json!(false), &json!(1)));
}
