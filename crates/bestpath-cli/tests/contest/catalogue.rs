//! The built-in problems, and the keys of problem files that they need.

use std::fs;

use serde_json::Value;

use crate::problem_files::with_file;
use crate::{Outcome, bestpath, finish, ok, run};

pub const MAZE: &str =
    "goal = 'min'\ncost = 'steps'\nrows = [1, 9]\ncols = [1, 9]\nvalues = '.'\nwall = '#'\n";

pub fn flowed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn the_list_has_every_problem_and_its_file() {
    let listed: Value = serde_json::from_str(&ok(&["list", "--format", "json"], "")).unwrap();
    let (listed, course) = (listed.as_array().unwrap(), ok(&["list"], ""));
    assert_eq!(listed.len(), 34);
    for problem in listed {
        let [id, name, source] = ["id", "name", "source"].map(|key| problem[key].as_str().unwrap());
        assert!(flowed(&course).contains(&format!("{id} {name} {source}")));
        let (file, input) = (ok(&["list", id, "--toml"], ""), ok(&["gen", id, "--seed", "3"], ""));
        assert_eq!(with_file(&file, "gen p.toml --seed 3", "").out, input);
        assert_eq!(with_file(&file, "answer p.toml", &input).out, ok(&["answer", id], &input));
    }
    assert!(ok(&["list", "--lang", "ko"], "").contains("너비 우선 탐색"));
    assert!(run(&["list", "aoc-2023-71", "--toml"], "").err.contains("did you mean aoc-2023-17?"));
    assert!(run(&["answer", "2179"], "").err.contains("see `bestpath list`"));
}

#[test]
fn a_problem_file_goes_before_an_id_but_no_other_file_does() {
    let folder = tempfile::tempdir().unwrap();
    let answer = |text: &str| {
        fs::write(folder.path().join("2178"), text).unwrap();
        finish(bestpath(&["answer", "2178"], "2 2\n11\n11\n").current_dir(&folder))
    };
    assert_eq!(answer("a student's compiled program").out, "3\n");
    assert!(answer("goal = 'min'\nrows = 2\ncols = 2\nvalues = 1").err.contains("too few numbers"));
}

