//! Runs a program once.
//!
//! The judge does not start the program itself. It starts the *launcher*, a fresh copy of `bestpath`, which starts
//! and watches the program. A child's peak memory includes its parent's, and the judge holds large inputs. The
//! launcher also cleans up after a judge that was killed, since it notices that the judge is gone.
//!
//! The program's three streams are unnamed files, so nothing can block on them, and none is left behind.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use bestpath_contest::language::Language;
use serde::{Deserialize, Serialize};

use super::clock::{Clock, Timer};
use super::system::{self, Exit, Process};
use crate::output;

/// The environment variable that makes a process the launcher. It holds the [`Limits`] as JSON.
const LAUNCHER: &str = "BESTPATH_LAUNCHER";
/// The environment variable that names the folder for temporary files.
const TEMP_VARIABLE: &str = if cfg!(windows) { "TMP" } else { "TMPDIR" };
/// The judge gets this many bytes from the end of standard error.
const STDERR_TAIL: u64 = 1 << 16;
/// Standard error is emptied whenever it grows past this, so that debugging output cannot fill the disk.
const MAX_STDERR: u64 = 8 << 20;
const POLL_INTERVAL: Duration = Duration::from_millis(1);

#[derive(Clone)]
pub struct Program {
    pub command: Vec<OsString>,
    /// Its working folder, if that is not the judge's.
    pub folder: Option<PathBuf>,
    pub limits: Limits,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Limits {
    pub time: Duration,
    pub clock: Clock,
    pub megabytes: Option<f64>,
    pub output_bytes: u64,
}

/// The result of one run.
#[derive(Serialize, Deserialize)]
pub struct Run {
    pub usage: Usage,
    /// How the program ended, unless it exited with code 0. Being stopped at a limit is a failure too.
    /// The text is in English and in Korean.
    pub failure: Option<[String; 2]>,
    /// It is cut one byte past the limit.
    #[serde(skip)]
    pub stdout: Vec<u8>,
    pub stderr: String,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Usage {
    pub time: Duration,
    /// `None` on a system that does not report it.
    pub peak_bytes: Option<u64>,
}

impl Usage {
    pub fn max(self, other: Self) -> Self {
        Self { time: self.time.max(other.time), peak_bytes: self.peak_bytes.max(other.peak_bytes) }
    }

