"""From a drive's spec to its records."""

import math
from collections.abc import Sequence
from typing import Final

from railsim.sim_core.arithmetic import Point, rate_of
from railsim.sim_core.drives.diesel import IDLE_RACK
from railsim.sim_core.drives.records import (
    MAX_CIRCUITS,
    DriveState,
    DriveType,
    DynamicBrakeType,
    Machinery,
    MotorType,
    PathType,
    SteamType,
    SupplyType,
    ThermalType,
)
from railsim.sim_core.drives.steam import GOOD_FIRE
from railsim.sim_core.drives.supply import NOMINAL_VOLTAGES
from railsim.sim_core.storage import Store, pack_curve
from railsim.sim_core.units import KMH, RPM
from railsim.sim_core.vehicle.diesel import CircuitKind, Engine, SpeedGovernor, Transmission
from railsim.sim_core.vehicle.drive import (
    Converter,
    CurveDrive,
    Diesel,
    Drive,
    Steam,
    SteamLoco,
    TapChanger,
)
from railsim.sim_core.vehicle.electric import (
    AsyncMotor,
    DynamicBrake,
    Grouping,
    PowerSupply,
    SeriesMotor,
    Thermal,
)
from railsim.track_model import Supply

_CHOPPER_HASTE: Final = 8
_COAL_HEAT_OVER_STEAM_HEAT: Final = 29 / 2.6
_START_WATER: Final = 0.82
_ROOM_TEMPERATURE: Final = 20.0


def pack_supply(kind: SupplyType, supply: PowerSupply, drives: Sequence[Drive]) -> None:
    kind.has_collector = any(not isinstance(drive.traction, Diesel | Steam) for drive in drives)
    systems = {system for system in supply.systems if system != Supply.None_}
    kind.systems = sum(1 << system for system in systems)
    kind.pantograph_rate = rate_of(0.0 if systems == {Supply.ThirdRail} else supply.rise_time)
    kind.has_battery = supply.battery_voltage > 0
    kind.battery_capacity = supply.battery_capacity * 3600 if kind.has_battery else 0.0
    kind.source_voltage = supply.source_voltage
    lowest = min((NOMINAL_VOLTAGES[system] for system in systems), default=1.0)
    kind.source_suffices = supply.source_voltage >= lowest * 2 / 3


def pack_drive(kind: DriveType, drive: Drive, points: Store[Point]) -> None:
    traction = drive.traction
    kind.mode, kind.handle = drive.mode, min(drive.throttle, 3)
    kind.top_speed, kind.pullout_speed = traction.v_max * KMH, math.inf
    if isinstance(traction, TapChanger | Converter | Diesel):
        kind.max_force, kind.max_power = traction.max_force, traction.max_power
    match traction:
        case CurveDrive():
            kind.machinery = Machinery.Table
            kind.rate = rate_of(traction.ramp_time)
            kind.brake.rate = kind.rate if traction.brake else 0.0
            pack_curve(points, kind.table, traction.force, KMH)
            pack_curve(points, kind.brake.table, traction.brake, KMH)
        case Converter():
            _pack_converter(kind, traction, points)
        case TapChanger():
            _pack_tap_changer(kind, traction, points)
        case Diesel():
            _pack_diesel(kind, traction, points)
        case Steam():
            kind.machinery = Machinery.Steam
            _pack_steam(kind.steam, traction.loco)


def start_drive(state: DriveState, kind: DriveType, drive: Drive, *, prepared: bool) -> None:
    """Cool machinery; a steam locomotive is in steam even when it is not prepared."""

    def ambient(thermal: ThermalType) -> float:
        return thermal.ambient if thermal.heat_capacity else _ROOM_TEMPERATURE

    state.motor_temperature = ambient(kind.motor.thermal)
    state.resistor_temperature = ambient(kind.tap.thermal)
    state.brake_temperature = ambient(kind.brake.thermal)
    if kind.has_engine and prepared:
        state.running, state.engine_speed, state.rack = True, kind.engine.idle, IDLE_RACK
    if isinstance(drive.traction, Steam):
        loco, boiler = drive.traction.loco, state.boiler
        boiler.pressure, boiler.cutoff = loco.working_pressure, loco.max_cutoff
        boiler.water, boiler.fire = (
            _START_WATER * loco.boiler_water,
            GOOD_FIRE * loco.grate_capacity,
        )
        boiler.tender_water, boiler.tender_coal = loco.tender_water, loco.tender_coal


def _pack_thermal(kind: ThermalType, thermal: Thermal | None) -> None:
    if thermal:
        kind.heat_capacity, kind.cooling = thermal.heat_capacity, thermal.cooling
        kind.natural_share, kind.ambient = thermal.natural_share, thermal.ambient
        kind.warning, kind.limit = thermal.warn_temp, thermal.max_temp


