"""How well a train is driven: its stops, and the points that follow from the run."""

from collections.abc import Sequence
from enum import Enum
from typing import TYPE_CHECKING, Annotated, Any, Final, NamedTuple

import msgspec

from railsim.sim_core.events import Event, EventKind
from railsim.sim_core.memories import Flag, check_types
from railsim.sim_core.operations.timetable import Timetable, TimetableKind
from railsim.sim_core.units import KMH, TICKS_PER_SECOND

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


_SavedLogs = list[tuple[int, Timetable, bool, int, list[StopRecord]]]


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

    def __init__(
        self, train: "Train", timetable: Timetable, start_of_day: float, *, once: bool = False
    ) -> None:
        self.timetable = timetable
        self.once = once
        self.records: list[StopRecord] = []
        self.next_stop = 0
        self._train = train
        self._start_of_day = start_of_day

    @property
    def repeats(self) -> bool:
        return self.timetable.kind == TimetableKind.Daily and not self.once

    @property
    def is_complete(self) -> bool:
        return self.next_stop >= len(self.timetable.stops)

    @property
    def current_stop(self) -> int:
        """The stop that the train is still at; else `next_stop`."""
        last = self.next_stop - 1
        if last < 0 and self.records:
            last += len(self.timetable.stops)
        return last if last >= 0 and self.error_at(last) is not None else self.next_stop

    def note_halt(self, time: float) -> None:
        error = self.error_at(self.next_stop)
        if error is None:
            return
        timetable, stop = self.timetable, self.timetable.stops[self.next_stop]
        delay = timetable.delay(stop.arrival, run_time=time, start_of_day=self._start_of_day)
        self.records.append(StopRecord(stop.name, error, delay))
        self.next_stop += 1
        if self.repeats:
            self.next_stop %= len(timetable.stops)

    def error_at(self, index: int) -> float | None:
        """Metres by which the train is beyond a stop; `None` if it is nowhere near."""
        if index >= len(self.timetable.stops) or not self._train.in_service:
            return None
        stop, lead = self.timetable.stops[index], self._train.lead_point
        error = (lead.s - stop.s) * lead.direction * self._train.cab_direction
        return error if lead.edge == stop.edge and abs(error) <= _STOP_REACH else None


