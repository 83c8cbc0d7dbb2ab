"""What the user does, as plain values that a test can make up as well."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class KeyEvent:
    """`key` names a place on the keyboard as the W3C does: `KeyZ` is left of `KeyX` everywhere."""

    key: str
    is_down: bool
    is_repeat: bool = False


@dataclass(frozen=True)
class TextEvent:
    text: str


@dataclass(frozen=True)
class PointerEvent:
    """At shares of the picture from its top left. `right` and `up` are the move, in pixels."""

    across: float
    down: float
    right: float = 0.0
    up: float = 0.0
    is_dragging: bool = False


@dataclass(frozen=True)
class ClickEvent:
    across: float
    down: float
    is_secondary: bool = False


@dataclass(frozen=True)
class ReleaseEvent:
    """The left button has gone up."""


@dataclass(frozen=True)
class WheelEvent:
    """Positive away from the user."""

    notches: float


@dataclass(frozen=True)
class ButtonEvent:
    """Of any pad. A trigger is a button as well as an axis."""

    button: str
    is_down: bool
    is_repeat: bool = False


@dataclass(frozen=True)
class AxisEvent:
    """−1 to 1, positive up and to the right; 0 to 1 for a trigger; `None` once no pad is left."""

    axis: str
    value: float | None


@dataclass(frozen=True)
class DropEvent:
    """A file was dropped on the window."""

    path: Path


Event = (
    KeyEvent
    | TextEvent
    | PointerEvent
    | ClickEvent
    | ReleaseEvent
    | WheelEvent
    | ButtonEvent
    | AxisEvent
    | DropEvent
)
