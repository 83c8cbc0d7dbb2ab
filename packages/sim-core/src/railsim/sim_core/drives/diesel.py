"""The diesel engine and its four ways to the wheel.

Each way sets the drive's force and returns the torque with which it loads the engine.
"""

import math
from typing import Final

from railsim.jit import Table, kernel
from railsim.sim_core.arithmetic import Point, approach, clamp, lookup, notched
from railsim.sim_core.drives.motors import derating, induction_force, series_current, series_force
from railsim.sim_core.drives.records import DriveState, DriveType, EngineType, Machinery
from railsim.sim_core.units import RPM, STEP

IDLE_RACK: Final = 0.08
"""Share of the full-load torque that the engine needs for itself."""
_HANDLE_OPEN: Final = 0.02
_STALL_SHARE: Final = 0.6  # of the idling speed
_CLUTCH_SLIP: Final = 60 * RPM  # passes its whole torque from here
_RANGE_CHANGE_SPEED: Final = 0.3  # m/s
_RUN_DOWN_TIME: Final = 4.0  # s


@kernel
def start_or_stop(drive: DriveState, engine: EngineType, start: bool, stop: bool) -> None:
    """One press of the start button runs the whole starting sequence."""
    if stop:
        drive.running, drive.cranking = False, 0.0
    elif drive.cranking > 0.0:
        drive.cranking = max(drive.cranking - STEP, 0.0)
        if drive.cranking == 0.0:
            drive.running, drive.engine_speed, drive.rack = True, engine.idle, IDLE_RACK
    elif start and not drive.running:
        drive.cranking = max(engine.start_time, STEP)
    if not drive.running:
        turning = 0.25 * engine.idle if drive.cranking > 0.0 else 0.0
        drive.engine_speed = approach(drive.engine_speed, turning, engine.rated / _RUN_DOWN_TIME)
        drive.rack = 0.0


@kernel
def _turn_engine(drive: DriveState, engine: EngineType, full_load: float, load: float) -> None:
    wanted = engine.idle
    if engine.speed_governed:
        wanted += notched(drive.level, engine.steps) * (engine.rated - engine.idle)
        wanted = max(wanted - engine.droop * engine.rated * drive.rack, 0.9 * engine.idle)
    settling_time = max(1.0 / engine.rack_rate, 0.3)
    needed = load + engine.inertia * (wanted - drive.engine_speed) / settling_time
    rack = IDLE_RACK + needed / max(full_load, 1.0)
    if not engine.speed_governed:
        # The handle sets the fuel; the governor only keeps the engine between its two limits.
        spare = engine.inertia * (engine.overspeed - drive.engine_speed) / settling_time
        rack = max(rack, min(drive.level, IDLE_RACK + (load + spare) / max(full_load, 1.0)))
    drive.rack = approach(drive.rack, clamp(rack, 0.0, 1.0), engine.rack_rate)
    drive.headroom = clamp(1.0 - 2.0 * (wanted - drive.engine_speed) / engine.rated, 0.3, 1.0)
    change = ((drive.rack - IDLE_RACK) * full_load - load) * STEP / engine.inertia
    most = 0.02 * engine.rated
    drive.engine_speed = clamp(
        drive.engine_speed + clamp(change, -most, most), 1.0, engine.overspeed
    )


@kernel
def _hydraulic(drive: DriveState, kind: DriveType, speed: float) -> float:
    path = kind.path
    range_factor = path.shunting_factor if drive.shunting_gear else 1.0
    road_speed = speed * range_factor  # the change points are those of the road gear
    gear, early = drive.gear, 1.0 - drive.level
    up = path.shift_up_speed[gear] - early * path.shift_primary_speed[gear]
    if gear + 1 < path.circuits and road_speed > up:
        drive.gear += 1
    elif gear > 0:
        down = path.shift_up_speed[gear - 1] - early * path.shift_primary_speed[gear - 1]
        if road_speed < down - path.hysteresis:
            drive.gear -= 1

    wanted = notched(drive.level, path.fill_steps)
    if path.speed_controlled:
        wanted = 1.0 if drive.level > _HANDLE_OPEN else 0.0
    pump_speed = max(drive.engine_speed, 1.0)
    load = force = 0.0
    for circuit in range(path.circuits):
        target = wanted if circuit == drive.gear else 0.0
        rate = path.rate if target > drive.fill[circuit] else path.drain_rate
        drive.fill[circuit] = approach(drive.fill[circuit], target, rate)
        turns = path.ratio[circuit] * path.turns_per_metre * range_factor
        speed_ratio = turns * speed / pump_speed
        absorption = path.absorption[circuit] * (1.0 + path.absorption_slope[circuit] * speed_ratio)
        torque = max(absorption, 0.0) * pump_speed * pump_speed * drive.fill[circuit] * path.count
        stall = path.stall_ratio[circuit]
        if stall == 0.0:
            torque *= max(1.0 - speed_ratio, 0.0)
            gain = 1.0
        else:
            gain = max(stall - (stall - 1.0) * speed_ratio / path.coupling_point[circuit], 0.0)
            gain = min(gain, 1.0 / max(speed_ratio, 1e-6))  # it cannot give more than it takes
        load += torque
        force += torque * gain * turns * path.efficiency
    drive.force = force
    return load


