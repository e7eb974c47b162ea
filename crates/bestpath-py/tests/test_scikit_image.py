"""`route_through_array` and surfaces against scikit-image."""

import inspect
from typing import Any

import numpy as np
import pytest
from skimage import graph

import bestpath


def random_costs(kind: str, rng: np.random.Generator) -> np.ndarray:
    shape = tuple(rng.integers(1, 30, 2))
    if kind == "integers":
        return rng.integers(0, 256, shape).astype(np.uint8)
    if kind == "huge integers":
        return rng.integers(0, 2**62, shape)
    if kind == "wide":
        return 10 ** rng.uniform(-12, 12, shape)
    costs = rng.random(shape)
    special = rng.random(shape) < 0.3
    costs[special] = 0 if kind == "zeros" else rng.choice([-1, np.nan, np.inf, -np.inf], special.sum())
    return costs


@pytest.mark.parametrize("kind", ["integers", "huge integers", "wide", "zeros", "walls"])
@pytest.mark.parametrize("geometric", [False, True])
@pytest.mark.parametrize("diagonal", [False, True])
def test_routes_cost_the_same(kind: str, geometric: bool, diagonal: bool) -> None:
    rng = np.random.default_rng(4)
    found = 0
    for _ in range(60):
        costs = random_costs(kind, rng)
        start, end = (tuple(rng.integers(np.negative(costs.shape), costs.shape)) for _ in range(2))
        arguments = (costs, start, end, diagonal, geometric)
        # On NaN, scikit-image 0.26 returns routes that are not the cheapest, or crashes.
        tamed = (np.where(np.isnan(costs), np.inf, costs), *arguments[1:])
        try:
            theirs = graph.route_through_array(*tamed) if 0 <= costs[start] < np.inf else None
        except ValueError:
            theirs = None
        if theirs is None:
            with pytest.raises(ValueError, match=r"wall|no path"):
                bestpath.route_through_array(*arguments)
            continue
        cells, cost = bestpath.route_through_array(*arguments)
        values = costs[tuple(np.transpose(cells))].astype(float)
        lengths = np.hypot(*np.diff(cells, axis=0).T)
        walked = (lengths * (values[1:] + values[:-1]) / 2).sum() if geometric else values.sum()
        assert [cost, walked] == pytest.approx([theirs[1]] * 2, rel=1e-12, abs=0)
        assert (cells[0], cells[-1]) == (theirs[0][0], theirs[0][-1])
        assert lengths.max(initial=1) <= (np.sqrt(2) if diagonal else 1)
        found += 1
    assert found >= 10


@pytest.mark.parametrize("geometric", [False, True])
@pytest.mark.parametrize(
    ("start", "end"), [((0, 0), (-1, -1)), ([1, 1], np.array([1, 1])), ((0.0, 0.7), (0, 3))]
)
def test_the_result_has_the_same_form(start: Any, end: Any, geometric: bool) -> None:
    costs = [[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]
    ours, theirs = (
        module.route_through_array(costs, start, end, geometric=geometric) for module in (bestpath, graph)
    )
    assert repr(ours[0]) == repr(theirs[0])
    assert (type(ours[1]), ours[1]) == (type(theirs[1]), pytest.approx(theirs[1]))


def test_the_arguments_are_the_same() -> None:
    ours, theirs = (
        [
            (p.name, p.kind, p.default)
            for p in inspect.signature(module.route_through_array).parameters.values()
        ]
        for module in (bestpath, graph)
    )
    assert ours == theirs
    for start in [(2, 0), (-3, 0), (0, 0, 0)]:
        with pytest.raises(ValueError, match="start"):
            bestpath.route_through_array(np.ones((2, 2)), start, (1, 1))


@pytest.mark.parametrize(("cost", "peer"), [("cells", graph.MCP), ("distance", graph.MCP_Geometric)])
def test_surfaces_are_the_same(cost: str, peer: type) -> None:
    costs = np.random.default_rng(5).random((40, 50))
    costs[10:, 20] = costs[10, 20:] = np.inf
    starts = [(0, 0), (39, 5)]
    theirs = peer(costs).find_costs(starts)[0]
    ours = bestpath.solve(costs, "min", "8", start=starts, end="any", cost=cost, surface=True).surface
    np.testing.assert_allclose(np.where(np.isnan(ours), np.inf, ours), theirs, rtol=1e-12)
