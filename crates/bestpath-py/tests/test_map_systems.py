"""Coordinate systems: a raster's own, compound ones, distorted ones, other planets, and units of height."""

import json
import warnings
from contextlib import nullcontext

import geopandas
import numpy as np
import pyproj
import pytest
import rasterio
import rioxarray
import shapely
from maps import UTM, at, centre, costs, write
from pyproj import CRS, Geod, Transformer
from rasterio.transform import Affine

from bestpath import Map

MOON = "IAU_2015:30100"
HEIGHTS = costs().astype(float)


def walk(elevation, **options):
    return Map(elevation=elevation, walk="langmuir", **options).surface(centre((3, 4))).totals


@pytest.mark.filterwarnings("ignore:the distortion", "ignore:the metres")
@pytest.mark.parametrize("kind", ["tif", "asc"])
@pytest.mark.parametrize(
    "crs",
    [
        *[31252, 9473, 5513, 27200, 24047, 6991, 3857, 27572, "EPSG:26910+5703", "IAU_2015:30110"],
        "+proj=vandg +lon_0=20 +datum=WGS84",
        "+proj=eck4 +datum=WGS84",
        "+proj=tmerc +lon_0=9 +ellps=bessel +towgs84=600,70,400",
        "+proj=tmerc +lon_0=9 +ellps=bessel +pm=ferro",
    ],
)
def test_places_in_the_raster_system_are_not_converted(crs, kind, tmp_path):
    transform = Affine(0.01, 0, 500_000, 0, -0.01, 1_200_000)
    geopandas.GeoSeries([shapely.Point(centre((3, 4), transform))], crs=crs).to_file(tmp_path / "site.shp")
    ground = Map(write(tmp_path / f"cost.{kind}", costs(), transform, crs))
    assert ground.surface(tmp_path / "site.shp").totals[3, 4] == 0


def test_a_code_that_is_not_known_is_matched_by_name(tmp_path):
    file = write(tmp_path / "cost.tif", costs(), crs=9473)
    key = np.array([3072, 0, 1, 9473], "<u2").tobytes()
    file.write_bytes(file.read_bytes().replace(key, np.array([3072, 0, 1, 32000 + 765], "<u2").tobytes()))
    for name, crs in ("own.shp", 9473), ("other.shp", 32633):
        geopandas.GeoSeries([shapely.Point(centre((3, 4)))], crs=crs).to_file(tmp_path / name)
    with pytest.warns(UserWarning, match="distortion of EPSG:32765 cannot be checked"):
        ground = Map(file)
    assert ground.surface(tmp_path / "own.shp").totals[3, 4] == 0
    with pytest.raises(ValueError, match="cannot convert"):
        ground.surface(tmp_path / "other.shp")


@pytest.mark.filterwarnings("ignore:the distortion")
def test_two_unsupported_projections_are_not_confused(monkeypatch):
    monkeypatch.setenv("BESTPATH_GIS", "0")
    place = geopandas.GeoSeries([shapely.Point(centre((3, 4)))], crs="+proj=eck4 +datum=WGS84")
    for crs in "+proj=eck6 +datum=WGS84", "+proj=eck4 +lon_0=9 +datum=WGS84", "+proj=eck4 +ellps=bessel":
        with pytest.raises(ValueError, match="cannot convert"):
            Map(costs(), UTM, CRS(crs)).surface(place)


COMPOUND = CRS("EPSG:32633+6360")


@pytest.mark.parametrize(
    "crs",
    [
        COMPOUND,
        rasterio.CRS.from_user_input(COMPOUND),
        "EPSG:32633+6360",
        "urn:ogc:def:crs,crs:EPSG::32633,crs:EPSG::6360",
        *[COMPOUND.to_wkt(dialect) for dialect in ("WKT1_GDAL", "WKT1_ESRI", "WKT2_2015", "WKT2_2019")],
    ],
    ids=range(8),
)
def test_compound_systems(crs):
    np.testing.assert_allclose(
        walk(HEIGHTS * 3937 / 1200, transform=UTM, crs=crs), walk(HEIGHTS, transform=UTM)
    )
    lonlat = Transformer.from_crs(32633, 4326, always_xy=True).transform(*centre((3, 4)))
    ground = Map(costs(), UTM, crs, lonlat=True)
    assert ground.crs == "EPSG:32633" and ground.surface(lonlat).totals[3, 4] == 0


@pytest.mark.filterwarnings("ignore:the distortion", "ignore:the metres")
@pytest.mark.parametrize("name", [32633, 8857, 27200, 2263, 9895, "ESRI:54012", "ESRI:102003", "+proj=igh"])
def test_any_object_of_pyproj_or_rasterio(name):
    crs, ends = CRS(name), (centre((3, 4)), centre((3, 5)))
    for given in (
        crs,
        rasterio.CRS.from_user_input(crs),
        pyproj.Proj(crs),
        crs.to_wkt(),
        crs.to_wkt(pretty=True),
    ):
        length = Map(np.ones((9, 9)), UTM, given).route(*ends).length
        assert length == pytest.approx(30 * crs.axis_info[0].unit_conversion_factor)


@pytest.mark.parametrize("name", [4979, "OGC:CRS84", "+proj=longlat +ellps=intl +towgs84=-87,-98,-121"])
def test_wkt2_in_degrees(name):
    for given in CRS(name), CRS(name).to_wkt():
        route = Map(np.ones((1, 2)), (0, 1, 0, 0.5, 0, -1), given).route((0.5, 0), (1.5, 0))
        assert route.length == pytest.approx(111_319.49)


