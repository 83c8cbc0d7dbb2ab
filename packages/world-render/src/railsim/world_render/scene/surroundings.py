"""What a line brings beside its track, sorted into tiles: trees, buildings, roads, land use."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from railsim.content import LineSpec
from railsim.content.gltf import Primitive
from railsim.content.scenery import Building, CenterLine, LatLon, Road, RoadSurface
from railsim.content.terrain import TILE_SIZE, Course, HeightTile, Land
from railsim.content.terrain.grid import Key, by_tile
from railsim.world_coords import Floats
from railsim.world_render.modelling import Shape, paint
from railsim.world_render.modelling.shape import unit
from railsim.world_render.modelling.solids import grid_triangles
from railsim.world_render.scene import buildings

_Colour = tuple[int, int, int, int]
_CROPS = {
    "winter-cereal": (156, 138, 84),
    "summer-cereal": (138, 134, 72),
    "maize": (68, 96, 48),
    "rapeseed": (128, 128, 56),
    "sugar-beet": (74, 108, 52),
    "potato": (82, 102, 56),
    "legume": (88, 114, 60),
    "grassland": (90, 110, 54),
    "vegetable": (96, 106, 66),
    "orchard": (82, 104, 52),
    "vineyard": (92, 102, 58),
    "fallow": (112, 112, 68),
}
_SOIL = (108, 90, 70)
# ground.frag knows water by its being bluer than it is green.
_WATER, _FOREST_FLOOR, _UNPAINTED = (20, 34, 72, 255), (44, 54, 32, 255), (0, 0, 0, 0)
_CROWN_RADIUS = 8.0
_PIXELS = 256
_PAVING = {
    RoadSurface.Asphalt: paint("#5b5b5d", 0.9),
    RoadSurface.Concrete: paint("#8f8c84", 0.9),
    RoadSurface.Gravel: paint("#8a7f6b", 1.0),
}
_MARKING = paint("#c9c9c4", 0.9)
_ROAD_STEP = 3.0
# Steps painted, and steps from one dash to the next.
_DASHES = {CenterLine.Dashed: (2, 6), CenterLine.DashedUrban: (1, 3), CenterLine.Solid: (1, 1)}
_HEADROOM = 8.0
_FARTHEST = 50_000.0


class _Patch(NamedTuple):
    """Rings that are painted one over the other."""

    rings: list[Floats]
    colours: list[_Colour]


class _RoadPart(NamedTuple):
    """`points` and `right` are the whole road's; `steps` are those of them in one tile."""

    road: Road
    points: Floats
    right: Floats
    steps: NDArray[np.intp]


