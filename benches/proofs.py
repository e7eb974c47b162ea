"""Race the command against HiGHS, through SciPy, in proving the best path across small signed grids."""

import subprocess
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

COMMAND = Path(__file__).parents[1] / "target/release/bestpath"
SECONDS = 30


def highs(grid: NDArray[np.int64]) -> int | None:
    """The best total, or None if time runs out.

    There is a variable for each cell and each edge. Loops apart from the path are cut off until none is left.
    """
    deadline = time.perf_counter() + SECONDS
    cells, index = grid.size, np.arange(grid.size).reshape(grid.shape)
    first = np.concatenate([index[:, :-1].ravel(), index[:-1].ravel()])
    second = np.concatenate([index[:, 1:].ravel(), index[1:].ravel()])
    edges = cells + np.arange(len(first))
    degrees, lowest = np.zeros((cells, cells + len(edges))), np.zeros(cells + len(edges))
    degrees[first, edges] = degrees[second, edges] = 1
    degrees[index.ravel(), index.ravel()] = -2
    degrees[0, 0] = degrees[-1, cells - 1] = -1
    lowest[[0, cells - 1]] = 1
    # An edge needs both its cells, which tightens the relaxation.
    needs = np.zeros((2, len(edges), len(lowest)))
    for part, ends in zip(needs, [first, second], strict=True):
        part[edges - cells, edges], part[edges - cells, ends] = 1, -1
    rows = [LinearConstraint(degrees, 0, 0), LinearConstraint(np.concatenate(needs), ub=0)]
    costs = np.concatenate([-grid.ravel(), np.zeros(len(edges))])

    def cut_off(inside: NDArray[np.bool_]) -> LinearConstraint:
        """A path that visits one of these cells comes in and goes out."""
        crossings = np.tile(inside[first] != inside[second], (inside.sum(), 1))
        return LinearConstraint(np.concatenate([-2 * np.eye(cells)[inside], crossings], axis=1), lb=0)

    # Most loops go round one square, so those are cut off from the start, except at the path's ends.
    squares = np.lib.stride_tricks.sliding_window_view(index, (2, 2)).reshape(-1, 4)[1:-1]
    rows += [cut_off(np.isin(index.ravel(), square)) for square in squares]
    while (left := deadline - time.perf_counter()) > 0:
        options = {"mip_rel_gap": 0, "time_limit": left}
        found = milp(costs, constraints=rows, integrality=1, bounds=Bounds(lowest, 1), options=options)
        if not found.success:
            break
        visited, used = found.x[:cells] > 0.5, found.x[cells:] > 0.5
        links = coo_array((np.ones(used.sum()), (first[used], second[used])), (cells, cells))
        labels = connected_components(links, directed=False)[1]
        loops = set(labels[visited]) - {labels[0]}
        if not loops:
            return round(-found.fun)
        rows += [cut_off(labels == loop) for loop in loops]
    return None


def main() -> None:
    print("| Grid | bestpath | HiGHS | Ratio |\n|---|---|---|---|")
    for side, seed in [(side, seed) for side in [16, 20] for seed in range(4)]:
        grid = np.random.default_rng(seed).integers(-100, 101, (side, side))
        text = "\n".join(" ".join(map(str, row)) for row in grid)
        began = time.perf_counter()
        # The exit code is 0 only with a proof.
        total = int(
            subprocess.check_output([COMMAND, "solve", "--max", "--format=total"], input=text, text=True)
        )
        ours = time.perf_counter() - began
        best = highs(grid)
        theirs = time.perf_counter() - began - ours
        if best not in (total, None):
            raise SystemExit(f"the totals differ on {side}², seed {seed}")
        rival = f"no proof in {SECONDS} s | " if best is None else f"{theirs:.2f} s | {theirs / ours:.1f}x"
        print(f"| {side}², seed {seed} | {ours:.2f} s | {rival} |", flush=True)


if __name__ == "__main__":
    main()
