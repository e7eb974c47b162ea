//! A contest input and a program's output for it, separated by `|`. The first byte picks the problem.
#![no_main]

use std::sync::LazyLock;

use bestpath_contest::grade::{AnswerKey, Correctness};
use bestpath_contest::input::Input;
use bestpath_contest::instance::Instance;
use bestpath_contest::language::Language;
use bestpath_contest::solved::Solved;
use bestpath_contest::spec::Spec;
use bestpath_contest::{answer, catalogue, explain};

static SPECS: LazyLock<Vec<Spec>> = LazyLock::new(|| {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/problems")).unwrap();
    let mut files: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    files.sort();
    let examples = files.iter().map(|file| Spec::parse(&std::fs::read(file).unwrap(), "fuzzed"));
    examples.chain(catalogue::entries().map(|entry| entry.spec())).map(Result::unwrap).collect()
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&pick, texts)) = data.split_first() else { return };
    let (spec, mut texts) = (&SPECS[usize::from(pick) % SPECS.len()], texts.splitn(2, |&byte| byte == b'|'));
    let (text, output) = (texts.next().unwrap_or_default(), texts.next().unwrap_or_default());
    let language = if pick >= 192 { Language::Ko } else { Language::En };
    let Ok(input) = Input::read(spec, text, language) else { return };
    if input.check(spec, language).is_err() {
        return;
    }
    let (key, own) = (AnswerKey::new(spec, &input).unwrap(), answer::solve(spec, text, language).unwrap().0);
    assert_eq!(key.grade(spec, &own, language).unwrap().correctness, Correctness::Right);
    key.grade(spec, output, language).unwrap();
    if pick >= 128 {
        explain::teach(&Solved::new(spec, &Instance::of(spec, &input.cases[0]).unwrap()).unwrap(), language)
            .unwrap();
    }
});
