"""Keys by their place, and what the user's layout prints on them.

pyglet reports keys by their meaning, except on macOS, so this reaches under it for the scan codes.
"""

import ctypes
import sys
from collections.abc import Callable
from typing import Any


def _row(first: int, names: str) -> dict[int, str]:
    def named(name: str) -> str:
        return name if len(name) > 1 else f"Digit{name}" if name.isdigit() else f"Key{name}"

    return {code: named(name) for code, name in enumerate(names.split(), first)}


# Linux's key codes. Up to 88 they are also the scan codes of Windows.
_BY_CODE = {
    **_row(1, "Escape 1 2 3 4 5 6 7 8 9 0 Minus Equal Backspace Tab Q W E R T Y U I O P"),
    **_row(26, "BracketLeft BracketRight Enter ControlLeft A S D F G H J K L Semicolon Quote"),
    **_row(41, "Backquote ShiftLeft Backslash Z X C V B N M Comma Period Slash ShiftRight"),
    **_row(55, "NumpadMultiply AltLeft Space CapsLock F1 F2 F3 F4 F5 F6 F7 F8 F9 F10"),
    **_row(71, "Numpad7 Numpad8 Numpad9 NumpadSubtract Numpad4 Numpad5 Numpad6 NumpadAdd"),
    **_row(79, "Numpad1 Numpad2 Numpad3 Numpad0 NumpadDecimal"),
    **_row(86, "IntlBackslash F11 F12"),
    **_row(96, "NumpadEnter ControlRight NumpadDivide"),
    **_row(102, "Home ArrowUp PageUp ArrowLeft ArrowRight End ArrowDown PageDown Insert Delete"),
}
_CODES = {name: code for code, name in _BY_CODE.items()}
KEYS = frozenset(_CODES)
"""Every name that a `KeyEvent` can have."""

_X11_OFFSET, _X11_KEY_PRESS, _X11_KEY_RELEASE, _X11_CORE_KEYBOARD = 8, 2, 3, 0x100
_WINDOWS_KEY_MESSAGES = (0x100, 0x101, 0x104, 0x105)
_WINDOWS_EXTENDED = 0x100
_LAST_SHARED_CODE = 88
_US_CHARACTERS = {
    **{name: name[-1] for name in KEYS if name.startswith(("Key", "Digit"))},
    "Minus": "-",
    "Equal": "=",
    "BracketLeft": "[",
    "BracketRight": "]",
    "Semicolon": ";",
    "Quote": "'",
    "Backquote": "`",
    "Backslash": "\\",
    "Comma": ",",
    "Period": ".",
    "Slash": "/",
    "IntlBackslash": "<",
}
# X11's dead grave, acute, circumflex, tilde and diaeresis.
_DEAD_KEYS = {0xFE50: "`", 0xFE51: "´", 0xFE52: "^", 0xFE53: "~", 0xFE57: "¨"}  # noqa: RUF001
_BY_SYMBOL = {
    **{name.removeprefix("Key").removeprefix("Arrow").upper(): name for name in KEYS},
    **{name.replace("Numpad", "NUM_").upper(): name for name in KEYS if "Numpad" in name},
    **{f"_{digit}": f"Digit{digit}" for digit in range(10)},
    "LSHIFT": "ShiftLeft",
    "RSHIFT": "ShiftRight",
    "LCTRL": "ControlLeft",
    "RCTRL": "ControlRight",
    "LALT": "AltLeft",
    "LOPTION": "AltLeft",
    "RETURN": "Enter",
    "GRAVE": "Backquote",
    "QUOTELEFT": "Backquote",
    "APOSTROPHE": "Quote",
}


def us_layout(key: str) -> str | None:
    """The character on that key of a US keyboard; `None` if it has a name instead."""
    return _US_CHARACTERS.get(key)


def key_of(symbol: str, scan_code: int | None = None) -> str | None:
    """From pyglet's name for a key and, on Windows, its scan code."""
    is_placed = scan_code is not None and scan_code <= _LAST_SHARED_CODE and "SHIFT" not in symbol
    return _BY_CODE.get(scan_code or 0) if is_placed else _BY_SYMBOL.get(symbol)


class Keyboard:
    """Tells `on_key` of each key of a pyglet window that goes down or up."""

    def __init__(self, window: Any, on_key: Callable[[str | None, bool], None]) -> None:
        self._window, self._on_key = window, on_key
        self._characters: dict[str, str] = {}
        self._scan_code: int | None = None
        handlers = getattr(window, "_event_handlers", {})
        if sys.platform == "linux":
            for table in (handlers, window._view_event_handlers):
                for kind in table.keys() & {_X11_KEY_PRESS, _X11_KEY_RELEASE}:
                    table[kind] = self._after_x11_code(table[kind])
            return
        for kind in handlers.keys() & _WINDOWS_KEY_MESSAGES:
            handlers[kind] = self._after_scan_code(handlers[kind])
        window.push_handlers(
            on_key_press=lambda symbol, _: self._by_symbol(symbol, is_down=True),
            on_key_release=lambda symbol, _: self._by_symbol(symbol, is_down=False),
        )

    def character(self, key: str) -> str | None:
        """As `us_layout`, in the layout in use. On macOS that is unknown, and taken as US."""
        if key not in _US_CHARACTERS or key.startswith("Digit"):
            # AZERTY has its digits under Shift, but they are what its users call those keys.
            return us_layout(key)
        if key not in self._characters:
            typed = self._look_up(_CODES[key])
            capital = typed.upper() if len(typed.upper()) == 1 else typed
            self._characters[key] = capital if typed.isprintable() and typed.strip() else ""
        return self._characters[key] or us_layout(key)

    def forget_layout(self) -> None:
        self._characters.clear()

    def _look_up(self, code: int) -> str:
        if sys.platform == "win32":
            translate = ctypes.windll.user32.MapVirtualKeyW
            return chr(translate(translate(code, 1), 2) & 0xFFFF)
        if sys.platform != "linux":
            return ""
        from pyglet.libs.x11 import xlib

        display, state = self._window._x_display, (ctypes.c_ubyte * 32)()
        xlib._lib.XkbGetState(display, _X11_CORE_KEYBOARD, state)
        symbol = xlib._lib.XkbKeycodeToKeysym(display, code + _X11_OFFSET, state[0], 0)
        is_unicode = symbol < 0x100 or symbol >> 24 == 1
        return chr(symbol & 0xFFFF) if is_unicode else _DEAD_KEYS.get(symbol, "")

    def _after_x11_code(self, handler: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def handle(event: Any) -> Any:
            key = _BY_CODE.get(event.xkey.keycode - _X11_OFFSET)
            self._on_key(key, event.type == _X11_KEY_PRESS)
            return handler(event)

        return handle

    def _after_scan_code(self, handler: Callable[..., Any]) -> Callable[..., Any]:
        def handle(message: int, virtual_key: int, details: int) -> Any:
            self._scan_code = details >> 16 & (0xFF | _WINDOWS_EXTENDED)
            return handler(message, virtual_key, details)

        return handle

    def _by_symbol(self, symbol: int, *, is_down: bool) -> None:
        from pyglet.window.key import symbol_string

        self._on_key(key_of(symbol_string(symbol), self._scan_code), is_down)
