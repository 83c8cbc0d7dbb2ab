"""Cuts tiles from a georeferenced picture on this machine."""

import threading
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from railsim.imagery.mercator import TileKey
from railsim.schema import InputError
from railsim.schema.file_names import portable_path


class Orthophoto:
    """Raises `InputError`. `bounds` are in Web Mercator; `middle` is latitude and longitude."""

    def __init__(self, path: Path) -> None:
        # GDAL takes a third of a second to load, which most users of tiles never need.
        import rasterio
        from rasterio.warp import transform_bounds

        if not path.is_file():
            raise InputError(f"{path}: there is no such file")
        try:
            with warnings.catch_warnings(action="ignore"), portable_path(path) as portable:
                self._file: Any = rasterio.open(portable, driver="GTiff")
        except rasterio.errors.RasterioError:
            raise InputError(f"{path}: this is no GeoTIFF, or a damaged one") from None
        file, self._path, self._lock = self._file, path, threading.Lock()
        if file.crs is None or file.transform.is_identity:
            raise InputError(f"{path}: it does not say where it is; give it a coordinate system")
        if file.dtypes[0] not in ("uint8", "uint16"):
            raise InputError(f"{path}: it holds {file.dtypes[0]}, not the colours of a photograph")
        self.bounds: tuple[float, ...] = transform_bounds(file.crs, "EPSG:3857", *file.bounds)
        west, south, east, north = transform_bounds(file.crs, "EPSG:4326", *file.bounds)
        self.middle: tuple[float, float] = (south + north) / 2, (west + east) / 2

    def close(self) -> None:
        with self._lock:
            self._file.close()

    def tile(self, key: TileKey, side: int) -> Image.Image | None:
        """`None` beside the picture."""
        import rasterio
        from rasterio.vrt import WarpedVRT

        west, south, east, north = key.bounds
        left, bottom, right, top = self.bounds
        if east <= left or west >= right or north <= bottom or south >= top:
            return None
        file, step = self._file, (east - west) / side
        try:
            with self._lock:
                has_alpha = rasterio.enums.ColorInterp.alpha in file.colorinterp
                # Photographs declare white as "no data" and then reach it, a band at a time.
                with WarpedVRT(
                    file,
                    crs="EPSG:3857",
                    transform=rasterio.Affine(step, 0, west, 0, -step, north),
                    width=side,
                    height=side,
                    resampling=rasterio.enums.Resampling.bilinear,
                    src_nodata=None,
                    nodata=None,
                    add_alpha=not has_alpha,
                ) as warped:
                    bands = warped.read(
                        [*((1, 2, 3) if file.count > 2 else (1, 1, 1)), warped.count]
                    )
        except rasterio.errors.RasterioError as error:
            raise InputError(f"{self._path}: cannot be read: {error}") from None
        if file.nodata is not None:
            bands[3, (bands[:3] == file.nodata).all(axis=0)] = 0
        if bands.dtype == np.uint16:
            bands = np.concatenate([bands[:3] >> 8, np.minimum(bands[3:], 255)])
        return Image.fromarray(np.ascontiguousarray(bands.transpose(1, 2, 0), np.uint8))
