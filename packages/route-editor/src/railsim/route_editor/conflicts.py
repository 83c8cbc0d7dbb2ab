"""Where a timetable has two trains in one place on one track."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from railsim.content import LineSpec
from railsim.route_editor.timetable import legs, times_of
from railsim.sim_core.operations import Service
from railsim.track_model import Stretch


class Conflict(NamedTuple):
    """`one` and `other` are indices of services."""

    time: float
    one: int
    other: int


class _Passage(NamedTuple):
    """A train on one edge: from `start` at the time `begins` to `end` at `ends`."""

    begins: float
    ends: float
    start: float
    end: float
    service: int

    def s_at(self, time: float) -> float:
        share = (time - self.begins) / (self.ends - self.begins)
        return self.start + share * (self.end - self.start)


def _passages(
    number: int, service: Service, paths: Sequence[list[Stretch]]
) -> Iterator[tuple[int, _Passage]]:
    times = times_of(service)
    # At its first and last stop a train may be the same stock as another, so those do not count.
    for stop, (arrival, departure) in zip(service.stops[1:-1], times[1:-1], strict=True):
        yield stop.edge, _Passage(arrival, departure, stop.s, stop.s, number)
    for path, ((_, time), (arrival, _)) in zip(paths, pairwise(times), strict=True):
        pace = (arrival - time) / max(sum(part.length for part in path), 1e-9)
        for part in path:
            begins, time = time, time + pace * part.length
            yield part.edge, _Passage(begins, time, part.start, part.end, number)


def _meeting(first: _Passage, later: _Passage) -> float | None:
    begins, ends = later.begins, min(first.ends, later.ends)
    before, after = (first.s_at(time) - later.s_at(time) for time in (begins, ends))
    if before * after > 0 or first.service == later.service:
        return None
    return begins + (ends - begins) * before / (before - after or 1.0)


def conflicts_of(line: LineSpec, services: Sequence[Service]) -> list[Conflict]:
    """The first of each pair of trains, by time. Between stops, trains run at an even speed."""
    paths: dict[object, list[list[Stretch]]] = {}
    on_edge: defaultdict[int, list[_Passage]] = defaultdict(list)
    for number, service in enumerate(services):
        way = service.origin, *((stop.edge, stop.s) for stop in service.stops)
        if way not in paths:
            paths[way] = list(legs(line, service))
        for edge, passage in _passages(number, service, paths[way]):
            if passage.ends > passage.begins:
                on_edge[edge].append(passage)
    found = []
    for passages in on_edge.values():
        present: list[_Passage] = []
        for later in sorted(passages):
            present = [first for first in present if first.ends > later.begins]
            found += [
                Conflict(time, *sorted((first.service, later.service)))
                for first in present
                if (time := _meeting(first, later)) is not None
            ]
            present.append(later)
    return sorted({(each.one, each.other): each for each in sorted(found, reverse=True)}.values())
