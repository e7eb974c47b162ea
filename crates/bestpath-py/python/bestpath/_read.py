"""Reads the files that the command line reads."""

from __future__ import annotations

import logging
import os
import re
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
    try:
        values, mask, is_text, notes, cautions = _native.read(
            source,
            None if format == "auto" else format,
            _choice(header),
            _choice(labels),
            None if decimal == "auto" else decimal,
            None if band is None else count(band, "band", 1),
        )
    except ValueError as error:
        raise ValueError(_in_keywords(str(error))) from None
    for note in notes:
        logging.getLogger("bestpath").info(_in_keywords(note))
    for caution in cautions:
        warnings.warn(_in_keywords(caution), stacklevel=2)
    if is_text and values.dtype.kind != "f":
        # The reader picks the narrowest type, in which a user's own arithmetic would wrap.
        values = values.astype(np.int64, copy=False)
    return np.ma.MaskedArray(values, mask)


def _choice(choice: str | bool) -> str:
    return "yes" if choice is True else "no" if choice is False else choice


def _in_keywords(message: str) -> str:
    """Rewords the command line's flags: `--header no` becomes `header="no"`."""
    message = re.sub(r"--band (N|\d+)", r"band=\1", message).replace("--band", "band")
    return re.sub(
        r"--(format|header|labels|decimal) (\w+)", r'\1="\2"', message.replace("--read ", "--format ")
    )