@pytest.mark.parametrize(
    ("crs", "corner", "size", "words"),
    [
        ("+proj=eqc +datum=WGS84", (1e6, 6.68e6), 10, "2.00 times"),
        # The middle of this map has no distortion.
        ("+proj=eqc +datum=WGS84", (-8e6, 4.8e6), 4e5, "1.3. times"),
        # A step along either axis is within 5% of its length here, but a diagonal one is not.
        ("+proj=sinu +datum=WGS84", (1.5e6, 5e6), 10, "1.1. times|0.8. times"),
        ("+proj=eck4 +datum=WGS84", (1e6, 5e6), 10, "cannot be checked"),
        ("+proj=ortho +datum=WGS84", (9e6, 9e6), 10, "cannot be checked"),
        ("EPSG:24047", (5e5, 1.5e6), 10, None),
        ("EPSG:9473", (3e5, -2.7e6), 10, None),
        ("+proj=tmerc +ellps=bessel", (0, 5e6), 10, None),
    ],
)
def test_distortion(crs, corner, size, words, tmp_path):
    file = write(tmp_path / "cost.tif", costs(), Affine(size, 0, corner[0], 0, -size, corner[1]), crs)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        with pytest.warns(UserWarning, match=words) if words else nullcontext():
            Map(file)


@pytest.mark.parametrize("kind", ["tif", "asc"])
@pytest.mark.parametrize("planet", [MOON, "+proj=longlat +a=3396190 +b=3376200"])
def test_other_planets(planet, kind, tmp_path):
    file = write(tmp_path / f"cost.{kind}", np.ones((3, 1)), Affine(1, 0, 0, 0, -1, 43), planet)
    ellipsoid = CRS(planet).ellipsoid
    expected = Geod(a=ellipsoid.semi_major_metre, b=ellipsoid.semi_minor_metre).inv(0.5, 42.5, 0.5, 40.5)[2]
    assert Map(file, lonlat=True).route((0.5, 42.5), (0.5, 40.5)).length == pytest.approx(expected, rel=1e-9)
    with pytest.raises(ValueError, match="not the Earth's"):
        Map(file).surface(geopandas.GeoSeries([shapely.Point(0.5, 42.5)], crs=4326))


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
@pytest.mark.parametrize(
    ("unit", "metres"),
    [
        ("ft", 0.3048),
        ("Foot_US", 1200 / 3937),
        ("cm", 0.01),
        ("Decimetres", 0.1),
        ("m a.s.l.", 1),
        ("m/s", None),
        ("cubit", None),
    ],
)
def test_declared_heights(unit, metres, tmp_path):
    stored = HEIGHTS / (metres or 1)
    with rasterio.open(write(tmp_path / "tag.tif", stored), "r+") as raster:
        raster.units = [unit]
    files = [write(tmp_path / name, stored) for name in ("side.tif", "side.asc")]
    for file in files:
        sidecar = (
            f'<PAMDataset><PAMRasterBand band="1"><UnitType>{unit}</UnitType></PAMRasterBand></PAMDataset>'
        )
        file.with_name(file.name + ".aux.xml").write_text(sidecar)
    for dem in tmp_path / "tag.tif", *files, rioxarray.open_rasterio(tmp_path / "tag.tif").load():
        with nullcontext() if metres else pytest.raises(ValueError, match=f"{unit}.*not a unit of height"):
            np.testing.assert_allclose(walk(dem), walk(HEIGHTS, transform=UTM))


@pytest.mark.parametrize(
    ("datum", "words"), [("WGS84", ""), ("NAD83", "about 4 m"), ("OTHER", "hundreds of metres")]
)
def test_the_keywords_of_arcinfo(datum, words, run, tmp_path):
    write(tmp_path / "a.asc", costs(), Affine(0.01, 0, -100, 0, -0.01, 40), None)
    (tmp_path / "a.prj").write_text(f"Projection GEOGRAPHIC\nDatum {datum}\nZunits NO\nUnits DD\n")
    notes = run("route a.asc --lonlat --from=-99.9,39.9 --to=-99.8,39.9").stderr
    assert words in notes and (" off" in notes) == bool(words)


def test_depths_are_not_taken_for_heights(tmp_path):
    with pytest.raises(ValueError, match="depths"):
        walk(write(tmp_path / "sea.tif", HEIGHTS, crs="EPSG:32633+5715"))


def test_longitudes_stay_within_180(run, tmp_path):
    write(tmp_path / "globe.tif", np.ones((18, 36)), Affine(10, 0, 0, 0, -10, 90), 4326)
    line = "route globe.tif --from=175,5 --to=-165,5"
    assert run.json(f"{line} --lonlat")["coordinates"] == [[175, 5], [-175, 5], [-165, 5]]
    assert run.json(line)["coordinates"] == [[175, 5], [185, 5], [195, 5]]
    run("route globe.tif --from=-105,5 --to=-95,5 --lonlat -o a.geojson")
    feature = json.loads((tmp_path / "a.geojson").read_text())["features"][0]
    assert feature["geometry"]["coordinates"] == [[-105, 5], [-95, 5]]


def test_geojson_with_no_system_warns(run, tmp_path):
    write(tmp_path / "bare.tif", costs(), crs=None)
    route, matrix = (
        f"route bare.tif --from {at((3, 4))} --to {at((9, 9))} -o",
        f"matrix bare.tif --sites {at((3, 4))} --routes",
    )
    for line in route, matrix:
        assert "read the file as longitude" in run(f"{line} a.geojson").stderr
        assert run(f"{line} a.csv").stderr == run(f"{line} a.geojson --crs EPSG:32633").stderr == ""
    with pytest.warns(UserWarning, match="read the file as longitude"):
        Map(costs()).route((1, 1), (5, 5)).save(tmp_path / "a.geojson")
