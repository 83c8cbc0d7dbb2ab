"""Typed records and the numba decorators of railsim's kernels."""

from railsim.jit.decorators import entry, is_cached, kernel, specialised
from railsim.jit.records import (
    Record,
    Table,
    as_array,
    dtype_of,
    grown,
    new_record,
    new_table,
    python_view,
)

__all__ = [
    "Record",
    "Table",
    "as_array",
    "dtype_of",
    "entry",
    "grown",
    "is_cached",
    "kernel",
    "new_record",
    "new_table",
    "python_view",
    "specialised",
]
