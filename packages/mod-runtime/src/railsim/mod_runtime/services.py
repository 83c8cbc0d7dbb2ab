"""Runs an operating day: puts each service's train on the line, and away again."""

import math
from collections.abc import Collection, Sequence
from typing import Any, Final, NamedTuple

import msgspec

from railsim.mod_runtime.staff import Staff, Working, departure_delay
from railsim.mod_runtime.stock import Depot, Diagram
from railsim.sim_core import Simulation, Train
from railsim.sim_core.events import Event
from railsim.sim_core.operations import Day, Scoring, StopRecord
from railsim.sim_core.operations.journeys import AT_STOP
from railsim.sim_core.operations.paths import Path
from railsim.sim_core.operations.timetable import DAY
from railsim.sim_core.signalling import Movement, YardKind
from railsim.sim_core.units import STEPS_PER_SECOND
from railsim.track_model import TrackPosition

#: A train appears this long before its departure, and is put away this long after its arrival.
BEFORE_DEPARTURE: Final = 300.0
_AFTER_ARRIVAL: Final = 180.0
_FOR_STABLING: Final = 600.0
_AFTER_A_LATE_ARRIVAL: Final = 60.0
# One that joins between two stops is put so far ahead of its plan, since it starts from a stand.
_HEAD_START: Final = 60.0


class Incidents(NamedTuple):
    forced_brakings: int = 0
    signals_passed_at_stop: int = 0
    collisions: int = 0

    @classmethod
    def of(cls, train: Train, since: Sequence[int] = (0, 0, 0)) -> "Incidents":
        counts = (train.protection.forced_brakings, train.signals_passed_at_stop, train.collisions)
        return cls(*(now - then for now, then in zip(counts, since, strict=True)))


class Turn(msgspec.Struct):
    """A service on one date. Times are seconds of the run."""

    service: int
    departure: float
    delay: float
    train: int | None = None
    arrived: float | None = None
    #: While it runs, the train's counts from before; once it is over, its own.
    incidents: Incidents = Incidents()
    stops: list[StopRecord] = []


class _Memory(msgspec.Struct):
    current: list[Turn]
    past: list[Turn]
    idle: list[int]


