//! The catalogue against answers from elsewhere, and its judge against right and wrong programs.

mod contestants;
mod lessons;

use std::convert::Infallible;

use bestpath_contest::catalogue::{self, COURSE};
use bestpath_contest::explain::method::Method;
use bestpath_contest::explain::teach;
use bestpath_contest::grade::{AnswerKey, Correctness};
use bestpath_contest::hint::{self, Outcome};
use bestpath_contest::input::Input;
use bestpath_contest::instance::Instance;
use bestpath_contest::language::Language;
use bestpath_contest::samples::samples;
use bestpath_contest::shrink::shrink;
use bestpath_contest::solved::Solved;
use bestpath_contest::spec::Spec;
use bestpath_contest::suite::{Test, suite};
use bestpath_contest::{answer, statement};

/// Stands for a mistake that no variation describes, so that any hint would be wrong.
const NO_HINT: &str = "";
const STATE: &str = "each cell were visited only once";
const SIDES: &str = "rows and columns were swapped";
const RIGHT_AND_DOWN: &str = "only go right and down";
const SECOND: &str = "the hazard moved after the path";

/// These mistakes show on no input of under 80 characters.
const NEED_ROOM: [(&str, &str); 5] = [
    ("1932", "16-bits"),
    ("atcoder-dp-h", "no-modulo"),
    ("atcoder-dp-h", "32-bits"),
    ("cses-1638", "modulo-at-the-end"),
    ("aoc-2023-17b", "may-reverse"),
];

