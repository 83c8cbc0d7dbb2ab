"""Finds the sheets in a folder, by their names where those say enough, else by their headers."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Final, NamedTuple

from railsim.content.diagnostics import FileError
from railsim.content.elevation.esri_ascii import (
    bounds_of,
    crs_beside,
    read_esri_ascii,
    read_mod_tile,
)
from railsim.content.elevation.grids import Grid, open_raster, read_raster
from railsim.content.elevation.xyz import read_xyz

TILE_SIZE: Final = 512.0
"""Of a mod's height tiles, in metres of UTM."""
_ENDINGS: Final = (".xyz", ".asc", ".tif", ".tiff", ".hgt", ".hgt.zip")
_TEXT_READERS: Final[dict[str, Callable[[Path], Grid]]] = {
    ".asc": read_esri_ascii,
    **dict.fromkeys((".xyz", ".txt", ".csv"), read_xyz),
}
_ETRS89_UTM: Final = 25800
# dgm1_32_389_5711_1_ni: zone, kilometres east and north, and the sheet's side in kilometres.
_STATE_SHEET: Final = re.compile(r"[a-z]+\d*[_-](3[23])[_-]?(\d{3})[_-](\d{4})[_-]([1-9])(?!\d)")
_SRTM_SHEET: Final = re.compile(r"([ns])(\d\d)([ew])(\d{3})\..*hgt")
_MOD_TILE: Final = re.compile(r"x(-?\d+)_y(-?\d+)\.asc")


class Sheet(NamedTuple):
    """A file that has not been read yet. `bounds` are west, south, east and north in `crs`."""

    path: Path
    crs: str
    bounds: tuple[float, float, float, float]
    read: Callable[[Path], Grid]


def _files_below(folder: Path) -> Iterator[Path]:
    for root, folders, names in os.walk(folder):
        folders.sort()
        for name in sorted(names):
            if name.lower().endswith(_ENDINGS) and not name.startswith("."):
                yield Path(root, name)


def survey_sheets(path: str | os.PathLike[str], epsg: int | None = None) -> list[Sheet]:
    """The XYZ, ESRI ASCII, GeoTIFF and SRTM files at or below a path.

    `epsg` is the coordinate system of those that state none in their header or name.
    """
    path = Path(path)
    if not path.exists():
        raise FileError(str(path), "there is no such file or folder")
    files = list(_files_below(path)) if path.is_dir() else [path]
    if not files:
        raise FileError(str(path), f"it holds no elevation data ({', '.join(_ENDINGS)})")
    return [_sheet(file, epsg) for file in files]


def _sheet(file: Path, epsg: int | None) -> Sheet:
    name = file.name.lower()
    if name.endswith((".gz", ".zip")) and not name.endswith(".hgt.zip"):
        raise FileError(str(file), "it is an archive; unpack it first")
    read = _TEXT_READERS.get(file.suffix.lower(), read_raster)
    if match := _STATE_SHEET.match(name):
        zone, east, north, side = map(int, match.groups())
        bounds = (east * 1e3, north * 1e3, (east + side) * 1e3, (north + side) * 1e3)
        return Sheet(file, f"EPSG:{_ETRS89_UTM + zone}", bounds, read)
    if match := _SRTM_SHEET.match(name):
        south = int(match[2]) * (1 if match[1] == "n" else -1)
        west = int(match[4]) * (1 if match[3] == "e" else -1)
        return Sheet(file, "EPSG:4326", (west, south, west + 1, south + 1), read)

    crs = f"EPSG:{epsg}" if epsg else ""
    if read is read_xyz:
        bounds = read_xyz(file).bounds
    elif read is read_esri_ascii:
        bounds, crs = bounds_of(file), crs_beside(file) or crs
    else:
        with open_raster(file) as raster:
            left, bottom, right, top = raster.bounds
            bounds = (left, min(bottom, top), right, max(bottom, top))
            crs = raster.crs.to_string() if raster.crs else crs
    if not crs:
        raise FileError(str(file), "it names no coordinate system; add one, such as --epsg 25832")
    return Sheet(file, crs, bounds, read)


def mod_sheets(folder: str | os.PathLike[str], zone: int) -> list[Sheet]:
    """The tiles `x<column>_y<row>.asc` of a line's `heights` entry."""
    sheets = []
    for file in _files_below(Path(folder)):
        if match := _MOD_TILE.fullmatch(file.name.lower()):
            west, south = int(match[1]) * TILE_SIZE, int(match[2]) * TILE_SIZE
            bounds = (west, south, west + TILE_SIZE, south + TILE_SIZE)
            sheets.append(Sheet(file, f"EPSG:{_ETRS89_UTM + zone}", bounds, read_mod_tile))
    return sheets
