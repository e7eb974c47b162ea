"""Time and memory of the larger jobs, at their usual size and at ten times as many cells."""

import math
import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from grids import Array, fractal, rng, terrain

import bestpath

# A job is made from its scale, and gives the work to time and a check of the result.
Job = tuple[Callable[[], Any], Callable[[Any], bool]]
ROUTE: dict[str, Any] = {"moves": "8", "cost": "distance"}
TRANSFORM = (30, 0, 300_000, 0, -30, 5_200_000)


def side(usual: int, scale: int) -> int:
    return round(usual * math.sqrt(scale))


def ground(scale: int) -> tuple[Array, float]:
    grid = terrain(side(1024, scale))
    return grid, bestpath.solve(grid, "min", **ROUTE).total


def with_rule(**rule: Any) -> Callable[[int], Job]:
    def job(scale: int) -> Job:
        grid, least = ground(scale)
        return lambda: bestpath.solve(
            grid, "min", **ROUTE, **rule
        ), lambda found: least <= found.total < 2 * least

    return job


def alternatives(scale: int) -> Job:
    grid, least = ground(scale)
    return (
        lambda: bestpath.alternatives(grid, "min", k=3, apart=len(grid) / 20, **ROUTE),
        lambda routes: len(routes) == 3 and routes[0].total == least,
    )


def closed(scale: int) -> Job:
    image = rng().random((side(360, scale), side(1000, scale)))
    return (
        lambda: bestpath.solve(image, "min", "seam", closed=True),
        lambda found: abs(found.path[0, 1] - found.path[-1, 1]) <= 1,
    )


def router(scale: int) -> Job:
    grid, least = ground(scale)
    corners = (0, 0), (len(grid) - 1, len(grid) - 1)
    return lambda: bestpath.Router(grid, **ROUTE), lambda made: math.isclose(
        made.route(*corners).total, least
    )


def batch(scale: int) -> Job:
    costs = rng().random((4000 * scale, 32, 64), np.float32)
    last = bestpath.solve(costs[-1], "min", "dtw").total
    return lambda: bestpath.solve_batch(costs, "min", "dtw"), lambda found: math.isclose(
        found.totals[-1], last
    )


def places(count: int, cells: int) -> list[tuple[float, float]]:
    rows, cols = np.divmod(rng().choice(cells * cells, count, replace=False), cells)
    return list(zip(300_015.0 + 30 * cols, 5_199_985.0 - 30 * rows, strict=True))


def road(scale: int) -> Job:
    cells = side(500, scale)
    heights = 2000 + 0.06 * cells * fractal(cells, 1)
    made = bestpath.Map(None, TRANSFORM, 32633, elevation=heights, max_grade=10, max_turn=45, moves=32)
    ends = (300_015, 5_199_985), (299_985 + 30 * cells, 5_200_015 - 30 * cells)
    return lambda: made.route(*ends), lambda route: route.max_grade <= 10


def barriers(scale: int) -> Job:
    grid = terrain(side(2000, scale))
    lines = np.array(places(1000 * scale, len(grid)))[:, None] + rng().normal(
        0, 200, (1000 * scale, 20, 2)
    ).cumsum(1)
    fences = {"type": "MultiLineString", "coordinates": lines.tolist()}
    return (
        lambda: bestpath.Map(grid, TRANSFORM, 32633, barrier=fences),
        lambda made: not made.score(lines[0, :2].tolist()).valid,
    )


def network(scale: int) -> Job:
    grid = terrain(side(2000, scale))
    made, sites = bestpath.Map(grid, TRANSFORM, 32633), places(100 * scale, len(grid))
    return lambda: made.network(sites, tree=True), lambda tree: len(tree) == len(sites) - 1


def catchments(scale: int) -> Job:
    grid = terrain(side(2000, scale))
    made, sites = bestpath.Map(grid, TRANSFORM, 32633), places(3000 * scale, len(grid))
    return lambda: made.surface(
        sites
    ).catchments(), lambda areas: len(areas.__geo_interface__["features"]) == len(sites)


JOBS: dict[str, Callable[[int], Job]] = {
    "a turn limit, 1024²": with_rule(max_turn=45),
    "a budget of 7 for one diagonal, 1024²": with_rule(budget=7, spend={"UR": 1}),
    "runs of 2 to 6, 1024²": with_rule(run=(2, 6)),
    "a straight line, 1024²": with_rule(straighten=True),
    "three alternatives, 1024²": alternatives,
    "a closed seam, 360 x 1000": closed,
    "making a router, 1024²": router,
    "a batch of 4,000 alignments": batch,
    "a road with a grade limit and a turn limit, 32 moves, 500²": road,
    "1,000 barriers, 2000²": barriers,
    "a network of 100 sites, 2000²": network,
    "3,000 catchments, 2000²": catchments,
}


def measure(name: str, scale: int) -> str:
    work, check = JOBS[name](scale)
    # This resets the peak, so that making the input does not count.
    with open("/proc/self/clear_refs", "w") as file:
        file.write("5")
    with open("/proc/self/statm") as file:
        before = int(file.read().split()[1]) * resource.getpagesize()
    start = time.perf_counter()
    result = work()
    seconds = time.perf_counter() - start
    with open("/proc/self/status") as file:
        peak = 1024 * next(int(line.split()[1]) for line in file if line.startswith("VmHWM"))
    if not check(result):
        raise RuntimeError(f"{name} has a wrong result")
    return f"{seconds:.3f} s | {(peak - before) / 1e6:.0f} MB"


def main() -> None:
    print("| Job at its usual size | Time | Memory | Time at 10x | Memory at 10x |\n|---|---|---|---|---|")
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for name in JOBS:
            if any(word in name for word in sys.argv[1:] or [""]):
                print(
                    "|",
                    name,
                    "|",
                    " | ".join(pool.apply(measure, (name, scale)) for scale in (1, 10)),
                    "|",
                    flush=True,
                )


if __name__ == "__main__":
    main()
