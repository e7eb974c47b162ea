//! Grades several programs on every case, with all the cores.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use bestpath_base::threads;
use bestpath_contest::language::Language;
use bestpath_contest::say;
use bestpath_contest::suite::Test;
use walkdir::WalkDir;

use super::build::Source;
use super::excerpt::printable;
use super::submission::Submission;
use super::verdict::{test, trial};
use crate::contest::problem::Contest;
use crate::{output, progress};

/// The sources among some files and folders. `own` is the problem's solution, which is no student's.
pub fn sources(paths: &[PathBuf], own: Option<&Path>, language: Language) -> Result<Vec<Source>> {
    let (mut sources, own) = (Vec::new(), own.and_then(|file| file.canonicalize().ok()));
    for path in paths {
        if !path.is_dir() {
            sources.push(Source::read(path)?);
            continue;
        }
        // Editors, version control and the archives of macOS leave these behind.
        let is_hidden =
            |name: &str| name.starts_with('.') || ["__MACOSX", "__pycache__", "node_modules"].contains(&name);
        let entries = WalkDir::new(path).sort_by_file_name().into_iter();
        let before = sources.len();
        for entry in entries
            .filter_entry(|entry| entry.depth() == 0 || !is_hidden(&entry.file_name().to_string_lossy()))
        {
            let entry = entry.with_context(|| format!("cannot read the folder {}", path.display()))?;
            let file = entry.path();
            // With one folder, the names within it are the students' own.
            let name = file
                .strip_prefix(path)
                .ok()
                .filter(|_| paths.len() == 1)
                .unwrap_or(file)
                .display()
                .to_string();
            if file.is_file() && Source::is_source(file) && (own.is_none() || file.canonicalize().ok() != own)
            {
                sources.push(Source { name, ..Source::read(file)? });
            } else if !entry.file_type().is_dir() {
                let name = printable(&name);
                output::tell(say!(
                    language,
                    "note: skipped {name}, which is not a student's source file",
                    "참고: 학생의 소스 파일이 아니어서 건너뜁니다: {name}"
                ));
            }
        }
        let name = path.display();
        ensure!(
            sources.len() > before,
            say!(language, "{name} holds no source file", "폴더에 소스 파일이 없습니다: {name}")
        );
    }
    Ok(sources)
}

/// Runs each submission on every test. A thread takes one test at a time, so each input is made and solved once.
pub fn judge(contest: &Contest, submissions: &mut [Submission], tests: &[Test]) -> Result<()> {
    let progress = progress::counter(tests.len(), &say!(contest.language, "judging", "채점 중"))?;
    let submissions: Vec<_> = submissions
        .iter_mut()
        .map(|submission| (submission.program.clone(), Mutex::new(submission)))
        .collect();
    in_parallel(tests.len(), |index| {
        let trial = trial(contest, tests[index].input()?)?;
        for (program, submission) in &submissions {
            if let Some(result) =
                program.as_ref().map(|program| test(contest, program, &trial)).transpose()?
            {
                submission.lock().unwrap_or_else(|poisoned| poisoned.into_inner()).record(index, result);
            }
        }
        progress.inc(1);
        Ok(())
    })
    .map(drop)
}

/// The result of `work` for each index below `count`. An error stops the work that has not begun.
pub fn in_parallel<T: Send>(count: usize, work: impl Fn(usize) -> Result<T> + Sync) -> Result<Vec<T>> {
    threads::map(&mut vec![(); threads::count(0)], count, |(), index| work(index))
}
