"""Race the command against HiGHS, through SciPy, in proving the best path across small signed grids."""

import itertools
import json
import subprocess
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import coo_array, csr_array
from scipy.sparse.csgraph import connected_components

COMMAND = Path(__file__).parents[1] / "target/release/bestpath"
SECONDS = 30
SIDES = (16, 20)
# How many grids of each side are raced, and how many the command gets alone.
RACES, ALONE = 4, 100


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
    rows = [
        LinearConstraint(csr_array(degrees), 0, 0),
        LinearConstraint(csr_array(np.concatenate(needs)), ub=0),
    ]
    costs = np.concatenate([-grid.ravel(), np.zeros(len(edges))])

    def cut_off(inside: NDArray[np.bool_], visits: NDArray[np.float64]) -> NDArray[np.float64]:
        """A path that visits the likeliest of these cells comes in and goes out, so this is not below 0."""
        row = np.concatenate([np.zeros(cells), inside[first] != inside[second]])
        row[np.lexsort((grid.ravel(), visits.round(3), inside))[-1]] = -2
        return row

    # Cuts are cheap to find while the variables may be fractions, so that comes first.
    whole = False
    while (left := deadline - time.perf_counter()) > 0:
        options = {"mip_rel_gap": 0, "time_limit": left}
        found = milp(costs, constraints=rows, integrality=whole, bounds=Bounds(lowest, 1), options=options)
        if not found.success:
            break
        visits, cuts = found.x[:cells], []
        for used in found.x[cells:] > np.array([[0.01], [0.3], [0.6], [0.99]]):
            links = coo_array((np.ones(used.sum()), (first[used], second[used])), (cells, cells))
            labels = connected_components(links, directed=False)[1]
            cuts += [cut_off(labels == loop, visits) for loop in set(labels) - {labels[0], labels[-1]}]
        if broken := [cut for cut in cuts if cut @ found.x < -0.01]:
            rows.append(LinearConstraint(csr_array(np.unique(broken, axis=0)), lb=0))
        elif whole:
            return round(-found.fun)
        else:
            whole = True
    return None


def told(seconds: float, proven: bool) -> str:
    return f"{seconds:.2f} s" if proven else f"no proof in {seconds:.0f} s"


def signed(side: int, seed: int) -> NDArray[np.int64]:
    return np.random.default_rng(seed).integers(-100, 101, (side, side))


def command(grid: NDArray[np.int64]) -> tuple[float, int, int]:
    """The seconds that the whole command takes, its total and its bound."""
    text, began = "\n".join(" ".join(map(str, row)) for row in grid), time.perf_counter()
    done = subprocess.run(
        [COMMAND, "solve", "--max", "--format=json"], input=text, text=True, capture_output=True
    )
    found = json.loads(done.stdout)
    return time.perf_counter() - began, found["total"], found["bound"]


def main() -> None:
    print("| Grid | bestpath | HiGHS | Ratio |\n|---|---|---|---|")
    for side, seed in itertools.product(SIDES, range(RACES)):
        ours, total, bound = command(signed(side, seed))
        began = time.perf_counter()
        best = highs(signed(side, seed))
        theirs = time.perf_counter() - began
        if best is not None and not total <= best <= bound:
            raise SystemExit(f"the totals differ on {side}², seed {seed}")
        ratio = f"{theirs / ours:.1f}x" if total == bound and best is not None else ""
        times = [told(ours, total == bound), told(theirs, best is not None)]
        print(f"| {side}², seed {seed} | {' | '.join(times)} | {ratio} |", flush=True)
    for side in SIDES:
        runs = [command(signed(side, seed)) for seed in range(ALONE)]
        proven = [seconds for seconds, total, bound in runs if total == bound]
        print(f"{side}²: {len(proven)} of {ALONE} proven, in {np.median(proven):.2f} s at the median")


if __name__ == "__main__":
    main()
