"""Turns array-likes into the arrays that the native module borrows, copying only where it must."""

from __future__ import annotations

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Mask: TypeAlias = NDArray[np.bool_]
Arrays: TypeAlias = tuple[NDArray[Any], Mask | None]

_BORROWED = frozenset(np.dtype(code) for code in np.typecodes["AllInteger"] + "fd")
# What a DataArray that was not decoded calls the value of its missing cells.
_NO_DATA = ("_FillValue", "missing_value")
_WHOLE = (Integral, np.bool_)


def as_arrays(grid: Any, walls: Mask | None = None, name: str = "a grid") -> Arrays:
    """The grid's values, and its own mask joined with `walls`, which comes from `as_mask`."""
    values, own = (grid, None) if type(grid) is np.ndarray else unwrap(grid)
    values = _flat(values)
    if values.dtype not in _BORROWED or not values.flags.aligned:
        values = _convert(values)
    if values.ndim != 2 or not values.size:
        hint = "; a volume takes the moves '6', '18' or '26'" if values.ndim == 3 and name == "a grid" else ""
        raise ValueError(
            f"{name} needs two dimensions and at least one cell, not the shape {values.shape}{hint}"
        )
    if walls is not None and walls.shape != values.shape:
        raise ValueError(f"walls has the shape {walls.shape}, but the grid has {values.shape}")
    if own is not None:
        own = as_mask(own, "a grid's mask")
        walls = own if walls is None else np.logical_or(own, walls, out=own)
    return values, walls


def as_mask(mask: Any, name: str) -> Mask:
    """A new mask in C order whose bytes are all 0 or 1, as Rust's bool requires."""
    flags = _flat(as_flags(mask))
    if flags.dtype.kind != "b":
        raise TypeError(f"{name} must be a bool array, such as `grid == -9999`, not one of {flags.dtype}")
    if flags.ndim != 2:
        raise ValueError(f"{name} must have the grid's shape, not {flags.shape}")
    result: Mask = np.not_equal(flags.view(np.uint8), 0, order="C")
    return result


def as_flags(mask: Any) -> NDArray[Any]:
    """An array, in which a flag that is masked, or that pandas has as missing, is false."""
    if hasattr(mask, "isna") and getattr(mask, "ndim", 0) == 2 and all(t.kind == "b" for t in mask.dtypes):
        return np.asarray(mask.to_numpy(dtype=bool, na_value=False))
    return np.asarray(np.ma.filled(as_array(mask), False))


def dims_of(grid: Any) -> tuple[Any, ...]:
    """The names that xarray has for the rows and the columns, if it has any."""
    return (
        tuple(getattr(grid, "dims", ()))[-2:] if hasattr(grid, "attrs") and not hasattr(grid, "isna") else ()
    )


def has_dims(value: Any) -> bool:
    """Whether an option holds an array whose dimensions have names."""
    if isinstance(value, (Mapping, list, tuple)):
        return any(map(has_dims, value.values() if isinstance(value, Mapping) else value))
    return bool(dims_of(value))


def aligned(value: Any, dims: tuple[Any, ...]) -> Any:
    """Turns the arrays in an option whose dimensions are the grid's, in the other order."""
    if not dims or not has_dims(value):
        return value
    if isinstance(value, Mapping):
        return {key: aligned(part, dims) for key, part in value.items()}
    if isinstance(value, (list, tuple)):
        return [aligned(part, dims) for part in value]
    return value.transpose(..., *dims) if dims_of(value) == dims[::-1] else value


def _flat(values: NDArray[Any]) -> NDArray[Any]:
    """Drops the band of a raster that has just one."""
    flat: NDArray[Any] = values[0] if values.ndim == 3 and len(values) == 1 else values
    return flat


def as_array(data: Any) -> NDArray[Any]:
    """As `np.asarray`, but it keeps a mask, which NumPy drops from a Dask array or from a list of rows."""
    inner = data.data if dims_of(data) else data
    if hasattr(inner, "__dask_graph__") and hasattr(inner, "chunks"):
        data = inner.compute()
    elif isinstance(data, (list, tuple)) and any(
        hasattr(row, "mask") or hasattr(row, "chunks") for row in data
    ):
        rows = [as_array(row) for row in data]
        data = np.ma.stack(rows) if any(map(np.ma.isMaskedArray, rows)) else data
    return data if isinstance(data, np.ma.MaskedArray) else np.asarray(data)


def unwrap(grid: Any) -> Arrays:
    """The array inside anything that is not a plain one, and its mask."""
    listed = isinstance(grid, (list, tuple))
    values = as_array(grid)
    if isinstance(values, np.ma.MaskedArray):
        return np.asarray(values), None if values.mask is np.ma.nomask else np.asarray(values.mask)
    if marks := no_data_marks(grid):
        return values, marked(values, marks)
    if _flat(values).ndim != 2 or values.dtype.kind not in "fO":
        return values, None
    # NumPy and pandas round integers to floats when no one integer type holds them all, or one is missing.
    rows = grid[0] if listed and values.ndim == 3 else grid
    if listed and all(isinstance(value, _WHOLE) for row in rows for value in row):
        return np.array(grid, dtype=object), None
    if hasattr(grid, "isna") and (values.dtype.kind == "O" or all(t.kind in "biu" for t in grid.dtypes)):
        return grid.astype(object).to_numpy(na_value=0), grid.isna().to_numpy()
    return values, None


def no_data_marks(grid: Any) -> list[Any]:
    """The values that stand for missing cells in a DataArray."""
    return [grid.attrs[key] for key in _NO_DATA if grid.attrs.get(key) is not None] if dims_of(grid) else []


def marked(values: NDArray[Any], marks: list[Any]) -> Mask:
    missing = np.concatenate([np.ravel(mark) for mark in marks])
    if values.dtype.kind == "f":
        # The mark is compared in the grid's own type.
        with np.errstate(over="ignore"):
            missing = missing.astype(values.dtype)
    return np.isin(values, missing)


def _convert(values: NDArray[Any]) -> NDArray[Any]:
    kind, size = values.dtype.kind, values.dtype.itemsize
    if kind == "b":
        as_bytes = values.view(np.uint8)
        return as_bytes if as_bytes.max(initial=0) <= 1 else np.minimum(as_bytes, 1)
    if kind in "iu":
        return values.astype(f"{kind}{size}")
    if kind == "f":
        return _to_floats(values, "f4" if size <= 4 else "f8")
    if kind != "O":
        raise TypeError(f"a grid must hold real numbers, not {values.dtype}")
    for value in values.flat:
        if not isinstance(value, (Real, np.bool_)):
            raise TypeError(f"a grid must hold real numbers, not {type(value).__name__}")
    if not all(isinstance(value, _WHOLE) for value in values.flat):
        return _to_floats(values, "f8")
    whole = [int(value) for value in values.flat]
    lowest, highest = min(whole, default=0), max(whole, default=0)
    for dtype in (np.int64, np.uint64):
        if np.iinfo(dtype).min <= lowest and highest <= np.iinfo(dtype).max:
            return np.array(whole, dtype).reshape(values.shape)
    raise OverflowError("overflow: these integers do not fit in 64 bits; scale them down, or pass floats")


def _to_floats(values: NDArray[Any], dtype: str) -> NDArray[Any]:
    # A huge value must not turn into an infinity, which would be a wall.
    with np.errstate(over="ignore"):
        floats = values.astype(dtype)
    infinite = np.isinf(floats)
    if (values[infinite] != floats[infinite]).any():
        raise OverflowError("overflow: a value is too large for float64; scale the grid down")
    return floats
