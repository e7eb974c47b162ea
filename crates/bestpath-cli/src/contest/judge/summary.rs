//! The verdicts on all the programs, as a table, as CSV or as JSON.

use anyhow::Result;
use bestpath_contest::language::Language;
use bestpath_contest::layout::columns;
use bestpath_contest::say;
use bestpath_io::write::escape_formula;
use serde_json::json;

use super::cases::origin;
use super::excerpt::printable;
use super::report::Report;
use super::submission::Submission;
use super::verdict::Verdict;

/// A larger failing input is written only by `--save`.
const MAX_CELLS_IN_JSON: usize = 10_000;

/// Why a program was rejected, in one short line.
fn why(submission: &Submission, language: Language) -> String {
    let size = submission.counterexample().map(|result| result.input.size());
    let size = size.map(|(rows, cols)| say!(language, "on {rows}x{cols}, ", "{rows}x{cols}에서, "));
    size.unwrap_or_default()
        + &printable(&submission.reason().unwrap_or_default().chars().take(120).collect::<String>())
}

fn seconds(submission: &Submission) -> Option<f64> {
    submission.program.as_ref().map(|_| submission.usage.time.as_secs_f64())
}

pub fn table(report: &Report, submissions: &[Submission]) -> String {
    let (language, seed, count) = (report.contest.language, report.seed, submissions.len());
    let titles = [
        ["source", "verdict", "passed", "time", "memory", "why"],
        ["소스", "결과", "통과", "시간", "메모리", "이유"],
    ];
    let mut lines = vec![titles[language as usize].map(String::from)];
    for submission in submissions {
        lines.push([
            printable(&submission.name),
            submission.verdict().name(language),
            format!("{}/{}", submission.passed, report.tests.len()),
            seconds(submission).map(|seconds| format!("{seconds:.2} s")).unwrap_or_default(),
            submission.usage.megabytes().map(|used| format!("{used:.1} MB")).unwrap_or_default(),
            why(submission, language),
        ]);
    }
    let accepted = submissions.iter().filter(|submission| submission.verdict() == Verdict::Accepted).count();
    let advice = (accepted < count).then(|| {
        say!(
            language,
            " Judge a source alone to see a small input that it fails.",
            " 소스를 하나만 채점하면 틀리는 작은 입력을 볼 수 있습니다."
        )
    });
    let (table, advice) = (columns(&lines), advice.unwrap_or_default());
    say!(
        language,
        "{table}\n{accepted} of {count} accepted, seed {seed}.{advice}\n",
        "{table}\n{count}개 중 {accepted}개 정답, 시드 {seed}.{advice}\n"
    )
}

pub fn csv(report: &Report, submissions: &[Submission]) -> Result<String> {
    // Without a byte order mark, Excel takes the file to be in the local encoding, which spoils Korean names.
    let (language, mut table) = (report.contest.language, csv::Writer::from_writer(Vec::from("\u{feff}")));
    table.write_record(["source", "verdict", "passed", "cases", "time", "memory", "reason"])?;
    for submission in submissions {
        table.write_record([
            escape_formula(&printable(&submission.name)),
            submission.verdict().name(language),
            submission.passed.to_string(),
            report.tests.len().to_string(),
            seconds(submission).map(|seconds| format!("{seconds:.3}")).unwrap_or_default(),
            submission.usage.megabytes().map(|used| format!("{used:.1}")).unwrap_or_default(),
            escape_formula(&why(submission, language)),
        ])?;
    }
    Ok(String::from_utf8(table.into_inner()?)?)
}

pub fn json(report: &Report, submissions: &[Submission]) -> Result<String> {
    let (spec, mut results) = (&report.contest.spec, Vec::new());
    for submission in submissions {
        let input = submission
            .counterexample()
            .map(|result| &result.input)
            .filter(|input| input.cell_count() <= MAX_CELLS_IN_JSON);
        let limits = submission.program.as_ref().map(|program| program.limits);
        results.push(json!({
            "source": submission.name,
            // Programs compare this, so it is the same in every language.
            "verdict": submission.verdict().name(Language::En),
            "reason": submission.compile_error.as_deref().or(submission.reason()),
            "hint": submission.hint,
            "passed": submission.passed,
            "time": seconds(submission),
            "memory": submission.usage.megabytes(),
            "time_limit": limits.map(|limits| limits.time.as_secs_f64()),
            "memory_limit": limits.and_then(|limits| limits.megabytes),
            "case": submission.failure.as_ref().map(|failure| origin(&report.tests[failure.case], &report.problem)),
            "input": input.map(|input| input.to_text(spec)).transpose()?,
        }));
    }
    let all = json!({"problem": spec.about.name.get(report.contest.language), "seed": report.seed, "cases": report.tests.len(), "results": results});
    Ok(format!("{all}\n"))
}
