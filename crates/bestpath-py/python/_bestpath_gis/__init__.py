"""GDAL and PROJ for the native module, through the packages of the `gis` extra.

It lies outside the package, and imports those packages late, so that the command starts quickly.
"""

from __future__ import annotations

import functools
import itertools
import json
import math
import os
import tempfile
import warnings
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import Any, TypeAlias

# The shape, the transform in GDAL's order, and the system.
Frame: TypeAlias = tuple[tuple[int, int], Sequence[float], str | None]

# Other drivers would round the values to bytes, or write a folder.
_RASTER_DRIVERS = {".nc": "netCDF", ".gpkg": "GPKG", ".img": "HFA", ".sdat": "SAGA"}
_VECTOR_DRIVERS = {
    ".gpkg": "GPKG",
    ".kml": "KML",
    ".shp": "ESRI Shapefile",
    ".fgb": "FlatGeobuf",
    ".gml": "GML",
}


@functools.cache
def _has_packages() -> bool:
    return all(find_spec(name) for name in ("rasterio", "pyogrio", "pyproj"))


def is_installed() -> bool:
    return os.environ.get("BESTPATH_GIS") != "0" and _has_packages()


def read(file: Path, layer: str | None, raster_only: bool) -> str | bytes:
    """A layer as the text of GeoJSON, or as the bytes of a GeoTIFF."""
    # GDAL takes some relative names for addresses or for its own syntax.
    name = os.path.abspath(file)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        vectors, rasters = [] if raster_only else _vector_layers(name), _raster_layers(name)
        names = [*vectors, *rasters]
        if not names:
            raise ValueError(
                f"GDAL finds no {'raster' if raster_only else 'features and no raster'} in this file"
            )
        listed = ", ".join(map(repr, names))
        if layer is None and len(names) > 1:
            raise ValueError(f"the file has several layers, {listed}; name one, as in FILE::{names[0]}")
        if layer is not None and layer not in names:
            raise ValueError(f"there is no layer {layer!r}; the layers are {listed}")
        chosen = names[0] if layer is None else layer
        return _as_geojson(name, chosen) if chosen in vectors else _as_geotiff(rasters[chosen])


def _vector_layers(file: str) -> list[str]:
    import pyogrio

    try:
        return [str(name) for name, geometry in pyogrio.list_layers(file) if geometry]
    except pyogrio.errors.DataSourceError:
        return []


def _raster_layers(file: str) -> dict[str, str]:
    """Each layer's name, with the name by which GDAL opens it."""
    import rasterio

    try:
        with rasterio.open(file) as raster:
            if raster.subdatasets:
                return {name.rsplit(":", 1)[1].strip("/"): name for name in raster.subdatasets}
            own = raster.tags(1).get("NETCDF_VARNAME") or raster.tags().get("IDENTIFIER")
            return {own or Path(file).stem: file}
    except rasterio.errors.RasterioIOError:
        return {}


def _read_features(source: str | bytes, **options: Any) -> tuple[Any, Any, list[Any], list[Any]]:
    """A layer's description, its shapes, its columns, and for each column a mask of its nulls or None."""
    import numpy as np
    import pyogrio

    about, ids, shapes, read = pyogrio.raw.read(source, return_fids=True, **options)
    fields, missing = list(read), []
    for index, (name, kind) in enumerate(zip(about["fields"], about["dtypes"], strict=True)):
        # One null makes pyogrio turn a whole column of integers into floats, so the others are read again.
        is_changed = kind in ("bool", "int16", "int32", "int64") and fields[index].dtype.kind == "f"
        nulls = np.isnan(fields[index]) if is_changed else None
        if nulls is not None:
            fields[index] = np.zeros(len(nulls), kind)
            known = pyogrio.raw.read(source, columns=[name], fids=ids[~nulls], read_geometry=False, **options)
            fields[index][~nulls] = known[3][0]
        missing.append(nulls)
    return about, shapes, fields, missing


def _as_geojson(file: str, layer: str) -> str:
    import pyogrio

    about, shapes, fields, missing = _read_features(file, layer=layer, force_2d=True, datetime_as_string=True)
    pyogrio.raw.write(
        text := BytesIO(),
        shapes,
        fields,
        about["fields"],
        missing,
        driver="GeoJSON",
        geometry_type="Unknown",
        significant_figures=17,
    )
    system = about["crs"] and {"type": "name", "properties": {"name": about["crs"]}}
    # GDAL would leave out a system that has no code.
    return f'{{"crs": {json.dumps(system)}, ' + text.getvalue().decode().lstrip().removeprefix("{")


