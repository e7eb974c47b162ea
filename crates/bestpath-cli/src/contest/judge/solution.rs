//! The teacher's own program, whose outputs are the right answers.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use bestpath_contest::grade::AnswerKey;
use bestpath_contest::input::Input;
use bestpath_contest::spec::Spec;

use super::build::{Options, Source};
use super::excerpt::printable;
use super::launch::Program;
use crate::contest::temp_folder::TempFolder;

/// It need not keep the problem's limits, so it can be a slow program that is easy to trust.
const OPTIONS: Options = Options { seconds: Some(60.0), megabytes: Some(4096.0), sanitizes: false };

pub struct Solution {
    name: String,
    program: Program,
    _folder: TempFolder,
}

impl Solution {
    pub fn build(file: &Path, spec: &Spec) -> Result<Self> {
        let (source, folder) = (Source::read(file)?, TempFolder::new(&std::env::temp_dir())?);
        let (name, built) = (source.name.clone(), source.build(spec, folder.path(), OPTIONS)?);
        let program = built.map_err(|message| {
            anyhow!("the problem's solution {name} does not compile:\n{}", message.trim())
        })?;
        Ok(Self { name, program, _folder: folder })
    }

    pub fn key(&self, spec: &Spec, input: &Input) -> Result<AnswerKey> {
        let (run, limits) = (self.program.run(|file| input.write(spec, file))?, self.program.limits);
        let fault = match &run.failure {
            _ if run.usage.time >= limits.time => format!("it took more than {} s", limits.time.as_secs()),
            _ if run.stdout.len() as u64 > limits.output_bytes => {
                format!("it printed more than {} MB", limits.output_bytes >> 20)
            }
            Some([failure, _]) => {
                format!("{failure}. {}", printable(run.stderr.lines().last().unwrap_or_default()))
            }
            None if run.stdout.trim_ascii().is_empty() => "it printed nothing".into(),
            None => return Ok(AnswerKey::of_output(&run.stdout)),
        };
        let (rows, cols) = input.size();
        let shown = if input.cell_count() <= 100 {
            format!("\nThe input:\n{}", input.to_text(spec)?)
        } else {
            String::new()
        };
        bail!(
            "the problem's solution {} fails on a {rows}x{cols} input: {}{}",
            self.name,
            fault.trim_end(),
            shown.trim_end()
        )
    }
}
