"""What a solve returns or raises."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Arrays, as_arrays


class NoPathError(ValueError):
    """It is proven that no path leads from a start to an end."""


@dataclass(eq=False, repr=False, slots=True)
class Solution:
    """A valid path, and a proven bound on what any path can reach.

    It refers to its grid, uncopied, in order to draw itself. A pickle leaves the grid out.

    Attributes:
        total: The path's total, jump costs included. An `int` for an integer problem.
        bound: The total that no path can beat.
        optimal: Whether the path is proven to be the best, so that `total == bound`.
        method: The algorithm that found it. The names may change between releases.
        moves: The path as text: `RRDL`, or `0,3 D DR` where there is more than one start.
        path: The cells, as an integer array (n, 2). `grid[tuple(path.T)]` are their values.
        surface: The best total from any start to each cell, NaN where there is none. It is `None`
            unless it was asked for.
    """

    total: int | float
    bound: int | float
    optimal: bool
    method: str
    moves: str
    path: NDArray[np.intp]
    surface: NDArray[np.float64] | None
    _shape: tuple[int, ...]
    _grid: Arrays | None = None

    def draw(self, file: str | os.PathLike[str], grid: ArrayLike | None = None) -> None:
        """Draws the path to a .png or .svg file.

        Args:
            file: The file to write. It appears whole or not at all.
            grid: What to draw the path on, in place of the grid that was solved: any grid of the
                same shape. A solution that has been pickled needs it.
        """
        arrays = self._grid if grid is None else as_arrays(grid)
        if arrays is None:
            raise ValueError("a pickled solution has no grid; pass it: draw(file, grid)")
        _native.save_picture(self._subject(arrays), os.fspath(file))

    def _repr_png_(self) -> bytes | None:
        return None if self._grid is None else _native.picture(self._subject(self._grid))

    def _subject(self, arrays: Arrays) -> _native._Subject:
        if arrays[0].shape != self._shape:
            raise ValueError(f"the grid has the shape {arrays[0].shape}, but the path is for {self._shape}")
        quality = "optimal" if self.optimal else f"bound {_short(self.bound)}"
        return arrays, np.array(self.path, np.intp).reshape(-1, 2), f"total {_short(self.total)}, {quality}"

    def __repr__(self) -> str:
        quality = "optimal" if self.optimal else f"bound={self.bound}"
        return f"<Solution total={self.total}, {quality}, {len(self.path)} cells, method={self.method}>"

    def __reduce__(self) -> tuple[Any, ...]:
        fields = (self.total, self.bound, self.optimal, self.method, self.moves, self.path, self.surface)
        return Solution, (*fields, self._shape)


def _short(number: float) -> str:
    return str(number) if isinstance(number, int) else f"{number:.8g}"


# Tracebacks and pickles then use the public names.
NoPathError.__module__ = Solution.__module__ = "bestpath"