class Scoring:
    """A controller that scores the player's train, and logs the stops of every timetabled one.

    `start_of_day` is the time of day, in seconds, at which the run begins.
    """

    def __init__(
        self, simulation: "Simulation", player: "Train", *, start_of_day: float = 0.0
    ) -> None:
        self.bonus = 0
        """Points from a scenario's events."""
        self.logs: dict[int, StopLog] = {}
        """By the index of the train."""
        self.player = player
        """The train that is scored, or was last."""
        self.is_scoring = True
        self._simulation = simulation
        self._start_of_day = start_of_day
        self._overspeed_ticks = 0
        self._was_moving = False
        self._final: list[int] | None = None
        # Lost on earlier trains; and this one's stops, forced brakings and energy at first.
        self._carried = [0] * len(Deduction)
        self._before = (0, 0, 0.0)

    def follow(
        self, train: "Train", timetable: Timetable, *, once: bool = False, next_stop: int = 0
    ) -> StopLog:
        """Log a train's stops from now on. A daily timetable repeats unless it is worked `once`."""
        # By way of plain data, so that a whole number in it hashes as it will after a restore.
        timetable = msgspec.convert(msgspec.to_builtins(timetable), Timetable)
        log = self.logs[train.index] = StopLog(train, timetable, self._start_of_day, once=once)
        # A train never arrives at the station where it begins.
        begins_there = next_stop + 1 < len(timetable.stops) and log.error_at(next_stop) is not None
        log.next_stop = next_stop + begins_there
        return log

    def score(self, train: "Train | None") -> None:
        """Score another train from now on, or none. The points lost so far stay lost."""
        self._carried, self._overspeed_ticks = list(self.deductions.values()), 0
        self.is_scoring = train is not None
        if train is not None:
            self.player, self._was_moving = train, abs(train.speed) > _HALT_SPEED
            stops = len(self.stops_of(train))
            self._before = (stops, train.protection.forced_brakings, train.energy)

    def stops_of(self, train: "Train") -> tuple[StopRecord, ...]:
        """Those of its present working."""
        return tuple(self.logs[train.index].records) if train.index in self.logs else ()

    @property
    def deductions(self) -> dict[Deduction, int]:
        """The points lost so far, or up to `close`."""
        points = self._final or self._carried
        if self.is_scoring and not self._final:
            made, forced, energy = self._before
            stops = [stop_deductions(stop) for stop in self.stops_of(self.player)[made:]]
            here = (
                sum(for_place for for_place, _ in stops),
                sum(for_time for _, for_time in stops),
                100 * (self.player.protection.forced_brakings - forced),
                5 * self._overspeed_ticks // TICKS_PER_SECOND,
                int(0.1 * (self.player.energy - energy) / JOULES_PER_KWH),
            )
            points = [earlier + now for earlier, now in zip(points, here, strict=True)]
        return dict(zip(Deduction, points, strict=True))

    @property
    def total(self) -> int:
        return max(BASE_POINTS + self.bonus - sum(self.deductions.values()), 0)

    def close(self) -> None:
        """The run is over: what the train does from now on costs nothing."""
        self._final = list(self.deductions.values())

    def tick(self, simulation: "Simulation", events: Sequence[Event]) -> None:
        if self.is_scoring:
            self._watch_player(simulation.time)
        for event in events:
            is_watched = self.is_scoring and event.train == self.player.index
            if event.kind == EventKind.TrainStopped and not is_watched and event.train in self.logs:
                self.logs[event.train].note_halt(simulation.time)

    def _count_overspeed(self) -> None:
        player = self.player
        row = player.record
        speed = abs(row.speed)
        # The train's limit is the lowest under it, so it is a cheap first test.
        if speed > row.speed_limit + _FREE_OVERSPEED:
            self._overspeed_ticks += speed > player.vehicles[0].line_speed + _FREE_OVERSPEED

    def _watch_player(self, time: float) -> None:
        player = self.player
        self._count_overspeed()
        moving = abs(player.speed) > _HALT_SPEED
        if self._was_moving and not moving and player.index in self.logs:
            self.logs[player.index].note_halt(time)
        self._was_moving = moving

    def snapshot(self) -> dict[str, Any]:
        logs = [
            (train, log.timetable, log.once, log.next_stop, log.records)
            for train, log in self.logs.items()
        ]
        return {
            "bonus": self.bonus,
            "overspeed_ticks": self._overspeed_ticks,
            "was_moving": self._was_moving,
            "final": self._final,
            "player": [self.player.index, self.is_scoring, self._carried, self._before],
            "logs": msgspec.to_builtins(logs),
        }

    def restore(self, data: dict[str, Any]) -> None:
        finite = Annotated[float, msgspec.Meta(ge=-1e30, le=1e30)]
        points = Annotated[
            list[finite], msgspec.Meta(min_length=len(Deduction), max_length=len(Deduction))
        ]
        check_types(
            data,
            bonus=finite,
            overspeed_ticks=int,
            final=points | None,
            player=tuple[int, Flag, points, tuple[int, int, finite]],
        )
        trains = self._simulation.trains
        self.bonus, self._overspeed_ticks = data["bonus"], data["overspeed_ticks"]
        self._was_moving, self._final = data["was_moving"], data["final"]
        player, self.is_scoring, self._carried, before = data["player"]
        self.player, self._before = trains[player], tuple(before)
        self.logs = {}
        for train, timetable, once, next_stop, records in msgspec.convert(data["logs"], _SavedLogs):
            log = self.logs[train] = StopLog(
                trains[train], timetable, self._start_of_day, once=once
            )
            log.next_stop, log.records = next_stop, records


class SideScoring(Scoring):
    """Scores one of several people in a run, and has no bearing on it: `keeper` logs the stops."""

    def __init__(self, simulation: "Simulation", keeper: Scoring, player: "Train") -> None:
        super().__init__(simulation, player)
        self._keeper, self.logs, self.is_scoring = keeper, keeper.logs, False

    def tick(self, simulation: "Simulation", events: Sequence[Event]) -> None:
        # Restoring a snapshot gives the keeper new logs.
        self.logs = self._keeper.logs
        if self.is_scoring:
            self._count_overspeed()
            if self.player is self._keeper.player:
                self.bonus = self._keeper.bonus
