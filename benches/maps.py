"""Race `bestpath map` against GRASS, whole processes from file to file, and compare the answers."""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import rasterio
from contest import BESTPATH, HERE, build
from grids import Array, fractal, rng, terrain
from rasterio.transform import from_origin

CELL = 30
# GRASS gets all the memory that it can use, and reads the file in place.
LINK = "r.external input={0}.tif output={0} --q && g.region raster={0}"
EXPORT = "r.out.gdal -c -m input=totals output=theirs.tif type=Float64 createopt={} --q --o".format(
    "COMPRESS=DEFLATE,PREDICTOR=3,ZLEVEL=1,NUM_THREADS=ALL_CPUS"
)


class Bench:
    def __init__(self, folder: Path) -> None:
        self.folder, self.measure = folder, build(HERE / "measure.c", folder)

    def write(self, name: str, values: Array, crs: int = 32633, cell: float = CELL) -> None:
        corner = (10, 50) if crs == 4326 else (300_000, 5_200_000)
        layout = {"height": len(values), "width": len(values), "count": 1, "dtype": "float32", "tiled": True}
        place = {"crs": f"EPSG:{crs}", "transform": from_origin(*corner, cell, cell)}
        with rasterio.open(
            self.folder / name, "w", compress="deflate", predictor=3, **layout, **place
        ) as file:
            file.write(values, 1)

    def read(self, name: str) -> Array:
        with rasterio.open(self.folder / name) as file:
            return file.read(1)

    def run(self, *command: str | Path) -> tuple[float, float]:
        """The seconds and the peak bytes."""
        done = subprocess.run([self.measure, *command], cwd=self.folder, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(done.stderr)
        seconds, kilobytes = map(float, done.stderr.split()[-2:])
        return seconds, kilobytes * 1024

    def ours(self, line: str) -> tuple[float, float]:
        runs = [self.run(BESTPATH, "map", *line.split()) for _ in range(5)]
        return statistics.median(seconds for seconds, _ in runs), max(peak for _, peak in runs)

    def grass(self, *lines: str) -> float:
        script = " && ".join(lines)
        return self.run(
            "/usr/bin/env", "grass", "--tmp-location", "EPSG:32633", "--exec", "sh", "-c", script
        )[0]


def point(row: int, col: int) -> str:
    return f"{300_000 + CELL * (col + 0.5)},{5_200_000 - CELL * (row + 0.5)}"


def report(work: str, side: int, ours: tuple[float, float], rival: str, theirs: float) -> None:
    seconds, peak = ours
    memory = f"{peak / 1e6:.0f} MB, {peak / side**2:.1f} a cell"
    against = f"{rival} | {theirs:.2f} s | {theirs / seconds:.2f}x"
    print(f"| {work}, {side}² | {seconds:.2f} s | {memory} | {against} |", flush=True)


def surface(bench: Bench, side: int = 6000) -> None:
    costs, start = terrain(side), point(side // 2, side // 2)
    bench.write("cost.tif", costs)
    ours = bench.ours(f"surface cost.tif --from {start} -o ours.tif")
    search = f"r.cost input=cost output=totals start_coordinates={start} memory=8000 --q"
    theirs = bench.grass(LINK.format("cost"), search, EXPORT)
    np.testing.assert_allclose(bench.read("ours.tif"), bench.read("theirs.tif") * CELL, rtol=1e-9)
    report("a surface", side, ours, "r.cost", theirs)

    # GRASS has no true lengths in degrees. On so small a patch they are nearly those of a flat grid.
    bench.write("cost.tif", costs, 4326, 1e-8)
    middle = (side // 2 + 0.5) * 1e-8
    degrees = bench.ours(f"surface cost.tif --from {10 + middle},{50 - middle} -o degrees.tif")
    np.save(bench.folder / "cost.npy", costs)
    flat = (
        f"solve cost.npy --min --moves 8 --cost distance --start {side // 2},{side // 2} --surface flat.npy"
    )
    bench.run(BESTPATH, *flat.split(), "--spacing", "0.00111229,0.00071696")
    np.testing.assert_allclose(bench.read("degrees.tif"), np.load(bench.folder / "flat.npy"), rtol=1e-4)
    report("the same in degrees", side, degrees, "our own in metres", ours[0])


def walk(bench: Bench, side: int = 6000) -> None:
    start = point(side // 2, side // 2)
    bench.write("dem.tif", 2000 + 500 * fractal(side, 1))
    ours = bench.ours(f"surface --elevation dem.tif --walk langmuir --from {start} -o ours.tif")
    search = (
        f"r.walk elevation=dem friction=dem lambda=0 output=totals start_coordinates={start} memory=8000 --q"
    )
    theirs = bench.grass(LINK.format("dem"), search, EXPORT)
    np.testing.assert_allclose(bench.read("ours.tif"), bench.read("theirs.tif"), rtol=1e-9)
    report("walking time", side, ours, "r.walk", theirs)


def matrix(bench: Bench, side: int = 1000) -> None:
    bench.write("cost.tif", terrain(side))
    sites = [point(*cell) for cell in rng().integers(side, size=(20, 2))]
    (bench.folder / "sites.csv").write_text("\n".join(["x,y", *sites]))
    ours = bench.ours("matrix cost.tif --sites sites.csv -o ours.csv")
    search = "r.cost input=cost output=totals start_coordinates={} memory=8000 --q --o"
    look = f"r.what map=totals coordinates={','.join(sites)} >> theirs.txt"
    theirs = bench.grass(
        LINK.format("cost"), *(line for site in sites for line in (search.format(site), look))
    )
    totals = np.loadtxt(bench.folder / "ours.csv", delimiter=",", skiprows=1)[:, 1:]
    expected = np.loadtxt(bench.folder / "theirs.txt", delimiter="|", usecols=3) * CELL
    np.testing.assert_allclose(totals.ravel(), expected, rtol=1e-9)
    report("a matrix of 20 sites", side, ours, "a loop over r.cost", theirs)


def overlays(bench: Bench, side: int = 6000) -> None:
    bench.write("cost.tif", terrain(side))
    random, crs = rng(), {"type": "name", "properties": {"name": "EPSG:32633"}}
    angles = np.linspace(0, 2 * np.pi, 20)
    ring = np.stack([np.cos(angles), np.sin(angles)], axis=1).round(9)
    for name in "lakes", "roads":
        middles = np.array([300_000, 5_200_000 - CELL * side]) + random.uniform(0, CELL * side, (5000, 1, 2))
        lakes = [{"type": "Polygon", "coordinates": [(middle + 300 * ring).tolist()]} for middle in middles]
        roads = [
            {"type": "LineString", "coordinates": line.tolist()}
            for line in middles + random.normal(0, 200, (5000, 20, 2)).cumsum(axis=1)
        ]
        features = [
            {"type": "Feature", "properties": {}, "geometry": shape}
            for shape in (lakes if name == "lakes" else roads)
        ]
        (bench.folder / f"{name}.geojson").write_text(
            json.dumps({"type": "FeatureCollection", "crs": crs, "features": features})
        )
    line = f"surface cost.tif --from {point(side // 2, side // 2)} --snap 1000"
    plain = bench.ours(f"{line} -o plain.tif")
    ours = bench.ours(f"{line} --barrier lakes.geojson --times roads.geojson=0.5 -o ours.tif")
    # The lakes overlap at random, and their outlines make each a cell wider.
    dry = np.exp(-5000 * np.pi * (300 / CELL + 0.64) ** 2 / side**2)
    np.testing.assert_allclose(np.isfinite(bench.read("ours.tif")).mean(), dry, rtol=0.005)
    report("a surface under 10,000 features", side, ours, "our own without them", plain[0])


def grade(bench: Bench, side: int = 3000) -> None:
    heights = 2000 + 500 * fractal(side, 1)
    bench.write("dem.tif", heights)
    line = f"surface --elevation dem.tif --walk tobler --from {point(side // 2, side // 2)}"
    plain = bench.ours(f"{line} -o plain.tif")
    for share in 10, 40:
        limit = np.percentile(abs(np.diff(heights)), 100 - share) / CELL * 100
        ours = bench.ours(f"{line} --max-grade {limit} -o ours.tif")
        excess = bench.read("ours.tif") - bench.read("plain.tif")
        if np.nanmin(excess) < 0 or np.isnan(excess).mean() > 0.5:
            raise SystemExit("a grade limit must only raise totals, and leave most of the map in reach")
        report(f"a grade limit that bars {share}% of the steps", side, ours, "our own without it", plain[0])


def network(bench: Bench, side: int = 2000) -> None:
    bench.write("cost.tif", terrain(side))
    (bench.folder / "sites.csv").write_text(
        "\n".join(["x,y", *(point(*cell) for cell in rng().integers(side, size=(100, 2)))])
    )
    ours = bench.ours("network cost.tif --sites sites.csv -o ours.geojson")
    plain = bench.ours("surface cost.tif --from sites.csv -o plain.npy")
    bench.run(BESTPATH, "map", "matrix", "cost.tif", "--sites", "sites.csv", "-o", "all.csv")
    totals = np.loadtxt(bench.folder / "all.csv", delimiter=",", skiprows=1)[:, 1:]
    routes = [
        route["properties"] for route in json.loads((bench.folder / "ours.geojson").read_text())["features"]
    ]
    for site in range(100):
        least = min(route["total"] for route in routes if str(site + 1) in (route["from"], route["to"]))
        np.testing.assert_allclose(least, np.partition(totals[site], 1)[1], rtol=1e-9)
    report("a network of 100 sites", side, ours, "our own surface", plain[0])


def main() -> None:
    print("| Work | bestpath | Peak memory | Rival | Its time | Ratio |\n|---|---|---|---|---|---|")
    for race in surface, walk, matrix, overlays, grade, network:
        if race.__name__ in sys.argv or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as folder:
                race(Bench(Path(folder)))


if __name__ == "__main__":
    main()
