"""The best path through a grid of numbers: a route, a seam, or the answer to a puzzle.

>>> import bestpath
>>> seam = bestpath.solve([[3, 1, 4], [1, 5, 9], [2, 6, 5]], "min", "seam")
>>> seam.total, seam.path.tolist()
(4, [[0, 1], [1, 0], [2, 0]])
"""

from importlib import import_module as _import_module

from ._batch import Batch, solve_batch
from ._field import Field, field
from ._map import Map
from ._map_routes import Matrix, Network, Route, Routes, Score
from ._map_surfaces import Areas, Corridor, Surface
from ._mcp import MCP, MCP_Geometric, route_through_array
from ._native import VERSION as _VERSION
from ._read import Maze, read, read_maze
from ._router import Router
from ._solution import NoPathError, Solution
from ._solve import alternatives, solve, solve_many, stream_total

__version__ = _VERSION
__all__ = [
    "MCP",
    "Areas",
    "Batch",
    "Corridor",
    "Field",
    "MCP_Geometric",
    "Map",
    "Matrix",
    "Maze",
    "Network",
    "NoPathError",
    "Route",
    "Router",
    "Routes",
    "Score",
    "Solution",
    "Surface",
    "alternatives",
    "field",
    "read",
    "read_maze",
    "route_through_array",
    "solve",
    "solve_batch",
    "solve_many",
    "stream_total",
]


def __getattr__(name: str) -> object:
    # It needs Dask, which is optional.
    if name == "distributed":
        return _import_module(".distributed", __name__)
    raise AttributeError(f"module 'bestpath' has no attribute {name!r}")
