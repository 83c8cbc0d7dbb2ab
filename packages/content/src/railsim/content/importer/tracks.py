"""Gives each chain of ways its alignment, its heights and its speeds."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple, TypeVar

import numpy as np

from railsim.content.elevation import Elevation
from railsim.content.importer.alignment import Fit, fit_through
from railsim.content.importer.gradients import SAMPLE_SPACING, Profile, fit_profile
from railsim.content.importer.graph import Chain, TrackGraph
from railsim.content.importer.plan import Anchor, Plan
from railsim.content.importer.way_tags import speeds_of, structure_of, supplies_of
from railsim.content.track_standards import cant_for, speed_in_curve, within_ramps
from railsim.world_coords import Floats

Value = TypeVar("Value")
Steps = list[tuple[float, Value]]

_RAIL_ABOVE_GROUND = 0.2  # m; a survey sees the ballast
_LEVELLING_PASSES = 4  # for tracks that take their heights from each other
_CANT_STEP = 10.0  # mm
_SLIP_SPACING = 2.0  # m between the switches that a double slip or three-way switch becomes


class Junction(NamedTuple):
    """Where a branch leaves its host, and whether it does so towards rising stations."""

    host: Chain
    node: int
    offset: float
    side: int


@dataclass(eq=False)
class Track:
    chain: Chain
    fit: Fit
    profile: Profile
    covered: float  # m with elevation data
    junctions: dict[bool, Junction]
    speeds: Steps[float] = field(default_factory=list)  # km/h
    cants: Steps[float] = field(default_factory=list)  # mm
    supplies: Steps[str] = field(default_factory=list)

    @property
    def plan(self) -> Plan:
        return self.fit.plan

    def station_of(self, junction: Junction) -> float:
        s = self.fit.stations[self.chain.nodes.index(junction.node, 1)] + junction.offset
        return float(np.clip(s, 0.1, self.plan.length - 0.1))

    def runs(self, values: Sequence[Value]) -> Iterator[tuple[float, float, Value]]:
        """From a value for each leg: where each run of equal ones begins and ends."""
        stations, first = np.maximum.accumulate(self.fit.stations), 0
        for value, run in groupby(values):
            stop = first + len(list(run))
            yield float(stations[first]), float(stations[stop]), value
            first = stop


def value_at(steps: Steps[Value], s: float) -> Value:
    return steps[max(bisect_right(steps, s, key=lambda step: step[0]) - 1, 0)][1]


class TrackFitter:
    """Fits a host before its branches, which then meet it in place, direction and height."""

    def __init__(
        self,
        graph: TrackGraph,
        chains: Sequence[Chain],
        elevation: Elevation,
        assumed: Counter[str],
        *,
        default_speed_kmh: float,
        one_way: bool,
        progress: Callable[[float], object] | None,
    ) -> None:
        self._graph, self._chains, self._elevation, self._assumed = (
            graph,
            chains,
            elevation,
            assumed,
        )
        self._default_speed, self._one_way, self._progress = default_speed_kmh, one_way, progress
        self._junctions = self._find_junctions()
        self._tracks: dict[Chain, Track] = {}
        self._drafts: dict[Chain, Track] = {}
        self._pins: dict[Chain, dict[int, Anchor]] = {}

    def _find_junctions(self) -> dict[Chain, dict[bool, Junction]]:
        points = self._graph.points
        ends = [(chain, at_end) for chain in self._chains for at_end in chain.hosts]
        sharing = Counter(chain.nodes[-at_end] for chain, at_end in ends)
        placed = Counter[tuple[int, int]]()
        junctions: dict[Chain, dict[bool, Junction]] = {chain: {} for chain in self._chains}
        for chain, at_end in ends:
            node, inner = chain.nodes[::-1][:2] if at_end else chain.nodes[:2]
            host = chain.hosts[at_end]
            index = host.nodes.index(node, 1)
            along = points[host.nodes[index + 1]] - points[host.nodes[index - 1]]
            leg = next(leg for leg in self._graph.legs[node] if leg.end == inner)
            side = 1 if (self._graph.direction(leg) * along.conjugate()).real > 0 else -1
            offset = side * _SLIP_SPACING * (placed[node, side] + 0.5) if sharing[node] > 1 else 0.0
            placed[node, side] += 1
            junctions[chain][at_end] = Junction(host, node, offset, side)
        return junctions

    def tracks(self) -> list[Track]:
        waiting = list(self._chains)
        while waiting:
            ready = [
                chain
                for chain in waiting
                if all(host in self._tracks for host in chain.hosts.values())
            ]
            # Two tracks may branch from each other. Then one meets a draft of the other.
            for chain in ready or waiting[:1]:
                self._tracks[chain] = self._track(chain, self._junctions[chain], self._progress)
            waiting = [chain for chain in waiting if chain not in self._tracks]
        tracks = [self._tracks[chain] for chain in self._chains]
        for _ in range(_LEVELLING_PASSES * bool(self._pins)):
            for track in self._tracks.values():
                track.profile, _ = self._profile(track.chain, track.fit, track.junctions)
        for track in tracks:
            self._equip(track)
        return tracks

    def _host_at(self, junction: Junction) -> Track:
        """One that has yet to be fitted is drafted, and pinned to its draft at this switch."""
        chain = junction.host
        if chain in self._tracks:
            return self._tracks[chain]
        if chain not in self._drafts:
            # A pin that ignored a switch close by might lie where no curve from that can reach.
            known = self._junctions[chain].items()
            settled = {at_end: each for at_end, each in known if each.host in self._tracks}
            self._drafts[chain] = self._track(chain, settled, None)
        draft, index = self._drafts[chain], chain.nodes.index(junction.node, 1)
        self._pins.setdefault(chain, {})[index] = draft.plan.anchor(draft.fit.stations[index])
        return draft

    def _leg_speeds(self, chain: Chain) -> list[tuple[float, bool]]:
        lengths = [self._graph.length(leg) for leg in chain.legs]
        return speeds_of(chain.legs, lengths, self._default_speed, one_way=self._one_way)

    def _track(
        self,
        chain: Chain,
        junctions: dict[bool, Junction],
        progress: Callable[[float], object] | None,
    ) -> Track:
        anchors = dict(self._pins.get(chain, {}))
        for at_end, junction in junctions.items():
            host = self._host_at(junction)
            point, heading = host.plan.anchor(host.station_of(junction))
            turned = math.pi * ((junction.side < 0) != at_end)
            anchors[len(chain.legs) * at_end] = Anchor(point, heading + turned)

        points = np.array([self._graph.points[node] for node in chain.nodes])
        pairs = zip(chain.legs, self._leg_speeds(chain), strict=True)
        design = [0.0 if "service" in leg.tags else speed for leg, (speed, _) in pairs]
        fit = fit_through(points, np.array([*design, design[-1]]), anchors, progress)
        return Track(chain, fit, *self._profile(chain, fit, junctions), junctions)

    def _profile(
        self, chain: Chain, fit: Fit, junctions: dict[bool, Junction]
    ) -> tuple[Profile, float]:
        heights = {
            at_end: float(host.profile.at(host.station_of(junction)))
            for at_end, junction in junctions.items()
            for host in [self._host_at(junction)]
        }
        ends = heights.get(False), heights.get(True)
        length = fit.plan.length
        stations: Floats = np.linspace(0, length, int(length / SAMPLE_SPACING) + 3)
        ground = self._elevation.heights(*self._graph.plane.places(fit.plan.point(stations)))
        covered = float(np.isfinite(ground).mean()) * length
        legs = np.searchsorted(np.maximum.accumulate(fit.stations)[1:-1], stations)
        off_the_ground = np.array([structure_of(leg.tags) is not None for leg in chain.legs])[legs]
        ground = np.where(off_the_ground, np.nan, ground + _RAIL_ABOVE_GROUND)
        return fit_profile(stations, ground, self._elevation.resolution, ends), covered

    def _equip(self, track: Track) -> None:
        legs = track.chain.legs
        lengths = [self._graph.length(leg) for leg in legs]
        supplies = supplies_of(legs, lengths, self._assumed)
        track.supplies = [(start, supply) for start, _, supply in track.runs(supplies)]
        canted = [
            (start, plain)
            for start, _, plain in track.runs(["service" not in leg.tags for leg in legs])
        ]

        elements, plan = track.plan.elements, track.plan
        bounds = [*(element.start for element in elements), plan.length]
        for start, end, (speed, tagged) in track.runs(self._leg_speeds(track.chain)):
            if tagged:
                track.speeds.append((start, speed))
                continue
            self._assumed["metres of speed limit"] += round(end - start)
            for number in range(max(bisect_right(bounds, start) - 1, 0), len(elements)):
                if bounds[number] < end:
                    allowed = speed_in_curve(
                        elements[number].curvature, canted=value_at(canted, start)
                    )
                    track.speeds.append((max(start, bounds[number]), min(speed, allowed)))
        track.speeds = track.speeds or [(0.0, self._default_speed)]

        cants = [
            cant_for(element.curvature, value_at(track.speeds, middle)) * value_at(canted, middle)
            for element, start, end in zip(elements, bounds, bounds[1:], strict=False)
            for middle in [(start + end) / 2]
        ]
        cants = within_ramps(cants, [element.transition for element in elements[1:]])
        track.cants = [(0.0, cants[0])]
        for element, before, after in zip(elements[1:], cants, cants[1:], strict=False):
            count = math.ceil(abs(after - before) / _CANT_STEP)
            for step in range(count):
                at = element.start + element.transition * ((step + 0.5) / count - 0.5)
                track.cants.append((at, round(before + (after - before) * (step + 1) / count, 1)))
