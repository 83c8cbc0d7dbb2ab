"""What a line brings beside its track, sorted into tiles."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

import numpy as np

from railsim.content import LineSpec
from railsim.content.scenery import Building, PlacedObject, Wood
from railsim.content.terrain import TILE_SIZE, Land
from railsim.content.terrain.grid import Key, by_tile
from railsim.world_coords import Floats
from railsim.world_render.scene import buildings, power_lines, roads
from railsim.world_render.scene.countryside import Parcel
from railsim.world_render.scene.crops import crop_number
from railsim.world_render.scene.flora import Flora
from railsim.world_render.scene.objects import poses_of
from railsim.world_render.scene.roads import RoadPart

_FARTHEST = 50_000.0
# What stands just outside a tile still shapes its map, as a house does with its garden.
_MARGIN = 40.0
_ROOM_FOR_A_CROWN, _TURBINE_PAD = 4.0, 15.0
# A larger object is a piece of landscape, and may have plants on it.
_LARGEST_CLEARED = 400.0


class Glade(NamedTuple):
    """Ground on which nothing is invented: within `margin` of a line, and inside it if closed."""

    points: Floats
    margin: float
    is_closed: bool = False


@dataclass
class Plot:
    """What lies in one tile, and of the outlines also what lies close to it.

    A row of `trees` is X, Z, scale, kind and yaw. Poses are in the site's frame.
    """

    trees: Floats = field(default_factory=lambda: np.zeros((0, 5)))
    buildings: list[tuple[Building, Floats]] = field(default_factory=list)
    objects: list[tuple[PlacedObject, Floats]] = field(default_factory=list)
    roads: list[RoadPart] = field(default_factory=list)
    pylons: list[power_lines.Pylon] = field(default_factory=list)
    fields: list[Parcel] = field(default_factory=list)
    woods: list[tuple[Wood, Floats]] = field(default_factory=list)
    waters: list[list[Floats]] = field(default_factory=list)
    footprints: list[tuple[Building, Floats]] = field(default_factory=list)
    lanes: list[tuple[float, Floats]] = field(default_factory=list)
    clearings: list[Floats] = field(default_factory=list)
    glades: list[Glade] = field(default_factory=list)


def reach_of(land: Land, mapped: Floats, most_samples: int = 1000) -> float:
    """How far from the track a line has plants of its own, given where they are."""
    return (
        float(np.percentile(land.remoteness(mapped[:: len(mapped) // most_samples + 1]), 98)) + 20
    )


class Surroundings:
    """`reach` is the remoteness up to which a real line has its own woods, and none is invented."""

    def __init__(
        self,
        land: Land,
        line: LineSpec | None,
        flora: Flora,
        reach: float | None = None,
        plans: Mapping[str, Floats] | None = None,
    ) -> None:
        self._land = land
        self._plots: defaultdict[Key, Plot] = defaultdict(Plot)
        self.reach, self._is_reach_given = (-np.inf, False) if reach is None else (reach, True)
        if line:
            self._sort_plants(line, flora)
            self._sort_beside_the_track(line, plans or {})
            self._sort_ways(line)
            self._sort_glades(line)

    def add_objects(self, objects: Iterable[tuple[PlacedObject, Floats]]) -> None:
        for placed, pose in objects:
            x, z = pose[::2, 3] // TILE_SIZE
            self._plots[int(x), int(z)].objects.append((placed, pose))

    def add_building(self, building: Building, pose: Floats) -> None:
        x, z = pose[::2, 3] // TILE_SIZE
        self._plots[int(x), int(z)].buildings.append((building, pose))
        outline = buildings.footprint(building.spec, pose)
        for plot in self._touched(outline):
            plot.footprints.append((building, outline))

    def object_ids(self) -> set[str]:
        plots = self._plots.values()
        masts = {pylon.object for plot in plots for pylon in plot.pylons if pylon.object}
        return masts | {placed.object for plot in plots for placed, _ in plot.objects}

    def plot(self, key: Key) -> Plot:
        return self._plots.get(key) or Plot()

    def trees_about(self, key: Key) -> Floats:
        """Those of the tile, and those whose shade or room reaches into it."""
        around = product(range(key[0] - 1, key[0] + 2), range(key[1] - 1, key[1] + 2))
        trees = np.concatenate([self.plot(other).trees for other in around])
        gaps = np.abs(trees[:, :2] - (np.array(key) + 0.5) * TILE_SIZE)
        return np.asarray(trees[(gaps < TILE_SIZE / 2 + _MARGIN).all(axis=1)])

    def _touched(self, points: Floats) -> Iterator[Plot]:
        if len(points) and np.ptp(points, axis=0).max() < _FARTHEST:
            low = (points.min(axis=0) - _MARGIN) // TILE_SIZE
            high = (points.max(axis=0) + _MARGIN) // TILE_SIZE + 1
            for i, j in product(range(int(low[0]), int(high[0])), range(int(low[1]), int(high[1]))):
                yield self._plots[i, j]

    def _sort_plants(self, line: LineSpec, flora: Flora) -> None:
        land = self._land
        looks = [(tree.scale, flora.kind_of(tree.object), tree.yaw_deg) for tree in line.trees]
        trees = np.column_stack([land.points_of(line.trees), np.reshape(looks, (-1, 3))])
        for key, rows in by_tile(trees[:, :2]):
            self._plots[key].trees = trees[rows]
        # The earlier of two fields keeps the ground, so it is painted later.
        fields = [each for each in line.fields[::-1] if len(each.polygon) > 2]
        outlines = land.lines_of([each.polygon for each in fields])
        for each, outline in zip(fields, outlines, strict=True):
            direction = float(np.radians(each.direction_deg))
            parcel = Parcel(outline, crop_number(each.crop), direction, each.seed)
            for plot in self._touched(outline):
                plot.fields.append(parcel)
        woods = [each for each in line.woods if len(each.polygon) > 2]
        borders = land.lines_of([each.polygon for each in woods])
        for wood, outline in zip(woods, borders, strict=True):
            for plot in self._touched(outline):
                plot.woods.append((wood, outline))
        for rings in land.shores:
            for plot in self._touched(rings[0]):
                plot.waters.append(rings)
        mapped = np.concatenate([trees[:, :2], *outlines, *borders])
        if len(mapped) and not line.fictional and not self._is_reach_given:
            self.reach = reach_of(land, mapped)

    def _sort_beside_the_track(self, line: LineSpec, plans: Mapping[str, Floats]) -> None:
        site = self._land.site
        placed: list[Building | PlacedObject] = [*line.buildings, *line.objects]
        placed = [each for each in placed if each.edge < len(site.lengths)]
        for each, pose in zip(placed, poses_of(site, placed), strict=True):
            if isinstance(each, Building):
                self.add_building(each, pose)
                continue
            self.add_objects([(each, pose)])
            plan = plans.get(each.object)
            if plan is not None and np.ptp(plan, axis=0).max() < _LARGEST_CLEARED:
                outline = plan @ pose[::2, :3:2].T + pose[::2, 3]
                self._add_glade(Glade(outline, _ROOM_FOR_A_CROWN, is_closed=True))

    def _add_glade(self, glade: Glade) -> None:
        for plot in self._touched(glade.points):
            plot.glades.append(glade)

    def _sort_glades(self, line: LineSpec) -> None:
        land, paths = self._land, line.walk_paths
        for path, points in zip(paths, land.lines_of([it.points for it in paths]), strict=True):
            self._add_glade(Glade(points, min(path.width / 2, _MARGIN / 2) + _ROOM_FOR_A_CROWN))
        for outline in land.lines_of([area.polygon for area in line.walk_areas]):
            self._add_glade(Glade(outline, _ROOM_FOR_A_CROWN, is_closed=True))
        for foot in land.points_of([each for each in line.wind_turbines if each.object]):
            self._add_glade(Glade(foot[None], _TURBINE_PAD))

    def _sort_ways(self, line: LineSpec) -> None:
        land = self._land
        lines = land.lines_of([road.points for road in line.roads])
        for key, part in roads.parts(line.roads, lines):
            self._plots[key].roads.append(part)
            points = part.points[part.steps]
            for plot in self._touched(points):
                plot.lanes.append((roads.width_of(part.road), points))
        for pylon in power_lines.pylons(land, line.power_lines):
            x, z = pylon.place // TILE_SIZE
            self._plots[int(x), int(z)].pylons.append(pylon)
            for plot in self._touched(pylon.span):
                plot.clearings.append(pylon.span)
