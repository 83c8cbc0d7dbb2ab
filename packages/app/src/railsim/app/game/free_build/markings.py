"""What is drawn over the land: on the map all that is built, and in 3D names and handles."""

import cmath
import math
from functools import lru_cache
from typing import Final

import numpy as np

from railsim.app.game.free_build.icons import CARGO_COLOURS, icon
from railsim.app.game.free_build.pen import Pen
from railsim.app.game.free_build.tools import Tool, Toolbox
from railsim.app.game.theme import BLACK, BLUE, GREEN, INK, RED, YELLOW, faded
from railsim.content import editing
from railsim.i18n import translate
from railsim.mod_runtime.free_build import Blueprint, Feature, FreeBuild, Kind, Point
from railsim.mod_runtime.free_build.blueprint import Mark, Plant
from railsim.mod_runtime.free_build.construction import Thing, mast_of
from railsim.mod_runtime.free_build.dressing import dressing_of
from railsim.mod_runtime.free_build.layout import platform_track
from railsim.mod_runtime.free_build.logistics import BELT_SPEED
from railsim.world_coords import Floats
from railsim.world_render import colour

_TRACK, _ROOF, _STREET = colour("#2b2f36"), colour("#b5563c"), colour("#efe9da")
_LOCOMOTIVE, _WAGON, _PLATFORM = colour("#e0322b"), colour("#e9e4d8"), colour("#f4f0e4")
_BELT, _TOWN = colour("#e0b23a"), colour("#f4f0e4", 0.92)
_PLANT_COLOURS: Final = {
    Kind.Mine: colour("#3f6d5e"),
    Kind.Loader: colour("#b07f10"),
    Kind.Unloader: colour("#3f76ad"),
    Kind.Works: colour("#93452f"),
}
# The scales, in metres to a unit, up to which the map shows each.
_SLEEPERS_TO, _HOUSES_TO, _DETAILS_TO, _NAMES_TO, _FEATURES_TO = 0.7, 3.5, 6.0, 8.0, 18.0


