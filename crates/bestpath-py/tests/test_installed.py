"""The command that pip installs."""

import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

SCRIPT = shutil.which("bestpath", path=sysconfig.get_path("scripts")) or "missing"


@pytest.mark.parametrize(
    "line", ["solve --min --format json", "solve --min --wall 1", "--version", "check", "answer descent"]
)
def test_it_is_the_native_command(command: str, line: str) -> None:
    programs = [command], [SCRIPT], [sys.executable, "-m", "bestpath"]
    runs = [
        subprocess.run([*program, *line.split()], input=b"1\n3 1 4\n", capture_output=True)
        for program in programs
    ]
    assert len({(run.returncode, run.stdout, run.stderr) for run in runs}) == 1


@pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("cc"), reason="it needs Linux and a C compiler"
)
def test_its_judge_counts_none_of_python(tmp_path: Path) -> None:
    source = Path(__file__).parents[3] / "benches/rivals/descent.c"
    subprocess.run(["cc", "-O2", source, "-o", tmp_path / "descent"], check=True)
    judged = subprocess.run(
        [SCRIPT, "judge", "descent", "--memory-limit=3", "--", tmp_path / "descent"], capture_output=True
    )
    assert judged.stdout.startswith(b"accepted"), judged
    absent = subprocess.run([SCRIPT, "judge", "descent", "--", tmp_path / "absent"], capture_output=True)
    assert absent.returncode == 2 and b"cannot run" in absent.stderr
