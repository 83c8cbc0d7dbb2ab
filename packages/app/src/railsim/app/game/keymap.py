"""The player's own bindings: looking them up, changing them, naming them, storing them."""

import re
from collections.abc import Callable, Iterable

from railsim.app.game.bindings import DEFAULT_BUTTONS, DEFAULT_KEYS, SOFTKEYS, Action, Lever
from railsim.i18n import translate
from railsim.world_render.window.keyboard import KEYS, us_layout
from railsim.world_render.window.pads import AXES, BUTTONS

Control = Action | Lever
MODIFIERS = {
    "ShiftLeft": "Shift",
    "ShiftRight": "Shift",
    "ControlLeft": "Ctrl",
    "ControlRight": "Ctrl",
}
_NOTHING = "-"
_CONTROLS: dict[str, Control] = {each.value: each for kind in (Action, Lever) for each in kind}
_PLACEHOLDER = re.compile(r"\{key:([a-z0-9-]+)\}")
_EXPLAINED = (
    *(Action.Sifa, Action.PzbAcknowledge, Action.PzbExempt, Action.PzbOverride, Action.LzbEnd),
    *(Action.LzbTakeover, Action.Rewind, Action.Map, Action.BrakeMore),
)
_SYMBOLS = {
    "ArrowLeft": "←",
    "ArrowRight": "→",
    "ArrowUp": "↑",
    "ArrowDown": "↓",
    "Escape": "Esc",
    "Add": "+",
    "Subtract": "−",
    "Multiply": "×",
    "Divide": "/",
    "Decimal": ".",
    "AltLeft": "Alt",
    "South": "A",
    "East": "B",
    "West": "X",
    "North": "Y",
    "LeftTrigger": "LB",
    "RightTrigger": "RB",
    "LeftTrigger2": "LT",
    "RightTrigger2": "RT",
    "LeftThumb": "LS",
    "RightThumb": "RS",
}
WORDED = frozenset(
    {
        *("Shift", "Ctrl", "Space", "Enter", "Backspace", "CapsLock"),
        *("Insert", "Delete", "Home", "End", "PageUp", "PageDown"),
        *("DPadUp", "DPadDown", "DPadLeft", "DPadRight"),
        *("LeftStickX", "LeftStickY", "RightStickX", "RightStickY"),
    }
)
"""Keys, buttons and axes whose label is the message `key-<name>`."""


class Keymap:
    """A key, a button or an axis works one control at most.

    `layout` gives the character that is printed on a key.
    """

    def __init__(self, layout: Callable[[str], str | None] = us_layout) -> None:
        self._layout = layout
        self.keys: dict[Control, str] = {}
        self.pad: dict[Control, str] = {}
        self.prefers_pad = False
        """Whether texts name buttons rather than keys, since the player last used the pad."""
        self.reset()

    def reset(self) -> None:
        self.keys, self.pad = {}, {}
        self.keys.update(DEFAULT_KEYS.items())
        self.pad.update(DEFAULT_BUTTONS.items())

    def action_of_key(self, key: str, modifiers: Iterable[str] = ()) -> Action | None:
        """A chord that is bound beats the key alone."""
        chords = (*(f"{modifier}+{key}" for modifier in sorted(modifiers)), key)
        found = (_owner(self.keys, chord) for chord in chords)
        return next((each for each in found if isinstance(each, Action)), None)

    def on_the_pad(self, name: str) -> Control | None:
        return _owner(self.pad, name)

    def bind(self, control: Control, name: str) -> Control | None:
        """To a key, chord, button or axis. Returns the control that loses it, if any."""
        table = self.keys if _is_key(name) else self.pad
        loser = _owner(table, name)
        if loser:
            del table[loser]
        table[control] = name
        return None if loser is control else loser

    def unbind(self, control: Control) -> None:
        self.keys.pop(control, None)
        self.pad.pop(control, None)

    def label(self, action: Action) -> str:
        """What to press, for a text."""
        tables = (self.pad, self.keys) if self.prefers_pad else (self.keys, self.pad)
        name = tables[0].get(action) or tables[1].get(action)
        return self.name(name) if name else translate("unbound")

    def name(self, name: str) -> str:
        """Of a key, chord, button or axis, in the user's layout and language."""
        if "+" in name:
            return "+".join(map(self.name, name.split("+")))
        if name.startswith("Numpad"):
            return translate("numpad", key=self.name(name.removeprefix("Numpad")))
        if name in WORDED:
            return translate(f"key-{name}")
        return self._layout(name) or _SYMBOLS.get(name, name)

    def explain(self, message: str) -> str:
        """A message that may name keys, as `{ $Sifa }` does."""
        return translate(message, **{action.name: self.label(action) for action in _EXPLAINED})

    def fill_in(self, text: str) -> str:
        """A scenario's text, with each `{key:<action>}` replaced by what to press."""

        def pressed(match: re.Match[str]) -> str:
            action = _CONTROLS.get(match[1])
            return f"[{self.label(action)}]" if isinstance(action, Action) else match[0]

        return _PLACEHOLDER.sub(pressed, text)

    def rows(self) -> list[str]:
        """Only what differs from the defaults, so that a new default reaches everyone else."""
        default, rows = Keymap(), []
        for control in _CONTROLS.values():
            key, button = self.keys.get(control), self.pad.get(control)
            if (key, button) != (default.keys.get(control), default.pad.get(control)):
                names = [key, button] if isinstance(control, Action) else [button]
                rows.append(" ".join([control.value, *(name or _NOTHING for name in names)]))
        return rows

    def take_row(self, row: str) -> bool:
        """The reverse of `rows`. False if it is not understood, and so changes nothing."""
        name, *bound = row.split() or [""]
        control = _CONTROLS.get(name)
        checks: list[Callable[[str], bool]] = (
            [_is_key, BUTTONS.__contains__] if isinstance(control, Action) else [AXES.__contains__]
        )
        if control is None or not 0 < len(bound) <= len(checks):
            return False
        if not all(one == _NOTHING or fits(one) for one, fits in zip(bound, checks, strict=False)):
            return False
        tables = (self.keys, self.pad) if isinstance(control, Action) else (self.pad,)
        for one, table in zip(bound, tables, strict=False):
            table.pop(control, None)
            if one != _NOTHING:
                self.bind(control, one)
        return True


def control_text(control: Control) -> str:
    if control in SOFTKEYS:
        return translate("softkey", number=SOFTKEYS.index(control) + 1)
    return translate(f"action-{control.value}")


def _owner(table: dict[Control, str], name: str) -> Control | None:
    return next((control for control, bound in table.items() if bound == name), None)


def _is_key(chord: str) -> bool:
    modifier, _, key = chord.rpartition("+")
    return key in KEYS and key not in MODIFIERS and modifier in ("", *MODIFIERS.values())
