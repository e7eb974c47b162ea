//! The `bestpath` command.

mod cli;
mod contest;
mod output;

use std::process::ExitCode;

fn main() -> ExitCode {
    cli::run().unwrap_or_else(|error| {
        output::tell(format_args!("error: {error:#}"));
        ExitCode::from(output::BAD_INPUT)
    })
}
