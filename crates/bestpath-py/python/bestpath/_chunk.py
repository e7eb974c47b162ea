"""The tasks that Dask runs on one chunk. None keeps anything."""

from __future__ import annotations

import functools
import itertools
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import as_arrays
from ._field import field
from ._rules import make_rules
from ._solution import NoPathError

Floats: TypeAlias = NDArray[np.float64]
Cells: TypeAlias = NDArray[np.intp]
Way: TypeAlias = tuple[int, int]
# A chunk's costs that lie toward each neighbour.
Sides: TypeAlias = dict[Way, NDArray[Any]]
# The way to each neighbour, and its sides.
Beside: TypeAlias = list[tuple[Way, Sides]]


class Order(NamedTuple):
    """What a run needs beside the costs. Cells are counted from the chunk's first."""

    moves: Any
    options: dict[str, Any]
    # How far a step goes, and how far round the chunk the costs are known.
    depth: int
    margin: int
    limit: float
    # Those within `depth` round the chunk, in the order of `ring`.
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


def survey(chunk: Any, margin: int, corner: tuple[int, int], named: list[tuple[str, int, int]]) -> Sides:
    """The costs at the sides and corners. It checks all the costs, and that the `named` cells are open."""
    values = _values(chunk)
    for name, row, col in named:
        if not np.isfinite(values[row - corner[0], col - corner[1]]):
            raise ValueError(f"the {name} {row},{col} is a wall")
    if np.fmin.reduce(values, axis=None) < 0:
        row, col = np.argwhere(values < 0)[0]
        raise ValueError(
            f"the cost at {corner[0] + row},{corner[1] + col} is {values[row, col]}, "
            "but none may be negative; if it marks missing data, make it NaN"
        )
    ways = itertools.product((-1, 0, 1), repeat=2)
    return {(down, right): _toward(values, (down, right), margin) for down, right in ways if down or right}


def thinned(sides: Sides, depth: int) -> Sides:
    return {way: _toward(side, way, depth) for way, side in sides.items()}


def _toward(values: NDArray[Any], way: Way, depth: int) -> NDArray[Any]:
    return values[tuple([slice(None), slice(-depth, None), slice(depth)][by] for by in way)].copy()


def _window(chunk: Any, beside: Beside, order: Order) -> tuple[NDArray[Any], Floats]:
    """The costs of a chunk with its margin, and the totals that are known there."""
    values, margin = _values(chunk), order.margin
    shape = tuple(side + 2 * margin for side in values.shape)
    costs, initial = np.full(shape, np.nan, np.result_type(values, np.float32)), np.full(shape, np.nan)
    _within(costs, margin)[:] = values
    for way, sides in beside:
        near = sides[-way[0], -way[1]]
        first = [
            [margin, whole - margin, margin - side][by]
            for by, side, whole in zip(way, near.shape, shape, strict=True)
        ]
        costs[first[0] :, first[1] :][: near.shape[0], : near.shape[1]] = near
    around = _within(initial, margin - order.depth)
    around[ring(around.shape, order.depth)] = order.totals
    starts = tuple(order.starts.T + margin)
    initial[starts] = costs[starts] if order.options["cost"] == "cells" else 0
    return costs, initial


def _within(window: NDArray[Any], margin: int) -> NDArray[Any]:
    return window[margin : window.shape[0] - margin, margin : window.shape[1] - margin]


def _totals(chunk: Any, beside: Beside, order: Order) -> Floats:
    costs, initial = _window(chunk, beside, order)
    return _native.totals_from(
        (costs, None), make_rules("min", order.moves, order.options, ()), initial, order.limit
    )


def relax(chunk: Any, beside: Beside, order: Order) -> tuple[Floats, Floats, Floats]:
    """The totals at the chunk's edge, round it, and at its ends."""
    around = _within(_totals(chunk, beside, order), order.margin - order.depth)
    own = _within(around, order.depth)
    return (
        own[ring(own.shape, order.depth)],
        around[ring(around.shape, order.depth)],
        own[tuple(order.ends.T)],
    )


def finish(chunk: Any, beside: Beside, order: Order) -> Floats:
    return _within(_totals(chunk, beside, order), order.margin).copy()


def trace(chunk: Any, beside: Beside, order: Order) -> Cells:
    """The best path to the one end, from a start or from a cell round the chunk."""
    costs, initial = _window(chunk, beside, order)
    paths = field(costs, "min", order.moves, initial=initial, limit=order.limit, threads=1, **order.options)
    try:
        return paths.path(order.ends + order.margin).path - order.margin
    except NoPathError:
        raise RuntimeError("a chunk's costs have changed since the search") from None
