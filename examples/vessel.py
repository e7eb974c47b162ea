"""Traces a vessel through a noisy, made-up scan whose slices are thicker than its pixels."""

import numpy as np

import bestpath

shape, spacing = (48, 128, 128), (2.0, 1.0, 1.0)
turn = np.linspace(0, 1, 400)
radius = 50 - 32 * turn
centreline = np.column_stack(
    [4 + 39 * turn, 64 + radius * np.sin(11 * turn), 64 + radius * np.cos(11 * turn)]
)

planes, rows, cols = np.ogrid[: shape[0], : shape[1], : shape[2]]
scan = np.zeros(shape)
for plane, row, col in centreline:
    away = (spacing[0] * (planes - plane)) ** 2 + (rows - row) ** 2 + (cols - col) ** 2
    scan = np.maximum(scan, np.exp(-away / 12))
scan += np.random.default_rng(0).normal(0, 0.15, shape)

# Bright voxels are cheap.
costs = np.exp(-6 * scan)
start, end = centreline[[0, -1]].round().astype(int)
vessel = bestpath.solve(costs, "min", "26", start=start, end=end, cost="distance", spacing=spacing)

length = np.linalg.norm(np.diff(vessel.path, axis=0) * spacing, axis=1).sum()
astray = np.linalg.norm((vessel.path[:, None] - centreline) * spacing, axis=2).min(axis=1).max()
print(f"length: {length:.0f} mm\nfurthest from the true centreline: {astray:.0f} mm")
vessel.draw("vessel.png", scan.max(axis=0))