def _as_geotiff(name: str) -> bytes:
    import rasterio
    import rasterio.shutil

    # NetCDF files in longitude and latitude seldom name their system.
    with rasterio.Env(GDAL_NETCDF_ASSUME_LONGLAT="YES"), rasterio.MemoryFile(ext=".tif") as tiff:
        rasterio.shutil.copy(name, tiff.name, driver="GTiff")
        return bytes(tiff.read())


def warp(values: Any, source: Frame, target: Frame, resampling: str) -> Any:
    import numpy as np
    import rasterio.warp

    warped = np.full(target[0], np.nan)
    # Two grids without a system lie in the same one, whichever it is.
    rasterio.warp.reproject(
        values,
        warped,
        src_transform=rasterio.Affine.from_gdal(*source[1]),
        src_crs=source[2] or "EPSG:3857",
        src_nodata=np.nan,
        dst_transform=rasterio.Affine.from_gdal(*target[1]),
        dst_crs=target[2] or "EPSG:3857",
        dst_nodata=np.nan,
        resampling=rasterio.warp.Resampling[resampling],
    )
    return warped


def transformer(source: str, target: str, frame: Frame) -> tuple[Callable[[float, float], Any], float | None]:
    """A function that converts x and y, and its error in the middle of a map, if that is known."""
    import pyproj

    (rows, cols), t, own = frame
    middle = t[0] + (t[1] * cols + t[2] * rows) / 2, t[3] + (t[4] * cols + t[5] * rows) / 2
    converter = pyproj.Transformer.from_crs(source, target, always_xy=True)
    trial = converter.transform(*pyproj.Transformer.from_crs(own, source, always_xy=True).transform(*middle))
    if not all(map(math.isfinite, trial)):
        raise ValueError("PROJ cannot convert the middle of the map")
    # With several ways to convert, PROJ chooses one for each point.
    error = (
        converter
        if converter.has_inverse and converter.accuracy >= 0
        else converter.get_last_used_operation()
    ).accuracy
    return converter.transform, error if error >= 0 else None


def writes(file: Path, is_raster: bool) -> bool:
    return Path(file).suffix.lower() in (_RASTER_DRIVERS if is_raster else _VECTOR_DRIVERS)


def translate(content: str | bytes, crs: str | None, file: Path) -> list[tuple[str, bytes]]:
    """The name and the bytes of each file that holds a GeoTIFF or GeoJSON in the format of `file`."""
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        target = Path(folder, Path(file).name)
        if target.suffix.lower() == ".gpkg" and os.path.isfile(file):
            layers = [*_vector_layers(os.path.abspath(file)), *_raster_layers(os.path.abspath(file))]
            if others := [name for name in layers if name != target.stem]:
                raise ValueError(
                    f"replacing this file would lose its layer {others[0]!r}; choose another name"
                )
        if isinstance(content, bytes):
            _write_raster(content, target)
        else:
            _write_features(content, crs, target)
        return [(written.name, written.read_bytes()) for written in sorted(Path(folder).iterdir())]


def _write_raster(content: bytes, file: Path) -> None:
    import rasterio
    import rasterio.shutil

    driver = _RASTER_DRIVERS[file.suffix.lower()]
    with (
        rasterio.MemoryFile(content) as source,
        source.open() as raster,
        rasterio.MemoryFile(ext=".tif") as tiff,
    ):
        # A GeoPackage has no wider floats, and cannot take NaN for no-data.
        narrow = {"dtype": "float32", "nodata": -9999} if driver == "GPKG" else {}
        with tiff.open(**raster.profile | narrow) as copy:
            copy.write(raster.read(masked=True).filled(copy.nodata))
        rasterio.shutil.copy(tiff.name, file, driver=driver)


def _write_features(content: str, crs: str | None, file: Path) -> None:
    import pyogrio

    about, shapes, fields, missing = _read_features(content.encode(), date_as_string="YES")
    driver, kind = _VECTOR_DRIVERS[file.suffix.lower()], about["geometry_type"]
    if crs is None and driver == "KML":
        raise ValueError("KML has longitude and latitude, so the raster needs a coordinate system")
    names = _column_names(about["fields"], driver)
    pyogrio.raw.write(
        file, shapes, fields, names, missing, driver=driver, geometry_type=kind, crs=crs, encoding="UTF-8"
    )


def _column_names(names: Sequence[str], driver: str) -> list[str]:
    """Names that the format can hold. One that is taken, in any case, gets a number."""
    most_bytes = 10 if driver == "ESRI Shapefile" else 1000
    taken, chosen = {"fid", "geom"} if driver == "GPKG" else set(), []
    for name in names:
        endings = itertools.chain([""], (f"_{number}" for number in itertools.count(2)))
        choices = (name.encode()[: most_bytes - len(end)].decode(errors="ignore") + end for end in endings)
        chosen.append(next(choice for choice in choices if choice.lower() not in taken))
        taken.add(chosen[-1].lower())
    return chosen
