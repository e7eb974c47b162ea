"""A map's totals against GRASS, pyproj's geodesics and a plain search."""

import csv
import itertools
import math
import shutil
from pathlib import Path

import numpy as np
import pytest
from maps import UTM, Cell, Command, at, centre, costs, read, reference, write
from pyproj import Geod
from rasterio.transform import Affine

from bestpath import Map, NoPathError

GRASS = Path(__file__).with_name("grass")
CASES = list(csv.DictReader((GRASS / "expected.tsv").read_text().splitlines(), delimiter="\t"))
GEOD = Geod(ellps="WGS84")


def close(ours: object, theirs: object) -> None:
    np.testing.assert_allclose(ours, theirs, rtol=1e-9)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["surface"])
def test_grass(case: dict[str, str], run: Command, tmp_path: Path) -> None:
    shutil.copytree(GRASS, tmp_path, dirs_exist_ok=True)
    run(f"surface {case['args']} -o totals.tif --nearest nearest.tif")
    close(read(tmp_path / "totals.tif"), read(GRASS / case["surface"]) * float(case["times"]))
    if case["nearest"] != "-":
        np.testing.assert_array_equal(read(tmp_path / "nearest.tif"), read(GRASS / case["nearest"]))


@pytest.mark.parametrize(
    ("transform", "crs", "unit"),
    [
        (UTM, 32633, 1),
        (Affine(24, 9, 500_000, 7, -18, 5_200_000), 32633, 1),
        (Affine(90, 0, 1e6, 0, 70, 2e5), 2263, 1200 / 3937),
    ],
    ids=["upright", "sheared", "feet, south up"],
)
def test_projected_lengths(transform: Affine, crs: int, unit: float, tmp_path: Path) -> None:
    grid = costs().astype(float)
    grid[5:20, 17] = np.nan

    def step(a: Cell, b: Cell) -> float:
        return math.dist(centre(a, transform), centre(b, transform)) * unit * (grid[a] + grid[b]) / 2

    ground = Map(write(tmp_path / "cost.tif", grid, transform, crs))
    expected = reference(grid.shape, (12, 3), step)
    close(ground.surface(centre((12, 3), transform)).totals, expected)
    route = ground.route(centre((12, 3), transform), centre((9, 37), transform))
    close(route.total, expected[9, 37])
    close(route.length, np.hypot(*np.diff(route.coordinates, axis=0).T).sum() * unit)


@pytest.mark.parametrize(
    "transform",
    [
        Affine(0.01, 0, 10, 0, -0.01, 70),
        Affine(0.5, 0, 170, 0, -0.25, -30),
        Affine(5, 0, -180, 0, -5, 90),
        Affine(5, 0, 0, 0, 5, -90),
    ],
    ids=["north", "past 180", "globe", "globe from 0, south up"],
)
def test_geodesic_lengths(transform: Affine, tmp_path: Path) -> None:
    grid = costs(shape=(36, 72)).astype(float)

    def step(a: Cell, b: Cell) -> float:
        return GEOD.inv(*centre(a, transform), *centre(b, transform))[2] * (grid[a] + grid[b]) / 2

    ground = Map(write(tmp_path / "cost.tif", grid, transform, 4326))
    expected = reference(grid.shape, (14, 2), step, wraps=transform.a == 5)
    close(ground.surface(centre((14, 2), transform)).totals, expected)
    lon, lat = centre((20, 68), transform)
    route = ground.route(centre((14, 2), transform), ((lon + 180) % 360 - 180, lat))
    close(route.total, expected[20, 68])
    close(route.length, GEOD.line_length(*route.coordinates.T))


def test_a_line_runs_on_across_the_date_line() -> None:
    route = Map(np.ones((36, 72)), (-180, 5, 0, 90, 0, -5), 4326).route((172, 2), (-172, 2))
    assert route.coordinates[:, 0].tolist() == [172.5, 177.5, -177.5, -172.5]
    assert [x for x, _ in route.__geo_interface__["geometry"]["coordinates"]] == [172.5, 177.5, 182.5, 187.5]


@pytest.mark.parametrize("walk", ["tobler", "langmuir"])
@pytest.mark.parametrize("degrees", [False, True])
def test_walking(walk: str, degrees: bool) -> None:
    transform = Affine(4e-4, 0, 10, 0, -3e-4, 60) if degrees else UTM
    friction, height = costs().astype(float), costs(1).astype(float) * 3
    height[4:20, 9] = np.nan

    def step(a: Cell, b: Cell) -> float:
        ends = centre(a, transform), centre(b, transform)
        length = GEOD.inv(*ends[0], *ends[1])[2] if degrees else math.dist(*ends)
        climb, mean = height[b] - height[a], (friction[a] + friction[b]) / 2
        if walk == "tobler":
            return length / (6 / 3.6 * math.exp(-3.5 * abs(climb / length + 0.05))) * mean
        factor = 6 if climb >= 0 else 1.9998 if climb / length >= -0.2125 else -1.9998
        return 0.72 * length + factor * climb + length * mean

    ground = Map(friction, transform, 4326 if degrees else 32633, elevation=height, walk=walk)
    home, hut = centre((12, 3), transform), centre((5, 33), transform)
    there, back = (
        reference(height.shape, (12, 3), step),
        reference(height.shape, (12, 3), lambda a, b: step(b, a)),
    )
    close(ground.surface(home).totals, there)
    close(ground.surface(end=home).totals, back)
    close(ground.matrix([home, hut]).totals, [[0, there[5, 33]], [back[5, 33], 0]])
    close(ground.corridor(home, home).totals, there + back)
    assert there[5, 33] != back[5, 33]


