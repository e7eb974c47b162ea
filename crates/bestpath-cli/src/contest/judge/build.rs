//! From a source file to a program with its limits, as an online judge makes one.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use bestpath_contest::preset::Preset;
use bestpath_contest::spec::Spec;

use super::clock::Clock;
use super::launch::{Limits, Program};
use super::toolchain::{self, C_COMPILER, CPP_COMPILER};

const COMPILER_LIMITS: Limits = Limits {
    time: Duration::from_secs(60),
    clock: Clock::Wall,
    megabytes: Some(4096.0),
    output_bytes: 1 << 20,
};
/// What Java's runtime takes beside its heap and its stack.
const JAVA_MEGABYTES: f64 = 96.0;
/// What Node.js takes before it runs a program.
const NODE_MEGABYTES: f64 = 64.0;
/// The last two make the C++ library check its indexes, which the sanitizers miss within a vector's capacity.
const SANITIZER_FLAGS: &str = "-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS -D_LIBCPP_HARDENING_MODE=_LIBCPP_HARDENING_MODE_FAST";
/// Checks the syntax. It also prints the interpreter's path, since `python3` can be a version manager's script that is slow to start.
const CHECK_PYTHON: &str = "import sys, tokenize; sys.tracebacklimit = 0; compile(tokenize.open(sys.argv[1]).read(), sys.argv[1], 'exec'); print(sys.executable)";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SourceLanguage {
    C,
    Cpp,
    Rust,
    Python,
    Java,
    /// It has the name to save the code under, which tells Node.js the kind of module.
    JavaScript(&'static str),
}

impl SourceLanguage {
    fn empty_program(self) -> &'static str {
        match self {
            Self::C => "int main(void) {}",
            Self::Cpp => "#include <iostream>\nint main() { std::cout << 0; }",
            Self::Rust => "fn main() {}",
            Self::Python | Self::JavaScript(_) => "",
            Self::Java => "class Main { public static void main(String[] words) {} }",
        }
    }

    fn of(file: &Path) -> Option<Self> {
        let extension = file.extension()?;
        Some(match &*extension.to_string_lossy().to_lowercase() {
            "c" if extension == "c" => Self::C,
            "c" | "cpp" | "cc" | "cxx" => Self::Cpp,
            "rs" => Self::Rust,
            "py" => Self::Python,
            "java" => Self::Java,
            "js" | "cjs" => Self::JavaScript("main.js"),
            "mjs" => Self::JavaScript("main.mjs"),
            _ => return None,
        })
    }
}

pub struct Source {
    /// Its name in reports.
    pub name: String,
    pub(super) language: SourceLanguage,
    pub(super) code: Vec<u8>,
}

#[derive(Clone, Copy)]
pub struct Options {
    /// These two replace the problem's limits and the allowances.
    pub seconds: Option<f64>,
    pub megabytes: Option<f64>,
    pub sanitizes: bool,
}

/// The result of a build, or the compiler's error message.
type Built<T> = Result<T, String>;

impl Source {
    pub fn read(file: &Path) -> Result<Self> {
        let name = file.display().to_string();
        let Some(language) = SourceLanguage::of(file) else {
            let hint = if file.exists() || file.extension().is_some() {
                "to run a program as it is, put -- before it"
            } else {
                "there is no such folder either"
            };
            bail!("{name} is not a .c, .cpp, .rs, .py, .java or .js file; {hint}")
        };
        let mut code = fs::read(file).with_context(|| format!("cannot read {name}"))?;
        // Editors save with a byte order mark, or with comments in a local encoding. Python has its own rules.
        if language != SourceLanguage::Python {
            code = encoding_rs::UTF_8.decode(&code).0.into_owned().into();
        }
        Ok(Self { name, language, code })
    }

    pub fn is_source(file: &Path) -> bool {
        SourceLanguage::of(file).is_some()
    }

    pub fn is_native(&self) -> bool {
        matches!(self.language, SourceLanguage::C | SourceLanguage::Cpp | SourceLanguage::Rust)
    }

    pub fn can_be_sanitized(&self) -> bool {
        matches!(self.language, SourceLanguage::C | SourceLanguage::Cpp)
    }

