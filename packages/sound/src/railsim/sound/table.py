"""What the rows of a sound table ask for, given the quantities."""

import math
from bisect import bisect_right
from collections.abc import Callable

from railsim.sim_core.vehicle.sound import (
    ControlQuantity,
    Every,
    Falls,
    Quantity,
    Rises,
    Sound,
    SoundCurve,
)

Reading = Callable[[Quantity | ControlQuantity], float]
SLOWEST, FASTEST = 0.1, 4.0
_MOST_BEATS = 3


def factor(curve: SoundCurve | None, read: Reading) -> float:
    """Straight between its points, and level beyond them."""
    if curve is None or not (points := curve.points):
        return 1.0
    value = read(curve.quantity)
    after = bisect_right(points, (value, math.inf))
    if after in (0, len(points)):
        return points[max(after - 1, 0)][1]
    (x0, y0), (x1, y1) = points[after - 1], points[after]
    return y0 + (y1 - y0) * (value - x0) / (x1 - x0)


def volume(sound: Sound, read: Reading) -> float:
    level = factor(sound.volume, read)
    if not level or not all(one.min <= read(one.quantity) <= one.max for one in sound.conditions):
        return 0.0
    for curve in sound.factors:
        level *= factor(curve, read)
    return min(max(level, 0.0), 1.0)


def pitch(sound: Sound, read: Reading) -> float:
    return min(max(factor(sound.pitch, read), SLOWEST), FASTEST)


def firings(trigger: Rises | Falls | Every, before: float, now: float) -> list[float]:
    """At which shares of the time between two readings it has fired."""
    if isinstance(trigger, Rises):
        return [0.0] * (before < trigger.threshold <= now)
    if isinstance(trigger, Falls):
        return [0.0] * (now < trigger.threshold <= before)
    if trigger.interval <= 0 or not math.isfinite((abs(before) + abs(now)) / trigger.interval):
        return []
    first, last = sorted(math.floor(value / trigger.interval) for value in (before, now))
    if trigger.quantity != Quantity.Distance or last - first > _MOST_BEATS:
        return [0.0] * (first != last)
    # Beats of the wheels keep their own rhythm, not that of the frames.
    return [(n * trigger.interval - before) / (now - before) for n in range(first + 1, last + 1)]
