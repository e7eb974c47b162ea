"""Places come from files that GDAL writes, and GDAL reads back all that a map writes."""

import csv
import json
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import geopandas
import numpy as np
import pytest
import rasterio
import rasterio.features
import rioxarray
import shapely
from maps import UTM, Command, at, centre, costs, read, write
from pyproj import CRS, Transformer
from rasterio.transform import Affine

from bestpath import Map

ALBERS = "+proj=aea +lat_0=23 +lon_0=-96 +lat_1=29.5 +lat_2=45.5 +x_0=70 +y_0=900 +datum=WGS84"
# A system, a longitude and latitude in it, and the metres by which PROJ's choice of datum shift may differ.
SYSTEMS = [
    (32633, (15.3, 47), 0.001),
    (32756, (151, -33.9), 0.001),
    (3035, (9, 52), 0.001),
    (5070, (-100, 40), 2),
    (2263, (-73.9, 40.7), 2),
    (2154, (2.3, 48.8), 0.001),
    (3413, (-40, 72), 0.001),
    (3031, (60, -75), 0.001),
    (5179, (127, 37.5), 0.001),
    (2193, (174.8, -41.3), 0.001),
    (27700, (-1.5, 53), 5),
    (2056, (7.6, 46), 5),
    (28992, (5, 52), 5),
    (2100, (23.7, 38), 5),
    (31467, (9, 50), 5),
    (26915, (-93, 45), 2),
    (26715, (-93, 45), 20),
    (ALBERS, (-100, 40), 0.001),
    ("+proj=tmerc +lon_0=17 +k=0.9999 +x_0=1000 +datum=WGS84 +units=us-ft", (17.5, 45), 0.001),
    ("+proj=laea +lat_0=5 +lon_0=20 +datum=WGS84", (25, 0), 0.001),
    ("+proj=lcc +lat_0=40 +lon_0=10 +lat_1=43 +lat_2=62 +datum=WGS84", (12, 50), 0.001),
    ("+proj=stere +lat_0=90 +lat_ts=75 +lon_0=10 +datum=WGS84", (30, 80), 0.001),
    ("+proj=aeqd +lat_0=30 +lon_0=60 +datum=WGS84", (61, 31), 0.001),
    ("+proj=sinu +R=6371007.181", (1, 10), 0.001),
]


@pytest.mark.parametrize(("crs", "point", "slack"), SYSTEMS, ids=lambda value: str(value)[:11])
@pytest.mark.parametrize("kind", ["tif", "asc"])
def test_conversions(
    crs: int | str, point: tuple[float, float], slack: float, kind: str, tmp_path: Path
) -> None:
    forward = Transformer.from_crs(4326, CRS(crs), always_xy=True)
    x, y = forward.transform(*point)
    transform = Affine(100, 0, x - 450, 0, -100, y + 350)
    ground = Map(write(tmp_path / f"cost.{kind}", costs(), transform, crs), lonlat=True)
    route = ground.route(point, forward.transform(*centre((20, 30), transform), direction="INVERSE"))
    assert route.cells[[0, -1]].tolist() == [[3, 4], [20, 30]]
    expected = [centre(cell, transform) for cell in route.cells]
    np.testing.assert_allclose(
        np.transpose(forward.transform(*route.coordinates.T)), expected, 0, slack * 3.3
    )


def same(found: Any, crs: int | str | None) -> bool:
    if crs is None:
        return not (found and found.is_projected)
    return found.to_epsg() == crs or CRS(crs).equals(found, ignore_axis_order=True)


