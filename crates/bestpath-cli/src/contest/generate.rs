//! `bestpath gen`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use bestpath_contest::grade::Reference;
use bestpath_contest::preset::{Preset, Size};
use bestpath_contest::recipe::{Kind, Recipe};
use bestpath_contest::suite::suite;
use bestpath_contest::table::write_input;
use bestpath_io::write::OutputFile;

use crate::output;

pub const HELP: &str = "\
A seed, a size and a kind give the same bytes on every platform and in every release.

Examples:
  bestpath gen robot --seed 7 --size 4x5
  bestpath gen coaster --kind cheap-black
  bestpath gen descent --suite tests";

#[derive(clap::Args)]
pub struct Args {
    problem: Preset,
    /// Each seed gives another input, or another suite
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The size, in place of the one that the kind picks
    #[arg(long, value_name = "ROWSxCOLS", value_parser = parse_size)]
    size: Option<Size>,
    /// What the input looks like
    #[arg(long, default_value = "random")]
    kind: Kind,
    /// Write the judge's suite into this folder, as .in and .ans pairs
    #[arg(long, value_name = "DIR", conflicts_with_all = ["size", "kind"])]
    suite: Option<PathBuf>,
}

fn parse_size(text: &str) -> Result<Size, String> {
    let side = |text: &str| text.parse::<i32>().ok().filter(|&side| side > 0).map(|side| side as usize);
    (text.split_once(['x', 'X']).and_then(|(rows, cols)| side(rows).zip(side(cols))))
        .ok_or_else(|| format!("write it like 4x3, with each side from 1 to {}", i32::MAX))
}

pub fn run(args: &Args) -> Result<ExitCode> {
    if let Some(folder) = &args.suite {
        write_suite(args.problem, args.seed, folder)?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut recipe = Recipe::new(args.problem, args.kind, args.seed);
    recipe.size = args.size.unwrap_or(recipe.size);
    let limits = args.problem.limits();
    if limits.clamp(recipe.size) != recipe.size {
        let [asked, smallest, largest] =
            [recipe.size, limits.smallest, limits.largest].map(|(rows, cols)| format!("{rows}x{cols}"));
        output::tell(format_args!("note: {asked} is outside the contest's sizes, {smallest} to {largest}"));
    }
    output::print(|out| write_input(args.problem, recipe.size, recipe.values(), out))?;
    Ok(ExitCode::SUCCESS)
}

fn write_suite(preset: Preset, seed: u64, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    let recipes = suite(preset, seed);
    for (number, recipe) in (1..).zip(&recipes) {
        let (table, (rows, cols)) = (recipe.table(), recipe.size);
        let answer = Reference::new(preset, table.grid()?)?.answer();
        let name = format!("{number:03}-{}-{rows}x{cols}", recipe.kind);
        let file = |extension| OutputFile::create(&folder.join(&name).with_extension(extension), &[]);
        file("in")?.commit(|out| table.write(preset, out))?;
        file("ans")?.commit(|out| answer.write(out))?;
    }
    output::tell(format_args!("wrote {} cases to {}", recipes.len(), folder.display()));
    Ok(())
}
