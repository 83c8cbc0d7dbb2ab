"""The way to a station, with every turn that it needs.

A train halts only before a signal or a buffer stop, so those are the places where it can turn.
"""

import heapq
import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import count
from typing import Final, NamedTuple

from railsim.mod_runtime.free_build.layout import Layout
from railsim.sim_core import Simulation, Train
from railsim.sim_core.operations.journeys import Leg
from railsim.sim_core.operations.paths import Path, Way
from railsim.track_model import EdgeEnd, SwitchPosition

# How far short of each the computer driver aims, and how much further short it may stop.
_BEFORE_A_SIGNAL, _BEFORE_THE_BUFFERS, STOP_TOLERANCE = 20.0, 10.0, 32.0
# Costs, as metres of track.
_TURNING, _TURNING_NOW, _KEEPING_LEFT, _PASSING_A_SIGNAL_FROM_BEHIND = 400.0, 50.0, 60.0, 150.0
_PARKED_TRAIN, _TOO_SUDDEN = 20_000.0, 1e6
_BRAKING: Final = 0.35


def braking_distance(train: Train) -> float:
    speed = abs(train.speed)
    return speed * (train.brake_delay + speed / (2 * _BRAKING))


class Course(NamedTuple):
    """`heading` is that of the first leg, +1 towards vehicle 0. `stations` were reached."""

    heading: int
    legs: list[Leg]
    stations: int


class _Run(NamedTuple):
    """A leg that is still growing, after the legs in `done`."""

    heading: int
    done: tuple[Leg, ...]
    ways: tuple[Way, ...]
    first_offset: float
    last_offset: float
    start: float
    #: Switches since the last signal, of which no route may use one twice.
    switches: tuple[int, ...] = ()
    is_fresh: bool = True


def _run_on(path: Path, start: float, heading: int, done: tuple[Leg, ...]) -> _Run:
    return _Run(heading, done, tuple(path.ways), path.first_offset, path.last_offset, start)


def leg_along(path: Path, start: float, end: float, *, waits: bool) -> Leg:
    """One that `waits` is given no route yet, but counts when the signaller looks ahead."""
    return Leg(path, start, [(start, math.inf)] * waits + [(end, math.inf)])


class Wayfinder:
    """Trains keep right, away from those `parked` and from ways that are `oncoming`."""

    def __init__(
        self,
        layout: Layout,
        simulation: Simulation,
        train: Train,
        parked: Collection[int],
        oncoming: Collection[Way],
    ) -> None:
        self._layout, self._simulation, self._train = layout, simulation, train
        self._parked, self._oncoming = parked, oncoming
        self._network = layout.railway.network
        self._committed = braking_distance(train) if train.record.moving else -math.inf
        self._signals: Mapping[Way, list[tuple[float, int]]] = layout.signals_on

    def course(self, stations: Sequence[str], heading: int) -> Course | None:
        """Through as many of the stations as can be reached; `None` if not even the first."""
        train, found = self._train, None
        headings = [heading] if train.record.moving else [heading, -heading]
        starts = [
            (_TURNING_NOW * n, _run_on(Path.under(self._simulation, train, way), 0.0, way, ()))
            for n, way in enumerate(headings)
        ]
        for number, name in enumerate(stations, start=1):
            if (arrival := self._search(starts, self._layout.platforms[name].signals)) is None:
                break
            found = Course(arrival.heading, list(arrival.done), number)
            starts = [(0.0, arrival)]
        return found

    def _search(self, starts: list[tuple[float, _Run]], goals: Collection[int]) -> _Run | None:
        order, seen = count(), set()
        queue = [(cost, next(order), False, run) for cost, run in starts]
        length = self._train.length + STOP_TOLERANCE - 2
        while queue:
            cost, _, has_arrived, run = heapq.heappop(queue)
            if has_arrived:
                return run
            key = run.ways[-1], run.is_fresh and round(run.last_offset - run.start)
            if key in seen:
                continue
            seen.add(key)
            for halt, signal in self._halts(run):
                path = Path(self._layout.railway, list(run.ways), run.first_offset)
                done = (*run.done, leg_along(path, run.start, halt, waits=bool(run.done)))
                there = cost + _TOO_SUDDEN * (halt < self._committed / 2)
                if signal in goals:
                    onward = _run_on(path.part(halt - length, halt), halt, run.heading, done)
                    heapq.heappush(
                        queue, (there + halt - run.last_offset, next(order), True, onward)
                    )
                back = _run_on(path.turned(halt, length), halt, run.heading, done)
                more = _TURNING + max(back.last_offset - run.last_offset, 0.0)
                heapq.heappush(queue, (there + more, next(order), False, back))
            for more, onward in self._onward(run):
                heapq.heappush(queue, (cost + more, next(order), False, onward))
        return None

    def _halts(self, run: _Run) -> Iterator[tuple[float, int | None]]:
        edge, direction = way = run.ways[-1]
        for left, signal in self._signals.get(way, ()):
            if run.last_offset - left > run.start:
                yield max(run.last_offset - left - _BEFORE_A_SIGNAL, run.start), signal
                return
        if not self._network.branches(EdgeEnd(edge, direction > 0)):
            yield max(run.last_offset - _BEFORE_THE_BUFFERS, run.start), None

    def _onward(self, run: _Run) -> Iterator[tuple[float, _Run]]:
        end = EdgeEnd(run.ways[-1][0], run.ways[-1][1] > 0)
        node, branches = self._network.node_at(end), self._network.branches(end)
        switches = () if self._signals.get(run.ways[-1]) else run.switches
        if node in switches:
            return
        for entered, needed in branches:
            edge, direction = way = entered.edge, -1 if entered.at_end else 1
            length = self._network.edges[edge].length
            cost = length * (1 + ((edge, -direction) in self._oncoming) / 2)
            cost += _PARKED_TRAIN * (edge in self._parked)
            cost += _PASSING_A_SIGNAL_FROM_BEHIND * bool(self._signals.get((edge, -direction)))
            if needed is not None:
                cost += self._switch_cost(run, node, needed, is_facing=len(branches) > 1)
            onward = run._replace(
                ways=(*run.ways, way),
                last_offset=run.last_offset + length,
                switches=switches if needed is None else (*switches, node),
                is_fresh=False,
            )
            yield cost, onward

    def _switch_cost(
        self, run: _Run, node: int, needed: SwitchPosition, *, is_facing: bool
    ) -> float:
        is_left = (self._layout.left_legs[node] == needed) == is_facing
        must_move = self._simulation.interlocking.switch_aim(node) != needed
        is_sudden = must_move and is_facing and run.last_offset < self._committed
        return _KEEPING_LEFT * is_left + _TOO_SUDDEN * is_sudden
