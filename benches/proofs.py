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


def highs(grid: NDArray[np.int64]) -> int:
    """A variable for each cell and each edge. Loops apart from the path are cut off until none is left."""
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
    while True:
        found = milp(
            costs, constraints=rows, integrality=1, bounds=Bounds(lowest, 1), options={"mip_rel_gap": 0}
        )
        visited, used = found.x[:cells] > 0.5, found.x[cells:] > 0.5
        links = coo_array((np.ones(used.sum()), (first[used], second[used])), (cells, cells))
        labels = connected_components(links, directed=False)[1]
        loops = set(labels[visited]) - {labels[0]}
        if not loops:
            return round(-found.fun)
        for inside in (labels == loop for loop in loops):
            cuts = np.concatenate(
                [-2 * np.eye(cells)[inside], np.tile(inside[first] != inside[second], (inside.sum(), 1))],
                axis=1,
            )
            rows.append(LinearConstraint(cuts, lb=0))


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
        if highs(grid) != total:
            raise SystemExit(f"the totals differ on {side}², seed {seed}")
        theirs = time.perf_counter() - began - ours
        print(f"| {side}², seed {seed} | {ours:.2f} s | {theirs:.2f} s | {theirs / ours:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