@kernel
def _generator(
    drive: DriveState, kind: DriveType, points: Table[Point], speed: float, spare_power: float
) -> float:
    path, motor = kind.path, kind.motor
    health = derating(motor.thermal, drive.motor_temperature)
    wanted = min(drive.level * path.power, spare_power * path.efficiency) * health
    # At a stand little power gives the full current, so the handle limits the current as well.
    share = math.sqrt(drive.level) * health
    if motor.induction:
        force = drive.coupling * induction_force(motor, speed)
        power = force * speed / motor.efficiency
        volts = path.max_voltage * clamp(speed / motor.rated_speed, 0.05, 1.0)
        current = power / volts
        strain = max(force / max(kind.max_force * share, 1.0), current / path.max_current)
    else:
        top_volts = min(path.max_voltage, motor.max_voltage)
        # The field is weakened only when the top voltage cannot push the power through.
        field = 1.0
        for index in range(motor.fields.first, motor.fields.first + motor.fields.count):
            field = points[index].y
            drawn = series_current(motor, field, top_volts, 0.0, speed) * motor.count
            if drawn * top_volts >= drive.level * path.power:
                break
        each = series_current(motor, field, drive.coupling * top_volts, 0.0, speed)
        force, current = series_force(motor, field, each), each * motor.count
        power = drive.coupling * top_volts * current
        most = min(path.max_current, motor.max_current * motor.count)
        strain = current / max(most * share, 1.0)
    excess = max(power / max(wanted, 1.0), strain, force / max(kind.max_force, 1.0))
    correction = (1.0 - excess) * 0.2 * max(drive.coupling, 0.01) if wanted > 0.0 else -1.0
    drive.coupling = approach(
        drive.coupling, clamp(drive.coupling + correction, 0.0, 1.0), path.rate
    )
    drive.force, drive.current = force, current / motor.count
    return power / path.efficiency / max(drive.engine_speed, 1.0)


@kernel
def _gearbox(drive: DriveState, kind: DriveType, points: Table[Point], speed: float) -> float:
    path, engine = kind.path, kind.engine
    turns = points[path.gears.first + drive.gear].y * path.turns_per_metre
    shaft_speed = turns * speed
    if drive.shift_wait > 0.0:
        drive.shift_wait -= STEP
        drive.force = 0.0
        return 0.0
    up = shaft_speed > path.shift_up and drive.gear + 1 < path.gears.count
    if up or (shaft_speed < path.shift_down and drive.gear > 0):
        gear = drive.gear + 1 if up else drive.gear - 1
        afterwards = points[path.gears.first + gear].y * path.turns_per_metre * speed
        if up or afterwards < path.shift_up:  # or the box would hunt between the two
            drive.gear, drive.shift_wait, drive.coupling = gear, path.shift_time, 0.0
            drive.force = 0.0
            return 0.0

    # The clutch is feathered to start. Once it is home, a train that is dragged down stalls it.
    driving = drive.level > _HANDLE_OPEN
    drive.clutch_locked = driving and (drive.clutch_locked or shaft_speed > engine.idle)
    bite = clamp((drive.engine_speed / engine.idle - 0.9) / 0.5, 0.0, 1.0) if driving else 0.0
    drive.coupling = approach(drive.coupling, 1.0 if drive.clutch_locked else bite, path.rate)
    slip = max(drive.engine_speed - shaft_speed, 0.0)
    torque = drive.coupling * path.clutch_torque * min(slip / _CLUTCH_SLIP, 1.0)
    torque = min(torque, 0.5 * engine.inertia * slip / STEP)
    drive.force = torque * turns * path.efficiency
    if drive.engine_speed < _STALL_SHARE * engine.idle:
        drive.running = False
    return torque


@kernel
def run_diesel(
    drive: DriveState,
    kind: DriveType,
    points: Table[Point],
    speed: float,
    handle: float,
    road_gear: bool,
) -> None:
    path = kind.path
    drive.level = approach(drive.level, handle, kind.rate)
    if speed < _RANGE_CHANGE_SPEED:
        drive.shunting_gear = not road_gear and path.shunting_factor > 0.0
    full_load = max(lookup(points, kind.engine.torque, drive.engine_speed), 0.0)
    rack = 1.0 if kind.engine.speed_governed else drive.level
    # With the handle on the fuel, a little is held back so that the engine gathers speed.
    reserve = (
        1.0 if kind.engine.speed_governed else min(drive.engine_speed / kind.engine.rated, 1.0)
    )
    torque = max(rack - IDLE_RACK, 0.0) * full_load * drive.headroom * reserve
    spare_power = torque * drive.engine_speed if drive.running else 0.0

    if kind.machinery == Machinery.Hydraulic:
        load = _hydraulic(drive, kind, speed)
    else:
        if kind.machinery == Machinery.Generator:
            load = _generator(drive, kind, points, speed, spare_power)
        elif kind.machinery == Machinery.Gearbox:
            load = _gearbox(drive, kind, points, speed)
        else:
            drive.coupling = approach(drive.coupling, drive.level, path.rate)
            flow = max(speed, 1.0) / path.efficiency
            drive.force = min(drive.coupling * path.max_force, spare_power / flow, kind.max_force)
            load = drive.force * flow / max(drive.engine_speed, 1.0)
        drive.force = min(drive.force, kind.max_force)
    if drive.running:
        _turn_engine(drive, kind.engine, full_load, load)
