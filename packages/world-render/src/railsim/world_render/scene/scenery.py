"""All that stands still, cut into tiles that are built on a worker thread around the camera."""

from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import groupby, pairwise

import numpy as np

from railsim.track_model import Superstructure
from railsim.world_coords import Floats
from railsim.world_render.modelling import Shape
from railsim.world_render.scene import catenary, permanent_way
from railsim.world_render.scene.frame import Frame, ModelDraw, Tile, TileDraw
from railsim.world_render.scene.ground import TILE_SIZE, Ground
from railsim.world_render.scene.land import Land
from railsim.world_render.scene.mesh import Geometry, Mesh
from railsim.world_render.scene.permanent_way import Span
from railsim.world_render.scene.site import Site
from railsim.world_render.scene.trackside import Fixture

Key = tuple[int, int]

_TILE_RADIUS = 0.5 * TILE_SIZE * 2**0.5 + 70
_NEAR = _TILE_RADIUS + 250
_SLEEPER_REACH = 75.0
_REPLAN_AFTER = 12.0
_ADOPTED_PER_FRAME = 2


@dataclass
class _Contents:
    spans: list[Span] = field(default_factory=list)
    bays: list[catenary.Bay] = field(default_factory=list)
    fixtures: list[Fixture] = field(default_factory=list)


@dataclass(frozen=True)
class _Built:
    tile: Tile
    sleepers: list[tuple[Superstructure, Floats]]


