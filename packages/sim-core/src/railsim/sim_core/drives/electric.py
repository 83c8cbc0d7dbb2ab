"""Drives that need no engine map: tables, converters and tap changers."""

from typing import Final

from railsim.jit import Table, kernel
from railsim.sim_core.arithmetic import Point, approach, lookup, notched
from railsim.sim_core.drives.motors import (
    CREEP_SPEED,
    derating,
    heated,
    induction_force,
    series_current,
    series_force,
)
from railsim.sim_core.drives.records import DriveState, DriveType

_RUN_DOWN: Final = 4.0  # how much faster the notches fall with the line contactors open


@kernel
def run_stepless(
    drive: DriveState, kind: DriveType, points: Table[Point], speed: float, handle: float
) -> None:
    """A table, or constant force and then constant power."""
    drive.level = approach(drive.level, handle, kind.rate)
    if kind.table.count > 0:
        available = max(lookup(points, kind.table, speed), 0.0)
    else:
        available = min(kind.max_force, kind.max_power / max(speed, CREEP_SPEED))
        if kind.motor.count > 0.0:
            available = min(available, induction_force(kind.motor, speed))
        elif speed > kind.pullout_speed:
            available *= kind.pullout_speed / speed
    drive.force = drive.level * available * derating(kind.motor.thermal, drive.motor_temperature)


@kernel
def run_tap_changer(
    drive: DriveState, kind: DriveType, points: Table[Point], speed: float, handle: float
) -> None:
    tap, motor = kind.tap, kind.motor
    haste = 1.0 if handle > 0.0 else _RUN_DOWN
    drive.starter_level = approach(drive.starter_level, handle, tap.starter_rate * haste)
    if tap.chopper:
        drive.level = share = drive.starter_level
    else:
        drive.level = approach(drive.level, notched(handle, tap.steps), tap.rate * haste)
        share = notched(drive.level, tap.steps)
    if handle <= 0.0:
        share = 0.0
    power_cap = kind.max_power / max(speed, CREEP_SPEED)
    if motor.count == 0.0:
        drive.force = share * min(kind.max_force, power_cap)
        return

    resistance, cap = 0.0, power_cap
    if tap.starter.count > 0:
        position = min(int(drive.starter_level * tap.starter.count), tap.starter.count - 1)
        share *= points[tap.starter.first + position].x
        resistance = points[tap.starter.first + position].y
        cap = min(cap, kind.max_force)
    force = current = 0.0
    for index in range(motor.fields.first, motor.fields.first + motor.fields.count):
        field = points[index].y
        drawn = series_current(motor, field, share * motor.max_voltage, resistance, speed)
        given = series_force(motor, field, drawn)
        if given > force:
            force, current = given, drawn
    drive.force = min(force, cap) * min(
        derating(motor.thermal, drive.motor_temperature),
        derating(tap.thermal, drive.resistor_temperature),
    )
    # Whatever holds the force down does so through the current, to which it is near proportional.
    drive.current = current * drive.force / force if force > 0.0 else 0.0
    watts = motor.count * drive.current * drive.current * resistance
    drive.resistor_temperature = heated(
        tap.thermal, drive.resistor_temperature, watts, drive.blower
    )
