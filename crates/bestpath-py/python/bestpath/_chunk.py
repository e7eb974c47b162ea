"""The tasks that Dask runs on one chunk. None keeps anything."""

from __future__ import annotations

import functools
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._arrays import as_arrays
from ._field import Field, field
from ._solution import NoPathError

Floats: TypeAlias = NDArray[np.float64]
Cells: TypeAlias = NDArray[np.intp]


class Order(NamedTuple):
    """What a run needs beside the chunk. Cells are counted in the chunk with its surroundings."""

    rules: dict[str, Any]
    depth: int
    limit: float | None
    # Those of the surroundings, in the order of `ring`.
    costs: NDArray[Any]
    totals: Floats
    starts: Cells
    ends: Cells


@functools.lru_cache(32)
def ring(shape: tuple[int, ...], depth: int) -> tuple[Cells, ...]:
    """The rows and the columns of the cells that lie within `depth` of the edge, row after row."""
    rows, cols = np.arange(shape[0]), np.arange(shape[1])
    outer_rows, outer_cols = ((line < depth) | (line >= len(line) - depth) for line in (rows, cols))
    parts = rows[outer_rows, None] * shape[1] + cols, rows[~outer_rows, None] * shape[1] + cols[outer_cols]
    return np.divmod(np.sort(np.concatenate(parts, axis=None)), shape[1])


def _values(chunk: Any) -> NDArray[Any]:
    values, walls = as_arrays(chunk)
    return values if walls is None else np.where(walls, np.nan, values)


def survey(
    chunk: Any, depth: int, corner: tuple[int, int], named: list[tuple[str, int, int]]
) -> NDArray[Any]:
    """The costs at the edge, once all are known to be fit, and the `named` cells to be open."""
    values = _values(chunk)
    for name, row, col in named:
        if not np.isfinite(values[row - corner[0], col - corner[1]]):
            raise ValueError(f"the {name} {row},{col} is a wall")
    if np.fmin.reduce(values, axis=None) < 0:
        row, col = np.argwhere(values < 0)[0]
        raise ValueError(
            f"the cost at {corner[0] + row},{corner[1] + col} is {values[row, col]}, but none may be negative; "
            "if it marks missing data, make it NaN"
        )
    edge: NDArray[Any] = values[ring(values.shape, depth)]
    return edge


def _search(chunk: Any, order: Order) -> Field:
    depth, shape = order.depth, tuple(side + 2 * order.depth for side in chunk.shape)
    costs, initial, around = np.empty(shape, order.costs.dtype), np.full(shape, np.nan), ring(shape, depth)
    costs[depth:-depth, depth:-depth] = _values(chunk)
    costs[around], initial[around] = order.costs, order.totals
    starts = tuple(order.starts.T)
    initial[starts] = costs[starts] if order.rules["cost"] == "cells" else 0
    return field(costs, "min", initial=initial, limit=order.limit, threads=1, **order.rules)


def relax(chunk: Any, order: Order) -> tuple[Floats, Floats, Floats]:
    """The totals at the chunk's edge, round it, and at its ends."""
    totals, depth = _search(chunk, order).totals, order.depth
    own = totals[depth:-depth, depth:-depth]
    return own[ring(own.shape, depth)], totals[ring(totals.shape, depth)], totals[tuple(order.ends.T)]


def finish(chunk: Any, order: Order) -> Floats:
    return _search(chunk, order).totals[order.depth : -order.depth, order.depth : -order.depth].copy()


def trace(chunk: Any, order: Order) -> Cells:
    """The best path to the one end, from a start or from the surroundings."""
    try:
        return _search(chunk, order).path(order.ends).path
    except NoPathError:
        raise RuntimeError("a chunk's costs have changed since the search") from None
