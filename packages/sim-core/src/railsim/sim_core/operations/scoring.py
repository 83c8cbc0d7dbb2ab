"""How well a train is driven: its stops, and the points that follow from the run."""

from collections.abc import Sequence
from enum import Enum
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from railsim.sim_core.events import Event, EventKind
from railsim.sim_core.operations.timetable import Timetable, TimetableKind
from railsim.sim_core.units import KMH, TICK

if TYPE_CHECKING:
    from railsim.sim_core.simulation import Simulation
    from railsim.sim_core.views.train import Train

BASE_POINTS: Final = 1000
JOULES_PER_KWH: Final = 3.6e6
_HALT_SPEED = 1 * KMH
_STOP_REACH = 200.0
_FREE_ERROR = 5.0
_FREE_DEVIATION = 30.0
_FREE_OVERSPEED = 3 * KMH


class StopRecord(NamedTuple):
    """A stop that was made. `error` in m is positive beyond the mark, `delay` in s when late."""

    name: str
    error: float
    delay: float


class Deduction(Enum):
    """What points are lost for."""

    StoppingError = "stopping_error"
    Punctuality = "punctuality"
    ForcedBraking = "forced_braking"
    Overspeed = "overspeed"
    Energy = "energy"


def stop_deductions(stop: StopRecord) -> tuple[int, int]:
    """The points that a stop costs for its place and for its time."""
    per_minute = 20 if stop.delay > 0 else 10
    off_time = per_minute * abs(stop.delay) / 60 if abs(stop.delay) > _FREE_DEVIATION else 0
    return int(2 * max(abs(stop.error) - _FREE_ERROR, 0)), int(off_time)


class StopLog:
    """The stops of one train. Only the next in its timetable can be made."""

    def __init__(self, train: "Train", timetable: Timetable, start_of_day: float) -> None:
        self.timetable = timetable
        self.records: list[StopRecord] = []
        self.next_stop = 0
        self._train = train
        self._start_of_day = start_of_day
        # A train never arrives at the station where it begins.
        if len(timetable.stops) > 1 and self._error() is not None:
            self.next_stop = 1

    def note_halt(self, time: float) -> None:
        error = self._error()
        if error is None:
            return
        timetable, stop = self.timetable, self.timetable.stops[self.next_stop]
        delay = timetable.delay(stop.arrival, run_time=time, start_of_day=self._start_of_day)
        self.records.append(StopRecord(stop.name, error, delay))
        self.next_stop += 1
        if timetable.kind == TimetableKind.Daily:
            self.next_stop %= len(timetable.stops)

    def _error(self) -> float | None:
        if self.next_stop >= len(self.timetable.stops):
            return None
        stop, lead = self.timetable.stops[self.next_stop], self._train.lead_point
        error = (lead.s - stop.s) * lead.direction * self._train.cab_direction
        return error if lead.edge == stop.edge and abs(error) <= _STOP_REACH else None


class Scoring:
    """A controller that scores the player's train, and logs the stops of every timetabled one.

    `start_of_day` is the time of day, in seconds, at which the run begins.
    """

    def __init__(self, player: "Train", *, start_of_day: float = 0.0) -> None:
        self.bonus = 0
        """Points from a scenario's events."""
        self.logs: dict[int, StopLog] = {}
        """By the index of the train."""
        self._player = player
        self._start_of_day = start_of_day
        self._overspeed_ticks = 0
        self._was_moving = False
        self._final: list[int] | None = None

    def follow(self, train: "Train", timetable: Timetable) -> None:
        """Log a train's stops from now on."""
        self.logs[train.index] = StopLog(train, timetable, self._start_of_day)

    def stops_of(self, train: "Train") -> tuple[StopRecord, ...]:
        return tuple(self.logs[train.index].records) if train.index in self.logs else ()

    @property
    def deductions(self) -> dict[Deduction, int]:
        """The points lost so far, or up to `close`."""
        stops = [stop_deductions(stop) for stop in self.stops_of(self._player)]
        points = self._final or [
            sum(for_place for for_place, _ in stops),
            sum(for_time for _, for_time in stops),
            100 * self._player.protection.forced_brakings,
            5 * self._overspeed_ticks // round(1 / TICK),
            int(0.1 * self._player.energy / JOULES_PER_KWH),
        ]
        return dict(zip(Deduction, points, strict=True))

    @property
    def total(self) -> int:
        return max(BASE_POINTS + self.bonus - sum(self.deductions.values()), 0)

    def close(self) -> None:
        """The run is over: what the train does from now on costs nothing."""
        self._final = list(self.deductions.values())

    def tick(self, simulation: "Simulation", events: Sequence[Event]) -> None:
        player = self._player
        row = player.record
        speed = abs(row.speed)
        # The train's limit is the lowest under it, so it is a cheap first test.
        if speed > row.speed_limit + _FREE_OVERSPEED:
            self._overspeed_ticks += speed > player.vehicles[0].line_speed + _FREE_OVERSPEED
        moving = speed > _HALT_SPEED
        if self._was_moving and not moving and player.index in self.logs:
            self.logs[player.index].note_halt(simulation.time)
        self._was_moving = moving
        for event in events:
            halted = event.kind == EventKind.TrainStopped and event.train != player.index
            if halted and event.train in self.logs:
                self.logs[event.train].note_halt(simulation.time)

    def snapshot(self) -> dict[str, Any]:
        return {
            "bonus": self.bonus,
            "overspeed_ticks": self._overspeed_ticks,
            "was_moving": self._was_moving,
            "final": self._final,
            "logs": [
                [train, log.next_stop, [list(record) for record in log.records]]
                for train, log in self.logs.items()
            ],
        }

    def restore(self, data: dict[str, Any]) -> None:
        self.bonus, self._overspeed_ticks = data["bonus"], data["overspeed_ticks"]
        self._was_moving, self._final = data["was_moving"], data["final"]
        for train, next_stop, records in data["logs"]:
            self.logs[train].next_stop = next_stop
            self.logs[train].records = [StopRecord(*record) for record in records]
