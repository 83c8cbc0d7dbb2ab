"""All that stands still, sorted into tiles once, and built one tile at a time on any thread."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain, groupby, pairwise

import numpy as np

from railsim.content import LineSpec
from railsim.content.terrain import TILE_SIZE, Course, Land
from railsim.content.terrain.grid import Key
from railsim.track_model import Superstructure
from railsim.world_coords import Floats
from railsim.world_render.modelling import Shape
from railsim.world_render.scene import catenary, permanent_way, structures
from railsim.world_render.scene.frame import Tile
from railsim.world_render.scene.ground import Ground
from railsim.world_render.scene.mesh import Geometry, Mesh, Placed
from railsim.world_render.scene.permanent_way import Span
from railsim.world_render.scene.surroundings import Surroundings
from railsim.world_render.scene.trackside import Fixture

_TUNNEL_LIGHT = 0.12
_LONGEST_CUT = 24.0


@dataclass
class _Contents:
    spans: list[tuple[Span, Course]] = field(default_factory=list)
    bays: list[catenary.Bay] = field(default_factory=list)
    fixtures: list[Fixture] = field(default_factory=list)

    def add(self, span: Span, course: Course) -> None:
        if self.spans and self.spans[-1][1] == course and (both := self.spans[-1][0].joined(span)):
            self.spans[-1] = both, course
        else:
            self.spans.append((span, course))


@dataclass(frozen=True)
class Built:
    """`radius` is that of a sphere about the tile's origin that holds all of it."""

    tile: Tile
    radius: float
    sleepers: list[tuple[Superstructure, Floats]]


def key_of(position: Floats) -> Key:
    return int(position[0] // TILE_SIZE), int(position[2] // TILE_SIZE)


class TileBuilder:
    def __init__(self, land: Land, line: LineSpec | None, fixtures: Iterable[Fixture]) -> None:
        self._land, self._site = land, land.site
        self._surroundings = Surroundings(land, line)
        self._contents: defaultdict[Key, _Contents] = defaultdict(_Contents)
        for edge in range(len(self._site.lengths)):
            self._sort_track(edge)
        if bays := list(catenary.bays(self._site, land)):
            frames = self._site.frames([bay.edge for bay in bays], [bay.start for bay in bays])
            for bay, position in zip(bays, frames[:, :3, 3], strict=True):
                self._contents[key_of(position)].bays.append(bay)
        for fixture in chain(fixtures, structures.fixtures(land)):
            self._contents[key_of(fixture[0])].fixtures.append(fixture)

    def build(self, key: Key) -> Built:
        site, around, contents = (
            self._site,
            self._surroundings,
            self._contents.get(key, _Contents()),
        )
        ground = Ground(self._land, key, around.reach)
        origin = ground.origin
        shapes = [make().moved(*(position - origin)) for position, make in contents.fixtures]
        beds, wires, verges = [], [], [np.zeros((0, 2))]
        sleepers: defaultdict[Superstructure, list[Floats]] = defaultdict(list)
        for span, course in contents.spans:
            s, frames = permanent_way.stations(site, span)
            frames[:, :3, 3] -= origin
            shapes.append(permanent_way.rails(frames, span.parts))
            if course != Course.Tunnel:
                sleepers[span.parts].append(permanent_way.sleeper_frames(site, span))
            if site.network.edges[span.edge].formation:
                light = _TUNNEL_LIGHT if course == Course.Tunnel else 1.0
                beds.append(permanent_way.bed(s, frames, span, light))
            if course == Course.Open:
                along = site.frames(span.edge, np.arange(span.start, span.end, 1.0))
                verges += [along[:, ::2, 3] + along[:, ::2, 0] * side for side in (-6.0, 6.0)]
        for bay in contents.bays:
            frames = site.frames(bay.edge, [bay.start, bay.end])
            frames[:, :3, 3] -= origin
            shapes.append(catenary.masts(frames, bay))
            wires.append(catenary.wires(frames, bay))
        trees = np.concatenate([ground.trees(), ground.own_trees(around.trees(key))])
        solids = [*Shape.join(shapes).merged().primitives, *around.primitives(key, ground.tile)]
        weeds = ground.weeds(np.concatenate(verges))
        weeds = weeds[around.off_the_roads(key, weeds[:, :3:2] + origin[::2])]
        tile = Tile(
            origin,
            ground.geometry(),
            ground.tile.triangles(stride=2 if ground.tile.spacing <= 8 else 1),
            np.concatenate([trees, weeds]),
            len(trees),
            Geometry.join(beds) if beds else None,
            Mesh.of(map(Placed, solids)) if solids else None,
            np.concatenate(wires).astype(np.float32) if wires else None,
            around.land_use(key),
        )
        meshes = [tile.ground, *([tile.structures.geometry] if tile.structures else [])]
        radius = max(np.linalg.norm(each.vertices[:, :3], axis=1).max() for each in meshes)
        laid = [(parts, np.concatenate(frames)) for parts, frames in sleepers.items()]
        return Built(tile, float(radius) + 60, laid)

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
