"""Slope functions, grade limits, profiles and scores."""

import math
import pickle
from itertools import pairwise

import numpy as np
import pytest
import shapely
from maps import UTM, at, centre, costs, reference, write
from scipy.ndimage import map_coordinates

import bestpath

# The cost of a metre at the grades 0.1 and -0.3, worked out from the published formulas.
VALUES = {
    "tobler": (1.014275, 1.439325),
    "tobler-offpath": (1.690459, 2.398875),
    "naismith": (1.32, 0.72),
    "langmuir:0.5,8,1,-3": (2.3, 2.4),
    "herzog": (4.430872, 2.319978),
    "llobera-sluckin": (4.775763, 1.936843),
    "minetti": (4.899135, 2.207515),
    "wheeled:8": (2.5625, 15.0625),
}


def hills(seed=0):
    rows, cols = np.mgrid[:24, :40]
    return 4 * rows + 12 * np.sin(cols / 4) + np.random.default_rng(seed).uniform(0, 1.5, rows.shape)


def metre(grade, **options):
    made = bestpath.Map(np.ones((1, 2)), UTM, 32633, elevation=[[100, 100 + 30 * grade]], **options)
    return made.surface(centre((0, 0))).totals[0, 1] / 30


@pytest.mark.parametrize("walk", VALUES)
def test_each_function_has_its_published_values(walk):
    assert (metre(0.1, walk=walk), metre(-0.3, walk=walk)) == pytest.approx(VALUES[walk], rel=1e-6)
    assert all(metre(grade, walk=walk) > 0 for grade in np.linspace(-3, 3, 61))
    made = bestpath.Map(costs(), UTM, 32633, elevation=4 * hills(), walk=walk, moves=32)
    route = made.route(centre((23, 0)), centre((1, 30)))
    assert route.total == pytest.approx(made.surface(centre((23, 0))).totals[1, 30])


def test_a_table_is_linear_between_its_rows_and_barred_outside(run):
    table = {-20: 3, 0: 1, 10: 2}
    assert [metre(grade, slope_table=table) for grade in (-0.2, -0.05, 0.1)] == pytest.approx([3, 1.5, 2])
    assert math.isnan(metre(0.101, slope_table=table))
    write(run.folder / "dem.tif", np.array([[100, 101.5]]))
    (run.folder / "table.csv").write_text("\ufeffGrade,Cost\r\n10%,2\r\n-20%,3\r\n0%,1\r\n")
    line = f"--elevation dem.tif --slope-table table.csv --from {at((0, 0))}"
    assert run.json(f"route {line} --to {at((0, 1))}")["total"] == pytest.approx(45)
    assert "not known to be seconds" in run.error(f"surface {line} --limit 1h -o out.tif")
    with pytest.raises(ValueError, match="no grade below 0"):
        metre(0, slope_table={0: 1, 10: 2})


def test_a_function_of_ones_own_is_followed_closely():
    def stairs(grade):
        return None if grade > 0.35 else 0.6 * math.exp(3.5 * abs(grade + 0.05)) + (grade > 0.123456)

    for grade in [*np.random.default_rng(0).uniform(-2, 0.35, 20), 0.1234, 0.1235, 0.35]:
        assert metre(grade, walk=stairs) == pytest.approx(stairs(grade), rel=2e-6)
    assert math.isnan(metre(0.351, walk=stairs))
    with pytest.warns(UserWarning, match="below 0 at a grade of -0.5"):
        made = bestpath.Map(None, UTM, elevation=hills(), walk=lambda grade: 0.5 + grade)
    ends = centre((0, 0)), centre((20, 9))
    assert pickle.loads(pickle.dumps(made)).route(*ends).total == made.route(*ends).total


def test_a_grade_limit_agrees_with_a_plain_search():
    dem, grid = hills(), costs().astype(float)

    def step(a, b):
        length = math.dist(centre(a), centre(b))
        return length * (grid[a] + grid[b]) / 2 if abs(dem[a] - dem[b]) <= 0.12 * length else math.nan

    totals = bestpath.Map(grid, UTM, elevation=dem, max_grade=12).surface(centre((12, 20))).totals
    np.testing.assert_allclose(totals, reference(dem.shape, (12, 20), step), rtol=1e-12)


def measured(dem, coordinates):
    """The rise and the length of each part of a line, and the angle of each of its turns."""
    cells = np.array([(~UTM @ tuple(point))[::-1] for point in coordinates]).round(6) - 0.5
    rises, lengths = [], []
    for (a, b), ends in zip(pairwise(cells), pairwise(coordinates), strict=True):
        count = int(abs(b - a).max())
        rises += [*np.diff(map_coordinates(dem, np.linspace(a, b, count + 1).T, order=1, mode="nearest"))]
        lengths += [math.dist(*ends) / count] * count
    headings = np.diff(coordinates, axis=0) @ [1, 1j]
    return np.array(rises), np.array(lengths), abs(np.angle(headings[1:] / headings[:-1], deg=True))


