"""The player on foot: over the ground, and through a train while it runs."""

import math
from collections.abc import Iterator

import numpy as np

from railsim.sim_core import Simulation, Train, Vehicle
from railsim.world_coords import Floats
from railsim.world_render import World
from railsim.world_render.modelling import Y, rotation, translation

WALKING, RUNNING = 1.5, 5.0  # m/s
EYE_HEIGHT = 1.62
# Together they get the walker from the ballast onto a platform of 76 cm.
STEP_HEIGHT, JUMP_HEIGHT = 0.55, 0.5
_GRAVITY = 9.81
_CHEST, _RADIUS = 1.3, 0.3
_LONGEST_STRIDE = 0.15  # m; any longer might pass through a wall
_LONGEST_FALL = 0.05  # s
# A vehicle is a box from outside, and a corridor with a gangway at each end from inside.
_HALF_WIDTH, _ROOF = 1.45, 4.0
_HALF_ROOM, _HALF_GANGWAY, _VESTIBULE = 1.15, 0.3, 1.4
_SEAT_RADIUS = 0.36
_UP = np.array([0.0, 1.0, 0.0])


class Walker:
    """`place` and `yaw` are in the frame of the `vehicle` that it is in, or else of the site."""

    def __init__(
        self, world: World, simulation: Simulation, vehicle: Vehicle | None, eye: Floats
    ) -> None:
        """It gets up from where its `eye` is, in the site's frame."""
        self._world, self._simulation = world, simulation
        self.vehicle: Vehicle | None = None
        self.place, self.yaw = eye.copy(), 0.0
        self.walked, self.pace = 0.0, 0.0
        self._rising, self._is_standing = 0.0, True
        self.move_into(vehicle)

    @property
    def train(self) -> Train | None:
        index = self.vehicle.index if self.vehicle else None
        trains = (train for train in self._simulation.trains if train.in_service)
        return next((t for t in trains if any(v.index == index for v in t.vehicles)), None)

    @property
    def matrix(self) -> Floats:
        """From its feet, with −Z ahead, to the site."""
        own = translation(*self.place) @ rotation(Y, self.yaw)
        return self._world.vehicle_frame(self.vehicle) @ own if self.vehicle else own

    def move_into(self, vehicle: Vehicle | None) -> None:
        """Change frames without moving or turning, but into the room and onto its floor."""
        matrix = self.matrix
        if vehicle:
            matrix = np.asarray(np.linalg.solve(self._world.vehicle_frame(vehicle), matrix), float)
        self.vehicle, self.place = vehicle, matrix[:3, 3].copy()
        self.yaw = math.degrees(math.atan2(matrix[0, 2], matrix[2, 2]))
        if vehicle:
            room = self._world.interior(vehicle)
            half = min(_HALF_ROOM, room.leeway(self.place[2]))
            self.place[:2] = np.clip(self.place[0], -half, half), room.floor

    def jump(self) -> None:
        if self._is_standing:
            self._rising, self._is_standing = math.sqrt(2 * _GRAVITY * JUMP_HEIGHT), False

    def walk(self, right: float, ahead: float, speed: float, seconds: float) -> None:
        """`right` and `ahead` are from −1 to 1."""
        if self.vehicle and not self.train:
            self.move_into(None)  # it has been taken off the line
        push = math.hypot(right, ahead)
        self.pace = speed * min(push, 1.0)
        count = math.ceil(max(self.pace * seconds / _LONGEST_STRIDE, seconds / _LONGEST_FALL))
        near = [] if self.vehicle else list(self.vehicles_near(speed * seconds))
        for _ in range(count):
            heading = rotation(Y, self.yaw)[:3, :3] @ (right, 0.0, -ahead)
            stride = heading / (push or 1.0) * self.pace * seconds / count
            self.walked += self.pace * seconds / count
            if self.vehicle:
                floor: float | None = self._stride_aboard(self.vehicle, stride)
            else:
                floor = self._stride_outside(stride, near)
            self._fall(floor, seconds / count)

    def vehicles_near(self, margin: float) -> Iterator[tuple[Vehicle, Floats]]:
        """Those within about that many metres of their sides, each with its frame."""
        site, place = self._world.site, self.matrix[:3, 3]
        for train in self._simulation.trains:
            if (
                train.in_service
                and math.dist(site.frame_at(train.front)[:3, 3], place) < train.length + 20
            ):
                vehicles = train.vehicles
                edges, stations, _ = zip(*(one.position for one in vehicles), strict=True)
                distances = np.linalg.norm(site.frames(edges, stations)[:, :3, 3] - place, axis=1)
                for vehicle, distance in zip(vehicles, distances.tolist(), strict=True):
                    if distance < vehicle.spec.length / 2 + _HALF_WIDTH + 1 + margin:
                        yield vehicle, self._world.vehicle_frame(vehicle)

    def _fall(self, floor: float | None, seconds: float) -> None:
        if floor is None:
            return
        if not (self._is_standing and self.place[1] - floor < STEP_HEIGHT):
            self.place[1] += (self._rising - _GRAVITY * seconds / 2) * seconds
            self._rising -= _GRAVITY * seconds
            self._is_standing = self.place[1] <= floor and self._rising <= 0
        if self._is_standing:
            self.place[1], self._rising = floor, 0.0

    def _stride_outside(self, stride: Floats, near: list[tuple[Vehicle, Floats]]) -> float | None:
        footing = self._world.footing
        if wall := self._wall_ahead(stride):
            normal = wall[1] * (1, 0, 1)
            stride = stride - normal * (stride @ normal) / ((normal @ normal) or 1.0)
            stride = stride * (self._wall_ahead(stride) is None)
        place = self.place + stride
        for vehicle, frame in near:
            x, y, z = (place - frame[:3, 3]) @ frame[:3, :3]
            beside, beyond = (
                _HALF_WIDTH + _RADIUS - abs(x),
                vehicle.spec.length / 2 + _RADIUS - abs(z),
            )
            if beside > 0 and beyond > 0 and -2 < y < _ROOF:
                # Out by the shorter way; but a train that runs into it pushes it aside.
                axis, depth, side = (2, beyond, z) if beyond < min(beside, 0.2) else (0, beside, x)
                place += frame[:3, axis] * (1, 0, 1) * math.copysign(depth, side)
        floor = footing.floor(place + _UP * STEP_HEIGHT)
        if floor is not None:
            self.place = place
        return floor

    def _wall_ahead(self, stride: Floats) -> tuple[float, Floats] | None:
        if (length := float(np.linalg.norm(stride))) < 1e-6:
            return None
        way, heights = stride * (1 + _RADIUS / length), (STEP_HEIGHT + 0.01, _CHEST)
        hits = (self._world.footing.hit(self.place + _UP * height, way) for height in heights)
        return next(filter(None, hits), None)

    def _stride_aboard(self, vehicle: Vehicle, stride: Floats) -> float:
        room, half_length = self._world.interior(vehicle), vehicle.spec.length / 2

        def crowding(place: Floats) -> float:
            return float(np.linalg.norm(room.seats - place[::2], axis=1).min(initial=np.inf))

        for part in (stride * (1, 0, 0), stride * (0, 0, 1)):
            if crowding(self.place + part) >= min(_SEAT_RADIUS, crowding(self.place)):
                self.place = self.place + part
        x, _, z = self.place.tolist()
        neighbour = self._neighbour(vehicle, z)
        if neighbour is None:
            reach = max(half_length - _VESTIBULE, 0.0) if room.desk is None else abs(room.desk)
            self.place[2] = min(max(z, -reach), reach)
        nearness = min(max((abs(z) - half_length + _VESTIBULE) / 0.8, 0.0), 1.0) * bool(neighbour)
        half = min(_HALF_ROOM + (_HALF_GANGWAY - _HALF_ROOM) * nearness, room.leeway(z))
        self.place[0] = min(max(x, -half), half)
        if neighbour and abs(z) > half_length and z * stride[2] > 0:
            self.move_into(neighbour)
            return float(self.place[1])
        return room.floor

    def _neighbour(self, vehicle: Vehicle, z: float) -> Vehicle | None:
        """The one that is coupled to that end."""
        vehicles = train.vehicles if (train := self.train) else ()
        number = [one.index for one in vehicles].index(vehicle.index)
        number += 1 if (z > 0) != vehicle.reversed else -1
        return vehicles[number] if 0 <= number < len(vehicles) else None
