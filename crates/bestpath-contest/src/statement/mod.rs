//! A problem in words, derived from its description.
//!
//! Some Korean particles depend on the sound before them, so no sentence here has one right after a number or a name.

mod formats;
mod path;
mod state;
mod total;

use std::fmt::Display;
use std::ops::RangeInclusive;

use bestpath::{Goal, Moves, Offset, Offsets};

pub(crate) use self::formats::{describe_item, how_many, list_cells};
use crate::language::Language;
use crate::layout::paragraph;
use crate::say;
use crate::spec::Spec;

/// Each part is one paragraph of plain text, but for the story.
pub struct Statement {
    /// The paragraphs of the teacher's own story.
    pub story: Vec<String>,
    /// The rules. It is empty if a program stands for them.
    pub task: String,
    pub input: String,
    pub output: String,
    pub limits: String,
}

impl Statement {
    pub fn new(spec: &Spec, language: Language) -> Self {
        let (writer, about) = (Writer { spec, language }, &spec.about);
        let (seconds, megabytes) = (spec.limits.time.as_secs_f64(), spec.limits.megabytes);
        let source = about.source.as_ref().map(|source| source.get(language));
        let source =
            source.map(|source| say!(language, " The source is {source}.", " 출처는 {source}입니다."));
        let story = about.story.as_ref().map_or("", |story| story.get(language));
        let lines: Vec<_> = story.lines().map(str::trim).collect();
        let paragraphs = lines.split(|line| line.is_empty()).map(|lines| lines.join(" "));
        let has_rules = about.solution.is_none();
        let rules =
            || [writer.path(), writer.state(), writer.total(), vec![writer.question()]].concat().join(" ");
        Self {
            story: paragraphs.filter(|paragraph| !paragraph.is_empty()).collect(),
            task: if has_rules { rules() } else { String::new() },
            input: writer.input(),
            output: if has_rules {
                writer.output()
            } else {
                say!(language, "Print the answer, as in the sample.", "예제와 같은 형식으로 답을 출력합니다.")
            },
            limits: say!(language, "{seconds} s and {megabytes} MB.", "{seconds}초, {megabytes} MB.")
                + &source.unwrap_or_default(),
        }
    }
}

/// A problem's statement, with the text of each sample's input and answer.
pub fn to_text(spec: &Spec, samples: &[(String, String)], language: Language) -> String {
    let Statement { story, task, input, output, limits } = Statement::new(spec, language);
    let mut parts = vec![format!("{}\n", spec.about.name.get(language))];
    parts.extend(story.iter().chain([&task]).filter(|text| !text.is_empty()).map(|text| paragraph(text)));
    parts.push(paragraph(&say!(language, "Input: {input}", "입력: {input}")));
    parts.push(paragraph(&say!(language, "Output: {output}", "출력: {output}")));
    parts.push(paragraph(&say!(language, "Limits: {limits}", "제한: {limits}")));
    for (sample, answer) in samples {
        parts.push(say!(
            language,
            "A sample:\n{sample}\nIts answer:\n{answer}",
            "예제 입력:\n{sample}\n예제 출력:\n{answer}"
        ));
    }
    parts.join("\n")
}

pub(crate) fn span<T: Display + PartialEq>(range: &RangeInclusive<T>, language: Language) -> String {
    match (range.start(), range.end()) {
        (least, most) if least == most => least.to_string(),
        (least, most) => say!(language, "from {least} to {most}", "{least} 이상 {most} 이하"),
    }
}

fn join_or(words: impl Iterator<Item = String>, language: Language) -> String {
    let mut words: Vec<_> = words.collect();
    let (last, others) = (words.pop().unwrap_or_default(), words.join(", "));
    if words.is_empty() { last } else { say!(language, "{others} or {last}", "{others} 또는 {last}") }
}

pub(crate) fn join_and(words: impl Iterator<Item = String>, language: Language) -> String {
    let mut words: Vec<_> = words.collect();
    let (last, others) = (words.pop().unwrap_or_default(), words.join(", "));
    if words.is_empty() { last } else { say!(language, "{others} and {last}", "{others}, {last}") }
}

