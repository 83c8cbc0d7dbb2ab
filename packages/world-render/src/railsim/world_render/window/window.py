"""A display on the screen."""

import time
from enum import StrEnum
from pathlib import Path

from railsim.world_render.display import Display, no_open_gl
from railsim.world_render.window.events import (
    ClickEvent,
    DropEvent,
    Event,
    KeyEvent,
    PointerEvent,
    ReleaseEvent,
    TextEvent,
    WheelEvent,
)
from railsim.world_render.window.icon import icon
from railsim.world_render.window.keyboard import Keyboard
from railsim.world_render.window.pads import Controllers, Pads

_ICON_SIZES = (16, 32, 64, 128)
_LEFT_BUTTON = 1


class WindowMode(StrEnum):
    Windowed = "Windowed"
    Borderless = "Borderless"
    Fullscreen = "Fullscreen"


class Window(Display):
    """What the user does is collected during `present`, and handed out by `events`."""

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
            raise no_open_gl(error) from None
        self._window.exit_key = self._window.fullscreen_key = None
        self._native = native = self._window._window
        self._attach(self._window.ctx)
        self.output = self._window.fbo
        self._mode = WindowMode.Windowed
        self._events: list[Event] = []
        self._held: list[str] = []
        self._has_moved_the_caret = self._has_the_pointer = False
        self._keyboard = Keyboard(native, self._key)
        self._controllers, self._pads = Controllers(), Pads()
        native.push_handlers(
            on_text=lambda text: self._events.append(TextEvent(text)),
            on_text_motion=lambda _: self._repeat(),
            on_mouse_motion=lambda *move: self._move(*move, is_dragging=False),
            on_mouse_drag=lambda *move: self._move(*move[:4], is_dragging=True),
            on_mouse_scroll=lambda x, y, across, up: self._events.append(WheelEvent(up)),
            on_mouse_press=lambda x, y, button, _: self._click(x, y, button),
            on_mouse_release=lambda x, y, button, _: self._release(button),
            on_file_drop=lambda x, y, paths: self._events.extend(map(DropEvent, map(Path, paths))),
            on_activate=self._keyboard.forget_layout,
            on_deactivate=self._let_go,
        )
        self._show_icon()

    @property
    def size(self) -> tuple[int, int]:
        width, height = self._native.get_framebuffer_size()
        return max(width, 1), max(height, 1)

    @property
    def is_closing(self) -> bool:
        return bool(self._window.is_closing)

    def set_title(self, title: str) -> None:
        self._window.title = title

    def set_vsync(self, is_on: bool) -> None:
        if is_on != self._native.vsync:
            self._native.set_vsync(is_on)

    def set_mode(self, mode: WindowMode) -> None:
        """`Fullscreen` claims the monitor's video mode; `Borderless` only covers the desktop."""
        if mode == self._mode:
            return
        self._mode = mode
        self._let_go()
        self._native.set_fullscreen(False)
        if mode != WindowMode.Windowed:
            video_mode = self._native.screen.get_mode() if mode == WindowMode.Fullscreen else None
            self._native.set_fullscreen(True, mode=video_mode)
        self._show_icon()

    def capture_the_pointer(self, is_captured: bool) -> None:
        """It is hidden, and reports its moves without ever reaching an edge."""
        if is_captured != self._has_the_pointer:
            self._has_the_pointer = is_captured
            self._native.set_exclusive_mouse(is_captured)

    def character(self, key: str) -> str | None:
        return self._keyboard.character(key)

    def events(self) -> list[Event]:
        self._events += self._pads.events(self._controllers.connected(), time.monotonic())
        events, self._events = self._events, []
        return events

    def present(self) -> None:
        self._window.swap_buffers()

    def close(self) -> None:
        self.canvas.close()
        self._window.close()

    def _show_icon(self) -> None:
        from pyglet.image import ImageData

        pictures = (ImageData(n, n, "RGBA", icon(n).tobytes(), -4 * n) for n in _ICON_SIZES)
        self._native.set_icon(*pictures)

    def _key(self, key: str | None, is_down: bool) -> None:
        if key and is_down != (key in self._held):
            self._held = [other for other in self._held if other != key] + [key] * is_down
            self._has_moved_the_caret = False
            self._events.append(KeyEvent(key, is_down))

    def _repeat(self) -> None:
        """The keys that move a caret are those worth repeating, and pyglet repeats them."""
        if self._has_moved_the_caret and self._held:
            self._events.append(KeyEvent(self._held[-1], True, is_repeat=True))
        self._has_moved_the_caret = True

    def _shares(self, x: float, y: float) -> tuple[float, float]:
        width, height = self._native.get_size()
        return x / width, 1 - y / height

    def _move(self, x: float, y: float, right: float, up: float, *, is_dragging: bool) -> None:
        self._events.append(PointerEvent(*self._shares(x, y), right, up, is_dragging))

    def _click(self, x: float, y: float, button: int) -> None:
        self._events.append(ClickEvent(*self._shares(x, y), is_secondary=button != _LEFT_BUTTON))

    def _release(self, button: int) -> None:
        if button == _LEFT_BUTTON:
            self._events.append(ReleaseEvent())

    def _let_go(self) -> None:
        """A key released while another window has the focus would stay down for ever."""
        self._events += [KeyEvent(key, False) for key in self._held]
        self._release(_LEFT_BUTTON)
        self._held.clear()
