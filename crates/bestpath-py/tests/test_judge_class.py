"""The judge on a class, with hints, sanitizers, JavaScript and a teacher's own solution."""

import csv
import io
import json
import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("cc"), reason="they need a C compiler")
PROBLEM = """goal = "max"
moves = "monotone"
rows = [1, 4]
cols = [1, 4]
values = [0, 1_000_000_000]
time_limit = 20
"""
RIGHT = r"""#include <stdio.h>
long long best[6][6];
int main(void) {
    int rows, cols;
    scanf("%d %d", &rows, &cols);
    for (int r = 1; r <= rows; r++)
        for (int c = 1; c <= cols; c++) {
            scanf("%lld", &best[r][c]);
            best[r][c] += best[r - 1][c] > best[r][c - 1] ? best[r - 1][c] : best[r][c - 1];
        }
    printf("%lld\n", best[rows][cols]);
}
"""
SCRIPT = """const text = require("fs").readFileSync(0, "utf8");
const [rows, cols, ...cells] = text.trim().split(/\\s+/).map(Number);
const best = (r, c) => (r < 0 || c < 0 ? 0 : cells[r * cols + c] + Math.max(best(r - 1, c), best(r, c - 1)));
const deep = (n) => (n ? 1 + deep(n - 1) : 0);
console.log(best(rows - 1, cols - 1) + deep(200000) - 200000);
"""


def judge(command: str, folder: Path, files: dict[str, str], *words: str) -> subprocess.CompletedProcess[str]:
    for name, text in {"p.toml": PROBLEM, **files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return subprocess.run([command, *words], cwd=folder, capture_output=True, encoding="utf-8")


def test_a_class_gets_a_line_for_each_student(command: str, tmp_path: Path) -> None:
    files = {
        "class/1반/김하늘.c": RIGHT,
        "class/=1+1,x.c": RIGHT.replace("r = 1", "r = 2"),
        "class/broken.c": "int main(",
        "class/notes.txt": "",
        "class/.git/hook.py": "",
    }
    done = judge(command, tmp_path, files, "judge", "p.toml", "class", "--format", "csv")
    assert done.returncode == 1 and done.stderr.count("skipped") == 1 and "notes.txt" in done.stderr
    assert done.stdout.startswith("\ufeffsource,verdict,passed,cases")
    right, wrong, broken = csv.DictReader(io.StringIO(done.stdout[1:]))
    assert Path(right["source"]) == Path("1반/김하늘.c")
    assert (right["verdict"], right["passed"]) == ("accepted", right["cases"])
    assert (wrong["source"], wrong["verdict"]) == ("'=1+1,x.c", "wrong answer")
    assert 0 < int(wrong["passed"]) < int(wrong["cases"])
    assert (broken["verdict"], broken["passed"]) == ("compile error", "0")


def test_an_overflow_is_named(command: str, tmp_path: Path) -> None:
    files = {"a.c": RIGHT.replace("long long", "int").replace("%lld", "%d")}
    done = judge(command, tmp_path, files, "judge", "p.toml", "a.c", "--format", "json")
    hint = json.loads(done.stdout)["results"][0]["hint"]
    assert hint == "your answers match this problem if the total wrapped at 32 bits"
    report = judge(command, tmp_path, files, "judge", "p.toml", "a.c", "--lang", "ko").stdout
    assert report.startswith("오답: 정답은 ") and "힌트: 출력이 점수가 32비트에서 넘친" in report


def test_the_sanitizers_find_a_bad_index(command: str, tmp_path: Path) -> None:
    files = {"a.c": RIGHT.replace("[6][6]", "[6][4]"), "a.py": ""}
    done = judge(command, tmp_path, files, "judge", "p.toml", "a.c", "--sanitize")
    assert done.stdout.startswith("crash: a sanitizer stopped it in line 9: "), done.stdout + done.stderr
    assert judge(command, tmp_path, {"a.c": RIGHT}, "judge", "p.toml", "a.c", "--sanitize").returncode == 0
    assert (
        "needs a C or C++ source"
        in judge(command, tmp_path, {}, "judge", "p.toml", "a.py", "--sanitize").stderr
    )


@pytest.mark.skipif(not shutil.which("node"), reason="it needs Node.js")
def test_javascript(command: str, tmp_path: Path) -> None:
    files = {"class/a.js": SCRIPT, "class/b.js": "let = ;"}
    done = judge(command, tmp_path, files, "judge", "p.toml", "class", "--format", "json")
    assert [result["verdict"] for result in json.loads(done.stdout)["results"]] == [
        "accepted",
        "compile error",
    ]


def test_a_time_limit_shows_the_rows_that_matter(command: str, tmp_path: Path) -> None:
    recursion = r"""#include <stdio.h>
int rows, cols, cell[300][300], memo[300][300];
int best(int r, int c) {
    if (r < 0 || c < 0) return 0;
    if (memo[r][c]) return memo[r][c];
    int up = best(r - 1, c), left = best(r, c - 1);
    return memo[r][c] = cell[r][c] + (up > left ? up : left);
}
int main(void) {
    scanf("%d %d", &rows, &cols);
    for (int i = 0; i < rows * cols; i++) scanf("%d", &cell[i / cols][i % cols]);
    printf("%d\n", best(rows - 1, cols - 1));
}
"""
    report = judge(command, tmp_path, {"a.c": recursion}, "judge", "14430", "a.c").stdout
    assert report.startswith("time limit") and "not yet known" in " ".join(report.split()), report


def test_a_teachers_program_gives_the_answers(command: str, tmp_path: Path) -> None:
    own = "rows = [1, 4]\ncols = [1, 4]\nvalues = [0, 9]\nsolution = 'own.c'\nstory = 'Double it.'\n"
    doubled = RIGHT.replace("best[rows][cols]", "2 * best[rows][cols]")
    files = {"t/p.toml": own + 'tests = ["1 2\\n7 8"]', "t/own.c": doubled, "a.c": RIGHT, "in": "1 2\n3 4\n"}
    assert judge(command, tmp_path, files, "answer", "t/p.toml", "in").stdout == "14\n"
    assert "Double it." in judge(command, tmp_path, {}, "explain", "t/p.toml", "in").stdout
    beyond = {"big": "1 5\n1 1 1 1 1\n", "out": "10\n"}
    assert judge(command, tmp_path, beyond, "check", "t/p.toml", "big", "out").returncode == 3
    assert judge(command, tmp_path, {}, "explain", "t/p.toml", "big").returncode == 2
    result = json.loads(judge(command, tmp_path, {}, "judge", "t/p.toml", "a.c", "--format", "json").stdout)
    assert [result["results"][0][key] for key in ["input", "hint"]] == ["1 1\n1\n", None]
    assert judge(command, tmp_path, {}, "package", "t/p.toml", "made").returncode == 0
    assert (tmp_path / "made/submissions/accepted/own.c").read_text() == doubled
    assert next((tmp_path / "made/data/secret").glob("*test1*.ans")).read_text() == "30\n"
    failed = judge(command, tmp_path, {"t/own.c": "int main(void) { return 3; }"}, "judge", "t/p.toml", "a.c")
    assert failed.returncode == 2 and "the problem's solution" in failed.stderr
