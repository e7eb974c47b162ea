"""Makes the two rasters of this valley, which exists nowhere. It needs rasterio."""

from pathlib import Path

import numpy as np
import rasterio
from rasterio.transform import from_origin

ROAD, MEADOW, FOREST, SCREE, WATER = range(1, 6)
rows, cols = np.mgrid[:160, :240]


def rough(seed: int) -> np.ndarray:
    frequency = np.hypot(np.fft.fftfreq(160)[:, None], np.fft.rfftfreq(240)) + 0.01
    waves = np.fft.irfft2(np.fft.rfft2(np.random.default_rng(seed).normal(size=rows.shape)) / frequency**2.2)
    return (waves - waves.mean()) / waves.std()


river = 85 + 22 * np.sin(cols / 38)
away = abs(rows - river)
height = 600 + cols + 650 * (1 - np.exp(-((away / 55) ** 2))) + rough(1) * np.minimum(away, 60) * 1.5
cover = np.where(rough(2) + away / 40 > 0.8, FOREST, MEADOW)
cover[height + 40 * rough(3) > 1320] = SCREE
cover[(away < 1.6) | (np.hypot((cols - 120) / 24, (rows - 84) / 11) < 1 + rough(4) / 8)] = WATER
cover[
    (abs(rows - river + 22) < 0.7) | (np.isin(cols, [45, 200]) & (rows > river - 22) & (rows < river + 9))
] = ROAD

for name, values in ("cover", cover.astype("uint8")), ("height", height.astype("int16")):
    place = {"crs": "EPSG:32633", "transform": from_origin(500_000, 5_200_000, 30, 30)}
    layout = {"height": 160, "width": 240, "count": 1, "dtype": values.dtype, "compress": "deflate"}
    with rasterio.open(Path(__file__).with_name(f"{name}.tif"), "w", predictor=2, **place, **layout) as file:
        file.write(values, 1)
