"""From the pipe to the wheel: control valve, reservoirs, cylinder and friction."""

from typing import Final

from railsim.jit import Table, kernel
from railsim.sim_core.arithmetic import Point, approach, clamp, lookup, notched
from railsim.sim_core.brakes.records import BrakeState, BrakeType
from railsim.sim_core.units import KMH, STEP

# The leaflets time an application up to 95 % and a release down to 0.4 bar.
APPLIED_SHARE: Final = 0.95
RELEASED_BAR: Final = 0.4

RAPID_SPEED: Final = 60 * KMH
ASSUMED_MAIN_BAR: Final = 9.0
"""Where a vehicle starts, and what a train whose files state no main reservoir always has."""
_DIRECT_RATE: Final = 2.0  # bar/s
_SINGLE_RELEASE_RISE: Final = 0.1  # bar
_PARKING_RATE: Final = 1 / 3  # 1/s
_SPRING_APPLIES_BELOW: Final = 4.5  # bar
_TRACK_BRAKE_SPEED: Final = 50 * KMH
_TRACK_BRAKE_PIPE_SHARE: Final = 4.0 / 5.0
_TRACK_BRAKE_RATE: Final = 1.0  # 1/s
_TRACK_BRAKE_FALL: Final = 0.008 / KMH
_COMPRESSOR_ON_BELOW: Final = 8.0
_COMPRESSOR_OFF_AT: Final = 10.0
_MAIN_PIPE_FLOW: Final = 30.0  # l/s for each bar between two main reservoirs


@kernel
def control_valve(brake: BrakeState, kind: BrakeType, speed: float, release_button: bool) -> None:
    """Turn the drop in the pipe into the pressure that the automatic brake asks for."""
    drop = kind.released_pressure - brake.pipe
    if not kind.graduated:
        if brake.applied:
            # Coming up from an emergency application, it holds until the pipe passes full service.
            lowest = kind.released_pressure - kind.full_service_drop
            brake.turning_point = max(min(brake.turning_point, brake.pipe), lowest)
            brake.applied = brake.pipe < brake.turning_point + _SINGLE_RELEASE_RISE
        else:
            brake.turning_point = max(brake.turning_point, brake.pipe)
            falling = brake.pipe < brake.turning_point - _SINGLE_RELEASE_RISE
            brake.applied = falling and drop > kind.response_drop
            if brake.applied:
                brake.turning_point = brake.pipe
        drop = kind.released_pressure - brake.turning_point if brake.applied else 0.0

    if release_button and kind.has_release_button:
        brake.cancelled_drop = drop
    elif brake.cancelled_drop > 0.0:
        deepened = drop > brake.cancelled_drop + 0.1 * kind.full_service_drop
        vented = brake.pipe < kind.emergency_pressure
        brake.cancelled_drop = 0.0 if deepened or vented else min(brake.cancelled_drop, drop)
    cancelled = brake.cancelled_drop > 0.0
    if brake.automatic == 0.0 and (cancelled or drop <= kind.response_drop):
        return

    setting = brake.setting
    share = clamp(
        (drop - kind.response_drop) / (kind.full_service_drop - kind.response_drop), 0.0, 1.0
    )
    ceiling = setting.full_pressure
    if speed > kind.high_stage_speed or (kind.high_stage_in_emergency and share > 0.98):
        ceiling *= kind.high_stage
    target = max(share * ceiling, min(setting.retained_pressure, brake.automatic))
    if cancelled:
        target, rate = 0.0, _DIRECT_RATE
    elif target > brake.automatic:
        rate = APPLIED_SHARE * ceiling / setting.apply_time
    elif brake.automatic > ceiling:
        rate = _DIRECT_RATE  # the high stage is dropped by a valve of its own
    else:
        rate = max(ceiling - RELEASED_BAR, RELEASED_BAR) / setting.release_time
    brake.automatic = approach(brake.automatic, target, rate)


@kernel
def recharge_auxiliary(brake: BrakeState, kind: BrakeType) -> None:
    room = min(brake.pipe, kind.released_pressure) - brake.auxiliary
    if room > 0.0 and kind.auxiliary_volume > 0.0:
        # The flow dies away as the pressures meet, which keeps it from exciting the pipe.
        air = min(room * 0.5, brake.setting.recharge_rate) * STEP * kind.auxiliary_volume
        air = min(air, room * kind.pipe_volume / 2)
        brake.auxiliary += air / kind.auxiliary_volume
        brake.pipe -= air / kind.pipe_volume