@pytest.mark.parametrize(
    ("transform", "crs"),
    [
        (UTM, 32633),
        (Affine(30, 0, 5e5, 0, -20, 2e6), ALBERS),
        (UTM, 2263),
        (Affine(0.01, 0, 179.9, 0, -0.01, 50), 4326),
        (Affine(24, 9, 5e5, 7, -18, 5e6), 32633),
        (UTM, None),
    ],
    ids=["UTM", "no code", "feet", "degrees", "rotated", "no system"],
)
@pytest.mark.parametrize("marks", ["Area", "Point"])
def test_results_lie_where_the_input_does(
    transform: Affine, crs: int | str | None, marks: str, run: Command, tmp_path: Path
) -> None:
    grid = costs()
    grid[0, :5] = -1
    with rasterio.open(write(tmp_path / "cost.tif", grid, transform, crs, nodata=-1), "r+") as raster:
        raster.update_tags(AREA_OR_POINT=marks)
    start, end = at((3, 4), transform), at((20, 30), transform)
    expected = Map(grid, transform, crs and CRS(crs), wall=-1).surface(centre((3, 4), transform)).totals
    for name in ["totals.tif"] if transform.b else ["totals.tif", "totals.asc"]:
        run(f"surface cost.tif --from {start} -o {name}")
        np.testing.assert_allclose(read(tmp_path / name), expected, rtol=1e-12)
        with rasterio.open(tmp_path / name) as ours:
            assert ours.transform.almost_equals(transform, 1e-9)
            assert same(ours.crs, crs)

    answer = run.json(f"route cost.tif --from {start} --to {end} -o route.geojson")
    lines = geopandas.read_file(tmp_path / "route.geojson")
    assert crs is None or same(lines.crs, crs)
    assert lines[["total", "length"]].to_numpy().tolist() == [[answer["total"], answer["length"]]]
    assert lines.get_coordinates().to_numpy().tolist() == answer["coordinates"]
    np.testing.assert_allclose(answer["coordinates"][-1], centre((20, 30), transform), rtol=1e-12)


def test_a_large_raster_is_the_same_on_any_threads(run: Command, tmp_path: Path) -> None:
    grid = costs(shape=(700, 2100))
    grid[200:400, 300:900] = np.nan
    write(tmp_path / "cost.tif", grid, compress="deflate", tiled=True)
    for threads in 1, 3:
        run(f"surface cost.tif --from {at((3, 4))} --threads {threads} -o {threads}.tif")
    assert (tmp_path / "1.tif").read_bytes() == (tmp_path / "3.tif").read_bytes()
    assert (tmp_path / "1.tif").stat().st_size < 0.8 * 8 * grid.size
    np.testing.assert_array_equal(read(tmp_path / "1.tif"), Map(grid, UTM).surface(centre((3, 4))).totals)


@pytest.mark.parametrize("name", ["place.geojson", "place.shp"])
@pytest.mark.parametrize("crs", [32633, 4326, 3035])
def test_shapes_cover_the_cells_that_gdal_burns(name: str, crs: int, tmp_path: Path) -> None:
    ground, random = Map(costs(), UTM, 32633), np.random.default_rng(crs)
    for _ in range(8):
        corners = random.uniform((499_900, 5_199_400), (501_300, 5_200_100), (6, 2))
        area = shapely.MultiPoint(corners).convex_hull
        holed, line = area.difference(area.centroid.buffer(70)), shapely.LineString(corners)
        for shape in holed, line, shapely.MultiPoint([centre((1, 2)), centre((20, 7))]):
            features = geopandas.GeoSeries([shape], crs=32633).to_crs(crs)
            features.to_file(tmp_path / name)
            burnt = rasterio.features.rasterize(
                [shape], ground.shape, transform=UTM, all_touched=shape is line
            )
            for place in tmp_path / name, features, burnt:
                np.testing.assert_array_equal(ground.surface(place).totals == 0, burnt)


def test_names_stay_text(run: Command, tmp_path: Path) -> None:
    names = ["=1+1", 'a, "b"', "<c> & ]]>", "서울"]
    write(tmp_path / "cost.tif", costs())
    points = shapely.points([centre(cell) for cell in [(1, 2), (20, 7), (9, 30), (22, 38)]])
    geopandas.GeoDataFrame({"Name": names}, geometry=points, crs=32633).to_crs(4326).to_file(
        tmp_path / "sites.shp"
    )
    run("matrix cost.tif --sites sites.shp -o matrix.csv --routes routes.geojson --draw map.svg")

    header, *rows = csv.reader((tmp_path / "matrix.csv").read_text("utf-8").splitlines())
    assert header[1:] == [row[0] for row in rows] == ["'=1+1", *names[1:]]
    routes = geopandas.read_file(tmp_path / "routes.geojson")
    assert len(routes) == 12
    for start, end, total in routes[["from", "to", "total"]].to_numpy():
        assert float(rows[names.index(start)][1 + names.index(end)]) == total
    texts = set(ElementTree.parse(tmp_path / "map.svg").getroot().itertext())
    assert texts >= {*names, "500400"}