def _pack_motor(
    kind: MotorType, motor: SeriesMotor | AsyncMotor | None, points: Store[Point]
) -> None:
    if motor is None:
        return
    kind.count, kind.efficiency = motor.count, motor.efficiency
    kind.turns_per_metre = motor.gear_ratio / (motor.wheel_diameter / 2)
    _pack_thermal(kind.thermal, motor.thermal)
    if isinstance(motor, SeriesMotor):
        kind.resistance, kind.flux_constant = motor.resistance, motor.flux_constant
        kind.saturation_current = motor.saturation_current
        kind.max_current, kind.max_voltage = motor.max_current, motor.max_voltage
        pack_curve(points, kind.fields, enumerate(sorted(motor.field_steps or [1.0], reverse=True)))
    else:
        kind.induction = True
        kind.pullout_torque = motor.pullout_ratio * motor.rated_torque
        kind.pullout_slip = motor.pullout_slip
        speed_per_hertz = math.tau / (motor.pole_pairs * kind.turns_per_metre)
        kind.rated_speed = motor.rated_frequency * speed_per_hertz
        kind.top_field_speed = motor.max_frequency * speed_per_hertz


def _pack_dynamic_brake(kind: DynamicBrakeType, brake: DynamicBrake | None) -> None:
    if brake and brake.max_force > 0 and brake.max_power > 0:
        kind.max_force, kind.max_power = min(brake.max_force, 1e9), brake.max_power
        kind.fade_speed, kind.rate = brake.fade_out_kmh * KMH, rate_of(brake.ramp_time)
        kind.regenerative = brake.regenerative
        _pack_thermal(kind.thermal, brake.thermal)


def _pack_converter(kind: DriveType, converter: Converter, points: Store[Point]) -> None:
    kind.machinery, kind.rate = Machinery.Hyperbola, rate_of(converter.ramp_time)
    kind.pullout_speed = converter.v_pullout * KMH or math.inf
    _pack_motor(kind.motor, converter.motor, points)
    brake = DynamicBrake(
        max_force=converter.brake_force,
        max_power=converter.brake_power,
        fade_out_kmh=converter.brake_fade_kmh,
        regenerative=converter.regenerative,
        ramp_time=converter.ramp_time,
    )
    _pack_dynamic_brake(kind.brake, brake)


def _pack_tap_changer(kind: DriveType, changer: TapChanger, points: Store[Point]) -> None:
    kind.machinery = Machinery.TapChanger
    tap, motor, starter = kind.tap, changer.motor, changer.starter
    tap.steps, tap.rate = changer.steps, rate_of(changer.steps * changer.step_time)
    _pack_motor(kind.motor, motor, points)
    _pack_dynamic_brake(kind.brake, changer.dynamic_brake)
    if motor is None or starter is None:
        return
    in_string = {
        Grouping.Series: motor.count,
        Grouping.SeriesParallel: max(motor.count / 2, 1),
        Grouping.Parallel: 1,
    }
    strings = [in_string[group] for group in starter.groups or [Grouping.Parallel]]
    positions = [
        (strings[-1] / motors, 0.0 if starter.chopper else ohms / motors)
        for motors in strings
        for ohms in starter.resistor_steps or [0.0]
    ]
    pack_curve(points, tap.starter, positions)
    tap.chopper = starter.chopper
    haste = _CHOPPER_HASTE if starter.chopper else 1
    tap.starter_rate = rate_of(len(positions) * starter.step_time / haste)
    _pack_thermal(tap.thermal, starter.thermal)


def _pack_diesel(kind: DriveType, diesel: Diesel, points: Store[Point]) -> None:
    kind.machinery, kind.rate = Machinery.Hyperbola, rate_of(diesel.ramp_time)
    kind.has_engine, kind.engine.start_time = True, diesel.start_time
    _pack_dynamic_brake(kind.brake, diesel.dynamic_brake)
    kind.brake.regenerative = False  # there is no line to feed
    if retarder := diesel.hydrodynamic_brake:
        turns_per_metre = retarder.ratio / (retarder.wheel_diameter / 2)
        kind.retarder.force_per_speed_squared = retarder.absorption * turns_per_metre**3
        kind.retarder.max_force, kind.retarder.max_power = retarder.max_force, retarder.max_power
        kind.retarder.fade_speed = retarder.fade_out_kmh * KMH
        kind.retarder.rate = rate_of(retarder.fill_time)
    if diesel.engine:
        _pack_engine(kind, diesel.engine, points)
        _pack_path(kind, diesel, points)


