"""Barriers, costs that are laid over a map, buffers, and ranges of classes. Shapely is the reference."""

import json

import numpy as np
import pyproj
import pytest
import shapely
from maps import UTM, at, centre, costs, read, write
from rasterio.transform import Affine

import bestpath

SHAPE = (24, 40)
SKEWED = Affine(24, 9, 500_000, 7, -20, 5_200_000)


def centres(transform=UTM):
    return shapely.points([centre(cell, transform) for cell in np.ndindex(SHAPE)]).reshape(SHAPE)


def point(col, row, transform=UTM):
    return centre((row - 0.5, col - 0.5), transform)


def save(file, *shapes):
    features = [
        {"type": "Feature", "properties": {}, "geometry": shape.__geo_interface__} for shape in shapes
    ]
    crs = {"type": "name", "properties": {"name": "EPSG:32633"}}
    file.write_text(json.dumps({"type": "FeatureCollection", "crs": crs, "features": features}))


def fence(rng, turn):
    """A line or a thin polygon from the top edge to the bottom one. Half pass through corners of cells."""
    cols, rows = rng.uniform(3, 37, 4), [0, *np.sort(rng.uniform(1, 23, 2)), 24]
    corners = np.round([cols, rows]) if turn % 2 else np.array([cols, rows])
    if turn % 5 == 0:
        corners = np.array([[6, 30], [0, 24]]) if turn % 2 else np.array([[33, 9], [0, 24]])
    line = shapely.LineString([point(*corner) for corner in corners.T])
    return line.buffer(rng.uniform(0.1, 12)) if turn % 3 == 0 else line


@pytest.mark.parametrize("moves", [4, 8, 16, 32])
def test_barriers_are_watertight_and_streams_are_paid_for(moves):
    rng = np.random.default_rng(moves)
    ends = centre((12, 0)), centre((11, 39))
    for turn in range(120):
        shape = fence(rng, turn)
        with pytest.raises(bestpath.NoPathError):
            bestpath.Map(costs(), UTM, 32633, moves=moves, barrier=shape).route(*ends)
        # With a gap at the top, the route and its straight line must go round.
        gapped = shape.intersection(shapely.box(*point(-9, 33), *point(49, 3)))
        route = bestpath.Map(costs(), UTM, 32633, moves=moves, barrier=gapped, straighten=True).route(*ends)
        for line in route.coordinates, [centre(cell) for cell in route.cells]:
            assert not shapely.LineString(line).crosses(gapped)
        if shape.geom_type == "LineString":
            free = bestpath.Map(np.zeros(SHAPE), UTM, 32633, moves=moves, set=[(shape, 1)], straighten=True)
            assert free.route(*ends).line_total >= 20 - 1e-9


@pytest.mark.parametrize("transform", [UTM, SKEWED])
def test_a_buffer_holds_the_centres_within_its_width(transform):
    rng = np.random.default_rng(1)
    for turn in range(30):
        corners = [point(*corner, transform) for corner in rng.uniform((4, -3), (36, 20), (3, 2))]
        shape, width = (
            [shapely.LineString, shapely.Polygon, shapely.MultiPoint][turn % 3](corners),
            rng.uniform(45, 130),
        )
        made = bestpath.Map(np.ones(SHAPE), transform, 32633, set=[(shape, 7)], buffer=[(shape, width)])
        np.testing.assert_array_equal(covered(made), shapely.distance(centres(transform), shape) <= width)


def test_overlays_apply_in_their_order_and_barriers_last(run):
    grid = costs()
    grid[:, 20] = np.nan
    write(run.folder / "cost.tif", grid)
    one, other = shapely.box(*point(5, 9), *point(30, 2)), shapely.box(*point(10, 20), *point(15, 4))
    save(run.folder / "one.geojson", one, one)
    save(run.folder / "other.geojson", other)
    mask = np.zeros(SHAPE, np.uint8)
    mask[3, 12] = 4
    write(run.folder / "mask.tif", mask)
    run(
        f"surface cost.tif --barrier mask.tif --buffer mask.tif=20 --times other.geojson=5 "
        f"--set one.geojson=2 --times one.geojson=0.1 --from {at((0, 0))} -o ours.tif"
    )
    expected = grid.astype(float)
    expected[other.contains(centres())] *= 5
    expected[one.contains(centres())] = 2 * 0.1
    expected[2:5, 12] = np.nan
    np.testing.assert_array_equal(
        read(run.folder / "ours.tif"), bestpath.Map(expected, UTM).surface(centre((0, 0))).totals
    )