@pytest.mark.parametrize("moves", [4, 8, 16, 32])
def test_the_jobs_agree(moves: int) -> None:
    grid = costs(shape=(70, 90))
    grid[10:60, 40:43] = np.nan
    ground, cells = Map(grid, UTM, 32633, moves=moves), [(3, 4), (66, 80), (30, 50), (60, 9)]
    points = [centre(cell) for cell in cells]
    surfaces = np.array([ground.surface(point).totals for point in points])
    totals = np.array([[own[cell] for cell in cells] for own in surfaces])

    matrix = ground.matrix(points)
    close(matrix.totals, totals)
    close([route.total for route in matrix.routes], totals[~np.eye(4, dtype=bool)])
    assert [tuple(route.cells[0]) for route in matrix.routes] == [cell for cell in cells for _ in range(3)]
    close([route.total for route in ground.routes(points[0], points[1:])], totals[0, 1:])
    close(
        ground.route(points[0], points[1], via=points[2:]).total, totals[0, 2] + totals[2, 3] + totals[3, 1]
    )
    close(ground.route(points[0], points[1], via=[points[2:]]).total, min(totals[0, 2:] + totals[2:, 1]))

    limit = np.nanmedian(surfaces.min(0))
    nearby = ground.surface(points, limit=limit)
    close(nearby.totals, np.where(surfaces.min(0) <= limit, surfaces.min(0), np.nan))
    close(nearby.nearest, np.where(np.isnan(nearby.totals), np.nan, surfaces.argmin(0) + 1))

    close(ground.corridor(*points[:2]).totals, surfaces[0] + surfaces[1])
    narrow = ground.corridor(*points[:2], within=0).totals
    assert np.argwhere(~np.isnan(narrow)).tolist() == sorted(ground.route(*points[:2]).cells.tolist())
    wide = ground.corridor(*points[:2], within=5).totals
    assert np.array_equal(~np.isnan(wide), surfaces[0] + surfaces[1] <= 1.05 * totals[0, 1])


def test_directions_lead_home(run: Command, tmp_path: Path) -> None:
    ground = Map(write(tmp_path / "cost.tif", costs()))
    run(f"surface cost.tif --from {at((12, 3))} --moves 8 -o totals.tif --direction way.asc")
    ways, line = read(tmp_path / "way.asc"), ground.route(centre((12, 3)), centre((2, 38)))
    assert np.isnan(ways).sum() == 1 and np.isnan(ways[12, 3])
    for (before, here), cell in zip(itertools.pairwise(line.coordinates), line.cells[1:], strict=True):
        close(ways[tuple(cell)], math.degrees(math.atan2(*(before - here)[::-1])) % 360)


def test_classes_and_scales(run: Command, tmp_path: Path) -> None:
    cover = np.random.default_rng(0).choice(np.uint8([11, 12, 13, 40, 255]), (24, 40))
    cover[3, 4] = 11
    write(tmp_path / "cover.tif", cover, nodata=255)
    (tmp_path / "costs.csv").write_text("value,cost\n11,0.1\n12,2\n13,7.3\n40,wall\n99,inf\n")
    run(f"surface cover.tif --classes costs.csv --from {at((3, 4))} -o totals.npy")
    grid = np.select([cover == 11, cover == 12, cover == 13], [0.1, 2, 7.3], np.nan)
    expected = Map(grid, UTM).surface(centre((3, 4))).totals
    np.testing.assert_array_equal(np.load(tmp_path / "totals.npy"), expected)
    table = {11: 0.1, 12: 2, 13: 7.3, 40: "wall"}
    np.testing.assert_array_equal(
        Map(cover, UTM, classes=table, wall=255).surface(centre((3, 4))).totals, expected
    )

    band = "<PAMRasterBand band='1'><Offset>2</Offset><Scale>0.5</Scale></PAMRasterBand>"
    (tmp_path / "cover.tif.aux.xml").write_text(f"<PAMDataset>{band}</PAMDataset>")
    scaled = Map(cover * 0.5 + 2, UTM, walls=cover == 255).surface(centre((3, 4))).totals
    np.testing.assert_array_equal(Map(tmp_path / "cover.tif").surface(centre((3, 4))).totals, scaled)


def test_turns_and_corners() -> None:
    assert Map(np.ones((9, 9)), moves=4, turn_cost=100).route((0, 0), (8, 8)).total == 116
    gap = [[1, np.nan], [np.nan, 1]]
    assert Map(gap).route((0, 0), (1, 1)).total == math.sqrt(2)
    with pytest.raises(NoPathError):
        Map(gap, cut_corners=False).route((0, 0), (1, 1))
