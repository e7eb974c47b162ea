"""Reads the files that the command line reads."""

from __future__ import annotations

import logging
import os
import warnings
from typing import IO, Any, Literal

import numpy as np

from . import _native
from ._checks import count


def read(
    file: str | os.PathLike[str] | IO[bytes] | IO[str],
    *,
    format: Literal["auto", "text", "digits", "npy", "png", "tiff", "asc"] = "auto",
    header: Literal["auto", "yes", "no"] | bool = "auto",
    labels: Literal["auto", "yes", "no"] | bool = "auto",
    decimal: Literal["auto", "point", "comma"] = "auto",
    band: int | None = None,
) -> np.ma.MaskedArray[Any, Any]:
    """Reads a grid from text, CSV, .npy, PNG, TIFF or an ESRI ASCII grid, gzipped or not.

    Walls are masked: `#`, `nan`, `NA`, empty cells, the no-data value and transparent pixels. Text
    gives int64 or float64, and other files keep their type. What was skipped is logged to the
    "bestpath" logger at the INFO level.

    Args:
        file: A path, or an open file.
        format: Found from the content by default. "digits" is one character a cell.
        header: Whether text has a first line of sizes or labels.
        labels: Whether text has a first column of labels.
        decimal: The decimal mark of text.
        band: Which band of several to read, from 1.

    Raises:
        OSError: The file cannot be read.
        ValueError: Its content is wrong, or can be read in two ways.
    """
    source: bytes | str
    if hasattr(file, "read"):
        content = file.read()
        source = content.encode() if isinstance(content, str) else bytes(content)
    else:
        source = os.fsdecode(file)
    settings = {
        "format": format,
        "header": _choice(header),
        "labels": _choice(labels),
        "decimal": decimal,
        "band": None if band is None else str(count(band, "band", 1)),
    }
    given = [(name, text) for name, text in settings.items() if text is not None]
    values, mask, is_text, notes, cautions = _native.read(source, given)
    for note in notes:
        logging.getLogger("bestpath").info(note)
    for caution in cautions:
        warnings.warn(caution, stacklevel=2)
    if is_text and values.dtype.kind != "f":
        # The reader picks the narrowest type, in which a user's own arithmetic would wrap.
        values = values.astype(np.int64, copy=False)
    return np.ma.MaskedArray(values, mask)


def _choice(choice: str | bool) -> str:
    return "yes" if choice is True else "no" if choice is False else choice
