"""Turns what a detector sees in the imagery into trees, objects and car parks of a line."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from railsim import vision
from railsim.content import LineSpec, SceneryObject, editing
from railsim.content.editing import EditError
from railsim.content.editing.flat_map import FlatMap
from railsim.content.scenery import LatLon, PlacedObject, Road, Tree
from railsim.i18n import translate
from railsim.imagery import ImageryConfig, Quad, Resolution, TileStore, picture_of, zoom_for
from railsim.route_editor.real_place.obstacles import (
    PARKING,
    ground_of,
    self_filling_car_parks,
    sieve_for,
    streets_of,
    without_invented_cars,
)
from railsim.schema import About, Spec
from railsim.vision import Candidate, Find, FindKind, ModelSpec
from railsim.vision.choosing import chance_at

_VEHICLES = ("car", "lorry", "bus")


class DetectionOptions(Spec, frozen=True):
    corridor: Annotated[
        float, About("searched to each side of the track", "m", at_least=5, at_most=5000)
    ] = 80.0
    keep_clear: Annotated[
        float, About("nothing is placed nearer to a rail", "m", at_least=0, at_most=1000)
    ] = 8.0
    trees_apart: Annotated[
        float, About("a crown this near a tree is already planted", "m", at_least=0, at_most=50)
    ] = 3.0
    stand: Annotated[str, About("plant this stand, whatever the crowns look like")] = ""


@dataclass
class Detected:
    """`found` counts by tag, and `dropped` by rule. `installed` is each tag's count of objects.

    `refilled` are the car parks whose invented cars give way to those of the picture.
    """

    survey: vision.Survey
    lacks_roads: bool
    trees: list[Tree] = field(default_factory=list)
    objects: list[PlacedObject] = field(default_factory=list)
    car_parks: list[Road] = field(default_factory=list)
    refilled: set[Road] = field(default_factory=set)
    found: Counter[str] = field(default_factory=Counter)
    installed: dict[str, int] = field(default_factory=dict)
    problem: str = ""

    @property
    def count(self) -> int:
        return len(self.trees) + len(self.objects)

    def added_to(self, line: LineSpec) -> LineSpec:
        if self.trees:
            line = editing.with_more(line, trees=self.trees)
        if self.objects:
            line = editing.with_more(line, objects=self.objects, roads=self.car_parks)
        return editing.with_each(
            line, "roads", lambda one: without_invented_cars(one) if one in self.refilled else one
        )

    def report(self) -> Iterator[tuple[str, bool]]:
        """Its lines, each with whether it is a warning."""
        survey = self.survey
        trees, objects, parks = len(self.trees), len(self.objects), len(self.car_parks)
        yield translate("real-detected", trees=trees, objects=objects, parks=parks), False
        for tag, count in self.found.most_common():
            kinds = self.installed[tag]
            yield translate("real-found", tag=tag, count=count, kinds=kinds), not kinds
        if self.refilled:
            yield translate("real-refilled", count=len(self.refilled)), False
        for rule, count in survey.dropped.items():
            if count:
                yield translate(f"real-dropped-{rule}", count=count), False
        if survey.blank:
            yield translate("real-blank", count=survey.blank, windows=survey.windows), True
        if self.problem:
            yield self.problem, True
        if self.lacks_roads and self.objects:
            yield translate("real-no-roads"), True


@dataclass(frozen=True)
class Detection:
    """One run. Without an `outline` it looks along the track. `folder` is that of `ai.ron`."""

    line: LineSpec
    objects: Mapping[str, SceneryObject]
    imagery: ImageryConfig
    store: TileStore
    model: ModelSpec
    folder: Path
    options: DetectionOptions
    outline: tuple[LatLon, ...] = ()

    def run(self, progress: Callable[[float], object]) -> Detected:
        """Raises `InputError`. To stop it, raise from `progress`."""
        chart, share = FlatMap(self.line), 0.0

        def advance(reached: float) -> None:
            nonlocal share
            progress(share := reached)

        def pixels(window: vision.Window) -> NDArray[np.uint8]:
            return self._pixels(chart, window, lambda: progress(share))

        area = self._area(chart)
        # The service may be back, and the report is to speak of this run alone.
        if self.store.statistics.problem:
            self.store.retry()
        detector = vision.load_detector(self.model, self.folder)
        survey = vision.survey(area, self.model, detector, pixels, advance)
        result = Detected(survey, lacks_roads=not any(streets_of(self.line)))
        result.problem = self.store.statistics.problem
        standing = []
        sieve = sieve_for(self.line, chart, self.options.keep_clear, self.options.trees_apart)
        for find in sieve.sift(survey.finds, survey.dropped):
            progress(1.0)
            if rule := self._place(find, chart, result):
                survey.dropped[rule] += 1
            elif find.tag in _VEHICLES:
                standing.append(find)
        result.car_parks += self._car_parks(standing, chart)
        cars = shapely.MultiPoint([(car.east, car.north) for car in standing])
        parks = self_filling_car_parks(self.line, chart)
        result.refilled = {road for road, ground in parks.items() if ground.intersects(cars)}
        return result

    def _area(self, chart: FlatMap) -> BaseGeometry:
        if not (self.outline or self.line.edges):
            raise EditError(translate("route-needs-track"))
        corridor = self.options.corridor
        area = chart.polygon(self.outline) if self.outline else chart.along_the_track(corridor)
        area = area if chart.envelope is None else area & chart.envelope
        if not area.area:
            raise EditError(translate("real-empty-area"))
        return area

    def _pixels(
        self, chart: FlatMap, window: vision.Window, watch: Callable[[], object]
    ) -> NDArray[np.uint8]:
        west, north, provider = window.west, window.north, self.imagery.provider
        corners = np.array([(west, north), (window.east, north), (west, window.south)])
        quad = Quad(*((at.lat, at.lon) for at in chart.places(corners - self.imagery.offset, 9)))
        zoom = zoom_for(Resolution(window.sample), provider, quad.top_left[0])
        size = window.width, window.height
        return picture_of(self.store, provider, zoom, quad, size, watch=watch).pixels

    def _candidates(self, tag: str) -> list[Candidate]:
        return [
            Candidate(key, spec.footprint.length if spec.footprint else 0.0)
            for key, spec in self.objects.items()
            if tag in spec.tags
        ]

    def _place(self, find: Find, chart: FlatMap, result: Detected) -> str | None:
        """Adds it to the result, or gives the rule that drops it."""
        is_tree = find.kind == FindKind.Tree
        is_stand = is_tree and bool(self.options.stand)
        tag = f"stand-{self.options.stand}" if is_stand else find.tag
        candidates = self._candidates(tag)
        result.found[tag] += 1
        result.installed[tag] = len(candidates)
        way = np.radians(find.heading_deg)
        here = np.array([find.east, find.north])
        place, ahead = chart.places([here, here + 100 * np.array([np.sin(way), np.cos(way)])])
        if is_tree:
            plant = (vision.plant_stand if is_stand else vision.choose_tree)(find, candidates)
            if plant is None:
                return "unfit"
            yaw = float(chance_at(find).randrange(360))
            key, scale = plant[0], round(plant[1], 2)
            result.trees.append(
                Tree(lat=place.lat, lon=place.lon, object=key, yaw_deg=yaw, scale=scale)
            )
            return None
        if (chosen := vision.choose_object(find, candidates)) is None:
            return "unfit"
        beside = editing.locate(self.line, place)
        if beside is None or beside.distance > abs(beside.left) + 0.2:
            return "unanchored"
        edge, s, _ = beside.position
        along = editing.pose_at(self.line, beside.position).heading_deg
        # A box does not tell a car's front from its back.
        yaw = editing.bearing_deg(place, ahead) - along + 180 * chance_at(find).randrange(2)
        result.objects.append(
            PlacedObject(
                object=chosen,
                edge=edge,
                s=min(round(s, 2), editing.length_of(self.line, edge)),
                lateral_offset=round(-beside.left, 2),
                yaw_deg=round(yaw % 360, 1),
                snap_to_terrain=True,
            )
        )
        return None

    def _car_parks(self, cars: list[Find], chart: FlatMap) -> Iterator[Road]:
        """None where there is one already, and none across a track or a street."""
        taken = [
            *chart.tracks,
            *(shapely.LineString(chart.points(one.points)) for one in streets_of(self.line)),
            *(ground_of(one, chart) for one in streets_of(self.line, parking=True)),
        ]
        for park in vision.car_parks(cars):
            ground = shapely.LineString([park.start, park.end]).buffer(
                park.width / 2, cap_style="flat"
            )
            if not any(ground.intersects(shape) for shape in taken):
                yield Road(
                    points=chart.places([park.start, park.end]),
                    width=round(park.width, 1),
                    edge_lines=False,
                    tags=(PARKING,),
                )
