"""What all the results of a map's jobs share. Each refers to its map, in order to save and draw itself."""

from __future__ import annotations

import logging
import os
import warnings
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._draw import Chart, File, Format, save, title_text

if TYPE_CHECKING:
    from ._map import Map

Path: TypeAlias = str | os.PathLike[str]
Floats: TypeAlias = NDArray[np.float64]
_T = TypeVar("_T")


# The version of the pickles of a map and of its results. A release that adds a key which an earlier one must
# not ignore raises it.
VERSION = 1


def check_version(state: dict[str, Any]) -> None:
    if state["version"] > VERSION:
        raise ValueError("this map or result was stored by a later release of bestpath; upgrade to open it")


def report_diagnostics(outcome: tuple[_T, list[str], list[str]], level: int) -> _T:
    result, notes, warning_texts = outcome
    for note in notes:
        logging.getLogger("bestpath").info(note)
    for warning_text in warning_texts:
        warnings.warn(warning_text, stacklevel=level)
    return result


class Result:
    def __init__(self, map: Map, sites: list[_native.Sites]) -> None:
        self._source, self._map, self._sites = map, map._native, sites

    def _store(self) -> dict[str, Any]:
        """What a pickle holds beside the map and the sites."""
        raise NotImplementedError

    def _load(self, state: dict[str, Any]) -> None:
        raise NotImplementedError

    def __getstate__(self) -> dict[str, Any]:
        sites = [group.state() for group in self._sites]
        return {"version": VERSION, "map": self._source, "sites": sites, **self._store()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version(state)
        Result.__init__(self, state["map"], [_native.Sites(group) for group in state["sites"]])
        self._load(state)

    def _chart(self) -> Chart:
        raise NotImplementedError

    def draw(self, file: File, *, format: Format | None = None, title: str | None = None) -> None:
        """Draws it to a PNG or an SVG file, with a legend, a scale bar and a north arrow."""
        save(self._chart()._replace(title=title_text(title)), file, format)

    def _repr_png_(self) -> bytes:
        return _native.picture(self._chart(), False)
