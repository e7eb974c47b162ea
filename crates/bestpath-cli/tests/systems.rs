//! Every subcommand once, with what differs between systems: Korean names, spaces, absolute paths (which have a drive
//! letter on Windows), CR LF, UTF-16, and output files that exist. CI runs this under Wine too.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

const GRID: &str = "3 1 4\r\n1 5 9\r\n2 6 5\r\n";
const ROBOT: &str = "3 3\r\n3 1 4\r\n1 5 9\r\n2 6 5\r\n";
/// A corridor of five cells, each 10 m wide, with the costs 1 to 5.
const MAP: &str = "ncols 5\r\nnrows 1\r\nxllcorner 0\r\nyllcorner 0\r\ncellsize 10\r\n1 2 3 4 5\r\n";
const SITES: &str = "name,x,y\r\n서울,5,5\r\n부산,45,5\r\n";

/// A folder for a test's files.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::Builder::new().prefix("내 문서 ").tempdir().unwrap())
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), content).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// Runs a command line in which `~/` stands for this folder. Returns standard output, then standard error.
    #[track_caller]
    fn run(&self, line: &str, code: i32) -> String {
        let folder = format!("{}{}", self.0.path().display(), std::path::MAIN_SEPARATOR);
        let words = line.split(' ').map(|word| word.replace("~/", &folder));
        let output = Command::new(env!("CARGO_BIN_EXE_bestpath")).args(words).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(code), "{line}: {text}");
        text
    }

    #[track_caller]
    fn json(&self, line: &str) -> Value {
        let text = self.run(&format!("{line} --format json"), 0);
        serde_json::Deserializer::from_str(&text).into_iter().next().unwrap().unwrap()
    }
}

/// Text as Windows PowerShell's `>` saves it.
fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[track_caller]
fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in {text}");
}

#[test]
fn solve_score_and_info() {
    let folder = Folder::new();
    folder.write("격자.txt", GRID);
    folder.write("그림.png", "an older file");
    let best = folder.json("solve ~/격자.txt --min --draw ~/그림.png");
    assert_eq!((&best["total"], &best["shape"]), (&json!(17), &json!([3, 3])));
    assert!(folder.read("그림.png").starts_with(b"\x89PNG"));
    assert_contains(&folder.run("solve ~/격자.txt --min --show", 0), "→");

    folder.write("경로.txt", utf16("RRDD\r\n"));
    assert_contains(&folder.run("score ~/격자.txt ~/경로.txt --min", 0), "22");
    assert_contains(&folder.run("info ~/격자.txt", 0), "3 x 3");
    assert_contains(&folder.run("info ~/없음.txt", 2), "없음.txt");
    assert_contains(&folder.run("solve ~/격자.txt --min --draw ~/격자.txt", 2), "is the input");
}

#[test]
fn grids_as_windows_saves_them() {
    let folder = Folder::new();
    folder.write("powershell.txt", utf16(GRID));
    // The header is 가,나,다 in code page 949, in which a Korean Excel saves CSV.
    folder
        .write("excel.csv", [b"\xb0\xa1,\xb3\xaa,\xb4\xd9\r\n", GRID.replace(' ', ",").as_bytes()].concat());
    for name in ["powershell.txt", "excel.csv"] {
        assert_eq!(folder.json(&format!("solve ~/{name} --min"))["total"], 17, "{name}");
    }
}

#[test]
fn rules_that_name_files() {
    let folder = Folder::new();
    folder.write("격자.txt", GRID);
    folder.write("연료.txt", "0 0 0\r\n9 0 0\r\n0 0 0\r\n");
    folder.write("규칙.toml", utf16("goal = 'min'\r\nbudget = 5\r\nspend = '연료.txt'\r\n"));
    assert_eq!(folder.json("solve ~/격자.txt --min --budget 5 --spend ~/연료.txt")["total"], 20);
    assert_eq!(folder.json("solve ~/격자.txt --rules ~/규칙.toml")["total"], 20);
}

#[test]
fn map_jobs() {
    let folder = Folder::new();
    folder.write("지도.asc", MAP);
    folder.write("도시.csv", SITES);
    folder.write("도로.csv", "x,y\r\n25,5\r\n");
    let route = "map route ~/지도.asc --from 5,5 --to 45,5";
    assert_eq!(folder.json(&format!("{route} -o ~/길.geojson"))["total"], 120.0);
    assert_eq!(folder.json(&format!("{route} --set ~/도로.csv=13"))["total"], 220.0);
    assert_contains(&folder.run(&format!("{route} --barrier ~/도로.csv::층"), 2), "FILE::LAYER");
    assert_eq!(folder.json("map score ~/지도.asc ~/길.geojson")["total"], 120.0);

    folder.run("map surface ~/지도.asc --from 5,5 -o ~/시간.tif", 0);
    assert_contains(&folder.run("info ~/시간.tif", 0), "min      0\nmax      120\n");
    folder.run("map corridor ~/지도.asc --from 5,5 --to 45,5 -o ~/시간.tif", 0);
    assert_contains(&folder.run("info ~/시간.tif", 0), "min      120\nmax      120\n");
    folder.run("map matrix ~/지도.asc --sites ~/도시.csv -o ~/표.csv", 0);
    assert_contains(&folder.text("표.csv"), "부산,120");
    assert_contains(&folder.run("map network ~/지도.asc --sites ~/도시.csv -o ~/망.geojson", 0), "120");
    assert_contains(&folder.text("망.geojson"), "서울");
}