@pytest.mark.parametrize("straighten", [False, True])
def test_a_road_keeps_its_limits_and_its_profile_adds_up(straighten):
    dem = 0.7 * hills()
    made = bestpath.Map(
        None, UTM, 32633, elevation=dem, max_grade=10, max_turn=60, moves=32, straighten=straighten
    )
    route = made.route(centre((2, 20)), centre((21, 20)))
    rises, lengths, turns = measured(dem, route.coordinates)
    assert turns.max() <= 60 + 1e-9 and route.length > 1.3 * 19 * 20
    assert (
        route.max_grade == pytest.approx(100 * (abs(rises) / lengths).max()) and route.max_grade <= 10 + 1e-9
    )
    assert (route.ascent, route.descent) == pytest.approx((rises.clip(0).sum(), -rises.clip(None, 0).sum()))
    total = route.line_total or route.total
    assert route.profile[-1].tolist() == pytest.approx([lengths.sum(), dem[21, 20], total])
    assert made.score(route).total == pytest.approx(total) == route.length


def test_no_route_says_the_least_grade_that_has_one():
    ends = centre((0, 20)), centre((23, 20))
    with pytest.raises(bestpath.NoPathError, match="within a grade of 1%") as refusal:
        bestpath.Map(None, UTM, elevation=hills(), max_grade=1).route(*ends)
    least = float(str(refusal.value).split()[-1].rstrip("%"))
    assert bestpath.Map(None, UTM, elevation=hills(), max_grade=least).route(*ends).max_grade > least - 0.1
    with pytest.raises(bestpath.NoPathError):
        bestpath.Map(None, UTM, elevation=hills(), max_grade=least - 0.1).route(*ends)


@pytest.mark.parametrize("file", ["line.gpx", "line.geojson", "line.csv"])
def test_a_saved_route_scores_its_own_total(run, file):
    write(run.folder / "cost.tif", costs())
    write(run.folder / "dem.tif", hills())
    options = "--elevation dem.tif --walk tobler --moves 16 --turn-cost 9"
    route = run.json(f"route cost.tif {options} --from {at((0, 0))} --to {at((20, 33))} -o {file}")
    score = run.json(f"score cost.tif {file} {options}")
    assert score["total"] == pytest.approx(route["total"]) == score["best"]
    assert route["profile"][-1] == pytest.approx(
        {"distance": score["length"], "height": hills()[20, 33], "total": score["total"]}
    )
    assert run.json(f"score {file} {options}")["ascent"] == pytest.approx(route["ascent"])


def test_any_line_is_integrated_over_the_cells_that_it_crosses():
    rng, grid = np.random.default_rng(0), costs().astype(float)
    line = shapely.LineString([UTM @ tuple(corner) for corner in rng.uniform(0, (40, 24), (6, 2))])
    boxes = [shapely.box(*UTM @ (col, row + 1), *UTM @ (col + 1, row)) for row, col in np.ndindex(grid.shape)]
    expected = shapely.length(shapely.intersection(boxes, line)) @ grid.ravel()
    for same in line, line.segmentize(7):
        score = bestpath.Map(grid, UTM, 32633).score(same)
        assert (score.total, score.length) == pytest.approx((expected, line.length), rel=1e-4)
    assert pickle.loads(pickle.dumps(score)).best.total == score.best.total < score.total
    blocked = bestpath.Map(grid, UTM, 32633, barrier=line.interpolate(200)).score(line)
    assert not blocked.valid and blocked.total is None and "meets a wall" in blocked.fault
    assert "too steep" in bestpath.Map(None, UTM, elevation=hills(), max_grade=3).score(line).fault


def test_a_slope_table_without_a_header_keeps_its_first_row(tmp_path):
    def total(text):
        (tmp_path / "slopes.csv").write_text(text, encoding="utf-8")
        made = bestpath.Map(elevation=[[0.2, 0]], slope_table=tmp_path / "slopes.csv")
        return made.route((0.5, 0.5), (1.5, 0.5)).total

    for first in "-30,3", "-30%,3", "\N{MINUS SIGN}30,3", "2024 survey\n-30%,3":
        assert total(f"{first}\n-10,1\n30,4\n") == pytest.approx(2)
    with pytest.raises(ValueError, match="3 fields"):
        total("-30,3,steep\n-10,1\n30,4\n")
    with pytest.raises(ValueError, match="write 150%"):
        total("grade,cost\n-30,150%\n30,4\n")
