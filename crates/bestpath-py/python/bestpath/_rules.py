"""The options that state a problem's rules. Each is declared once, in `RuleOptions`."""

import inspect
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, Literal, NamedTuple, SupportsIndex, TypeAlias, TypedDict, TypeVar, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Arrays, Mask, aligned, as_arrays, as_mask, dims_of
from ._checks import amount, count, is_integer
from ._places import Place, as_places
from ._volume import Volume, is_for_volumes

Moves: TypeAlias = str | int | Sequence[str | Sequence[SupportsIndex]] | NDArray[Any]


class _Option(NamedTuple):
    default: object
    # From a value and the option's name to what the native rules take. None if it goes with the grid.
    check: Callable[[Any, str], object] | None


def _as_it_is(value: object, name: str) -> object:
    return value


def _reach(value: Any, name: str) -> int:
    if not isinstance(value, str):
        return count(value, name, 0, "an integer or 'all'")
    if value != "all":
        raise ValueError(f"{name} must be an integer or 'all', not {value!r}")
    return sys.maxsize


def _power(value: Any, name: str) -> int:
    if count(value, name, 1) > 2:
        raise ValueError(f"{name} must be 1 or 2, not {value}")
    return int(value)


def _move(move: Any, name: str) -> str:
    if isinstance(move, str):
        return move
    if np.shape(move) != (2,) or not all(map(is_integer, move)):
        raise TypeError(
            f"a move of {name} is a name such as 'DR' or two integers such as (1, 2), not {move!r}"
        )
    return f"{move[0]}:{move[1]}"


def _moves(moves: Any) -> str:
    if isinstance(moves, (list, tuple, np.ndarray)):
        return ",".join(_move(move, "moves") for move in moves)
    return str(count(moves, "moves", 0, "a string such as 'seam' or 'L,R,D', or a list of moves"))


def _by_move(check: Callable[[Any, str], object]) -> Callable[[Any, str], object]:
    def check_all(values: Any, name: str) -> object:
        if not isinstance(values, Mapping):
            raise TypeError(f"{name} must be a dict such as {{'DR': 2}}, not {type(values).__name__}")
        return [(_move(move, name), check(value, f"{name}[{move!r}]")) for move, value in values.items()]

    return check_all


def _price(value: Any, name: str) -> object:
    return as_arrays(value) if isinstance(value, (list, tuple)) or np.ndim(value) else amount(value, name)


def _spacing(value: Any, name: str) -> tuple[float, ...]:
    sides = list(value) if np.ndim(value) else [value, value]
    if len(sides) != 2:
        raise ValueError(f"{name} must be a height and a width, or one number, not {value!r}")
    return tuple(amount(side, name) for side in sides)


class RuleOptions(TypedDict, total=False):
    start: Annotated[Place | None, _Option(None, as_places)]
    end: Annotated[Place | None, _Option(None, as_places)]
    cost: Annotated[Literal["cells", "entered", "distance", "bottleneck"], _Option("cells", _as_it_is)]
    walls: Annotated[ArrayLike | None, _Option(None, None)]
    cut_corners: Annotated[bool, _Option(True, _as_it_is)]
    reach: Annotated[int | Literal["all"], _Option(1, _reach)]
    jump_cost: Annotated[float, _Option(0, amount)]
    jump_power: Annotated[int, _Option(1, _power)]
    spacing: Annotated[float | Sequence[float], _Option(1, _spacing)]
    weights: Annotated[Mapping[Any, float] | None, _Option(None, _by_move(amount))]
    prices: Annotated[Mapping[Any, ArrayLike] | None, _Option(None, _by_move(_price))]
    turn_cost: Annotated[float, _Option(0, amount)]
    wrap: Annotated[Literal["rows", "cols", "both"] | None, _Option(None, _as_it_is)]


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


def state_problem(
    grid: Any, goal: str, moves: Moves, options: RuleOptions
) -> tuple[Arrays, _native.Rules, Volume | None]:
    """A grid or a volume with its rules, as the native module takes them."""
    if not is_for_volumes(moves):
        dims = dims_of(grid)
        rules = make_rules(goal, moves, options, dims)
        return as_arrays(grid, walls_of(options, dims)), rules, None
    volume = Volume.of(grid)
    flat: Any = volume.options(moves, options)
    ready = {name: flat.pop(name) for name in ["start", "end", "fold"] if name in flat}
    rules = make_rules(goal, "4", flat, (), ready)
    return as_arrays(volume.fold(grid, "the volume"), walls_of(flat, ())), rules, volume


def make_rules(
    goal: str,
    moves: Moves,
    options: Mapping[str, object],
    dims: tuple[Any, ...],
    ready: Mapping[str, object] = {},
) -> _native.Rules:
    """`dims` are the names of the grid's dimensions, if any. The options that are `ready` need no check."""
    checked = {**ready}
    for name, value in options.items():
        if name not in _OPTIONS:
            raise TypeError(f"unexpected keyword argument {name!r}")
        default, check = _OPTIONS[name]
        if check is not None and not (value is None and default is None):
            checked[name] = check(aligned(value, dims), name)
    if checked.get("jump_power") == 2 and "reach" not in checked:
        raise ValueError("jump_power=2 needs a reach: a number of cells, or 'all'")
    return _native.Rules(goal, moves if isinstance(moves, str) else _moves(moves), checked)


def walls_of(options: RuleOptions, dims: tuple[Any, ...]) -> Mask | None:
    walls = options.get("walls")
    return None if walls is None else as_mask(aligned(walls, dims), "walls")


def thread_count(threads: int | None) -> int:
    return 0 if threads is None else count(threads, "threads", 1)
