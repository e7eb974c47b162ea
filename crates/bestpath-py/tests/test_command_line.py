"""The package and the command read and solve alike."""

import csv
import gzip
import io
import json
import logging
import os
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import bestpath


@pytest.mark.parametrize("dtype", ["i2", "f4"])
@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("--min --moves 8 --start top --end 5,2", {"moves": "8", "start": "top", "end": (5, 2)}),
        ("--min --moves 8 --cost distance", {"moves": "8", "cost": "distance"}),
        ("--min --moves 8 --no-corner-cutting", {"moves": "8", "cut_corners": False}),
        ("--max", {}),
        ("--max --moves sweep", {"moves": "sweep"}),
        ("--min --moves UL,U,UR", {"moves": "UL,U,UR"}),
        ("--max --moves seam --reach all --jump-cost 3", {"moves": "seam", "reach": "all", "jump_cost": 3}),
        (
            "--max --moves ridge --reach 3 --jump-cost 0.5 --jump-power 2",
            {"moves": "ridge", "reach": 3, "jump_cost": 0.5, "jump_power": 2},
        ),
    ],
)
def test_solutions_agree(
    command: str, tmp_path: Path, dtype: str, flags: str, options: dict[str, Any]
) -> None:
    grid = np.random.default_rng(6).uniform(1, 99, (6, 9)).astype(dtype)
    grid[1:4, 3] = grid[4, 4] = 0
    np.save(tmp_path / "grid.npy", grid)
    words = [command, "solve", tmp_path / "grid.npy", "--wall", "0", *flags.split(), "--format"]
    printed = json.loads(subprocess.check_output([*words, "json"]))
    solution = bestpath.solve(grid, flags[2:5], walls=grid == 0, **options)
    ours = {key: getattr(solution, key) for key in ["total", "bound", "method"]}
    assert printed == printed | ours | {"status": "optimal", "path": solution.path.tolist()}
    assert subprocess.check_output([*words, "moves"], text=True) == solution.moves + "\n"


def test_text_is_read_from_paths_and_open_files(tmp_path: Path, caplog: pytest.LogCaptureFixture) -> None:
    text = "a,b,c\n1,,3\n4,5,#\n"
    (tmp_path / "grid.gz").write_bytes(gzip.compress(text.encode()))
    for file in [
        tmp_path / "grid.gz",
        str(tmp_path / "grid.gz"),
        io.StringIO(text),
        io.BytesIO(text.encode()),
    ]:
        with caplog.at_level(logging.INFO):
            grid = bestpath.read(file)
        assert (grid.dtype, grid.tolist()) == (np.int64, [[1, None, 3], [4, 5, None]])
    assert len(caplog.records) == 4
    assert bestpath.read(io.StringIO("12\n34\n"), format="digits").tolist() == [[1, 2], [3, 4]]
    assert bestpath.read(io.StringIO("7 8\n1 2\n"), header=True).tolist() == [[1, 2]]


def test_npy_keeps_its_type_and_order(tmp_path: Path) -> None:
    file = tmp_path / "grid.npy"
    np.save(file, np.asfortranarray([[1, np.nan, 3], [4, 5, 6]], np.float32))
    grid = bestpath.read(file)
    assert (grid.dtype, grid.tolist()) == (np.float32, [[1, None, 3], [4, 5, 6]])
    np.save(file, np.arange(8).reshape(2, 2, 2))
    assert bestpath.read(file, band=2).tolist() == [[1, 3], [5, 7]]
    with pytest.raises(ValueError, match="band=N"):
        bestpath.read(file)


def test_bad_files_are_refused(tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError, match="missing"):
        bestpath.read(tmp_path / "missing")
    with pytest.raises(ValueError, match="line 3"):
        bestpath.read(io.StringIO("1 2 3\n4 5 6\n7 8\n"))
    with pytest.raises(ValueError, match="jpeg"):
        bestpath.read(io.StringIO("1"), format="jpeg")


@pytest.mark.skipif("BESTPATH_CASES" not in os.environ, reason="BESTPATH_CASES is not set")
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_real_rasters_are_read_as_the_command_reads_them(command: str) -> None:
    folder = Path(os.environ["BESTPATH_CASES"], "rasters")
    cases = list(csv.DictReader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t"))
    assert cases
    for case in cases:
        file, band = folder / case["file"], None if case["band"] == "-" else int(case["band"])
        flags = [] if band is None else ["--band", str(band)]
        info = json.loads(subprocess.check_output([command, "info", file, "--format", "json", *flags]))
        grid = bestpath.read(file, band=band)
        assert [list(grid.shape), grid.mask.sum()] == [info["shape"], info["walls"]], case
        assert np.ma.masked_invalid(grid).compressed().sum(dtype=float) == pytest.approx(info["sum"]), case
