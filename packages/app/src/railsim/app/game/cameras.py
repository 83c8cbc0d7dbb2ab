"""Where the player looks from: the seat, around the locomotive, beside the line, or the air."""

import math
from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from railsim.app.game.bindings import Action
from railsim.app.game.hands import Hands
from railsim.app.game.walking import EYE_HEIGHT, RUNNING, WALKING, Walker
from railsim.content.terrain import plumb
from railsim.mod_runtime import Run
from railsim.sim_core import Train
from railsim.world_coords import Floats
from railsim.world_render import Camera, World
from railsim.world_render.modelling import X, Y, rotation

_TURN_RATE = 60.0  # °/s
_DEGREES_PER_PIXEL = 0.15
_ZOOM_PER_NOTCH = 1.12
_LOOKS = {
    Action.LookLeft: (1, 0),
    Action.LookRight: (-1, 0),
    Action.LookUp: (0, 1),
    Action.LookDown: (0, -1),
}
_ZOOMS = {Action.ZoomIn: 1, Action.ZoomOut: -1}
_STICK_TURN_RATE = 110.0  # °/s
_HURRY = 6.0
FLYING_KEYS = {
    "KeyW": (0, 0, -1),
    "KeyS": (0, 0, 1),
    "KeyA": (-1, 0, 0),
    "KeyD": (1, 0, 0),
    "KeyE": (0, 1, 0),
    "KeyQ": (0, -1, 0),
}
"""Right, up and back. While the camera flies, these keys do not drive."""


class View(Enum):
    Cab = "cab"
    Outside = "outside"
    Lineside = "lineside"
    Walk = "walk"
    Fly = "fly"


@dataclass
class _Aim:
    """Degrees to the left and upward. `reach` is a field of view, a distance or a slowness."""

    yaw: float
    pitch: float
    reach: float
    reach_limits: tuple[float, float]


_AT_REST = {
    View.Cab: _Aim(0.0, -7.0, 54.0, (20.0, 80.0)),
    View.Outside: _Aim(155.0, -1.0, 23.0, (12.0, 400.0)),
    View.Lineside: _Aim(0.0, 0.0, 34.0, (8.0, 70.0)),
    View.Walk: _Aim(0.0, 0.0, 62.0, (25.0, 85.0)),
    View.Fly: _Aim(0.0, 0.0, 1 / 20, (1 / 500, 1.0)),
}

_AROUND_THE_WALKER = _Aim(20.0, -12.0, 5.0, (2.0, 60.0))
_AHEAD_IN_A_TUNNEL, _BY_THE_TUNNEL_WALL = 14.0, (-2.0, 2.0, 0.0, 1.0)


