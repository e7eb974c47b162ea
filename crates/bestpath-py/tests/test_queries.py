"""Routers and batches."""

import io
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import xarray as xr

import bestpath

ROUTE = {"moves": "8", "cost": "distance", "cut_corners": False}


def total_or_nan(grid, goal, **options):
    try:
        return bestpath.solve(grid, goal, **options).total
    except ValueError:
        return np.nan


@pytest.mark.parametrize("highest", [1, 9])
@pytest.mark.parametrize("dtype", ["u1", "f4", "f8"])
def test_a_router_agrees_with_solve_through_updates(highest, dtype):
    rng = np.random.default_rng(highest)
    grid = np.ma.array(
        rng.integers(1, highest + 1, (70, 50)).astype(dtype), mask=rng.random((70, 50)) < 0.3
    ).T
    router = bestpath.Router(grid, **ROUTE)
    for turn in range(4):
        starts, ends = rng.permutation(np.argwhere(~grid.mask))[:40].reshape(2, 20, 2)
        expected = [
            total_or_nan(grid, "min", start=a, end=b, **ROUTE) for a, b in zip(starts, ends, strict=True)
        ]
        np.testing.assert_allclose(router.totals(starts, ends), expected, rtol=1e-12)
        closed, opened = rng.permutation(np.argwhere(np.ones(grid.shape)))[:200].reshape(2, 100, 2)
        router.update(closed, np.nan)
        router.update(opened, np.ones(100, int))
        grid[tuple(closed.T)], grid[tuple(opened.T)] = np.ma.masked, 1
        if turn == 2:
            router.rebuild()


def test_a_route_is_a_solution_on_the_routers_own_copy():
    grid = np.array([[2**60, 1, 1], [1, 5, 1]])
    router = bestpath.Router(grid, walls=grid == 5)
    grid[:] = 0
    route = router.route(np.array([1, 0]), (1, 2))
    assert (route.total, route.moves, route.optimal, len(route.path)) == (2**60 + 4, "URRD", True, 5)
    route.draw(picture := io.BytesIO())
    assert picture.getvalue().startswith(b"\x89PNG")
    router.update((0, 1), np.nan)
    with pytest.raises(bestpath.NoPathError):
        router.route((1, 0), (1, 2))
    assert router.totals([], []).shape == (0,)


def test_threads_may_query_while_one_updates():
    router = bestpath.Router(np.ones((60, 60)), **ROUTE)

    def work(turn):
        if turn % 10 == 0:
            router.update((0, 30), np.nan if turn % 20 else 1)
        return round(router.route((0, 0), (0, 59)).total, 6)

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(work, range(400))) == {59, round(57 + 2 * 2**0.5, 6)}


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda router: router.route((0, 0), (0, -1)), "end 0,-1 is off the grid"),
        (lambda router: router.route((0, 0.0), (0, 1)), "start must be two integers"),
        (
            lambda router: router.totals([(0, 0), (1, 1)], [(0, 1), (0, 1)]),
            "query 1: the start 1,1 is a wall",
        ),
        (lambda router: router.totals([(0, 0), (0, 0)], [(0, 1)]), "query 1 lacks one"),
        (lambda router: router.totals(np.ma.masked_equal([(0, 1)], 1), [(0, 1)]), "masked entries"),
        (lambda router: router.totals(np.nonzero(np.eye(2)), [(0, 1)] * 2), "np.argwhere"),
        (lambda router: router.update([(0, 0), (0, 1)], [5, -1]), "change 1: .* gain"),
        (lambda router: router.update([(0, 0), (2, 1)], 5), "change 1: the cell 2,1 is off the grid"),
        (lambda router: router.update([(0, 0), (0, 1)], [5]), "change 1 lacks one"),
        (lambda _: bestpath.Router([[1, -1]]), "-1 at 0,1 lets a step gain"),
        (lambda _: bestpath.Router([[1, 1]], breaks=1), "does not go with many queries"),
    ],
)
def test_bad_input_is_named_and_leaves_the_router_as_it_was(call, words):
    router = bestpath.Router([[1, 2], [3, np.nan]])
    with pytest.raises((ValueError, TypeError), match=words):
        call(router)
    assert router.route((1, 0), (0, 1)).total == 6


