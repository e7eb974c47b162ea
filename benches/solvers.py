"""What is raced. Each solver takes a grid and returns a total, having found the path too."""

import math
from collections.abc import Callable
from typing import Any

import dijkstra3d
import librosa
import loops
import numpy as np
import skimage.graph
import skimage.measure
import xarray
import xrspatial
from grids import Array

import bestpath

Solver = Callable[[Array], float]


def ours(goal: str, moves: str, **options: Any) -> Solver:
    def solve(grid: Array) -> float:
        solution = bestpath.solve(grid, goal, moves, **options)
        return solution.total if len(solution.path) else math.nan

    return solve


def middle(grid: Array) -> tuple[int, int]:
    return len(grid) // 2, len(grid) // 2


def numba_seam(grid: Array) -> float:
    return loops.seam(grid, np.empty(grid.shape[1], np.float64 if grid.dtype.kind == "f" else np.int64))[0]


def dijkstra3d_route(grid: Array) -> float:
    # It works in Fortran order, so the transposed view spares it a copy. The corners stay the same.
    path = dijkstra3d.dijkstra(grid.T, (0, 0), (len(grid) - 1,) * 2, connectivity=4)
    return int(grid.T[tuple(path.T)].sum())


def dijkstra3d_volume(volume: Array) -> float:
    path = dijkstra3d.dijkstra(volume.T, (0, 0, 0), (len(volume) - 1,) * 3, connectivity=26)
    return volume.T[tuple(path.T)].sum(dtype=float)


def searched(module: Any, **options: Any) -> Solver:
    def solve(grid: Array) -> float:
        search, last = module.MCP_Geometric(grid, **options), (-1,) * grid.ndim
        totals, _ = search.find_costs([(0,) * grid.ndim])
        return totals[last] if search.traceback(last) else math.nan

    return solve


def xarray_spatial_field(grid: Array) -> float:
    axes = {"y": np.arange(len(grid), dtype=float), "x": np.arange(len(grid), dtype=float)}
    sources = np.zeros_like(grid)
    sources[0, 0] = 1
    sources, costs = (xarray.DataArray(array, axes, ("y", "x")) for array in (sources, grid))
    return float(xrspatial.cost_distance(sources, costs)[-1, -1])


def librosa_dtw(costs: Array) -> float:
    return librosa.sequence.dtw(C=costs, weights_mul=np.array([2.0, 1, 1]))[0][-1, -1]


def forward_seam(planes: Array) -> float:
    return ours("min", "seam", prices=dict(zip(["DR", "D", "DL"], planes[1:], strict=True)))(planes[0])


def bottleneck_by_flooding(grid: Array) -> float:
    """The lowest level at which the corners are joined."""
    levels = np.unique(grid)
    low, high = 0, len(levels) - 1
    while low < high:
        half = (low + high) // 2
        pieces = skimage.measure.label(grid <= levels[half])
        low, high = (low, half) if pieces[0, 0] == pieces[-1, -1] != 0 else (half + 1, high)
    return float(levels[low])


SOLVERS: dict[str, Solver] = {
    "seam": ours("max", "seam"),
    "ridge": ours("max", "ridge"),
    "sweep": ours("max", "sweep"),
    "min, 4 moves": ours("min", "4"),
    "route": ours("min", "8", cost="distance"),
    "route to the middle": lambda grid: ours("min", "8", cost="distance", end=middle(grid))(grid),
    "route, 16 moves": ours("min", "16", cost="distance"),
    "field": lambda grid: bestpath.field(grid, "min", "8", cost="distance").totals[-1, -1],
    "bottleneck": ours("min", "8", cost="bottleneck"),
    "weighted DTW": ours("min", "dtw", weights={"DR": 2}),
    "forward-energy seam": forward_seam,
    "26 moves": ours("min", "26"),
    "26 moves, spaced": ours("min", "26", cost="distance", spacing=(2.5, 1, 1)),
    "field, spaced": lambda volume: bestpath.field(
        volume, "min", "26", cost="distance", spacing=(2.5, 1, 1)
    ).totals[-1, -1, -1],
    "MCP_Geometric": searched(bestpath),
    "scikit-image's": searched(skimage.graph),
    "scikit-image, spaced": searched(skimage.graph, sampling=(2.5, 1, 1)),
    "dijkstra3d, 26": dijkstra3d_volume,
    "a.max()": np.max,
    "Numba seam": numba_seam,
    "Numba sweep": lambda grid: loops.sweep(grid)[0],
    "Numba forward seam": lambda planes: loops.forward_seam(*planes)[0],
    "dijkstra3d": dijkstra3d_route,
    "scikit-image": lambda grid: skimage.graph.route_through_array(grid, (0, 0), (len(grid) - 1,) * 2)[1],
    "scikit-image to the middle": lambda grid: skimage.graph.route_through_array(grid, (0, 0), middle(grid))[
        1
    ],
    "xarray-spatial": xarray_spatial_field,
    "librosa": librosa_dtw,
}
