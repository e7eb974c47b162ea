"""Finds the least-cost route over hills and around a lake."""

import numpy as np

import bestpath

rows, cols = np.mgrid[:300, :400]
height = 40 * np.sin(rows / 37) * np.cos(cols / 53) + 15 * np.sin((rows + cols) / 23)
effort = 1 + 4 * np.hypot(*np.gradient(height))
lake = np.hypot((rows - 150) / 90, (cols - 200) / 60) < 1

route = bestpath.solve(
    effort, "min", "8", start=(150, 20), end=(160, 380), cost="distance", walls=lake, surface=True
)
route.draw("lake.png")

print(route)
print(f"cells of the route in the lake: {lake[tuple(route.path.T)].sum()}")
print(f"cells that are cheaper to reach than the end: {(route.surface < route.total).sum()}")
