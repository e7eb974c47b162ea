//! The list of commands.

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::contest;

/// Find the best path through a grid of numbers, with a proof that it is the best or a bound.
#[derive(Parser)]
#[command(name = "bestpath", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Contest(contest::Command),
}

pub fn run() -> anyhow::Result<ExitCode> {
    match Cli::parse().command {
        Command::Contest(command) => command.run(),
    }
}
