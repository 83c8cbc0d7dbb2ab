"""Small kernels that every stage uses, and the flat table that holds all curves."""

from railsim.jit import Record, Table, kernel
from railsim.sim_core.units import STEP


class Point(Record):
    x: float
    y: float


class Curve(Record):
    """A slice of the model's points."""

    first: int
    count: int


@kernel
def lookup(points: Table[Point], curve: Curve, x: float) -> float:
    """Linear between the points, the end values beyond them, and 0 if there are none."""
    if curve.count == 0:
        return 0.0
    low, high = curve.first, curve.first + curve.count - 1
    if x <= points[low].x:
        return points[low].y
    if x >= points[high].x:
        return points[high].y
    while high - low > 1:
        middle = (low + high) // 2
        if points[middle].x <= x:
            low = middle
        else:
            high = middle
    left, right = points[low], points[high]
    return left.y + (right.y - left.y) * (x - left.x) / (right.x - left.x)


@kernel
def clamp(value: float, low: float, high: float) -> float:
    """`low` wins if the bounds cross."""
    return max(min(value, high), low)


@kernel
def approach(value: float, target: float, rate: float) -> float:
    """One step towards `target`, at no more than `rate` a second."""
    reach = rate * STEP
    return max(min(target, value + reach), value - reach)


@kernel
def notched(value: float, steps: int) -> float:
    """The nearest multiple of 1/`steps`; with no steps, the value itself."""
    return (value * steps + 0.5) // 1.0 / steps if steps > 0 else value


def rate_of(seconds: float) -> float:
    """The rate of something whose full travel takes that long."""
    return 1 / max(seconds, STEP)
