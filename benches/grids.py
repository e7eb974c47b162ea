"""The grids that the benchmarks run on. Each takes a side, and is the same on every run."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def rng() -> np.random.Generator:
    return np.random.default_rng(1)


def fractal(side: int, seed: int) -> Array:
    """Heights whose spectrum falls off as a landscape's does, with a spread of 1."""
    frequency = np.hypot(np.fft.fftfreq(side)[:, None], np.fft.rfftfreq(side)) + 1 / side
    noise = np.fft.rfft2(np.random.default_rng(seed).standard_normal((side, side), np.float32))
    heights = np.fft.irfft2(noise * frequency.astype(np.float32) ** -1.8, (side, side))
    return (heights - heights.mean()) / heights.std()


def terrain(side: int) -> Array:
    """A cost of 1 on the flat that rises with the slope, to about 10 on average."""
    slope = np.hypot(*np.gradient(fractal(side, 1)))
    return (1 + 9 * slope / slope.mean()).astype(np.float32)


def classes(side: int) -> Array:
    """Patches of five kinds of land, and winding roads one cell wide."""
    costs = np.array([5, 20, 8, 50, 100], np.float32)[np.digitize(fractal(side, 2), [-1, -0.3, 0.4, 1.2])]
    along, random = np.arange(side), rng()
    for road in range(side // 64):
        bend = side / 30 * np.sin(along / side * random.uniform(4, 20))
        across = (random.integers(side) + random.uniform(-0.3, 0.3) * along + bend).astype(int) % side
        costs[(along, across) if road % 2 else (across, along)] = 1
    return costs


@numba.njit
def maze(side: int) -> Array:
    """Exactly one way between any two cells, dug depth first. The walls are infinite."""
    np.random.seed(1)  # noqa: NPY002
    grid = np.full((side, side), np.inf, np.float32)
    grid[0, 0], stack = 1, [(0, 0)]
    while stack:
        row, col = stack[-1]
        around = [(row - 2, col), (row + 2, col), (row, col - 2), (row, col + 2)]
        fresh = [(r, c) for r, c in around if 0 <= r < side and 0 <= c < side and grid[r, c] > 1]
        if not fresh:
            stack.pop()
            continue
        r, c = fresh[np.random.randint(len(fresh))]  # noqa: NPY002
        grid[r, c] = grid[(row + r) // 2, (col + c) // 2] = 1
        stack.append((r, c))
    grid[-1, -2:] = 1
    return grid


def spiral(side: int) -> Array:
    """Rings of walls with gates at alternate corners, so that a route to the middle goes half round each."""
    edge = np.minimum(np.arange(side), np.arange(side)[::-1])
    grid = np.where(np.minimum(edge[:, None], edge) % 2, np.inf, 1).astype(np.float32)
    for ring in range(1, side // 2, 2):
        grid[(ring, ring + 1) if ring % 4 == 3 else (-ring - 1, -ring - 2)] = 1
    grid[side // 2 - 1 : side // 2 + 1, side // 2 - 1 : side // 2 + 1] = 1
    return grid


def comb(side: int) -> Array:
    """Cheap lanes that wind to and fro between dear ones, so that every tile is improved again and again."""
    grid = np.ones((side, side), np.float32)
    grid[1::2] = 3 * side
    grid[1::4, -1] = grid[3::4, 0] = 1
    return grid


def energies(side: int) -> Array:
    """An image's energy, and the forward energies of entering a pixel from each of the three above it."""
    image = terrain(side)
    left, up, right = np.roll(image, 1, 1), np.roll(image, 1, 0), np.roll(image, -1, 1)
    joined = np.abs(right - left)
    return np.stack([image, joined + np.abs(up - left), joined, joined + np.abs(up - right)])


GRIDS: dict[str, Callable[[int], Array]] = {
    "i32": lambda side: rng().integers(-100, 101, (side, side), dtype=np.int32),
    "f32": lambda side: rng().random((side, side), dtype=np.float32) * 99 + 1,
    "u8": lambda side: rng().integers(1, 256, (side, side), dtype=np.uint8),
    "zeros": lambda side: np.full((side, side), 0, np.float32),
    "1e-6..1e6": lambda side: 10 ** (rng().random((side, side), dtype=np.float32) * 12 - 6),
    "volume": lambda side: rng().random((side,) * 3, dtype=np.float32) * 99 + 1,
    "terrain": terrain,
    "classes": classes,
    "maze": maze,
    "spiral": spiral,
    "comb": comb,
    "energies": energies,
    "f64, a fifth wider": lambda side: rng().random((side, side * 6 // 5)),
    "plateaus": lambda side: np.where(fractal(side, 3) > 0, 0, terrain(side)).astype(np.float32),
}