@pytest.mark.parametrize(
    "text",
    [
        "name,x,y\nA,500135,5199930\n",
        "\ufeffName;Easting;Northing\r\nA;500135,5;5199930,5\r\n\r\n",
        "id\tlat\tlon\nA\t46.95290\t15.00177\n",
        'Sites of 2024\n\n"latitude","longitude","name"\n"46,95290","15,00177","A"\n',
    ],
)
def test_tables_of_sites(text: str, tmp_path: Path) -> None:
    (tmp_path / "sites.csv").write_bytes(text.encode())
    route = Map(costs(), UTM, 32633).route(tmp_path / "sites.csv", centre((0, 0)))
    assert (route.start, route.cells[0].tolist()) == ("A", [3, 4])


def test_routes_to_each_and_to_none(run: Command, tmp_path: Path) -> None:
    grid = costs()
    grid[:, 20] = np.nan
    write(tmp_path / "cost.tif", grid)
    (tmp_path / "ends.csv").write_text(f"name,x,y\nnear,{at((9, 9))}\nfar,{at((9, 30))}\n")
    answer = run.json(f"route cost.tif --from {at((3, 4))} --to ends.csv --each -o lines.csv")
    assert [(route["to"], route["status"]) for route in answer["routes"]] == [
        ("near", "optimal"),
        ("far", "no-path"),
    ]
    points = np.loadtxt(tmp_path / "lines.csv", delimiter=",", skiprows=1, usecols=(0, 1))
    assert points.tolist() == answer["routes"][0]["coordinates"]
    assert run("matrix cost.tif --sites ends.csv").stdout == "from,near,far\nnear,0,\nfar,,0\n"

    ends = f"--from {at((3, 4))} --to {at((9, 30))}"
    assert (
        json.loads(run(f"route cost.tif {ends} --format json -o none.geojson", code=1).stdout)["total"]
        is None
    )
    run(f"corridor cost.tif {ends} -o none.tif", code=1)
    assert not list(tmp_path.glob("*none*"))


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_data_arrays_keep_their_position(tmp_path: Path) -> None:
    grid = (costs() * 10).astype(np.int16)
    grid[5:20, 17] = -1
    file = write(tmp_path / "cost.tif", grid, nodata=-1)
    ends = centre((12, 3)), centre((9, 37))
    expected = Map(file).route(*ends)
    stored, masked = (rioxarray.open_rasterio(file, masked=masked).load() for masked in (False, True))
    for array in stored, masked, masked[0].T, masked.sortby("y"), masked[:, 1:, 2:]:
        route = Map(array).route(*ends)
        assert route.total == pytest.approx(expected.total, rel=1e-12)
        np.testing.assert_allclose(route.coordinates, expected.coordinates)
    with pytest.raises(ValueError, match="walls does not line up"):
        Map(masked, walls=masked.isnull().sortby("y"))
    coarse = Map(masked[:, ::2, ::3])
    assert (coarse.transform, coarse.crs) == ((499_970, 90, 0, 5_200_010, 0, -40), "EPSG:32633")


