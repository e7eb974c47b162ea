"""What a map's jobs return. Each result refers to its map, in order to save and draw itself."""

from __future__ import annotations

import functools
import os
from collections.abc import Sequence
from typing import Any, TypeAlias, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._draw import Chart, File, Format, save

Path: TypeAlias = str | os.PathLike[str]
_Floats: TypeAlias = NDArray[np.float64]


class _Result:
    def __init__(self, native: _native.Map, sites: list[_native.Sites]) -> None:
        self._map, self._sites = native, sites

    def _chart(self) -> Chart:
        raise NotImplementedError

    def draw(self, file: File, *, format: Format | None = None) -> None:
        """Draws it to a PNG or an SVG file, with the map's coordinates on the axes."""
        save(self._chart(), file, format)

    def _repr_png_(self) -> bytes:
        return _native.picture(self._chart(), False)


class Route(_Result):
    """The best route between two places.

    Attributes:
        total: Its cost, or its seconds on foot.
        length: As seen from above, in metres if the map's system is known.
        start: The name of the site where it begins.
        end: That of the site where it ends.
        cells: Its rows and columns, as an integer array (n, 2).
    """

    def __init__(self, native: _native.Map, route: _native.Route, sites: list[_native.Sites]) -> None:
        super().__init__(native, sites)
        self._route = route
        self.total, self.length, self.start, self.end, self.cells = route.parts()

    @functools.cached_property
    def coordinates(self) -> _Floats:
        """The x and y of its cells' centres, as an array (n, 2)."""
        return self._map.coordinates(self._route, False)

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        line = {"type": "LineString", "coordinates": self._map.coordinates(self._route, True).tolist()}
        properties = {"total": self.total, "length": self.length, "from": self.start, "to": self.end}
        return {"type": "Feature", "properties": properties, "geometry": line}

    def save(self, file: Path) -> None:
        """Writes it to .geojson or .csv."""
        self._map.save_routes([self._route], os.fspath(file))

    def _chart(self) -> Chart:
        caption = f"total {self.total:.7g}, length {self.length:.7g}"
        return Chart(self._map, None, [self._route], self._sites, caption)

    def __repr__(self) -> str:
        return f"<Route from {self.start} to {self.end}, total {self.total:.7g}, length {self.length:.7g}>"


class Routes(_Result, Sequence[Route | None]):
    """A sequence of routes, with `None` for each one that does not exist."""

    def __init__(
        self, native: _native.Map, routes: Sequence[_native.Route | None], sites: list[_native.Sites]
    ) -> None:
        super().__init__(native, sites)
        self._found = [route for route in routes if route]
        self._routes = [Route(native, route, sites) if route else None for route in routes]

    @overload
    def __getitem__(self, index: int) -> Route | None: ...
    @overload
    def __getitem__(self, index: slice) -> list[Route | None]: ...
    def __getitem__(self, index: int | slice) -> Route | list[Route | None] | None:
        return self._routes[index]

    def __len__(self) -> int:
        return len(self._routes)

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        return {"type": "FeatureCollection", "features": [route.__geo_interface__ for route in self if route]}

    def save(self, file: Path) -> None:
        """Writes those that exist to .geojson or .csv."""
        self._map.save_routes(self._found, os.fspath(file))

    def _chart(self) -> Chart:
        return Chart(self._map, None, self._found, self._sites, "best routes")

    def __repr__(self) -> str:
        return f"<Routes, {len(self._found)} of {len(self)} found>"


class _Totals(_Result):
    totals: _Floats

    def save(self, file: Path) -> None:
        """Writes the totals to .tif, .asc or .npy."""
        self._map.save_raster(np.ascontiguousarray(self.totals, np.float64), os.fspath(file))

    def _chart(self) -> Chart:
        return Chart(self._map, np.ascontiguousarray(self.totals, np.float64), [], self._sites, "best totals")

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.totals.shape[0]} x {self.totals.shape[1]}>"


class Surface(_Totals):
    """The best total between some sources and every cell.

    Attributes:
        totals: NaN where no route leads, and past the limit.
    """

    def __init__(self, native: _native.Map, sites: _native.Sites, toward: bool, limit: float | None) -> None:
        super().__init__(native, [sites])
        self._reach = sites, toward, limit
        self.totals = native.totals(*self._reach)

    @functools.cached_property
    def _ways(self) -> list[_Floats]:
        return self._map.ways(*self._reach)

    @property
    def nearest(self) -> _Floats:
        """Each cell's source: its value in a raster, or its number from 1. It takes a second search."""
        return self._ways[0]

    @property
    def direction(self) -> _Floats:
        """The first step toward the source, in degrees anticlockwise from east. It comes with `nearest`."""
        return self._ways[1]


class Corridor(_Totals):
    """The best total between two places by way of each cell.

    Attributes:
        totals: NaN outside the corridor.
        best: The total of the best route.
    """

    def __init__(self, native: _native.Map, sites: list[_native.Sites], best: float, totals: _Floats) -> None:
        super().__init__(native, sites)
        self.best, self.totals = best, totals


class Matrix(_Result):
    """The best totals between some sites. It can be indexed, and NumPy takes it as its totals.

    Attributes:
        totals: From each site (rows) to each (columns), NaN where there is no route.
        names: Those of the sites.
    """

    def __init__(self, native: _native.Map, sites: _native.Sites) -> None:
        super().__init__(native, [sites])
        self.names, (self.totals, _) = sites.names(), native.matrix(sites, False)

    @functools.cached_property
    def routes(self) -> Routes:
        """Those that exist between two different sites, row after row. The searches run again for them."""
        return Routes(self._map, self._map.matrix(self._sites[0], True)[1], self._sites)

    def save(self, file: Path) -> None:
        """Writes it to .csv."""
        self._map.save_matrix(self._sites[0], np.ascontiguousarray(self.totals, np.float64), os.fspath(file))

    def _chart(self) -> Chart:
        return self.routes._chart()

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.totals, dtype) if copy else np.asarray(self.totals, dtype)

    def __getitem__(self, index: Any) -> Any:
        return self.totals[index]

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return f"<Matrix {len(self)} x {len(self)}>"


for _public in Corridor, Matrix, Route, Routes, Surface:
    _public.__module__ = "bestpath"
