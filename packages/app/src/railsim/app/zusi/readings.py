"""The player's cab as Zusi's DATA_FTD, and the run as its DATA_PROG."""

import datetime as dt
from typing import Final

from railsim.app.zusi import protection
from railsim.app.zusi.framing import Tree, f32, text, u8
from railsim.mod_runtime import Run
from railsim.sim_core import TractionBlock, Train, Vehicle
from railsim.sim_core.packing import running_gear
from railsim.sim_core.units import KMH
from railsim.sim_core.vehicle.spec import DoorControl
from railsim.sim_core.views.vehicle import SLIPPING

_EPOCH: Final = dt.datetime(1899, 12, 30)
_DOOR_SYSTEMS: Final = {DoorControl.Tb0: "TB0", DoorControl.Tav: "TAV", DoorControl.UicWtb: "TAV"}
_CLOSED, _OPENING, _OPEN, _CLOSING = 0, 1, 2, 4
_FILE_NAME, _TRAIN_NUMBER, NEWLY_TAKEN_OVER = 1, 2, 5


def days_since_1899(moment: dt.datetime) -> float:
    return (moment.replace(tzinfo=None) - _EPOCH) / dt.timedelta(days=1)


def cab_values(run: Run) -> Tree:
    """By the ids that clients subscribe to."""
    train = run.player
    if not train.vehicles:
        return {}
    scalars = _clock(run) | _air(train) | _running(train)
    values: dict[int, bytes | Tree] = {key: f32(value) for key, value in scalars.items()}
    values[0x64], values[0x66] = protection.sifa(train), _doors(train)
    values[0x65] = protection.train_protection(train, run.simulation.time)
    return values


def programme_values(run: Run) -> Tree:
    values = {_FILE_NAME: text(run.name), _TRAIN_NUMBER: text(run.player.number)}
    return {key: value for key, value in values.items() if value}


def _clock(run: Run) -> dict[int, float]:
    """The hour and minute hands stand between the figures, as a clock's do."""
    days, clock = days_since_1899(run.clock), run.clock
    minutes = clock.minute + clock.second / 60
    hands = {0x10: clock.hour + minutes / 60, 0x11: minutes, 0x12: clock.second}
    return hands | {0x23: days % 1, 0x4B: days}


def _air(train: Train) -> dict[int, float]:
    own, record = train.cab_vehicle, train.record
    source = train.vehicles[record.valve.air_source - record.first_vehicle]
    return {
        0x02: own.pipe_pressure,
        0x03: own.cylinder_pressure,
        0x04: source.main_reservoir_pressure,
        0x05: source.compressor,
        0x18: own.auxiliary_reservoir_pressure,
        0x1D: any(vehicle.track_brake_force > 0 for vehicle in train.vehicles),
        0x21: record.command.emergency,
        0x56: own.parking_brake > 0.5,
        0x5E: record.valve.equalising,
    }


def _running(train: Train) -> dict[int, float]:
    """A driving trailer shows the locomotive's values, under both sets of ids."""
    own = train.cab_vehicle
    loco = own if own.drives else next((each for each in train.vehicles if each.drives), own)
    drives, speed = loco.drives, abs(train.speed)
    axles = max(sum(axle.driven for axle in running_gear(loco.spec)), 1)
    demand = sum(drive.force - drive.brake_force for drive in drives)
    effort = abs(loco.tractive_effort) * (-1 if loco.dynamic_brake_force > 0 else 1)
    forces = (effort, effort / axles, demand, demand / axles)
    volts = loco.line_voltage if loco.pantograph >= 1 else 0.0
    return {
        **dict(zip((0x09, 0x0A, 0x0B, 0x0C), forces, strict=True)),
        **dict(zip((0x7C, 0x7D, 0x7E, 0x7F), forces, strict=True)),
        0x01: speed,
        0x5F: speed,
        # From the power at the wheel: the simulation knows no losses.
        0x0D: max(effort, 0.0) * speed / volts if volts else 0.0,
        0x0E: volts,
        0x0F: max((drive.engine_rpm for drive in drives), default=0.0),
        0x13: loco.main_switch,
        0x15: round(max((drive.notch for drive in drives), default=0.0)),
        0x17: train.cab.afb_target * own.spec.dial_speed_kmh * KMH,
        0x19: train.distance,
        0x1B: loco.slip > SLIPPING,
        0x1C: loco.slip < -SLIPPING,
        0x36: train.cab.afb,
        0x4D: train.speed_limit,
        0x55: _pantograph_bits(train, loco),
        0x62: max((drive.motor_current for drive in drives), default=0.0),
    }


def _pantograph_bits(train: Train, loco: Vehicle) -> int:
    is_rising = 0 < loco.pantograph < 1 and train.cab.pantograph
    return (loco.pantograph >= 1) | is_rising << 4


def _doors(train: Train) -> Tree:
    """Left and right are the driver's."""
    doors, vehicles = train.record.doors, train.vehicles
    sides = [
        (doors.released_left, max(vehicle.door_left for vehicle in vehicles)),
        (doors.released_right, max(vehicle.door_right for vehicle in vehicles)),
    ][:: train.cab_direction]
    left, right = (
        (_OPEN if travel >= 1 else _OPENING) if is_released else _CLOSING if travel else _CLOSED
        for is_released, travel in sides
    )
    return {
        1: text(_DOOR_SYSTEMS.get(train.cab_vehicle.spec.doors, "ohne")),
        2: u8(left),
        3: u8(right),
        4: u8(train.doors_unlocked or train.traction_block == TractionBlock.DoorsOpen),
        5: u8(sides[0][0] + 2 * sides[1][0]),
        **dict.fromkeys((6, 8), u8(left != _CLOSED)),
        **dict.fromkeys((7, 9), u8(right != _CLOSED)),
    }
