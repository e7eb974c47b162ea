//! The `bestpath` command.

mod allocator;
mod cli;
mod contest;
mod hint;
mod info;
mod input;
mod map;
mod output;
mod picture;
mod prices;
mod progress;
mod rules;
mod score;
mod search;
mod solve;

use std::process::ExitCode;

fn main() -> ExitCode {
    cli::run().unwrap_or_else(|error| {
        output::tell(format_args!("error: {error:#}"));
        ExitCode::from(output::BAD_INPUT)
    })
}
