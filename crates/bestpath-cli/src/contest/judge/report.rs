//! What the judge prints.

use std::fmt::{self, Write};
use std::time::Duration;

use anyhow::Result;
use bestpath_contest::grade::Reference;
use bestpath_contest::page::{arrows, best_paths};
use bestpath_contest::recipe::Recipe;
use bestpath_io::draw::Picture;

use super::launch::{Program, Run};
use super::trial::Trial;

/// How much of an input, and of what a program printed, is shown: lines, and characters of each.
const INPUT_ROOM: (usize, usize) = (41, 200);
const OUTPUT_ROOM: (usize, usize) = (10, 200);

/// The longest time and the largest memory of some runs.
#[derive(Default)]
pub struct Usage {
    pub time: Duration,
    memory: Option<u64>,
}

impl Usage {
    pub fn add(&mut self, run: &Run) {
        (self.time, self.memory) = (self.time.max(run.time), self.memory.max(run.memory));
    }

    /// Where the contest would be stricter than this run was.
    pub fn notes(&self, program: &Program) -> Vec<String> {
        let limits = program.preset.limits();
        let mut notes = Vec::new();
        if self.time > limits.time {
            notes.push(format!(
                "note: the slowest case took {:.2} s, and the contest allows {} s (often more for Python or Java)",
                self.time.as_secs_f64(),
                limits.time.as_secs()
            ));
        }
        match (self.memory, program.megabytes) {
            (Some(bytes), None) if bytes > limits.megabytes << 20 => notes.push(format!(
                "note: the contest allows {0} MB (often more for Python or Java); --memory-limit {0} enforces that",
                limits.megabytes
            )),
            (None, Some(_)) => notes.push("note: memory is not measured on this system, so its limit was not applied".into()),
            _ => {}
        }
        notes
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "time {:.3} s", self.time.as_secs_f64())?;
        self.memory
            .map_or(Ok(()), |bytes| write!(f, ", peak memory {:.1} MB", bytes as f64 / f64::from(1 << 20)))
    }
}

/// The first case that a program failed.
pub struct Failure {
    pub seed: u64,
    pub number: usize,
    pub of: usize,
    pub recipe: Recipe,
    pub trial: Trial,
    pub shrunk: Option<Trial>,
}

impl Failure {
    pub fn smallest(&self) -> &Trial {
        self.shrunk.as_ref().unwrap_or(&self.trial)
    }

    pub fn describe(&self) -> Result<String> {
        let Self { seed, number, of, recipe, .. } = self;
        let Trial { input, run, verdict, grade } = self.smallest();
        let usage = Usage { time: run.time, memory: run.memory };
        let mut text = format!("{verdict}: {}\n{usage}\n", grade.reason);

        let mut bytes = Vec::new();
        input.write(recipe.preset, &mut bytes)?;
        let title = match self.trial.input.size {
            (rows, cols) if (rows, cols) != input.size => format!("input, shrunk from {rows}x{cols}"),
            _ => "input".into(),
        };
        let is_small = section(&mut text, &title, &bytes, INPUT_ROOM);
        if !is_small {
            text += "(--save FILE writes all of it)\n";
        }
        section(&mut text, "your output", &run.output, OUTPUT_ROOM);
        let errors: Vec<_> = run.errors.lines().collect();
        if !errors.is_empty() {
            let last = errors[errors.len().saturating_sub(OUTPUT_ROOM.0)..].join("\n");
            section(&mut text, "the end of your standard error", last.as_bytes(), OUTPUT_ROOM);
        }
        let reference = Reference::new(recipe.preset, input.grid()?)?;
        bytes.clear();
        reference.answer().write(&mut bytes)?;
        section(&mut text, "right answer", &bytes, OUTPUT_ROOM);

        let mut pictures = best_paths(&reference);
        if !grade.path.is_empty() {
            let caption = grade.total.map_or("your path".into(), |total| format!("your path: {total}"));
            pictures.push((Picture::new(reference.grid).with_cells(&grade.path), caption));
        }
        if is_small || !grade.path.is_empty() {
            write!(text, "\n{}", arrows(&pictures, input.size.0))?;
        }
        writeln!(text, "\nThis was case {number} of {of}; --seed {seed} replays the run.")?;
        writeln!(text, "The case before shrinking: {recipe}")?;
        Ok(text)
    }
}

/// Adds a heading and as much of `body` as fits. Says whether all of it did.
fn section(text: &mut String, title: &str, body: &[u8], (height, width): (usize, usize)) -> bool {
    let body = String::from_utf8_lossy(body);
    let count = body.lines().count();
    let mut whole = count <= height;
    let shown = if whole { count } else { OUTPUT_ROOM.0 };
    *text += &format!("\n{title}:\n{}", if count == 0 { "(nothing)\n" } else { "" });
    for line in body.lines().take(shown) {
        // A program's output must not steer the terminal.
        let mut letters = line
            .chars()
            .map(|letter| if letter.is_control() && letter != '\t' { '\u{fffd}' } else { letter });
        text.extend(letters.by_ref().take(width));
        let cut = letters.next().is_some();
        *text += if cut { "...\n" } else { "\n" };
        whole &= !cut;
    }
    if count > shown {
        *text += &format!("... and {} more lines\n", count - shown);
    }
    whole
}
