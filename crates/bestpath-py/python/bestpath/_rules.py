"""The options that state a problem's rules. Each is declared once, in `RuleOptions`."""

import inspect
import sys
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, NamedTuple, TypedDict, TypeVar, get_args

from numpy.typing import ArrayLike

from . import _native
from ._checks import amount, count
from ._places import Place, as_places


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


class RuleOptions(TypedDict, total=False):
    start: Annotated[Place | None, _Option(None, as_places)]
    end: Annotated[Place | None, _Option(None, as_places)]
    cost: Annotated[Literal["cells", "distance"], _Option("cells", _as_it_is)]
    walls: Annotated[ArrayLike | None, _Option(None, None)]
    cut_corners: Annotated[bool, _Option(True, _as_it_is)]
    reach: Annotated[int | Literal["all"], _Option(1, _reach)]
    jump_cost: Annotated[float, _Option(0, amount)]
    jump_power: Annotated[int, _Option(1, _power)]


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


def make_rules(goal: str, moves: str | int, options: Mapping[str, object]) -> _native.Rules:
    if not isinstance(moves, str):
        moves = str(count(moves, "moves", 0, "a string such as 'seam' or 'L,R,D'"))
    checked = {}
    for name, value in options.items():
        if name not in _OPTIONS:
            raise TypeError(f"unexpected keyword argument {name!r}")
        default, check = _OPTIONS[name]
        if check is not None and not (value is None and default is None):
            checked[name] = check(value, name)
    if checked.get("jump_power") == 2 and "reach" not in checked:
        raise ValueError("jump_power=2 needs a reach: a number of cells, or 'all'")
    return _native.Rules(goal, moves, checked)


def make_limits(time_limit: float, threads: int | None) -> tuple[float, int]:
    return amount(time_limit, "time_limit"), 0 if threads is None else count(threads, "threads", 1)
