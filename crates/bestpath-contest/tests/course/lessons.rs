//! The web page's walkthroughs and its comments on a drawn path, against the solver.

use bestpath::Cell;
use bestpath_contest::answer::Answer;
use bestpath_contest::attempt::{Attempt, Status};
use bestpath_contest::catalogue;
use bestpath_contest::diagram::Diagram;
use bestpath_contest::explain::steps::walk_through;
use bestpath_contest::input::Input;
use bestpath_contest::instance::Instance;
use bestpath_contest::language::Language;
use bestpath_contest::recipe::{Kind, Recipe};
use bestpath_contest::samples::{samples, small_input};
use bestpath_contest::solved::Solved;
use bestpath_contest::spec::{Question, Spec};

/// Calls `check` on small cases of every problem, with and without a path.
fn for_each_case(check: impl Fn(&Solved, &str)) {
    for entry in catalogue::entries() {
        let spec = &entry.spec().unwrap();
        let small = (0..8).map(|seed| small_input(spec, seed).unwrap());
        let kinds = [Kind::Random, Kind::Dense, Kind::Crowded, Kind::Ties];
        let any = (0..24).filter_map(|seed| {
            Recipe::sized(spec, kinds[seed % 4], seed as u64, (1 + seed % 5, 2 + seed % 3)).input().ok()
        });
        for input in samples(spec).unwrap().into_iter().chain(small).chain(any) {
            let instance = Instance::of(spec, &input.cases[0]).unwrap();
            check(
                &Solved::new(spec, &instance).unwrap(),
                &format!("{}\n{}", entry.id, input.to_text(spec).unwrap()),
            );
        }
    }
}

#[test]
fn each_walkthrough_comes_to_the_solvers_answer() {
    for_each_case(|solved, case| {
        let lesson = walk_through(solved, Language::En).unwrap().expect(case);
        assert!(Diagram::of(solved).is_some(), "{case}");
        let (spec, last) = (solved.spec, &lesson.steps.last().unwrap().text);
        let expected = match solved.instance.answer(spec).unwrap() {
            _ if spec.preset.is_some() => {
                return assert!(last.contains(&solved.total(0).to_string()), "{case}{last}");
            }
            Answer::Totals(totals) => totals[0].to_string(),
            Answer::Counts(counts, _) => counts[0].to_string(),
            Answer::Distances(table) => {
                let writes: Vec<_> = lesson.steps.iter().flat_map(|step| &step.writes).collect();
                assert!(
                    writes.iter().all(|&&((_, row, col), total)| table[row][col] == Some(total)),
                    "{case}"
                );
                return assert_eq!(
                    writes.len(),
                    table.iter().flatten().flatten().filter(|total| !total.is_nan()).count()
                );
            }
            _ => spec.output.no_path.clone(),
        };
        assert!(last.ends_with(&format!("the answer is {expected}.")), "{case}{last} But it is {expected}.");
    });
}

#[test]
fn a_best_path_is_never_refused_or_called_stuck() {
    for_each_case(|solved, case| {
        let attempt = Attempt { solved, language: Language::En };
        for best in &solved.best {
            let cells: Vec<_> = best.path().cells().collect();
            for length in 1..=cells.len() {
                let objection = attempt.objection(&cells[..length - 1], cells[length - 1]).unwrap();
                // A best path may run on from one end to another at no cost.
                if objection.as_ref().is_some_and(|text| text.contains("reached its end")) {
                    assert_eq!(attempt.comment(&cells[..length - 1]).unwrap().status, Status::Best, "{case}");
                    break;
                }
                assert_eq!(objection, None, "{case}");
                assert_ne!(attempt.comment(&cells[..length]).unwrap().status, Status::Stuck, "{case}");
            }
            let comment = attempt.comment(&cells).unwrap();
            assert_eq!(comment.status, Status::Best, "{case}");
            assert!(
                solved.spec.output.question == Question::CountAll || comment.text.contains("no path has"),
                "{case}"
            );
        }
    });
}

fn on_sample<T>(id: &str, ask: impl Fn(Attempt) -> T) -> T {
    let spec: &Spec = &catalogue::find(id).unwrap().spec().unwrap();
    let input = Input::read(spec, spec.about.samples[0].as_bytes(), Language::En).unwrap();
    let instance = Instance::of(spec, &input.cases[0]).unwrap();
    ask(Attempt { solved: &Solved::new(spec, &instance).unwrap(), language: Language::En })
}

#[test]
fn each_rule_is_named() {
    let cases: [(&str, &[Cell], &str); 12] = [
        ("14430", &[(0, 0), (1, 1)], "A step goes down or right"),
        ("2178", &[(0, 0), (0, 1)], "is a wall"),
        ("2206", &[(0, 0), (0, 1), (1, 1)], "no break is left"),
        ("1194", &[(2, 2), (1, 2)], "locked"),
        ("1520", &[(0, 0), (1, 0), (1, 1)], "lower cell"),
        ("17485", &[(0, 0), (1, 0), (2, 0)], "same move twice"),
        ("17070", &[(0, 1), (1, 1)], "at most 45°"),
        ("1600", &[(0, 0), (1, 2), (2, 0)], "budget of 1"),
        ("1726", &[(2, 2), (2, 4)], "through a wall"),
        ("4179", &[(1, 3), (1, 2)], "hazard"),
        ("aoc-2023-17b", &[(0, 0), (0, 1), (1, 1)], "straight for 4 steps"),
        ("robot", &[(0, 0), (0, 1), (0, 0)], "twice"),
    ];
    for (id, cells, rule) in cases {
        let (&next, before) = cells.split_last().unwrap();
        let objection = on_sample(id, |attempt| attempt.objection(before, next).unwrap()).unwrap_or_default();
        assert!(objection.contains(rule), "{id}: {objection}");
    }
}

#[test]
fn a_path_that_cannot_finish_is_stuck() {
    let cases: [(&str, &[Cell]); 3] = [
        ("2206", &[(0, 0), (0, 1)]),
        ("coaster", &[(0, 0), (1, 0), (1, 1), (1, 2), (0, 2), (0, 1)]),
        ("3055", &[(0, 0), (0, 1)]),
    ];
    for (id, cells) in cases {
        let status_of = |cells: &[Cell]| on_sample(id, |attempt| attempt.comment(cells).unwrap().status);
        assert_eq!(
            [status_of(&cells[..cells.len() - 1]), status_of(cells)],
            [Status::Unfinished, Status::Stuck],
            "{id}"
        );
    }
}
