//! What the judge does only on Windows.

use std::cell::RefCell;
use std::fs;
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use windows_sys::Win32::System::Console::{CTRL_C_EVENT, GenerateConsoleCtrlEvent, SetConsoleCtrlHandler};
use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;

use crate::{catches, empty_file, is_held, judge, report, wait_for};

pub fn a_crash_is_explained() {
    let verdict = "crash: it exited with code 0xC0000005, most often from an index out of range";
    assert_eq!(catches(&["robot"], "writes-to-null", verdict), 1);
}

pub fn a_killed_judge_leaves_nothing() {
    let (file, temporary) = (empty_file(), tempfile::tempdir().unwrap());
    let mut judge =
        start_hanging(judge(&["robot"], "hangs-with-children").env("TMP", temporary.path()), &file);
    assert!(is_held(&file) && !is_empty(temporary.path()));
    judge.kill().and_then(|()| judge.wait()).unwrap();
    wait_for(&|| !is_held(&file) && is_empty(temporary.path()));
}

pub fn ctrl_c_leaves_nothing() {
    let (file, temporary) = (empty_file(), tempfile::tempdir().unwrap());
    // Ctrl-C reaches every process in a console, so it is pressed in a hidden one, away from the tests.
    let mut user = Command::new(std::env::current_exe().unwrap());
    user.arg("press-ctrl-c").arg(&file).env("TMP", temporary.path()).creation_flags(CREATE_NO_WINDOW);
    report(&mut user, 0);
    wait_for(&|| !is_held(&file) && is_empty(temporary.path()));
}

/// Starts a judge in this process's console, presses Ctrl-C there, and waits for the judge to end.
#[allow(unsafe_code)]
pub fn press_ctrl_c_on_a_judge(file: &Path) {
    // SAFETY: no handler is given, so the call only sets whether this process and its later children ignore Ctrl-C.
    let ignore_ctrl_c = |ignores: bool| assert_ne!(unsafe { SetConsoleCtrlHandler(None, ignores.into()) }, 0);
    ignore_ctrl_c(false);
    let judge = RefCell::new(start_hanging(&mut judge(&["robot"], "hangs-with-children"), file));
    ignore_ctrl_c(true);
    // SAFETY: the call takes no pointer.
    assert_ne!(unsafe { GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0) }, 0);
    wait_for(&|| judge.borrow_mut().try_wait().unwrap().is_some());
}

/// Starts a judge, and waits until its program and the program's two children have each marked the file.
fn start_hanging(judge: &mut Command, file: &Path) -> Child {
    let judge = judge.arg(file).stdout(Stdio::null()).spawn().unwrap();
    wait_for(&|| fs::metadata(file).unwrap().len() == 3);
    judge
}

fn is_empty(folder: &Path) -> bool {
    fs::read_dir(folder).unwrap().next().is_none()
}

pub fn wildcards_are_expanded() {
    // A match that is no source is refused by its own name, so this needs no compiler.
    let folder = tempfile::Builder::new().prefix("[1반] ").tempdir().unwrap();
    fs::write(folder.path().join("철수.TXT"), "").unwrap();
    for (pattern, message) in [("*.txt", "철수.TXT is not a .c"), ("*.c", "cannot read")] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bestpath"));
        let text = report(command.args(["judge", "robot"]).arg(folder.path().join(pattern)), 2);
        assert!(text.contains(message), "{text}");
    }
}
