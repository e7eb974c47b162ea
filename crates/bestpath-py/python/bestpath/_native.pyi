from typing import Any, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from ._draw import Subject
from ._solve import Request

_Mask: TypeAlias = NDArray[np.bool_]
_Arrays: TypeAlias = tuple[NDArray[Any], _Mask | None]
_Found: TypeAlias = tuple[tuple[float, float, bool, str, str, NDArray[np.intp]], str | None]
_Solved: TypeAlias = tuple[_Found, NDArray[np.float64] | None, bytes | None]

VERSION: str

@final
class Rules:
    def __new__(cls, goal: str, moves: str, options: dict[str, object], /) -> Rules: ...

@final
class Stream:
    def __new__(cls, rules: Rules) -> Stream: ...
    def push(self, block: _Arrays) -> None: ...
    def finish(self) -> tuple[float, str | None] | None: ...

@final
class Field:
    def __new__(
        cls,
        arrays: _Arrays,
        rules: Rules,
        backward: bool,
        initial: NDArray[np.float64] | None,
        limit: float | None,
        threads: int,
        /,
    ) -> Field: ...
    def totals(self) -> NDArray[np.float64]: ...
    def sources(self) -> NDArray[np.intp]: ...
    def nearest(self) -> NDArray[np.intp]: ...
    def path(self, among: list[str | tuple[int, int] | _Mask]) -> _Found | None: ...
    def state(self) -> dict[str, Any]: ...
    @staticmethod
    def restore(state: dict[str, Any]) -> Field: ...

def solve(
    arrays: list[_Arrays], rules: Rules, request: Request, numbers: list[int], /
) -> list[_Solved | list[tuple[int, int]] | None]: ...
def read(
    source: bytes | str, settings: list[tuple[str, str]]
) -> tuple[NDArray[Any], _Mask, bool, list[str], list[str], tuple[NDArray[np.intp], NDArray[np.intp]]]: ...
def picture(subject: Subject, svg: bool) -> bytes: ...
def save_picture(subject: Subject, file: str) -> None: ...
