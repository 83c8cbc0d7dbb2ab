"""Places the industry of a free-build world, and the cargo that lies and moves in it."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np

from railsim.content.terrain import Land
from railsim.mod_runtime.free_build import Cargo, Feature, FreeBuild, Kind
from railsim.mod_runtime.free_build.blueprint import Belt, Plant
from railsim.mod_runtime.free_build.logistics import BELT_SPEED, CAPACITIES, CARRIED, capacity_of
from railsim.sim_core import Vehicle
from railsim.world_coords import Floats
from railsim.world_render.modelling import Y, rotation
from railsim.world_render.scene import industry
from railsim.world_render.scene.frame import Frame, ModelDraw
from railsim.world_render.scene.mesh import Mesh

_MESHES = {
    Kind.Mine: industry.mine,
    Kind.Loader: industry.loader,
    Kind.Unloader: industry.unloader,
    Kind.Works: industry.works,
}
# Where each cargo is heaped up, as X and Z in the model, and the radius of a full heap.
_YARDS = {
    Kind.Mine: ([(13, 11)] * 3, 7.0),
    Kind.Loader: ([(-12, 4), (12, 4), (0, 11)], 6.5),
    Kind.Unloader: ([(-12, 4), (12, 4), (0, 11)], 6.5),
    Kind.Works: ([(10, 30), (26, 24), (-32, -16)], 7.5),
}
_OUTCROPS, _STILT_EVERY, _CLEAR_OF_TRACK = 26, 4, 4.5
_PARCEL_REACH = 700.0
_WAGON_FLOOR, _WAGON_RIM = 1.6, 3.05


def _scaled(pose: Floats, across: float, up: float) -> Floats:
    return pose * (across, up, across, 1)


def chart_turn_deg(land: Land, point: Floats) -> float:
    """How far the chart's east at a point is anticlockwise of the site's, as meridians converge."""
    assert land.landscape
    ends = land.landscape.chart.to_ecef(point + np.array([(0.0, 0.0), (1.0, 0.0)]))
    east, _, south = np.diff(land.site.from_ecef(ends), axis=0)[0].tolist()
    return math.degrees(math.atan2(-south, east))


class Plants:
    def __init__(self, world: FreeBuild, land: Land) -> None:
        """For the world's present blueprint, on that land."""
        self._world, self._land = world, land
        blueprint = world.blueprint
        plants = [plant for plant in blueprint.plants if plant.kind in _MESHES]
        self._plants = [(plant, self._standing(plant)) for plant in plants]
        self._belts = [(belt, *self._course(belt)) for belt in blueprint.belts]
        self._fixed: defaultdict[Mesh, list[Floats]] = defaultdict(list)
        for plant, pose in self._plants:
            self._fixed[_MESHES[plant.kind]()].append(pose[None])
        for _, _, course in self._belts:
            self._lay(course)
        self._outcrops = lru_cache(64)(self._outcrops_of)

    def _on_the_ground(self, points: Floats) -> Floats:
        """From the chart to the site."""
        country = self._world.country
        places = self._land.site.from_ecef(country.chart.to_ecef(points, country.heights(points)))
        places[:, 1] = self._land.survey(places[:, ::2]).heights
        return places

    def _standing(self, plant: Plant) -> Floats:
        turn_deg = chart_turn_deg(self._land, np.array(plant.mark.point))
        pose = rotation(Y, math.degrees(plant.mark.heading) + turn_deg)
        pose[:3, 3] = self._on_the_ground(np.array([plant.mark.point]))[0]
        if plant.kind in (Kind.Loader, Kind.Unloader):
            # Its boom must clear the trains, even from the foot of an embankment.
            track = pose[:3, 3] - 15 * pose[:3, 2]
            pose[1, 3] = self._land.survey(track[None, ::2]).heights[0]
        return pose

    def _course(self, belt: Belt) -> tuple[Floats, Floats]:
        """Distances along it, and the places there."""
        legs = [
            np.linspace(a, b, math.ceil(math.dist(a, b) / industry.BELT_PIECE), endpoint=False)
            for a, b in pairwise(belt.points)
        ]
        points = np.concatenate([*legs, [belt.points[-1]]])
        places = self._on_the_ground(points)
        highest = np.lib.stride_tricks.sliding_window_view(np.pad(places[:, 1], 8, "edge"), 9)
        places[:, 1] = np.convolve(highest.max(axis=1), np.ones(9) / 9, "valid")
        places[:, 1] += industry.BELT_HEIGHT
        return np.append(0.0, np.hypot(*np.diff(points, axis=0).T).cumsum()), places

    def _lay(self, course: Floats) -> None:
        along, middles = np.diff(course, axis=0), (course[1:] + course[:-1]) / 2
        across = np.cross(along, Y)
        across /= np.linalg.norm(across, axis=1, keepdims=True)
        poses = np.tile(np.eye(4), (len(along), 1, 1))
        poses[:, :3, 0], poses[:, :3, 2] = along / industry.BELT_PIECE, across
        poses[:, :3, 3] = middles
        self._fixed[industry.belt()].append(poses)
        is_clear = self._land.tracks.distance(middles[:, ::2], 10.0) > _CLEAR_OF_TRACK
        is_clear &= np.arange(len(along)) % _STILT_EVERY == 2
        self._fixed[industry.stilt()].append(poses[is_clear])

    def _outcrops_of(self, deposit: Feature) -> Floats:
        chance = np.random.default_rng(deposit.seed)
        offsets = chance.normal(0, deposit.radius / 2.4, (_OUTCROPS, 2))
        points = deposit.point + offsets[np.hypot(*offsets.T) < 0.85 * deposit.radius]
        for plant, _ in self._plants:
            points = points[np.hypot(*(points - plant.mark.point).T) > plant.kind.radius + 4]
        if not len(points):
            return np.zeros((0, 4, 4))
        places = self._on_the_ground(points)
        poses = []
        for place in places[self._land.tracks.distance(places[:, ::2], 15.0) > 14]:
            size = chance.uniform(2.5, 7.5)
            poses.append(_scaled(rotation(Y, chance.uniform(0, 360)), size, size * 0.42))
            poses[-1][:3, 3] = place
        return np.reshape(poses, (-1, 4, 4))

    def draw(self, frame: Frame, aspect: float, reach: float) -> None:
        """After the vehicles."""
        copies = defaultdict(list, {mesh: list(poses) for mesh, poses in self._fixed.items()})
        eye, country = frame.camera.position, self._world.country
        x, y = country.chart.from_ecef(self._land.site.to_ecef(eye[None]))[0][0].tolist()
        for feature in country.features_near((x, y), min(reach, 2500.0)):
            if feature.cargo is not None:
                copies[industry.heap(feature.cargo)].append(self._outcrops(feature))
        for mesh, poses in (*self._heaps(), *self._parcels(frame), *self._wagonloads(frame)):
            copies[mesh].append(poses)
        for mesh, groups in copies.items():
            poses = np.concatenate(groups)
            is_near = np.linalg.norm(poses[:, :3, 3] - eye, axis=1) < reach
            poses = poses[is_near & frame.camera.sees(poses[:, :3, 3], 90.0, aspect)]
            poses[:, :3, 3] -= eye
            poses[:, 3, 0] = 1.0
            if len(poses):
                frame.models.append(ModelDraw(mesh, poses[:, None].astype(np.float32)))

    def _heaps(self) -> Iterator[tuple[Mesh, Floats]]:
        stocks = self._world.logistics.memory.stocks
        for plant, pose in self._plants:
            places, full = _YARDS[plant.kind]
            for cargo, mass, (x, z) in zip(Cargo, stocks[plant.id], places, strict=True):
                if mass > CARRIED:
                    radius = full * (mass / CAPACITIES[plant.kind]) ** (1 / 3)
                    heap = _scaled(pose, radius, 0.7 * radius)
                    heap[:, 3] = pose @ (x, 0, z, 1)
                    yield industry.heap(cargo), heap[None]

    def _parcels(self, frame: Frame) -> Iterator[tuple[Mesh, Floats]]:
        for belt, distances, course in self._belts:
            parcels = self._world.logistics.memory.belts[belt.id]
            gap = np.linalg.norm(course - frame.camera.position, axis=1).min()
            if not parcels or gap > _PARCEL_REACH:
                continue
            since, cargoes, masses = np.array(parcels).T
            run, sizes = (frame.time - since) * BELT_SPEED, 0.45 + 0.35 * masses / CARRIED
            poses = np.eye(4) * np.c_[sizes, sizes, sizes, np.ones(len(run))][:, None]
            for axis in range(3):
                poses[:, axis, 3] = np.interp(run, distances, course[:, axis])
            for cargo in set(cargoes.tolist()):
                yield industry.heap(cargo), poses[cargoes == cargo]

    def _wagonloads(self, frame: Frame) -> Iterator[tuple[Mesh, Floats]]:
        tables, holds = self._world.simulation.tables, self._world.logistics.memory.holds
        for row, body, length in zip(*frame.bodies, strict=True) if frame.bodies else ():
            wagon = Vehicle(tables, tables.vehicles.rows[row].identity)
            if (cargo := holds.get(wagon.index)) is not None:
                level = _WAGON_FLOOR + (_WAGON_RIM - _WAGON_FLOOR) * wagon.payload / capacity_of(
                    wagon
                )
                pose = body * (1, 1, length, 1)
                pose[:, 3] = body @ (0, level, 0, 1)
                yield industry.wagonload(cargo), pose[None]
