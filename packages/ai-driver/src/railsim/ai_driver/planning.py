"""Turns the view ahead into the few numbers that the driving kernel follows."""

import math
from typing import NamedTuple

from railsim.ai_driver.pace import MARGIN, PZB_MARGIN, PZB_TIME_IN_HAND
from railsim.ai_driver.records import MOST_RESTRICTIONS, Driver
from railsim.sim_core.controls import Input
from railsim.sim_core.protection import pzb as rules
from railsim.sim_core.protection.records import Transmitter
from railsim.sim_core.protection.supervision import ignores_magnets, is_live
from railsim.sim_core.signalling import Ahead, AheadKind, Movement, Outlook, look_ahead
from railsim.sim_core.signalling.lzb_curves import decelerations
from railsim.sim_core.simulation import Simulation
from railsim.sim_core.units import GRAVITY, KMH
from railsim.sim_core.views.train import Train
from railsim.track_model import LineConductorPayload

SIGHT = 4000.0
PLANNED_DECELERATION = 0.5
#: It plans with this share of what a full service application gives, and of the LZB's curve.
_SERVICE_SHARE = 0.65
_LZB_SHARE = 0.85
_GENTLEST_DECELERATION = 0.05
_REPLAN_DISTANCE = 500.0
#: How far short of each thing it stops, and how much further short is near enough.
_STAND_OFF = {
    AheadKind.Signal: (20.0, 30.0),
    AheadKind.BlockMarker: (20.0, 30.0),
    AheadKind.Train: (30.0, 30.0),
    AheadKind.TrackEnd: (10.0, 15.0),
    AheadKind.SpeedLimit: (10.0, 15.0),  # of 0, which closes the track
}
_SPARE_RESTRICTIONS = 2
_SIGNALS_MAGNET_REACH = 30.0
_RELEASE_SIGHT = 1300.0
_SLOWEST_RELEASE_ASPECT = 30 * KMH


class Restriction(NamedTuple):
    """Metres ahead of the leading end, and m/s."""

    start: float
    end: float
    speed: float


def survey(simulation: Simulation, train: Train, *, as_train: bool) -> Outlook:
    """The view from the cab, far enough for the weakest brakes."""
    deceleration = min(PLANNED_DECELERATION, _SERVICE_SHARE * train.service_deceleration) / 2
    sight = max(SIGHT, min(train.speed**2 / (2 * deceleration) + 1500.0, 20_000.0))
    return look_ahead(
        simulation,
        train,
        sight,
        heading=train.cab_direction,
        movement=Movement.Train if as_train else None,
    )


def learn_train(simulation: Simulation, train: Train, driver: Driver) -> None:
    """What the driver takes from the brake sheet."""
    vehicles = train.vehicles
    first = train.record.first_vehicle
    rows = [simulation.tables.vehicles.rows[first + n] for n in range(len(vehicles))]
    mass = train.mass
    driver.apply_time = sum(row.brake.setting.apply_time * row.mass for row in rows) / mass
    driver.release_time = sum(row.brake.setting.release_time * row.mass for row in rows) / mass
    driver.dead_time = 0.8 + train.length / 200
    powered = sum(vehicle.mass for vehicle in vehicles if vehicle.spec.fitted_drives)
    driver.pull = max(0.25 * GRAVITY * powered / mass, 0.05)


def change_cab(train: Train, heading: int) -> None:
    """Go to the cab that looks that way, +1 towards vehicle 0. The train must be standing."""
    if train.cab_direction != heading:
        train.set_control(Input.Reverser, 0.5)
        train.set_control(Input.CabEnd, heading < 0)


def add_restriction(driver: Driver, here: float, restriction: Restriction) -> None:
    """To a finished plan, which has room for `_SPARE_RESTRICTIONS` more."""
    index, (start, end, speed) = driver.restriction_count, restriction
    driver.restricted_at[index], driver.restricted_until[index] = here + start, here + end
    driver.restricted_speed[index] = max(speed, 1 * KMH)
    driver.restriction_count += 1


def plan(simulation: Simulation, train: Train, driver: Driver, outlook: Outlook) -> Ahead | None:
    """Write the plan for the view ahead. Returns the obstacle that it ends at, if any."""
    here, obstacle = train.protection.record.odometer, outlook.stop
    driver.top_speed = train.max_speed - MARGIN
    driver.deceleration = _deceleration(simulation, train, outlook)
    driver.stop_at, driver.stop_tolerance = math.inf, 0.0
    if obstacle is not None:
        stand_off, driver.stop_tolerance = _STAND_OFF[obstacle.kind]
        driver.stop_at = here + obstacle.distance - stand_off

    reach = math.inf if obstacle is None else obstacle.distance
    magnets = _live_magnets(simulation, train, outlook, reach)
    restrictions = [
        *_limits(simulation, train, outlook),
        *(one for magnet in magnets for one in _for_magnet(train, driver, *magnet)),
    ]
    restrictions = sorted(r for r in restrictions if r.speed < driver.top_speed and r.start < reach)
    driver.think_at = here + _REPLAN_DISTANCE
    room = MOST_RESTRICTIONS - _SPARE_RESTRICTIONS
    if len(restrictions) > room:
        # What does not fit is covered by one restriction that is at least as strict.
        rest = restrictions[room - 1 :]
        restrictions[room - 1 :] = [
            Restriction(rest[0].start, math.inf, min(r.speed for r in rest))
        ]
    driver.restriction_count = 0
    for restriction in restrictions:
        add_restriction(driver, here, restriction)

    passable = (d for d, kind in magnets if kind == Transmitter.Magnet2000Hz)
    nearest = next((d for d in passable if d < reach - _SIGNALS_MAGNET_REACH), math.inf)
    driver.override_at = here + nearest
    driver.may_release = not any(distance < _RELEASE_SIGHT for distance, _ in magnets) and not any(
        item.kind == AheadKind.Signal and item.speed <= _SLOWEST_RELEASE_ASPECT
        for item in outlook.items
        if item.distance < _RELEASE_SIGHT
    )
    return obstacle


