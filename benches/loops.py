"""The loops that people write with Numba: back-pointers, 64-bit sums, and the path."""

from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray


@numba.njit
def seam(grid: NDArray[Any], best: NDArray[Any]) -> tuple[Any, NDArray[np.int64]]:
    """`best` is one row of scratch, whose type is that of the sums."""
    rows, cols = grid.shape
    back = np.empty((rows, cols), np.int8)
    new = best.copy()
    best[:] = grid[0]
    for row in range(1, rows):
        for col in range(cols):
            total, step = best[col], 0
            if col > 0 and best[col - 1] > total:
                total, step = best[col - 1], -1
            if col + 1 < cols and best[col + 1] > total:
                total, step = best[col + 1], 1
            new[col], back[row, col] = total + grid[row, col], step
        best, new = new, best
    path = np.empty(rows, np.int64)
    path[-1] = best.argmax()
    for row in range(rows - 1, 0, -1):
        path[row - 1] = path[row] + back[row, path[row]]
    return best.max(), path


@numba.njit
def sweep(grid: NDArray[Any]) -> tuple[int, NDArray[np.int64]]:
    rows, cols = grid.shape
    # Bit 0: the scan from the left goes on. Bit 1: the one from the right does. Bit 2: the latter wins.
    back = np.empty((rows, cols), np.uint8)
    best = np.cumsum(grid[0].astype(np.int64))
    back[0], back[0, 0] = 1, 0
    left = best.copy()
    for row in range(1, rows):
        run = best[0]
        for col in range(cols):
            back[row, col] = run > best[col]
            run = max(run, best[col]) + grid[row, col]
            left[col] = run
        run = best[-1]
        for col in range(cols - 1, -1, -1):
            bits = 2 * (run > best[col])
            run = max(run, best[col]) + grid[row, col]
            back[row, col] |= bits + 4 * (run > left[col])
            best[col] = max(run, left[col])
    # Filled from its end. The pages before the path's first cell are never touched.
    path, at, col = np.empty((rows * cols, 2), np.int64), rows * cols, cols - 1
    for row in range(rows - 1, -1, -1):
        bit, step = (2, 1) if back[row, col] & 4 else (1, -1)
        while True:
            at -= 1
            path[at, 0], path[at, 1] = row, col
            if not back[row, col] & bit:
                break
            col += step
    return best[-1], path[at:]


@numba.njit
def forward_seam(
    grid: NDArray[Any], left: NDArray[Any], up: NDArray[Any], right: NDArray[Any]
) -> tuple[float, NDArray[np.int64]]:
    """The least seam, where entering a cell from above left, above or above right has a price of its own."""
    rows, cols = grid.shape
    back = np.empty((rows, cols), np.int8)
    best, new = grid[0].astype(np.float64), np.empty(cols)
    for row in range(1, rows):
        for col in range(cols):
            total, step = best[col] + up[row, col], 0
            if col > 0 and best[col - 1] + left[row, col] < total:
                total, step = best[col - 1] + left[row, col], -1
            if col + 1 < cols and best[col + 1] + right[row, col] < total:
                total, step = best[col + 1] + right[row, col], 1
            new[col], back[row, col] = total + grid[row, col], step
        best, new = new, best
    path = np.empty(rows, np.int64)
    path[-1] = best.argmin()
    for row in range(rows - 1, 0, -1):
        path[row - 1] = path[row] + back[row, path[row]]
    return best.min(), path