class Markings:
    def __init__(self, world: FreeBuild, tools: Toolbox) -> None:
        self._world, self._tools = world, tools
        self._town = lru_cache(32)(self._town_of)
        self._modelled = world.layout.track

    def draw(self, pen: Pen, *, shows_track: bool) -> None:
        """`shows_track` is for 3D, while the scenery has yet to catch up with an edit."""
        view, world = pen.view, self._world
        features = self._features(pen)
        if view.is_map:
            for feature in features:
                self._draw_feature(pen, feature)
            self._draw_the_railway(pen)
            self._draw_industry(pen)
        elif shows_track:
            self._draw_unmodelled_track(pen)
        else:
            self._modelled = world.layout.track
        self._draw_the_fork(pen)
        if view.is_map:
            self._draw_trains(pen)
        if world.hand is None:
            self._draw_handles(pen)
            self._draw_the_proposal(pen)
        self._draw_names(pen, features)

    def _draw_unmodelled_track(self, pen: Pen) -> None:
        known, track = {e.alignment for e in self._modelled.network.edges}, self._world.layout.track
        for edge, course in zip(track.network.edges, track.courses, strict=True):
            if edge.alignment not in known:
                pen.track(course, INK)

    def _features(self, pen: Pen) -> list[Feature]:
        view, country = pen.view, self._world.country
        x, y = view.focus.tolist()
        if not view.is_map:
            return country.features_near((x, y), 2 * view.farthest_in_3d)
        across, up = np.multiply(view.size, view.scale / 2).tolist()
        is_near = view.scale < _FEATURES_TO
        return country.features((x - across, y - up), (x + across, y + up)) if is_near else []

    def _town_of(self, town: Feature) -> tuple[list[Floats], Floats]:
        """Its streets, and the two gable ends of each house."""
        country = self._world.country
        dressing = dressing_of(country, Blueprint(), town.point, town.point)

        def flat(places: list[tuple[float, float]]) -> Floats:
            return np.pad(country.chart.points_of(*np.reshape(places, (-1, 2)).T), ((0, 0), (0, 1)))

        streets = [flat([(p.lat, p.lon) for p in road.points]) for road in dressing.roads]
        middles = flat([(house.place.lat, house.place.lon) for house in dressing.houses])
        ways = [
            cmath.rect(h.design.width / 2, -math.radians(h.bearing_deg)) for h in dressing.houses
        ]
        ridges = np.reshape([(way.real, way.imag, 0.0) for way in ways], (-1, 3))
        return streets, np.stack([middles - ridges, middles + ridges], axis=1)

    def _draw_feature(self, pen: Pen, feature: Feature) -> None:
        canvas, scale = pen.canvas, pen.view.scale
        x, y, _ = pen.view.project((*feature.point, 0.0))[0].tolist()
        radius = max(feature.radius / scale, 5.0)
        if feature.cargo is not None:
            ink = CARGO_COLOURS[feature.cargo]
            canvas.disc((x, y), radius, faded(ink, 0.45 if scale < _DETAILS_TO else 0.95))
            canvas.ring((x, y), radius, ink, 1.5)
            for number in range(14 if scale < _DETAILS_TO else 0):
                lump = cmath.rect(radius * 0.84 * math.sqrt((number + 0.5) / 14), 2.4 * number)
                canvas.disc((x + lump.real, y + lump.imag), radius * (0.07 + number % 3 / 50), ink)
            return
        canvas.disc((x, y), radius, faded(_TOWN, 0.4 if scale < _HOUSES_TO else 1.0))
        if scale >= _HOUSES_TO:
            icon(canvas, "Town", (x, y), min(radius, 18), _ROOF)
            return
        streets, houses = self._town(feature)
        for street in streets:
            pen.line(street, _STREET, max(5.5 / scale, 1.5))
        for a, b, c, d in pen.view.project(houses)[:, :2].reshape(-1, 4).tolist():
            canvas.path([(a, b), (c, d)], _ROOF, 10 / scale)

    def _draw_the_railway(self, pen: Pen) -> None:
        world, scale = self._world, pen.view.scale
        for course in world.layout.station_courses.values():
            pen.line(course, _PLATFORM, max(11 / scale, 12), casing=faded(BLACK, 0.5))
        for course in world.layout.track.courses:
            if scale < _SLEEPERS_TO:
                pen.track(course, INK)
            else:
                pen.line(course, _TRACK, 3.2)
        for index, mark in enumerate(world.layout.signal_marks if scale < _DETAILS_TO else ()):
            is_at_stop = world.simulation.interlocking.aspect(index).at_stop
            self._draw_signal(pen, mark, RED if is_at_stop else GREEN)

    def _draw_signal(self, pen: Pen, mark: Mark, ink: int) -> None:
        """An arrow on the right of the track, for the trains that it speaks to."""
        size = max(6 * pen.view.scale, 1.5)
        middle, way = complex(*mast_of(mark, 2.1 * size)), cmath.rect(size, mark.heading)
        corners = [middle + way * corner for corner in (1.1, -0.7 - 0.8j, -0.7 + 0.8j)]
        seen = pen.view.project(pen.view.on_the_ground([(c.real, c.imag) for c in corners], 1.0))
        if seen[:, 2].all():
            points = seen[:, :2].tolist()
            pen.canvas.path([*points, points[0]], BLACK, 2.5)
            pen.canvas.polygon(points, ink)

    def _draw_industry(self, pen: Pen) -> None:
        world, scale = self._world, pen.view.scale
        now = world.simulation.time
        for belt in world.blueprint.belts:
            course = np.pad(np.array(belt.points), ((0, 0), (0, 1)))
            pen.line(course, _BELT, 3, casing=faded(BLACK, 0.6))
            every = math.ceil(10 * scale / BELT_SPEED)
            parcels = [p for p in world.logistics.memory.belts[belt.id] if p.since % every == 0]
            along = np.append(0.0, np.hypot(*np.diff(course[:, :2], axis=0).T).cumsum())
            run = [(now - parcel.since) * BELT_SPEED for parcel in parcels]
            seen = pen.view.project(np.stack([np.interp(run, along, a) for a in course.T], axis=1))
            for parcel, (x, y, _) in zip(parcels, seen.tolist(), strict=True):
                pen.canvas.disc((x, y), 2.8, CARGO_COLOURS[parcel.cargo])
        for plant in world.blueprint.plants:
            if plant.kind != Kind.Town:
                self._draw_plant(pen, plant)

    def _draw_plant(self, pen: Pen, plant: Plant, opacity: float = 1.0) -> None:
        if spot := pen.spot(pen.view.on_the_ground(plant.mark.point, 6.0)):
            x, y, size = spot
            half = min(max(0.75 * plant.kind.radius * size, 9 if size > 1 / _DETAILS_TO else 4), 26)
            pen.canvas.rectangle(
                x - half - 1.5, y - half - 1.5, 2 * half + 3, 2 * half + 3, faded(INK, opacity), 6
            )
            pen.canvas.rectangle(
                x - half,
                y - half,
                2 * half,
                2 * half,
                faded(_PLANT_COLOURS[plant.kind], opacity),
                5,
            )
            if half >= 9:
                icon(pen.canvas, plant.kind.name, (x, y), 1.3 * half, faded(INK, opacity))

    def _draw_trains(self, pen: Pen) -> None:
        world, width = self._world, max(3.2 / pen.view.scale, 6.0)
        holds = world.logistics.memory.holds
        for train in world.trains:
            course = world.course_of(train)
            is_selected = train.number == self._tools.selected
            pen.line(course, BLACK, width + 2.4, casing=YELLOW * is_selected)
            vehicles, along = train.vehicles, np.linspace(0, train.length, len(course))
            ends = np.cumsum([0.0, *(vehicle.spec.length for vehicle in vehicles)])
            stations = np.c_[ends[:-1] + 0.7, ends[1:] - 0.7].ravel()
            seen = pen.view.project(np.stack([np.interp(stations, along, a) for a in course.T], 1))
            for vehicle, (a, b, c, d) in zip(
                vehicles, seen[:, :2].reshape(-1, 4).tolist(), strict=True
            ):
                ink = CARGO_COLOURS[holds[vehicle.index]] if vehicle.index in holds else _WAGON
                pen.canvas.path(
                    [(a, b), (c, d)], _LOCOMOTIVE if vehicle.spec.fitted_drives else ink, width
                )

    def _draw_the_fork(self, pen: Pen) -> None:
        hand, layout = self._world.hand, self._world.layout
        if hand is None or (fork := hand.fork) is None:
            return
        network = layout.railway.network
        for position in (1 - fork.position, fork.position):
            start = network.entering(network.nodes[fork.node].ends[1 + position])
            course = layout.plan.along(list(editing.straight_on(network, start, 130.0)))
            pen.line(course, YELLOW if position == fork.position else faded(INK, 0.35), 5)
        if spot := pen.spot(layout.plan.nodes[fork.node]):
            pen.canvas.disc(spot[:2], 14, YELLOW)
            icon(pen.canvas, "Left" if fork.is_left else "Right", spot[:2], 15, BLACK)

    def _draw_handles(self, pen: Pen) -> None:
        tools, view = self._tools, pen.view
        if tools.tool not in (Tool.Select, Tool.Track) or view.scale > _NAMES_TO:
            return
        hovered = tools.proposal.node if tools.proposal else None
        for node, (x, y, size) in enumerate(view.project(self._world.layout.track.nodes).tolist()):
            if size and node != tools.dragged:
                _handle(pen, x, y, YELLOW if node == hovered else INK)

    def _draw_the_proposal(self, pen: Pen) -> None:
        tools, view = self._tools, pen.view
        proposal, tool = tools.proposal, tools.tool
        points = [*tools.draft, *([proposal.point] if proposal else [])]
        ink = RED if proposal and proposal.problem else YELLOW
        if proposal and tool == Tool.Train:
            for course in proposal.courses:
                pen.line(course, faded(YELLOW, 0.85), 9, casing=BLACK)
        elif proposal and proposal.courses:
            for course in proposal.courses:
                pen.track(course, INK, faded(ink, 0.75))
        elif len(points) > 1:
            pen.line(view.on_the_ground(points, 1.0), ink, 3, casing=faded(BLACK, 0.5))
        if tool in (Tool.Track, Tool.Belt) or tools.dragged is not None:
            ends = (
                [course[end] for course in proposal.courses for end in (0, -1)] if proposal else []
            )
            for x, y, size in view.project(ends or view.on_the_ground(points, 0.7)).tolist():
                if size:
                    _handle(pen, x, y, ink)
        elif proposal and proposal.thing:
            self._outline(pen, proposal.thing)
        elif proposal and proposal.train:
            course = self._world.course_of(self._world.train(proposal.train))
            pen.line(course, faded(RED if tool == Tool.Remove else INK, 0.5), 14)
        elif proposal and proposal.station and tools.selected:
            pen.line(self._world.layout.station_courses[proposal.station], faded(YELLOW, 0.6), 18)
        elif proposal and tool != Tool.Select:
            self._draw_what_is_new(pen, proposal.point, proposal.blueprint)

    def _draw_what_is_new(self, pen: Pen, point: Point, blueprint: Blueprint | None) -> None:
        tool = self._tools.tool
        if tool.name in Kind.__members__:
            point = blueprint.plants[-1].mark.point if blueprint else point
            pen.ring(point, Kind[tool.name].radius, YELLOW if blueprint else RED)
            self._draw_plant(pen, Plant(0, Kind[tool.name], Mark(point, 0.0)), 0.75)
        elif blueprint and tool == Tool.Signal:
            self._draw_signal(pen, blueprint.signals[-1], YELLOW)
        elif blueprint and tool == Tool.Station:
            plan = self._world.construction.plan
            pen.line(
                plan.along(platform_track(plan, blueprint.stations[-1])), faded(YELLOW, 0.7), 14
            )

    def _outline(self, pen: Pen, thing: Thing) -> None:
        world, ink = self._world, faded(RED, 0.7)
        item = getattr(world.blueprint, thing.items)[thing.number]
        if thing.items == "edges":
            pen.line(world.layout.track.courses[thing.number], ink, 8)
        elif thing.items == "stations":
            pen.line(world.layout.station_courses[item.name], ink, 16)
        elif thing.items == "belts":
            pen.line(pen.view.on_the_ground(item.points, 7.0), ink, 8)
        elif thing.items == "signals":
            pen.ring(mast_of(item), max(16 * pen.view.scale, 3.0), RED, 3)
        else:
            pen.ring(item.mark.point, max(item.kind.radius, 16 * pen.view.scale), RED, 3)

    def _draw_names(self, pen: Pen, features: list[Feature]) -> None:
        world, view = self._world, pen.view
        for name, course in world.layout.station_courses.items():
            _label_beside(pen, course, name, BLUE, -1)
        for train in world.trains:
            fill = YELLOW if train.number == self._tools.selected else INK
            _label_beside(pen, world.course_of(train), train.number, fill, 1)
        places = view.on_the_ground([feature.point for feature in features], 42.0)
        for feature, place in zip(features, places, strict=True) if view.scale < _NAMES_TO else ():
            if spot := pen.spot(place):
                y = spot[1] - (feature.radius * spot[2] + 12) * view.is_map
                if feature.cargo is None:
                    pen.label(spot[0], y, feature.name)
                elif view.scale < _DETAILS_TO:
                    text = translate(f"cargo-{feature.cargo.name}")
                    pen.label(spot[0], y, text, dot=CARGO_COLOURS[feature.cargo])


def _handle(pen: Pen, x: float, y: float, ink: int) -> None:
    pen.canvas.disc((x, y), 5.5, BLACK)
    pen.canvas.disc((x, y), 4, ink)


def _label_beside(pen: Pen, course: Floats, text: str, fill: int, side: int) -> None:
    """On the map a `side` of 1 is below or right of the track. In 3D, −1 is the higher."""
    if (spot := pen.spot(course[len(course) // 2] + (0, 0, 12 - 5 * side))) is None:
        return
    x, y = spot[0], spot[1] - 12
    if pen.view.is_map:
        east, north, _ = (course[-1] - course[0]).tolist()
        normal = complex(north, east) / max(math.hypot(east, north), 1e-6)
        normal *= side * math.copysign(1, normal.real + normal.imag)
        gap = 20 + 22 * spot[2]
        x = spot[0] + normal.real * (gap + pen.canvas.text_width(text, 13) / 2 + 8)
        y = spot[1] + normal.imag * (gap + 10)
    pen.label(x, y, text, fill=fill, ink=BLACK)
