"""Lays out scenery by the distance along a line and the distance to its right, both in metres."""
# ruff: noqa: E501

import math
import random
from collections import defaultdict

import numpy as np

from railsim.content import scenery
from railsim.content.importer.building_design import usual_house
from railsim.content.scenery import BuildingDesign, BuildingUse, Facade, Roofing, RoofStyle
from railsim.content.standard_masts import power_line
from railsim.content.terrain import Site, plumb

_PLOT = 27.0


class Sketch:
    """`edges` follow each other with rising `s`. `lists` are the line's, by their keys."""

    def __init__(self, line, edges):
        self._site, self._edges = Site(line.network), edges
        self._starts = np.cumsum([0, *self._site.lengths[edges]])
        self._chance = random.Random(line.spec.name)
        self._taken = []
        self.lists = defaultdict(list)

    def _on_edge(self, along):
        number = min(max(np.searchsorted(self._starts, along) - 1, 0), len(self._edges) - 1)
        return self._edges[number], round(float(along - self._starts[number]), 1)

    def _point(self, along, right):
        within = min(max(along, 0), self._starts[-1])
        frame = plumb(self._site.frames(*self._on_edge(within)))[0]
        return (frame @ (right, 0, within - along, 1))[:3]

    def place(self, along, right):
        place = self._site.latitude_and_longitude(self._point(along, right))
        return scenery.LatLon(*(round(degrees, 5) for degrees in place))

    def places(self, corners):
        return tuple(self.place(*corner) for corner in corners)

    def _keys(self, along, right):
        place = self.place(along, right)
        return {"lat": place.lat, "lon": place.lon}

    def structure(self, kind, along, length):
        edge, s = self._on_edge(along)
        kind = scenery.StructureKind[kind]
        self.lists["structures"].append(scenery.Structure(kind=kind, edge=edge, s=s, length=length))

    def hill(self, along, right, radius, height):
        edit = scenery.Raise(float(height))
        stroke = scenery.TerrainStroke(**self._keys(along, right), radius=float(radius), edit=edit)
        self.lists["terrain"].append(stroke)

    def road(self, corners, kind="street"):
        """A `street`, a `main` road, a `country` road, or a farm `track`."""
        lines = {"main": scenery.CenterLine.DashedUrban, "country": scenery.CenterLine.Dashed}
        road = scenery.Road(
            points=self.places(corners),
            width={"street": 5.0, "track": 3.0}.get(kind, 6.5),
            surface=scenery.RoadSurface["Gravel" if kind == "track" else "Asphalt"],
            center_line=lines.get(kind, scenery.CenterLine.None_),
            edge_lines=kind == "country",
        )
        self.lists["roads"].append(road)

    def country_road(self, start, end, right, swing):
        """It leaves and rejoins the distance `right`."""
        shares = np.linspace(0, 1, int((end - start) / 130) + 2)
        away = (
            swing * np.sin(np.pi * shares) ** 2 * (1 + 0.5 * np.sin(shares * (end - start) / 260))
        )
        self.road(zip(start + shares * (end - start), right + away, strict=True), "country")

    def crossing(self, along, reach, kind="country"):
        self.structure("LevelCrossing", along - 3.5, 7.0)
        corners = [(0.12 * reach, -reach), (0, -250), (0, 250), (-0.15 * reach, reach)]
        self.road([(along + ahead, right) for ahead, right in corners], kind)

    def _band(self, start, end, near, far, wobble):
        steps = np.linspace(start, end, int((end - start) / 220) + 2)
        back = [(s, far + self._chance.uniform(-wobble, wobble)) for s in steps[::-1]]
        return self.places([*((s, near) for s in steps), *back])

    def wood(self, start, end, near, far, stand="mischwald", area_per_tree=70.0):
        outline = self._band(start, end, near, far, 0.25 * abs(far - near))
        self.lists["woods"].append(
            scenery.Wood(polygon=outline, stand=stand, area_per_tree=area_per_tree)
        )

    def fields(self, start, near, far, *strips):
        """Side by side along the line, each a length and a crop."""
        for length, crop in strips:
            east, _, south = self._point(start + length, near) - self._point(start, near)
            direction = math.degrees(math.atan2(-south, east)) + 90 * (length < abs(far - near))
            field = scenery.FarmField(
                polygon=self._band(start, start + length - 1, near, far, 0),
                crop=crop,
                direction_deg=float(round(direction) % 180),
                seed=self._chance.randrange(100),
            )
            self.lists["fields"].append(field)
            start += length

    def lake(self, name, shore, island):
        water = scenery.Water(polygon=self.places(shore), holes=(self.places(island),), name=name)
        self.lists["waters"].append(water)

    def river(self, along, name, *, depth=5.0, span=44.0):
        """It passes under a bridge in a valley of its own, and widens into a pond at each end."""
        self.structure("Bridge", along - span / 2, span)
        right = np.linspace(-330, 330, 13)
        middle = along + 22 * np.sin(right / 90)
        half = 7 + 30 * (np.abs(right) == 275)
        banks = [*zip(middle - half, right, strict=True), *zip(middle + half, right, strict=True)]
        outline = self.places(banks[:13] + banks[:12:-1])
        self.lists["waters"].append(scenery.Water(polygon=outline, name=name))
        radius = 60 + 1.2 * span
        for at in np.arange(-3, 4) * max(radius, 110):
            self.hill(along, at, 1.7 * radius, -0.62 * depth)

    def power_line(self, start, end, *, is_local=False):
        count = int(math.dist(start, end) / (70 if is_local else 310)) + 1
        places = self.places(np.linspace(start, end, count))
        self.lists["power_lines"].append(power_line(places, is_local=is_local))

    def wind_farm(self, *corners):
        for corner in corners:
            size = {"hub_height": 125.0, "rotor_diameter": 115.0, "yaw_deg": 270.0}
            turbine = scenery.WindTurbine(
                **self._keys(*corner), **size, object="builtin:wind_turbine"
            )
            self.lists["wind_turbines"].append(turbine)

    def building(self, along, right, yaw, design):
        """Unless another is in the way. At a `yaw` of 0 its front faces along the line."""
        size = np.array([design.length, design.width])[:: -1 if yaw % 180 else 1] / 2
        centre = np.array([along, right])
        if all((np.abs(centre - other) >= size + room).any() for other, room in self._taken):
            self._taken.append((centre, size))
            edge, s = self._on_edge(along)
            offset = float(round(right, 1))
            self.lists["buildings"].append(
                scenery.Building(
                    edge=edge, s=s, lateral_offset=offset, yaw_deg=float(yaw), spec=design
                )
            )

    def station(self, along, right):
        design = BuildingDesign(
            width=22.0, floors=2, floor_height=3.6, roof_style=RoofStyle.Hip, facade=Facade.RedBrick,
            roof=Roofing.Slate, window_height=1.9, lit_window_share=0.7, balconies=False, chimneys=2,
            rain_gutters=True, entrance_canopy=True, seed=round(along),
        )  # fmt: skip
        self.building(along, right, 270 if right > 0 else 90, design)
        self._forecourt(along, np.sign(right))

    def _forecourt(self, along, side):
        """Between a station and the street 44 m from the line, with its car park and its people."""

        def places(*corners):
            return self.places([(along + ahead, side * away) for ahead, away in corners])

        def pave(width, *corners, **more):
            road = scenery.Road(points=places(*corners), width=width, edge_lines=False, **more)
            self.lists["roads"].append(road)

        self._taken.append((np.array([along + 24, side * 26]), np.array([40, 14])))
        pave(17.0, (24, 22), (60, 22), tags=(scenery.PARKED_CARS,))
        pave(5.0, (22, 22), (17, 23), (17, 43))
        pave(9.0, (-11, 25.5), (12, 25.5), surface=scenery.RoadSurface.Concrete)
        square = places((-11, 22), (11, 22), (11, 29), (-11, 29))
        self.lists["walk_areas"].append(scenery.WalkArea(polygon=square, people=6, height=0.1))
        way = places((0, 25), (16, 24), (22, 22), (58, 22))
        self.lists["walk_paths"].append(scenery.WalkPath(points=way, people=2, height=0.13))

    def church(self, along, right):
        both = {"use_kind": BuildingUse.Commercial, "facade_color": (0.9, 0.86, 0.74)}
        both |= {"roof": Roofing.Slate, "lit_window_share": 0.0, "floor_height": 8.0}
        nave = BuildingDesign(
            width=24.0, length=12.0, floors=1, roof_height=7.5, window_spacing=4.5, window_height=4.2, **both
        )  # fmt: skip
        tower = BuildingDesign(
            width=7.0, length=7.0, floors=3, roof_style=RoofStyle.Hip, roof_height=17.0, window_spacing=5.0, **both
        )  # fmt: skip
        self.building(along, right, 90, nave)
        self.building(along + 15.5, right, 0, tower)

    def works(self, along, right):
        """A factory, its store and its offices, facing the line."""
        yaw, side = 270 if right > 0 else 90, np.sign(right)
        hall = {"use_kind": BuildingUse.Industrial, "floors": 1, "floor_height": 7.0}
        factory = BuildingDesign(
            width=48.0, length=30.0, roof_style=RoofStyle.Sawtooth, roof_height=2.8, facade=Facade.YellowBrick,
            roof=Roofing.Bitumen, window_spacing=4.0, window_width=2.6, window_height=3.2, loading_doors=2, **hall,
        )  # fmt: skip
        store = BuildingDesign(
            width=40.0, length=22.0, roof_style=RoofStyle.Shed, roof_height=1.8, facade=Facade.MetalPanel,
            facade_color=(0.5, 0.62, 0.75), roof=Roofing.StandingSeam, window_spacing=10.0, window_height=0.8,
            loading_doors=4, roof_vents=4, entrance_canopy=True, **hall,
        )  # fmt: skip
        offices = BuildingDesign(
            use_kind=BuildingUse.Commercial, width=26.0, length=13.0, floor_height=3.3, roof_style=RoofStyle.Flat,
            facade=Facade.Concrete, roof=Roofing.Bitumen, window_width=2.1, window_height=1.7, roof_vents=3,
        )  # fmt: skip
        for ahead, design in ((-55, factory), (0, store), (45, offices)):
            self.building(along + ahead, right + side * design.length / 2, yaw, design)

    def streets(self, start, end, *rights, flats=0.0):
        """Parallel to the line and joined at their ends, with houses on both sides."""
        chance = self._chance
        for right in rights:
            self.road([(s, right) for s in np.linspace(start, end, int((end - start) / 150) + 2)])
            for along in np.arange(start + 18, end - 12, _PLOT):
                for side in (-1, 1):
                    is_block = chance.random() < flats
                    design = usual_house(chance.randrange(1000), is_block=is_block)
                    back = right + side * (chance.uniform(7, 10) + design.length / 2)
                    if abs(back) > 21 and chance.random() < 0.88:
                        self.building(along + chance.uniform(-2, 2), back, 180 + 90 * side, design)
        for along in (start, end) if len(rights) > 1 else ():
            self.road([(along, min(rights)), (along, max(rights))])
