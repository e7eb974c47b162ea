"""Narrows an image by removing its dullest seams, so that the two discs keep their shape."""

import numpy as np

import bestpath

rows, cols = np.mgrid[:120, :200]
image = 0.2 + 0.02 * np.random.default_rng(0).random(rows.shape)
for row, col in [(35, 85), (85, 125)]:
    disc = np.hypot(rows - row, cols - col) < 26
    image[disc] = 0.8 + 0.1 * np.sin(cols[disc])

bright = (image > 0.5).sum()
for removed in range(60):
    energy = np.hypot(*np.gradient(image))
    seam = bestpath.solve(energy, "min", "seam")
    if removed == 0:
        seam.draw("seam.png", image)
    keep = np.ones(image.shape, bool)
    keep[tuple(seam.path.T)] = False
    image = image[keep].reshape(len(image), -1)

print(f"width: 200 -> {image.shape[1]}")
print(f"pixels lost from the discs: {bright - (image > 0.5).sum()}")
