"""What the gis extra adds, and what is said without it."""

import json
import subprocess
import sys

import geopandas
import numpy as np
import pyproj
import pytest
import rasterio.shutil
import shapely
import xarray
from maps import UTM, at, centre, costs, read, write
from rasterio.transform import Affine

import bestpath

ENDS = centre((12, 0)), centre((12, 39))
WALL = shapely.LineString([centre((-2, 20)), centre((20, 20))])


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.delenv("BESTPATH_GIS", raising=False)
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "cost.tif", costs())
    geopandas.GeoDataFrame({"name": ["wall"]}, geometry=[WALL], crs=32633).to_crs(3035).to_file(
        "plan.gpkg", layer="fences"
    )
    about = {"name": ["서", "east"], "code": ["007", "2020-01-02"], "beds": [3, 4]}
    geopandas.GeoDataFrame(about, geometry=shapely.points(ENDS), crs=32633).to_file(
        "plan.gpkg", layer="towns"
    )
    return tmp_path


def test_layers_are_read_by_name_and_listed(folder):
    made = bestpath.Map("cost.tif", barrier="plan.gpkg::fences")
    assert made.matrix("plan.gpkg::towns")[0, 1] == pytest.approx(
        bestpath.Map("cost.tif", barrier=WALL).route(*ENDS).total
    )
    for name, words in (
        ("plan.gpkg", "several layers, 'fences', 'towns'"),
        ("plan.gpkg::roads", "the layers are 'fences', 'towns'"),
    ):
        with pytest.raises(ValueError, match=words):
            bestpath.Map("cost.tif", barrier=name)


def test_the_packages_command_has_gdal_and_the_native_one_names_the_extra(folder, run):
    line = (
        f"route cost.tif --barrier plan.gpkg::fences --from {at((12, 0))} --to {at((12, 39))} --format json"
    )
    printed = subprocess.check_output(
        [sys.executable, "-m", "bestpath", "map", *line.split(), "-o", "route.kml"]
    )
    assert json.loads(printed)["total"] == bestpath.Map("cost.tif", barrier=WALL).route(*ENDS).total
    assert geopandas.read_file("route.kml").to_crs(32633).length[0] == pytest.approx(
        json.loads(printed)["length"]
    )
    write(folder / "dem.tif", np.zeros((5, 5)))
    rasterio.shutil.copy("cost.tif", "cost.nc", driver="netCDF")
    plain = f"--from {at((0, 0))} --to {at((1, 1))}"
    for refused in (
        line,
        f"route cost.nc {plain}",
        f"route cost.tif {plain} -o a.gpkg",
        f"route cost.tif {plain} --elevation dem.tif --walk tobler",
    ):
        assert "gis extra" in run.error(refused)


@pytest.mark.parametrize("name", ["areas.gpkg", "areas.shp", "areas.fgb"])
def test_attributes_survive_other_formats(folder, name):
    bestpath.Map("cost.tif").surface("plan.gpkg::towns").catchments().save(name)
    areas = geopandas.read_file(name).sort_values("site")
    assert (areas.crs, areas.area.sum()) == (32633, 24 * 40 * 600)
    assert areas[["name", "code", "beds"]].to_numpy().tolist() == [
        ["서", "007", 3],
        ["east", "2020-01-02", 4],
    ]


@pytest.mark.parametrize(
    ("name", "driver"), [("a.nc", "netCDF"), ("a.vrt", "VRT"), ("a.gpkg", "GPKG"), ("a.img", "HFA")]
)
def test_other_rasters_are_read_and_written(folder, name, driver):
    rasterio.shutil.copy("cost.tif", name, driver=driver)
    surface = bestpath.Map(name).surface(ENDS[0], limit=2000)
    np.testing.assert_array_equal(
        surface.totals, bestpath.Map("cost.tif").surface(ENDS[0], limit=2000).totals
    )
    if driver != "VRT":
        surface.save(f"out-{name}")
        np.testing.assert_allclose(read(folder / f"out-{name}"), surface.totals, rtol=1e-7)


