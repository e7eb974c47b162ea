"""Many small grids in one array."""

from __future__ import annotations

import operator
import warnings
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import aligned, as_arrays, as_flags, as_mask, dims_of, no_data_marks, unwrap
from ._checks import amount
from ._places import as_cells, is_cell_list
from ._rules import Moves, RuleOptions, make_rules, takes_rules, thread_count
from ._solution import NO_PATH, NoPathError

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Batch:
    """What `solve_batch` found.

    Attributes:
        totals: The best total of each grid, as floats (B,). It is NaN where a grid has no path, or where
            its start or its end is a wall.
        masks: A bool array (B, H, W), true in the cells that each path visits.
        optimal: A bool array (B,), false where an NP-hard grid's path is not proven to be the best.
    """

    def __init__(self, native: _native.Batch, shape: tuple[int, ...]) -> None:
        totals, optimal, masks = native.results()
        self._native = native
        self.totals: NDArray[np.float64] = totals.ravel()
        self.optimal: NDArray[np.bool_] = optimal.ravel()
        self.masks: NDArray[np.bool_] = masks.view(np.bool_).reshape(shape)

    def path(self, index: SupportsIndex) -> NDArray[np.intp]:
        """The cells of one grid's path in their order, as an array (n, 2).

        Raises:
            NoPathError: That grid has no path.
        """
        index = operator.index(index)
        if not -len(self) <= index < len(self):
            raise IndexError(f"there is no grid {index} in a batch of {len(self)}")
        path = self._native.path(index % len(self))
        if path is None:
            raise NoPathError(f"grid {index}: {NO_PATH}")
        return path

    def __len__(self) -> int:
        return len(self.totals)

    def __repr__(self) -> str:
        return f"<Batch of {len(self)} grids, {np.isnan(self.totals).sum()} without a path>"


Batch.__module__ = "bestpath"


@takes_rules
def solve_batch(
    grids: ArrayLike,
    goal: Literal["max", "min"],
    moves: Moves = "4",
    *,
    starts: ArrayLike | None = None,
    ends: ArrayLike | None = None,
    shapes: ArrayLike | None = None,
    time_limit: float = 10.0,
    threads: int | None = None,
    **options: Unpack[RuleOptions],
) -> Batch:
    """Solves each grid of an array (B, H, W), with its own start, end, size and walls.

    It is fastest for alignments, whose moves are "dtw" or "monotone". The other options are those of
    `solve`, and apply to each grid. An error names the index of its grid.

    >>> batch = solve_batch([[[1, 5], [2, 1]], [[1, 5], [2, 1]]], "min", "dtw", ends=[(1, 1), (0, 1)])
    >>> batch.totals.tolist(), batch.path(1).tolist()
    ([2.0, 6.0], [[0, 0], [0, 1]])

    Args:
        starts: An integer array (B, 2) with each grid's start, in place of `start`.
        ends: Likewise, in place of `end`.
        shapes: An integer array (B, 2) with the rows and columns of each grid. The rest is padding, which
            is never read.
        walls: A bool array (B, H, W), or (H, W) for the same walls in every grid.
    """
    if isinstance(grids, (list, tuple)) and any(map(no_data_marks, grids)):
        grids = [np.ma.masked_array(one, False if mask is None else mask) for one, mask in map(unwrap, grids)]
    (values, missing), dims = unwrap(grids), dims_of(grids)
    array = values if missing is None else np.ma.masked_array(values, missing)
    if array.ndim != 3 or 0 in array.shape[1:]:
        raise ValueError(f"a batch needs the shape (B, H, W), not {array.shape}; solve_many takes a list")
    for name, cells in (("start", starts), ("end", ends)):
        if cells is not None and options.get(name) is not None:
            raise ValueError(f"pass {name}s with a cell for each grid, or {name} for all grids, but not both")
        if len(array) > 1 and is_cell_list(options.get(name), len(array)):
            warnings.warn(
                f"{name} has as many cells as there are grids, but every grid may use any of them; "
                f"for one {name} in each grid, pass {name}s=...",
                stacklevel=2,
            )
    if options.get("straighten") or options.get("or_nearest"):
        raise ValueError("a batch has no room for what straighten and or_nearest report; use solve_many")
    count, _, cols = array.shape
    lists = [_one_each(starts, "starts", count), _one_each(ends, "ends", count), _shapes(shapes, array.shape)]
    rules = make_rules(goal, moves, options, dims)
    walls = _walls(aligned(options.get("walls"), dims), array.shape)
    # An empty batch has no values to lend, so one unused grid stands in for them.
    arrays = as_arrays(array.reshape(-1, cols), walls) if count else (np.zeros(array.shape[1:]), None)
    native = _native.Batch(
        arrays, count, lists, rules, amount(time_limit, "time_limit"), thread_count(threads)
    )
    return Batch(native, array.shape)


def _one_each(given: ArrayLike | None, name: str, count: int) -> NDArray[np.intp] | None:
    cells = None if given is None else as_cells(given, name)
    if cells is not None and len(cells) != count:
        raise ValueError(f"there are {count} grids and {len(cells)} {name}; give one for each grid")
    return cells


def _shapes(given: ArrayLike | None, shape: tuple[int, ...]) -> NDArray[np.intp] | None:
    shapes = _one_each(given, "shapes", shape[0])
    if shapes is not None and len(wrong := np.argwhere((shapes < 1) | (shapes > shape[1:]))):
        rows, cols = shapes[wrong[0, 0]]
        raise ValueError(
            f"grid {wrong[0, 0]}: the shape {rows} x {cols} must be from 1 x 1 to {shape[1]} x {shape[2]}"
        )
    return shapes


def _walls(given: Any, shape: tuple[int, ...]) -> NDArray[np.bool_] | None:
    if given is None:
        return None
    flags = as_flags(given)
    if flags.shape not in (shape, shape[1:]):
        raise ValueError(f"walls has the shape {flags.shape}, but the batch has {shape}")
    return as_mask(np.broadcast_to(flags, shape).reshape(-1, shape[2]), "walls")
