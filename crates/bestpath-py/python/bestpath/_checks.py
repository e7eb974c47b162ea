"""Checks single arguments."""

from __future__ import annotations

import sys
from numbers import Integral, Real
from typing import Any

import numpy as np


def count(value: Any, name: str, least: int, expected: str = "an integer") -> int:
    if not is_integer(value):
        raise TypeError(f"{name} must be {expected}, not {type(value).__name__}")
    if value < least:
        raise ValueError(f"{name} must be {least} or more, not {value}")
    return int(value) if value < sys.maxsize else sys.maxsize


def amount(value: Any, name: str) -> float:
    """A number that is not negative. An integer stays one."""
    if type(value) is not int and type(value) is not float:
        if not isinstance(value, Real):
            raise TypeError(f"{name} must be a number, not {type(value).__name__}")
        value = int(value) if isinstance(value, Integral) else float(value)
    if not value >= 0:
        raise ValueError(f"{name} must be 0 or more, not {value}")
    amount: float = value
    return amount


def flag(value: object, name: str) -> bool:
    if not isinstance(value, (bool, np.bool_)):
        raise TypeError(f"{name} must be True or False, not {type(value).__name__}")
    return bool(value)


def refuse_nonzero(place: Any, name: str) -> None:
    """The result of `np.nonzero` for two cells would read as two other cells."""
    if isinstance(place, tuple) and place and all(isinstance(p, np.ndarray) and p.ndim == 1 for p in place):
        raise TypeError(f"{name} is a tuple of arrays; use np.argwhere(mask), or a list")


def is_integer(value: Any) -> bool:
    return isinstance(value, (int, np.integer)) and not isinstance(value, bool)


def move_name(move: Any, name: str) -> str:
    if isinstance(move, str):
        return move
    if np.shape(move) != (2,) or not all(map(is_integer, move)):
        raise TypeError(
            f"a move of {name} is a name such as 'DR' or two integers such as (1, 2), not {move!r}"
        )
    return f"{move[0]}:{move[1]}"


def move_names(moves: Any) -> str:
    if isinstance(moves, (list, tuple, np.ndarray)):
        return ",".join(move_name(move, "moves") for move in moves)
    return str(count(moves, "moves", 0, "a string such as 'seam' or 'L,R,D', or a list of moves"))
