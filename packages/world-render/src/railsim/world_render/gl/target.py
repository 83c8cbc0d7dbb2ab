"""The picture in linear light, with a depth buffer fine enough for both a cab and the horizon."""

import ctypes
import sys
from typing import Any

import moderngl

from railsim.world_render.gl.device import UNITS, Device
from railsim.world_render.gl.effects import Picture, Size

_LOWER_LEFT, _MINUS_ONE_TO_ONE, _ZERO_TO_ONE = 0x8CA1, 0x935E, 0x935F
_RENDERBUFFER, _DEPTH_COMPONENT32F = 0x8D41, 0x8CAC
_TEXTURE_2D, _DEPTH_COMPONENT, _FLOAT = 0x0DE1, 0x1902, 0x1406


def _gl_function(context: Any, name: str, argument_count: int) -> Any:
    """A function with integer arguments that moderngl does not offer."""
    if sys.platform == "win32":
        convention = ctypes.WINFUNCTYPE
    else:
        convention = ctypes.CFUNCTYPE
    signature = convention(None, *[ctypes.c_size_t] * argument_count)
    return signature(context.mglo._context.load_opengl_function(name))


class LightTarget:
    """Depth is reversed and in floats where the driver allows it, and plain 24-bit elsewhere."""

    def __init__(self, device: Device, size: Size, samples: int, aspect: float) -> None:
        context = self._context = device.context
        self._device = device
        self.size, self.aspect = size, aspect
        self.samples = min(samples, context.max_samples)
        self.reversed_depth = "GL_ARB_clip_control" in context.extensions
        self.light = Picture(device, size)
        self._depth = context.depth_texture(size)
        self._depth.compare_func = ""
        self._depth.filter = (moderngl.NEAREST, moderngl.NEAREST)
        if self.reversed_depth:
            self._clip_control = _gl_function(context, "glClipControl", 2)
            self._depth.use(UNITS["depth_map"])
            store = _gl_function(context, "glTexImage2D", 9)
            store(_TEXTURE_2D, 0, _DEPTH_COMPONENT32F, *size, 0, _DEPTH_COMPONENT, _FLOAT, 0)
        self._drawn = self._resolved = context.framebuffer([self.light.texture], self._depth)
        if self.samples:
            depth = context.depth_renderbuffer(size, samples=self.samples)
            if self.reversed_depth:
                _gl_function(context, "glBindRenderbuffer", 2)(_RENDERBUFFER, depth.glo)
                store = _gl_function(context, "glRenderbufferStorageMultisample", 5)
                store(_RENDERBUFFER, self.samples, _DEPTH_COMPONENT32F, *size)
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
        """Leave the picture in `light`, and its depth bound as the sampler `depth_map`."""
        self._drawn.depth_mask = True
        self._context.depth_func = "<="
        with self._device.work:
            if self.reversed_depth:
                self._clip_control(_LOWER_LEFT, _MINUS_ONE_TO_ONE)
            if self.samples:
                self._context.copy_framebuffer(self._resolved, self._drawn)
        self._depth.use(UNITS["depth_map"])
