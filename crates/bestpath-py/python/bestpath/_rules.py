"""The types of the options that state a problem's rules. The native module knows what they mean."""

import functools
import inspect
import logging
import math
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import Annotated, Any, Literal, NamedTuple, SupportsIndex, TypeAlias, TypedDict, TypeVar, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, _state
from ._arrays import Arrays, Mask, aligned, as_arrays, as_mask, dims_of
from ._checks import amount, count, flag, move_name, move_names
from ._places import Place, as_places
from ._volume import Volume, is_for_volumes

Moves: TypeAlias = str | int | Sequence[str | Sequence[SupportsIndex]] | NDArray[Any]


class _Option(NamedTuple):
    default: object
    # Converts a value, given the option's name. It is None for an option that goes with the grid.
    check: Callable[[Any, str], object] | None


def _text(value: object, name: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{name} must be a string, not {type(value).__name__}")
    return value


def _reach(value: Any, name: str) -> int | str:
    return value if isinstance(value, str) else count(value, name, 0, "an integer or 'all'")


def _power(value: Any, name: str) -> int:
    return count(value, name, 1)


def _by_move(check: Callable[[Any, str], object]) -> Callable[[Any, str], object]:
    def check_all(values: Any, name: str) -> object:
        if not isinstance(values, Mapping):
            raise TypeError(f"{name} must be a dict such as {{'DR': 2}}, not {type(values).__name__}")
        return {move_name(move, name): check(value, f"{name}[{move!r}]") for move, value in values.items()}

    return check_all


def _price(value: Any, name: str) -> object:
    if not isinstance(value, (list, tuple)) and not np.ndim(value):
        return amount(value, name)
    return as_arrays(value, name=name)


def _spacing(value: Any, name: str) -> object:
    if not np.ndim(value):
        return amount(value, name)
    if len(value) != 2:
        raise ValueError(f"{name} must be a height and a width, or one number, not {value!r}")
    return [amount(side, name) for side in value]


def _one_or_two(value: Any, name: str) -> object:
    return [amount(part, name) for part in value] if np.ndim(value) else amount(value, name)


def _limits(value: Any, name: str) -> object:
    if np.shape(value) != (2,) or not all(side is None or isinstance(side, Real) for side in value):
        raise TypeError(f"{name} must be two numbers or None, such as (-3, 3) or (None, 1), not {value!r}")
    return [
        none if side is None else float(side) for side, none in zip(value, (-math.inf, math.inf), strict=True)
    ]


def _grid(value: Any, name: str) -> object:
    return as_arrays(value, name=name)


class RuleOptions(TypedDict, total=False):
    start: Annotated[Place | None, _Option(None, as_places)]
    end: Annotated[Place | None, _Option(None, as_places)]
    cost: Annotated[
        Literal["cells", "entered", "distance", "bottleneck", "steps", "steepest"], _Option("cells", _text)
    ]
    walls: Annotated[ArrayLike | None, _Option(None, None)]
    cut_corners: Annotated[bool, _Option(True, flag)]
    reach: Annotated[int | Literal["all"], _Option(1, _reach)]
    jump_cost: Annotated[float, _Option(0, amount)]
    jump_power: Annotated[int, _Option(1, _power)]
    spacing: Annotated[float | Sequence[float], _Option(1, _spacing)]
    weights: Annotated[Mapping[Any, float] | None, _Option(None, _by_move(amount))]
    prices: Annotated[Mapping[Any, ArrayLike] | None, _Option(None, _by_move(_price))]
    turn_cost: Annotated[float, _Option(0, amount)]
    wrap: Annotated[Literal["rows", "cols", "both"] | None, _Option(None, _text)]
    jump_walls: Annotated[bool, _Option(True, flag)]
    rise: Annotated[tuple[float | None, float | None] | None, _Option(None, _limits)]
    rise_cost: Annotated[float | tuple[float, float], _Option(0, _one_or_two)]
    heights: Annotated[ArrayLike | None, _Option(None, _grid)]
    deadline: Annotated[ArrayLike | None, _Option(None, _grid)]
    clearance: Annotated[float | None, _Option(None, amount)]
    or_nearest: Annotated[bool, _Option(False, flag)]
    closed: Annotated[bool, _Option(False, flag)]
    straighten: Annotated[bool, _Option(False, flag)]
    heading: Annotated[str | tuple[int, int] | None, _Option(None, move_name)]
    end_heading: Annotated[str | tuple[int, int] | None, _Option(None, move_name)]
    max_turn: Annotated[float | None, _Option(None, amount)]
    run: Annotated[tuple[int | None, int | None] | None, _Option(None, _state.run_limits)]
    budget: Annotated[int | None, _Option(None, _state.whole)]
    spend: Annotated[Mapping[Any, int] | ArrayLike | None, _Option(None, _state.spends)]
    breaks: Annotated[int | None, _Option(None, _state.whole)]
    keys: Annotated[Sequence[tuple[Place | None, Place | None]] | None, _Option(None, _state.keys_and_doors)]
    visit: Annotated[Sequence[Place] | None, _Option(None, _state.visits)]
    transitions: Annotated[
        Sequence[_state.Transition | Mapping[str, Any]] | None, _Option(None, _state.transitions)
    ]
    end_states: Annotated[Sequence[str] | None, _Option(None, _state.state_names)]


_OPTIONS: dict[str, _Option] = {name: get_args(hint)[1] for name, hint in RuleOptions.__annotations__.items()}
_Function = TypeVar("_Function", bound=Callable[..., Any])


def takes_rules(function: _Function) -> _Function:
    """Spells out a function's `**options` for `help` and for editors that ask at run time."""
    signature = inspect.signature(function)
    keyword = inspect.Parameter.KEYWORD_ONLY
    options = [inspect.Parameter(name, keyword, default=option.default) for name, option in _OPTIONS.items()]
    own = [parameter for parameter in signature.parameters.values() if parameter.kind <= keyword]
    spelled = sorted(options + own, key=lambda parameter: parameter.kind)
    function.__signature__ = signature.replace(parameters=spelled)  # type: ignore[attr-defined]
    return function


class Problem(NamedTuple):
    """A grid or a volume with its options, as the native module takes them."""

    arrays: Arrays
    options: dict[str, Any]
    volume: Volume | None

    @staticmethod
    def of(grid: Any, goal: str, moves: Moves, options: RuleOptions) -> "Problem":
        if not is_for_volumes(moves):
            dims = dims_of(grid)
            checked = check_options(goal, moves, options, dims)
            return Problem(as_arrays(grid, walls_of(options, dims)), checked, None)
        volume = Volume.of(grid)
        given: Any = {
            name: value for name, value in options.items() if value is not None or name not in _OPTIONS
        }
        own = volume.take_options(moves, given)
        walls = as_mask(volume.to_grid(given["walls"], "walls"), "walls") if "walls" in given else None
        given |= {
            name: volume.to_grid(given[name], name) for name in ("heights", "deadline") if name in given
        }
        checked = check_options(goal, "4", given, ()) | own
        return Problem(as_arrays(volume.to_grid(grid, "the volume"), walls), checked, volume)

    def rules(self) -> _native.Rules:
        return _native.Rules(self.options, self.volume and self.volume.shape)


def noted(rules: _native.Rules) -> _native.Rules:
    """Logs what the user should know about the rules."""
    for note in rules.notes():
        logging.getLogger("bestpath").info(note)
    return rules


def check_options(
    goal: str, moves: Moves, options: Mapping[str, object], dims: tuple[Any, ...]
) -> dict[str, Any]:
    """Converts the options to plain values and arrays. `dims` names the grid's dimensions, if any."""
    checked: dict[str, Any] = {
        "goal": _text(goal, "goal"),
        "moves": moves if isinstance(moves, str) else move_names(moves),
    }
    for name, value in options.items():
        if name not in _OPTIONS:
            raise TypeError(f"unexpected keyword argument {name!r}")
        default, check = _OPTIONS[name]
        if check is not None and not (value is None and default is None):
            checked[name] = check(aligned(value, dims), name)
    return checked


def make_rules(
    goal: str, moves: Moves, options: Mapping[str, object], dims: tuple[Any, ...]
) -> _native.Rules:
    """The rules for grids of two dimensions."""
    if is_for_volumes(moves):
        raise ValueError(
            f"moves={moves!r} is for a volume, which only solve, alternatives and field take, one at a time"
        )
    return noted(_native.Rules(check_options(goal, moves, options, dims)))


def known_rules(goal: object, moves: object, options: Mapping[str, Any]) -> _native.Rules | None:
    """The rules for options that are words, numbers and single cells, parsed only once. Otherwise None.

    On a small grid, parsing would take longer than the search.
    """
    if type(goal) is not str or type(moves) is not str:
        return None
    for name, value in options.items():
        is_cell = name in ("start", "end") and type(value) is tuple and tuple(map(type, value)) == (int, int)
        if not is_cell and (type(value) not in (str, bool, int, float) or name == "walls"):
            return None
    rules, has_notes = _parsed(goal, moves, **options)
    return noted(rules) if rules and has_notes else rules


@functools.lru_cache(maxsize=64, typed=True)
def _parsed(goal: str, moves: str, /, **options: object) -> tuple[_native.Rules | None, bool]:
    if is_for_volumes(moves):
        return None, False
    rules = _native.Rules(check_options(goal, moves, options, ()))
    return rules, bool(rules.notes())


def walls_of(options: RuleOptions, dims: tuple[Any, ...]) -> Mask | None:
    walls = options.get("walls")
    return None if walls is None else as_mask(aligned(walls, dims), "walls")


def thread_count(threads: int | None) -> int:
    return 0 if threads is None else count(threads, "threads", 1)
