"""Typed records and the numba decorators of railsim's kernels."""

from railsim.jit.background import BackgroundCompiler
from railsim.jit.columns import columns_of, fill_from_columns
from railsim.jit.decorators import compile_progress, entry, is_cached, kernel, specialised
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
from railsim.jit.starting import start_without_blas

__all__ = [
    "BackgroundCompiler",
    "Record",
    "Table",
    "as_array",
    "columns_of",
    "compile_progress",
    "dtype_of",
    "entry",
    "fill_from_columns",
    "grown",
    "is_cached",
    "kernel",
    "new_record",
    "new_table",
    "python_view",
    "specialised",
    "start_without_blas",
]
