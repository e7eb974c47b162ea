"""Race `bestpath map` against GRASS, whole processes from file to file, and compare the answers."""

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
    against = f"{rival} | {theirs:.1f} s | {theirs / seconds:.1f}x"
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


def main() -> None:
    print("| Work | bestpath | Peak memory | Rival | Its time | Ratio |\n|---|---|---|---|---|---|")
    for race in surface, walk, matrix:
        if race.__name__ in sys.argv or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as folder:
                race(Bench(Path(folder)))


if __name__ == "__main__":
    main()