def test_an_overlay_that_misses_or_is_misnamed_is_reported(run):
    write(run.folder / "cost.tif", costs())
    save(run.folder / "far.geojson", shapely.LineString([(0, 0), (9, 9)]))
    ends = f"route cost.tif --from {at((0, 0))} --to {at((5, 5))}"
    assert "warning: far.geojson misses the map" in run(f"{ends} --barrier far.geojson").stderr
    assert "which no --barrier" in run.error(f"{ends} --buffer far.geojson=5")
    assert "must be 0 or more" in run.error(f"{ends} --set far.geojson=-1")
    assert "an equals sign" in run.error(f"{ends} --times far.geojson")
    assert "far.geojson" in run.error(f"{ends} --barrier far.geojson -o far.geojson")


def test_classes_may_be_ranges(run):
    write(run.folder / "slope.tif", np.array([[-4, 0, 4.5, 5, 10, 12]], np.float32))
    (run.folder / "ranges.csv").write_text("From;To;Cost\n5;10;3\n-inf;5;1,5\n11;inf;8\n")
    expected = bestpath.Map([[1.5, 1.5, 1.5, 3, 3, 8]], UTM).surface(centre((0, 0))).totals
    run(f"surface slope.tif --classes ranges.csv --from {at((0, 0))} -o ours.tif")
    np.testing.assert_array_equal(read(run.folder / "ours.tif"), expected)
    ranged = bestpath.Map(run.folder / "slope.tif", classes={(-9, 5): 1.5, (5, 10): 3, 12: 8})
    np.testing.assert_array_equal(ranged.surface(centre((0, 0))).totals, expected)
    with pytest.raises(ValueError, match="0 to 6 and 5 to 20 overlap"):
        bestpath.Map([[1]], classes={(0, 6): 1, (5, 20): 2})


def test_a_clearance_is_in_metres_and_the_nearest_cell_is_found():
    grid = np.ones(SHAPE)
    grid[8:16, 20] = np.nan
    route = bestpath.Map(grid, UTM, 32633, clearance=70).route(centre((12, 2)), centre((12, 38)))
    walls = shapely.MultiPoint(centres()[np.isnan(grid)])
    assert 70 < shapely.MultiPoint(route.coordinates).distance(walls) < 90
    with pytest.raises(ValueError, match="within the clearance of a wall"):
        bestpath.Map(grid, UTM, 32633, clearance=70).route(centre((12, 2)), centre((12, 21)))
    near = bestpath.Map(grid, UTM, 32633, clearance=70, or_nearest=True)
    for route in (
        near.route(centre((12, 2)), centre((12, 20))),
        near.routes(centre((12, 2)), centre((12, 20)))[0],
    ):
        assert not route.reached and route.cells[-1].tolist() == [12, 17]


def covered(made):
    return made.__getstate__()["costs"]["values"] == 7


def lonlat(folder, shape):
    (folder / "shape.geojson").write_text(json.dumps(shape.__geo_interface__))
    return folder / "shape.geojson"


@pytest.mark.parametrize(
    "far", [shapely.box(-166, -1, -164, 1), shapely.LineString([(-165.03, -1), (-165.03, 1)])]
)
def test_a_feature_on_the_far_side_of_the_earth_misses_the_map(far, tmp_path):
    with pytest.warns(UserWarning, match="misses the map"):
        assert not covered(bestpath.Map(np.ones(SHAPE), UTM, 32633, set={lonlat(tmp_path, far): 7})).any()
    with pytest.raises(ValueError, match="off the map"):
        bestpath.Map(np.ones(SHAPE), UTM, 32633).route(centre((0, 0)), lonlat(tmp_path, far))


def test_a_polygon_round_most_of_the_earth_keeps_its_edge_on_the_map(tmp_path):
    hole = shapely.box(15.004, 46.951, 15.011, 46.952)
    ocean = shapely.box(-180, -80, 180, 80).difference(hole)
    inside, outside = (
        covered(bestpath.Map(np.ones(SHAPE), UTM, 32633, set={lonlat(tmp_path, shape): 7}))
        for shape in (hole, ocean)
    )
    assert inside.any() and (inside != outside).all()


def test_a_river_that_is_narrower_than_a_cell_is_paid_for():
    rng = np.random.default_rng(2)
    for _ in range(60):
        ends = [point(rng.uniform(3, 37), row) for row in (-1, 25)]
        river = shapely.LineString(ends).buffer(rng.uniform(2, 14))
        made = bestpath.Map(np.zeros(SHAPE), UTM, 32633, moves=16, set=[(river, 1)])
        assert made.route(centre((12, 0)), centre((11, 39))).total >= 20 - 1e-9


