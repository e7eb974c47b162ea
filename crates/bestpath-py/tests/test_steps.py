"""The step options and fields: against other tools, against the command, and as Python hands them over."""

import io
import json
import math
import pickle
import subprocess
import sys
import warnings
from pathlib import Path
from typing import Any

import librosa
import numpy as np
import pandas as pd
import pytest
import skimage.graph
import xarray as xr
from PIL import Image

import bestpath

HERE = Path(__file__).parent


@pytest.mark.parametrize("seed", range(20))
def test_spacing_is_scikit_images_sampling(seed: int) -> None:
    rng = np.random.default_rng(seed)
    grid, spacing = rng.random(rng.integers(2, 70, 2)), tuple(rng.random(2) + 0.1)
    starts = rng.integers(0, grid.shape, (3, 2))
    theirs = skimage.graph.MCP_Geometric(grid, fully_connected=bool(seed % 2), sampling=spacing)
    ours = bestpath.field(grid, "min", 8 if seed % 2 else 4, start=starts, cost="distance", spacing=spacing)
    np.testing.assert_allclose(ours.totals, theirs.find_costs(starts)[0], rtol=1e-12)
    for cell in rng.integers(0, grid.shape, (5, 2)):
        assert ours.path(cell).path.tolist() == np.array(theirs.traceback(cell)).tolist()


@pytest.mark.parametrize("seed", range(10))
def test_weights_and_prices_are_librosas_time_warping(seed: int) -> None:
    rng = np.random.default_rng(seed)
    costs = rng.random((40, rng.integers(30, 60)))
    steps = [(1, 1), (0, 1), (1, 0), (2, 1), (1, 2)]
    weights, prices = rng.random(5) + 0.5, rng.random(5) / 5
    # librosa puts its own three steps first, with infinite weights.
    totals, path = librosa.sequence.dtw(
        C=costs, step_sizes_sigma=np.array(steps), weights_mul=weights, weights_add=prices
    )
    options = {
        "weights": dict(zip(steps, weights, strict=True)),
        "prices": dict(zip(steps, prices, strict=True)),
    }
    ours = bestpath.solve(costs, "min", steps, surface=True, **options)
    np.testing.assert_allclose(ours.surface, totals, rtol=1e-12)
    assert ours.path.tolist() == path[::-1].tolist()


def test_sixteen_moves_are_grasss_knights_moves() -> None:
    costs, theirs = (
        bestpath.read(HERE / "grass" / name) for name in ["nulls_sq.asc", "grass-cost_nulls_k.asc"]
    )
    ours = bestpath.field(costs, "min", "16", start=(6, 4), cost="distance")
    np.testing.assert_allclose(ours.totals, theirs.filled(np.nan), rtol=1e-9)


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        (
            "--moves 16 --cost distance --spacing 2,0.5",
            {"moves": 16, "cost": "distance", "spacing": (2, 0.5)},
        ),
        ("--moves -1:2,R,2:-1 --end 3,3", {"moves": [(-1, 2), "R", (2, -1)], "end": (3, 3)}),
        ("--moves knight --cost bottleneck", {"moves": "knight", "cost": "bottleneck"}),
        ("--moves dtw --weight DR=2 --count", {"moves": "dtw", "weights": {(1, 1): 2}, "count": True}),
        ("--cost entered --turn-cost 7 --count", {"cost": "entered", "turn_cost": 7, "count": True}),
        ("--moves 8 --wrap both --end 5,7", {"moves": "8", "wrap": "both", "end": (5, 7)}),
        ("--moves seam --price DL=p.npy --price D=0.5", {"moves": "seam", "prices": {"DL": ..., "D": 0.5}}),
    ],
)
def test_the_command_agrees_and_scores_its_own_paths(
    command: str, tmp_path: Path, flags: str, options: dict[str, Any]
) -> None:
    grid, prices = np.random.default_rng(1).integers(1, 4, (2, 6, 9))
    np.save(tmp_path / "g.npy", grid)
    np.save(tmp_path / "p.npy", prices)
    if "prices" in options:
        options = options | {"prices": options["prices"] | {"DL": prices}}

    def run(words: str, path: str = "") -> str:
        return subprocess.check_output(
            [command, *words.split(), "--min"], cwd=tmp_path, input=path, text=True
        )

    ours, printed = (
        bestpath.solve(grid, "min", **options),
        json.loads(run(f"solve g.npy {flags} --format json")),
    )
    assert (printed["total"], printed["path"]) == (ours.total, ours.path.tolist())
    assert printed.get("count") == (ours.count and str(ours.count))
    assert float(run(f"solve g.npy {flags} --format total")) == ours.total
    assert run(f"solve g.npy {flags} --format moves --draw p.svg --show") == ours.moves + "\n"
    for path in [ours.moves, json.dumps(printed)]:
        score = json.loads(run(f"score g.npy {flags.replace('--count', '')} --format json", path))
        assert (score["optimal"], score["total"]) == (True, ours.total)


def test_a_surface_is_written_though_the_default_end_is_a_wall(command: str, tmp_path: Path) -> None:
    words = [command, "solve", "--min", "--surface", "s.csv"]
    assert subprocess.run(words, input=b"1 5\n3 #\n", cwd=tmp_path).returncode == 0
    assert (tmp_path / "s.csv").read_text() == "1,6\n4,nan\n"
    assert subprocess.run([*words, "--end", "1,1"], input=b"1 5\n3 #\n", cwd=tmp_path).returncode == 2


