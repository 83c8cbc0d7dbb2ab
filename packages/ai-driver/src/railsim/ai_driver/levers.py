"""The throttle and the brake valves, for all drivers in one compiled call."""

from typing import Final

from railsim.ai_driver.keys import work_keys
from railsim.ai_driver.pace import Pace, judge
from railsim.ai_driver.records import STANDING, Driver
from railsim.jit import Table, entry, kernel
from railsim.sim_core.arithmetic import clamp
from railsim.sim_core.controls import (
    VALVE_EMERGENCY,
    VALVE_FIRST_SERVICE,
    VALVE_FULL_SERVICE,
    VALVE_RELEASE,
)
from railsim.sim_core.records import TrainState, VehicleState
from railsim.sim_core.units import KMH, TICK

#: Share of the valve's service range below which no control valve responds.
_DEAD_SHARE: Final = 0.18
_HOLDING_SHARE: Final = 0.45
_SETTLING_TIME: Final = 7.0  # s in which it closes a gap to the speed that it wants
_COMFORTABLE_ACCELERATION: Final = 1.0
_NOTCHING_UP: Final = 0.12  # of the throttle's travel in a second
_NOTCHING_DOWN: Final = 0.5
_THROTTLE_RESPONSE: Final = 1.0  # 1/s
_SLIP_SPEED: Final = 0.4
_SANDING_SLIP: Final = 0.1  # below the slip at which creep control holds a wheel
_AIR_BRAKE_EXCESS: Final = 1 * KMH
_DIRECT_BRAKE_SPEED: Final = 2.0
_SANDING_SPEED: Final = 25 * KMH
#: Below this, a long goods train draws up to its stop with short full applications.
_DRAWING_UP_SPEED: Final = 30 * KMH
_CREEPING: Final = 0.15
_LAST_METRES: Final = 10.0
#: A stop with this tolerance is at least so far short of an obstacle. One at a platform has less.
_OBSTACLE_TOLERANCE: Final = 10.0
#: It leaves the braking curve once this share of the planned deceleration would do.
_LETTING_GO_SHARE: Final = 0.4
#: Or once it could go this much faster, lest it crawl from a speed limit to a stop far ahead.
_BELOW_THE_CURVE: Final = 5 * KMH
#: It takes no power while releasing brakes still hold back more than this, in m/s².
_DRAGGING: Final = 0.35


@kernel
def _feel(driver: Driver, train: TrainState, vehicles: Table[VehicleState], pace: Pace) -> float:
    """What a driver knows from gauges and seat. Returns the worst wheel spin."""
    pace.speed = train.speed * train.cab_direction
    pace.acceleration = clamp((pace.speed - driver.last_speed) / TICK, -3.0, 3.0)
    driver.last_speed = pace.speed
    braking = traction = slope = slip = 0.0
    for index in range(train.first_vehicle, train.first_vehicle + train.vehicle_count):
        vehicle = vehicles[index]
        braking += vehicle.rail_braking
        traction += vehicle.rail_traction * train.cab_direction
        slope += vehicle.slope_force * train.cab_direction
        if vehicle.rail_traction != 0.0:
            slip = max(slip, abs(vehicle.slip))
    pace.braking, pace.traction = braking / train.inertia, traction / train.inertia
    pace.slope = slope / train.inertia

    # Friction changes with speed and load, so it learns what an application gives.
    if abs(driver.air_share - driver.steady_share) > 0.15:
        driver.steady_share, driver.steady_time = driver.air_share, 0.0
    driver.steady_time += TICK
    settled = driver.steady_time > driver.dead_time + driver.apply_time * driver.air_share
    if settled and driver.air_share > 0.1 and pace.speed > 0.5 and train.cab.direct_brake == 0.0:
        found = pace.braking / (driver.air_share * train.service_deceleration)
        rate = TICK / (2.0 + driver.apply_time / 2)
        driver.brake_gain += (clamp(found, 0.4, 2.5) - driver.brake_gain) * rate
    pace.service = train.service_deceleration * driver.brake_gain
    return slip


