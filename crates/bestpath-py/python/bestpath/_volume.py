"""Turns an array of more dimensions into the grid that the native module searches.

The array's last axis becomes the grid's columns, and the other axes together become its rows.
"""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._arrays import Arrays, Mask, as_arrays, as_mask, unwrap
from ._checks import amount, is_integer, refuse_nonzero

# How many axes a step may go along.
_NEIGHBOURS = {"6": 1, "18": 2, "26": 3}


def neighbours(dimensions: int, axes: int) -> list[tuple[int, ...]]:
    """The unit moves along up to so many axes at once."""
    steps = itertools.product((-1, 0, 1), repeat=dimensions)
    return [step for step in steps if 0 < sum(map(abs, step)) <= axes]


def is_for_volumes(moves: Any) -> bool:
    if isinstance(moves, (list, tuple, np.ndarray)):
        return len(moves) > 0 and not isinstance(moves[0], str) and np.shape(moves[0]) == (3,)
    return str(moves) in _NEIGHBOURS


class Volume(NamedTuple):
    """A 3-D array's shape and, if xarray has them, the names of its dimensions."""

    shape: tuple[int, ...]
    dims: tuple[Any, ...]

    @staticmethod
    def of(grid: Any) -> Volume:
        shape = np.shape(grid)
        if len(shape) != 3 or 0 in shape:
            raise ValueError(
                f"grid: these moves need three dimensions and at least one cell, not the shape {shape}"
            )
        return Volume(shape, tuple(getattr(grid, "dims", ())))

    def to_grid(self, array: Any, name: str) -> NDArray[Any]:
        """The array is copied only if its first two axes do not follow each other in memory."""
        if self.dims and set(getattr(array, "dims", ())) == set(self.dims):
            array = array.transpose(*self.dims)
        values, mask = (array, None) if type(array) is np.ndarray else unwrap(array)
        if values.shape != self.shape:
            raise ValueError(f"{name} has the shape {values.shape}, but the volume has {self.shape}")
        return (values if mask is None else np.ma.masked_array(values, mask)).reshape(-1, self.shape[-1])

    def places(self, place: Any, name: str) -> list[str | tuple[int, int] | Mask]:
        if isinstance(place, str) and place == "any":
            return [place]
        if isinstance(place, (tuple, list)) and len(place) == 3 and all(map(is_integer, place)):
            if not all(0 <= index < side for index, side in zip(place, self.shape, strict=True)):
                raise ValueError(
                    f"the {name} {_spell(place)} is outside the volume, whose shape is {self.shape}"
                )
            return [(int(place[0]) * self.shape[1] + int(place[1]), int(place[2]))]
        refuse_nonzero(place, name)
        if isinstance(place, (tuple, list)) and place and not is_integer(place[0]):
            return [each for part in place for each in self.places(part, name)]
        array = np.asarray(place)
        if array.dtype.kind == "b" and array.ndim:
            return [as_mask(self.to_grid(place, name), name)]
        if array.dtype.kind in "iu" and array.shape[-1:] == (3,) and array.ndim <= 2 and array.size:
            return self.places(array.tolist(), name)
        raise ValueError(
            f"{name} in a volume takes three integers, an array (n, 3), a mask, 'any', or a list of those"
        )

    def take_options(self, moves: Any, given: dict[str, Any]) -> dict[str, Any]:
        """Removes from `given` the options that name axes, and converts them for the native module."""
        listed = isinstance(moves, (list, tuple, np.ndarray))
        spacing = given.pop("spacing", 1)
        if np.ndim(spacing) and len(spacing) != 3:
            raise ValueError(f"the spacing needs 3 numbers, or one for all, not {spacing!r}")
        return {
            "moves": [_triple(move, "moves") for move in moves]
            if listed
            else neighbours(3, _NEIGHBOURS[str(moves)]),
            "spacing": [amount(side, "spacing") for side in (spacing if np.ndim(spacing) else [spacing])],
            "weights": {move: amount(value, "a weight") for move, value in _by_move(given, "weights")},
            "prices": {move: self._price(value) for move, value in _by_move(given, "prices")},
            **{name: self.places(given.pop(name), name) for name in ("start", "end") if name in given},
        }

    def _price(self, value: Any) -> Arrays | float:
        return as_arrays(self.to_grid(value, "a price")) if np.ndim(value) else amount(value, "a price")

    def to_voxels(self, cells: NDArray[np.intp]) -> NDArray[np.intp]:
        return np.column_stack([*np.divmod(cells[:, 0], self.shape[1]), cells[:, 1]])


def _triple(move: Any, name: str) -> list[int]:
    if isinstance(move, str) or np.shape(move) != (3,) or not all(map(is_integer, move)):
        raise TypeError(f"a move of {name} in a volume is three integers such as (1, 0, -1), not {move!r}")
    return [int(part) for part in move]


def _by_move(options: dict[str, Any], name: str) -> list[tuple[str, Any]]:
    values = options.pop(name, {})
    if not isinstance(values, Mapping):
        raise TypeError(f"{name} must be a dict such as {{(1, 0, 0): 2}}, not {type(values).__name__}")
    return [(_spell(_triple(move, name), ":"), value) for move, value in values.items()]


def _spell(parts: Sequence[object], between: str = ",") -> str:
    return between.join(map(str, parts))


def spell_path(path: NDArray[np.intp]) -> str:
    return " ".join(
        [_spell(path[0].tolist()), *(_spell(step, ":") for step in np.diff(path, axis=0).tolist())]
    )


def from_above(values: NDArray[Any], walls: Mask | None, shape: tuple[int, ...]) -> NDArray[np.float64]:
    """The mean of the open cells along the first axis, and NaN where there is none."""
    is_open = np.isfinite(values) if walls is None else np.isfinite(values) & ~walls
    with np.errstate(invalid="ignore", over="ignore"):
        sums = values.reshape(shape).sum(0, np.float64, where=is_open.reshape(shape))
        means: NDArray[np.float64] = sums / is_open.reshape(shape).sum(0)
    return means


def path_from_above(path: NDArray[np.intp]) -> NDArray[np.intp]:
    moved = np.diff(path[:, 1:], axis=0, prepend=[[-1, -1]]).any(axis=1)
    return path[moved, 1:]
