//! Links the program so that `answer` starts fast and stays within 4 MB on Linux.

use std::env;
use std::path::PathBuf;
use std::process::Command;

/// As main.rs links it.
const UNWINDER: &str = "static:-bundle=gcc_eh";
/// Relocations in a bitmap, which start-up reads in place of a table that grows with the program.
const PACKED: &str = "-Wl,-z,pack-relative-relocs";

fn main() {
    println!("cargo::rerun-if-changed=answer.ld");
    println!("cargo::rustc-check-cfg=cfg(static_unwinder)");
    if variable("CARGO_CFG_TARGET_OS") != "linux" || variable("HOST") != variable("TARGET") {
        return;
    }
    let script = format!("-T{}/answer.ld", variable("CARGO_MANIFEST_DIR"));
    for argument in [&script, PACKED].into_iter().filter(|argument| works(&format!("-Clink-arg={argument}")))
    {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
    if variable("CARGO_CFG_TARGET_ENV") == "gnu" && works(&format!("-l{UNWINDER}")) {
        println!("cargo::rustc-cfg=static_unwinder");
    }
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

/// Whether a small program links with `flag`, and unwinds. Not every linker knows the script's INSERT.
fn works(flag: &str) -> bool {
    const PROBE: &str = "fn main() { assert!(std::panic::catch_unwind(|| panic!()).is_err()) }";
    let program = PathBuf::from(variable("OUT_DIR")).join("probe");
    let source = program.with_extension("rs");
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.arg(&source).arg("-o").arg(&program).arg(flag);
    rustc.args(variable("CARGO_ENCODED_RUSTFLAGS").split('\x1f').filter(|flag| !flag.is_empty()));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    let succeeds = |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
    std::fs::write(&source, PROBE).is_ok() && succeeds(&mut rustc) && succeeds(&mut Command::new(&program))
}