class Surroundings:
    """`reach` is the remoteness up to which the line has woods or fields of its own."""

    def __init__(self, land: Land, line: LineSpec | None) -> None:
        self._land = land
        self._trees: dict[Key, Floats] = {}
        self._buildings: dict[Key, list[tuple[Building, Floats]]] = {}
        self._patches: defaultdict[Key, list[_Patch]] = defaultdict(list)
        self._roads: defaultdict[Key, list[_RoadPart]] = defaultdict(list)
        self.reach = -np.inf
        if line:
            self._sort(line)

    def trees(self, key: Key) -> Floats:
        """Rows of X, Z and scale."""
        return self._trees.get(key, np.zeros((0, 3)))

    def primitives(self, key: Key, tile: HeightTile) -> list[Primitive]:
        roads = Shape.join(
            shape for part in self._roads.get(key, ()) for shape in self._road(part, tile)
        )
        return [
            *roads.merged().primitives,
            *buildings.primitives(self._buildings.get(key, ()), tile),
        ]

    def off_the_roads(self, key: Key, points: Floats) -> NDArray[np.bool_]:
        """Which of the points in a tile are clear of every road."""
        side, corner = int(TILE_SIZE), np.array(key) * TILE_SIZE
        picture = Image.new("L", (side, side))
        pen = ImageDraw.Draw(picture)
        for road, line, _, steps in self._roads.get(key, ()):
            pen.line((line[steps] - corner).ravel().tolist(), 1, int(min(road.width, 40)) + 3)
        x, z = (points - corner).astype(np.intp).clip(0, side - 1).T
        return np.asarray(np.asarray(picture)[z, x] == 0)

    def land_use(self, key: Key) -> NDArray[np.uint8] | None:
        """A map of the tile with north at the top, in sRGB multiplied by its alpha."""
        around = product(range(key[0] - 1, key[0] + 2), range(key[1] - 1, key[1] + 2))
        scale, corner = 2 * _PIXELS / TILE_SIZE, np.array(key) * TILE_SIZE
        trees = np.concatenate([self.trees(other) for other in around])
        trees = trees[
            (np.abs(trees[:, :2] - corner - TILE_SIZE / 2) < TILE_SIZE / 2 + 20).all(axis=1)
        ]
        if not len(trees) and key not in self._patches:
            return None
        picture = Image.new("RGBa", (2 * _PIXELS, 2 * _PIXELS))
        pen = ImageDraw.Draw(picture)
        for x, z, size in ((trees - (*corner, 0)) * scale).tolist():
            radius = _CROWN_RADIUS * min(size, 2.5)
            pen.ellipse((x - radius, z - radius, x + radius, z + radius), _FOREST_FLOOR)
        for patch in self._patches.get(key, ()):
            for ring, colour in zip(*patch, strict=True):
                pen.polygon(((ring - corner) * scale).ravel().tolist(), colour)
        return np.frombuffer(picture.reduce(2).tobytes(), np.uint8).reshape(_PIXELS, _PIXELS, 4)

    def _sort(self, line: LineSpec) -> None:
        land = self._land
        trees = np.column_stack([land.points_of(line.trees), [tree.scale for tree in line.trees]])
        self._trees = {key: trees[rows] for key, rows in by_tile(trees[:, :2])}
        self._sort_buildings(
            [each for each in line.buildings if each.edge < len(land.site.lengths)]
        )
        # The earlier of two fields keeps the ground, so it is painted later.
        fields = line.fields[::-1]
        outlines = self._lines([field.polygon for field in fields])
        for field, outline in zip(fields, outlines, strict=True):
            shade = 0.9 + 0.2 * (field.seed * 0.618 % 1)
            red, green, blue = (round(shade * part) for part in _CROPS.get(field.crop, _SOIL))
            self._add_patch(_Patch([outline], [(red, green, blue, 255)]))
        for water in line.waters:
            rings = self._lines([water.polygon, *(hole for hole in water.holes if len(hole) > 2)])
            self._add_patch(_Patch(rings, [_WATER, *[_UNPAINTED] * (len(rings) - 1)]))
        for road, points in zip(
            line.roads, self._lines([r.points for r in line.roads]), strict=True
        ):
            self._add_road(road, points)
        mapped = np.concatenate([trees[:, :2], *outlines])
        if len(mapped):
            sample = mapped[:: len(mapped) // 1000 + 1]
            self.reach = float(np.percentile(land.remoteness(sample), 98)) + 20

    def _lines(self, lines: Sequence[Sequence[LatLon]]) -> list[Floats]:
        points = self._land.points_of([place for line in lines for place in line])
        return np.split(points, np.cumsum([len(line) for line in lines], dtype=np.intp))[:-1]

    def _sort_buildings(self, placed: list[Building]) -> None:
        if placed:
            site, edges = self._land.site, [each.edge for each in placed]
            frames = site.frames(
                edges, np.clip([each.s for each in placed], 0, site.lengths[edges])
            )
            frames[:, :3, 3] += frames[:, :3, 0] * [[each.lateral_offset] for each in placed]
            for key, rows in by_tile(frames[:, ::2, 3]):
                self._buildings[key] = [(placed[row], frames[row]) for row in rows]

    def _add_patch(self, patch: _Patch) -> None:
        outline = patch.rings[0]
        if len(outline) > 2 and np.ptp(outline, axis=0).max() < _FARTHEST:
            low, high = outline.min(axis=0) // TILE_SIZE, outline.max(axis=0) // TILE_SIZE + 1
            for i, j in product(range(int(low[0]), int(high[0])), range(int(low[1]), int(high[1]))):
                self._patches[i, j].append(patch)

    def _add_road(self, road: Road, corners: Floats) -> None:
        along = np.cumsum([0.0, *np.hypot(*np.diff(corners, axis=0).T)])
        if not 0 < along[-1] < _FARTHEST:
            return
        s = np.linspace(0, along[-1], int(along[-1] / _ROAD_STEP) + 2)
        points = np.stack([np.interp(s, along, axis) for axis in corners.T], axis=1)
        right = unit(np.gradient(points, axis=0))[:, ::-1] * (-1, 1)
        for key, rows in by_tile(points[:-1]):
            for run in np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1):
                self._roads[key].append(_RoadPart(road, points, right, np.append(run, run[-1] + 1)))

    def _road(self, part: _RoadPart, tile: HeightTile) -> Iterator[Shape]:
        road, steps = part.road, part.steps
        points, right = part.points[steps], part.right[steps]
        deck, is_drawn = np.full(len(steps), -np.inf), np.ones(len(steps) - 1, bool)
        if road.bridge:
            survey = self._land.survey(np.concatenate([part.points[[0, -1]], points]))
            deck = np.interp(steps, (0, len(part.points) - 1), survey.heights[:2])
            # Coarse heights can put a bridge so low that trains would run through it.
            is_low = (
                np.abs(deck - survey.formations[Course.Open, 2:] - _HEADROOM / 2) < _HEADROOM / 2
            )
            is_drawn = ~(is_low & (survey.distances[Course.Open, 2:] < 7))[:-1]

        def strip(offsets: Sequence[float], lift: float, shown: NDArray[np.bool_]) -> Shape:
            grid = points[:, None] + right[:, None] * np.array(offsets)[:, None]
            heights = tile.heights_at(grid.reshape(-1, 2)).reshape(grid.shape[:2])
            positions = np.insert(grid, 1, np.maximum(heights, deck[:, None]) + lift, axis=2)
            triangles = grid_triangles(*grid.shape[:2]).reshape(len(shown), -1, 3)[shown]
            if road.bridge:
                triangles = np.concatenate([triangles, triangles[..., ::-1]])
            material = _MARKING if len(offsets) == 2 else _PAVING[road.surface]
            normals = np.broadcast_to((0.0, 1.0, 0.0), positions.shape)
            return Shape.of(positions - tile.origin, normals, triangles, material)

        half = min(road.width, 40.0) / 2
        # At a junction the wider road lies on top.
        lift = 0.1 + 0.012 * half
        yield strip(np.linspace(-half, half, int(half) + 3).tolist(), lift, is_drawn)
        for side in (-1, 1) if road.edge_lines and road.surface != RoadSurface.Gravel else ():
            yield strip(side * (half - 0.31) + np.array([-0.06, 0.06]), lift + 0.03, is_drawn)
        if road.center_line in _DASHES:
            painted, period = _DASHES[road.center_line]
            yield strip((-0.06, 0.06), lift + 0.03, is_drawn & (steps[:-1] % period < painted))
