"""What can be built where. Each method gives the next blueprint, or raises `EditError`.

Nothing here changes a world, so a program can call it for a preview.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Final, Literal, NamedTuple

import numpy as np
import shapely
from msgspec.structs import replace

from railsim.content import LineSpec, editing
from railsim.content.editing import EditError, TrackStyle
from railsim.i18n import translate
from railsim.mod_runtime.free_build.blueprint import (
    PLATFORM_LENGTH,
    Belt,
    Blueprint,
    Kind,
    Mark,
    Plant,
    Point,
    Station,
)
from railsim.mod_runtime.free_build.country import FARTHEST, Country, place_names
from railsim.mod_runtime.free_build.layout import platform_track, signal_marks, track_of
from railsim.mod_runtime.free_build.plan import Plan, place_of
from railsim.track_model import TrackPosition

LEAST_RADIUS: Final = 60.0
STEEPEST_GRADE: Final = 45.0  # ‰
LONGEST_BELT: Final = 600.0
REACH: Final = 30.0
"""How far from the track a station, a signal or a train may be asked for."""
FLOWS: Final = {
    Kind.Mine: (Kind.Loader, Kind.Works),
    Kind.Unloader: (Kind.Loader, Kind.Works, Kind.Town),
    Kind.Works: (Kind.Loader, Kind.Town),
}
"""Where a belt from each kind of building may lead."""
_STYLE: Final = TrackStyle(speed_kmh=80.0, electrification="none")
_TRACK_CLEARANCE, _BESIDE_THE_PLATFORM, _SERVES_WITHIN = 5.0, 15.0, 45.0
# Between a signal and a switch, so that a waiting train does not foul it; and between signals.
_SIGNAL_ROOM: Final = 30.0
_LEGS_PART_WITHIN: Final = 30.0
_MOST_UNEVEN: Final = 14.0
_LONGEST_NAME: Final = 40


class Thing(NamedTuple):
    """An entry of one of a blueprint's lists."""

    items: Literal["edges", "stations", "signals", "plants", "belts"]
    number: int


def belt_length(belt: Belt) -> float:
    return sum(math.dist(*ends) for ends in pairwise(belt.points))


def _checked(points: Iterable[Sequence[float]]) -> list[Point]:
    checked = [(float(x), float(y)) for x, y in points]
    if not all(math.hypot(*point) <= FARTHEST for point in checked):
        raise EditError(translate("build-too-far", distance=FARTHEST / 1000))
    return checked


