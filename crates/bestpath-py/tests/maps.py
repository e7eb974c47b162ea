"""What the tests of maps share: rasters that GDAL writes, and a search that owes nothing to bestpath."""

import heapq
import json
import math
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
from rasterio.transform import Affine

UTM = Affine(30, 0, 500_000, 0, -20, 5_200_000)
Cell = tuple[int, int]


def costs(seed: int = 0, shape: Cell = (24, 40)) -> np.ndarray:
    return np.random.default_rng(seed).uniform(1, 9, shape).astype(np.float32)


def write(file: Path, values: np.ndarray, transform: Affine = UTM, crs: Any = 32633, **more: Any) -> Path:
    layout = {"height": values.shape[0], "width": values.shape[1], "count": 1, "dtype": values.dtype}
    with rasterio.open(
        file, "w", transform=transform, crs=crs and rasterio.CRS.from_user_input(crs), **layout, **more
    ) as out:
        out.write(values, 1)
    return file


def read(file: Path) -> np.ndarray:
    with rasterio.Env(AAIGRID_DATATYPE="Float64"), rasterio.open(file) as raster:
        return raster.read(1, masked=True).astype(float).filled(np.nan)


def centre(cell: Cell, transform: Affine = UTM) -> tuple[float, float]:
    t, row, col = transform, cell[0] + 0.5, cell[1] + 0.5
    return t.a * col + t.b * row + t.c, t.d * col + t.e * row + t.f


def at(cell: Cell, transform: Affine = UTM) -> str:
    return "{},{}".format(*centre(cell, transform))


def reference(
    shape: Cell, start: Cell, step: Callable[[Cell, Cell], float], wraps: bool = False
) -> np.ndarray:
    """Dijkstra's totals with 8 moves. A step that costs NaN is barred."""
    totals, waiting = np.full(shape, np.nan), [(0.0, start)]
    while waiting:
        total, cell = heapq.heappop(waiting)
        if np.isnan(totals[cell]):
            totals[cell] = total
            for down, right in np.ndindex(3, 3):
                row, col = cell[0] + down - 1, cell[1] + right - 1
                other = row, col % shape[1] if wraps else col
                if 0 <= row < shape[0] and 0 <= other[1] < shape[1] and np.isnan(totals[other]):
                    cost = step(cell, other)
                    if not math.isnan(cost):
                        heapq.heappush(waiting, (total + cost, other))
    return totals


class Command:
    """`bestpath map`, run in a folder."""

    def __init__(self, program: str, folder: Path) -> None:
        self.program, self.folder = program, folder

    def __call__(self, line: str, code: int = 0) -> subprocess.CompletedProcess[str]:
        arguments = [self.program, "map", *line.split()]
        done = subprocess.run(arguments, cwd=self.folder, capture_output=True, encoding="utf-8")
        assert done.returncode == code, done.stderr
        return done

    def json(self, line: str) -> Any:
        return json.loads(self(f"{line} --format json").stdout)

    def error(self, line: str) -> str:
        before = sorted(self.folder.iterdir())
        done = self(line, code=2)
        assert done.stdout == "" and sorted(self.folder.iterdir()) == before
        return done.stderr
