"""From a brake's spec to its records."""

import math
from typing import Final

import msgspec
import numpy as np

from railsim.schema import InputError
from railsim.sim_core.arithmetic import Point, clamp
from railsim.sim_core.brakes.cylinder import ASSUMED_MAIN_BAR, RELEASED_BAR
from railsim.sim_core.brakes.records import BrakeSetting, BrakeState, BrakeType, Retainer
from railsim.sim_core.storage import Store, pack_curve
from railsim.sim_core.units import KMH, STEP
from railsim.sim_core.vehicle.brake import (
    VALVE_PRESETS,
    Brake,
    BrakeMedium,
    BrakePosition,
    Changeover,
    CustomFriction,
    Friction,
    HighStageSpeed,
    HighStageTrigger,
    LoadBraking,
    Valve,
)
from railsim.sim_core.vehicle.spec import VehicleSpec

WAVE_SPEED: Final = 240.0
"""In m/s. A chain of volumes lets the foot of a front run a fifth ahead of its wave speed, and
it is the foot that trips the next valve; so an application travels at about 285 m/s."""
_DARCY_FRICTION: Final = 0.03  # a steel pipe with its bends, cocks and hoses
_RAPID_FACTOR: Final = 1.35

# Friction is (1 + rise·V)/(1 + fall·V) at V km/h: rise, then fall at 5 t and 20 t an axle.
_FRICTION: Final = {
    Friction.Block: (0.01, 0.038, 0.05),
    Friction.Disc: (0.0, 0.0025, 0.003),
    Friction.CompositeK: (0.0, 0.0038, 0.0045),
    Friction.CompositeLl: (0.0, 0.005, 0.006),
    Friction.Magnetic: (0.0, 0.008, 0.008),
}
_RETAINED_BAR: Final = {Retainer.Low: 0.7, Retainer.High: 1.4}


def _valve_of(brake: Brake) -> Valve:
    changes = msgspec.structs.asdict(brake.valve_params or Valve())
    stated = {key: value for key, value in changes.items() if value is not None}
    return msgspec.structs.replace(VALVE_PRESETS[brake.valve], **stated)


def pack_brake(kind: BrakeType, spec: VehicleSpec, points: Store[Point]) -> None:
    brake = spec.brake
    _pack_valve(kind, spec)
    kind.fed_from_main = brake.pilot_controlled
    kind.blends = brake.supplement_brake
    kind.holds_lap = brake.angleicher
    kind.spring_parking = brake.spring_parking
    kind.has_emergency_valve = brake.has_emergency_valve
    kind.parking_force = brake.parking_force
    kind.pressure_limit = brake.limit_pressure or math.inf
    if brake.has_direct:
        kind.direct_pressure = brake.direct_max_cylinder or brake.max_cylinder
    if brake.ep:
        kind.ep_apply_rate, kind.ep_release_rate = brake.ep.apply_rate, brake.ep.release_rate
        kind.ep_vents_pipe, kind.ep_steps = brake.ep.vents_pipe, brake.ep.steps

    kind.pipe_volume = brake.pipe_volume
    litres_per_metre = brake.pipe_volume / spec.length
    bore = math.sqrt(4 * litres_per_metre / 1000 / math.pi)
    kind.pipe_friction = _DARCY_FRICTION / (2 * bore * litres_per_metre)
    kind.leak_rate = brake.leakage / 60 / brake.pipe_volume / kind.released_pressure
    kind.main_volume = brake.main_volume
    kind.compressor_delivery = brake.compressor_delivery / 60
    if not kind.vacuum:
        kind.auxiliary_volume = brake.aux_volume
        kind.cylinder_volume = brake.cylinder_to_reservoir * brake.aux_volume

    if isinstance(brake.kind, CustomFriction):
        speeds, frictions = zip(*brake.kind.points or [(0.0, 0.0)], strict=True)
        standing = float(np.interp(0.0, speeds, frictions))
        if standing <= 0:
            raise InputError(f"{spec.name}: the brake's friction curve must be above 0 at 0 km/h")
        relative = [(speed, friction / standing) for speed, friction in brake.kind.points]
        pack_curve(points, kind.friction_curve, relative, KMH)
    else:
        kind.friction_rise = _FRICTION[brake.kind][0] / KMH


def _pack_valve(kind: BrakeType, spec: VehicleSpec) -> None:
    valve = _valve_of(spec.brake)
    kind.graduated = bool(valve.graduated_release)
    kind.has_release_button = bool(valve.loco)
    kind.high_stage = valve.high_stage or 1.0
    trigger = valve.high_stage_trigger
    kind.high_stage_in_emergency = trigger == HighStageTrigger.Emergency
    kind.high_stage_speed = trigger.kmh * KMH if isinstance(trigger, HighStageSpeed) else math.inf
    kind.vacuum = spec.brake.medium == BrakeMedium.Vacuum
    if kind.vacuum:
        kind.released_pressure, kind.emergency_pressure = 0.68, 0.1
        kind.response_drop, kind.full_service_drop = 0.05, 0.51
        return
    kind.released_pressure = 5.0
    kind.response_drop = valve.response_drop or 0.0
    kind.full_service_drop = valve.full_service_drop or 0.0
    kind.emergency_pressure = max(min(3.0, 4.5 - kind.full_service_drop), 0.1)
    if kind.response_drop >= kind.full_service_drop:
        raise InputError(
            f"{spec.name}: the valve's `response_drop` must be below `full_service_drop`"
        )


