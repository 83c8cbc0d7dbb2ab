"""Longitudinal dynamics: each vehicle is a mass, and each coupling a spring with free play."""

from typing import Final

from railsim.jit import Table, kernel
from railsim.sim_core.arithmetic import clamp
from railsim.sim_core.motion.adhesion import pass_forces_to_rail
from railsim.sim_core.motion.track import Span
from railsim.sim_core.records import (
    AxleState,
    AxleType,
    Joint,
    TrainState,
    VehicleState,
    VehicleType,
)
from railsim.sim_core.units import STEP

_GEAR_FRICTION: Final = 0.25
"""Share of a spring's force that its friction adds or takes. Viscous damping alone would leave the
slow swing of a long train nearly undamped."""
_PUSH_SMOOTHING: Final = STEP / 1.0
"""A snatch breaks the draw gear at once, but buffers stand the blow of a train that runs in."""


@kernel
def feel_track(vehicle: VehicleState, kind: VehicleType, span: Span) -> None:
    """The gradient and Röckl's curve resistance under the middle of a vehicle."""
    cursor = vehicle.cursor
    weight = vehicle.mass * kind.gravity
    vehicle.slope_force = -weight * span.grade * cursor.direction
    curvature = min(abs(span.curvature + span.curvature_rate * (cursor.s - span.start)), 1 / 50)
    if curvature <= 1 / 300:
        per_mille = 650.0 * curvature / (1.0 - 55.0 * curvature)
    else:
        per_mille = 500.0 * curvature / (1.0 - 30.0 * curvature)
    vehicle.curve_resistance = weight * per_mille / 1000.0 * kind.curve_factor


@kernel
def coupling_force(joint: Joint, parting_speed: float) -> float:
    """Tension in N. A broken coupling still has its buffers."""
    if joint.stretch > joint.half_slack and not joint.broken:
        spring = (joint.stretch - joint.half_slack) * joint.draw_stiffness
    elif joint.stretch < -joint.half_slack:
        spring = (joint.stretch + joint.half_slack) * joint.buffer_stiffness
    else:
        return 0.0
    friction = _GEAR_FRICTION * abs(spring)
    force = spring + parting_speed * joint.damping
    force += clamp(parting_speed * joint.friction_damping, -friction, friction)
    return force if force * spring > 0.0 else 0.0


@kernel
def accelerate(
    train: TrainState,
    vehicles: Table[VehicleState],
    kinds: Table[VehicleType],
    axle_types: Table[AxleType],
    axles: Table[AxleState],
    rail: float,
) -> int:
    """New speeds for a train's vehicles. Returns the vehicle behind which it broke, or −1."""
    last = train.first_vehicle + train.vehicle_count - 1
    from_ahead = -train.front.push
    momentum = power = 0.0
    broken = -1
    for index in range(train.first_vehicle, last + 1):
        vehicle = vehicles[index]
        kind = kinds[vehicle.kind]
        speed = vehicle.speed
        if index < last:
            joint = vehicle.joint
            tension = joint.force = coupling_force(joint, speed - vehicles[index + 1].speed)
            joint.lasting_push += (max(-tension, 0.0) - joint.lasting_push) * _PUSH_SMOOTHING
            overloaded = max(tension, joint.lasting_push) > joint.breaking_force
            if overloaded and not joint.broken and broken < 0:
                joint.broken, broken = True, index
        else:
            tension = -train.rear.push

        demand = abs(vehicle.traction) + vehicle.dynamic_brake + vehicle.brake.wheel_force
        if demand > 0.0 or vehicle.slip != 0.0:
            pass_forces_to_rail(vehicle, kind, axle_types, axles, rail)
        else:
            vehicle.rail_traction = vehicle.rail_braking = 0.0
        vehicle.rail_braking += vehicle.brake.rail_force
        resistance = kind.davis_a + (kind.davis_b + kind.davis_c * abs(speed)) * abs(speed)
        resistance += vehicle.curve_resistance + vehicle.rail_braking

        # Resistance can stop a vehicle but never turn it round, which is also static friction.
        per_newton = STEP / vehicle.inertia
        speed += (from_ahead - tension + vehicle.slope_force + vehicle.rail_traction) * per_newton
        speed -= clamp(speed, -resistance * per_newton, resistance * per_newton)
        vehicle.speed = speed
        momentum += speed * vehicle.inertia
        power += max(vehicle.rail_traction * speed, 0.0)
        from_ahead = tension

    speed = momentum / train.inertia
    train.acceleration += speed - train.speed - train.acceleration * STEP
    train.speed = speed
    train.energy += power * STEP
    return broken
