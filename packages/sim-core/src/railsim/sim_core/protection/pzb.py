"""Indusi and PZB: intermittent train protection by track magnets of three frequencies.

| Build | After 1000 Hz | At 500 Hz | Top speed, Befehl 40 | Restrictive, start programme |
|---|---|---|---|---|
| I54, I60, I60M, Pzb60 | one timed check | one check | no | no |
| I60R | curve over time | curve over distance | yes | no |
| Pzb90V15, Pzb90V20 | curve over time | curve over distance | yes | yes |

Tables have one entry for each category: O, M, U.
"""

import math
from typing import Final

from railsim.jit import kernel
from railsim.sim_core.controls import Cab
from railsim.sim_core.protection.causes import Cause
from railsim.sim_core.protection.records import STANDSTILL, Protection, Pzb, log_intervention
from railsim.sim_core.protection.spec import PzbVariant
from railsim.sim_core.units import KMH, STEP

CATEGORY_SPEED: Final = (160 * KMH, 120 * KMH, 100 * KMH)
TOP_WARNING_MARGIN: Final = 5 * KMH
TOP_BRAKING_MARGIN: Final = 9 * KMH

HZ1000_SPEED_90: Final = (85 * KMH, 70 * KMH, 55 * KMH)
HZ1000_SPEED_60: Final = (95 * KMH, 75 * KMH, 60 * KMH)
HZ1000_SPEED_54: Final = (95 * KMH, 90 * KMH, 80 * KMH)
HZ1000_TIME_90: Final = (23.0, 29.0, 38.0)
HZ1000_TIME_60: Final = (20.0, 26.0, 34.0)
HZ1000_LENGTH: Final = 1250.0
RELEASE_DISTANCE: Final = 700.0
RESTRICTIVE_SPEED: Final = 45 * KMH

HZ500_START_SPEED: Final = (65 * KMH, 50 * KMH, 40 * KMH)
HZ500_END_SPEED: Final = (45 * KMH, 35 * KMH, 25 * KMH)
HZ500_RESTRICTIVE_START_SPEED: Final = (45 * KMH, 25 * KMH, 25 * KMH)
HZ500_RESTRICTIVE_END_SPEED: Final = 25 * KMH
HZ500_SWITCH_OVER_START_SPEED: Final = (30 * KMH, 10 * KMH, 10 * KMH)
HZ500_CURVE_LENGTH: Final = 153.0
HZ500_LENGTH: Final = 250.0
HZ500_SHORT_LENGTH: Final = 200.0
HZ500_SHORTENING_DISTANCE: Final = 100.0

SWITCH_OVER_SPEED: Final = 10 * KMH
SWITCH_OVER_TIME: Final = 15.0
OVERRIDE_SPEED: Final = 40 * KMH
START_SHOWN_SPEED: Final = 5 * KMH
LONGEST_KEY_DISTANCE: Final = 225.0
BLANK_TIME: Final = 0.5


@kernel
def hz1000_speed(pzb: Pzb) -> float:
    """Where the 1000 Hz supervision ends up; the blue lamp is named after it."""
    if pzb.variant >= PzbVariant.Pzb90V15:
        return HZ1000_SPEED_90[pzb.category]
    if pzb.variant == PzbVariant.I54:
        return HZ1000_SPEED_54[pzb.category]
    return HZ1000_SPEED_60[pzb.category]


@kernel
def hz1000_time(pzb: Pzb) -> float:
    """The time in which that speed must be reached."""
    if pzb.variant >= PzbVariant.Pzb90V15:
        return HZ1000_TIME_90[pzb.category]
    return HZ1000_TIME_60[pzb.category]


@kernel
def has_curves(pzb: Pzb) -> bool:
    return pzb.variant == PzbVariant.I60R or pzb.variant >= PzbVariant.Pzb90V15


@kernel
def brake_to_a_stop(protection: Protection, cause: Cause, limit: float) -> None:
    pzb = protection.pzb
    if pzb.braking == Cause.None_ or pzb.braking == Cause.TopSpeed:
        pzb.braking = log_intervention(protection, cause, limit)


@kernel
def pass_1000hz(protection: Protection) -> None:
    pzb, here = protection.pzb, protection.odometer
    if pzb.acknowledge_timer <= 0.0:
        pzb.acknowledge_timer = pzb.acknowledge_time
    if here >= pzb.hz1000_until:
        pzb.hz1000_time = 0.0
        pzb.hz1000_slow_time = 0.0
    elif pzb.released:
        pzb.hz1000_time = math.inf
    if pzb.released or here < pzb.restrictive_until:
        pzb.hz1000_slow_time = 0.0
    pzb.released = False
    pzb.release_from = here + RELEASE_DISTANCE
    pzb.hz1000_until = here + HZ1000_LENGTH if has_curves(pzb) else math.inf