def _pack_engine(kind: DriveType, spec: Engine, points: Store[Point]) -> None:
    engine = kind.engine
    engine.idle, engine.rated = spec.idle_rpm * RPM, spec.rated_rpm * RPM
    engine.overspeed, engine.inertia = spec.max_rpm * RPM, spec.inertia
    engine.rack_rate = rate_of(spec.response_time)
    pack_curve(points, engine.torque, spec.torque_curve, RPM)
    if isinstance(spec.governor, SpeedGovernor):
        engine.speed_governed = True
        engine.steps, engine.droop = spec.governor.steps, spec.governor.droop


def _pack_path(kind: DriveType, diesel: Diesel, points: Store[Point]) -> None:
    path = kind.path
    if diesel.transmission:
        kind.machinery = Machinery.Hydraulic
        _pack_transmission(path, diesel.transmission)
    elif generator := diesel.electric:
        kind.machinery, path.efficiency = Machinery.Generator, generator.generator_efficiency
        path.power = generator.generator_power * generator.generator_efficiency
        path.max_voltage, path.max_current = generator.max_voltage, generator.max_current
        path.rate, path.idle_blower = rate_of(generator.regulator_time), generator.blower_idle_share
        _pack_motor(kind.motor, generator.motor.motor, points)
    elif gearbox := diesel.gearbox:
        kind.machinery, path.efficiency = Machinery.Gearbox, gearbox.efficiency
        path.turns_per_metre = gearbox.final_ratio / (gearbox.wheel_diameter / 2)
        path.clutch_torque = gearbox.clutch_torque if gearbox.gears else 0.0
        path.rate, path.shift_time = rate_of(gearbox.clutch_time), gearbox.shift_time
        path.shift_up, path.shift_down = gearbox.shift_up_rpm * RPM, gearbox.shift_down_rpm * RPM
        pack_curve(points, path.gears, enumerate(gearbox.gears or [1.0]))
    elif pump := diesel.hydrostatic:
        kind.machinery, path.efficiency = Machinery.Hydrostatic, pump.efficiency
        path.max_force, path.rate = pump.max_force, rate_of(pump.response_time)


def _pack_transmission(path: PathType, transmission: Transmission) -> None:
    path.turns_per_metre = transmission.final_ratio / (transmission.wheel_diameter / 2)
    path.shunting_factor = transmission.shunting_ratio / transmission.final_ratio
    path.efficiency, path.count = transmission.efficiency, transmission.count
    path.rate = rate_of(transmission.fill_time)
    path.drain_rate = rate_of(transmission.drain_time or transmission.fill_time)
    path.fill_steps, path.speed_controlled = transmission.fill_steps, transmission.speed_controlled
    path.hysteresis = transmission.hysteresis_kmh * KMH
    circuits = transmission.circuits[:MAX_CIRCUITS]
    path.circuits = len(circuits)
    for index, circuit in enumerate(circuits):
        converts = circuit.kind == CircuitKind.Converter
        path.ratio[index] = circuit.ratio
        path.stall_ratio[index] = max(circuit.stall_ratio, 1e-6) if converts else 0.0
        path.coupling_point[index] = max(circuit.coupling_nu, 1e-3)
        path.absorption[index] = circuit.absorption
        path.absorption_slope[index] = circuit.absorption_slope
        path.shift_up_speed[index] = circuit.shift_up_kmh * KMH
        path.shift_primary_speed[index] = circuit.shift_primary_kmh * KMH


def _pack_steam(kind: SteamType, loco: SteamLoco) -> None:
    kind.water_space, kind.steam_space = loco.boiler_water, loco.boiler_steam
    kind.working_pressure, kind.safety_valve = loco.working_pressure, loco.safety_valve
    kind.grate_capacity, kind.max_burn = loco.grate_capacity, loco.burn_rate * loco.grate_area
    boiler_efficiency = min(0.3 + 0.008 * loco.heating_surface / loco.grate_area, 0.72)
    kind.evaporation = _COAL_HEAT_OVER_STEAM_HEAT * boiler_efficiency
    kind.blower_draught = loco.blower_draught
    swept_per_turn = 2 * loco.cylinders * loco.stroke * math.pi * loco.bore**2 / 4
    kind.swept_per_metre = swept_per_turn / (math.pi * loco.wheel_diameter)
    kind.turns_per_metre = 2 / loco.wheel_diameter
    kind.max_cutoff, kind.back_pressure = loco.max_cutoff, loco.back_pressure
    kind.diagram_factor = 0.94 if loco.superheater else 0.85
    kind.efficiency = loco.efficiency
    kind.injector_rate, kind.shovel_mass = loco.injector_rate, loco.shovel_mass