def test_python_saves_and_draws(tmp_path: Path) -> None:
    ground, sites = Map(costs(), UTM, CRS(32633)), {"A": centre((3, 4)), "B": centre((20, 30))}
    route, matrix = ground.route(*sites.values()), ground.matrix(sites)
    surface, corridor = ground.surface(sites), ground.corridor(*sites.values(), within=9)
    for totals in surface, corridor:
        totals.save(tmp_path / "totals.tif")
        np.testing.assert_array_equal(read(tmp_path / "totals.tif"), totals.totals)
    route.save(tmp_path / "route.geojson")
    assert geopandas.read_file(tmp_path / "route.geojson").geometry[0] == shapely.geometry.shape(route)
    matrix.save(tmp_path / "matrix.csv")
    assert (tmp_path / "matrix.csv").read_text() == f"from,A,B\nA,0,{matrix[0, 1]}\nB,{matrix[1, 0]},0\n"
    for result in route, matrix, matrix.routes, surface, corridor:
        result.draw(tmp_path / "map.svg")
        assert "500400" in (tmp_path / "map.svg").read_text("utf-8")
        assert result._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize("crs", [2100, 2039, 27700, 3035, 2263])
def test_a_shapefile_in_the_raster_system_stays_put(crs: int, tmp_path: Path) -> None:
    west, south, east, north = CRS(crs).area_of_use.bounds
    x, y = Transformer.from_crs(4326, crs, always_xy=True).transform((west + east) / 2, (south + north) / 2)
    geopandas.GeoSeries([shapely.Point(x, y)], crs=crs).to_file(tmp_path / "site.shp")
    assert Map(costs(), (x - 4.5, 1, 0, y + 3.5, 0, -1), crs).surface(tmp_path / "site.shp").totals[3, 4] == 0


def test_old_shapefiles(tmp_path: Path) -> None:
    cells = {"Gone": (1, 2), "Zürich": (20, 7), "Bern": (9, 30)}
    points = shapely.points([centre(cell) for cell in cells.values()])
    geopandas.GeoDataFrame({"name": [*cells]}, geometry=points, crs=32633).to_file(
        tmp_path / "a.shp", encoding="cp1252"
    )
    (tmp_path / "a.cpg").unlink()
    table = bytearray((tmp_path / "a.dbf").read_bytes())
    table[29], table[table.index(b"Gone") - 1] = 0x57, ord("*")
    (tmp_path / "a.dbf").write_bytes(table)
    for file in list(tmp_path.iterdir()):
        file.rename(file.with_name(file.name.upper()))
    routes = Map(costs(), UTM, 32633).routes(centre((0, 0)), tmp_path / "A.SHP")
    assert [(route.end, tuple(route.cells[-1])) for route in routes] == [*cells.items()][1:]


def test_edges_bend_with_the_projection() -> None:
    transform = Affine(5e4, 0, -2e6, 0, -5e4, 2e6)
    x, y = centre(np.indices((80, 80)), transform)
    latitudes = Transformer.from_crs(3413, 4326, always_xy=True).transform(x, y)[1]
    inside = (
        Map(np.ones((80, 80)), transform, 3413, lonlat=True).surface(shapely.box(-180, 80, 180, 90)).totals
        == 0
    )
    assert inside[latitudes > 80.01].all() and not inside[latitudes < 79.99].any()


@pytest.mark.parametrize("declared", ["system", "band"])
def test_heights_in_feet(declared: str, tmp_path: Path) -> None:
    heights, crs = costs().astype(float), "EPSG:32633+6360" if declared == "system" else 32633
    with rasterio.open(write(tmp_path / "feet.tif", heights * 3937 / 1200, crs=crs), "r+") as raster:
        if declared == "band":
            raster.units = ["US survey foot"]
    feet, metres = (Map(None, UTM, elevation=dem, walk="tobler") for dem in (tmp_path / "feet.tif", heights))
    np.testing.assert_allclose(feet.surface(centre((3, 4))).totals, metres.surface(centre((3, 4))).totals)


def test_an_old_result_leaves_no_sidecar(tmp_path: Path) -> None:
    stale = tmp_path / "totals.tif.aux.xml"
    stale.write_text("<PAMDataset><GeoTransform>0, 1, 0, 0, 0, -1</GeoTransform></PAMDataset>")
    Map(costs(), UTM).surface(centre((3, 4))).save(tmp_path / "totals.tif")
    assert not stale.exists()
