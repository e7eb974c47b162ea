"""What is promised of the package and the command.

A failure here is a broken promise: mend the product, and only ever add to this file.
"""

import inspect
import io
import json
import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pytest

import bestpath

RULES = (
    "goal, moves='4', *, start=None, end=None, cost='cells', walls=None, cut_corners=True, "
    "reach=1, jump_cost=0, jump_power=1"
)
SIGNATURES = {
    "solve": f"grid, {RULES}, time_limit=10.0, threads=None, surface=False",
    "solve_many": f"grids, {RULES}, time_limit=10.0, threads=None, surface=False",
    "stream_total": f"blocks, {RULES}",
    "read": "file, *, format='auto', header='auto', labels='auto', decimal='auto', band=None",
    "route_through_array": "array, start, end, fully_connected=True, geometric=True",
    "Solution.draw": "self, file, grid=None",
}
STEPS = "spacing=1, weights=None, prices=None, turn_cost=0, wrap=None"
DRAW = "self, file, *, format=None"
CHUNKED = "moves='8', *, cost='distance', spacing=1, limit=None"
SIGNATURES["solve"] += f", {STEPS}, count=False"
SIGNATURES["solve_many"] += f", {STEPS}, count=False"
SIGNATURES["stream_total"] += f", {STEPS}"
SIGNATURES["read"] += ", sheet=None, legend=None"
SIGNATURES["Solution.draw"] += ", *, format=None"
SIGNATURES |= {
    "field": f"grid, {RULES}, {STEPS}, limit=None, initial=None, threads=None",
    "Field.path": "self, place",
    "Field.draw": "self, file, place=None, *, format=None",
    "read_maze": "file, *, header='auto', legend=None",
    "MCP": "costs, offsets=None, fully_connected=True, sampling=None",
    "MCP_Geometric": "costs, offsets=None, fully_connected=True, sampling=None",
    "MCP.find_costs": "self, starts, ends=None, find_all_ends=True, max_coverage=1.0, "
    "max_cumulative_cost=None, max_cost=None, *, max_step_cost=None",
    "MCP.traceback": "self, end",
    "Map": "source=None, transform=None, crs=None, *, moves='8', elevation=None, walk=None, classes=None, "
    "wall=(), walls=None, cut_corners=True, turn_cost=0, lonlat=False, snap=None, band=None, threads=None",
    "Map.route": "self, start, end, via=()",
    "Map.routes": "self, start, ends, via=()",
    "Map.surface": "self, start=None, *, end=None, limit=None",
    "Map.corridor": "self, start, end, *, within=None",
    "Map.matrix": "self, sites",
    "Map.save": "self, values, file",
    "distributed.surface": f"costs, start, {CHUNKED}",
    "distributed.route": f"costs, start, end, {CHUNKED}",
}
for method in ["find_costs", "traceback"]:
    SIGNATURES[f"MCP_Geometric.{method}"] = SIGNATURES[f"MCP.{method}"]
for result in ["Route", "Routes", "Surface", "Corridor", "Matrix"]:
    SIGNATURES |= {f"{result}.draw": DRAW, f"{result}.save": "self, file"}

# Release 0.2.0 adds the rest.
ROUTES_AND_STATE = (
    "jump_walls=True, rise=None, rise_cost=0, heights=None, deadline=None, clearance=None, or_nearest=False, "
    "closed=False, straighten=False, heading=None, end_heading=None, max_turn=None, run=None, budget=None, "
    "spend=None, breaks=None, keys=None, visit=None, transitions=None, end_states=None"
)
KEYWORDS = f"{RULES[RULES.index('*') :]}, {STEPS}, {ROUTES_AND_STATE}, threads=None"
for function in ["solve", "solve_many", "stream_total", "field"]:
    SIGNATURES[function] += f", {ROUTES_AND_STATE}"
