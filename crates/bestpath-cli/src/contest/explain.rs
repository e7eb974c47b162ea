//! `bestpath explain`.

use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use bestpath_contest::explain::teach;
use bestpath_contest::input::Input;
use bestpath_contest::instance::Instance;
use bestpath_contest::language::Language;
use bestpath_contest::preset::Preset;
use bestpath_contest::samples::samples;
use bestpath_contest::solved::Solved;
use bestpath_contest::{say, statement};
use bestpath_io::draw::{ImageFormat, render_beside};
use bestpath_io::write::OutputFile;

use super::problem::ProblemArg;
use super::{answer, judge};
use crate::output;

const MOST_ANSWER_LINES: usize = 20;

pub const HELP: &str = "\
Up to 20 rows and 12 columns are worked in full. A larger input gets a summary.

Examples:
  bestpath explain descent --lang ko
  bestpath explain 2206 input.txt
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
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let contest = &args.problem.load()?;
    let (spec, language) = (&contest.spec, contest.language);
    let inputs: Vec<_> =
        [args.input.as_deref().unwrap_or(Path::new("-"))].into_iter().chain(args.problem.file()).collect();
    let open = |file| anyhow::Ok((ImageFormat::of(file)?, OutputFile::create(file, &inputs)?));
    let drawing = args.draw.as_deref().map(open).transpose()?;

    // One byte of standard input shows whether anything is piped in.
    let mut first_byte = Vec::new();
    let has_no_input = args.input.is_none()
        && (std::io::stdin().is_terminal() || std::io::stdin().take(1).read_to_end(&mut first_byte)? == 0);
    let input = match &args.input {
        _ if has_no_input => None,
        Some(file) => Some(answer::read(contest, file)?),
        None => {
            let read = Input::read(spec, first_byte.chain(std::io::stdin()), language);
            Some(read.with_context(|| answer::shown("standard input".into(), language))?)
        }
    };
    let samples = if input.is_none() { samples(spec)? } else { Vec::new() };
    let texts: Vec<_> = samples
        .iter()
        .map(|sample| Ok((sample.to_text(spec)?, contest.key(sample)?.text)))
        .collect::<Result<_>>()?;
    let mut parts = vec![statement::to_text(spec, &texts, language)];
    let cases = input.as_ref().or(samples.first()).map_or(&[][..], |input| &input.cases);
    let first =
        cases.first().with_context(|| say!(language, "the input has no case", "입력에 케이스가 없습니다"))?;
    let (rows, cols) = first.size;
    if cases.len() > 1 {
        parts.push(say!(
            language,
            "The lesson takes the first case, which is {rows} x {cols}.\n",
            "첫 번째 케이스({rows} x {cols})로 설명합니다.\n"
        ));
    } else if input.is_some() {
        parts.push(say!(
            language,
            "Your input is {rows} x {cols}.\n",
            "입력의 크기는 {rows} x {cols}입니다.\n"
        ));
    }
    let instance = Instance::of(spec, first)?;
    let solved = Solved::new(spec, &instance)?;
    parts.push(teach(&solved, language)?);
    // The three original lessons end with their answer already.
    if let Some(input) = input.filter(|_| spec.preset.is_none()) {
        let answer = judge::head(&contest.checked_key(&input)?.text, MOST_ANSWER_LINES, language);
        parts.push(say!(language, "The answer:\n{answer}", "답:\n{answer}"));
    }
    let text = parts.join("\n");

    if let Some((format, file)) = drawing {
        // Captions are in English, since the pictures' typeface has no Korean letters.
        let mut pictures = solved.pictures(Language::En);
        if spec.preset == Some(Preset::Coaster) {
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