class Cameras:
    """While there is a `walker`, the outside and lineside cameras look at it, not at the train."""

    def __init__(self, world: World, run: Run, view: View) -> None:
        self._world, self._run = world, run
        self.view, self._view_before_flying = View.Outside, View.Cab
        self.look_speed = 1.0
        self._aims = {each: replace(aim) for each, aim in _AT_REST.items()}
        self._spot: Floats | None = None
        self._floor: tuple[Floats, float] = np.full(3, np.inf), 0.0
        self._flying_at = np.zeros(3)
        self.walker: Walker | None = None
        self._around_the_walker = replace(_AROUND_THE_WALKER)
        self.choose(view)

    @property
    def is_walking(self) -> bool:
        """Whether the keys move the walker."""
        return self.walker is not None and self.view not in (View.Cab, View.Fly)

    @property
    def rides(self) -> Train | None:
        """The train that the camera moves along with."""
        if self.view in (View.Lineside, View.Fly):
            return None
        train = self.walker.train if self.walker and self.is_walking else self._run.player
        return train if train and train.in_service else None

    @property
    def is_indoors(self) -> bool:
        return self.view in (View.Cab, View.Walk) and self.rides is not None

    @property
    def _aim(self) -> _Aim:
        is_around = self.view == View.Outside and self.walker
        return self._around_the_walker if is_around else self._aims[self.view]

    def choose(self, view: View) -> None:
        """Choosing the same view again puts it back as it began, or ends a flight."""
        if view == View.Fly and self.view == View.Fly:
            view = self._view_before_flying
        elif view == View.Fly:
            self._take_off()
        elif view == self.view:
            self._aims[view] = replace(_AT_REST[view])
        if view == View.Walk and not self.walker:
            self._get_up()
        elif view == View.Cab and self.walker and self.walker.train is self._run.player:
            self.walker = None
        self.view, self._spot = view, None

    def nudge(self, action: Action) -> None:
        """A tap moves the view a little, even if it is over before the next frame."""
        self._follow_keys({action}, 0.03)

    def move(self, hands: Hands, seconds: float) -> None:
        self._follow_keys(hands.held, seconds)
        axis, turn = hands.axes.get, _STICK_TURN_RATE * self.look_speed * seconds
        self._turn(-axis("RightStickX", 0.0) * turn, axis("RightStickY", 0.0) * turn)
        way = np.array([axis("LeftStickX", 0.0), 0.0, -axis("LeftStickY", 0.0)])
        for key in hands.keys & FLYING_KEYS.keys():
            way += FLYING_KEYS[key]
        hurries = "Shift" in hands.modifiers or axis("RightTrigger2", 0.0) > 0.5
        if self.walker:
            speed = (RUNNING if hurries else WALKING) * self.is_walking
            self.walker.walk(way[0], -way[2], speed, seconds)
        if self.view == View.Fly:
            speed = (_HURRY if hurries else 1.0) / self._aims[View.Fly].reach
            way = self.camera().axes @ (way[0], 0.0, way[2]) + (0.0, way[1], 0.0)
            self._flying_at = self._above_ground(self._flying_at + way * speed * seconds)

    def _get_up(self) -> None:
        train = self._run.player
        cab = self._world.cab_frame(train)
        eye = (cab @ (*self._world.eye(train), 1.0))[:3]
        vehicle = train.cab_vehicle if train.in_service else None
        self.walker = Walker(self._world, self._run.simulation, vehicle, eye)
        self.walker.yaw = 180.0 * ((train.cab_direction > 0) == train.cab_vehicle.reversed)

    def _take_off(self) -> None:
        camera, aim = self.camera(), self._aims[View.Fly]
        x, y, z = camera.axes[:, 2]
        aim.yaw, aim.pitch = math.degrees(math.atan2(x, z)), -math.degrees(math.asin(y))
        self._flying_at, self._view_before_flying = camera.position, self.view

    def _follow_keys(self, held: set[Action], seconds: float) -> None:
        for action in held:
            if action in _LOOKS:
                left, up = _LOOKS[action]
                self._turn(left * _TURN_RATE * seconds, up * _TURN_RATE * seconds)
            elif action in _ZOOMS:
                self.zoom(_ZOOMS[action] * 8 * seconds)

    def drag(self, right: float, up: float) -> None:
        degrees = _DEGREES_PER_PIXEL * self.look_speed
        self._turn(-right * degrees, up * degrees)

    def zoom(self, notches: float) -> None:
        aim = self._aim
        nearest, farthest = aim.reach_limits
        aim.reach = min(max(aim.reach / _ZOOM_PER_NOTCH**notches, nearest), farthest)

    def camera(self) -> Camera:
        train, aim = self._run.player, self._aim
        turn = rotation(Y, aim.yaw) @ rotation(X, aim.pitch)
        if self.view == View.Fly:
            return Camera(self._flying_at, turn[:3, :3])
        if self.walker and self.is_walking:
            return self._on_foot(self.walker.matrix, turn)
        cab = self._world.cab_frame(train)
        if self.view == View.Cab:
            x, y, z = self._world.eye(train)
            eye = cab @ (x + train.cab_vehicle.sway, y, z, 1.0)
            return Camera(eye[:3], (cab @ turn)[:3, :3], aim.reach)
        ahead = max(train.cab_vehicle.spec.length / 2 - 7.0, 0.0)
        target = (cab @ (0.0, 2.6, -ahead, 1.0))[:3]
        if self.view == View.Lineside:
            return Camera.looking_at(self._lineside(target), target, field_of_view=aim.reach)
        position = target + (plumb(cab) @ turn)[:3, 2] * aim.reach
        if self._world.is_in_a_tunnel(target):
            position = (self._ahead(_AHEAD_IN_A_TUNNEL) @ _BY_THE_TUNNEL_WALL)[:3]
        else:
            position = self._above_ground(position)
        return Camera.looking_at(position, target, field_of_view=38.0)

    def _on_foot(self, feet: Floats, turn: Floats) -> Camera:
        eye, reach = feet[:3, 3] + feet[:3, 1] * EYE_HEIGHT, self._aim.reach
        if self.view == View.Walk:
            return Camera(eye, (feet @ turn)[:3, :3], reach)
        if self.view == View.Outside:
            position = eye + (plumb(feet) @ turn)[:3, 2] * reach
            return Camera.looking_at(self._above_ground(position), eye, field_of_view=45.0)
        if self._spot is None or math.dist(self._spot, eye) > 60:
            self._spot = self._above_ground((plumb(feet) @ (0.0, 2.0, -14.0, 1.0))[:3])
        return Camera.looking_at(self._spot, eye, field_of_view=reach)

    def _turn(self, left: float, up: float) -> None:
        aim = self._aim
        if self.walker and self.view == View.Walk:
            self.walker.yaw += left
        else:
            aim.yaw += left
        aim.pitch = min(max(aim.pitch + up, -80.0), 4.0 if self.view == View.Outside else 70.0)

    def _above_ground(self, position: Floats) -> Floats:
        if np.linalg.norm(position - self._floor[0]) > 3:
            self._floor = position.copy(), self._world.ground_height(position)
        return np.array([position[0], max(position[1], self._floor[1] + 1.2), position[2]])

    def _lineside(self, target: Floats) -> Floats:
        """A photographer who moves on ahead once the train has gone by."""
        train = self._run.player
        lead = 45 + 4 * abs(train.speed)
        if self._spot is None or np.linalg.norm(self._spot - target) > lead + train.length + 60:
            track = self._ahead(lead)
            self._spot = (track @ _BY_THE_TUNNEL_WALL)[:3]
            if not self._world.is_in_a_tunnel(self._spot):
                self._spot = self._above_ground((track @ (-6.5, 2.0, 0.0, 1.0))[:3])
        return self._spot

    def _ahead(self, metres: float) -> Floats:
        """The frame of the track so far before the train."""
        train, simulation = self._run.player, self._run.simulation
        forward = train.speed > 0 if train.speed else train.cab_direction > 0
        start = train.front if forward else train.rear.reversed()
        place = simulation.railway.network.advance(start, metres, simulation.interlocking.switches)
        return plumb(self._world.site.frame_at(place))
