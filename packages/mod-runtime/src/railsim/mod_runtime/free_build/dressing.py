"""The houses, halls, streets and yards that show a town or a plant. Only for the eye."""

import cmath
import math
import random
from dataclasses import dataclass, field
from typing import Final, NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from railsim.content.scenery import (
    BuildingDesign,
    BuildingUse,
    Facade,
    FarmField,
    LatLon,
    Road,
    Roofing,
    RoofStyle,
)
from railsim.mod_runtime.free_build.blueprint import Blueprint, Kind, Plant, Point
from railsim.mod_runtime.free_build.construction import LONGEST_BELT
from railsim.mod_runtime.free_build.country import Country, Feature

_PLASTERS: Final = (
    (0.86, 0.82, 0.72), (0.84, 0.7, 0.46), (0.88, 0.87, 0.84), (0.76, 0.55, 0.45),
    (0.66, 0.72, 0.66),
)  # fmt: skip
_HOUSE_PITCH, _FRONT_GARDEN = 21.0, 14.0
_YARD, _BESIDE_A_BELT, _CORNERS = 36.0, 17.0, 18


def _hall(
    width: float, length: float, floors: int, roof: RoofStyle, walls: Facade
) -> BuildingDesign:
    return BuildingDesign(
        use_kind=BuildingUse.Industrial,
        width=width,
        length=length,
        floors=floors,
        floor_height=4.6,
        roof_style=roof,
        roof_height=3.4,
        facade=walls,
        facade_color=(0.9, 0.85, 0.8),
        roof=Roofing.StandingSeam,
        window_spacing=4.0,
        window_width=2.4,
        window_height=2.6,
        balconies=False,
        loading_doors=2,
    )


# Each with its place ahead and to the left.
_HALLS: Final = {
    Kind.Mine: [(-15 + 2j, _hall(13, 18, 2, RoofStyle.Gable, Facade.RedBrick))],
    Kind.Works: [
        (-4 - 4j, _hall(52, 30, 3, RoofStyle.Sawtooth, Facade.RedBrick)),
        (-12 - 28j, _hall(22, 11, 2, RoofStyle.Hip, Facade.YellowBrick)),
    ],
}


class House(NamedTuple):
    """Its front faces the compass `bearing_deg`."""

    design: BuildingDesign
    place: LatLon
    bearing_deg: float


@dataclass
class Dressing:
    houses: list[House] = field(default_factory=list)
    roads: list[Road] = field(default_factory=list)
    fields: list[FarmField] = field(default_factory=list)


def dressing_of(country: Country, blueprint: Blueprint, low: Point, high: Point) -> Dressing:
    """All that may reach into a box."""

    def is_near(point: Point, margin: float) -> bool:
        return all(low[n] - margin <= point[n] <= high[n] + margin for n in (0, 1))

    dresser, margin = _Dresser(country), 1.5 * Kind.Town.radius
    around = (low[0] - margin, low[1] - margin), (high[0] + margin, high[1] + margin)
    for feature in country.features(*around):
        if is_near(feature.point, margin):
            (dresser.town if feature.cargo is None else dresser.deposit)(feature)
    for plant in blueprint.plants:
        if plant.kind != Kind.Town and is_near(plant.mark.point, margin):
            dresser.plant(plant)
    belts = (belt for belt in blueprint.belts if is_near(belt.points[0], LONGEST_BELT + margin))
    dresser.clearings += [shapely.LineString(b.points).buffer(_BESIDE_A_BELT, 2) for b in belts]
    dresser.sow_the_clearings()
    return dresser.dressing


