//! `bestpath judge` on right, wrong and unruly programs.
//!
//! With `contestant` as its first argument, this executable is one of those programs.

mod contestant;
#[cfg(windows)]
mod windows;

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};

use libtest_mimic::{Arguments, Trial};
use tempfile::{NamedTempFile, TempPath};

/// Problem, mistake, how the report begins, and the fewest cells on which the mistake shows.
const MISTAKES: &[(&str, &str, &str, usize)] = &[
    ("coaster", "greedy", "wrong answer: the path's total", 6),
    ("coaster", "wrong-colour", "wrong answer", 4),
    ("coaster", "either-colour", "wrong answer", 4),
    ("coaster", "small-infinity", "wrong answer", 4),
    ("coaster", "starts-from-998", "wrong answer", 4),
    ("coaster", "ignores-the-last-row", "wrong answer: the path's total", 4),
    ("coaster", "forgets-odd-columns", "wrong answer", 6),
    ("coaster", "lower-case", "wrong answer: step 1 is", 4),
    ("robot", "greedy", "wrong answer: expected ", 6),
    ("robot", "revisits", "wrong answer", 6),
    ("robot", "never-left", "wrong answer", 6),
    ("robot", "zero-for-infinity", "wrong answer", 2),
    ("robot", "needs-two-columns", "crash: it exited with code 101", 1),
    ("robot", "never-reads", "wrong answer", 1),
    ("robot", "floods", "wrong answer: it printed more than 8 MB", 1),
    ("descent", "any-column", "wrong answer", 6),
    ("descent", "overwrites-the-row", "wrong answer: maximum", 3),
    ("descent", "swaps-the-answers", "wrong answer", 3),
];

/// Problem, mistake and how the report begins, for mistakes that only a large input shows.
const LARGE_MISTAKES: &[(&str, &str, &str)] = &[
    ("robot", "small-infinity", "wrong answer: expected "),
    ("descent", "small-infinity", "wrong answer: minimum"),
    ("descent", "16-bit-sum", "wrong answer: maximum"),
];

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args().collect();
    if let [_, first, problem, mistake, rest @ ..] = &words[..]
        && first == "contestant"
    {
        contestant::run(problem, mistake, rest);
        return ExitCode::SUCCESS;
    }
    #[cfg(windows)]
    if let [_, first, file] = &words[..]
        && first == "press-ctrl-c"
    {
        windows::press_ctrl_c_on_a_judge(file.as_ref());
        return ExitCode::SUCCESS;
    }
    let mut tests = Vec::new();
    let mut add = |name: String, test: Box<dyn FnOnce() + Send>| {
        tests.push(Trial::test(name, || {
            test();
            Ok(())
        }));
    };
    for problem in ["coaster", "robot", "descent"] {
        add(format!("accepts::{problem}"), Box::new(move || accepts(problem)));
    }
    for &(problem, mistake, verdict, cells) in MISTAKES {
        let test = move || assert_eq!(catches(&[problem], mistake, verdict), cells);
        add(format!("catches::{problem}::{mistake}"), Box::new(test));
    }
    for &(problem, mistake, verdict) in LARGE_MISTAKES {
        let test = move || assert!(catches(&[problem], mistake, verdict) > 1000);
        add(format!("catches::{problem}::{mistake}"), Box::new(test));
    }
    macro_rules! add_functions {
        ($($test:path),*) => { $(add(stringify!($test).into(), Box::new($test));)* };
    }
    add_functions!(a_hang_is_shrunk, the_report_shows_both_paths_and_replays, bad_usage_is_explained);
    add_functions!(a_flood_on_standard_error_is_no_fault);
    add_functions!(memory_is_the_programs_own, output_may_end_its_lines_with_cr_lf);
    // On macOS, the judge sees only the program's process group and the children that it has waited for.
    if !cfg!(target_vendor = "apple") {
        add_functions!(a_childs_memory_counts, children_are_ended);
    }
    #[cfg(unix)]
    add_functions!(a_signal_leaves_nothing_running);
    #[cfg(windows)]
    add_functions!(
        windows::a_crash_is_explained,
        windows::a_killed_judge_leaves_nothing,
        windows::ctrl_c_leaves_nothing,
        windows::wildcards_are_expanded
    );
    libtest_mimic::run(&Arguments::from_args(), tests).exit_code()
}

/// `options` begins with the problem.
fn judge(options: &[&str], mistake: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bestpath"));
    command.env("RUST_BACKTRACE", "0").arg("judge").args(options);
    if !options.contains(&"--time-limit") {
        // A busy machine must not change a verdict.
        command.args(["--time-limit", "60"]);
    }
    command.arg("--").arg(std::env::current_exe().unwrap()).args(["contestant", options[0], mistake]);
    command
}

/// Standard output, then standard error.
fn report(command: &mut Command, code: i32) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{text}");
    text
}

fn accepts(problem: &str) {
    let text = report(&mut judge(&[problem], "none"), 0);
    assert!(text.starts_with("accepted: all ") && text.contains("seed 0\ntime "), "{text}");
}

/// Returns how many cells the saved input has.
fn catches(options: &[&str], mistake: &str, verdict: &str) -> usize {
    let saved = empty_file();
    let text = report(&mut judge(&[options, &["--save", saved.to_str().unwrap()]].concat(), mistake), 1);
    assert!(text.starts_with(verdict), "{text}");
    let input = fs::read_to_string(&saved).unwrap();
    assert!(text.contains(&input) || text.contains("--save FILE writes all of it"), "{text}");
    let answer =
        report(Command::new(env!("CARGO_BIN_EXE_bestpath")).args(["answer", options[0]]).arg(&saved), 0);
    assert!(text.contains(&format!("right answer:\n{answer}")), "{text}");
    input.lines().skip(1).flat_map(str::split_whitespace).count()
}

