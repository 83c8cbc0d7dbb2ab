"""Where pictures go: a window, or memory if there is no display."""

import os
import sys
from collections.abc import Callable
from typing import Any

import moderngl
from PIL import Image

from railsim.world_render.gl.canvas import Canvas
from railsim.world_render.gl.device import Device


class DisplayError(RuntimeError):
    """OpenGL 3.3 is not to be had. The text says what to install."""


def has_display() -> bool:
    return sys.platform in ("win32", "darwin") or bool(os.environ.get("DISPLAY"))


def _no_gl(error: Exception) -> DisplayError:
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
            raise _no_gl(error) from None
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

    def picture(self) -> Image.Image:
        data = self.output.read(viewport=(0, 0, *self.size))
        return Image.frombytes("RGB", self.size, data).transpose(Image.Transpose.FLIP_TOP_BOTTOM)

    def present(self) -> None:
        self.device.context.finish()

    def close(self) -> None:
        self.canvas.close()
        self.device.context.gc()
        self.device.context.release()


class Window(Display):
    """Events arrive during `present`.

    Keys are named as pyglet names them (`W`, `PAGEDOWN`, `_1`), as they are without Shift.
    """

    def __init__(self, size: tuple[int, int], title: str) -> None:
        import pyglet

        pyglet.options.shadow_window = False
        pyglet.options.debug_gl = False
        try:
            import moderngl_window

            self._window = moderngl_window.get_local_window_cls("pyglet")(
                title=title, size=size, gl_version=(3, 3), vsync=True, resizable=True, samples=0
            )
        except Exception as error:  # pyglet's errors have no common base
            raise _no_gl(error) from None
        self._window.exit_key = None
        self._attach(self._window.ctx)
        self.output = self._window.fbo
        self.on_key: Callable[[str, bool], None] = lambda key, is_down: None
        self.on_drag: Callable[[float, float], None] = lambda right, up: None
        self.on_scroll: Callable[[float], None] = lambda notches: None
        self.on_click: Callable[[float, float], None] = lambda across, down: None
        self._held: set[str] = set()
        self._key_name = pyglet.window.key.symbol_string
        self._window._window.push_handlers(
            on_key_press=lambda symbol, _: self._key(symbol, is_down=True),
            on_key_release=lambda symbol, _: self._key(symbol, is_down=False),
            on_mouse_drag=lambda x, y, right, up, *_: self.on_drag(right, up),
            on_mouse_scroll=lambda x, y, across, notches: self.on_scroll(notches),
            on_mouse_press=lambda x, y, *_: self._click(x, y),
            on_deactivate=self._let_go,
        )

    @property
    def size(self) -> tuple[int, int]:
        width, height = self._window._window.get_framebuffer_size()
        return max(width, 1), max(height, 1)

    @property
    def is_closing(self) -> bool:
        return bool(self._window.is_closing)

    def set_title(self, title: str) -> None:
        self._window.title = title

    def present(self) -> None:
        self._window.swap_buffers()

    def close(self) -> None:
        self.canvas.close()
        self._window.close()

    def _key(self, symbol: int, *, is_down: bool) -> None:
        name = self._key_name(symbol)
        if is_down != (name in self._held):
            self._held ^= {name}
            self.on_key(name, is_down)

    def _click(self, x: float, y: float) -> None:
        """Passed on as shares of the window, from its top left."""
        width, height = self._window._window.get_size()
        self.on_click(x / width, 1 - y / height)

    def _let_go(self) -> None:
        """A key released while another window has the focus would stay down for ever."""
        for name in sorted(self._held):
            self.on_key(name, False)
        self._held.clear()
