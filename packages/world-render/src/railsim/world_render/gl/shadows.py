"""The sun's shadows: a sharp map for what is close, and a wide one for the rest."""

import moderngl
import numpy as np

from railsim.world_coords import Floats
from railsim.world_render.gl.device import UNITS, Device
from railsim.world_render.scene.camera import Camera

_CASCADES = (("near_shadows", 42.0), ("far_shadows", 260.0))
_DEPTH = 700.0


class ShadowMaps:
    def __init__(self, device: Device, size: int) -> None:
        self._device = device
        self._size = max(size, 1)
        self._textures = [device.context.depth_texture((self._size,) * 2) for _ in _CASCADES]
        for texture in self._textures:
            texture.filter = (moderngl.LINEAR, moderngl.LINEAR)
            texture.repeat_x = texture.repeat_y = False
        self._targets = [device.context.framebuffer([], texture) for texture in self._textures]

    def projections(self, camera: Camera, sun_direction: Floats) -> list[Floats]:
        """From camera-relative positions into each map."""
        axes = Camera.looking_at(sun_direction, (0, 0, 0)).axes.T
        matrices = []
        for _, radius in _CASCADES:
            centre = axes @ (camera.position - camera.axes[:, 2] * 0.75 * radius)
            # Moving in whole texels keeps the edges of shadows from crawling.
            texel = 2 * radius / self._size
            matrix = np.eye(4)
            matrix[:3, :3] = axes
            matrix[:3, 3] = axes @ camera.position - np.round(centre / texel) * texel
            matrices.append(matrix * np.array([[1 / radius], [1 / radius], [-1 / _DEPTH], [1]]))
        return matrices

    def begin(self, cascade: int) -> None:
        with self._device.work:
            self._targets[cascade].use()
            self._targets[cascade].clear(depth=1.0)

    def bind(self) -> None:
        for (name, _), texture in zip(_CASCADES, self._textures, strict=True):
            texture.use(UNITS[name])
