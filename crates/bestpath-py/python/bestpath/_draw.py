"""Pictures of paths, fields and maps."""

from __future__ import annotations

import io
import os
from collections.abc import Sequence
from typing import IO, Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import Arrays, as_arrays

File: TypeAlias = str | os.PathLike[str] | IO[bytes] | IO[str]
Format: TypeAlias = Literal["png", "svg"]


class Subject(NamedTuple):
    """What a picture of a grid shows."""

    arrays: Arrays
    photo: bool
    path: NDArray[np.intp]
    sources: NDArray[np.intp] | None
    wrap: str | None
    caption: str
    problem: tuple[_native.Rules, Arrays] | None = None
    broken: NDArray[np.intp] | None = None
    alternatives: Sequence[NDArray[np.intp]] = ()
    lines: Sequence[NDArray[np.intp]] = ()


class Chart(NamedTuple):
    """What a picture of a map shows."""

    map: _native.Map
    sites: list[_native.Sites]
    routes: Sequence[_native.Route] = ()
    scored: tuple[list[tuple[float, float]], float | None] | None = None
    totals: NDArray[np.float64] | None = None
    toward: bool = False
    levels: Sequence[str] = ()
    best: float | None = None
    title: str = ""


class Profile(NamedTuple):
    """What a picture of the heights along a route shows."""

    map: _native.Map
    route: _native.Route
    title: str


def title_text(title: str | None) -> str:
    if not isinstance(title, str | None):
        raise TypeError(f"title must be a str, not {type(title).__name__}")
    # The native module takes no lone surrogates, which a file's name may have.
    return (title or "").encode(errors="replace").decode()


def cells(array: ArrayLike) -> NDArray[np.intp]:
    return np.ascontiguousarray(array, np.intp).reshape(-1, 2)


def background(image: Any, shape: tuple[int, ...]) -> tuple[Arrays, bool]:
    """Converts a grid or a photograph for the native module, and tells whether it was a photograph."""
    if np.shape(image) not in [(*shape, 3), (*shape, 4)]:
        arrays = as_arrays(image)
        if arrays[0].shape != shape:
            raise ValueError(f"the grid has the shape {arrays[0].shape}, but the path is for {shape}")
        return arrays, False
    colours = np.asarray(image)[..., :3]
    if colours.dtype != np.uint8:
        # Floats run up to 1 or 255, and integers up to 255 or 65535.
        brightest = np.nanmax(colours)
        white = 1 if brightest <= 1 and colours.dtype.kind in "fb" else 255 if brightest <= 255 else 65535
        colours = np.nan_to_num(colours * (255 / white)).clip(0, 255).round()
    return (np.ascontiguousarray(colours, np.uint8).reshape(shape[0], -1), None), True


def save(subject: Subject | Chart | Profile, file: File, format: Format | None) -> None:
    if format not in (None, "png", "svg"):
        raise ValueError(f"format must be 'png' or 'svg', not {format!r}")
    if isinstance(file, (str, os.PathLike)):
        if format and not os.fspath(file).lower().endswith(f".{format}"):
            raise ValueError(f"{file} does not end in .{format}; format is for open files")
        return _native.save_picture(subject, os.fspath(file))
    text = isinstance(file, io.TextIOBase)
    if text and format == "png":
        raise ValueError("a PNG needs a file that is open in binary mode")
    svg = format == "svg" if format else text or str(getattr(file, "name", "")).lower().endswith(".svg")
    content: Any = _native.picture(subject, svg)
    # Character references fit whatever encoding the file has.
    file.write(content.decode().encode("ascii", "xmlcharrefreplace").decode() if text else content)
