"""The keys: Sifa, PZB, LZB and doors. A key that is to be tapped is down for one tick."""

from typing import Final

from railsim.ai_driver.records import STANDING, Driver
from railsim.jit import kernel
from railsim.sim_core.protection.causes import Cause
from railsim.sim_core.protection.pzb import may_release
from railsim.sim_core.protection.records import LzbPhase, SifaStage
from railsim.sim_core.records import TrainState

_SIFA_INTERVAL: Final = 20.0
_SIFA_DISTANCE: Final = 1000.0
_OVERRIDE_REACH: Final = 40.0


@kernel
def work_keys(driver: Driver, train: TrainState) -> None:
    cab, protection = train.cab, train.protection
    pzb, sifa, lzb, here = protection.pzb, protection.sifa, protection.lzb, protection.odometer
    speed = abs(train.speed)
    standing = speed < STANDING

    due = sifa.stage_time > _SIFA_INTERVAL or here - sifa.stage_from > _SIFA_DISTANCE
    cab.sifa = sifa.fitted and not cab.sifa and (due or sifa.stage != SifaStage.Quiet)
    cab.pzb_acknowledge = pzb.acknowledge_timer > 0.0 and not cab.pzb_acknowledge

    held = standing and (pzb.braking != Cause.None_ or lzb.braking != Cause.None_)
    released = driver.may_release and not standing and may_release(protection)
    cab.pzb_exempt = (held or released) and not cab.pzb_exempt
    cab.pzb_override = abs(driver.override_at - here) < _OVERRIDE_REACH or (
        standing and lzb.overrun and not driver.waiting
    )

    answer = (
        (lzb.end_announced and not lzb.end_acknowledged)
        or lzb.phase == LzbPhase.FailureAlarm
        or (lzb.phase == LzbPhase.FailureSlowing and speed < lzb.failure_speed)
    )
    cab.lzb_end = answer and not cab.lzb_end
    cab.lzb_takeover = lzb.phase == LzbPhase.Failed and lzb.telegram.valid

    opening = driver.doors_open and standing
    cab.door_release_right = opening and driver.door_side > 0
    cab.door_release_left = opening and driver.door_side < 0
    if opening and train.doors.unlocked:
        driver.door_side = 0
    cab.door_close = train.doors.unlocked and not driver.doors_open
