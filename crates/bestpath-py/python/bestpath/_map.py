"""Routes and travel costs on maps."""

from __future__ import annotations

import logging
import math
import os
import warnings
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import aligned, as_arrays, as_mask, dims_of
from ._checks import amount, count, is_integer
from ._geo import as_crs, as_places, as_source, as_transform, is_point, map_dims
from ._map_results import Corridor, Matrix, Path, Route, Routes, Surface
from ._rules import thread_count
from ._solution import NoPathError

_T = TypeVar("_T")


class Settings(NamedTuple):
    moves: str
    cut_corners: bool
    turn_cost: float
    wall: list[float]
    classes: str | list[tuple[float, float]] | None
    walk: str | None
    crs: str | None
    lonlat: bool
    snap: float | None


class Map:
    """The cost of a metre at each cell of a raster, with its position on the ground.

    A place is `(x, y)`, a file (GeoJSON, Shapefile, CSV or raster), an array whose cells other than 0
    count, anything with `__geo_interface__`, a list of places, or a dict of them by name.

    >>> m = Map([[1, 1, 1], [1, 9, 1]], transform=(500000, 10, 0, 4000000, 0, -10), crs=32633, moves=4)
    >>> route = m.route((500005, 3999985), (500025, 3999985))
    >>> route.total, route.length
    (40.0, 40.0)

    Args:
        source: A file, an array, or a DataArray of rioxarray. An array is copied.
        transform: An `Affine`, or its six numbers in either order. It replaces the source's own.
        crs: "EPSG:N", WKT, or a CRS of rasterio or pyproj, where the source names none.
        moves: 4, 8, 16 or 32.
        elevation: Heights in metres, on the same grid. With it, totals are seconds.
        walk: "tobler" is multiplied by the source, and "langmuir" (as in r.walk) is added to it.
        classes: The cost of each value of the source: a CSV file, or a dict whose costs may be "wall".
        wall: The value or values that are walls, beside no-data and NaN.
        walls: A mask of more walls.
        cut_corners: Whether a step may touch a wall's corner.
        turn_cost: The charge for each right angle that a route turns.
        lonlat: Whether bare coordinates and those of routes are WGS 84 longitude and latitude.
        snap: How many metres a point on a wall may be moved to an open cell.
        band: Which band of a file to read, from 1.
        threads: The most threads to use. The default is one for each core.

    Attributes:
        shape: The number of rows and of columns.
        transform: In GDAL's order.
        crs: "EPSG:N" or WKT, if it is known.
    """

    def __init__(
        self,
        source: Path | ArrayLike | None = None,
        transform: Any = None,
        crs: Any = None,
        *,
        moves: Literal["4", "8", "16", "32", 4, 8, 16, 32] = "8",
        elevation: Path | ArrayLike | None = None,
        walk: Literal["tobler", "langmuir"] | None = None,
        classes: Path | Mapping[Any, float | Literal["wall"]] | None = None,
        wall: float | Iterable[float] = (),
        walls: ArrayLike | None = None,
        cut_corners: bool = True,
        turn_cost: float = 0,
        lonlat: bool = False,
        snap: float | None = None,
        band: int | None = None,
        threads: int | None = None,
    ) -> None:
        settings = Settings(
            str(moves),
            bool(cut_corners),
            amount(turn_cost, "turn_cost"),
            _wall_values(wall),
            _classes(classes),
            walk,
            as_crs(crs),
            bool(lonlat),
            None if snap is None else amount(snap, "snap"),
        )
        self._dims = map_dims(elevation if source is None else source)
        rasters = source, aligned(elevation, self._dims)
        self._native = _told(
            _native.Map.open(
                [None if raster is None else as_source(raster, transform is not None) for raster in rasters],
                None if transform is None else as_transform(transform),
                None if walls is None else as_mask(aligned(walls, self._dims), "walls"),
                settings,
                [] if band is None else [("band", str(count(band, "band", 1)))],
                thread_count(threads),
            ),
            level=3,
        )
        self.shape, numbers, self.crs = self._native.frame()
        self.transform = tuple(numbers)
        if self._dims and dims_of(walls):
            _check_position(walls, rasters[source is None])

    def route(self, start: Any, end: Any, via: Iterable[Any] = ()) -> Route:
        """The best route from a place to another, through each place of `via` in order.

        Raises:
            NoPathError: No route joins them.
        """
        stops = self._sites("start", start), self._waypoints(via), self._sites("end", end)
        (found,) = self._native.routes(*stops, False)
        if found is None:
            raise NoPathError("no route joins these places")
        return Route(self._native, found, [stops[0], *stops[1], stops[2]])

    def routes(self, start: Any, ends: Any, via: Iterable[Any] = ()) -> Routes:
        """The best route to each feature of `ends`, from one search. It is `None` where there is none."""
        stops = self._sites("start", start), self._waypoints(via), self._sites("end", ends)
        return Routes(self._native, self._native.routes(*stops, True), [stops[0], *stops[1], stops[2]])

    def surface(self, start: Any = None, *, end: Any = None, limit: float | None = None) -> Surface:
        """The best total from `start` to each cell, or from each cell to `end`, up to a limit."""
        if (start is None) == (end is None):
            raise ValueError("a surface takes either start or end")
        sites = self._sites("start", start) if end is None else self._sites("end", end)
        return Surface(
            self._native, sites, end is not None, None if limit is None else amount(limit, "limit")
        )

    def corridor(self, start: Any, end: Any, *, within: float | None = None) -> Corridor:
        """The best total from `start` to `end` by way of each cell, if `within` so many percent of the best.

        Raises:
            NoPathError: No route joins them.
        """
        ends = self._sites("start", start), self._sites("end", end)
        found = self._native.corridor(*ends, None if within is None else amount(within, "within"))
        if found is None:
            raise NoPathError("no route joins these places")
        return Corridor(self._native, [*ends], *found)

    def matrix(self, sites: Any) -> Matrix:
        """The best total from each site to each. Every point, feature or value of a raster is a site."""
        return Matrix(self._native, self._sites("site", sites))

    def save(self, values: ArrayLike, file: Path) -> None:
        """Writes an array of the map's shape, such as a surface's `nearest`, to .tif, .asc or .npy."""
        array, missing = as_arrays(aligned(values, self._dims))
        array = array if missing is None else np.where(missing, np.nan, array)
        self._native.save_raster(np.ascontiguousarray(array, np.float64), os.fspath(file))

    def _sites(self, role: str, place: Any, level: int = 4) -> _native.Sites:
        return _told(self._native.sites(role, as_places(aligned(place, self._dims), role, self.shape)), level)

    def _waypoints(self, via: Any) -> list[_native.Sites]:
        listed = isinstance(via, Iterable) and not isinstance(via, (str, Mapping))
        if not listed or is_point(via) or hasattr(via, "__geo_interface__"):
            raise TypeError("via must be a list of places, in order; for one, use via=[place]")
        return [self._sites("waypoint", stop, level=5) for stop in via]

    def __repr__(self) -> str:
        system = f", {self.crs}" if self.crs and self.crs.startswith("EPSG:") else ""
        return f"<Map {self.shape[0]} x {self.shape[1]}{system}>"


