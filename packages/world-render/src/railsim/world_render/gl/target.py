"""The picture in linear light, with a depth buffer fine enough for both a cab and the horizon."""

import ctypes
import sys
from typing import Any

import moderngl

from railsim.world_render.gl.device import UNITS, Device

_LOWER_LEFT, _MINUS_ONE_TO_ONE, _ZERO_TO_ONE = 0x8CA1, 0x935E, 0x935F
_RENDERBUFFER, _DEPTH_COMPONENT32F = 0x8D41, 0x8CAC


def _gl_function(context: Any, name: str, argument_count: int) -> Any:
    """A function with integer arguments that moderngl does not offer."""
    if sys.platform == "win32":
        convention = ctypes.WINFUNCTYPE
    else:
        convention = ctypes.CFUNCTYPE
    signature = convention(None, *[ctypes.c_uint] * argument_count)
    return signature(context.mglo._context.load_opengl_function(name))


class LightTarget:
    """Depth is reversed and in floats where the driver allows it, and plain 24-bit elsewhere."""

    def __init__(self, device: Device, size: tuple[int, int], samples: int) -> None:
        context = self._context = device.context
        self._device = device
        self.size = size
        self.samples = min(samples, context.max_samples)
        self.reversed_depth = "GL_ARB_clip_control" in context.extensions
        depth = context.depth_renderbuffer(size, samples=self.samples)
        if self.reversed_depth:
            self._clip_control = _gl_function(context, "glClipControl", 2)
            _gl_function(context, "glBindRenderbuffer", 2)(_RENDERBUFFER, depth.glo)
            store = _gl_function(context, "glRenderbufferStorageMultisample", 5)
            store(_RENDERBUFFER, self.samples, _DEPTH_COMPONENT32F, *size)
        self._light = context.texture(size, 4, dtype="f2")
        self._light.filter = (moderngl.NEAREST, moderngl.NEAREST)
        self._resolved = context.framebuffer([self._light])
        colour: Any = self._light
        if self.samples:
            colour = context.renderbuffer(size, 4, samples=self.samples, dtype="f2")
        self._drawn = context.framebuffer([colour], depth)

    @property
    def farthest(self) -> float:
        return 0.0 if self.reversed_depth else 1.0

    def begin(self) -> None:
        with self._device.work:
            self._drawn.use()
            self._drawn.clear(depth=self.farthest)
        if self.reversed_depth:
            self._clip_control(_LOWER_LEFT, _ZERO_TO_ONE)
        self._context.depth_func = ">=" if self.reversed_depth else "<="

    def stop_writing_depth(self) -> None:
        self._drawn.depth_mask = False

    def end(self) -> None:
        """Leave the picture bound as the sampler `light`."""
        self._drawn.depth_mask = True
        self._context.depth_func = "<="
        with self._device.work:
            if self.reversed_depth:
                self._clip_control(_LOWER_LEFT, _MINUS_ONE_TO_ONE)
            if self.samples:
                self._context.copy_framebuffer(self._resolved, self._drawn)
        self._light.use(UNITS["light"])
