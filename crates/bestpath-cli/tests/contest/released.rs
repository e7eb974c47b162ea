//! Problem files that release 0.1.0 read. They must mean the same in every later release.
//!
//! `stored/expected.jsonl` holds what that release printed for each of them. Never make it again.

use std::fs;

use serde_json::Value;
use tempfile::NamedTempFile;

use crate::catalogue::flowed;
use crate::ok;

#[test]
fn stored_problem_files_keep_their_inputs_answers_and_limits() {
    for line in include_str!("stored/expected.jsonl").lines() {
        let expected: Value = serde_json::from_str(line).unwrap();
        let file = &*format!("tests/contest/stored/{}", expected["file"].as_str().unwrap());
        for case in expected["cases"].as_array().unwrap() {
            let [flags, input, answer] = ["gen", "input", "answer"].map(|key| case[key].as_str().unwrap());
            let words: Vec<_> = ["gen", file].into_iter().chain(flags.split(' ')).collect();
            assert_eq!(ok(&words, ""), input, "{words:?}");

            // Any best path is right, so the checker compares the answers.
            let saved = NamedTempFile::new().unwrap();
            fs::write(&saved, input).unwrap();
            for answer in [answer, &ok(&["answer", file], input)] {
                ok(&["check", file, saved.path().to_str().unwrap(), "-"], answer);
            }
        }
        let statement = flowed(&ok(&["explain", file], ""));
        for limit in expected["limits"].as_array().unwrap() {
            assert!(statement.contains(limit.as_str().unwrap()), "{limit} is not in {statement}");
        }
    }
}
