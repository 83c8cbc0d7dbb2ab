"""LZB on board: continuous supervision against the telegrams of the centre.

Every target is approached at one constant deceleration, so the target that rules now rules until
it is passed, and a telegram needs to carry only that one.
"""

import math
from typing import Final

from railsim.jit import kernel
from railsim.sim_core.controls import Cab
from railsim.sim_core.protection.causes import Cause
from railsim.sim_core.protection.records import (
    STANDSTILL,
    Lzb,
    LzbPhase,
    Protection,
    log_intervention,
)
from railsim.sim_core.units import KMH, STEP

WARNING_MARGIN: Final = 5 * KMH
BRAKING_MARGIN: Final = 9 * KMH
#: The permitted curve reaches zero this far before a stop, and the emergency curve at it.
STOP_MARGIN: Final = 5.0
#: Two cables this close count as one.
CABLE_GAP: Final = 25.0
END_NOTICE: Final = 1700.0
RESPONSE_TIME: Final = 10.0
FAILURE_SPEED: Final = 85 * KMH
FAILURE_SPEED_BEFORE_STOP: Final = 40 * KMH
ORDER_SPEED: Final = 40 * KMH
#: Befehl is accepted this close to a stop; block limits this close to that stop are part of it.
ORDER_REACH: Final = 250.0
# The odometer follows the whole train and not its front, which may pass a stop a little earlier.
# By then the centre would have sent the next target.
_OVERRUN_WITHIN: Final = 0.2
# The AFB brakes only once it is too fast, so it is given a curve that is earlier and flatter.
_AFB_LEAD_TIME: Final = 9.0
_AFB_DECELERATION_SHARE: Final = 0.8


@kernel
def is_supervising(lzb: Lzb) -> bool:
    return lzb.phase != LzbPhase.Ready and lzb.phase != LzbPhase.Failed


@kernel
def leave_guidance(lzb: Lzb, phase: LzbPhase) -> None:
    lzb.phase = phase
    lzb.permitted = math.inf
    lzb.telegram.valid = lzb.too_fast = lzb.end_announced = lzb.end_acknowledged = False
    lzb.overrun = lzb.on_sight = False


@kernel
def supervise_lzb(protection: Protection, cab: Cab) -> None:
    """One step; sets `guided_speed` while it guides."""
    lzb, here = protection.lzb, protection.odometer
    key = cab.pzb_exempt or cab.lzb_takeover or cab.lzb_end
    pressed = key and not lzb.was_key_pressed
    lzb.was_key_pressed = key
    if lzb.logon_timer > 0.0:
        lzb.logon_timer -= STEP
    if lzb.braking != Cause.None_:
        _release_brake(protection, cab, key)
    if cab.reverser < 0 or cab.rear_cab != lzb.rear_cab:
        # The centre knows the train for one direction only.
        lzb.rear_cab = cab.rear_cab
        lzb.cable_until = 0.0
        if is_supervising(lzb):
            leave_guidance(lzb, LzbPhase.Ready)

    in_contact = lzb.telegram.valid and here < lzb.cable_until
    if not is_supervising(lzb):
        if not in_contact or (lzb.phase == LzbPhase.Failed and not cab.lzb_takeover):
            return
        lzb.phase = LzbPhase.Guiding

    if lzb.phase == LzbPhase.Guiding:
        if here >= lzb.telegram.end_at:
            if lzb.end_announced and not lzb.end_acknowledged:
                _brake(protection, Cause.LzbEndNotAcknowledged, math.inf)
            lzb.cable_until = 0.0
            leave_guidance(lzb, LzbPhase.Ready)
            return
        if in_contact:
            _run_end_procedure(protection, pressed)
        else:
            _lose_transmission(protection)
    elif in_contact and cab.lzb_takeover and lzb.phase == LzbPhase.FailureSlowing and pressed:
        lzb.phase = LzbPhase.Guiding
    else:
        _run_failure_procedure(protection, pressed)
    if is_supervising(lzb):
        _supervise_speed(protection, cab)


@kernel
def _brake(protection: Protection, cause: Cause, limit: float) -> None:
    """A braking that ends by itself gives way to one that holds until the stop."""
    lzb = protection.lzb
    passing = lzb.braking == Cause.LzbOverspeed or lzb.braking == Cause.LzbFailureSpeed
    if lzb.braking == Cause.None_ or (passing and limit == math.inf):
        lzb.braking = log_intervention(protection, cause, limit)