class Construction:
    def __init__(self, country: Country, blueprint: Blueprint) -> None:
        self._country, self.blueprint = country, blueprint
        self.plan = track_of(country, blueprint)

    # Track

    def track(self, points: Sequence[Point]) -> Blueprint:
        """Through control points. An end on an open end joins it, and on other track branches."""
        places = [place_of(self._country.chart, point) for point in _checked(points)]
        line = editing.lay_through(self.plan.line, places, self._country.rail_heights, _STYLE)
        return self._with_track(line, self.blueprint)

    def moved(self, node: int, point: Point) -> Blueprint:
        """A control point elsewhere. Stations and signals go along with their track."""
        if not 0 <= node < len(self.blueprint.nodes):
            raise EditError(translate("build-nothing-there"))
        country, old = self._country, self.plan
        place = place_of(country.chart, *_checked([point]))
        line = editing.move_node(old.line, node, place, country.rail_heights, _STYLE)
        new, edges = Plan(line, country.chart), [end.edge for end in old.network.nodes[node].ends]

        def carried(mark: Mark) -> Mark:
            at = old.find(mark)
            if at is None or at.edge not in edges:
                return mark
            share = at.s / old.network.edges[at.edge].length
            return new.mark_at(at._replace(s=share * new.network.edges[at.edge].length))

        stations = tuple(replace(s, middle=carried(s.middle)) for s in self.blueprint.stations)
        signals = tuple(map(carried, self.blueprint.signals))
        return self._with_track(line, replace(self.blueprint, stations=stations, signals=signals))

    def _with_track(self, line: LineSpec, blueprint: Blueprint) -> Blueprint:
        plan = Plan(line, self._country.chart)
        for edge in self.changed_edges(plan):
            self._check_track(plan, edge)
        for station in blueprint.stations:
            if not _has_room(plan, station.middle, PLATFORM_LENGTH / 2 + _TRACK_CLEARANCE):
                raise EditError(translate("build-station-in-the-way", name=station.name))
        return replace(blueprint, nodes=line.nodes, edges=line.edges)

    def changed_edges(self, plan: Plan) -> list[int]:
        """Those of another plan that lie where this one has no track. A mere cut makes none."""
        known = {edge.alignment for edge in self.plan.network.edges}

        def is_new(edge: int) -> bool:
            course = plan.courses[edge]
            samples = np.asarray(shapely.points(course[:: max(len(course) // 6, 1), :2]))
            gaps = shapely.distance(samples[:, None], self.plan.shapes)
            return bool(gaps.min(axis=1, initial=math.inf).max() > 0.1)

        edges = plan.network.edges
        return [n for n, edge in enumerate(edges) if edge.alignment not in known and is_new(n)]

    def _check_track(self, plan: Plan, edge: int) -> None:
        spec, course, shape = plan.line.edges[edge], plan.courses[edge], plan.shapes[edge]
        if (self._country.heights(course[:, :2]) < 0).any():
            raise EditError(translate("build-water"))
        if editing.least_radius(spec.segments) < LEAST_RADIUS:
            raise EditError(translate("edit-too-tight", radius=LEAST_RADIUS))
        if any(abs(grade) > STEEPEST_GRADE for _, grade in spec.grade):
            raise EditError(translate("edit-too-steep", grade=STEEPEST_GRADE))
        self._require_room(shape, _TRACK_CLEARANCE)
        trimmed = int(_LEGS_PART_WITHIN / shape.length * len(course)) + 1
        inner = course[trimmed:-trimmed, :2]
        for other, beside in enumerate(plan.line.edges):
            is_joined = {beside.from_, beside.to} & {spec.from_, spec.to}
            own = (shapely.LineString(inner) if len(inner) > 1 else None) if is_joined else shape
            if other != edge and shapely.intersects(own, plan.shapes[other]):
                raise EditError(translate("build-crosses-track"))

    def _require_room(self, shape: shapely.Geometry, clearance: float) -> None:
        west, south, east, north = shapely.bounds(shape).tolist()
        margin = clearance + Kind.Town.radius
        around = (west - margin, south - margin), (east + margin, north + margin)
        towns = (each.point for each in self._country.features(*around) if each.cargo is None)
        taken = [(Kind.Town, point) for point in towns]
        for kind, point in (*taken, *((p.kind, p.mark.point) for p in self.blueprint.plants)):
            if shapely.dwithin(shape, shapely.Point(point), kind.radius + clearance):
                raise EditError(translate("build-in-the-way", kind=kind.name))

    # Along the track

    def on_track(self, point: Point) -> TrackPosition:
        """The nearest, looking so that the point is on its right."""
        if (beside := self.plan.near(_checked([point])[0], REACH)) is None:
            raise EditError(translate("build-needs-track"))
        return beside.position.reversed() if beside.left > 0.01 else beside.position

    def station(self, point: Point, name: str = "") -> Blueprint:
        """It slides along the track until it fits, and brings a signal for each way out."""
        at, half = self.on_track(point), PLATFORM_LENGTH / 2 + _SIGNAL_ROOM
        ahead, behind = (self.plan.plain_ahead(way, 2 * half) for way in (at, at.reversed()))
        if ahead + behind < 2 * half:
            raise EditError(translate("build-station-too-short", length=2 * half))
        shift = min(max(0.0, half - behind), ahead - half)
        middle = self.plan.mark_at(editing.moved_along(self.plan.line, at, shift))
        if self._signals_within(middle, half):
            raise EditError(translate("build-signal-in-the-way"))
        taken, name = {each.name for each in self.blueprint.stations}, " ".join(name.split())
        if name in taken or len(name) > _LONGEST_NAME:
            raise EditError(translate("build-bad-name", count=_LONGEST_NAME))
        towns = (f.name for f in self._country.features_near(point, 500) if f.cargo is None)
        names = place_names((self._country.settings.seed, "stations"))
        offered = [*towns, *(next(names) for _ in range(len(taken) + 20)), str(len(taken) + 1)]
        station = Station(name or next(each for each in offered if each not in taken), middle)
        return replace(self.blueprint, stations=(*self.blueprint.stations, station))

    def signal(self, point: Point) -> Blueprint:
        """For the trains that have the point on their right."""
        mark = self.plan.mark_at(self.on_track(point))
        if not _has_room(self.plan, mark, _SIGNAL_ROOM):
            raise EditError(translate("build-signal-too-near", distance=_SIGNAL_ROOM))
        others = self._signals_within(mark, _SIGNAL_ROOM)
        middles = [station.middle for station in self.blueprint.stations]
        if any(math.cos(other.heading - mark.heading) > 0 for other in others) or self._along(
            mark, middles, PLATFORM_LENGTH / 2
        ):
            raise EditError(translate("build-signal-in-the-way"))
        return replace(self.blueprint, signals=(*self.blueprint.signals, mark))

    @cached_property
    def _signals(self) -> list[Mark]:
        return signal_marks(self.plan, self.blueprint)

    def _signals_within(self, mark: Mark, reach: float) -> list[Mark]:
        return self._along(mark, self._signals, reach)

    def _along(self, mark: Mark, others: Iterable[Mark], reach: float) -> list[Mark]:
        """Those on the same track, and so near."""
        at = self.plan.find(mark)
        assert at
        ways = (editing.straight_on(self.plan.network, way, reach) for way in (at, at.reversed()))
        edges = {stretch.edge for way in ways for stretch in way}
        near = (other for other in others if math.dist(other.point, mark.point) < reach)
        return [other for other in near if (on := self.plan.find(other)) and on.edge in edges]

    # Industry

    def plant(self, kind: Kind, point: Point) -> Blueprint:
        """A mine goes on a deposit, and a loader or an unloader beside a station."""
        (point,), cargo = _checked([point]), None
        mark = Mark(point, 0.0)
        if kind == Kind.Town:
            raise EditError(translate("build-no-towns"))
        if kind == Kind.Mine:
            deposits = (each.cargo for each in self._country.features_near(point, 0.0))
            if (cargo := next(deposits, None)) is None:
                raise EditError(translate("build-needs-deposit"))
        elif kind != Kind.Works:
            mark = self._beside_a_platform(point)
        heights = self._country.heights_about(mark.point, kind.radius)
        if heights.min() < 0:
            raise EditError(translate("build-water"))
        if np.ptp(heights) > _MOST_UNEVEN:
            raise EditError(translate("build-uneven"))
        middle = shapely.Point(mark.point)
        self._require_room(middle, kind.radius)
        if shapely.dwithin(self.plan.shapes, middle, kind.radius + _TRACK_CLEARANCE).any():
            raise EditError(translate("build-track-in-the-way"))
        return _with_plant(self.blueprint, Plant(0, kind, mark, cargo))

    def _beside_a_platform(self, point: Point) -> Mark:
        if self.station_near(point) is None:
            raise EditError(translate("build-needs-station"))
        beside = self.plan.near(point, _SERVES_WITHIN)
        assert beside
        at = beside.position.reversed() if beside.left > 0 else beside.position
        mark = self.plan.mark_at(at)
        return Mark(mast_of(mark, _BESIDE_THE_PLATFORM), mark.heading)

    @cached_property
    def platforms(self) -> list[shapely.LineString]:
        """The centre line of each station."""
        walks = (platform_track(self.plan, station) for station in self.blueprint.stations)
        return [shapely.LineString(self.plan.along(walk)[:, :2]) for walk in walks]

    def station_near(self, point: Point, within: float = _SERVES_WITHIN) -> Station | None:
        """The one that a loader or an unloader there would serve."""
        gaps = [line.distance(shapely.Point(point)) for line in self.platforms]
        if min(gaps, default=math.inf) > within:
            return None
        return self.blueprint.stations[gaps.index(min(gaps))]

    def plant_at(self, point: Point, slack: float = 4.0) -> Plant | None:
        """A town that has no belt yet has the id 0."""
        towns = (
            Plant(0, Kind.Town, Mark(each.point, 0.0), name=each.name)
            for each in self._country.features_near(point, slack)
            if each.cargo is None
        )

        def gap(plant: Plant) -> float:
            return math.dist(plant.mark.point, point) - plant.kind.radius

        nearest = min((*self.blueprint.plants, *towns), key=gap, default=None)
        return nearest if nearest and gap(nearest) <= slack else None

    def belt(self, points: Sequence[Point]) -> Blueprint:
        """From the building at the first point to that at the last, on stilts over any track."""
        points, blueprint = _checked(points), self.blueprint
        source, target = (self.plant_at(points[n]) if len(points) > 1 else None for n in (0, -1))
        if source is None or target is None:
            raise EditError(translate("build-belt-ends"))
        if source.kind not in FLOWS.get(target.kind, ()) and target.kind not in FLOWS.get(
            source.kind, ()
        ):
            raise EditError(translate("build-belt-flows"))
        if target.kind not in FLOWS.get(source.kind, ()):
            source, target, points = target, source, points[::-1]
        if any((each.source, each.target) == (source.id, target.id) for each in blueprint.belts):
            raise EditError(translate("build-belt-exists"))
        course = [source.mark.point, *points[1:-1], target.mark.point]
        if target.kind == Kind.Town:
            course[-1] = _towards(course[-1], course[-2], target.kind.radius)
        if not target.id:
            blueprint = _with_plant(blueprint, target)
            target = blueprint.plants[-1]
        kept = (b for a, b in pairwise(course) if math.dist(a, b) > 0.1)
        belt = Belt(blueprint.next_id, source.id, target.id, (course[0], *kept))
        if len(belt.points) < 2 or belt_length(belt) > LONGEST_BELT:
            raise EditError(translate("build-belt-too-long", length=LONGEST_BELT))
        samples = shapely.get_coordinates(shapely.segmentize(shapely.LineString(course), 4.0))
        if (self._country.heights(samples) < 0).any():
            raise EditError(translate("build-water"))
        return replace(blueprint, belts=(*blueprint.belts, belt), next_id=belt.id + 1)

    # Removal

    def thing_at(self, point: Point, slack: float = 4.0) -> Thing | None:
        """Small things come before the large ones that they stand on."""
        blueprint, here = self.blueprint, shapely.Point(point)
        plant = self.plant_at(point, 0.0)
        if plant and plant.kind != Kind.Town:
            return Thing("plants", blueprint.plants.index(plant))
        candidates: list[tuple[Thing, list[shapely.Geometry]]] = [
            (Thing("signals", 0), [shapely.Point(mast_of(mark)) for mark in blueprint.signals]),
            (Thing("belts", 0), [shapely.LineString(belt.points) for belt in blueprint.belts]),
            (Thing("stations", 0), list(self.platforms)),
            (Thing("edges", 0), list(self.plan.shapes)),
        ]
        for thing, shapes in candidates:
            gaps = shapely.distance(np.array(shapes, object), here)
            if len(gaps) and gaps.min() <= slack:
                return thing._replace(number=int(gaps.argmin()))
        return None

    def without(self, thing: Thing) -> Blueprint:
        """Track takes what stands on it along, and a building its belts."""
        blueprint, (items, number) = self.blueprint, thing
        if items == "edges":
            line = editing.delete(self.plan.line, [editing.Item("edges", number)])
            plan, half = Plan(line, self._country.chart), PLATFORM_LENGTH / 2 + _TRACK_CLEARANCE
            return replace(
                blueprint,
                nodes=line.nodes,
                edges=line.edges,
                stations=tuple(s for s in blueprint.stations if _has_room(plan, s.middle, half)),
                signals=tuple(mark for mark in blueprint.signals if _has_room(plan, mark, 2.0)),
            )
        old = getattr(blueprint, items)
        if items == "plants":
            belts = (b for b in blueprint.belts if old[number].id not in (b.source, b.target))
            blueprint = replace(blueprint, belts=tuple(belts))
        return replace(blueprint, **{items: old[:number] + old[number + 1 :]})


def mast_of(mark: Mark, aside: float = 3.2) -> Point:
    """So far to the right of a mark."""
    x, y = mark.point
    return x + aside * math.sin(mark.heading), y - aside * math.cos(mark.heading)


def _towards(start: Point, goal: Point, distance: float) -> Point:
    share = min(distance / max(math.dist(start, goal), 1e-6), 1.0)
    return start[0] + (goal[0] - start[0]) * share, start[1] + (goal[1] - start[1]) * share


def _has_room(plan: Plan, mark: Mark, each_way: float) -> bool:
    if (at := plan.find(mark)) is None:
        return False
    return all(plan.plain_ahead(way, each_way) > each_way - 0.01 for way in (at, at.reversed()))


def _with_plant(blueprint: Blueprint, plant: Plant) -> Blueprint:
    plants = (*blueprint.plants, replace(plant, id=blueprint.next_id))
    return replace(blueprint, plants=plants, next_id=blueprint.next_id + 1)
