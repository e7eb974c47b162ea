"""`MCP` and `MCP_Geometric` against scikit-image's, in any number of dimensions."""

import inspect
import itertools
from typing import Any

import numpy as np
import pytest
from skimage import graph

import bestpath


def random_case(seed: int) -> tuple[str, np.ndarray, dict[str, Any], dict[str, Any]]:
    rng = np.random.default_rng(seed)
    dimensions, name = rng.choice([1, 2, 2, 3, 3, 4, 5]), rng.choice(["MCP", "MCP_Geometric"])
    shape = tuple(rng.integers(2, [0, 40, 25, 12, 6, 4][dimensions] + 1, dimensions))
    costs = (rng.random(shape) * 9).astype(rng.choice(["f8", "f4", "i2"]), order=rng.choice(["C", "F"]))
    costs[rng.random(shape) < rng.choice([0, 0.15])] = -1 if costs.dtype.kind == "i" else np.inf
    options: dict[str, Any] = {"fully_connected": bool(rng.integers(2))}
    if rng.random() < 0.3:
        longest = 1 if name == "MCP_Geometric" else rng.choice([1, 2, 9])
        options["offsets"] = rng.integers(-longest, longest + 1, (12, dimensions))
    if rng.random() < 0.5:
        options["sampling"] = tuple(rng.uniform(0.5, 3, dimensions))

    def cells(among: np.ndarray) -> list[tuple[int, ...]]:
        return [
            tuple(cell - rng.integers(2) * np.array(shape))
            for cell in rng.permutation(np.argwhere(among))[: rng.integers(1, 4)]
        ]

    query: dict[str, Any] = {"starts": cells(costs >= 0) or [(0,) * dimensions]}
    if rng.random() < 0.5:
        query |= {"ends": cells(costs != 0), "find_all_ends": bool(rng.integers(2))}
    elif rng.random() < 0.3:
        query["max_coverage"] = rng.random()
    if rng.random() < 0.3:
        query["max_step_cost"] = 7.1
    return name, costs, options, query


@pytest.mark.parametrize("batch", range(10))
def test_random_searches(batch: int) -> None:
    for seed in range(batch * 100, batch * 100 + 100):
        name, costs, options, query = random_case(seed)
        ours, theirs = (getattr(module, name)(costs, **options) for module in (bestpath, graph))
        (totals, links), (expected, their_links) = ours.find_costs(**query), theirs.find_costs(**query)
        np.testing.assert_array_equal(ours.offsets, theirs.offsets, strict=True)
        assert (totals.dtype, links.dtype) == (expected.dtype, their_links.dtype)
        # Where a search stops, either may have left out some of the cells that tie with its last.
        last = expected[np.isfinite(expected)].max(initial=0)
        stops = "ends" in query or "max_coverage" in query
        tied = stops & (np.isclose(totals, last, rtol=1e-12) | np.isclose(expected, last, rtol=1e-12))
        np.testing.assert_allclose(totals[~tied], expected[~tied], rtol=1e-12, err_msg=str(seed))
        if "max_coverage" in query:
            assert np.isfinite(totals).sum() == np.isfinite(expected).sum()
        elif "ends" in query:
            found = [
                {tuple(np.mod(end, costs.shape)) for end in query["ends"] if own[end] < np.inf}
                for own in (totals, expected)
            ]
            assert len(found[0]) == len(found[1])
        else:
            np.testing.assert_array_equal(links == -2, their_links == -2)

        for end in np.argwhere(np.isfinite(totals))[::7]:
            path = ours.traceback(end)
            assert path[-1] == tuple(end) and path[0] in map(tuple, np.mod(query["starts"], costs.shape))
            total = 0 if name == "MCP_Geometric" else float(costs[path[0]])
            for before, cell in itertools.pairwise(path):
                step = np.subtract(cell, before)
                assert (ours.offsets[links[cell]] == step).all()
                length = np.linalg.norm(step * options.get("sampling", 1))
                total += (
                    float(costs[cell])
                    if name == "MCP"
                    else length * (float(costs[before]) + float(costs[cell])) / 2
                )
            assert total == pytest.approx(totals[path[-1]], rel=1e-12)


@pytest.mark.parametrize("name", ["MCP", "MCP_Geometric"])
@pytest.mark.parametrize("value", [-0.25, np.inf, np.finfo(float).max])
def test_odd_cells(name: str, value: float) -> None:
    costs = np.random.default_rng(0).uniform(1, 9, (6, 7))
    costs[2, 3] = value
    for starts in [(0, 0)], [(2, 3)], [(2, 3), (5, 5)]:
        (totals, _), (expected, _) = (
            getattr(module, name)(costs).find_costs(starts) for module in (bestpath, graph)
        )
        np.testing.assert_allclose(totals, expected, rtol=1e-12)


@pytest.mark.parametrize("shape", [(9,), (6, 7), (4, 5, 6), (3, 4, 3, 4)])
@pytest.mark.parametrize("geometric", [False, True])
@pytest.mark.parametrize("fully_connected", [False, True])
def test_routes(shape: tuple[int, ...], geometric: bool, fully_connected: bool) -> None:
    costs = np.random.default_rng(0).uniform(1, 9, shape)
    if len(shape) > 1:
        costs[(1,) * len(shape)] = np.nan_to_num(np.inf)
    arguments = costs, (0,) * len(shape), (-1,) * len(shape), fully_connected, geometric
    (path, total), (expected_path, expected) = (
        module.route_through_array(*arguments) for module in (bestpath, graph)
    )
    assert path == expected_path and total == pytest.approx(expected, rel=1e-12)


def test_misuse() -> None:
    search = bestpath.MCP([[1, -1, 1]])
    with pytest.raises(RuntimeError, match="find_costs"):
        search.traceback((0, 0))
    for starts in [], [(0, 3)], [(0,)]:
        with pytest.raises(ValueError, match="start"):
            search.find_costs(starts)
    with pytest.warns(FutureWarning, match="max_step_cost"):
        search.find_costs([(0, 0)], max_cost=3)
    with pytest.raises(ValueError, match="no minimum-cost path"):
        search.traceback((0, 2))
    with pytest.raises(ValueError, match="offset"):
        bestpath.MCP_Geometric([[1]], [(0, 2)])
    with pytest.raises(TypeError, match="goal_reached"):
        type("Stopping", (bestpath.MCP,), {"goal_reached": lambda *_: 0})
    assert [*inspect.signature(bestpath.MCP).parameters] == [
        "costs",
        "offsets",
        "fully_connected",
        "sampling",
    ]
