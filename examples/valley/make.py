"""Makes the rasters and layers of this valley, which exists nowhere. It needs the gis extra and GeoPandas."""

import csv
from pathlib import Path

import geopandas
import numpy as np
import rasterio
import rasterio.warp
import shapely
from rasterio.transform import from_origin

FOLDER, CRS, TRANSFORM = Path(__file__).parent, "EPSG:32633", from_origin(500_000, 5_200_000, 30, 30)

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


def write(name: str, values: np.ndarray, crs: str = CRS, transform: rasterio.Affine = TRANSFORM) -> None:
    layout = {"height": len(values), "width": values.shape[1], "count": 1, "dtype": values.dtype}
    with rasterio.open(
        FOLDER / name, "w", crs=crs, transform=transform, compress="deflate", predictor=2, **layout
    ) as file:
        file.write(values, 1)


write("cover.tif", cover.astype("uint8"))
write("height.tif", height.astype("int16"))

# The same heights as a global model has them: coarser, in degrees, and reaching past the map.
coarse, in_degrees = np.zeros((96, 204), "int16"), from_origin(14.997, 46.956, 0.0005, 0.0005)
wider = {"src_transform": from_origin(499_100, 5_200_900, 30, 30), "src_crs": CRS}
rasterio.warp.reproject(
    np.pad(height, 30, "edge"),
    coarse,
    **wider,
    dst_transform=in_degrees,
    dst_crs="EPSG:4326",
    resampling=rasterio.warp.Resampling.average,
)
write("height-degrees.tif", coarse, "EPSG:4326", in_degrees)

random = np.random.default_rng(1)


def place(row: float, col: float) -> tuple[float, float]:
    return round(500_015 + 30 * col), round(5_199_985 - 30 * row)


def patch(row: float, col: float, radius: float) -> shapely.Polygon:
    angles, radii = np.linspace(0, 2 * np.pi, 9, endpoint=False), radius * random.uniform(0.7, 1.2, 9)
    return shapely.Polygon(map(place, row + radii * np.sin(angles), col + radii * np.cos(angles)))


def layer(file: str, shapes: list[shapely.Geometry], names: list[str], name: str) -> None:
    geopandas.GeoDataFrame({"name": names}, geometry=shapes, crs=CRS).to_file(FOLDER / file, layer=name)


(FOLDER / "plan.gpkg").unlink(missing_ok=True)
layer(
    "plan.gpkg",
    [patch(48, 150, 16), patch(125, 95, 15), patch(84, 62, 9)],
    ["Crags", "Old Wood", "Fen"],
    "protected",
)
main_road = shapely.LineString([place(63 + 22 * np.sin(col / 38), col) for col in range(0, 241, 8)])
track = shapely.LineString(
    [place(*cell) for cell in [(112, 10), (132, 60), (146, 110), (112, 160), (96, 228)]]
)
layer("plan.gpkg", [main_road, track], ["Valley road", "South track"], "roads")

spots = [
    (row + random.uniform(-12, 12), col + random.uniform(-12, 12))
    for row in (25, 72, 135)
    for col in range(24, 240, 48)
]
spots[7] = (55, 120)
layer(
    "habitats.geojson",
    [patch(*spot, 6) for spot in spots],
    [f"Habitat {number}" for number in range(1, 16)],
    "habitats",
)

# As in a real register, a few rows lie in the lake, and a few have no coordinates.
land, lake = (
    random.permutation(np.argwhere(cells)) for cells in (cover != WATER, np.hypot(cols - 120, rows - 84) < 6)
)
points = [*(place(*cell) for cell in [*land[:2995], *lake[:3]]), ("", ""), ("", "")]
with (FOLDER / "clinics.csv").open("w", newline="") as file:
    table = [
        [f"{number:04}", *points[index], random.integers(1, 60)]
        for number, index in enumerate(random.permutation(3000), 1)
    ]
    csv.writer(file, lineterminator="\n").writerows([["code", "x", "y", "beds"], *table])

trail = [(68, 15), (60, 40), (52, 70), (40, 84), (27, 88), (20, 95)]
points = "".join(
    f'<trkpt lat="{lat:.6f}" lon="{lon:.6f}"/>\n'
    for lon, lat in zip(
        *rasterio.warp.transform(CRS, "EPSG:4326", *zip(*(place(*cell) for cell in trail), strict=True)),
        strict=True,
    )
)
segment = f"<trk><name>Old trail</name><trkseg>\n{points}</trkseg></trk>"
(FOLDER / "trail.gpx").write_text(f'<gpx version="1.1" creator="make.py">\n{segment}\n</gpx>\n')
