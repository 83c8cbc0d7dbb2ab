"""What the passes without geometry are made of, and the glare of lamps."""

from typing import Any

import moderngl
import numpy as np

from railsim.world_render.gl.device import UNITS, Device
from railsim.world_render.scene.frame import Frame

Size = tuple[int, int]


def halved(size: Size) -> Size:
    return (size[0] + 1) // 2, (size[1] + 1) // 2


class Picture:
    """A texture that one pass draws and another reads."""

    def __init__(self, device: Device, size: Size, dtype: str = "f2") -> None:
        self._device = device
        self.texture = device.context.texture(size, 4, dtype=dtype)
        self.texture.repeat_x = self.texture.repeat_y = False
        self._framebuffer = device.context.framebuffer([self.texture])

    def draw_into(self) -> None:
        with self._device.work:
            self._framebuffer.use()

    def read_as(self, sampler: str) -> None:
        self.texture.use(UNITS[sampler])


class ScreenPass:
    """Runs a fragment shader over the whole picture."""

    def __init__(self, device: Device, shader: str, *defines: str) -> None:
        self._device = device
        self.program = device.program("screen", shader, *defines)
        self._array = device.context.vertex_array(self.program, [])

    def draw(self, **uniforms: Any) -> None:
        for name, value in uniforms.items():
            self.program[name].value = value
        self._device.triangles(self._array, 1)


class Cards:
    """Cards from rows of numbers that change with every frame."""

    def __init__(self, device: Device, shader: str, *layout: str) -> None:
        self._device = device
        self.program = device.program(shader, shader)
        self._buffer = device.context.buffer(reserve=28, dynamic=True)
        self._array = device.context.vertex_array(self.program, [(self._buffer, *layout)])

    def draw(self, rows: np.ndarray) -> None:
        with self._device.work:
            self._buffer.orphan(rows.nbytes)
            self._buffer.write(rows)
        self._device.cards(self._array, len(rows))


class GlowPass:
    def __init__(self, device: Device) -> None:
        self._cards = Cards(device, "glow", "4f 3f/i", "in_lens", "in_colour")

    def draw(self, frame: Frame) -> None:
        if frame.glows and len(glows := np.concatenate(frame.glows)):
            self._cards.draw(glows)


def blend_premultiplied(context: moderngl.Context) -> None:
    context.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
    context.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
