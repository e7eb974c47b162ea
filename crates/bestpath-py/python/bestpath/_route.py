"""scikit-image's `route_through_array`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, SupportsInt

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import as_arrays
from ._solve import solve


def route_through_array(
    array: ArrayLike,
    start: Iterable[SupportsInt],
    end: Iterable[SupportsInt],
    fully_connected: bool = True,
    geometric: bool = True,
) -> tuple[list[tuple[int, int]], float]:
    """The cheapest route between two cells, as `skimage.graph.route_through_array` gives it in 2-D.

    Negative and non-finite cells are walls. Unlike in scikit-image, a masked array's masked cells
    are walls too, and a start on a wall is an error. Of several equal routes it may pick another.

    >>> route_through_array([[1, 3], [10, 12]], (0, 0), (1, 1), fully_connected=False)[0]
    [(0, 0), (0, 1), (1, 1)]

    Args:
        array: The costs.
        start: A row and a column. A negative index counts from the far side.
        end: Likewise.
        fully_connected: Whether diagonal steps are allowed.
        geometric: Whether a step costs its length times the mean of its two cells. If false, the
            cost is the sum of the visited cells.

    Returns:
        The route's cells, and its cost.

    Raises:
        ValueError: No route exists, or an end of it is a wall or off the grid.
    """
    values, walls = as_arrays(array)
    # Most grids have no negative cell, and then need no mask. NaN fails this test, which is safe.
    if not values.min() >= 0:
        walls = values < 0 if walls is None else walls | (values < 0)
    moves = "8" if fully_connected else "4"
    cost: Literal["cells", "distance"] = "distance" if geometric else "cells"
    first, last = _cell(start, values.shape), _cell(end, values.shape)
    try:
        route = solve(values, "min", moves, start=first, end=last, cost=cost, walls=walls)
    except OverflowError:
        # scikit-image sums in floats, so it takes integers of any size.
        route = solve(values.astype(float), "min", moves, start=first, end=last, cost=cost, walls=walls)
    return list(zip(*route.path.T.tolist(), strict=True)), np.float64(route.total)


def _cell(indexes: Iterable[SupportsInt], shape: tuple[int, ...]) -> list[int]:
    cell = [int(index) for index in indexes]
    if len(cell) != 2:
        raise ValueError(f"a start or an end needs a row and a column, not {cell}")
    return [index + side if -side <= index < 0 else index for index, side in zip(cell, shape, strict=True)]