    /// Builds in `folder`.
    pub fn build(&self, spec: &Spec, folder: &Path, options: Options) -> Result<Built<Program>> {
        let Options { seconds, megabytes, sanitizes } = options;
        let for_java =
            spec.preset.and_then(Preset::java_megabytes).filter(|_| self.language == SourceLanguage::Java);
        let (time, memory) = (spec.limits.time.as_secs_f64(), for_java.unwrap_or(spec.limits.megabytes));
        let (time, allowed) = match self.language {
            SourceLanguage::Python => (3.0 * time + 2.0, 2.0 * memory + 16.0),
            SourceLanguage::Java => (2.0 * time + 1.0, 2.0 * memory + JAVA_MEGABYTES),
            SourceLanguage::JavaScript(_) => (3.0 * time + 2.0, 2.0 * memory + NODE_MEGABYTES),
            _ if sanitizes => (5.0 * time + 2.0, memory),
            _ => (time, memory),
        };
        let heap = megabytes.unwrap_or(memory);
        let command = self.command(folder, heap, sanitizes)?;
        // If an empty program fails too, the cause is a full disk or a broken compiler, and not the source.
        if command.is_err() {
            let empty = Self { name: "empty".into(), code: self.language.empty_program().into(), ..*self };
            if let Err(message) = empty.command(folder, heap, sanitizes)? {
                bail!(
                    "{} cannot be judged, as even an empty program fails to build here:\n{}",
                    self.name,
                    message.trim()
                );
            }
        }
        let limits = Limits {
            time: Duration::from_secs_f64(seconds.unwrap_or(time)),
            clock: Clock::Processor,
            // The sanitizers' own memory would count as the program's.
            megabytes: megabytes.or((!sanitizes).then_some(allowed)),
            output_bytes: spec.most_output(),
        };
        Ok(command.map(|command| Program { command, folder: Some(folder.into()), limits }))
    }

    fn command(&self, folder: &Path, megabytes: f64, sanitizes: bool) -> Result<Built<Vec<OsString>>> {
        match self.language {
            SourceLanguage::Python => self.python(folder),
            SourceLanguage::Java => self.java(folder, megabytes),
            SourceLanguage::JavaScript(name) => self.javascript(folder, name),
            _ => self.native(folder, sanitizes),
        }
    }

    fn native(&self, folder: &Path, sanitizes: bool) -> Result<Built<Vec<OsString>>> {
        let (name, compiler, flags) = match self.language {
            SourceLanguage::C => ("main.c", C_COMPILER, "-O2 -std=gnu17 -w -DONLINE_JUDGE main.c -lm"),
            SourceLanguage::Cpp => ("main.cpp", CPP_COMPILER, "-O2 -std=gnu++20 -w -DONLINE_JUDGE main.cpp"),
            _ => ("main.rs", "rustc", "-O --edition 2021 --cap-lints allow main.rs"),
        };
        let (stack, linking) = match self.language {
            SourceLanguage::Rust => (toolchain::rustc_stack_flag(), "-Ctarget-feature=+crt-static"),
            _ => (toolchain::gcc_stack_flag(), "-static"),
        };
        let program = format!("main{}", std::env::consts::EXE_SUFFIX);
        let mut words = vec![compiler];
        words.extend(flags.split(' ').chain(["-o", &program]).chain(stack.as_deref()));
        // Some builds of MinGW fail on a temporary folder whose path is not ASCII, as under a Korean user name.
        // With this flag, GCC keeps its intermediate files here, under relative names.
        words.extend((cfg!(windows) && self.language != SourceLanguage::Rust).then_some("-save-temps"));
        if sanitizes {
            words.extend(SANITIZER_FLAGS.split(' '));
            return Ok(self.compile(folder, name, &words)?.map(|_| vec![folder.join(&program).into()]));
        }
        // Shared libraries count as a program's memory: 2 MB for iostream. A system that lacks the static
        // ones gets a second try without this flag, and macOS has none.
        let is_static = !cfg!(target_vendor = "apple");
        words.extend(is_static.then_some(linking));
        let mut built = self.compile(folder, name, &words)?;
        if is_static && built.as_ref().is_err_and(|message| message.contains("cannot find -l")) {
            built = self.compile(folder, name, &words[..words.len() - 1])?;
        }
        Ok(built.map(|_| vec![folder.join(&program).into()]))
    }

    fn python(&self, folder: &Path) -> Result<Built<Vec<OsString>>> {
        let built = self.compile(folder, "main.py", &[toolchain::python(), "-c", CHECK_PYTHON, "main.py"])?;
        Ok(built.map(|interpreter| vec![interpreter.trim().into(), "main.py".into()]))
    }

