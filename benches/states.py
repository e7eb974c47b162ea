"""Time the rules with state against the same route without them, and race whole processes against C++."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from contest import BESTPATH, HERE, build, run
from grids import Array, fractal, maze, rng, terrain

import bestpath

SIDE = 1024
Work = tuple[str, Array, str, dict[str, Any]]


def routes() -> Iterator[Work]:
    """Each route's name, grid, moves and rule."""
    heights = fractal(SIDE, 3).astype(np.float32)
    steepness = abs(np.diff(heights))
    gentle, severe = (float(np.quantile(steepness, share)) for share in (0.9, 0.5))
    rules: list[tuple[str, str, dict[str, Any]]] = [
        ("turn cost 5", "8", {"turn_cost": 5}),
        ("turn cost 50", "8", {"turn_cost": 50}),
        ("turn cost 50", "16", {"turn_cost": 50}),
        ("max turn 45", "8", {"max_turn": 45}),
        ("budget 7, spent in patches", "8", {"budget": 7, "spend": heights > 0.8}),
        (
            "budget 7, spent in a tenth of the cells",
            "8",
            {"budget": 7, "spend": rng().random((SIDE, SIDE)) < 0.1},
        ),
        ("budget 7, spent on diagonal moves", "8", {"budget": 7, "spend": {"UL,UR,DL,DR": 1}}),
        ("run 4..10, max turn 90", "4", {"run": (4, 10), "max_turn": 90}),
        ("rise limits that bar a tenth of the steps", "8", {"rise": (-gentle, gentle), "heights": heights}),
        ("a rise limit that bars a quarter", "8", {"rise": (None, severe), "heights": heights}),
    ]
    noise = (1 + 99 * np.random.default_rng(2).random((SIDE, SIDE))).astype(np.float32)
    for name, moves, rule in rules:
        for grid in (terrain(SIDE), noise):
            yield name, grid, moves, {"cost": "distance", **rule}


def large_states() -> Iterator[Work]:
    """Problems whose states would not fit in memory if they all had to exist."""
    walls = maze(201)
    way = bestpath.solve(walls, "min").path
    keys = []
    for door in way[np.linspace(0, len(way) - 1, 18, dtype=int)[1:-1]]:
        closed = walls.copy()
        closed[tuple(door)] = np.inf
        before = np.argwhere(np.isfinite(bestpath.field(closed, "min").totals))
        keys.append((np.random.default_rng(len(keys)).choice(before), door))
    yield "16 keys in a maze of 201², each anywhere before its door", walls, "4", {"keys": keys}
    cells = rng().permutation(np.argwhere(np.isfinite(walls[:180])))
    looped = np.where(rng().random(walls.shape) < 0.1, 1, walls)
    looped[-2], looped[-1], looped[-2, 0] = np.inf, 1, 1
    in_a_row = [(key, (200, 100 + number)) for number, key in enumerate(cells[:16])]
    yield "16 keys all over such a maze with loops, all needed", looped, "4", {"keys": in_a_row}
    values = rng().integers(1, 100, (512, 512))
    yield "16 places to visit on 512²", values, "4", {"visit": rng().integers(512, size=(16, 2))}
    for most in (2, 3, 4):
        spend = np.random.default_rng(2).integers(0, most + 1, values.shape)
        yield f"budget 1000 on 512², amounts 0..{most}", values, "4", {"budget": 1000, "spend": spend}


def timed(grid: Array, moves: str, rule: dict[str, Any]) -> tuple[float, float]:
    began = time.perf_counter()
    total = bestpath.solve(grid, "min", moves, threads=1, **rule).total
    return time.perf_counter() - began, total


def in_own_process(job: str, **variables: str) -> Any:
    words = [sys.executable, __file__, job]
    return json.loads(
        subprocess.run(words, env=os.environ | variables, capture_output=True, check=True).stdout
    )


def time_routes() -> None:
    print("| Rule | Moves | Terrain | Noise |\n|---|---|---|---|")
    cells = []
    scalar_totals = in_own_process("totals", BESTPATH_SIMD="plain")
    for (name, grid, moves, rule), expected in zip(routes(), scalar_totals, strict=True):
        turns = [(timed(grid, moves, rule), timed(grid, moves, {"cost": "distance"})) for _ in range(5)]
        if any(total != expected for (_, total), _ in turns):
            raise SystemExit(f"the scalar search has another total for {name}")
        ours, without = (
            statistics.median(seconds for seconds, _ in column) for column in zip(*turns, strict=True)
        )
        cells.append(f"{ours * 1e3:.0f} ms, {ours / without:.1f}x")
        if len(cells) == 2:
            print(f"| {name} | {moves} | {' | '.join(cells)} |", flush=True)
            cells.clear()


def race_processes(folder: Path) -> None:
    print("\n| Input | bestpath | Rival | Its time | Ratio |\n|---|---|---|---|---|")
    measure, file = build(HERE / "measure.c", folder), folder / "input"
    breaks = ["--wall", "1", "--cost", "steps", "--breaks", "10"]
    races = [(f"breaks 10, 1000², {share}% walls", share, breaks, "breaks.cpp") for share in (10, 20, 30, 35)]
    races.append(
        ("run 4..10, 141²", 0, ["--cost", "entered", "--run", "4..10", "--max-turn", "90"], "runs.cpp")
    )
    for name, share, flags, rival in races:
        grid = 1 * (rng().random((1000, 1000)) < share / 100) if share else rng().integers(1, 10, (141, 141))
        grid[0, 0] = grid[-1, -1] = 0
        np.savetxt(file, grid, fmt="%d", delimiter="")
        commands = [
            [str(BESTPATH), "solve", "--min", "--read", "digits", "--format", "total", *flags],
            [str(build(HERE / "rivals" / rival, folder)), "10"],
        ]
        results = [[run(measure, command, file) for command in commands] for _ in range(11)]
        if len({output for turn in results for _, _, output in turn}) > 1:
            raise SystemExit(f"the answers differ on {name}")
        ours, theirs = (statistics.median(r[0] for r in column) for column in zip(*results, strict=True))
        print(
            f"| {name} | {ours * 1e3:.1f} ms | {rival} | {theirs * 1e3:.0f} ms | {theirs / ours:.1f}x |",
            flush=True,
        )


def measure_one(index: int) -> tuple[float, int]:
    """The seconds and the megabytes of one large problem. The solver verifies the path itself."""

    def megabytes(field: str) -> int:
        lines = Path("/proc/self/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(field)) * 1024 // 10**6

    _, grid, moves, rule = list(large_states())[index]
    # This resets the peak, which making the grids has raised.
    Path("/proc/self/clear_refs").write_text("5")
    before, (seconds, _) = megabytes("VmRSS"), timed(grid, moves, rule)
    return seconds, megabytes("VmHWM") - before


def main() -> None:
    if sys.argv[1:] == ["totals"]:
        print(json.dumps([timed(*work[1:])[1] for work in routes()]))
    elif sys.argv[1:]:
        print(json.dumps(measure_one(int(sys.argv[1]))))
    else:
        time_routes()
        with tempfile.TemporaryDirectory() as folder:
            race_processes(Path(folder))
        print("\n| Problem | Time | Memory |\n|---|---|---|")
        for index, (name, *_) in enumerate(large_states()):
            seconds, megabytes = in_own_process(str(index))
            print(f"| {name} | {seconds:.2f} s | {megabytes} MB |", flush=True)


if __name__ == "__main__":
    main()