SIGNATURES["Map"] += (
    ", climb=None, slope_table=None, max_grade=None, barrier=None, set=None, times=None, buffer=None, "
    "max_turn=None, clearance=None, straighten=False, or_nearest=False, skip_invalid=False, name_field=None"
)
for result in ["Route", "Routes", "Network", "Score", "Surface", "Corridor", "Matrix"]:
    SIGNATURES[f"{result}.draw"] = f"{DRAW}, title=None"
SIGNATURES["Surface.draw"] += ", levels=()"
SIGNATURES["Solution.draw"] += ", alternatives=()"
SIGNATURES["Map.route"] += ", *, visit=None"
SIGNATURES |= {
    "alternatives": f"grid, goal, moves='4', k=3, apart=20, {KEYWORDS}",
    "solve_batch": f"grids, goal, moves='4', {KEYWORDS}, time_limit=10.0, "
    "starts=None, ends=None, shapes=None",
    "Batch.path": "self, index",
    "Router": f"grid, moves='4', {KEYWORDS}",
    "Router.route": "self, start, end",
    "Router.totals": "self, starts, ends",
    "Router.update": "self, cells, values",
    "Router.rebuild": "self",
    "Map.alternatives": "self, start, end, k=3, *, apart",
    "Map.network": "self, sites, *, tree=False",
    "Map.score": "self, line",
    "Route.draw_profile": f"{DRAW}, title=None",
    "Network.save": "self, file",
    "Surface.zones": "self, levels",
    "Surface.catchments": "self",
    "Areas.save": "self, file",
}


@pytest.mark.parametrize("name", SIGNATURES)
def test_a_function_takes_what_it_took(name: str) -> None:
    assert name.split(".")[0] in [*bestpath.__all__, "distributed"]
    old = inspect.signature(eval(f"lambda {SIGNATURES[name]}: None")).parameters
    new = inspect.signature(eval(f"bestpath.{name}")).parameters
    assert [(new[key].kind, new[key].default) for key in old] == [(p.kind, p.default) for p in old.values()]
    positional = [key for key in old if old[key].kind != inspect.Parameter.KEYWORD_ONLY]
    assert list(new)[: len(positional)] == positional
    added = [new[key] for key in new if key not in old]
    assert all(p.default is not p.empty or p.kind == p.VAR_KEYWORD for p in added)


def test_a_solution_keeps_its_members_and_an_old_pickle_opens() -> None:
    class Old:
        def __reduce__(self) -> tuple[object, ...]:
            surface = np.array([[1.0, 3.0], [5.0, 8.0]])
            path = np.array([[0, 0], [1, 0], [1, 1]])
            return bestpath.Solution, (8, 8, True, "scans", "DR", path, surface, (2, 2))

    new = bestpath.solve([[1, 2], [4, 3]], "max", "monotone", surface=True)
    for s in [new, pickle.loads(pickle.dumps(Old()))]:
        assert (s.total, s.bound, s.optimal, s.moves) == (8, 8, True, "DR")
        assert (type(s.total), type(s.method), s.path.dtype.kind) == (int, str, "i")
        assert (s.path.tolist(), s.surface.tolist()) == ([[0, 0], [1, 0], [1, 1]], [[1, 3], [5, 8]])
    assert issubclass(bestpath.NoPathError, ValueError)
    assert {"NoPathError", "Solution"} <= set(bestpath.__all__)
    assert isinstance(bestpath.__version__, str)


def test_the_other_results_keep_their_members() -> None:
    grid, ends = np.ones((2, 2)), [(0, 0), (1, 1)]
    ground = bestpath.Map(grid)
    for result, members in [
        (bestpath.solve(grid, "min"), "count"),
        (bestpath.field(grid, "min"), "totals sources nearest"),
        (bestpath.Maze, "grid start end"),
        (ground, "shape transform crs"),
        (ground.route(*ends), "total length start end cells coordinates __geo_interface__"),
        (ground.surface(ends[0]), "totals nearest direction"),
        (ground.corridor(*ends), "totals best"),
        (ground.matrix(ends), "totals names routes"),
    ]:
        assert [member for member in members.split() if not hasattr(result, member)] == []


