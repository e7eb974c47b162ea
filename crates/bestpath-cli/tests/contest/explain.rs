use std::fs;

use crate::catalogue::flowed;
use crate::{PROBLEMS, ok, run};

/// Asserts that the lesson holds these parts in this order, however it is spaced.
fn teaches(problem: &str, input: &str, parts: &[&str]) {
    let lesson = ok(&["explain", problem], input);
    let flowed = flowed(&lesson);
    parts.iter().fold(&*flowed, |rest, part| {
        rest.split_once(part).unwrap_or_else(|| panic!("{part:?} is missing from\n{lesson}")).1
    });
}

#[test]
fn descent_shows_both_rolling_rows_and_both_paths() {
    let parts =
        ["row 2 4 9 0 row 2 12 18 9 row 2 9 14 6", "last min row: 18 6", "maximum: 18 minimum: 6", "↓"];
    teaches("descent", "3\n1 2 3\n4 5 6\n4 9 0\n", &parts);
}

#[test]
fn robot_shows_both_scans_and_what_mixing_them_would_do() {
    let second = "row 1 3 -1 from above 4 2 from the left 4 3 from the right 5 2 best 5 3";
    let mixing = "cell 0,0 would take 3 from the cell on its right and add its own 1, to get 4 in place of 1";
    teaches("robot", "2 2\n1 2\n3 -1\n", &["from above 1 .", second, mixing, "best path: 3", "→"]);
}

#[test]
fn coaster_shows_its_case() {
    let parts = [
        "Both sides are even",
        "[9] 8 [1] 6",
        "white cell is 1,2, worth 4",
        "45 - 4 = 41",
        "black cell 0,2",
        "best path: 41",
    ];
    teaches("coaster", "2 4\n9 8 1 6\n7 5 4 5\n", &parts);
    teaches("coaster", "2 3\n1 2 3\n4 5 6\n", &["columns, 3, is odd", "sum of them all: 21"]);
    teaches("coaster", "3 2\n1 2\n3 4\n5 6\n", &["rows, 3, is odd"]);
    teaches("coaster", "1 2\n1 2\n", &["there is one path"]);
    teaches("coaster", "2 2\n1 -2\n3 4\n", &["cell 0,1 is worth -2", "total 8, and proved"]);
    teaches("coaster", &format!("4 4 {}", "0 ".repeat(16)), &["every path is a best path"]);
}

#[test]
fn large_inputs_and_huge_values_get_a_summary() {
    for problem in PROBLEMS {
        let lesson = ok(&["explain", problem], ok(&["gen", problem, "--kind", "largest"], ""));
        assert!(lesson.contains("This is a summary") && lesson.lines().count() < 120, "{lesson}");
    }
    teaches("robot", "1 2\n9007199254740992 1\n", &["9007199254740993", "too large for the tables"]);
}

#[test]
fn the_paths_are_drawn() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    for name in ["paths.svg", "paths.png"] {
        ok(&["explain", "descent", "--draw", &file(name)], "2\n1 2 3\n9 5 0\n");
    }
    let svg = fs::read_to_string(file("paths.svg")).unwrap();
    assert!(svg.contains(">maximum: 11<") && svg.contains(">minimum: 2<"));
    ok(&["explain", "coaster", "--draw", &file("board.svg")], "");
    assert!(fs::read_to_string(file("board.svg")).unwrap().contains(">white<") && !svg.contains(">white<"));
    assert!(fs::read(file("paths.png")).unwrap().starts_with(b"\x89PNG"));
    assert_eq!(run(&["explain", "robot", "--draw", &file("paths.txt")], "1 1 1").code, 2);
}

#[test]
fn with_no_input_the_problem_is_stated_and_a_sample_worked() {
    let parts = [
        "down, left or right",
        "largest total",
        "from -100 to 100",
        "1 s and 512 MB",
        "2169",
        "A sample: 3 4",
        "45",
    ];
    teaches("robot", "", &parts);
    teaches(
        "../../examples/problems/pass.toml",
        "",
        &["left column", "highest value", "A sample", "Dijkstra", "best path"],
    );
}

#[test]
fn korean_leaves_no_english_sentence() {
    for problem in PROBLEMS.into_iter().chain(["../../examples/problems/pipes.toml"]) {
        for input in ["", "3 2\n1 2\n3 4\n5 6\n", "2 2\n1 2\n3 4\n"] {
            let lesson = ok(&["explain", problem, "--lang", "ko"], input);
            assert!(
                lesson.contains("경로") && !lesson.contains("the ") && !lesson.contains("row"),
                "{lesson}"
            );
        }
    }
}

#[test]
fn the_statement_and_the_lesson_follow_unusual_rules() {
    let folder = tempfile::tempdir().unwrap();
    let explain = |keys: &str| {
        let file = folder.path().join("p.toml");
        std::fs::write(&file, format!("goal = 'min'\nrows = [2, 5]\ncols = [2, 5]\n{keys}")).unwrap();
        flowed(&ok(&["explain", file.to_str().unwrap()], ""))
    };
    let machine = "transitions = [{ state = 'a', to = 'b', moves = 'stay' }, { state = 'b', to = 'a' }]";
    let waiting = explain(&format!("values = [1, 5]\noutput = 'moves'\n{machine}"));
    assert!(waiting.contains("with spaces between") && waiting.contains("the word stay"), "{waiting}");
    let priced = explain("values = [-1, 5]\nprices = { '4' = 2 }");
    assert!(priced.contains("Dijkstra") && !priced.contains("never used"), "{priced}");
    let forward = explain("values = [1, 5]\nmoves = 'R,D'\nturn_cost = 2");
    assert!(forward.contains("facing down") && !forward.contains("facing up"), "{forward}");
    for keys in
        ["values = [-9, 5]\nmoves = 'L,R,D'", "values = [1, 5]\nrise = '..-1'\nstart = 'any'\nend = 'any'"]
    {
        assert!(!explain(&format!("{keys}\nturn_cost = 1")).contains("a step of its own"), "{keys}");
    }
    assert!(explain("values = [1, 5]\nturn_cost = 1").contains("a step of its own"));
    teaches("1726", "", &["up, down, left or right, by 1 to 3 cells"]);
}
