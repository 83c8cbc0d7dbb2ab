"""The flown camera: it looks at a view point from some distance, and is steered as in Unreal."""

import math
from dataclasses import dataclass, field
from typing import Final

import numpy as np

from railsim.editor_ui import Button, View
from railsim.world_coords import Floats
from railsim.world_render import Camera

SPEED_STEPS: Final = range(1, 9)
SPEED_FACTORS: Final = (1.0, 128.0)
_SLOWEST: Final = 5.0  # m/s
_RADIANS_PER_PIXEL: Final = 0.004
_ZOOM_PER_NOTCH: Final = 0.8
_DISTANCES: Final = (3.0, 9000.0)
_USUAL_PITCH: Final = math.radians(35)
_FLIGHT_KEYS: Final = {
    "KeyW": (0, 0, -1), "KeyS": (0, 0, 1), "KeyA": (-1, 0, 0), "KeyD": (1, 0, 0),
    "KeyE": (0, 1, 0), "KeyQ": (0, -1, 0),
}  # fmt: skip


@dataclass
class FlownCamera:
    """`bearing` is clockwise from north and `pitch` downwards, both in radians."""

    pivot: Floats = field(default_factory=lambda: np.zeros(3))
    bearing: float = 0.0
    pitch: float = _USUAL_PITCH
    distance: float = 400.0
    speed_step: int = 4
    speed_factor: float = 1.0
    has_flown: bool = False
    """Whether the right button, since it went down, has done more than click."""
    _pitch_before: float = _USUAL_PITCH

    @property
    def axes(self) -> Floats:
        right = np.array([math.cos(self.bearing), 0.0, math.sin(self.bearing)])
        level = math.cos(self.pitch)
        back = np.array([-right[2] * level, math.sin(self.pitch), right[0] * level])
        return np.stack([right, np.cross(back, right), back], axis=1)

    @property
    def camera(self) -> Camera:
        axes = self.axes
        return Camera(self.pivot + axes[:, 2] * self.distance, axes)

    @property
    def speed(self) -> float:
        """In m/s, whatever the distance: each step of the dial doubles it."""
        return _SLOWEST * 2.0 ** (self.speed_step - 1) * self.speed_factor

    @property
    def is_top_down(self) -> bool:
        return self.pitch >= math.pi / 2

    def toggle_top_down(self) -> None:
        if self.is_top_down:
            self.pitch = self._pitch_before
        else:
            self._pitch_before, self.pitch = self.pitch, math.pi / 2

    def face_north(self) -> None:
        self.bearing = 0.0

    def frame(self, points: Floats) -> None:
        """Bring all of them into view."""
        low, high = points.min(axis=0), points.max(axis=0)
        self.pivot, size = (low + high) / 2, float(np.linalg.norm(high - low))
        self.distance = min(max(1.1 * size, 45.0), _DISTANCES[1])
        self.pitch = max(self.pitch, math.radians(20))

    def steer(self, view: View, seconds: float, ground: Floats | None) -> None:
        """`ground` is what lies under the pointer, which the wheel zooms towards."""
        across, down = view.moved
        if Button.Right in view.pressed:
            self.has_flown = False
        if Button.Right in view.held:
            eye = self.camera.position
            self._turn(across, down)
            self.pivot = eye - self.axes[:, 2] * self.distance
            self._fly(view, seconds)
        elif Button.Left in view.held and view.alt:
            self._turn(across, down)
        elif Button.Middle in view.held:
            metres = self.distance / (self.camera.focal_length * view.size[1] / 2)
            right = self.axes[:, 0]
            ahead = np.array([right[2], 0.0, -right[0]]) / max(math.sin(abs(self.pitch)), 0.35)
            self.pivot = self.pivot + (ahead * down - right * across) * metres
        elif view.wheel:
            wanted = self.distance * _ZOOM_PER_NOTCH**view.wheel
            share = min(max(wanted, _DISTANCES[0]), _DISTANCES[1]) / self.distance
            towards = self.pivot if ground is None else ground
            self.pivot, self.distance = (
                towards + (self.pivot - towards) * share,
                self.distance * share,
            )

    def rest_on(self, ground: Floats) -> None:
        """The same view, about the point of the ground in its middle."""
        eye = self.camera.position
        if _DISTANCES[0] <= (distance := math.dist(eye, ground)) <= _DISTANCES[1]:
            self.pivot, self.distance = eye - self.axes[:, 2] * distance, distance

    def _turn(self, across: float, down: float) -> None:
        self.bearing = (self.bearing + across * _RADIANS_PER_PIXEL) % math.tau
        self.pitch = min(max(self.pitch + down * _RADIANS_PER_PIXEL, -1.4), math.pi / 2)

    def _fly(self, view: View, seconds: float) -> None:
        step = self.speed_step + round(view.wheel)
        self.speed_step = min(max(step, SPEED_STEPS[0]), SPEED_STEPS[-1])
        ways = [_FLIGHT_KEYS[key] for key in view.keys & _FLIGHT_KEYS.keys()]
        self.has_flown |= bool(ways or view.wheel)
        right, up, back = np.sum([(0, 0, 0), *ways], axis=0)
        way = self.axes @ (right, 0, back) + (0, up, 0)
        if (length := float(np.linalg.norm(way))) > 0:
            self.pivot = self.pivot + way / length * self.speed * seconds * (
                0.5 if view.shift else 1
            )
