"""Bad input to a map is named in the user's own terms, and leaves no file."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from maps import UTM, Command, at, centre, costs, write
from rasterio.transform import Affine

from bestpath import Map

START, END = at((3, 4)), at((20, 30))
ENDS = f"--from {START} --to {END}"


@pytest.fixture(autouse=True)
def files(tmp_path: Path) -> None:
    grid = costs()
    grid[8:13, 8:13] = np.nan
    write(tmp_path / "cost.tif", grid)
    write(tmp_path / "cover.tif", costs().astype(np.uint8) // 3)
    write(tmp_path / "holes.tif", np.where(np.isnan(grid), -9999, grid))
    write(tmp_path / "shifted.tif", grid, Affine(30, 0, 500_015, 0, -20, 5_200_000))
    write(tmp_path / "coarse.tif", grid, Affine(60, 0, 500_000, 0, -20, 5_200_000))
    write(tmp_path / "small.tif", grid[:9])
    write(tmp_path / "elsewhere.tif", grid, crs=32632)
    write(tmp_path / "unnamed.tif", grid, crs=None)
    write(tmp_path / "eckert.tif", grid, crs="+proj=eck4 +datum=WGS84")
    write(tmp_path / "degrees.tif", grid, Affine(0.01, 0, 15, 0, -0.01, 47), 4326)
    (tmp_path / "costs.csv").write_text("value,cost\n0,1\n1,4\n")
    (tmp_path / "twice.csv").write_text("value,cost\n0,1\n0,4\n")
    (tmp_path / "sites.csv").write_text(f"name,x,y\nMill,{START}\nFerry,400000,5199930\n")
    (tmp_path / "gap.csv").write_text(f"name,x,y\nMill,{START}\nFerry,,5199930\n")
    (tmp_path / "cut.geojson").write_text('{"type": "Point", "coordinates": [15')
    (tmp_path / "short.geojson").write_text(
        '{"type": "Polygon", "coordinates": [[[15, 47], [15], [15, 47]]]}'
    )


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (f"cost.tif --from 400000,5199930 --to {END}", ["400000,5199930 is off the map", "500000 to 501200"]),
        (f"cost.tif --from 5199930,500135 --to {END}", ["swapped", "500135,5199930"]),
        (f"cost.tif --from 15.002,46.952 --to {END}", ["longitude and latitude", "--lonlat"]),
        (f"cost.tif --from 46.952,15.002 --to {END}", ["latitude and longitude", "swap"]),
        (f"cost.tif {ENDS} --lonlat", ["raster's own coordinates"]),
        ("degrees.tif --from 46.9,15.1 --to 15.2,46.9", ["longitude comes before latitude"]),
        (
            f"cost.tif --from {at((10, 10))} --to {END}",
            [at((10, 10)).replace(".0", ""), "60 m from", "--snap"],
        ),
        (f"cost.tif --from {at((10, 10))} --to {END} --snap 59", ["on a wall"]),
        (f"cost.tif --from {START} --to sites.csv", ["sites.csv", "Ferry", "off the map"]),
        (f"cost.tif --from {START} --to gap.csv", ["gap.csv", "3", "missing"]),
        (f"cost.tif --from {START} --to cut.geojson", ["cut.geojson", "not valid GeoJSON"]),
        (f"cost.tif --from {START} --to short.geojson", ["short.geojson", "fewer than two coordinates"]),
        (f"cost.tif --from {START} --to absent.shp", ["absent.shp", "nor a file"]),
        (f"cost.tif --from {START} --to shifted.tif", ["shifted.tif", "does not line up"]),
        (f"cover.tif {ENDS} --classes costs.csv", ["class 2", "has no cost"]),
        (f"cover.tif {ENDS} --classes twice.csv", ["twice.csv", "two costs"]),
        (f"holes.tif {ENDS}", ["500255,5199830 is -9999", "--wall"]),
        (f"--elevation holes.tif --walk tobler {ENDS}", ["500255,5199830 is -9999", "--wall"]),
        (f"--elevation cost.tif {ENDS}", ["--walk"]),
        (f"cost.tif --walk tobler {ENDS}", ["--elevation"]),
        (f"cost.tif --walk tobler --elevation shifted.tif {ENDS}", ["500015,5200000, not 500000,5200000"]),
        (f"cost.tif --walk tobler --elevation coarse.tif {ENDS}", ["60 x 20, not 30 x 20"]),
        (f"cost.tif --walk tobler --elevation small.tif {ENDS}", ["9 rows"]),
        (f"cost.tif --walk tobler --elevation elsewhere.tif {ENDS}", ["EPSG:32632, not EPSG:32633"]),
        (f"cost.tif {ENDS} --crs EPSG:32632", ["EPSG:32633, not EPSG:32632"]),
        (f"unnamed.tif {ENDS} --crs EPSG:1", ["EPSG:1 is not known"]),
        ("unnamed.tif --from 15,46.9 --to 15,46.9 --lonlat", ["unknown", "--crs"]),
        ("eckert.tif --from 15,46.9 --to 15,46.9 --lonlat", ["cannot convert"]),
        (f"cost.tif {ENDS} --turn-cost -1", ["turn cost"]),
    ],
)
def test_errors(line: str, words: list[str], run: Command) -> None:
    message = run.error(f"route {line} -o route.geojson --draw route.png")
    assert [word for word in words if word not in message] == [], message


@pytest.mark.parametrize(
    ("line", "word"),
    [
        (f"surface cost.tif --from {START} -o cost.tif", "cost.tif"),
        (f"surface cost.tif --from {START} -o a.tif --nearest a.tif", "two outputs"),
        (f"surface cost.tif --from {START} -o a.tif --nearest no/b.tif", "b.tif"),
        (f"surface cost.tif --from {START} -o a.gpkg", ".tif"),
        (f"surface cost.tif --from {START} -o a.gpkg::hours", "leave out ::LAYER"),
        (f"surface cost.tif --from {START} -o a.tif --limit -1", "limit"),
        (f"surface cost.tif {ENDS} -o a.tif", "cannot be used with"),
        (f"corridor cost.tif {ENDS} -o a.tif --turn-cost 1", "turn cost"),
        ("matrix cost.tif --sites sites.csv -o sites.csv", "sites.csv"),
    ],
)
def test_outputs(line: str, word: str, run: Command) -> None:
    assert word in run.error(line)


def test_advice_works(run: Command) -> None:
    assert "moved 60 m" in run(f"route cost.tif --from {at((10, 10))} --to {END} --snap 60").stderr
    expected = run.json(f"route cost.tif {ENDS}")
    assert run.json(f"route holes.tif {ENDS} --wall -9999") == expected
    assert run.json(f"route unnamed.tif {ENDS} --crs EPSG:32633") == expected
    assert run.json(f"route eckert.tif {ENDS}") == expected


def test_snapping_finds_the_nearest_open_cell() -> None:
    random, transform = np.random.default_rng(0), Affine(24, 9, 500_000, 7, -50, 5_200_000)
    for _ in range(200):
        walls = random.random((12, 15)) < 0.95
        walls[tuple(random.integers(12, size=2))] = False
        cell = random.permutation(np.argwhere(walls))[0]
        point = centre(cell + random.uniform(-0.49, 0.49, 2), transform)
        nearest = min(
            np.argwhere(~walls), key=lambda cell: np.hypot(*np.subtract(centre(cell, transform), point))
        )
        assert (
            Map(np.ones(walls.shape), transform, walls=walls, snap=1e4).surface(point).totals[tuple(nearest)]
            == 0
        )


def test_web_mercator_warns() -> None:
    with pytest.warns(UserWarning, match=r"Web Mercator.* 2\.00 times"):
        Map(costs(), (0, 30, 0, 8_400_000, 0, -30), 3857)


def test_a_repeated_meridian_warns() -> None:
    with pytest.warns(UserWarning, match="more than 360"):
        Map(np.ones((3, 361)), (-180.5, 1, 0, 1.5, 0, -1), 4326)


def test_solve_points_to_map_route(command: str, tmp_path: Path) -> None:
    line = [command, "solve", "cost.tif", "--min", "--start", "500135,5199930"]
    done = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2 and "map route" in done.stderr


def test_python_names_its_own_arguments(tmp_path: Path) -> None:
    ground = Map(tmp_path / "cost.tif")
    with pytest.raises(ValueError, match="lonlat=True"):
        ground.surface((15.002, 46.952))
    with pytest.raises(ValueError, match="snap="):
        ground.surface(centre((10, 10)))
    with pytest.raises(ValueError, match="off the map"):
        ground.surface((np.nan, np.inf))
    with pytest.raises(TypeError, match=r"via=\[place\]"):
        ground.route(centre((3, 4)), centre((3, 9)), via=centre((3, 5)))
    with pytest.raises(ValueError, match=r"cost\.tif"):
        ground.surface(centre((3, 4))).save(tmp_path / "cost.tif")
    with pytest.raises(FileNotFoundError):
        Map(tmp_path / "absent.tif")
    with pytest.raises(ValueError, match="Affine"):
        Map(costs(), (1, 2, 3, 4, 5, 6))
    assert Map(costs(), tuple(UTM)[:6]).transform == Map(costs(), UTM.to_gdal()).transform == UTM.to_gdal()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("walk", value) for value in (5, True, ["tobler"], "run")],
        *[(name, value) for name in ("source", "elevation") for value in (5, [["a"]], np.ones((2, 2, 2)))],
        *[("transform", value) for value in (5, "abcdef", (1, 2))],
        *[("crs", value) for value in (4.5, "Mercator")],
        *[("classes", value) for value in (5, {"a": 1}, {1: "a"})],
        *[(name, value) for name in ("turn_cost", "snap", "wall") for value in ("a", 10**400)],
        *[(name, np.ones(3)) for name in ("lonlat", "cut_corners", "walls", "moves", "band", "threads")],
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_wrong_argument_is_named(name: str, value: object) -> None:
    arguments = {"source": costs(), "transform": UTM, "elevation": costs(), "walk": "tobler", name: value}
    with pytest.raises((TypeError, ValueError, OverflowError), match=rf"\b{name}\b"):
        Map(**arguments)


@pytest.mark.parametrize("wrong", [5, np.ones((2, 2, 2)), (10**400, 1), [None]], ids=range(4))
def test_a_wrong_argument_of_a_job_is_named(wrong: object) -> None:
    ground, point = Map(costs()), (1, 1)
    calls = {
        "start": lambda: ground.route(wrong, point),
        "end": lambda: ground.corridor(point, wrong),
        "ends": lambda: ground.routes(point, wrong),
        "via": lambda: ground.route(point, point, [wrong]),
        "sites": lambda: ground.matrix(wrong),
        "limit": lambda: ground.surface(point, limit=[wrong]),
        "values": lambda: ground.save(wrong, "a.tif"),
        "file": lambda: ground.route(point, point).save(wrong),
    }
    for name, call in calls.items():
        with pytest.raises((TypeError, ValueError, OverflowError), match=rf"^{name}\b"):
            call()


def test_a_setting_that_would_do_nothing_is_reported():
    with pytest.raises(ValueError, match="vertical system"):
        Map(costs(), UTM, "EPSG:32633+63600")
    with pytest.warns(UserWarning, match="band is for a file"):
        Map(costs(), band=2)
    with pytest.raises(TypeError, match="True or False"):
        Map(costs(), straighten="no")
