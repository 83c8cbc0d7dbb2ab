"""ESRI ASCII grids. GDAL's reader takes a word for 0 and cannot skip a byte order mark."""

import re
from pathlib import Path
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from railsim.content.diagnostics import FileError
from railsim.content.elevation.grids import MOST_CELLS, TEXT_LIMIT, Grid, as_heights
from railsim.content.files import MEGABYTE, read_start, read_text

_ENTRY: Final = re.compile(
    r'\b(ncols|nrows|[xy]ll(?:corner|center)|cellsize|d[xy]|nodata_value)\b[\s;,"]*([^\s;"]*)',
    re.IGNORECASE,
)
_LONGEST_HEADER: Final = 8192
_SEPARATORS: Final = str.maketrans(';"', "  ")


class _Header(NamedTuple):
    """`west` and `south` are as written, and `end` is where the heights begin in the text."""

    rows: int
    columns: int
    west: float
    south: float
    step_x: float
    step_y: float
    names_a_corner: bool
    no_data: float
    end: int
    separator_is_a_comma: bool

    @property
    def first_sample(self) -> tuple[float, float]:
        inset = self.names_a_corner / 2
        return self.west + inset * self.step_x, self.south + inset * self.step_y


def read_esri_ascii(path: Path) -> Grid:
    """As the format has it: `xllcorner` is the edge of the first cell."""
    header, values = _read(path)
    return Grid(values, *header.first_sample, header.step_x, header.step_y)


def read_mod_tile(path: Path) -> Grid:
    """As mods have it: `xllcorner` and `xllcenter` both give the first sample."""
    header, values = _read(path)
    return Grid(values, header.west, header.south, header.step_x, header.step_y)


def bounds_of(path: Path) -> tuple[float, float, float, float]:
    """Quick, since it reads only the header."""
    header = _header(read_start(path, 4 * _LONGEST_HEADER), path)
    no_heights = np.broadcast_to(np.float32(0), (header.rows, header.columns))
    return Grid(no_heights, *header.first_sample, header.step_x, header.step_y).bounds


def crs_beside(path: Path) -> str:
    """What the `.prj` file of the same name says, or nothing."""
    files = (path.with_suffix(suffix) for suffix in (".prj", ".PRJ"))
    if (file := next(filter(Path.is_file, files), None)) is None:
        return ""
    from rasterio import MemoryFile

    # Only GDAL knows ESRI's older form of that file, and it reads one only beside a grid.
    grid = b"ncols 1\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n0\n"
    projection = read_text(file, limit=MEGABYTE).strip().encode()
    with MemoryFile(grid, filename="a.asc") as memory:
        folder = Path(memory.name).parent.name
        with MemoryFile(projection, dirname=folder, filename="a.prj"), memory.open() as raster:
            return str(raster.crs.to_string()) if raster.crs else ""


def _header(text: str, path: Path) -> _Header:
    matches = list(_ENTRY.finditer(text[:_LONGEST_HEADER]))
    entries = {match[1].lower(): match[2].rstrip(",") for match in matches}

    def number(*keys: str) -> float:
        if (key := next((key for key in keys if key in entries), None)) is None:
            raise FileError(str(path), f"its header lacks `{keys[0]}`")
        if not _is_a_number(written := entries[key].replace(",", ".")):
            raise FileError(str(path), f"`{key}` must be a plain number, not {entries[key]!r}")
        return float(written)

    columns, rows = number("ncols"), number("nrows")
    place = number("xllcorner", "xllcenter"), number("yllcorner", "yllcenter")
    steps = number("cellsize", "dx"), number("cellsize", "dy")
    is_whole = rows.is_integer() and columns.is_integer()
    if not (is_whole and min(rows, columns, *steps) > 0 and np.isfinite([*place, *steps]).all()):
        raise FileError(str(path), "its header describes no grid")
    if rows * columns > MOST_CELLS:
        raise FileError(str(path), "it has more than 16,384² cells; cut it into sheets")
    return _Header(
        int(rows),
        int(columns),
        *place,
        *steps,
        names_a_corner="xllcorner" in entries,
        no_data=number("nodata_value") if "nodata_value" in entries else np.nan,
        end=matches[-1].end(),
        separator_is_a_comma="," in text[matches[0].end(1) : matches[0].start(2)],
    )


def _read(path: Path) -> tuple[_Header, NDArray[np.float32]]:
    text = read_text(path, limit=TEXT_LIMIT)
    header = _header(text, path)
    comma = " " if header.separator_is_a_comma else "."
    lines = text[header.end :].translate(_SEPARATORS).replace(",", comma).split("\n")
    rows = []
    for number, line in enumerate(lines, text.count("\n", 0, header.end) + 1):
        try:
            rows.append(np.array(line.split(), float))
        except ValueError:
            word = next(word for word in line.split() if not _is_a_number(word))
            raise FileError(str(path), f"{word[:40]!r} is not a height", number, 1) from None
    values = np.concatenate(rows)
    if len(values) != header.rows * header.columns:
        wanted = f"`nrows` times `ncols` is {header.rows * header.columns}"
        raise FileError(str(path), f"it holds {len(values)} heights, but {wanted}")
    values[values == header.no_data] = np.nan
    return header, as_heights(values.reshape(header.rows, header.columns)[::-1])


def _is_a_number(word: str) -> bool:
    try:
        float(word)
    except ValueError:
        return False
    return True
