"""The title screen and the pause overlay: a few verbs each."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING

from railsim.app.game.bindings import Action
from railsim.app.game.free_build.menus import FreeBuildMenu
from railsim.app.game.menu import look
from railsim.app.game.menu.debrief import DebriefPage
from railsim.app.game.menu.drive import DrivePage
from railsim.app.game.menu.joining import JoinPage
from railsim.app.game.menu.lobby import LobbyPage
from railsim.app.game.menu.map import MapPage
from railsim.app.game.menu.mods import ModsPage
from railsim.app.game.menu.page import WIDTH, Press, QuestionPage
from railsim.app.game.menu.saved import LoadPage
from railsim.app.game.menu.settings import SettingsPage
from railsim.app.game.menu.verbs import Verb, VerbPage
from railsim.app.game.saves import SaveKind
from railsim.app.game.theme import DIM, INK, MUTED, on_the_world
from railsim.i18n import translate
from railsim.world_render import Canvas, Font
from railsim.world_render.window.events import Event

if TYPE_CHECKING:
    from railsim.app.game.shell import Shell


class TitlePage(VerbPage):
    def __init__(self, shell: "Shell") -> None:
        super().__init__(shell)
        self._version = version("railsim-app")

    def make_verbs(self) -> list[Verb]:
        saved, verbs = self.shell.saves.listed(), []
        if saved:
            go_on = partial(self.shell.load, saved[0].file, saved[0].name)
            verbs.append(Verb(translate("verb-continue"), go_on, saved[0].name))
        verbs.append(Verb(translate("verb-drive"), self.opener(DrivePage)))
        verbs.append(Verb(translate("verb-free-build"), self.opener(FreeBuildMenu)))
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


class PausePage(VerbPage):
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
            if shell.has_unsaved_progress and not shell.autosaves:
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
