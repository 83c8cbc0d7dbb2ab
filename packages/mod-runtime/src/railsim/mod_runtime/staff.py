"""Who drives which train, and to what."""

import hashlib
import math
from collections.abc import Sequence
from typing import Annotated, Any, Final

import msgspec

from railsim.ai_driver import Drivers, Move
from railsim.ai_driver.drivers import secure
from railsim.mod_runtime.notices import notice, stall_notice
from railsim.sim_core import KMH, Simulation, Train
from railsim.sim_core.events import Event, EventKind
from railsim.sim_core.motion.contact import COLLISION_SPEED
from railsim.sim_core.operations import ScenarioRunner, Scoring, Stop, Timetable
from railsim.sim_core.operations.journeys import Call
from railsim.sim_core.operations.signaller import Signaller
from railsim.sim_core.operations.timetable import DAY
from railsim.sim_core.shunter import ShuntResult
from railsim.sim_core.units import STEPS_PER_SECOND

_IMPACTS: Final = (EventKind.BuffersMet, EventKind.TrackEndMet)


def departure_delay(seed: int, name: str, mean: float) -> float:
    """Whole seconds, exponentially distributed. It depends on nothing but its arguments."""
    digest = hashlib.blake2b(f"{seed} {name}".encode(errors="replace"), digest_size=6).digest()
    return float(round(-mean * math.log1p(-int.from_bytes(digest, "big") / 2**48)))


class Working(msgspec.Struct):
    """What a train is to do, whoever drives it. Its timetable is in its `StopLog`."""

    #: A halt after the timetable's last stop, at the portal that it leaves by.
    portal: Stop | None = None
    shunt: list[Move] = []
    next_move: int = 0
    not_before: float = 0.0
    #: Whether it is taken off the running line when it is over.
    is_put_away: bool = False
    #: The next stop when its routes were last planned.
    planned_for: int = 0


class _Memory(msgspec.Struct):
    workings: list[tuple[int, Working]]
    taken: list[int]
    stalls_told: Annotated[int, msgspec.Meta(ge=0)]


