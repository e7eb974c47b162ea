"""Turns the rasters, systems and places of other packages into what a native map takes."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ._arrays import Arrays, as_arrays, dims_of, has_dims
from ._checks import is_integer

Transform: TypeAlias = tuple[float, ...]


class Layer(NamedTuple):
    arrays: Arrays
    transform: Transform | None = None
    crs: str | None = None
    scale: float = 1.0
    offset: float = 0.0
    unit: str = ""


class Shapes(NamedTuple):
    geojson: str


class Named(NamedTuple):
    name: str
    parts: list[PlaceInput]


PlaceInput: TypeAlias = tuple[float, float] | Layer | str | Shapes | Named


@contextmanager
def argument(name: str) -> Iterator[None]:
    """Puts an argument's name before an error that does not already begin with it."""
    try:
        yield
    except (TypeError, ValueError, OverflowError) as error:
        if str(error).startswith(f"{name} "):
            raise
        kind = next(kind for kind in (TypeError, ValueError, OverflowError) if isinstance(error, kind))
        raise kind(f"{name}: {error}") from error


def as_file(file: Any) -> str:
    if not isinstance(file, (str, os.PathLike)):
        raise TypeError(f"file must be a path, not {type(file).__name__}")
    return os.fsdecode(file)


def as_transform(transform: Any) -> Transform:
    """In GDAL's order."""
    numbers = tuple(map(float, transform.to_gdal() if hasattr(transform, "to_gdal") else transform))
    if hasattr(transform, "to_gdal") or (len(numbers) == 6 and numbers[2] == numbers[4] == 0):
        return numbers
    if len(numbers) == 9 or (len(numbers) == 6 and numbers[1] == numbers[3] == 0):
        a, b, c, d, e, f = numbers[:6]
        return c, a, b, f, d, e
    raise ValueError(
        "transform must be an Affine, or the six numbers of a raster that is not rotated; "
        "for a rotated one, say their order with Affine(...) or Affine.from_gdal(...)"
    )


def as_crs(crs: Any) -> str | None:
    # A Proj of pyproj and an open file of rasterio each hold a CRS.
    crs = getattr(crs, "crs", crs)
    if hasattr(crs, "to_wkt"):
        # WKT1 is what a .prj file needs. For a system that it cannot express, both packages raise a CRSError.
        with suppress(RuntimeError, ValueError):
            if wkt := crs.to_wkt(version="WKT1_GDAL"):
                return str(wkt)
        return crs.to_wkt(version="WKT2_2019") or None
    if crs is None or isinstance(crs, str):
        return crs
    if not is_integer(crs):
        raise TypeError(
            f"crs must be 'EPSG:N', WKT, or a CRS of rasterio or pyproj, not {type(crs).__name__}"
        )
    return f"EPSG:{crs}"


def as_source(source: Any, placed: bool) -> Layer | str:
    """Refuses a DataArray whose coordinates would be lost, unless the map is `placed` by a transform."""
    if isinstance(source, (str, os.PathLike)):
        return os.fsdecode(source)
    if not dims_of(source):
        return Layer(as_arrays(source))
    # A DataArray that was not decoded still has its scale and offset.
    scale, offset = float(source.attrs.get("scale_factor", 1)), float(source.attrs.get("add_offset", 0))
    unit = str(source.attrs.get("units") or "")
    if hasattr(source, "rio") and _has_position(source):
        arrays = as_arrays(source.transpose(..., *map_dims(source)))
        return Layer(arrays, _position(source), as_crs(source.rio.crs), scale, offset, unit)
    if _has_position(source) and not placed:
        raise ValueError("a DataArray's position needs `import rioxarray`, or a transform")
    return Layer(as_arrays(source), None, None, scale, offset, unit)


def map_dims(source: Any) -> tuple[Any, ...]:
    """The names that xarray has for a map's rows and columns, if it has any."""
    if hasattr(source, "rio") and _has_position(source):
        return source.rio.y_dim, source.rio.x_dim
    return dims_of(source)


def _has_position(array: Any) -> bool:
    return any(name in array.coords for name in [*dims_of(array), "spatial_ref"])


def _position(array: Any) -> Transform:
    """Prefers the stored transform, which is exact, but corrects it where slicing has made it stale."""
    transform = list(as_transform(array.rio.transform()))
    for dim, origin, size in (array.rio.x_dim, 0, 1), (array.rio.y_dim, 3, 5):
        if dim not in array.coords or transform[2] or transform[4]:
            continue
        centres = array[dim].to_numpy().astype(float)
        steps = np.arange(len(centres)) + 0.5
        if np.abs(transform[origin] + steps * transform[size] - centres).max() > abs(transform[size]) / 100:
            if len(centres) > 1:
                transform[size] = (centres[-1] - centres[0]) / (len(centres) - 1)
            transform[origin] = centres[0] - transform[size] / 2
        if np.abs(transform[origin] + steps * transform[size] - centres).max() > abs(transform[size]) / 10:
            raise ValueError(f"the cells are not evenly spaced along {dim}; resample the DataArray")
    return tuple(transform)


def is_point(place: Any) -> bool:
    listed = isinstance(place, (tuple, list)) or (isinstance(place, np.ndarray) and place.ndim == 1)
    return listed and len(place) == 2 and all(isinstance(part, Real) for part in place)


def as_places(place: Any, name: str, shape: tuple[int, int] | None) -> list[PlaceInput]:
    """Without the map's `shape`, an array of two columns is a raster, and not a list of points."""
    if isinstance(place, (str, os.PathLike)):
        return [os.fsdecode(place)]
    if is_point(place):
        return [(float(place[0]), float(place[1]))]
    if hasattr(place, "__geo_interface__"):
        shapes = place.__geo_interface__
        # GeoPandas writes its index as the ids, but row numbers are not names.
        if getattr(getattr(place, "index", None), "inferred_type", None) == "integer":
            shapes = {**shapes, "features": [{**feature, "id": None} for feature in shapes["features"]]}
        return [_shapes(shapes, as_crs(getattr(place, "crs", None)))]
    if isinstance(place, Mapping):
        if isinstance(place.get("type"), str) and {"coordinates", "geometry", "geometries", "features"} & {
            *place
        }:
            return [_shapes(place, None)]
        return [Named(str(key), as_places(part, name, shape)) for key, part in place.items()]
    if hasattr(place, "columns"):
        raise TypeError(f"{name} cannot be a table; pass a GeoDataFrame, or table[['x', 'y']].to_numpy()")
    if getattr(place, "ndim", 0) >= 2:
        points = place.shape[1:] == (2,) and shape not in (None, place.shape) and place.dtype.kind != "b"
        if not points or has_dims(place):
            return [as_source(place, placed=True)]
    if not isinstance(place, Iterable) or isinstance(place, bytes):
        raise TypeError(
            f"{name} must be (x, y), a file, a mask, something with __geo_interface__, or a list of those"
        )
    return [given for part in place for given in as_places(part, name, shape)]


def _shapes(shapes: Mapping[str, Any], crs: str | None) -> Shapes:
    def plain(value: Any) -> Any:
        if isinstance(value, Mapping):
            return dict(value)
        return value.tolist() if hasattr(value, "tolist") else str(value)

    system = {"crs": {"type": "name", "properties": {"name": crs}}} if crs else {}
    return Shapes(json.dumps({**shapes, **system}, default=plain))
