from typing import Any, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

_Mask: TypeAlias = NDArray[np.bool_]
_Arrays: TypeAlias = tuple[NDArray[Any], _Mask | None]
_Fields: TypeAlias = tuple[float, float, bool, str, str, NDArray[np.intp], NDArray[np.float64] | None]
_Result: TypeAlias = tuple[_Fields, tuple[int, int] | None, str | None]
_Subject: TypeAlias = tuple[_Arrays, NDArray[np.intp], str]

VERSION: str

@final
class Rules:
    def __new__(cls, goal: str, moves: str, options: dict[str, object], /) -> Rules: ...

@final
class Stream:
    def __new__(cls, rules: Rules) -> Stream: ...
    def push(self, block: _Arrays) -> None: ...
    def finish(self) -> tuple[float, str | None] | None: ...

def solve(
    arrays: list[_Arrays], rules: Rules, limits: tuple[float, int], surface: bool, numbered: bool, /
) -> list[_Result | None]: ...
def read(
    source: bytes | str, settings: list[tuple[str, str]]
) -> tuple[NDArray[Any], _Mask, bool, list[str], list[str], tuple[NDArray[np.intp], NDArray[np.intp]]]: ...
def picture(subject: _Subject) -> bytes: ...
def save_picture(subject: _Subject, file: str) -> None: ...