@pytest.mark.parametrize(
    ("options", "values", "words"),
    [
        ({"prices": dict.fromkeys("RLUD", 5)}, [-1, -10, 1], "change 1: the value -10 at 0,1"),
        ({"cost": "steps"}, [-1, 1, -np.inf], "change 2: the cell 0,2 is -inf"),
        ({}, [1e308, 1, -1], "change 0: overflow"),
    ],
)
def test_an_update_blames_the_change_that_is_at_fault(options, values, words):
    with pytest.raises(ValueError, match=words):
        bestpath.Router(np.ones((2, 3)), **options).update([(0, 0), (0, 1), (0, 2)], values)


@pytest.mark.parametrize("moves", ["dtw", "monotone", "8"])
def test_a_batch_agrees_with_solve(moves):
    rng = np.random.default_rng(1)
    grids, walls = rng.random((7, 6, 45)).T, rng.random((45, 6, 7)) < 0.15
    shapes = rng.integers(1, (7, 8), (45, 2))
    starts = rng.integers(0, shapes // 2 + (shapes == 1))
    batch = bestpath.solve_batch(grids, "min", moves, starts=starts, shapes=shapes, walls=walls)
    assert len(batch) == 45 and batch.optimal.all() and 0 < np.isnan(batch.totals).sum() < 40
    for index, (rows, cols) in enumerate(shapes):
        own = {"moves": moves, "start": starts[index], "walls": walls[index, :rows, :cols]}
        np.testing.assert_allclose(
            batch.totals[index], total_or_nan(grids[index, :rows, :cols], "min", **own)
        )
        if np.isnan(batch.totals[index]):
            assert not batch.masks[index].any()
            with pytest.raises(bestpath.NoPathError, match=f"grid {index}"):
                batch.path(index)
        else:
            assert sorted(batch.path(index).tolist()) == np.argwhere(batch.masks[index]).tolist()
            assert grids[index][batch.masks[index]].sum() == pytest.approx(batch.totals[index])


def test_batches_of_one_grid_and_of_none():
    assert bestpath.solve_batch([[[1, 2]]], "max", "dtw").path(-1).tolist() == [[0, 0], [0, 1]]
    assert bestpath.solve_batch(np.zeros((0, 2, 3)), "min").masks.shape == (0, 2, 3)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"ends": [(0, 0), (2, 0)]}, "grid 1: the end 2,0 is off the grid"),
        ({"ends": [(0, 0), (1, 1)], "shapes": [(1, 1), (1, 1)]}, "grid 1: the end 1,1 is off the grid"),
        ({"starts": [(0, 0)]}, "2 grids and 1 starts"),
        ({"shapes": [(2, 2), (2, 3)]}, "grid 1: the shape 2 x 3"),
        ({"walls": np.zeros((4, 2), bool)}, "walls has the shape"),
        ({"end": (0, 0), "ends": [(0, 0), (0, 0)]}, "not both"),
    ],
)
def test_a_bad_batch_is_named(options, words):
    with pytest.raises(ValueError, match=words):
        bestpath.solve_batch(np.ones((2, 2, 2)), "min", "dtw", **options)


def test_a_batch_warns_of_end_in_place_of_ends():
    with pytest.warns(UserWarning, match="pass ends="):
        bestpath.solve_batch(np.ones((2, 3, 3)), "min", end=np.array([(1, 1), (2, 2)]))
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        batch = bestpath.solve_batch(np.ones((2, 3, 3)), "min", end=(1, 1))
    with pytest.raises(TypeError, match="integer"):
        batch.path(1.0)


def test_solve_many_warns_of_as_many_ends_as_grids():
    with pytest.warns(UserWarning, match="solve_batch"):
        bestpath.solve_many(np.ones((2, 3, 3)), "min", end=np.array([(1, 1), (2, 2)]))
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        bestpath.solve_many(np.ones((2, 3, 3)), "min", end=(1, 1))


def test_a_batch_reads_a_data_array_as_solve_does():
    values = np.array([[[1, 0, 1], [1, 1, 1], [5, 5, 1]]] * 2)
    grids = xr.DataArray(values, dims=("time", "y", "x"), attrs={"_FillValue": 0})
    for batch in grids, list(grids):
        assert bestpath.solve_batch(batch, "min").totals.tolist() == [5, 5]
    walls = xr.DataArray(
        [[False, False, False], [False, False, False], [False, True, False]], dims=("x", "y")
    )
    assert bestpath.solve_batch(grids, "min", walls=walls).totals.tolist() == [9, 9]


def test_a_batch_makes_no_worker_for_a_thread_that_it_cannot_use():
    assert bestpath.solve_batch(np.ones((2, 2, 2)), "min", "dtw", threads=10**12).totals.tolist() == [2, 2]
