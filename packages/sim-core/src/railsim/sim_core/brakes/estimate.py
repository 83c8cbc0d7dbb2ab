"""Whether a brake's force keeps the promise of its braked weight, without running a train."""

from typing import Final

from railsim.jit import new_record
from railsim.sim_core.arithmetic import Point
from railsim.sim_core.brakes.cylinder import apply_friction
from railsim.sim_core.brakes.packing import adjust_brake, pack_brake
from railsim.sim_core.brakes.records import BrakeState, BrakeType
from railsim.sim_core.storage import Store
from railsim.sim_core.units import KMH
from railsim.sim_core.vehicle.brake import BrakePosition
from railsim.sim_core.vehicle.spec import VehicleSpec

_SPEED_KMH: Final = 100
# The formula for trains in P or R from 100 km/h: C / (brake percentage + D) metres.
_C, _D = 61_300.0, 8.9
_DEAD_TIME: Final = 2.0  # s that are as good as the build-up of an emergency application


def stopping_distances(spec: VehicleSpec) -> tuple[float, float]:
    """Metres from 100 km/h for a laden train of such vehicles: by force, and by braked weight.

    Braked weights are not defined by stopping distance in G, so that position counts as P.
    """
    kind, brake, points = new_record(BrakeType), new_record(BrakeState), Store(Point)
    mass = spec.mass_empty + spec.max_payload
    pack_brake(kind, spec, points)
    brake.setting.position = max(spec.brake.default_position, BrakePosition.P)
    adjust_brake(brake.setting, spec, mass)
    inertia = mass + spec.mass_empty * spec.rotating_mass_factor
    distance = _SPEED_KMH * KMH * _DEAD_TIME
    for kmh in range(_SPEED_KMH):
        speed = (kmh + 0.5) * KMH
        is_high = kind.high_stage_in_emergency or speed > kind.high_stage_speed
        pressure = brake.setting.full_pressure * (kind.high_stage if is_high else 1.0)
        brake.cylinder, brake.track_brake = min(pressure, kind.pressure_limit), float(kmh >= 50)
        apply_friction(brake, kind, points.rows, speed)
        resistance = spec.davis.a + spec.davis.b * speed + spec.davis.c * speed**2
        force = max(brake.wheel_force + brake.rail_force + resistance, 1.0)
        distance += inertia * speed * KMH / force
    return distance, _C / (100 * brake.setting.braked_weight / mass + _D)