class Staff:
    """A controller that gives drivers and the signaller their orders, and tells the player."""

    def __init__(
        self,
        simulation: Simulation,
        scoring: Scoring,
        runner: ScenarioRunner,
        signaller: Signaller,
        *,
        start_of_day: float,
    ) -> None:
        self.signaller = signaller
        self.drivers = Drivers(signaller)
        self.start_of_day = start_of_day
        self.workings: dict[int, Working] = {}
        self.taken: list[int] = []
        """Trains that people other than the player are driving."""
        self._simulation, self._scoring, self._runner = simulation, scoring, runner
        self._stalls_told = 0

    def has_person(self, train: Train) -> bool:
        scoring = self._scoring
        return train.index in self.taken or (scoring.is_scoring and scoring.player is train)

    def begin(self, train: Train, working: Working) -> None:
        """Have the train routed, and driven unless a person is on it."""
        self.workings[train.index] = msgspec.convert(msgspec.to_builtins(working), Working)
        self._guide(train)
        if not self.has_person(train):
            self.put_driver_on(train)

    def end(self, train: Train) -> None:
        self.drivers.release(train)
        self.signaller.forget(train)
        self.hold(train, held=False)
        self.workings.pop(train.index, None)
        self._scoring.logs.pop(train.index, None)
        secure(train)

    def put_driver_on(self, train: Train) -> None:
        """It goes on from the stop that the train is at, or the next."""
        working = self.workings.get(train.index, Working())
        log = self._scoring.logs.get(train.index)
        self.drivers.assign(
            train,
            self._timetable(train),
            next_stop=log.current_stop if log else 0,
            start_of_day=self.start_of_day,
            once=log is not None and log.once,
            not_before=working.not_before,
            shunt=working.shunt,
            next_move=working.next_move,
        )
        self.drivers.hold(train, train.index in self.signaller.held)

    def take_driver_off(self, train: Train) -> None:
        if train.index in self.workings and self.drivers.is_driving(train):
            self.workings[train.index].next_move = self.drivers.next_move(train)
        self.drivers.release(train)

    def hand_over(self, train: Train) -> bool:
        """A person has left it. Whether the AI takes it on; otherwise it is secured."""
        has_work = train.index in self.workings and train.in_service
        if not has_work:
            self.drivers.release(train)
            secure(train)
        elif not self.drivers.is_driving(train):
            self.put_driver_on(train)
        return has_work

    def hold(self, train: Train, *, held: bool) -> None:
        others = [index for index in self.signaller.held if index != train.index]
        self.signaller.held = sorted(others + [train.index] * held)
        self.drivers.hold(train, held)

    def calls(self, timetable: Timetable, not_before: float = 0.0) -> list[Call]:
        """Its stops, with their departures in seconds of the run."""
        now, calls = self._simulation.time, []
        for stop in timetable.stops:
            late = timetable.delay(stop.departure, run_time=now, start_of_day=self.start_of_day)
            calls.append(Call(stop.edge, stop.s, max(now - late, not_before)))
        return calls

    def _timetable(self, train: Train) -> Timetable | None:
        log, working = self._scoring.logs.get(train.index), self.workings.get(train.index)
        if working is None or working.portal is None:
            return log.timetable if log else None
        timetable = log.timetable if log else Timetable(number=train.number, stops=())
        return msgspec.structs.replace(timetable, stops=(*timetable.stops, working.portal))

    def _guide(self, train: Train) -> None:
        working, timetable = self.workings[train.index], self._timetable(train)
        if timetable is None or not train.in_service:
            return
        log = self._scoring.logs.get(train.index)
        calls = self.calls(timetable, working.not_before)
        following = working.planned_for = log.next_stop if log else 0
        made, ahead = calls[following - 1] if following else None, calls[following:]
        if log and log.repeats and log.records and not following:
            made = calls[-1]
            ahead = [
                call._replace(departure=call.departure + DAY * (call.departure < made.departure))
                for call in calls
            ]
        self.signaller.guide(train, ahead, made=made, vanishes=working.is_put_away)

    def tick(self, simulation: Simulation, events: Sequence[Event]) -> None:
        for event in events:
            if event.kind == EventKind.ShuntAnswer and event.train == self._scoring.player.index:
                self._runner.post(notice("notice-shunter", answer=ShuntResult(event.subject).name))
            elif event.kind in _IMPACTS and event.value > COLLISION_SPEED:
                name = simulation.trains[event.train].label
                speed = f"{event.value / KMH:.0f}"
                self._runner.post(notice("notice-collision", train=name, speed=speed))
        if self.workings and simulation.step_count % STEPS_PER_SECOND == 0:
            self._plan_anew(simulation)
        if len(self.drivers.stalls) > self._stalls_told:
            self._runner.post(stall_notice(self.drivers.stalls[self._stalls_told]))
            self._stalls_told += 1

    def _plan_anew(self, simulation: Simulation) -> None:
        strays, self.signaller.strays = self.signaller.strays, []
        for index, working in self.workings.items():
            log, train = self._scoring.logs.get(index), simulation.trains[index]
            starts_over = log and log.repeats and log.next_stop == 0 < working.planned_for
            if log and not starts_over:
                working.planned_for = log.next_stop
            if starts_over or index in strays:
                self._guide(train)

    def snapshot(self) -> Any:
        memory = _Memory(list(self.workings.items()), self.taken, self._stalls_told)
        return msgspec.to_builtins(memory)

    def restore(self, data: Any) -> None:
        memory = msgspec.convert(data, _Memory)
        self.signaller.check_trains(dict(memory.workings))
        self.workings, self.taken = dict(memory.workings), memory.taken
        self._stalls_told = memory.stalls_told
