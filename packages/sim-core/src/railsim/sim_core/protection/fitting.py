"""Turns specs into the records that train protection runs on."""

import ctypes
import math
from typing import TYPE_CHECKING, Any, cast

from railsim.jit import Table, new_table, python_view
from railsim.sim_core.protection.records import DeviceRecord, Protection, Transmitter
from railsim.sim_core.protection.spec import GermanSafety, TrainCategory
from railsim.sim_core.units import KMH, TICK
from railsim.track_model import (
    Activation,
    BalisePayload,
    BlockMarkerPayload,
    Frequency,
    LineConductorPayload,
    MagnetPayload,
    NeutralSectionPayload,
)

if TYPE_CHECKING:
    from railsim.sim_core.signalling.railway import Railway
    from railsim.sim_core.vehicle.spec import VehicleSpec

_MAGNETS = {
    Frequency.Hz500: Transmitter.Magnet500Hz,
    Frequency.Hz1000: Transmitter.Magnet1000Hz,
    Frequency.Hz2000: Transmitter.Magnet2000Hz,
}


def pack_devices(railway: "Railway") -> Table[DeviceRecord]:
    """A row for each device of the network."""
    table = new_table(DeviceRecord, len(railway.network.devices))
    for number, row in enumerate(python_view(table)):
        device = railway.network.devices[number]
        row.number, row.facing, row.signal = number, device.facing.direction, -1
        match device.payload:
            case MagnetPayload(frequency=frequency, signal=signal, activation=activation):
                row.transmitter = _MAGNETS[frequency]
                wired = signal is not None and 0 <= signal < len(railway.signals)
                if signal is not None and wired and activation != Activation.Always:
                    row.signal = signal
                    row.live_when_restrictive = activation == Activation.WhenRestrictive
            case LineConductorPayload(length=length, end=end):
                row.transmitter, row.length, row.is_last = Transmitter.Cable, length, end
            case BlockMarkerPayload():
                row.transmitter = Transmitter.BlockLimit
            case BalisePayload() as balise:
                row.transmitter = Transmitter.Balise
                row.length, row.is_last = balise.length, balise.end
                row.speed, row.target_speed = balise.profile_speed * KMH, balise.target_speed * KMH
                row.target_distance = balise.target_distance
            case NeutralSectionPayload(length=length):
                row.neutral_length = max(length, 1.0)
        is_main = any(railway.signals[s].kind.is_main for s in railway.signals_at.get(number, ()))
        if is_main and row.transmitter == Transmitter.Nothing:
            row.transmitter = Transmitter.BlockLimit
    return table


def fit_protection(
    protection: Protection, vehicle: "VehicleSpec", *, prepared: bool, moving: bool
) -> None:
    """Give a train the equipment of the vehicle that it is driven from, in its basic state.

    `protection` is a row of a `python_view`. A `prepared` unit is past its function test, and a
    `moving` one past its start programme. Odometer, train data and interventions are kept.
    """
    for system in (protection.pzb, protection.sifa, protection.lzb, protection.gnt):
        memory = cast(Any, system)
        ctypes.memset(ctypes.addressof(memory), 0, ctypes.sizeof(memory))
    protection.emergency_brake = protection.traction_cut = False
    protection.throttle_locked = protection.power_lost = False
    protection.supervised_speed = protection.guided_speed = math.inf
    protection.pzb.limit = protection.lzb.permitted = protection.gnt.permitted = math.inf
    protection.powered, protection.test_timer = prepared, 0.0

    safety = vehicle.safety
    protection.fitted = isinstance(safety, GermanSafety)
    if not isinstance(safety, GermanSafety):
        return
    pzb = protection.pzb
    pzb.category = pzb.highest_category = safety.train_type
    pzb.category_switch = safety.train_type
    if safety.pzb is not None:
        pzb.fitted, pzb.variant = True, safety.pzb
        pzb.acknowledge_time = safety.acknowledge_time
        pzb.vehicle_speed = vehicle.v_max * KMH or math.inf
        pzb.was_forward = moving
    if safety.sifa is not None:
        protection.sifa.fitted, protection.sifa.kind = True, safety.sifa
        protection.sifa.stage_from = protection.odometer
    protection.lzb.fitted, protection.gnt.fitted = safety.lzb, safety.gnt
    protection.lzb.logon_timer = 2 * TICK if moving else 0.0


def category_for(brake_percentage: float, *, freight_brake: bool) -> TrainCategory:
    """The PZB category that a train's brakes allow."""
    if freight_brake or brake_percentage < 66:
        return TrainCategory.U
    return TrainCategory.M if brake_percentage < 111 else TrainCategory.O


def set_train_data(
    protection: Protection,
    *,
    length: float,
    max_speed: float,
    brake_percentage: float,
    freight_brake: bool,
    keep_category: bool = False,
) -> None:
    """Enter the train data, from which the PZB category and the LZB's curves follow."""
    data = protection.data
    data.length, data.max_speed = length, max_speed
    data.brake_percentage, data.freight_brake = brake_percentage, freight_brake
    if not keep_category:
        by_brakes = category_for(brake_percentage, freight_brake=freight_brake)
        protection.pzb.category = max(by_brakes, TrainCategory(protection.pzb.highest_category))