class _Dresser:
    """Places are complex numbers, east and north."""

    def __init__(self, country: Country) -> None:
        self._chart, self.dressing = country.chart, Dressing()
        self.clearings: list[BaseGeometry] = []
        self._patches: list[BaseGeometry] = []

    def _places(self, points: list[complex]) -> tuple[LatLon, ...]:
        degrees = self._chart.degrees_of([(point.real, point.imag) for point in points])
        return tuple(LatLon(*pair) for pair in degrees.round(7).tolist())

    def _house(self, design: BuildingDesign, point: complex, front: complex) -> None:
        bearing = (90 - math.degrees(cmath.phase(front))) % 360
        self.dressing.houses.append(House(design, self._places([point])[0], bearing))

    def _street(self, points: list[complex]) -> None:
        road = Road(points=self._places(points), width=5.5, edge_lines=False)
        self.dressing.roads.append(road)

    def _field(self, outline: list[complex], crop: str) -> None:
        self.dressing.fields.append(FarmField(polygon=self._places(outline), crop=crop))

    def _patch(self, feature: Feature, crop: str) -> None:
        chance, middle = random.Random(feature.seed), complex(*feature.point)
        radii = (feature.radius * chance.uniform(0.9, 1.1) for _ in range(_CORNERS))
        rim = [middle + cmath.rect(each, n * math.tau / _CORNERS) for n, each in enumerate(radii)]
        self._field(rim, crop)
        self._patches.append(shapely.Polygon([(each.real, each.imag) for each in rim]))

    def sow_the_clearings(self) -> None:
        """As meadows, since nothing is planted on a field."""
        taken = shapely.union_all(self._patches).buffer(0.5)
        for part in shapely.get_parts(shapely.union_all(self.clearings).difference(taken)):
            if part.area > 1:
                self._field([complex(*corner) for corner in part.exterior.coords[1:]], "grassland")

    def deposit(self, deposit: Feature) -> None:
        self._patch(deposit, "fallow")

    def plant(self, plant: Plant) -> None:
        middle, ahead = complex(*plant.mark.point), cmath.rect(1, plant.mark.heading)
        self.clearings.append(shapely.Point(plant.mark.point).buffer(plant.kind.radius + _YARD, 4))
        for offset, design in _HALLS.get(plant.kind, ()):
            self._house(design, middle + offset * ahead, -1j * ahead)

    def town(self, town: Feature) -> None:
        chance, middle = random.Random(town.seed), complex(*town.point)
        self._patch(town, "grassland")
        count, first = chance.choice((3, 4, 5)), chance.uniform(0, math.tau)
        taken: list[complex] = []
        for number in range(count):
            way = cmath.rect(1, first + math.tau * (number + chance.uniform(-0.12, 0.12)) / count)
            bend = chance.uniform(-0.0022, 0.0022)

            def along(s: float, way: complex = way, bend: float = bend) -> complex:
                return middle + s * way * cmath.rect(1, bend * s)

            self._street([along(s * town.radius / 8) for s in range(9)])
            for step in range(1, int(town.radius / _HOUSE_PITCH)):
                s = (step + 0.55) * _HOUSE_PITCH
                for side in (1j, -1j):
                    outward = (along(s + 1) - along(s)) * side
                    point = along(s) + outward * (_FRONT_GARDEN + chance.uniform(-1, 2))
                    if all(abs(point - other) > _HOUSE_PITCH - 3 for other in taken):
                        taken.append(point)
                        self._house(_dwelling(chance, is_central=step < 3), point, -outward)


def _dwelling(chance: random.Random, *, is_central: bool) -> BuildingDesign:
    return BuildingDesign(
        use_kind=BuildingUse(is_central and chance.random() < 0.3),
        width=chance.uniform(12, 16) if is_central else chance.uniform(9, 13),
        length=chance.uniform(8.5, 11),
        floors=chance.choice((3, 3, 4) if is_central else (1, 2, 2)),
        roof_style=chance.choice((RoofStyle.Gable, RoofStyle.Gable, RoofStyle.Hip)),
        roof_height=chance.uniform(3.4, 4.8),
        facade=chance.choice((Facade.Plaster,) * 4 + (Facade.RedBrick,)),
        facade_color=chance.choice(_PLASTERS),
        roof=chance.choice((Roofing.ClayTile,) * 3 + (Roofing.Slate,)),
        balconies=False,
        chimneys=1,
        seed=chance.randrange(1000),
    )
