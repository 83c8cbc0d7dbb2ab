"""The passes that need no geometry: sky, the glare of lamps and tone mapping."""

import numpy as np

from railsim.world_render.gl.device import Device
from railsim.world_render.scene.frame import Frame


class ScreenPass:
    """Runs a fragment shader over the whole picture."""

    def __init__(self, device: Device, shader: str) -> None:
        self._device = device
        self._program = device.program("screen", shader)
        self._array = device.context.vertex_array(self._program, [])

    def draw(self, depth: float = 0.0) -> None:
        self._program["depth"].value = depth
        self._device.triangles(self._array, 1)


class GlowPass:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._buffer = device.context.buffer(reserve=28, dynamic=True)
        content = [(self._buffer, "4f 3f/i", "in_lens", "in_colour")]
        self._array = device.context.vertex_array(device.program("glow", "glow"), content)

    def draw(self, frame: Frame) -> None:
        if frame.glows and len(glows := np.concatenate(frame.glows)):
            self._buffer.orphan(glows.nbytes)
            self._buffer.write(glows)
            self._device.cards(self._array, len(glows))