def test_the_results_keep_their_behaviour() -> None:
    grid, (a, b) = [[3, 1, 4], [1, 5, 9]], [(0.5, 0.5), (2.5, 0.5)]
    ground = bestpath.Map(grid)
    route, routes, matrix = ground.route(a, b), ground.routes(a, [a, b]), ground.matrix({"a": a, "b": b})
    assert (route.total, route.length, route.cells.tolist()) == (4.5, 2, [[0, 0], [0, 1], [0, 2]])
    assert route.coordinates.tolist() == [[0.5, 0.5], [1.5, 0.5], [2.5, 0.5]]
    assert {"total", "length", "from", "to"} <= set(route.__geo_interface__["properties"])
    assert isinstance(routes, Sequence) and [found.total for found in routes] == [0, 4.5]
    assert len(routes.__geo_interface__["features"]) == len(routes[:]) == 2
    assert (len(matrix), list(matrix.names), matrix[0, 1]) == (2, ["a", "b"], 4.5)
    assert np.asarray(matrix).tolist() == [[0, 4.5], [4.5, 0]]
    assert [(found.start, found.end) for found in matrix.routes] == [("a", "b"), ("b", "a")]
    surface, corridor = ground.surface(end=[a, b], limit=5), ground.corridor(a, b, within=10)
    np.testing.assert_equal(surface.totals, [[0, 2, 0], [2, 5, np.nan]])
    np.testing.assert_equal(surface.nearest, [[1, 1, 2], [1, 1, np.nan]])
    assert (surface.direction[0, 1], surface.direction[1, 0], corridor.best) == (180, 90, 4.5)
    np.testing.assert_equal(corridor.totals, [[4.5] * 3, [np.nan] * 3])

    field = bestpath.field(grid, "min", initial=[[np.nan, np.nan, 0], [np.nan] * 3], limit=6)
    np.testing.assert_equal(field.totals, [[4, 1, 0], [5, 6, np.nan]])
    assert (field.sources.tolist(), field.nearest.tolist()) == ([[0, 2]], [[0, 0, 0], [0, 0, -1]])
    results = [field.path("left"), field, route, routes, matrix, surface, corridor]
    names = ["Solution", "Field", "Route", "Routes", "Matrix", "Surface", "Corridor"]
    assert [type(result) for result in results] == [getattr(bestpath, name) for name in names]
    assert all(result._repr_png_().startswith(b"\x89PNG") for result in results)

    maze = bestpath.read_maze(io.StringIO("E#S\n...\n"))
    assert (maze._fields, maze[1].tolist(), maze[2].tolist()) == (
        ("grid", "start", "end"),
        [[0, 2]],
        [[0, 0]],
    )
    assert bestpath.stream_total([grid[:1], grid[1:]], "max", "sweep") == 18
    assert bestpath.solve_many([[[1, np.nan, 1]]], "min") == [None]
    assert bestpath.solve(np.ones((2, 2, 2), int), "min", "6", count=True).count == 6
    assert [bestpath.solve(np.ones((2, 2, 2)), "min", moves).total for moves in ["18", "26"]] == [3, 2]
    assert bestpath.route_through_array(grid, (0, 0), (0, -1), geometric=False) == (
        [(0, 0), (0, 1), (0, 2)],
        8,
    )
    assert issubclass(bestpath.MCP_Geometric, bestpath.MCP) and bestpath.MCP(grid).offsets.shape == (8, 2)


@pytest.mark.parametrize(
    ("grid", "keywords", "error"),
    [
        ([[1, np.nan, 1]], {}, bestpath.NoPathError),
        ([[1]], {"start": (0, 1)}, ValueError),
        ([[1]], {"moves": "sideways"}, ValueError),
        ([[1]], {"cost": "dear"}, ValueError),
        ([[1]], {"turn_cost": -1}, ValueError),
        ([[1j]], {}, TypeError),
        ([[1]], {"walls": [[0]]}, TypeError),
        ([[1]], {"no_such_keyword": 1}, TypeError),
        ([[2**62, 2**62, 2**62]], {}, OverflowError),
    ],
)
def test_an_error_keeps_its_type(grid: object, keywords: dict[str, object], error: type[Exception]) -> None:
    with pytest.raises(error):
        bestpath.solve(grid, "min", **keywords)


