"""Checks the options that give a path a state."""

import math
from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any, TypedDict

import numpy as np

from ._arrays import as_arrays
from ._checks import amount, count, is_integer, move_name, move_names, refuse_nonzero
from ._places import as_places


class _InState(TypedDict):
    state: str


class Transition(_InState, total=False):
    """Some steps that a state machine allows in one of its states."""

    to: str
    moves: str | Sequence[str | Sequence[int]]
    on: Sequence[float]
    onto: Sequence[float]
    price: float
    spend: int


def whole(value: Any, name: str) -> int:
    return count(value, name, 0)


def run_limits(value: Any, name: str) -> object:
    if np.shape(value) != (2,):
        raise TypeError(f"{name} must be two integers or None, such as (4, 10) or (None, 3), not {value!r}")
    return [
        none if side is None else whole(side, name) for side, none in zip(value, (1, math.inf), strict=True)
    ]


def spends(value: Any, name: str) -> object:
    if not isinstance(value, Mapping):
        return as_arrays(value, name=name)
    return {
        str(_number(what, name)) if isinstance(what, Real) else move_name(what, name): whole(
            n, f"{name}[{what!r}]"
        )
        for what, n in value.items()
    }


def keys_and_doors(value: Any, name: str) -> object:
    pairs = _items(value, name)
    if not all(isinstance(pair, (tuple, list, np.ndarray)) and len(pair) == 2 for pair in pairs) or any(
        is_integer(pair[0]) for pair in pairs
    ):
        raise TypeError(f"{name} must be a list of pairs (key, door), such as [((0, 1), 'value:3')]")
    return [[_region(key, "key"), _region(door, "door")] for key, door in pairs]


def visits(value: Any, name: str) -> object:
    refuse_nonzero(value, name)
    is_mask = getattr(getattr(value, "dtype", None), "kind", None) == "b" and np.ndim(value) == 2
    if isinstance(value, str) or is_mask or any(map(is_integer, _items(value, name))):
        value = [value]
    return [_region(place, name) for place in value]


def transitions(value: Any, name: str) -> object:
    return [_transition(one, f"{name}[{index}]") for index, one in enumerate(_items(value, name))]


def state_names(value: Any, name: str) -> object:
    return [_state(one, name) for one in ([value] if isinstance(value, str) else _items(value, name))]


def _items(value: Any, name: str) -> list[Any]:
    if isinstance(value, (str, Mapping)) or not hasattr(value, "__len__"):
        raise TypeError(f"{name} must be a list, not {type(value).__name__}")
    return list(value)


def _region(place: Any, name: str) -> object:
    is_empty = place is None or (not isinstance(place, str) and hasattr(place, "__len__") and not len(place))
    return [] if is_empty else as_places(place, name)


def _number(value: Any, name: str) -> float:
    if not isinstance(value, Real):
        raise TypeError(f"{name} must hold numbers, not {type(value).__name__}")
    return int(value) if isinstance(value, Integral) else float(value)


def _state(value: Any, name: str) -> str:
    if not isinstance(value, str) and not is_integer(value):
        raise TypeError(f"{name} must name a state with a string, not {type(value).__name__}")
    return str(value)


def _transition(given: Any, name: str) -> dict[str, object]:
    if not isinstance(given, Mapping):
        raise TypeError(
            f"{name} must be a dict such as {{'state': 'day', 'to': 'night'}}, not {type(given).__name__}"
        )

    def convert(key: str, value: Any) -> object:
        part = f"{name}[{key!r}]"
        if key in ("on", "onto"):
            return [
                _number(one, part) for one in ([value] if isinstance(value, Real) else _items(value, part))
            ]
        if key == "moves":
            return value if isinstance(value, str) else move_names(value)
        checks = {"state": _state, "to": _state, "price": amount, "spend": whole}
        # The native module names an unknown key.
        return checks[key](value, part) if key in checks else 0

    return {str(key): convert(key, value) for key, value in given.items() if value is not None}