def test_a_variable_of_a_netcdf_file_in_degrees(folder):
    axes = {
        "lat": ("lat", [45.0, 45.1], {"units": "degrees_north"}),
        "lon": ("lon", [7.0, 7.1], {"units": "degrees_east"}),
    }
    planes = {name: (("lat", "lon"), np.full((2, 2), value)) for name, value in (("wet", 3.0), ("dry", 1.0))}
    xarray.Dataset(planes, axes).to_netcdf("both.nc", engine="scipy")
    assert bestpath.Map("both.nc::wet").route((7, 45), (7, 45.1)).total == pytest.approx(3 * 11113, rel=1e-4)
    with pytest.raises(ValueError, match="several layers"):
        bestpath.Map("both.nc")


def test_elevations_and_overlays_on_other_grids_are_warped(folder, caplog):
    caplog.set_level("INFO", "bestpath")
    degrees, to_utm = (
        Affine(0.0004, 0, 14.99, 0, -0.0004, 46.96),
        pyproj.Transformer.from_crs(4326, 32633, always_xy=True),
    )
    x, _ = to_utm.transform(*degrees @ (np.indices((60, 100))[::-1] + 0.5))
    write(folder / "dem.tif", (x - 499_000) / 10, degrees, 4326)
    route = bestpath.Map("cost.tif", elevation="dem.tif", walk="naismith").route(*ENDS)
    assert route.ascent - route.descent == pytest.approx(117, abs=0.3) and "bilinear" in caplog.text
    thin = np.zeros((480, 1200), np.uint8)
    thin[:, 602] = 1
    write(folder / "thin.tif", thin, Affine(1, 0, UTM.c, 0, -1, UTM.f))
    with pytest.raises(bestpath.NoPathError):
        bestpath.Map("cost.tif", barrier="thin.tif").route(*ENDS)
    write(folder / "far.tif", np.zeros((5, 5)), degrees @ Affine.translation(900, 0), 4326)
    with pytest.raises(ValueError, match="misses the map"):
        bestpath.Map("cost.tif", elevation="far.tif", walk="tobler")


@pytest.mark.parametrize(
    ("code", "place"), [(27700, (-3, 55)), (6991, (35, 31.5)), (8857, (10, 40)), (2065, (15, 50))]
)
def test_coordinates_are_converted_by_proj(folder, code, place):
    x, y = pyproj.Transformer.from_crs(4326, code, always_xy=True).transform(*place)
    made = bestpath.Map(np.ones((9, 9)), Affine(0.1, 0, x - 0.45, 0, -0.1, y + 0.45), code, lonlat=True)
    assert made.route(place, place).cells.tolist() == [[4, 4]]
    # A list of places is converted on another thread.
    assert made.surface([place, place]).totals[4, 4] == 0


@pytest.mark.parametrize(("file", "beds"), [("areas.gpkg", 2**53 + 1), ("areas.shp", 5)])
def test_attributes_keep_their_types_and_get_names_that_fit(folder, file, beds):
    about = [
        {
            "fid": "a",
            "Name": "x",
            "NAME": "y",
            "의료기관명": "가",
            "의료기관종류": "나",
            "beds": beds,
            "site": "z",
        },
        {
            "fid": "b",
            "Name": "x",
            "NAME": "y",
            "의료기관명": "다",
            "의료기관종류": "라",
            "beds": None,
            "site": "z",
        },
    ]
    features = [
        {"type": "Feature", "properties": own, "geometry": {"type": "Point", "coordinates": at}}
        for own, at in zip(about, ENDS, strict=True)
    ]
    (folder / "sites.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    made = bestpath.Map("cost.tif")
    made.surface("sites.geojson").catchments().save(file)
    first = made.surface(file).catchments().__geo_interface__["features"][0]["properties"]
    assert set(about[0].values()) <= set(first.values()) and first["site_2"] == 1


def test_replacing_a_file_drops_its_index_and_no_other_layer(folder):
    route = bestpath.Map("cost.tif").route(*ENDS)
    (folder / "route.qix").write_text("an old index")
    for file in "route.shp", "route.gpkg", "route.gpkg":
        route.save(file)
    assert (folder / "route.prj").exists() and not (folder / "route.qix").exists()
    with pytest.raises(ValueError, match="would lose its layer 'fences'"):
        route.save("plan.gpkg")
