//! `bestpath explain`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use bestpath_contest::explain::explain;
use bestpath_contest::grade::Reference;
use bestpath_contest::page::best_paths;
use bestpath_contest::preset::Preset;
use bestpath_io::draw::{ImageFormat, render_beside};
use bestpath_io::write::OutputFile;

use super::answer;
use crate::output;

pub const HELP: &str = "\
Up to 20 rows and 12 columns are worked in full. A larger input gets a summary.

Examples:
  bestpath explain robot input.txt
  bestpath gen coaster --kind cheap-black | bestpath explain coaster --draw path.png";

#[derive(clap::Args)]
pub struct Args {
    problem: Preset,
    /// The input file; standard input if it is missing or -
    input: Option<PathBuf>,
    /// Also draw the path, as .svg or .png
    #[arg(long, value_name = "FILE")]
    draw: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let input = args.input.as_deref().unwrap_or(Path::new("-"));
    let open = |file| anyhow::Ok((ImageFormat::of(file)?, OutputFile::create(file, &[input])?));
    let drawing = args.draw.as_deref().map(open).transpose()?;
    let (values, (rows, cols)) = answer::read(args.problem, Some(input))?;
    let reference = Reference::new(args.problem, values.as_grid(rows, cols)?)?;

    let (text, pictures) = (explain(&reference)?, best_paths(&reference));

    if let Some((format, file)) = drawing {
        let captioned: Vec<_> =
            pictures.iter().map(|(picture, caption)| picture.with_caption(caption)).collect();
        let content = render_beside(&captioned, format)?;
        file.commit(|out| out.write_all(&content))?;
    }
    output::print(|out| out.write_all(text.as_bytes()))?;
    Ok(ExitCode::SUCCESS)
}
