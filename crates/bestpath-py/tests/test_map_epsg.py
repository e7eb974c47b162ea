"""Each system of the EPSG dataset is converted as pyproj does it, or states its real error, or is refused.

A seeded sample runs by default. `BESTPATH_ALL_SYSTEMS=1 pytest -s` runs all of them and prints the counts.
"""

import logging
import os
import random
import re
from collections import Counter
from contextlib import suppress

import numpy as np
import pytest
from pyproj import CRS, Geod, Transformer
from pyproj.aoi import AreaOfInterest
from pyproj.database import query_crs_info
from pyproj.exceptions import CRSError, ProjError

from bestpath import Map

pytestmark = pytest.mark.filterwarnings("ignore")

# Each of these is easy to get wrong, as an unusual axis, unit or meridian is.
HARD = [6991, 24047, 31252, 5513, 2065, 5514, 2046, 27572, 3857, 9473, 27200, 2163, 4267, 4805, 7405, 29873]
HARD += [2000, 2964, 4223, 23035, 24377, 29182, 2933, 3973, 3975, 6966, 9311, 27500]
KINDS = ["PROJECTED_CRS", "GEOGRAPHIC_2D_CRS", "GEOGRAPHIC_3D_CRS", "COMPOUND_CRS"]
# PROJ's own alias 900913 is not an EPSG code. EPSG withdrew the others, for a wrong area or a wrong unit.
INVALID = {900913, 4296, 6996, 6997}
ALL = sorted({int(info.code) for info in query_crs_info("EPSG", KINDS, allow_deprecated=True)} - INVALID)
CODES = ALL if os.environ.get("BESTPATH_ALL_SYSTEMS") else HARD + random.Random(0).sample(ALL, 60)


def spellings(crs):
    """As a GeoTIFF, a .prj file and pyproj give it. The last two have no code for the whole system."""
    yield "code", crs.to_string()
    with suppress(CRSError):
        yield "ESRI", crs.to_wkt("WKT1_ESRI")
    yield "WKT2", re.sub(r',ID\["EPSG",\d+\]\]$', "]", crs.to_wkt())


def point_in(crs, seed):
    """A random point of the area of use, in the system's coordinates, unless PROJ lacks the projection."""
    west, south, east, north = crs.area_of_use.bounds
    across, up = np.random.default_rng(seed).uniform(0.2, 0.8, 2)
    lon, lat = west + across * (east - west + 360 * (east < west)), south + up * (north - south)
    try:
        return Transformer.from_crs(4326, crs, always_xy=True).transform(
            (lon + 180) % 360 - 180, lat, errcheck=True
        )
    except ProjError:
        return None


def reference(crs, point):
    """Where pyproj puts a point, and whether it knows a datum shift to do so."""

    def convert(**options):
        transformer = Transformer.from_crs(crs, 4326, always_xy=True, **options)
        lonlat = transformer.transform(*point)
        with suppress(ProjError):
            transformer = transformer.get_last_used_operation()
        return lonlat, transformer

    (lon, lat), used = convert()
    west, south, east, north = used.area_of_use.bounds if used.area_of_use else (-180, -90, 180, 90)
    # Left to itself, PROJ may take a shift whose area does not hold the point.
    if not (south <= lat <= north and (lon - west) % 360 <= east - west + 360 * (east < west)):
        (lon, lat), used = convert(area_of_interest=AreaOfInterest(lon, lat, lon, lat))
    return (lon, lat), "Ballpark geographic" not in used.description


def one_cell(point, size, crs, **options):
    return Map([[1]], (point[0] - size / 2, size, 0, point[1] + size / 2, 0, -size), crs, **options)


def outcome(text, point, size, expected, caplog):
    caplog.clear()
    try:
        cell = np.ones((1, 1), bool)
        found = one_cell(point, size, text, lonlat=True).route(cell, cell).coordinates[0]
    except ValueError as error:
        return "refused" if re.search("cannot convert|are not degrees", str(error)) else f"WRONG: {error}"
    lonlat, has_shift = expected
    error = Geod(ellps="WGS84").inv(*found, *lonlat)[2]
    stated = re.search(r"about (\d+) m off", caplog.text)
    if "hundreds of metres" in caplog.text:
        result, limit = "says that the shift is unknown", 1000
    elif stated and not has_shift:
        result, limit = "applies a shift that pyproj lacks", 1000
    else:
        result, limit = ("within the stated error", int(stated[1])) if stated else ("right to 1 m", 1)
    return result if error <= limit else f"WRONG by {error:.1f} m, not {limit} m"


def stays_put(code, text, point, size):
    """Whether a place in the raster's own system, spelled in another way, is left as it is."""
    place = {"type": "Point", "coordinates": point, "crs": {"type": "name", "properties": {"name": text}}}
    try:
        one_cell(point, size / 100, code).surface(place)
    except ValueError as error:
        return "are not degrees" in str(error)
    return True


def test_the_epsg_dataset(caplog, monkeypatch):
    monkeypatch.setenv("BESTPATH_GIS", "0")
    caplog.set_level(logging.INFO, "bestpath")
    counts, faults = Counter(), []
    for code in CODES:
        crs = CRS(code)
        point, size = point_in(crs, code), 1e-5 if crs.is_geographic else 1
        expected = point and reference(crs, point)
        for form, text in spellings(crs):
            result = outcome(text, point, size, expected, caplog) if point else "not in PROJ"
            counts[form, result] += 1
            if "WRONG" in result:
                faults.append((code, form, result))
            if not stays_put(code, text, point or (1000, 1000), size):
                faults.append((code, form, "a place in the raster's own system moved or was refused"))
    print(f"\n{len(CODES)} systems", *sorted(counts.items()), *faults, sep="\n")
    assert not faults
    assert counts["code", "refused"] < len(CODES) / 8
