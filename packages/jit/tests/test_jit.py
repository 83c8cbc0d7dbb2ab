import os
import subprocess
import sys
from enum import IntEnum
from typing import Annotated

import pytest

from railsim.jit import (
    Record,
    Table,
    as_array,
    dtype_of,
    grown,
    new_record,
    new_table,
    python_view,
)


class Side(IntEnum):
    Left = 0
    Right = 1


class Inner(Record):
    flag: bool
    values: Annotated[Table[float], 3]
    side: Side


class Outer(Record):
    flag: bool
    inner: Inner
    speed: float


def test_the_python_view_and_the_array_are_the_same_memory():
    table = new_table(Outer, 2)
    row = python_view(table)[1]
    row.inner.values[2], row.inner.side, row.speed = 7.5, Side.Right, -2.0
    array = as_array(table)
    assert array["inner"]["values"].tolist() == [[0, 0, 0], [0, 0, 7.5]]
    assert (array["inner"]["side"][1], array["speed"][1]) == (1, -2.0)


def test_a_nested_record_is_assigned_by_value():
    inner, outer = new_record(Inner), new_record(Outer)
    inner.values[0] = 3.0
    outer.inner = inner
    inner.values[0] = 4.0
    assert outer.inner.values[0] == 3.0


def test_a_misspelt_field_is_an_error():
    with pytest.raises(AttributeError):
        new_record(Outer).sped = 1.0


def test_growing_keeps_the_rows_and_adds_zeroed_ones():
    table = new_table(Outer, 1)
    python_view(table)[0].speed = 5.0
    assert as_array(grown(table, 2))["speed"].tolist() == [5.0, 0.0, 0.0]


def test_a_field_that_no_kernel_could_hold_is_refused():
    class Named(Record):
        name: str

    with pytest.raises(TypeError, match="cannot be a field"):
        dtype_of(Named)


CALLEE = """
from railsim.jit import kernel
from constants import FACTOR

@kernel
def scale(x):
    return x * FACTOR + {offset}
"""
CALLER = """
from railsim.jit import entry, is_cached, specialised
from callee import scale

@entry
def run(x):
    return scale(x)

print(is_cached(run), specialised(run, 1.0)(10.0), sum(run.stats.cache_hits.values()))
"""


def test_the_cache_is_used_until_a_callee_or_a_constant_in_another_file_changes(tmp_path):
    def run(factor, offset, comment=""):
        (tmp_path / "constants.py").write_text(f"FACTOR = {factor}\n")
        (tmp_path / "callee.py").write_text(comment + CALLEE.format(offset=offset))
        command = [sys.executable, "-B", "caller.py"]
        return subprocess.check_output(command, cwd=tmp_path, text=True).split()

    (tmp_path / "caller.py").write_text(CALLER)
    assert run(2.0, 0.0) == ["False", "20.0", "0"]
    assert run(2.0, 0.0, comment="# only a comment\n") == ["True", "20.0", "1"]
    # As after a checkout. Whether numba minds depends on its version, and `is_cached` must agree.
    os.utime(tmp_path / "caller.py", (4e9, 4e9))
    assert run(2.0, 0.0) in (["True", "20.0", "1"], ["False", "20.0", "0"])
    assert run(2.0, 1.0) == ["False", "21.0", "0"]
    assert run(3.0, 1.0) == ["False", "31.0", "0"]


@pytest.mark.skipif(sys.platform != "linux", reason="the user's cache folder is moved by XDG")
def test_the_cache_works_where_the_package_cannot_be_written_to(tmp_path):
    package = tmp_path / "package"
    package.mkdir()
    (package / "constants.py").write_text("FACTOR = 2.0\n")
    (package / "callee.py").write_text(CALLEE.format(offset=0.0))
    (package / "caller.py").write_text(CALLER)
    # A file in the folder's place stops root too, which permissions would not.
    (package / "__pycache__").touch()
    environment = {**os.environ, "XDG_CACHE_HOME": str(tmp_path / "cache")}
    environment.pop("NUMBA_CACHE_DIR", None)
    runs = [
        subprocess.check_output(
            [sys.executable, "caller.py"], cwd=package, env=environment, text=True
        )
        for _ in range(2)
    ]
    assert [run.split() for run in runs] == [["False", "20.0", "0"], ["True", "20.0", "1"]]