def test_the_package_runs_as_the_command() -> None:
    words = [sys.executable, "-m", "bestpath", "answer", "descent"]
    assert subprocess.check_output(words, input="1\n1 2 3\n", text=True) == "3 1\n"


FILES = {
    "maze": "S.\n.E\n",
    "walls.toml": "goal = 'max'\nmoves = 'monotone'\nrows = [1, 500]\ncols = [1, 500]\n"
    "values = [-50, 50]\nwall = -99\n",
    "sites.csv": "name,x,y\na,0,0\nb,2,0\n",
    "classes.csv": "value,cost\n1,1\n2,1\n3,1\n4,1\n5,1\n6,1\n9,wall\n",
    "g": "3 1 4\n1 5 9\n2 6 5\n",
    "walled": "1 # 1\n",
    "signed": "\n".join(" ".join(map(str, row)) for row in np.arange(1600).reshape(40, 40) ** 2 % 199 - 99),
    "labelled": "7;8;9\n7;1,5;2\n",
    "digits": "12\n34\n",
    "g.asc": "ncols 2\nnrows 1\nxllcorner 5\nyllcorner 6\ncellsize 2\nNODATA_value 9\n1 9\n",
    "in": "2 2\n1 2\n4 3\n",
    "three": "1\n1 2 3\n",
}
SEAM = {"status": "optimal", "total": 4, "bound": 4, "shape": [3, 3], "path": [[0, 1], [1, 0], [2, 0]]}
SCORE = {"valid": True, "optimal": False, "total": 22, "best": 36, "bound": 36, "fault": None, "step": None}
INFO = {"format": "asc", "shape": [1, 2], "walls": 1, "infinite": 0, "min": 1, "max": 1, "sum": 1}
PLACE = {"no_data": 9, "cell_size": [2, 2], "corner": [5, 6], "notes": [], "warnings": []}
ROUTE = {"status": "optimal", "total": 4.5, "length": 2, "from": "0,0", "to": "2,0", "coordinates": list}
MATRIX = "from,a,b\na,0,2\nb,2,0\n"
JUDGED = {"problem": "robot", "seed": 0, "cases": int, "results": list}
PLACES = "0,1 top bottom left right top-left top-right bottom-left bottom-right any"
KINDS = (
    "random smallest largest one-row one-column odd-odd odd-even even-odd even-even equal lowest highest low "
    "extremes ties snake cheap-black cheap-white cheap-top cheap-bottom cheap-left cheap-right"
)
MORE_KINDS = (
    "zeros units sentinel-first sentinel-last near-highest near-lowest "
    "one-below one-above winding walls blocked"
)
LINE = [[0.5, 0.5], [1.5, 0.5], [2.5, 0.5]]
FEATURE = {
    "type": "Feature",
    "properties": {"total": 4.5, "length": 2, "from": "0,0", "to": "2,0"},
    "geometry": {"type": "LineString", "coordinates": LINE},
}
NO_ROUTE = {"status": "no-path", "total": None, "length": None, "from": None, "to": None, "coordinates": None}
EACH = {"status": "optimal", "routes": [{"status": "optimal", "total": 0, "to": "a"}, NO_ROUTE | {"to": "b"}]}
FRAME = {"transform": [5, 2, 0, 8, 0, -2], "crs": {"epsg": 4326, "degrees": True, "wkt": None}}
UNFRAMED = dict.fromkeys(["no_data", "cell_size", "corner", "transform", "crs"]) | {"scale": 1, "offset": 0}
RESULT = {
    "source": "echo 999",
    "verdict": "wrong answer",
    "reason": str,
    "passed": 0,
    "case": str,
    "input": str,
}
USAGE = {"time": float, "memory": float, "time_limit": 60, "memory_limit": 99}
# A line for the shell and its exit code; then what it prints, or keys and values that its JSON has.
COMMANDS = [
    ("bestpath --version && bestpath --help", 0, None),
    ("bestpath solve g --min --moves seam --format json", 0, SEAM | {"method": str}),
    ("bestpath solve - --max --format summary --show --threads 1 < g", 0, None),
    ("bestpath solve --max --moves sweep --format total < g", 0, "36\n"),
    ("bestpath solve g --min --moves monotone --end 2,1 --format moves", 0, "DDR\n"),
    ("bestpath solve g --min --moves seam --format moves", 0, "0,1 DL D\n"),
    ("bestpath solve g --min --moves R --end 0,1 --format csv", 0, "row,col,value\n0,0,3\n0,1,1\n"),
    ("bestpath solve g --min --moves 4 --cost distance --wall 1 --end 0,0 --format total", 0, "0\n"),
    ("bestpath solve g --min --moves 8 --cost cells --wall 1 --no-corner-cutting --format total", 1, ""),
    ("bestpath solve g --max --moves ridge --reach all --jump-cost 1 --format total", 0, "16\n"),
    (
        "bestpath solve g --max --moves seam --reach 2 --jump-cost 0.5 --jump-power 2 --format total",
        0,
        "18.5\n",
    ),
    (f"for p in {PLACES}; do bestpath solve g --min --start $p --end $p --end 1,1 || exit; done", 0, None),
    ("bestpath solve g --min --moves seam --surface s.csv >log && cat s.csv", 0, "3,1,4\n2,6,10\n4,8,11\n"),
    ("bestpath solve g --min --surface s.npy --draw p.png && test -s s.npy -a -s p.png", 0, None),
    ("bestpath solve g --min --surface s.asc --draw p.svg && test -s s.asc -a -s p.svg", 0, None),
    ("bestpath solve walled --min --format json", 1, {"status": "no-path", "total": None, "path": None}),
    ("bestpath solve g --min --start 9,9", 2, ""),
    ("bestpath solve g", 2, ""),
    ("bestpath solve signed --max --time-limit 0 --format json", 3, {"status": "bounded", "bound": int}),
    ("echo RRDD | bestpath score g - --max --format json --time-limit inf --threads 1", 0, SCORE),
    ("echo RL | bestpath score g --max --format json", 1, {"valid": False, "fault": str, "step": 2}),
    (
        "echo 0,0 DR DR > p && bestpath score g p --min --moves 8 --format summary --show --draw p.svg",
        0,
        None,
    ),
    ("bestpath score g missing --max", 2, ""),
    ("bestpath info g.asc --read asc --band 1 --format json", 0, INFO | PLACE | {"type": str}),
    ("bestpath info labelled --header yes --labels yes --decimal comma --format json", 0, {"sum": 3.5}),
    (
        "bestpath info g --read text --header no --labels no --decimal point --wall 5 --format json",
        0,
        {"sum": 26},
    ),
    ("bestpath info g --read auto --header auto --labels auto --decimal auto --format summary", 0, None),
    ("bestpath info --read digits --format json < digits", 0, {"format": "digits", "sum": 10}),
    ("for f in npy png tiff; do bestpath info g --read $f 2>&1 | grep -q 'not '$f || exit; done", 0, None),
    ("bestpath info missing", 2, ""),
    ("bestpath answer coaster in && bestpath answer 2873 - < in", 0, "DR\nDR\n"),
    ("bestpath answer robot in && bestpath answer 2169 < in", 0, "8\n8\n"),
    ("bestpath answer descent three && bestpath answer 2096 three", 0, "3 1\n3 1\n"),
    ("bestpath answer robot three", 2, ""),
    (
        f"for k in {KINDS}; do bestpath gen robot --kind $k --size 3x4 --seed 7; done | cksum",
        0,
        "878164046 1068\n",
    ),
    ("bestpath gen descent --suite s && test -s s/001-*.in -a -s s/001-*.ans", 0, None),
    ("echo 8 > a && bestpath check robot in a a --protocol testlib", 0, None),
    ("echo 7 | bestpath check robot in -", 1, None),
    ("echo x | bestpath check robot in -", 2, None),
    ("bestpath check robot missing in", 3, None),
    ("echo 8 > a && bestpath check robot --protocol kattis in a . < a", 42, None),
    ("echo 8 > a && echo 7 | bestpath check robot --protocol kattis in a .", 43, None),
    (
        "bestpath judge descent --seed 1 --time-limit 60 --memory-limit 999 -- bestpath answer descent",
        0,
        None,
    ),
    ("bestpath judge robot --save f -- true; test $? = 1 -a -s f", 0, None),
    ("bestpath judge robot -- ./missing", 2, None),
    ("bestpath explain robot in --draw p.svg && test -s p.svg", 0, None),
    ("for s in bash zsh fish powershell elvish; do bestpath completions $s || exit; done", 0, None),
    ("bestpath solve g --min --moves dtw --weight DR=2 --price D=1 --count --format json", 0, {"count": str}),
    ("bestpath solve g --min --moves R,1:1 --cost entered --turn-cost 2 --wrap cols --price R=g", 0, None),
    ("bestpath solve g --min --moves 16 --cost distance --spacing 2,3 --surface s.tif", 0, None),
    ("bestpath solve g --min --cost bottleneck --format total", 0, "6\n"),
    ("echo 'S~E' | bestpath solve --min --read chars --legend '~=5' --format total", 0, "7\n"),
    ("bestpath map route g --from 0,0 --via 1,0 --to 2,0 --moves 4 -o r.geojson --format json", 0, ROUTE),
    ("bestpath map route g --from 0,0 --to sites.csv --each --snap 1 --format json", 0, {"routes": list}),
    ("bestpath map surface g --to 0,0 --limit 9 -o s.tif --nearest n.asc --direction d.npy", 0, None),
    ("bestpath map surface --elevation g --walk tobler --from 0,0 --turn-cost 1 -o s.npy", 0, None),
    ("bestpath map corridor g --from 0,0 --to 2,2 --within 5 --no-corner-cutting -o c.tif", 0, None),
    ("bestpath map matrix g --classes classes.csv --sites sites.csv --routes r.geojson", 0, MATRIX),
    ("bestpath map route g.asc --crs EPSG:4326 --lonlat --from 6,7 --to 6,7 --draw p.svg", 0, None),
    ("mkdir c && cp in c/1.in && bestpath judge robot --cases c --format json -- true", 1, JUDGED),
    ("bestpath explain robot in --lang ko", 0, None),
    ("bestpath package descent p --seed 1 && test -s p/problem.yaml", 0, None),
    ("bestpath -V && bestpath -h && bestpath help map route && bestpath map route -h", 0, None),
    ("bestpath", 2, ""),
    ("bestpath solve g --min --no-such-flag", 2, ""),
    ("bestpath solve g --min --max", 2, ""),
    ("bestpath solve g --min --moves sideways", 2, ""),
    ("bestpath solve walled --min --format json", 1, {"bound": None, "method": str, "shape": [1, 3]}),
    ("echo RL | bestpath score g --max --format json", 1, dict.fromkeys(["total", "best", "bound"])),
    ("bestpath info maze --format json", 0, UNFRAMED | {"starts": [[0, 0]], "ends": [[1, 1]]}),
    (
        "bestpath map surface g.asc --crs EPSG:4326 --from 6,7 -o s.tif >log "
        "&& bestpath info s.tif --format json",
        0,
        FRAME,
    ),
    ("bestpath map route g --from 0,0 --to 2,2 --to 2,0 --format json", 0, ROUTE | {"coordinates": LINE}),
    ("bestpath map route g --from 2,2 --from 0,0 --to 2,0 --format json", 0, ROUTE),
    ("bestpath map route walled --from 0,0 --to 2,0 --format json", 1, NO_ROUTE),
    ("bestpath map route walled --from 0,0 --to sites.csv --each --format json", 0, EACH),
    ("bestpath map route walled --from 0,0 --to 2,0 --each --format summary", 1, None),
    (
        "bestpath map route g --from 0,0 --to 2,0 --output r.geojson >log && cat r.geojson",
        0,
        {"type": "FeatureCollection", "features": [FEATURE]},
    ),
    (
        "bestpath map route g --from 0,0 --to sites.csv -o r.csv >log && head -1 r.csv | cut -d, -f1-5",
        0,
        "x,y,route,from,to\n",
    ),
    ("bestpath map surface g --from 0,0 -o s.npy --draw p.png && test -s p.png", 0, None),
    ("bestpath map corridor g --from 0,0 --to 2,2 -o c.asc --draw p.svg && test -s p.svg", 0, None),
    ("bestpath map corridor walled --from 0,0 --to 2,0 -o c.npy", 1, None),
    (
        "bestpath map matrix walled --sites sites.csv -o m.csv --draw p.svg >log && cat m.csv",
        0,
        "from,a,b\na,0,\nb,,0\n",
    ),
    ("bestpath map route g --from 9,9 --to 0,0", 2, ""),
    ("bestpath map surface g --from 9,9 -o s.npy", 2, ""),
    ("bestpath map corridor g --from 9,9 --to 0,0 -o c.npy", 2, ""),
    ("bestpath map matrix g --sites missing.csv", 2, ""),
    ("(echo 40 40; cat signed; echo) | bestpath answer coaster", 3, None),
    (
        f"for k in {MORE_KINDS}; do bestpath gen walls.toml --kind $k --size 5x6 --seed 7; done | cksum",
        0,
        "2401779801 1170\n",
    ),
    ("bestpath gen descent --seed 1 --suite s --extension out && test -s s/001-*.out", 0, None),
    ("bestpath gen descent --suite s --extension ans && test -s s/001-*.ans", 0, None),
    ("bestpath gen robot --size 0x0", 2, ""),
    ("echo 8 > a && bestpath check robot in a a report && test -s report", 0, None),
    ("echo 8 > a && bestpath check robot in a a r -appes && grep 'outcome = \"accepted\"' r", 0, None),
    ("echo 7 > a && bestpath check robot in a a", 3, None),
    ("bestpath check robot --no-such-flag", 3, None),
    ("echo 8 > a && bestpath check robot --protocol kattis in a . x < a; test -s judgemessage.txt", 0, None),
    (
        "bestpath judge robot --time-limit 60 --memory-limit 99 --format json -- echo 999",
        1,
        {"results": [RESULT | USAGE]},
    ),
    ("bestpath judge robot --format json -- false", 1, {"results": [{"verdict": "crash"}]}),
    (
        "echo '(' > a.py && bestpath judge robot a.py --format json",
        1,
        {"results": [{"verdict": "compile error"}]},
    ),
    ("bestpath judge robot --format summary -- true", 1, None),
    ("bestpath explain robot --lang en < in", 0, None),
    ("bestpath explain robot three", 2, ""),
    ("bestpath package descent .", 2, ""),
    ("bestpath completions no-such-shell", 2, ""),
]


def promised(printed: object, expected: object) -> object:
    """The part of some JSON that `expected` speaks of. Keys may be added, and a type stands for any value."""
    if isinstance(expected, dict) and isinstance(printed, dict):
        return {key: promised(printed[key], value) for key, value in expected.items()}
    if isinstance(expected, list) and isinstance(printed, list):
        return [promised(*pair) for pair in zip(printed, expected, strict=True)]
    return type(printed) if isinstance(expected, type) else printed


@pytest.mark.skipif(os.name != "posix", reason="the lines are for a Unix shell")
@pytest.mark.parametrize(("line", "code", "expected"), COMMANDS, ids=[line[:60] for line, *_ in COMMANDS])
def test_a_command_does_what_it_did(
    command: str, tmp_path: Path, line: str, code: int, expected: str | dict[str, object] | None
) -> None:
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    environment = {**os.environ, "PATH": f"{Path(command).parent}:{os.environ['PATH']}"}
    done = subprocess.run(line, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == code, done.stderr
    if isinstance(expected, dict):
        assert promised(json.loads(done.stdout), expected) == expected
    elif expected is not None:
        assert done.stdout == expected
