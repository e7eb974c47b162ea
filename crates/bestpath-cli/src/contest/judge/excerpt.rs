//! The part of a long text that a report has room for.

use bestpath_contest::language::Language;
use bestpath_contest::say;

const WIDTH: usize = 200;
/// An outline has this many lines from the start of a text, and as many from its end.
const OUTLINE_LINES: usize = 7;
/// A value that comes this often in a row is written once, with its count.
const LONG_RUN: usize = 8;

/// Replaces control characters, so that a program's output or a file's name cannot send commands to the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\t', "\u{fffd}")
}

pub fn fits(text: &str, height: usize) -> bool {
    text.lines().count() <= height && text.lines().all(|line| line.chars().count() <= WIDTH)
}

/// The first lines of a text.
pub fn head(text: &str, height: usize, language: Language) -> String {
    let mut shown = String::new();
    for line in text.lines().take(height).map(printable) {
        shown.extend(line.chars().take(WIDTH));
        shown += if line.chars().count() > WIDTH { "...\n" } else { "\n" };
    }
    match text.lines().count() {
        0 => say!(language, "(nothing)\n", "(없음)\n"),
        count if count > height => shown + &more_lines(count - height, language),
        _ => shown,
    }
}

fn more_lines(count: usize, language: Language) -> String {
    say!(language, "... and {count} more lines\n", "... {count}줄 생략\n")
}

/// A large input with its repeats folded, which leaves the rows and the cells that differ from the rest.
pub fn outline(input: &str, language: Language) -> String {
    let lines: Vec<_> = input.lines().collect();
    let runs: Vec<_> = lines.chunk_by(|a, b| a == b).collect();
    let show = |run: &&[&str]| match (fold(run[0]), run.len()) {
        (line, count @ 3..) => say!(
            language,
            "{line}\n    (that line comes {count} times)\n",
            "{line}\n    (같은 줄 {count}개)\n"
        ),
        (line, count) => format!("{line}\n").repeat(count),
    };
    if runs.len() <= 2 * OUTLINE_LINES + 1 {
        return runs.iter().map(show).collect();
    }
    let (start, rest) = runs.split_at(OUTLINE_LINES);
    let (middle, end) = rest.split_at(rest.len() - OUTLINE_LINES);
    let gap = more_lines(middle.iter().map(|run| run.len()).sum(), language);
    start.iter().map(show).chain([gap]).chain(end.iter().map(show)).collect()
}

/// A line with its long runs of one value folded, and then with its middle left out if it is still long.
fn fold(line: &str) -> String {
    const KEPT: usize = 40;
    let is_numbers = line.contains(' ') || line.len() < LONG_RUN;
    let (cells, gap): (Vec<_>, _) = if is_numbers {
        (line.split(' ').collect(), " ")
    } else {
        (line.split_inclusive(|_| true).collect(), "")
    };
    let parts = cells.chunk_by(|a, b| a == b).map(|run| {
        if run.len() < LONG_RUN { run.join(gap) } else { format!("[{} x {}]", run[0], run.len()) }
    });
    let folded: Vec<char> = parts.collect::<Vec<_>>().join(gap).chars().collect();
    match folded.len() > 2 * KEPT + 10 {
        true => format!(
            "{} ... {}",
            String::from_iter(&folded[..KEPT]),
            String::from_iter(&folded[folded.len() - KEPT..])
        ),
        false => folded.into_iter().collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outline_keeps_the_rows_that_differ() {
        let input = format!("51 9\n{}0 0 0 0 0 0 0 0 -1\n", "0 0 0 0 0 0 0 0 0\n".repeat(50));
        assert_eq!(
            outline(&input, Language::En),
            "51 9\n[0 x 9]\n    (that line comes 50 times)\n[0 x 8] -1\n"
        );
        assert_eq!(fold("S..........#E"), "S[. x 10]#E");
    }
}
