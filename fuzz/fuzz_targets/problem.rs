//! Problem files. A file that parses must give valid samples, whose answers are marked right.
#![no_main]

use bestpath_contest::answer;
use bestpath_contest::grade::{AnswerKey, Correctness};
use bestpath_contest::language::Language;
use bestpath_contest::package::Package;
use bestpath_contest::samples::samples;
use bestpath_contest::spec::Spec;
use bestpath_contest::statement::Statement;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(spec) = &Spec::parse(file, "fuzzed") else { return };
    let _ = (Statement::new(spec, Language::En), Statement::new(spec, Language::Ko));
    if spec.limits.smallest.0 * spec.limits.smallest.1 > 16 || *spec.limits.cases.start() > 3 {
        return;
    }
    // Guarantees may contradict each other, and then there is no input.
    for input in samples(spec).unwrap_or_default() {
        input.check(spec, Language::En).unwrap();
        let Ok(key) = AnswerKey::new(spec, &input) else { continue };
        let (own, _) = answer::solve(spec, input.to_text(spec).unwrap().as_bytes(), Language::En).unwrap();
        assert_eq!(key.grade(spec, &own, Language::En).unwrap().correctness, Correctness::Right);
    }
    let _ = Package::new(spec, false, Language::Ko);
});
