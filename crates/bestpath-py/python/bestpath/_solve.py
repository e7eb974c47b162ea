"""One grid, many grids, or one grid in blocks."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import Arrays, as_arrays, as_mask
from ._rules import RuleOptions, make_limits, make_rules, takes_rules
from ._solution import NoPathError, Solution

if TYPE_CHECKING:
    from typing_extensions import Unpack

_NO_PATH = "no path leads from a start to an end with these moves and walls"
# A stream takes this many cells at a time, so that Ctrl-C is seen within a huge block.
_STREAM_CELLS = 1 << 22


@takes_rules
def solve(
    grid: ArrayLike,
    goal: Literal["max", "min"],
    moves: str | int = "4",
    *,
    time_limit: float = 10.0,
    threads: int | None = None,
    surface: bool = False,
    **options: Unpack[RuleOptions],
) -> Solution:
    """Finds the best path that follows the moves, stays off walls and visits no cell twice.

    >>> solve([[1, 2], [4, 3]], "max").moves
    'DR'

    Args:
        grid: Any 2-D array-like of real numbers. It is never changed. NaN, masked cells and the
            infinity that is bad for the goal are walls; zero and negative values are not.
        goal: "max" or "min".
        moves: "4", "8", "seam" (DL,D,DR), "ridge" (UR,R,DR), "sweep" (L,R,D), "monotone" (R,D), or
            a comma list of U, D, L, R, UL, UR, DL and DR. A seam, a ridge and their mirror images
            are the fans.
        start: Where a path may begin: `(row, col)`, an integer array (n, 2), "top", "bottom",
            "left", "right", a corner such as "top-left", "any", a list of those, or a bool array of
            the grid's shape. A negative index is off the grid. The default is the top-left cell,
            or the side that a fan leaves.
        end: Likewise. The default is the bottom-right cell, or the side that a fan heads for.
        cost: "cells" sums the visited cells, both ends included. With "distance", each step costs
            its length times the mean of its two cells.
        walls: A bool array of the grid's shape, true where a path may not go.
        cut_corners: If false, a diagonal step needs both cells beside it to be open.
        reach: How many cells sideways a fan's step may land, or "all". It can cross walls.
        jump_cost: What a fan's step costs for each cell that it goes sideways.
        jump_power: With 2, a step of k cells costs `jump_cost * k**2`. That needs a `reach`.
        time_limit: Seconds to search on an NP-hard problem, whose result may then be only bounded.
        threads: The most threads to use. The default is one for each core.
        surface: Whether to find the best total to every cell as well.

    Raises:
        NoPathError: No path exists.
        ValueError: A bad value, such as a start that is a wall or off the grid.
        TypeError: A bad type.
        OverflowError: A total may not fit in 64 bits.
        MemoryError: The grid is too large.
    """
    rules = make_rules(goal, moves, options)
    walls = options.get("walls")
    arrays = as_arrays(grid, None if walls is None else as_mask(walls, "walls"))
    [result] = _native.solve([arrays], rules, make_limits(time_limit, threads), surface, False)
    if result is None:
        raise NoPathError(_NO_PATH)
    return _solution(result, arrays)


@takes_rules
def solve_many(
    grids: Iterable[ArrayLike],
    goal: Literal["max", "min"],
    moves: str | int = "4",
    *,
    time_limit: float = 10.0,
    threads: int | None = None,
    surface: bool = False,
    **options: Unpack[RuleOptions],
) -> list[Solution | None]:
    """Solves a 3-D array or a sequence of grids in parallel, with `None` where a grid has no path.

    The options are those of `solve`. Masks and the time limit apply to each grid. An error names
    the index of the first grid that has one.
    """
    rules = make_rules(goal, moves, options)
    walls = options.get("walls")
    limits = make_limits(time_limit, threads)
    mask = None if walls is None else as_mask(walls, "walls")
    batch = []
    for index, grid in enumerate(grids):
        try:
            batch.append(as_arrays(grid, mask))
        except (TypeError, ValueError, OverflowError) as error:
            error.args = (f"grid {index}: {error}",)
            raise
    results = _native.solve(batch, rules, limits, surface, True)
    return [result and _solution(result, arrays) for result, arrays in zip(results, batch, strict=True)]


@takes_rules
def stream_total(
    blocks: Iterable[ArrayLike],
    goal: Literal["max", "min"],
    moves: str | int = "4",
    **options: Unpack[RuleOptions],
) -> int | float:
    """The best total of one grid that comes as 2-D blocks of rows, from the top, in constant memory.

    The moves must never go up, as those of "seam", "sweep" and "monotone" do not, and no start may
    be named by the bottom row. The options are those of `solve`; cells and masks refer to the whole
    grid. The total is exact until a block of floats comes.

    >>> stream_total(([[1, 2, 3]] for _ in range(1000)), "max", "seam")
    3000
    """
    if hasattr(blocks, "__array__"):
        raise TypeError("stream_total takes an iterable of row blocks; for one array, pass [array]")
    rules = make_rules(goal, moves, options)
    walls = options.get("walls")
    stream = _native.Stream(rules)
    all_walls = None if walls is None else np.atleast_1d(np.asarray(walls))
    rows = 0
    for block in blocks:
        if getattr(block, "shape", ())[:1] == (0,):
            continue
        values, mask = as_arrays(block)
        step = max(1, _STREAM_CELLS // values.shape[1])
        for first in range(0, len(values), step):
            part = values[first : first + step]
            part_mask = None if mask is None else mask[first : first + step]
            if all_walls is not None:
                given = as_mask(all_walls[rows : rows + len(part)], "walls")
                if given.shape != part.shape:
                    raise ValueError(f"walls has the shape {all_walls.shape}, which is not the grid's")
                part_mask = given if part_mask is None else given | part_mask
            stream.push((part, part_mask))
            rows += len(part)
    if all_walls is not None and len(all_walls) != rows:
        raise ValueError(f"walls has {len(all_walls)} rows, but the grid has {rows}")
    result = stream.finish()
    if result is None:
        raise NoPathError(_NO_PATH)
    total, warning = result
    if warning:
        warnings.warn(warning, stacklevel=2)
    return total


def _solution(result: _native._Result, arrays: Arrays) -> Solution:
    fields, stray, warning = result
    if warning:
        warnings.warn(warning, stacklevel=3)
    if stray is not None:
        value = arrays[0][stray]
        warnings.warn(
            f"the value {value} at {stray[0]},{stray[1]} makes this problem NP-hard; "
            f"if it marks missing data, pass walls=(grid == {value})",
            stacklevel=3,
        )
    return Solution(*fields, arrays[0].shape, arrays)