def _deceleration(simulation: Simulation, train: Train, outlook: Outlook) -> float:
    network, record = simulation.railway.network, train.protection.record
    fall = max(outlook.steepest_fall(network), 0.0)
    # A wet rail takes a good part of what the brakes can pass to it.
    service = min(train.service_deceleration, 1.5 * simulation.tables.world.adhesion)
    planned = min(PLANNED_DECELERATION, _SERVICE_SHARE * (service - GRAVITY * fall))
    cable_ahead = any(
        isinstance(network.devices[item.subject].payload, LineConductorPayload)
        for item in outlook.items
        if item.kind == AheadKind.Device
    )
    if record.lzb.fitted and (cable_ahead or record.odometer < record.lzb.cable_until):
        planned = min(planned, _LZB_SHARE * decelerations(record.data, fall=fall)[0])
    return max(planned, _GENTLEST_DECELERATION)


def _limits(simulation: Simulation, train: Train, outlook: Outlook) -> list[Restriction]:
    """A lower speed binds the front, and a higher one waits for the rear."""
    length = train.length
    limits = [Restriction(-length, run, speed - MARGIN) for speed, run in outlook.lapsing]
    start, speed = -length, outlook.line_speed
    for item in outlook.items:
        if item.kind == AheadKind.SpeedLimit:
            limits.append(Restriction(start, item.distance + length, speed - MARGIN))
            start, speed = item.distance, item.speed
        elif item.kind == AheadKind.Signal and 0 < item.speed < math.inf:
            end = item.distance + item.length + length
            limits.append(Restriction(item.distance, end, item.speed - MARGIN))
    limits.append(Restriction(start, math.inf, speed - MARGIN))
    if simulation.interlocking.movement(train.index) == Movement.Shunting:
        limits.append(Restriction(-length, math.inf, outlook.limit - MARGIN))
    # Of those that bind already, only one that outlasts every stricter one matters.
    binding = sorted((r for r in limits if r.start <= 0), key=lambda r: (r.speed, -r.end))
    kept: list[Restriction] = []
    for restriction in binding:
        if not kept or restriction.end > kept[-1].end:
            kept.append(restriction)
    return [*kept, *(restriction for restriction in limits if restriction.start > 0)]


def _live_magnets(
    simulation: Simulation, train: Train, outlook: Outlook, reach: float
) -> list[tuple[float, Transmitter]]:
    record, tables = train.protection.record, simulation.tables
    if not record.pzb.fitted or record.pzb_isolated:
        return []
    ignored = record.lzb.telegram.end_at - record.odometer if ignores_magnets(record) else 0.0
    live = []
    for item in outlook.items:
        if item.kind == AheadKind.Device and ignored < item.distance <= reach:
            device = tables.devices[item.subject]
            is_magnet = Transmitter.Magnet500Hz <= device.transmitter <= Transmitter.Magnet2000Hz
            if is_magnet and (
                device.signal < 0 or is_live(device, tables.signals[device.signal], math.inf)
            ):
                live.append((item.distance, Transmitter(device.transmitter)))
    return live


def _for_magnet(
    train: Train, driver: Driver, distance: float, kind: Transmitter
) -> list[Restriction]:
    """The speeds at which a magnet's supervision can be kept to with ordinary braking."""
    record = train.protection.record
    pzb, there = record.pzb, record.odometer + distance
    if kind == Transmitter.Magnet2000Hz:
        return [Restriction(distance, distance + 50, rules.OVERRIDE_SPEED - PZB_MARGIN)]
    if kind == Transmitter.Magnet1000Hz:
        speed = rules.hz1000_speed(pzb) - PZB_MARGIN
        time = rules.hz1000_time(pzb) - PZB_TIME_IN_HAND
        run = speed * time + driver.deceleration * time**2 / 2
        if there < pzb.hz1000_until and pzb.released:
            run = 0.0
        return [Restriction(distance + run, distance + run, speed)]
    start, end = rules.HZ500_START_SPEED[pzb.category], rules.HZ500_END_SPEED[pzb.category]
    if there < pzb.hz1000_until and (there < pzb.restrictive_until or abs(train.speed) < 3):
        start = rules.HZ500_RESTRICTIVE_START_SPEED[pzb.category]
        end = rules.HZ500_RESTRICTIVE_END_SPEED
    curve_end = distance + rules.HZ500_CURVE_LENGTH
    return [
        Restriction(distance, curve_end, start - PZB_MARGIN),
        Restriction(curve_end, distance + rules.HZ500_SHORT_LENGTH, end - PZB_MARGIN),
    ]