@kernel
def pass_500hz(protection: Protection) -> None:
    pzb, here = protection.pzb, protection.odometer
    if not has_curves(pzb):
        if protection.speed > HZ500_START_SPEED[pzb.category]:
            brake_to_a_stop(protection, Cause.Check500Hz, HZ500_START_SPEED[pzb.category])
        return
    if pzb.released and here < pzb.hz1000_until:
        brake_to_a_stop(protection, Cause.ReleasedBefore500Hz, math.inf)
    if here >= pzb.hz500_until:
        pzb.hz500_at = here
        pzb.hz500_slow_time = 0.0
        pzb.hz500_restrictive = here < pzb.restrictive_until
    pzb.hz500_until = here + (HZ500_SHORT_LENGTH if pzb.hz500_restrictive else HZ500_LENGTH)


@kernel
def pass_2000hz(protection: Protection, cab: Cab) -> None:
    if cab.pzb_override:
        protection.pzb.overriding = True
    else:
        brake_to_a_stop(protection, Cause.Magnet2000Hz, math.inf)


@kernel
def clear_pzb(pzb: Pzb) -> None:
    """Forget every supervision."""
    pzb.limit = math.inf
    pzb.acknowledge_timer = pzb.yellow_until = pzb.flashing_until = 0.0
    pzb.hz1000_until = pzb.release_from = pzb.restrictive_until = pzb.hz500_until = 0.0
    pzb.lamps_wait = pzb.overriding = pzb.too_fast = pzb.released = False


@kernel
def supervise_pzb(protection: Protection, cab: Cab, under_lzb: bool) -> None:
    """One step. `under_lzb` leaves the top speed to the LZB."""
    pzb, here, speed = protection.pzb, protection.odometer, protection.speed
    _read_desk(protection, cab)

    limit, cause = math.inf, Cause.None_
    if here < pzb.hz1000_until and not pzb.released:
        limit, cause = _supervise_1000hz(protection)
    if here < pzb.hz500_until:
        hz500_limit = _supervise_500hz(protection)
        if hz500_limit <= limit:
            limit = hz500_limit
            cause = Cause.Restrictive500Hz if pzb.hz500_restrictive else Cause.Curve500Hz
    if pzb.overriding and has_curves(pzb) and limit > OVERRIDE_SPEED:
        limit, cause = OVERRIDE_SPEED, Cause.OverrideSpeed
    if speed > limit:
        brake_to_a_stop(protection, cause, limit)

    top = math.inf
    if has_curves(pzb) and not under_lzb:
        top = min(CATEGORY_SPEED[pzb.category], pzb.vehicle_speed)
    pzb.too_fast = speed > top + TOP_WARNING_MARGIN
    if pzb.braking == Cause.None_ and speed > top + TOP_BRAKING_MARGIN:
        pzb.braking = log_intervention(protection, Cause.TopSpeed, top)
    elif pzb.braking == Cause.TopSpeed and not pzb.too_fast:
        pzb.braking = Cause.None_
    # An older unit checks once, but what it will check is what the driver needs to know.
    if pzb.hz1000_until == math.inf:
        limit = hz1000_speed(pzb)
    pzb.limit = min(limit, top + TOP_WARNING_MARGIN)


@kernel
def _read_desk(protection: Protection, cab: Cab) -> None:
    pzb, here = protection.pzb, protection.odometer
    standing = protection.speed < STANDSTILL

    if standing and cab.train_type != pzb.category_switch:
        pzb.category_switch = cab.train_type
        pzb.category = cab.train_type  # type: ignore[assignment]

    forward = cab.reverser > 0
    if forward and not pzb.was_forward and standing and pzb.variant >= PzbVariant.Pzb90V15:
        _arm_start_programme(protection)
    pzb.was_forward = forward

    if not cab.pzb_acknowledge:
        pzb.acknowledge_held_from = here
        if pzb.lamps_wait:
            pzb.lamps_wait = False
            pzb.blank_timer = BLANK_TIME if here < pzb.yellow_until else 0.0
            pzb.yellow_until = pzb.release_from if has_curves(pzb) else math.inf
            pzb.flashing_until = pzb.hz1000_until if has_curves(pzb) else 0.0
    if pzb.blank_timer > 0.0:
        pzb.blank_timer -= STEP
    if pzb.acknowledge_timer > 0.0:
        pzb.acknowledge_timer -= STEP
        if cab.pzb_acknowledge and here - pzb.acknowledge_held_from <= LONGEST_KEY_DISTANCE:
            pzb.acknowledge_timer = 0.0
            pzb.lamps_wait = True
        elif pzb.acknowledge_timer <= 0.0:
            pzb.lamps_wait = True
            brake_to_a_stop(protection, Cause.NotAcknowledged, math.inf)

    if cab.pzb_exempt:
        if pzb.braking != Cause.None_:
            if standing:
                pzb.braking = Cause.None_
        elif not pzb.was_exempt_pressed and may_release(protection):
            pzb.released = True
            pzb.restrictive_until = pzb.flashing_until = 0.0
    pzb.was_exempt_pressed = cab.pzb_exempt
    if not cab.pzb_override:
        pzb.overriding = False


