//! A temporary folder that is removed even if the command is killed.

use std::path::Path;
use std::process::{ChildStdin, Stdio};

use anyhow::{Context, Result};
use tempfile::TempDir;

const PREFIX: &str = ".bestpath-";
/// The hidden flag that makes a process the cleaner of the folder that follows it.
#[cfg(windows)]
const CLEANER: &str = "--remove-temporary-folder";

pub struct TempFolder {
    folder: TempDir,
    _cleanup_pipe: Option<ChildStdin>,
}

impl TempFolder {
    pub fn new(parent: &Path) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent);
        let folder = folder.with_context(|| format!("cannot make a folder in {}", parent.display()))?;
        Ok(Self { _cleanup_pipe: remove_on_exit(folder.path()), folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// A signal skips destructors, so a detached shell removes the folder when the returned pipe closes.
#[cfg(unix)]
fn remove_on_exit(folder: &Path) -> Option<ChildStdin> {
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    const SCRIPT: &str = r#"exec 3<&0; (read -r _ <&3; rm -rf -- "$1") &"#;
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", SCRIPT, "sh"]).arg(folder).process_group(0);
    let mut shell = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()?;
    let pipe = shell.stdin.take();
    shell.wait().ok().and(pipe)
}

/// Ctrl-C skips destructors too, so a fresh `bestpath`, the *cleaner*, removes the folder when the pipe closes.
#[cfg(windows)]
fn remove_on_exit(folder: &Path) -> Option<ChildStdin> {
    use std::os::windows::process::CommandExt;

    // With a hidden console of its own, the cleaner survives Ctrl-C and the closing of the user's window.
    let mut cleaner = super::judge::fresh_copy().ok()?;
    cleaner.arg(CLEANER).arg(folder).creation_flags(windows_sys::Win32::System::Threading::CREATE_NO_WINDOW);
    cleaner.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()?.stdin.take()
}

/// Does the cleaner's work if the command line asks for it, and says whether it did.
#[cfg(windows)]
pub fn act_as_cleaner(words: &[std::ffi::OsString]) -> bool {
    let [_, flag, folder] = words else { return false };
    let folder = Path::new(folder);
    if flag != CLEANER || !folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with(PREFIX)) {
        return false;
    }
    // The command never writes to the pipe, so this returns when the pipe is closed.
    let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
    // Windows cannot remove a program that is running, and the launcher needs a moment to end it.
    for _ in 0..100 {
        if !folder.exists() || std::fs::remove_dir_all(folder).is_ok() {
            break;
        }
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    true
}