@kernel
def _work_levers(driver: Driver, train: TrainState, pace: Pace, slip: float) -> None:
    cab, protection = train.cab, train.protection
    cab.afb = cab.emergency_valve = False
    cab.auto_cutoff = cab.auto_fireman = True
    # Once a wheel has spun, the sand stays on until the train is under way.
    cab.sanding = cab.throttle > 0.0 and (
        slip > _SANDING_SLIP or (cab.sanding and pace.speed < _SANDING_SPEED)
    )
    if not driver.waiting:
        cab.reverser = 1
    to_go = driver.stop_at - protection.odometer
    standing = abs(pace.speed) < STANDING
    driver.settled = standing and (to_go < driver.stop_tolerance or pace.powered_speed < 0.2)
    # Uphill the gradient does the stopping, and the brakes must be on by the time that it has.
    last_moment = max(_CREEPING, -3.0 * pace.slope)
    arriving = to_go <= 0.0 or (to_go < driver.stop_tolerance - 1.0 and pace.speed < last_moment)
    if _is_an_emergency(driver, train, pace, to_go):
        _set_brake_valve(driver, train, 1.0)
        cab.brake_valve, cab.throttle, cab.sanding = VALVE_EMERGENCY, 0.0, True
        return
    held = driver.waiting or train.doors.unlocked or protection.emergency_brake
    if held or arriving or driver.settled:
        cab.throttle, cab.direct_brake = 0.0, 1.0 if pace.speed < _DIRECT_BRAKE_SPEED else 0.0
        driver.braking = driver.on_curve = False
        share = _HOLDING_SHARE + 1.5 * abs(pace.slope) / train.service_deceleration
        if pace.speed > _DIRECT_BRAKE_SPEED and not protection.emergency_brake:
            share = max(share, (pace.needed + pace.slope) / pace.service)
        _set_brake_valve(driver, train, min(share, 1.0) if to_go > -1.0 or standing else 1.0)
        return

    stalling = pace.speed < last_moment and pace.acceleration < -0.1 and pace.slope < 0.0
    cab.direct_brake = 1.0 if stalling or pace.speed < -STANDING else 0.0
    wanted = _braking_wanted(driver, pace, to_go)
    if not driver.braking:
        _set_brake_valve(driver, train, 0.0)
        _work_throttle(driver, train, pace, slip)
        return
    cab.throttle = 0.0
    _set_brake_valve(driver, train, clamp(wanted / pace.service, 0.01, 1.0))
    cab.sanding = pace.needed > 2.0 * driver.deceleration and pace.speed > _SANDING_SPEED
    # The locomotive's own brake is quick, and makes up what the train's still lacks.
    if pace.speed < _DIRECT_BRAKE_SPEED and to_go < _LAST_METRES and wanted > pace.braking + 0.1:
        cab.direct_brake = 1.0


@kernel
def _is_an_emergency(driver: Driver, train: TrainState, pace: Pace, to_go: float) -> bool:
    """Whether full service looks too weak for the obstacle ahead. It then lasts to a stand."""
    if train.cab.brake_valve == VALVE_EMERGENCY:
        return pace.speed > STANDING
    if pace.speed < _DIRECT_BRAKE_SPEED or driver.stop_tolerance < _OBSTACLE_TOLERANCE:
        return False
    deceleration = max(pace.service - pace.slope, pace.braking - pace.slope, 0.05)
    room = to_go + _OBSTACLE_TOLERANCE
    # Slow brakes count only once the valve has nothing more to give, or they would always alarm.
    if driver.air_share == 1.0 and pace.speed > _DRAWING_UP_SPEED:
        lacking = max(1.0 - pace.braking / pace.service, 0.0)
        room -= pace.speed * lacking**2 * driver.apply_time / 2
    return pace.speed**2 > 2 * deceleration * room


