"""All that stands still, sorted into tiles once, and built one tile at a time."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, groupby, pairwise

import numpy as np

from railsim.content import LineSpec
from railsim.content.scenery import Building, PlacedObject
from railsim.content.terrain import TILE_SIZE, Course, HeightTile, Land
from railsim.content.terrain.grid import Key
from railsim.content.terrain.landscape import Cover
from railsim.track_model import Supply, TrackType
from railsim.world_coords import Floats
from railsim.world_render.modelling import Shape
from railsim.world_render.scene import (
    buildings,
    catenary,
    ground,
    masonry,
    permanent_way,
    power_lines,
    roads,
    structures,
    turnouts,
)
from railsim.world_render.scene.flora import Flora
from railsim.world_render.scene.land_use import LandUse
from railsim.world_render.scene.mesh import Geometry, Mesh, Placed
from railsim.world_render.scene.permanent_way import Span
from railsim.world_render.scene.planting import Planting
from railsim.world_render.scene.surroundings import Plot, Surroundings
from railsim.world_render.scene.tile import Layer, Piece, SleeperDesign, Tile, as_picture, parts_of
from railsim.world_render.scene.trackside import Fixture
from railsim.world_render.scene.turnouts import Turnout

_TUNNEL_LIGHT = 0.12
_LONGEST_CUT = 24.0
# From how far things are seen, in metres.
_DETAILS, _RAILS, _FIXTURES, _ROADS = 420.0, 700.0, 1100.0, 2600.0
_TALLEST_PLANT = 60.0
_AWASH = 0.2


@dataclass
class _Contents:
    spans: list[tuple[Span, Course]] = field(default_factory=list)
    bays: list[catenary.Bay] = field(default_factory=list)
    fixtures: list[Fixture] = field(default_factory=list)
    turnouts: list[Turnout] = field(default_factory=list)

    def add(self, span: Span, course: Course) -> None:
        if self.spans and self.spans[-1][1] == course and (both := self.spans[-1][0].joined(span)):
            self.spans[-1] = both, course
        else:
            self.spans.append((span, course))


class _Work:
    """What a tile has so far. `origin` is taken from wires and sleepers when it is finished."""

    def __init__(self, origin: Floats) -> None:
        self.origin = origin
        self.rails: list[Shape] = []
        self.shapes: list[Shape] = []
        self.beds: defaultdict[TrackType, list[Geometry]] = defaultdict(list)
        self.sleepers: defaultdict[SleeperDesign, list[Floats]] = defaultdict(list)
        self.objects: defaultdict[str, list[Floats]] = defaultdict(list)
        self.wires: list[Floats] = [np.zeros((0, 7))]
        self.pieces: list[Piece] = []

    def add(
        self, layer: Layer, parts: Iterable[Geometry], reach: float, kind: TrackType | None = None
    ) -> None:
        self.pieces += [
            Piece(layer, *part, reach, track_type=kind) for part in parts_of(Geometry.join(parts))
        ]

    def add_shapes(self, shapes: list[Shape], reach: float) -> None:
        parts = Shape.join(shapes).merged().primitives
        self.add(Layer.Masonry, map(masonry.packed, filter(masonry.is_patterned, parts)), math.inf)
        mesh = Mesh.of(Placed(part) for part in parts if not masonry.is_patterned(part))
        for batch in mesh.batches:
            triangles = mesh.geometry.triangles[batch.first :][: batch.count_of_triangles]
            for part, centre, radius in parts_of(Geometry(mesh.geometry.vertices, triangles)):
                whole = batch._replace(first=0, count_of_triangles=len(part.triangles))
                self.pieces.append(
                    Piece(Layer.Model, part, centre, radius, reach, Mesh(part, (whole,)))
                )


def key_of(position: Floats) -> Key:
    return int(position[0] // TILE_SIZE), int(position[2] // TILE_SIZE)


class TileBuilder:
    """It can be pickled, for a worker process, if its fixtures and elevation sheets can."""

    def __init__(
        self,
        land: Land,
        line: LineSpec | None,
        fixtures: Iterable[Fixture],
        flora: Flora | None = None,
        cars: Iterable[tuple[PlacedObject, Floats]] = (),
        *,
        edges: Collection[int] | None = None,
        mapped_reach: float | None = None,
        sited: Iterable[tuple[Building, Floats]] = (),
        plans: Mapping[str, Floats] | None = None,
    ) -> None:
        """For a part of a line: its `edges`, and the whole line's `Surroundings.reach`.

        `plans` are the `ground_plans` of its objects.
        """
        self._land, self._site = land, land.site
        self.flora = flora or Flora()
        self._surroundings = Surroundings(land, line, self.flora, mapped_reach, plans)
        self._surroundings.add_objects(cars)
        for building, pose in sited:
            self._surroundings.add_building(building, pose)
        self.object_ids = sorted(self._surroundings.object_ids())
        self._contents: defaultdict[Key, _Contents] = defaultdict(_Contents)
        self._gaps: defaultdict[int, list[turnouts.Gap]] = defaultdict(list)
        for edge in range(len(self._site.lengths)) if edges is None else edges:
            self._sort_track(edge)
        for turnout in turnouts.turnouts(self._site, edges):
            self._contents[key_of(turnout.toe[:3, 3])].turnouts.append(turnout)
            for gap in turnout.gaps():
                self._gaps[gap.edge].append(gap)
        if bays := list(catenary.bays(self._site, land, edges)):
            frames = self._site.frames([bay.edge for bay in bays], [bay.start for bay in bays])
            for bay, position in zip(bays, frames[:, :3, 3], strict=True):
                self._contents[key_of(position)].bays.append(bay)
        for fixture in chain(fixtures, structures.fixtures(land, edges)):
            self._contents[key_of(fixture[0])].fixtures.append(fixture)

    def build(self, key: Key, ground_shape: HeightTile | None = None) -> Tile:
        """`ground_shape` saves working out again what is known."""
        around, contents = self._surroundings, self._contents.get(key, _Contents())
        heights, plot, trees = (
            ground_shape or HeightTile(self._land, key),
            around.plot(key),
            around.trees_about(key),
        )
        origin, work = heights.origin, _Work(heights.origin)
        self._lay_railway(work, contents)
        self._build_beside_it(work, plot, heights)
        use = LandUse(heights, plot, trees, around.reach, self._generated(heights))
        if plot.footprints:
            work.shapes += [
                roads.street_lamps(part, heights, use.gardens.at) for part in plot.roads
            ]
        work.add_shapes(work.rails, _RAILS)
        work.add_shapes(work.shapes, _FIXTURES)
        plants = Planting(heights, plot, use, self.flora).records()
        order = self._land.tracks.heading_near(origin[::2])
        plants = plants[(plants[:, :3:2] @ order).argsort()]
        vertices, wires = ground.vertices(heights), np.concatenate(work.wires)
        radius = max(
            float(np.linalg.norm(vertices[:, :3], axis=1).max() + _TALLEST_PLANT),
            float(np.linalg.norm(wires[:, 3:6], axis=1).max(initial=0.0)),
        )
        sleepers = {design: np.concatenate(frames) for design, frames in work.sleepers.items()}
        for frames in sleepers.values():
            frames[:, :3, 3] -= origin
        return Tile(
            origin,
            radius,
            vertices,
            ground.heights(heights),
            *use.maps(trees[trees[:, 2] > 0.5]),
            as_picture(plants),
            len(plants),
            order,
            work.pieces,
            wires.astype(np.float32) if len(wires) else None,
            {design: frames.astype(np.float32) for design, frames in sleepers.items()},
            {name: np.array(poses) for name, poses in work.objects.items()},
            [turnout.blades() for turnout in contents.turnouts],
        )

    def _generated(self, tile: HeightTile) -> Cover | None:
        if (landscape := self._land.landscape) is None:
            return None
        side = round(len(tile.points) ** 0.5)
        cover = landscape.cover(self._land.on_the_chart(tile.points).reshape(side, side, 2))
        if cover.is_water.any():
            # Surveyed heights or a stroke may have raised the ground out of the water.
            lift = self._land.above_the_sea(tile.points, tile.survey.heights - tile.survey.moved)
            lift = lift.reshape(side, side)
            is_raised = cover.is_water & (lift > _AWASH)
            cover = cover._replace(heights=np.where(is_raised, lift, cover.heights))
        return cover

    def _lay_railway(self, work: _Work, contents: _Contents) -> None:
        site, origin = self._site, work.origin
        work.shapes += [make().moved(*(position - origin)) for position, make in contents.fixtures]
        for span, course in contents.spans:
            self._lay_track(work, span, course)
        for kind, beds in work.beds.items():
            work.add(Layer.Bed, beds, math.inf, kind)
        for turnout in contents.turnouts:
            work.rails.append(turnout.fixed_parts().moved(*(turnout.toe[:3, 3] - origin)))
            for design, frames in turnout.sleepers():
                work.sleepers[design].append(frames)
        if bays := contents.bays:
            edges, ends = [bay.edge for bay in bays], [(bay.start, bay.end) for bay in bays]
            frames = site.frames(np.repeat(edges, 2), np.ravel(ends)).reshape(-1, 2, 4, 4)
            frames[..., :3, 3] -= origin
            work.shapes.append(catenary.masts(frames, bays))
            work.wires += map(catenary.wires, frames, bays)

    def _lay_track(self, work: _Work, span: Span, course: Course) -> None:
        site, parts = self._site, span.parts
        for side in (-1, 1):
            for stretch in self._between_gaps(span, side):
                frames = permanent_way.stations(site, stretch)[1]
                frames[:, :3, 3] -= work.origin
                offset = side * permanent_way.rail_centre(parts)
                work.rails.append(permanent_way.rail(frames, parts, offset))
        for stretch in self._between_gaps(span, 0):
            frames = site.frames(span.edge, permanent_way.sleeper_places(stretch))
            work.sleepers[SleeperDesign(parts)].append(frames)
        s, frames = permanent_way.stations(site, span)
        frames[:, :3, 3] -= work.origin
        if span.piece.supply == Supply.ThirdRail:
            work.rails.append(permanent_way.third_rail(frames))
        if site.network.edges[span.edge].formation:
            light = _TUNNEL_LIGHT if course == Course.Tunnel else 1.0
            work.beds[span.piece.track_type].append(permanent_way.bed(s, frames, span, light))

    def _between_gaps(self, span: Span, side: int) -> Iterator[Span]:
        start = span.start
        for gap in sorted(gap for gap in self._gaps.get(span.edge, ()) if gap.side == side):
            if (end := min(gap.start, span.end)) > start + 1e-3:
                yield span._replace(start=start, end=end)
            start = max(start, gap.end)
        if span.end > start + 1e-3:
            yield span._replace(start=start)

    def _build_beside_it(self, work: _Work, plot: Plot, heights: HeightTile) -> None:
        shells, details = buildings.built(plot.buildings, heights)
        work.add(Layer.Masonry, [shells], math.inf)
        work.add(Layer.Masonry, [details], _DETAILS)
        paved = [roads.paved(part, self._land, heights) for part in plot.roads]
        work.add(Layer.Road, [strip for strip, _ in paved], _ROADS)
        work.shapes += [sides for _, sides in paved]
        for placed, at_rail_height in plot.objects:
            pose = at_rail_height.copy()
            if placed.snap_to_terrain:
                pose[1, 3] = heights.heights_at(pose[None, ::2, 3])[0]
            pose[:3, 3] += pose[:3, 1] * placed.height
            work.objects[placed.object].append(pose)
        for pylon in plot.pylons:
            pose, wires = power_lines.erected(pylon, self._land)
            work.wires.append(wires - (*work.origin, *work.origin, 0))
            if pylon.object:
                work.objects[pylon.object].append(pose)

    def _sort_track(self, edge: int) -> None:
        site, stretches = self._site, self._land.tracks.stretches[edge]
        for piece in site.network.edges[edge].pieces():
            for stretch in stretches:
                start, end = max(piece.start, stretch.start), min(piece.end, stretch.end)
                if end <= start:
                    continue
                cuts = np.linspace(start, end, int((end - start) / _LONGEST_CUT) + 2)
                middles = site.frames(edge, (cuts[:-1] + cuts[1:]) / 2)[:, :3, 3]
                parts = zip(map(key_of, middles), pairwise(cuts.tolist()), strict=True)
                for key, run in groupby(parts, key=lambda part: part[0]):
                    ends = [ends for _, ends in run]
                    span = Span(edge, ends[0][0], ends[-1][1], piece)
                    self._contents[key].add(span, stretch.course)
