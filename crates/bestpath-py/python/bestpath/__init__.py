"""The best path through a grid of numbers, with a proof that it is the best or a bound.

>>> import bestpath
>>> seam = bestpath.solve([[3, 1, 4], [1, 5, 9], [2, 6, 5]], "min", "seam")
>>> seam.total, seam.path.tolist()
(4, [[0, 1], [1, 0], [2, 0]])
"""

from ._field import Field, field
from ._map import Map
from ._map_results import Corridor, Matrix, Route, Routes, Surface
from ._native import VERSION as _VERSION
from ._read import Maze, read, read_maze
from ._route import route_through_array
from ._solution import NoPathError, Solution
from ._solve import solve, solve_many, stream_total

__version__ = _VERSION
__all__ = [
    "Corridor",
    "Field",
    "Map",
    "Matrix",
    "Maze",
    "NoPathError",
    "Route",
    "Routes",
    "Solution",
    "Surface",
    "field",
    "read",
    "read_maze",
    "route_through_array",
    "solve",
    "solve_many",
    "stream_total",
]