    fn javascript(&self, folder: &Path, name: &str) -> Result<Built<Vec<OsString>>> {
        let built = self.compile(folder, name, &["node", "--check", name])?;
        // Node.js would stop a recursion after about 10,000 calls. Where the system's stack cannot grow, more would crash it.
        let stack = cfg!(target_os = "linux").then_some("--stack-size=400000");
        Ok(built.map(|_| ["node"].into_iter().chain(stack).chain([name]).map(OsString::from).collect()))
    }

    fn java(&self, folder: &Path, megabytes: f64) -> Result<Built<Vec<OsString>>> {
        let compile = |name: &str| {
            self.compile(
                folder,
                name,
                &["javac", "-J-Duser.language=en", "-encoding", "UTF-8", "-nowarn", "-d", ".", name],
            )
        };
        // The file must be named after its public class, and the compiler's error gives that name.
        let (mut built, mut public) = (compile("Main.java")?, PathBuf::from("Main.java"));
        let wanted =
            |message: &String| Some(message.split_once("in a file named ")?.1.lines().next()?.to_owned());
        if let Some(name) = built.as_ref().err().and_then(wanted).filter(|name| !name.contains(['/', '\\'])) {
            (built, public) = (compile(&name)?, name.into());
        }
        let class = built.and_then(|_| {
            main_class(folder, folder, &public.with_extension("class"))
                .ok_or("no class has a main method".into())
        });
        // The problem's limit applies to the heap, since a program cannot empty the rest of the runtime.
        let heap = format!("-Xmx{}m", megabytes.ceil() + 2.0);
        // Java's second-tier compiler is turned off: it deoptimises each frame of a deep recursion, which takes seconds.
        let flags = [
            "java",
            &heap,
            "-Xss512m",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-DONLINE_JUDGE=1",
            "-cp",
            ".",
        ];
        Ok(class.map(|class| flags.into_iter().chain([&*class]).map(OsString::from).collect()))
    }

    /// Saves the code under `name`, runs a compiler, and returns its standard output.
    fn compile(&self, folder: &Path, name: &str, words: &[&str]) -> Result<Built<String>> {
        fs::write(folder.join(name), &self.code)
            .with_context(|| format!("cannot write in {}", folder.display()))?;
        let compiler = Program {
            command: words.iter().map(OsString::from).collect(),
            folder: Some(folder.into()),
            limits: COMPILER_LIMITS,
        };
        let run = compiler.run(|_| Ok(())).with_context(|| format!("{} needs {}", self.name, words[0]))?;
        let own = Path::new(&self.name).file_name().unwrap_or_default().to_string_lossy();
        let Limits { time, megabytes, .. } = COMPILER_LIMITS;
        Ok(match run.failure {
            _ if run.usage.time >= time || COMPILER_LIMITS.is_over_memory(run.usage.peak_bytes) => {
                Err(format!(
                    "the compiler took more than {} s or {} MB",
                    time.as_secs(),
                    megabytes.unwrap_or(0.0)
                ))
            }
            Some([failure, _]) if run.stderr.trim().is_empty() => Err(format!("{}: {failure}", words[0])),
            Some(_) => Err(run.stderr.replace(name, &own)),
            None => Ok(String::from_utf8_lossy(&run.stdout).into_owned()),
        })
    }
}

/// The class below `folder` that has a main method, the `public` one before any other.
fn main_class(root: &Path, folder: &Path, public: &Path) -> Option<String> {
    let mut files: Vec<_> = fs::read_dir(folder).ok()?.flatten().map(|file| file.path()).collect();
    files.sort_by_key(|file| (!file.ends_with(public), file.as_os_str().len()));
    files.iter().find_map(|file| {
        if file.is_dir() {
            return main_class(root, file, public);
        }
        // A class file holds each method's name, after its length, and its signature as plain text.
        let code = fs::read(file).ok()?;
        for part in [&b"\x01\x00\x04main"[..], b"([Ljava/lang/String;)V"] {
            code.windows(part.len()).find(|&bytes| bytes == part)?;
        }
        let name = file.strip_prefix(root).ok()?.to_str()?.strip_suffix(".class")?;
        Some(name.replace(std::path::MAIN_SEPARATOR, "."))
    })
}
