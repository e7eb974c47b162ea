"""A map and its results survive pickling, and so do the pickles of earlier releases."""

import pickle
from pathlib import Path

import numpy as np
import pytest
import shapely
from maps import UTM, centre, costs, write
from rasterio.transform import Affine

from bestpath import Map

A, B, C = centre((3, 4)), centre((20, 30)), centre((9, 37))


def results(ground, sites=(A, B, C)):
    a, b, _ = sites
    named = dict(zip("ABC", sites, strict=True))
    return [
        ground.route(a, b),
        ground.routes(a, named),
        ground.surface(end=named, limit=2000),
        ground.corridor(a, b, within=5),
        ground.matrix(named),
    ]


def contents(result, folder):
    """All that a user can get from a result."""
    names = "total length start end cells coordinates totals nearest direction best names __geo_interface__"
    file = folder / ("a.tif" if type(result).__name__ in ("Surface", "Corridor") else "a.csv")
    result.save(file)
    values = [getattr(result, name, None) for name in names.split()]
    return [repr(result), file.read_bytes(), result._repr_png_(), *values]


@pytest.mark.parametrize("kind", ["array", "classes", "feet", "walking"])
def test_round_trips(kind, tmp_path):
    cover = write(
        tmp_path / "cover.tif", costs().astype(np.int16), crs="+proj=tmerc +lon_0=9 +x_0=5e5 +datum=WGS84"
    )
    feet = write(tmp_path / "feet.tif", costs(1), crs="EPSG:32633+6360")
    walls = np.zeros((24, 40), bool)
    walls[5:20, 17] = True
    ground = {
        "array": lambda: Map(np.asfortranarray(costs()), UTM, walls=walls, moves=16, cut_corners=False),
        "classes": lambda: Map(cover, classes={n: n / 3 for n in range(9)}, wall=8, snap=99),
        "feet": lambda: Map(elevation=feet, walk="tobler", walls=walls),
        "walking": lambda: Map(costs(), elevation=feet, walk="langmuir", moves=4),
    }[kind]()
    expected = results(ground)
    stored = pickle.dumps((ground, expected))
    cover.unlink(), feet.unlink()
    copy, copies = pickle.loads(stored)
    assert (copy.shape, copy.transform, copy.crs) == (ground.shape, ground.transform, ground.crs)
    for original, *others in zip(expected, copies, results(copy), strict=True):
        for other in others:
            np.testing.assert_equal(contents(other, tmp_path), contents(original, tmp_path))


def test_settings_and_inputs_are_kept(tmp_path):
    file = write(tmp_path / "cost.tif", costs())
    ground, ends = Map(file, lonlat=True, turn_cost=50), ((15.002, 46.952), (15.012, 46.95))
    copy = pickle.loads(pickle.dumps(ground))
    assert copy.route(*ends).__geo_interface__ == ground.route(*ends).__geo_interface__
    with pytest.raises(ValueError, match="is the input"):
        copy.save(costs(), file)


def stored_example():
    """What `stored/map-1.pickle` holds. Its polygon and its line are tall enough to be stored as shapes."""
    grid = np.arange(900).reshape(300, 3) % 7 + 1
    ground = Map(
        grid.astype(np.uint8), Affine(1, 0, 5e5, 0, -1, 300), 32633, elevation=grid / 9, walk="tobler", wall=7
    )
    sites = (
        (500_001.5, 299.5),
        shapely.box(5e5, 0, 500_001, 290),
        shapely.LineString([(500_002.5, 1), (500_002.5, 290)]),
    )
    return [ground, *results(ground, sites)]


def test_the_first_stored_format_opens():
    ground, *stored = pickle.loads((Path(__file__).parent / "stored" / "map-1.pickle").read_bytes())
    today, *expected = stored_example()
    assert (ground.crs, ground.transform) == (today.crs, today.transform)
    assert [*map(repr, stored)] == [*map(repr, expected)]
    np.testing.assert_allclose(
        ground.surface((500_001.5, 299.5)).totals, today.surface((500_001.5, 299.5)).totals
    )
    np.testing.assert_array_equal(stored[2].nearest, expected[2].nearest)


def test_a_later_format_is_refused():
    ground = Map(costs(), UTM)
    for thing in ground, *results(ground):
        with pytest.raises(ValueError, match="later release"):
            object.__new__(type(thing)).__setstate__({**thing.__getstate__(), "version": 2})
