//! What a console of Windows shows, when its code page is the Korean one and not UTF-8.

#![cfg(windows)]
#![allow(unsafe_code)]

use std::fs::{self, File};
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::process::Command;

use windows_sys::Win32::System::Console::{
    COORD, ENABLE_PROCESSED_OUTPUT, ENABLE_VIRTUAL_TERMINAL_PROCESSING, ENABLE_WRAP_AT_EOL_OUTPUT,
    GetConsoleMode, ReadConsoleOutputCharacterW, SetConsoleMode, SetConsoleOutputCP,
};
use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;

const IN_OWN_CONSOLE: &str = "BESTPATH_TEST_IN_OWN_CONSOLE";

/// Runs a command line on a console's screen, and returns all the text that is then on it.
fn text_after(screen: &File, words: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bestpath"));
    command.args(words).stdout(screen.try_clone().unwrap()).stderr(screen.try_clone().unwrap());
    command.env_remove("NO_COLOR").env_remove("TERM").status().unwrap();
    let (mut text, mut length) = ([0; 8000], 0);
    // SAFETY: the handle is open, and the buffer has the length that is given.
    let succeeded = unsafe {
        let (handle, corner) = (screen.as_raw_handle(), COORD { X: 0, Y: 0 });
        ReadConsoleOutputCharacterW(handle, text.as_mut_ptr(), text.len() as u32, corner, &mut length)
    };
    assert_ne!(succeeded, 0);
    String::from_utf16_lossy(&text[..length as usize]).trim_end().into()
}

fn understands_colours(screen: &File) -> bool {
    let mut mode = 0;
    // SAFETY: the handle is open.
    assert_ne!(unsafe { GetConsoleMode(screen.as_raw_handle(), &mut mode) }, 0);
    mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING != 0
}

#[test]
fn korean_and_arrows_are_shown() {
    // The test runs again in a hidden console, since its first run may have none, or the user's own.
    if std::env::var_os(IN_OWN_CONSOLE).is_none() {
        let mut again = Command::new(std::env::current_exe().unwrap());
        let output = again.env(IN_OWN_CONSOLE, "1").creation_flags(CREATE_NO_WINDOW).output().unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        return assert!(output.status.success() && report.contains("1 passed"), "{report}");
    }
    let screen = &File::options().read(true).write(true).open("CONOUT$").unwrap();
    // SAFETY: the handle is open, and neither call takes a pointer.
    unsafe {
        assert_ne!(SetConsoleOutputCP(949), 0);
        assert_ne!(
            SetConsoleMode(screen.as_raw_handle(), ENABLE_PROCESSED_OUTPUT | ENABLE_WRAP_AT_EOL_OUTPUT),
            0
        );
    }
    let folder = tempfile::tempdir().unwrap();
    let grid = folder.path().join("격자.txt");
    fs::write(&grid, "3 1 4\r\n1 5 9\r\n2 6 5\r\n").unwrap();
    let grid = grid.to_str().unwrap();

    let text = text_after(screen, &["solve", grid, "--min", "--show"]);
    assert!(text.contains('→') && text.contains('↓') && text.contains("17"), "{text}");
    // Unless the command turns this mode on, a console shows the codes of the colours as text.
    assert!(understands_colours(screen));
    assert!(text_after(screen, &["info", "없음.txt"]).contains("없음.txt"));
    assert!(text_after(screen, &["check", "robot", "--lang", "ko", grid, grid]).contains("줄"));
}
