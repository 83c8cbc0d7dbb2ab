"""Tables as named columns: the form in which they are stored, whatever their layout becomes."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from railsim.jit.records import Table, as_array, enum_of


def _leaves(array: NDArray[Any], prefix: str = "") -> Iterator[tuple[str, NDArray[Any]]]:
    for name in array.dtype.names or ():
        column = array[name]
        if column.dtype.names:
            yield from _leaves(column, f"{prefix}{name}.")
        else:
            yield prefix + name, column


def _check_enums(array: NDArray[Any]) -> None:
    for name in array.dtype.names or ():
        if enum := enum_of(array.dtype, name):
            for value in set(array[name].tolist()) - {0}:
                enum(value)
        elif array.dtype[name].names:
            _check_enums(array[name])


def columns_of(table: Table[Any], count: int) -> dict[str, bytes]:
    """The first rows by dotted field name, little-endian. A column of zeros is left out."""
    columns = {
        name: column.astype(column.dtype.newbyteorder("<")).tobytes()
        for name, column in _leaves(as_array(table)[:count])
    }
    return {name: data for name, data in columns.items() if data.count(0) < len(data)}


def fill_from_columns(table: Table[Any], count: int, columns: Mapping[str, bytes]) -> None:
    """The reverse. A field with no column becomes zero, and a column with no field is ignored.

    Raises `ValueError` for a column of another length, or a number that its enum lacks.
    """
    as_array(table).view(np.uint8)[:] = 0
    for name, column in _leaves(as_array(table)[:count]):
        if name in columns:
            stored = np.frombuffer(columns[name], column.dtype.newbyteorder("<"))
            column[...] = stored.reshape(column.shape)
    _check_enums(as_array(table)[:count])
