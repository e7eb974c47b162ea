"""Race the Python package against its peers on the same arrays, path included, and compare the answers."""

import math
import multiprocessing
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import dijkstra3d
import loops
import numpy as np
import skimage.graph
from numpy.typing import NDArray

import bestpath

Array = NDArray[Any]
Solver = Callable[[Array], float]
RNG = np.random.default_rng(1)
DATA: dict[str, Callable[[int], Array]] = {
    "i32": lambda side: RNG.integers(-100, 101, (side, side), dtype=np.int32),
    "f32": lambda side: RNG.random((side, side), dtype=np.float32) * 99 + 1,
    "u8": lambda side: RNG.integers(1, 256, (side, side), dtype=np.uint8),
    "zeros": lambda side: np.full((side, side), 0, np.float32),
    "1e-6..1e6": lambda side: 10 ** (RNG.random((side, side), dtype=np.float32) * 12 - 6),
}


def ours(goal: str, moves: str, **options: Any) -> Solver:
    def solve(grid: Array) -> float:
        solution = bestpath.solve(grid, goal, moves, **options)
        return solution.total if len(solution.path) else math.nan

    return solve


def numba_seam(grid: Array) -> float:
    return loops.seam(grid, np.empty(grid.shape[1], np.float64 if grid.dtype.kind == "f" else np.int64))[0]


def dijkstra3d_route(grid: Array) -> float:
    # It works in Fortran order, so the transposed view spares it a copy. The corners stay the same.
    path = dijkstra3d.dijkstra(grid.T, (0, 0), (len(grid) - 1,) * 2, connectivity=4)
    return int(grid.T[tuple(path.T)].sum())


def skimage_route(grid: Array) -> float:
    return skimage.graph.route_through_array(grid, (0, 0), (len(grid) - 1,) * 2)[1]


SOLVERS: dict[str, Solver] = {
    "seam": ours("max", "seam"),
    "ridge": ours("max", "ridge"),
    "sweep": ours("max", "sweep"),
    "min, 4 moves": ours("min", "4"),
    "min, 8 moves, distance": ours("min", "8", cost="distance"),
    "a.max()": np.max,
    "Numba seam": numba_seam,
    "Numba sweep": lambda grid: loops.sweep(grid)[0],
    "dijkstra3d": dijkstra3d_route,
    "scikit-image": skimage_route,
}
# The work, its data and side, the rival, and what gives the answer to compare with.
RACES: list[tuple[str, str, int, str, Solver | None]] = [
    ("seam", "i32", 4096, "a.max()", numba_seam),
    ("seam", "i32", 4096, "Numba seam", None),
    ("seam", "f32", 4096, "Numba seam", None),
    ("ridge", "i32", 4096, "seam", lambda grid: numba_seam(grid.T.copy())),
    ("ridge", "f32", 4096, "seam", lambda grid: numba_seam(grid.T.copy())),
    ("sweep", "i32", 4096, "Numba sweep", None),
    ("min, 4 moves", "u8", 2048, "dijkstra3d", None),
    ("min, 8 moves, distance", "f32", 2048, "scikit-image", None),
    ("min, 8 moves, distance", "zeros", 2048, "scikit-image", None),
    ("min, 8 moves, distance", "1e-6..1e6", 2048, "scikit-image", None),
]


def timed(work: Callable[[], Any], budget: float = 2.0) -> tuple[float, Any]:
    """The median time and the result. Only work that is slower than the budget runs just once."""
    times: list[float] = []
    while sum(times) < budget:
        started = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - started)
    return statistics.median(times), result


def added_memory(solver: str, data: str, side: int) -> float:
    """The megabytes that one solve adds at its peak. Call it in a fresh process."""

    def status(name: str) -> float:
        return int(Path("/proc/self/status").read_text().split(name)[1].split()[0]) * 1024 / 1e6

    SOLVERS[solver](DATA[data](8))
    grid = DATA[data](side)
    Path("/proc/self/clear_refs").write_text("5")
    before = status("VmRSS:")
    SOLVERS[solver](grid)
    return status("VmHWM:") - before


def race(work: str, data: str, side: int, rival: str, reference: Solver | None) -> None:
    grid = DATA[data](side)
    SOLVERS[rival](DATA[data](8))
    (our_time, total), (their_time, theirs) = (
        timed(lambda n=name: SOLVERS[n](grid)) for name in (work, rival)
    )
    expected = reference(grid) if reference else theirs
    if not math.isclose(total, expected, rel_tol=1e-12):
        raise SystemExit(f"{work} on {data}: {total} is not {expected}")
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        our_mb, their_mb = (pool.apply(added_memory, (name, data, side)) for name in (work, rival))
    print(
        f"| {work}, {side}², {data} | {our_time * 1e3:.1f} ms | {our_mb:.0f} MB "
        f"| {rival} | {their_time * 1e3:.1f} ms | {their_mb:.0f} MB | {their_time / our_time:.2f}x |",
        flush=True,
    )


def small_call_and_csv() -> None:
    small = DATA["u8"](10)
    for goal, moves in [("min", "4"), ("min", "8"), ("max", "seam"), ("max", "4")]:
        seconds, _ = timed(lambda g=goal, m=moves: bestpath.solve(small, g, m), 0.2)
        print(f"One call on 10 x 10, {goal}, {moves}: {seconds * 1e6:.1f} µs")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "grid.csv"
        for form in ["%.4f", "%.18e"]:
            np.savetxt(file, DATA["f32"](2000), form, ",")
            our_time, grid = timed(lambda: bestpath.read(file))
            their_time, expected = timed(lambda: np.loadtxt(file, delimiter=","))
            if not np.array_equal(grid, expected):
                raise SystemExit("the CSV was read differently")
            print(
                f"Reading a 2000 x 2000 CSV of {form}: {our_time * 1e3:.0f} ms, "
                f"numpy.loadtxt {their_time * 1e3:.0f} ms, {their_time / our_time:.1f}x"
            )


def main() -> None:
    ten_times = "--ten-times" in sys.argv
    print(
        "| Work | bestpath | Memory | Rival | Its time | Its memory | Ratio |\n|---|---|---|---|---|---|---|"
    )
    for work, data, side, rival, reference in RACES:
        if not ten_times:
            race(work, data, side, rival, reference)
        elif data not in ("zeros", "1e-6..1e6"):
            race(work, data, round(side * math.sqrt(10)), rival, reference)
    if not ten_times:
        print()
        small_call_and_csv()
    freeze = subprocess.run(
        [sys.executable, "-m", "pip", "freeze"], capture_output=True, text=True, check=True
    )
    print(*(line for line in freeze.stdout.split() if line.startswith(("num", "scikit", "dijkstra"))))


if __name__ == "__main__":
    main()
