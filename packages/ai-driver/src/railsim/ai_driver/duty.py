"""A driver's working: the stops to make, and where in it the train is."""

import math
from enum import IntEnum, auto

import msgspec

from railsim.ai_driver.planning import change_cab
from railsim.ai_driver.punctuality import cruising_speed
from railsim.ai_driver.records import STANDING, Driver
from railsim.ai_driver.shunting import Shunting
from railsim.sim_core.operations.paths import Path
from railsim.sim_core.operations.timetable import Stop, Timetable, TimetableKind
from railsim.sim_core.signalling import Movement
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
    Shunting = auto()
    Secured = auto()  # its shunting job is over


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
    #: Whether a daily timetable is worked only once.
    once: bool = False
    #: It does not set off before this time, nor from a stop while it is held.
    not_before: float = 0.0
    is_held: bool = False
    shunting: Shunting | None = None
    #: The time and odometer reading of its last progress, and whether it has stalled since.
    progress: tuple[float, float] = (0.0, 0.0)
    has_stalled: bool = False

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
        assert duty.timetable is not None
        later = duty.timetable.stops[duty.next_stop :]
        faces_away = all(_way_to(simulation, train, each) is None for each in later)
        if faces_away and train.distance == 0 and duty.next_stop == 0 and not train.record.moving:
            change_cab(train, -train.cab_direction)
            return
        duty.next_stop += 1


def _way_to(simulation: Simulation, train: Train, stop: Stop, sense: int = 1) -> float | None:
    """How far it is to a stop, whatever the switches; with a `sense` of −1, after turning."""
    heading, half = train.cab_direction * sense, train.vehicles[0].spec.length / 2
    lead = half if heading > 0 else train.length - half
    mark = Path.under(simulation, train, heading).reach(stop.edge, stop.s, -lead - _ARRIVAL_REACH)
    return None if mark is None else mark + lead


def _turn_if_need_be(simulation: Simulation, train: Train, duty: Duty) -> None:
    assert duty.timetable is not None
    stops = duty.timetable.stops
    if (following := _stop_after(duty)) < len(stops):
        ahead, behind = (_way_to(simulation, train, stops[following], way) for way in (1, -1))
        if ahead is None and behind is not None:
            change_cab(train, -train.cab_direction)


def _keep_time(
    simulation: Simulation, train: Train, duty: Duty, driver: Driver, *, seen: bool
) -> None:
    timetable, stop = duty.timetable, duty.stop
    if not timetable or not stop or (distance := _way_to(simulation, train, stop)) is None:
        return
    late = timetable.delay(stop.arrival, run_time=simulation.time, start_of_day=duty.start_of_day)
    here = train.protection.record.odometer
    in_sight = seen and driver.stop_at > here + distance - _ARRIVAL_REACH
    driver.top_speed = cruising_speed(
        driver, here=here, speed=abs(train.speed), distance=distance, time=-late, in_sight=in_sight
    )


def _is_missed(simulation: Simulation, train: Train, duty: Duty) -> bool:
    """Whether the train was sent another way, from which it can reach only later stops."""
    assert duty.timetable is not None
    ways = (_way_to(simulation, train, stop) for stop in duty.timetable.stops[duty.next_stop :])
    return next(ways) is None and any(way is not None for way in ways)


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
    if duty.stage == Stage.Dwelling and duty.is_held:
        duty.leaves_at = max(duty.leaves_at, now + 2 * _DOOR_CLOSING_TIME)
    if duty.stage == Stage.ClosingDoors and now >= duty.leaves_at:
        duty.stage, duty.next_stop = Stage.Running, _stop_after(duty)
        if duty.has_moved:
            # It came out of a siding under Sh 1, and no main signal may follow to say so.
            simulation.interlocking.set_movement(train.index, Movement.Train)
    if duty.stage == Stage.Dwelling and now >= duty.leaves_at - _DOOR_CLOSING_TIME:
        duty.stage, driver.doors_open = Stage.ClosingDoors, False
        _turn_if_need_be(simulation, train, duty)

    if duty.stage == Stage.Running and (stop := duty.stop) is not None:
        distance = distance_to_stop(simulation, train, stop, sight)
        here = train.protection.record.odometer
        if distance is not None:
            held = driver.stop_at - here < driver.stop_tolerance or driver.settled
            near = _ARRIVAL_REACH if held or not duty.has_moved else _STOP_TOLERANCE
            if standing and distance < near:
                _arrive(simulation, train, duty, driver, stop)
            elif distance < -4 * _ARRIVAL_REACH:
                duty.next_stop = _stop_after(duty)
                return now
            elif here + distance < driver.stop_at:
                driver.stop_at, driver.stop_tolerance = here + distance, _STOP_TOLERANCE
        elif _is_missed(simulation, train, duty):
            duty.next_stop += 1
            return now
        if duty.stage == Stage.Running and timetable.kind == TimetableKind.Daily:
            _keep_time(simulation, train, duty, driver, seen=distance is not None)
    if duty.stage == Stage.Running and duty.stop is None and timetable.stops:
        duty.stage = Stage.Finished

    if duty.stage == Stage.Dwelling:
        return duty.leaves_at - _DOOR_CLOSING_TIME
    return duty.leaves_at if duty.stage == Stage.ClosingDoors else math.inf


def _stop_after(duty: Duty) -> int:
    assert duty.timetable is not None
    count = len(duty.timetable.stops)
    repeats = duty.timetable.kind == TimetableKind.Daily and count > 1 and not duty.once
    return (duty.next_stop + 1) % count if repeats else duty.next_stop + 1


def _arrive(simulation: Simulation, train: Train, duty: Duty, driver: Driver, stop: Stop) -> None:
    assert duty.timetable is not None
    now = simulation.time
    late = duty.timetable.delay(stop.departure, run_time=now, start_of_day=duty.start_of_day)
    # At the origin the passengers are on board already.
    dwell = SHORTEST_DWELL if duty.has_moved else 0.0
    duty.stage, duty.leaves_at = Stage.Dwelling, max(now - late, now + dwell, duty.not_before)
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