pub(crate) fn direction((down, right): Offset, language: Language) -> String {
    let length = down.abs().max(right.abs());
    let name = match Moves::toward((down, right)).filter(|_| length == 1 || down * right == 0) {
        Some(Moves::U) => say!(language, "up", "위"),
        Some(Moves::D) => say!(language, "down", "아래"),
        Some(Moves::L) => say!(language, "left", "왼쪽"),
        Some(Moves::R) => say!(language, "right", "오른쪽"),
        Some(Moves::UL) => say!(language, "up-left", "왼쪽 위"),
        Some(Moves::UR) => say!(language, "up-right", "오른쪽 위"),
        Some(Moves::DL) => say!(language, "down-left", "왼쪽 아래"),
        Some(Moves::DR) => say!(language, "down-right", "오른쪽 아래"),
        _ => return format!("{down}:{right}"),
    };
    if length == 1 { name } else { say!(language, "{length} cells {name}", "{name} {length}칸") }
}

/// The ways that a problem's moves go, as in "down or right".
pub(crate) fn describe_moves(spec: &Spec, language: Language) -> String {
    Writer { spec, language }.moves(&spec.rules[0].offsets())
}

#[derive(Clone, Copy)]
struct Writer<'a> {
    spec: &'a Spec,
    language: Language,
}

impl Writer<'_> {
    /// An amount in the rules, or the name of the field that gives it. `index` is its place in a list or a table.
    fn amount(&self, key: &str, index: usize, number: impl Display) -> String {
        self.spec.task.field_in(key, index).map_or_else(|| number.to_string(), str::to_owned)
    }

    /// The sentence for max or for min. With both goals, each says which it is for.
    fn by_goal(&self, [most, least]: [String; 2]) -> String {
        match &self.spec.rules[..] {
            [rules] if rules.goal() == Goal::Max => most,
            [_] => least,
            _ => say!(
                self.language,
                "For the largest total: {most} For the smallest: {least}",
                "가장 큰 점수를 구할 때 {most} 가장 작은 점수를 구할 때 {least}"
            ),
        }
    }

    /// The words for max and for min, as far as those are goals. `and` joins the Korean ones.
    fn goals(&self, english: [&str; 2], korean: [&str; 2], and: &str) -> String {
        let (words, and) =
            if self.language == Language::En { (english, " and then the ") } else { (korean, and) };
        let word = |rules: &bestpath::Rules| words[usize::from(rules.goal() == Goal::Min)];
        self.spec.rules.iter().map(word).collect::<Vec<_>>().join(and)
    }

    /// The ways that some moves go.
    fn moves(&self, moves: &Offsets) -> String {
        let units =
            Vec::from_iter(moves.as_slice().iter().filter(|(down, right)| down.abs() + right.abs() == 1));
        let longest = moves.as_slice().len() / units.len().max(1);
        let slides = |&&(down, right): &&Offset| {
            (1..=longest as isize).all(|length| moves.as_slice().contains(&(length * down, length * right)))
        };
        if longest > 1 && longest * units.len() == moves.as_slice().len() && units.iter().all(slides) {
            let ways = join_or(units.iter().map(|&&step| direction(step, self.language)), self.language);
            return say!(self.language, "{ways}, by 1 to {longest} cells", "{ways}(1칸부터 {longest}칸까지)");
        }
        let is_knight = |&(down, right): &Offset| (down * right).abs() == 2;
        let has_knight = moves.as_slice().iter().filter(|step| is_knight(step)).count() == 8;
        let others = moves.as_slice().iter().filter(|step| !has_knight || !is_knight(step));
        let mut others: Vec<_> = others.copied().collect();
        others.sort_by_key(|(down, right)| down.abs().max(right.abs()));
        let knight =
            has_knight.then(|| say!(self.language, "as a chess knight does", "체스의 나이트가 가는"));
        join_or(others.into_iter().map(|step| direction(step, self.language)).chain(knight), self.language)
    }
}
