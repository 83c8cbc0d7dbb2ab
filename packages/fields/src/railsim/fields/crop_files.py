"""Reads the CSV files that override the crop tables, as spreadsheets save them too.

They may have any separator, decimal commas, and rows of titles. Raises `InputError`.
"""

import csv
import re
import unicodedata
from collections.abc import Collection, Iterator
from typing import NamedTuple

from railsim.schema import InputError

Weights = dict[str, float]
_WEIGHT = re.compile(r"\+?(\d{1,9}\.?\d*|\.\d+)(e[+-]?\d{1,2})?", re.IGNORECASE)
_LOOKS_LIKE_A_NUMBER = re.compile(r"[+\-−]?[.,]?\d")
_GROUPED_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_SEPARATOR = re.compile(r"[;\t|]|(?<!\d),|,(?!\d)")
_KEY = re.compile(r"[A-Z0-9_-]+|\*")
_COMMENT = re.compile(r"#(?![A-ZÄÖÜ/0]+[!?]|N/A|NV\b).*")
_HEADINGS = (
    ("code", "group", "gruppe", "state", "land", "bundesland"),
    ("crop", "frucht", "kultur"),
    ("weight", "share", "anteil", "gewicht"),
)


class _Row(NamedTuple):
    place: str
    key: str
    crop: str
    weight: str
    #: The cell after the weight.
    rest: str
    separator: str


def codes_in(path: str, text: str, crops: Collection[str]) -> list[tuple[str, str]]:
    """Each code with its crop."""
    return [(_checked_key(row), row.crop) for row in _rows(path, text, crops, ())]


def weights_in(
    path: str, text: str, crops: Collection[str], keys: Collection[str], *, is_closed: bool = False
) -> dict[str, Weights]:
    """By the first column. If the table `is_closed`, that must be one of the `keys`."""
    table: dict[str, Weights] = {}
    rows = list(_rows(path, text, crops, keys))
    has_decimal_commas = any("," in row.weight for row in rows)
    for row in rows:
        if is_closed and row.key not in keys:
            raise InputError(f"{row.place}: `{row.key}` is no state; there are {', '.join(keys)}")
        if has_decimal_commas and _GROUPED_THOUSANDS.fullmatch(row.weight):
            raise InputError(f"{row.place}: write `{row.weight}` without a thousands separator")
        if weight := _weight(row):
            table.setdefault(_checked_key(row), {})[row.crop] = weight
    return table


def _checked_key(row: _Row) -> str:
    key = re.sub(r"(?<=\d)[.,]0+$", "", row.key)
    if not _KEY.fullmatch(key):
        raise InputError(f"{row.place}: a code or group is letters and digits, not `{row.key}`")
    return key


def _weight(row: _Row) -> float:
    if row.separator == "," and row.weight.isdecimal() and row.rest.rstrip("% ").isdecimal():
        remedy = "with decimal commas, separate the columns by `;`"
        raise InputError(f"{row.place}: `{row.weight},{row.rest}` is two cells; {remedy}")
    if not _WEIGHT.fullmatch(number := row.weight.replace(",", ".").rstrip("% ")):
        raise InputError(f"{row.place}: the third column must be a weight, not `{row.weight}`")
    return float(number)


def _rows(path: str, text: str, crops: Collection[str], keys: Collection[str]) -> Iterator[_Row]:
    """Those after the titles. A row with a known key or a number is data, whatever its crop."""
    has_begun, complaint, columns = False, "", [0, 1, 2]
    for number, written in enumerate(unicodedata.normalize("NFKC", text).split("\n"), 1):
        line = _COMMENT.sub("", written).strip()
        separator = next(iter(_SEPARATOR.findall(line)), ",")
        if not any(cells := _cells(line, separator)):
            continue
        if not has_begun and (named := _named_columns(cells)):
            columns, complaint = named, ""
            continue
        wanted = (*columns, columns[-1] + 1)
        key, crop, weight, rest = (cells[n] if n < len(cells) else "" for n in wanted)
        row = _Row(f"{path}:{number}", key.upper(), crop.lower(), weight, rest, separator)
        if row.crop in crops:
            has_begun = True
            yield row
            continue
        complaint = f"{row.place}: `{row.crop}` is no crop; there are {', '.join(crops)}"
        is_data = row.key in keys or key.isdecimal() or _LOOKS_LIKE_A_NUMBER.match(weight)
        if has_begun or (crop and is_data):
            raise InputError(complaint)
    if complaint and not has_begun:
        raise InputError(complaint)


def _cells(line: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return [line[:40]]
    return [cell.strip() for cell in cells]


def _named_columns(cells: list[str]) -> list[int]:
    """Where key, crop and weight stand, if this is a header that names the first two."""
    names = [cell.lower() for cell in cells]
    keys, crops, weights = (
        [n for n, name in enumerate(names) if name in known] for known in _HEADINGS
    )
    return [keys[0], crops[0], (weights or [crops[0] + 1])[0]] if keys and crops else []
