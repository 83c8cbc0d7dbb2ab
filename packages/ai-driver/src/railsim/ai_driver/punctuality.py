"""Using up a timetable's slack on the way, instead of arriving early."""

from typing import Final

import numpy as np

from railsim.ai_driver.records import Driver
from railsim.sim_core.units import KMH

_SLOWEST: Final = 15 * KMH
#: It does not brake for the timetable's sake unless it would be earlier than this.
_EARLY: Final = 8.0
#: Kept for what the signals may yet ask of it, while the stop is out of sight.
_RESERVE: Final = 50.0
_POINTS: Final = 60
# Of what the train could do: notching up, coasting and brake delays take the rest.
_PULLING_SHARE: Final = 0.35
_BRAKING_SHARE: Final = 0.7
_BRISKEST: Final = 0.5


def cruising_speed(
    driver: Driver, *, here: float, speed: float, distance: float, time: float, in_sight: bool
) -> float:
    """The lowest top speed at which the plan gets to a stop `distance` away within `time`."""
    time -= 0.0 if in_sight else _RESERVE
    if distance < 1.0 or time * driver.top_speed <= distance:
        return driver.top_speed
    along = np.linspace(0.0, distance, _POINTS)
    limits = np.full(_POINTS, driver.top_speed)
    for index in range(driver.restriction_count):
        start, end = driver.restricted_at[index] - here, driver.restricted_until[index] - here
        binding = (along >= start - along[1] / 2) & (along <= end + along[1] / 2)
        limits[binding] = np.minimum(limits[binding], driver.restricted_speed[index])
    gained = 2 * min(_PULLING_SHARE * driver.pull, _BRISKEST) * along
    lost = 2 * _BRAKING_SHARE * driver.deceleration * along

    def running_time(top: float) -> float:
        squares = np.minimum(limits, top) ** 2
        squares[0], squares[-1] = speed**2, 0.0
        squares = np.minimum.accumulate(squares - gained) + gained
        squares = np.minimum.accumulate((squares + lost)[::-1])[::-1] - lost
        speeds = np.sqrt(np.maximum(squares, 0.01))
        return float(np.sum(2 * along[1] / (speeds[:-1] + speeds[1:])))

    low, high = _SLOWEST, driver.top_speed
    if low >= high or running_time(high) >= time:
        return high
    if speed > low and time - _EARLY <= running_time(speed) <= time:
        return min(speed + 0.5 * KMH, high)
    for _ in range(7):
        middle = (low + high) / 2
        low, high = (middle, high) if running_time(middle) > time else (low, middle)
    return high
