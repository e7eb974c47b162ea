"""Every way to hold a grid gives one answer."""

import tracemalloc
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest

import bestpath

DTYPES = [np.dtype(code).newbyteorder(order) for code in "?bBhHiIlLqQefdg" for order in "<>"]


def unaligned(grid: np.ndarray) -> np.ndarray:
    return np.frombuffer(b"x" + grid.tobytes(), grid.dtype, offset=1).reshape(grid.shape)


def field(grid: np.ndarray) -> np.ndarray:
    records = np.zeros(grid.shape, [("value", grid.dtype), ("tag", "u1")])
    records["value"] = grid
    return records["value"]


LAYOUTS: dict[str, Callable[[np.ndarray], Any]] = {
    "c": np.ascontiguousarray,
    "fortran": np.asfortranarray,
    "transposed": lambda grid: grid.T.copy().T,
    "reversed": lambda grid: grid[::-1, ::-1].copy()[::-1, ::-1],
    "upside down": lambda grid: grid[::-1].copy()[::-1],
    "every other": lambda grid: grid.repeat(2, 0).repeat(3, 1)[::2, 1::3],
    "read-only": lambda grid: np.frombuffer(grid.tobytes(), grid.dtype).reshape(grid.shape),
    "unaligned": unaligned,
    "field": field,
    "masked": lambda grid: np.ma.array(grid, mask=False),
    "lists": lambda grid: grid.tolist(),
    "rows": list,
    "objects": lambda grid: grid.astype(object),
    "frame": lambda grid: pd.DataFrame(grid.astype(grid.dtype.newbyteorder("="))),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_each_type_and_layout_gives_one_answer(dtype: np.dtype, layout: str) -> None:
    plain = np.random.default_rng(1).integers(0, 2 if dtype.kind == "b" else 100, (7, 11))
    grid = LAYOUTS[layout](plain.astype(dtype))
    for goal, moves in [("max", "seam"), ("min", "ridge"), ("max", "sweep"), ("min", "8"), ("max", "4")]:
        solution = bestpath.solve(grid, goal, moves)
        assert solution.total == bestpath.solve(plain, goal, moves).total
        assert solution.total == plain[tuple(solution.path.T)].sum()
        assert type(solution.total) is (float if dtype.kind == "f" else int)
    assert np.array_equal(grid, plain)


def test_broadcast_and_mapped_arrays(tmp_path: Path) -> None:
    assert bestpath.solve(np.broadcast_to([3, 1, 2], (50, 3)), "min", "seam").total == 50
    assert bestpath.solve(np.broadcast_to([[3], [1]], (2, 50)), "max", "ridge").total == 150
    np.save(tmp_path / "grid.npy", [[1, 2], [4, 3]])
    assert bestpath.solve(np.load(tmp_path / "grid.npy", mmap_mode="r"), "max").moves == "DR"
    with pytest.raises(MemoryError):
        bestpath.solve(np.broadcast_to(1, (10**9, 10**9)), "min")


@pytest.mark.parametrize("layout", ["c", "fortran", "reversed", "every other", "read-only"])
@pytest.mark.parametrize("dtype", ["?", "u1", "i8", "f4"])
def test_native_arrays_are_not_copied(dtype: str, layout: str) -> None:
    grid = LAYOUTS[layout](np.ones((1000, 1000), dtype))
    tracemalloc.start()
    bestpath.solve(grid, "min", "seam")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < grid.size / 4


def test_any_byte_but_zero_is_true() -> None:
    flags = np.array([[0, 2], [255, 0]], np.uint8).view(bool)
    assert bestpath.solve(flags, "max", "seam").total == 2
    assert bestpath.solve([[1, 9], [9, 2]], "max", "seam", walls=flags).total == 3
    assert bestpath.solve([[1, 9], [9, 2]], "min", "seam", start=flags, end="any").total == 9


def test_integers_are_never_rounded() -> None:
    odd = 2**53 + 1
    columns = {"a": np.array([odd], np.uint64), "b": [-1]}
    missing = {"a": pd.array([odd], "Int64"), "b": pd.array([None], "Int64")}
    for grid in [[[np.uint64(odd), -1]], pd.DataFrame(columns), pd.DataFrame(missing)]:
        assert bestpath.solve(grid, "max", "seam").total == odd
    for grid in [[[2**63, -1]], [[2**64, 1]], [[10**400]], [[2**62], [2**62]], [[10**400, 0.5]]]:
        with pytest.raises(OverflowError):
            bestpath.solve(grid, "max", "seam")
    assert bestpath.solve([[Fraction(1, 2), 2**70]], "min", "seam").total == 0.5


@pytest.mark.skipif(np.finfo(np.longdouble).max == np.finfo(float).max, reason="longdouble is float64")
def test_a_huge_longdouble_does_not_become_a_wall() -> None:
    with pytest.raises(OverflowError):
        bestpath.solve(np.array([[1, np.longdouble(10) ** 400]]), "min", "seam")


def test_every_kind_of_wall_counts() -> None:
    grid = np.array([[1, 2, 3, 4]])
    masked = np.ma.masked_equal(grid, 1)
    nullable = pd.DataFrame([[None, 2.5, 3, 4]], dtype="Float64")
    for walled in [masked, list(masked), np.where(grid == 1, np.nan, grid), [[np.inf, 2, 3, 4]], nullable]:
        assert bestpath.solve(walled, "min", "seam").path.tolist() == [[0, 1]]
    walls = grid == 2
    assert bestpath.solve(masked, "min", "seam", walls=walls).total == 3
    assert (masked.mask.sum(), walls.sum()) == (1, 1)
    fortran = np.asfortranarray([[False, True, False], [False, False, False]])
    assert bestpath.solve(np.ones((2, 3)), "min", end=(0, 2), walls=fortran).moves == "DRRU"


@pytest.mark.parametrize(
    ("grid", "error"),
    [
        ([1, 2], ValueError),
        (np.zeros((2, 2, 2)), ValueError),
        (np.zeros((0, 3)), ValueError),
        ([[]], ValueError),
        ([[1, 2], [3]], ValueError),
        ([[1, -np.inf]], ValueError),
        ([[1j]], TypeError),
        ([["1"]], TypeError),
        ([[1, None]], TypeError),
        (np.zeros((1, 1), "m8[s]"), TypeError),
        (None, TypeError),
    ],
)
def test_bad_grids_are_refused(grid: Any, error: type[Exception]) -> None:
    with pytest.raises(error):
        bestpath.solve(grid, "min")
