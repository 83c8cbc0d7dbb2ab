"""The brake pipe and the driver's valve.

Each vehicle holds a pressure and each hose a flow with inertia, so that a drop travels along the
train as a wave. Friction alone would flatten its front; as on the real railway, the accelerating
chamber of each control valve sharpens it again.
"""

from typing import Final

from railsim.jit import kernel
from railsim.sim_core.arithmetic import approach, clamp
from railsim.sim_core.brakes.records import BrakeState, BrakeType, DriversValve
from railsim.sim_core.controls import (
    VALVE_EMERGENCY,
    VALVE_FILL,
    VALVE_FIRST_SERVICE,
    VALVE_FULL_SERVICE,
    VALVE_LAP,
    VALVE_RELEASE,
)
from railsim.sim_core.units import ATMOSPHERE_BAR, STEP

# A handle between two detents counts as in the nearer.
FILL_BELOW: Final = (VALVE_FILL + VALVE_RELEASE) / 2
RELEASE_BELOW: Final = (VALVE_RELEASE + VALVE_LAP) / 2
LAP_BELOW: Final = (VALVE_LAP + VALVE_FIRST_SERVICE) / 2
EMERGENCY_FROM: Final = (VALVE_FULL_SERVICE + VALVE_EMERGENCY) / 2

FILL_FACTOR: Final = 5.4 / 5.0
LAP_MAKE_UP_RATE: Final = 0.15  # bar/s
_SERVICE_RATE: Final = 0.4  # full applications a second
_RELEASE_RATE: Final = 0.7
_RELAY_GAIN: Final = 20.0  # 1/s; near the pipe's own admittance, so that waves die at the valve
_FEED_FLOW: Final = 45.0  # l/s for each bar by which the main reservoir exceeds the pipe
_VENT_RATE: Final = 14.0  # share of a vehicle's pipe that an open end lets out in a second
_LAMINAR_DAMPING: Final = 0.4  # 1/s

_SENSITIVITY: Final = 0.09  # bar; a fall of 0.6 bar in 6 s is noticed within 1.2 s
_INSENSITIVITY: Final = 0.012  # bar/s; a fall of 0.3 bar in 60 s is not
_CHAMBER: Final = 0.5  # bar of one vehicle's pipe
_CHAMBER_RATE: Final = 4.0  # bar/s


@kernel
def hose_flow(ahead: BrakeState, behind: BrakeState, kind: BrakeType) -> float:
    """Accelerate the air in the hose between two vehicles; returns its flow in l/s."""
    flow = ahead.hose_flow + ahead.hose_conductance * (ahead.pipe - behind.pipe) * STEP
    absolute = ahead.pipe + ATMOSPHERE_BAR
    friction = _LAMINAR_DAMPING * absolute + kind.pipe_friction * abs(flow)
    ahead.hose_flow = flow * absolute / (absolute + friction * STEP)
    return ahead.hose_flow


@kernel
def update_pipe(brake: BrakeState, kind: BrakeType, inflow: float) -> None:
    """One vehicle's length of pipe, with `inflow` l/s from its hoses."""
    pipe = brake.pipe + inflow * STEP / kind.pipe_volume
    lost = pipe * (kind.leak_rate + brake.open_ends * _VENT_RATE) * STEP

    brake.reference = max(
        min(pipe, kind.released_pressure), brake.reference - _INSENSITIVITY * STEP
    )
    drop = kind.released_pressure - pipe
    if brake.chamber > 0.0 or brake.reference - pipe > _SENSITIVITY:
        if drop < _SENSITIVITY / 2 and brake.automatic == 0.0:
            brake.chamber = 0.0
        elif brake.chamber < _CHAMBER and not kind.vacuum:
            brake.chamber += _CHAMBER_RATE * STEP
            lost += clamp(kind.response_drop + 0.05 - drop, 0.0, _CHAMBER_RATE * STEP)

    # The tail of a wave may overshoot the atmosphere's pressure; then air flows in instead.
    lost = min(lost, pipe)
    brake.pipe = pipe - lost
    brake.air_used += lost * kind.pipe_volume


@kernel
def service_share(position: float) -> float:
    """How much of a full application a position of the handle asks for."""
    travel = VALVE_FULL_SERVICE - VALVE_FIRST_SERVICE
    return clamp((position - VALVE_FIRST_SERVICE) / travel, 0.0, 1.0)


@kernel
def set_drivers_valve(
    valve: DriversValve,
    brake: BrakeState,
    kind: BrakeType,
    position: float,
    other_share: float,
    ep_on: bool,
) -> float:
    """Move the equalising reservoir; returns the flow in l/s that would bring the pipe to it.

    `other_share` is the application that the AFB or a logic block asks for; the stronger acts.
    """
    share = max(service_share(position), other_share)
    lapped = RELEASE_BELOW <= position < LAP_BELOW
    span = kind.full_service_drop
    if lapped:
        valve.service_share = max(valve.service_share, share)
    else:
        valve.service_share = share
    if ep_on and kind.ep_apply_rate > 0.0 and not kind.ep_vents_pipe:
        share = 0.0

    target = kind.released_pressure - share * span
    if lapped and (share == 0.0 or target >= valve.equalising):
        if not kind.holds_lap:
            valve.equalising = brake.pipe
        shortfall = max(valve.equalising - brake.pipe, 0.0) * _RELAY_GAIN
        return min(shortfall, LAP_MAKE_UP_RATE) * kind.pipe_volume

    rate = _SERVICE_RATE if target < valve.equalising else _RELEASE_RATE
    if position < FILL_BELOW and share == 0.0:
        target *= FILL_FACTOR
        rate *= 4.0
    valve.equalising = approach(valve.equalising, target, rate * span)
    return (valve.equalising - brake.pipe) * _RELAY_GAIN * kind.pipe_volume


@kernel
def feed_pipe(
    brake: BrakeState, kind: BrakeType, source: BrakeState, source_kind: BrakeType, flow: float
) -> None:
    """Let `flow` l/s into the pipe, as far as the air source has it, or out if negative."""
    air = flow * STEP
    if air <= 0.0:
        air = max(air, -brake.pipe * kind.pipe_volume)
        brake.air_used -= air
    elif kind.vacuum or source_kind.main_volume == 0.0:
        # With no reservoir to draw on, the exhauster or compressor works straight on the pipe.
        if source_kind.compressor_delivery > 0.0:
            running = 1.0 if source.compressor_running else 0.0
            air = min(air, source_kind.compressor_delivery * running * STEP)
        source.air_delivered += air
    else:
        excess = max(source.main - brake.pipe, 0.0)
        air = min(air, excess * min(_FEED_FLOW * STEP, source_kind.main_volume / 2))
        source.main -= air / source_kind.main_volume
    brake.pipe += air / kind.pipe_volume


@kernel
def vent_pipe(valve: DriversValve, brake: BrakeState, kind: BrakeType) -> None:
    """An emergency application: the pipe is opened wide, and the feed is shut."""
    lost = brake.pipe * _VENT_RATE * STEP
    brake.pipe -= lost
    brake.air_used += lost * kind.pipe_volume
    valve.equalising = brake.pipe
    valve.service_share = 1.0
