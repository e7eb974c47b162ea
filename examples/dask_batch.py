"""Solves a batch of grids on a local Dask cluster. It needs `pip install "dask[distributed]"`."""

import numpy as np
from dask.distributed import Client, LocalCluster

import bestpath


def make_grid(seed: int) -> np.ndarray:
    return np.random.default_rng(seed).integers(1, 100, (200, 300))


def main() -> None:
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        grids = client.map(make_grid, range(16))
        # The cluster keeps the cores busy, so each solve takes one thread.
        routes = client.gather(client.map(bestpath.solve, grids, goal="min", moves="8", threads=1))

    seed = min(range(len(routes)), key=lambda index: routes[index].total)
    alone = [bestpath.solve(make_grid(seed), "min", "8").total for seed in range(16)]
    wrong = sum(route.total != total for route, total in zip(routes, alone, strict=True))
    print(f"totals that differ from one machine's: {wrong}")
    print(f"the cheapest is grid {seed}: {routes[seed]}")
    # A solution travels without its grid.
    routes[seed].draw("dask_batch.png", make_grid(seed))


if __name__ == "__main__":
    main()
