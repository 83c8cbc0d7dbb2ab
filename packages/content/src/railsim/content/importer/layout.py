"""Cuts fitted tracks into the edges and nodes of a line file."""

import math
from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import Final

import numpy as np

from railsim.content.importer.graph import Chain
from railsim.content.importer.plane import Plane
from railsim.content.importer.tracks import Steps, Track, Value, value_at
from railsim.track_model import (
    Buffer,
    EdgeSpec,
    Geo,
    GeoPoint,
    Joint,
    NodeSpec,
    Segment,
    Switch,
    TrackPosition,
)
from railsim.world_coords import EnuFrame, to_ecef

GEOID_OFFSET: Final = 46.0
_TRACK_TYPE: Final = "builtin:hauptbahn"
# Each edge lies in a plane of its own, which follows the globe well over this length.
_LONGEST_EDGE: Final = 2000.0
_SHORTEST_EDGE: Final = 0.2
_NEAR_A_NODE: Final = 4.0


def _significant(value: float) -> float:
    return float(f"{value:.8g}")


class Layout:
    """`cuts` are the stations at which a track should have a joint, unless a node is near."""

    def __init__(
        self, plane: Plane, tracks: Sequence[Track], cuts: Mapping[Track, Iterable[float]]
    ) -> None:
        self._plane = plane
        self._by_chain: dict[Chain, Track] = {track.chain: track for track in tracks}
        self._bounds = {track: [0.0, track.plan.length] for track in tracks}
        self._switches: dict[tuple[Track, bool], float] = {}
        for track in tracks:
            for at_end, junction in track.junctions.items():
                host = self._by_chain[junction.host]
                self._switches[track, at_end] = self._make_room(host, host.station_of(junction))
        self._first_edge: dict[Track, int] = {}
        count = 0
        for track in tracks:
            self._cut(track, cuts.get(track, ()))
            self._first_edge[track], count = count, count + len(self._bounds[track]) - 1

        self.nodes: list[NodeSpec] = []
        self._node_at: dict[tuple[Track, float], int] = {}
        for (track, at_end), station in self._switches.items():
            self._add_switch(track, at_end, station)
        self.edges = [
            self._edge(track, *span) for track in tracks for span in pairwise(self._bounds[track])
        ]

    def _make_room(self, track: Track, station: float) -> float:
        bounds = self._bounds[track]
        before, after = bounds[bisect_right(bounds, station) - 1 :][:2]
        margin = min(_SHORTEST_EDGE, (after - before) / 2)
        station = min(max(station, before + margin), after - margin)
        insort(bounds, station)
        return station

    def _cut(self, track: Track, stations: Iterable[float]) -> None:
        bounds = self._bounds[track]
        for station in stations:
            index = bisect_left(bounds, station)
            if (
                0 < index < len(bounds)
                and min(bounds[index] - station, station - bounds[index - 1]) > _NEAR_A_NODE
            ):
                bounds.insert(index, station)
        for start, end in list(pairwise(bounds)):
            for station in np.linspace(start, end, math.ceil((end - start) / _LONGEST_EDGE) + 1)[
                1:-1
            ]:
                insort(bounds, float(station))

    def _add_switch(self, branch: Track, at_end: bool, station: float) -> None:
        junction = branch.junctions[at_end]
        host = self._by_chain[junction.host]
        after = self._first_edge[host] + self._bounds[host].index(station)
        root, straight = [(after - 1, True), (after, False)][:: junction.side]
        own = self._first_edge[branch] + at_end * (len(self._bounds[branch]) - 2)
        self._node_at[host, station] = self._node_at[branch, self._bounds[branch][-at_end]] = len(
            self.nodes
        )
        self.nodes.append(Switch(root=root, straight=straight, diverging=(own, at_end)))

    def _node(self, track: Track, station: float) -> int:
        if (track, station) not in self._node_at:
            self._node_at[track, station] = len(self.nodes)
            self.nodes.append(Joint() if 0 < station < track.plan.length else Buffer())
        return self._node_at[track, station]

    def _edge(self, track: Track, start: float, end: float) -> EdgeSpec:
        plan, height = track.plan, float(track.profile.at(start))
        point, heading = plan.anchor(start)
        latitudes, longitudes = self._plane.places([point, point + 10 * np.exp(1j * heading)])
        here, ahead = to_ecef(latitudes, longitudes, height + GEOID_OFFSET)
        east, north, _ = EnuFrame.at(here).to_local(ahead)
        scale = math.hypot(east, north) / 10
        place = GeoPoint(
            round(float(latitudes[0]), 9), round(float(longitudes[0]), 9), round(height, 3)
        )

        inner = plan.knots[(plan.knots > start + 1e-3) & (plan.knots < end - 1e-3)].tolist()
        knots = [start, *(s for s, after in pairwise([*inner, end]) if after - s > 1e-3), end]
        segments = []
        for low, high in pairwise(knots):
            # Not at the knots themselves, where it may jump.
            early, late = plan.curvature(np.linspace(low, high, 5)[1::2]) / scale
            first, last = (1.5 * np.array([early, late]) - 0.5 * np.array([late, early])).round(12)
            length = float(high - low) * scale
            rate = _significant((last - first) / length) if abs(last - first) > 1e-9 else 0.0
            segments.append(Segment(max(round(length, 4), 1e-4), _significant(first), rate))

        def local(steps: Steps[Value]) -> tuple[tuple[float, Value], ...]:
            within = [
                (round((s - start) * scale, 2), value)
                for s, value in steps
                if start < s < end - 0.01
            ]
            latest = dict([(0.0, value_at(steps, start)), *within])
            return tuple(next(run) for _, run in groupby(latest.items(), lambda step: step[1]))

        stations, heights = track.profile
        per_mille = (1000 * np.diff(heights) / np.diff(stations)).round(3) + 0.0
        grade, cant = (
            local(list(zip(stations[:-1].tolist(), per_mille.tolist(), strict=True))),
            local(track.cants),
        )
        return EdgeSpec(
            from_=self._node(track, start),
            to=self._node(track, end),
            start=Geo(place, round(math.degrees(math.atan2(east, north)) % 360, 7)),
            segments=tuple(segments),
            grade=grade if grade != ((0.0, 0.0),) else (),
            cant=cant if cant != ((0.0, 0.0),) else (),
            speed=local(track.speeds),
            track_type=((0.0, _TRACK_TYPE),),
            electrification=local(track.supplies),
        )

    def length_of(self, edge: int) -> float:
        return sum(segment.len for segment in self.edges[edge].segments)

    def position(self, track: Track, station: float, direction: int = 1) -> TrackPosition:
        bounds = self._bounds[track]
        index = min(max(bisect_right(bounds, station) - 1, 0), len(bounds) - 2)
        edge = self._first_edge[track] + index
        s = min(
            max(round(station - bounds[index], 2), 0.0),
            math.floor(100 * self.length_of(edge)) / 100,
        )
        return TrackPosition(edge, s, direction)

    def spans(self, track: Track, start: float, end: float) -> Iterator[tuple[int, float, float]]:
        """A stretch of track as edge, start and length on each edge that it touches."""
        first, last = self.position(track, start), self.position(track, end)
        for edge in range(first.edge, last.edge + 1):
            low = first.s if edge == first.edge else 0.0
            length = round((last.s if edge == last.edge else self.length_of(edge)) - low, 2)
            if length > 0:
                yield edge, low, length
