//! Starts, measures and ends the program under test. All of this runs in the launcher.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use bestpath_contest::language::Language;
use bestpath_contest::say;
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use rustix::event::PollFlags;
use rustix::process::{
    Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions, WaitOptions, getpid, getrlimit, kill_process,
    kill_process_group, setrlimit, waitid, waitpid,
};

use super::crash::Crash;
use super::{Activity, Exit, STACK_BYTES, procfs, signals};

/// Waits for a child to end without reaping it. Its id then cannot pass to another process.
const WITHOUT_REAPING: WaitIdOptions = WaitIdOptions::EXITED.union(WaitIdOptions::NOWAIT);

pub fn describe_failure(status: ExitStatus, language: Language) -> String {
    let cap = getrlimit(Resource::As).current.map(|bytes| bytes >> 20);
    let cap = cap.map(|cap| {
        say!(
            language,
            " (this shell's ulimit -v of {cap} MB may be the cause)",
            " (이 셸의 ulimit -v가 {cap} MB인 탓일 수 있습니다)"
        )
    });
    let (cap, code) = (cap.unwrap_or_default(), status.code().unwrap_or_default());
    let hint = match status.signal().map(Signal::from_named_raw) {
        None => return say!(language, "it exited with code {code}{cap}", "종료 코드가 {code}입니다{cap}"),
        Some(Some(Signal::SEGV | Signal::BUS)) => Crash::BadAddress.usual_cause(language),
        Some(Some(Signal::FPE)) => Crash::Arithmetic.usual_cause(language),
        Some(Some(Signal::ABORT)) => Crash::Abort.usual_cause(language),
        Some(_) => String::new(),
    };
    say!(language, "it was ended by {status}{hint}{cap}", "강제로 종료되었습니다({status}){hint}{cap}")
}

/// The program under test. The launcher must start no other child.
pub struct Process {
    pid: Pid,
    /// The leader of its process group: the program itself, or the shell that started it.
    leader: Pid,
    /// The program and all that it had started at the last sample.
    tree: Vec<Pid>,
}

impl Process {
    /// `configure` gives the command its output streams. The launcher `is_hosted` if it runs inside Python.
    pub fn start(
        words: &[OsString],
        is_hosted: bool,
        _megabytes: Option<f64>,
        configure: impl FnOnce(&mut Command) -> io::Result<()>,
    ) -> io::Result<Self> {
        // A name that is not an executable is started directly, in order to get the system's own error.
        if is_hosted && cfg!(target_os = "linux") && is_executable(Path::new(&words[0])) {
            return Self::start_through_shell(words, configure);
        }
        let mut command = Command::new(&words[0]);
        configure(command.args(&words[1..]))?;
        let pid = spawn(&mut command)?;
        Ok(Self { pid, leader: pid, tree: vec![pid] })
    }

    /// A child's peak memory includes what it copied from its parent, and Python is large. So a small shell forks
    /// the program and exits, and the launcher adopts the orphan.
    fn start_through_shell(
        words: &[OsString],
        configure: impl FnOnce(&mut Command) -> io::Result<()>,
    ) -> io::Result<Self> {
        // The fork waits for the pipe to close, so that the program cannot end while the shell could still reap it.
        let script = format!(r#"exec 9<&0; (read -r _ <&9; exec "$@" </proc/{}/fd/0 9<&-) &"#, getpid());
        let ((reader, _writer), mut shell) = (io::pipe()?, Command::new("/bin/sh"));
        configure(shell.args(["-c", &script, "sh"]).args(words).stdin(reader))?;
        let leader = spawn(&mut shell)?;
        // The shell is never reaped, since that would add its peak memory to the program's figures.
        waitid(WaitId::Pid(leader), WITHOUT_REAPING)?;
        let pid = procfs::children().find(|&child| child != leader);
        let pid = pid.ok_or_else(|| io::Error::other("the shell did not start it"))?;
        Ok(Self { pid, leader, tree: vec![pid] })
    }

    pub fn has_ended(&mut self) -> bool {
        !matches!(waitid(WaitId::Pid(self.pid), WITHOUT_REAPING | WaitIdOptions::NOHANG), Ok(None))
    }

    /// Sleeps, and says whether the judge still reads the launcher's standard output.
    pub fn judge_is_alive_after(&self, pause: Duration) -> bool {
        !signals::is_ready(&io::stdout(), PollFlags::HUP, pause)
    }

    pub fn activity(&mut self) -> Option<Activity> {
        self.tree = procfs::descendants();
        (!self.tree.is_empty()).then(|| procfs::activity(&self.tree))
    }

    /// The peak memory so far of the largest among the program and its descendants.
    pub fn peak_bytes(&self) -> Option<u64> {
        self.tree.iter().filter_map(|&pid| procfs::peak_bytes(pid)).max()
    }

    /// Ends the program and all that it started.
    pub fn finish(self) -> io::Result<Exit> {
        // Killing fails for a process that has ended, and for one that runs as another user.
        let _ = kill_process_group(self.leader, Signal::KILL);
        let _ = kill_process(self.pid, Signal::KILL);
        let (_, status) = waitpid(Some(self.pid), WaitOptions::empty())?.ok_or(ErrorKind::WouldBlock)?;

        // An orphan that ends hands its own children to the launcher, so this repeats until none is left.
        let deadline = Instant::now() + Duration::from_secs(2);
        let has_children = || waitid(WaitId::All, WITHOUT_REAPING | WaitIdOptions::NOHANG).is_ok();
        while Instant::now() < deadline && has_children() {
            let orphans: Vec<_> = procfs::children().filter(|&child| child != self.leader).collect();
            if orphans.is_empty() {
                break;
            }
            for orphan in orphans {
                let _ = kill_process(orphan, Signal::KILL);
                let _ = waitpid(Some(orphan), WaitOptions::NOHANG);
            }
            std::thread::sleep(Duration::from_millis(1));
        }

        let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
        let microseconds = (usage.user_time() + usage.system_time()).num_microseconds();
        Ok(Exit {
            status: ExitStatus::from_raw(status.as_raw()),
            peak_bytes: Some(usage.max_rss() as u64 * if cfg!(target_vendor = "apple") { 1 } else { 1024 }),
            processor_time: Some(Duration::from_micros(microseconds as u64)),
        })
    }
}

/// Starts a command in a new process group, with a contest's stack and no core file.
#[allow(unsafe_code)]
fn spawn(command: &mut Command) -> io::Result<Pid> {
    signals::catch_in_launcher()?;
    // Orphans then become the launcher's children, even those that have left the program's group.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(getpid()));
    let set_limits = || {
        let Rlimit { current, maximum } = getrlimit(Resource::Stack);
        let current = current.map(|bytes| bytes.max(STACK_BYTES).min(maximum.unwrap_or(u64::MAX)));
        // The program can run without either limit.
        let _ = setrlimit(Resource::Stack, Rlimit { current, maximum });
        let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
        Ok(())
    };
    // A hook also forces a real fork. After a vfork, the child's peak memory would start at the launcher's.
    // SAFETY: the hook makes only system calls, which are allowed between fork and exec.
    unsafe { command.pre_exec(set_limits) };
    Ok(Pid::from_child(&command.process_group(0).spawn()?))
}

fn is_executable(name: &Path) -> bool {
    let runs = |file: &Path| file.metadata().is_ok_and(|about| about.is_file() && about.mode() & 0o111 != 0);
    let folders = std::env::var_os("PATH").unwrap_or_default();
    if name.components().count() > 1 {
        runs(name)
    } else {
        std::env::split_paths(&folders).any(|folder| runs(&folder.join(name)))
    }
}
