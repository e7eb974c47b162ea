"""Checks where a path may start or end."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import Any, Literal, Protocol, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._arrays import Mask, as_flags, as_mask
from ._checks import is_integer, refuse_nonzero


class _Array(Protocol):
    def __array__(self) -> NDArray[Any]: ...


_Name: TypeAlias = Literal[
    "top", "bottom", "left", "right", "top-left", "top-right", "bottom-left", "bottom-right", "any"
]
# Any value works. Listing only the usual ones lets a type checker catch a misspelled name.
_Value: TypeAlias = Literal[
    "value:0",
    "value:1",
    "value:2",
    "value:3",
    "value:4",
    "value:5",
    "value:6",
    "value:7",
    "value:8",
    "value:9",
]
# A str is a sequence of itself, so a recursive alias would let any text through.
_One: TypeAlias = _Name | _Value | Sequence[SupportsIndex] | _Array
Place: TypeAlias = _Name | _Value | _Array | Sequence[SupportsIndex | _One]


def as_places(place: Any, name: str) -> list[str | tuple[int, int] | Mask]:
    if isinstance(place, str):
        return [place]
    if isinstance(place, (tuple, list)):
        if len(place) == 2 and is_integer(place[0]) and is_integer(place[1]):
            row, col = int(place[0]), int(place[1])
            if abs(row) > sys.maxsize or abs(col) > sys.maxsize:
                raise ValueError(f"the {name} {row},{col} is off the grid")
            return [(row, col)]
        if not place:
            raise ValueError(f"{name} names no cell; pass None for the default")
        if all(map(is_integer, place)):
            raise ValueError(f"a cell of {name} needs a row and a column, not {len(place)} numbers")
        refuse_nonzero(place, name)
        return [each for part in place for each in as_places(part, name)]
    array = as_flags(place)
    if array.ndim and array.dtype.kind == "b":
        return [as_mask(array, f"a mask for {name}")]
    if array.ndim and array.dtype.kind in "iu":
        if array.ndim > 2 or array.shape[-1] != 2:
            raise ValueError(
                f"an integer {name} needs the shape (n, 2), not {array.shape}; a mask must be bool"
            )
        return as_places(array.tolist(), name)
    raise TypeError(
        f"{name} takes two integers, an integer array (n, 2), a place name, a list of those, "
        f"or a bool array; it holds {array.dtype if array.ndim else type(place).__name__}"
    )


def as_cell(cell: Any, name: str) -> tuple[int, int]:
    """One cell, where nothing else may name a place."""
    try:
        row, col = cell
    except (TypeError, ValueError):
        row = col = None
    if not (type(row) is type(col) is int or (is_integer(row) and is_integer(col))):
        raise TypeError(f"{name} must be two integers, (row, col), not {cell!r}")
    if abs(row) > sys.maxsize or abs(col) > sys.maxsize:
        raise ValueError(f"the {name} {row},{col} is off the grid")
    return row, col


def as_cells(cells: Any, name: str) -> NDArray[np.intp]:
    """An array (n, 2) in C order. One cell counts as a list of one."""
    refuse_nonzero(cells, name)
    if np.ma.is_masked(cells):
        raise ValueError(f"{name} has masked entries; leave those rows out")
    array = np.asarray(cells)
    if array.size and array.dtype.kind not in "iu":
        raise TypeError(f"{name} must hold integers, as an array (n, 2), not {array.dtype}")
    if array.shape not in ((0,), (2,)) and array.shape[1:] != (2,):
        raise ValueError(f"{name} needs the shape (n, 2), with a row and a column each, not {array.shape}")
    return np.require(array.reshape(-1, 2), np.intp, ["C", "A"])


def is_cell_list(place: Any, count: int) -> bool:
    """Whether a place is a list of so many single cells."""
    places = [] if place is None else as_places(place, "a place")
    return len(places) == count and all(isinstance(each, tuple) for each in places)
