"""From the levers to what the train is asked to do: the AFB and the interlocks."""

from typing import Final

from railsim.jit import kernel
from railsim.sim_core.arithmetic import clamp
from railsim.sim_core.brakes.pipe import EMERGENCY_FROM, LAP_BELOW
from railsim.sim_core.drives.records import TractionBlock
from railsim.sim_core.records import TrainState, VehicleState, VehicleType
from railsim.sim_core.units import KMH, STEP

_DOORS_TRIP_SPEED: Final = 5 * KMH
_AFB_BAND: Final = 10 * KMH  # of error, for the full handle
_AFB_TRIM_TIME: Final = 10.0  # s
_AFB_SETTLED: Final = 0.02  # m/s²
_AFB_LEAD: Final = 6.0  # s by which it anticipates a falling guided speed
_AFB_GUIDED_MARGIN: Final = 2 * KMH  # above the guided speed, from where it adds air
_AFB_GUIDED_BAND: Final = 8 * KMH
_AFB_ROLLING_BACK: Final = -0.05  # m/s
_AFB_STOPPING: Final = 0.5  # share of a full application that brings it to rest
_FIRST_STEP: Final = 0.2  # share of a full application below which no valve responds


@kernel
def _hold_speed(train: TrainState, kind: VehicleType) -> None:
    cab, command = train.cab, train.command
    guided = train.protection.guided_speed
    target = min(cab.afb_target * kind.dial_speed, guided)
    # Only a smooth fall is a braking curve; a jump is a new target.
    fall = (command.afb_target - target) / STEP if target == guided else 0.0
    command.afb_target_fall += (
        (fall if 0.0 < fall < 40.0 else 0.0) - command.afb_target_fall
    ) * STEP
    command.afb_target = target
    speed = train.speed * command.direction
    demand = (target - command.afb_target_fall * _AFB_LEAD - speed) / _AFB_BAND

    # The trim takes out the error that gradient and drag leave. It moves only once the speed has
    # settled, so it does not wind up on the way there.
    total = demand + command.afb_trim
    if abs(train.acceleration) < _AFB_SETTLED and abs(total) < 1.0 and train.moving:
        command.afb_trim = clamp(command.afb_trim + demand * STEP / _AFB_TRIM_TIME, -1.0, 1.0)
    elif demand * command.afb_trim < 0.0:
        command.afb_trim -= command.afb_trim * STEP / 2.0

    cap = cab.throttle if cab.throttle > 0.0 else 1.0
    if cab.throttle < 0.0:
        cap = cab.throttle
    elif cab.brake_valve >= LAP_BELOW or cab.direct_brake > 0.0:
        cap = 0.0
    command.handle = clamp(total, -1.0, cap)
    air = -total - (1.0 if kind.has_dynamic_brake and cab.reverser > 0 else 0.0)
    if command.afb_target_fall > 0.05:
        # Under a braking curve there is no room to wait for the dynamic brake to fall short.
        air = max(air, -total * 0.5 + command.afb_target_fall / train.service_deceleration - 0.3)
    # The LZB intervenes before the usual band is used up, and a goods brake is slow to bite.
    foreseen = speed + train.acceleration * command.direction * _AFB_LEAD
    air = max(air, (foreseen - guided - _AFB_GUIDED_MARGIN) / _AFB_GUIDED_BAND)
    if target < 1.0 * KMH:
        command.handle = min(command.handle, 0.0)
        air = max(air, _AFB_STOPPING if speed < _AFB_BAND else 0.0)
    if air > 0.0:
        command.brake_share = min(_FIRST_STEP + (1.0 - _FIRST_STEP) * air, 1.0)
    cannot_start = command.handle <= 0.0 or train.block != TractionBlock.None_
    if speed < _AFB_ROLLING_BACK or (speed <= 0.0 and cannot_start):
        command.direct_brake = 1.0


@kernel
def read_levers(train: TrainState, cab_vehicle: VehicleState, kind: VehicleType) -> None:
    cab, command, protection = train.cab, train.command, train.protection
    command.handle, command.direct_brake, command.brake_share = cab.throttle, cab.direct_brake, 0.0
    command.direction = cab.reverser * train.cab_direction
    if cab.afb and kind.has_afb and cab.reverser != 0 and cab_vehicle.supply.live:
        _hold_speed(train, kind)
    else:
        command.afb_trim = command.afb_target_fall = 0.0

    doors_trip = train.doors.unlocked and abs(train.speed) > _DOORS_TRIP_SPEED
    pulled = cab.emergency_valve and kind.brake.has_emergency_valve
    by_driver = cab.brake_valve >= EMERGENCY_FROM or pulled
    command.emergency = by_driver or doors_trip or protection.emergency_brake
    if protection.emergency_brake or protection.traction_cut:
        command.block = TractionBlock.TrainProtection
    elif train.doors.unlocked:
        command.block = TractionBlock.DoorsOpen
    elif (
        by_driver or train.valve.pipe_open or cab_vehicle.brake.pipe < kind.brake.emergency_pressure
    ):
        command.block = TractionBlock.EmergencyBrake
    elif cab.reverser == 0:
        command.block = TractionBlock.ReverserNeutral
    else:
        command.block = TractionBlock.None_