@kernel
def may_release(protection: Protection) -> bool:
    """Whether Frei would end a 1000 Hz supervision or the start programme."""
    pzb, here = protection.pzb, protection.odometer
    running = pzb.release_from <= here < pzb.hz1000_until and not pzb.released
    return running and here >= pzb.hz500_until and has_curves(pzb)


@kernel
def _arm_start_programme(protection: Protection) -> None:
    """A restrictive 1000 Hz supervision of which 700 m have gone."""
    pzb, here = protection.pzb, protection.odometer
    until = here + HZ1000_LENGTH - RELEASE_DISTANCE
    if here >= pzb.restrictive_until:
        pzb.start_programme = pzb.start_unseen = True
    pzb.released = False
    pzb.hz1000_time = math.inf
    pzb.hz1000_until = max(pzb.hz1000_until, until)
    pzb.restrictive_until = max(pzb.restrictive_until, until)


@kernel
def _supervise_1000hz(protection: Protection) -> tuple[float, Cause]:
    pzb, speed = protection.pzb, protection.speed
    pzb.hz1000_time += STEP
    share = min(pzb.hz1000_time / hz1000_time(pzb), 1.0)
    end_speed = hz1000_speed(pzb)
    if not has_curves(pzb):
        if share < 1.0:
            return math.inf, Cause.None_
        pzb.hz1000_until = pzb.yellow_until = 0.0
        pzb.lamps_wait = False
        return end_speed, Cause.Check1000Hz

    if pzb.variant >= PzbVariant.Pzb90V15:
        pzb.hz1000_slow_time = pzb.hz1000_slow_time + STEP if speed < SWITCH_OVER_SPEED else 0.0
        if pzb.hz1000_slow_time >= SWITCH_OVER_TIME and pzb.restrictive_until < pzb.hz1000_until:
            pzb.restrictive_until = pzb.hz1000_until
            pzb.start_programme = pzb.start_unseen = False
        if speed > START_SHOWN_SPEED:
            pzb.start_unseen = False
        if protection.odometer < pzb.restrictive_until:
            cause = Cause.StartProgramme if pzb.start_programme else Cause.Restrictive1000Hz
            return RESTRICTIVE_SPEED, cause
    start_speed = CATEGORY_SPEED[pzb.category] + TOP_WARNING_MARGIN
    return start_speed + (end_speed - start_speed) * share, Cause.Curve1000Hz


@kernel
def _supervise_500hz(protection: Protection) -> float:
    pzb = protection.pzb
    run = protection.odometer - pzb.hz500_at
    share = min(run / HZ500_CURVE_LENGTH, 1.0)
    if pzb.variant >= PzbVariant.Pzb90V15 and not pzb.hz500_restrictive:
        start = HZ500_SWITCH_OVER_START_SPEED[pzb.category]
        slow = protection.speed < start + (SWITCH_OVER_SPEED - start) * share
        pzb.hz500_slow_time = pzb.hz500_slow_time + STEP if slow else 0.0
        if pzb.hz500_slow_time >= SWITCH_OVER_TIME:
            pzb.hz500_restrictive = True
            if run <= HZ500_SHORTENING_DISTANCE:
                pzb.hz500_until = pzb.hz500_at + HZ500_SHORT_LENGTH
    if pzb.hz500_restrictive:
        start, end = HZ500_RESTRICTIVE_START_SPEED[pzb.category], HZ500_RESTRICTIVE_END_SPEED
    else:
        start, end = HZ500_START_SPEED[pzb.category], HZ500_END_SPEED[pzb.category]
    return start + (end - start) * share
