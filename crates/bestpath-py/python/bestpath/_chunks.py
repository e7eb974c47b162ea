"""Decides which chunks run, and carries the totals at their edges from one to another."""

from __future__ import annotations

import collections
import functools
import itertools
import logging
import re
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import dask.array as da
import numpy as np
from dask.array.overlap import ensure_minimum_chunksize
from dask.base import compute, persist
from dask.delayed import delayed
from dask.system import CPU_COUNT

from . import _chunk
from ._arrays import aligned, dims_of, marked, no_data_marks
from ._checks import amount
from ._chunk import Cells, Floats, Neighbours, TaskArgs, ring
from ._places import as_places
from ._rules import make_rules
from ._solution import NoPathError

Key: TypeAlias = tuple[int, int]

# A chunk's side is divided by this to give the width of its margin.
_MARGINS = 16


class Search:
    def __init__(
        self,
        costs: Any,
        start: Any,
        moves: Any,
        cost: str,
        spacing: Any,
        limit: float | None,
        end: Any = None,
    ) -> None:
        dims, marks = dims_of(costs), no_data_marks(costs)
        costs = getattr(costs, "data", costs) if hasattr(costs, "dims") else costs
        if not isinstance(costs, da.Array):
            raise TypeError(
                f"costs must be a Dask array, not {type(costs).__name__}; in memory, use bestpath.field"
            )
        if marks:
            costs = costs.map_blocks(
                lambda chunk: np.ma.masked_where(marked(np.asarray(chunk), marks), chunk)
            )
        costs = costs[0] if costs.ndim == 3 and costs.shape[0] == 1 else costs
        if costs.ndim != 2 or not costs.size > 0:
            raise ValueError(
                f"costs needs two dimensions of known lengths above 0, not the shape {costs.shape}"
            )
        if cost == "bottleneck":
            raise ValueError('cost must be "distance", "cells" or "entered"')
        self.moves, self.options = moves, {"cost": cost, "spacing": spacing}
        self.depth = int(np.abs(make_rules("min", moves, self.options, ()).moves()).max())
        self.limit = None if limit is None else amount(limit, "limit")
        # A step must not jump over a chunk.
        self.costs = costs.rechunk([_at_least(self.depth, sizes) for sizes in costs.chunks])
        self.blocks, self.bounds = (
            self.costs.to_delayed(),
            [np.cumsum([0, *sizes]) for sizes in self.costs.chunks],
        )
        self.keys = list(itertools.product(range(self.blocks.shape[0]), range(self.blocks.shape[1])))
        self.named: dict[Key, list[tuple[str, int, int]]] = collections.defaultdict(list)
        self.starts = self._by_chunk(aligned(start, dims), "start")
        self.ends = {} if end is None else self._by_chunk(aligned(end, dims), "end")

        # A route along a border may cross it many times. A margin lets one run follow all of those crossings.
        self.margin = max(self.depth, min(self.costs.chunksize) // _MARGINS)
        tasks = (
            delayed(_chunk.checked_borders)(self.blocks[key], self.margin, self._corner(key), self.named[key])
            for key in self.keys
        )
        self.borders = dict(zip(self.keys, persist(*tasks), strict=True))
        thin = (delayed(_chunk.narrow_borders)(borders, self.depth) for borders in self.borders.values())
        self.thin_borders = dict(zip(self.keys, compute(*thin), strict=True))

        # For each chunk's edge: its totals, and the run that gave each.
        self.edge_totals: dict[Key, Floats] = {}
        self.edge_runs: dict[Key, Floats] = {}
        self.runs = 0
        # The total and the cell of the best end so far.
        self.best = np.inf, (0, 0)

    def settle(self) -> None:
        """Runs chunks, those with the least offer first, until no edge can improve."""
        waiting, width = dict.fromkeys(self.starts, 0.0), _threads()
        while waiting := {key: offer for key, offer in waiting.items() if offer < self.best[0]}:
            batch = sorted(waiting, key=waiting.__getitem__)[:width]
            results = compute(*(self._task(_chunk.relax, key, self._task_args(key)) for key in batch))
            for key, (edge, _, ends) in zip(batch, results, strict=True):
                del waiting[key]
                self._record(key, edge, ends)
            for key, (_, halo, _) in zip(batch, results, strict=True):
                for other, in_halo, in_edge in self._overlaps(key):
                    offers, known = halo[in_halo], self.edge_totals.get(other)
                    better = offers[offers < (np.inf if known is None else known[in_edge])]
                    if better.size:
                        waiting[other] = min(waiting.get(other, np.inf), better.min())
        logging.getLogger("bestpath").info("%d runs on %d chunks", self.runs, len(self.edge_totals))

    def totals(self) -> da.Array:
        """The lazy array of all totals. Its tasks carry their own borders, so the cluster keeps nothing."""

        def block(key: Key) -> Any:
            if key not in self.edge_totals:
                return da.full(self._shape(key), np.nan, chunks=-1)
            neighbours = [
                ((down, right), {(-down, -right): borders[-down, -right]})
                for (down, right), borders in self._neighbour_borders(key, self.thin_borders)
            ]
            final_totals = functools.partial(
                _chunk.final_totals,
                neighbours=neighbours,
                args=self._task_args(key)._replace(margin=self.depth),
            )
            return da.from_delayed(delayed(final_totals)(self.blocks[key]), self._shape(key), float)

        rows, cols = self.blocks.shape
        whole: da.Array = da.block([[block((row, col)) for col in range(cols)] for row in range(rows)])
        return whole

    def trace(self) -> tuple[Cells, float]:
        """Follows the best route back, a chunk at a time."""
        total, run, path = self.best[0], np.inf, [self.best[1]]
        if total == np.inf:
            raise NoPathError("no path leads from a start to an end with these moves, walls and limit")
        while True:
            key = self._key(path[-1])
            origin, args = np.array(self._corner(key)), self._task_args(key)
            # On a plateau the totals tie, so the route may only go back to a cell that an earlier run set.
            # Otherwise it could cycle between chunks.
            runs = self._halo(key, self.edge_runs)
            earlier = (args.totals < total) | ((args.totals == total) & (runs < run))
            args = args._replace(
                totals=np.where(earlier, args.totals, np.nan), ends=path[-1:] - origin, limit=total
            )
            piece = self._task(_chunk.trace, key, args).compute()
            path.extend(map(tuple, (piece[-2::-1] + origin).tolist()))
            rows, cols = ring(self._shape(key, self.depth), self.depth)
            outside = np.flatnonzero((rows == piece[0, 0] + self.depth) & (cols == piece[0, 1] + self.depth))
            if not outside.size:
                return _without_loops(path[::-1]), float(self.best[0])
            total, run = args.totals[outside[0]], runs[outside[0]]

    def _task(self, job: Callable[[Any, Neighbours, TaskArgs], Any], key: Key, args: TaskArgs) -> Any:
        return delayed(job)(
            self.blocks[key], self._neighbour_borders(key, self.borders), delayed(args, traverse=False)
        )

    def _neighbour_borders(self, key: Key, borders: dict[Key, Any]) -> Neighbours:
        return [((other[0] - key[0], other[1] - key[1]), borders[other]) for other in self._neighbours(key)]

    def _task_args(self, key: Key) -> TaskArgs:
        starts, ends = (
            cells.get(key, np.empty((0, 2), np.intp)) - self._corner(key)
            for cells in (self.starts, self.ends)
        )
        limit = min(self.best[0], np.inf if self.limit is None else self.limit, np.finfo(float).max)
        totals = self._halo(key, self.edge_totals)
        return TaskArgs(self.moves, self.options, self.depth, self.margin, limit, totals, starts, ends)

    def _record(self, key: Key, edge: Floats, ends: Floats) -> None:
        self.runs += 1
        totals = self.edge_totals.setdefault(key, np.full(len(edge), np.inf))
        improved = edge < totals
        totals[improved] = edge[improved]
        self.edge_runs.setdefault(key, np.zeros(len(edge)))[improved] = self.runs
        if (ends < self.best[0]).any():
            row, col = self.ends[key][np.nanargmin(ends)].tolist()
            self.best = np.nanmin(ends), (row, col)

    def _halo(self, key: Key, edges: dict[Key, Floats]) -> Floats:
        """Gathers a chunk's halo from the `edges` of its neighbours, with NaN where they have no value."""
        values = np.full(np.prod(self._shape(key, self.depth)) - np.prod(self._shape(key)), np.nan)
        for other, in_halo, in_edge in self._overlaps(key):
            if other in edges:
                values[in_halo] = edges[other][in_edge]
        return values

    def _neighbours(self, key: Key) -> list[Key]:
        near = itertools.product(range(key[0] - 1, key[0] + 2), range(key[1] - 1, key[1] + 2))
        return [other for other in near if other != key and other in self.borders]

    def _overlaps(self, key: Key) -> Iterator[tuple[Key, Cells, Cells]]:
        """Each neighbour, with the indexes of the shared cells in this chunk's halo and in its own edge."""
        for other in self._neighbours(key):
            down, right = np.subtract(self._corner(key), self._corner(other)) - self.depth
            yield (
                other,
                *_overlap(self._shape(key, self.depth), self._shape(other), (down, right), self.depth),
            )

    def _corner(self, key: Key) -> Key:
        return int(self.bounds[0][key[0]]), int(self.bounds[1][key[1]])

    def _shape(self, key: Key, padding: int = 0) -> Key:
        return self.costs.chunks[0][key[0]] + 2 * padding, self.costs.chunks[1][key[1]] + 2 * padding

    def _key(self, cell: Any) -> Key:
        row, col = (
            int(np.searchsorted(bounds, index, "right")) - 1
            for bounds, index in zip(self.bounds, cell, strict=True)
        )
        return row, col

    def _by_chunk(self, place: Any, name: str) -> dict[Key, Cells]:
        (rows, cols), cells = self.costs.shape, collections.defaultdict(list)
        for part in as_places(place, name):
            for cell in _cells_of(part, name, (rows, cols)):
                if not (0 <= cell[0] < rows and 0 <= cell[1] < cols):
                    raise ValueError(
                        f"the {name} {cell[0]},{cell[1]} is off the grid, which is {rows} x {cols}"
                    )
                cells[self._key(cell)].append(cell)
            if isinstance(part, tuple):
                self.named[self._key(part)].append((name, *part))
        return {key: np.array(own, np.intp) for key, own in cells.items()}


@functools.lru_cache(128)
def _overlap(shape: Key, other: Key, shift: Key, depth: int) -> tuple[Cells, Cells]:
    rows, cols = (line + by for line, by in zip(ring(shape, depth), shift, strict=True))
    in_halo = np.flatnonzero((rows >= 0) & (rows < other[0]) & (cols >= 0) & (cols < other[1]))
    edge = np.ravel_multi_index(ring(other, depth), other)
    return in_halo, np.searchsorted(edge, rows[in_halo] * other[1] + cols[in_halo])


def _cells_of(place: Any, name: str, shape: tuple[int, int]) -> list[Any]:
    if isinstance(place, tuple):
        return [place]
    if not isinstance(place, str):
        if place.shape != shape:
            raise ValueError(f"the {name} mask has the shape {place.shape}, but the grid has {shape}")
        return list(np.argwhere(place))
    if not re.fullmatch("(top|bottom)(-(left|right))?|(left|right)(-(top|bottom))?", place):
        raise ValueError(f"{name} must be cells, a mask, a side or a corner, not {place!r}")
    rows, cols = range(shape[0]), range(shape[1])
    for word in place.split("-"):
        rows = {"top": rows[:1], "bottom": rows[-1:]}.get(word, rows)
        cols = {"left": cols[:1], "right": cols[-1:]}.get(word, cols)
    return list(itertools.product(rows, cols))


def _at_least(least: int, sizes: tuple[int, ...]) -> tuple[int, ...]:
    return (sum(sizes),) if sum(sizes) < least else tuple(ensure_minimum_chunksize(least, sizes))


def _threads() -> int:
    try:
        from distributed import get_client

        return max(1, sum(get_client().nthreads().values()))
    except (ImportError, ValueError):
        return int(CPU_COUNT)


def _without_loops(cells: list[tuple[int, int]]) -> Cells:
    last, kept = {cell: index for index, cell in enumerate(cells)}, [cells[0]]
    while (index := last[kept[-1]] + 1) < len(cells):
        kept.append(cells[index])
    return np.array(kept, np.intp)
