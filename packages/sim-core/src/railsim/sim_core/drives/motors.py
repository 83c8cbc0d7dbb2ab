"""Traction motors, the electric brake and the heat that they make."""

import math
from typing import Final

from railsim.jit import Table, kernel
from railsim.sim_core.arithmetic import Point, approach, clamp, lookup
from railsim.sim_core.drives.records import DriveState, DriveType, MotorType, ThermalType
from railsim.sim_core.units import STEP

CREEP_SPEED: Final = 0.5
"""Power is divided by at least this speed in m/s, so that force stays finite at a stand."""


@kernel
def derating(thermal: ThermalType, temperature: float) -> float:
    """The share of its output that a part still gives."""
    if thermal.heat_capacity == 0.0 or temperature <= thermal.warning:
        return 1.0
    if temperature >= thermal.limit:
        return 0.0
    return (thermal.limit - temperature) / (thermal.limit - thermal.warning)


@kernel
def heated(thermal: ThermalType, temperature: float, watts: float, blower: float) -> float:
    """The temperature one step later."""
    if thermal.heat_capacity == 0.0:
        return temperature
    cooling = thermal.cooling * (thermal.natural_share + (1.0 - thermal.natural_share) * blower)
    gain = watts - cooling * (temperature - thermal.ambient)
    return temperature + gain * STEP / (thermal.heat_capacity + cooling * STEP)


@kernel
def series_current(
    motor: MotorType, field: float, volts: float, added_resistance: float, speed: float
) -> float:
    """Solve U = I·R + Φ(I)·ω, with Φ = k·I/(1 + I/I_sat), for the current in one motor."""
    resistance = motor.resistance + added_resistance
    back = field * motor.flux_constant * motor.turns_per_metre * speed
    a = resistance / motor.saturation_current
    b = resistance + back - volts / motor.saturation_current
    return min((math.sqrt(b * b + 4.0 * a * volts) - b) / (2.0 * a), motor.max_current)


@kernel
def series_force(motor: MotorType, field: float, current: float) -> float:
    flux = field * motor.flux_constant * current / (1.0 + current / motor.saturation_current)
    return motor.count * flux * current * motor.turns_per_metre * motor.efficiency


@kernel
def induction_force(motor: MotorType, speed: float) -> float:
    """Kloss's formula, with the converter holding the pull-out slip as long as it can."""
    field_speed = speed / (1.0 - motor.pullout_slip)
    torque = motor.pullout_torque
    if field_speed > motor.top_field_speed:
        field_speed = motor.top_field_speed
        slip = max(1.0 - speed / field_speed, 0.0) / motor.pullout_slip
        torque *= 2.0 * slip / (1.0 + slip * slip)
    if field_speed > motor.rated_speed:
        torque *= (motor.rated_speed / field_speed) * (motor.rated_speed / field_speed)
    return motor.count * torque * motor.turns_per_metre * motor.efficiency


@kernel
def heat_motors(drive: DriveState, motor: MotorType, speed: float) -> None:
    if motor.induction:
        watts = drive.force * speed * (1.0 / motor.efficiency - 1.0)
    else:
        watts = motor.count * drive.current * drive.current * motor.resistance
    drive.motor_temperature = heated(motor.thermal, drive.motor_temperature, watts, drive.blower)


@kernel
def faded(speed: float, fade_speed: float) -> float:
    return speed / fade_speed if speed < fade_speed else 1.0


@kernel
def run_dynamic_brakes(
    drive: DriveState,
    kind: DriveType,
    points: Table[Point],
    speed: float,
    demand: float,
    electric_works: bool,
) -> None:
    """The electric brake and the retarder, whose forces add."""
    brake, retarder = kind.brake, kind.retarder
    electric = 0.0
    if electric_works:
        if brake.table.count > 0:
            electric = max(lookup(points, brake.table, speed), 0.0)
        else:
            electric = min(brake.max_force, brake.max_power / max(speed, CREEP_SPEED))
        electric *= faded(speed, brake.fade_speed) * derating(
            brake.thermal, drive.brake_temperature
        )
    drive.brake_level = approach(drive.brake_level, demand if electric_works else 0.0, brake.rate)
    drive.brake_force = electric * drive.brake_level
    drive.brake_available = electric
    watts = 0.0 if brake.regenerative else drive.brake_force * speed
    drive.brake_temperature = heated(brake.thermal, drive.brake_temperature, watts, drive.blower)

    if retarder.rate > 0.0:
        wanted = clamp(demand, 0.0, 1.0) if drive.running else 0.0
        drive.retarder_fill = approach(drive.retarder_fill, wanted, retarder.rate)
        filled = retarder.force_per_speed_squared * speed * speed
        cap = min(retarder.max_force, retarder.max_power / max(speed, CREEP_SPEED))
        fade = faded(speed, retarder.fade_speed)
        drive.brake_force += min(filled * drive.retarder_fill, cap) * fade
        # Blending scales the handle by this, so it must be the slope and not the capped force.
        drive.brake_available += filled * fade
