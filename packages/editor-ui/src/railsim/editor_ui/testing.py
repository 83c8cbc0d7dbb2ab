"""Drives an editor as a user would, with no window: by mouse and key events."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

from PIL import Image

from railsim.editor_ui.document import Document
from railsim.editor_ui.editor import Editor
from railsim.editor_ui.gui import Point, Probe, Rectangle
from railsim.editor_ui.program import DEFAULT_SIZE, FRAME, SETTLING_FRAMES, editor_parser, settle
from railsim.editor_ui.shell import Shell
from railsim.editor_ui.window import Button, EditorEvent, MouseButtonEvent
from railsim.world_render import Display
from railsim.world_render.window.events import KeyEvent, PointerEvent, TextEvent, WheelEvent

EditorType = TypeVar("EditorType", bound=Editor[Any])
Target = str | Point
"""The name of a widget, or a place on the screen."""

_MODIFIERS = {"Ctrl": "ControlLeft", "Shift": "ShiftLeft", "Alt": "AltLeft"}
_DOUBLE_CLICK_TIME = 0.35


class Driver(Generic[EditorType]):
    """Use it in a `with`. Frames are painted only for `screenshot` and `settle`."""

    def __init__(
        self,
        editor_type: type[EditorType],
        arguments: argparse.Namespace | Path | None = None,
        *,
        size: tuple[int, int] = DEFAULT_SIZE,
        remembers: bool = False,
    ) -> None:
        """`arguments` are those of the program, or only the file to open."""
        if not isinstance(arguments, argparse.Namespace):
            words = [str(arguments)] if arguments else []
            arguments = editor_parser(editor_type.program, "").parse_args(words)
        self._display = Display(size)
        try:
            self.shell: Shell[Any] = Shell(
                editor_type, self._display, arguments, remembers=remembers
            )
        except BaseException:
            self._display.close()
            raise
        self.editor = cast(EditorType, self.shell.editor)
        self._probe = self.shell.gui.probe = Probe()
        self._pointer: Point = (0.0, 0.0)
        self.frames(SETTLING_FRAMES)

    def __enter__(self) -> "Driver[EditorType]":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self, *, has_crashed: bool = False) -> None:
        self.shell.close(has_crashed=has_crashed)
        self._display.close()

    @property
    def document(self) -> Document[Any]:
        return self.shell.document

    @property
    def names(self) -> list[str]:
        """Of the widgets in the last frame."""
        return list(self._probe.places)

    def shows(self, words: str) -> bool:
        """Whether the last frame has these words in one of its texts."""
        return any(words in text for text in self._probe.texts)

    def frames(self, count: int = 1, seconds: float = FRAME) -> None:
        for _ in range(count):
            self.shell.frame(seconds, paint=False)

    def settle(self) -> None:
        """Wait for the jobs, and until the editor is ready."""
        settle(self.shell)
        self.frames(2)

    def send(self, event: EditorEvent) -> None:
        self.shell.handle(event)
        self.frames()

    def rectangle(self, name: str) -> Rectangle:
        """Where a widget is, after scrolling to it."""
        for _ in range(SETTLING_FRAMES):
            before, self._probe.wanted = self._probe.places.get(name), name
            self.frames(2)
            if before is not None and before == self._probe.places.get(name):
                break
        self._probe.wanted = None
        if name not in self._probe.places:
            raise LookupError(
                f"no widget {name!r}; near: {get_close_matches(name, self.names, 8, 0.4)}"
            )
        return self._probe.places[name]

    def place(self, target: Target, across: float = 0.5, down: float = 0.5) -> Point:
        if not isinstance(target, str):
            return float(target[0]), float(target[1])
        left, top, right, bottom = self.rectangle(target)
        return left + across * (right - left), top + down * (bottom - top)

    def move(self, target: Target) -> None:
        x, y = self._pointer = self.place(target)
        width, height = self._display.size
        self.send(PointerEvent(x / width, y / height))
        self.frames()

    def mouse(self, button: Button = Button.Left, *, is_down: bool) -> None:
        self.send(MouseButtonEvent(button, is_down))

    def click(self, target: Target, button: Button = Button.Left, *, count: int = 1) -> None:
        self.move(target)
        self.frames(1, _DOUBLE_CLICK_TIME)
        for _ in range(count):
            self.mouse(button, is_down=True)
            self.mouse(button, is_down=False)
        self.frames(2)

    def drag(
        self, start: Target, end: Target, button: Button = Button.Left, steps: int = 3
    ) -> None:
        end_x, end_y = self.place(end)
        self.move(start)
        self.frames(1, _DOUBLE_CLICK_TIME)
        x, y = self._pointer
        self.mouse(button, is_down=True)
        for step in range(1, steps + 1):
            self.move((x + (end_x - x) * step / steps, y + (end_y - y) * step / steps))
        self.mouse(button, is_down=False)
        self.frames(2)

    def wheel(self, target: Target, notches: float) -> None:
        self.move(target)
        self.send(WheelEvent(notches))

    @contextmanager
    def holding(self, *keys: str) -> Iterator[None]:
        """Keys such as `Ctrl`, `W` or `Escape`."""
        places = [_place_of(key) for key in keys]
        for place in places:
            self.send(KeyEvent(place, True))
        yield
        for place in reversed(places):
            self.send(KeyEvent(place, False))

    def press(self, shortcut: str) -> None:
        """Such as `Ctrl+Z`, `Enter` or `F`."""
        with self.holding(*shortcut.split("+")):
            pass
        self.frames()

    def type(self, text: str) -> None:
        self.send(TextEvent(text))

    def fill(self, name: str, text: str) -> None:
        """Replace what stands in a field, and press Enter."""
        self.click(name)
        self.press("Ctrl+A")
        if text:
            self.type(text)
        else:
            self.press("Delete")
        self.press("Enter")

    def choose(self, name: str, option: object) -> None:
        """From a combo, or from the suggestions of a text field."""
        self.rectangle(name)
        self.click(f"{name}:list" if f"{name}:list" in self._probe.places else name)
        self.click(f"{name}.{getattr(option, 'name', option)}")

    def menu(self, *names: str) -> None:
        """Such as `menu("menu-view", "menu-language", "language.de")`."""
        for name in names:
            self.click(name)

    def choose_file(self, path: Path) -> None:
        """In the file dialog that is up."""
        self.fill("files.name", str(path))
        self.frames(2)

    def screenshot(self, path: Path | str | None = None) -> Image.Image:
        self.shell.frame(FRAME)
        picture = self._display.picture()
        if path:
            picture.save(path)
        return picture


def _place_of(key: str) -> str:
    if len(key) == 1:
        return f"Digit{key}" if key.isdigit() else f"Key{key.upper()}"
    return _MODIFIERS.get(key, key)
