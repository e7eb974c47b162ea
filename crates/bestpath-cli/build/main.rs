//! Links the executable so that `bestpath answer` starts fast and stays within 4 MB on Linux, and so that it has as
//! much stack on Windows as elsewhere.
//!
//! Cargo runs this as the build script, with no arguments. In a release build, GCC runs it again with the linker's
//! command line, and it then does the work of [`function_order`].

#[cfg(target_os = "linux")]
mod function_order;

use std::env;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

/// What Linux and macOS give the main thread. Windows would give it 1 or 2 MB.
const STACK_BYTES: u32 = 8 << 20;

fn main() -> std::io::Result<ExitCode> {
    #[cfg(target_os = "linux")]
    if let [_, linker, arguments @ ..] = &env::args_os().collect::<Vec<_>>()[..] {
        return function_order::link(linker, arguments);
    }
    println!("cargo::rerun-if-changed=build");
    println!("cargo::rustc-check-cfg=cfg(static_unwinder)");
    if variable("CARGO_CFG_TARGET_OS") == "windows" {
        let option = if variable("CARGO_CFG_TARGET_ENV") == "msvc" { "/STACK:" } else { "-Wl,--stack," };
        println!("cargo::rustc-link-arg-bins={option}{STACK_BYTES}");
    }
    if variable("CARGO_CFG_TARGET_OS") != "linux" || variable("HOST") != variable("TARGET") {
        return Ok(ExitCode::SUCCESS);
    }
    // Start-up then reads a bitmap of relocations, in place of a table that grows with the program.
    pass_to_linker(&["-Wl,-z,pack-relative-relocs"]);
    if variable("PROFILE") == "release" {
        pass_to_linker(&["-wrapper", &env::current_exe()?.to_string_lossy()]);
    }
    if variable("CARGO_CFG_TARGET_ENV") == "gnu" && is_supported(["-lstatic:-bundle=gcc_eh".into()]) {
        println!("cargo::rustc-cfg=static_unwinder");
    }
    Ok(ExitCode::SUCCESS)
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

/// Adds arguments to the executable's link command, if this toolchain supports them.
fn pass_to_linker(arguments: &[&str]) {
    if is_supported(arguments.iter().map(|argument| format!("-Clink-arg={argument}"))) {
        arguments.iter().for_each(|argument| println!("cargo::rustc-link-arg-bins={argument}"));
    }
}

/// Whether a small program builds with these flags of rustc, and can then catch a panic.
fn is_supported(flags: impl IntoIterator<Item = String>) -> bool {
    const PROBE: &str = "fn main() { assert!(std::panic::catch_unwind(|| panic!()).is_err()) }";
    let program = PathBuf::from(variable("OUT_DIR")).join("probe");
    let source = program.with_extension("rs");
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.arg(&source).arg("-o").arg(&program).args(flags);
    rustc.args(variable("CARGO_ENCODED_RUSTFLAGS").split('\x1f').filter(|flag| !flag.is_empty()));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    let succeeds = |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
    std::fs::write(&source, PROBE).is_ok() && succeeds(&mut rustc) && succeeds(&mut Command::new(&program))
}
