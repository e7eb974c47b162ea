"""The results of a map's jobs that are routes."""

from __future__ import annotations

import functools
import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._draw import Chart, File, Format, Profile, cells, save, title_text
from ._geo import as_file
from ._map_results import Floats, Path, Result, report_diagnostics

if TYPE_CHECKING:
    from ._map import Map


def _load_route(state: dict[str, Any]) -> _native.Route:
    return _native.Route(state | {"cells": cells(state["cells"])})


class Route(Result):
    """The best route between two places.

    Attributes:
        total: Its cost, or its seconds on foot.
        length: As seen from above, in metres if the map's system is known.
        start: The name of the site where it begins.
        end: That of the site where it ends.
        cells: Its rows and columns, as an integer array (n, 2).
        line_total: With `straighten`, the total of the straight line. The coordinates, the length and the
            profile are then those of that line.
        visits: With `visit`, the names of the sites in the order in which it passes them.
        reached: False if `or_nearest` has ended it short of its end.
        optimal: Whether it is proven to be the best.
    """

    def __init__(self, map: Map, route: _native.Route, sites: list[_native.Sites]) -> None:
        super().__init__(map, sites)
        self._attach(route)

    def _attach(self, route: _native.Route) -> None:
        self._route, state = route, route.state()
        self.total: float = state["total"]
        self.length: float = state["length"]
        self.start: str = state["start"]
        self.end: str = state["end"]
        self.cells: NDArray[np.intp] = state["cells"]
        self.line_total: float | None = state["line"] and state["line"][1]
        self.visits: list[str] = state["visits"]
        self.reached: bool = state["reached"]
        self.optimal: bool = state["optimal"]

    def _store(self) -> dict[str, Any]:
        return {"route": self._route.state()}

    def _load(self, state: dict[str, Any]) -> None:
        self._attach(_load_route(state["route"]))

    @functools.cached_property
    def coordinates(self) -> Floats:
        """The x and y of its vertices, as an array (n, 2)."""
        return self._map.coordinates(self._route)

    @functools.cached_property
    def profile(self) -> Floats:
        """For each vertex the distance so far, the height and the total so far, as an array (n, 3)."""
        return self._map.profile(self._route)

    @property
    def ascent(self) -> float | None:
        """The metres that it climbs, on a map with elevations."""
        return self._map.climbing(self._route)[0]

    @property
    def descent(self) -> float | None:
        """The metres that it drops, on a map with elevations."""
        return self._map.climbing(self._route)[1]

    @property
    def max_grade(self) -> float | None:
        """Its steepest grade in percent, up or down, on a map with elevations."""
        return self._map.climbing(self._route)[2]

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        return dict(json.loads(self._map.feature(self._route)))

    def save(self, file: Path) -> None:
        """Writes it to .geojson, .csv, .gpx or .tif."""
        report_diagnostics(self._map.save_routes([self._route], as_file(file)), 3)

    def draw_profile(self, file: File, *, format: Format | None = None, title: str | None = None) -> None:
        """Draws its height against its distance to a PNG or an SVG file. The map must have elevations."""
        save(Profile(self._map, self._route, title_text(title)), file, format)

    def _chart(self) -> Chart:
        return Chart(self._map, self._sites, [self._route])

    def __repr__(self) -> str:
        return f"<Route from {self.start} to {self.end}, total {self.total:.7g}, length {self.length:.7g}>"


