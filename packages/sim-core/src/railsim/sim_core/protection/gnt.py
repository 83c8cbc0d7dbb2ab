"""GNT: speed supervision for tilting trains, from balises that each grant a speed for a stretch."""

import math
from typing import Final

from railsim.jit import kernel
from railsim.sim_core.controls import Cab
from railsim.sim_core.protection.causes import Cause
from railsim.sim_core.protection.records import (
    STANDSTILL,
    DeviceRecord,
    Protection,
    log_intervention,
)
from railsim.sim_core.units import KMH

DECELERATION: Final = 0.6
WARNING_MARGIN: Final = 3 * KMH
BRAKING_MARGIN: Final = 6 * KMH


@kernel
def pass_balise(protection: Protection, balise: DeviceRecord) -> None:
    gnt, here = protection.gnt, protection.odometer
    gnt.fault = False
    gnt.supervising = balise.speed > 0.0 and not balise.is_last
    gnt.profile_speed = balise.speed
    gnt.valid_until = here + balise.length + protection.data.length
    gnt.target_at = here + balise.target_distance if balise.target_distance > 0.0 else math.inf
    gnt.target_speed = balise.target_speed


@kernel
def supervise_gnt(protection: Protection, cab: Cab) -> None:
    gnt, speed = protection.gnt, protection.speed
    if gnt.supervising and protection.odometer >= gnt.valid_until:
        gnt.supervising, gnt.fault = False, True
    if cab.pzb_exempt:
        gnt.fault = False
    gnt.permitted = math.inf
    if gnt.supervising:
        if gnt.target_speed == 0.0 and speed < STANDSTILL:
            gnt.target_at = math.inf
        distance = max(gnt.target_at - protection.odometer, 0.0)
        curve = math.sqrt(gnt.target_speed**2 + 2 * DECELERATION * distance)
        gnt.permitted = min(gnt.profile_speed, curve)
    gnt.too_fast = speed > gnt.permitted + WARNING_MARGIN
    if speed < gnt.permitted:
        gnt.braking = Cause.None_
    elif gnt.braking == Cause.None_ and speed > gnt.permitted + BRAKING_MARGIN:
        gnt.braking = log_intervention(protection, Cause.GntOverspeed, gnt.permitted)
