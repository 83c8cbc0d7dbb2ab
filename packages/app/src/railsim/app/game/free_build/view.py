"""Where the builder looks: straight down on the map, or at the same place in 3D.

Places are rows of east, north and height. Screen points are in the canvas's units.
"""

import math
from collections.abc import Sequence
from typing import Final

import numpy as np
from numpy.typing import ArrayLike

from railsim.content.terrain import Site
from railsim.mod_runtime.free_build import Country, Point
from railsim.mod_runtime.free_build.country import FARTHEST
from railsim.world_coords import Floats
from railsim.world_render import Camera

_FIELD_OF_VIEW: Final = 40.0
_FOCAL_LENGTH: Final = 1 / math.tan(math.radians(_FIELD_OF_VIEW) / 2)
_NEAREST, _FARTHEST = 25.0, 160_000.0
_NEAREST_ON_THE_MAP: Final = 180.0
_ZOOM_PER_NOTCH: Final = 1.25
_BY_THE_TRACK: Final = 16.0
_PITCHES: Final = (8.0, 85.0)
_RAY_STEPS: Final = np.geomspace(0.02, 12.0, 90)
# From east, north and up to a frame that is east, up and south.
_Y_UP: Final = np.array([[1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, -1.0, 0.0]])


class View:
    """`distance` is the camera's from the `focus`. The map shows as much as it would."""

    def __init__(self, country: Country, focus: Point) -> None:
        self._country, self.focus = country, np.array(focus, float)
        self.distance, self.yaw_deg, self.pitch_deg = 3000.0, 0.0, 36.0
        self.is_map = True
        self.farthest_in_3d = 600.0
        self.size = (1280.0, 720.0)
        self._aimed_for: object = None

    @property
    def scale(self) -> float:
        """Metres to a unit of the canvas, at the focus."""
        return 2 * self.distance / _FOCAL_LENGTH / self.size[1]

    def show_map(self, is_map: bool) -> None:
        self.is_map = is_map
        self.distance = max(self.distance, 1500.0) if is_map else min(self.distance, 380.0)

    def zoom(self, notches: float, at: Point) -> None:
        """The ground at that screen point stays there. Too far out for 3D, the map takes over."""
        before = self.ground_at(at)
        self.distance *= _ZOOM_PER_NOTCH ** -max(min(notches, 50), -50)
        self.is_map |= self.distance > self.farthest_in_3d
        nearest = _NEAREST_ON_THE_MAP if self.is_map else _NEAREST
        self.distance = min(max(self.distance, nearest), _FARTHEST)
        if before and (after := self.ground_at(at)):
            self.look_at(self.focus + before - after)

    def look_at(self, point: ArrayLike) -> None:
        focus, size = np.array(point, float), self._country.settings.size
        focus *= min(FARTHEST / max(math.hypot(*focus), 1.0), 1.0)
        self.focus = focus.clip(-size / 2, size / 2) if size else focus

    def pan(self, right: float, up: float) -> None:
        """By units of the canvas."""
        yaw = 0.0 if self.is_map else math.radians(self.yaw_deg)
        up /= 1.0 if self.is_map else max(math.sin(math.radians(self.pitch_deg)), 0.4)
        step = complex(right, up) * complex(math.cos(yaw), math.sin(yaw)) * self.scale
        self.look_at(self.focus + np.array([step.real, step.imag]))

    def turn(self, left_deg: float, down_deg: float = 0.0) -> None:
        if not self.is_map:
            self.yaw_deg += left_deg
            self.pitch_deg = min(max(self.pitch_deg + down_deg, _PITCHES[0]), _PITCHES[1])

    def _aim(self) -> tuple[Floats, Floats]:
        """The eye's place, and its right, up and back as columns."""
        state = (*self.focus, self.distance, self.yaw_deg, self.pitch_deg)
        if state != self._aimed_for:
            yaw, pitch = math.radians(self.yaw_deg), math.radians(self.pitch_deg)
            back = np.array([math.sin(yaw), -math.cos(yaw), math.tan(pitch)]) * math.cos(pitch)
            eye = np.append(self.focus, 0.0) + back * self.distance
            middle, below = self._country.landscape.surface(np.array([self.focus, eye[:2]]))
            eye[2] = max(eye[2] + middle + 2, below + 6)
            camera = Camera.looking_at(_Y_UP @ eye, _Y_UP @ (*self.focus, middle + 2))
            self._aimed_for, self._aimed = state, (eye, _Y_UP.T @ camera.axes)
        return self._aimed

    def camera(self, site: Site) -> Camera:
        (eye, axes), chart = self._aim(), self._country.chart
        steps = eye + np.vstack([np.zeros(3), np.eye(3)])
        position, *ends = site.from_ecef(chart.to_ecef(steps[:, :2], steps[:, 2]))
        left, _, right = np.linalg.svd((ends - position).T @ axes)
        return Camera(position, left @ right, _FIELD_OF_VIEW)

    def project(self, places: ArrayLike) -> Floats:
        """Rows of x, y and the units that a metre takes there, which is 0 for what is not seen."""
        rows, middle = np.reshape(places, (-1, 3)), np.divide(self.size, 2)
        if self.is_map:
            flat = middle + (rows[:, :2] - self.focus) * (1, -1) / self.scale
            return np.column_stack([flat, np.full(len(rows), 1 / self.scale)])
        eye, axes = self._aim()
        seen = (rows - eye) @ axes
        size = _FOCAL_LENGTH * middle[1] / np.maximum(-seen[:, 2], 2.0)
        flat = middle + seen[:, :2] * (1, -1) * size[:, None]
        return np.column_stack([flat, size * (seen[:, 2] < -2.0)])

    def on_the_ground(self, points: ArrayLike, lift: float = 0.0) -> Floats:
        flat = np.reshape(np.asarray(points, float), (-1, 2))
        heights = np.zeros(len(flat)) if self.is_map else self._country.landscape.surface(flat)
        return np.column_stack([flat, heights + lift])

    def ground_at(self, at: Point, track: Sequence[Floats] = ()) -> Point | None:
        """`None` in the sky. Near one of the courses of `track`, it is at the level of that."""
        offset = (np.array(at) - np.divide(self.size, 2)) * (1, -1)
        if self.is_map:
            x, y = (self.focus + offset * self.scale).tolist()
            return x, y
        eye, axes = self._aim()
        ray = axes @ (*offset / (_FOCAL_LENGTH * self.size[1] / 2), -1.0)
        if track:
            # The landscape knows nothing of cuttings and embankments.
            rails = np.concatenate(track)
            seen = self.project(rails)
            gaps = np.where(seen[:, 2] > 0, np.hypot(*(seen[:, :2] - at).T), np.inf)
            nearest = gaps.argmin()
            if gaps[nearest] < _BY_THE_TRACK + 4 * seen[nearest, 2] and ray[2] < -0.01:
                x, y, _ = (eye + ray * (rails[nearest, 2] - eye[2]) / ray[2]).tolist()
                return x, y
        places = eye + np.outer(_RAY_STEPS * max(self.distance, 150.0), ray)
        clearance = places[:, 2] - self._country.landscape.surface(places[:, :2])
        if (hit := int((clearance <= 0).argmax())) == 0:
            return None
        share = clearance[hit - 1] / (clearance[hit - 1] - clearance[hit])
        x, y, _ = (places[hit - 1] + (places[hit] - places[hit - 1]) * share).tolist()
        return x, y
