"""A straight piece of track under the game's own sky, for looking at one model."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta, timezone
from typing import Any

import numpy as np
from imgui_bundle import imgui
from numpy.typing import ArrayLike

from railsim.content import LineSpec, compile_line, loads
from railsim.editor_ui import theme, widgets
from railsim.editor_ui.shell import Shell
from railsim.editor_ui.viewport import View, Viewport
from railsim.editor_ui.window import Button
from railsim.i18n import translate
from railsim.mod_runtime import load_mods
from railsim.sim_core import Simulation
from railsim.sim_core.operations.weather import PRESETS, WeatherPreset
from railsim.world_coords import Floats
from railsim.world_render import Camera, Frame, World
from railsim.world_render.modelling import translation

_HALF_LENGTH = 600.0
_LINE = """(
    name: "", electrification: "none", nodes: [Buffer, Buffer],
    edges: [(
        from: 0, to: 1, segments: [(len: {length}, k0: 0.0, dk: 0.0)],
        start: Geo(point: (lat: 51.0, lon: 10.0, height: 200.0), heading_deg: {heading}),
    )],
)"""
_DAY = datetime(2024, 6, 12, 15, 0, tzinfo=timezone(timedelta(hours=2)))
_NIGHT = _DAY.replace(hour=22, minute=35)
_SIGHT, _CLEARING = 600.0, 50.0
_DEGREES_A_PIXEL = 0.3
_ZOOM_A_NOTCH = 0.86
# Corner numbers have a bit for each axis, so an edge joins two that differ in one bit.
_EDGES = [(a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit]


@dataclass
class Orbit:
    """A camera around a point, in the model's frame. At a `yaw` of 0 it looks along −Z."""

    target: Floats = field(default_factory=lambda: np.zeros(3))
    distance: float = 20.0
    yaw: float = 0.0
    pitch: float = 10.0
    field_of_view: float = 35.0

    @property
    def back(self) -> Floats:
        yaw, pitch = math.radians(self.yaw), math.radians(self.pitch)
        level = math.cos(pitch)
        return np.array([math.sin(yaw) * level, math.sin(pitch), math.cos(yaw) * level])

    @property
    def camera(self) -> Camera:
        position = self.target + self.distance * self.back
        position[1] = max(position[1], 0.05)
        return Camera.looking_at(position, self.target, field_of_view=self.field_of_view)

    def turn(self, view: View) -> None:
        self.yaw -= view.moved[0] * _DEGREES_A_PIXEL
        self.pitch = min(max(self.pitch + view.moved[1] * _DEGREES_A_PIXEL, -80), 89)

    def steer(self, view: View) -> None:
        """The right or left button turns, the middle one pans, and the wheel zooms."""
        if Button.Middle in view.held or (view.held and view.shift):
            camera = self.camera
            metres = 2 * self.distance / camera.focal_length / view.size[1]
            self.target = self.target + camera.axes @ (-view.moved[0], view.moved[1], 0) * metres
        elif view.held:
            self.turn(view)
        self.distance = min(max(self.distance * _ZOOM_A_NOTCH**view.wheel, 0.3), 3000)

    def frame(self, corners: Floats, aspect: float) -> None:
        """Come as close as shows all of these points."""
        self.target = (corners.min(axis=0) + corners.max(axis=0)) / 2
        camera = Camera.looking_at(self.back, np.zeros(3), field_of_view=self.field_of_view)
        right, up, back = ((corners - self.target) @ camera.axes).T
        needed = np.maximum(np.abs(right) / aspect, np.abs(up)) * camera.focal_length * 1.2
        self.distance = max(float((needed + back).max()), 0.5)


class Studio:
    """The model stands `beside` metres to the right of a track that runs towards `heading`."""

    def __init__(self, shell: Shell[Any], *, heading: float, beside: float = 0.0) -> None:
        self._shell, self._heading, self._beside = shell, heading, beside
        self.viewport = Viewport(shell)
        self.is_night = False
        self.level: int | None = None
        """The level of detail to show at any distance."""
        self._world: World | None = None
        self._body = np.eye(4)
        self._drawn: Hashable = None

    @property
    def is_ready(self) -> bool:
        return self._world is not None and not self._world.tiles_missing

    def close(self) -> None:
        if self._world:
            self._world.close()

    def draw(
        self, view: View, camera: Camera, state: Hashable, fill: Callable[[Frame, Floats], None]
    ) -> None:
        """`fill` adds the model to a frame, given its matrix. It runs when `state` has changed."""
        place = camera.position.tobytes(), camera.axes.tobytes(), camera.field_of_view
        state = state, place, self.is_night, self.level
        is_current = state == self._drawn and self.is_ready and not self.viewport.is_new
        if is_current or not self._shell.is_painting:
            return
        world, body = self._world or self._build(), self._body
        position = body[:3, :3] @ camera.position + body[:3, 3]
        placed = Camera(position, body[:3, :3] @ camera.axes, camera.field_of_view)
        clock, sky = _NIGHT if self.is_night else _DAY, PRESETS[WeatherPreset.Clear]
        frame = world.frame(placed, view.aspect, clock, sky, wait=not self._shell.is_interactive)
        if plants := frame.vegetation:
            # No hedge may stand between the camera and the model.
            kinds = plants.kinds.copy()
            kinds.reshape(-1, 8)[:, 2] = _CLEARING + float(np.linalg.norm(camera.position))
            frame.vegetation = replace(plants, kinds=kinds, batches=[])
        first = len(frame.models)
        fill(frame, body)
        if self.level is not None:
            frame.models[first:] = [replace(one, level=self.level) for one in frame.models[first:]]
        self.viewport.draw(frame)
        if not self.is_ready:
            corner = view.corner[0] + 14, view.corner[1] + view.size[1] - 18
            widgets.write(corner, translate("studio-loading"), theme.BACKDROP)
        # The frame in which the last tile arrives does not show it yet.
        self._drawn = state if self.is_ready and self._drawn else self.is_ready

    def light_switch(self) -> None:
        for is_night, icon, message in (
            (False, "sun", "studio-day"),
            (True, "moon", "studio-night"),
        ):
            if is_night:
                imgui.same_line(0, 2)
            if widgets.icon_button(
                message, icon, translate(message), active=self.is_night == is_night
            ):
                self.is_night = is_night

    def _build(self) -> World:
        spec = loads(_LINE.format(length=2 * _HALF_LENGTH, heading=self._heading), LineSpec)
        quality = replace(self._shell.quality, view_distance=_SIGHT)
        simulation = Simulation(compile_line(spec).railway)
        self._world = world = World(simulation, load_mods([]), quality, line=spec)
        self._body = world.site.frames(0, _HALF_LENGTH)[0] @ translation(self._beside, 0, 0)
        return world


def box_corners(low: ArrayLike, high: ArrayLike) -> Floats:
    bits = (np.arange(8)[:, None] >> np.arange(3)) & 1
    return np.where(bits, high, low).astype(float)


def draw_line(
    view: View, camera: Camera, start: ArrayLike, end: ArrayLike, fill: int, width: float = 1.5
) -> None:
    """Over the picture, as far as it is in front of the camera."""
    places = view.project(camera, np.linspace(np.asarray(start), np.asarray(end), 17))
    if len(seen := places[~np.isnan(places[:, 0])]) > 1:
        imgui.get_window_draw_list().add_line(tuple(seen[0]), tuple(seen[-1]), fill, width)


def draw_box(view: View, camera: Camera, corners: Floats, fill: int, width: float = 1.5) -> None:
    for start, end in _EDGES:
        draw_line(view, camera, corners[start], corners[end], fill, width)
