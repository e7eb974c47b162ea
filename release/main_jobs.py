"""Runs the main jobs of an installed bestpath, and fails on a wrong result.

main_jobs.py [--no-judge] COMMAND...   tries the command, which may begin with an emulator
main_jobs.py --library                 tries the Python package
"""

import json
import math
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLES = Path(__file__).parents[1] / "examples"


def expect(job: str, is_right: bool, result: object) -> None:
    if not is_right:
        raise SystemExit(f"error: {job} gave {result!r}")


def try_command(command: list[str], folder: Path, judges: bool) -> None:
    def run(line: str, *more: str, text: str = "") -> str:
        words = [*command, *line.split(), *more]
        return subprocess.check_output(words, cwd=folder, input=text, encoding="utf-8")

    rules = "--min --moves 8 --cost distance --start 30,2 --end 40,147"
    total = run(f"solve terrain.txt {rules} --draw 길.png --format total")
    expect("solve", math.isclose(float(total), 1975.9007204258876), total)
    signature = (folder / "길.png").read_bytes()[:4]
    expect("--draw", signature == b"\x89PNG", signature)

    places = "--lonlat --from 15.006,46.935 --to 15.081,46.918"
    route = run(f"map route --elevation valley/height.tif --walk tobler {places} --format json")
    expect("map route", math.isclose(json.loads(route)["total"], 7406.276, abs_tol=1e-3), route)

    answer = run("answer descent", text="3\n1 2 3\n4 5 6\n4 9 0\n")
    expect("answer", answer == "18 6\n", answer)

    if judges:
        # The command is its own right solution. Inside Wine, it needs no emulator.
        report = run("judge 1932 --time-limit 60 --", command[-1], "answer", "1932")
        expect("judge", report.startswith("accepted"), report)


def try_library() -> None:
    import bestpath

    seam = bestpath.solve([[3, 1, 4], [1, 5, 9], [2, 6, 5]], "min", "seam")
    expect("bestpath.solve", seam is not None and seam.total == 4, seam)


def main() -> None:
    words = sys.argv[1:]
    if words == ["--library"]:
        try_library()
    else:
        with tempfile.TemporaryDirectory() as name:
            folder = shutil.copytree(EXAMPLES, Path(name, "examples"))
            try_command([word for word in words if word != "--no-judge"], folder, "--no-judge" not in words)
    print("ok:", *words)


if __name__ == "__main__":
    main()