    pub fn megabytes(&self) -> Option<f64> {
        self.peak_bytes.map(megabytes)
    }
}

fn megabytes(bytes: u64) -> f64 {
    bytes as f64 / f64::from(1 << 20)
}

impl Limits {
    pub fn is_over_memory(&self, bytes: Option<u64>) -> bool {
        self.megabytes.zip(bytes).is_some_and(|(limit, bytes)| megabytes(bytes) > limit)
    }
}

/// The command that starts `bestpath` when it runs inside another program, such as Python.
static HOST: OnceLock<Vec<OsString>> = OnceLock::new();

pub fn set_host(command: Vec<OsString>) {
    HOST.get_or_init(|| command);
}

/// A command that starts another `bestpath`.
pub fn fresh_copy() -> io::Result<Command> {
    let Some((name, words)) = HOST.get().and_then(|words| words.split_first()) else {
        return std::env::current_exe().map(Command::new);
    };
    let mut command = Command::new(name);
    command.args(words);
    Ok(command)
}

impl Program {
    /// Runs the program through a launcher.
    pub fn run(&self, write_input: impl FnOnce(&mut File) -> io::Result<()>) -> Result<Run> {
        let mut input = temporary_file()?;
        write_input(&mut input).and_then(|()| input.rewind()).context("cannot store the input")?;
        let mut launcher = fresh_copy()?;
        launcher.arg("--").args(&self.command);
        launcher.env(LAUNCHER, serde_json::to_string(&self.limits)?).stdin(input);
        if let Some(folder) = &self.folder {
            // A compiler that is killed leaves its temporary files behind.
            launcher.current_dir(folder).env(TEMP_VARIABLE, folder);
            // Python on Windows would print paths and messages in the local code page.
            launcher.env("PYTHONIOENCODING", "utf-8");
            // A contest program need not free its memory.
            launcher.env("ASAN_OPTIONS", "detect_leaks=0:handle_abort=1:print_legend=0");
        }
        let printed = system::run_launcher(&mut launcher).context("cannot start the judge's launcher")?;
        let mut parts = printed.splitn(2, |&byte| byte == b'\n');
        let run = parts.next().and_then(|line| serde_json::from_slice::<Result<Run, String>>(line).ok());
        let run = run
            .context("the judge's launcher was ended before it could report")?
            .map_err(anyhow::Error::msg)?;
        Ok(Run { stdout: parts.next().unwrap_or_default().into(), ..run })
    }
}

/// If this process is a launcher, runs the command in its arguments on its standard input. It then prints the
/// [`Run`] or an error as a line of JSON, followed by the program's output.
pub fn act_as_launcher(words: &[OsString]) -> Option<Result<()>> {
    let limits = serde_json::from_str(&std::env::var(LAUNCHER).ok()?).ok()?;
    let command = words.get(2..).filter(|command| !command.is_empty())?;
    let run = watch(command, limits).map_err(|error| format!("{error:#}"));
    Some(output::print(|out| {
        writeln!(out, "{}", serde_json::to_string(&run)?)?;
        out.write_all(run.as_ref().map_or(&[], |run| &run.stdout))
    }))
}

fn watch(command: &[OsString], limits: Limits) -> Result<Run> {
    let (stdout, stderr) = (temporary_file()?, temporary_file()?);
    let configure = |command: &mut Command| {
        command.env_remove(LAUNCHER).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        Ok(())
    };
    let started = Instant::now();
    let process = Process::start(command, HOST.get().is_some(), limits.megabytes, configure);
    let mut process = process.map_err(|error| cannot_run(Path::new(&command[0]), &error))?;
    // A virus scanner can hold up the start of a new executable for seconds, which is not the program's fault.
    let mut timer = Timer::start();
    let length = |file: &File| file.metadata().map_or(0, |metadata| metadata.len());
    let (mut sampled_peak, mut timed_out) = (None, false);
    while !process.has_ended()
        && !timed_out
        && length(&stdout) <= limits.output_bytes
        && !limits.is_over_memory(sampled_peak)
        && process.judge_is_alive_after(POLL_INTERVAL)
    {
        timer.update(|| process.activity());
        timed_out = timer.is_over(limits.time, limits.clock);
        if limits.megabytes.is_some() {
            sampled_peak = sampled_peak.max(process.peak_bytes());
        }
        if length(&stderr) > MAX_STDERR {
            let _ = (&stderr).rewind().and_then(|()| stderr.set_len(0));
        }
    }
    let (wall_time, unstarved_time) = (started.elapsed(), timer.elapsed());
    let was_stopped = timed_out && !process.has_ended();
    let Exit { status, peak_bytes, processor_time } = process.finish()?;
    let time = match processor_time {
        // Several threads can use more processor time than has passed.
        Some(used) if limits.clock == Clock::Processor && !was_stopped => used.min(wall_time),
        _ => unstarved_time,
    };
    // A full disk cuts the output short, which would look like a wrong answer. This write fails on such a disk.
    let room = temporary_file()?.write_all(&[0; 1 << 14]);
    room.with_context(|| format!("there is no room for the program's output; set {TEMP_VARIABLE}"))?;
    let stderr = read_part(&stderr, length(&stderr).saturating_sub(STDERR_TAIL), STDERR_TAIL)?;
    Ok(Run {
        // The system's final figure is rounded, and can be below the sample that stopped the program.
        usage: Usage { time, peak_bytes: peak_bytes.max(sampled_peak) },
        failure: (!status.success())
            .then(|| [Language::En, Language::Ko].map(|language| system::describe_failure(status, language))),
        stdout: read_part(&stdout, 0, limits.output_bytes + 1)?,
        stderr: String::from_utf8_lossy(&stderr).into_owned(),
    })
}

fn temporary_file() -> Result<File> {
    tempfile::tempfile().with_context(|| format!("cannot make a file in {}", std::env::temp_dir().display()))
}

fn read_part(mut file: &File, start: u64, max_length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.take(max_length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The file that Windows runs for a name without `.exe`.
pub fn with_exe_suffix(name: &Path) -> PathBuf {
    let mut file = name.to_owned();
    file.as_mut_os_string().push(std::env::consts::EXE_SUFFIX);
    file
}

fn cannot_run(name: &Path, error: &io::Error) -> anyhow::Error {
    let shown = name.display().to_string();
    let is_here = name.is_file() || with_exe_suffix(name).is_file();
    let advice = match error.kind() {
        ErrorKind::NotFound if is_here && name.components().count() == 1 => {
            format!("; to run the file in this folder, write ./{shown}")
        }
        ErrorKind::NotFound if shown.contains(' ') && !name.parent().is_some_and(Path::is_dir) => {
            "; no shell runs it, so leave out the quotes".into()
        }
        ErrorKind::NotFound if name.components().count() == 1 => {
            "; install it, or add its folder to the PATH".into()
        }
        _ if name.is_file() => "; compile a source file first, or put its interpreter before it".into(),
        _ => String::new(),
    };
    anyhow!("cannot run {shown}: {error}{advice}")
}
