"""`solve` and `field` in three dimensions."""

import io
import pickle
from typing import Any

import numpy as np
import pytest
import xarray as xr
from skimage import graph

import bestpath

VOLUME = np.random.default_rng(0).uniform(1, 9, (11, 20, 33))


@pytest.mark.parametrize("moves", ["6", 18, "26"])
@pytest.mark.parametrize("view", [VOLUME, VOLUME.T, VOLUME[::-1, ::2, 1:], VOLUME[:1], VOLUME[:, :2, :1]])
def test_against_scikit_image(moves: Any, view: np.ndarray) -> None:
    offsets = [
        step
        for step in np.argwhere(np.ones((3, 3, 3))) - 1
        if 0 < abs(step).sum() <= {6: 1, 18: 2, 26: 3}[int(moves)]
    ]
    theirs = graph.MCP_Geometric(view, offsets, sampling=(2.5, 1, 0.7))
    expected, rules = theirs.find_costs([(0, 0, 0)])[0], {"cost": "distance", "spacing": (2.5, 1, 0.7)}
    best = bestpath.solve(view, "min", moves, surface=True, **rules)
    np.testing.assert_allclose(best.surface, expected, rtol=1e-12)
    np.testing.assert_array_equal(best.path, theirs.traceback((-1, -1, -1)))
    np.testing.assert_array_equal(bestpath.field(view, "min", offsets, **rules).totals, best.surface)


def test_fields() -> None:
    starts, end = [(9, 3, 30), (0, 18, 2)], (5, 10, 16)
    found = bestpath.field(VOLUME, "min", "26", start=starts, walls=VOLUME > 8.9)
    singles = np.array(
        [bestpath.field(VOLUME, "min", "26", start=start, walls=VOLUME > 8.9).totals for start in starts]
    )
    np.testing.assert_array_equal(found.totals, singles.min(0))
    np.testing.assert_array_equal(found.nearest, np.where(VOLUME > 8.9, -1, singles.argmin(0)))
    np.testing.assert_array_equal(found.sources, starts)
    path = pickle.loads(pickle.dumps(found)).path(end)
    assert VOLUME[tuple(path.path.T)].sum() == pytest.approx(found.totals[end])
    assert bestpath.field(VOLUME, "min", "26", end=end, walls=VOLUME > 8.9).path(
        starts
    ).total == pytest.approx(path.total)
    again = bestpath.field(VOLUME, "min", "26", initial=found.totals, limit=30, walls=VOLUME > 8.9)
    np.testing.assert_array_equal(again.totals, np.where(found.totals <= 30, found.totals, np.nan))
    for picture in found, found.path(end):
        picture.draw(file := io.BytesIO())
        assert file.getvalue().startswith(b"\x89PNG")


def test_options() -> None:
    ones = np.ones((3, 3, 3), int)
    best = bestpath.solve(ones, "min", "6", count=True)
    assert (best.total, best.count, type(best.total)) == (7, 90, int)
    assert bestpath.solve(-ones, "max", 26, weights={(1, 1, 1): 0}).moves == "0,0,0 1:1:1 1:1:1"
    assert bestpath.solve(ones, "min", [(1, 1, 1)], prices={(1, 1, 1): 5 * ones}).total == 13
    assert bestpath.solve(ones, "min", [(2, 2, 2)], cost="entered", prices={(2, 2, 2): 0.5}).total == 1.5
    assert (
        bestpath.solve(VOLUME - 5, "min", "6", cost="bottleneck").total
        == bestpath.solve(VOLUME, "min", "6", cost="bottleneck").total - 5
    )


def test_masks() -> None:
    walls, ends = VOLUME > 8.8, np.zeros(VOLUME.shape, bool)
    ends[-1] = True
    expected = bestpath.solve(VOLUME, "min", "6", walls=walls, end=np.argwhere(ends & ~walls)).total
    named = xr.DataArray(VOLUME, dims=["z", "y", "x"])
    assert bestpath.solve(np.ma.masked_array(VOLUME, walls), "min", "6", end=ends).total == expected
    assert bestpath.solve(named, "min", "6", walls=(named > 8.8).T, end=ends).total == expected


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"start": (0, 20, 0)}, "0,20,0 is outside"),
        ({"start": (0, 1)}, "three integers"),
        ({"end": "top"}, "three integers"),
        ({"walls": VOLUME > 0}, "0,0,0 is a wall"),
        ({"walls": VOLUME.T > 0}, "shape"),
        ({"turn_cost": 1}, "turn cost"),
        ({"wrap": "cols"}, "wrapping"),
        ({"reach": 2}, "reach"),
        ({"spacing": (1, 2), "cost": "distance"}, "3 numbers"),
        ({"spacing": 2}, "distance"),
        ({"weights": {(1, 1, 0): 2}}, "1:1:0"),
        ({"goal": "max"}, "above 0"),
        ({"moves": [(0, 0, 9)]}, "0:0:9"),
        ({"moves": "8"}, "'26'"),
        ({"grid": VOLUME[0]}, "three dimensions"),
    ],
)
def test_errors(options: dict[str, Any], words: str) -> None:
    with pytest.raises(ValueError, match=words):
        bestpath.solve(**{"grid": VOLUME, "goal": "min", "moves": "6", **options})


def test_an_unknown_keyword_is_refused_even_if_it_is_none():
    with pytest.raises(TypeError, match="bogus"):
        bestpath.solve(np.ones((2, 2, 2)), "min", "6", bogus=None)
