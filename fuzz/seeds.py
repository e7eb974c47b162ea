"""Seeds the fuzz targets with the repository's own small files. Needs the Python packages of ./test.sh."""

import hashlib
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import geopandas
import numpy as np
import pyproj
import rasterio
import shapely

ROOT = Path(__file__).parent.parent
JOIN = b"@@@"
SYSTEMS = [4326, 32633, 3857, 2263, 27700, 5070, 3413, "+proj=laea +lat_0=47 +lon_0=15 +units=us-ft"]
RULES = [
    'moves = ["R", "D", [1, 2]]; start = [0, 0]; end = ["right", "value:8"]; turn_cost = 2',
    'moves = "8"; cost = "distance"; spacing = [1, 2]; straighten = true; clearance = 0; or_nearest = true',
    'moves = "seam"; reach = "all"; jump_cost = 1; jump_power = 2; closed = true',
    'weights = { D = 2 }; prices = { R = 1.5 }; wrap = "cols"; rise = "-3..3"; rise_cost = [2, 1]',
    'heading = "R"; end_heading = "D"; max_turn = 90; run = [1, 3]; breaks = 1; cut_corners = true',
    'budget = 3; spend = { 5 = 1, D = 1 }; keys = [["value:2", "value:8"]]; visit = [[3, 0]]',
]


def files(*patterns: str) -> list[bytes]:
    return [path.read_bytes() for pattern in patterns for path in sorted(ROOT.glob(pattern))]


def save(target: str, seeds: Iterable[bytes]) -> None:
    folder = ROOT / "fuzz/corpus" / target
    folder.mkdir(parents=True, exist_ok=True)
    for seed in seeds:
        (folder / hashlib.sha1(seed).hexdigest()).write_bytes(seed)


def answers() -> Iterator[bytes]:
    inputs = ["2 3\n1 2 3\n4 5 6\n", "2\n1 2 3\n4 5 6\n", "3\n1 0 1\n0 1 1\n1 1 0\n", "1 2\n3 4\n"]
    for pick in range(0, 256, 17):
        yield from (bytes([pick]) + f"{text}|{out}\n".encode() for text in inputs for out in ["DRURD", "9 5"])


def rules() -> Iterator[bytes]:
    yield from files("examples/tiny/*.toml")
    for line in RULES:
        yield f'goal = "min"\n{line}\n'.replace("; ", "\n").encode()


def places(folder: Path) -> Iterator[bytes]:
    point = shapely.Point(15.0, 46.93)
    yield from (b"\1\4" + table for table in files("examples/valley/villages.csv"))
    yield from (b"\3\4" + b"15,46.93" + JOIN + table for table in files("examples/valley/costs.csv"))
    yield from (b"\3\4" + b"1h30min" + JOIN + table for table in files("examples/valley/mule.csv"))
    yield from (b"\4\4" + track for track in files("examples/valley/*.gpx"))
    for shape in [point, point.buffer(0.03, 1), shapely.LineString([(14.96, 46.91), (15.1, 46.98)])]:
        frame = geopandas.GeoDataFrame({"name": ["a", "b"]}, geometry=[shape, shape], crs=4326)
        for one in [frame, frame.to_crs(32633)]:
            one.to_file(folder / "a.shp")
            parts = [(folder / f"a.{end}").read_bytes() for end in ["shp", "shx", "dbf", "cpg", "prj"]]
            for flags in [b"\x08", b"\x18", b"\x28"]:
                yield from [b"\0" + flags + one.to_json().encode(), b"\2" + flags + JOIN.join(parts)]


def systems(folder: Path) -> Iterator[bytes]:
    (bare,) = files("crates/*/tests/cases/files/sidecar-world.tif")
    for system in map(pyproj.CRS, SYSTEMS):
        place = rasterio.Affine(1, 0, 10, 0, -1, 50)
        with rasterio.open(folder / "a.tif", "w", "GTiff", 3, 2, 1, system, place, "uint8") as out:
            out.write(np.arange(1, 7).reshape(1, 2, 3))
        yield b"\6" + 3 * JOIN + (folder / "a.tif").read_bytes()
        for wkt in map(system.to_wkt, ["WKT1_GDAL", "WKT1_ESRI", "WKT2_2019"]):
            yield b"\6" + JOIN.join([wkt.encode(), b"", b"1 0 0 -1 10 50", bare])
    for xml in files("crates/*/tests/cases/files/*.aux.xml"):
        xml = xml.replace(b"<PAMDataset>", b"<PAMDataset><GeoTransform>0,1,0,9,0,-1</GeoTransform>")
        yield b"\0" + JOIN.join([b"", xml, b"", *files("crates/*/tests/cases/files/sidecar-mask.tif*")])


def grids(*ends: str) -> list[bytes]:
    return files(*(f"crates/*/tests/**/files/*.{end}" for end in ends))


save("text", (b"\1\xff" + text for text in grids("txt", "csv", "asc")))
save("binary", grids("npy", "png", "pgm", "ppm", "tif", "gz"))
save(
    "problem",
    files("examples/problems/*.toml", "crates/*/tests/contest/stored/*.toml", "crates/*/catalogue/*.toml"),
)
save("rules", rules())
save(
    "path",
    [
        b"RRD",
        b"0,1 D DR",
        b"[[0, 0], [0, 1]]",
        b"r1,c1,r2,c2\n1,2,3,4\n",
        b"version 1\n0\ta.map\t30\t20\t1\t2\t3\t4\t2.8\n",
    ],
)
save("answers", answers())
with tempfile.TemporaryDirectory() as scratch:
    save("places", places(Path(scratch)))
    save("systems", systems(Path(scratch)))
