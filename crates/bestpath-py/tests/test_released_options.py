"""Every option of release 0.1.0, in every command and function that takes it, with the result that it gave.

A failure here is a broken promise: mend the product, and only ever add to this file.
"""

import json
import shlex
import subprocess
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from PIL import Image

import bestpath


@pytest.fixture
def output(command, tmp_path, monkeypatch):
    """Runs a command line in an empty folder, which is also the current one, and returns what it prints."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        done = subprocess.run([command, *shlex.split(line)], capture_output=True, text=True)
        assert done.returncode == 0, f"{line}: {done.stderr}"
        return done.stdout

    return run


def flags_only(argument):
    return argument if isinstance(argument, str) else ""


GRID = np.array(
    [
        [3, 8, 14, 19, 2, 11],
        [17, 5, 12, 6, 23, 1],
        [20, 16, 4, 21, 9, 15],
        [7, 22, 18, 10, 13, 24],
        [25, 2, 27, 26, 6, 3],
    ]
)
PRICES = GRID[::-1] % 7
# The flags, the same rules as keywords, and the best total on GRID. The goal is min unless it is given.
RULES = [
    ("", {}, 82),
    ("--max", {"goal": "max"}, 389),
    ("--moves 4", {"moves": "4"}, 82),
    ("--moves 8", {"moves": "8"}, 31),
    ("--moves 16", {"moves": "16"}, 25),
    ("--moves 32", {"moves": "32"}, 12),
    ("--moves seam", {"moves": "seam"}, 28),
    ("--moves ridge", {"moves": "ridge"}, 21),
    ("--moves sweep", {"moves": "sweep"}, 82),
    ("--moves monotone", {"moves": "monotone"}, 82),
    ("--moves dtw", {"moves": "dtw"}, 31),
    ("--moves knight", {"moves": "knight"}, 27),
    ("--moves U,L,UL --start 4,5 --end 0,1", {"moves": "U,L,UL", "start": (4, 5), "end": (0, 1)}, 36),
    ("--moves UR,DL,D,R --end 1,5", {"moves": ["UR", "DL", "D", "R"], "end": (1, 5)}, 48),
    ("--moves -1:2,D --end 0,4", {"moves": [(-1, 2), "D"], "end": (0, 4)}, 48),
    ("--start top --end 2,2", {"start": "top", "end": (2, 2)}, 29),
    ("--start bottom --end 2,2", {"start": "bottom", "end": (2, 2)}, 44),
    ("--start left --end 2,2", {"start": "left", "end": (2, 2)}, 32),
    ("--start right --end 2,2", {"start": "right", "end": (2, 2)}, 46),
    ("--start top-left --end 2,2", {"start": "top-left", "end": (2, 2)}, 32),
    ("--start top-right --end 2,2", {"start": "top-right", "end": (2, 2)}, 54),
    ("--start bottom-left --end 2,2", {"start": "bottom-left", "end": (2, 2)}, 69),
    ("--start bottom-right --end 2,2", {"start": "bottom-right", "end": (2, 2)}, 54),
    ("--start any --end any", {"start": "any", "end": "any"}, 1),
    (
        "--start 2,0 --start top-right --end left --end 1,5",
        {"start": [(2, 0), "top-right"], "end": ["left", (1, 5)]},
        12,
    ),
    ("--cost cells", {"cost": "cells"}, 82),
    ("--cost entered", {"cost": "entered"}, 79),
    ("--cost distance", {"cost": "distance"}, 79.0),
    ("--cost bottleneck", {"cost": "bottleneck"}, 18),
    (
        "--max --cost bottleneck --start 2,0 --end 4,3",
        {"goal": "max", "cost": "bottleneck", "start": (2, 0), "end": (4, 3)},
        16,
    ),
    ("--cost distance --spacing 2", {"cost": "distance", "spacing": 2}, 158.0),
    ("--cost distance --spacing 2,0.5", {"cost": "distance", "spacing": (2, 0.5)}, 92.0),
    ("--moves seam --reach 2", {"moves": "seam", "reach": 2}, 21),
    ("--moves ridge --reach all", {"moves": "ridge", "reach": "all"}, 18),
    ("--moves seam --jump-cost 0.5", {"moves": "seam", "jump_cost": 0.5}, 29.5),
    (
        "--moves seam --reach 3 --jump-cost 1 --jump-power 1",
        {"moves": "seam", "reach": 3, "jump_cost": 1, "jump_power": 1},
        23,
    ),
    (
        "--moves seam --reach 3 --jump-cost 1 --jump-power 2",
        {"moves": "seam", "reach": 3, "jump_cost": 1, "jump_power": 2},
        28,
    ),
    ("--moves dtw --weight DR=2 --weight R=0.5", {"moves": "dtw", "weights": {"DR": 2, "R": 0.5}}, 52.5),
    ("--moves R,D,1:2 --price D=5 --price 1:2=40", {"moves": "R,D,1:2", "prices": {"D": 5, "1:2": 40}}, 102),
    ("--turn-cost 4", {"turn_cost": 4}, 104),
    ("--wrap rows", {"wrap": "rows"}, 55),
    ("--wrap cols", {"wrap": "cols"}, 57),
    ("--wrap both", {"wrap": "both"}, 17),
]
# A problem file has no keys for these.
RULES_WITH_ARRAYS = [
    ("--wall 5 --wall 6", {"walls": np.isin(GRID, [5, 6])}, 100),
    (
        "--moves 8 --wall 12 --no-corner-cutting",
        {"moves": "8", "walls": GRID == 12, "cut_corners": False},
        47,
    ),
    ("--price D=prices.txt", {"prices": {"D": PRICES}}, 91),
]


@pytest.mark.parametrize(("flags", "keywords", "total"), RULES + RULES_WITH_ARRAYS, ids=flags_only)
def test_a_rule_gives_the_total_that_it_gave(output, flags, keywords, total):
    expected, keywords = pytest.approx(total, rel=1e-9), {"goal": "min"} | keywords
    np.savetxt("grid.txt", GRID, "%d")
    np.savetxt("prices.txt", PRICES, "%d")
    flags += " --time-limit 60 --threads 2" + " --min" * ("--max" not in flags)
    assert float(output(f"solve grid.txt {flags} --format total")) == expected
    for format in ["moves", "csv", "json"]:
        Path("path").write_text(output(f"solve grid.txt {flags} --format {format}"))
        scored = json.loads(output(f"score grid.txt path {flags} --format json"))
        assert (scored["total"], scored["best"], scored["optimal"]) == (expected, expected, True)

    solutions = [bestpath.solve(GRID, **keywords), *bestpath.solve_many([GRID], **keywords)]
    assert [(solution.total, type(solution.total)) for solution in solutions] == [(expected, type(total))] * 2


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f'"{key}" = {item}' for key, item in value.items()) + "}"
    return json.dumps(value)


@pytest.mark.parametrize(("flags", "keywords", "total"), RULES, ids=flags_only)
def test_a_rule_in_a_problem_file_gives_the_same(output, flags, keywords, total):
    keys = {"goal": "min", "rows": 5, "cols": 6, "values": [1, 27]} | keywords
    Path("p.toml").write_text("".join(f"{key} = {toml(value)}\n" for key, value in keys.items()))
    np.savetxt("input", GRID, "%d", header="5 6", comments="")
    assert float(output("answer p.toml input")) == pytest.approx(total, rel=1e-6)


def workbook(file):
    book = openpyxl.Workbook()
    book.active.append([7, 7])
    book.create_sheet("second").append([2, 4])
    book.save(file)


def image(format, pixels):
    return lambda file: Image.fromarray(np.array(pixels, np.uint8)).save(file, format, quality=100)


# A file's text or its writer, and the options with which it is the grid [[2, 4]].
READINGS = [
    ("2 4\n", {"format": "auto", "header": "auto", "labels": "auto", "decimal": "auto"}),
    ("2 4\n", {"format": "text"}),
    ("24\n", {"format": "digits"}),
    ("ab\n", {"format": "chars", "legend": "a=2,b=4"}),
    ("type octile\nheight 1\nwidth 2\nmap\n.G\n", {"format": "movingai", "legend": ".=2,G=4"}),
    ("ncols 2\nnrows 1\nxllcenter 0\nyllcenter 0\ncellsize 1\n2 4\n", {"format": "asc"}),
    ("north: 0.5\nsouth: -0.5\neast: 1.5\nwest: -0.5\nrows: 1\ncols: 2\n2 4\n", {"format": "grass"}),
    (lambda file: np.save(file, [[2, 4]]), {"format": "npy"}),
    (image("png", [[[9, 2, 9], [9, 4, 9]]]), {"format": "png", "band": 2}),
    (image("tiff", [[[9, 9, 2], [9, 9, 4]]]), {"format": "tiff", "band": 3}),
    (image("jpeg", [[2, 4]]), {"format": "jpeg"}),
    (workbook, {"format": "xlsx", "sheet": "second"}),
    ("7,8\n2,4\n", {"header": "yes"}),
    ("7,2,4\n", {"labels": "yes"}),
    ("2,4\n", {"header": "no", "labels": "no"}),
    ("2,000;4,000\n", {"decimal": "comma"}),
    ("2.000;4.000\n", {"decimal": "point"}),
]


@pytest.mark.parametrize(("content", "keywords"), READINGS, ids=[str(keywords) for _, keywords in READINGS])
def test_a_reading_option_works_wherever_a_grid_is_read(output, content, keywords):
    with open("grid", "wb") as file:
        content(file) if callable(content) else file.write(content.encode())
    assert bestpath.read("grid", **keywords).tolist() == [[2, 4]]

    grid = "grid " + " ".join(f"--{key} {value}" for key, value in keywords.items())
    grid = grid.replace("--format", "--read")
    described = json.loads(output(f"info {grid} --format json"))
    assert (described["shape"], described["sum"]) == ([1, 2], 6)
    assert described["format"] == keywords.get("format", "text").replace("auto", "text")
    assert output(f"solve {grid} --min --format total") == "6\n"
    Path("path").write_text("R")
    assert json.loads(output(f"score {grid} path --min --format json"))["total"] == 6
    assert map_totals(output, grid, "0.25,0.25", "1.25,0.25") == [3] * 4


def test_a_triangle_is_read(output):
    Path("grid").write_text("1\n2 4\n")
    assert output("solve grid --read triangle --max --moves D,DR --end bottom --format total") == "5\n"
    assert bestpath.read("grid", format="triangle").tolist() == [[1, None], [2, 4]]


def map_totals(output, flags, start, end):
    """The best total between two points, by each of the four map commands."""
    route = json.loads(output(f"map route {flags} --from {start} --to {end} --format json"))
    output(f"map matrix {flags} --sites {start} --sites {end} --output matrix.csv")
    matrix = Path("matrix.csv").read_text().splitlines()[1].split(",")
    # Each test ends in the top-right cell.
    output(f"map surface {flags} --from {start} --output surface.npy")
    totals = [route["total"], float(matrix[-1]), np.load("surface.npy")[0, -1]]
    if "--turn-cost" in flags:
        return totals
    output(f"map corridor {flags} --from {start} --to {end} --output corridor.npy")
    return [*totals, np.nanmin(np.load("corridor.npy"))]


ESRI_HEADER = "ncols 6\nnrows 5\nxllcorner 500000\nyllcorner 5200000\ncellsize 100"
POINTS = (500050, 5200050), (500550, 5200450)
# The flags, the same as keywords, and the total from the bottom-left cell of GRID to the top-right one.
MAP_OPTIONS = [
    ("", {}, 5787.0058),
    ("--moves 4", {"moves": "4"}, 10100.0),
    ("--moves 8 --threads 1", {"moves": 8, "threads": 1}, 5787.0058),
    ("--moves 16 --classes level.csv", {"moves": "16", "classes": "level.csv"}, 647.8709),
    ("--moves 32 --classes level.csv", {"moves": 32, "classes": dict.fromkeys(range(28), 1)}, 643.3978),
    ("--wall 4 --wall 6", {"wall": [4, 6]}, 6814.8232),
    ("--wall 12 --no-corner-cutting", {"walls": GRID == 12, "cut_corners": False}, 6814.8232),
    ("--wall 25 --snap 150", {"wall": 25, "snap": 150}, 4549.1378),
    ("--turn-cost 50", {"turn_cost": 50}, 5887.0058),
    ("--classes classes.csv", {"classes": "classes.csv"}, 1594.9747),
    ("--elevation grid.asc --walk tobler", {"elevation": "grid.asc", "walk": "tobler"}, 5184.9779),
    ("--elevation grid.asc --walk langmuir", {"elevation": "grid.asc", "walk": "langmuir"}, 6480.4749),
    ("--crs EPSG:32633 --lonlat", {"crs": "EPSG:32633", "lonlat": True}, 5787.0058),
]


@pytest.mark.parametrize(("flags", "keywords", "total"), MAP_OPTIONS, ids=flags_only)
def test_a_map_option_gives_the_total_that_it_gave(output, flags, keywords, total):
    np.savetxt("grid.asc", GRID, "%d", header=ESRI_HEADER, comments="")
    Path("classes.csv").write_text("value,cost\n" + "".join(f"{n},{n % 5 + 1}\n" for n in range(28)))
    Path("level.csv").write_text("value,cost\n" + "".join(f"{n},1\n" for n in range(28)))
    start, end = ((15.00066, 46.95398), (15.00723, 46.95758)) if "lonlat" in keywords else POINTS
    totals = map_totals(output, f"grid.asc {flags}", *(f"{x},{y}" for x, y in [start, end]))
    ground = bestpath.Map("grid.asc", **keywords)
    totals += [ground.route(start, end).total, ground.routes(start, [end])[0].total]
    totals += [ground.surface(start).totals[0, -1], ground.matrix([start, end])[0, 1]]
    assert totals == pytest.approx([total] * len(totals), rel=1e-6)