def test_a_count_is_a_python_integer_of_any_size() -> None:
    solution = bestpath.solve(np.ones((300, 200), int), "max", "monotone", count=True)
    assert solution.count == pickle.loads(pickle.dumps(solution)).count == math.comb(498, 199)
    with pytest.raises(ValueError, match="exact sum"):
        bestpath.solve([[0.5]], "max", count=True)


def test_a_field_answers_for_places_and_survives_a_pickle() -> None:
    grid = np.array([[1, 2, 9, 1], [4, 1, 9, 1]]) << 58
    ends = [(1, 3), "left"]
    made = bestpath.field(grid, "min", end=ends, limit=5 << 58, turn_cost=1)
    for field in [made, pickle.loads(pickle.dumps(made))]:
        assert field.sources.tolist() == [[1, 3], [0, 0], [1, 0]]
        assert field.nearest.tolist() == [[1, 1, -1, 0], [2, 1, -1, 0]]
        best = field.path([(1, 1), (0, 2)])
        assert (best.total, best.moves) == ((4 << 58) + 1, "1,1 UL")
        assert not field.totals.flags.writeable
        with pytest.raises(bestpath.NoPathError):
            field.path((0, 2))
    with pytest.raises(ValueError, match="not start and end"):
        bestpath.field(grid, "min", start=(0, 0), end=(1, 1))


def test_a_field_of_the_first_format_opens() -> None:
    field = pickle.loads((HERE / "stored" / "field-1.pickle").read_bytes())
    assert (field.totals.tolist(), field.nearest.tolist()) == ([[1, 3, 4], [5, 9, 11]], [[0] * 3] * 2)
    assert (field.path((1, 2)).total, field.path((1, 2)).moves) == (11, "0:2 D")


def test_initial_totals_go_on_from_a_field() -> None:
    grid = np.random.default_rng(2).random((40, 50))
    whole = bestpath.field(grid, "min", "8", start=(3, 3))
    near = bestpath.field(grid, "min", "8", start=(3, 3), limit=3)
    assert 0 < np.isfinite(near.totals).sum() == (whole.totals <= 3).sum() < grid.size
    for initial in [near.totals, np.ma.masked_invalid(whole.totals)]:
        assert np.array_equal(bestpath.field(grid, "min", "8", initial=initial).totals, whole.totals)


def test_a_signed_minimum_is_announced_before_the_search() -> None:
    grid = np.random.default_rng(3).normal(size=(300, 300))
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        # Were the warning to come after the search, it would never come.
        for solve in [
            bestpath.solve,
            lambda grid, *rest, **options: bestpath.solve_many([grid**2, grid], *rest, **options),
        ]:
            with pytest.raises(UserWarning, match=r"shift the values.*bottleneck.*walls"):
                solve(grid, "min", time_limit=math.inf)
    with pytest.raises(ValueError, match=r"NP-hard.*a turn cost"):
        bestpath.solve(grid, "min", turn_cost=1)


def test_a_path_is_drawn_on_a_photograph_and_into_open_files() -> None:
    solution = bestpath.solve(np.ones((60, 80)), "min", "seam")
    for photo in [
        np.full((60, 80, 3), (10, 200, 90), np.uint8),
        np.full((60, 80, 4), (10, 200, 90, 255)) / 255,
    ]:
        solution.draw(file := io.BytesIO(), photo)
        image = Image.open(file)
        assert image.getpixel((image.width // 2, image.height // 2)) == (10, 200, 90)
    solution.draw(text := io.StringIO())
    bestpath.field(np.eye(30), "min", start=(9, 9), wrap="cols").draw(
        data := io.BytesIO(), (9, 29), format="svg"
    )
    assert text.getvalue().startswith("<svg")
    # The line has a rim, and breaks where it leads round the grid.
    assert data.getvalue().count(b"<polyline") == 4


def test_rasters_and_masks_are_taken_as_their_libraries_mean_them() -> None:
    values = np.array([[1, -9999.9, 1], [1, 5, 1], [1, 2, 1]], np.float32)
    raster = xr.DataArray(values[None], dims=("band", "y", "x"), attrs={"_FillValue": -9999.9})
    assert bestpath.solve(raster, "min", end=(0, 2)).total == 8
    turned = (raster[0] == 2).T
    assert bestpath.solve(raster, "min", end=(0, 2), walls=turned).total == 9
    assert bestpath.solve(raster, "min", end=[turned]).path[-1].tolist() == [2, 1]
    assert bestpath.field(raster, "min").path(turned).path[-1].tolist() == [2, 1]
    assert bestpath.stream_total([raster[0, :2], raster[0, 2:]], "max", "monotone", end=turned) == 9
    with pytest.raises(ValueError, match="grid 1: its dimensions"):
        bestpath.solve_many([raster, raster[0].T], "min", walls=turned)

    table = pd.DataFrame([[1, None], [2, 3], [9, 1]], dtype="Int64")
    assert bestpath.solve(table, "max", walls=table > 5).total == 7


def test_mypy_knows_a_place(tmp_path: Path) -> None:
    places = [
        "np.unravel_index(3, (2, 2))",
        "(0, 1)",
        "[(0, 1), 'top']",
        "np.argwhere(grid)",
        "'left'",
        "'lefft'",
    ]
    calls = [f"bestpath.solve(grid, 'min', start={place})" for place in places]
    (tmp_path / "user.py").write_text("\n".join(["import bestpath, numpy as np; grid = np.eye(2)", *calls]))
    report = subprocess.run(
        [sys.executable, "-m", "mypy", "user.py"], cwd=tmp_path, capture_output=True, text=True
    )
    assert [line.split(":")[1] for line in report.stdout.splitlines() if ": error" in line] == ["7"], report
