//! The report on a single program.

use anyhow::Result;
use bestpath_contest::input::Input;
use bestpath_contest::instance::Instance;
use bestpath_contest::language::Language;
use bestpath_contest::layout::{draw_arrows, paragraph};
use bestpath_contest::say;
use bestpath_contest::solved::Solved;
use bestpath_contest::suite::Test;

use super::cases::origin;
use super::excerpt::{fits, head, outline, printable};
use super::launch::Usage;
use super::submission::Submission;
use super::verdict::{TestResult, Verdict};
use crate::contest::problem::Contest;

/// How many lines of a text are shown.
const INPUT_LINES: usize = 41;
const OUTPUT_LINES: usize = 10;

/// The problem and the cases that a report is about.
pub struct Report<'a> {
    pub contest: &'a Contest,
    /// The problem as the user typed it.
    pub problem: String,
    pub seed: u64,
    pub tests: &'a [Test<'a>],
}

/// Notes on where the contest would be stricter with an accepted program than the judge was.
pub fn notes(contest: &Contest, usage: Usage, is_command: bool, memory_limit: Option<f64>) -> Vec<String> {
    let (limits, language, mut notes) = (&contest.spec.limits, contest.language, Vec::new());
    let (took, seconds, megabytes) = (usage.time.as_secs_f64(), limits.time.as_secs_f64(), limits.megabytes);
    if is_command && took > seconds {
        notes.push(say!(
            language,
            "note: the slowest case took {took:.2} s, and the contest allows {seconds} s (often more for Python or Java)",
            "참고: 가장 느린 케이스가 {took:.2}초 걸렸는데, 대회의 제한은 {seconds}초입니다(Python과 Java는 대개 더 깁니다)"
        ));
    }
    match usage.megabytes() {
        Some(used) if is_command && memory_limit.is_none() && used > megabytes => notes.push(say!(
            language,
            "note: the contest allows {megabytes} MB (often more for Python or Java); --memory-limit {megabytes} enforces that",
            "참고: 대회의 제한은 {megabytes} MB입니다(Python과 Java는 대개 더 큽니다). 적용하려면: --memory-limit {megabytes}"
        )),
        None if !is_command || memory_limit.is_some() => notes.push(say!(
            language,
            "note: memory is not measured on this system, so its limit was not applied",
            "참고: 이 운영체제에서는 메모리를 재지 않으므로 메모리 제한을 적용하지 않았습니다"
        )),
        _ => {}
    }
    notes
}

