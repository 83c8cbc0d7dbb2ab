"""From a blueprint to the railway that trains run on, with its sections, signals and routes."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace as with_fields
from functools import cached_property
from typing import Final, NamedTuple

from msgspec.structs import replace

from railsim.content import Line, LineSpec, compile_line, editing
from railsim.content.editing.sections import with_all_sections, with_section_behind
from railsim.mod_runtime.free_build.blueprint import PLATFORM_LENGTH, Blueprint, Mark, Station
from railsim.mod_runtime.free_build.country import Country
from railsim.mod_runtime.free_build.plan import Plan
from railsim.sim_core import Railway, Train
from railsim.sim_core.operations.paths import Way
from railsim.sim_core.signalling import RouteKind, SignalKind, SignalSpec, derive_routes
from railsim.track_model import (
    Activation,
    DeviceKind,
    DeviceSpec,
    Frequency,
    MagnetPayload,
    PlatformPayload,
    Stretch,
    Switch,
    SwitchPosition,
    TrackPosition,
    TrackType,
)
from railsim.world_coords import Floats

THROW_TIME: Final = 1.5
_MAST_OFFSET, _RAMP_OFFSET, _RAMP_HEIGHT = -3.2, 1.7, 0.55
_MOST_WAYS: Final = 16
_LEGS_COMPARED_AT: Final = 25.0


class Platform(NamedTuple):
    """A station's track, between the two signals that face out of it."""

    edges: frozenset[int]
    signals: tuple[int, int]


def track_of(country: Country, blueprint: Blueprint) -> Plan:
    line = replace(country.bare_line, nodes=blueprint.nodes, edges=blueprint.edges)
    return Plan(line, country.chart)


def ends_of(plan: Plan, station: Station) -> list[TrackPosition]:
    """Both, each looking out of the station."""
    middle = plan.find(station.middle)
    assert middle
    ways = middle, middle.reversed()
    return [editing.moved_along(plan.line, way, PLATFORM_LENGTH / 2) for way in ways]


def platform_track(plan: Plan, station: Station) -> list[Stretch]:
    start = ends_of(plan, station)[1].reversed()
    return list(editing.straight_on(plan.network, start, PLATFORM_LENGTH))


def signal_marks(plan: Plan, blueprint: Blueprint) -> list[Mark]:
    """Two for each station, and then the player's own."""
    ends = (end for station in blueprint.stations for end in ends_of(plan, station))
    return [*map(plan.mark_at, ends), *blueprint.signals]


def ramps(plan: Plan, station: Station) -> Iterator[DeviceSpec]:
    for edge, start, end, direction, _ in platform_track(plan, station):
        if abs(end - start) > 1:
            ramp = PlatformPayload(name=station.name, length=abs(end - start), height=_RAMP_HEIGHT)
            place = TrackPosition(edge, min(start, end))
            yield editing.device_at(DeviceKind.Platform, place, ramp, _RAMP_OFFSET * direction)


class Layout:
    """`track` is the blueprint's own, and `plan` that of `line`, which signals have cut up.

    Every signal stays at stop until a route is set. Routes have no overlap, so that two trains
    can run into a short loop at once.
    """

    def __init__(
        self, country: Country, blueprint: Blueprint, track_types: Mapping[str, TrackType]
    ) -> None:
        self.track, self._stations = track_of(country, blueprint), blueprint.stations
        self.signal_marks = signal_marks(self.track, blueprint)
        nodes = (
            replace(node, throw_time=THROW_TIME) if isinstance(node, Switch) else node
            for node in blueprint.nodes
        )
        spec = replace(self.track.line, nodes=tuple(nodes))
        for mark in self.signal_marks:
            spec = _with_signal(Plan(spec, country.chart), mark)
        plan, self.platforms = Plan(spec, country.chart), dict[str, Platform]()
        for number, station in enumerate(blueprint.stations):
            edges = frozenset(stretch.edge for stretch in platform_track(plan, station))
            self.platforms[station.name] = Platform(edges, (2 * number, 2 * number + 1))
            spec = editing.with_more(spec, devices=ramps(plan, station))
        self.line = _compiled(with_all_sections(spec), track_types)
        self.plan, self.railway = Plan(self.line.spec, country.chart), self.line.railway
        self.signals_on: defaultdict[Way, list[tuple[float, int]]] = defaultdict(list)
        """Those that face a train, each with its distance from where the train leaves the edge."""
        for index in range(len(self.railway.signals)):
            edge, s, direction = self.railway.position_of(index)
            left = self.railway.network.edges[edge].length - s if direction > 0 else s
            self.signals_on[edge, direction].append((left, index))
        switches = (n for n in range(len(spec.nodes)) if self.railway.is_switch(n))
        self.left_legs = {node: self._left_leg(node) for node in switches}
        """Which way each switch leads to the left, seen from its toe."""

    @cached_property
    def station_courses(self) -> dict[str, Floats]:
        return {s.name: self.track.along(platform_track(self.track, s)) for s in self._stations}

    def station_of(self, train: Train) -> str | None:
        """The one that it is wholly in."""
        edges = train.edges
        found = (name for name, each in self.platforms.items() if each.edges.issuperset(edges))
        return next(found, None) if edges else None

    def _left_leg(self, node: int) -> SwitchPosition:
        network = self.railway.network
        legs = [network.entering(end) for end in network.nodes[node].ends[1:]]
        straight, diverging = (
            network.pose(editing.moved_along(self.line.spec, leg, _LEGS_COMPARED_AT)).position
            for leg in legs
        )
        return SwitchPosition(bool((diverging - straight) @ network.pose(legs[0]).right < 0))


def _with_signal(plan: Plan, mark: Mark) -> LineSpec:
    line, at, index = plan.line, plan.find(mark), len(plan.line.signals)
    assert at
    signal = SignalSpec(
        designation=str(index + 1),
        kind=SignalKind.Main,
        device=len(line.devices),
        requires_route=True,
    )
    magnet = MagnetPayload(Frequency.Hz2000, index, Activation.WhenStop)
    devices = [
        editing.device_at(DeviceKind.Signal, at, left=_MAST_OFFSET),
        editing.device_at(DeviceKind.Magnet, at, magnet),
    ]
    return with_section_behind(editing.with_more(line, devices=devices, signals=[signal]), index)


def _compiled(spec: LineSpec, track_types: Mapping[str, TrackType]) -> Line:
    if not spec.edges:
        return Line(spec, Railway(editing.network_of(spec)))
    railway = compile_line(spec, track_types=track_types, remember=True).railway
    derived = derive_routes(railway, guarded=False, most_ways=_MOST_WAYS).routes
    routes = tuple(route for route in derived if route.kind == RouteKind.Train)
    return Line(replace(spec, routes=routes), with_fields(railway, routes=routes))
