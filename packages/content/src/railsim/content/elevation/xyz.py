"""Heights as a table of points, as surveyors publish it and as spreadsheets save it again."""

import csv
import re
from pathlib import Path
from typing import Final, NamedTuple

import numpy as np

from railsim.content.diagnostics import FileError
from railsim.content.elevation.grids import MOST_CELLS, TEXT_LIMIT, Grid, as_heights
from railsim.content.files import read_text
from railsim.world_coords import Floats

_MOST_TITLE_LINES: Final = 1000
_HIGHEST_GROUND: Final = 9000.0
_NUMBER: Final = re.compile(
    r"[-+]?(?:[0-9]+(?:\.[0-9]*|,[0-9]+)?|[.,][0-9]+)(?:e[-+]?[0-9]+)?|nan", re.IGNORECASE
)
_GROUPED: Final = re.compile(r"[0-9]{1,3}(?:[.,' ][0-9]{3})+(?:[.,][0-9]+)?")
_COLUMN_NAMES: Final = (
    ("x", "e", "east", "easting", "ost", "ostwert", "rechtswert", "rw", "lon", "longitude"),
    ("y", "n", "north", "northing", "nord", "nordwert", "hochwert", "hw", "lat", "latitude"),
    ("z", "h", "height", "elevation", "höhe", "hoehe"),
)


class _Table(NamedTuple):
    """`first` is the index of its first row of data. `columns` are easting, northing and height."""

    first: int
    separator: str
    columns: list[int]


def read_xyz(path: Path) -> Grid:
    """A point of a regular grid in each row, in any order, with any usual separator."""
    x, y, z = _points(path).T
    if not (np.isfinite(x).all() and np.isfinite(y).all()):
        raise FileError(str(path), "a coordinate is not a number")
    if np.all(z > _HIGHEST_GROUND):
        remedy = "write metres, and name the columns x, y and z above the numbers"
        raise FileError(str(path), f"{z[0]:.0f} cannot be a height; {remedy}")
    # To a German surveyor x is the northing.
    if x.min() > 4e6 and x.max() < 7e6 and 1e5 < y.min() < 1e6:
        x, y = y, x
    # Some states write the UTM zone before the easting.
    x = np.where((x > 31e6) & (x < 34e6), x % 1e6, x)
    gaps = [np.diff(np.unique(axis.round(7))) for axis in (x, y)]
    step_x, step_y = (float(gap.min()) if len(gap) else 1.0 for gap in gaps)
    columns, lines = np.rint((x - x.min()) / step_x), np.rint((y - y.min()) / step_y)
    if (columns.max() + 1) * (lines.max() + 1) > min(1000 * len(z), MOST_CELLS):
        raise FileError(str(path), "its points do not lie on a regular grid")
    values = np.full((int(lines.max()) + 1, int(columns.max()) + 1), np.nan)
    cells = lines.astype(np.intp), columns.astype(np.intp)
    values[cells] = z
    # A few are what joining two sheets leaves along their seam.
    if np.count_nonzero(np.abs(values[cells] - z) > 0) > len(z) / 4:
        causes = "were the coordinates rounded, or split at a decimal comma or thousands separator?"
        raise FileError(str(path), f"it gives many places more than one height; {causes}")
    return Grid(as_heights(values), x.min(), y.min(), step_x, step_y)


def _points(path: Path) -> Floats:
    rows = read_text(path, limit=TEXT_LIMIT).replace("\xa0", " ").split("\n")
    first, separator, columns = _table_in(rows[:_MOST_TITLE_LINES], path)
    if separator == ",":
        rows = [re.sub(r'"(-?\d+),(\d+)"', r"\1.\2", row) if '"' in row else row for row in rows]
    else:
        rows = [row.replace(",", ".") for row in rows]
    try:
        return np.loadtxt(
            [row for row in rows[first:] if not _is_blank(row)],
            delimiter=separator.strip(" ") or None,
            usecols=columns,
            quotechar='"',
            ndmin=2,
        )
    except ValueError:
        body = (n for n in range(first, len(rows)) if not _is_blank(rows[n]))
        broken = (n for n in body if not _is_a_point(_cells(rows[n], separator), columns))
        raise FileError(str(path), f"line {next(broken, first) + 1} is not three numbers") from None


def _is_blank(row: str) -> bool:
    return row.lstrip(' \t;,"')[:2] in ("", "#", "# ")


def _cells(row: str, separator: str) -> list[str]:
    row = " ".join(row[:1000].split()) if separator == " " else row[:1000]
    return [cell.strip() for cell in next(csv.reader([row], delimiter=separator), [])]


def _is_a_point(cells: list[str], columns: list[int]) -> bool:
    return all(n < len(cells) and _NUMBER.fullmatch(cells[n]) for n in columns)


def _table_in(rows: list[str], path: Path) -> _Table:
    for index, row in enumerate(rows):
        for separator in "" if _is_blank(row) else ";\t ,":
            cells = _cells(row, separator)
            plain = [n for n, cell in enumerate(cells) if _NUMBER.fullmatch(cell)]
            grouped = [n for n, cell in enumerate(cells) if _GROUPED.fullmatch(cell)]
            numbers = sorted({*plain, *grouped})[:3]
            # Spaces also part the words of a title, which may well hold three numbers.
            if len(numbers) < 3 or (separator == " " and numbers != [0, 1, 2]):
                continue
            if numbers != plain[:3]:
                message = f"line {index + 1} has thousands separators; save it without them"
                raise FileError(str(path), message)
            above = [n for n in range(index) if not _is_blank(rows[n])]
            if above and _is_a_broken_point(_cells(rows[above[-1]], separator), cells):
                raise FileError(str(path), f"line {above[-1] + 1} is not three numbers")
            named = (_named_columns(title, separator) for title in reversed(rows[:index]))
            return _Table(index, separator, next(filter(None, named), numbers))
    raise FileError(str(path), "it has no row of three numbers: easting, northing and height")


def _is_a_broken_point(title: list[str], point: list[str]) -> bool:
    """Neighbours on a grid share a coordinate."""
    return any(cell == below and len(cell) > 5 for cell, below in zip(title, point, strict=False))


def _named_columns(title: str, separator: str) -> list[int]:
    """Where easting, northing and height stand, if the line names all three."""
    plain = re.sub(r"[(\[].*?[)\]]", "", title[:1000].lower()).lstrip("#/ ")
    for each in (separator, *";\t, "):
        names = [next(iter(re.findall(r"[^\W\d_]+", cell)), "") for cell in _cells(plain, each)]
        places = [[n for n, name in enumerate(names) if name in known] for known in _COLUMN_NAMES]
        if all(places):
            return [found[0] for found in places]
    return []