@pytest.mark.parametrize("shape", [shapely.LineString([(15, 5), (15, 65)]), shapely.Point(15, 65)])
def test_a_buffer_in_degrees_follows_the_latitude(shape):
    transform, radius = Affine(0.25, 0, 0, 0, -0.25, 72), 300_000
    made = bestpath.Map(np.ones((288, 120)), transform, 4326, set=[(shape, 7)], buffer=[(shape, radius)])
    x, y = centre(np.indices((288, 120)), transform)
    along = shapely.get_coordinates(shapely.segmentize(shape, 0.5))
    geodesic = pyproj.Geod(ellps="WGS84")
    distance = np.min([geodesic.inv(x, y, x * 0 + lon, y * 0 + lat)[2] for lon, lat in along], axis=0)
    assert (
        covered(made)[distance < 0.99 * radius].all() and not covered(made)[distance > 1.015 * radius].any()
    )


def test_an_edge_that_goes_the_long_way_round_is_reported():
    world = np.ones((18, 36)), Affine(10, 0, -180, 0, -10, 90), 4326
    with pytest.warns(UserWarning, match="long way round the Earth.* 185,30"):
        bestpath.Map(*world, barrier=shapely.LineString([(175, -30), (-175, 30)]))


def test_a_dense_track_across_the_antimeridian_is_reported_on_a_projected_map(tmp_path):
    fiji = np.ones((20, 20)), Affine(100, 0, 818_500, 0, -100, 8_141_000), 32760
    with pytest.warns(UserWarning, match="long way round the Earth.* 180.001,"):
        bestpath.Map(
            *fiji, barrier=lonlat(tmp_path, shapely.LineString([(179.999, -16.8), (-179.999, -16.8)]))
        )


@pytest.mark.parametrize("transform", [Affine(0.1, 0, 179, 0, -0.1, -16), Affine(18, 0, 0, 0, -4, 40)])
def test_areas_across_the_antimeridian_are_valid(transform):
    grid = np.ones((20, 20))
    grid[8:11, 14:17] = np.nan
    made = bestpath.Map(grid, transform, 4326, lonlat=True)
    for starts in [(1, 1)], [(1, 1), (18, 9)]:
        surface = made.surface([centre(cell, transform) for cell in starts])
        for areas in surface.catchments(), surface.zones(float(np.nanmedian(surface.totals))):
            for feature in areas.__geo_interface__["features"]:
                assert shapely.geometry.shape(feature["geometry"]).is_valid


def test_a_network_and_a_score_see_a_gap_at_a_corner(caplog):
    grid = np.where(np.eye(10, dtype=bool), np.nan, 1)
    with caplog.at_level("INFO", "bestpath"):
        bestpath.Map(grid).network([(3.5, 6.5), (6.5, 3.5)])
    assert "slips between" in caplog.text
    assert not bestpath.Map(grid, cut_corners=False).score([(3.25, 6.75), (6.75, 3.25)]).valid


def test_a_line_to_score_may_follow_the_options(run):
    write(run.folder / "cost.tif", costs())
    save(run.folder / "line.geojson", shapely.LineString([centre((0, 0)), centre((5, 5))]))
    assert run.json("score cost.tif --moves 16 line.geojson") == run.json(
        "score cost.tif line.geojson --moves 16"
    )
    assert "the line to score" in run.error("score --moves 16")


def test_a_collection_is_scored_in_its_order():
    parts = [shapely.LineString(line) for line in ([(0.5, 0.5), (5.5, 0.5)], [(5.5, 0.5), (5.5, 5.5)])]
    assert bestpath.Map(np.ones((9, 9))).score(shapely.GeometryCollection(parts)).total == pytest.approx(10)


def test_a_straight_line_with_a_turn_cost_has_no_excess_over_itself(run):
    grid = np.ones(SHAPE)
    grid[:20, 20] = np.nan
    write(run.folder / "cost.tif", grid)
    options = "cost.tif --straighten --turn-cost 500"
    run(f"route {options} --from {at((2, 2))} --to {at((2, 38))} -o line.geojson")
    assert run(f"score {options} line.geojson").stdout.split()[-2:] == ["excess", "none"]


def test_an_overlays_file_gives_its_warnings(run):
    write(run.folder / "cost.tif", np.ones((2, 2)), Affine(1, 0, 0, 0, -1, 2), None)
    (run.folder / "wall.pgm").write_text("P2 2 2 1\n0 1\n0 0\n")
    (run.folder / "wall.wld").write_text("not numbers")
    assert "wall.wld" in run("route cost.tif --barrier wall.pgm --from 0.5,0.5 --to 1.5,0.5").stderr
