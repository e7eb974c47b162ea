//! `bestpath package`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use bestpath_contest::package::Package;
use bestpath_contest::samples::samples;
use bestpath_contest::say;

use super::generate::{write_case, write_suite};
use super::problem::{Contest, ProblemArg};
use super::temp_folder::TempFolder;
use crate::output;

pub const HELP: &str = "\
The package has a statement, samples, the judge's suite, validators and, for many problems, a solution.
--lang ko adds a Korean statement.

Example:
  bestpath package orchard.toml orchard && verifyproblem orchard";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    problem: ProblemArg,
    /// A new or empty folder. Its name, in a-z and 0-9, is the problem's on the judge
    dir: PathBuf,
    /// Each seed gives another suite
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let (contest, language, name) = (&args.problem.load()?, args.problem.lang, args.dir.display());
    let target = fs::canonicalize(&args.dir).or_else(|_| std::path::absolute(&args.dir))?;
    ensure!(
        !cfg!(windows) || !fs::canonicalize(".").is_ok_and(|current| current == target),
        say!(
            language,
            "Windows cannot replace the current folder; name a new one",
            "Windows에서는 현재 폴더를 바꿔 넣을 수 없으니 새 폴더 이름을 쓰세요"
        )
    );
    let is_free = !target.exists() || fs::read_dir(&target).is_ok_and(|mut files| files.next().is_none());
    ensure!(is_free, "{name} is not an empty folder, and may hold your own work; name a new one");
    let (spec, mut has_decimals) = (&contest.spec, !contest.spec.exact);
    for sample in samples(spec)?.iter().filter(|_| contest.solution_file.is_some()) {
        has_decimals |= contest
            .key(sample)?
            .text
            .split_whitespace()
            .any(|word| word.contains('.') && word.parse::<f64>().is_ok());
    }
    let Package { files, mut notes } = Package::new(spec, has_decimals, language)?;

    // The package is written elsewhere and then renamed, so that it appears whole or not at all.
    let parent = target.parent().unwrap_or(&target);
    fs::create_dir_all(parent).with_context(|| format!("cannot make the folder {}", parent.display()))?;
    let temp_folder = TempFolder::new(parent)?;
    let folder = temp_folder.path().join("package");
    let count = write_files(&folder, contest, args.seed, &files)
        .and_then(|count| Ok(replace_empty_folder(&target, &folder).map(|()| count)?));
    let count = count.with_context(|| format!("cannot write {name}"))?;
    output::tell(say!(
        language,
        "wrote {name}, with {count} cases",
        "케이스 {count}개로 패키지를 만들었습니다: {name}"
    ));

    let is_allowed = |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    if !target.file_name().unwrap_or_default().as_encoded_bytes().iter().all(is_allowed) {
        notes.push(say!(
            language,
            "Kattis takes only a-z and 0-9 in the folder's name, so rename it",
            "Kattis의 폴더 이름에는 a-z와 0-9만 쓸 수 있으니 이름을 바꾸세요"
        ));
    }
    notes.iter().for_each(|note| output::tell(say!(language, "note: {note}", "참고: {note}")));
    Ok(ExitCode::SUCCESS)
}

fn replace_empty_folder(target: &Path, folder: &Path) -> std::io::Result<()> {
    // On Windows, not every file system lets a rename replace a folder.
    if cfg!(windows) && target.exists() {
        fs::remove_dir(target)?;
    }
    fs::rename(folder, target)
}

fn write_files(folder: &Path, contest: &Contest, seed: u64, files: &[(&str, String)]) -> Result<usize> {
    for (name, content) in files {
        let file = folder.join(name);
        fs::create_dir_all(file.parent().unwrap_or(folder)).and_then(|()| fs::write(&file, content))?;
    }
    if let Some(solution) = &contest.solution_file {
        // Java needs the file's own name.
        let copy = folder.join("submissions/accepted").join(solution.file_name().unwrap_or_default());
        fs::create_dir_all(copy.parent().unwrap_or(folder)).and_then(|()| fs::copy(solution, &copy))?;
    }
    let samples = samples(&contest.spec)?;
    for (number, sample) in (1..).zip(&samples) {
        write_case(contest, sample, &folder.join("data/sample"), &number.to_string(), "ans")?;
    }
    write_suite(contest, seed, &samples, &folder.join("data/secret"), "ans")
}