class Routes(Result, Sequence[Route | None]):
    """A sequence of routes, with `None` for each one that does not exist."""

    def __init__(self, map: Map, routes: Sequence[_native.Route | None], sites: list[_native.Sites]) -> None:
        super().__init__(map, sites)
        self._attach(routes)

    def _attach(self, routes: Sequence[_native.Route | None]) -> None:
        self._found = [route for route in routes if route]
        self._routes = [Route(self._source, route, self._sites) if route else None for route in routes]

    def _store(self) -> dict[str, Any]:
        return {"routes": [route._route.state() if route else None for route in self._routes]}

    def _load(self, state: dict[str, Any]) -> None:
        self._attach([_load_route(route) if route else None for route in state["routes"]])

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
        """Writes those that exist to .geojson, .csv, .gpx or .tif."""
        report_diagnostics(self._map.save_routes(self._found, as_file(file)), 3)

    def _chart(self) -> Chart:
        return Chart(self._map, self._sites, self._found)

    def __repr__(self) -> str:
        return f"<Routes, {len(self._found)} of {len(self)} found>"


class Network(Routes):
    """The routes that join some sites."""

    @property
    def total(self) -> float:
        """The sum of their totals."""
        return sum(route.total for route in self if route)

    @functools.cached_property
    def density(self) -> Floats:
        """How many of the routes cross each cell."""
        return self._map.density(self._found)

    def __repr__(self) -> str:
        return f"<Network of {len(self)} routes, total {self.total:.7g}>"


class Score(Result):
    """What an existing route costs.

    Attributes:
        valid: Whether a route may follow the line.
        fault: If not, where and why.
        total: Its total, if it is valid.
        length: As seen from above.
        ascent: The metres that it climbs, on a map with elevations. So too `descent`.
        max_grade: Its steepest grade in percent, on a map with elevations.
        best: The best route between its ends, if there is one.
    """

    def __init__(
        self,
        map: Map,
        report: dict[str, Any],
        positions: list[tuple[float, float]],
        best: _native.Route | None,
    ) -> None:
        super().__init__(map, [])
        del report["best_route"]
        self._attach(report, positions, best)

    def _attach(
        self, report: dict[str, Any], positions: list[tuple[float, float]], best: _native.Route | None
    ) -> None:
        self._report, self._positions = report, positions
        self.valid: bool = report["valid"]
        self.fault: str | None = report["fault"]
        self.total: float | None = report["total"]
        self.length: float = report["length"]
        self.ascent, self.descent, self.max_grade = map(report.get, ("ascent", "descent", "max_grade"))
        self.best = best and Route(self._source, best, [])

    def _store(self) -> dict[str, Any]:
        return {
            "report": self._report,
            "positions": self._positions,
            "best": self.best and self.best._route.state(),
        }

    def _load(self, state: dict[str, Any]) -> None:
        self._attach(state["report"], state["positions"], state["best"] and _load_route(state["best"]))

    def _chart(self) -> Chart:
        return Chart(self._map, [], [self.best._route] if self.best else [], (self._positions, self.total))

    def __repr__(self) -> str:
        own = f"total {self.total:.7g}" if self.valid else f"invalid: {self.fault}"
        return f"<Score {own}, {f'best {self.best.total:.7g}' if self.best else 'no best route'}>"


class Matrix(Result):
    """The best totals between some sites. It can be indexed, and NumPy takes it as its totals.

    Attributes:
        totals: From each site (rows) to each (columns), NaN where there is no route.
        names: Those of the sites.
    """

    def __init__(self, map: Map, sites: _native.Sites) -> None:
        super().__init__(map, [sites])
        self.names, (self.totals, _) = sites.names(), self._map.matrix(sites, False)

    def _store(self) -> dict[str, Any]:
        return {"totals": self.totals, "names": self.names}

    def _load(self, state: dict[str, Any]) -> None:
        self.totals, self.names = state["totals"], state["names"]

    @functools.cached_property
    def routes(self) -> Routes:
        """Those that exist between two different sites, row after row. The searches run again for them."""
        return Routes(self._source, self._map.matrix(self._sites[0], True)[1], self._sites)

    def save(self, file: Path) -> None:
        """Writes it to .csv."""
        self._map.save_matrix(self._sites[0], np.ascontiguousarray(self.totals, np.float64), as_file(file))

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


for _public in Matrix, Network, Route, Routes, Score:
    _public.__module__ = "bestpath"
