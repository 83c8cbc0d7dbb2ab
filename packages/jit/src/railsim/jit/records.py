"""Records: annotated classes that describe one row of a numpy record array.

The classes are never instantiated. They give mypy the fields of a row inside a kernel, and numpy
its dtype. A field is a `float`, `int`, `bool`, an `IntEnum`, another record, or a fixed number of
floats: `Annotated[Table[float], 4]`.
"""

import ctypes
from collections.abc import Iterator
from enum import EnumType, IntEnum
from functools import cache
from typing import Annotated, Any, Protocol, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

Row = TypeVar("Row")
_ENUMS: dict[object, dict[str, EnumType]] = {}


class Record:
    """Base of a row's declaration. Every field starts at zero."""


class Table(Protocol[Row]):
    """A one-dimensional array as a kernel sees it."""

    def __getitem__(self, index: int, /) -> Row: ...
    def __setitem__(self, index: int, row: Row, /) -> None: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Row]: ...


def _field_dtype(annotation: Any) -> np.dtype[Any]:
    if get_origin(annotation) is Annotated:
        return np.dtype((np.float64, (get_args(annotation)[1],)))
    if annotation is bool:
        return np.dtype(np.bool_)
    if annotation is float:
        return np.dtype(np.float64)
    if annotation is int or issubclass(annotation, IntEnum):
        # One integer width, so that a kernel is compiled for one signature.
        return np.dtype(np.int64)
    if issubclass(annotation, Record):
        return dtype_of(annotation)
    raise TypeError(f"{annotation!r} cannot be a field of a record")


@cache
def dtype_of(record: type[Record]) -> np.dtype[np.void]:
    """The aligned numpy dtype of a record class."""
    hints = get_type_hints(record, include_extras=True)
    dtype = np.dtype([(name, _field_dtype(hint)) for name, hint in hints.items()], align=True)
    _ENUMS[dtype.names] = {name: hint for name, hint in hints.items() if isinstance(hint, EnumType)}
    return dtype


def enum_of(dtype: np.dtype[Any], field: str) -> EnumType | None:
    """What a field of a record's dtype was declared as, if that is an enum."""
    return _ENUMS.get(dtype.names, {}).get(field)


def new_table(record: type[Row], length: int) -> Table[Row]:
    """Zeroed rows that can be passed to an entry point."""
    return cast(Table[Row], np.zeros(length, _row_dtype(cast(Any, record))))


@cache
def _row_dtype(record: Any) -> np.dtype[Any]:
    """numba dispatches slowly on a `recarray`, and on a dtype that is equal but not the same."""
    return np.dtype((np.record, dtype_of(record)))


def python_view(table: Table[Row]) -> Table[Row]:
    """The same memory for plain Python, whose field access is fifty times as fast as numpy's.

    Kernels run on it uncompiled, but it cannot be passed to an entry point.
    """
    array = as_array(table)
    return cast(Table[Row], (_structure_of(array.dtype) * len(array)).from_buffer(array))


@cache
def _structure_of(dtype: np.dtype[Any]) -> Any:
    """One ctypes class for each record, so that a nested record can be assigned as a whole."""
    if dtype.names is None:
        return np.ctypeslib.as_ctypes_type(dtype)
    fields = [(name, _structure_of(dtype[name])) for name in dtype.names]
    # ctypes aligns as the C compiler does, and so does an aligned dtype.
    return type("Row", (ctypes.Structure,), {"_fields_": fields, "__slots__": ()})


def new_record(record: type[Row]) -> Row:
    """One zeroed row for plain Python."""
    return python_view(new_table(record, 1))[0]


def as_array(table: Table[Any]) -> NDArray[Any]:
    """The same memory as an array, for work on whole columns."""
    return cast(NDArray[Any], table)


def grown(table: Table[Row], extra: int) -> Table[Row]:
    """A copy with `extra` zeroed rows at its end."""
    old = as_array(table)
    new = np.zeros(len(old) + extra, old.dtype)
    # Bytes are copied because a copy by fields may leave the padding undefined.
    new.view(np.uint8)[: old.nbytes] = old.view(np.uint8)
    return cast(Table[Row], new)
