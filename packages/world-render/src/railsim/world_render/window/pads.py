"""All connected game pads as one."""

import contextlib
import math
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from railsim.world_render.window.events import AxisEvent, ButtonEvent, Event

# Our names are those of Connected Rails' settings file; the others are pyglet's attributes.
_FACE_BUTTONS = {
    "South": "a",
    "East": "b",
    "West": "x",
    "North": "y",
    "Select": "back",
    "Start": "start",
    "LeftTrigger": "leftshoulder",
    "RightTrigger": "rightshoulder",
    "LeftThumb": "leftstick",
    "RightThumb": "rightstick",
}
_DIRECTIONS = {"Up": ("y", 1), "Down": ("y", -1), "Left": ("x", -1), "Right": ("x", 1)}
_TRIGGERS = {"LeftTrigger2": "lefttrigger", "RightTrigger2": "righttrigger"}
_AXES = {
    "LeftStickX": "leftx",
    "LeftStickY": "lefty",
    "RightStickX": "rightx",
    "RightStickY": "righty",
    **_TRIGGERS,
}
BUTTONS = frozenset({*_FACE_BUTTONS, *_TRIGGERS, *(f"DPad{name}" for name in _DIRECTIONS)})
"""For menus the left stick also acts as the buttons `StickUp`, `StickDown` and so on."""
AXES = frozenset(_AXES)

_DEAD_ZONE = 0.12
# A button goes up lower than it goes down, so a trigger held halfway does not chatter.
_DOWN_FROM, _UP_BELOW = 0.55, 0.4
_REPEAT_DELAY, _REPEAT_INTERVAL = 0.4, 0.09


class Pads:
    """Turns the state of pyglet's controllers into events."""

    def __init__(self) -> None:
        self._repeat_at: dict[str, float] = {}
        self._axes: dict[str, float] = {}

    def events(self, controllers: Sequence[Any], now: float) -> Iterator[Event]:
        axes = {
            name: max((_eased(_deflection(pad, field)) for pad in controllers), key=abs)
            for name, field in (_AXES.items() if controllers else ())
        }
        for name in sorted(axes.keys() | self._axes.keys()):
            if axes.get(name) != self._axes.get(name):
                yield AxisEvent(name, axes.get(name))
        self._axes = axes
        travel = _travel(controllers, axes) if controllers else {}
        for name in sorted(travel.keys() | self._repeat_at.keys()):
            if name not in self._repeat_at:
                if travel[name] > _DOWN_FROM:
                    self._repeat_at[name] = now + _REPEAT_DELAY
                    yield ButtonEvent(name, True)
            elif travel.get(name, 0.0) < _UP_BELOW:
                del self._repeat_at[name]
                yield ButtonEvent(name, False)
            elif now >= self._repeat_at[name]:
                self._repeat_at[name] = now + _REPEAT_INTERVAL
                yield ButtonEvent(name, True, is_repeat=True)


def _deflection(pad: Any, field: str) -> float:
    """Up is positive. pyglet hands on a stick as it comes, and only XInput counts upwards."""
    counts_downwards = field in ("lefty", "righty") and pad.guid != "XINPUTCONTROLLER"
    return float(getattr(pad, field)) * (-1 if counts_downwards else 1)


def _eased(value: float) -> float:
    share = min(max(abs(value) - _DEAD_ZONE, 0.0) / (1 - _DEAD_ZONE), 1.0)
    return round(math.copysign(share, value), 2) + 0.0


def _travel(controllers: Sequence[Any], axes: dict[str, float]) -> dict[str, float]:
    """How far each button is pressed, from 0 to 1."""
    travel = {name: axes[name] for name in _TRIGGERS}
    for name, field in _FACE_BUTTONS.items():
        travel[name] = max(float(getattr(pad, field)) for pad in controllers)
    for name, (axis, sign) in _DIRECTIONS.items():
        travel[f"DPad{name}"] = max(sign * getattr(pad.dpad, axis) for pad in controllers)
        travel[f"Stick{name}"] = sign * axes[f"LeftStick{axis.upper()}"]
    return travel


class Controllers:
    """The pads that are plugged in now. A machine that cannot list input devices has none."""

    def __init__(self) -> None:
        import pyglet.input

        self._loop = pyglet.app.platform_event_loop
        self._errors = (OSError, pyglet.input.DeviceException)
        self._opened: list[Any] = []
        self._manager = None
        with contextlib.suppress(*self._errors):
            self._manager = pyglet.input.ControllerManager()

    def connected(self) -> list[Any]:
        if self._manager is None:
            return []
        with contextlib.suppress(*self._errors):
            if sys.platform != "darwin":  # there the window's own dispatch serves devices
                self._loop.step(0)
            self._loop.dispatch_posted_events()
        present = list(self._manager.get_controllers())
        for pad in present:
            if pad not in self._opened:
                # A pad with no rumble motor fails here, but only after it has opened.
                with contextlib.suppress(*self._errors):
                    pad.open()
        for pad in self._opened:
            if pad not in present:
                with contextlib.suppress(*self._errors, KeyError):
                    pad.close()
        self._opened = present
        return present
