//! The list of commands.

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use crate::{contest, info, map, output, score, solve};

const EXAMPLES: &str = "\
Examples:
  bestpath solve grid.txt --max --show          the best walk from corner to corner, drawn in the terminal
  bestpath solve cost.tif --min --moves 8 --cost distance --start 10,20 --end 900,700 --draw route.png
  bestpath map route cost.tif --from 618000,3399000 --to towns.geojson -o route.geojson
  bestpath info survey.csv                      how a file is read
  bestpath list                                 the built-in contest problems, as a course
  bestpath answer robot input.txt               a contest problem's answer
  bestpath judge robot solution.cpp             find an input on which your program fails

Run `bestpath COMMAND --help` for a command's options.";

const INSTALLING: &str = "\
Examples:
  bestpath completions bash > ~/.local/share/bash-completion/completions/bestpath
  bestpath completions fish > ~/.config/fish/completions/bestpath.fish
  source <(bestpath completions zsh)";

/// Find the best path through a grid of numbers: a route, a seam, or the answer to a puzzle.
#[derive(Parser)]
#[command(name = "bestpath", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Find the best path through a grid
    #[command(after_help = solve::EXAMPLES)]
    Solve(solve::Args),
    /// Check a path, and compare it with the best
    #[command(after_help = score::EXAMPLES)]
    Score(score::Args),
    /// Routes, travel costs, corridors and cost matrices on a map, in its own coordinates
    #[command(subcommand, after_help = map::EXAMPLES)]
    Map(map::Command),
    /// Show how a file is read: its shape, walls and range, and what was skipped
    #[command(after_help = info::EXAMPLES)]
    Info(info::Args),
    #[command(flatten)]
    Contest(contest::Command),
    /// Print a completion script for a shell
    #[command(after_help = INSTALLING)]
    Completions { shell: Shell },
}

pub fn run(words: &[OsString]) -> anyhow::Result<ExitCode> {
    contest::without_parser(words).unwrap_or_else(|| parse_and_run(words))
}

#[inline(never)]
fn parse_and_run(words: &[OsString]) -> anyhow::Result<ExitCode> {
    if let Some(done) = contest::act_as_launcher(words) {
        return done.map(|()| ExitCode::SUCCESS);
    }
    #[cfg(windows)]
    if contest::act_as_cleaner(words) {
        return Ok(ExitCode::SUCCESS);
    }
    match Cli::try_parse_from(contest::with_testlib_flag(words))
        .unwrap_or_else(|error| contest::exit_on_usage(&error, words))
        .command
    {
        Command::Solve(args) => solve::run(&args),
        Command::Score(args) => score::run(&args),
        Command::Map(command) => command.run(),
        Command::Info(args) => info::run(&args),
        Command::Contest(command) => command.run(),
        Command::Completions { shell } => {
            // The generator panics if its writer fails, as a closed pipe does.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "bestpath", &mut script);
            output::print(|out| out.write_all(&script)).map(|()| ExitCode::SUCCESS)
        }
    }
}
