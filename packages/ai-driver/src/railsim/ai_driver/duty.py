"""A driver's working: the stops to make, and where in it the train is."""

import math
from enum import IntEnum, auto

import msgspec

from railsim.ai_driver.records import STANDING, Driver
from railsim.sim_core.operations.timetable import Stop, Timetable, TimetableKind
from railsim.sim_core.simulation import Simulation
from railsim.sim_core.views.train import Train
from railsim.track_model import PlatformPayload

SHORTEST_DWELL = 20.0
_DOOR_CLOSING_TIME = 4.0
#: It draws up again if it has stopped further short than this.
_STOP_TOLERANCE = 3.0
#: A train this near to a stop, or held this near by a signal, is at it.
_ARRIVAL_REACH = 50.0
_SEARCH = 50_000.0


class Stage(IntEnum):
    StartingUp = 0
    Running = auto()
    Dwelling = auto()
    ClosingDoors = auto()
    Finished = auto()


class Duty(msgspec.Struct):
    timetable: Timetable | None
    start_of_day: float
    next_stop: int
    stage: Stage = Stage.StartingUp
    has_moved: bool = False
    leaves_at: float = 0.0
    #: What the plan was made from.
    revision: int = -1
    edges: list[int] = []
    at_track_end: bool = False

    @property
    def stop(self) -> Stop | None:
        if self.timetable is None or self.next_stop >= len(self.timetable.stops):
            return None
        return self.timetable.stops[self.next_stop]


def distance_to_stop(
    simulation: Simulation, train: Train, stop: Stop, reach: float
) -> float | None:
    """From the middle of the first vehicle; negative behind it, `None` if not within `reach`."""
    network, switches = simulation.railway.network, simulation.interlocking.switches
    first = train.vehicles[0]
    middle = network.advance(train.front, -first.spec.length / 2, switches)
    if train.cab_direction < 0:
        middle = middle.reversed()
    behind = network.distance(middle.reversed(), stop.edge, stop.s, switches, within=reach)
    ahead = network.distance(middle, stop.edge, stop.s, switches, within=reach)
    if behind is not None and (ahead is None or behind < _ARRIVAL_REACH):
        return -behind
    return ahead


def skip_stops_behind(simulation: Simulation, train: Train, duty: Duty) -> None:
    """For a driver who takes over on the way."""
    while (stop := duty.stop) is not None:
        distance = distance_to_stop(simulation, train, stop, _SEARCH)
        if distance is None or distance > -_ARRIVAL_REACH:
            return
        duty.next_stop += 1


def follow_timetable(
    simulation: Simulation, train: Train, duty: Duty, driver: Driver, sight: float
) -> float:
    """Add the next stop to a fresh plan, and see to arrival and departure.

    Returns the time at which it must be asked again.
    """
    now, timetable = simulation.time, duty.timetable
    standing = abs(train.speed) < STANDING
    duty.has_moved = duty.has_moved or not standing
    if timetable is None:
        return math.inf
    if duty.stage == Stage.Dwelling and now >= duty.leaves_at - _DOOR_CLOSING_TIME:
        duty.stage, driver.doors_open = Stage.ClosingDoors, False
    if duty.stage == Stage.ClosingDoors and now >= duty.leaves_at:
        duty.stage = Stage.Running
        _aim_at_next_stop(duty)

    if duty.stage == Stage.Running and (stop := duty.stop) is not None:
        distance = distance_to_stop(simulation, train, stop, sight)
        here = train.protection.record.odometer
        if distance is not None:
            held = driver.stop_at - here < driver.stop_tolerance or driver.settled
            near = _ARRIVAL_REACH if held or not duty.has_moved else _STOP_TOLERANCE
            if standing and distance < near:
                _arrive(simulation, train, duty, driver, stop)
            elif distance < -4 * _ARRIVAL_REACH:
                _aim_at_next_stop(duty)
                return now
            elif here + distance < driver.stop_at:
                driver.stop_at, driver.stop_tolerance = here + distance, _STOP_TOLERANCE
    if duty.stage == Stage.Running and duty.stop is None and timetable.stops:
        duty.stage = Stage.Finished

    if duty.stage == Stage.Dwelling:
        return duty.leaves_at - _DOOR_CLOSING_TIME
    return duty.leaves_at if duty.stage == Stage.ClosingDoors else math.inf


def _aim_at_next_stop(duty: Duty) -> None:
    assert duty.timetable is not None
    duty.next_stop += 1
    stops = duty.timetable.stops
    if duty.timetable.kind == TimetableKind.Daily and len(stops) > 1:
        duty.next_stop %= len(stops)


def _arrive(simulation: Simulation, train: Train, duty: Duty, driver: Driver, stop: Stop) -> None:
    assert duty.timetable is not None
    now = simulation.time
    late = duty.timetable.delay(stop.departure, run_time=now, start_of_day=duty.start_of_day)
    # At the origin the passengers are on board already.
    dwell = SHORTEST_DWELL if duty.has_moved else 0.0
    duty.stage, duty.leaves_at = Stage.Dwelling, max(now - late, now + dwell)
    driver.doors_open = duty.leaves_at > now + 2 * _DOOR_CLOSING_TIME
    driver.door_side = _platform_side(simulation, train)


def _platform_side(simulation: Simulation, train: Train) -> int:
    """+1 for the driver's right, which it also is where the line has no platform."""
    network = simulation.railway.network
    for stretch in network.walk(train.rear, train.length, simulation.interlocking.switches):
        low, high = sorted((stretch.start, stretch.end))
        for device in (network.devices[number] for number in network.devices_on(stretch.edge)):
            platform = device.payload
            if isinstance(platform, PlatformPayload) and low - platform.length <= device.s <= high:
                leftward = device.lateral_offset * stretch.direction * train.cab_direction
                return -1 if leftward > 0 else 1
    return 1
