//! Starts, measures and ends the program under test on Windows, where it runs in a job object.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::os::windows::io::OwnedHandle;
use std::os::windows::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use bestpath_contest::language::Language;
use bestpath_contest::say;
use windows_sys::Win32::Foundation::{
    STATUS_ACCESS_VIOLATION, STATUS_DLL_NOT_FOUND, STATUS_FATAL_APP_EXIT, STATUS_HEAP_CORRUPTION,
    STATUS_INTEGER_DIVIDE_BY_ZERO, STATUS_STACK_BUFFER_OVERRUN, STATUS_STACK_OVERFLOW,
};
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED};

use super::crash::Crash;
use super::win32::{self, Job};
use super::{Activity, Exit};

/// The environment variable that tells the launcher the judge's process id.
const JUDGE_ID: &str = "BESTPATH_JUDGE_ID";
/// The exit code with which `abort` ends a program that uses msvcrt.dll, as those of MinGW often do.
const ABORTED: i32 = 3;

/// Runs a launcher, and returns its standard output.
pub fn run_launcher(launcher: &mut Command) -> io::Result<Vec<u8>> {
    // A new process group ignores Ctrl-C, so the launcher outlives the judge and cleans up.
    launcher.creation_flags(CREATE_NEW_PROCESS_GROUP).env(JUDGE_ID, std::process::id().to_string());
    Ok(launcher.stderr(Stdio::inherit()).output()?.stdout)
}

pub fn describe_failure(status: ExitStatus, language: Language) -> String {
    let code = status.code().unwrap_or_default();
    let cause = match code {
        STATUS_ACCESS_VIOLATION | STATUS_STACK_OVERFLOW | STATUS_HEAP_CORRUPTION => {
            Crash::BadAddress.usual_cause(language)
        }
        STATUS_INTEGER_DIVIDE_BY_ZERO => Crash::Arithmetic.usual_cause(language),
        // Despite its name, the first status is what `abort` raises in Microsoft's newer C library and in Rust.
        STATUS_STACK_BUFFER_OVERRUN | STATUS_FATAL_APP_EXIT | ABORTED => Crash::Abort.usual_cause(language),
        STATUS_DLL_NOT_FOUND => say!(
            language,
            ", because a DLL that it needs is not on the PATH",
            ". 필요한 DLL이 PATH에 없습니다"
        ),
        _ => String::new(),
    };
    // Windows' own codes are known by their hexadecimal form.
    let code = if (-0xffff..=0xffff).contains(&code) { code.to_string() } else { format!("{code:#X}") };
    say!(language, "it exited with code {code}{cause}", "종료 코드가 {code}입니다{cause}")
}

/// The program under test.
pub struct Process {
    program: Child,
    job: Job,
    /// The members of the job that were running at the last look, by their ids.
    members: BTreeMap<u32, OwnedHandle>,
    /// The peak memory so far of the largest member.
    peak_bytes: Option<u64>,
    judge: OwnedHandle,
}

impl Process {
    /// `configure` gives the command its output streams.
    pub fn start(
        words: &[OsString],
        _is_hosted: bool,
        megabytes: Option<f64>,
        configure: impl FnOnce(&mut Command) -> io::Result<()>,
    ) -> io::Result<Self> {
        let judge_id = std::env::var(JUDGE_ID).ok().and_then(|id| id.parse().ok());
        let judge = win32::open_process(judge_id.ok_or_else(|| io::Error::other("no judge started this"))?)?;
        // Windows sets aside even memory that is never touched, which `peak_bytes` does not see. A program that asked
        // for it without end would leave none for the others.
        let most_bytes = megabytes.map(|megabytes| ((4.0 * megabytes).max(4096.0) * 1048576.0) as usize);
        let (job, mut command) = (Job::new(most_bytes)?, Command::new(&words[0]));
        configure(command.args(&words[1..]).env_remove(JUDGE_ID))?;
        win32::hide_error_dialogs();
        // The program runs only once it is in the job, so it cannot start a child outside.
        let mut program = command.creation_flags(CREATE_SUSPENDED).spawn()?;
        let handle = job.add(&program).and_then(|()| win32::open_process(program.id()));
        match handle.and_then(|handle| win32::resume(&program).map(|()| handle)) {
            Ok(handle) => {
                Ok(Self { members: [(program.id(), handle)].into(), program, job, peak_bytes: None, judge })
            }
            Err(error) => program.kill().and(Err(error)),
        }
    }

    pub fn has_ended(&mut self) -> bool {
        self.sample_memory();
        !win32::is_running_after(&self.program, Duration::ZERO)
    }

    /// Sleeps, and says whether the judge is still running.
    pub fn judge_is_alive_after(&self, pause: Duration) -> bool {
        // A timed wait for the judge would be rounded up to 16 ms, which `sleep` is not.
        std::thread::sleep(pause);
        win32::is_running_after(&self.judge, Duration::ZERO)
    }

    /// A job does not say whether its threads are ready to run, so a starved program counts as one that waits.
    pub fn activity(&mut self) -> Option<Activity> {
        self.processor_time().map(|processor_time| Activity { processor_time, is_runnable: false })
    }

    /// The peak memory so far of the largest among the program and its descendants.
    pub fn peak_bytes(&self) -> Option<u64> {
        self.peak_bytes
    }

    /// Ends the program and all that it started.
    pub fn finish(mut self) -> io::Result<Exit> {
        self.sample_memory();
        self.job.terminate()?;
        let status = self.program.wait()?;
        // A process keeps its files open until it has ended, and Windows cannot remove an open file.
        let deadline = Instant::now() + Duration::from_secs(2);
        for member in self.members.values() {
            win32::is_running_after(member, deadline.saturating_duration_since(Instant::now()));
        }
        self.sample_memory();
        Ok(Exit { status, peak_bytes: self.peak_bytes, processor_time: self.processor_time() })
    }

    /// Windows counts processor time in ticks of 16 ms, so zero means only that no tick was charged. Wine charges none.
    fn processor_time(&self) -> Option<Duration> {
        self.job.processor_time().ok().filter(|time| !time.is_zero())
    }

    fn sample_memory(&mut self) {
        let running = self.job.process_ids();
        for &id in &running {
            if !self.members.contains_key(&id) {
                self.members.extend(win32::open_process(id).map(|handle| (id, handle)));
            }
        }
        // A member that has just ended is measured once more before its handle is closed.
        self.peak_bytes = self.peak_bytes.max(self.members.values().filter_map(peak_bytes).max());
        self.members.retain(|id, _| running.contains(id));
    }
}

/// The most memory that a process can have touched, apart from the system's DLLs.
///
/// Windows gives two bounds. The working set includes the DLLs, which alone would nearly fill the 4 MB of `descent`.
/// The commit charge, which it calls page file usage, includes large arrays that were never touched.
fn peak_bytes(process: &OwnedHandle) -> Option<u64> {
    let counters = win32::memory_counters(process).ok()?;
    Some(counters.PeakWorkingSetSize.min(counters.PeakPagefileUsage) as u64).filter(|&bytes| bytes > 0)
}
