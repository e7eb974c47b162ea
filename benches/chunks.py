"""Search a Zarr raster that is far larger than the workers' memory, beside the same field in memory."""

import logging
import math
import sys
import tempfile
import time
from pathlib import Path

import dask.array as da
import numpy as np
from distributed import Client
from grids import terrain

import bestpath

SIDE, PIECE, WORKERS, MEMORY = 20_480, 4096, 2, 500e6


def peak() -> float:
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024


def main() -> None:
    side, chunk = map(int, sys.argv[1:]) if sys.argv[1:] else (SIDE, 2048)
    logging.getLogger("bestpath").setLevel(logging.INFO)
    logging.getLogger("bestpath").addHandler(logging.StreamHandler(sys.stdout))
    repeats, start = math.ceil(side / PIECE), (side // 2 + 100, side // 2 + 100)
    costs = np.tile(terrain(PIECE), (repeats, repeats))[:side, :side]
    with tempfile.TemporaryDirectory() as folder:
        da.from_array(costs, chunk, name=False).to_zarr(f"{folder}/costs")
        began = time.perf_counter()
        expected = bestpath.field(costs, "min", "8", cost="distance", start=start).totals
        in_memory = time.perf_counter() - began

        with Client(
            n_workers=WORKERS, threads_per_worker=1, memory_limit=MEMORY, dashboard_address=None
        ) as client:
            began = time.perf_counter()
            totals = bestpath.distributed.surface(da.from_zarr(f"{folder}/costs"), start)
            searched = time.perf_counter() - began
            totals.max().compute()
            computed = time.perf_counter() - began
            began = time.perf_counter() - searched
            totals.to_zarr(f"{folder}/totals")
            written, most = time.perf_counter() - began, max(client.run(peak).values())
        stored = da.from_zarr(f"{folder}/totals")
        for row in range(0, side, chunk):
            if not np.array_equal(stored[row : row + chunk].compute(), expected[row : row + chunk]):
                raise SystemExit("the totals differ")
    print(f"{side}², {costs.nbytes / 1e6:.0f} MB of costs in chunks of {chunk}²; in memory {in_memory:.1f} s")
    print(f"{WORKERS} workers of {MEMORY / 1e6:.0f} MB peak at {most / 1e6:.0f} MB")
    for what, seconds in (
        ("the search", searched),
        ("with every total", computed),
        ("or written to Zarr", written),
    ):
        print(f"{what}: {seconds:.1f} s, {seconds / in_memory:.1f}x")


if __name__ == "__main__":
    main()
