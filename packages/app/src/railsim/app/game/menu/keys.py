"""The key bindings: a row for each control, with its key and its button."""

from functools import partial
from typing import TYPE_CHECKING

from railsim.app.game.bindings import GROUPS, Lever
from railsim.app.game.keymap import MODIFIERS, Control, Keymap, control_text
from railsim.app.game.menu.listing import ListPage, Row, heading
from railsim.app.game.menu.look import Detail
from railsim.app.game.menu.page import Press, QuestionPage
from railsim.i18n import translate
from railsim.world_render.window.events import AxisEvent, ButtonEvent, ClickEvent, Event, KeyEvent
from railsim.world_render.window.pads import BUTTONS

if TYPE_CHECKING:
    from railsim.app.game.shell import Shell

_HALF_TRAVEL = 0.5
# With only a pad in hand there is no Esc, since every button would be taken as the answer.
_PATIENCE = 10.0


class BindingsPage(ListPage):
    def __init__(self, shell: "Shell") -> None:
        super().__init__(shell)
        self._awaited: Control | None = None
        self._waiting_since = 0.0

    def title(self) -> str:
        return translate("bindings-title")

    def hints(self) -> dict[Press, str]:
        return {Press.Back: translate("answer-cancel")} if self._awaited else super().hints()

    def make_rows(self) -> list[Row]:
        columns, rows = (translate("bindings-key"), translate("bindings-pad")), []
        for group, actions in GROUPS.items():
            rows += [heading(translate(f"group-{group}"), *columns), *map(self._row, actions)]
        rows += [heading(translate("bindings-levers"), "", columns[1]), *map(self._row, Lever)]
        return [*rows, Row(translate("bindings-reset"), confirm=self._ask_to_reset)]

    def update(self, seconds: float) -> None:
        if self._awaited and self.shell.now - self._waiting_since > _PATIENCE:
            self._await(None)

    def handle(self, event: Event) -> bool:
        if not (control := self._awaited):
            return super().handle(event)
        wants_an_axis, modifiers = isinstance(control, Lever), sorted(self.shell.hands.modifiers)
        match event:
            case KeyEvent("Escape", True) | ClickEvent():
                self._await(None)
            case KeyEvent("Backspace", True, False) if not modifiers:
                self._bind(control, None)
            case KeyEvent(key, True, False) if not wants_an_axis and key not in MODIFIERS:
                self._bind(control, "+".join([*modifiers[:1], key]))
            case ButtonEvent(button, True, False) if not wants_an_axis and button in BUTTONS:
                self._bind(control, button)
            case AxisEvent(axis, value) if wants_an_axis and abs(value or 0.0) > _HALF_TRAVEL:
                self._bind(control, axis)
        return True

    def _row(self, control: Control) -> Row:
        values = _bound(self.shell.keymap, control)
        return Row(
            control_text(control),
            (translate("bindings-waiting"),) if control is self._awaited else values,
            confirm=partial(self._await, control),
            erase=partial(self._bind, control, None),
            detail=partial(self._detail, control),
        )

    def _detail(self, control: Control) -> Detail:
        is_lever, keymap = isinstance(control, Lever), self.shell.keymap
        help_text = translate("bindings-lever-help" if is_lever else "bindings-help")
        asking = translate("bindings-move" if is_lever else "bindings-press")
        key, button = _bound(Keymap(self.shell.display.character), control)
        facts = [
            (translate("bindings-default-key"), key),
            (translate("bindings-default-pad"), button),
        ]
        if not self.shell.hands.axes and (is_lever or keymap.pad.get(control)):
            facts.append((translate("bindings-pad"), translate("bindings-no-pad")))
        subtitle = asking if control is self._awaited else ""
        return Detail(control_text(control), subtitle, [help_text], facts[2 * is_lever :])

    def _await(self, control: Control | None) -> None:
        self._awaited, self._waiting_since = control, self.shell.now
        self.refresh()

    def _bind(self, control: Control, name: str | None) -> None:
        keymap = self.shell.keymap
        if name is None:
            keymap.unbind(control)
        elif loser := keymap.bind(control, name):
            self.shell.tell(
                translate("told-taken", key=keymap.name(name), name=control_text(loser))
            )
        self._await(None)
        self.shell.settings.store_bindings()

    def _ask_to_reset(self) -> None:
        def reset() -> None:
            self.shell.keymap.reset()
            self.refresh()
            self.shell.settings.store_bindings()

        question = translate("bindings-reset"), translate("bindings-reset-help")
        self.shell.open(QuestionPage(self.shell, *question, translate("answer-reset"), reset))


def _bound(keymap: Keymap, control: Control) -> tuple[str, str]:
    key, button = keymap.keys.get(control), keymap.pad.get(control)
    nothing = "" if isinstance(control, Lever) else "–"
    return keymap.name(key) if key else nothing, keymap.name(button) if button else "–"
