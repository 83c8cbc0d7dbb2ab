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


class _Row(NamedTuple):
    place: str
    key: str
    crop: str
    weight: str


def codes_in(path: str, text: str, crops: Collection[str]) -> list[tuple[str, str]]:
    """Each code with its crop."""
    return [(row.key, row.crop) for row in _rows(path, text, crops, ())]


def weights_in(
    path: str, text: str, crops: Collection[str], keys: Collection[str], *, is_closed: bool = False
) -> dict[str, Weights]:
    """By the first column. If the table `is_closed`, that must be one of the `keys`."""
    table: dict[str, Weights] = {}
    for place, key, crop, written in _rows(path, text, crops, keys):
        if is_closed and key not in keys:
            raise InputError(f"{place}: `{key}` is no state; there are {', '.join(keys)}")
        if not _WEIGHT.fullmatch(number := written.replace(",", ".").rstrip("% ")):
            raise InputError(f"{place}: the third column must be a weight, not `{written}`")
        if weight := float(number):
            table.setdefault(key, {})[crop] = weight
    return table


def _rows(path: str, text: str, crops: Collection[str], keys: Collection[str]) -> Iterator[_Row]:
    """Those after the titles. A row with a known key or a number is data, whatever its crop."""
    has_begun, complaint = False, ""
    for number, line in enumerate(unicodedata.normalize("NFKC", text).split("\n"), 1):
        if not any(cells := _cells(line)):
            continue
        key, crop, weight = (*cells, "", "")[:3]
        row = _Row(f"{path}:{number}", key.upper(), crop.lower(), weight)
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


def _cells(line: str) -> list[str]:
    line = line.partition("#")[0].strip()
    separator = next(iter(re.findall("[;\t|,]", line)), ",")
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]
