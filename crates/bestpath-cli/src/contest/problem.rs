//! The PROBLEM of a command line: a built-in one, or a file.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, ensure};
use bestpath_contest::catalogue::{self, Entry};
use bestpath_contest::grade::AnswerKey;
use bestpath_contest::input::Input;
use bestpath_contest::language::Language;
use bestpath_contest::preset::Preset;
use bestpath_contest::spec::Spec;
use bestpath_io::rules::misspelled;
use clap::builder::{PossibleValue, TypedValueParser};

use super::judge::Solution;

const MAX_FILE_BYTES: u64 = 1 << 20;

#[derive(clap::Args)]
pub struct ProblemArg {
    /// An id from `bestpath list`, such as robot or 2178, or a problem file such as orchard.toml
    #[arg(value_parser = Parser, hide_possible_values = true)]
    problem: NameOrFile,
    /// The language of statements, verdicts and messages about inputs
    #[arg(long, default_value = "en")]
    pub lang: Language,
}

#[derive(Clone)]
enum NameOrFile {
    /// Only `answer` takes a problem this way, since it needs no statement.
    Preset(Preset),
    BuiltIn(&'static Entry),
    File(PathBuf),
}

/// A problem that is ready for use.
pub struct Contest {
    pub spec: Spec,
    pub language: Language,
    /// The teacher's own program, if that gives the answers.
    pub solution_file: Option<PathBuf>,
    /// That program is built when it is first needed.
    solution: OnceLock<Result<Solution>>,
}

impl Contest {
    /// The key of a user's input. A teacher's program may rely on the limits, and could go wrong beyond them without a sign.
    pub fn checked_key(&self, input: &Input) -> Result<AnswerKey> {
        if self.solution_file.is_some() {
            input.check(&self.spec, self.language)?;
        }
        self.key(input)
    }

    pub fn key(&self, input: &Input) -> Result<AnswerKey> {
        let Some(file) = &self.solution_file else { return AnswerKey::new(&self.spec, input) };
        let solution = self.solution.get_or_init(|| Solution::build(file, &self.spec));
        solution.as_ref().map_err(|error| anyhow!("{error:#}"))?.key(&self.spec, input)
    }
}

impl From<Preset> for ProblemArg {
    fn from(preset: Preset) -> Self {
        Self { problem: NameOrFile::Preset(preset), lang: Language::En }
    }
}

impl ProblemArg {
    pub fn load(&self) -> Result<Contest> {
        let spec = match &self.problem {
            NameOrFile::Preset(preset) => preset.spec(),
            NameOrFile::BuiltIn(entry) => entry.spec()?,
            NameOrFile::File(file) => read(file)?,
        };
        let folder = self.file().and_then(Path::parent).unwrap_or(Path::new(""));
        let solution_file = spec.about.solution.as_ref().map(|name| folder.join(name));
        Ok(Contest { spec, language: self.lang, solution_file, solution: OnceLock::new() })
    }

    /// The problem file, which no output may overwrite.
    pub fn file(&self) -> Option<&Path> {
        if let NameOrFile::File(file) = &self.problem { Some(file) } else { None }
    }

    /// The argument, quoted for a shell.
    pub fn word(&self) -> String {
        match &self.problem {
            NameOrFile::Preset(preset) => preset.name().into(),
            NameOrFile::BuiltIn(entry) => entry.id.into(),
            // The Command Prompt takes no single quotes, and no name on Windows holds a double one.
            NameOrFile::File(file) if cfg!(windows) => format!("\"{}\"", file.display()),
            NameOrFile::File(file) => {
                shlex::try_quote(&file.to_string_lossy()).unwrap_or_default().into_owned()
            }
        }
    }
}

/// It is not inlined, so that the code that `answer descent` maps stays small.
#[inline(never)]
fn read(file: &Path) -> Result<Spec> {
    let (name, mut bytes) = (file.display(), Vec::new());
    let read = File::open(file).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
    read.with_context(|| {
        format!("{}, and cannot be read as a problem file", not_built_in(&name.to_string()))
    })?;
    ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, "{name} is not a problem file: it is longer than 1 MB");
    Spec::parse(&bytes, &file.file_stem().unwrap_or_default().to_string_lossy()).context(name.to_string())
}

pub fn not_built_in(word: &str) -> String {
    // A number that is one digit off is just another problem of the same site.
    let names = catalogue::entries().map(|entry| entry.id).filter(|id| id.parse::<u32>().is_err());
    let advice =
        misspelled(word, names).map_or("see `bestpath list`".into(), |near| format!("did you mean {near}?"));
    format!("{word} is not coaster, robot or descent, nor another built-in problem ({advice})")
}

/// Accepts any word, and offers the built-in names to shell completion.
#[derive(Clone)]
struct Parser;

impl TypedValueParser for Parser {
    type Value = NameOrFile;

    fn parse_ref(
        &self,
        _: &clap::Command,
        _: Option<&clap::Arg>,
        word: &OsStr,
    ) -> Result<NameOrFile, clap::Error> {
        // Each release has more ids, and they must not hide a problem file that has worked under the same name.
        let is_own_file = |word: &&str| {
            Preset::named(word).is_none() && Path::new(word).is_file() && read(word.as_ref()).is_ok()
        };
        let entry = word
            .to_str()
            .filter(|word| catalogue::find(word).is_some() && !is_own_file(word))
            .and_then(catalogue::find);
        Ok(entry.map_or_else(|| NameOrFile::File(word.into()), NameOrFile::BuiltIn))
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(catalogue::entries().map(|entry| PossibleValue::new(entry.id))))
    }
}
