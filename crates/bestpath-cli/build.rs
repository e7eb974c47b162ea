//! Links the program with `answer.ld` on Linux, if the linker takes it.

use std::env;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=answer.ld");
    let variable = |name| env::var(name).unwrap_or_default();
    let script = format!("-T{}/answer.ld", variable("CARGO_MANIFEST_DIR"));
    if variable("CARGO_CFG_TARGET_OS") != "linux" || variable("HOST") != variable("TARGET") {
        return;
    }
    // Some linkers, such as mold, do not know the script's INSERT. So try it on a small program.
    let (source, program) =
        (Path::new(&variable("OUT_DIR")).join("probe.rs"), Path::new(&variable("OUT_DIR")).join("probe"));
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.arg(&source).arg("-o").arg(&program).arg(format!("-Clink-arg={script}"));
    rustc.args(variable("CARGO_ENCODED_RUSTFLAGS").split('\x1f').filter(|flag| !flag.is_empty()));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    let succeeds = |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
    if std::fs::write(&source, "fn main() {}").is_ok()
        && succeeds(&mut rustc)
        && succeeds(&mut Command::new(&program))
    {
        println!("cargo::rustc-link-arg-bins={script}");
    }
}