@kernel
def control_direct_and_ep(
    brake: BrakeState, kind: BrakeType, direct_handle: float, ep_share: float
) -> None:
    brake.direct = approach(brake.direct, direct_handle * kind.direct_pressure, _DIRECT_RATE)
    if kind.ep_apply_rate > 0.0:
        # The same stages as the pipe would give, so that the two ways of braking agree.
        dead = kind.response_drop / kind.full_service_drop
        share = notched(max(ep_share - dead, 0.0) / (1.0 - dead), kind.ep_steps)
        target = 0.0 if brake.cancelled_drop > 0.0 else share * brake.setting.full_pressure
        rate = kind.ep_apply_rate if target > brake.ep else kind.ep_release_rate
        brake.ep = approach(brake.ep, target, rate)


@kernel
def fill_cylinder(
    brake: BrakeState, kind: BrakeType, source: BrakeState, source_kind: BrakeType
) -> None:
    """Bring the cylinder to the highest pressure asked for, as far as its reservoir can."""
    other = max(brake.direct, brake.ep)
    rise = min(max(brake.automatic, other), kind.pressure_limit) - brake.cylinder
    if rise > 0.0 and kind.cylinder_volume > 0.0:
        from_main = kind.fed_from_main or other > brake.automatic
        if from_main and source_kind.main_volume > 0.0 and source.main > brake.auxiliary:
            ratio = kind.cylinder_volume / source_kind.main_volume
            rise = clamp((source.main - brake.cylinder) / (1.0 + ratio), 0.0, rise)
            source.main -= rise * ratio
        elif from_main and source_kind.main_volume == 0.0 and kind.direct_pressure > 0.0:
            brake.air_delivered += rise * kind.cylinder_volume
        else:
            ratio = kind.cylinder_volume / kind.auxiliary_volume
            rise = clamp((brake.auxiliary - brake.cylinder) / (1.0 + ratio), 0.0, rise)
            brake.auxiliary -= rise * ratio
        brake.air_used += rise * kind.cylinder_volume
    brake.cylinder += rise


@kernel
def apply_friction(brake: BrakeState, kind: BrakeType, points: Table[Point], speed: float) -> None:
    """The forces of the cylinder and the track brake at this speed."""
    setting = brake.setting
    if kind.friction_curve.count > 0:
        friction = lookup(points, kind.friction_curve, speed)
    else:
        friction = (1.0 + kind.friction_rise * speed) / (1.0 + setting.friction_fall * speed)
    per_bar = setting.force_per_bar * friction
    if speed > RAPID_SPEED:
        per_bar *= setting.rapid_factor
    brake.wheel_force = per_bar * brake.cylinder
    brake.automatic_force = per_bar * min(max(brake.automatic, brake.ep), brake.cylinder)

    if setting.track_brake_force > 0.0:
        deep = brake.pipe < _TRACK_BRAKE_PIPE_SHARE * kind.released_pressure
        lowered = 1.0 if deep and speed > _TRACK_BRAKE_SPEED else 0.0
        brake.track_brake = approach(brake.track_brake, lowered, _TRACK_BRAKE_RATE)
        force = brake.track_brake * setting.track_brake_force
        brake.rail_force = force / (1.0 + _TRACK_BRAKE_FALL * speed)


@kernel
def apply_parking_brake(brake: BrakeState, kind: BrakeType, wanted: bool, main: float) -> None:
    on = (
        wanted or brake.setting.hand_brake or (kind.spring_parking and main < _SPRING_APPLIES_BELOW)
    )
    brake.parking = approach(brake.parking, 1.0 if on else 0.0, _PARKING_RATE)
    # Both work the same rigging, so the forces do not add.
    brake.wheel_force = max(brake.wheel_force, brake.parking * kind.parking_force)


@kernel
def run_compressor(
    brake: BrakeState, kind: BrakeType, source: BrakeState, source_kind: BrakeType, powered: bool
) -> None:
    """Charge the vehicle's main reservoir, and share its air with the train's."""
    if kind.main_volume > 0.0 and source_kind.main_volume > 0.0:
        smaller = min(kind.main_volume, source_kind.main_volume)
        shared = (brake.main - source.main) * min(_MAIN_PIPE_FLOW * STEP, smaller / 4)
        brake.main -= shared / kind.main_volume
        source.main += shared / source_kind.main_volume
    if kind.vacuum or source_kind.main_volume == 0.0:
        brake.compressor_running = powered and kind.compressor_delivery > 0.0
        return
    tank, volume = source, source_kind.main_volume
    if kind.main_volume > 0.0:
        tank, volume = brake, kind.main_volume
    cut_out = _COMPRESSOR_OFF_AT if brake.compressor_running else _COMPRESSOR_ON_BELOW
    brake.compressor_running = powered and kind.compressor_delivery > 0.0 and tank.main < cut_out
    if brake.compressor_running:
        tank.main += kind.compressor_delivery * STEP / volume
        brake.air_delivered += kind.compressor_delivery * STEP