/// A test for each problem: its mistakes, each with a part of the right hint.
macro_rules! judged {
    ($($test:ident $id:literal: $($mistake:literal => $hint:expr),*;)*) => {
        const JUDGED: &[&str] = &[$($id),*];
        $(#[test] fn $test() { judge($id, &[$(($mistake, $hint)),*]); })*
    };
}

judged! {
    ore "14430": "first-choice" => NO_HINT, "skips-the-first-cell" => "first cell did not count", "swaps-the-sides" => SIDES;
    sweets "11048": "first-choice" => NO_HINT, "other-goal" => NO_HINT, "swaps-the-sides" => SIDES;
    triangle "1932": "last-cell" => "only the last of the ends", "other-goal" => "the smallest total", "16-bits" => "wrapped at 16 bits";
    colours "1149": "next-colour-only" => "past a neighbour", "other-goal" => "the largest total", "last-cell" => "only the last of the ends";
    routes "atcoder-dp-h": "edges-are-1" => NO_HINT, "no-modulo" => "wrapped at 64 bits", "32-bits" => "wrapped at 32 bits";
    traps "cses-1638": "start-is-open" => "start were never a wall", "modulo-at-the-end" => "wrapped at 64 bits";
    maze "2178": "never-up" => "without the move U", "never-left" => "without the move L", "right-and-down" => RIGHT_AND_DOWN,
        "diagonals" => "diagonally", "counts-steps" => "steps, and not cells", "dfs" => NO_HINT;
    knight "7562": "seven-moves" => "without the move -2:-1", "always-moves" => NO_HINT, "dfs" => NO_HINT;
    distances "14940": "walls-are-unreached" => NO_HINT, "ignores-the-unreached" => NO_HINT, "never-up" => "without the move U";
    fruit "7576": "one-source" => "only the first of the starts", "ignores-the-unreached" => "never reached",
        "counts-from-1" => "1 more", "swaps-the-sides" => SIDES;
    hill "aoc-2022-12": "drops-by-1" => "both up and down", "summit-above-z" => NO_HINT, "never-up" => "without the move U";
    flood "3055": "fire-moves-second" => SECOND, "floods-the-den" => "only the path's walls", "one-fire" => "first cell only",
        "unburnt-is-0" => NO_HINT;
    fire "4179": "fire-moves-second" => SECOND, "one-fire" => "first cell only", "stops-on-the-border" => "off the grid did not count",
        "unburnt-is-0" => NO_HINT;
    drills "5427": "fire-moves-second" => SECOND, "keeps-old-fires" => NO_HINT, "swaps-the-sides" => SIDES;
    fewest_walls "1261": "bfs" => NO_HINT, "right-and-down" => RIGHT_AND_DOWN, "swaps-the-sides" => SIDES;
    rooms "2665": "bfs" => NO_HINT, "never-left" => "without the move L";
    tolls "4485": "right-and-down" => RIGHT_AND_DOWN, "first-cell" => "first cell did not count", "counts-cases-from-0" => NO_HINT;
    risk "aoc-2021-15": "right-and-down" => RIGHT_AND_DOWN, "first-cell" => "first cell counted", "bfs" => NO_HINT;
    plank "17070": "forgets-the-state" => "every turn were allowed", "cuts-corners" => "corner of a wall";
    no_repeats "17485": "forgets-the-state" => STATE, "may-repeat" => "longest allowed run were ignored";
    downhill "1520": "row-by-row" => RIGHT_AND_DOWN, "allows-level" => NO_HINT, "never-up" => "without the move U";
    climb "1937": "allows-level" => NO_HINT, "counts-steps" => "steps, and not cells", "row-by-row" => NO_HINT;
    one_break "2206": "forgets-the-state" => STATE, "one-break-less" => "broken walls were 0", "one-break-more" => "1 more",
        "misses-1x1" => NO_HINT;
    breaks "14442": "forgets-the-state" => STATE, "one-break-less" => "1 less", "one-break-more" => "1 more";
    leaps "1600": "forgets-the-state" => STATE, "one-leap-more" => "budget were 1 more", "uses-every-leap" => NO_HINT,
        "swaps-the-sides" => SIDES;
    cart "1726": "forgets-the-state" => STATE, "jumps-walls" => "could jump over a wall", "any-last-heading" => "last heading",
        "any-first-heading" => "first heading", "reverses-at-once" => NO_HINT;
    keys "1194": "forgets-the-state" => STATE, "five-keys" => "door F never opened", "doors-are-open" => "every door were open",
        "uses-keys-up" => NO_HINT, "first-exit" => "only the first of the ends";
    mirrors "6087": "forgets-the-state" => STATE, "bfs" => NO_HINT, "swaps-the-sides" => SIDES;
    turns "aoc-2024-16": "forgets-the-state" => STATE, "any-first-heading" => "first heading", "reverses-at-once" => NO_HINT;
    wobbly "aoc-2023-17": "forgets-the-state" => STATE, "may-reverse" => "every turn were allowed", "one-step-more" => "1 more";
    heavy "aoc-2023-17b": "forgets-the-state" => STATE, "stops-at-once" => "last run", "one-step-more" => "1 more",
        "starts-to-the-right" => NO_HINT, "may-reverse" => "every turn were allowed";
}

fn spec(id: &str) -> Spec {
    catalogue::find(id).unwrap().spec().unwrap()
}

fn judge(id: &str, mistakes: &[(&str, &str)]) {
    let (spec, seed) = (&spec(id), std::env::var("BESTPATH_SEED").map_or(0, |seed| seed.parse().unwrap()));
    let tests = suite(spec, seed).unwrap();
    let output = |mistake: &str, input: &Input| {
        contestants::run(id, mistake, &input.to_text(spec).unwrap()).into_bytes()
    };
    let fails = |mistake: &str, input: &Input| {
        let key = AnswerKey::new(spec, input).unwrap();
        key.grade(spec, &output(mistake, input), Language::En).unwrap().correctness != Correctness::Right
    };
    for input in tests.iter().map(Test::input).map(Result::unwrap) {
        input.check(spec, Language::En).unwrap();
        let text = input.to_text(spec).unwrap();
        assert!(Input::read(spec, text.as_bytes(), Language::En).unwrap() == input, "{text:.500}");
        assert!(!fails("none", &input), "{text:.500}");
    }
    assert_eq!(tests.iter().map(|test| test.input().unwrap().size()).max(), Some(spec.limits.largest));

    let mut faults = Vec::new();
    for &(mistake, right_hint) in mistakes {
        let Some(passed) = tests.iter().position(|test| fails(mistake, &test.input().unwrap())) else {
            faults.push(format!("{mistake} passes"));
            continue;
        };
        let (first, mut tries) = (tests[passed].input().unwrap(), 0..3000);
        let mut smallest = first.clone();
        // The judge's ten seconds allow about so many runs of a compiled program.
        let _ = pollster::block_on(shrink(spec, first.clone(), async |input| {
            tries.next().map(|_| fails(mistake, input).then(|| smallest = input.clone()).is_some()).ok_or(())
        }));
        let text = smallest.to_text(spec).unwrap();
        if text.len() >= 80 && !NEED_ROOM.contains(&(id, mistake)) {
            faults.push(format!("{mistake} fails only on {} characters:\n{text:.400}", text.len()));
        }
        let outputs = [&first, &smallest].map(|input| output(mistake, input));
        let failures = [(&first, &outputs[0][..]), (&smallest, &outputs[1][..])];
        // Large inputs would only slow this test down.
        let run = async |input: &Input| {
            Ok::<_, Infallible>(if input.cell_count() > 20_000 {
                Outcome::OutOfTime
            } else {
                Outcome::Printed(output(mistake, input))
            })
        };
        let Ok(found) = pollster::block_on(hint::find(spec, &failures, (&tests, passed), run));
        let hint = found.map(|variation| variation.hint(spec, Language::En));
        if hint
            .as_ref()
            .map_or(right_hint != NO_HINT, |hint| right_hint == NO_HINT || !hint.contains(right_hint))
        {
            faults.push(format!("{mistake} gets the hint {hint:?}"));
        }
    }
    assert!(faults.is_empty(), "{id}: {}", faults.join("\n"));
}

#[test]
fn every_problem_is_judged() {
    let unjudged: Vec<_> =
        catalogue::entries().map(|entry| entry.id).filter(|id| !JUDGED.contains(id)).collect();
    // The command's own tests judge these.
    assert_eq!(unjudged, ["descent", "robot", "coaster"]);
    assert_eq!(catalogue::entries().count(), 34);
}

#[test]
fn the_answers_are_those_of_accepted_programs_and_of_brute_force() {
    for line in include_str!("problems.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let [id, input, right] = ["problem", "input", "answer"].map(|key| case[key].as_str().unwrap());
        let spec = spec(id);
        let padded = format!("\u{feff}\r\n{}\r\n", input.replace('\n', " \r\n"));
        let utf16: Vec<u8> = padded.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [input.as_bytes(), input.trim_end().as_bytes(), padded.as_bytes(), &utf16] {
            let (text, _) = answer::solve(&spec, bytes, Language::En).unwrap();
            assert_eq!(String::from_utf8(text).unwrap(), right, "{id}: {input}");
        }
        Input::read(&spec, input.as_bytes(), Language::En).unwrap().check(&spec, Language::En).unwrap();
    }
}

#[test]
fn each_lesson_teaches_the_method_of_its_topic() {
    use Method::*;
    let methods: [&[Method]; 9] = [
        &[Table],
        &[Table],
        &[BreadthFirst],
        &[BreadthFirst],
        &[ZeroOne, ZeroOne, Dijkstra],
        &[Table, Table, TableByHeight, TableByHeight, Scans],
        &[BreadthFirst],
        &[ZeroOne, Dijkstra],
        &[Chessboard],
    ];
    for (topic, methods) in COURSE.iter().zip(methods) {
        for (index, entry) in topic.problems.iter().enumerate() {
            assert_eq!(
                Method::of(&entry.spec().unwrap(), 0).unwrap(),
                methods[index.min(methods.len() - 1)],
                "{}",
                entry.id
            );
        }
    }
}

#[test]
fn a_korean_lesson_has_no_english_sentence() {
    for entry in catalogue::entries() {
        let spec = &entry.spec().unwrap();
        let instance = Instance::of(spec, &samples(spec).unwrap()[0].cases[0]).unwrap();
        let text = statement::to_text(spec, &[], Language::Ko)
            + &teach(&Solved::new(spec, &instance).unwrap(), Language::Ko).unwrap();
        for word in [" the ", " is ", " and ", " of the", "row ", "step"] {
            assert!(!text.contains(word), "{word:?} is in\n{text}");
        }
    }
}
