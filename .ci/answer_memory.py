"""Fails if `bestpath answer descent` reaches 4 MB. Linux only.

It checks the executable that its argument names, or else a release build of this checkout.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
LIMIT = 4_000_000


def peak(measure: Path, program: Path, text: bytes, file: Path) -> int:
    """The most bytes over some runs from a file and from a pipe. Addresses are random, and so is the peak."""
    file.write_bytes(text)
    runs = [([file], b""), ([], text)] * 15
    words = [measure, program, "answer", "descent"]
    done = [
        subprocess.run(words + name, input=piped, capture_output=True, check=True) for name, piped in runs
    ]
    return max(int(run.stderr.split()[1]) * 1024 for run in done)


def main() -> None:
    if len(sys.argv) > 1:
        program = Path(sys.argv[1]).resolve()
    else:
        subprocess.run(["cargo", "build", "--release", "--locked"], cwd=ROOT, check=True)
        program = ROOT / "target/release/bestpath"
    text = subprocess.check_output(
        [program, "gen", "descent", "--size", "1000000x3"], stderr=subprocess.DEVNULL
    )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run(["cc", "-O2", ROOT / "benches/measure.c", "-o", folder / "measure"], check=True)
        # An installed copy lies in larger pieces of the page cache than the linker's output does.
        copies = [program, Path(shutil.copy(program, folder))]
        most = max(peak(folder / "measure", copy, text, folder / "input") for copy in copies)
    print(f"answer descent peaks at {most / 1e6:.2f} MB")
    if most >= LIMIT:
        raise SystemExit("that is not under 4 MB: see crates/bestpath-cli/build/function_order.rs")


if __name__ == "__main__":
    main()
