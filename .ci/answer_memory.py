"""Fails if `bestpath answer descent` reaches 4 MB. Linux only.

It checks the executable that its argument names, or else a release build of this checkout.
"""

import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path

ROOT = Path(__file__).parents[1]
LIMIT = 4_000_000
BLOCK_BYTES = [1 << 16, 1 << 18, 1 << 19, 1 << 20]


def copy_in_blocks(program: Path, folder: Path, size: int) -> Path:
    """Linux caches a file in the blocks in which it was written, and may map a whole block for one page."""
    content, copy = program.read_bytes(), folder / f"bestpath-{size}"
    with copy.open("wb", buffering=0) as file:
        for start in range(0, len(content), size):
            file.write(content[start : start + size])
    copy.chmod(0o755)
    return copy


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
        copies = [program, *(copy_in_blocks(program, folder, size) for size in BLOCK_BYTES)]
        # The second is the same input as Windows PowerShell saves it.
        texts = [text, text.decode().replace("\n", "\r\n").encode("utf-16")]
        most = max(peak(folder / "measure", *run, folder / "input") for run in product(copies, texts))
    print(f"answer descent peaks at {most / 1e6:.2f} MB")
    if most >= LIMIT:
        raise SystemExit("that is not under 4 MB: see crates/bestpath-cli/build/function_order.rs")


if __name__ == "__main__":
    main()
