"""From linear light to the picture: bloom, tone mapping and the smoothing of edges."""

from itertools import pairwise

import moderngl

from railsim.world_render.gl.device import Device
from railsim.world_render.gl.effects import Picture, ScreenPass, Size, halved
from railsim.world_render.scene.quality import AntiAliasing, Quality

_SMALLEST_BLOOM = 24


class Finishing:
    def __init__(self, device: Device, size: Size, quality: Quality) -> None:
        self._device, self._size = device, size
        self._bloom = _Bloom(device, size) if quality.bloom else None
        self._smoothing: _Fxaa | _Smaa | None = None
        if quality.smoothing == AntiAliasing.Fxaa:
            self._smoothing = _Fxaa(device, quality)
        elif quality.smoothing == AntiAliasing.Smaa:
            self._smoothing = _Smaa(device, size, quality)
        self._jagged = Picture(device, size, "f1") if self._smoothing else None
        defines = ["BLOOM"] * quality.bloom + ["BRIGHTNESS_IN_ALPHA"] * bool(self._smoothing)
        defines += ["SHARPENED"] * (quality.drawn_share < 1)
        self._last = self._tone = ScreenPass(device, "tone", *defines)
        if self._smoothing:
            self._last = self._smoothing.last

    def draw(self, light: Picture, output: moderngl.Framebuffer) -> None:
        if self._bloom:
            self._bloom.draw(light)
        self._device.context.enable_only(moderngl.NOTHING)
        light.read_as("light")
        if self._smoothing and self._jagged:
            self._jagged.draw_into()
            self._tone.draw()
            self._jagged.read_as("source")
            self._smoothing.prepare()
        with self._device.work:
            output.use()
        output.viewport = (0, 0, *self._size)
        self._last.draw()


class _Bloom:
    def __init__(self, device: Device, size: Size) -> None:
        self._context = device.context
        self._pyramid = [Picture(device, size := halved(size))]
        while size[1] > _SMALLEST_BLOOM:
            self._pyramid.append(Picture(device, size := halved(size)))
        self._first, self._down, self._up = (
            ScreenPass(device, "bloom", step) for step in ("FIRST", "DOWN", "UP")
        )

    def draw(self, light: Picture) -> None:
        """Leave the result bound as the sampler `bloom`."""
        self._context.enable_only(moderngl.NOTHING)
        for larger, smaller in pairwise([light, *self._pyramid]):
            smaller.draw_into()
            larger.read_as("source")
            (self._first if larger is light else self._down).draw()
        self._context.enable_only(moderngl.BLEND)
        self._context.blend_func = moderngl.ONE, moderngl.ONE
        for smaller, larger in pairwise(reversed(self._pyramid)):
            larger.draw_into()
            smaller.read_as("source")
            self._up.draw()
        self._pyramid[0].read_as("bloom")


class _Fxaa:
    def __init__(self, device: Device, quality: Quality) -> None:
        self.last = ScreenPass(device, "fxaa")
        self.last.program["threshold"].value = quality.aa_quality.pick(0.25, 0.166, 0.1)
        self.last.program["steps"].value = int(quality.aa_quality.pick(3, 6, 12))

    def prepare(self) -> None:
        """It needs no pass but its last."""


class _Smaa:
    def __init__(self, device: Device, size: Size, quality: Quality) -> None:
        edges, weights = ScreenPass(device, "smaa", "EDGES"), ScreenPass(device, "smaa", "WEIGHTS")
        edges.program["threshold"].value = quality.aa_quality.pick(0.15, 0.1, 0.06)
        weights.program["steps"].value = int(quality.aa_quality.pick(8, 16, 32))
        self._passes = [(each, Picture(device, size, "f1")) for each in (edges, weights)]
        self.last = ScreenPass(device, "smaa")

    def prepare(self) -> None:
        for each, result in self._passes:
            result.draw_into()
            each.draw()
            result.read_as("second")