Map.__module__ = "bestpath"


def _told(outcome: tuple[_T, list[str], list[str]], level: int) -> _T:
    result, notes, cautions = outcome
    for note in notes:
        logging.getLogger("bestpath").info(note)
    for caution in cautions:
        warnings.warn(caution, stacklevel=level)
    return result


def _check_position(walls: Any, raster: Any) -> None:
    for dim in set(dims_of(raster)) & set(walls.coords) & set(raster.coords):
        ours, theirs = raster[dim].to_numpy(), walls[dim].to_numpy()
        if np.abs(ours - theirs).max() > np.ptp(ours) / len(ours) / 100:
            raise ValueError(
                f"walls does not line up with the map along {dim}; use walls.reindex_like(source)"
            )


def _wall_values(wall: Any) -> list[float]:
    values = list(wall) if isinstance(wall, Iterable) else [wall]
    if not all(isinstance(value, Real) and not isinstance(value, bool) for value in values):
        raise TypeError("wall must be a number or a list of numbers; pass a mask as walls")
    return [int(value) if is_integer(value) else float(value) for value in values]


def _classes(classes: Any) -> str | list[tuple[float, float]] | None:
    if classes is None or isinstance(classes, (str, os.PathLike)):
        return None if classes is None else os.fsdecode(classes)
    if not hasattr(classes, "items"):
        raise TypeError(f"classes must be a file or a dict of costs, not {type(classes).__name__}")
    return [
        (float(value), math.inf if cost == "wall" else amount(cost, f"the cost of the class {value}"))
        for value, cost in classes.items()
    ]
