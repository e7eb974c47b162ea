"""Checks the options of a solve."""

from __future__ import annotations

import functools
import sys
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import Mask, as_mask

Place: TypeAlias = "str | Sequence[int] | NDArray[Any] | Sequence[Place]"


class _Default(int):
    """An integer that can be told from an equal one that the caller passed."""


DEFAULT_REACH: int = _Default(1)


def make_rules(
    goal: str,
    moves: str | int,
    start: Place | None,
    end: Place | None,
    cost: str,
    cut_corners: bool,
    reach: int | str,
    jump_cost: float,
    jump_power: int,
) -> _native.Rules:
    # On a small grid, checking the options takes as long as the solve. Most calls repeat a few sets.
    usual = start is None and end is None and reach is DEFAULT_REACH and cut_corners is True
    if (
        usual
        and type(goal) is type(moves) is type(cost) is str
        and type(jump_cost) is type(jump_power) is int
    ):
        return _remembered_rules(goal, moves, None, None, cost, True, reach, jump_cost, jump_power)
    return _checked_rules(goal, moves, start, end, cost, cut_corners, reach, jump_cost, jump_power)


def _checked_rules(
    goal: str,
    moves: str | int,
    start: Place | None,
    end: Place | None,
    cost: str,
    cut_corners: bool,
    reach: int | str,
    jump_cost: float,
    jump_power: int,
) -> _native.Rules:
    if not isinstance(moves, str):
        moves = str(count(moves, "moves", 0, "a string such as 'seam' or 'L,R,D'"))
    if not isinstance(reach, str):
        cells = count(reach, "reach", 0, "an integer or 'all'")
    elif reach == "all":
        cells = sys.maxsize
    else:
        raise ValueError(f"reach must be an integer or 'all', not {reach!r}")
    if count(jump_power, "jump_power", 1) > 2:
        raise ValueError(f"jump_power must be 1 or 2, not {jump_power}")
    if jump_power == 2 and reach is DEFAULT_REACH:
        raise ValueError("jump_power=2 needs a reach: a number of cells, or 'all'")
    places = ([] if start is None else _places(start, "start"), [] if end is None else _places(end, "end"))
    jumps = (cells, _amount(jump_cost, "jump_cost"), bool(jump_power == 2))
    return _native.Rules(goal, moves, places, cost, cut_corners, jumps)


_remembered_rules = functools.lru_cache(maxsize=32)(_checked_rules)


def make_limits(time_limit: float, threads: int | None) -> tuple[float, int]:
    return _amount(time_limit, "time_limit"), 0 if threads is None else count(threads, "threads", 1)


def count(value: Any, name: str, least: int, expected: str = "an integer") -> int:
    if not _is_integer(value):
        raise TypeError(f"{name} must be {expected}, not {type(value).__name__}")
    if value < least:
        raise ValueError(f"{name} must be {least} or more, not {value}")
    return int(value) if value < sys.maxsize else sys.maxsize


def _amount(value: Any, name: str) -> float:
    """A number that is not negative. An integer stays one."""
    if type(value) is not int and type(value) is not float:
        if not isinstance(value, Real):
            raise TypeError(f"{name} must be a number, not {type(value).__name__}")
        value = int(value) if isinstance(value, Integral) else float(value)
    if not value >= 0:
        raise ValueError(f"{name} must be 0 or more, not {value}")
    amount: float = value
    return amount


def _is_integer(value: Any) -> bool:
    return isinstance(value, (int, np.integer)) and not isinstance(value, bool)


def _places(place: Any, name: str) -> list[str | tuple[int, int] | Mask]:
    if isinstance(place, str):
        return [place]
    if isinstance(place, (tuple, list)):
        if len(place) == 2 and _is_integer(place[0]) and _is_integer(place[1]):
            row, col = int(place[0]), int(place[1])
            if abs(row) > sys.maxsize or abs(col) > sys.maxsize:
                raise ValueError(f"the {name} {row},{col} is off the grid")
            return [(row, col)]
        if not place:
            raise ValueError(f"{name} names no cell; pass None for the default")
        if all(map(_is_integer, place)):
            raise ValueError(f"a cell of {name} needs a row and a column, not {len(place)} numbers")
        if isinstance(place, tuple) and all(isinstance(p, np.ndarray) and p.ndim == 1 for p in place):
            # The result of np.nonzero for two cells would read as two other cells.
            raise TypeError(f"{name} is a tuple of arrays; use np.argwhere(mask), the mask itself, or a list")
        return [each for part in place for each in _places(part, name)]
    array = np.asarray(place)
    if array.ndim and array.dtype.kind == "b":
        return [as_mask(array, f"a mask for {name}")]
    if array.ndim and array.dtype.kind in "iu":
        if array.ndim > 2 or array.shape[-1] != 2:
            raise ValueError(
                f"an integer {name} needs the shape (n, 2), not {array.shape}; a mask must be bool"
            )
        return _places(array.tolist(), name)
    raise TypeError(
        f"{name} takes two integers, an integer array (n, 2), a place name, a list of those, "
        f"or a bool array; it holds {array.dtype if array.ndim else type(place).__name__}"
    )
