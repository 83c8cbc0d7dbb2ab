"""The figures of the time–distance diagram."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from railsim.content import LineSpec, editing
from railsim.route_editor.timetable import OFF_THE_AXIS, legs, times_of
from railsim.sim_core.operations import Service
from railsim.track_model import Stretch
from railsim.world_coords import Floats


class Diagram(NamedTuple):
    """Places are metres along the longest run, and NaN off it. A run has rows of time and place."""

    length: float
    stations: list[tuple[str, float]]
    runs: list[Floats]


def _one_way_paths(line: LineSpec, service: Service) -> Iterator[list[Stretch]]:
    """Its way, cut where it turns back. An axis there and back would part the directions."""
    path: list[Stretch] = []
    names = [stop.name for stop in service.stops]
    for index, leg in enumerate(legs(line, service)):
        turns = path and leg and path[-1].direction != leg[0].direction
        # At a reversing station it turns too, but goes on to new places.
        if turns and set(names[:index]) & set(names[index + 1 :]):
            yield path
            path = []
        path += leg
    yield path


def diagram_of(line: LineSpec, services: Sequence[Service]) -> Diagram:
    edges = editing.network_of(line).edges
    distinct = {tuple((stop.edge, stop.s) for stop in each.stops): each for each in services}
    paths = (path for each in distinct.values() for path in _one_way_paths(line, each))
    axis = max(paths, key=lambda path: sum(part.length for part in path), default=[])
    if not axis:
        return Diagram(0.0, [], [np.zeros((0, 2)) for _ in services])
    points = np.concatenate(
        [
            edges[part.edge]
            .poses(np.linspace(part.start, part.end, int(part.length / 10) + 2))
            .position
            for part in axis
        ]
    )
    along = np.cumsum([0.0, *np.linalg.norm(np.diff(points, axis=0), axis=1)])
    places: dict[tuple[int, float], float] = {}
    stations: dict[str, float] = {}
    for stop in (
        stop for each in distinct.values() for stop in each.stops if stop.edge < len(edges)
    ):
        gaps = np.linalg.norm(points - edges[stop.edge].pose(stop.s).position, axis=1)
        if gaps.min() < 3 * OFF_THE_AXIS:
            # Trains of both directions stop at opposite ends of a station, which is one line here.
            place = float(along[gaps.argmin()])
            known = stations.setdefault(stop.name, place)
            places[stop.edge, stop.s] = known if abs(known - place) < 4 * OFF_THE_AXIS else place
    runs = [
        np.array(
            [
                (time, places.get((stop.edge, stop.s), np.nan))
                for stop, times in zip(each.stops, times_of(each), strict=True)
                for time in times
            ]
        ).reshape(-1, 2)
        for each in services
    ]
    return Diagram(float(along[-1]), sorted(stations.items(), key=lambda each: each[1]), runs)
