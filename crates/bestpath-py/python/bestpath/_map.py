"""Routes and travel costs on maps."""

from __future__ import annotations

import functools
import json
import logging
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import aligned, as_arrays, as_mask, dims_of
from ._checks import amount, count, flag
from ._geo import argument, as_crs, as_file, as_places, as_source, as_transform, is_point, map_dims
from ._map_options import APPLIED, Settings, class_table, is_file, overlays_of, walk_of, wall_values
from ._map_results import VERSION, Path, check_version, report_diagnostics
from ._map_routes import Matrix, Network, Route, Routes, Score
from ._map_surfaces import Corridor, Surface
from ._rules import thread_count
from ._solution import NoPathError

_T = TypeVar("_T")
_ByLayer: TypeAlias = Mapping[Any, float] | Sequence[tuple[Any, float]] | None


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
        crs: "EPSG:N", WKT 1 or 2, or a CRS of rasterio or pyproj, where the source names none.
        moves: 4, 8, 16 or 32.
        elevation: Heights in metres. On another grid, they need the `gis` extra.
        walk: What a metre costs at each grade: "tobler", "tobler-offpath", "naismith", "herzog",
            "llobera-sluckin", "minetti", "wheeled:PERCENT", or a function of the grade as a fraction.
            These are multiplied by the source, and "langmuir[:A,B,C,D]" (as in r.walk) is added to it.
        slope_table: In place of `walk`, a CSV file or a dict of the cost by the grade in percent.
        max_grade: No part of a step may be steeper than so many percent, up or down.
        climb: With "along", the default, a long move follows the ground. With "ends" only the heights of its
            two ends count, as in r.walk.
        classes: The cost of each value of the source: a CSV file, or a dict whose costs may be "wall".
            A key may be a range, `(low, high)`.
        barrier: A layer that becomes walls, or a list of them. A layer is a file, a mask or features.
        set: Replaces the cost under some layers: a dict, or a list of pairs of a layer and its cost.
        times: Likewise multiplies it, after `set`.
        buffer: Likewise widens some of those layers by so many metres.
        wall: The value or values that are walls, beside no-data and NaN.
        walls: A mask of more walls.
        cut_corners: Whether a step may touch a wall's corner.
        turn_cost: The charge for each right angle that a route turns.
        max_turn: The sharpest turn between two steps, in degrees.
        clearance: Every cell whose centre is at most so many metres from a wall's is a wall too.
        straighten: Whether routes become few straight segments.
        or_nearest: Whether a route that cannot reach its end goes as near as it can.
        skip_invalid: Whether sites that are off the map, on a wall or blank are left out with a warning.
        name_field: The attribute that names the sites.
        lonlat: Whether bare coordinates and those of routes are WGS 84 longitude and latitude.
        snap: How many metres a point on a wall may be moved to an open cell.
        band: Which band of the source's file to read, from 1. Without a source, it is the elevation's.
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
        walk: str | Callable[[float], float | None] | None = None,
        classes: Path | Mapping[Any, float | Literal["wall"]] | None = None,
        wall: float | Iterable[float] = (),
        walls: ArrayLike | None = None,
        cut_corners: bool = True,
        turn_cost: float = 0,
        lonlat: bool = False,
        snap: float | None = None,
        band: int | None = None,
        threads: int | None = None,
        climb: Literal["along", "ends"] | None = None,
        slope_table: Path | Mapping[Any, float] | ArrayLike | None = None,
        max_grade: float | None = None,
        barrier: Any = None,
        set: _ByLayer = None,
        times: _ByLayer = None,
        buffer: _ByLayer = None,
        max_turn: float | None = None,
        clearance: float | None = None,
        straighten: bool = False,
        or_nearest: bool = False,
        skip_invalid: bool = False,
        name_field: str | None = None,
    ) -> None:
        if climb is not None and not isinstance(climb, str):
            raise TypeError(f"climb must be 'along' or 'ends', not {type(climb).__name__}")
        if str(moves) not in ("4", "8", "16", "32"):
            raise ValueError(f"a map takes 4, 8, 16 or 32 moves, not {moves!r}")
        if name_field is not None and not isinstance(name_field, str):
            raise TypeError(f"name_field must be a string, not {type(name_field).__name__}")
        dims = map_dims(elevation if source is None else source)
        limits = {"max_turn": max_turn, "clearance": clearance}
        settings = Settings(
            rules={
                "moves": str(moves),
                "cut_corners": _convert("cut_corners", bool, cut_corners),
                "turn_cost": _amount(turn_cost, "turn_cost"),
                "straighten": flag(straighten, "straighten"),
                "or_nearest": flag(or_nearest, "or_nearest"),
                **{name: _amount(limit, name) for name, limit in limits.items() if limit is not None},
            },
            walk=walk_of(walk, slope_table),
            climb=climb,
            lonlat=_convert("lonlat", bool, lonlat),
            snap=None if snap is None else _amount(snap, "snap"),
            wall=_convert("wall", wall_values, wall),
            classes=_convert("classes", class_table, classes),
            crs=_convert("crs", as_crs, crs),
            overlays=overlays_of(barrier, set, times, buffer, lambda layer: aligned(layer, dims)),
            max_grade=None if max_grade is None else _amount(max_grade, "max_grade"),
            skip_invalid=flag(skip_invalid, "skip_invalid"),
            name_field=name_field,
        )
        if settings.crs is not None:
            _convert("crs", _native.Map.check_crs, settings.crs)
        rasters = {"source": source, "elevation": aligned(elevation, dims)}
        as_raster = functools.partial(as_source, placed=transform is not None)
        opened = _native.Map.open(
            [
                None if raster is None else _convert(name, as_raster, raster)
                for name, raster in rasters.items()
            ],
            None if transform is None else _convert("transform", as_transform, transform),
            None
            if walls is None
            else _convert("walls", lambda mask: as_mask(aligned(mask, dims), "walls"), walls),
            settings,
            as_file(slope_table) if is_file(slope_table) else None,
            [] if band is None else [("band", str(count(band, "band", 1)))],
            thread_count(threads),
        )
        self._attach(report_diagnostics(opened, level=3), settings, dims, thread_count(threads))
        if band is not None and not is_file(elevation if source is None else source):
            warnings.warn("band is for a file, so it is ignored; index the array instead", stacklevel=2)
        if dims and dims_of(walls):
            _check_position(walls, rasters["elevation" if source is None else "source"])

    def _attach(self, native: _native.Map, settings: Settings, dims: tuple[Any, ...], threads: int) -> None:
        self._native, self._dims, self._threads = native, dims, threads
        self._settings = settings._replace(overlays=())
        self.shape, numbers, self.crs = native.frame()
        self.transform = tuple(numbers)

    def __getstate__(self) -> dict[str, Any]:
        (costs, elevation), inputs = self._native.state()
        return {
            "version": VERSION,
            "costs": costs,
            "elevation": elevation,
            "inputs": inputs,
            "classes": self._native.classes(),
            "settings": {key: value for key, value in self._settings._asdict().items() if key not in APPLIED},
            "dims": self._dims,
            "threads": self._threads,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        check_version(state)
        settings, threads = Settings(**state["settings"]), state["threads"]
        # The pickle may come from a machine with another byte order.
        rasters = [
            raster and {**raster, "values": as_arrays(raster["values"])[0]}
            for raster in (state["costs"], state["elevation"])
        ]
        native = _native.Map.restore(rasters, state["inputs"], state.get("classes", []), settings, threads)
        self._attach(native, settings, state["dims"], threads)

    def route(self, start: Any, end: Any, via: Iterable[Any] = (), *, visit: Any = None) -> Route:
        """The best route from a place to another, through each place of `via` in order.

        Args:
            visit: In place of `via`, sites that it must all pass, in the best order. With more than 15, that
                order is good but not proven best.

        Raises:
            NoPathError: No route joins them.
        """
        starts, stops, ends = self._sites("start", start), self._waypoints(via), self._sites(None, end)
        if visit is None:
            sites, (found,) = None, self._noted(self._native.routes(starts, stops, ends, False))
        elif stops:
            raise ValueError("a route takes via or visit, not both")
        else:
            sites = self._sites("site", visit, name="visit")
            (found,) = self._noted([self._native.tour(starts, sites, ends)])
        if found is None:
            raise NoPathError(self._native.why_no_route(starts, stops, sites, ends))
        return Route(self, found, [starts, *([sites] if sites else stops), ends])

    def routes(self, start: Any, ends: Any, via: Iterable[Any] = ()) -> Routes:
        """The best route to each feature of `ends`, from one search. It is `None` where there is none."""
        stops = self._sites("start", start), self._waypoints(via), self._sites(None, ends, name="ends")
        return Routes(self, self._noted(self._native.routes(*stops, True)), [stops[0], *stops[1], stops[2]])

    def alternatives(self, start: Any, end: Any, k: int = 3, *, apart: float) -> Routes:
        """Up to `k` routes, the best first. The later ones are good but not proven best.

        Args:
            apart: At least half of each later route lies so many metres or more from every earlier one.

        Raises:
            NoPathError: No route joins them.
        """
        starts, ends = self._sites("start", start), self._sites(None, end)
        found, fewer = self._native.alternatives(starts, ends, count(k, "k", 1), _amount(apart, "apart"))
        if not found:
            raise NoPathError(self._native.why_no_route(starts, [], None, ends))
        if fewer:
            warnings.warn(fewer, stacklevel=2)
        return Routes(self, self._noted([*found]), [starts, ends])

    def network(self, sites: Any, *, tree: bool = False) -> Network:
        """The best route between each two sites whose catchments touch, within those two.

        Where its two directions differ, a step costs their mean.

        Args:
            tree: Whether to keep only the cheapest routes that join all the sites.

        Raises:
            NoPathError: No route joins any two of them.
        """
        located = self._sites("site", sites, name="sites")
        found, warning = self._native.network(located, bool(tree))
        if not found:
            raise NoPathError(self._native.no_route())
        self._noted([*found])
        if warning:
            warnings.warn(warning, stacklevel=2)
        return Network(self, found, [located])

    def score(self, line: Any) -> Score:
        """What an existing route costs, beside the best one. It is a file, a line, or points in order."""
        with argument("line"):
            places = as_places(line, "line", self.shape)
        report, positions, best = report_diagnostics(self._native.score(places), 3)
        return Score(self, json.loads(report), positions, best)

    def _noted(self, routes: list[_native.Route | None]) -> list[_native.Route | None]:
        if note := self._native.slip_note([route for route in routes if route is not None]):
            logging.getLogger("bestpath").info(note)
        return routes

    def surface(self, start: Any = None, *, end: Any = None, limit: float | str | None = None) -> Surface:
        """The best total from `start` to each cell, or from each to `end`, up to a limit such as "2h"."""
        if (start is None) == (end is None):
            raise ValueError("a surface takes either start or end")
        sites = self._sites("start", start) if end is None else self._sites("end", end)
        if isinstance(limit, str):
            limit = _convert("limit", self._native.total_of, limit)
        return Surface(self, sites, end is not None, None if limit is None else _amount(limit, "limit"))

    def corridor(self, start: Any, end: Any, *, within: float | None = None) -> Corridor:
        """The best total from `start` to `end` by way of each cell, if `within` so many percent of the best.

        Raises:
            NoPathError: No route joins them.
        """
        ends = self._sites("start", start), self._sites("end", end)
        found = self._native.corridor(*ends, None if within is None else _amount(within, "within"))
        if found is None:
            raise NoPathError(self._native.why_no_route(ends[0], [], None, ends[1]))
        return Corridor(self, [*ends], *found)

    def matrix(self, sites: Any) -> Matrix:
        """The best total from each site to each. Every point, feature or value of a raster is a site."""
        return Matrix(self, self._sites("site", sites, name="sites"))

    def save(self, values: ArrayLike, file: Path) -> None:
        """Writes an array of the map's shape, such as a surface's `nearest`, to .tif, .asc or .npy."""
        with argument("values"):
            array, missing = as_arrays(aligned(values, self._dims))
        if array.shape != self.shape:
            raise ValueError(f"values must have the map's shape, {self.shape}, not {array.shape}")
        array = array if missing is None else np.where(missing, np.nan, array)
        self._native.save_raster(np.ascontiguousarray(array, np.float64), as_file(file))

    def _sites(
        self, role: str | None, place: Any, *, name: str | None = None, level: int = 4
    ) -> _native.Sites:
        """Messages call one of the sites by its `role`, and the argument by its `name` if that differs.

        Without a role they are the ends of a route, which `or_nearest` allows on walls.
        """
        name = name or role or "end"
        with argument(name):
            places = as_places(aligned(place, self._dims), name, self.shape)
        return report_diagnostics(self._native.sites(role, places), level)

    def _waypoints(self, via: Any) -> list[_native.Sites]:
        listed = isinstance(via, Iterable) and not isinstance(via, (str, Mapping))
        if not listed or is_point(via) or hasattr(via, "__geo_interface__"):
            raise TypeError("via must be a list of places, in order; for one, use via=[place]")
        return [self._sites("waypoint", stop, name="via", level=5) for stop in via]

    def __repr__(self) -> str:
        system = f", {self.crs}" if self.crs and self.crs.startswith("EPSG:") else ""
        return f"<Map {self.shape[0]} x {self.shape[1]}{system}>"


Map.__module__ = "bestpath"


def _convert(name: str, convert: Callable[[Any], _T], value: Any) -> _T:
    with argument(name):
        return convert(value)


def _amount(value: Any, name: str) -> float:
    return _convert(name, float, amount(value, name))


def _check_position(walls: Any, raster: Any) -> None:
    for dim in set(dims_of(raster)) & set(walls.coords) & set(raster.coords):
        ours, theirs = raster[dim].to_numpy(), walls[dim].to_numpy()
        if np.abs(ours - theirs).max() > np.ptp(ours) / len(ours) / 100:
            raise ValueError(
                f"walls does not line up with the map along {dim}; use walls.reindex_like(source)"
            )
