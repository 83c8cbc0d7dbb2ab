"""One sheet of heights in memory, and the reader of the binary formats."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from railsim.content.diagnostics import FileError
from railsim.content.files import MEGABYTE
from railsim.schema.file_names import portable_path
from railsim.world_coords import Floats

MOST_CELLS: Final = 16_384**2
TEXT_LIMIT: Final = 512 * MEGABYTE
_NO_DATA_BELOW: Final = -1000.0


@dataclass(frozen=True)
class Grid:
    """Samples in rows from south to north. `west` and `south` are where the first one lies."""

    values: NDArray[np.float32]
    west: float
    south: float
    step_x: float
    step_y: float

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """West, south, east and north, with half a cell around the outer samples."""
        rows, columns = self.values.shape
        west, south = self.west - self.step_x / 2, self.south - self.step_y / 2
        return west, south, west + columns * self.step_x, south + rows * self.step_y

    def sample(self, x: Floats, y: Floats) -> Floats:
        """Bilinear among the neighbours that have data; NaN where none has."""
        rows, columns = self.values.shape
        u = np.clip((x - self.west) / self.step_x, 0, columns - 1)
        v = np.clip((y - self.south) / self.step_y, 0, rows - 1)
        left, low = u.astype(np.intp), v.astype(np.intp)
        total, weights = np.zeros(len(u)), np.zeros(len(u))
        for column, across in ((left, 1 - u + left), (np.minimum(left + 1, columns - 1), u - left)):
            for row, up in ((low, 1 - v + low), (np.minimum(low + 1, rows - 1), v - low)):
                value = self.values[row, column]
                weight = np.where(np.isnan(value), 0.0, across * up)
                total += weight * np.nan_to_num(value)
                weights += weight
        return np.where(weights > 1e-9, total / np.maximum(weights, 1e-9), np.nan)


def as_heights(values: NDArray[Any]) -> NDArray[np.float32]:
    """With NaN for the numbers that stand for no data."""
    heights = values.astype(np.float32)
    heights[~np.isfinite(heights) | (heights < _NO_DATA_BELOW)] = np.nan
    return heights


@contextmanager
def open_raster(path: Path) -> Iterator[Any]:
    """A north-up raster. What goes wrong while it is read becomes a `FileError`."""
    # Imported here, since loading GDAL would slow every start that needs no surveyor's file.
    import rasterio

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
            # Only these drivers, so that a file cannot be a virtual raster that points elsewhere.
            driver = "SRTMHGT" if path.suffix.lower() in (".hgt", ".zip") else "GTiff"
            with (
                rasterio.Env(GDAL_DISABLE_READDIR_ON_OPEN="TRUE"),
                portable_path(path) as portable,
                rasterio.open(portable, driver=driver) as raster,
            ):
                transform = raster.transform
                if transform.is_identity or transform.b or transform.d or transform.a <= 0:
                    raise FileError(str(path), "it is not georeferenced as a north-up grid")
                if raster.count > 2:
                    raise FileError(
                        str(path), f"it has {raster.count} bands: a picture, not heights"
                    )
                if raster.width * raster.height > MOST_CELLS:
                    raise FileError(str(path), "it has more than 16,384² cells; cut it into sheets")
                yield raster
    except rasterio.errors.RasterioError as error:
        reason = error.__cause__ or error
        raise FileError(str(path), f"it cannot be read as elevation data: {reason}") from None


def read_raster(path: Path) -> Grid:
    """GeoTIFF or SRTM."""
    with open_raster(path) as raster:
        values = raster.read(1, masked=True).astype(np.float32).filled(np.nan)
        values = as_heights(values * raster.scales[0] + raster.offsets[0])
        step_x, step_y = raster.res
        west, south = raster.bounds.left, min(raster.bounds.bottom, raster.bounds.top)
        from_north = raster.transform.e < 0
    return Grid(
        values[::-1] if from_north else values,
        west + step_x / 2,
        south + step_y / 2,
        step_x,
        step_y,
    )
