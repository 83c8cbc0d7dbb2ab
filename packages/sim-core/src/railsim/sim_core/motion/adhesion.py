"""Between wheel and rail, axle by axle."""

from typing import Final

from railsim.jit import Table, kernel
from railsim.sim_core.records import AxleState, AxleType, VehicleState, VehicleType
from railsim.sim_core.units import KMH, STEP
from railsim.sim_core.vehicle.spec import SlipProtection

# Shares of its adhesion that an axle still passes.
_SPINNING: Final = 0.9
_SPINNING_BRAKED: Final = 0.9 * 0.8
_CREEPING: Final = 0.98
_SLIDING: Final = 0.7
_SLIDING_PROTECTED: Final = 0.85

_CREEP_GAIN: Final = 1.1
_CREEP_SLIP: Final = 0.25  # m/s at which creep control holds the wheel
_BRAKED_SLIP: Final = 0.5  # m/s at which the slip brake does
_RECOVERY: Final = 2.0  # m/s² with which a protection brings a wheel back once it can grip
_CUTBACK_SLIP: Final = 0.3
_CUTBACK: Final = 0.6
_PROTECTED_SLIDE: Final = 0.15  # share of the speed; the wheel never locks
_RUNAWAY_SLIP: Final = 50.0


@kernel
def adhesion_limit(vehicle: VehicleState, kind: VehicleType, rail: float) -> float:
    """The force in N that all wheels together can pass, after Curtius and Kniffler."""
    coefficient = (7.5 / (abs(vehicle.speed) / KMH + 44.0) + 0.161) * rail
    if vehicle.sanding:
        coefficient *= kind.sand_factor
    if kind.slip_protection == SlipProtection.CreepControl:
        coefficient *= _CREEP_GAIN
    return coefficient * vehicle.mass * kind.gravity


@kernel
def pass_forces_to_rail(
    vehicle: VehicleState,
    kind: VehicleType,
    axle_types: Table[AxleType],
    axles: Table[AxleState],
    rail: float,
) -> None:
    """Set how much of the vehicle's traction and braking the rail takes."""
    traction, dynamic = vehicle.traction, vehicle.dynamic_brake
    # The air brake gives way to the dynamic brake, so that the wheels are not braked twice.
    friction = max(vehicle.brake.wheel_force - dynamic, 0.0)
    limit = adhesion_limit(vehicle, kind, rail)
    if vehicle.slip == 0.0 and (abs(traction) + dynamic) * kind.drive_strain + friction <= limit:
        vehicle.rail_traction, vehicle.rail_braking = traction, dynamic + friction
        return

    protection = kind.slip_protection
    if protection == SlipProtection.TractionCutback and vehicle.slip > _CUTBACK_SLIP:
        traction *= _CUTBACK
    spin_share, spin_cap = _SPINNING, _RUNAWAY_SLIP
    if protection == SlipProtection.CreepControl:
        spin_share, spin_cap = _CREEPING, _CREEP_SLIP
    elif protection == SlipProtection.SlipBrake:
        spin_share, spin_cap = _SPINNING_BRAKED, _BRAKED_SLIP
    slide_share, slide_cap = _SLIDING, abs(vehicle.speed)
    if protection != SlipProtection.None_:
        slide_share, slide_cap = _SLIDING_PROTECTED, _PROTECTED_SLIDE * slide_cap
    wheel_inertia = max(vehicle.inertia - vehicle.mass, 0.02 * vehicle.mass) / kind.axle_count
    pull = 1.0 if traction >= 0.0 else -1.0

    passed_traction = passed_braking = worst = 0.0
    for index in range(kind.axle_count):
        axle, fixed = axles[vehicle.first_axle + index], axle_types[kind.first_axle + index]
        driving = abs(traction) * fixed.drive_share
        braking = dynamic * fixed.drive_share + friction * fixed.load_share
        grip = limit * fixed.load_share
        net = driving - braking
        if axle.slip > 0.0 or (axle.slip == 0.0 and net > grip):
            passed = grip * spin_share
            change = (net - passed) / wheel_inertia
            if spin_cap < _RUNAWAY_SLIP and net <= grip:
                change = min(change, -_RECOVERY)
            axle.slip = min(max(axle.slip + change * STEP, 0.0), spin_cap)
            passed_traction += pull * min(passed, max(net, 0.0))
            passed_braking += min(max(-net, 0.0), passed)
        elif axle.slip < 0.0 or -net > grip:
            # A standing wheel does not slide, but it cannot hold more than its grip either.
            passed = grip * slide_share if slide_cap > 0.0 else grip
            change = (net + passed) / wheel_inertia
            if protection != SlipProtection.None_ and -net <= grip:
                change = max(change, _RECOVERY)
            axle.slip = max(min(axle.slip + change * STEP, 0.0), -slide_cap)
            passed_braking += min(passed, max(-net, 0.0))
        else:
            passed_traction += pull * driving
            passed_braking += braking
        if abs(axle.slip) > abs(worst):
            worst = axle.slip
    vehicle.rail_traction, vehicle.rail_braking, vehicle.slip = (
        passed_traction,
        passed_braking,
        worst,
    )