fn a_hang_is_shrunk() {
    let verdict = "time limit: it was still running after 1 s";
    assert_eq!(catches(&["robot", "--time-limit", "1"], "hangs-on-two-rows", verdict), 4);
}

fn the_report_shows_both_paths_and_replays() {
    let run = || {
        let text = report(&mut judge(&["coaster", "--seed", "7"], "ignores-the-last-row"), 1);
        text.lines().filter(|line| !line.starts_with("time ")).collect::<Vec<_>>().join("\n")
    };
    let text = run();
    for part in [
        "2 2\n1 2\n1 1\n",
        "your output:\nDR",
        "right answer:\nRD",
        "best path: 4      your path: 3",
        "--seed 7 ",
    ] {
        assert!(text.contains(part), "{part:?} is not in {text}");
    }
    assert_eq!(text, run());
}

fn bad_usage_is_explained() {
    for (words, message) in [
        (&["--", "./no-such-program"][..], "cannot run ./no-such-program"),
        (&["--", "no-such-program"], "add its folder to the PATH"),
        (&["--", "python3 solution.py"], "leave out the quotes"),
        (&["--", "Cargo.toml"], "./Cargo.toml"),
        (&["--save", "no-such-folder/input", "--", "x"], "cannot write"),
        (&["--time-limit", "nan", "--", "x"], "above 0"),
        (&["--memory-limit", "0", "--", "x"], "above 0"),
        (&[], "<SOURCE>"),
        (&["a.out"], "put -- before it"),
        (&["missing.c"], "cannot read missing.c"),
    ] {
        let text =
            report(Command::new(env!("CARGO_BIN_EXE_bestpath")).args(["judge", "robot"]).args(words), 2);
        assert!(text.starts_with("error") && text.contains(message), "{text}");
    }
}

fn a_flood_on_standard_error_is_no_fault() {
    // It prints a total where moves are due, so the first case fails, and for that reason.
    let mut command = Command::new(env!("CARGO_BIN_EXE_bestpath"));
    command.args(["judge", "coaster", "--time-limit", "60", "--"]).arg(std::env::current_exe().unwrap());
    let text = report(command.args(["contestant", "robot", "chatters"]), 1);
    assert!(text.starts_with("wrong answer: step 1 is") && text.len() < 5000, "{text}");
}

fn output_may_end_its_lines_with_cr_lf() {
    assert!(report(&mut judge(&["coaster"], "cr-lf"), 0).starts_with("accepted"));
}

fn memory_is_the_programs_own() {
    // The judge itself needs several times this limit for the largest cases.
    let options = ["descent", "--memory-limit", "6"];
    assert!(report(&mut judge(&options, "none"), 0).contains("peak memory"));
    catches(&options, "keeps-every-row", "memory limit: it used more than 6 MB");
    assert!(report(&mut judge(&["descent"], "keeps-every-row"), 0).contains("note: the contest allows 4 MB"));
}

fn a_childs_memory_counts() {
    // The child is never waited for, so the system adds nothing of it to its parent's figure.
    let text = report(&mut judge(&["robot", "--memory-limit", "30"], "has-a-child-that-hoards"), 1);
    assert!(text.starts_with("memory limit"), "{text}");
}

fn wait_for(condition: &dyn Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(30));
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Whether a process that hangs still holds the file.
fn is_held(file: &Path) -> bool {
    #[cfg(unix)]
    return File::open(file).unwrap().try_lock().is_err();
    #[cfg(windows)]
    return std::os::windows::fs::OpenOptionsExt::share_mode(File::options().read(true), 0)
        .open(file)
        .is_err();
}

/// An empty file that is not kept open, since Windows can neither replace nor reserve an open one.
fn empty_file() -> TempPath {
    NamedTempFile::new().unwrap().into_temp_path()
}

fn children_are_ended() {
    let file = empty_file();
    report(judge(&["descent"], "leaves-children").arg(&file), 0);
    assert!(fs::metadata(&file).unwrap().len() > 0 && !is_held(&file));
}

#[cfg(unix)]
fn a_signal_leaves_nothing_running() {
    use std::os::unix::process::{CommandExt, ExitStatusExt};

    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGKILL] {
        let file = empty_file();
        let mut command = judge(&["robot"], "hangs-with-children");
        command.arg(&file).process_group(0).stdout(std::process::Stdio::null());
        #[allow(unsafe_code)]
        // SAFETY: the hook makes one system call. It undoes a shell's `&`, which ignores Ctrl-C.
        unsafe {
            command.pre_exec(|| {
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                Ok(())
            })
        };
        let mut child = command.spawn().unwrap();
        wait_for(&|| fs::metadata(&file).unwrap().len() == 3);
        assert!(is_held(&file));
        #[allow(unsafe_code)]
        // SAFETY: it takes no pointer. Like a terminal, it signals the judge's whole group.
        unsafe {
            libc::kill(-(child.id() as i32), signal)
        };
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        if signal == libc::SIGKILL {
            // The judge had no chance to wait for the clean-up.
            wait_for(&|| !is_held(&file));
        }
        assert!(!is_held(&file));
    }
}
