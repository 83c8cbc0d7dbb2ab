"""Where pictures go: memory, or a `Window`."""

import os
import sys
from typing import Any

import moderngl
from PIL import Image

from railsim.world_render.gl.canvas import Canvas
from railsim.world_render.gl.device import Device
from railsim.world_render.window.keyboard import us_layout


class DisplayError(RuntimeError):
    """OpenGL 3.3 is not to be had. The text says what to install."""


def has_display() -> bool:
    return sys.platform in ("win32", "darwin") or bool(os.environ.get("DISPLAY"))


def no_open_gl(error: Exception) -> DisplayError:
    return DisplayError(
        f"OpenGL 3.3 is not available ({error}). Update the graphics driver; on Debian and Ubuntu,"
        " install libegl1 libegl-mesa0 libgl1 libglx-mesa0 libgl1-mesa-dri."
    )


class Display:
    """A picture in memory. `Window` is one on the screen."""

    def __init__(self, size: tuple[int, int]) -> None:
        options: dict[str, Any] = {"backend": "egl"} if sys.platform == "linux" else {}
        try:
            context = moderngl.create_context(330, standalone=True, **options)
        except Exception as error:  # glcontext raises nothing more specific
            raise no_open_gl(error) from None
        self._attach(context)
        self._size = size
        self.output = context.framebuffer([context.renderbuffer(size)])

    def _attach(self, context: moderngl.Context) -> None:
        self.device = Device(context)
        self.canvas = Canvas(self.device)
        renderer = context.info["GL_RENDERER"].lower()
        self.is_software = any(name in renderer for name in ("llvmpipe", "softpipe", "swiftshader"))

    @property
    def size(self) -> tuple[int, int]:
        return self._size

    def character(self, key: str) -> str | None:
        """What the user's keyboard has on a key; `None` if it has a name instead."""
        return us_layout(key)

    def picture(self) -> Image.Image:
        data = self.output.read(viewport=(0, 0, *self.size))
        return Image.frombytes("RGB", self.size, data).transpose(Image.Transpose.FLIP_TOP_BOTTOM)

    def present(self) -> None:
        self.device.context.finish()

    def close(self) -> None:
        self.canvas.close()
        self.device.context.gc()
        self.device.context.release()
