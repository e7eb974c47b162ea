"""Checks a map's options, and converts them to what the native module takes."""

from __future__ import annotations

import math
import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from . import _native
from ._checks import amount, is_integer
from ._geo import PlaceInput, as_places

Rows: TypeAlias = list[tuple[float, float]]

# A function is tabulated up to this grade, to this share of its value, in at most so many rows.
_STEEPEST, _TOLERANCE, _MOST_ROWS = 10, 1e-6, 200_000


class Overlay(NamedTuple):
    name: str
    places: list[PlaceInput]
    effect: str
    amount: float
    buffer: float


class Settings(NamedTuple):
    """A pickle stores these by name, so a new one needs a default that keeps the earlier behaviour."""

    rules: dict[str, object]
    # A name, or rows of a grade and its cost.
    walk: str | Rows | None
    climb: str | None
    lonlat: bool
    snap: float | None
    wall: tuple[float, ...] = ()
    classes: str | list[tuple[float, float, float]] | None = None
    crs: str | None = None
    overlays: tuple[Overlay, ...] = ()
    max_grade: float | None = None
    skip_invalid: bool = False
    name_field: str | None = None


# These settings are applied to the rasters when a map is made, so a pickle has no need of them.
APPLIED = ("wall", "classes", "crs", "overlays")


def is_file(value: object) -> bool:
    return isinstance(value, (str, os.PathLike))


def wall_values(wall: Any) -> tuple[float, ...]:
    values = list(wall) if isinstance(wall, Iterable) else [wall]
    if not all(isinstance(value, Real) and not isinstance(value, bool) for value in values):
        raise TypeError("wall must be a number or a list of numbers; pass a mask as walls")
    return tuple(
        int(value) if is_integer(value) and abs(int(value)) < 2**64 else float(value) for value in values
    )


def class_table(classes: Any) -> str | list[tuple[float, float, float]] | None:
    if classes is None or is_file(classes):
        return None if classes is None else os.fsdecode(classes)
    if not hasattr(classes, "items"):
        raise TypeError(f"classes must be a file or a dict of costs, not {type(classes).__name__}")
    table = []
    for value, cost in classes.items():
        low, high = value if isinstance(value, tuple) else (value, value)
        table.append((float(low), float(high), _cost(cost, f"the cost of the class {value}")))
    return table


def _cost(cost: Any, name: str) -> float:
    return math.inf if isinstance(cost, str) and cost == "wall" else float(amount(cost, name))


def walk_of(walk: Any, slope_table: Any) -> str | Rows | None:
    if slope_table is not None:
        if walk is not None:
            raise ValueError("a map takes walk or slope_table, not both")
        if is_file(slope_table):
            return _native.Map.slope_rows(os.fsdecode(slope_table))
        rows = slope_table.items() if isinstance(slope_table, Mapping) else np.asarray(slope_table).tolist()
        return _native.Map.slope_rows(
            [(float(grade), _cost(cost, "a cost of slope_table")) for grade, cost in rows]
        )
    if callable(walk):
        return _tabulate(walk)
    if walk is not None and not isinstance(walk, str):
        raise TypeError(f"walk must be a name such as 'tobler', or a function, not {type(walk).__name__}")
    return walk


def _tabulate(function: Callable[[float], float | None]) -> Rows:
    """Halves each interval between round grades until the function is straight enough in it."""
    negative = []

    def row(grade: float) -> tuple[float, float]:
        try:
            with np.errstate(all="ignore"):
                cost = function(grade)
        except (OverflowError, ZeroDivisionError):
            cost = None
        if cost is not None and cost < 0:
            negative.append(grade)
        return grade, float(cost) if cost is not None and 0 <= cost < 1e100 else math.inf

    rows, ahead = (
        [row(-_STEEPEST)],
        [row(percent / 100) for percent in range(100 * _STEEPEST, -100 * _STEEPEST, -1)],
    )
    while ahead:
        (low, before), (high, after) = rows[-1], ahead[-1]
        middle = row((low + high) / 2)
        if high - low < 1e-9 or (
            math.isclose(middle[1], (before + after) / 2, rel_tol=_TOLERANCE)
            and (before == math.inf) == (after == math.inf)
        ):
            rows.append(ahead.pop())
        else:
            ahead.append(middle)
        if len(rows) > _MOST_ROWS:
            raise ValueError(
                "walk changes too quickly with the grade; it must be a smooth function, or made of a few"
            )
    if negative:
        warnings.warn(
            f"walk gives a cost below 0 at a grade of {min(negative, key=abs):.3g}; such grades are barred",
            stacklevel=4,
        )
    return rows


def overlays_of(
    barrier: Any, replaced: Any, multiplied: Any, buffer: Any, align: Callable[[Any], Any]
) -> tuple[Overlay, ...]:
    """`align` turns an array to lie as the map does."""
    is_several = isinstance(barrier, (list, tuple)) and not any(isinstance(part, Real) for part in barrier)
    barriers = [] if barrier is None else barrier if is_several else [barrier]
    given = [("set", *pair) for pair in _pairs(replaced, "set")] + [
        ("times", *pair) for pair in _pairs(multiplied, "times")
    ]
    given += [("barrier", source, 0.0) for source in barriers]
    buffers = _pairs(buffer, "buffer")
    for source, _ in buffers:
        if not any(_is_same(source, own) for _, own, _ in given):
            raise ValueError(f"buffer names {_name(source, 'a layer')}, which barrier, set and times do not")
        if sum(_is_same(source, own) for own, _ in buffers) > 1:
            raise ValueError(f"{_name(source, 'a layer')} has two buffers; give it one")
    return tuple(
        Overlay(
            _name(source, f"a layer of {effect}"),
            as_places(align(source), effect, None),
            effect,
            number,
            next((width for own, width in buffers if _is_same(own, source)), 0.0),
        )
        for effect, source, number in given
    )


def _pairs(given: Any, name: str) -> list[tuple[Any, float]]:
    pairs = [] if given is None else list(given.items()) if isinstance(given, Mapping) else given
    if not isinstance(pairs, (list, tuple)) or not all(
        isinstance(pair, (list, tuple)) and len(pair) == 2 for pair in pairs
    ):
        raise TypeError(f"{name} must be a dict such as {{'roads.geojson': 2}}, or a list of such pairs")
    return [(source, _cost(number, f"a number of {name}")) for source, number in pairs]


def _is_same(one: Any, other: Any) -> bool:
    return one is other or (
        is_file(one) and is_file(other) and os.path.abspath(one) == os.path.abspath(other)
    )


def _name(source: Any, otherwise: str) -> str:
    return os.fsdecode(source) if is_file(source) else otherwise
