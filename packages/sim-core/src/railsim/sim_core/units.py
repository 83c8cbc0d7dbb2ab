"""Constants of nature and of the step."""

from typing import Final

STEP: Final = 1 / 200
"""Seconds of simulation time in one step."""
STEPS_PER_TICK: Final = 20
TICK: Final = STEP * STEPS_PER_TICK
STEPS_PER_SECOND: Final = round(1 / STEP)
TICKS_PER_SECOND: Final = round(1 / TICK)

KMH: Final = 1 / 3.6
"""One km/h in m/s."""
RPM: Final = 0.10471975511965977
"""One revolution a minute in rad/s."""
GRAVITY: Final = 9.80665
AIR_DENSITY: Final = 1.225
STANDARD_GAUGE: Final = 1.435
ATMOSPHERE_BAR: Final = 1.013
