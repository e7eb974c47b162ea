//! The PROBLEM of a command line: a built-in one, or a file.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bestpath_contest::preset::Preset;
use bestpath_contest::spec::Spec;
use clap::builder::{PossibleValue, TypedValueParser};

const LONGEST_FILE: u64 = 1 << 20;

#[derive(clap::Args)]
pub struct ProblemArg {
    /// coaster, robot or descent (also 2873, 2169, 2096), or a problem file such as orchard.toml
    #[arg(value_parser = Parser, hide_possible_values = true)]
    problem: Named,
}

#[derive(Clone)]
enum Named {
    BuiltIn(Preset),
    File(PathBuf),
}

impl From<Preset> for ProblemArg {
    fn from(preset: Preset) -> Self {
        Self { problem: Named::BuiltIn(preset) }
    }
}

impl ProblemArg {
    pub fn load(&self) -> Result<Spec> {
        match &self.problem {
            Named::BuiltIn(preset) => Ok(preset.spec()),
            Named::File(file) => read(file),
        }
    }

    /// The file, for outputs to keep off.
    pub fn file(&self) -> Option<&Path> {
        if let Named::File(file) = &self.problem { Some(file) } else { None }
    }

    /// As it is typed in a shell.
    pub fn word(&self) -> String {
        match &self.problem {
            Named::BuiltIn(preset) => preset.to_string(),
            Named::File(file) => shlex::try_quote(&file.to_string_lossy()).unwrap_or_default().into_owned(),
        }
    }
}

#[inline(never)]
fn read(file: &Path) -> Result<Spec> {
    let (name, mut bytes) = (file.display(), Vec::new());
    let read = File::open(file).and_then(|file| file.take(LONGEST_FILE + 1).read_to_end(&mut bytes));
    read.with_context(|| {
        format!("{name} is not coaster, robot or descent, and cannot be read as a problem file")
    })?;
    ensure!(bytes.len() as u64 <= LONGEST_FILE, "{name} is not a problem file: it is longer than 1 MB");
    Spec::parse(&bytes, &file.file_stem().unwrap_or_default().to_string_lossy()).context(name.to_string())
}

/// Takes any word, and tells shells of the built-in names.
#[derive(Clone)]
struct Parser;

impl TypedValueParser for Parser {
    type Value = Named;

    fn parse_ref(
        &self,
        _: &clap::Command,
        _: Option<&clap::Arg>,
        word: &OsStr,
    ) -> Result<Named, clap::Error> {
        Ok(word.to_str().and_then(Preset::named).map_or_else(|| Named::File(word.into()), Named::BuiltIn))
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(Preset::ALL.into_iter().map(|preset| PossibleValue::new(preset.name()))))
    }
}
