use std::fs;

use crate::{Outcome, bestpath, finish, utf16};

const COASTER: &str = "2 3\n1 2 3\n4 5 6\n";
const ROBOT: &str = "1 2\n3 4\n";
const DESCENT: &str = "1\n1 2 3\n";

/// Runs `check` in a folder that holds `in` and `ans`, with `output` on standard input. A message
/// for Kattis is added to the outcome's standard output.
fn check(words: &str, input: &str, output: impl AsRef<[u8]>, answer: &str) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in"), input).unwrap();
    fs::write(folder.path().join("ans"), answer).unwrap();
    let words: Vec<_> = ["check"].into_iter().chain(words.split_whitespace()).collect();
    let mut outcome = finish(bestpath(&words, output).current_dir(&folder));
    outcome.out.extend(fs::read_to_string(folder.path().join("judgemessage.txt")));
    outcome
}

#[test]
fn each_output_gets_its_code_and_reason_in_both_protocols() {
    let coaster = [
        ("DRURD\n", 0, "total is 21"),
        ("\u{feff} DRURD \r\n\r\n", 0, "accepted"),
        ("RRD", 1, "total: expected 21, got 12"),
        ("DRUL", 1, "step 4 goes to 0,0, which was visited before"),
        ("RU", 1, "step 2 goes to -1,1, which is off the grid"),
        ("DRURDDDDDDDDDD", 1, "step 6 goes to 2,2"),
        ("DR", 1, "stops at 1,1"),
        ("DRuRD", 2, "step 3 is 'u'"),
        ("D R U R D", 2, "step 2 is ' '"),
        ("", 2, "empty"),
    ];
    let robot = [
        ("7", 0, "total is 7"),
        ("-7", 1, "expected 7, got -7"),
        ("7.0", 2, "not a plain integer"),
        ("07", 2, "not a plain integer"),
        ("7 7", 2, "one number, but it has 2"),
    ];
    let descent =
        [("3\n1", 0, "accepted"), ("3 2", 1, "minimum: expected 1, got 2"), ("3", 2, "two numbers")];
    for (problem, input, cases) in
        [("coaster", COASTER, &coaster[..]), ("robot", ROBOT, &robot), ("descent", DESCENT, &descent)]
    {
        for &(output, code, reason) in cases {
            let testlib = check(&format!("{problem} in -"), input, output, "");
            assert_eq!(testlib.code, code, "{output:?}");
            assert!(testlib.out.contains(reason), "{output:?}: {}", testlib.out);
            let kattis = check(&format!("{problem} --protocol kattis in ans ."), input, output, cases[0].0);
            assert_eq!((kattis.code, kattis.out), (if code == 0 { 42 } else { 43 }, testlib.out.repeat(2)));
        }
    }
}

#[test]
fn any_best_path_is_accepted() {
    for moves in ["RRDLLDRR", "DDRUURDD"] {
        assert_eq!(check("coaster in - ans", "3 3\n5 1 3\n2 4 8\n1 1 2\n", utf16(moves), "RRDLLDRR").code, 0);
    }
    let signed = "3 3\n1 -9 -9\n1 -9 -9\n1 1 1\n";
    assert_eq!(["DDRR", "RRDLLDRR"].map(|moves| check("coaster in -", signed, moves, "").code), [0, 1]);
}

#[test]
fn faults_that_are_not_the_outputs_exit_3() {
    for (words, input, answer, message) in [
        ("robot in - ans", ROBOT, "8", "the answer file ans is wrong"),
        ("coaster in - ans", COASTER, "RRD", "expected 21, got 12"),
        ("robot in -", "1 2\n3\n", "", "too few"),
        ("robot missing -", ROBOT, "", "cannot read missing"),
        ("robot in - missing", ROBOT, "", "cannot read missing"),
        ("robot - -", ROBOT, "", "only one"),
        ("robot in", ROBOT, "", "Usage"),
        ("robot --protocol kattis in ans", ROBOT, "7", "Usage"),
        ("robot --protocol kattis in ans missing", ROBOT, "7", "cannot write"),
        ("robot --unknown in -", ROBOT, "", "--unknown"),
        ("unknown in -", ROBOT, "", "unknown"),
        ("", ROBOT, "", "Usage"),
    ] {
        let outcome = check(words, input, "7", answer);
        assert_eq!((outcome.code, &*outcome.out), (3, ""), "{words}");
        assert!(outcome.err.contains(message), "{words}: {}", outcome.err);
    }
    assert_eq!(check("robot in missing", ROBOT, "", "").code, 2);
    assert_eq!(check("--help", ROBOT, "", "").code, 0);
}

#[test]
fn judges_own_arguments_are_taken() {
    assert_eq!(["7", "8"].map(|output| check("robot in - ans", ROBOT, output, "\n").code), [0, 1]);
    assert_eq!(check("robot --protocol kattis in ans . float_tolerance 1e-6 -1", ROBOT, "7", "").code, 42);
    let report = |flag, output, answer| {
        let outcome = check(&format!("robot in - ans judgemessage.txt {flag}"), ROBOT, output, answer);
        (outcome.code, outcome.out.lines().last().unwrap().to_owned())
    };
    let xml = |outcome, text| {
        format!(
            r#"<?xml version="1.0" encoding="windows-1251"?><result outcome = "{outcome}">{text}</result>"#
        )
    };
    assert_eq!(report("", "8", "7"), (1, "wrong answer: expected 7, got 8".into()));
    assert_eq!(report("-appes", "7", "7"), (0, xml("accepted", "the total is 7")));
    assert_eq!(
        report("-APPES", "<é", "7"),
        (2, xml("presentation-error", "\"&#60;&#233;\" is not a plain integer"))
    );
    assert_eq!(
        report("-appes", "7", "8"),
        (3, xml("fail", "the answer file ans is wrong: expected 7, got 8"))
    );
}