def _load_share(spec: VehicleSpec, mass: float) -> float:
    match spec.brake.load_braking:
        case Changeover(empty_share=share, changeover_mass_t=tonnes):
            return share if mass < tonnes * 1000 else 1.0
        case LoadBraking.Weighing:
            return min(mass / (spec.mass_empty + spec.max_payload), 1.0)
    return 1.0


def adjust_brake(setting: BrakeSetting, spec: VehicleSpec, mass: float) -> None:
    """Work out what the position, the retainer and the load mean for the kernels."""
    brake = spec.brake
    rapid = _valve_of(brake).rapid_position

    def effective(position: BrakePosition) -> BrakePosition:
        return BrakePosition.P if position == BrakePosition.R and not rapid else position

    position = effective(BrakePosition(setting.position))
    weights = (brake.brake_weight_g, brake.brake_weight_p, brake.brake_weight_r)
    # G only slows the cylinder down: its force is that of P.
    own_weight = weights[max(position, BrakePosition.P)]
    default_weight = weights[max(effective(brake.default_position), BrakePosition.P)]
    default_weight = brake.brake_weight if default_weight is None else default_weight
    factor = own_weight / default_weight if own_weight is not None and default_weight else 1.0
    plain_rapid = position == BrakePosition.R and own_weight is None
    setting.rapid_factor = _RAPID_FACTOR if plain_rapid else 1.0

    share = _load_share(spec, mass)
    weighing = brake.load_braking == LoadBraking.Weighing
    setting.full_pressure = brake.max_cylinder * (share if weighing else 1.0)
    setting.force_per_bar = (
        brake.max_force / brake.max_cylinder * factor * (1 if weighing else share)
    )
    weight = weights[position]
    setting.braked_weight = (brake.brake_weight if weight is None else weight) * 1000 * share
    lowers_magnets = brake.has_mg and position == BrakePosition.R
    setting.track_brake_force = brake.mg_force if lowers_magnets else 0.0
    if isinstance(brake.kind, Friction):
        _, light, heavy = _FRICTION[brake.kind]
        axle_load_t = mass / 1000 / spec.axles if spec.axles else 20.0
        setting.friction_fall = (
            light + (heavy - light) * clamp((axle_load_t - 5) / 15, 0, 1)
        ) / KMH
    _adjust_times(setting, brake, goods=position == BrakePosition.G)


def _adjust_times(setting: BrakeSetting, brake: Brake, *, goods: bool) -> None:
    usual_apply = (22.0 if goods else 4.0) / (2 if brake.pilot_controlled else 1)
    setting.apply_time = (brake.apply_time_g if goods else brake.apply_time_p) or usual_apply
    release = (brake.release_time_g or 50.0) if goods else (brake.release_time_p or 17.0)
    # A graduated valve refills its reservoir as fast as it empties the cylinder, which makes it
    # inexhaustible. A single-release valve does not, so applications in quick succession weaken it.
    pace = 1.3 if _valve_of(brake).graduated_release else 0.5
    refill = brake.cylinder_to_reservoir * max(brake.max_cylinder - RELEASED_BAR, 1.0) / release
    setting.recharge_rate = max(pace * refill, 0.005)
    retainer = Retainer(setting.retainer)
    setting.release_time = release * (4 if retainer == Retainer.Slow else 1)
    setting.retained_pressure = _RETAINED_BAR.get(retainer, 0.0)


def charge_brake(brake: BrakeState, kind: BrakeType, *, applied: bool) -> None:
    """A charged brake, either released or settled after a full service application."""
    brake.main = ASSUMED_MAIN_BAR if kind.main_volume else 0.0
    brake.pipe = brake.auxiliary = kind.released_pressure
    brake.automatic = brake.direct = brake.ep = brake.cylinder = brake.hose_flow = 0.0
    if applied:
        brake.pipe -= kind.full_service_drop
        stage = kind.high_stage if kind.high_stage_in_emergency else 1.0
        brake.automatic = brake.setting.full_pressure * stage
        brake.cylinder = min(brake.automatic, kind.pressure_limit)
        if kind.cylinder_volume and not kind.fed_from_main:
            ratio = kind.cylinder_volume / kind.auxiliary_volume
            brake.cylinder = min(brake.cylinder, brake.auxiliary / (1 + ratio))
            brake.auxiliary -= brake.cylinder * ratio
    brake.applied = applied
    brake.reference = brake.turning_point = brake.pipe


def hose_conductance(ahead: VehicleSpec, behind: VehicleSpec) -> float:
    """What makes a wave travel between two vehicles' middles at `WAVE_SPEED`."""
    inertance = sum(spec.length**2 / (2 * spec.brake.pipe_volume) for spec in (ahead, behind))
    stable = min(ahead.brake.pipe_volume, behind.brake.pipe_volume) / (4 * STEP**2)
    return min(WAVE_SPEED**2 / inertance, stable)
