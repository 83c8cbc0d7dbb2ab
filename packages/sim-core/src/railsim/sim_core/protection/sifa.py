"""Sifa, the driver's safety device: lamp, horn, forced braking.

The control may be a key that is tapped or a pedal that is held down and lifted briefly. Holding it
for a while marks it as a pedal, and a pedal that is left up sounds the horn without the long wait.
"""

import math
from typing import Final

from railsim.jit import kernel
from railsim.sim_core.controls import Cab
from railsim.sim_core.protection.causes import Cause
from railsim.sim_core.protection.records import (
    STANDSTILL,
    Protection,
    SifaStage,
    log_intervention,
)
from railsim.sim_core.protection.spec import SifaKind
from railsim.sim_core.units import STEP

QUIET_TIME: Final = 30.0
QUIET_DISTANCE: Final = 1250.0
WARNING_TIME: Final = 2.5
WARNING_DISTANCE: Final = 75.0
RZM_SHORTEST_INTERVAL: Final = 5.0
PEDAL_HOLD_TIME: Final = 10.0


@kernel
def supervise_sifa(protection: Protection, cab: Cab) -> None:
    sifa, here = protection.sifa, protection.odometer
    sifa.stage_time += STEP
    sifa.held_time += STEP
    sifa.press_timer -= STEP

    operated = cab.sifa != sifa.was_pressed
    if operated:
        if not cab.sifa:
            sifa.is_pedal = sifa.held_time >= PEDAL_HOLD_TIME
        sifa.was_pressed = cab.sifa
        sifa.held_time = 0.0
        if sifa.kind == SifaKind.Rzm:
            # It catches a hand that taps in its sleep, but accepts any answer to a warning.
            operated = cab.sifa and (sifa.press_timer <= 0.0 or sifa.stage != SifaStage.Quiet)
            if cab.sifa:
                sifa.press_timer = RZM_SHORTEST_INTERVAL
    if operated or (protection.speed < STANDSTILL and sifa.stage != SifaStage.Braking):
        sifa.stage, sifa.stage_time, sifa.stage_from = SifaStage.Quiet, 0.0, here
        if not cab.sifa:
            sifa.held_time = 0.0
            sifa.is_pedal = sifa.is_pedal and operated
        return

    run = here - sifa.stage_from
    left_up = sifa.is_pedal and not cab.sifa
    if sifa.stage == SifaStage.Quiet:
        far = sifa.kind != SifaKind.TimeTime and run >= QUIET_DISTANCE
        if left_up and sifa.held_time >= WARNING_TIME:
            sifa.stage, sifa.stage_time, sifa.stage_from = SifaStage.Horn, 0.0, here
        elif far or sifa.stage_time >= QUIET_TIME:
            sifa.stage, sifa.stage_time, sifa.stage_from = SifaStage.Lamp, 0.0, here
    elif sifa.stage != SifaStage.Braking:
        by_distance = sifa.kind == SifaKind.TimeDistance and not left_up
        if run >= WARNING_DISTANCE if by_distance else sifa.stage_time >= WARNING_TIME:
            if sifa.stage == SifaStage.Lamp:
                sifa.stage, sifa.stage_time, sifa.stage_from = SifaStage.Horn, 0.0, here
            else:
                sifa.stage = SifaStage.Braking
                log_intervention(protection, Cause.Sifa, math.inf)
