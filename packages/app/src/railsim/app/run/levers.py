"""The levers file: a table of when which control goes where, as people and spreadsheets save it."""

import csv
import io
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from railsim.content import FileError, read_text
from railsim.content.diagnostics import nearest
from railsim.sim_core.controls import Input

_COLUMNS = ("time_s", "control", "value")
_SEPARATORS = ",;\t| "
_LATEST_TIME = 1e9
_NUMBER = re.compile(r"[+-]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?")
_GROUPED_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}")
_THOUSANDS_MARK = re.compile(r"(?<=[0-9])(?:[\s']|,(?=.*\.)|\.(?=.*,))(?=[0-9]{3}\b)")
_SPREADSHEET_ERROR = re.compile(r"#(?:[A-ZÄÖÜ/0]+[!?]|N/A|NV|#+)[,;\t|]")
_SOFTKEY = re.compile(r"display([0-9]{1,9})")


class Lever(NamedTuple):
    """A control that goes to a position at a time, in seconds."""

    time: float
    control: Input
    position: float


class _Cell(NamedTuple):
    text: str
    line: int
    column: int


def read_levers(path: Path) -> list[Lever]:
    """The rows of the file. Raises `FileError`, whose column is that of the table."""
    file = str(path)
    rows = list(_rows(read_text(path), file))
    times, _, values = zip(*rows, strict=True) if rows else ((), (), ())
    marks = {mark for cell in (*times, *values) for mark in _decimal_marks(cell.text)}
    return [
        Lever(_time(time, marks, file), _control(control, file), _position(value, file))
        for time, control, value in rows
    ]


def _plain(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()


def _rows(text: str, file: str) -> Iterator[tuple[_Cell, ...]]:
    lines = text.replace("\ufeff", "").split("\n")
    first, separator, header = _header(lines, file)
    places = [header.index(_plain(name)) for name in _COLUMNS]
    body = (line.strip() if separator == " " else line for line in lines[first + 1 :])
    # Comments go first, because a quote in one would swallow the lines after it.
    kept = io.StringIO("\n".join("" if _is_comment(line) else line for line in body))
    reader = csv.reader(kept, delimiter=separator, skipinitialspace=True, strict=False)
    try:
        for row in reader:
            cells, number = [cell.strip() for cell in row], first + 1 + reader.line_num
            if not any(cells) or [_plain(cell) for cell in cells] == header:
                continue
            if any(cell and not _is_comment(cell) for cell in cells[len(header) :]):
                remedy = "; with decimal commas, separate the columns by `;`" * (separator == ",")
                message = f"this row has more cells than the header{remedy}"
                raise FileError(file, message, number, len(header) + 1)
            cells += [""] * len(header)
            yield tuple(_Cell(cells[place], number, place + 1) for place in places)
    except csv.Error as error:
        raise FileError(file, f"this is not CSV: {error}", first + 1 + reader.line_num, 1) from None


def _is_comment(text: str) -> bool:
    return text.lstrip().startswith(("#", "//")) and not _SPREADSHEET_ERROR.match(text.lstrip())


def _header(lines: list[str], file: str) -> tuple[int, str, list[str]]:
    """The index of the header's line, its separator and its names. A title may stand above it."""
    wanted = [_plain(name) for name in _COLUMNS]
    for index, line in enumerate(lines):
        for separator in _SEPARATORS if "control" in line.lower() and len(line) < 10_000 else "":
            spaced = line.strip() if separator == " " else line
            row = next(csv.reader([spaced], delimiter=separator, skipinitialspace=True))
            names = [_plain(cell) for cell in row]
            if all(name in names for name in wanted):
                if any(names.count(name) > 1 for name in wanted):
                    raise FileError(file, "the header names a column twice", index + 1, 1)
                return index, separator, names
    raise FileError(file, f"the header `{','.join(_COLUMNS)}` is missing", 1, 1)


def _decimal_marks(text: str) -> set[str]:
    """The mark of a number in which it can only be the decimal one."""
    if _GROUPED_THOUSANDS.fullmatch(text):
        return set()
    return set(_THOUSANDS_MARK.sub("", text)) & {".", ","}


def _number(cell: _Cell, name: str, file: str) -> float:
    text = _THOUSANDS_MARK.sub("", cell.text).replace("−", "-")
    value = float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else math.nan
    if not math.isfinite(value):
        message = f"`{name}` must be a plain number, not {cell.text[:40]!r}"
        raise FileError(file, message, cell.line, cell.column)
    return value


def _time(cell: _Cell, decimal_marks: set[str], file: str) -> float:
    cell = cell._replace(text=cell.text.removesuffix("s").rstrip())
    time = _number(cell, "time_s", file)
    grouped = _GROUPED_THOUSANDS.fullmatch(cell.text)
    if grouped and (decimal_marks or {"."}) != {grouped[1]}:
        message = f"`{cell.text}` could be {time:g} or {time * 1000:g} s; write one of those"
    elif not 0 <= time <= _LATEST_TIME:
        message = f"`time_s` must be from 0 to {_LATEST_TIME:g}, not {cell.text}"
    else:
        return time
    raise FileError(file, message, cell.line, cell.column)


def _position(cell: _Cell, file: str) -> float:
    words = {"true": 1.0, "false": 0.0, "wahr": 1.0, "falsch": 0.0}
    if cell.text.lower() in words:
        return words[cell.text.lower()]
    position = _number(cell._replace(text=cell.text.removesuffix("%").rstrip()), "value", file)
    position /= 100 if cell.text.endswith("%") else 1
    if not 0 <= position <= 1:
        message = f"`value` is a position from 0 to 1, not {cell.text}"
        raise FileError(file, message, cell.line, cell.column)
    return position


_CONTROLS = {_plain(control.name): control for control in Input}


def _control(cell: _Cell, file: str) -> Input:
    name = _plain(cell.text)
    if softkey := _SOFTKEY.fullmatch(name):
        return Input(Input.Display0 + int(softkey[1]) % 8)
    if name not in _CONTROLS:
        closest = ", ".join(nearest(cell.text, Input.__members__, count=3, cutoff=0.0))
        message = f"unknown control {cell.text[:40]!r}; the nearest are {closest}"
        raise FileError(file, message, cell.line, cell.column)
    return _CONTROLS[name]