class Scenery:
    def __init__(self, site: Site, fixtures: Iterable[Fixture], view_distance: float) -> None:
        self.land = Land(site)
        self._site = site
        self._view_distance = view_distance
        self._contents: defaultdict[Key, _Contents] = defaultdict(_Contents)
        self._sort_into_tiles(fixtures)
        self._worker = ThreadPoolExecutor(1, thread_name_prefix="scenery")
        self._pending: dict[Key, Future[_Built]] = {}
        self._built: dict[Key, _Built] = {}
        self._planned_at = np.full(3, np.inf)
        self._tiles: list[Tile] = []
        self._origins = np.zeros((0, 3))
        self._sleepers: list[tuple[Mesh, Floats]] = []

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)

    def draw(self, frame: Frame, aspect: float, *, wait: bool) -> None:
        """Add the tiles that are ready, or with `wait` all that are in reach."""
        eye = frame.camera.position
        has_moved = bool(np.linalg.norm(eye - self._planned_at) > _REPLAN_AFTER)
        if has_moved:
            self._plan(eye)
        if self._adopt(wait=wait) or has_moved:
            self._gather(eye)
        offsets = self._origins - eye
        in_view = frame.camera.sees(self._origins, _TILE_RADIUS, aspect)
        distances = np.hypot(offsets[:, 0], offsets[:, 2])
        for index in np.flatnonzero(in_view | (distances < _NEAR)).tolist():
            tile, is_near = self._tiles[index], bool(distances[index] < _NEAR)
            draw = TileDraw(tile, tuple(offsets[index].tolist()), bool(in_view[index]), is_near)
            frame.tiles.append(draw)
            if tile.structures:
                pose = np.eye(4, dtype=np.float32)
                pose[:3, 3], pose[3, 0] = draw.offset, 1.0
                frame.models.append(
                    ModelDraw(tile.structures, pose[None, None], None, draw.in_view, is_near)
                )
        for mesh, frames in self._sleepers:
            poses = frames[frame.camera.sees(frames[:, :3, 3], 2.0, aspect)]
            poses[:, :3, 3] -= eye
            if len(poses):
                copies = poses[:, None].astype(np.float32)
                frame.models.append(ModelDraw(mesh, copies, casts_shadow=False))

    def _plan(self, eye: Floats) -> None:
        """Order the tiles in reach, nearest first, and let go of those well beyond it."""
        self._planned_at = eye
        reach = self._view_distance + TILE_SIZE / 2
        steps = np.arange(-int(reach / TILE_SIZE) - 2, int(reach / TILE_SIZE) + 3)
        keys = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2) + _key(eye)
        distances = np.hypot(*((keys + 0.5) * TILE_SIZE - eye[::2]).T)
        keys, distances = keys[distances.argsort()], np.sort(distances)
        kept = {(i, j) for i, j in keys[distances < reach + TILE_SIZE].tolist()}
        self._built = {key: built for key, built in self._built.items() if key in kept}
        for key in self._pending.keys() - kept:
            self._pending.pop(key).cancel()
        for i, j in keys[distances < reach].tolist():
            if (i, j) not in self._built and (i, j) not in self._pending:
                self._pending[i, j] = self._worker.submit(self._build, (i, j))

    def _adopt(self, *, wait: bool) -> bool:
        """Each new tile costs an upload, so a frame takes only a few."""
        ready = [key for key, future in self._pending.items() if wait or future.done()]
        for key in ready if wait else ready[:_ADOPTED_PER_FRAME]:
            self._built[key] = self._pending.pop(key).result()
        return bool(ready)

    def _gather(self, eye: Floats) -> None:
        built = list(self._built.values())
        origins = np.array([each.tile.origin for each in built]).reshape(-1, 3)
        distances = np.hypot(*(origins - eye)[:, ::2].T)
        order = distances.argsort()
        self._tiles, self._origins = [built[index].tile for index in order], origins[order]
        near: defaultdict[Superstructure, list[Floats]] = defaultdict(list)
        for index in np.flatnonzero(distances < _TILE_RADIUS + _SLEEPER_REACH):
            for parts, frames in built[index].sleepers:
                gaps = np.linalg.norm(frames[:, :3, 3] - eye, axis=1)
                near[parts].append(frames[gaps < _SLEEPER_REACH])
        self._sleepers = [
            (permanent_way.sleeper(parts), np.concatenate(frames)) for parts, frames in near.items()
        ]

    def _sort_into_tiles(self, fixtures: Iterable[Fixture]) -> None:
        site = self._site
        for index, edge in enumerate(site.network.edges):
            for piece in edge.pieces():
                cuts = np.linspace(piece.start, piece.end, int((piece.end - piece.start) / 24) + 2)
                middles = site.frames(index, (cuts[:-1] + cuts[1:]) / 2)[:, :3, 3]
                parts = zip(map(_key, middles), pairwise(cuts.tolist()), strict=True)
                for key, run in groupby(parts, key=lambda part: part[0]):
                    ends = [ends for _, ends in run]
                    self._contents[key].spans.append(Span(index, ends[0][0], ends[-1][1], piece))
        bays = list(catenary.bays(site, self.land))
        if bays:
            frames = site.frames([bay.edge for bay in bays], [bay.start for bay in bays])
            for bay, position in zip(bays, frames[:, :3, 3], strict=True):
                self._contents[_key(position)].bays.append(bay)
        for fixture in fixtures:
            self._contents[_key(fixture[0])].fixtures.append(fixture)

    def _build(self, key: Key) -> _Built:
        site, contents = self._site, self._contents.get(key, _Contents())
        ground = Ground(self.land, np.array(key) * TILE_SIZE)
        origin = ground.origin
        shapes = [make().moved(*(position - origin)) for position, make in contents.fixtures]
        beds, sleepers, wires, verges = [], [], [], [np.zeros((0, 2))]
        for span in contents.spans:
            s, frames = permanent_way.stations(site, span)
            frames[:, :3, 3] -= origin
            shapes.append(permanent_way.rails(frames, span.parts))
            sleepers.append((span.parts, permanent_way.sleeper_frames(site, span)))
            if site.network.edges[span.edge].formation:
                beds.append(permanent_way.bed(s, frames, span))
                along = site.frames(span.edge, np.arange(span.start, span.end, 1.0))
                verges += [along[:, ::2, 3] + along[:, ::2, 0] * side for side in (-6.0, 6.0)]
        for bay in contents.bays:
            frames = site.frames(bay.edge, [bay.start, bay.end])
            frames[:, :3, 3] -= origin
            shapes.append(catenary.masts(frames, bay))
            wires.append(catenary.wires(frames, bay))
        trees, structures = ground.trees(), Shape.join(shapes)
        tile = Tile(
            origin,
            ground.geometry(),
            np.concatenate([trees, ground.weeds(np.concatenate(verges))]),
            len(trees),
            Geometry.join(beds) if beds else None,
            Mesh.of_shape(structures) if structures.primitives else None,
            np.concatenate(wires).astype(np.float32) if wires else None,
        )
        return _Built(tile, sleepers)


def _key(position: Floats) -> Key:
    return int(position[0] // TILE_SIZE), int(position[2] // TILE_SIZE)
