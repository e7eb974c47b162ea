"""Least costs across a chunked Dask array, for rasters that no one machine holds.

Each chunk is solved from the totals of the cells around it, and solved again whenever those improve.
Floating-point addition is monotone, so the totals equal those of a single machine bit for bit. The calling
process keeps only the totals at the chunks' edges. A task depends on nothing but the costs and its
arguments, so Dask can repeat any task that is lost.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

try:
    from ._chunks import Search
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "bestpath.distributed needs Dask: pip install 'bestpath[distributed]'"
    ) from error

if TYPE_CHECKING:
    from dask.array.core import Array

    from ._places import Place
    from ._rules import Moves

__all__ = ["route", "surface"]


def surface(
    costs: Any,
    start: Place,
    moves: Moves = "8",
    *,
    cost: Literal["distance", "cells", "entered"] = "distance",
    spacing: float | tuple[float, float] = 1,
    limit: float | None = None,
) -> Array:
    """The least total from `start` to each cell, like `bestpath.field(costs, "min", ...).totals`.

    The search runs at once, on the current Dask scheduler. The result is lazy: computing a chunk of it
    takes one more run of that chunk.

    Args:
        costs: A 2-D Dask array of values of 0 or more. NaN, infinity and masked cells are walls.
        limit: Leaves NaN, and searches no further, beyond this total.
    """
    search = Search(costs, start, moves, cost, spacing, limit)
    search.settle()
    return search.totals()


def route(
    costs: Any,
    start: Place,
    end: Place,
    moves: Moves = "8",
    *,
    cost: Literal["distance", "cells", "entered"] = "distance",
    spacing: float | tuple[float, float] = 1,
    limit: float | None = None,
) -> tuple[NDArray[np.intp], float]:
    """The cells (n, 2) and the total of the cheapest route. The arguments are those of `surface`.

    Raises:
        NoPathError: There is no route within the limit.
    """
    if end is None:
        raise TypeError("route needs an end; for the totals to every cell, use surface")
    search = Search(costs, start, moves, cost, spacing, limit, end)
    search.settle()
    return search.trace()
