"""A page that is a few verbs, one under the other."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from railsim.app.game.menu.page import Page, Press
from railsim.app.game.theme import BLACK, INK, NIGHT, YELLOW, faded, on_the_world
from railsim.i18n import translate
from railsim.world_render import Canvas, Font

if TYPE_CHECKING:
    from railsim.app.game.shell import Shell

_VERB_WIDTH, _VERB_PITCH, _LOWEST = 360.0, 50.0, 652.0


class Verb(NamedTuple):
    label: str
    do: Callable[[], object]
    note: str = ""


class VerbPage(Page):
    def __init__(self, shell: "Shell") -> None:
        super().__init__(shell)
        self._selected = 0
        self.verbs = self.make_verbs()

    def make_verbs(self) -> list[Verb]:
        raise NotImplementedError

    def refresh(self) -> None:
        label, self.verbs = self.verbs[self._selected].label, self.make_verbs()
        same = (number for number, verb in enumerate(self.verbs) if verb.label == label)
        self._selected = next(same, min(self._selected, len(self.verbs) - 1))

    def press(self, press: Press) -> bool:
        count = len(self.verbs)
        steps = {Press.Up: -1, Press.Down: 1, Press.First: -self._selected}
        steps[Press.Last] = -1 - self._selected
        self._selected = (self._selected + steps.get(press, 0)) % count
        if press == Press.Confirm:
            self.verbs[self._selected].do()
        return super().press(press)

    def opener(self, page: Callable[["Shell"], Page]) -> Callable[[], None]:
        return lambda: self.shell.open(page(self.shell))

    def quit(self) -> None:
        self.shell.wants_to_quit = True

    def draw_verbs(self, canvas: Canvas, top: float, leaving: str) -> None:
        pitch = min(_VERB_PITCH, (self.top + _LOWEST - top) / len(self.verbs))
        for number, verb in enumerate(self.verbs):
            box = (self.left, top + number * pitch, _VERB_WIDTH, pitch - 6)
            is_selected, middle = number == self._selected, box[1] + box[3] / 2
            if is_selected:
                canvas.rectangle(*box, YELLOW, 8)
                note = canvas.shortened(verb.note, 16, 560)
                on_the_world(canvas, self.left + _VERB_WIDTH + 18, middle, note, 16)
            ink = BLACK if is_selected else INK
            canvas.text(self.left + 18, middle, verb.label, 24, ink, font=Font.Strong)
            self.spot(box, verb.do, partial(setattr, self, "_selected", number))
        hints = {Press.Up: translate("hint-select"), Press.Confirm: translate("hint-confirm")}
        self.draw_hints(canvas, hints | {Press.Back: leaving})

    def shade_the_left(self, canvas: Canvas) -> None:
        edge = self.left + 260
        canvas.rectangle(0, 0, edge, canvas.height, faded(NIGHT, 0.8))
        canvas.fade_across(edge, 0, 460, canvas.height, faded(NIGHT, 0.8), faded(NIGHT, 0.0))
