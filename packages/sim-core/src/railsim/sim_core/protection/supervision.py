"""The two calls that the step makes, whatever systems a train carries."""

import math
from typing import Final

from railsim.jit import Table, kernel
from railsim.sim_core.controls import Cab
from railsim.sim_core.protection.causes import Cause
from railsim.sim_core.protection.gnt import pass_balise, supervise_gnt
from railsim.sim_core.protection.lzb import (
    CABLE_GAP,
    ORDER_REACH,
    is_supervising,
    leave_guidance,
    supervise_lzb,
)
from railsim.sim_core.protection.pzb import (
    clear_pzb,
    pass_500hz,
    pass_1000hz,
    pass_2000hz,
    supervise_pzb,
)
from railsim.sim_core.protection.records import (
    STANDSTILL,
    Alert,
    DeviceRecord,
    LzbPhase,
    Protection,
    Sensors,
    SifaStage,
    SignalState,
    Transmitter,
    log_intervention,
)
from railsim.sim_core.protection.sifa import supervise_sifa
from railsim.sim_core.units import STEP

FUNCTION_TEST_TIME: Final = 5.0
LOW_PIPE_BAR: Final = 2.2


@kernel
def supervise(protection: Protection, cab: Cab, sensors: Sensors) -> None:
    """Run every system for one step, and set the outputs."""
    protection.odometer += sensors.travel
    protection.speed = sensors.speed
    if not protection.fitted:
        return
    protection.pipe_low = sensors.pipe_pressure < LOW_PIPE_BAR
    _follow_power(protection, cab, sensors)
    pzb, sifa, lzb, gnt = protection.pzb, protection.sifa, protection.lzb, protection.gnt
    protection.guided_speed = math.inf

    if lzb.fitted and protection.powered and not cab.lzb_isolated:
        supervise_lzb(protection, cab)
    else:
        leave_guidance(lzb, LzbPhase.Ready)
        lzb.braking, lzb.cable_until, lzb.logon_timer = Cause.None_, 0.0, 0.0
    under_lzb = is_supervising(lzb)

    if pzb.fitted and protection.powered and not cab.pzb_isolated:
        if ignores_magnets(protection):
            clear_pzb(pzb)
        supervise_pzb(protection, cab, under_lzb or lzb.logon_timer > 0.0)
    else:
        clear_pzb(pzb)
        pzb.braking, pzb.was_forward = Cause.None_, False

    if sifa.fitted and protection.powered and not cab.sifa_isolated:
        supervise_sifa(protection, cab)
    else:
        sifa.stage, sifa.stage_time, sifa.stage_from = SifaStage.Quiet, 0.0, protection.odometer

    if gnt.fitted:
        if under_lzb or cab.gnt_isolated or not protection.powered:
            gnt.supervising = gnt.fault = False
        supervise_gnt(protection, cab)
    _set_outputs(protection, cab)


@kernel
def ignores_magnets(protection: Protection) -> bool:
    lzb = protection.lzb
    return lzb.phase == LzbPhase.Guiding and not lzb.telegram.magnets_binding


@kernel
def _follow_power(protection: Protection, cab: Cab, sensors: Sensors) -> None:
    standing = sensors.speed < STANDSTILL
    if sensors.powered and (not protection.powered or (cab.lzb_test and standing)):
        protection.test_timer = FUNCTION_TEST_TIME
        if protection.lzb.phase == LzbPhase.Failed:
            protection.lzb.phase = LzbPhase.Ready
    elif protection.test_timer > 0.0:
        protection.test_timer -= STEP
    # The brake valve is held shut electrically, so losing power must not be a way out of a braking.
    armed = (protection.pzb.fitted and not cab.pzb_isolated) or (
        protection.sifa.fitted and not cab.sifa_isolated
    )
    if not armed or (standing and sensors.powered):
        protection.power_lost = False
    elif protection.powered and not (sensors.powered or standing or protection.power_lost):
        protection.power_lost = True
        log_intervention(protection, Cause.PowerLoss, math.inf)
    protection.powered = sensors.powered
    protection.pzb_isolated, protection.sifa_isolated = cab.pzb_isolated, cab.sifa_isolated
    protection.lzb_isolated, protection.gnt_isolated = cab.lzb_isolated, cab.gnt_isolated


@kernel
def _set_outputs(protection: Protection, cab: Cab) -> None:
    pzb, sifa, lzb, gnt = protection.pzb, protection.sifa, protection.lzb, protection.gnt
    braking = (
        pzb.braking != Cause.None_
        or lzb.braking != Cause.None_
        or gnt.braking != Cause.None_
        or sifa.stage == SifaStage.Braking
        or protection.power_lost
    )
    protection.emergency_brake = braking
    protection.throttle_locked = braking or (protection.throttle_locked and cab.throttle > 0.0)
    protection.traction_cut = protection.throttle_locked or protection.test_timer > 0.0
    protection.supervised_speed = min(pzb.limit, lzb.permitted, gnt.permitted)

    waiting = lzb.phase == LzbPhase.FailureAlarm or (lzb.end_announced and not lzb.end_acknowledged)
    if not protection.powered:
        protection.alert = Alert.Silent
    elif braking:
        protection.alert = Alert.ForcedBraking
    elif sifa.stage == SifaStage.Horn:
        protection.alert = Alert.Horn
    elif pzb.too_fast or lzb.too_fast or gnt.too_fast or waiting:
        protection.alert = Alert.Warning
    elif pzb.fitted and (cab.pzb_acknowledge or cab.pzb_exempt or cab.pzb_override):
        protection.alert = Alert.KeyTone
    else:
        protection.alert = Alert.Silent


@kernel
def read_device(
    protection: Protection,
    cab: Cab,
    sensors: Sensors,
    device: DeviceRecord,
    signals: Table[SignalState],
) -> None:
    """Take in a device that the cab's end has just passed, and that faces its movement."""
    if not protection.powered or device.transmitter == Transmitter.Nothing:
        return
    lzb, here = protection.lzb, protection.odometer
    if device.transmitter == Transmitter.Cable:
        if lzb.fitted and not cab.lzb_isolated:
            if here >= lzb.cable_until:
                lzb.telegram.valid = False
            lzb.cable_until = here + device.length + CABLE_GAP
            lzb.cable_device = device.number
    elif device.transmitter == Transmitter.BlockLimit:
        if here > lzb.order_at + ORDER_REACH:
            lzb.on_sight = False
    elif device.transmitter == Transmitter.Balise:
        if protection.gnt.fitted:
            pass_balise(protection, device)
    elif protection.pzb.fitted and not cab.pzb_isolated and not ignores_magnets(protection):
        if device.signal >= 0 and not is_live(device, signals[device.signal], sensors.speed):
            return
        if device.transmitter == Transmitter.Magnet1000Hz:
            pass_1000hz(protection)
        elif device.transmitter == Transmitter.Magnet500Hz:
            pass_500hz(protection)
        else:
            pass_2000hz(protection, cab)


@kernel
def is_live(magnet: DeviceRecord, signal: SignalState, speed: float) -> bool:
    """Whether a magnet that its signal switches would act on a train at that speed."""
    if magnet.live_when_restrictive:
        return signal.restrictive and speed >= signal.trap_speed
    return signal.stop or (signal.very_slow and magnet.transmitter == Transmitter.Magnet500Hz)
