"""The title screen and the pause overlay: a few verbs each."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING, NamedTuple

from railsim.app.game.bindings import Action
from railsim.app.game.menu import look
from railsim.app.game.menu.debrief import DebriefPage
from railsim.app.game.menu.drive import DrivePage
from railsim.app.game.menu.map import MapPage
from railsim.app.game.menu.mods import ModsPage
from railsim.app.game.menu.multiplayer import JoinPage, LobbyPage
from railsim.app.game.menu.page import WIDTH, Page, Press, QuestionPage
from railsim.app.game.menu.saved import LoadPage
from railsim.app.game.menu.settings import SettingsPage
from railsim.app.game.saves import SaveKind
from railsim.app.game.theme import BLACK, DIM, INK, MUTED, NIGHT, YELLOW, faded, on_the_world
from railsim.i18n import translate
from railsim.world_render import Canvas, Font
from railsim.world_render.window.events import Event

if TYPE_CHECKING:
    from railsim.app.game.shell import Shell

_VERB_WIDTH, _VERB_PITCH = 360.0, 50.0


class Verb(NamedTuple):
    label: str
    do: Callable[[], object]
    note: str = ""


class _VerbPage(Page):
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
        for number, verb in enumerate(self.verbs):
            box = (self.left, top + number * _VERB_PITCH, _VERB_WIDTH, _VERB_PITCH - 6)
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


class TitlePage(_VerbPage):
    def __init__(self, shell: "Shell") -> None:
        super().__init__(shell)
        self._version = version("railsim-app")

    def make_verbs(self) -> list[Verb]:
        saved, verbs = self.shell.saves.listed(), []
        if saved:
            go_on = partial(self.shell.load, saved[0].file, saved[0].name)
            verbs.append(Verb(translate("verb-continue"), go_on, saved[0].name))
        verbs.append(Verb(translate("verb-drive"), self.opener(DrivePage)))
        verbs += [Verb(translate("verb-load"), self.opener(LoadPage))] * bool(saved)
        return [
            *verbs,
            Verb(translate("verb-multiplayer"), self.opener(JoinPage)),
            Verb(translate("verb-mods"), self.opener(ModsPage)),
            Verb(translate("verb-settings"), self.opener(SettingsPage)),
            Verb(translate("verb-quit"), self.quit),
        ]

    def refresh(self) -> None:
        super().refresh()
        self._selected *= self.verbs[self._selected].label != translate("verb-drive")

    def press(self, press: Press) -> bool:
        if press != Press.Back:
            return super().press(press)
        self.quit()
        return True

    def handle(self, event: Event) -> bool:
        if self.shell.hands.meaning(event) == Action.Mods:
            self.shell.open(ModsPage(self.shell))
        # A stray right click, or the pad's B once too often, should not end the program.
        is_stray = getattr(event, "is_secondary", False) or getattr(event, "button", "") == "East"
        return is_stray or super().handle(event)

    def draw(self, canvas: Canvas) -> None:
        self.shade_the_left(canvas)
        look.wordmark(canvas, self.left + 14, self.top + 150, 116)
        canvas.text(self.left + 18, self.top + 246, translate("tagline"), 19, MUTED)
        self.draw_verbs(canvas, self.top + 318 - 24 * (len(self.verbs) > 6), translate("verb-quit"))
        on_the_world(canvas, self.left + WIDTH, self.top + 34, self._version, 13, anchor=1)


class PausePage(_VerbPage):
    def make_verbs(self) -> list[Verb]:
        shell = self.shell
        alone = [
            Verb(translate("verb-save"), partial(shell.save, SaveKind.Manual)),
            Verb(translate("verb-load"), self.opener(LoadPage)),
        ]
        return [
            Verb(translate("verb-resume"), shell.back),
            *([Verb(translate("verb-lobby"), self.opener(LobbyPage))] if shell.remote else alone),
            Verb(translate("verb-map"), self._show_the_map),
            Verb(translate("verb-debrief"), self.opener(DebriefPage)),
            Verb(translate("verb-settings"), self.opener(SettingsPage)),
            self._leaving(translate("verb-main-menu"), shell.leave_run),
            self._leaving(translate("verb-quit"), self.quit),
        ]

    def _leaving(self, label: str, leave: Callable[[], None]) -> Verb:
        def ask_if_need_be() -> None:
            shell = self.shell
            if shell.has_unsaved_progress and not shell.settings["autosave_minutes"]:
                text, verb = translate("unsaved-text"), translate("unsaved-leave")
                shell.open(QuestionPage(shell, label, text, verb, leave))
            else:
                leave()

        return Verb(label, ask_if_need_be)

    def handle(self, event: Event) -> bool:
        if super().handle(event):
            return True
        if self.shell.hands.meaning(event) == Action.Pause:
            self.shell.back()
        return True

    def draw(self, canvas: Canvas) -> None:
        look.dim(canvas, 0.3)
        self.shade_the_left(canvas)
        x = self.left + 18
        title = translate("pause-shared" if self.shell.remote else "pause-title")
        canvas.text(x, self.top + 110, title, 52, INK, font=Font.Strong)
        if game := self.shell.game:
            run = game.run
            name = canvas.shortened(run.scenario.translate(run.name, run.language), 18, 520)
            canvas.text(x, self.top + 158, name, 18, MUTED)
            canvas.text(x, self.top + 182, f"{run.clock:%H:%M:%S}", 16, DIM)
        self.draw_verbs(canvas, self.top + 222, translate("verb-resume"))

    def _show_the_map(self) -> None:
        self.shell.back()
        self.shell.open(MapPage(self.shell))
