//! `bestpath explain`.

use std::io::{Cursor, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use bestpath_contest::explain::explain;
use bestpath_contest::grade::Reference;
use bestpath_contest::input;
use bestpath_contest::language::Language;
use bestpath_contest::page::best_paths;
use bestpath_contest::preset::Preset;
use bestpath_contest::statement::sample;
use bestpath_io::draw::{ImageFormat, render_beside};
use bestpath_io::write::OutputFile;

use super::answer;
use super::problem::ProblemArg;
use crate::output;

pub const HELP: &str = "\
Up to 20 rows and 12 columns are worked in full. A larger input gets a summary.

Examples:
  bestpath explain descent --lang ko
  bestpath explain robot input.txt
  bestpath gen coaster --kind cheap-black | bestpath explain coaster --draw path.png";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArg,
    /// The input file; - is standard input. Without one, what is piped in, or else a sample
    input: Option<PathBuf>,
    /// Also draw the path, as .svg or .png
    #[arg(long, value_name = "FILE")]
    draw: Option<PathBuf>,
    /// The language of the lesson
    #[arg(long, default_value = "en")]
    lang: Language,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let spec = &args.problem.load()?;
    let inputs: Vec<_> =
        [args.input.as_deref().unwrap_or(Path::new("-"))].into_iter().chain(args.problem.file()).collect();
    let open = |file| anyhow::Ok((ImageFormat::of(file)?, OutputFile::create(file, &inputs)?));
    let drawing = args.draw.as_deref().map(open).transpose()?;

    let (mut head, mut example) = (Vec::new(), None);
    if args.input.is_none()
        && (std::io::stdin().is_terminal() || std::io::stdin().take(1).read_to_end(&mut head)? == 0)
    {
        sample(spec)?.write(spec, &mut head)?;
        example = Some(String::from_utf8(head.clone())?);
    }
    let (values, (rows, cols)) = match &args.input {
        Some(file) => answer::read(spec, file)?,
        None if example.is_some() => input::read(spec, &head[..])?,
        None => input::read(spec, Cursor::new(head).chain(std::io::stdin())).context("standard input")?,
    };
    let reference = Reference::new(spec, values.as_grid(rows, cols)?)?;
    let text = explain(&reference, example.as_deref(), args.lang)?;

    if let Some((format, file)) = drawing {
        // The typeface of pictures has no Korean.
        let mut pictures = best_paths(&reference, Language::En);
        if Preset::of(spec) == Some(Preset::Coaster) {
            pictures[0].0 = pictures[0].0.with_chessboard();
        }
        let captioned: Vec<_> =
            pictures.iter().map(|(picture, caption)| picture.with_caption(caption)).collect();
        let content = render_beside(&captioned, format)?;
        file.commit(|out| out.write_all(&content))?;
    }
    output::print(|out| out.write_all(text.as_bytes()))?;
    Ok(ExitCode::SUCCESS)
}