#[test]
fn the_bytes_of_the_catalogues_kinds_never_change() {
    let mut hash = 0xcbf2_9ce4_8422_2325u64;
    for id in ["7562", "1726", "1194", "5427", "aoc-2022-12", "aoc-2024-16", "1520", "14442", "1932"] {
        for kind in ["dense", "maze", "crowded", "slope", "ramp", "walls", "winding", "zeros"] {
            let text = ok(&["gen", id, "--kind", kind, "--size", "9x9", "--seed", "5"], "");
            hash =
                text.bytes().fold(hash, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        }
    }
    assert_eq!(hash, 15_755_766_800_705_012_297);
}

#[test]
fn a_broken_input_gets_its_line_and_what_was_expected() {
    for (id, input, message) in [
        ("2178", "2 3\n111\n11\n", "line 3: expected a row of 3 characters, but found \"11\""),
        ("2178", "2 2\n11\n1x\n", "line 3: expected \"0\" or \"1\", but found \"x\""),
        ("2178", "2 2\n11\n", "line 2: expected a row of 2 characters, but the input ends"),
        ("2178", "2 2\n11\n11\n11\n", "line 4: expected the end of the input"),
        ("14442", "2 2\n00\n00\n", "line 1: expected K, an integer from 1, but the line ends"),
        ("1600", "1\n3 2\n0 0\n0 0 0\n", "line 3: expected a row of 3 integers, but found \"0 0\""),
        ("1600", "1\n2 1\n0 2\n", "line 3: expected 0 or 1, but found \"2\""),
        ("1726", "1 2\n0 0\n1 1 5\n1 2 1\n", "line 3: expected the first heading (1, 2, 3, 4)"),
        ("1726", "1 2\n0 0\n1 1 1\n1 3 1\n", "line 4: this cell is off the grid"),
        ("4179", "2 2\nJ.\n.J\n", "line 3: the number of cells that hold \"J\" should be exactly 1"),
        ("3055", "1 2\nS.\n", "line 2: the number of cells that hold \"D\" should be exactly 1"),
        ("4485", "2\n1 1\n1 1\n", "expected another case, or the last line \"0\""),
        (
            "7562",
            "2\n4\n0 0\n1 1\n",
            "line 4: expected the side N of the square grid, an integer from 1, but the input ends",
        ),
        ("7562", "1\n999999999\n0 0\n1 1\n", "too large"),
        ("aoc-2021-15", "11\n111\n", "line 2: expected a row of 2 characters"),
        ("aoc-2021-15", "", "line 1: expected a row of the grid, but the input ends"),
    ] {
        let Outcome { code, out, err } = run(&["answer", id], input);
        assert!(code == 2 && out.is_empty() && err.contains(message), "{id}: {err}");
        let korean = run(&["answer", id, "--lang", "ko"], input).err;
        assert!(
            korean.contains("번째 줄") && !korean.contains("line") && !korean.contains("the "),
            "{korean}"
        );
    }
    assert!(
        run(&["answer", "robot", "--lang", "ko"], "2 2\n1 2\n3\n")
            .err
            .contains("3번째 줄: 2행 2열에는 수가 4개 필요한데")
    );
    assert_eq!(ok(&["answer", "2178"], "2 2 11 11"), ok(&["answer", "2178"], "2\u{a0}2\n1 1\n1 1\n"));
}

#[test]
fn a_wrong_output_is_located() {
    let check = |id: &str, input: &str, output: &str, language: &str| {
        let Outcome { code, out, .. } =
            with_file("", &format!("check {id} in - --lang {language}"), &format!("{input}|{output}"));
        (code, out.trim_end().to_owned())
    };
    let caves = "2\n1 1\n1 1\n2\n2 2\n2 2\n0\n";
    for (id, input, output, code, reason) in [
        ("4485", caves, "Problem 1: 3\r\nProblem 2: 6 \r\n", 0, "accepted"),
        (
            "4485",
            caves,
            "Problem 1: 3\nProblem 2: 5\n",
            1,
            "case 2: expected \"Problem 2: 6\", got \"Problem 2: 5\"",
        ),
        ("4485", caves, "Problem 1: 3\n", 2, "case 2: expected \"Problem 2: 6\", but the output ends"),
        ("14940", "2 2\n2 0\n0 1\n", "0 0\n0 0\n", 1, "the cell 1,1: expected -1, got 0"),
        ("3055", "1 3\nSXD\n", "kaktus", 1, "there is no path: expected \"KAKTUS\", got \"kaktus\""),
        ("3055", "1 2\nSD\n", "KAKTUS", 1, "there is a path, but got \"KAKTUS\""),
    ] {
        let (found, text) = check(id, input, output, "en");
        assert!(found == code && text.contains(reason), "{found} {text}");
    }
    assert_eq!(
        check("3055", "1 3\nSXD\n", "2", "ko").1,
        "오답: 경로가 없습니다: 정답은 \"KAKTUS\", 출력은 2입니다"
    );
}

#[test]
fn every_rule_and_output_can_be_stated() {
    for (keys, input, answer, sentence) in [
        (
            "marks = { v = [1, 2] }\nvisit = ['value:v']\nstart = [0, 0]\nend = [0, 0]",
            "1 3\n..v\n",
            "4",
            "must visit any cell that holds \"v\"",
        ),
        (
            "input = ['M cols rows', 'grid']\nfields = { M = [1, 3] }\nrun = [1, 'M']",
            "1 4 2\n....\n....\n",
            "6",
            "at most M times running",
        ),
        (
            "output = 'moves'\nmarks = { k = 1, D = 1 }\nkeys = [['value:k', 'value:D']]\nend = 'value:D'",
            "2 2\n.D\nk#\n",
            "DUR",
            "\"k\" for the door \"D\"",
        ),
        (
            "output = 'distances'\nplus = 1\nwall_text = '#'\nno_path = '?'",
            "1 4\n..#.\n",
            "1 2 # ?",
            "For a wall, print \"#\"",
        ),
        (
            "marks = { '*' = [0, 1] }\nhazard = { from = '*', walls = [], moves = 8 }",
            "3 3\n..*\n.##\n...\n",
            "-1",
            "up-left",
        ),
        (
            "transitions = [{ state = 'a', to = 'b', moves = 'R' }, { state = 'b', to = 'a', moves = 'D', price = 5 }]",
            "2 2\n..\n..\n",
            "7",
            "In the state \"b\": go down, at an extra cost of 5",
        ),
        (
            "cases = [1, 5]\ntemplate = '#{case} {total}'\nplus = -1",
            "2\n1 2\n..\n1 3\n.#.\n",
            "#1 0\n#2 -1",
            "the form \"#X Y\"",
        ),
    ] {
        let problem = format!("{MAZE}{keys}");
        let Outcome { out, err, .. } = with_file(&problem, "answer p.toml", input);
        assert_eq!(out.trim_end(), answer, "{keys}: {err}");
        assert_eq!(with_file(&problem, "check p.toml in -", &format!("{input}|{answer}")).code, 0, "{keys}");
        let Outcome { out, err, .. } = with_file(&problem, "explain p.toml", "");
        assert!(flowed(&out).contains(sentence), "{out}{err}");
    }
}

#[test]
fn a_bad_key_gets_its_line_and_a_fix() {
    for (keys, message) in [
        (
            "input = ['rows cols K', 'grid']",
            "line 7, input: \"K\" is not known; the size is rows, cols or side, and any other number needs its range",
        ),
        ("input = ['rows colz', 'grid']", "line 7, input: \"colz\" is not known; did you mean cols?"),
        ("input = ['grid', 'rows cols']", "line 7, input: the size must come before the grid"),
        ("fields = { K = [1, 2] }", "line 7, fields: the input has no place for K"),
        ("start = 'value:S'", "line 7, start: no cell holds \"S\"; add it to values, wall or marks"),
        (
            "marks = { C = 1 }\nstart = 'second:C'",
            "line 8, start: \"C\" must be a mark that comes at least 2 times",
        ),
        ("marks = { '#' = 1 }", "line 7, marks: \"#\" is already a value, the wall or a mark"),
        ("marks = { S = 100 }", "line 7, marks: no "),
        ("end = 'outside'\nturn_cost = 1", "line 8, turn_cost: this cannot go with end = \"outside\""),
        ("hazard = { form = '#' }", "line 7, hazard: \"form\": there is no such key; did you mean from?"),
        ("template = 'Case {n}: {total}'", "line 7, template: write {total} for the answer"),
        ("samples = ['1 1\\n.']", "line 7, samples: input 1: line 1: expected"),
        ("samples = [\"1 2\\n.#\"]", "line 7, samples: input 1: the cell 0,1 is a start or an end"),
        ("path_exist = true", "line 7, path_exist: there is no such key; did you mean path_exists?"),
        ("clearance = 1", "line 7, clearance: a problem file does not take this"),
        ("hint = 'x'", "line 7, hint: there is no such key; the manual lists the keys"),
        ("output = 'count-all'", "line 7, output: "),
    ] {
        let outcome = with_file(format!("{MAZE}{keys}"), "gen p.toml", "");
        assert!(outcome.code == 2 && outcome.err.contains(message), "{keys}: {}", outcome.err);
    }
}

#[test]
fn a_lesson_has_a_table_for_each_layer_and_numbers_a_knights_steps() {
    let lesson = flowed(&ok(&["explain", "2206"], "1 3\n010\n"));
    for part in [
        "breadth-first search",
        "how many walls it has broken",
        "R x C x 2",
        "walls broken: 0 walls broken: 1 row 0 1 # . row 0 3 2 3",
    ] {
        assert!(lesson.contains(part), "{part} is not in {lesson}");
    }
    let lesson = ok(&["explain", "7562"], "1\n4\n0 0\n3 3\n");
    assert!(
        lesson.contains("knight") && lesson.contains("[1@2]") && !lesson.contains(['↘', '↓', '→']),
        "{lesson}"
    );
    let lesson = flowed(&ok(&["explain", "14430"], ""));
    assert!(
        lesson.contains("best[r][c] = value[r][c] + max(best[r-1][c], best[r][c-1])")
            && !lesson.contains("scan")
    );
}
