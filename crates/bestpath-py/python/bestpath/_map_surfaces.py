"""The results of a map's jobs that cover an area."""

from __future__ import annotations

import functools
import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _native
from ._draw import Chart, File, Format, save, title_text
from ._geo import as_file
from ._map_results import Floats, Path, Result, report_diagnostics

if TYPE_CHECKING:
    from ._map import Map


def _texts(levels: Iterable[float | str] | float | str) -> list[str]:
    if isinstance(levels, Iterable) and not isinstance(levels, str):
        return [str(level) for level in levels]
    return str(levels).split(",")


class Areas:
    """Polygons of whole cells, with their attributes. GeoPandas takes them through `from_features`."""

    def __init__(self, map: _native.Map, areas: _native.Areas) -> None:
        self._map, self._areas = map, areas

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        return {
            "type": "FeatureCollection",
            "features": [json.loads(text) for text in self._areas.features()],
        }

    def save(self, file: Path) -> None:
        """Writes them to .geojson."""
        report_diagnostics(self._map.save_areas(self._areas, as_file(file)), 3)


class _Totals(Result):
    totals: Floats

    def save(self, file: Path) -> None:
        """Writes the totals to .tif, .asc or .npy."""
        self._map.save_raster(np.ascontiguousarray(self.totals, np.float64), as_file(file))

    def _chart(self) -> Chart:
        return Chart(self._map, self._sites, totals=np.ascontiguousarray(self.totals, np.float64))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.totals.shape[0]} x {self.totals.shape[1]}>"


class Surface(_Totals):
    """The best total between some sources and every cell.

    Attributes:
        totals: NaN where no route leads, and past the limit.
    """

    def __init__(self, map: Map, sites: _native.Sites, toward: bool, limit: float | None) -> None:
        super().__init__(map, [sites])
        self._query = sites, toward, limit
        self.totals = self._map.totals(*self._query)

    def _store(self) -> dict[str, Any]:
        return {"totals": self.totals, "toward": self._query[1], "limit": self._query[2]}

    def _load(self, state: dict[str, Any]) -> None:
        self.totals, self._query = state["totals"], (self._sites[0], state["toward"], state["limit"])

    @functools.cached_property
    def _nearest_and_direction(self) -> list[Floats]:
        return self._map.nearest_and_direction(*self._query)

    @property
    def nearest(self) -> Floats:
        """Each cell's source: its value in a raster, or its number from 1. It takes a second search."""
        return self._nearest_and_direction[0]

    @property
    def direction(self) -> Floats:
        """The first step toward the source, in degrees anticlockwise from east. It comes with `nearest`."""
        return self._nearest_and_direction[1]

    def zones(self, levels: Iterable[float | str] | float | str) -> Areas:
        """The area within each of some totals, or of times such as "30min", in rising order."""
        totals = np.ascontiguousarray(self.totals, np.float64)
        return Areas(self._map, self._map.zones(totals, _texts(levels), self._query[2]))

    def catchments(self) -> Areas:
        """The area that is nearest to each site, with its attributes. It takes a second search."""
        return Areas(self._map, self._map.catchments(*self._query))

    def draw(
        self,
        file: File,
        *,
        format: Format | None = None,
        title: str | None = None,
        levels: Iterable[float | str] | str = (),
    ) -> None:
        """Draws it to a PNG or an SVG file. With `levels`, as for `zones`, it is coloured in those bands."""
        save(self._chart()._replace(title=title_text(title), levels=_texts(levels)), file, format)

    def _chart(self) -> Chart:
        return super()._chart()._replace(toward=self._query[1])


class Corridor(_Totals):
    """The best total between two places by way of each cell.

    Attributes:
        totals: NaN outside the corridor.
        best: The total of the best route.
    """

    def __init__(self, map: Map, sites: list[_native.Sites], best: float, totals: Floats) -> None:
        super().__init__(map, sites)
        self.best, self.totals = best, totals

    def _store(self) -> dict[str, Any]:
        return {"totals": self.totals, "best": self.best}

    def _load(self, state: dict[str, Any]) -> None:
        self.totals, self.best = state["totals"], state["best"]

    def _chart(self) -> Chart:
        return super()._chart()._replace(best=self.best)


for _public in Areas, Corridor, Surface:
    _public.__module__ = "bestpath"
