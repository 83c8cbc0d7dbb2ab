"""What tiles hold as copies of a model: plants, sleepers, objects and the blades of turnouts.

They are gathered every few metres, so that a frame's work does not grow with their number.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from railsim.content.terrain import Site
from railsim.sim_core.signalling import Interlocking
from railsim.track_model import Network, Switch
from railsim.world_coords import Floats
from railsim.world_render.scene import permanent_way
from railsim.world_render.scene.camera import Camera
from railsim.world_render.scene.flora import Flora
from railsim.world_render.scene.frame import Frame, ModelDraw
from railsim.world_render.scene.library import Library
from railsim.world_render.scene.mesh import Mesh
from railsim.world_render.scene.objects import GATHER_STEP, GATHER_TURN, Catalogue, may_be_seen
from railsim.world_render.scene.plants import FARTHEST_MODEL, Plants
from railsim.world_render.scene.scenery import Scenery
from railsim.world_render.scene.season import Season
from railsim.world_render.scene.tile import Blades, SleeperDesign, Table, Tile, sleeper_reach
from railsim.world_render.scene.turnouts import blade_poses

_BLADE_REACH = 260.0
# Track and turnouts belong to one tile and may stick out of it.
_OVERHANG = 150.0
_SHADOW_REACH = 50.0
_MOST_PUT_OFF = 3
_SAME_TOE = 0.5


class Stock(Protocol):
    """The plants and objects that tiles may hold."""

    flora: Flora
    object_ids: list[str]


class Foreground:
    def __init__(
        self, scenery: Scenery, builder: Stock, library: Library, network: Network
    ) -> None:
        self._scenery, self._library, self._network = scenery, library, network
        self._plants, self._catalogue = Plants(builder.flora, library), Catalogue(library)
        self._object_ids, self._loaded_for = builder.object_ids, Season(-1.0)
        self._sleepers: dict[SleeperDesign, Mesh] = {}
        self._gathered_for: object = None
        self._camera, self._chores_put_off = Camera(np.zeros(3), np.eye(3)), 0
        self._thrown: dict[int, float] = {}
        self._toes: dict[int, Floats] | None = None
        self._time = 0.0

    def follow(self, site: Site) -> None:
        """Track was changed. Tiles that were not touched still have the old numbers of nodes."""
        if site.network is not self._network:
            self._network, self._gathered_for = site.network, None
            self._toes = {
                number: site.frame_at(site.network.entering(node.ends[0]))[:3, 3]
                for number, node in enumerate(site.network.nodes)
                if node.is_switch
            }

    def _renumbered(self, blades: Blades) -> Iterator[Blades]:
        if self._toes is None:
            yield blades
        for node, toe in (self._toes or {}).items():
            if math.dist(toe, blades.toe[:3, 3]) < _SAME_TOE:
                yield blades._replace(node=node)

    def stream(self, frame: Frame, aspect: float) -> None:
        """Gather anew if that is due, or else let the scenery do a chore. Call it before `draw`."""
        camera, before = frame.camera, self._camera
        # Tiles compare by identity, and a list that has not changed compares at once.
        state = (aspect, camera.field_of_view, frame.quality, frame.season, frame.daylight.is_night)
        is_due = (
            self._gathered_for != (self._scenery.tiles, state)
            or math.dist(camera.position, before.position) > GATHER_STEP
            or bool(np.abs(camera.axes - before.axes).max() > GATHER_TURN / 2)
        )
        if is_due:
            self._gathered_for, self._camera = (self._scenery.tiles, state), camera
            self._gather(frame, aspect)
        # A camera that never rests must not stop the streaming.
        self._chores_put_off = self._chores_put_off + 1 if is_due else 0
        if not is_due or self._chores_put_off % _MOST_PUT_OFF == 0:
            self._scenery.stream(frame)

    def draw(self, frame: Frame, interlocking: Interlocking | None) -> None:
        """Without an interlocking, all switches lie straight."""
        frame.vegetation = self._vegetation
        self._draw_blades(frame, interlocking)
        shift = (self._camera.position - frame.camera.position).astype(np.float32)
        for draw in self._draws:
            poses = draw.poses.copy()
            # The last number of a pose is 0 for a hidden part, which must stay all zero.
            poses[..., :3, 3] += shift * poses[..., 3, 3:]
            frame.models.append(ModelDraw(draw.mesh, poses, draw.level, True, draw.casts_shadow))

    def _gather(self, frame: Frame, aspect: float) -> None:
        camera, tiles = frame.camera, self._scenery.tiles
        if self._loaded_for != frame.season:
            # All at the start, or each would hold up the frame in which it first comes near.
            self._loaded_for = frame.season
            for key in self._object_ids:
                self._catalogue.looks(key, frame.season)
        distances = self._scenery.distances(camera.position)

        def within(reach: float) -> list[Tile]:
            return [tiles[index] for index in np.flatnonzero(distances < reach).tolist()]

        detail = frame.quality.texture_quality.pick(0.25, 0.65, 1.0)
        self._vegetation = self._plants.gather(
            within(FARTHEST_MODEL), camera, aspect, frame.season, detail
        )
        reach = sleeper_reach(frame.quality) + GATHER_STEP
        self._draws = [
            *self._objects(frame, aspect, tiles),
            *self._lay_sleepers(camera, aspect, within(reach + _OVERHANG), reach),
        ]
        near = [blades for tile in within(_BLADE_REACH) for blades in tile.blades]
        toes = np.array([blades.toe[:3, 3] for blades in near]).reshape(-1, 3) - camera.position
        is_seen = may_be_seen(camera, aspect, toes, 40.0)
        is_seen &= np.linalg.norm(toes, axis=1) < _BLADE_REACH
        self._blades: list[Blades] = [
            each for row in np.flatnonzero(is_seen) for each in self._renumbered(near[row])
        ]
        self._thrown = {
            b.node: self._thrown[b.node] for b in self._blades if b.node in self._thrown
        }
        self._blade_poses: dict[int, Floats] = {}

    def _objects(self, frame: Frame, aspect: float, tiles: Sequence[Tile]) -> list[ModelDraw]:
        camera, scratch = frame.camera, replace(frame, models=[], glows=[])
        placed: defaultdict[str, list[Floats]] = defaultdict(list)
        for tile in tiles:
            for key, poses in tile.objects.items():
                placed[key].append(poses)
        for key, groups in placed.items():
            looks, bodies = self._catalogue.looks(key, frame.season), np.concatenate(groups)
            offsets = bodies[:, :3, 3] - camera.position
            distances = np.linalg.norm(offsets, axis=1)
            is_seen = may_be_seen(camera, aspect, offsets, looks.radius)
            is_seen |= distances < _SHADOW_REACH + looks.radius
            bodies = bodies[is_seen & (distances < looks.reach)]
            if len(bodies):
                values = np.full((len(bodies), len(looks.rig.sources)), frame.daylight.is_night)
                looks.rig.draw(scratch, bodies, values.astype(float))
        return scratch.models

    def _lay_sleepers(
        self, camera: Camera, aspect: float, tiles: Sequence[Tile], reach: float
    ) -> Iterator[ModelDraw]:
        near: defaultdict[SleeperDesign, list[Table]] = defaultdict(list)
        for tile in tiles:
            offset = (tile.origin - camera.position).astype(np.float32)
            for design, frames in tile.sleepers.items():
                frames = frames[np.abs(frames[:, 0, 3] + offset[0]) < reach]
                frames[:, :3, 3] += offset
                near[design].append(frames[np.hypot(frames[:, 0, 3], frames[:, 2, 3]) < reach])
        for design, groups in near.items():
            poses = np.concatenate(groups)
            poses = poses[may_be_seen(camera, aspect, poses[:, :3, 3], 2.0)]
            if len(poses):
                yield ModelDraw(self._sleeper(design), poses[:, None], casts_shadow=False)

    def _sleeper(self, design: SleeperDesign) -> Mesh:
        if design not in self._sleepers:
            assets = design.parts.sleeper_texture, design.parts.sleeper_normal_map
            maps = [self._library.texture(asset) for asset in assets]
            self._sleepers[design] = permanent_way.sleeper(design, maps)
        return self._sleepers[design]

    def _draw_blades(self, frame: Frame, interlocking: Interlocking | None) -> None:
        elapsed, self._time = max(frame.time - self._time, 0.0), frame.time
        for blades in self._blades:
            node = blades.node
            before, thrown = (
                self._thrown.get(node),
                float(interlocking.switches[node]) if interlocking else 0.0,
            )
            spec = self._network.nodes[node].spec if interlocking else None
            if interlocking and interlocking.is_moving(node) and isinstance(spec, Switch):
                thrown = thrown if before is None else before
                step = elapsed / max(spec.throw_time, 1e-3)
                thrown += min(max(interlocking.switch_aim(node) - thrown, -step), step)
            if thrown != before or node not in self._blade_poses:
                self._thrown[node], self._blade_poses[node] = thrown, blade_poses(blades, thrown)
            poses = self._blade_poses[node].copy()
            poses[:, :3, 3] -= frame.camera.position
            frame.models.append(
                ModelDraw(blades.mesh, poses[None].astype(np.float32), casts_shadow=False)
            )
