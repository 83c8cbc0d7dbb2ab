"""One sheet of heights in memory, and the readers of its file formats."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from railsim.content.diagnostics import FileError
from railsim.content.files import MEGABYTE, read_text
from railsim.world_coords import Floats

_MOST_CELLS: Final = 16_384**2
_TEXT_LIMIT: Final = 512 * MEGABYTE
_NO_DATA_BELOW: Final = -1000.0
_DATA_ROW: Final = re.compile(
    r'^[ \t"]*[-+]?\d[\d.,eE+-]*(?:[ \t;,"]+[-+]?[\d.,eE+-]+){2,}[ \t;,"]*$', re.M
)
_GROUPED: Final = re.compile(r'\d\.\d{3}\.\d{3}|"\d{1,3}(?:,\d{3}){2}')
_COLUMN_NAMES: Final = (
    ("x", "e", "east", "easting", "ost", "ostwert", "rechtswert", "rw", "lon", "longitude"),
    ("y", "n", "north", "northing", "nord", "nordwert", "hochwert", "hw", "lat", "latitude"),
    ("z", "h", "height", "elevation", "höhe", "hoehe"),
)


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


def _heights(values: NDArray[Any]) -> NDArray[np.float32]:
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
            driver = {".asc": "AAIGrid", ".hgt": "SRTMHGT", ".zip": "SRTMHGT"}.get(
                path.suffix.lower(), "GTiff"
            )
            with (
                rasterio.Env(GDAL_DISABLE_READDIR_ON_OPEN="TRUE"),
                rasterio.open(path, driver=driver) as raster,
            ):
                transform = raster.transform
                if transform.is_identity or transform.b or transform.d or transform.a <= 0:
                    raise FileError(str(path), "it is not georeferenced as a north-up grid")
                if raster.count > 2:
                    raise FileError(
                        str(path), f"it has {raster.count} bands: a picture, not heights"
                    )
                if raster.width * raster.height > _MOST_CELLS:
                    raise FileError(str(path), "it has more than 16,384² cells; cut it into sheets")
                yield raster
    except rasterio.errors.RasterioError as error:
        reason = error.__cause__ or error
        raise FileError(str(path), f"it cannot be read as elevation data: {reason}") from None


def read_raster(path: Path) -> Grid:
    """GeoTIFF, ESRI ASCII or SRTM."""
    with open_raster(path) as raster:
        values = raster.read(1, masked=True).astype(np.float32).filled(np.nan)
        values = _heights(values * raster.scales[0] + raster.offsets[0])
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


def _column_order(heading: str) -> list[int]:
    """Where easting, northing and height stand, if the line above the numbers names all three."""
    names = re.findall(r"[^\W\d_]+", re.sub(r"[(\[].*?[)\]]", "", heading.lower()))[:3]
    order = [n for known in _COLUMN_NAMES for n, name in enumerate(names) if name in known]
    return order if sorted(order) == [0, 1, 2] else [0, 1, 2]


def _xyz_rows(path: Path) -> Floats:
    text = read_text(path, limit=_TEXT_LIMIT)
    first = _DATA_ROW.search(text)
    if first is None:
        raise FileError(str(path), "it has no row of three numbers: easting, northing and height")
    above = text[: first.start()]
    if _GROUPED.search(first[0]):
        line = above.count("\n") + 1
        raise FileError(str(path), f"line {line} has thousands separators; save it without them")
    # Commas are decimal where something else separates the numbers.
    decimal = len(re.split(r"[;\t]|(?<!,) +", first[0].strip())) >= 3
    table = str.maketrans({",": "." if decimal else " ", ";": " ", '"': " ", "\x1a": " "})
    body = text[first.start() :].translate(table)
    order = _column_order(above.rstrip().rpartition("\n")[2])
    try:
        return np.loadtxt(io.StringIO(body), usecols=order, ndmin=2)
    except ValueError:
        rows = enumerate(body.split("\n"), above.count("\n") + 1)
        line = next((n for n, row in rows if row.strip() and not _has_three_numbers(row)), 0)
        raise FileError(str(path), f"line {line} is not three numbers") from None


def _has_three_numbers(row: str) -> bool:
    try:
        return len([float(word) for word in row.split()[:3]]) == 3
    except ValueError:
        return False


def read_xyz(path: Path) -> Grid:
    """A point of a regular grid in each row, in any order, with any usual separator."""
    points = _xyz_rows(path)
    x, y, z = points.T
    if not np.isfinite(points[:, :2]).all():
        raise FileError(str(path), "a coordinate is not a number")
    # To a German surveyor x is the northing.
    if x.min() > 4e6 and x.max() < 7e6 and 1e5 < y.min() < 1e6:
        x, y = y, x
    # Some states write the UTM zone before the easting.
    x = np.where((x > 31e6) & (x < 34e6), x % 1e6, x)
    gaps = [np.diff(np.unique(axis.round(7))) for axis in (x, y)]
    step_x, step_y = (float(gap.min()) if len(gap) else 1.0 for gap in gaps)
    columns, lines = np.rint((x - x.min()) / step_x), np.rint((y - y.min()) / step_y)
    if (columns.max() + 1) * (lines.max() + 1) > min(1000 * len(points), _MOST_CELLS):
        raise FileError(str(path), "its points do not lie on a regular grid")
    values = np.full((int(lines.max()) + 1, int(columns.max()) + 1), np.nan)
    values[lines.astype(np.intp), columns.astype(np.intp)] = z
    return Grid(_heights(values), x.min(), y.min(), step_x, step_y)


def read_mod_tile(path: Path) -> Grid:
    """ESRI ASCII as mods have it: `xllcorner` and `xllcenter` both give the first sample."""
    words = read_text(path).lower().split()
    keys = next((n for n in range(0, len(words), 2) if not words[n][0].isalpha()), len(words))
    header = {
        key.replace("center", "corner"): value
        for key, value in zip(words[:keys:2], words[1:keys:2], strict=False)
    }
    try:
        values = np.array(words[keys:], float).reshape(int(header["nrows"]), int(header["ncols"]))
        values[values == float(header.get("nodata_value", -9999))] = np.nan
        west, south, step = (float(header[key]) for key in ("xllcorner", "yllcorner", "cellsize"))
    except KeyError as error:
        raise FileError(str(path), f"its header lacks {error}") from None
    except ValueError:
        raise FileError(str(path), "it does not hold `nrows` times `ncols` numbers") from None
    if not (step > 0 and values.size and np.isfinite([west, south, step]).all()):
        raise FileError(str(path), "its header describes no grid")
    return Grid(_heights(values[::-1]), west, south, step, step)
