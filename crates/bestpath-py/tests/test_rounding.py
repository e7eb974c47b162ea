"""Float totals: streams add up as exactly as paths do, and a result that rounding may have spoilt says so."""

import json
import math
import subprocess
import warnings

import numpy as np
import pytest

import bestpath


@pytest.mark.parametrize(
    ("moves", "options"),
    [
        ("seam", {}),
        ("seam", {"jump_cost": 0.1, "reach": 2}),
        ("seam", {"cost": "distance"}),
        ("DL,DR", {"start": "top", "end": "bottom"}),
        ("sweep", {}),
        ("monotone", {"cost": "distance"}),
    ],
)
def test_a_long_stream_agrees_with_the_path(moves: str, options: dict[str, object]) -> None:
    grid = np.full((200_000, 3), 0.1)
    grid[::7, 1] = 0.3
    for goal in ("min", "max"):
        streamed = bestpath.stream_total(np.array_split(grid, 9), goal, moves, **options)
        assert math.isclose(streamed, bestpath.solve(grid, goal, moves, **options).total, rel_tol=1e-13)


def test_the_command_streams_the_total_of_its_json(command: str) -> None:
    words = [command, "solve", "--min", "--moves", "seam", "--format"]
    total, whole = (
        subprocess.check_output([*words, f], input=b"0.1 0.1\n" * 100_000) for f in ("total", "json")
    )
    assert float(total) == json.loads(whole)["total"] == 10000


@pytest.mark.parametrize("form", ["total", "json"])
def test_cancelling_values_get_a_warning(command: str, form: str) -> None:
    words = [command, "solve", "--max", "--moves", "seam", "--format", form]
    assert (
        b"rounding may hide"
        in subprocess.run(words, input=b"5 # 1\n1e30 # 0\n-1e30 # 0\n", capture_output=True).stderr
    )
    assert subprocess.run(words, input=b"5 # 1\n-3 # 0\n-1e30 # 0\n", capture_output=True).stderr == b""


def test_python_warns_only_where_huge_values_have_both_signs() -> None:
    grid = np.array([[5, np.nan, 1], [1e30, np.nan, 0], [-1e30, np.nan, 0]])
    for solve in (bestpath.solve, lambda grid, *rules: bestpath.stream_total([grid], *rules)):
        with pytest.warns(UserWarning, match="rounding may hide"):
            solve(grid, "max", "seam")
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            solve(np.minimum(grid, 9), "max", "seam")
