"""Race `bestpath answer` against C and C++ solutions, whole process, and compare the answers."""

import statistics
import subprocess
import tempfile
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
BESTPATH = HERE.parent / "target/release/bestpath"
VALUES = {"coaster": (1, 999), "robot": (-100, 100), "descent": (0, 9)}
COMPILERS = {".cpp": ["g++", "-O2"], ".c": ["gcc", "-O3", "-march=native"]}
# The problem, its size, the rival and the number of runs. The textbook arrays end at 1000 x 1000.
RACES = [
    ("coaster", (1000, 1000), "coaster.cpp", 41),
    ("robot", (1000, 1000), "robot.cpp", 41),
    ("descent", (100_000, 3), "descent.cpp", 101),
    ("robot", (3000, 3000), "robot.c", 41),
    ("descent", (3_000_000, 3), "descent.c", 41),
    ("coaster", (3162, 3162), None, 11),
    ("robot", (9487, 9487), "robot.c", 5),
    ("descent", (30_000_000, 3), "descent.c", 5),
]


def build(source: Path, folder: Path) -> Path:
    program = folder / source.name.replace(".", "_")
    subprocess.run([*COMPILERS[source.suffix], source, "-o", program], check=True)
    return program


def write_input(problem: str, shape: tuple[int, int], file: Path) -> None:
    low, high = VALUES[problem]
    values = np.random.default_rng(1).integers(0, high - low + 1, shape, dtype=np.int16)
    with file.open("wb") as out:
        if problem == "descent":
            text = np.tile(np.frombuffer(b"0 0 0\n", np.uint8), (shape[0], 1))
            text[:, ::2] += values.astype(np.uint8)
            out.writelines([b"%d\n" % shape[0], text.tobytes()])
        else:
            words = np.array([b"%d" % value for value in range(low, high + 1)], dtype=object)
            out.write(b"%d %d\n" % shape)
            out.writelines(b" ".join(words[row]) + b"\n" for row in values)


def run(measure: Path, command: list[str], file: Path, pipe: bool = False) -> tuple[float, float, bytes]:
    """The seconds, peak megabytes and output of one run."""
    with file.open("rb") as source, tempfile.TemporaryFile() as out:
        stdin, data = (None, source.read()) if pipe else (source, None)
        done = subprocess.run(
            [measure, *command], stdin=stdin, input=data, stdout=out, stderr=subprocess.PIPE, check=True
        )
        seconds, kilobytes = map(float, done.stderr.split())
        out.seek(0)
        return seconds, kilobytes * 1024 / 1e6, out.read()


def main() -> None:
    print("| Input | bestpath | Peak memory | Rival | Its time | Ratio |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        measure, file = build(HERE / "measure.c", folder), folder / "input"
        for problem, shape, rival, runs in RACES:
            write_input(problem, shape, file)
            commands = [[str(BESTPATH), "answer", problem]]
            commands += [[str(build(HERE / "rivals" / rival, folder))]] if rival else []
            # The programs take turns, so that a slow spell of the machine hits both.
            results = [[run(measure, command, file) for command in commands] for _ in range(runs)]
            if len({output for turn in results for _, _, output in turn}) > 1:
                raise SystemExit(f"the answers differ on {problem} {shape}")
            if not rival:
                check = [str(BESTPATH), "check", problem, str(file), "-"]
                subprocess.run(check, input=results[0][0][2], capture_output=True, check=True)
            ours, *theirs = (statistics.median(r[0] for r in column) for column in zip(*results, strict=True))
            peak = max(turn[0][1] for turn in results)
            against = f"{rival} | {theirs[0] * 1e3:.1f} ms | {theirs[0] / ours:.1f}x" if rival else " | | "
            print(f"| {problem} {shape[0]} x {shape[1]} | {ours * 1e3:.2f} ms | {peak:.1f} MB | {against} |")
        _, peak, output = run(measure, commands[0], file, pipe=True)
        if output != results[0][0][2]:
            raise SystemExit("the answer differs through a pipe")
        print(f"\nThe last input through a pipe: {peak:.2f} MB at the peak")


if __name__ == "__main__":
    main()
