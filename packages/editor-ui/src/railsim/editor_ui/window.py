"""The game's window, with what an editor needs besides: all buttons, clipboard and cursors."""

from dataclasses import dataclass
from enum import IntEnum

from railsim.world_render import Window
from railsim.world_render.window.events import Event


class Button(IntEnum):
    Left = 0
    Right = 1
    Middle = 2


@dataclass(frozen=True)
class MouseButtonEvent:
    button: Button
    is_down: bool


@dataclass(frozen=True)
class CloseEvent:
    """The user wants the window closed."""


EditorEvent = Event | MouseButtonEvent | CloseEvent

_BUTTONS = {1: Button.Left, 2: Button.Middle, 4: Button.Right}
_SMALLEST = (800, 500)


class EditorWindow(Window):
    """It stays open until `close`, so that unsaved work can be asked about."""

    def __init__(self, size: tuple[int, int], title: str) -> None:
        super().__init__(size, title)
        self._cursor: str | None = None
        self._native.set_minimum_size(*map(min, size, _SMALLEST))
        self._native.push_handlers(
            on_mouse_press=lambda x, y, button, _: self._button(x, y, button, is_down=True),
            on_mouse_release=lambda x, y, button, _: self._button(x, y, button, is_down=False),
            on_close=lambda: self._add(CloseEvent()),
        )

    @property
    def scale(self) -> float:
        """Pixels to a unit of the user interface, as the desktop has it set."""
        return max(float(self._native.scale), 1.0)

    def take_events(self) -> list[EditorEvent]:
        events, self._events = self._events, []
        return list(events)

    def read_clipboard(self) -> str:
        return str(self._native.get_clipboard_text())

    def write_clipboard(self, text: str) -> None:
        self._native.set_clipboard_text(text)

    def set_cursor(self, name: str | None) -> None:
        """By pyglet's name for a cursor of the system."""
        if name != self._cursor:
            self._cursor = name
            self._native.set_mouse_cursor(self._native.get_system_mouse_cursor(name))

    def _button(self, x: float, y: float, button: int, *, is_down: bool) -> bool:
        self._move(x, y, 0, 0, is_dragging=not is_down)
        return button in _BUTTONS and self._add(MouseButtonEvent(_BUTTONS[button], is_down))

    def _add(self, event: MouseButtonEvent | CloseEvent) -> bool:
        """True tells pyglet that the event is dealt with."""
        self._events.append(event)  # type: ignore[arg-type]
        return True
