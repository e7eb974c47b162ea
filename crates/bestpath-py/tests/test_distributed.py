"""A chunked raster gives the totals of one machine, to the bit."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import dask
import dask.array as da
import numpy as np
import pytest
import xarray as xr
from distributed import Client

import bestpath


@pytest.fixture(autouse=True)
def in_this_thread(request: pytest.FixtureRequest) -> Iterator[None]:
    with dask.config.set({} if "cluster" in request.node.name else {"scheduler": "sync"}):
        yield


def check(grid: np.ndarray, chunked: da.Array, start: Any, end: Any, moves: str = "8", **rules: Any) -> None:
    rules = {"cost": "distance", **rules}
    whole = bestpath.field(grid, "min", moves, start=start, **rules)
    totals = bestpath.distributed.surface(chunked, start, moves, **rules)
    np.testing.assert_array_equal(totals.compute(), whole.totals)
    if np.isnan(whole.totals[end]):
        with pytest.raises(bestpath.NoPathError):
            bestpath.distributed.route(chunked, start, end, moves, **rules)
        return
    cells, total = bestpath.distributed.route(chunked, start, end, moves, **rules)
    assert (
        total == whole.totals[end] and tuple(cells[-1]) == end and len(np.unique(cells, axis=0)) == len(cells)
    )
    assert cells[0].tolist() in whole.sources.tolist()
    # With only its own steps allowed, the route still costs that.
    prices: dict[Any, np.ndarray] = {}
    for step, cell in zip(map(tuple, np.diff(cells, axis=0)), cells[1:], strict=True):
        prices.setdefault(step, np.full(grid.shape, np.inf))[tuple(cell)] = 0
    only = bestpath.field(grid, "min", [*prices] or moves, start=cells[:1], prices=prices, **rules)
    assert only.totals[end] == total


@pytest.mark.parametrize("seed", range(40))
def test_random_rasters(seed: int, monkeypatch: pytest.MonkeyPatch) -> None:
    # Chunks this small would have no margin.
    monkeypatch.setattr("bestpath._chunks._MARGINS", [16, 2, 1][seed % 3])
    rng = np.random.default_rng(seed)
    shape = tuple(rng.integers(1, 30, 2))
    grid = [
        rng.random(shape, "f4"),
        rng.integers(0, 2, shape),
        10 ** rng.uniform(-20, 20, shape),
        np.zeros(shape),
    ][seed % 4]
    start, end = (tuple(rng.integers(shape)) for _ in range(2))
    walls = rng.random(shape) < rng.choice([0, 0.3])
    walls[start] = walls[end] = False
    grid = np.ma.masked_array(grid, walls) if walls.any() else grid
    rules: dict[str, Any] = {
        "cost": rng.choice(["distance", "cells", "entered"]),
        "limit": rng.choice([None, None, 4]),
    }
    if rules["cost"] == "distance":
        rules["spacing"] = (0.3, 1.7)
    chunked = da.from_array(grid, tuple(rng.integers(4, 12, 2)), asarray=False)
    moves = rng.choice(["4", "8", "16", "32", "sweep", "8:-3,U,R"])
    check(grid, chunked, [start, "left"] if seed % 5 == 0 else start, end, moves, **rules)


def winding() -> np.ndarray:
    """One lane, which runs to and fro across all the chunks."""
    grid = np.random.default_rng(0).random((21, 24))
    grid[1::4, :-1] = grid[3::4, 1:] = np.nan
    return grid


def test_a_route_that_winds() -> None:
    check(winding(), da.from_array(winding(), (21, 8)), (0, 0), (20, 23))


def test_a_cluster_that_loses_a_worker(tmp_path: Path) -> None:
    def read(block: np.ndarray) -> np.ndarray:
        with (tmp_path / "reads").open("a") as reads:
            print(os.getpid(), file=reads, flush=True)
        if len((tmp_path / "reads").read_text().split()) > 9 and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            os.kill(os.getpid(), 9)
        return block

    grid = winding()[:9]
    with Client(n_workers=2, threads_per_worker=1, processes=True, dashboard_address=None):
        check(grid, da.from_array(grid, (5, 8)).map_blocks(read, meta=grid[:0, :0]), (0, 0), (8, 23))
    assert (tmp_path / "killed").exists()


def test_errors() -> None:
    costs = da.ones((9, 9), chunks=4)
    with pytest.raises(ValueError, match="off the grid"):
        bestpath.distributed.surface(costs, (9, 0))
    with pytest.raises(TypeError, match="Dask array"):
        bestpath.distributed.surface(np.ones((2, 2)), (0, 0))
    with pytest.raises(ValueError, match="a side or a corner"):
        bestpath.distributed.surface(costs, "top-bottom")
    with pytest.raises(TypeError, match="needs an end"):
        bestpath.distributed.route(costs, (0, 0), None)
    costs[2, 2] = np.nan
    with pytest.raises(ValueError, match="2,2 is a wall"):
        bestpath.distributed.surface(costs, (2, 2))
    costs[5, 6] = -1
    with pytest.raises(ValueError, match="5,6 is -1"):
        bestpath.distributed.surface(costs, (0, 0))


def test_a_data_array_has_its_no_data_and_its_dimensions():
    costs = xr.DataArray([[1, 0, 1], [1, 1, 1], [1, 1, 1]], dims=("y", "x"), attrs={"_FillValue": 0})
    start = xr.DataArray(np.arange(9).reshape(3, 3) == 2, dims=("x", "y"))
    totals = bestpath.distributed.surface(costs.chunk(2), start, "4", cost="cells").compute()
    np.testing.assert_array_equal(totals, [[3, np.nan, 5], [2, 3, 4], [1, 2, 3]])
