//! Puts the functions that `bestpath answer` calls next to each other in the executable.
//!
//! Linux maps an executable in pieces of 64 kB to 2 MB around each page that is touched, and counts every piece as
//! the process's memory. With its functions scattered, `answer descent` peaks at 5 to 6 MB, and its limit is 4.
//!
//! So the executable is linked twice. The first copy answers some sample inputs under `ptrace`, which shows the
//! functions that run. A linker script then gives those a segment of their own in the second copy. Each build finds
//! the names anew, so there is no list to keep up to date. The script also moves large constants, such as the font,
//! out of the segment that holds the constants of `answer`.

#![allow(unsafe_code)]

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use nix::sys::ptrace;
use nix::sys::signal::Signal;
use nix::sys::wait::{WaitStatus, waitpid};
use nix::unistd::Pid;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// An illegal instruction. Unlike a debugger's trap, it leaves the program counter where it is.
const BREAKPOINT: &[u8] = if cfg!(target_arch = "x86_64") { &[0x06] } else { &[0; 4] };

/// `answer` reads no constant of this size or more.
const LARGE_CONSTANT_BYTES: u64 = 8 << 10;

/// Runs the linker. If the functions cannot be ordered, the executable still works, but takes more memory.
pub fn link(linker: &OsStr, arguments: &[OsString]) -> io::Result<ExitCode> {
    // The folder is inside Cargo's target folder, since /tmp may forbid running programs.
    let folder = std::env::current_exe()?.with_file_name(format!("link-{}", std::process::id()));
    fs::create_dir_all(&folder)?;
    let ordered = link_in_order(linker, arguments, &folder);
    fs::remove_dir_all(&folder)?;
    if let Err(error) = ordered {
        eprintln!("warning: `bestpath answer descent` may take more than 4 MB: {error}");
        if !Command::new(linker).args(arguments).status()?.success() {
            return Ok(ExitCode::FAILURE);
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn link_in_order(linker: &OsStr, arguments: &[OsString], folder: &Path) -> Result<()> {
    let [program, input, script] = ["unordered", "sample", "order.ld"].map(|name| folder.join(name));
    let strips = |argument: &OsString| argument == "--strip-all" || argument == "-Wl,--strip-all";
    let keeping_symbols = arguments.iter().filter(|argument| !strips(argument));
    output_of(Command::new(linker).args(keeping_symbols).arg("-o").arg(&program))?;
    let functions = functions(&program)?;

    let mut uncalled: BTreeSet<u64> = functions.keys().copied().collect();
    for (problem, text) in samples() {
        fs::write(&input, &text)?;
        for level in ["", "avx2", "baseline"] {
            for (file, piped) in [(Some(&input), &[][..]), (None, &text)] {
                let mut command = Command::new(&program);
                command.args(["answer", problem]).args(file).env("BESTPATH_SIMD", level);
                trace(&mut command, piped, &mut uncalled)?;
            }
        }
    }

    let called =
        functions.iter().filter(|(address, _)| !uncalled.contains(address)).flat_map(|(_, names)| names);
    let sections: String = called.map(|name| format!("*(.text.{name} .text.unlikely.{name})\n")).collect();
    let constants: String = large_constants(arguments)?.iter().map(|name| format!("*({name})\n")).collect();
    // Unwinding fails in code that lies before .eh_frame_hdr. The plain .text sections are the C runtime's.
    let text = format!(
        "SECTIONS {{
           .eh_frame_hdr : {{ *(.eh_frame_hdr) }}
           .init : {{ KEEP(*(SORT_NONE(.init))) }}
           .fini : {{ KEEP(*(SORT_NONE(.fini))) }}
           .plt : {{ *(.plt) *(.iplt) }}
           .text.answer : {{ *(.text .text.startup) {sections} }}
           .rodata.large : {{ {constants} }}
         }} INSERT AFTER .rodata;"
    );
    fs::write(&script, text)?;
    output_of(Command::new(linker).args(arguments).arg("-T").arg(&script)).map(drop)
}

/// Problems with their inputs: a tiny one, and some that fill the reader's buffer many times.
fn samples() -> [(&'static str, Vec<u8>); 6] {
    let from_windows = format!("\u{feff}100000\r\n{}", "0 5 9 \r\n".repeat(100_000));
    [
        ("descent", "1\n1 2 3".into()),
        ("descent", format!("100000\n{}", "0 5 9\n".repeat(100_000)).into()),
        ("descent", from_windows.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("descent", from_windows.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("2096", from_windows.into()),
        ("robot", format!("100 1000\n{}", ("-100 7 42 100 ".repeat(250) + "\n").repeat(100)).into()),
    ]
}

/// The names of the function at each address. Functions with equal code share an address.
fn functions(program: &Path) -> Result<BTreeMap<u64, Vec<String>>> {
    let mut functions = BTreeMap::<_, Vec<_>>::new();
    for line in output_of(Command::new("nm").arg(program))?.lines() {
        if let [address, "t" | "T", name] = line.split(' ').collect::<Vec<_>>()[..] {
            functions.entry(u64::from_str_radix(address, 16)?).or_default().push(name.into());
        }
    }
    Ok(functions)
}

/// The sections of the linker's object files that each hold one large constant.
fn large_constants(arguments: &[OsString]) -> Result<Vec<String>> {
    let objects = arguments.iter().filter(|argument| argument.as_encoded_bytes().ends_with(b".o"));
    let mut sections = Vec::new();
    for line in output_of(Command::new("size").arg("-A").args(objects))?.lines() {
        // The .str and .cst sections hold many small constants, which the linker merges.
        if let [name, size, _] = line.split_whitespace().collect::<Vec<_>>()[..]
            && name.starts_with(".rodata.")
            && !name.starts_with(".rodata.str")
            && !name.starts_with(".rodata.cst")
            && size.parse::<u64>()? >= LARGE_CONSTANT_BYTES
        {
            sections.push(name.into());
        }
    }
    Ok(sections)
}

/// Runs a command with a breakpoint at each address in `uncalled`, and removes the addresses that it reaches.
fn trace(command: &mut Command, input: &[u8], uncalled: &mut BTreeSet<u64>) -> Result<()> {
    // SAFETY: the hook makes one system call, which is allowed between fork and exec.
    unsafe { command.pre_exec(|| Ok(ptrace::traceme()?)) };
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    let (mut pipe, input) = (child.stdin.take().ok_or("there is no pipe")?, input.to_owned());
    std::thread::spawn(move || pipe.write_all(&input));

    // A traced program stops before its first instruction. Its first mapping is that of its own file.
    let pid = Pid::from_raw(child.id().try_into()?);
    waitpid(pid, None)?;
    ptrace::setoptions(pid, ptrace::Options::PTRACE_O_EXITKILL | ptrace::Options::PTRACE_O_TRACESYSGOOD)?;
    let maps = fs::read_to_string(format!("/proc/{pid}/maps"))?;
    let base = u64::from_str_radix(maps.split('-').next().unwrap_or_default(), 16)?;
    let memory = File::options().read(true).write(true).open(format!("/proc/{pid}/mem"))?;
    let mut replaced = BTreeMap::new();
    for address in uncalled.iter().map(|offset| base + offset) {
        memory.read_exact_at(replaced.entry(address).or_insert([0; BREAKPOINT.len()]), address)?;
        memory.write_all_at(BREAKPOINT, address)?;
    }

    loop {
        ptrace::syscall(pid, None)?;
        match waitpid(pid, None)? {
            WaitStatus::Exited(_, 0) => return Ok(()),
            WaitStatus::Stopped(_, Signal::SIGILL) => {}
            WaitStatus::PtraceSyscall(_) => {
                renew_breakpoints(&memory, &replaced)?;
                continue;
            }
            other => return Err(format!("a sample run failed: {other:?}").into()),
        }
        // SAFETY: the information on a SIGILL holds the instruction's address.
        let address = unsafe { ptrace::getsiginfo(pid)?.si_addr() } as u64;
        memory.write_all_at(&replaced.remove(&address).ok_or("a sample run crashed")?, address)?;
        uncalled.remove(&(address - base));
    }
}

/// Sets the breakpoints again if they are gone, as they are once `answer` has dropped its pages of code.
fn renew_breakpoints(memory: &File, replaced: &BTreeMap<u64, [u8; BREAKPOINT.len()]>) -> Result<()> {
    // The pages go all at once, except for the first and the last, so one breakpoint in the middle tells.
    let middle = replaced.keys().nth(replaced.len() / 2).ok_or("the program has no symbols")?;
    let mut found = [0; BREAKPOINT.len()];
    memory.read_exact_at(&mut found, *middle)?;
    if found != BREAKPOINT {
        replaced.keys().try_for_each(|&address| memory.write_all_at(BREAKPOINT, address))?;
    }
    Ok(())
}

fn output_of(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