class Services:
    """The controller of a day. `diagrams` has one entry for each of its services."""

    def __init__(
        self,
        day: Day,
        diagrams: Sequence[Diagram],
        simulation: Simulation,
        scoring: Scoring,
        staff: Staff,
        *,
        seed: int,
        mean_delay: float,
    ) -> None:
        self.day, self.diagrams = day, diagrams
        self.depot = Depot(simulation, staff)
        self.current: list[Turn] = []
        """Those that are running, or waiting for free track."""
        self.past: list[Turn] = []
        self._simulation, self._scoring, self._staff = simulation, scoring, staff
        self._seed, self._mean_delay = seed, mean_delay
        self._opening: dict[int, list[int]] = {}
        for index, service in enumerate(day.services):
            second = math.ceil(service.departure - BEFORE_DEPARTURE - staff.start_of_day)
            if diagrams[index].can_run:
                self._opening.setdefault(second % round(DAY), []).append(index)

    def give(self, service: int, train: Train) -> None:
        """Start the player's service with a train that is on the line."""
        planned = self.day.services[service].departure - self._staff.start_of_day
        turn = Turn(service, (planned + DAY / 2) % DAY - DAY / 2, 0.0)
        self.current.append(turn)
        self._begin(turn, train, 0)

    def open_those_under_way(self, keep_clear: Collection[int]) -> None:
        """At the start of a run. No train is put on the edges in `keep_clear` yet."""
        own = [turn.service for turn in self.current]
        turns = []
        for index in (index for indices in self._opening.values() for index in indices):
            service = self.day.services[index]
            since = (self._staff.start_of_day - service.departure + BEFORE_DEPARTURE) % DAY
            if index not in own and since <= BEFORE_DEPARTURE + service.duration:
                turns.append(self._turn(index, BEFORE_DEPARTURE - since))
        self.current += sorted(turns, key=lambda turn: (turn.departure, turn.service))
        self._dispatch(keep_clear)

    def turn_of(self, train: Train) -> Turn | None:
        return next((turn for turn in self.current if turn.train == train.index), None)

    def results(self) -> list[Turn]:
        """Every turn so far by departure, each with its own stops and incidents."""
        turns = [*self.past, *map(self._result, self.current)]
        return sorted(turns, key=lambda turn: (turn.departure, turn.service))

    def _result(self, turn: Turn) -> Turn:
        if turn.train is None:
            return turn
        train = self._simulation.trains[turn.train]
        incidents, stops = Incidents.of(train, turn.incidents), self._scoring.stops_of(train)
        return msgspec.structs.replace(turn, incidents=incidents, stops=list(stops))

    def _turn(self, index: int, departure: float) -> Turn:
        date = int((self._staff.start_of_day + departure) // DAY)
        name = f"{index} {self.day.services[index].number} {date}"
        delay = departure_delay(self._seed, name, self._mean_delay) if departure > 0 else 0.0
        return Turn(index, departure, delay)

    def tick(self, simulation: Simulation, events: Sequence[Event]) -> None:
        second, rest = divmod(simulation.step_count, STEPS_PER_SECOND)
        if rest:
            return
        for index in self._opening.get(second % round(DAY), ()):
            early = (self.day.services[index].departure - self._staff.start_of_day - second) % DAY
            if not any(t.service == index and t.departure > second for t in self.current):
                self.current.append(self._turn(index, second + early))
        if self.current:
            for turn in self.current[:]:
                if turn.train is not None:
                    self._watch(turn, simulation.trains[turn.train])
            self._dispatch(())

    def _dispatch(self, keep_clear: Collection[int]) -> None:
        now = self._simulation.time
        for turn in self.current[:]:
            if turn.train is not None or now < turn.departure + turn.delay - BEFORE_DEPARTURE:
                continue
            diagram = self.diagrams[turn.service]
            place = self._place_under_way(diagram) if turn.departure < 0 else (diagram.origin, 0)
            if place is None or now > turn.departure + DAY / 2:
                # It was over before the run began, or has found no free track for half a day.
                self.current.remove(turn)
                self.past += [turn] * (place is not None)
            elif place[0].edge not in keep_clear:
                calls = self._staff.calls(diagram.service.timetable)[place[1] :]
                if train := self.depot.put_out(diagram, place[0], calls):
                    self._begin(turn, train, place[1])

    def _place_under_way(self, diagram: Diagram) -> tuple[TrackPosition, int] | None:
        """Where a service should be by now, and its next stop. `None` if it has arrived."""
        simulation, (length, lead) = self._simulation, diagram.shape
        timetable = diagram.service.timetable
        railway, switches = simulation.railway, simulation.interlocking.switches
        path = Path.behind(railway, diagram.origin, length, switches)

        def late(planned: float) -> float:
            start_of_day = self._staff.start_of_day
            return timetable.delay(planned, run_time=simulation.time, start_of_day=start_of_day)

        behind, left = -lead, 0.0
        for index, stop in enumerate(timetable.stops):
            mark = path.reach(stop.edge, stop.s, behind - AT_STOP)
            if mark is None:
                path = path.turned(behind + lead, length)
                if (mark := path.reach(stop.edge, stop.s, behind - length)) is None:
                    continue
            to_go, is_last = -late(stop.arrival), index + 1 == len(timetable.stops)
            path.extend_to(mark + lead)
            if index and to_go > _HEAD_START:
                share = (left + _HEAD_START) / (left + to_go)
                return path.position(behind + share * (mark - behind) + lead), index
            if late(stop.departure) < 0 and not is_last:
                return path.position(mark + lead), index
            behind, left = mark, late(stop.departure)
        return None

    def _begin(self, turn: Turn, train: Train, next_stop: int) -> None:
        diagram = self.diagrams[turn.service]
        turn.train, turn.incidents = train.index, Incidents.of(train)
        train.number = diagram.service.number
        self._simulation.interlocking.set_movement(train.index, Movement.Train)
        log = self._scoring.follow(train, diagram.service.timetable, once=True, next_stop=next_stop)
        # One that has yet to get to its first stop sets off as soon as it is there.
        not_before = turn.departure + turn.delay if log.next_stop else 0.0
        self._staff.begin(
            train, Working(shunt=diagram.stabling_job, not_before=not_before, is_put_away=True)
        )

    def _watch(self, turn: Turn, train: Train) -> None:
        now, diagram = self._simulation.time, self.diagrams[turn.service]
        drivers, log = self._staff.drivers, self._scoring.logs[train.index]
        due = turn.departure + diagram.service.duration
        if turn.arrived is None and not train.record.moving:
            # A person may have missed a stop, which leaves the later ones unrecorded.
            by_hand = not drivers.is_driving(train) and now >= due - _AFTER_ARRIVAL
            at_the_end = by_hand and log.error_at(len(log.timetable.stops) - 1) is not None
            if log.is_complete or at_the_end or drivers.is_done(train):
                turn.arrived = now
        if train.in_service:
            if turn.arrived is None or self._staff.has_person(train):
                return
            if diagram.yard is None:
                closes = max(due + _AFTER_ARRIVAL, turn.arrived + _AFTER_A_LATE_ARRIVAL)
            elif diagram.yard.kind == YardKind.Portal and drivers.is_done(train):
                closes = now
            else:
                closes = max(due, turn.arrived) + _FOR_STABLING
            if now < closes:
                return
        self.past.append(self._result(turn))
        self.current.remove(turn)
        self._staff.end(train)
        self.depot.put_away(train, diagram.yard)

    def snapshot(self) -> Any:
        return msgspec.to_builtins(_Memory(self.current, self.past, self.depot.idle))

    def restore(self, data: Any) -> None:
        memory = msgspec.convert(data, _Memory)
        self.current, self.past, self.depot.idle = memory.current, memory.past, memory.idle