impl Report<'_> {
    pub fn describe(&self, submission: &Submission) -> Result<String> {
        let (seed, of, language) = (self.seed, self.tests.len(), self.contest.language);
        let (verdict, reason) =
            (submission.verdict().name(language), printable(submission.reason().unwrap_or_default()));
        if let Some(message) = &submission.compile_error {
            let messages = head(message, INPUT_LINES, language);
            return Ok(say!(
                language,
                "{verdict}: {reason}\n\nthe compiler's messages:\n{messages}",
                "{verdict}: {reason}\n\n컴파일러의 메시지:\n{messages}"
            ));
        }
        let (Some(failure), Some(smallest)) = (&submission.failure, submission.counterexample()) else {
            let usage = describe_usage(submission.usage, submission, language);
            return Ok(say!(
                language,
                "{verdict}: all {of} cases, seed {seed}\n{usage}\n",
                "{verdict}: 케이스 {of}개 모두 통과, 시드 {seed}\n{usage}\n"
            ));
        };
        let mut text =
            format!("{verdict}: {reason}\n{}\n", describe_usage(smallest.run.usage, submission, language));
        if let Some(hint) = &submission.hint {
            text += &say!(language, "hint: {hint}\n", "힌트: {hint}\n");
        }
        text += &self.show_run(smallest, &failure.original.input)?;
        let (test, number) = (&self.tests[failure.case], failure.case + 1);
        // After a wrong answer, this would read as a hint without having been tested as one.
        if let Some(purpose) = test
            .purpose(language)
            .filter(|_| matches!(smallest.verdict, Verdict::TimeLimit | Verdict::MemoryLimit))
        {
            text += &format!(
                "\n{}",
                paragraph(&say!(
                    language,
                    "The case was built to catch {purpose}.",
                    "이 케이스가 노리는 실수: {purpose}."
                ))
            );
        }
        let origin = printable(&origin(test, &self.problem));
        Ok(text
            + &say!(
                language,
                "\nThis was case {number} of {of}; --seed {seed} replays the run.\nThe case before shrinking: {origin}\n",
                "\n케이스 {of}개 중 {number}번째입니다. 똑같이 다시 채점하려면: --seed {seed}\n줄이기 전의 케이스: {origin}\n"
            ))
    }

    fn show_run(
        &self,
        TestResult { input, run, grade, .. }: &TestResult,
        original: &Input,
    ) -> Result<String> {
        let (spec, language) = (&self.contest.spec, self.contest.language);
        let section = |title: String, body: String| format!("\n{title}:\n{body}");
        let title = match original.size() {
            (rows, cols) if (rows, cols) != input.size() => {
                say!(language, "input, shrunk from {rows}x{cols}", "입력({rows}x{cols}에서 줄임)")
            }
            _ => say!(language, "input", "입력"),
        };
        let whole = input.to_text(spec)?;
        let is_small = fits(&whole, INPUT_LINES);
        let advice = say!(language, "(--save FILE writes all of it)\n", "(전체를 저장하려면: --save FILE)\n");
        let mut text = section(title, if is_small { whole } else { outline(&whole, language) + &advice });
        text += &section(
            say!(language, "your output", "프로그램의 출력"),
            head(&String::from_utf8_lossy(&run.stdout), OUTPUT_LINES, language),
        );
        // A sanitizer ends with a dump of memory, which helps nobody here.
        let errors: Vec<_> =
            run.stderr.lines().take_while(|line| !line.starts_with("Shadow bytes around")).collect();
        if !errors.is_empty() {
            let last = errors[errors.len().saturating_sub(OUTPUT_LINES)..].join("\n");
            text += &section(
                say!(language, "the end of your standard error", "표준 오류의 끝부분"),
                head(&last, OUTPUT_LINES, language),
            );
        }
        text += &section(
            say!(language, "right answer", "정답"),
            head(&self.contest.key(input)?.text, OUTPUT_LINES, language),
        );

        let has_picture = spec.about.solution.is_none()
            && !spec.output.question.is_about_every_cell()
            && (is_small || !grade.path.is_empty());
        if let (true, [case]) = (has_picture, &input.cases[..]) {
            let instance = Instance::of(spec, case)?;
            let solved = Solved::new(spec, &instance)?;
            let mut pictures = solved.pictures(language);
            if !grade.path.is_empty() {
                let total = grade.total.map(|total| format!(": {total}")).unwrap_or_default();
                pictures.push((
                    solved.picture().with_cells(&grade.path),
                    say!(language, "your path{total}", "프로그램의 경로{total}"),
                ));
            }
            text += &format!("\n{}", draw_arrows(&pictures, case.size.0, language));
        }
        Ok(text)
    }
}

fn describe_usage(usage: Usage, submission: &Submission, language: Language) -> String {
    let (time, memory) = submission
        .program
        .as_ref()
        .map(|program| (program.limits.time, program.limits.megabytes))
        .unwrap_or_default();
    let allowed = memory.map(|limit| say!(language, " of {limit}", "(제한 {limit})")).unwrap_or_default();
    let peak = usage.megabytes().map(|used| {
        say!(language, ", peak memory {used:.1} MB{allowed}", ", 최대 메모리 {used:.1} MB{allowed}")
    });
    let (took, seconds, peak) = (usage.time.as_secs_f64(), time.as_secs_f64(), peak.unwrap_or_default());
    say!(language, "time {took:.3} s of {seconds}{peak}", "시간 {took:.3}초(제한 {seconds}){peak}")
}