@kernel
def _braking_wanted(driver: Driver, pace: Pace, to_go: float) -> float:
    """The deceleration that the air brakes should give. Decides whether they are used at all."""
    # What gradient and resistance do to the train by themselves.
    drift = pace.acceleration + pace.braking - pace.traction
    if pace.needed >= driver.deceleration:
        driver.on_curve = True
    elif to_go > _LAST_METRES and (
        pace.needed < _LETTING_GO_SHARE * driver.deceleration
        or pace.powered_speed > pace.speed + _BELOW_THE_CURVE
    ):
        driver.on_curve = False
    excess = pace.speed + pace.acceleration * (driver.dead_time + 2.0) - pace.ceiling
    slowing = (excess + _AIR_BRAKE_EXCESS) / (_SETTLING_TIME / 2 + driver.apply_time / 2)
    slowing = min(slowing, max(driver.deceleration, slowing / 2))
    # Downhill, letting go near the curve would put the train beyond it before the brakes are back.
    running_away = pace.slope > 0.03 and pace.speed > 0.9 * pace.powered_speed
    past_the_curve = pace.powered_speed < min(pace.speed, pace.ceiling)
    if driver.on_curve or running_away:
        slowing = max(slowing, pace.needed)

    if abs(pace.speed) < STANDING:
        driver.braking = driver.on_curve = False
    elif driver.on_curve or excess > _AIR_BRAKE_EXCESS or (running_away and past_the_curve):
        driver.braking = True
    elif slowing + drift <= 0.0:
        driver.braking = False
    return slowing + drift


@kernel
def _work_throttle(driver: Driver, train: TrainState, pace: Pace, slip: float) -> None:
    cab = train.cab
    wanted = (pace.powered_speed - pace.speed) / _SETTLING_TIME
    if pace.speed < 3.0 and wanted > 0.0:
        wanted *= 2.0
    wanted = min(wanted, _COMFORTABLE_ACCELERATION)
    rate = _THROTTLE_RESPONSE * (wanted - pace.acceleration) / driver.pull
    if abs(pace.speed) < STANDING:
        rate = max(rate, _NOTCHING_UP / 4)
    if slip > _SLIP_SPEED:
        rate = -_NOTCHING_UP
    throttle = cab.throttle + clamp(rate, -_NOTCHING_DOWN, _NOTCHING_UP) * TICK

    # The dynamic brake only holds the speed; ahead of a target the train is left to coast.
    lowest = min(cab.throttle, 0.0) if pace.speed > STANDING else 0.0
    if pace.speed > pace.ceiling - _AIR_BRAKE_EXCESS:
        lowest = -1.0
    dragging = pace.braking > _DRAGGING - 3.0 * min(pace.slope, 0.0) and cab.direct_brake == 0.0
    too_fast = pace.speed > pace.ceiling + _AIR_BRAKE_EXCESS / 2
    highest = 0.0 if train.protection.traction_cut or too_fast or dragging else 1.0
    cab.throttle = clamp(throttle, lowest, highest)


@kernel
def _set_brake_valve(driver: Driver, train: TrainState, share: float) -> None:
    """`share` is of the brake force of a full service application."""
    driver.air_share = share
    position = _DEAD_SHARE + (1.0 - _DEAD_SHARE) * share
    position = VALVE_FIRST_SERVICE + position * (VALVE_FULL_SERVICE - VALVE_FIRST_SERVICE)
    train.cab.brake_valve = position if share > 0.0 else VALVE_RELEASE


@entry
def drive(
    drivers: Table[Driver],
    paces: Table[Pace],
    trains: Table[TrainState],
    vehicles: Table[VehicleState],
    step: int,
) -> bool:
    """One tick for every driver. Whether any of them wants the planner."""
    pace, wanted = paces[0], False
    for driver in drivers:
        if not driver.active:
            continue
        train = trains[driver.train]
        slip = _feel(driver, train, vehicles, pace)
        work_keys(driver, train)
        judge(driver, train.protection, pace)
        _work_levers(driver, train, pace, slip)

        standing, phase = pace.speed < STANDING, train.protection.lzb.phase
        if (
            train.protection.odometer >= driver.think_at
            or step >= driver.think_step
            or standing != driver.was_standing
            or phase != driver.last_phase
        ):
            driver.wants_planner = wanted = True
        driver.was_standing, driver.last_phase = standing, phase
    return wanted
