//! The names and flags of compilers and interpreters that differ between systems.

use std::process::{Command, Stdio};
use std::sync::LazyLock;

use super::system::STACK_BYTES;

pub const C_COMPILER: &str = if cfg!(windows) { "gcc" } else { "cc" };
pub const CPP_COMPILER: &str = if cfg!(windows) { "g++" } else { "c++" };

pub fn python() -> &'static str {
    // On Windows, `python` is often a stub that advertises the Microsoft Store, while `py` starts the real one.
    static ON_WINDOWS: LazyLock<&str> = LazyLock::new(|| {
        ["python", "py"].into_iter().find(|name| output_of(name, "--version").is_some()).unwrap_or("python")
    });
    if cfg!(windows) { &ON_WINDOWS } else { "python3" }
}

/// The flag that gives a C or C++ program a contest's stack. Only Windows fixes the size when it links a program.
pub fn gcc_stack_flag() -> Option<String> {
    cfg!(windows).then(|| format!("-Wl,--stack,{STACK_BYTES}"))
}

/// The same for Rust, which links with either Microsoft's linker or GCC.
pub fn rustc_stack_flag() -> Option<String> {
    let for_gcc = gcc_stack_flag()?;
    let is_msvc = output_of("rustc", "-vV")?.contains("windows-msvc");
    Some(format!("-Clink-arg={}", if is_msvc { format!("/STACK:{STACK_BYTES}") } else { for_gcc }))
}

/// What a program prints, if it can be started and succeeds.
fn output_of(program: &str, argument: &str) -> Option<String> {
    let output = Command::new(program).arg(argument).stdin(Stdio::null()).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}
