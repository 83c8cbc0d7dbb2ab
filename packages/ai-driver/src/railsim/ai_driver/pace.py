"""How fast a driver may go, and how hard it must brake for what lies ahead.

Brakes are slow, so every judgement is made for the moment at which a change of the brake valve
would have taken effect.
"""

import math
from typing import Final

from railsim.ai_driver.records import Driver
from railsim.jit import Record, kernel
from railsim.sim_core.protection import pzb as rules
from railsim.sim_core.protection.lzb import ORDER_SPEED, STOP_MARGIN, is_supervising
from railsim.sim_core.protection.records import LzbPhase, Protection
from railsim.sim_core.units import KMH

#: It drives this much below a limit, and this much below a speed that the PZB supervises.
MARGIN: Final = 2 * KMH
PZB_MARGIN: Final = 4 * KMH
#: It is down to the speed of the 1000 Hz supervision this long before it must be.
PZB_TIME_IN_HAND: Final = 3.0
_ISOLATED_PZB_SPEED: Final = 50 * KMH
_SIGNALLED_TOP_SPEED: Final = 160 * KMH
# A lower speed is reached this far before its start.
DISTANCE_IN_HAND: Final = 20.0
# Power is taken off on a curve this much flatter than the one that it brakes on.
_COASTING_SHARE: Final = 0.8


class Pace(Record):
    """One tick's judgement. Accelerations are m/s², positive in the direction of travel."""

    speed: float
    acceleration: float
    braking: float  # what the air brakes give now
    traction: float  # less the dynamic brake
    slope: float  # what the gradient gives
    service: float  # what a full service application would give
    ceiling: float  # the speed to keep to here
    powered_speed: float  # above this, power would only have to be braked away
    needed: float  # deceleration for the most pressing target


@kernel
def judge(driver: Driver, protection: Protection, pace: Pace) -> None:
    here = protection.odometer
    pace.ceiling, pace.powered_speed, pace.needed = driver.top_speed, math.inf, 0.0
    for index in range(driver.restriction_count):
        if here < driver.restricted_until[index]:
            _heed(driver, pace, driver.restricted_at[index] - here, driver.restricted_speed[index])
    if driver.stop_at < math.inf:
        _heed(driver, pace, driver.stop_at - here, 0.0)

    pzb, lzb = protection.pzb, protection.lzb
    signalled = _SIGNALLED_TOP_SPEED
    if pzb.fitted:
        isolated = protection.pzb_isolated
        signalled = _ISOLATED_PZB_SPEED if isolated else rules.CATEGORY_SPEED[pzb.category]
    if lzb.phase == LzbPhase.Guiding:
        telegram = lzb.telegram
        pace.ceiling = min(
            pace.ceiling, (ORDER_SPEED if lzb.on_sight else telegram.ceiling) - MARGIN
        )
        _heed(driver, pace, telegram.end_at - here, signalled - MARGIN)
        if telegram.target_speed == 0.0 and not lzb.on_sight:
            _heed(driver, pace, telegram.target_at - STOP_MARGIN - here, 0.0)
    elif is_supervising(lzb):
        pace.ceiling = min(pace.ceiling, lzb.failure_speed - MARGIN)
    else:
        pace.ceiling = min(pace.ceiling, signalled - MARGIN)
    pace.ceiling = min(pace.ceiling, protection.gnt.permitted - MARGIN)

    if here < pzb.hz1000_until and not pzb.released:
        speed = rules.hz1000_speed(pzb) - PZB_MARGIN
        time_left = max(rules.hz1000_time(pzb) - PZB_TIME_IN_HAND - pzb.hz1000_time, 0.0)
        if here < pzb.restrictive_until:
            speed, time_left = rules.RESTRICTIVE_SPEED - PZB_MARGIN, 0.0
        _heed(driver, pace, time_left * (max(pace.speed, speed) + speed) / 2, speed)
    if here < pzb.hz500_until:
        speed = rules.HZ500_END_SPEED[pzb.category]
        if pzb.hz500_restrictive:
            speed = rules.HZ500_RESTRICTIVE_END_SPEED
        _heed(driver, pace, pzb.hz500_at + rules.HZ500_CURVE_LENGTH - here, speed - PZB_MARGIN)
        pace.ceiling = min(pace.ceiling, pzb.limit - PZB_MARGIN)
    pace.powered_speed = min(pace.powered_speed, pace.ceiling)


@kernel
def _heed(driver: Driver, pace: Pace, distance: float, target: float) -> None:
    """Take account of a speed that must be reached within a distance."""
    speed, planned = pace.speed, driver.deceleration
    if target > 0.0:
        distance -= DISTANCE_IN_HAND
        if distance <= 0.0:
            pace.ceiling = min(pace.ceiling, target)
            return
    if distance == math.inf:
        return
    distance = max(distance, 0.0)

    # The speed v from which v·delay + (v² − target²) / 2a is the distance.
    flatter = _COASTING_SHARE * planned
    lost = flatter * (driver.dead_time + 2.0 + planned / pace.service * driver.apply_time / 2)
    curve = math.sqrt(lost**2 + target**2 + 2 * flatter * distance) - lost
    pace.powered_speed = min(pace.powered_speed, max(curve, target))
    if speed <= target and pace.acceleration <= 0.0:
        return

    # A ramp of the brake force is as good as a step at its middle, whose time depends on the step.
    needed = planned
    for _ in range(3):
        change = needed + pace.acceleration
        full_time = driver.apply_time if change > 0.0 else driver.release_time
        delay = driver.dead_time + min(abs(change) / pace.service, 1.0) * full_time / 2
        if pace.acceleration < 0.0:
            delay = min(delay, max(speed - target, 0.0) / -pace.acceleration / 2)
        later = speed + pace.acceleration * delay
        room = max(distance - (speed + later) / 2 * delay, 0.05 + target)
        needed = (needed + min(max(later**2 - target**2, 0.0) / (2 * room), 3.0)) / 2
    pace.needed = max(pace.needed, min(max(later**2 - target**2, 0.0) / (2 * room), 3.0))
