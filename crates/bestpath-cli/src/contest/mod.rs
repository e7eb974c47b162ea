//! The commands for the three contest problems.

mod answer;
mod preset;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print the answer to a contest problem, in the contest's format
    #[command(
        after_help = "Examples:\n  bestpath answer robot input.txt\n  bestpath answer 2096 < input.txt"
    )]
    Answer(answer::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Answer(args) => answer::run(&args),
        }
    }
}
