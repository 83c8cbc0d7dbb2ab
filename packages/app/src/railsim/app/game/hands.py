"""What the player's hands are doing: turns keys, buttons and axes into actions."""

from railsim.app.game.bindings import Action, Lever
from railsim.app.game.keymap import MODIFIERS, Keymap
from railsim.world_render.window.events import AxisEvent, ButtonEvent, Event, KeyEvent

_MENU_ONLY = "Stick"


class Hands:
    """A key ends the action that it began, whatever Shift or the bindings do in between."""

    def __init__(self, keymap: Keymap) -> None:
        self._keymap = keymap
        self._begun: dict[str, Action] = {}
        self.keys: set[str] = set()
        """Those that are down."""
        self.axes: dict[str, float] = {}
        """Empty while no pad is plugged in."""

    @property
    def held(self) -> set[Action]:
        return set(self._begun.values())

    @property
    def modifiers(self) -> set[str]:
        return {MODIFIERS[key] for key in self.keys if key in MODIFIERS}

    @property
    def levers(self) -> dict[Lever, float]:
        """Those that a pad holds, each with the value of its axis."""
        bound = ((lever, self._keymap.pad.get(lever, "")) for lever in Lever)
        return {lever: self.axes[axis] for lever, axis in bound if axis in self.axes}

    def notice(self, event: Event) -> None:
        """Every event comes here first, even one that a menu then takes."""
        match event:
            case KeyEvent(key, is_down):
                self.keys = self.keys | {key} if is_down else self.keys - {key}
                self._keymap.prefers_pad &= not is_down
            case ButtonEvent(button, True) if not button.startswith(_MENU_ONLY):
                self._keymap.prefers_pad = True
            case AxisEvent(axis, None):
                self.axes.pop(axis, None)
                self._keymap.prefers_pad = False
            case AxisEvent(axis, value) if value is not None:
                self.axes[axis] = value

    def meaning(self, event: Event) -> Action | None:
        """The action that a press is bound to."""
        match event:
            case KeyEvent(key, True, False):
                return self._keymap.action_of_key(key, self.modifiers)
            case ButtonEvent(button, True, False):
                control = self._keymap.on_the_pad(button)
                return control if isinstance(control, Action) else None
        return None

    def begin(self, event: KeyEvent | ButtonEvent, action: Action) -> None:
        self._begun[_name(event)] = action

    def end(self, event: Event) -> Action | None:
        """The action that a release ends, unless another key still holds it."""
        if not isinstance(event, KeyEvent | ButtonEvent) or event.is_down:
            return None
        action = self._begun.pop(_name(event), None)
        return None if action in self._begun.values() else action


def _name(event: KeyEvent | ButtonEvent) -> str:
    return event.key if isinstance(event, KeyEvent) else event.button