#[test]
fn answer_check_and_explain() {
    let folder = Folder::new();
    folder.write("입력.txt", utf16(ROBOT));
    assert_eq!(folder.run("answer robot ~/입력.txt", 0), "36\n");
    for (output, code) in [(b"36\r\n".to_vec(), 0), (utf16("36\r\n"), 0), (b"35\r\n".to_vec(), 1)] {
        folder.write("출력.txt", output);
        folder.run("check robot ~/입력.txt ~/출력.txt", code);
    }
    let lesson = folder.run("explain robot ~/입력.txt --lang ko --draw ~/풀이.svg", 0);
    assert_contains(&lesson, "경로");
    assert_contains(&folder.text("풀이.svg"), "<svg");
}

#[test]
fn list_gen_and_package() {
    let folder = Folder::new();
    assert_contains(&folder.run("list --lang ko", 0), "2206");
    assert_eq!(folder.run("gen descent --size 2x3 --seed 1", 0), "2\n4 4 7\n8 5 2\n");

    folder.write("문제.toml", utf16(&folder.run("list 2178 --toml", 0).replace('\n', "\r\n")));
    // The folder may exist already, if it is empty.
    fs::create_dir(folder.0.path().join("묶음")).unwrap();
    folder.run("package ~/문제.toml ~/묶음", 0);
    assert_eq!(folder.run("answer 2178 ~/묶음/data/sample/1.in", 0), folder.text("묶음/data/sample/1.ans"));
}

/// `tests/judge` has the programs that go wrong.
#[test]
fn judge() {
    let folder = Folder::new();
    let right = Path::new(env!("CARGO_BIN_EXE_bestpath"));
    fs::copy(right, folder.0.path().join("풀이.exe")).unwrap();
    assert_contains(&folder.run("judge 1932 --lang ko --time-limit 60 -- ~/풀이.exe answer 1932", 0), "정답");
}

#[test]
fn a_failing_case_is_named_in_the_shells_own_quotes() {
    let folder = Folder::new();
    folder.write("문제.toml", include_str!("contest/stored/orchard.toml"));
    fs::copy(env!("CARGO_BIN_EXE_bestpath"), folder.0.path().join("오답.exe")).unwrap();
    let report = folder.run("judge ~/문제.toml --time-limit 60 -- ~/오답.exe --version", 1);
    let (file, quote) = (folder.0.path().join("문제.toml"), if cfg!(windows) { '"' } else { '\'' });
    assert_contains(&report, &format!("bestpath gen {quote}{}{quote} ", file.display()));
}

#[test]
#[cfg(any(windows, target_os = "macos"))]
fn names_that_differ_in_case_are_one_file() {
    let folder = Folder::new();
    folder.write("grid.txt", GRID);
    assert_contains(&folder.run("solve ~/grid.txt --min --draw ~/GRID.TXT", 2), "is the input");
    folder.write("map.asc", MAP);
    let route = "map route --elevation ~/map.asc --walk tobler --from 5,5 --to 45,5";
    assert_contains(&folder.run(&format!("{route} --draw ~/a.png --profile ~/A.PNG"), 2), "two outputs");
}

#[test]
#[cfg(windows)]
fn a_program_is_protected_without_its_suffix() {
    let folder = Folder::new();
    folder.write("풀이.exe", "");
    assert_contains(&folder.run("judge robot --save ~/풀이.exe -- ~/풀이", 2), "is the input");
}

#[test]
#[cfg(windows)]
fn a_package_cannot_replace_the_current_folder() {
    let (folder, mut command) = (Folder::new(), Command::new(env!("CARGO_BIN_EXE_bestpath")));
    let output = command.args(["package", "robot", "."]).current_dir(folder.0.path()).output().unwrap();
    assert_contains(&String::from_utf8(output.stderr).unwrap(), "name a new one");
    assert_eq!((output.status.code(), fs::read_dir(folder.0.path()).unwrap().count()), (Some(2), 0));
}

#[test]
fn completions() {
    assert_contains(&Folder::new().run("completions powershell", 0), "Register-ArgumentCompleter");
}