@kernel
def _release_brake(protection: Protection, cab: Cab, key: bool) -> None:
    lzb = protection.lzb
    standing = protection.speed < STANDSTILL
    if lzb.braking == Cause.LzbOverspeed or lzb.braking == Cause.LzbFailureSpeed:
        released = standing or protection.speed < lzb.permitted
    elif lzb.braking == Cause.LzbStopOverrun:
        released = standing and cab.pzb_override
    else:
        released = standing and key
    if released:
        lzb.braking = Cause.None_


@kernel
def _run_end_procedure(protection: Protection, pressed: bool) -> None:
    lzb = protection.lzb
    if lzb.telegram.end_at - protection.odometer > END_NOTICE:
        lzb.end_announced = lzb.end_acknowledged = False
    elif not lzb.end_announced:
        lzb.end_announced = True
        lzb.response_timer = RESPONSE_TIME
    elif not lzb.end_acknowledged:
        lzb.response_timer -= STEP
        if pressed:
            lzb.end_acknowledged = True
        elif lzb.response_timer <= 0.0:
            _brake(protection, Cause.LzbEndNotAcknowledged, math.inf)


@kernel
def _lose_transmission(protection: Protection) -> None:
    lzb = protection.lzb
    lzb.phase = LzbPhase.FailureAlarm
    lzb.response_timer = RESPONSE_TIME
    lzb.end_announced = lzb.end_acknowledged = lzb.telegram.valid = False
    before_stop = lzb.telegram.target_speed == 0.0
    lzb.failure_speed = FAILURE_SPEED_BEFORE_STOP if before_stop else FAILURE_SPEED
    lzb.failure_limit = max(lzb.permitted, lzb.failure_speed)


@kernel
def _run_failure_procedure(protection: Protection, pressed: bool) -> None:
    lzb = protection.lzb
    # The limit waits out the response time, whenever the driver answers.
    lzb.response_timer -= STEP
    if lzb.response_timer <= 0.0:
        fallen = lzb.failure_limit - lzb.telegram.deceleration * STEP
        lzb.failure_limit = max(fallen, lzb.failure_speed)
    if lzb.phase == LzbPhase.FailureAlarm:
        if pressed:
            lzb.phase = LzbPhase.FailureSlowing
        elif lzb.response_timer <= 0.0:
            _brake(protection, Cause.LzbFailureNotAcknowledged, math.inf)
    elif pressed and protection.speed <= lzb.failure_speed:
        leave_guidance(lzb, LzbPhase.Failed)


@kernel
def _supervise_speed(protection: Protection, cab: Cab) -> None:
    lzb, telegram, speed = protection.lzb, protection.lzb.telegram, protection.speed
    distance = telegram.target_at - protection.odometer
    ceiling, target = telegram.ceiling, telegram.target_speed
    failing = lzb.phase != LzbPhase.Guiding
    if failing:
        ceiling = min(ceiling, lzb.failure_limit)

    if target == 0.0 and not (lzb.on_sight and telegram.target_at < lzb.order_at + ORDER_REACH):
        if distance < _OVERRUN_WITHIN and not lzb.overrun:
            lzb.overrun, lzb.order_at = True, telegram.target_at
            _brake(protection, Cause.LzbStopOverrun, math.inf)
        elif distance < ORDER_REACH and cab.pzb_override and speed < STANDSTILL:
            lzb.on_sight, lzb.order_at = True, telegram.target_at
    elif target == 0.0:
        target = ceiling
    if lzb.overrun:
        if cab.pzb_override and speed < STANDSTILL:
            lzb.overrun, lzb.on_sight = False, True
        else:
            ceiling = 0.0
    if lzb.on_sight:
        ceiling = min(ceiling, ORDER_SPEED)

    distance = max(distance, 0.0)
    tolerated = target + BRAKING_MARGIN if target > 0.0 else 0.0
    emergency = math.sqrt(tolerated**2 + 2 * telegram.emergency_deceleration * distance)
    emergency = min(emergency, ceiling + BRAKING_MARGIN)
    if target == 0.0:
        distance = max(distance - STOP_MARGIN, 0.0)
    lzb.permitted = min(ceiling, math.sqrt(target**2 + 2 * telegram.deceleration * distance))
    lzb.too_fast = speed > min(lzb.permitted + WARNING_MARGIN, emergency)
    if speed > max(emergency, STANDSTILL):
        _brake(protection, Cause.LzbFailureSpeed if failing else Cause.LzbOverspeed, lzb.permitted)

    lead = max(distance - speed * _AFB_LEAD_TIME, 0.0)
    guided = math.sqrt(target**2 + 2 * _AFB_DECELERATION_SHARE * telegram.deceleration * lead)
    protection.guided_speed = min(guided, ceiling, lzb.failure_speed if failing else math.inf)
