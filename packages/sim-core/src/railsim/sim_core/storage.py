"""Tables that grow while a run is put together."""

from collections.abc import Iterable
from typing import Generic, TypeVar

from railsim.jit import Table, grown, new_table, python_view
from railsim.sim_core.arithmetic import Curve, Point

Row = TypeVar("Row")


class Store(Generic[Row]):
    """`table` is for entry points and `rows` for Python. Growing replaces both."""

    def __init__(self, record: type[Row]) -> None:
        self.table: Table[Row] = new_table(record, 1)
        self.rows: Table[Row] = python_view(self.table)
        self.count = 0

    def allocate(self, count: int = 1) -> int:
        """Make room for so many zeroed rows, and return the index of the first."""
        first = self.count
        self.count += count
        if self.count > len(self.table):
            self.table = grown(self.table, max(self.count - len(self.table), len(self.table)))
            self.rows = python_view(self.table)
        return first

    def append(self) -> Row:
        """One more zeroed row."""
        index = self.allocate()
        return self.rows[index]


def pack_curve(
    points: Store[Point], curve: Curve, pairs: Iterable[tuple[float, float]], x_unit: float = 1.0
) -> None:
    """Append a curve's points, with x brought to SI by `x_unit`."""
    curve.first = points.count
    for x, y in pairs:
        point = points.append()
        point.x, point.y = x * x_unit, y
    curve.count = points.count - curve.first
