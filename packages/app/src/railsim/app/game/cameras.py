"""Where the player looks from: the driver's seat, around the locomotive, or beside the line."""

from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from railsim.app.game.bindings import Action
from railsim.content.terrain import plumb
from railsim.mod_runtime import Run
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


class View(Enum):
    Cab = "cab"
    Outside = "outside"
    Lineside = "lineside"


@dataclass
class _Aim:
    """Degrees to the left and upward. `reach` is a field of view in the cab, metres outside."""

    yaw: float
    pitch: float
    reach: float
    reach_limits: tuple[float, float]


_AT_REST = {
    View.Cab: _Aim(0.0, -7.0, 54.0, (20.0, 80.0)),
    View.Outside: _Aim(155.0, -1.0, 23.0, (12.0, 400.0)),
    View.Lineside: _Aim(0.0, 0.0, 34.0, (8.0, 70.0)),
}


class Cameras:
    def __init__(self, world: World, run: Run, view: View) -> None:
        self._world, self._run = world, run
        self.view = view
        self._aims = {each: replace(aim) for each, aim in _AT_REST.items()}
        self._spot: Floats | None = None
        self._floor: tuple[Floats, float] = np.full(3, np.inf), 0.0

    def choose(self, view: View) -> None:
        """Choosing the same view again puts it back as it began."""
        if view == self.view:
            self._aims[view] = replace(_AT_REST[view])
        self.view, self._spot = view, None

    def nudge(self, action: Action) -> None:
        """A tap moves the view a little, even if it is over before the next frame."""
        self.move({action}, 0.03)

    def move(self, held: set[Action], seconds: float) -> None:
        for action in held:
            if action in _LOOKS:
                left, up = _LOOKS[action]
                self._turn(left * _TURN_RATE * seconds, up * _TURN_RATE * seconds)
            elif action in _ZOOMS:
                self.zoom(_ZOOMS[action] * 8 * seconds)

    def drag(self, right: float, up: float) -> None:
        self._turn(-right * _DEGREES_PER_PIXEL, up * _DEGREES_PER_PIXEL)

    def zoom(self, notches: float) -> None:
        aim = self._aims[self.view]
        nearest, farthest = aim.reach_limits
        aim.reach = min(max(aim.reach / _ZOOM_PER_NOTCH**notches, nearest), farthest)

    def camera(self) -> Camera:
        train, aim = self._run.player, self._aims[self.view]
        cab = self._world.cab_frame(train)
        turn = rotation(Y, aim.yaw) @ rotation(X, aim.pitch)
        if self.view == View.Cab:
            x, y, z = self._world.eye(train)
            eye = cab @ (x + train.cab_vehicle.sway, y, z, 1.0)
            return Camera(eye[:3], (cab @ turn)[:3, :3], aim.reach)
        ahead = max(train.cab_vehicle.spec.length / 2 - 7.0, 0.0)
        target = (cab @ (0.0, 2.6, -ahead, 1.0))[:3]
        if self.view == View.Lineside:
            return Camera.looking_at(self._lineside(target), target, field_of_view=aim.reach)
        position = target + (plumb(cab) @ turn)[:3, 2] * aim.reach
        return Camera.looking_at(self._above_ground(position), target, field_of_view=38.0)

    def _turn(self, left: float, up: float) -> None:
        aim = self._aims[self.view]
        aim.yaw += left
        aim.pitch = min(max(aim.pitch + up, -80.0), 60.0 if self.view == View.Cab else 4.0)

    def _above_ground(self, position: Floats) -> Floats:
        if np.linalg.norm(position - self._floor[0]) > 3:
            self._floor = position.copy(), self._world.ground_height(position)
        return np.array([position[0], max(position[1], self._floor[1] + 1.2), position[2]])

    def _lineside(self, target: Floats) -> Floats:
        """A photographer who moves on ahead once the train has gone by."""
        train, simulation = self._run.player, self._run.simulation
        lead = 45 + 4 * abs(train.speed)
        if self._spot is None or np.linalg.norm(self._spot - target) > lead + train.length + 60:
            forward = train.speed > 0 if train.speed else train.cab_direction > 0
            start = train.front if forward else train.rear.reversed()
            place = simulation.railway.network.advance(
                start, lead, simulation.interlocking.switches
            )
            spot = plumb(self._world.site.frame_at(place)) @ (-6.5, 2.0, 0.0, 1.0)
            self._spot = self._above_ground(spot[:3])
        return self._spot
