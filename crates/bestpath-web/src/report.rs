//! The report on an output that is wrong, with its input drawn.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use bestpath_contest::diagram::Diagram;
use bestpath_contest::grade::{AnswerKey, Correctness};
use bestpath_contest::input::Input;
use bestpath_contest::instance::Instance;
use bestpath_contest::judge::{Failure, Rejection, Verdict};
use bestpath_contest::language::Language;
use bestpath_contest::solved::Solved;
use bestpath_contest::spec::Spec;
use bestpath_contest::suite::Test;
use bestpath_io::draw::ImageFormat;
use serde_json::{Value, json};

use crate::course::{self, LANGUAGES};
use crate::judge::Run;

/// Of an input with many cases, so many are drawn.
const CASES_DRAWN: usize = 4;

pub fn on_failure(spec: &Spec, failure: &Failure<Run>, test: &Test) -> Result<Value> {
    let (result, original_size) = (failure.simplest(), failure.original.input.size());
    let rejections = LANGUAGES.map(|language| result.run.rejection(spec, language));
    let mut report = describe(spec, &result.input, &result.run.output, rejections)?;
    report["log"] = result.run.ending.log.clone().into();
    report["shrunkFrom"] = json!((original_size != result.input.size()).then_some(original_size));
    report["hint"] =
        json!(failure.mistake.map(|mistake| LANGUAGES.map(|language| mistake.hint(spec, language))));
    // After a wrong answer, the purpose of the case would read as a hint without having been tested as one.
    if let (Verdict::TimeLimit, [Some(english), Some(korean)]) =
        (result.verdict, LANGUAGES.map(|language| test.purpose(language)))
    {
        report["purpose"] = json!([english, korean]);
    }
    Ok(report)
}

/// Returns null if the output is right.
pub fn on_pasted_output(problem: &str, input: &str, output: &[u8]) -> Result<Value> {
    let spec = course::spec(problem)?;
    let input = Input::read(spec, input.as_bytes(), Language::En)?;
    match AnswerKey::new(spec, &input)?.grade(spec, output, Language::En)?.correctness {
        Correctness::Right => Ok(Value::Null),
        _ => describe(spec, &input, output, [None, None]),
    }
}

/// If the run was rejected whatever it printed, `rejections` says why in each language.
fn describe(spec: &Spec, input: &Input, output: &[u8], rejections: [Option<Rejection>; 2]) -> Result<Value> {
    let key = AnswerKey::new(spec, input)?;
    let (verdict, reason, path) = match rejections {
        [Some(english), Some(korean)] => (english.verdict, [english.reason, korean.reason], Vec::new()),
        _ => {
            let (english, korean) =
                (key.grade(spec, output, Language::En)?, key.grade(spec, output, Language::Ko)?);
            (Verdict::WrongAnswer, [english.reason, korean.reason], english.path)
        }
    };
    let (mut diagrams, mut pictures) = (Vec::new(), Vec::new());
    for case in input.cases.iter().take(CASES_DRAWN) {
        let instance = Instance::of(spec, case)?;
        let solved = Solved::new(spec, &instance)?;
        match (Diagram::of(&solved), solved.pictures(Language::En).first()) {
            (None, Some((picture, _))) => {
                pictures.push(BASE64_STANDARD.encode(picture.render(ImageFormat::Png)?))
            }
            (diagram, _) => diagrams.extend(diagram),
        }
    }
    // The last step of an illegal path can leave the grid.
    let (rows, cols) = input.size();
    let path: Vec<_> =
        path.into_iter().filter(|&(row, col)| !diagrams.is_empty() && row < rows && col < cols).collect();
    Ok(json!({
        "verdict": LANGUAGES.map(|language| verdict.name(language)),
        "reason": reason,
        "input": input.to_text(spec)?,
        "output": String::from_utf8_lossy(output),
        "answer": key.text,
        "diagrams": diagrams,
        "pictures": pictures,
        "path": path,
    }))
}
