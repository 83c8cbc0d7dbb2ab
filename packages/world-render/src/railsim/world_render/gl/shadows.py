"""The sun's shadows in cascades, and the map of roofs that keeps rain and the sky's light off."""

import math
from array import array
from itertools import chain

import moderngl
import numpy as np

from railsim.world_render.gl.device import UNITS, Device
from railsim.world_render.gl.surfaces import Surfaces
from railsim.world_render.scene.frame import Frame

_RADII = (24.0, 110.0, 520.0)
_DEPTH = 1500.0
_FAINTEST_LIGHT = 0.04
_ROOFS_RADIUS, _ROOFS_DEPTH, _ROOFS_SIZE, _ROOFS_STEP = 128.0, 400.0, 1024, 32.0


class _DepthMap:
    def __init__(self, device: Device, size: tuple[int, int]) -> None:
        self._device = device
        self._texture = device.context.depth_texture(size)
        self._texture.filter = (moderngl.LINEAR, moderngl.LINEAR)
        self._texture.repeat_x = self._texture.repeat_y = False
        self._target = device.context.framebuffer([], self._texture)

    def _begin(self) -> None:
        self._device.context.enable_only(moderngl.DEPTH_TEST)
        with self._device.work:
            self._target.use()
            self._target.clear(depth=1.0)


class ShadowMaps(_DepthMap):
    """`sun_space` and `cascades` are as in frame.glsl. `texel` is 0 while there are no shadows."""

    def __init__(self, device: Device, size: int) -> None:
        self._size = min(size, device.context.info["GL_MAX_TEXTURE_SIZE"] // len(_RADII))
        super().__init__(device, (max(self._size, 1) * len(_RADII), max(self._size, 1)))
        self.sun_space, self.texel = np.eye(4), 0.0
        self.cascades = [(0.0, 0.0, 1.0, 0.0)] * len(_RADII)

    def aim(self, frame: Frame) -> None:
        self.texel = 0.0
        if not self._size or max(frame.daylight.key_light.tolist()) < _FAINTEST_LIGHT:
            return
        self.texel, camera = 1 / self._size, frame.camera
        x, y, z = frame.daylight.key_direction.tolist()
        level = math.hypot(x, z)
        east, south = x / level, z / level
        axes = np.array([[south, 0.0, -east], [-y * east, level, -y * south], [x, y, z]])
        self.sun_space[:2, :3], self.sun_space[2] = axes[:2], (*axes[2] / (-2 * _DEPTH), 0.5)
        eye, back = (axes[:2] @ camera.position).tolist(), (axes[:2] @ camera.axes[:, 2]).tolist()
        # From high up, nothing is near enough for the finest map.
        is_high = camera.position[1] - frame.ground_level > 1.5 * _RADII[0]
        self.cascades = []
        for radius in (3 * _RADII[0], 2 * _RADII[1], 1.5 * _RADII[2]) if is_high else _RADII:
            texel = 2 * radius / self._size
            # Moving in whole texels keeps the edges of shadows from crawling.
            across, up = (
                round((at - 0.75 * radius * behind) / texel) * texel - at
                for at, behind in zip(eye, back, strict=True)
            )
            self.cascades.append((across, up, 1 / radius, texel))

    def draw(self, frame: Frame, surfaces: Surfaces) -> None:
        if self.texel:
            self._begin()
            axes = self.sun_space[:3, :3].T.tolist()
            for index, (across, up, scale, _) in enumerate(self.cascades):
                columns = [(x * scale, y * scale, 2 * z, 0.0) for x, y, z in axes]
                matrix = array("f", chain(*columns, (-across * scale, -up * scale, 0.0, 1.0)))
                self._target.viewport = (index * self._size, 0, self._size, self._size)
                surfaces.draw_shadows(frame, matrix.tobytes(), 2.2 / scale)
        self._texture.use(UNITS["shadow_maps"])


class RoofMap(_DepthMap):
    """It shows only what stands still, so it is drawn anew only when the camera has moved on."""

    def __init__(self, device: Device) -> None:
        super().__init__(device, (_ROOFS_SIZE, _ROOFS_SIZE))
        self.centre, self.scale = np.zeros(3), 0.0
        self._shows: object = None
        self._is_due = False

    def aim(self, frame: Frame, *, is_needed: bool) -> None:
        self.scale = is_needed / _ROOFS_RADIUS
        if is_needed:
            eye = frame.camera.position
            middle = [round(at / _ROOFS_STEP) * _ROOFS_STEP for at in eye.tolist()]
            self.centre = np.subtract(middle, eye)
            shows = middle, {id(tile) for tile, _, distance in frame.tiles if distance < 300}
            self._is_due, self._shows = self._is_due or shows != self._shows, shows

    def draw(self, frame: Frame, surfaces: Surfaces) -> None:
        if self._is_due:
            self._is_due, matrix = False, np.zeros((4, 4))
            matrix[0, 0] = matrix[1, 2] = 1 / _ROOFS_RADIUS
            matrix[2, 1], matrix[3, 3] = -1 / _ROOFS_DEPTH, 1.0
            matrix[:3, 3] = -matrix[:3, :3] @ self.centre
            self._begin()
            surfaces.draw_roofs(frame, matrix.T.astype(np.float32).tobytes())
        self._texture.use(UNITS["roofs"])
